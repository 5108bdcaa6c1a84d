"""Finding the noun that a phrase is about, and the detector's classes for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from vurf_nb.modules.tracking.vocabulary import FILLERS, LINKS, PERSON, SYNONYMS, VERBS, singulars

_LONGEST_NAME = 3


@dataclass(frozen=True)
class Noun:
    """In "red cars that turn", `name` is "car", `before` is "red" and `after` is "that turn"."""

    name: str
    labels: tuple[str, ...]
    plural: bool
    before: str
    after: str


def find_noun(words: list[str], classes: Sequence[str]) -> Noun:
    """The end of the first noun phrase: "dog bowl" is a bowl, and "car door" is no car."""
    while len(words) > 1 and words[0] in FILLERS:
        words = words[1:]
    for end in range(1, len(words)):
        noun = _ending_at(end, words, classes)
        if _is_whole(noun, words[end], _ending_at(end + 1, words, classes)):
            return noun
    return _ending_at(len(words), words, classes)


def labels_for(name: str, classes: Sequence[str]) -> tuple[str, ...]:
    known = {label.casefold().replace("_", " "): label for label in classes}
    meant = [name] if name in known else SYNONYMS.get(name, ())
    return tuple(known[label] for label in meant if label in known)


def _ending_at(end: int, words: list[str], classes: Sequence[str]) -> Noun:
    last, after = "".join(words[end - 1 : end]), " ".join(words[end:])
    for start in range(max(0, end - _LONGEST_NAME), end):
        for singular in singulars(last):
            name = " ".join([*words[start : end - 1], singular])
            if labels := labels_for(name, classes):
                return Noun(name, labels, singular != last, " ".join(words[:start]), after)
    plural = last.endswith("s") and not last.endswith("ss")
    return Noun(last, (), plural, " ".join(words[: end - 1]), after)


def _is_whole(noun: Noun, next_word: str, longer: Noun) -> bool:
    if next_word in LINKS:
        return True
    if longer.labels:
        return False
    known_verb = not VERBS.isdisjoint(singulars(next_word))
    # Plurals and people rarely begin a compound noun, so what follows them is a verb.
    if noun.plural or noun.labels == (PERSON,) or known_verb:
        return True
    return bool(noun.labels) and next_word.endswith(("ing", "ed"))
