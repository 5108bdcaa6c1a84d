"""Picking trails by how they move, where and when they appear, and what they ride."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.query import Query
from vurf_nb.modules.tracking.trail import Trail
from vurf_nb.support.events import note

_MOVING_REACH = 0.5
_CROSSING_REACH = 2.5
_RIDING_SHARE = 0.4
_EDGES = ("left", "top", "right", "bottom")


def by_motion(trails: Sequence[Trail], motion: str) -> list[Trail]:
    if motion == "still":
        return [trail for trail in trails if trail.reach < _MOVING_REACH]
    least = _CROSSING_REACH if motion == "crossing" else _MOVING_REACH
    return [trail for trail in trails if trail.reach >= least]


def by_entry(trails: Sequence[Trail], edge: str) -> list[Trail]:
    """Those first seen at that edge, or within their own size of it."""

    def enters(trail: Trail) -> bool:
        box = trail.boxes[0]
        grown = box + np.concatenate([-geometry.extent(box), geometry.extent(box)])
        return bool(geometry.edges_touched(grown, trail.picture)[_EDGES.index(edge)])

    return [trail for trail in trails if enters(trail)]


def by_side(trails: Sequence[Trail], query: Query) -> list[Trail]:
    """ "The cup on the left" is the leftmost; "cups on the left" are those in that half."""
    target = {"left": 0.0, "right": 1.0}.get(query.side, 0.5)
    away = {t: abs(geometry.centre(t.boxes)[:, 0].mean() / t.picture[0] - target) for t in trails}
    if query.single:
        return sorted(trails, key=away.__getitem__)[:1]
    return [trail for trail in trails if away[trail] < (1 / 6 if target == 0.5 else 0.5)]


def by_rank(trails: Sequence[Trail], rank: int) -> list[Trail]:
    """The one with that place in the order of appearance; of several level there, the largest."""
    starts_s = sorted((trail.start_s for trail in trails), reverse=rank < 0)
    if abs(rank) > len(starts_s):
        note(f"Only {len(starts_s)} appeared, so there is no number {rank}.")
        return []
    level = [trail for trail in trails if trail.start_s == starts_s[abs(rank) - 1]]
    if len(level) > 1:
        note(f"{len(level)} are first seen at one time, so their order is unknown. One was kept.")
    return [max(level, key=lambda trail: geometry.area(trail.boxes).sum())]


def riders(people: Sequence[Trail], mounts: Sequence[Trail]) -> list[Trail]:
    return [person for person in people if _share_riding(person, mounts) >= _RIDING_SHARE]


def _share_riding(person: Trail, mounts: Sequence[Trail]) -> float:
    times_s = np.array(person.sighted)[:, 0]
    own, riding = person.boxes_at(times_s), np.zeros(len(times_s), bool)
    for mount in mounts:
        if mount.start_s <= person.end_s and mount.end_s >= person.start_s:
            under = mount.boxes_at(times_s)
            middle = geometry.centre(own)
            astride = (under[:, 0] < middle[:, 0]) & (middle[:, 0] < under[:, 2])
            below = (geometry.centre(under)[:, 1] > middle[:, 1]) & (under[:, 1] < own[:, 3])
            riding |= astride & below & (geometry.size_ratio(own, under) < 2.5)
    return float(riding.mean())
