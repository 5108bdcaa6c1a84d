"""Choosing the reader for a table file. Not pandas, which loses the line of a bad row."""

import re
from collections.abc import Collection
from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.support.tables.delimited import delimited_records
from vurf_nb.support.tables.json_rows import json_records, json_start
from vurf_nb.support.tables.rows import Row, to_rows
from vurf_nb.support.tables.workbook import is_workbook, workbook_records
from vurf_nb.support.text_files import read_text


def read_rows(path: str | Path, expected: Collection[str], what: str = "table") -> list[Row]:
    """The file's rows, without blank ones. Its content tells its format.

    The header is the early line with the most `expected` columns, so a title may stand above it.
    JSON holds objects, or else arrays of which the first is the header.
    """
    name = str(path)
    if is_workbook(path):
        return list(to_rows(workbook_records(name, expected), name))
    text = read_text(path, what).replace("\xa0", " ")
    if text.lstrip().startswith("```"):  # Pasted from a chat, with its fence.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if not text.strip():
        raise DataFileError(f"The {what} {path} is empty.")
    start = json_start(text, Path(path).suffix.lower())
    if start is None:
        return list(to_rows(delimited_records(text, name, expected), name))
    return list(to_rows(json_records(text, start, name), name))
