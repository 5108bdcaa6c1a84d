"""The answer that something is not in the video, and the option that says the same."""

import re
from collections.abc import Sequence
from typing import Any, Self

from vurf_nb.errors import VurfError
from vurf_nb.support.codec import storable
from vurf_nb.support.options import words

_NOT = r"(?:\bnot|n['’]t|\bnever)"
_SAYS_ABSENT = re.compile(
    rf"{_NOT} (?:ever )?(?:be )?(?:happen|occur|appear|exist|take place|shown?\b|seen\b|visible|"
    r"present|there\b|in (?:the |this )?(?:video|clip|scene|picture|footage|frame|view))"
    rf"|\bthere (?:is|are|was|were)(?: no(?:ne)?\b|\s?{_NOT})|\bthere['’]s no\b"
    r"|\bno such\b|\babsent\b"
    r"|^\W*no \w+.* (?:appears?|shown|seen|visible|present|in (?:the|this) (?:video|clip))\b",
    re.I,
)
_SAYS_NONE = re.compile(
    r"\W*(?:(?:none|neither|nobody|no one|not applicable|n/a)\b|no \w+\W*$|\w+ never\b|never\b"
    rf"|(?:0|zero)(?: times)?\W*$|\w+ (?:does|did|do) ?{_NOT}\W*$)",
    re.I,
)
_NEGATED_WORD = re.compile(rf"(?:{_NOT}|\bnobody|\bno one) (?:ever )?([a-z]{{3,}})", re.I)


@storable
class Absent(str):
    """A sentence that stands in for a value, because what it asks about is not in the video."""

    def to_data(self) -> dict[str, Any]:
        return {"text": str(self)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["text"])


class NotInVideoError(VurfError):
    """A step needs something that was not found. This answers a question, and stops an edit."""

    @classmethod
    def of(cls, query: str) -> Self:
        return cls(f"{f'“{query}”' if query else 'That'} is not in the video.")


def denies_premise(option: str) -> bool:
    """As "that does not happen" does, and "the dog does not appear" need not."""
    return bool(re.match(r"\W*(?:that|this)\b", option, re.I) and _SAYS_ABSENT.search(option))


def option_for_absence(absence: str, options: Sequence[str]) -> int | None:
    """The option that says so. Of several, the one that shares the most words with `absence`."""
    fitting = [i for i, option in enumerate(options) if _SAYS_ABSENT.search(option)]
    fitting = fitting or [i for i, option in enumerate(options) if _SAYS_NONE.match(option)]
    said = set(words(absence))
    fitting = fitting or [i for i, option in enumerate(options) if _negates(option, said)]
    return max(fitting, key=lambda i: len(said & set(words(options[i]))), default=None)


def _negates(option: str, absent: set[str]) -> bool:
    """As "he does not fall" does, where "falling" was not found."""
    stems = [re.sub(r"(?<=...)(?:ing|e?s|e)$", "", word) for word in _NEGATED_WORD.findall(option)]
    return any(word.startswith(stem.lower()) for stem in stems for word in absent - {"video"})
