"""Directions of motion in the picture, and the many ways in which people word them."""

import re
from enum import StrEnum
from typing import Any

from vurf_nb.support.codec import storable


@storable
class Direction(StrEnum):
    """Which way something moves, as the viewer sees it. It is a text, such as "left"."""

    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"
    TOWARDS = "towards the camera"
    AWAY = "away from the camera"
    FORWARD = "forward"
    BACKWARD = "backward"
    STILL = "not moving"

    def __repr__(self) -> str:
        return repr(self.value)

    def to_data(self) -> dict[str, Any]:
        return {"value": self.value}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Direction":
        return cls(data["value"])


_SIDES = {
    Direction.LEFT: r"left(?:wards?)?",
    Direction.RIGHT: r"right(?:wards?)?",
    Direction.UP: r"up(?:wards?)?|top|above",
    Direction.DOWN: r"down(?:wards?)?|bottom|below",
    Direction.FORWARD: r"forwards?|ahead",
    Direction.BACKWARD: r"backwards?|revers(?:e|es|ing)",
}
_OPPOSITES = {
    one: other
    for pair in zip(list(_SIDES)[::2], list(_SIDES)[1::2], strict=True)
    for one, other in (pair, pair[::-1])
}
_VIEWER = r"(?:the )?(?:camera|viewer|lens|us)"
_WITHOUT_SIDE = {
    Direction.TOWARDS: rf"(?:towards?|to|at) {_VIEWER}|^towards?$|closer|nearer|approach\w*",
    Direction.AWAY: rf"away|from {_VIEWER}|reced\w+|farther|further",
}
_STILL = re.compile(
    r"\b(?:(?:not|\w+n t|never) (?:mov\w+|go\w*)|no (?:motion|movement|direction)|still|"
    r"stationary|static|motionless|standstill|nowhere|in place|stays? put)\b"
)


def direction_in(text: str) -> Direction | None:
    """The one direction that a text states: "from left to right" and "rightwards" are RIGHT."""
    said = " ".join(
        re.findall(r"[a-z]+", text.casefold().replace("→", " to ").replace(">", " to "))
    )
    if _STILL.search(said):
        return Direction.STILL
    if re.search(r"\b(?:not|never|neither|\w+n t)\b", said):
        return None
    found = set()
    for side, names in _SIDES.items():
        for named in re.finditer(rf"\b(from (?:the )?)?(?:{names})\b((?: side)? to\b)?", said):
            goal = re.search(rf"\b(?:{_SIDES[_OPPOSITES[side]]})\b", said[named.end() :])
            is_origin = named[1] or (named[2] and goal)
            found.add(_OPPOSITES[side] if is_origin else side)
    in_depth = {way for way, names in _WITHOUT_SIDE.items() if re.search(rf"\b(?:{names})\b", said)}
    found = found or in_depth
    return found.pop() if len(found) == 1 else None
