"""An .xlsx workbook as sheets."""

import io
import re
import warnings
import zipfile
from typing import Any

from ..solvers.errors import InputError
from .sheets import Cell, Row, Sheet, check_size, quoted


def worksheets(content: bytes, wanted: str | None) -> list[Sheet]:
    """Return every worksheet, or the one called `wanted`."""
    sheets = _load(content, wanted, values=True)
    # A formula that was never calculated reads as an empty cell, and a row of them as a blank row.
    if any(None in row or not row for rows in sheets.values() for row in rows):
        for name, formulas in _load(content, wanted, values=False).items():
            sheets[name] = [
                [written if value is None else value for value, written in zip(*pair, strict=True)]
                for pair in zip(sheets[name], formulas, strict=True)
            ]
    return [
        Sheet(name, [Row(number, list(map(_cell, row))) for number, row in enumerate(rows, 1)])
        for name, rows in sheets.items()
    ]


def _load(content: bytes, wanted: str | None, *, values: bool) -> dict[str, list[list[object]]]:
    import openpyxl

    try:
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist))
        # Its warnings are about styles and validation rules that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values)
            sheets: dict[str, list[list[object]]] = {}
            for sheet in book.worksheets:
                if wanted is None or sheet.title.strip().casefold() == wanted.strip().casefold():
                    # Some programs store too small a range, which would cut rows off.
                    sheet.reset_dimensions()
                    sheets[sheet.title] = [list(map(_shown, row)) for row in sheet.iter_rows()]
    except InputError:
        raise
    except Exception as error:  # A damaged archive fails in the zip, XML or workbook layer.
        raise InputError(
            f"this is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from error
    if not sheets:
        raise InputError(f"there is no sheet {wanted!r}. The sheets are {quoted(book.sheetnames)}.")
    return sheets


def _shown(cell: Any) -> object:
    if cell.data_type == "str":  # a formula that was calculated, and whose result is empty text
        return ""
    # 5% is stored as 0.05, which would pass for an absolute uncertainty.
    if isinstance(cell.value, int | float) and re.search(r"[0#?] ?%", cell.number_format):
        return f"{100 * cell.value:g}%"
    return cell.value


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return "" if value is None else str(value).strip()
