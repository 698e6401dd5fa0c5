"""The closed form for Q = S ⊗ I, where the cost is the ratio ‖Zb‖² / bᵀSb.

With Z = QR and b = R⁻¹v the ratio is vᵀv / vᵀ(R⁻ᵀSR⁻¹)v, so v is that matrix's top eigenvector.
A leading axis is a batch of problems.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from . import lapack
from .batch import any_of, per_matrix, per_vector
from .factors import DEPENDENT, factor
from .inputs import Array

NO_MINIMUM = (
    "The problem has no solution: the cost keeps falling as θ grows without bound, because y is "
    "unrelated to a direction in which A is mostly noise. Remove that column, or state it as exact."
)
NOT_UNIQUE = (
    "The solution is not unique: several θ fit equally well, because the data scatter alike in "
    "more than one direction. Remove a column, or state one as exact."
)
FAULTS = ("", DEPENDENT, NOT_UNIQUE, NO_MINIMUM)

_identity = cache(np.eye)


class Ratio(NamedTuple):
    """The minimum. `fault` indexes `FAULTS`; where it is not 0, the rest means nothing."""

    b: Array
    variance: Array  # bᵀSb, which each residual is taken to have
    T: Array  # as `factor` gives it
    K: Array  # TᵀHT times the variance, where 2H is the Hessian of the ratio
    fault: Array


def minimise_ratio(Z: Array, S: Array) -> Ratio:
    """Find the b = [θ; −1] that minimises ‖Zb‖² / bᵀSb. S may be singular."""
    theta, T, distance, dependent = factor(Z)
    # V is R⁻¹ times R's last entry, so it exists even when the data fit exactly and R is singular.
    V = np.zeros((*Z.shape[:-2], *S.shape[-2:]))
    V[..., :-1, :-1], V[..., :-1, -1], V[..., -1, -1] = T * per_matrix(distance), theta, -1
    M = V.mT @ S @ V
    values, vectors = lapack.eigh(M)
    top, last = values.T[-1], vectors.T[-1, -1]
    tied, unbounded = values.T[-2] >= (1 - 1e-10) * top, abs(last) < 1e-8
    if any_of(fault := dependent | tied | unbounded):
        # Harmless values, so that the rest of the batch can go on.
        M[fault], top, last = 0, np.where(fault, 1.0, top), np.where(fault, 1.0, last)
        fault = np.select([dependent, tied, unbounded], [1, 2, 3])
    b = (V @ vectors)[..., -1] / per_vector(last)
    K = _identity(T.shape[-1]) - M[..., :-1, :-1] / per_matrix(top)
    return Ratio(b, top / (last * last), T, K, fault)


def sandwich(T: Array, K: Array, J: Array) -> Array:
    """A root of the covariance H⁻¹ (JᵀJ) H⁻¹, given K = TᵀHT.

    The textbook covariance takes the curvature H and the gradient's variance JᵀJ to be equal.
    Noise in A lowers the first and raises the second, so that one is too small.
    """
    G = T.mT @ J.mT
    return np.asarray(T @ lapack.solve(K, lapack.root(G @ G.mT)))
