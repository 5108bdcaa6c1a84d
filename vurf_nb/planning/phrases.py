"""An instruction as words, and how a program's values are copied from those words."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

from vurf_nb.support.options import words as plain_words

_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_CLOCK = r"[0-9]+(?::[0-9][0-9])+(?:\.[0-9]+)?"
_NUMBER = r"[0-9]{1,12}(?:\.[0-9]+)?"
_WORD = re.compile(
    rf"{_CLOCK}|{_NUMBER}|(?:{'|'.join(_TENS)})[- ](?:{_UNITS})\b|[^\W\d_]+(?:['’][^\W\d_]+)?", re.I
)
_FIGURE_IN_VALUE = re.compile(rf"(?<![\w:.])({_NUMBER})((?::\d\d)+(?:\.\d+)?)?")


@dataclass(frozen=True)
class Word:
    """`form` is in lower case, and in digits for a number."""

    form: str
    start: int
    end: int

    @property
    def kind(self) -> Literal["words", "number", "clock"]:
        return "clock" if ":" in self.form else "number" if self.form[0].isdecimal() else "words"


@dataclass(frozen=True)
class Phrase:
    text: str

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(Word(_form(found[0]), *found.span()) for found in _WORD.finditer(self.text))

    @cached_property
    def forms(self) -> tuple[str, ...]:
        return tuple(word.form for word in self.words)

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return tuple(map(_stem, self.forms, ("", *self.forms)))

    def figures(self, kind: str) -> list[str]:
        """The distinct numbers, or clock times."""
        return list(dict.fromkeys(word.form for word in self.words if word.kind == kind))


@dataclass(frozen=True)
class Slot:
    """A part of a value that was copied from the instruction's words `first` to `last`."""

    kind: Literal["words", "number", "clock"]
    first: int
    last: int


Template = tuple[str | Slot, ...]
"""A text as its fixed and its copied parts: "-6s" for "the last six seconds" is -, slot, s."""


def template_of(value: Any, instruction: Phrase, is_prose: bool = True) -> Template:
    """Only figures are copied into a time or an expression, which are not prose."""
    text = str(value)
    prose = is_prose and re.search(r"[^\W\d_]{2}", text)
    copies = _copied_words(Phrase(text), instruction) if prose else _figures(text, instruction)
    parts: list[str | Slot] = []
    position = 0
    for start, end, slot in copies:
        parts += [text[position:start], slot]
        position = end
    return tuple(part for part in (*parts, text[position:]) if part)


@lru_cache(maxsize=8192)
def _stem(form: str, before: str) -> str:
    """Crude, but enough to join blur and blurred, or summary and summarize."""
    if before[:1].isdecimal() and form in ("s", "sec", "secs"):
        return "second"
    if form[0].isdecimal():
        return "0:00" if ":" in form else "0"
    cut = re.sub(r"(?<=...)(?:ing|ed|es|e|(?<!s)s)$", "", form)
    return re.sub(r"(?<=..)(.)\1$", r"\1", cut)[:6]


@lru_cache(maxsize=4096)
def _form(written: str) -> str:
    if written[0].isdecimal():
        return written if ":" in written else re.sub(r"^0+(?=[0-9])", "", written)
    first, *unit = re.split("[- ]", written.casefold())
    if first in _TENS:
        return str(20 + 10 * _TENS.index(first) + sum(int(_form(word)) for word in unit))
    said = "".join(plain_words(first))
    return said if said.isdecimal() and first not in ("once", "twice") else first


def _copied_words(value: Phrase, instruction: Phrase) -> list[tuple[int, int, Slot]]:
    runs, index = [], 0
    while index < len(value.words):
        length, first = _longest_run(value.forms[index:], instruction.forms)
        if length:
            start, end = value.words[index].start, value.words[index + length - 1].end
            runs.append((start, end, Slot("words", first, first + length - 1)))
        index += length or 1
    # One shared word ahead of the copy, such as "is", is chance.
    return [run for run in runs if run[2].last > run[2].first or run is runs[-1]]


def _longest_run(wanted: tuple[str, ...], forms: tuple[str, ...]) -> tuple[int, int]:
    best = (0, 0)
    for first in (index for index, form in enumerate(forms) if form == wanted[0]):
        pairs = list(zip(wanted, forms[first:], strict=False))
        length = next((i for i, (a, b) in enumerate(pairs) if a != b), len(pairs))
        best = max(best, (length, first))
    return best


def _figures(text: str, instruction: Phrase) -> list[tuple[int, int, Slot]]:
    copies = []
    for found in _FIGURE_IN_VALUE.finditer(text):
        for group in (0, 1):  # "2:00" is a stated time, or the 2 of "two minutes".
            if found[group] in instruction.forms:
                index = instruction.forms.index(found[group])
                slot = Slot(instruction.words[index].kind, index, index)
                copies.append((*found.span(group), slot))
                break
    return copies
