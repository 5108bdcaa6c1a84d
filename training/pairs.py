"""Instructions with their shorthand: written ones, generated ones, and typing errors in both."""

import re
from functools import cache
from pathlib import Path
from random import Random

from training.templates import Pair, Templates

HELD_OUT = ({"speed", "gray"}, {"mute", "crop"}, {"draw", "remove"})
"""Never trained together, so that the benchmark can show whether steps combine in new ways."""

_FOLDER = Path(__file__).parent
_WRITTEN_IN_TEN = 4


@cache
def templates() -> Templates:
    return Templates(_FOLDER / "templates")


@cache
def written() -> list[Pair]:
    files = sorted((_FOLDER / "written").glob("*.txt"))
    lines = [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    Random(0).shuffle(lines)
    return [Pair(*line.split(" => ")) for line in lines]


def pair(number: int) -> Pair:
    """The same for the same number. Written pairs come round in turn."""
    random, (tens, place) = Random(number), divmod(number, 10)
    if place < _WRITTEN_IN_TEN:
        return as_typed(written()[(tens * _WRITTEN_IN_TEN + place) % len(written())], random)
    return as_typed(generated(random), random)


def generated(random: Random, kind: str = "instruction") -> Pair:
    while True:
        drawn = templates().draw(kind, random)
        steps = [step.split()[0].rstrip("|") for step in drawn.shorthand.split("; ")]
        if not any(both <= set(steps) for both in HELD_OUT) and len(steps) <= 9:
            return drawn


def as_typed(clean: Pair, random: Random) -> Pair:
    text, shorthand = clean.instruction, clean.shorthand
    if random.random() < 0.4:
        text = text.rstrip("?.") + ("" if text[-1] in "?." else ".")
    words = [w for w in re.findall(r"\b[a-z]{5,}\b", text) if f"'{w}" not in shorthand]
    if words and random.random() < 0.08:
        word = random.choice(words)
        text = text.replace(word, _mistyped(word, random), 1)
    return Pair(text, shorthand)


def _mistyped(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return random.choice([swapped, word[:at] + word[at + 1 :], word[: at + 1] + word[at:]])
