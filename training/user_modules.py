"""Examples of made-up modules, which can only be used by reading the examples in the prompt."""

from dataclasses import dataclass
from random import Random

from training.pairs import generated, templates
from training.templates import Pair

# The wordings, and the ways in which such a module may be called.
_FAMILIES = {
    "measuring": (
        "NAME",
        "NAME",
        "NAME WORD",
        "NAME| ARGUMENT=WORD",
        "transcribe; NAME",
        "pose; NAME",
    ),
    "measuringcount": ("NAME", "NAME", "NAME", "NAME WORD"),
    "measuringstate": ("NAME",),
    "measuringthing": ("track THING; NAME", "NAME THING", "track THING; crop; NAME"),
    "applying": ("NAME", "NAME", "NAME WORD"),
    "applyingnumber": ("NAME NUMBER", "NAME NUMBER", "NAME WORD| ARGUMENT=NUMBER"),
    "applyingthing": ("track THING; NAME", "NAME THING"),
}
_TOPICS = {"measuringcount": "counted", "measuringstate": "quality"}


@dataclass(frozen=True)
class MadeUpModule:
    family: str
    topic: str
    call: str

    @classmethod
    def draw(cls, random: Random) -> "MadeUpModule":
        def word(kind: str) -> str:
            return templates().draw(kind, random).instruction

        family = random.choice([*_FAMILIES, "measuring", "measuringcount", "measuringcount"])
        kind = _TOPICS.get(family, "topic" if family.startswith("measuring") else "effect")
        topic = word(kind)
        names = [topic, topic, f"{word('prefix')} {topic}", f"{topic} {word('suffix')}"]
        name = random.choice([*names, word("nonsense"), word(kind)])
        call = random.choice(_FAMILIES[family]).replace("NAME", name)
        call = call.replace("WORD", word(random.choice(["verdict", "colour", "small"])))
        return cls(family, topic, call.replace("ARGUMENT", word("suffix")))

    def use(self, random: Random) -> Pair:
        wording, call = templates().draw(self.family, random).instruction, self.call
        thing, number = templates().draw("thing", random), templates().draw("number", random)
        for mark, drawn in (("THING", thing), ("NUMBER", number)):
            wording = wording.replace(mark, drawn.instruction)
            call = call.replace(mark, drawn.shorthand)
        return Pair(wording.replace("TOPIC", self.topic), call)

    def combined(self, random: Random) -> Pair:
        """A use together with built-in steps, which no example shows."""
        own = self.use(random)
        text = own.instruction.rstrip("?")
        if self.family.startswith("measuring"):
            part = generated(random, "stretch")
            return Pair(f"{text} {part.instruction}", f"{part.shorthand}; {own.shorthand}")
        edit = generated(random, random.choice(["muting", "greying", "speeding", "hiding"]))
        return Pair(f"{text} and {edit.instruction}", f"{own.shorthand}; {edit.shorthand}")

    def docstring(self, random: Random) -> Pair:
        """As the library shows a module that has no examples."""
        lead = random.choice(["The", "Gives the", "Measure the", "How much", "A clip with"])
        return Pair(f"{self.call}: {lead} {self.topic} of the video.", self.call)
