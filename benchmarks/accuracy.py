"""Accuracy and coverage of `ml` and `wtls` on the same draws, and what `ml` costs.

Each ± is one Monte Carlo standard error.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import wtls_course as wc

from .harness import Row, faster, peak, seconds, size
from .solvers import MILLION, with_odrpack

TABLE_I = wc.Scenario()
VARIATIONS = {
    "uniform x*": wc.Scenario(distribution="uniform"),
    "skewed x*": wc.Scenario(distribution="skewed"),
    "bimodal x*": wc.Scenario(distribution="bimodal"),
    "heavy-tailed x*": wc.Scenario(distribution="heavy-tailed"),
    "σy = 0.03": wc.Scenario(sigma_y=0.03),
    "μ = 2": wc.Scenario(mean=2),
}

simulate = partial(wc.monte_carlo, methods=("wtls", "ml"), rng=0, progress=False)


def rows() -> Iterator[Row]:
    yield from _table_one()
    yield from _coverage()
    yield from _precise_y()
    yield from _variations()
    yield from _cost()


def _table_one() -> Iterator[Row]:
    study = simulate(TABLE_I, runs=1000, known_moments=True)
    ratio, error = _mse_ratio(study)
    yield Row(
        "RMSE of `ml` on Table I, 1,000 runs",
        _rmse(study, "ml"),
        f"the paper's: {_rmse(study, 'wtls')}; bound: {wc.crlb(TABLE_I).rmse:.4f}",
        f"{ratio:.3f} ± {error:.3f} of the MSE",
        "≤ 0.5",
        ratio <= 0.5 and not study.failed["ml"],
    )


def _coverage() -> Iterator[Row]:
    small = {
        f"N = {n}, small noise": wc.Scenario(n=n, sigma_x=0.03, sigma_y=0.05) for n in (10, 20, 30)
    }
    for name, scenario in {"Table I": TABLE_I, **small}.items():
        study = simulate(scenario, runs=2000)
        for method, share in study.coverage.items():
            error = (share * (1 - share) / study.runs) ** 0.5
            work, found = f"95% region of `{method}`, {name}", f"{share:.1%} ± {error:.1%}"
            yield Row(work, found, target="93 to 97%", met=0.93 <= share <= 0.97)


def _precise_y() -> Iterator[Row]:
    rng, runs = np.random.default_rng(0), 400
    designs = {f"{n} evenly spaced x*": np.linspace(0, 1, n) for n in (6, 12, 50)}
    designs |= {f"{n} uniform x*": rng.uniform(0, 1, (runs, n)) for n in (12, 50)}
    for name, t in designs.items():
        x = rng.normal(t, 0.02, (runs, t.shape[-1]))
        y = rng.normal(1 + t + t**2 + t**3, 0.001, x.shape)
        shares = []
        for method in ("ml", "wtls", "odr"):
            fits = wc.fit_many(x, y, degree=3, sigma_x=0.02, sigma_y=0.001, method=method)
            shares.append(np.mean(abs(fits.theta - 1) < 1.96 * fits.cov.diagonal(0, 1, 2) ** 0.5))
        beside = f"`wtls`: {shares[1]:.1%}; `odr`: {shares[2]:.1%}"
        yield Row(f"95% intervals of `ml`, a cubic, precise y, {name}", f"{shares[0]:.1%}", beside)


def _variations() -> Iterator[Row]:
    for name, scenario in VARIATIONS.items():
        previous = np.inf
        for n, runs in ((500, 200), (4000, 30)):
            study = simulate(replace(scenario, n=n), runs=runs)
            ratio, error = _mse_ratio(study)
            yield Row(
                f"RMSE of `ml`, {name}, N = {n:,}, {runs} runs",
                _rmse(study, "ml"),
                f"`wtls`: {_rmse(study, 'wtls')}",
                f"{ratio:.2f} ± {error:.2f} of the MSE; covers {study.coverage['ml']:.0%}",
                "≤ 1, and falling with N",
                ratio <= 1 and study.rmse["ml"] < previous and not study.failed["ml"],
            )
            previous = study.rmse["ml"]


def _cost() -> Iterator[Row]:
    # Both iterate for longer on some samples than on others, so time many.
    samples = [TABLE_I.sample(rng=seed) for seed in range(50)]
    ours, theirs = seconds(
        lambda: [TABLE_I.fit(sample, "ml") for sample in samples],
        lambda: [with_odrpack(s, TABLE_I.sigma_x, TABLE_I.sigma_y) for s in samples],
    )
    yield faster("`ml` on Table I", ours / len(samples), "odrpack", theirs / len(samples), 1)

    large = wc.Scenario(n=MILLION)
    memory = peak(partial(large.fit, large.sample(rng=0), "ml"))
    yield Row(f"`ml`, N = {MILLION:,}", "", target="< 1 GB", met=memory < 1e9, memory=size(memory))


def _rmse(study: wc.Study, method: str) -> str:
    failed = f" ({study.failed[method]} failed)" if study.failed[method] else ""
    return f"{study.rmse[method]:.4f} ± {study.rmse_error[method]:.4f}{failed}"


def _mse_ratio(study: wc.Study) -> tuple[float, float]:
    """The MSE of `ml` over that of `wtls`, and its error, which the shared draws make small."""
    errors = np.array([study.estimates["ml"], study.estimates["wtls"]]) - study.scenario.theta
    squares = (errors**2).sum(axis=-1)
    ours, theirs = squares[:, ~np.isnan(squares).any(axis=0)]
    ratio = ours.mean() / theirs.mean()
    return ratio, (ours - ratio * theirs).std(ddof=1) / theirs.mean() / len(ours) ** 0.5
