"""REPEATS, SHOTS and PAD: events that part a video up, and events made wider."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Annotated

import numpy as np

from vurf_nb.language.literals.times import read_seconds
from vurf_nb.language.signature import Range, ReadBy
from vurf_nb.media.values.events import Event, Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.poses import Poses
from vurf_nb.media.values.series import Series
from vurf_nb.media.values.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.modules.time.extraction import as_events
from vurf_nb.runtime.basis import NO_BASIS, Basis
from vurf_nb.runtime.registry import module
from vurf_nb.support.doubts import Doubted
from vurf_nb.vision.posture.repetitions import box_mover, person_mover, repetitions
from vurf_nb.vision.temporal.cycles import Cycle, find_cycles, in_sets, is_regular
from vurf_nb.vision.temporal.shots import cut_times_s

Seconds = Annotated[float, Range(0)] | Annotated[float, ReadBy(read_seconds)]

_LEAST_DEPTHS = {"°": 20, "dB": 6, "%": 0.5, "": 1, "widths": 0.01, "m": 0.03, "widths/s": 0.01}
"""By unit. Less is the jitter of something that keeps still."""
_LEAST_SHARE_OF_RANGE = 0.2


@module(sentence="the repetitions in {of}", step_name="REPS")
def repeats(of: Poses | Tracks | Series) -> Doubted[Events]:
    """Each cycle of a movement or a curve, such as a squat, from rest back to rest.

    Poses are the surest. One who stands still or walks about has none. A person who is split over
    several tracks keeps the id of the longest.
    """
    if isinstance(of, Series):
        found, name, source = dict(_of_series(of)), of.name, of.video.source.key
    elif isinstance(of, Poses):
        found = {mover.id: cycles for mover, cycles in repetitions(map(person_mover, of.people))}
        name, source = "people", of.source
    else:
        of.require_boxes()
        movers = (box_mover(track, track.label == "person") for track in of)
        found = {mover.id: cycles for mover, cycles in repetitions(movers)}
        name, source = of.query, of.source
    events = [
        Event(round(cycle.start_s, 3), round(cycle.end_s, 3), track_id=track_id)
        for track_id, cycles in found.items()
        for cycle in cycles
    ]
    return Doubted(Events(events, f"repetitions of {name}", source), _doubts(of, found))


def _of_series(series: Series) -> Iterator[tuple[int | None, list[Cycle]]]:
    """Gaps in a curve are bridged, as when a joint is hidden for a moment."""
    ids = np.zeros(len(series)) if series.track_ids is None else series.track_ids
    for track_id, samples in series.rows().groupby(ids):
        times_s, values = samples["start"].to_numpy(), samples["value"].to_numpy(float)
        least = _LEAST_DEPTHS.get(series.unit, 0.1)
        least = max(least, _LEAST_SHARE_OF_RANGE * np.subtract(*np.percentile(values, [98, 2])))
        if cycles := find_cycles(times_s, values, least):
            yield None if series.track_ids is None else int(track_id), cycles


def _doubts(of: Poses | Tracks | Series, found: dict) -> Iterator[str]:
    if len(found) > 1:
        counts = ", ".join(f"{len(cycles)} of track {id}" for id, cycles in list(found.items())[:6])
        yield f"These are the repetitions of {len(found)} tracks together ({counts})."
    sets = [each for cycles in found.values() for each in in_sets(cycles)]
    if any(len(each) > 1 and not is_regular(each, 2) for each in sets):
        yield "The cycles differ much in length or depth, so some may be missed or be other moves."
    if isinstance(of, Poses) and not of:
        yield "Nobody's keypoints were found, so repetitions could not be seen."
    elif isinstance(of, Poses) and not found and _is_fragmented(of):
        yield "Nobody is followed for long, so repetitions may have been cut short and missed."
    elif isinstance(of, Poses) and sum(map(len, sets)) == 1:
        yield "There is only one move there and back, which need not be a repetition."
    if isinstance(of, Tracks) and any(track.label == "person" for track in of):
        yield "A person's box hides many movements. Give REPEATS the result of POSE."


def _is_fragmented(poses: Poses) -> bool:
    starts_s, ends_s = np.transpose([person.times_s[[0, -1]] for person in poses.people])
    return bool(2 * (ends_s - starts_s).max() < ends_s.max() - starts_s.min())


@module(sentence="the shots of {video}", step_name="SHOTS")
def shots(video: Video) -> Events:
    """Each shot, from one cut to the next. A slow fade is no cut."""
    edges_s = [video.start_s, *cut_times_s(video), video.end_s]
    return Events(pairwise(edges_s), "shots", video.source.key)


@module(sentence="{events}[ from {before} s before][ to {after} s after]")
def pad(
    events: Events | Interval | Tracks,
    before: Seconds = 0,
    after: Seconds = 0,
    *,
    basis: Basis = NO_BASIS,
) -> Events:
    """The events, each starting so many seconds earlier and ending so many later."""
    given = as_events(events)
    clips = filter(None, [given.video, *basis.searched])
    ends_s = (clip.source.duration for clip in clips if clip.source.key == given.source)
    last_s = next(ends_s, np.inf)
    wider = [
        replace(
            event,
            start_s=max(0.0, event.start_s - before),
            end_s=max(event.end_s, min(last_s, event.end_s + after)),
        )
        for event in given
    ]
    return replace(given, events=tuple(wider))
