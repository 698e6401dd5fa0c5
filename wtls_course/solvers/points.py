"""Points with errors in x and y, checked, centred and scaled, as `fit` hands them to a method."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .basis import Powers
from .batch import any_of, per_vector
from .errors import InputError
from .inputs import Array

MAX_DEGREE = 20  # beyond it, powers of x are dependent in double precision

NO_SIGNAL = (
    "x varies no more than sigma_x explains, so there is no signal to fit: check sigma_x, or "
    "measure over a wider range of x."
)


@dataclass(slots=True)
class Points:
    """x has mean 0 and variance 1, and `var_x` is in those units; y is as it was given.

    The last axis runs over the points, and one before it over a batch of fits. A variance that is
    the same for all the points has length 1 there.
    """

    basis: Powers
    x: Array
    y: Array
    var_x: Array
    var_y: Array
    constant: Array | None = None  # the first column as observed, where it is not all ones
    var_constant: float = 0.0
    moments: Array | None = None  # 1, E[x*], E[x*²], ..., where they are known
    alike: bool = field(init=False)  # whether every point has the same uncertainties

    def __post_init__(self) -> None:
        self.alike = self.var_x.shape[-1] == self.var_y.shape[-1] == 1

    @property
    def exact(self) -> Array:
        """Which points have no uncertainty, so that the curve must pass through them."""
        return np.full(self.x.shape, self.var_x + self.var_y + self.var_constant == 0)

    @property
    def no_signal(self) -> Array:
        """Whether one value of x* explains every x, by a χ² test at two standard deviations."""
        dof = self.x.shape[-1] - 1
        if self.var_x.shape[-1] == 1:
            chi2 = (dof + 1) / (self.var_x.T[0] + 1e-24)
        else:
            weight = 1 / (self.var_x + 1e-24)
            mean = np.vecdot(weight, self.x) / weight.sum(axis=-1)
            chi2 = np.vecdot(weight, (self.x - mean[..., None]) ** 2)
        flat: Array = chi2 <= (dof + 2 * (2 * dof) ** 0.5 if self.basis.degree else -1)
        return flat


def prepare(
    x: Array,
    y: Array,
    degree: int,
    sigma_x: ArrayLike | None,
    sigma_y: ArrayLike | None,
    constant: Array | None = None,
    sigma_constant: float = 0.0,
    moments: ArrayLike | None = None,
) -> Points:
    """Check the options of a fit to x and y, and standardise x. With no sigmas, `var_y` is 1."""
    n, degree = x.shape[-1], inputs.count("degree", degree, 0, MAX_DEGREE)
    if n <= degree:
        raise InputError(
            f"{degree + 1} coefficients need at least {degree + 1} points, and there are {n}: "
            "add points or lower the degree."
        )
    var_x = np.zeros(1) if sigma_x is None else inputs.sigmas("sigma_x", sigma_x, n) ** 2
    var_y = np.ones(1) if sigma_y is None else inputs.sigmas("sigma_y", sigma_y, n) ** 2
    var_constant = 0.0
    if constant is not None:
        var_constant = float(inputs.sigmas("sigma_constant", sigma_constant, 1)[0] ** 2)
    elif sigma_constant:
        raise InputError("sigma_constant needs constant: give the first column as it was observed.")
    if sigma_y is None and (var_x.any() or var_constant):
        raise InputError(
            "sigma_y is missing: errors in x are weighed against it. Give 0 if y is exact."
        )
    if sigma_y is None and n == degree + 1:
        raise InputError(
            f"{n} points leave no scatter to take error bars from: give sigma_y, or add points."
        )
    if not (np.count_nonzero(var_y) or var_x.any() or var_constant):
        raise InputError(
            "sigma_y is 0 and x is exact: give sigma_y, or omit it to use the scatter."
        )

    centre = np.add.reduce(x, -1) / n
    x = x - per_vector(centre)
    scale = (np.vecdot(x, x) / n) ** 0.5
    if any_of(scale == 0):  # the solver reports that every x is the same
        scale = np.where(scale, scale, 1)
    basis, unit = Powers(degree, centre, scale), per_vector(scale)
    x /= unit
    known = None if moments is None else _standardised(moments, basis)
    return Points(basis, x, y, var_x / unit**2, var_y, constant, var_constant, known)


def _standardised(moments: ArrayLike, basis: Powers) -> Array:
    given, needed = inputs.vector("moments", moments), max(2 * basis.degree - 2, 0)
    if len(given) < needed:
        raise InputError(
            f"moments has {len(given)} entries: give E[x*], E[x*²], ... to order {needed}."
        )
    raw, order = np.append(1, given[:needed]), np.arange(needed // 2 + 1)
    inputs.covariance("The matrix of the moments", raw[order[:, None] + order])
    return np.asarray(raw @ Powers(needed, basis.centre, basis.scale).to_theta)
