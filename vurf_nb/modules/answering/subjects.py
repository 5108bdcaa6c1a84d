"""Finding the visible thing that an English question takes for granted, such as "the dog".

A wrong reading could deny a sound question, so wherever the wording is unclear there is none.
"""

import re
from dataclasses import dataclass


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PLACES = "in on at with near by behind beside under over above below inside outside next to"
_ENDS_A_PHRASE = _words(f"""
    {_PLACES} of from for about across along through into onto off up down out back around towards
    toward away without that who which whose and or but if as than like when while after before
    during the a an his her its their this these those it him them some any is are was were do
    does did not never ever still also then now again first last most made shown seen there here
    be been so very more less too between ahead nearby taken held kept worn
""")
_DESCRIPTIONS = _words("""
    red orange yellow green blue purple pink brown black grey gray white silver golden dark light
    big large small little tall short long young old elderly blond blonde wooden plastic
""")
# These choose among things, and say nothing of how the thing looks.
_CHOICES = _words("""
    first second third last final other main same only two three four left right middle top bottom
    nearest closest biggest largest smallest tallest older younger bigger smaller taller next front
""")
_PEOPLE = _words("""
    man woman person boy girl lady guy child kid baby adult pedestrian men women people children
""")
_NOT_A_THING = _words("""
    video clip scene film movie footage recording shot frame picture image view camera screen
    background foreground start beginning end middle centre center left right top bottom side front
    corner edge distance way time day night moment weather light lighting mood atmosphere story
    plot action activity event situation conversation discussion talk speech interview narrator
    speaker voice sound music audio song viewer audience cameraman photographer driver subject
    object thing item one setting location place area world rest answer question result problem
    colour color number speed direction air ground floor wall sky room outcome purpose reason
    tone attitude emotion feeling relationship topic joke group happening task process experiment
""")
# No picture shows whether someone is one of these.
_ROLES = _words("""
    mother father mom mum dad parent son daughter brother sister sibling husband wife friend
    grandmother grandfather grandma grandpa couple family partner owner boss colleague neighbour
    neighbor stranger guest host visitor customer client passenger patient teacher student pupil
    instructor coach author artist actor actress presenter interviewer interviewee reporter vlogger
    winner loser leader victim suspect thief intruder participant user employee manager character
""")
_DEFINITE = r"(?:the|this|that|these|those) (?P<rest>.+)"
_BE, _DO = r"(?:is|are|was|were)", r"(?:do|does|did|will|would|can|could|has|have)"
_FRAMES = {
    "thing": rf"(?:what|which) {_BE} the \w+ of {_DEFINITE}",
    "described": rf"(?:please )?describe {_DEFINITE}",
    "identity": rf"(?:what|which|who|how) {_BE} {_DEFINITE}",
    "attribute": rf"(?:where|(?:what|which|how) (?!many|much)\w+(?: of \w+)?) {_BE} {_DEFINITE}",
    "predicate": rf"(?:(?:why|when|how many \w+) )?{_BE} {_DEFINITE}",
    "verb": rf"(?:(?:wh\w+|how)(?: \w+){{0,3}}? )?{_DO} {_DEFINITE}",
    "object": rf"(?:who|what)(?: \w+){{0,2}}? (?:{'|'.join(_PLACES.split())}|"
    rf"(?:hold|wear|carr|rid|driv|feed|eat|drink|walk|pett?|push|pull|throw)\w*) {_DEFINITE}",
}
_LONGEST_QUESTION = 300


@dataclass(frozen=True)
class Subject:
    """`noun` has no article and no description. Of a person, only that there is one is checked."""

    noun: str

    @property
    def is_plural(self) -> bool:
        return bool(re.search(r"(?:[^su]s|\b(?:wo)?men|people|children)$", self.noun))

    @property
    def names(self) -> list[str]:
        """What a detector may call it."""
        singular = self.noun.removesuffix("s")
        is_person = _PEOPLE & {*self.noun.split()[-1:], singular}
        return ["person"] if is_person else [self.noun, singular]

    @property
    def phrase(self) -> str:
        if self.names == ["person"]:
            return "people" if self.is_plural else "a person"
        article = "an " if self.noun[0] in "aeiou" else "a "
        return self.noun if self.is_plural else article + self.noun


def subject_of(question: str) -> Subject | None:
    """The car, for "Which way does the red car turn?"."""
    if len(question) > _LONGEST_QUESTION:
        return None
    said = question.casefold().replace("’", "'")
    said = re.sub(r"\b(what|where|who|how)'s\b", r"\1 is", said)
    said = " ".join(re.findall(r"[\w'-]+", said))
    for frame, pattern in _FRAMES.items():
        if found := re.fullmatch(pattern, said):
            phrase = _noun_phrase(found["rest"].split(), frame)
            nouns = [word for word in phrase if word not in _DESCRIPTIONS]
            unseen = {noun.removesuffix("s") for noun in nouns} & (_NOT_A_THING | _ROLES)
            is_unclear = any(re.fullmatch(r"\d+|\w{3,}(?:ing|ed)", noun) for noun in nouns)
            is_thing = 1 <= len(nouns) <= 2 and not (unseen or is_unclear)
            return Subject(" ".join(nouns)) if is_thing else None
    return None


def _noun_phrase(rest: list[str], frame: str) -> list[str]:
    while rest and rest[0] in _CHOICES:
        rest = rest[1:]
    phrase: list[str] = []
    for word in rest:
        has_noun = bool(set(phrase) - _DESCRIPTIONS)
        if "'" in word:  # "The man's hat" is about the man.
            return [*phrase, word.partition("'")[0]]
        if has_noun and frame != "verb" and re.fullmatch(r"\w{2,}ing|\w{3,}ed|made", word):
            return phrase
        if word in _ENDS_A_PHRASE or (has_noun and word.endswith("ly")):
            break
        is_plural = re.fullmatch(r"\w+[^su]s", word) and frame != "identity"
        if (word in _PEOPLE - {"baby"} or is_plural) and not (has_noun and frame == "verb"):
            return [*phrase, word]  # Neither begins a compound noun.
        phrase.append(word)
    after = rest[len(phrase) : len(phrase) + 1]
    if frame == "identity":  # "What is the mood?" asks what a thing is, not about one.
        return []
    if frame not in ("verb", "predicate") or after in (["do"], ["be"], ["not"], ["never"]):
        return phrase
    nouns = [word for word in phrase if word not in _DESCRIPTIONS]
    if len(nouns) > 2:  # "The cat chase mice" cannot be told from "the coffee machine work".
        return []
    return phrase[: phrase.index(nouns[0]) + 1] if nouns else []
