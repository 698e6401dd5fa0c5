"""Structured total least squares: WTLS where one measured value fills several entries of [A y]."""

from contextlib import suppress
from typing import Literal

import numpy as np
import scipy
from numpy.typing import ArrayLike

from . import inputs
from .errors import InputError, NoSolutionError
from .factors import factor
from .inputs import Array, b_of
from .noise import SINGULAR, Noise, Whitener
from .ratio import minimise_ratio
from .result import Fit
from .wtls import fit_system

MAX_BAND = 50_000_000  # entries in the band of B Q Bᵀ
REWEIGHTINGS = 8


def stls(
    A: ArrayLike,
    y: ArrayLike,
    *,
    structure: Literal["hankel", "toeplitz"] | ArrayLike = "hankel",
    sigma: ArrayLike | None = None,
) -> Fit:
    """Correct the values that [A y] is built from, so that the corrections keep its structure.

    Parameters
    ----------
    A : array_like, shape (N, d)
    y : array_like, shape (N,)
    structure : "hankel", "toeplitz" or array_like of int, shape (N, d + 1)
        A Hankel A is constant along its antidiagonals, and a Toeplitz A along its diagonals. If y
        continues A's sequence at either end, as in linear prediction, it shares their errors;
        otherwise it has its own. A pattern numbers the measured value in each entry of [A y] from
        0, and marks exact entries with −1.
    sigma : float or array_like, optional
        The standard deviation of the measured values, or one for each number in a given pattern.
        By default it is the same for all, and comes from the scatter.

    Examples
    --------
    A signal that nearly halves at each step:

    >>> p = np.array([8.1, 3.9, 2.1, 0.9, 0.5])
    >>> stls(p[:-1], p[1:], structure="hankel").theta.round(2)
    array([0.49])
    """
    Z = inputs.system(A, y)
    pattern = _named(structure, Z) if isinstance(structure, str) else _given(structure, Z)
    values = int(pattern.max()) + 1
    variance = np.ones(1) if sigma is None else inputs.sigmas("sigma", sigma, values) ** 2
    noise = Pattern(pattern, np.broadcast_to(variance, values))
    return fit_system("stls", Z, noise, _starts(Z, noise), scale_estimated=sigma is None)


class Pattern(Noise):
    """Entries with the same number share one error. Rows overlap little, so B Q Bᵀ is banded."""

    def __init__(self, pattern: Array, variance: Array) -> None:
        n, width = pattern.shape
        # The −1 of an exact entry picks one more value, which has no variance.
        self.variance = np.append(variance, 0)
        self.pattern = pattern % len(self.variance)
        self.exact = ~self.variance[self.pattern].any(axis=1)

        (noisy,) = np.nonzero(self.variance[self.pattern].ravel())
        value = self.pattern.ravel()[noisy]
        _limit(n * (np.bincount(value, minlength=1).max() // width))
        spread = scipy.sparse.csr_array(
            (np.sqrt(self.variance[value]), (noisy.astype(np.int32), value.astype(np.int32))),
            (n * width, len(self.variance)),
        )
        Q = (spread @ spread.T).tocoo()
        (i, j), (k, l) = np.divmod(Q.row, width), np.divmod(Q.col, width)
        self.mean_block = np.bincount(j * width + l, Q.data * (i == k), width**2) / n

        # Rows that share values go next to each other, which keeps the band narrow.
        self.order: Array = np.arange(n)
        if abs(i - k).max(initial=0) > width:
            overlap = scipy.sparse.csr_array((Q.data, (i, k)), (n, n))
            self.order = scipy.sparse.csgraph.reverse_cuthill_mckee(overlap, symmetric_mode=True)
        self.place = np.argsort(self.order).astype(np.int32)
        i, k = self.place[i], self.place[k]
        lower, depth = i >= k, int((i - k).max(initial=0)) + 1
        _limit(n * depth)
        # Takes the entries of bbᵀ to the band of B Q Bᵀ, as LAPACK stores it.
        self.to_band = scipy.sparse.csc_array(
            (Q.data[lower], ((k * depth + i - k)[lower], (j * width + l)[lower])),
            (n * depth, width**2),
        )

    def whitener(self, b: Array) -> Whitener:
        band = (self.to_band @ np.outer(b, b).ravel()).reshape(len(self.order), -1).T
        band[0, self.place[self.exact]] = band[0].max()  # any variance will do for an exact row
        L, failed = scipy.linalg.lapack.dpbtrf(band, lower=True)
        if failed:
            raise NoSolutionError(SINGULAR)

        def whiten(X: Array, transpose: bool = False) -> Array:
            if transpose:
                return np.asarray(scipy.linalg.lapack.dtbtrs(L, X, "L", "T")[0])[self.place]
            return np.asarray(scipy.linalg.lapack.dtbtrs(L, X[self.order], "L")[0])

        return whiten

    def correction(self, lam: Array, b: Array) -> Array:
        pull = np.bincount(self.pattern.ravel(), np.outer(lam, b).ravel(), len(self.variance))
        return np.asarray((-self.variance * pull)[self.pattern])

    def summary(self, n: int, width: int) -> tuple[Array, Array]:
        return self.mean_block.reshape(width, width), self.exact


def _starts(Z: Array, noise: Pattern) -> list[Array]:
    """LS refitted with the weights that its last θ gives (Steiglitz and McBride's method), and TLS.

    The cost has many local minima, and the reweighting is good at finding the lowest one's basin.
    """
    alike, theta = minimise_ratio(Z, noise.summary(*Z.shape)[0]), factor(Z).theta
    with suppress(NoSolutionError):
        for _ in range(REWEIGHTINGS):
            theta = factor(noise.whitener(b_of(theta))(Z)).theta
    return [theta] if alike.fault else [theta, alike.b[:-1]]


def _named(structure: str, Z: Array) -> Array:
    if structure.lower() not in ("hankel", "toeplitz"):
        raise InputError(f'structure is {structure!r}: give "hankel", "toeplitz" or a pattern.')
    n, d = Z.shape[0], Z.shape[1] - 1
    rows, columns = np.arange(n)[:, None], np.arange(d)
    A = rows + (columns if structure.lower() == "hankel" else columns[::-1])
    _check_shared(A, Z[:, :-1], "A", f"A is not {structure.title()}")
    for shifted in (np.hstack([A, rows + d]), np.hstack([A + 1, rows])):
        if n > 1 and not _differing(shifted, Z).any():
            return shifted
    return np.hstack([A, rows + n + d - 1])


def _given(structure: ArrayLike, Z: Array) -> Array:
    pattern = inputs.numbers("structure", structure)
    if pattern.shape != Z.shape:
        raise InputError(f"structure has shape {pattern.shape}: give {Z.shape}, that of [A y].")
    if (wrong := (pattern % 1 != 0) | (pattern < -1) | (pattern > MAX_BAND)).any():
        raise InputError(
            f"{inputs.entry('structure', wrong)} is {pattern[wrong][0]:g}: number the measured "
            "values from 0, and mark exact entries with -1."
        )
    _check_shared(pattern.astype(int), Z, "[A y]", "The data do not follow the pattern")
    return pattern.astype(int)


def _differing(pattern: Array, M: Array) -> Array:
    """The entries of M that differ from another with the same number."""
    values = np.zeros(pattern.max() + 2)
    numbers, first = np.unique(pattern, return_index=True)
    values[numbers] = M.ravel()[first]
    return np.asarray((pattern >= 0) & ~np.isclose(M, values[pattern], rtol=1e-9, atol=0))


def _check_shared(pattern: Array, M: Array, name: str, fault: str) -> None:
    if (wrong := _differing(pattern, M)).any():
        raise InputError(
            f"{fault}: {inputs.entry(name, wrong)} differs from an entry that should hold the same "
            "value. Check the data and the structure."
        )


def _limit(entries: int) -> None:
    if entries > MAX_BAND:
        raise InputError(
            f"The pattern ties too many rows together: their covariance needs {entries:,} entries, "
            f"and the limit is {MAX_BAND:,}. Use fewer rows, or mark the shared value as exact."
        )
