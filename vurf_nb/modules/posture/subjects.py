"""Who an English sentence says takes a posture, as "the old man" in "Does the old man fall?"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vurf_nb.modules.posture.labelling import SAID_AS, postures_meant
from vurf_nb.modules.tracking.query import EVERYDAY_CLASSES, read_queries
from vurf_nb.modules.tracking.vocabulary import PERSON

_RISING = "(?:gets?|got|getting|stands?|stood)(?: back)? up"
_BETWEEN = r"(?: (?:is|was|ever|never|not|first|then|really|actually|been|has|spends?))*"


@dataclass(frozen=True)
class Subject:
    """`is_told_apart` if TRACK can tell this person from others, as it cannot "the patient"."""

    phrase: str
    is_told_apart: bool
    is_another_thing: bool


def named_subjects(text: str, posture: str) -> Iterator[Subject]:
    """Of any posture, if `posture` is empty."""
    meant = [SAID_AS[name] for name in (postures_meant(posture) if posture else SAID_AS)]
    if not (verbs := "|".join(meant + [_RISING] * (not posture or posture.endswith(" up")))):
        return
    named = (
        rf"\b(?:the|my|our) ((?:(?!the |and |or )[a-z]+ ){{0,3}}?[a-z]+){_BETWEEN} (?:{verbs})\b"
    )
    for found in re.finditer(named, text.lower()):
        query = read_queries(phrase := f"the {found[1]}", EVERYDAY_CLASSES)[0]
        is_person, is_whole = query.labels == (PERSON,), not query.unchecked
        has_looks = bool(query.kind or query.mounts or query.description or query.rank)
        is_thing = bool(query.labels) and not is_person
        yield Subject(phrase, is_person and is_whole and has_looks, is_thing and is_whole)
