"""Regions and lines in a picture, and the text that stands for them.

Points are (x, y) in fractions of the displayed frame, from its top left corner. As text they are
written "0.1,0.2 0.5,0.9", which `str` gives and `of` reads.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from vurf_nb.errors import VurfError
from vurf_nb.support.codec import storable

Point = tuple[float, float]

_DECIMALS = 4
_NUMBER = r"(-?(?:\d+(?:\.\d+)?|\.\d+)) ?(%?)"
_ONLY_NUMBERS = re.compile(r"[-\d.%,;()\[\]\s]*")
_FILLERS = {"the", "a", "of", "in", "on", "at", "side", "hand", "part", "area", "line"}
_FILLERS |= {"frame", "picture", "image", "screen", "video", "view"}
_SYNONYMS = {"upper": "top", "lower": "bottom", "quadrant": "quarter", "fourth": "quarter"}
_SYNONYMS |= dict.fromkeys(("centre", "center", "central", "midline", "halfway"), "middle")
_SIDES = (("left", "right"), ("top", "bottom"))
_SHARES = {"half": 1 / 2, "third": 1 / 3, "two thirds": 2 / 3, "quarter": 1 / 4}
_SHARES |= {"three quarters": 3 / 4, "fifth": 1 / 5}


@dataclass(frozen=True)
class _Shape:
    points: tuple[Point, ...]

    def __post_init__(self) -> None:
        numbers = _numbers(self.points)
        if outside := [number for number in numbers if not 0 <= number <= 1]:
            raise VurfError(
                f"A point is in fractions of the frame, from 0 to 1, not {outside[0]:g}. Divide "
                "pixels by the frame's width and height."
            )
        if len(numbers) % 2:
            raise VurfError(f"Each point needs an x and a y, but there are {len(numbers)} numbers.")
        rounded = [round(number, _DECIMALS) + 0.0 for number in numbers]
        vars(self)["points"] = tuple(zip(rounded[::2], rounded[1::2], strict=True))

    def __str__(self) -> str:
        return " ".join(f"{x:g},{y:g}" for x, y in self.points)


@storable
@dataclass(frozen=True)
class Region(_Shape):
    """A polygon. Two points are the opposite corners of a rectangle, and become its four."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.points) == 2:
            (left, top), (right, bottom) = self.points
            vars(self)["points"] = (left, top), (right, top), (right, bottom), (left, bottom)
        corners = np.array(self.points)
        if len(corners) < 3 or np.linalg.matrix_rank(corners - corners[0], tol=1e-9) < 2:
            raise VurfError(
                f"The region {str(self)!r} has no area. Give two opposite corners, as "
                '"0.1,0.2 0.5,0.9", or three or more points round it.'
            )

    @classmethod
    def of(cls, given: Any) -> Self:
        """From a name such as "the left half", or from points as text or as numbers."""
        if isinstance(given, cls):
            return given
        if not isinstance(given, str) or _ONLY_NUMBERS.fullmatch(given):
            return cls(given)
        if corners := _named_corners(_words(given)):
            return cls(corners)
        raise VurfError(
            f'{given!r} is not a part of the picture. Name one, as "left half", "bottom third" or '
            '"top right"; give points in fractions of the frame, as "0.1,0.2 0.5,0.9"; draw it on '
            "the player; or TRACK the thing and give its tracks."
        )


@storable
@dataclass(frozen=True)
class Line(_Shape):
    """A straight line between two points. It reaches no farther than they do."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.points) != 2 or self.points[0] == self.points[1]:
            raise VurfError(f'A line needs two different ends, as "0.5,0 0.5,1", not "{self}".')

    @classmethod
    def of(cls, given: Any, horizontal: bool = False) -> Self:
        """From a name such as "the middle" or "y=0.7", or from its ends as text or as numbers.

        `horizontal` says which way "the middle" runs, if the name does not.
        """
        if isinstance(given, cls):
            return given
        if not isinstance(given, str) or _ONLY_NUMBERS.fullmatch(given):
            return cls(given)
        if place := _named_place(_words(given), horizontal):
            axis, at = place
            return cls(((0, at), (1, at)) if axis else ((at, 0), (at, 1)))
        raise VurfError(
            f'{given!r} is not a line in the picture. Name one, as "middle", "horizontal middle" '
            'or "x=0.3"; give its ends in fractions of the frame, as "0.2,0.9 0.6,0.5"; or draw '
            "it on the player."
        )


def _numbers(given: Any) -> list[float]:
    if isinstance(given, str) and _ONLY_NUMBERS.fullmatch(given):
        found = re.findall(_NUMBER, given)
        return [float(figure) / (100 if percent else 1) for figure, percent in found]
    if isinstance(given, Real) and not isinstance(given, bool):
        return [float(given)]
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [number for item in given for number in _numbers(item)]
    raise VurfError(f"Points are made of numbers, not of {type(given).__name__} ({given}).")


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|(?:(?<!\w)-)?[\d.]*\d ?%?", name.casefold())
    return [_SYNONYMS.get(word, word) for word in words if word not in _FILLERS]


def _share(words: list[str]) -> float | None:
    said = " ".join(words)
    return _numbers(said)[0] if re.fullmatch(_NUMBER, said) else _SHARES.get(said)


def _named_corners(words: list[str]) -> tuple[Point, Point] | None:
    if words in (["whole"], ["entire"], ["full"], ["everywhere"]):
        return (0, 0), (1, 1)
    sides = [[word for word in words if word in pair] for pair in _SIDES]
    rest = [word for word in words if word not in ("middle", *_SIDES[0], *_SIDES[1])]
    if all(sides) and rest in (["quarter"], ["corner"]):
        rest = []
    share = _share(rest)
    if (rest and share is None) or len(rest) == len(words) or max(map(len, sides)) > 1:
        return None
    spans: list[Point] = []
    middle = "middle" in words
    for named, (first, _) in zip(sides, _SIDES, strict=True):
        if named:
            reach = share or 1 / 2
            spans.append((0, reach) if named == [first] else (1 - reach, 1))
        elif middle:
            half_width, middle = (share or 1 / 3) / 2, False
            spans.append((0.5 - half_width, 0.5 + half_width))
        else:
            spans.append((0, 1))
    (left, right), (top, bottom) = spans
    return (left, top), (right, bottom)


def _named_place(words: list[str], horizontal: bool) -> tuple[int, float] | None:
    """The axis along which the line is placed, 0 for x, and where."""
    axes = {"x": 0, "vertical": 0, "y": 1, "horizontal": 1}
    named = [axes[word] for word in words if word in axes]
    rest = [word for word in words if word not in axes]
    if len(named) > 1:
        return None
    if rest == ["middle"] or (named and not rest):
        return named[0] if named else int(horizontal), 0.5
    if named and (at := _share(rest)) is not None:
        return named[0], at
    for axis, (first, last) in enumerate(_SIDES):
        if rest[:1] in ([first], [last]) and named in ([], [axis]) and (at := _share(rest[1:])):
            return axis, at if rest[0] == first else 1 - at
    return None
