"""The factorisations inside every solver: QR for least squares, Cholesky for weights."""

from functools import cache
from typing import NamedTuple

import numpy as np

from . import lapack
from .inputs import Array

# Columns of unit length with a larger condition number are dependent, to within rounding.
WORST_CONDITION = 1e14
SLICE = 8192

DEPENDENT = (
    "The columns of A are linearly dependent, so θ is not unique: remove a redundant column, or "
    "centre one that lies far from zero."
)


class Factored(NamedTuple):
    """The least squares solution of Z = [A y]. Where `dependent`, the rest means nothing."""

    theta: Array
    T: Array  # R⁻¹ of A = QR: AT has orthonormal columns, and (AᵀA)⁻¹ = TTᵀ
    distance: Array  # ‖Aθ − y‖
    dependent: Array


def triangle(Z: Array) -> Array:
    """The R of Z = QR, made square with rows of zeros. A leading axis is a batch of matrices."""
    n, width = Z.shape[-2:]
    if n > 2 * SLICE and width**2 < SLICE:  # the triangles of slices stack to the same R
        return triangle(np.concatenate([triangle(Z[..., rows, :]) for rows in slices(n)], axis=-2))
    if n < width:
        Z = np.concatenate([Z, np.zeros((*Z.shape[:-2], width - n, width))], axis=-2)
    return np.asarray(lapack.householder(Z)[..., :width, :] * _upper(width))


def slices(n: int) -> list[slice]:
    """`n` rows in parts that fit the processor's cache."""
    return [slice(first, first + SLICE) for first in range(0, n, SLICE)]


def factor(Z: Array) -> Factored:
    """Factor Z = [A y] once: its triangle holds R, Qᵀy and the length of the residual."""
    U = triangle(Z)
    sizes = abs(U)
    distance, lengths = sizes.T[-1, -1], np.add.reduce(sizes[..., :-1], -2)
    U[..., -1, -1] = -1  # so that U⁻¹ = [[R⁻¹, θ], [0, −1]]
    lost = sizes.diagonal(0, -2, -1)[..., :-1] * WORST_CONDITION <= lengths
    if np.count_nonzero(lost):  # one singular problem must not stop the batch
        singular = lost.any(axis=-1)
        U[singular], lengths[singular] = np.eye(U.shape[-1]), 2 * WORST_CONDITION
    inverse = lapack.invert_triangle(U)
    T = inverse[..., :-1, :-1]
    condition = np.vecdot(lengths, np.add.reduce(abs(T), -1))
    return Factored(inverse[..., :-1, -1], T, distance, condition > WORST_CONDITION)


def least_squares(Z: Array) -> Factored:
    """`factor`, and one step of refinement, which wins back a digit where θ's terms cancel."""
    theta, T, distance, dependent = factor(Z)
    A = Z[..., :-1]
    residual = Z[..., -1:] - A @ theta[..., None]
    step = T @ (residual.mT.conj() @ A @ T).mT.conj()
    return Factored(theta + step[..., 0], T, distance, dependent)


@cache
def _upper(width: int) -> Array:
    return np.triu(np.ones((width, width)))


def definite_root(C: Array) -> Array | None:
    """The Cholesky factor L of C = LLᵀ, or None if C is singular to within rounding."""
    try:
        L = np.linalg.cholesky(C)
    except np.linalg.LinAlgError:
        return None
    return L if (abs(L.diagonal()) ** 2 * WORST_CONDITION > abs(C.diagonal())).all() else None
