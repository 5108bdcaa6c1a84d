"""Times on fixed grids, so that different clips of one source ask for the same frames."""

import math

from vurf_nb.media.frames import TIME_SLACK_S


def multiples(start_s: float, end_s: float, step_s: float) -> list[float]:
    """The multiples of `step_s` from the start up to the end; failing any, the middle."""
    return [n * step_s for n in _steps(start_s, end_s, step_s)] or [(start_s + end_s) / 2]


def nested(start_s: float, end_s: float, count: int, frame_s: float) -> list[float]:
    """At most `count` multiples of a power of two, no closer together than frames are."""
    if count == 1:
        around = nested(start_s, end_s, 4, frame_s)
        return [around[len(around) // 2]]
    step_s = 2.0 ** math.ceil(math.log2(max(frame_s, (end_s - start_s) / (count + 1))))
    while len(_steps(start_s, end_s, step_s)) > count:
        step_s *= 2
    return multiples(start_s, end_s, step_s)


def _steps(start_s: float, end_s: float, step_s: float) -> range:
    return range(*(math.ceil((edge - TIME_SLACK_S) / step_s) for edge in (start_s, end_s)))
