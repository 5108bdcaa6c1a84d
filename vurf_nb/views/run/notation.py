"""A step's value as a user types it, in the widget and after `--set NAME=`."""

import json
import re
from dataclasses import dataclass
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.media.interval import Interval
from vurf_nb.media.tracks import Tracks

_SECONDS = r"\s*(\d+(?:\.\d+)?)\s*s?\s*"
_INTERVAL = re.compile(rf"{_SECONDS}\.\.{_SECONDS}")
_SELECTION = re.compile(r"(keep|drop):((?:\d+(?:,\d+)*)?)")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Selection:
    """Tracks to keep or to drop, which means something only once the step has found them."""

    keep: bool
    ids: tuple[int, ...]

    def of(self, tracks: Tracks) -> Tracks:
        found = [track.id for track in tracks]
        if missing := [id for id in self.ids if id not in found]:
            raise VurfError(f"There is no track {missing[0]}. The step found {found or 'none'}.")
        return tracks.without(*(id for id in found if (id in self.ids) != self.keep))


def read_value(text: str, returns: tuple[type, ...]) -> Any:
    """What `text` means for a step that gives one of `returns`. The interpreter checks its type."""
    if Interval in returns:
        if not (ends := _INTERVAL.fullmatch(text)):
            raise VurfError(f"Write an interval in seconds, as 4.5..6, not {text!r}.")
        return Interval(float(ends[1]), float(ends[2]))
    if Tracks in returns:
        if not (chosen := _SELECTION.fullmatch(text)):
            raise VurfError(f"Choose tracks by number, as keep:1,3 or drop:2, not {text!r}.")
        return Selection(chosen[1] == "keep", tuple(map(int, re.findall(r"\d+", chosen[2]))))
    value = _literal(text)
    return text if returns == (str,) and not isinstance(value, str) else value


def write_value(value: Any) -> str | None:
    """Text that `read_value` reads back, with no single quote or line end; if there is any."""
    if isinstance(value, Interval):
        return f"{_seconds(value.start_s)}..{_seconds(value.end_s)}"
    if isinstance(value, Tracks):
        return f"keep:{','.join(str(track.id) for track in value)}"
    if isinstance(value, str) and re.fullmatch(r"\w[\w .,-]*", value) and _literal(value) == value:
        return value
    if isinstance(value, str | int | float | list):
        try:
            return json.dumps(value, ensure_ascii=not str(value).isprintable()).replace(
                "'", "\\u0027"
            )
        except TypeError:
            return None
    return None


def _seconds(time_s: float) -> str:
    return f"{time_s:.6f}".rstrip("0").rstrip(".")


def _literal(text: str) -> Any:
    if text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, str | int | float | list) else text
