"""A table's rows, with cells found by column name, whatever the file's format."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from vurf_nb.errors import DataFileError

MAX_TITLE_LINES = 50
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")

Record = tuple[int, Any]  # A line number, and the list or dict that starts there.


@dataclass(frozen=True)
class Row:
    """`cells` are keyed by `column_name`. Those of a CSV file are all text."""

    path: str
    line: int
    cells: dict[str, Any]

    def get(self, *columns: str) -> Any:
        """The first of these cells that is not blank, or None."""
        values = (self.cells.get(column) for column in columns)
        return next((value for value in values if value not in (None, "")), None)

    def text(self, *columns: str) -> str:
        value = self.get(*columns)
        return "" if value is None else str(value)

    def number(self, *columns: str) -> float | None:
        """None if blank. Reads `3 s` for seconds, and a decimal comma that cannot be thousands."""
        text = self.text(*columns)
        if not text:
            return None
        if columns[0].endswith("_s"):
            text = re.sub(r"(?<=\d) ?s(ec)?$", "", text)
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise self.error(f"{columns[0]} {text!r} is ambiguous. Write {whole} or {decimal}.")
        if not NUMBER.fullmatch(text) or math.isinf(number := float(text.replace(",", "."))):
            raise self.error(f"{columns[0]} must be a number, not {text!r}.")
        return number

    def error(self, cause: str) -> DataFileError:
        return line_error(self.path, self.line, cause)


def column_name(heading: object) -> str:
    """`Video ID`, `video-id` and `video_id` are one column."""
    return re.sub(r"[\s_-]+", "_", str(heading).strip().casefold())


def header_fit(cells: Iterable[str], expected: Collection[str]) -> tuple[int, bool]:
    """How many expected columns these cells name. A one-word title loses a tie."""
    names = set(map(column_name, cells)) - {""}
    return len(names & set(map(column_name, expected))), len(names) > 1


def no_header(path: str, expected: Collection[str]) -> DataFileError:
    return DataFileError(f"{path} has no header with columns such as {', '.join(expected)}.")


def line_error(path: str, line: int, cause: str) -> DataFileError:
    return DataFileError(f"{path}, line {line}: {cause}")


def to_rows(records: Iterable[Record], path: str) -> Iterator[Row]:
    header: list[str] = []
    for line, record in records:
        if isinstance(record, dict):
            names, values = list(map(column_name, record)), list(record.values())
        elif not isinstance(record, list):
            raise line_error(path, line, f"expected a JSON object, not {json.dumps(record)[:40]}.")
        elif not header or list(map(column_name, record)) == header:  # Joined files repeat it.
            header = list(map(column_name, record))
            names, values = header, []
        else:
            names, values = header, record
        values = [value.strip() if isinstance(value, str) else value for value in values]
        if twice := next((name for name in names if name and names.count(name) > 1), None):
            raise line_error(path, line, f"there are two columns named {twice}. Rename one.")
        width = max((i + 1 for i, name in enumerate(names) if name), default=0)
        if any(value not in (None, "") for value in values[width:]):
            raise line_error(path, line, "more cells than the header has. Put quotes round text.")
        if any(value not in (None, "") for value in values):
            padded = zip(names, values + [""] * len(names), strict=False)
            yield Row(path, line, {name: value for name, value in padded if name})
