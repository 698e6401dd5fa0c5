"""One problem and a batch of them run the same code, with the batch along a leading axis.

Where a batch has an array with a number for each problem, one problem has a NumPy scalar. That is
several times quicker to compute with than a small array, so these functions leave it a scalar.
"""

from .inputs import Array


def any_of(flags: Array) -> bool:
    """Whether the flag of any problem is set."""
    return bool(flags.any() if flags.ndim else flags)


def per_vector(numbers: Array) -> Array:
    """Each problem's number, shaped to broadcast against its vector."""
    return numbers[:, None] if numbers.ndim else numbers


def per_matrix(numbers: Array) -> Array:
    """Each problem's number, shaped to broadcast against its matrix."""
    return numbers[:, None, None] if numbers.ndim else numbers
