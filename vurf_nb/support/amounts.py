"""Reading the number or time that an answer option states, such as "at 0:12" or "3 or more"."""

import math
import re
from dataclasses import dataclass

from vurf_nb.support.quantities import SECONDS

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NAMED = {word: n for n, word in enumerate(_UNITS.split())}
_NAMED |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_NAMED |= {"once": 1, "twice": 2, "thrice": 3}
NAMED_NUMBER = re.compile(
    rf"\b({'|'.join(_TENS.split())})[ -]({'|'.join(_UNITS.split()[1:10])})\b"
    rf"|\b({'|'.join(_NAMED)})\b"
)
_SECONDS_IN = {
    "h|hrs?|hours?": 3600, "mins?|minutes?|m(?= ?\\d+ ?s)": 60, "s|secs?|seconds?": 1,
    "ms|milliseconds?": 0.001,
}  # fmt: skip
_TIME_UNIT = "|".join(_SECONDS_IN)
_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_FIGURE = re.compile(
    rf"(?P<clock>(?:\d{{1,4}}:)?\d{{1,4}}:[0-5]\d(?:\.\d{{1,9}})?)"
    rf"|(?P<number>(?:^-|(?<=[a-z] )-(?!\d+ ?-))?{_NUMBER})[ -]?"
    rf"(?:(?P<unit>{_TIME_UNIT})(?![a-z/]))?"
)
_SPEED_UNIT = re.compile(
    r"\b(?:km/?h|kph|mph)\b|[a-z]+ ?(?:/ ?|per |an? )(?:s|sec|second|h|hour)\b"
)
_AT_LEAST = re.compile(
    r"at least|or (?:more|longer|later|over)|no(?:t)? (?:less|fewer)|\d ?\+|≥|>="
)
_AT_MOST = re.compile(
    r"at most|or (?:less|fewer|shorter|under)|up to|no(?:t)? more|within|first \d|≤|<="
)
_ABOVE = re.compile(r"(?:more|longer|later|greater) than|\b(?:over|above)\b|>")
_BELOW = re.compile(r"(?:less|fewer|shorter|earlier) than|\b(?:under|below|before)\b|<")
_JUST = 1e-6


@dataclass(frozen=True)
class Amount:
    """From `least` to `most`, both included. `unit` is "s" for any time, and may be ""."""

    least: float
    most: float
    unit: str = ""

    def distance(self, value: float) -> float:
        return max(self.least - value, value - self.most, 0)


def amount_in(text: str) -> Amount | None:
    """None if the text states no figure, or several that make no range."""
    said = in_digits(text.casefold().strip())
    figures = _figures(said)
    if not 1 <= len(figures) <= 2:
        return None
    # In "1 to 2 minutes" the unit serves both.
    scale = figures[-1][1]
    values = sorted(value * (own or scale or 1) for value, own in figures)
    speed = _SPEED_UNIT.search(said)
    unit = speed[0] if speed else SECONDS if any(own for _, own in figures) else ""
    least, most = values[0], values[-1]
    if len(values) == 1:
        if _AT_LEAST.search(said):
            most = math.inf
        elif _AT_MOST.search(said):
            least = -math.inf
        elif _ABOVE.search(said):
            least, most = least + _JUST, math.inf
        elif _BELOW.search(said):
            least, most = -math.inf, most - _JUST
    return Amount(least, most, unit)


def in_digits(said: str) -> str:
    said = NAMED_NUMBER.sub(lambda m: str(sum(_NAMED[word] for word in m.groups() if word)), said)
    said = re.sub(r"(?<=\d),(?=\d{3}\b)", "", said)
    said = re.sub(r"(?<=\d),(?=\d)", ".", said)
    said = re.sub(r"\bhalf (?:an? )?(?=second|minute|hour)", "0.5 ", said)
    if not re.search(r"\d", said):
        said = re.sub(r"\ban? (?=second|minute|hour)", "1 ", said)
    return re.sub(r"(\d+)( \w+)? and a half", r"\1.5\2", said)


def _figures(said: str) -> list[tuple[float, float]]:
    """Each number with the seconds in its unit, or 0. "1 min 5 s" is one figure."""
    figures: list[tuple[float, float]] = []
    end = 0
    for found in _FIGURE.finditer(said):
        if found["clock"]:
            parts = reversed(found["clock"].split(":"))
            figures.append((sum(float(part) * 60**n for n, part in enumerate(parts)), 1))
            continue
        value, named = float(found["number"]), found["unit"] or ""
        fitting = (s for names, s in _SECONDS_IN.items() if re.fullmatch(names, named))
        scale = 60 if named == "m" else next(fitting, 0)
        continues = re.fullmatch(r",? ?(?:and )?", said[end : found.start()])
        if figures and continues and 0 < scale < figures[-1][1] and "between" not in said:
            larger, its_scale = figures.pop()
            value += larger * its_scale / scale
        figures.append((value, scale))
        end = found.end()
    return figures
