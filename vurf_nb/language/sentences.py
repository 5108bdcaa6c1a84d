"""What a module's `sentence` is made of.

A sentence is a verb phrase if the module gives a video, and a noun phrase if it does not. It is a
template, in which `{track}` is that argument in words and a part in `[ ]` is left out unless its
arguments are given. Or it is a function from the step's `Wording` to a text or a `Phrase`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from vurf_nb.language.program import Name, format_value

WHOLE_VIDEO = "the video"

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_LONGEST_PHRASE, _MOST_ACTIONS = 400, 12
_FIELD, _OPTIONAL_PART = re.compile(r"\{(\w+)\}"), re.compile(r"\[([^]]*)\]")


@dataclass(frozen=True)
class Phrase:
    """A step's result as a `noun`, and the `actions` that make it if it is the program's.

    `kinds` are its possible types. A clip also knows the input that is its `origin`, and the
    `parts` that its actions have kept.
    """

    noun: str
    actions: tuple[str, ...] = ()
    kinds: tuple[type, ...] = ()
    origin: str = WHOLE_VIDEO
    is_edited: bool = False
    parts: tuple[str, ...] = ()

    def then(self, action: str) -> tuple[str, ...]:
        """The actions, and one more. That it is within what was kept goes without saying."""
        for part in reversed(self.parts):
            action = re.sub(rf" [io]n {re.escape(part)}(?! of |\w)", "", action)
        return (*self.actions, action)


@dataclass(frozen=True)
class Wording:
    """A step's arguments in words: `step["track"]`. `values` are as the program has them."""

    values: Mapping[str, Any]
    defaults: Mapping[str, Any]
    known: Mapping[str, Phrase]

    def __getitem__(self, argument: str) -> str:
        return self.phrase(argument).noun

    def phrase(self, argument: str) -> Phrase:
        value = self.values.get(argument, self.defaults.get(argument))
        if isinstance(value, Name):
            return self.named(value.id)
        text = value if isinstance(value, str) else format_value(value)
        return Phrase("" if value is None else text)

    def named(self, name: str) -> Phrase:
        phrase = self.known[name]
        actions = tuple(action[:_LONGEST_PHRASE] for action in phrase.actions[-_MOST_ACTIONS:])
        return replace(phrase, noun=phrase.noun[:_LONGEST_PHRASE], actions=actions)

    def is_a(self, argument: str, kind: type) -> bool:
        return self.phrase(argument).kinds == (kind,)

    def fill(self, template: str) -> str:
        def kept(part: re.Match[str]) -> str:
            is_given = all(self.values.get(name) not in (None, "") for name in fields_in(part[1]))
            return part[1] if is_given else ""

        return _FIELD.sub(lambda field: self[field[1]], _OPTIONAL_PART.sub(kept, template))

    def times(self, argument: str) -> str:
        """The argument as a stretch of time. Tracks are named in quotes."""
        noun = self[argument].removesuffix(f" of {self['video']}")
        return f"the time with {noun} in view" if noun.startswith("“") else noun

    @property
    def where(self) -> str:
        """The clip, unless it is the whole video or another argument already names it."""
        place, others = self.fill("[ in {video}]"), self.values.keys() - {"video"}
        is_said = any(self[argument].endswith(place) for argument in others)
        return "" if is_said or self["video"] == WHOLE_VIDEO else place

    def edit(self, action: str, noun: str = "the edited clip") -> Phrase:
        clip = self.phrase("video")
        actions = clip.then(action if clip.actions else action + self.where)
        return replace(clip, noun=noun, actions=actions, is_edited=True)

    def part(self, part: str) -> Phrase:
        """For a module that gives a part of its video."""
        clip = self.phrase("video")
        whole = "" if clip.noun == WHOLE_VIDEO else f" of {clip.noun}"
        kept = f"keeps only {part}{'' if clip.actions else whole}"
        noun = part + whole
        return replace(clip, noun=noun, actions=clip.then(kept), parts=(*clip.parts, noun))

    def question(self, template: str) -> Phrase:
        asked = self.fill(template)
        return Phrase(f"the answer to {asked}", (f"asks {asked}",))


Sentence = str | Callable[[Wording], str | Phrase]


def fields_in(template: str) -> set[str]:
    return set(_FIELD.findall(template))


def ordinal(place: int) -> str:
    return _ORDINALS[place - 1] if 0 < place <= len(_ORDINALS) else f"{place}th"


def of_any_video(noun: str) -> str:
    """What is said of the first video, as it is said of each."""
    return (
        noun.replace(" in video 1", "").replace(" of video 1", "").replace("video 1", WHOLE_VIDEO)
    )
