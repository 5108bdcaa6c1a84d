"""Working out which option each row's answer names: by text, by letter or by number.

A file can seem to say two things, as the answer 2 does among the options 1, 2 and 3. So each
reading is tried on every row, and the file is refused if two that fit it disagree.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase

from vurf_nb.errors import DataFileError, VurfError
from vurf_nb.evaluation.datasets.option_cells import labelled_options
from vurf_nb.support.events import note
from vurf_nb.support.options import checked_options
from vurf_nb.support.tables import Row
from vurf_nb.support.wording import folded

_TEXT, _LETTER = "the option's text", "a letter"
_FROM_0, _FROM_1 = "an index counted from 0", "a number counted from 1"
_DECLARING_COLUMNS = {
    "answer_index": _FROM_0,
    "answer_idx": _FROM_0,
    "answer_number": _FROM_1,
    "answer_letter": _LETTER,
    "answer_text": _TEXT,
}
ANSWER_COLUMNS = (
    *_DECLARING_COLUMNS, "answer", "correct_answer", "correct_option", "correct_choice", "correct",
)  # fmt: skip

_WHOLE_NUMBER = re.compile(r"(-?\d{1,9})(?:[.,]0+)?")
_LETTERED = re.compile(r"(?:option )?\(?([a-z])(?:[.):]+\s*(.*))?")
_ROWS_THAT_SHOULD_HAVE_A_0 = 3


@dataclass(frozen=True)
class AnswerKey:
    """`expected` is the right option's text, the right open answer, or None if unlabelled."""

    options: tuple[str, ...]
    expected: str | None


@dataclass(frozen=True, eq=False)
class _Entry:
    row: Row
    options: dict[str, str]
    answer: str

    @property
    def declared(self) -> str | None:
        """The reading that the answer's column names."""
        columns = _DECLARING_COLUMNS.items()
        return next((reading for column, reading in columns if self.row.text(column)), None)

    def read_as(self, reading: str) -> str | None:
        """The text of the option that the answer then names, if any."""
        return _READINGS[reading](self.answer, self.options) or None


def read_answer_keys(rows: Sequence[Row]) -> list[AnswerKey]:
    entries = [_Entry(row, labelled_options(row), row.text(*ANSWER_COLUMNS)) for row in rows]
    options = [_checked_options(entry) for entry in entries]
    answered = [entry for entry in entries if entry.answer]
    for entry, listed in zip(entries, options, strict=True):
        if answered and not entry.answer and (listed or entry.row.get("query") is None):
            raise entry.row.error("there is no answer, although other rows have one.")
    if not any(options):
        _refuse_letters(answered)
    chosen = _right_options([entry for entry in answered if any(entry.options.values())])
    return [
        AnswerKey(listed, chosen.get(entry, entry.answer or None))
        for entry, listed in zip(entries, options, strict=True)
    ]


def _checked_options(entry: _Entry) -> tuple[str, ...]:
    try:
        return checked_options([text for text in entry.options.values() if text])
    except VurfError as error:
        raise entry.row.error(str(error)) from error


def _refuse_letters(entries: Sequence[_Entry]) -> None:
    """Options under a heading that we do not know would turn each letter into an open answer."""
    if entries and all(re.fullmatch("[A-Ea-e]", e.answer) and not e.declared for e in entries):
        raise entries[0].row.error(
            "the answers are letters, but there are no options. Put them in a column named "
            "options, or in A, B and so on. If the letter is the answer, call it answer_text."
        )


def _right_options(entries: Sequence[_Entry]) -> dict[_Entry, str]:
    groups = [[entry] for entry in entries if entry.declared]
    rest = [entry for entry in entries if not entry.declared]
    if _readings_that_fit(rest):
        groups.append(rest)
    else:  # Rows may differ in style, but all numbers must mean the same.
        groups.append([entry for entry in rest if _number(entry.answer) is not None])
        groups += [[entry] for entry in rest if _number(entry.answer) is None]
    return {entry: text for group in groups if group for entry, text in _read(group).items()}


def _readings_that_fit(entries: Sequence[_Entry]) -> list[str]:
    return [
        reading
        for reading in _READINGS
        if all(e.declared in (None, reading) and e.read_as(reading) for e in entries)
    ]


def _read(entries: Sequence[_Entry]) -> dict[_Entry, str]:
    readings, first = _readings_that_fit(entries), entries[0]
    if not readings:
        raise _no_such_option(entries)
    if readings == [_FROM_0, _FROM_1]:
        readings = _likely_base(entries)
    for entry in entries:
        meanings = {entry.read_as(reading): reading for reading in readings}
        if len(meanings) > 1:
            both = " or ".join(f"{text!r} (as {reading})" for text, reading in meanings.items())
            raise entry.row.error(
                f"the answer {entry.answer!r} may mean {both}. Rename the column to answer_text, "
                "answer_letter, answer_index (from 0) or answer_number (from 1)."
            )
    if readings == [_FROM_1] and not first.declared:
        said = f"the answer 1 is read as the first option ({next(iter(first.options.values()))!r})"
        note(f"{first.row.path}: {said}. To count from 0, name the column answer_index.")
    return {entry: entry.read_as(readings[0]) or "" for entry in entries}


def _likely_base(entries: Sequence[_Entry]) -> list[str]:
    """No answer is 0, and none is as high as its number of options.

    Our format counts from 0, as programs do. People who type a table often count from 1.
    """
    if all(_number(next(iter(entry.options))) == 1 for entry in entries):
        return [_FROM_1]
    if len(entries) < _ROWS_THAT_SHOULD_HAVE_A_0:
        return [_FROM_0]
    if all(isinstance(entry.row.get(*ANSWER_COLUMNS), int) for entry in entries):
        way_out = "To count from 1, name the field answer_number."
        note(f"{entries[0].row.path}: answers are counted from 0, though none is 0. {way_out}")
        return [_FROM_0]
    return [_FROM_0, _FROM_1]


def _no_such_option(entries: Sequence[_Entry]) -> DataFileError:
    """Names the first row that the best reading does not fit."""
    readings = [entries[0].declared] if entries[0].declared else [_FROM_0, _FROM_1, _TEXT]
    misfits = min(([e for e in entries if not e.read_as(r)] for r in readings), key=len)
    count = sum(map(bool, misfits[0].options.values()))
    wanted = entries[0].declared or f"{_FROM_0}, {_LETTER}, or {_TEXT}"
    return misfits[0].row.error(
        f"the answer {misfits[0].answer!r} is none of the {count} options. Give {wanted}."
    )


def _by_text(answer: str, options: dict[str, str]) -> str | None:
    if answer in options.values():
        return answer
    alike = {text for text in options.values() if _plain(text) == _plain(answer)}
    return alike.pop() if len(alike) == 1 else None


def _by_letter(answer: str, options: dict[str, str]) -> str | None:
    """`B`, `(b)`, `B. cat` if B is cat, or any other label that the file gives an option."""
    if all(label.isdecimal() for label in options):
        options = dict(zip(ascii_lowercase, options.values(), strict=False))
    marked = _LETTERED.fullmatch(answer.casefold())
    text = options.get(marked[1] if marked else answer.casefold(), "")
    return None if marked and marked[2] and _plain(marked[2]) != _plain(text) else text


def _by_place(answer: str, options: dict[str, str], first: int) -> str | None:
    number = _number(answer)
    return None if number is None else dict(enumerate(options.values(), first)).get(number)


def _plain(text: str) -> object:
    number = _number(text)
    return " ".join(folded(text).split()).removesuffix(".") if number is None else number


def _number(text: str) -> int | None:
    """pandas and spreadsheets save 2 as 2.0."""
    match = _WHOLE_NUMBER.fullmatch(text)
    return int(match[1]) if match else None


_READINGS: dict[str, Callable[[str, dict[str, str]], str | None]] = {
    _FROM_0: partial(_by_place, first=0),
    _FROM_1: partial(_by_place, first=1),
    _LETTER: _by_letter,
    _TEXT: _by_text,
}
