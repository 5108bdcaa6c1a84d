"""Reading a table from JSON Lines or a JSON list, with the line on which each row starts."""

import json
import re
from collections.abc import Iterator

from vurf_nb.support.tables.rows import Record, line_error

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]|(?:#|//).*)*")


def json_start(text: str, suffix: str) -> int | None:
    """Where JSON begins, below any title. None for a delimited file."""
    opening = re.compile(r"""\s*(\{\s*["'}]|\[\s*["'{\[\]])""")
    if suffix in (".json", ".jsonl", ".ndjson"):
        found = re.search(f"^{opening.pattern}", text, re.MULTILINE)
    else:
        found = opening.match(text)
    return found.start(1) if found else None


def json_records(text: str, position: int, path: str) -> Iterator[Record]:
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
                raise line_error(path, line, "more follows the end of the list. Keep one list.")
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            at = getattr(error, "lineno", line) if wrapper else line
            raise line_error(path, at, f"not valid JSON ({cause}).") from error
        yield line, value
    if wrapper:
        raise line_error(path, line, "the list is never closed, so the file may have been cut off.")


def _after_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
