"""WTLS for rows whose covariances are weighted sums of a few shared matrices.

That is the polynomial fit with a sigma for each point: row i has S_i = Σ_m W[m, i] matrices[m].
It is `wtls` with `PerRow`, but stores no blocks, and reads the data once for each Newton step.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from .errors import ConvergenceError, NoSolutionError
from .factors import slices, triangle
from .inputs import Array, b_of
from .iteration import Constraints, Linearisation, Minimum, lowest, minimise
from .noise import diagonal, inverse_sigma
from .starts import FEW_ROWS, first_guesses

PILOT = 8000  # rows enough to tell which minimum is the lowest


def minimum(Z: Array, W: Array, matrices: Array, exact: Array) -> Minimum:
    """Minimise Σ r_i² / bᵀS_i b, through the `exact` rows."""
    constraints = Constraints(Z[exact]) if exact.any() else None
    descend = partial(minimise, partial(_linearise, Z, W, matrices, exact), constraints=constraints)
    if len(Z) > 4 * PILOT:
        some = slice(None, None, len(Z) // PILOT)
        with suppress(ConvergenceError, NoSolutionError):
            pilot = minimum(Z[some].copy(), W[:, some].copy(), matrices, exact[some])
            return lowest(descend, pilot.path[-1:])
    S = matrices.T.dot(W.sum(axis=1) / len(Z))
    return lowest(
        descend, first_guesses(Z, S, lambda b: diagonal(matrices.dot(b).dot(b).dot(W), exact))
    )


def _linearise(Z: Array, W: Array, matrices: Array, exact: Array, theta: Array) -> Linearisation:
    """The problem at θ, turned by an orthogonal matrix so that it has only a few rows.

    With s_i² = bᵀS_i b, the residual, the corrected regressors and the Hessian are all combinations
    of the columns [A / s, r / s, W r / s³]. So any R with their Gram matrix stands in for them.
    """
    d, b = len(theta), b_of(theta)
    directions, flat = matrices.dot(b), matrices[:, :d, :d].reshape(len(W), -1)

    def columns(rows: slice) -> Array:
        inverse = inverse_sigma(directions.dot(b) @ W[:, rows], exact[rows])
        U = np.empty((d + 1 + len(W), len(inverse)))
        np.multiply(Z[rows, :d].T, inverse, out=U[:d])
        np.multiply(Z[rows] @ b, inverse, out=U[d])
        np.multiply(W[:, rows], U[d] * inverse**2, out=U[d + 1 :])
        return U.T

    R = _compress(columns, len(Z), d)
    residual, weighted = R[:, d], R[:, d + 1 :]
    E = weighted.dot(-directions[:, :d])
    J = R[:, :d] + E

    def curvature(T: Array) -> Array:
        G, bend = (J + E).dot(T), residual.dot(weighted).dot(flat).reshape(d, d)
        return np.asarray(G.T.dot(G) - T.T.dot(bend).dot(T))

    return Linearisation(residual, J, E, curvature)


def _compress(columns: Callable[[slice], Array], n: int, d: int) -> Array:
    """By QR; or from the Gram matrix, which is far quicker, if the first `d` columns allow it."""
    if n <= FEW_ROWS:
        return columns(slice(n))
    if n > 4 * PILOT:
        gram = np.sum([U.T @ U for U in map(columns, slices(n))], axis=0)
        length = np.sqrt(gram.diagonal()) + 1e-150
        cosines = gram / length / length[:, None]
        if np.isfinite(cosines).all() and np.linalg.eigvalsh(cosines[:d, :d])[0] > 1e-4:
            values, vectors = np.linalg.eigh(cosines)
            return np.asarray(np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * length)
    return np.concatenate([triangle(columns(rows)) for rows in slices(n)])
