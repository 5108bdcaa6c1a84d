"""Reading a question's options from a row: a list, an object, or a column for each."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from vurf_nb.support.redaction import without_tokens
from vurf_nb.support.tables import Row

_LIST_COLUMNS = ("options", "choices", "candidates", "answer_choices", "answer_options")
_OPTION_COLUMN = re.compile(
    r"(a|ans|answer|opt|option|choice|candidate)_?(\d{1,2})"
    r"|((?:ans|answer|opt|option|choice|candidate)?)_?([a-j])"
)
_MAX_LIST_CHARACTERS = 100_000


def labelled_options(row: Row) -> dict[str, str]:
    """The options in order, by the file's own lower-case labels, or else by index from 0.

    Blank ones stay, since an index counts them: SUTD-TrafficQA has them between options.
    """
    listed = collection_in(row.get(*_LIST_COLUMNS), row) or _from_columns(row)
    pairs = listed.items() if isinstance(listed, Mapping) else enumerate(listed)
    options = {str(label).strip("(). ").casefold(): _text(value, row) for label, value in pairs}
    if len(options) < len(listed):
        raise row.error("two options have the same label.")
    if all(len(label) == 1 or label.isdecimal() for label in options):
        return dict(sorted(options.items(), key=lambda pair: (len(pair[0]), pair[0])))
    return options


def collection_in(cell: Any, row: Row) -> list[Any] | dict[Any, Any]:
    """A list or an object, or a cell that holds one as JSON, as Python prints it, or as `a | b`."""
    if isinstance(cell, list | dict):
        return cell
    text = "" if cell is None else str(cell)
    if text[:1] + text[-1:] not in ("[]", "{}"):
        # A semicolon inside a URL belongs to it.
        between = r"\|" if "|" in text else r";(?=\s|\w+://)|\n" if "://" in text else ";|\n"
        return [part.strip() for part in re.split(between, text) if text]
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if len(text) < _MAX_LIST_CHARACTERS and isinstance(value := parse(text), list | dict):
                return value
    raise row.error(f'{without_tokens(text)[:60]} is not a list. Write ["a", "b"] or a | b.')


def _from_columns(row: Row) -> dict[str, Any]:
    """The largest family of columns that differ only in a number or a letter."""
    families: dict[tuple[str | None, str | None], dict[str, Any]] = {}
    for column, cell in row.cells.items():
        if match := _OPTION_COLUMN.fullmatch(column):
            families.setdefault((match[1], match[3]), {})[match[2] or match[4]] = cell
    largest = max(families.values(), key=len, default={})
    return largest if len(largest) > 1 else {}


def _text(option: Any, row: Row) -> str:
    if isinstance(option, dict):  # STAR's are objects.
        option = option.get("choice", option.get("text", option))
    if isinstance(option, list | dict):
        raise row.error(f"an option must be text or a number, not {str(option)[:60]}.")
    return "" if option is None else str(option).strip()
