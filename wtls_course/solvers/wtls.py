"""Weighted total least squares: the smallest corrections to [A y], measured by their covariance."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import inputs
from .basis import Columns
from .errors import InputError, NoSolutionError
from .factors import DEPENDENT, factor
from .inputs import Array, b_of
from .iteration import MAX_STEPS, Constraints, Linearisation, Minimum, lowest, minimise
from .noise import Kronecker, Noise
from .ratio import FAULTS, minimise_ratio, sandwich
from .result import Fit, Solution, report
from .starts import first_guesses

PLAIN_STEPS = 20  # of Algorithm 1 as published, which is enough unless the noise is large


def wtls(
    A: ArrayLike,
    y: ArrayLike,
    *,
    cov: Noise,
    start: ArrayLike | None = None,
    max_steps: int = MAX_STEPS,
) -> Fit:
    """Minimise eᵀQ⁻¹e over corrections e to [A y] that make Aθ = y hold (the paper's eq. 6).

    This is Algorithm 1, or its closed form where Q is a Kronecker product. Q may be singular.

    Parameters
    ----------
    A : array_like, shape (N, d)
    y : array_like, shape (N,)
    cov : Kronecker, PerRow or Dense
        Q, the covariance of the errors of [A y].
    start : array_like, shape (d,), optional
        Iterate from this θ alone, even where there is a closed form; `path` holds the steps. By
        default the iteration tries several starts, and the lowest minimum wins.
    max_steps : int
        How many steps to take before raising `ConvergenceError`.

    Examples
    --------
    A line, with an exact constant and a variance of 0.01 in both x and y:

    >>> A, y = [[1, 0], [1, 1], [1, 2], [1, 3]], [1.1, 2.9, 5.2, 6.8]
    >>> wtls(A, y, cov=Kronecker(np.diag([0, 0.01, 0.01]))).theta.round(3)
    array([1.08 , 1.947])
    """
    Z = inputs.system(A, y)
    if not isinstance(cov, Noise):
        raise InputError(
            "cov must say its structure: give Kronecker(S), PerRow(blocks) or Dense(Q)."
        )
    starts = None if start is None else [inputs.vector("start", start, Z.shape[1] - 1)]
    return fit_system("wtls", Z, cov, starts, inputs.count("max_steps", max_steps, 1, 10**6))


def fit_system(
    method: str,
    Z: Array,
    noise: Noise,
    starts: Sequence[Array] | None = None,
    max_steps: int = MAX_STEPS,
    *,
    scale_estimated: bool = False,
) -> Fit:
    """The fit of checked data, for every member of the family."""
    path, at, T = _minimum(Z, noise, starts, max_steps)
    root = sandwich(T, at.curvature(T), at.jacobian)
    solution = Solution(path[-1], root, at.cost, at.corrections, path)
    residuals = Z[:, -1] - Z[:, :-1] @ solution.theta
    return report(method, solution, Columns(len(T)), residuals, scale_estimated=scale_estimated)


def _minimum(Z: Array, noise: Noise, starts: Sequence[Array] | None, max_steps: int) -> Minimum:
    """The closed form if there is one, or else the best end of Algorithm 1 from several starts."""
    S, exact = noise.summary(*Z.shape)
    if not S.any():
        raise InputError("The covariance is all zeros: give y or a column of A some uncertainty.")
    constraints = Constraints(Z[exact]) if exact.any() else None
    if starts is None and isinstance(noise, Kronecker) and not constraints:
        return _closed_form(Z, noise)

    if factor(Z).dependent:
        raise NoSolutionError(DEPENDENT)
    descend = partial(
        minimise,
        partial(linearise, Z, noise),
        constraints=constraints,
        plain_steps=PLAIN_STEPS,
        max_steps=max_steps,
    )
    return lowest(descend, starts or first_guesses(Z, S, noise.whitener))


def linearise(Z: Array, noise: Noise, theta: Array) -> Linearisation:
    """The first three lines of eq. 9."""
    b = b_of(theta)
    whiten = noise.whitener(b)
    residual = whiten(Z @ b)
    lam = whiten(residual, transpose=True)
    E = noise.correction(lam, b)
    J = whiten(Z[:, :-1] + E[:, :-1])

    def curvature(T: Array) -> Array:
        # B Q Bᵀ holds b twice. E is its derivative through one b, and F through the other.
        F, second = np.empty_like(J), np.empty((len(theta), len(b)))
        for j, unit in enumerate(np.eye(len(b))[:-1]):
            part = noise.correction(lam, unit)
            F[:, j], second[j] = part @ b, lam @ part
        G = (J + whiten(F)) @ T
        return np.asarray(G.T @ G + T.T @ second[:, :-1] @ T)

    return Linearisation(residual, J, E, curvature)


def _closed_form(Z: Array, noise: Kronecker) -> Minimum:
    b, *_, fault = minimise_ratio(noise.whiten_rows(Z), noise.S)
    if fault:
        raise NoSolutionError(FAULTS[fault])
    at = linearise(Z, noise, b[:-1])
    return Minimum(b[None, :-1], at, factor(inputs.beside(at.jacobian, at.residual)).T)
