"""Reading TRACK's free text: which classes it names, and what it asks of them besides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vurf_nb.modules.tracking.vocabulary import (
    COLOURS,
    KINDS,
    MOUNTS,
    PERSON,
    SYNONYMS,
    singulars,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLER = _words(
    "the a an all any every each some both of number group pair different distinct separate "
    "individual total many how this these those main one two three four five six"
)
_LINKS = _words(
    "in on at with without near by from to of behind beside next under over above below inside "
    "outside across along through that who which whose is are was were there do does did has have "
    "can will"
)
_VERBS = _words(
    "appear come go run walk drive move pass cross enter leave ride sit stand fall jump play hold "
    "wear carry overtake fly swim lie turn wait eat drink throw dance visible present seen shown"
)
_WORN = _words("in with without wearing wears wear dressed holding holds carrying carries")
_NO_CONDITION = re.compile(
    r"\b(?:(?:in|of|during|throughout) (?:the |this )?(?:whole |entire )?"
    r"(?:video|clip|scene|picture|frame|shot|image|view|footage)|at (?:the same|one|any) time|"
    r"at once|in total|altogether|appear\w*|visible|present|seen|shown|there|that|who|which|"
    r"is|are|was|were|can be)\b"
)
_MOTIONS = {
    "still": r"parked|stationary|motionless|(?:standing |stands? )?still|not moving|stopped|waiting",
    "crossing": r"(?:(?:walk|run|go|driv|rid)\w* across|cross(?:es|ing|ed)?)"
    r"(?: the (?:road|street|picture|frame))?",
    "moving": r"(?:mov(?:e|es|ing|ed)|driv(?:e|es|ing)|drove|pass(?:es|ing|ed)?|"
    r"walk(?:s|ing|ed)?|run(?:s|ning)?|go(?:es|ing)?(?= (?:by|past|through)))"
    r"(?: (?:through|by|past|along|around)(?: the (?:picture|frame|scene))?)?",
}
_ENTRY = re.compile(
    r"\b(?:(?:enter|com|arriv)\w* (?:in |the \w+ )?)?from the (left|top|right|bottom)(?: edge| side)?"
)
_SIDE = re.compile(r"\b(?:(?:on|at|to|in) the )?(left|right|middle|cent(?:er|re))(?:most| side)?\b(?! of)")  # fmt: skip
_RIDING = re.compile(r"\b(?:rid(?:e|es|ing)(?: on)?|on) (?:an? |the |his |her |their )?(\w+)")


@dataclass(frozen=True)
class Query:
    """`labels` is empty for a thing that the detector does not know. `unchecked` is left over."""

    noun: str
    labels: tuple[str, ...]
    single: bool = False
    kind: str = ""
    description: str = ""
    mounts: tuple[str, ...] = ()
    motion: str = ""
    entry: str = ""
    side: str = ""
    unchecked: str = ""


def read_queries(text: str, classes: Sequence[str] | None) -> list[Query]:
    """One for each thing that `text` lists, as in "cars and trucks". No classes: any word is one."""
    text = re.sub(r"\w+['’]s\b|[^\w\s,]|_", " ", text.casefold())
    whole = _read(text.replace(",", " "), classes)
    parts = [_read(part, classes) for part in re.split(r",|\b(?:and|or)\b", text) if part.strip()]
    # "A black and white dog" and "the man with a bag and a dog" are each one thing.
    listed = not any(part.noun in COLOURS or _WORN & set(part.description.split()) for part in parts[:-1])  # fmt: skip
    return parts if len(parts) > 1 and listed else [whole]


def _read(text: str, classes: Sequence[str] | None) -> Query:
    words = text.split()
    while len(words) > 1 and words[0] in _FILLER:
        words = words[1:]
    end = _end_of_noun(words, classes)
    noun, labels, length = _head(words[:end], classes)
    before, after = " ".join(words[: end - length]), " ".join(words[end:])
    single = words[end - 1 : end] == noun.split()[-1:] and text.split()[:1] == ["the"]
    rest = _NO_CONDITION.sub(" ", f"{before} | {after}")
    motion = next((name for name, said in _MOTIONS.items() if re.search(rf"\b(?:{said})\b", rest)), "")  # fmt: skip
    rest = re.sub(rf"\b(?:{_MOTIONS[motion]})\b", " ", rest) if motion else rest
    entry, rest = _take(_ENTRY, rest)
    side, rest = _take(_SIDE, rest)
    mounts = MOUNTS.get(noun, ())
    if labels == (PERSON,) and (ridden := _mounts(rest, classes)):
        mounts, rest = ridden, _RIDING.sub(" ", rest)
    description, unchecked = _split_conditions(rest, noun)
    kind = KINDS.get(noun, ("",))[0] if classes else ""
    mounts = tuple(mount for mount in mounts if mount in (classes or ()))
    return Query(noun, labels, single, kind, description, mounts, motion, entry, side, unchecked)


def _end_of_noun(words: list[str], classes: Sequence[str] | None) -> int:
    """Where the first noun phrase stops: "red car | that turns", but "car door |"."""
    for index in range(1, len(words)):
        word, (noun, labels, _) = words[index], _head(words[:index], classes or ())
        acts = _VERBS & set(singulars(word)) or word.endswith(("ing", "ed"))
        # Plurals and people rarely begin a compound noun, so what follows them is a verb.
        whole = labels == (PERSON,) or not words[index - 1].endswith(noun.split()[-1])
        compound = _head(words[: index + 1], classes or ())[1]
        if word in _LINKS or (not compound and (labels or not classes) and (acts or (labels and whole))):  # fmt: skip
            return index
    return len(words)


def _head(words: list[str], classes: Sequence[str] | None) -> tuple[str, tuple[str, ...], int]:
    """The noun that ends `words`, in the singular, its classes, and how many words it takes."""
    if classes is None:
        named = [w for w in words if not re.fullmatch("|".join(_MOTIONS.values()), w)]
        noun, _, _ = _head(named[-1:], ())
        start = words.index(named[0]) if named else 0
        phrase = " ".join([*words[start:-1], noun])
        return phrase, (phrase,), len(words) - start
    known = {name.casefold().replace("_", " "): name for name in classes}
    for length in (3, 2, 1)[-len(words) :] if words else ():
        for last in singulars(words[-1]):
            noun = " ".join([*words[-length:-1], last])
            meant = [noun] if noun in known else SYNONYMS.get(noun, ())
            if labels := tuple(known[name] for name in meant if name in known):
                return noun, labels, length
    return "".join(words[-1:]), (), 1


def _take(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    found = pattern.search(text)
    return (found[1], pattern.sub(" ", text)) if found else ("", text)


def _mounts(text: str, classes: Sequence[str] | None) -> tuple[str, ...]:
    found = _RIDING.search(text)
    rideable = {mount for mounts in MOUNTS.values() for mount in mounts}
    labels = _head([found[1]], classes or ())[1] if found else ()
    return tuple(label for label in labels if label in rideable)


def _split_conditions(rest: str, noun: str) -> tuple[str, str]:
    """What a picture of the object alone can show, and what it cannot."""
    before, after = (part.split() for part in rest.split("|"))
    in_a_place = after[:2] == ["in", "the"] and not COLOURS.keys() & set(after)
    shows = after and not in_a_place and after[0] in _WORN and after[:2] != ["in", "front"]
    worn, unchecked = (after, []) if shows else ([], after)
    description = " ".join([*before, noun, *worn]) if before or worn else ""
    return description, "" if set(unchecked) <= _LINKS | _FILLER else " ".join(unchecked)
