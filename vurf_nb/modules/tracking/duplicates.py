"""Second boxes on one object."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.trail import Trail

_DUPLICATE_SHARE = 0.6


def without_duplicates(trails: Sequence[Trail]) -> list[Trail]:
    """Drop each trail that spends most of its time on a stronger one."""
    kept: list[Trail] = []
    spans = np.empty((len(trails), 2))
    for trail in sorted(trails, key=lambda trail: -trail.votes.total()):
        starts_s, ends_s = spans[: len(kept)].T
        beside = np.flatnonzero((starts_s <= trail.end_s) & (ends_s >= trail.start_s))
        if not beside.size or _covered(trail, [kept[i] for i in beside]) < _DUPLICATE_SHARE:
            spans[len(kept)] = trail.start_s, trail.end_s
            kept.append(trail)
    return kept


def _covered(trail: Trail, stronger: list[Trail]) -> float:
    times_s, scores = np.array(trail.sighted).T
    own, covered = trail.boxes_at(times_s), np.zeros(len(times_s), bool)
    for other in (rival.boxes_at(times_s) for rival in stronger):
        # A sure box inside another is a thing in front of it. An unsure one is a part, or a group.
        nested = (geometry.nesting(own, other) > 0.85) & (scores < 0.9)
        covered |= nested | (geometry.iou(own, other) > 0.6)
    return float(covered.mean())
