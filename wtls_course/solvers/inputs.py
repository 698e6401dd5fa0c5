"""Checks at the door. Behind them, arrays are finite, of the right shape, and never written to."""

from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Array: TypeAlias = NDArray[Any]

LARGEST = 1e100  # leaves room to square a value
ROUNDING = 1e-6  # how far a correlation matrix stored in single precision can be off


def entry(name: str, where: Array) -> str:
    """The name of the first entry at which `where` holds, such as ``y[2]``."""
    index = ", ".join(str(i) for i in np.argwhere(where)[0])
    return f"{name}[{index}]" if index else name


def numbers(name: str, value: ArrayLike, *, allow_complex: bool = False) -> Array:
    """`value` as an array of finite double-precision numbers."""
    if type(value) is not np.ndarray and np.ma.is_masked(value):
        masked = entry(name, np.ma.getmaskarray(np.asanyarray(value)))
        raise InputError(f"{masked} is masked: remove the point or fill it in.")
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length: make them equal.") from None
    if array.dtype.kind in "mM":
        raise InputError(f"{name} holds dates or times: convert them to numbers, such as seconds.")
    if array.dtype.kind not in "biufc":
        array = np.asarray(value, dtype=object)
        bad = ~np.vectorize(lambda item: isinstance(item, Number), otypes=[bool])(array)
        if bad.any():
            raise InputError(
                f"{entry(name, bad)} is {array[bad][0]!r}, not a number: correct or remove it."
            )
        array = array.astype(
            complex if any(np.iscomplexobj(item) for item in array.flat) else float
        )
    if array.dtype.kind == "c" and not allow_complex:
        raise InputError(f"{name} is complex: give real numbers. Only ls and wls fit complex data.")
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    sizes = abs(array.ravel("K"))
    if array.size and not sizes[sizes.argmax()] < LARGEST:  # argmax finds a NaN too
        bad = ~(abs(array) < LARGEST)
        culprit = array[bad][0]
        if np.isfinite(culprit):
            raise InputError(
                f"{entry(name, bad)} is {culprit:g}: use units that keep it below 1e100."
            )
        word = "NaN" if np.isnan(culprit) else "infinite"
        raise InputError(f"{entry(name, bad)} is {word}: remove the point or fill it in.")
    return array


def vector(
    name: str, value: ArrayLike, n: int | None = None, *, allow_complex: bool = False
) -> Array:
    """One number for each of `n` points, given flat or as a column."""
    array = numbers(name, value, allow_complex=allow_complex)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}: give a flat list or a single column.")
    if n is not None and len(array) != n:
        raise InputError(
            f"{name} has {len(array)} entries where {n} are needed: give one for each."
        )
    return array


def per_point(name: str, value: ArrayLike, n: int) -> Array:
    """A number for all `n` points or one for each. The result has length 1 if all are equal."""
    array = numbers(name, value)
    if array.ndim == 0:
        return array[None]
    array = vector(name, array, n)
    return array if np.count_nonzero(array != array[0]) else array[:1]


def sigmas(name: str, value: ArrayLike, n: int) -> Array:
    """Standard deviations, as `per_point` gives them."""
    if isinstance(value, float | int) and 0 <= value < LARGEST:
        return np.array([value], dtype=float)
    array = per_point(name, value, n)
    if array.min() < 0:
        negative = np.asarray(value, dtype=float).squeeze() < 0
        raise InputError(
            f"{entry(name, negative)} is {array[array < 0][0]:g}: "
            "a standard deviation cannot be negative, so correct its sign."
        )
    return array


def positive(name: str, values: Array) -> Array:
    """`values`, which weights are made from."""
    if values.min() <= 0:
        culprit = entry(name, values.squeeze() <= 0)
        raise InputError(
            f"{culprit} is {values[values <= 0][0]:g}: give a positive value, or remove the point. "
            "For points that are exact, use fit or wtls."
        )
    return values


def count(name: str, value: object, least: int, most: int) -> int:
    """A whole number within limits."""
    if not isinstance(value, int | float | np.integer) or not least <= value <= most or value % 1:
        raise InputError(f"{name} is {value}: give a whole number from {least} to {most:,}.")
    return int(value)


def system(A: ArrayLike, y: ArrayLike, *, allow_complex: bool = False) -> Array:
    """Z = [A y], for a system with at least as many equations as unknowns."""
    A = numbers("A", A, allow_complex=allow_complex)
    if A.ndim == 1:
        A = A[:, None]
    if A.ndim != 2 or A.size == 0:
        raise InputError(
            f"A has shape {A.shape}: give a row for each point, a column for each unknown."
        )
    n, d = A.shape
    y = vector("y", y, n, allow_complex=allow_complex)
    if n < d:
        raise InputError(
            f"A has {n} rows for {d} unknowns: add points, or transpose A if it lies flat."
        )
    return beside(A, y)


def beside(A: Array, y: Array) -> Array:
    """[A y], stored column by column, which is how LAPACK and the solvers read it."""
    Z = np.empty((len(A), A.shape[1] + 1), np.result_type(A, y), order="F")
    Z[:, :-1], Z[:, -1] = A, y
    return Z


def b_of(theta: Array) -> Array:
    """b = [θ; −1], so that [A y] b is the residual."""
    b = np.empty(len(theta) + 1)
    b[:-1], b[-1] = theta, -1
    return b


def covariance(
    name: str,
    value: ArrayLike,
    size: int | None = None,
    *,
    stacked: bool = False,
    allow_complex: bool = False,
) -> Array:
    """A symmetric positive semidefinite matrix, or a stack of them."""
    C = numbers(name, value, allow_complex=allow_complex)
    size = size or (C.shape[-1] if C.ndim else 1)
    if C.ndim != 2 + stacked or C.shape[-2:] != (size, size) or C.size == 0:
        wanted = "a square matrix for each row, stacked" if stacked else f"a {size} × {size} matrix"
        raise InputError(f"{name} has shape {C.shape}: give {wanted}.")
    variances = np.diagonal(C, axis1=-2, axis2=-1).real
    if variances.min() < 0:
        negative = (C.real < 0) & np.eye(size, dtype=bool)
        raise InputError(f"{entry(name, negative)} is a negative variance: correct its sign.")
    # A slice at a time, so that a million blocks need little memory.
    stack, chunk = C.reshape(-1, size, size), 4096
    for first in range(0, len(stack), chunk):
        if fault := _first_fault(stack[first : first + chunk]):
            block = f"{name}[{first + fault[0]}]" if stacked else name
            raise InputError(f"{block} {fault[1]}")
    return C


def _first_fault(stack: Array) -> tuple[int, str] | None:
    """Which matrix is no covariance, and why. It judges correlations, so units do not matter."""
    sigma = np.sqrt(np.diagonal(stack, axis1=1, axis2=2).real)
    scale = sigma[:, :, None] * sigma[:, None, :]
    for wrong, reason in (
        (
            abs(stack - stack.mT.conj()) > ROUNDING * scale,
            "is not symmetric: make entry [{0}, {1}] agree with [{1}, {0}].",
        ),
        (
            abs(stack) > (1 + ROUNDING) * scale,
            "is not positive semidefinite: entry [{0}, {1}] means a correlation beyond ±1. "
            "Check that the diagonal holds variances.",
        ),
    ):
        if wrong.any():
            block, *where = np.argwhere(wrong)[0]
            return block, reason.format(*where)
    correlation = stack / np.where(scale > 0, scale, 1) + ROUNDING * np.eye(sigma.shape[1])
    try:
        np.linalg.cholesky(correlation)
    except np.linalg.LinAlgError:
        block = int(np.linalg.eigvalsh(correlation)[:, 0].argmin())
        return (
            block,
            "is not positive semidefinite: its correlations contradict each other. Check them.",
        )
    return None
