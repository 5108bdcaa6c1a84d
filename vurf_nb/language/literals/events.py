"""Events: what GROUND and FIND look for, and whether keypoints can tell it.

Image-text models are blind to order and to negation, so those words are read here.
"""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from vurf_nb.language.literals.nouns import find_noun
from vurf_nb.language.literals.postures import Posture, take_posture
from vurf_nb.language.literals.things import read_things
from vurf_nb.language.literals.vocabulary import PERSON, RANKS
from vurf_nb.language.literals.words import (
    ARTICLES,
    NEGATIONS,
    PICTURE,
    LiteralError,
    Words,
    inflected,
    phrases,
)

Occurrence = Literal["best", "first", "last"]

_OWNERS = phrases("the, his, her, its, their")
_ORDINALS = {f"{owner} {rank}" for owner in _OWNERS for rank in ("first", "last", "final")}
_NOBODY = phrases("nobody, no one, there is nobody, there is no one")
_NO = phrases("no, there is no, there are no, there no, without")
_IN_VIEW = {f"in {the}{picture}" for the in ("", "the ") for picture in PICTURE | {"sight"}}
_IN_VIEW |= {"visible", "seen", "there", "present", "on screen"}
_OUT_OF_VIEW = inflected("disappear, vanish") | phrases("gone, absent, missing")
_OUT_OF_VIEW |= {f"{no} {seen}" for no in ("not", "no longer") for seen in _IN_VIEW}
_OUT_OF_VIEW |= {seen.replace("in", "out of", 1) for seen in _IN_VIEW if seen.startswith("in ")}
_BEING = phrases("is, are, was, were, has, have")
_NOTICES = inflected("sign, notice, symbol, marking, zone, area, sticker")
_PLACES = phrases("on, onto, in, into, at, to, off, from, out of")
_WHERE_TO = _PLACES | phrases("behind, under, through, round, again, for, any, anymore")
_MANNERS = phrases("again, backward, backwards, forward, forwards, to the floor, to the ground")
_NOT_A_PLACE = phrases("love, place, pieces, sleep, mischief, and, while") | NEGATIONS
_LONGEST_PLACE, _LONGEST_SUBJECT = 6, 8


@dataclass(frozen=True)
class EventQuery:
    """A model looks for `sought`. With `absent`, the times without that are wanted.

    If the text says no more than `who` takes a `posture`, and `where`, keypoints tell it.
    """

    text: str
    sought: str
    absent: bool = False
    occurrence: Occurrence = "best"
    who: str = ""
    posture: Posture | None = None
    where: str = ""


def read_event(text: str) -> EventQuery:
    words = Words.plain(text)
    if not words:
        raise LiteralError(f"{text!r} is not an event.", 'Describe one, as "a door opens".')
    query = _with_posture(_with_absence(EventQuery(text, text.strip(), occurrence=_ordinal(words))))
    if negation := next(iter(_negations(query.sought)), ""):
        raise LiteralError(
            f"A picture cannot be matched with the “{negation}” in {text!r}.",
            "FIND what does happen, and take the GAPS of that.",
        )
    return replace(query, sought=_without_article(query.sought))


def _without_article(text: str) -> str:
    """An activity matches better as "ice skating". In "the man skating" the article stays."""
    article, *rest = Words.plain(text).all or [""]
    subject = list(takewhile(lambda word: not word.endswith("ing"), rest))
    is_compound = subject == rest[:-1] and names_an_activity(" ".join(rest))
    is_activity = rest and (not subject or (is_compound and not find_noun(subject).labels))
    return text[3:].strip() if article == "the" and is_activity else text


def _ordinal(words: Words) -> Occurrence:
    if not (ordinal := words.seek(_ORDINALS)) or words.next in ("aid", "floor"):
        return "best"
    return "first" if RANKS[ordinal.split()[1]] == 1 else "last"


def _negations(text: str) -> dict[str, int]:
    """Where each is. The "no" of "no entry sign", "a no ball" or "she says no" is none."""
    words = Words.plain(text)
    said = words.all

    def is_name(at: int) -> bool:
        before, is_no = said[at - 1] if at else "", said[at] == "no"
        is_joined = text[words.spans[at][1] :].startswith("-")
        if is_no and (before in ARTICLES or is_joined or (at and at == len(said) - 1)):
            return True
        notice = next((i for i in range(at + 2, len(said))[:3] if said[i] in _NOTICES), 0)
        is_notice = notice and (is_no or before == "do") and ARTICLES.isdisjoint(said[at:notice])
        return bool(is_notice) and not find_noun(said[at + 1 : notice + 1], ["stop sign"]).labels

    return {word: at for at, word in enumerate(said) if word in NEGATIONS and not is_name(at)}


def _with_absence(query: EventQuery) -> EventQuery:
    text, words = query.sought, Words.plain(query.sought)
    if words.take(_NOBODY):
        sought = f"a person{text[words.spans[words.at - 1][1] :]}"
    elif (words.next == "there" or 0 in _negations(text).values()) and words.take(_NO) and words:
        sought = text[words.spans[words.at][0] :]
    else:
        words.at = 1
        phrase = words.seek(_OUT_OF_VIEW)
        first = words.at - len(phrase.split())
        is_said = words.all[first - 1] in _BEING
        # "A missing tooth" and "he is missing a shoe" are not out of view.
        is_adjective = phrase in ("gone", "absent", "missing") and not is_said
        if not phrase or is_adjective or (words and words.next not in _WHERE_TO):
            return query
        sought = text[: words.spans[first - 1 - (is_said and first > 1)][1]]
    return replace(query, sought=sought, absent=True)


def _with_posture(query: EventQuery) -> EventQuery:
    words = Words.plain(query.sought)
    for at in range(min(len(words.all), _LONGEST_SUBJECT + 1)):
        words.at = at
        if not (posture := take_posture(words)):
            continue
        who, where = " ".join(words.all[:at]), _place(words)
        is_anyone = set(words.all[:at]) <= {*ARTICLES, *_OWNERS, "first", "last", "final"}
        if where is None or (where and not posture.is_change):
            continue
        if not (is_anyone or is_person(who)) or (
            posture.negated and (posture.before or query.absent)
        ):
            continue
        query = replace(query, who=PERSON if is_anyone else who, posture=posture, where=where)
        if not is_anyone and read_things(who)[0].rank:  # "The first man" may fall twice.
            query = replace(query, occurrence="best")
        if posture.negated:  # For footage with no keypoints.
            sought = f"{query.who} {' '.join(posture.held)}"
            return replace(query, sought=sought, absent=True)
        return query
    return query


def _place(words: Words) -> str | None:
    """The rest of the words, as "on the bed". None if they say anything else."""
    words.skip(_MANNERS)
    rest = list(words)
    if rest[-1:] == ["time"] and " ".join(rest[-3:-1]) in _ORDINALS:
        rest = rest[: -4 if rest[-4:-3] == ["for"] else -3]
    is_place = words.take(_PLACES) and len(rest) <= _LONGEST_PLACE and _NOT_A_PLACE.isdisjoint(rest)
    return " ".join(rest) if is_place or not rest else None


def names_a_thing(text: str) -> bool:
    """As "a red car" and "the dog is in view" do. Where the wording is unclear, it is an action."""
    words = Words.plain(text)
    said = words.all
    if words.seek(_IN_VIEW | inflected("appear")) and not words:
        return not any(word.endswith("ing") for word in said)
    try:
        (thing,) = read_things(text)
    except (LiteralError, ValueError):
        return False
    may_be_a_verb = thing.noun.endswith(("s", "ed")) or said[0] not in ("a", "an")
    is_noun = thing.labels or (said[0] in ARTICLES and len(said) == 2) or not may_be_a_verb
    is_deed = thing.labels == (PERSON,) and bool(thing.motion)
    return bool(
        is_noun and not (is_deed or thing.unchecked or any(w.endswith("ing") for w in said))
    )


def names_an_activity(text: str) -> bool:
    """As "chopping wood" does. "She chops the wood" is about someone or something in a scene."""
    said = Words.plain(text).all
    is_general = {*ARTICLES, *_OWNERS, *_BEING}.isdisjoint(said)
    return is_general and any(word.endswith("ing") for word in said)


def is_person(who: str) -> bool:
    """One whom TRACK can find from these words alone."""
    try:
        return all(one.labels == (PERSON,) and not one.unchecked for one in read_things(who))
    except LiteralError:
        return False
