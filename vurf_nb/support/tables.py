"""Rows from CSV, TSV, JSON Lines and JSON as people and spreadsheets save them, and CSV out."""

import csv
import io
import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError
from vurf_nb.support.atomic import write_text
from vurf_nb.support.text_files import read_text

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 50
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]|(?:#|//).*)*")

_Record = tuple[int, Any]  # A line number, and the list or dict that starts there.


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
        if not _NUMBER.fullmatch(text) or math.isinf(number := float(text.replace(",", "."))):
            raise self.error(f"{columns[0]} must be a number, not {text!r}.")
        return number

    def error(self, cause: str) -> DataFileError:
        return _error(self.path, self.line, cause)


def read_rows(path: str | Path, expected: Collection[str], what: str = "table") -> list[Row]:
    """The file's rows, without blank ones. Its content tells its format.

    The header is the early line with the most `expected` columns, so a title may stand above it.
    JSON holds objects, or else arrays of which the first is the header.
    """
    text, name = read_text(path, what).replace("\xa0", " "), str(path)
    if text.lstrip().startswith("```"):  # Pasted from a chat, with its fence.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if not text.strip():
        raise DataFileError(f"The {what} {path} is empty.")
    start = _json_start(text, Path(path).suffix.lower())
    if start is None:
        return list(_rows(_delimited_records(text, name, expected), name))
    return list(_rows(_json_records(text, start, name), name))


def column_name(heading: object) -> str:
    """`Video ID`, `video-id` and `video_id` are one column."""
    return re.sub(r"[\s_-]+", "_", str(heading).strip().casefold())


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, csv_text(header, rows))


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading `'`; `read_rows` drops it."""
    out = io.StringIO()
    out.write("\ufeff")  # Without a BOM, Excel does not read UTF-8.
    csv.writer(out).writerows(map(_inert, row) for row in (header, *rows))
    return out.getvalue()


def _inert(cell: object) -> object:
    if cell is None or isinstance(cell, int | float):
        return cell
    text = str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _error(path: str, line: int, cause: str) -> DataFileError:
    return DataFileError(f"{path}, line {line}: {cause}")


def _rows(records: Iterable[_Record], path: str) -> Iterator[Row]:
    header: list[str] = []
    for line, record in records:
        if isinstance(record, dict):
            names, values = list(map(column_name, record)), list(record.values())
        elif not isinstance(record, list):
            raise _error(path, line, f"expected a JSON object, not {json.dumps(record)[:40]}.")
        elif not header or list(map(column_name, record)) == header:  # Joined files repeat it.
            header = list(map(column_name, record))
            names, values = header, []
        else:
            names, values = header, record
        values = [value.strip() if isinstance(value, str) else value for value in values]
        if twice := next((name for name in names if name and names.count(name) > 1), None):
            raise _error(path, line, f"there are two columns named {twice}. Rename one.")
        width = max((i + 1 for i, name in enumerate(names) if name), default=0)
        if any(value not in (None, "") for value in values[width:]):
            raise _error(path, line, "more cells than the header has. Put quotes round text.")
        if any(value not in (None, "") for value in values):
            padded = zip(names, values + [""] * len(names), strict=False)
            yield Row(path, line, {name: value for name, value in padded if name})


def _delimited_records(text: str, path: str, expected: Collection[str]) -> Iterator[_Record]:
    lines = text.replace("\ufeff", "").split("\n")
    skipped, delimiter = _find_header(lines, path, expected)
    body = (f"{line}\n" for line in lines[skipped:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            if not (len(cells) == 1 and cells[0].startswith("#")):
                yield line, [_restored(cell) for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise _error(path, line, f"a quoted cell is not closed properly ({error}).") from error


def _find_header(lines: list[str], path: str, expected: Collection[str]) -> tuple[int, str]:
    wanted = set(map(column_name, expected))

    def fit(candidate: tuple[int, str]) -> tuple[int, bool]:
        index, delimiter = candidate
        names = {column_name(cell.strip(' "')) for cell in lines[index].split(delimiter)} - {""}
        return len(names & wanted), len(names) > 1

    early = range(min(len(lines), _MAX_TITLE_LINES))
    best = max(((index, delimiter) for index in early for delimiter in _DELIMITERS), key=fit)
    if not fit(best)[0]:
        raise DataFileError(f"{path} has no header with columns such as {', '.join(expected)}.")
    return best


def _json_start(text: str, suffix: str) -> int | None:
    """Where JSON begins, below any title. None for a delimited file."""
    opening = re.compile(r"""\s*(\{\s*["'}]|\[\s*["'{\[\]])""")
    if suffix in (".json", ".jsonl", ".ndjson"):
        found = re.search(f"^{opening.pattern}", text, re.MULTILINE)
    else:
        found = opening.match(text)
    return found.start(1) if found else None


def _json_records(text: str, position: int, path: str) -> Iterator[_Record]:
    """Values one after another, or the items of one list, which `{"name": [...]}` may wrap."""
    wrapper = re.compile(r'(\{\s*"[^"]*"\s*:\s*)?\[(?=\s*[\[{\]])').match(text, position)
    if wrapper and wrapper[1] and not re.search(r"\]\s*\}\s*\Z", text):
        wrapper = None
    position, line, counted = wrapper.end() if wrapper else position, 1, 0
    decoder = json.JSONDecoder(strict=False)
    while (position := _after_gap(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if wrapper and text[position] == "]":
            if text[position + 1 :].strip("} \t\n"):
                raise _error(path, line, "more follows the end of the list. Keep one list.")
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            at = getattr(error, "lineno", line) if wrapper else line
            raise _error(path, at, f"not valid JSON ({cause}).") from error
        yield line, value
    if wrapper:
        raise _error(path, line, "the list is never closed, so the file may have been cut off.")


def _after_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
