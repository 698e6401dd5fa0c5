"""A text file or a workbook as numbered rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..solvers.errors import InputError

MAX_BYTES = 250_000_000
HEAD = 500  # The header must be among this many rows.

SPACE, GAP = " ", "  "  # A gap of several spaces allows single ones inside a name or a remark.

Cell = str | float


class Row(NamedTuple):
    """The cells of a row, with the number that an editor or a spreadsheet shows beside it."""

    number: int
    cells: Sequence[Cell]

    def cell(self, index: int) -> Cell:
        """Return a cell; those past the end of the row are empty."""
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """A worksheet, or a text file (in UTF-8, with Unix line ends) and one way to split it."""

    name: str = ""
    grid: Sequence[Row] = ()
    text: bytes = b""
    length: int = 0  # of the text, in lines
    separator: str = ""

    def lines(self) -> Iterator[str]:
        """Yield the lines of the text. A list of a million would take as long as to read them."""
        return io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8")

    def rows(self, after: int = 0) -> Iterator[Row]:
        """Yield the rows that are not blank, from below row `after`."""
        rows: Iterable[Row] = (
            _split(islice(self.lines(), after, None), self.separator, after + 1)
            if self.separator
            else self.grid[after:]
        )
        return (row for row in rows if any(cell != "" for cell in row.cells))

    def head(self, after: int = 0) -> list[Row]:
        """Return the first rows, which are enough to tell the layout."""
        return list(islice(self.rows(after), HEAD))


def check_size(size: int) -> None:
    """Refuse a file of so many bytes that reading it could exhaust the memory."""
    if size > MAX_BYTES:
        raise InputError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB. "
            "Save only the columns that the fit needs."
        )


def _split(lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    if separator == GAP:
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) + "\n" for line in lines), "\t"
    elif separator == SPACE:
        lines = (" ".join(line.split()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = first
    try:
        for cells in reader:
            # A line break stays, to show where a stray quotation mark has taken in further rows.
            yield Row(number, [c if "\n" in c and c.strip() else c.strip() for c in cells])
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"row {number} cannot be split into cells ({error}). Is a quotation mark left open?"
        ) from error


def quoted(names: Iterable[Cell]) -> str:
    """List names for a message, with anything unprintable in them escaped."""
    return ", ".join(repr(name[:60] if isinstance(name, str) else name) for name in names)
