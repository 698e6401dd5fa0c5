"""The one iteration behind WTLS, STLS and ODR.

Each minimises a sum of squares ‖r(θ)‖² whose weights depend on θ. With J the whitened, corrected
regressors, the gradient is 2Jᵀr, and the paper's update (eq. 9) is the least squares step
θ ← θ − (JᵀJ)⁻¹Jᵀr. Two things are added: a step that raises the cost is halved, and when the
plain steps have had their turn, Newton's finish the job.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import scipy

from . import lapack
from .errors import ConvergenceError, NoSolutionError
from .factors import factor
from .inputs import Array, b_of, beside

MAX_STEPS = 200
TOLERANCE = 1e-13  # of a step, against the size of the terms that make up the residual
LINEAR = 0.02  # a cost whose curvature is this close to that of least squares has one minimum
NEAR = 1e-5  # a step this small against the residual moves the cost by little more than rounding

_NO_MINIMUM = (
    "The cost has no single minimum where the iteration ended, so the solution does not exist or "
    "is not unique. Check the uncertainties, or fit fewer coefficients."
)


class Linearisation(NamedTuple):
    """The problem as it looks from one θ."""

    residual: Array  # r, whitened
    jacobian: Array  # J, whitened
    corrections: Array
    curvature: Callable[[Array], Array]  # T -> TᵀHT, where 2H is the Hessian of the cost

    @property
    def cost(self) -> float:
        return float(self.residual.dot(self.residual))


class Minimum(NamedTuple):
    """Where the iteration ended. JT has orthonormal columns, so TTᵀ is the textbook covariance."""

    path: Array
    at: Linearisation
    T: Array


class Constraints:
    """The θ that satisfy the exact rows [A y] of a problem: one of them, plus any `free` @ φ."""

    def __init__(self, rows: Array) -> None:
        A, y = rows[:, :-1], rows[:, -1]
        # Scaled columns, so that what counts as dependent does not hang on the units.
        scale = abs(A).max(axis=0)
        scale[scale == 0] = 1
        self._rows, self._inverse = rows, np.linalg.pinv(A / scale) / scale[:, None]
        self.free = scipy.linalg.null_space(np.linalg.qr(A / scale, mode="r")) / scale[:, None]
        theta = self._inverse @ y
        if (abs(A @ theta - y) > 1e-9 * (abs(A) @ abs(theta)).max()).any():
            raise NoSolutionError(
                f"No fit passes through all {len(rows)} points that have no uncertainty: "
                "give them a positive one."
            )

    def nearest(self, theta: Array) -> Array:
        """`theta`, moved to satisfy the rows."""
        return np.asarray(theta - self._inverse @ (self._rows @ b_of(theta)))


def minimise(
    linearise: Callable[[Array], Linearisation],
    theta: Array,
    *,
    constraints: Constraints | None = None,
    plain_steps: int = 0,
    max_steps: int = MAX_STEPS,
) -> Minimum:
    """Descend from `theta` to a stationary point, or raise `ConvergenceError`."""
    if constraints:
        theta = constraints.nearest(theta)
    path, here, last_size = [theta], linearise(theta), np.inf
    while True:
        J = here.jacobian @ constraints.free if constraints else here.jacobian
        step, T, _, dependent = factor(beside(J, -here.residual))
        if dependent:
            raise ConvergenceError(
                _stuck("ran off towards a θ that the data do not determine"), theta
            )
        gradient = (here.residual @ J).dot(T)
        if constraints:
            step, T = constraints.free @ step, constraints.free @ T

        cost, terms = here.cost, abs(here.jacobian) @ abs(theta)
        size, length = gradient.dot(gradient) ** 0.5, cost**0.5
        rounding = TOLERANCE * (length + terms.dot(terms) ** 0.5)
        near = size <= NEAR * length + 100 * rounding
        # While a plain step would remove most of the cost, it is the safer one.
        newton = len(path) > plain_steps and (near or size < length / 2)
        # Newton's steps shrink near a minimum, until rounding is all that is left of them.
        if size <= rounding or (near and size >= last_size):
            return Minimum(np.array(path), here, T)
        if len(path) > max_steps:
            raise ConvergenceError(_stuck(f"had not settled after {max_steps} steps"), theta)
        if newton:
            # Where the cost curves downwards, the absolute curvature still leads downhill.
            curvatures, axes = lapack.eigh(here.curvature(T))
            step = -T.dot(axes.dot(gradient.dot(axes) / np.maximum(abs(curvatures), 1e-8)))
            last_size = size

        for _ in range(50):
            there = linearise(theta + step)
            if there.cost <= cost * (1 + near * NEAR) + rounding * (length + rounding):
                break
            step = step / 2
        else:
            raise ConvergenceError(_stuck("found no step that lowers the cost"), theta)
        theta, here = theta + step, there
        path.append(theta)


def lowest(descend: Callable[[Array], Minimum], starts: Iterable[Array]) -> Minimum:
    """The lowest strict minimum that `descend` reaches from any start, or its first failure."""
    best, failures = None, []
    for start in starts:
        try:
            found = descend(start)
            if best is None or found.at.cost < best.at.cost * (1 - 1e-9):
                curvatures = lapack.eigh(found.at.curvature(found.T))[0]
                if (curvatures < 1e-9).any():
                    raise NoSolutionError(_NO_MINIMUM)
                if (abs(curvatures - 1) < LINEAR).all():
                    return found
                best = found
        except (ConvergenceError, NoSolutionError) as failure:
            failures.append(failure)
    if best is None:
        raise failures[0]
    return best


def _stuck(how: str) -> str:
    return (
        f"The iteration {how}. The noise may be too large for this model: check the uncertainties, "
        "or fit fewer coefficients."
    )
