"""Inputs that trip up fitting libraries, through every solver that they apply to."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import wtls_course as wc

X, Y = np.arange(5.0), np.array([1.1, 2.9, 5.2, 6.8, 9.1])
WEIGHTED = ["ls", "gtls", "wtls", "odr", "ml"]


def blocks(sigma, n):
    return np.broadcast_to(sigma, n)[:, None, None] ** 2 * np.diag([0, 0, 1.0])


def A(x):
    return np.column_stack([np.ones(len(x)), x])


# Each fits a line to exact x, with standard deviations for y.
LINES = {
    **{m: lambda x, y, s, m=m: wc.fit(x, y, degree=1, sigma_y=s, method=m) for m in WEIGHTED},
    "matrix wls": lambda x, y, s: wc.wls(A(x), y, sigma=s),
    "matrix wtls": lambda x, y, s: wc.wtls(A(x), y, cov=wc.PerRow(blocks(s, len(x)))),
}
EVERY = {
    **LINES,
    "tls": lambda x, y, s: wc.fit(x, y, degree=1, sigma_y=s, method="tls"),
    "matrix ls": lambda x, y, s: wc.ls(A(x), y),
    "matrix tls": lambda x, y, s: wc.tls(A(x), y),
    "matrix gtls": lambda x, y, s: wc.gtls(A(x), y, cov=np.diag([0, 1, 1])),
    "matrix stls": lambda x, y, s: wc.stls(
        A(x), y, structure=np.arange(len(x))[:, None] * [0, 2, 2] + [-1, 0, 1]
    ),
}
each_line = pytest.mark.parametrize("line", LINES.values(), ids=LINES)
each_solver = pytest.mark.parametrize("line", EVERY.values(), ids=EVERY)


@each_line
def test_stated_errors_are_not_rescaled(line):
    fit = line(X, Y, 0.5)
    assert_allclose([*fit.theta, *fit.se], [1.04, 1.99, 0.387298, 0.158114], atol=5e-7)


@each_line
def test_weights_are_inverse_variances(line):
    fit = line(X, [1, 3, 5, 8, 11], np.array([0.1, 0.1, 0.1, 1, 1]))
    assert_allclose(fit.theta, [0.971976, 2.037340], atol=5e-7)


@each_line
def test_as_many_points_as_coefficients(line):
    fit = line([1, 2], [3, 5], 0.1)
    assert_allclose([*fit.theta, *fit.se], [1, 2, 0.223607, 0.141421], atol=5e-7)


@pytest.mark.parametrize("method", [*WEIGHTED, "tls"])
@pytest.mark.parametrize("sigmas", [{}, {"sigma_y": 0.1}, {"sigma_x": 1e-3, "sigma_y": 0.1}])
def test_timestamps(method, sigmas):
    x, y = 1.7e9 + 60 * X, [1, 3.5, 7, 11.5, 17]
    fit = wc.fit(x, y, degree=2, method=method, **sigmas)
    assert_allclose(fit.theta[2], 1.388889e-4, atol=5e-11)
    assert_allclose(fit.predict(x), y, atol=1e-7)
    assert np.all(np.isfinite(fit.cov))


def test_correlated_errors():
    C = 0.04 * np.eye(5) + 0.09
    for fit in (
        wc.wls(A(X), Y, cov=C),
        wc.wtls(A(X), Y, cov=wc.Kronecker(np.diag([0, 0, 1]), C)),
        wc.wtls(A(X), Y, cov=wc.Dense(np.kron(np.diag([0, 0, 1]), C))),
        wc.fit(X, Y, degree=1, cov_y=C, method="odr"),
    ):
        assert_allclose([*fit.theta, *fit.se], [1.04, 1.99, 0.337639, 0.063246], atol=5e-7)


@each_solver
@pytest.mark.parametrize(
    "y",
    [
        [1, 2, np.nan, 4, 5],
        [1, 2, np.inf, 4, 5],
        [1, 2, None, 4, 5],
        [1, 2, "n/a", 4, 5],
        [1, 2, 1e300, 4, 5],
        np.ma.array(Y, mask=X == 2),
        pd.Series([1, 2, None, 4, 5], dtype="Int64"),
    ],
    ids=["nan", "inf", "none", "text", "huge", "masked", "nullable"],
)
def test_a_bad_entry_is_named(line, y):
    with pytest.raises(wc.InputError, match=r"y\[2\] is"):
        line(X, y, 0.5)


@each_solver
@pytest.mark.parametrize("value", [0, 0.1, 1.7e9])
def test_every_x_equal(line, value):
    with pytest.raises(wc.NoSolutionError, match=r"nothing to fit|linearly dependent"):
        line(np.full(5, value), Y, 0.5)


@pytest.mark.parametrize("method", [*WEIGHTED, "tls"])
@pytest.mark.parametrize("sigma_x", [0, 0.01, [0.01, 0.02, 0.03, 0.04, 0.05]])
def test_too_few_distinct_x(method, sigma_x):
    with pytest.raises(wc.NoSolutionError, match="too few distinct"):
        wc.fit([0.1, 0.7, 0.1, 0.7, 0.7], Y, sigma_x=sigma_x, sigma_y=0.1, method=method)


@each_solver
@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.uint8,
        np.float32,
        np.longdouble,
        np.ma.array,
        lambda v: v[:, None],
        lambda v: [Decimal(int(item)) for item in v],
        lambda v: pd.Series(v, index=[9, 7, 5, 3, 1]),
        lambda v: pd.DataFrame({"v": v}, dtype="Float64"),
    ],
)
def test_any_kind_of_array(line, form):
    x, y = np.array([0.0, 50, 100, 150, 200]), np.array([11.0, 29, 52, 68, 91])
    expected = line(x, y, 2)
    assert_allclose(line(form(x), form(y), 2).theta, expected.theta, rtol=1e-12)


@each_solver
def test_the_callers_arrays_are_never_written_to(line):
    arrays = [X.copy(), Y.copy(), np.linspace(0.1, 0.5, 5)]
    for array in arrays:
        array.flags.writeable = False
    fit = line(*arrays)
    assert not any(np.shares_memory(a, b) for a in arrays for b in (fit.residuals, fit.corrections))


NOT_SYMMETRIC = [[1, 0, 0], [0.5, 1, 0], [0, 0, 1]]
INDEFINITE = np.array([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]])
NOISY_CONSTANT = {"constant": [1.1, 0.9, 1, 1.2, 0.9], "sigma_constant": 0.1}
TINY_UNITS = np.outer([1e-12, 1, 1e-9], [1e-12, 1, 1e-9])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wc.fit(X, Y, sigma_y=[1, 1, -1, 1, 1]), r"sigma_y\[2\] is -1"),
        (lambda: wc.fit(X, Y, sigma_x=-1, sigma_y=1), r"sigma_x is -1"),
        (lambda: wc.fit(X, Y, sigma_y=[1, 1]), "sigma_y has 2 entries where 5"),
        (lambda: wc.fit(X, Y, sigma_y=np.eye(5)), r"sigma_y has shape \(5, 5\)"),
        (lambda: wc.fit(X, Y, sigma_y=0), "sigma_y is 0"),
        (lambda: wc.fit(X, Y, sigma_x=1), "sigma_y is missing"),
        (lambda: wc.fit(X, Y, sigma_x=0.1, sigma_y=0, method="ls"), "another method"),
        (lambda: wc.fit(X, Y, sigma_y=1, sigma_constant=0.1), "needs constant"),
        (lambda: wc.fit(X, Y, sigma_y=0, method="gtls", **NOISY_CONSTANT), "another method"),
        (lambda: wc.fit(X + 1e5, Y, sigma_y=1, **NOISY_CONSTANT), "nearer origin"),
        (lambda: wc.fit(X, Y[:4]), "y has 4 entries where 5"),
        (lambda: wc.fit([], []), "there are 0"),
        (lambda: wc.fit(X, Y, degree=5), "at least 6 points"),
        (lambda: wc.fit(X, Y, degree=4), "give sigma_y"),
        (lambda: wc.fit(X, Y, degree=1.5), "whole number from 0 to 20"),
        (lambda: wc.fit(X, Y, degree=10**9), "whole number from 0 to 20"),
        (lambda: wc.fit(X, Y, method="york"), "choose one of ls, tls"),
        (lambda: wc.fit(X + 1j, Y), "x is complex"),
        (lambda: wc.fit(np.arange(5).astype("datetime64[s]"), Y), "convert them to numbers"),
        (lambda: wc.fit(X, Y, sigma_x=0.1, sigma_y=1, moments=[2]), "to order 2"),
        (lambda: wc.fit(X, Y, sigma_x=0.1, sigma_y=1, moments=[2, 1]), "moments"),
        (lambda: wc.fit(X, Y).band(X, level=95), "such as 0.95"),
        (lambda: wc.ls(A(X), Y).predict(X), "rows of A"),
        (lambda: wc.ls(A(X).T, Y[:2]), "transpose A"),
        (lambda: wc.ls([[1, 2], [3]], [1, 2]), "differ in length"),
        (lambda: wc.ls(np.column_stack([X, X + 1e-3, X**0]), Y), "linearly dependent"),
        (lambda: wc.wls(A(X), Y, sigma=[1, 0, 1, 1, 1]), r"sigma\[1\] is 0"),
        (lambda: wc.wls(A(X), Y, weight=[1, 1, 1, -1, 1]), r"weight\[3\] is -1"),
        (lambda: wc.wls(A(X), Y, cov=np.ones((5, 5))), "cov is singular"),
        (lambda: wc.wls(A(X), Y, sigma=[1, 1, 1, 1, 1e-16]), "weights are so unequal"),
        (lambda: wc.fit(X, Y, basis=[1, math.sin], method="ls"), "use NumPy's functions"),
        (lambda: wc.wls(A(X), Y, cov=np.ones(5)), "5 × 5 matrix"),
        (lambda: wc.gtls(A(X), Y, cov=np.eye(2)), "3 × 3 matrix"),
        (lambda: wc.gtls(A(X), Y, cov=NOT_SYMMETRIC * TINY_UNITS), r"not symmetric.*\[0, 1\]"),
        (lambda: wc.gtls(A(X), Y, cov=INDEFINITE * TINY_UNITS), "cov is not positive semidefinite"),
        (lambda: wc.gtls(A(X), Y, cov=np.diag([1, -1, 1])), r"cov\[1, 1\] is a negative variance"),
        (lambda: wc.gtls(A(X), Y, cov=np.zeros((3, 3))), "all zeros"),
        (lambda: wc.PerRow([np.eye(3)] * 5000 + [INDEFINITE]), r"blocks\[5000\] is not positive"),
        (lambda: wc.wtls(A(X), Y, cov=np.eye(15)), r"Kronecker\(S\), PerRow"),
        (lambda: wc.wtls(A(X), Y, cov=wc.Dense(np.eye(10))), r"need \(15, 15\)"),
        (lambda: wc.wtls(A(X), Y, cov=wc.Dense(np.kron(np.eye(3), np.ones((5, 5))))), "singular"),
    ],
)
def test_a_refusal_names_the_cause(call, message):
    with pytest.raises((wc.InputError, wc.NoSolutionError), match=message):
        call()
