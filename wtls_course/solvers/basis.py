"""The row A(x) of a model, in a form that is safe to compute with."""

from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Protocol

import numpy as np

from .batch import per_matrix
from .errors import InputError
from .inputs import Array


class Basis(Protocol):
    """A model's row. A solver finds the coefficients of `basis(x)`; θ is `to_theta` times them."""

    def __call__(self, x: Array) -> Array: ...

    @property
    def to_theta(self) -> Array: ...


@dataclass(frozen=True)
class Columns:
    """The model Aθ, whose rows are given as they are."""

    size: int

    def __call__(self, x: Array) -> Array:
        if self.size == 1 and x.ndim < 2:
            return x[..., None]
        if x.shape[-1:] != (self.size,):
            raise InputError(
                f"x has shape {x.shape}: give rows of A, with {self.size} entries each."
            )
        return x

    @property
    def to_theta(self) -> Array:
        return np.eye(self.size)


@dataclass(frozen=True)
class Powers:
    """1, u, u², ... with u = (x − centre) / scale, which stay independent wherever x lies.

    For a batch of fits, `centre` and `scale` hold a number for each.
    """

    degree: int
    centre: Array
    scale: Array

    def __call__(self, x: Array) -> Array:
        rows = np.vander(np.ravel((x - self.centre) / self.scale), self.degree + 1, increasing=True)
        return rows.reshape(*np.shape(x), self.degree + 1)

    def evaluate(self, coefficients: Array, u: Array) -> Array:
        """The polynomial at u, by Horner's rule, which needs no matrix of powers."""
        *rest, value = coefficients.tolist()
        for coefficient in reversed(rest):
            value = value * u + coefficient
        return np.asarray(value)

    @property
    def to_theta(self) -> Array:
        """Column k is uᵏ expanded in powers of x. Row 0 is thus the basis at x = 0."""
        j, excess, binomial = _pascal(self.degree)
        shift = per_matrix(-self.centre / self.scale)
        return np.asarray(binomial * shift**excess / per_matrix(self.scale) ** j)


@cache
def _pascal(degree: int) -> tuple[Array, Array, Array]:
    j, k = np.indices((degree + 1, degree + 1))
    return 1.0 * j, np.maximum(k - j, 0.0), np.vectorize(comb, otypes=[float])(k, j)
