"""Joining the trails of an object that was hidden, or that left and came back."""

from collections.abc import Callable, Sequence

import numpy as np

from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.portraits import Portraits
from vurf_nb.modules.tracking.trail import Trail
from vurf_nb.modules.tracking.vocabulary import VEHICLES

_DUPLICATE_SHARE = 0.6
_COASTING_S = 1.0
_REMEMBERED = 30
_SAME_COLOURS = 0.85
_SAME_PORTRAIT = 0.9


def without_duplicates(trails: Sequence[Trail]) -> list[Trail]:
    """Drop a trail that spends most of its time on a stronger one: a second box on one object."""
    kept: list[Trail] = []
    spans = np.empty((len(trails), 2))
    for trail in sorted(trails, key=lambda trail: -trail.votes.total()):
        starts, ends = spans[: len(kept)].T
        beside = np.flatnonzero((starts <= trail.end_s) & (ends >= trail.start_s))
        if not beside.size or _covered(trail, [kept[i] for i in beside]) < _DUPLICATE_SHARE:
            spans[len(kept)] = trail.start_s, trail.end_s
            kept.append(trail)
    return kept


def _covered(trail: Trail, stronger: list[Trail]) -> float:
    times_s, scores = np.array(trail.sighted).T
    own, others = trail.boxes_at(times_s), np.array([s.boxes_at(times_s) for s in stronger])
    smaller = np.minimum(geometry.area(own), geometry.area(others))
    nested = geometry.shared_area(own, others) / smaller > 0.85
    # A sure box inside another is a thing in front of it. An unsure one is a part, or a group.
    return float(((geometry.iou(own, others) > 0.6) | (nested & (scores < 0.9))).any(0).mean())


def join_hidden(trails: Sequence[Trail]) -> list[Trail]:
    """Things do not vanish in mid-picture: one that appears there is likely one that was lost."""
    return _join(trails, _hidden_merit)


def join_returns(trails: Sequence[Trail], portraits: Portraits) -> list[Trail]:
    """By looks alone, so never for vehicles: many look the same, and few come back."""
    alike = [pair for pair in _successions(trails) if _may_return(*pair)]
    portraits.of([trail for pair in alike for trail in pair])

    def merit(earlier: Trail, later: Trail) -> float:
        if not _may_return(earlier, later):
            return 0.0
        first, second = portraits.of([earlier, later])
        return float(first @ second) - _SAME_PORTRAIT

    return _join(trails, merit)


def _may_return(earlier: Trail, later: Trail) -> bool:
    vehicle = earlier.votes.most_common(1)[0][0] in VEHICLES
    return not vehicle and float(earlier.look @ later.look) > _SAME_COLOURS


def _hidden_merit(earlier: Trail, later: Trail) -> float:
    gap_s, lost, found = later.start_s - earlier.end_s, earlier.boxes[-1], later.boxes[0]
    if earlier.last.shot != later.first.shot or _leaves(earlier) or _enters(later):
        return 0.0
    coasted_s = min(gap_s, _COASTING_S)
    guesses = [later.first.pan - earlier.last.pan, earlier.velocity() * coasted_s]
    guesses += [later.velocity(at_start=True) * coasted_s, earlier.velocity() * gap_s]
    missed_by = geometry.distance(geometry.shifted(lost, np.array(guesses)), found).min()
    growth = np.log(geometry.size_ratio(lost, found))
    sameness = float(earlier.look @ later.look)
    return float(4 * (sameness - 0.7) - 0.5 * missed_by - 0.5 * growth - 0.1 * np.log1p(gap_s))


def _leaves(trail: Trail) -> bool:
    return _heads_out(trail, trail.boxes[-1], trail.velocity())


def _enters(trail: Trail) -> bool:
    return _heads_out(trail, trail.boxes[0], -trail.velocity(at_start=True))


def _heads_out(trail: Trail, box: np.ndarray, velocity: np.ndarray) -> bool:
    soon = geometry.shifted(box, velocity * 0.5)
    outward = np.concatenate([-velocity, velocity]) > 0.25 * np.sqrt(geometry.area(box))
    return bool((geometry.edges_touched(soon, trail.picture) & outward).any())


def _successions(trails: Sequence[Trail]) -> list[tuple[Trail, Trail]]:
    """Each trail with the last few that ended before it began, so that time stays linear."""
    by_end = sorted(trails, key=lambda trail: trail.end_s)
    ended = np.searchsorted([trail.end_s for trail in by_end], [t.start_s for t in trails])
    return [
        (earlier, later)
        for later, count in zip(trails, ended, strict=True)
        for earlier in by_end[max(0, count - _REMEMBERED) : count]
    ]


def _join(trails: Sequence[Trail], merit: Callable[[Trail, Trail], float]) -> list[Trail]:
    """In order of time, each trail goes on from the free object that it has most merit with."""
    candidates: dict[Trail, list[tuple[float, Trail]]] = {trail: [] for trail in trails}
    for earlier, later in _successions(trails):
        if (worth := merit(earlier, later)) > 0:
            candidates[later].append((worth, earlier))
    objects: dict[Trail, Trail] = {}
    for trail in sorted(trails, key=lambda trail: trail.start_s):
        free = [row for row in candidates[trail] if objects[row[1]].end_s < trail.start_s]
        objects[trail] = objects[max(free, key=lambda row: row[0])[1]] if free else trail
        if free:
            objects[trail].absorb(trail)
    return list(dict.fromkeys(objects.values()))
