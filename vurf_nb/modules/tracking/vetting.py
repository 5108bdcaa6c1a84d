"""Deciding which trails are real objects of a class, with the grounder as a second opinion."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.models.detector import CONFIDENT
from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.portraits import Portraits
from vurf_nb.modules.tracking.trail import Trail

_SURE, _SURE_IF_TINY = 0.9, 0.95
_SURE_SHARE = 0.7
_POSSIBLE_SHARE = 0.05
_LEGIBLE_PX = 48
_SCENERY = ("wall", "floor", "road", "tree", "building", "shadow", "furniture", "sign")


def is_sure(trail: Trail, sightings: int) -> bool:
    least = _SURE if _is_legible(trail) else _SURE_IF_TINY
    return sum(score >= least for _, score in trail.sighted) >= sightings


def of_class(
    trails: Sequence[Trail], labels: Sequence[str], portraits: Portraits, sightings: int
) -> list[Trail]:
    """Where the detector wavers between labels, as from odd angles, the grounder has a say."""
    clear = [trail for trail in trails if trail.share(labels) >= _SURE_SHARE]
    mixed = [t for t in trails if _POSSIBLE_SHARE <= t.share(labels) < _SURE_SHARE]
    legible = [t for t in mixed if _is_legible(t) and (is_sure(t, sightings) or _lasts(t))]
    portraits.of(legible)

    def wins(trail: Trail) -> bool:
        share = trail.share(labels)
        rivals = [label for label, _ in trail.votes.most_common(4) if label not in labels]
        seen = portraits.log_odds([trail], labels, rivals)[0] if trail in legible else 0
        return bool(seen + np.log(share / (1 - share)) > 0)

    return clear + [trail for trail in mixed if wins(trail)]


def real(
    trails: Sequence[Trail], labels: Sequence[str], portraits: Portraits, sightings: int
) -> list[Trail]:
    """Those that the detector is sure of, and faint but lasting ones that the grounder confirms."""
    sure = [trail for trail in trails if is_sure(trail, sightings)]
    faint = [t for t in trails if not is_sure(t, sightings) and _lasts(t) and _is_legible(t)]
    odds = portraits.log_odds(faint, labels, _SCENERY) if faint else []
    return sure + [trail for trail, chance in zip(faint, odds, strict=True) if chance > 0]


def _lasts(trail: Trail) -> bool:
    return sum(score >= CONFIDENT for _, score in trail.sighted) >= 3


def _is_legible(trail: Trail) -> bool:
    return bool(np.sqrt(geometry.area(trail.boxes).max()) >= _LEGIBLE_PX)
