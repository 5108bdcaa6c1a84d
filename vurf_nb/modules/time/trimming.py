"""Cutting a clip by fractions, times, an interval or events."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from math import inf
from typing import Annotated, Any

import numpy as np

from vurf_nb.errors import VurfError
from vurf_nb.language.literals.measures import read_clock
from vurf_nb.language.literals.times import TIME_FORMS, Time, read_time, read_times
from vurf_nb.language.sentences import Phrase, Sentence, Wording
from vurf_nb.language.signature import Range, ReadBy
from vurf_nb.media.clock import time_at
from vurf_nb.media.editing.joining import cut_out, in_turn
from vurf_nb.media.frames import TIME_SLACK_S
from vurf_nb.media.mapping import locate, moment_in
from vurf_nb.media.spans import Span, merged, within, without
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detector
from vurf_nb.modules.editing.parts import outside, spans_of
from vurf_nb.modules.hiding.cover import TrackFps
from vurf_nb.modules.hiding.cuts import CutGuard
from vurf_nb.runtime.basis import NO_BASIS, Basis
from vurf_nb.runtime.registry import module
from vurf_nb.support.absence import NotInVideoError
from vurf_nb.support.events import note
from vurf_nb.support.quantities import SECONDS, Quantity

SHORTEST_CLIP_S = 1.0

Part = Video | Interval | Events | Tracks
Position = Annotated[float | Annotated[Time, ReadBy(read_time)], Range(0, 1)]
Seconds = Annotated[float, Range(0.1)]


def _bounds_make_a_clip(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    if ("interval" in arguments) == ("start" in arguments or "end" in arguments):
        return "TRIM needs an interval, or else start and end.", "Give one of the two."
    start, end = arguments.get("start", 0), arguments.get("end", 1)
    if isinstance(start, str) and isinstance(end, str):
        start_s, end_s = read_time(start).seconds, read_time(end).seconds
        backwards = start_s > end_s and (start_s < 0) == (end_s < 0) and end_s != 0
        backwards &= not arguments.get("clock")  # Midnight may lie between.
    else:
        backwards = isinstance(start, int | float) and isinstance(end, int | float) and start > end
    if backwards:
        return "start is not before end.", "Make start the smaller of the two."
    return None


def _say_trim(step: Wording) -> Phrase:
    if not step["times_of"]:
        return step.part(_say_part(step))
    part = f"{_say_part(step)} of the original"
    return Phrase(part, step.phrase("video").then(f"keeps only {part}"), parts=(part,))


def _say_part(step: Wording) -> str:
    def place(bound: str) -> str:
        value, text = step.values[bound], step[bound]
        if isinstance(value, int | float):
            return f"{value:.0%} of the way"
        return f"{text[1:]} before the end" if text.startswith("-") else text

    start, end = step.values.get("start", 0), step.values.get("end", 1)
    if step["interval"]:
        return step.times("interval")
    if step.values.get("clock"):
        return f"what was filmed{step.fill('[ from {start}][ until {end}]')}"
    if start == 0 and isinstance(end, int | float):
        return f"the first {end:.0%}"
    if end == 1 and isinstance(start, int | float):
        return f"the last {1 - start:.0%}"
    if start == 0:
        counts_back = not isinstance(end, str) or end.startswith("-")
        return f"the part up to {place('end')}" if counts_back else f"the first {end}"
    if end == 1:
        last = step["start"].startswith("-")
        return f"the last {step['start'][1:]}" if last else f"the part from {step['start']} on"
    if start == end:
        return f"the moment at {place('start')}"
    return f"the part from {place('start')} to {place('end')}"


def _say_beside(side: str) -> Sentence:
    return lambda step: step.part(
        f"the {step.fill('[{seconds}s]') or 'part'} {side} {step['interval']}"
    )


@module(rule=_bounds_make_a_clip, sentence=_say_trim)
def trim(
    video: Video,
    start: Position = 0,
    end: Position = 1,
    interval: Interval | Tracks | Events | None = None,
    times_of: Video | None = None,
    clock: bool = False,
    *,
    basis: Basis = NO_BASIS,
    detector: Detector | None = None,
    fps: TrackFps = 3.0,
) -> Video:
    """A part of the video. Numbers are fractions from 0 to 1; strings are times, such as "12s".

    A time may also be "1:05", or "-3s" to count from the end. The same place twice gives the
    second around it. Give `interval` instead of `start` and `end` to keep what GROUND found, or
    the time from when tracked objects appear until they are last seen. Several events are kept
    one after another, as by CONCAT. A bound may also be a result of TIME. With `times_of`, an
    earlier cut of the same footage, `start` and `end` are places in that. With `clock` they are
    times of day, as is a "14:05" that lies beyond the clip's end.
    """
    if interval is not None:
        spans = spans_of(video, interval)
    elif times_of is not None:
        spans = spans_of(video, trim(times_of, start, end, clock=clock))
    elif clock or _are_times_of_day(video, start, end):
        spans = [_clock_bounds_s(video, start, end)]
    else:
        spans = [_bounds_s(video, start, end)]
    if isinstance(interval, Tracks):
        spans = [(spans[0][0], spans[-1][1])]
    # A moment has no frames of its own. A brief event has, and its surroundings are not wanted.
    moment_s, half_s = 1 / video.fps if interval is None else TIME_SLACK_S, SHORTEST_CLIP_S / 2
    widened = merged((a - half_s, b + half_s) if b - a < moment_s else (a, b) for a, b in spans)
    # The events of tracks are kept for their own sake, whoever else comes or goes at their edges.
    of_tracks = isinstance(interval, Events) and all(e.track_id is not None for e in interval)
    guard = CutGuard(video, basis, detector, fps, interval is not None, at_ends=not of_tracks)
    return _kept(guard, widened)


@module(sentence="the place of {time} as a fraction of {video}")
def get_time_index(video: Video, time: Annotated[tuple[Time, ...], ReadBy(read_times)]) -> float:
    """A time such as "01:05" as a fraction of the video, from 0 to 1.

    Of several times, as in "0:03,0:05", the first is used.
    """
    first, *others = time
    if others:
        note(f"Of the times given, the first is used: {first.text}.")
    time_s = _position_s(video, first)
    if time_s > video.duration:
        note(f"{first.text} is past the end, at {video.duration:.1f} s, so the end is used.")
    return min(1.0, time_s / video.duration)


@module(aliases=["TRIMAFTER"], sentence=_say_beside("after"))
def trim_after(
    video: Video,
    interval: Interval | list,
    seconds: Seconds | None = None,
    exact: bool = False,
    *,
    basis: Basis = NO_BASIS,
    detector: Detector | None = None,
    fps: TrackFps = 3.0,
) -> Video:
    """What follows the interval.

    `seconds` keeps only that much. If less than a second follows, the interval is kept too, within
    those `seconds`, unless `exact`. `interval` may also be a list of two fractions.
    """
    event_s, start_s = (max(video.start_s, edge) for edge in _span_s(video, interval))
    guard = CutGuard(video, basis, detector, fps, thorough=False)
    if exact and start_s > video.end_s - 1 / video.fps:
        raise NotInVideoError("Nothing follows the event: it lasts until the clip ends.")
    is_brief = start_s > video.end_s - min(seconds or inf, SHORTEST_CLIP_S)
    if is_brief and not exact and not guard.is_at_track(start_s):
        note("Less than a second follows the interval, so the interval itself is kept too.")
        start_s = max(min(event_s, video.end_s - SHORTEST_CLIP_S), video.end_s - (seconds or inf))
    return _kept(guard, [(start_s, start_s + (seconds or inf))])


@module(aliases=["TRIMBEFORE"], sentence=_say_beside("before"))
def trim_before(
    video: Video,
    interval: Interval | list,
    seconds: Seconds | None = None,
    exact: bool = False,
    *,
    basis: Basis = NO_BASIS,
    detector: Detector | None = None,
    fps: TrackFps = 3.0,
) -> Video:
    """What precedes the interval.

    `seconds` keeps only that much. If less than a second precedes, the interval is kept too, within
    those `seconds`, unless `exact`. `interval` may also be a list of two fractions.
    """
    end_s, event_s = (min(video.end_s, edge) for edge in _span_s(video, interval))
    guard = CutGuard(video, basis, detector, fps, thorough=False)
    if exact and end_s < video.start_s + 1 / video.fps:
        raise NotInVideoError("Nothing precedes the event: the clip begins with it.")
    is_brief = end_s < video.start_s + min(seconds or inf, SHORTEST_CLIP_S)
    if is_brief and not exact and not guard.is_at_track(end_s):
        note("Less than a second precedes the interval, so the interval itself is kept too.")
        end_s = min(max(event_s, video.start_s + SHORTEST_CLIP_S), video.start_s + (seconds or inf))
    return _kept(guard, [(end_s - (seconds or inf), end_s)])


@module(sentence=lambda step: step.part(step.fill("the part between {first} and {second}")))
def trim_between(
    video: Video,
    first: Events | Interval,
    second: Events | Interval,
    *,
    basis: Basis = NO_BASIS,
    detector: Detector | None = None,
    fps: TrackFps = 3.0,
) -> Video:
    """What lies between two events.

    Of several, it is the earliest stretch from one of `first` to the next of `second`, or failing
    that, from one of `second` to the next of `first`.
    """
    ones, others = spans_of(video, first), spans_of(video, second)
    stretches = _stretches(ones, others) or _stretches(others, ones)
    stretches = [(start, end) for start, end in stretches if end - start >= 1 / video.fps]
    if not stretches:
        raise NotInVideoError("Nothing lies between the two events: they touch or overlap.")
    if len(stretches) > 1:
        note(f"Of {len(stretches)} such stretches the first is used. PICK chooses other events.")
    return _kept(CutGuard(video, basis, detector, fps, thorough=False), stretches[:1])


def _stretches(earlier: list[Span], later: list[Span]) -> list[Span]:
    """From an end in `earlier` to the next start in `later`, where no other event intervenes."""
    ends, starts = set(earlier), set(later)
    return [(a[1], b[0]) for a, b in pairwise(sorted(ends | starts)) if a in ends and b in starts]


def _names_one_part(arguments: Mapping[str, Any]) -> tuple[str, str] | None:
    if (arguments.get("part") is None) == (arguments.get("interval") is None):
        return "REMOVE needs a part, or else an interval.", "Give one of the two."
    return None


@module(
    rule=_names_one_part,
    sentence=lambda step: f"removes {step.times('part') or step.times('interval')}",
    step_name="REST",
)
def remove(
    video: Video,
    part: Part | None = None,
    interval: Part | None = None,
    *,
    basis: Basis = NO_BASIS,
    detector: Detector | None = None,
    fps: TrackFps = 3.0,
) -> Video:
    """The video without a part: a clip that TRIM made of it, an interval, or all of some events.

    `part` and `interval` are the same. What lies on either side is joined, as by CONCAT. The time
    in which tracks are in view goes with a margin, and so does any in which they may be.
    """
    part = interval if part is None else part
    if part is None:
        raise VurfError("REMOVE needs a part, or else an interval.")
    cuts = [(start, end) for start, end in spans_of(video, part) if end > start]
    if not cuts:
        raise VurfError("These events are instants, with no time to remove. TRIM a part instead.")
    whole = [(video.start_s, video.end_s)]
    kept = CutGuard(video, basis, detector, fps, keeps_tracks=False).cleared(without(whole, cuts))
    return cut_out(video, without(whole, kept))


def _bounds_s(video: Video, start: float | Time, end: float | Time) -> tuple[float, float]:
    """In the source's time."""
    start_s, end_s = _position_s(video, start), _position_s(video, end)
    if start_s > min(end_s, video.duration):
        raise VurfError(
            f"Nothing lies from {start_s:g} s to {end_s:g} s in a clip of {video.duration:.1f} s. "
            "Start earlier, or for a time of day add clock=True."
        )
    if end_s > video.duration + SHORTEST_CLIP_S / 2:
        note(f"The clip ends at {video.duration:.1f} s, before {end_s:g} s.")
    return video.start_s + start_s, video.start_s + min(end_s, video.duration)


def _are_times_of_day(video: Video, *bounds: float | Time) -> bool:
    """Whether they make sense only so."""
    times = [bound for bound in bounds if isinstance(bound, Time)]
    if not times or any(time.seconds <= video.duration for time in times):
        return False
    with suppress(VurfError):
        moments_s = [time_at(video._segments, read_clock(time.text)) for time in times]
        return len({*moments_s, video.start_s, video.end_s}) > 2 or len(set(moments_s)) > 1
    return False


def _clock_bounds_s(video: Video, start: float | Time, end: float | Time) -> tuple[float, float]:
    start_s, end_s = (
        time_at(video._segments, read_clock(bound.text))
        if isinstance(bound, Time)
        else video.start_s + _position_s(video, bound)
        for bound in (start, end)
    )
    if start_s > end_s or start_s >= video.end_s or end_s <= video.start_s:
        first, last = video._clock_at(np.array([video.start_s, video.end_s]))
        raise VurfError(
            f"Nothing was filmed then: the clip's clock runs from {first:%H:%M:%S} to "
            f"{last:%H:%M:%S}. Phones state UTC. If it is wrong, give the start with --clock."
        )
    return start_s, end_s


def _position_s(video: Video, position: float | Time) -> float:
    if isinstance(position, Quantity):
        if position.unit != SECONDS:
            raise VurfError(f"{position} is not a time. {TIME_FORMS}")
        return max(0.0, moment_in(video, max(0.0, position), position.source) - video.start_s)
    if not isinstance(position, Time):
        return position * video.duration
    time_s = position.seconds
    return time_s if time_s >= 0 else max(0.0, video.duration + time_s)


def _span_s(video: Video, interval: Interval | list) -> tuple[float, float]:
    """In the source's time."""
    if isinstance(interval, Interval):
        return locate(interval, video)
    numbers = [end for end in interval if isinstance(end, int | float)]
    if len(interval) != 2 or len(numbers) != 2 or not 0 <= numbers[0] <= numbers[1] <= 1:
        raise VurfError(f"An interval is two rising fractions from 0 to 1, not {interval}.")
    start_s, end_s = (video.start_s + fraction * video.duration for fraction in numbers)
    return start_s, end_s


def _kept(guard: CutGuard, spans: list[Span]) -> Video:
    video = guard.video
    for start_s, end_s in spans:
        if start_s >= video.end_s or end_s <= video.start_s:
            raise outside(video, start_s, end_s)
    if not (kept := guard.cleared(within(spans, video.start_s, video.end_s))):
        raise NotInVideoError("What is to be left out may be in view for all of that time.")
    return in_turn([video.window(*span) for span in kept])
