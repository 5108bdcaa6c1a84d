"""A question set's options and right answers, however they are written."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.support.events import note
from vurf_nb.support.options import checked_options, letters
from vurf_nb.support.tables import Row

_INDEX_COLUMNS = ("answer_index", "answer_idx")
ANSWER_COLUMNS = (*_INDEX_COLUMNS, "answer")

_OPTION_COLUMN = re.compile(r"(?:a|option_?|choice_?)(\d+)|(?:option_|choice_)?([a-j])")
_INDEX = re.compile(r"(-?\d{1,9})(?:[.,]0+)?")
_MAX_LIST_CHARACTERS = 100_000


@dataclass(frozen=True)
class AnswerKey:
    """`expected` is the right option's text, the right open answer, or None if unlabelled."""

    options: tuple[str, ...]
    expected: str | None


def read_answer_keys(rows: Sequence[Row]) -> list[AnswerKey]:
    """An answer is an index from 0, a letter or an option's text. The whole file settles which."""
    slots = [_option_slots(row) for row in rows]
    first_index = _first_index([pair for pair in zip(rows, slots, strict=True) if any(pair[1])])
    keys = [_key(row, options, first_index) for row, options in zip(rows, slots, strict=True)]
    if any(key.expected is not None for key in keys):
        for row, key in zip(rows, keys, strict=True):
            if key.expected is None and (key.options or row.get("query") is None):
                raise row.error("there is no answer, although other rows have one.")
    return keys


def as_list(cell: Any, row: Row) -> list[Any]:
    """A JSON list, or a cell that holds one as JSON, as Python prints it, or as `a | b`."""
    if isinstance(cell, list | dict):
        return list(cell.values() if isinstance(cell, dict) else cell)
    text = "" if cell is None else str(cell)
    if not (text.startswith("[") and text.endswith("]")):
        return [part.strip() for part in re.split(r"\|" if "|" in text else ";|\n", text) if text]
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if len(text) < _MAX_LIST_CHARACTERS:
                return list(parse(text))
    raise row.error(f'{text[:60]} is not a list. Write ["a", "b"] or a | b.')


def _option_slots(row: Row) -> list[str]:
    """Blank slots stay, since an index counts them: SUTD-TrafficQA has them between options."""
    listed = as_list(row.get("options", "choices"), row)
    values = listed or [row.cells[column] for column in _option_columns(row)]
    values = [value.get("choice") if isinstance(value, dict) else value for value in values]
    return ["" if value is None else str(value).strip() for value in values]


def _option_columns(row: Row) -> list[str]:
    found = [match for column in row.cells if (match := _OPTION_COLUMN.fullmatch(column))]
    found.sort(key=lambda match: int(match[1]) if match[1] else ord(match[2]))
    return [match[0] for match in found] if len(found) > 1 else []


def _first_index(rows: Sequence[tuple[Row, list[str]]]) -> int | None:
    """What a number in `answer` counts from. None if it is an option's own text."""
    if not rows or any(row.get(*_INDEX_COLUMNS) is not None for row, _ in rows):
        return 0
    path, columns = rows[0][0].path, _option_columns(rows[0][0])
    indices = [_index(row.text("answer")) for row, _ in rows]
    typed = all(isinstance(row.get("answer"), int) for row, _ in rows)
    if not typed and all(row.text("answer") in options for row, options in rows):
        if not all(
            i is not None and 0 <= i < len(r[1]) for i, r in zip(indices, rows, strict=True)
        ):
            return None
        note(
            f"{path}: answers are read as indices from 0. To mean the options' texts, use letters."
        )
    if columns and columns[0][-1] == "1" and 0 not in indices and any(indices):
        note(f"{path}: the answer 1 is read as {columns[0]}. Name the column answer_index for 0.")
        return 1
    return 0


def _key(row: Row, slots: list[str], first_index: int | None) -> AnswerKey:
    try:
        options = checked_options([slot for slot in slots if slot])
    except VurfError as error:
        raise row.error(str(error)) from error
    said = row.text(*ANSWER_COLUMNS)
    if not said or not options:
        return AnswerKey(options, said or None)
    index = _slot(said, slots, first_index)
    if index is None or not 0 <= index < len(slots) or not slots[index]:
        raise row.error(
            f"the answer {said!r} is none of the {len(options)} options. "
            "Give an index counted from 0, a letter, or the option's text."
        )
    return AnswerKey(options, slots[index])


def _slot(said: str, slots: list[str], first_index: int | None) -> int | None:
    if first_index is not None and (index := _index(said)) is not None:
        return index - first_index
    if said in slots:
        return slots.index(said)
    folded = [slot.casefold() for slot in slots]
    if said.casefold() in folded:
        return folded.index(said.casefold())
    letter = said.strip("().").upper()
    return letters(slots).index(letter) if letter in letters(slots) else None


def _index(said: str) -> int | None:
    match = _INDEX.fullmatch(said)
    return int(match[1]) if match else None
