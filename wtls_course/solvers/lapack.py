"""A few routines on small matrices, or on batches of them.

On one small matrix, NumPy's wrappers take several times as long as the arithmetic, and most of a
small fit's time. So one real matrix goes straight to LAPACK. For the same reason, the solvers'
inner loops write `a.dot(b)`, which starts in half the time of `a @ b`.
"""

from contextvars import ContextVar

import numpy as np
import scipy

from .inputs import Array

# Above this LAPACK starts threads, and SciPy's would fight NumPy's for the cores.
SMALL = 8000

# False within a fit so large that the wrappers cost nothing, and importing SciPy would.
WORTHWHILE = ContextVar("worthwhile", default=True)


def householder(Z: Array) -> Array:
    """The QR factorisation in LAPACK's packed form, whose upper triangle is R."""
    if _direct(Z):
        return np.asarray(scipy.linalg.lapack.dgeqrf(Z, lwork=32 * Z.shape[1])[0])
    return np.asarray(np.linalg.qr(Z, mode="raw")[0].mT)


def invert_triangle(U: Array) -> Array:
    """The inverse of an upper triangular matrix with no zero on its diagonal."""
    return scipy.linalg.lapack.dtrtri(U)[0] if _direct(U) else np.linalg.inv(U)


def eigh(M: Array) -> tuple[Array, Array]:
    """The eigenvalues of a symmetric matrix, rising, and its eigenvectors."""
    return scipy.linalg.lapack.dsyev(M)[:2] if _direct(M) else np.linalg.eigh(M)


def root(M: Array) -> Array:
    """An L with LLᵀ = M, for a positive semidefinite M."""
    if _direct(M):
        L, singular = scipy.linalg.lapack.dpotrf(M, lower=True)
        if not singular:
            return np.asarray(L)
    values, vectors = eigh(M)
    return np.asarray(vectors * np.sqrt(abs(values))[..., None, :])


def solve(K: Array, X: Array) -> Array:
    """K⁻¹X, for a K that is known not to be singular."""
    return scipy.linalg.lapack.dgesv(K, X)[2] if _direct(K) else np.linalg.solve(K, X)


def _direct(M: Array) -> bool:
    return M.ndim == 2 and M.dtype.kind == "f" and 0 < M.size <= SMALL and WORTHWHILE.get()
