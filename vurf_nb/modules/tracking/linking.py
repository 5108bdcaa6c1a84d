"""Linking sightings from keyframe to keyframe, by where flow carries them and how they look."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.scanning import Keyframe, Sighting
from vurf_nb.modules.tracking.trail import LONGEST_GAP_S, Trail

CONFIDENT = 0.5
_LEAST_AFFINITY = 0.3
_LEAST_WEAK_AFFINITY = 0.6


@dataclass
class _Lead:
    """A trail that may go on, with its latest sighting."""

    trail: Trail
    keyframe: Keyframe
    sighting: Sighting

    def expected(self, now: Keyframe) -> np.ndarray:
        """Two guesses at its box: by flow, and by its speed, for when flow has been misled."""
        velocity, times_s = self.trail.velocity(), self.keyframe.times_s
        return np.array([
            geometry.clipped(geometry.shifted(box, velocity * (now.times_s[0] - since_s)), now.size)
            for box, since_s in [(self.sighting.path[i], times_s[i]) for i in (-1, 0)]
        ])  # fmt: skip

    def follow(self, now: Keyframe, sighting: Sighting) -> None:
        if self.keyframe.times_s[-1] == now.times_s[0]:
            self.trail.extend(self._between(sighting.box))
        self.trail.move(self._own_shift(now, sighting.box) / np.sqrt(geometry.area(sighting.box)))
        self.trail.see(now, sighting)
        self.keyframe, self.sighting = now, sighting

    def _between(self, arrival: np.ndarray) -> np.ndarray:
        """The path that flow gave, bent so that it ends on the next detection."""
        times_s, path = np.array(self.keyframe.times_s), np.array(self.sighting.path)
        share = (times_s - times_s[0]) / (times_s[-1] - times_s[0])
        return np.column_stack([times_s, path + share[:, None] * (arrival - path[-1])])[1:-1]

    def _own_shift(self, now: Keyframe, arrival: np.ndarray) -> np.ndarray:
        shifts = np.array(self.sighting.own_shifts)
        if np.isfinite(shifts).any():
            return np.nanmean(shifts, axis=0) * len(shifts)
        in_picture = geometry.centre(arrival) - geometry.centre(self.sighting.box)
        return in_picture - (now.pan - self.keyframe.pan)


def link(keyframes: Iterable[Keyframe]) -> Iterator[Trail]:
    """Each trail as it ends. Only a confident sighting starts one; a weak one may carry it on."""
    leads: list[_Lead] = []
    for now in keyframes:
        yield from (lead.trail for lead in leads if _is_lost(lead, now))
        leads = [lead for lead in leads if not _is_lost(lead, now)]
        confident = [sighting for sighting in now.sightings if sighting.score >= CONFIDENT]
        weak = [sighting for sighting in now.sightings if sighting.score < CONFIDENT]
        new = _assign(leads, confident, now, _LEAST_AFFINITY)
        _assign(
            [lead for lead in leads if lead.keyframe is not now], weak, now, _LEAST_WEAK_AFFINITY
        )
        for sighting in new:
            leads.append(_Lead(Trail.begin(now), now, sighting))
            leads[-1].trail.see(now, sighting)
    yield from (lead.trail for lead in leads)


def kinship(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """From 0 to 1: how far two sets of label scores agree."""
    shared = sum((score * second.get(label, 0)) ** 0.5 for label, score in first.items())
    return shared / (sum(first.values()) * sum(second.values())) ** 0.5


def _is_lost(lead: _Lead, now: Keyframe) -> bool:
    missed = lead.keyframe.times_s[-1] < now.times_s[0]
    overdue = now.times_s[0] - lead.trail.end_s > LONGEST_GAP_S
    return lead.keyframe.shot != now.shot or (missed and overdue)


def _assign(
    leads: list[_Lead], sightings: list[Sighting], now: Keyframe, least: float
) -> list[Sighting]:
    """Carry leads on with the best pairing overall, and return the sightings left over."""
    from scipy.optimize import linear_sum_assignment

    if not leads or not sightings:
        return sightings
    gains = np.maximum([_affinities(lead, sightings, now) - least for lead in leads], 0)
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    taken = {column: row for row, column in pairs if gains[row, column] > 0}
    for column, row in taken.items():
        leads[row].follow(now, sightings[column])
    return [sighting for column, sighting in enumerate(sightings) if column not in taken]


def _affinities(lead: _Lead, sightings: list[Sighting], now: Keyframe) -> np.ndarray:
    boxes, expected = np.array([s.box for s in sightings]), lead.expected(now)[:, None]
    overlap = geometry.iou(expected, boxes).max(0)
    nearness = np.exp(-(geometry.distance(expected, boxes).min(0) ** 2))
    sameness = np.array([s.look for s in sightings]) @ (lead.trail.look + lead.sighting.look) / 2
    kin = np.array([kinship(lead.trail.votes, s.scores) for s in sightings])
    # A box on the picture's edge grows or shrinks fast as its object enters or leaves.
    on_edge = geometry.edges_touched(lead.sighting.box, now.size).any()
    growth = np.log(geometry.size_ratio(lead.sighting.box, boxes)) * (0.5 if on_edge else 1)
    unseen_s = now.times_s[0] - lead.keyframe.times_s[-1]
    place = (overlap + nearness) / 2 - 0.4 * growth - 0.1 * unseen_s
    return place + 0.8 * (sameness - 0.8) + 0.4 * (kin - 0.75)
