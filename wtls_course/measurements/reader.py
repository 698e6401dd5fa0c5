"""From a file to `Measurements`."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..solvers.errors import InputError
from .body import Body, read_body
from .dataset import Measurements
from .header import Header, find_header, split_unit
from .numerals import MARKS, is_number, number, to_numbers
from .sheets import Sheet, check_size, quoted
from .text import text_sheets
from .workbook import worksheets

File = str | os.PathLike[str]

USUAL_NAMES = {"sigma_x": "sx", "sigma_y": "sy", "rho": "rxy"}


class ReadingWarning(UserWarning):
    """Part of a file was left out, or could have been read in another way."""


def read(
    file: File,
    *,
    x: str = "x",
    y: str = "y",
    sigma_x: str | float | None = None,
    sigma_y: str | float | None = None,
    rho: str | float | None = None,
    cov_x: File | None = None,
    cov_y: File | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Measurements:
    """Read measurements from a text table or an .xlsx workbook.

    Parameters
    ----------
    file
        CSV, TSV, columns aligned with spaces, or .xlsx. A header row names the columns.
    x, y
        Names of columns. Letter case, stray spaces and a unit in brackets do not matter.
    sigma_x, sigma_y, rho
        Standard deviations, and the correlation of a point's x and y errors: each a column's name
        or one number for all points. By default the columns sx, sy and rxy, where they exist.
    cov_x, cov_y
        In place of a sigma, a file that holds an N × N covariance matrix and no header.
    sheet
        The worksheet, if several have such columns.
    decimal
        "point" or "comma", if the cells leave it open whether 1,234 is about one or a thousand.

    Raises
    ------
    InputError
        If the file cannot be read in exactly one way. The message gives the row and the remedy.

    Examples
    --------
    >>> from wtls_course.measurements.examples import DATA
    >>> data = read(DATA / "galaxies.csv", x="logv", y="M_K", sigma_x="logv_err", sigma_y=0.2)
    >>> len(data.x), float(data.x[0]), int(data.rows[0])
    (55, 2.2639, 2)
    """
    mark = _mark(decimal)
    stated = {"sigma_x": sigma_x, "sigma_y": sigma_y, "rho": rho}
    matrices = {name: at for name, at in {"cov_x": cov_x, "cov_y": cov_y}.items() if at is not None}
    for name in matrices:
        if stated.pop(name.replace("cov", "sigma")) is not None:
            raise InputError(f"Give --sigma-{name[-1]} or --cov-{name[-1]}, not both.")

    with _about(file) as path:
        header = find_header(_open(path, sheet), x, y)
        columns, constants = _assign(header, {"x": x, "y": y, **stated}, mark)
        indices = list(dict.fromkeys(columns.values()))
        body = read_body(header, indices, mark)
        for axis in "xy":
            if stated.get(f"sigma_{axis}") is None:
                _check_units(header, body, columns, axis)
    for caution in body.cautions:
        warnings.warn(f"{path.name}: {caution}", ReadingWarning, stacklevel=2)

    arrays: dict[str, Any] = {role: body.values[index] for role, index in columns.items()}
    arrays |= {name: _matrix(at, len(body.rows), mark) for name, at in matrices.items()}
    arrays |= constants
    return Measurements(
        **arrays,
        source=path.name + (f", sheet {header.sheet.name}" if header.sheet.name else ""),
        columns={role: header.names[index] for role, index in columns.items()},
        rows=body.rows,
        notes=(*_notes(header, indices), *body.cautions),
    )


@contextmanager
def _about(file: File) -> Iterator[Path]:
    """Start each refusal with the name of the file."""
    try:
        yield Path(file).expanduser()
    except InputError as error:
        raise InputError(f"{os.fspath(file)}: {error}") from None


def _open(path: Path, sheet: str | None = None) -> list[Sheet]:
    """Tell a workbook from text by its first bytes, since a file's name may mislead."""
    if not path.exists() or path.is_dir():
        raise InputError("there is no such file. Check its name and its folder.")
    check_size(path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        return worksheets(content, sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "this is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV."
        )
    if sheet is not None:
        raise InputError("this is a text file, which has no sheets. Leave out --sheet.")
    return text_sheets(content)


def _mark(decimal: str | None) -> str | None:
    for mark, word in MARKS.items():
        if decimal in (mark, word):
            return mark
    if decimal is not None:
        raise InputError(f"The decimal mark is 'point' or 'comma', not {decimal!r}.")
    return None


def _assign(
    header: Header, stated: dict[str, str | float | None], mark: str | None
) -> tuple[dict[str, int], dict[str, float]]:
    """Sort what the user gave into columns, and numbers that hold for every point."""
    columns: dict[str, int] = {}
    constants: dict[str, float] = {}
    for role, given in stated.items():
        if given is None:
            if header.matches(usual := _usual_name(header, role, columns)):
                columns[role] = header.index(usual)
        elif not isinstance(given, str):
            constants[role] = given
        elif role in USUAL_NAMES and is_number(given):
            # No one groups thousands in an option, so 1,234 has a decimal comma.
            constants[role] = number(given, mark or ("." if "." in given else ","))
        else:
            columns[role] = header.index(given)
    if columns["x"] == columns["y"]:
        raise InputError(f"x and y are the same column. {header.listing()}")
    return columns, constants


def _usual_name(header: Header, role: str, columns: dict[str, int]) -> str:
    """The column for a role that the user left open: sx goes with the column x, on either axis."""
    if role == "rho":
        return USUAL_NAMES[role]
    axis = role[-1]
    for name in "xy":
        if columns[axis] in header.matches(name):
            return f"s{name}"
    if header.matches(axis) and header.matches(USUAL_NAMES[role]):
        raise InputError(
            f"column 's{axis}' seems to belong to {axis!r}, not to "
            f"{header.names[columns[axis]]!r}. Say what the uncertainty is with --sigma-{axis}."
        )
    return USUAL_NAMES[role]


def _check_units(header: Header, body: Body, columns: dict[str, int], axis: str) -> None:
    """Refuse an uncertainty in per cent, or in mV beside a value in V."""
    if (index := columns.get(f"sigma_{axis}")) is None:
        return
    unit, own = (
        body.units.get(i) or split_unit(header.names[i])[1] for i in (columns[axis], index)
    )
    if own and own != unit and (unit or "%" in own):
        raise InputError(
            f"column {header.names[index]!r} is in {own!r}, but an uncertainty must be in the unit "
            f"of {header.names[columns[axis]]!r}{f', {unit!r}' if unit else ''}. Convert it, or if "
            f"it is right as it stands, name it with --sigma-{axis}."
        )


def _notes(header: Header, indices: list[int]) -> Iterator[str]:
    if next(header.sheet.rows()).number < header.number:
        yield f"The header is row {header.number}; what stands above it is left out."
    if unused := [name for i, name in enumerate(header.names) if name and i not in indices]:
        yield f"Columns not used: {quoted(unused[:12])}{', ...' if len(unused) > 12 else ''}."


def _matrix(file: File, size: int, mark: str | None) -> NDArray[np.float64]:
    def is_square(sheet: Sheet) -> bool:
        first = next(sheet.rows(), None)
        return first is not None and len(first.cells) == size and all(map(is_number, first.cells))

    with _about(file) as path:
        for sheet in filter(is_square, _open(path)):
            rows = list(sheet.rows())
            if len(rows) == size and not any(any(row.cells[size:]) for row in rows):
                names = {index: str(index + 1) for index in range(size)}
                return to_numbers(rows, names, sheet.separator, mark)[0]
        raise InputError(
            f"a covariance of {size} points is {size} rows of {size} numbers, without names."
        )
