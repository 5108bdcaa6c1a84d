"""Cutting a clip by fractions, times or an interval."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from vurf_nb.errors import VurfError
from vurf_nb.language.signature import Range
from vurf_nb.media.interval import Interval
from vurf_nb.media.sources.joined import join
from vurf_nb.media.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.runtime.registry import module
from vurf_nb.support.events import note

SHORTEST_CLIP_S = 1.0

Position = Annotated[float | str, Range(0, 1)]
Seconds = Annotated[float, Range(0.1)]

_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:\.\d+)?)")
_WITH_UNITS = re.compile(
    r"(?:(\d+(?:\.\d+)?)h(?:ours?)?)?(?:(\d+(?:\.\d+)?)m(?:ins?|inutes?)?)?"
    r"(?:(\d+(?:\.\d+)?)s(?:ecs?|econds?)?)?"
)
_TIME_FORMS = 'Write a time as "12s" or "1:05", or as "-3s" to count from the end.'


def parse_time_s(text: str) -> float | None:
    """Seconds, negative when counted from the end. None if `text` is no time."""
    compact = "".join(text.lower().split())
    unsigned = compact.removeprefix("-")
    parts = _CLOCK.fullmatch(unsigned) or _WITH_UNITS.fullmatch(unsigned)
    if not parts or not unsigned:
        return None
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return (3600 * hours + 60 * minutes + seconds) * (1 if compact == unsigned else -1)


def _times_are_readable(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    for name, value in arguments.items():
        if (
            name in ("start", "end", "time")
            and isinstance(value, str)
            and parse_time_s(value) is None
        ):
            return f"{name}={value!r} is not a time.", _TIME_FORMS
    return None


def _bounds_make_a_clip(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    if ("interval" in arguments) == ("start" in arguments or "end" in arguments):
        return "TRIM needs an interval, or else start and end.", "Give one of the two."
    start, end = arguments.get("start", 0), arguments.get("end", 1)
    if isinstance(start, str) and isinstance(end, str):
        start_s, end_s = parse_time_s(start) or 0, parse_time_s(end) or 0
        backwards = start_s > end_s and (start_s < 0) == (end_s < 0) and end_s != 0
    else:
        backwards = isinstance(start, int | float) and isinstance(end, int | float) and start >= end
    if backwards:
        return "start is not before end.", "Make start the smaller of the two."
    return _times_are_readable(arguments)


@module(rule=_bounds_make_a_clip)
def trim(
    video: Video, start: Position = 0, end: Position = 1, interval: Interval | Tracks | None = None
) -> Video:
    """A part of the video. Numbers are fractions from 0 to 1; strings are times, such as "12s".

    A time may also be "1:05", or "-3s" to count from the end. The same time twice gives the
    second around it. Give `interval` instead of `start` and `end` to keep what GROUND found, or
    the time from when tracked objects appear until they are last seen.
    """
    if isinstance(interval, Tracks):
        interval = _time_in_view(interval)
    start_s, end_s = _span_s(video, interval) if interval else _bounds_s(video, start, end)
    if end_s - start_s < 1 / video.fps:  # A moment has no frames of its own.
        start_s, end_s = start_s - SHORTEST_CLIP_S / 2, end_s + SHORTEST_CLIP_S / 2
    return _window(video, start_s, end_s)


@module(rule=_times_are_readable)
def get_time_index(video: Video, time: str) -> float:
    """A time such as "01:05" as a fraction of the video, from 0 to 1."""
    time_s = _position_s(video, time)
    if time_s > video.duration:
        note(f"{time} is past the end, at {video.duration:.1f} s, so the end is used.")
    return min(1.0, time_s / video.duration)


@module(aliases=["TRIMAFTER"])
def trim_after(video: Video, interval: Interval | list, seconds: Seconds | None = None) -> Video:
    """What follows the interval.

    `seconds` keeps only that much. The clip is never empty: if less than a second follows, the
    interval is kept too. `interval` may also be a list of two fractions.
    """
    event_s, start_s = (max(video.start_s, edge) for edge in _span_s(video, interval))
    if start_s > video.end_s - SHORTEST_CLIP_S:
        note("Less than a second follows the interval, so the interval itself is kept too.")
        start_s = min(event_s, video.end_s - SHORTEST_CLIP_S)
    return _window(video, start_s, start_s + (seconds or video.duration + SHORTEST_CLIP_S))


@module(aliases=["TRIMBEFORE"])
def trim_before(video: Video, interval: Interval | list, seconds: Seconds | None = None) -> Video:
    """What precedes the interval.

    `seconds` keeps only that much. The clip is never empty: if less than a second precedes, the
    interval is kept too. `interval` may also be a list of two fractions.
    """
    end_s, event_s = (min(video.end_s, edge) for edge in _span_s(video, interval))
    if end_s < video.start_s + SHORTEST_CLIP_S:
        note("Less than a second precedes the interval, so the interval itself is kept too.")
        end_s = max(event_s, video.start_s + SHORTEST_CLIP_S)
    return _window(video, end_s - (seconds or video.duration + SHORTEST_CLIP_S), end_s)


@module
def remove(video: Video, part: Video | Interval) -> Video:
    """The video without a part: a clip that TRIM made of it, or an interval that GROUND found.

    What lies on either side of a part in the middle is joined, as by CONCAT.
    """
    if isinstance(part, Video):
        part = Interval(part.start_s, part.end_s, part.source.key)
    cut = _window(video, *_span_s(video, part))
    sides = (video.start_s, cut.start_s), (cut.end_s, video.end_s)
    kept = [video.window(start, end) for start, end in sides if end - start >= 0.5 / video.fps]
    if not kept:
        raise VurfError(
            f"The part to remove is the whole clip, of {video.duration:.1f} s. Choose less."
        )
    return kept[0] if len(kept) == 1 else Video(join(kept))


def _time_in_view(tracks: Tracks) -> Interval:
    if not tracks:
        raise VurfError(f"There is no track of {tracks.query!r}, so there is no time to keep.")
    ends_s = [float(track.times_s[end]) for track in tracks for end in (0, -1)]
    return Interval(min(ends_s), max(ends_s), tracks.source)


def _bounds_s(video: Video, start: float | str, end: float | str) -> tuple[float, float]:
    """In the source's time."""
    start_s, end_s = _position_s(video, start), _position_s(video, end)
    if start_s > min(end_s, video.duration):
        raise VurfError(
            f"Nothing lies from {start_s:g} s to {end_s:g} s in a clip of {video.duration:.1f} s. "
            "Start earlier."
        )
    if end_s > video.duration + SHORTEST_CLIP_S / 2:
        note(f"The clip ends at {video.duration:.1f} s, before {end_s:g} s.")
    return video.start_s + start_s, video.start_s + min(end_s, video.duration)


def _position_s(video: Video, position: float | str) -> float:
    if not isinstance(position, str):
        return position * video.duration
    time_s = parse_time_s(position)
    if time_s is None:
        raise VurfError(f"{position!r} is not a time. {_TIME_FORMS}")
    return time_s if time_s >= 0 else max(0.0, video.duration + time_s)


def _span_s(video: Video, interval: Interval | list) -> tuple[float, float]:
    """In the source's time."""
    if isinstance(interval, Interval):
        if not interval.found:
            note("The event was not found, so this cut is at a guess.")
        return video.locate(interval)
    numbers = [end for end in interval if isinstance(end, int | float)]
    if len(interval) != 2 or len(numbers) != 2 or not 0 <= numbers[0] <= numbers[1] <= 1:
        raise VurfError(f"An interval is two rising fractions from 0 to 1, not {interval}.")
    start_s, end_s = (video.start_s + fraction * video.duration for fraction in numbers)
    return start_s, end_s


def _window(video: Video, start_s: float, end_s: float) -> Video:
    if start_s >= video.end_s or end_s <= video.start_s:
        raise VurfError(
            f"The interval, {start_s:.1f} s to {end_s:.1f} s, lies outside the clip, which runs "
            f"from {video.start_s:.1f} s to {video.end_s:.1f} s."
        )
    return video.window(max(start_s, video.start_s), min(end_s, video.end_s))
