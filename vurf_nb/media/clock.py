"""The time of day at which footage was filmed, and how fast real time runs in it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.language.literals.measures import read_clock
from vurf_nb.media.segments import Segment
from vurf_nb.media.sources.base import footage_key

NO_CLOCK = (
    "This video does not say when it was filmed, so it has no clock. Give its start, as in "
    'Video(path, clock="14:05") or --clock 14:05.'
)
_DAY_S = 86_400
_NO_DATE = date(1900, 1, 1)


def start_given(clock: str | datetime | time) -> str:
    """As `Source.filmed_at` holds it."""
    if isinstance(clock, datetime | time):
        return clock.isoformat()
    with suppress(ValueError):
        return datetime.fromisoformat(str(clock)).isoformat()
    return read_clock(str(clock)).isoformat()


def clock_at(segments: Sequence[Segment], times_s: np.ndarray) -> list[datetime | time | None]:
    """For times of the clip. Footage that has no date gives times alone."""
    clocks: list[datetime | time | None] = [None] * len(times_s)
    for segment in (each for each in segments if each.source.filmed_at):
        start_s, end_s = segment.clip_span
        rows = np.flatnonzero((times_s >= start_s - 1e-3) & (times_s <= end_s + 1e-3))
        for row, footage_s in zip(rows, segment.to_source(times_s[rows]).tolist(), strict=True):
            moment = _moment(segment, footage_s)
            clocks[row] = moment if "T" in segment.source.filmed_at else moment.time()
    return clocks


def clock_doubts(segments: Sequence[Segment]) -> list[str]:
    """A stamp in UTC does not tell the time of day where it was filmed."""
    stamped = (s.source for s in segments if footage_key(s.source.key) == s.source.key)
    is_utc = any(source.filmed_at.endswith("+00:00") for source in stamped)
    return ["The file's clock is in UTC. For local time, give the start with --clock."] * is_utc


def time_at(segments: Sequence[Segment], clock: time) -> float:
    """The clip's time for a time of day, or the nearest that was filmed."""
    if not all(segment.source.filmed_at for segment in segments):
        raise VideoError(NO_CLOCK)
    ends = [_moment(s, edge_s).time() for s in segments for edge_s in (s.start_s, s.end_s)]
    *filmed_s, wanted_s = (_since_s(ends[0], each) for each in [*ends, clock])
    if wanted_s > (max(filmed_s) + _DAY_S) / 2:  # Nearer to the start than to the end.
        wanted_s -= _DAY_S
    order = np.argsort(filmed_s, kind="stable")
    clip_s = np.ravel([segment.clip_span for segment in segments])
    return float(np.interp(wanted_s, np.array(filmed_s)[order], clip_s[order]))


def pace_at(segments: Sequence[Segment], time_s: float) -> float:
    """Real seconds in a second of the clip. Footage that does not say is taken as it plays."""
    shown = next((each for each in segments if time_s < each.clip_span[1]), segments[-1])
    return 1.0 if shown.source.pace == 1 else shown.source.pace * shown.speed


def _moment(segment: Segment, footage_s: float) -> datetime:
    stated = segment.source.filmed_at
    start = datetime.fromisoformat(stated if "T" in stated else f"{_NO_DATE}T{stated}")
    return start + timedelta(seconds=round(footage_s * segment.source.pace, 3))


def _since_s(start: time, clock: time) -> float:
    elapsed = datetime.combine(_NO_DATE, clock) - datetime.combine(_NO_DATE, start)
    return elapsed.total_seconds() % _DAY_S
