import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose

import wtls_course as wc
from wtls_course.experiments.distributions import SHAPES


@pytest.mark.parametrize("distribution", [*SHAPES, scipy.stats.expon(3, 2)])
def test_every_shape_has_the_stated_mean_spread_and_noise(distribution):
    n = 400_000
    s = wc.Scenario(
        n=n,
        theta=(1, -2, 3),
        mean=2,
        spread=0.5,
        sigma_x=0.1,
        sigma_y=0.2,
        sigma_constant=0.3,
        distribution=distribution,
    )
    x, y, t, c = s.sample(rng=0)
    standard = np.array(
        [(t - 2) / 0.5, (x - t) / 0.1, (y - 1 + 2 * t - 3 * t**2) / 0.2, (c - 1) / 0.3]
    )
    assert_allclose(standard.mean(axis=1), 0, atol=4 / n**0.5)
    assert_allclose(np.cov(standard), np.eye(4), atol=4 * (8 / n) ** 0.5)  # kurtosis is at most 9


def test_the_known_moments_are_the_gaussians():
    moments = wc.Scenario(theta=(1, 1, 1, 1, 1), mean=0.7, spread=1.3).moments()
    assert_allclose(moments, [scipy.stats.norm(0.7, 1.3).moment(r) for r in range(1, 7)])


def test_reused_draws_change_only_what_was_changed():
    draws = wc.Scenario().noise(3, rng=0)
    first, fewer = wc.Scenario().realise(draws), wc.Scenario(n=100, sigma_x=0.6).realise(draws)
    assert_allclose(fewer.y, first.y[:, :100])
    assert_allclose(fewer.x - fewer.x_true, 2 * (first.x - first.x_true)[:, :100], atol=1e-14)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"n": 2}, "n is 2"),
        ({"n": 10**9}, "10,000,000"),
        ({"sigma_x": -1}, "sigma_x is -1"),
        ({"theta": (1, np.nan)}, r"theta\[1\] is NaN"),
        ({"distribution": "cauchy"}, "choose one of gaussian"),
        ({"distribution": scipy.stats.cauchy()}, "finite variance"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(wc.InputError, match=message):
        wc.Scenario(**changes)
