"""A step's value as a user types it, in the widget and after `--set NAME=`."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from vurf_nb.errors import VurfError
from vurf_nb.media.values.drawn_boxes import DrawnBoxes
from vurf_nb.media.values.events import Event, Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.regions import Line, Region
from vurf_nb.media.values.tracks import Tracks
from vurf_nb.support.quantities import Quantity

_SECONDS = r"\s*(\d+(?:\.\d+)?)\s*s?\s*"
_INTERVAL = re.compile(rf"{_SECONDS}\.\.{_SECONDS}")
_EVENT = re.compile(rf"{_SECONDS}(?:\.\.{_SECONDS})?(?:#(\d+))?(?::(.*))?")
_QUANTITY = re.compile(r"(-?\d+(?:\.\d+)?) ?(s|widths/s|m/s|km/h|mph)")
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
    if Events in returns and not (Tracks in returns and text.startswith(("keep", "drop"))):
        listed = [] if text.strip() == "none" else text.split(",")
        return Events(map(_event, listed))
    if Tracks in returns:
        if not (chosen := _SELECTION.fullmatch(text)):
            raise VurfError(f"Choose tracks by number, as keep:1,3 or drop:2, not {text!r}.")
        return Selection(chosen[1] == "keep", tuple(map(int, re.findall(r"\d+", chosen[2]))))
    if {float, object} & set(returns) and (amount := _QUANTITY.fullmatch(text)):
        return Quantity(float(amount[1]), amount[2])
    value = _literal(text)
    return text if returns == (str,) and not isinstance(value, str) else value


def write_value(value: Any) -> str | None:
    """Text that `read_value` reads back, with no single quote or line end; if there is any."""
    if isinstance(value, Interval):
        return f"{_seconds(value.start_s)}..{_seconds(value.end_s)}"
    if isinstance(value, Events):
        spelt = (f"{write_value(event)}{about_event(event)}" for event in value)
        return ",".join(spelt) or "none"
    if isinstance(value, Quantity):
        return f"{_seconds(value)}{value.unit}"
    if isinstance(value, Region | Line | DrawnBoxes):
        return str(value)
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


def about_event(event: Event) -> str:
    """What follows an event's times: its track and its label, as "#3:left"."""
    track = "" if event.track_id is None else f"#{event.track_id}"
    return f"{track}:{quote(event.label, safe='')}" if event.label else track


def _event(text: str) -> Event:
    if not (parts := _EVENT.fullmatch(text.strip())):
        raise VurfError(f"Write events in seconds, as 1..2.5,7..9, or write none; not {text!r}.")
    start, end, track, label = parts.groups()
    track_id = None if track is None else int(track)
    return Event(
        float(start), float(end or start), label=label and unquote(label), track_id=track_id
    )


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
