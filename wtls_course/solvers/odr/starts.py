"""Where ODR starts from. Its cost can have several minima, and a descent finds only one."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import scipy

from .. import polynomial
from ..errors import NoSolutionError
from ..factors import factor
from ..inputs import Array
from ..iteration import TOLERANCE
from ..points import Points
from .feet import Crosses
from .models import Model, Polynomial

SLOPES = np.tan(np.pi * (np.arange(64) - 31.5) / 64)[:, None]  # at evenly spaced angles


def guess(model: Model, points: Points, crosses: Crosses, Z: Array, least_squares: Array) -> Array:
    """A first θ, in which no point with large errors has had much say."""
    if points.alike or not points.var_x.any():
        return least_squares
    if model == Polynomial(2):
        return _best_line(crosses)
    sigma = np.sqrt(points.var_y + points.var_x * points.y.var())  # at a typical slope
    return factor(Z / np.maximum(sigma, 1e-6 * sigma.max() or 1)[:, None]).theta


def compensated(model: Model, points: Points) -> list[Array]:
    """The paper's estimate for the mean variances, if there is one. It stands large noise."""
    if isinstance(model, Polynomial):
        alike = replace(points, var_x=points.var_x.mean()[None], var_y=points.var_y.mean()[None])
        with suppress(NoSolutionError):
            return [polynomial.solve("wtls", alike).theta]
    return []


def relinearise(model: Model, points: Crosses, theta: Array) -> list[Array]:
    """The textbook iteration: move the points on to their tangents, draw new ones, and fit again.

    It settles quickly if the noise is small against the bends. If it does not, its path is empty.
    """
    z, path, sizes = 0.0, [theta], [np.inf] * 2
    rows, slopes = model.tangents(points.x, points.sigma_x)
    while True:
        slope = theta.dot(slopes)
        lean = slope - points.shear
        variance = points.variance + lean * lean
        lam = (theta.dot(rows) - slope * z - points.y) / variance
        z = -lean * lam
        rows, slopes = model.tangents(points.x + points.sigma_x * z, points.sigma_x)
        # The normal equations will do, because each step mends the rounding of the last.
        normal, gradient = (rows / variance).dot(rows.T), rows.dot(lam)
        _, step, singular = scipy.linalg.lapack.dposv(normal, gradient)
        theta = theta - step
        path.append(theta)
        sizes.append(step.dot(gradient))
        if singular or not sizes[-1] < sizes[-3] / 100:
            return []
        # The next step would be lost in rounding.
        if sizes[-1] / 1000 <= TOLERANCE**2 * theta.dot(normal).dot(theta):
            return path


def _best_line(points: Crosses) -> Array:
    """Try lines in every direction, each at its best height, on up to 500 of the points."""
    x, y, sigma_x, shear, variance = points.take(slice(None, None, len(points.x) // 500 + 1))
    slopes = SLOPES * (points.y.std() or 1)
    variance = variance + (slopes * sigma_x - shear) ** 2
    weight, heights = 1 / (variance + 1e-12 * slopes**2), y - slopes * x
    height = np.average(heights, axis=1, weights=weight)
    best = np.vecdot(weight, (heights - height[:, None]) ** 2).argmin()
    return np.array([height[best], slopes[best, 0]])
