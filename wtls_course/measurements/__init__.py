"""A user's own measurements, from a file to a fit.

`text` and `workbook` open a file as `sheets` of cells, `header` finds the table, `body` and
`numerals` turn it into numbers, and `reader` puts those steps together.
"""

from .comparison import Comparison
from .dataset import Measurements
from .examples import example
from .reader import ReadingWarning, read

__all__ = ["Comparison", "Measurements", "ReadingWarning", "example", "read"]
