"""A polynomial by LS, TLS, or the paper's bias-compensated WTLS and its GTLS baseline."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import unequal
from .batch import any_of, per_matrix, per_vector
from .compensation import covariance_terms, regressors, residual_variance
from .errors import InputError, NoSolutionError
from .factors import least_squares
from .inputs import Array, b_of
from .points import NO_SIGNAL, Points
from .ratio import minimise_ratio, sandwich
from .result import Solution

METHODS = ("ls", "tls", "gtls", "wtls")

_TOO_FEW = (
    "x has too few distinct values to determine {d} coefficients: lower the degree, or measure at "
    "more values of x."
)
_UNDETERMINED = (
    "The data determine no single curve, because y is unrelated to x or the errors in x are too "
    "large for this degree: check sigma_x, or lower the degree."
)
FAULTS = ("", _TOO_FEW, _UNDETERMINED, _UNDETERMINED, NO_SIGNAL)


class Estimate(NamedTuple):
    """A minimum of the cost, or a batch of them. `Sb` and `weight` end in the axis of points."""

    Z: Array
    b: Array
    Sb: Array  # each row's covariance times b; one column if the rows are alike
    weight: Array  # 1 / bᵀSb, as the cost weighs each row; one number if the rows are alike
    T: Array
    K: Array | None  # TᵀHT, where 2H is the cost's Hessian; None if only y has errors
    fault: Array  # indexes FAULTS; where it is not 0, the rest means nothing
    path: Array | None = None


def as_seen_by(method: str, points: Points) -> Points:
    """The points with only the errors that the method knows of."""
    if method == "ls":
        points = replace(points, var_x=np.zeros(1), var_constant=0.0)
    elif method == "gtls":
        points = replace(points, var_constant=0.0)
    else:
        return points
    if _only_y(points) and not points.var_y.any():
        raise InputError(
            f"sigma_y is 0, and {method} ignores the other errors: use another method."
        )
    return points


def has_closed_form(method: str, points: Points) -> bool:
    """Whether `closed_form` can fit these points."""
    return method == "tls" or points.alike or (_only_y(points) and bool(points.var_y.all()))


def closed_form(method: str, points: Points) -> Estimate:
    """Fit without iterating. A leading axis is a batch of fits."""
    Z = regressors(points, compensate=method != "tls")
    width = Z.shape[-1]
    if method == "tls":  # equal errors in 1, x, x², ... and y, in the user's own units
        to_theta = points.basis.to_theta
        S = np.zeros((*Z.shape[:-2], width, width))
        S[..., :-1, :-1], S[..., -1, -1] = to_theta.mT @ to_theta, 1
    elif _only_y(points):
        theta, T, _, dependent = least_squares(Z / np.sqrt(points.var_y)[:, None])
        b, Sb = np.full((*Z.shape[:-2], width), -1.0), np.zeros((width, len(points.var_y)))
        b[..., :-1], Sb[-1] = theta, -points.var_y
        return Estimate(Z, b, Sb, 1 / points.var_y, T, None, 1 * dependent)
    else:
        weights, matrices = covariance_terms(points)
        flat = weights.mT @ matrices.reshape(*matrices.shape[:-2], -1)
        S = flat.reshape(*Z.shape[:-2], width, width)

    b, variance, T, K, fault = minimise_ratio(Z, S)
    if method != "tls" and any_of(no_signal := points.no_signal):
        fault = np.where(no_signal & (fault != 1), 4, fault)
    T = T * per_matrix(variance**0.5)
    return Estimate(Z, b, S @ b[..., None], per_vector(1 / variance), T, K, fault)


def error_bars(points: Points, estimate: Estimate) -> tuple[Array, Array, Array]:
    """A root of cov(θ), and for each point its residual and that residual's variance.

    The weight is the population's and the variance the point's own, so the covariance is a
    sandwich. It uses up `estimate.Z`.
    """
    Z, b, Sb, weight, T, K, *_ = estimate
    residual = (Z @ b[..., None])[..., 0]
    if K is None:
        return T, residual, points.var_y
    from_x, floor = residual_variance(points, b[..., :-1])
    variance, J = from_x + floor, Z.mT[..., :-1, :]
    J -= Sb[..., :-1, :] * (weight * residual)[..., None, :]
    J *= (weight * np.sqrt(np.maximum(variance, floor)))[..., None, :]
    return sandwich(T, K, J.mT), residual, variance


def solve(method: str, points: Points) -> Solution:
    """One fit, in the standardised basis. The corrections are to the standardised x, and to y."""
    points = as_seen_by(method, points)
    estimate = closed_form(method, points) if has_closed_form(method, points) else _iterate(points)
    theta, Sb, weight = estimate.b[:-1], estimate.Sb, estimate.weight
    if estimate.fault:
        raise NoSolutionError(FAULTS[estimate.fault].format(d=len(theta)))
    root, residual, variance = error_bars(points, estimate)
    lam = -weight * residual
    along_x = Sb[1] if len(theta) > 1 else 0 * Sb[0]
    if points.var_constant or method == "tls":  # x is u plus a multiple of the corrected constant
        along_x = along_x + Sb[0] * points.basis.centre / points.basis.scale
    corrections = np.array([along_x, Sb[-1]]) * lam
    if method == "tls":  # its own cost has no scale, so judge it by the stated uncertainties
        variance = np.maximum(variance, points.var_y)
        chi2 = float(residual @ (residual / np.where(variance > 0, variance, np.inf)))
        return Solution(theta, root, chi2, corrections.T)
    ratio = weight * variance if points.alike else (weight * variance)[weight > 0]
    return Solution(theta, root, -residual.dot(lam), corrections.T, estimate.path, ratio)


def _iterate(points: Points) -> Estimate:
    """For points that differ in their uncertainties."""
    Z, d = regressors(points, compensate=True), points.basis.degree + 1
    # Unequal compensation would hide repeated x from the test of dependence, so count them.
    if len(set(points.x[: 10 * d].tolist())) < d and len(np.unique(points.x)) < d:
        raise NoSolutionError(_TOO_FEW.format(d=d))
    if points.no_signal:
        raise NoSolutionError(NO_SIGNAL)
    W, matrices = covariance_terms(points)
    path, at, T = unequal.minimum(Z, W, matrices, points.exact)
    b = b_of(path[-1])
    Sb = (matrices @ b).T @ W
    variance = b @ Sb
    weight = (variance > 0) / (variance + 1e-300)  # an exact point is a constraint instead
    return Estimate(Z, b, Sb, weight, T, at.curvature(T), np.zeros((), int), path)


def _only_y(points: Points) -> bool:
    return not (points.var_constant or np.count_nonzero(points.var_x))
