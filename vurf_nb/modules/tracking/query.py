"""Reading TRACK's free text: which classes it names, and what it asks of them besides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vurf_nb.modules.tracking.nouns import Noun, find_noun
from vurf_nb.modules.tracking.vocabulary import (
    COLOURS,
    FILLERS,
    KINDS,
    LINKS,
    MOUNTS,
    PERSON,
    SYNONYMS,
    WEARING,
)

EVERYDAY_CLASSES = sorted({label for labels in SYNONYMS.values() for label in labels})
_RIDEABLE = {mount for mounts in MOUNTS.values() for mount in mounts}
_PICTURE = "(?:video|clip|scene|picture|frame|shot|image|view|footage)"
_NO_CONDITION = re.compile(
    rf"\b(?:(?:in|of|during|throughout) (?:the |this )?(?:whole |entire )?{_PICTURE}"
    r"|at (?:the same|one|any) (?:time|moment)|at once|in total|altogether"
    r"|appear\w*|visible|present|seen|shown|there|that|who|which|is|are|was|were|can be)\b"
)
_MOTION = re.compile(
    r"\b(?:(?P<still>parked|stationary|motionless|(?:stand\w* )?still|not moving|stopped|waiting)"
    r"|(?P<crossing>(?:walk|run|go|driv|rid)\w* across|cross(?:es|ing|ed)?)"
    r"|(?P<moving>(?:mov|driv)(?:e|es|ing|ed)|drove|(?:pass|walk)(?:e?s|ing|ed)?|run(?:s|ning)?"
    r"|go(?:es|ing)?(?= (?:by|past|through))))"
    rf"(?: (?:through|by|past|along|around))?(?: the (?:road|street|{_PICTURE}))?\b"
)
_ENTRY = re.compile(
    rf"\b(?:(?:enter|com|arriv)\w* (?:in |the {_PICTURE} )?)?"
    r"from the (left|top|right|bottom)(?: edge| side)?\b"
)
_SIDE = re.compile(
    r"(?:\b(?:on|at|to|in) the |^ *)(left|right|middle|cent(?:er|re))(?: ?most| side)?\b(?! of)"
)
_RANKS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1, "final": -1}
_RANK = re.compile(rf"^(?:very )?({'|'.join(_RANKS)})\b")
_ARRIVAL = re.compile(r"\b(?:to )?(?:(?:arriv|enter|com)\w*(?: in| into view)?|shows? up)$")
_RIDING = re.compile(r"\b(?:rid(?:e|es|ing)(?: on)?|on) (?:an? |the |his |her |their )?(\w+)")


@dataclass(frozen=True)
class Query:
    """`labels` is empty for a thing that the detector does not know. `unchecked` is left over.

    `rank` is the place in the order of appearance: 1 is the first, -1 the last, and 0 any.
    """

    noun: str
    labels: tuple[str, ...]
    single: bool = False
    kind: str = ""
    description: str = ""
    mounts: tuple[str, ...] = ()
    motion: str = ""
    entry: str = ""
    side: str = ""
    rank: int = 0
    unchecked: str = ""


def read_queries(text: str, classes: Sequence[str] | None) -> list[Query]:
    """One for each thing listed, as in "cars and trucks". With no classes, any noun is one."""
    text = re.sub(r"\w+['’]s\b|[^\w\s,]|_", " ", text.casefold())
    pieces = [piece.split() for piece in re.split(r",|\b(?:and|or)\b", text) if piece.split()]
    nouns = [find_noun(piece, classes or EVERYDAY_CLASSES) for piece in pieces]
    if len(pieces) < 2 or not _is_list(nouns):
        pieces = [text.replace(",", " ").split()]
    return [_read(piece, classes) for piece in pieces]


def _is_list(nouns: list[Noun]) -> bool:
    """Not so "a black and white dog", "cars that stop and turn" or "a man with a bag and dog"."""
    if nouns[0].name in COLOURS and (nouns[-1].before or not nouns[0].labels):
        return False
    if any(noun.after for noun in nouns[:-1]):
        return all(noun.labels for noun in nouns) and not nouns[0].after.startswith("with")
    return not nouns[-1].before or all(noun.labels or noun.plural for noun in nouns[:-1])


def _read(words: list[str], classes: Sequence[str] | None) -> Query:
    noun = find_noun(words, classes or EVERYDAY_CLASSES)
    # The bar keeps apart what stands before the noun and after it.
    rest = " ".join(_NO_CONDITION.sub(" ", f"{noun.before} | {noun.after}").split())
    motion, rest = _take(_MOTION, rest)
    entry, rest = _take(_ENTRY, rest)
    side, rest = _take(_SIDE, rest)
    rank, rest = (0, rest) if noun.plural else _rank(rest)
    mounts, rest = _mounts(noun, rest, classes or ())
    description, unchecked = _split_conditions(rest, noun.name)
    query = Query(
        noun.name,
        noun.labels,
        single=words[:1] == ["the"] and not noun.plural,
        kind=KINDS.get(noun.name, ("",))[0],
        description=description,
        mounts=mounts,
        motion=(motion and motion.lastgroup) or "",
        entry=entry[1] if entry else "",
        side=side[1] if side else "",
        rank=rank,
        unchecked=unchecked,
    )
    if classes is None:
        return replace(query, labels=(description or noun.name,), kind="", description="")
    return query


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    return pattern.search(text), pattern.sub("", text, count=1)


def _rank(rest: str) -> tuple[int, str]:
    ordinal, without = _take(_RANK, rest)
    return (_RANKS[ordinal[1]], _ARRIVAL.sub("", without)) if ordinal else (0, rest)


def _mounts(noun: Noun, rest: str, classes: Sequence[str]) -> tuple[tuple[str, ...], str]:
    riding, without = _take(_RIDING, rest)
    if riding and noun.labels == (PERSON,):
        ridden = tuple(x for x in find_noun([riding[1]], classes).labels if x in _RIDEABLE)
        if ridden:
            return ridden, without
    return tuple(mount for mount in MOUNTS.get(noun.name, ()) if mount in classes), rest


def _split_conditions(rest: str, noun: str) -> tuple[str, str]:
    """What a picture of the object alone can show, and what it cannot."""
    before, after = (part.split() for part in rest.split("|"))
    a_place = after[:2] in (["in", "the"], ["in", "front"]) and COLOURS.keys().isdisjoint(after)
    is_worn = len(after) > 1 and after[0] in WEARING and not a_place
    worn, unchecked = (after, []) if is_worn else ([], after)
    description = " ".join([*before, noun, *worn]) if before or worn else ""
    return description, "" if set(unchecked) <= LINKS | FILLERS else " ".join(unchecked)
