"""What noise in x does to its powers: the paper's Section III-B, at any degree.

H₀ = 1, H₁ = x and H_{k+1} = x H_k − k σ² H_{k−1} have E[H_k | x*] = x*ᵏ. Using them in place of the
powers is the bias compensation of eq. 16: H₂ = x² − σ². A leading axis is a batch of fits.
"""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count, islice
from math import factorial
from operator import mul

import numpy as np

from . import lapack
from .errors import InputError
from .inputs import Array
from .points import Points

# The error that a noisy constant may put into a standardised power. Its square swamps S.
FARTHEST = 1e6


def hermite(x: Array, variance: Array | float) -> Iterator[Array]:
    """H₁, H₂, ... With no variance they are the plain powers."""
    yield x
    before, current = x, x * x - variance
    for k in count(2):
        yield current
        before, current = current, x * current - k * variance * before


def regressors(points: Points, *, compensate: bool) -> Array:
    """Z = [1, H₁, ..., H_p, y], stored column by column."""
    degree = points.basis.degree
    columns = np.empty((*points.x.shape[:-1], degree + 2, points.x.shape[-1]))
    columns[..., 0, :], columns[..., -1, :] = 1, points.y
    for k, H in enumerate(islice(hermite(points.x, points.var_x if compensate else 0), degree), 1):
        columns[..., k, :] = H
    if points.constant is not None:
        # Centring x took a multiple of the first column from the others, and its error with it.
        origin = points.basis.to_theta[..., 0, :, None]
        columns[..., :-1, :] += origin * (points.constant[..., None, :] - 1)
    return columns.mT


def moments(points: Points) -> Array:
    """1, E[x*], ..., E[x*²ᵖ⁻²]. The mean of H_r estimates E[x*ʳ] for any distribution of x*."""
    if points.moments is not None:
        return points.moments
    degree, n = points.basis.degree, points.x.shape[-1]
    means = np.zeros((*points.x.shape[:-1], max(2 * degree - 1, 1)))
    means[..., 0] = 1
    if degree <= 2 and points.alike:  # standardising x has measured these already
        means[..., 2:] = 1 - points.var_x
        return means
    weight = np.full(n, 1 / n)
    if not points.alike and np.count_nonzero(points.var_x > 1):
        # A point whose error exceeds the whole spread of x would swamp a plain mean.
        weight *= np.maximum(points.var_x, 1) ** -degree
        weight /= weight.sum()
    for r, H in enumerate(islice(hermite(points.x, points.var_x), means.shape[-1] - 1), 1):
        means[..., r] = H @ weight
    return means


def covariance_terms(points: Points) -> tuple[Array, Array]:
    """Weights and matrices such that row i of Z has the covariance Σ_m weights[m, i] matrices[m].

    This is eq. 15 with its μ² term, at any degree. There is a term for each power of σx², one for y
    and one for a noisy constant. The moments are the population's, because a point's own x in its
    weight would bias the fit.
    """
    degree, known = points.basis.degree, moments(points)
    matrices = known.dot(_terms_of_moments(degree))
    matrices = matrices.reshape(*known.shape[:-1], degree + 1, degree + 2, degree + 2)
    if degree > 2 or not points.alike:
        # Estimates from few or noisy points can be moments that no distribution has.
        values, vectors = lapack.eigh(known[..., _hankel(degree)])
        if (values < 0).any():
            matrices -= _terms((vectors * np.minimum(values, 0)[..., None, :]) @ vectors.mT)
    variances = [*accumulate([points.var_x] * degree, mul), points.var_y]
    if points.var_constant:
        origin = points.basis.to_theta[..., 0, :]
        if abs(origin).max() * points.var_constant**0.5 > FARTHEST:
            raise InputError(
                "x lies so far from 0 that the noise in constant leaves no digits for the rest of "
                "the fit: measure x from a nearer origin, or lower the degree."
            )
        term = np.zeros((*origin.shape[:-1], 1, degree + 2, degree + 2))
        term[..., 0, :-1, :-1] = origin[..., :, None] * origin[..., None, :]
        matrices = np.concatenate([matrices, term], axis=-3)
        variances.append(np.array(points.var_constant))
    rows = 1 if points.alike else points.x.shape[-1]
    weights = np.empty((*points.x.shape[:-1], len(variances), rows))
    for m, variance in enumerate(variances):
        weights[..., m, :] = variance
    return weights, matrices


def residual_variance(points: Points, theta: Array) -> tuple[Array, Array]:
    """The variance of each residual: the part from the curve's slope and bends at x, and the rest.

    With f = Σ θ_k H_k, the sum of −(−σ²)ᵐ f⁽ᵐ⁾(x)² / m! over m ≥ 1 estimates the first part
    without bias, so at some points it is negative. Together they are bᵀS_i b with H_r(x_i) for x*ʳ.
    """
    degree = points.basis.degree
    H = list(islice(hermite(points.x, points.var_x), max(degree - 1, 0)))
    derivatives = (_derivatives(degree) @ theta[..., None, :, None])[..., 0]
    from_x: Array | float = 0.0
    for m in range(degree, 0, -1):
        derivative = derivatives[..., m - 1, :1]
        for k in range(1, degree - m + 1):
            derivative = derivative + derivatives[..., m - 1, k, None] * H[k - 1]
        from_x = points.var_x * (derivative * derivative - from_x)
    floor = points.var_y
    if points.var_constant:
        intercept = np.vecdot(points.basis.to_theta[..., 0, :], theta)[..., None]
        floor = floor + points.var_constant * intercept**2
    return np.asarray(from_x), floor


def _terms(G: Array) -> Array:
    """The matrix for each power of σx², given G[j, k] = E[x*ʲ⁺ᵏ]; and a blank one for y."""
    degree = G.shape[-1]
    D = _derivatives(degree)
    matrices = np.zeros((*G.shape[:-2], degree + 1, degree + 2, degree + 2))
    matrices[..., :-1, :-1, :-1] = D.mT @ G[..., None, :, :] @ D
    return matrices


@cache
def _terms_of_moments(degree: int) -> Array:
    """The terms are linear in the moments. Row r is what E[x*ʳ] multiplies, flattened."""
    terms = _terms(np.eye(max(2 * degree - 1, 1))[:, _hankel(degree)])
    terms[0, -1, -1, -1] = 1  # y's
    return terms.reshape(len(terms), -1)


@cache
def _hankel(size: int) -> Array:
    return np.asarray(np.add.outer(np.arange(size), np.arange(size)))


@cache
def _derivatives(degree: int) -> Array:
    """Matrices that take a polynomial's coefficients to those of f⁽ᵐ⁾ / √m!, for m = 1, 2, ..."""
    once = np.diag(np.arange(1.0, degree + 1), k=1)
    D = np.empty((degree, degree, degree + 1))
    for m in range(1, degree + 1):
        D[m - 1] = np.linalg.matrix_power(once, m)[:-1] / factorial(m) ** 0.5
    return D
