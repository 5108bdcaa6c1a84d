"""Deciding which trails are real objects of a class, with the grounder as a second opinion."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.modules.tracking.portraits import Portraits
from vurf_nb.modules.tracking.scanning import SMALL_PX
from vurf_nb.modules.tracking.trail import LIKELY, Trail
from vurf_nb.modules.tracking.vocabulary import PERSON
from vurf_nb.support.events import note

_SURE_SHARE = 0.7
_POSSIBLE_SHARE = 0.05
_LEGIBLE_PX = 48
_SCENERY = ("wall", "floor", "road", "tree", "building", "shadow", "furniture", "sign")


def _is_sure(trail: Trail, sightings: int) -> bool:
    return trail.sightings_from(1) >= sightings


def of_class(
    trails: Sequence[Trail], labels: Sequence[str], portraits: Portraits, sightings: int
) -> list[Trail]:
    """Where the detector wavers between labels, as from odd angles, the grounder has a say."""
    clear = [trail for trail in trails if trail.share(labels) >= _SURE_SHARE]
    mixed = [t for t in trails if _POSSIBLE_SHARE <= t.share(labels) < _SURE_SHARE]
    lasting = [trail for trail in mixed if _is_sure(trail, sightings) or _lasts(trail)]
    legible = [trail for trail in lasting if trail.longest_side >= _LEGIBLE_PX]
    portraits.of(legible)

    def wins(trail: Trail) -> bool:
        share = trail.share(labels)
        others = {label: votes for label, votes in trail.votes.items() if label not in labels}
        rivals = [label for label in others if others[label] >= max(others.values()) / 3]
        seen = portraits.log_odds([trail], _phrases(labels), rivals)[0] if trail in legible else 0
        return bool(seen + np.log(share / (1 - share)) > 0)

    return clear + [trail for trail in mixed if wins(trail)]


def real(
    trails: Sequence[Trail], labels: Sequence[str], portraits: Portraits, sightings: int
) -> list[Trail]:
    """Those that the detector is sure of, and faint but lasting ones that the grounder confirms."""
    sure = [trail for trail in trails if _is_sure(trail, sightings)]
    faint = [trail for trail in trails if not _is_sure(trail, sightings) and _lasts(trail)]
    legible = [trail for trail in faint if trail.longest_side >= SMALL_PX]
    odds = portraits.log_odds(legible, _phrases(labels), _SCENERY) if legible else np.empty(0)
    confirmed = [trail for trail, chance in zip(legible, odds, strict=True) if chance > 0]
    if doubtful := len(faint) - len(confirmed):
        note(f"Too small or faint to be sure of, and left out: {doubtful} more.")
    return sure + confirmed


def _phrases(labels: Sequence[str]) -> list[str]:
    """Captions seldom say "person", so on its own that word matches people poorly."""
    return [*labels, *(("man", "woman", "person lying down") if PERSON in labels else ())]


def _lasts(trail: Trail) -> bool:
    return trail.sightings_from(LIKELY) >= 3
