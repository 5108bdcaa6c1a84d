"""Reading a table from an Excel workbook, with each cell as the text that its CSV would hold."""

import re
import warnings
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError
from vurf_nb.support.paths import expand
from vurf_nb.support.tables.rows import MAX_TITLE_LINES, Record, header_fit, line_error, no_header

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls and locked workbooks.


def is_workbook(path: str | Path) -> bool:
    """By content, since a download named .xlsx is often CSV, and the other way round."""
    try:
        with expand(path).open("rb") as file:
            return file.read(4) in _SIGNATURES
    except (OSError, ValueError):
        return False


def workbook_records(path: str, expected: Collection[str]) -> Iterator[Record]:
    """The rows of the one visible sheet whose header has the most `expected` columns."""
    sheets = _sheets(path, computed=True)
    fits = {
        (title, index): header_fit(map(_text, row), expected)
        for title, rows in sheets.items()
        for index, row in enumerate(rows[:MAX_TITLE_LINES])
    }
    best = max(fits.values(), default=(0, False))
    if not best[0]:
        raise no_header(path, expected)
    headers = [place for place, fit in fits.items() if fit == best]
    (title, first), (other, _) = headers[0], headers[-1]
    if other != title:
        raise DataFileError(
            f"The table in {path} may be the sheet {title!r} or {other!r}. Hide or delete one."
        )
    formulas = _sheets(path, computed=False)[title]
    for index in range(first, len(formulas)):
        for cell, typed in zip(sheets[title][index], formulas[index], strict=True):
            if typed.data_type == "f" and cell.value is None and cell.data_type == "n":
                cause = f"the formula in {typed.coordinate} has no value. Save the file in Excel."
                raise line_error(path, index + 1, cause)
        cells = [_text(cell) for cell in sheets[title][index]]
        if any(cells[1:]) or not "".join(cells).startswith("#"):
            yield index + 1, cells


def _sheets(path: str, computed: bool) -> dict[str, list[Any]]:
    import openpyxl

    sheets = {}
    try:
        with expand(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(file, True, data_only=computed).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs state them wrongly.
                    sheets[sheet.title] = list(sheet.iter_rows())
    except Exception as error:  # openpyxl passes on whatever zip and XML raise.
        raise DataFileError(
            f"{path} is damaged, has a password, or is not an .xlsx workbook. "
            "Save it again as .xlsx or CSV."
        ) from error
    return sheets


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if cell.number_format.endswith("%"):
            return f"{value * 100:.15g}%"
        padded = re.fullmatch("0+", cell.number_format)  # An id shown as 007.
        return f"{value:.15g}".zfill(len(padded[0]) if padded else 0)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("\xa0", " ")
