"""Where the iteration starts. With unequal errors the cost can have several minima."""

from collections.abc import Callable, Iterator

import numpy as np

from .errors import NoSolutionError
from .factors import factor
from .inputs import Array, b_of
from .noise import Whitener
from .ratio import minimise_ratio

FEW_ROWS = 200  # with more, no handful of rows can make a minimum of its own
TRIALS, KEPT = 32, 3


def first_guesses(Z: Array, S: Array, whitener: Callable[[Array], Whitener]) -> Iterator[Array]:
    """Weighted least squares; GTLS with S, a row's mean covariance; and fits through a few rows."""
    # Weights for a b in which every column counts alike, since θ is not known yet.
    sizes = np.sort(abs(Z[:: max(len(Z) // FEW_ROWS, 1)]), axis=0)
    typical = sizes[len(sizes) // 2]
    yield factor(whitener(1 / np.where(typical > 0, typical, abs(Z).max(axis=0) + 1e-50))(Z)).theta

    alike = minimise_ratio(Z, S)
    if not alike.fault:
        yield alike.b[:-1]

    if len(Z) <= FEW_ROWS:
        # A fixed seed, so that the same data always give the same fit.
        rows = np.random.default_rng(0).random((TRIALS, len(Z))).argsort()[:, : Z.shape[1] - 1]
        trials = factor(Z[rows])

        def cost(theta: Array) -> float:
            b = b_of(theta)
            try:
                return float(np.linalg.norm(whitener(b)(Z @ b)))
            except NoSolutionError:
                return np.inf

        distinct = np.unique(np.sort(rows), axis=0, return_index=True)[1]
        yield from sorted(trials.theta[distinct][~trials.dependent[distinct]], key=cost)[:KEPT]
