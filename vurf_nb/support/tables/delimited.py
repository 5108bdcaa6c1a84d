"""Reading and writing CSV, and reading its relatives with semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from vurf_nb.support.outputs import PathLike, write_output
from vurf_nb.support.tables.rows import (
    MAX_TITLE_LINES,
    NUMBER,
    Record,
    header_fit,
    line_error,
    no_header,
)

_DELIMITERS = ",;\t|"
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def write_csv(
    path: PathLike,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    inputs: Iterable[PathLike],
) -> None:
    """`inputs` are the files that the rows were made from, none of which may be replaced."""
    write_output(path, csv_text(header, rows), (".csv",), inputs)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading `'`; `read_rows` drops it."""
    out = io.StringIO()
    out.write("\ufeff")  # Without a BOM, Excel does not read UTF-8.
    csv.writer(out).writerows(map(_inert, row) for row in (header, *rows))
    return out.getvalue()


def delimited_records(text: str, path: str, expected: Collection[str]) -> Iterator[Record]:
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
        raise line_error(path, line, f"a quoted cell is not closed properly ({error}).") from error


def _find_header(lines: list[str], path: str, expected: Collection[str]) -> tuple[int, str]:
    def fit(candidate: tuple[int, str]) -> tuple[int, bool]:
        index, delimiter = candidate
        return header_fit((cell.strip(' "') for cell in lines[index].split(delimiter)), expected)

    early = range(min(len(lines), MAX_TITLE_LINES))
    best = max(((index, delimiter) for index in early for delimiter in _DELIMITERS), key=fit)
    if not fit(best)[0]:
        raise no_header(path, expected)
    return best


def _inert(cell: object) -> object:
    if cell is None or isinstance(cell, int | float):
        return cell
    text = str(cell)
    return f"'{text}" if _FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def _restored(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
