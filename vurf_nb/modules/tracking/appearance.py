"""Picking trails by what the grounder sees: a kind of person, or a description."""

from collections.abc import Sequence

import numpy as np

from vurf_nb.modules.tracking.portraits import CLEAR_LOG_ODDS, Portraits
from vurf_nb.modules.tracking.query import Query
from vurf_nb.modules.tracking.trail import Trail
from vurf_nb.modules.tracking.vocabulary import COLOURS
from vurf_nb.support.events import note

_PEOPLE = ("man", "woman", "boy", "girl", "baby")
# "Girl" and "boy" are also said of grown people, so they rule out only the other sex.
_FITTING = {
    "man": ("man",), "woman": ("woman",), "boy": ("boy", "man", "baby"), "baby": ("baby",),
    "girl": ("girl", "woman", "baby"), "child": ("boy", "girl", "baby"), "adult": ("man", "woman"),
}  # fmt: skip


def by_kind(trails: Sequence[Trail], query: Query, portraits: Portraits) -> list[Trail]:
    fitting = _FITTING[query.kind]
    odds = portraits.log_odds(trails, fitting, [kind for kind in _PEOPLE if kind not in fitting])
    return _keep(trails, odds, query.noun, query.single, least=-CLEAR_LOG_ODDS)


def by_description(trails: Sequence[Trail], query: Query, portraits: Portraits) -> list[Trail]:
    """A colour is weighed against the other colours; anything else against the bare noun."""
    words = query.description.split()
    named = {COLOURS[word][0] for word in words if word in COLOURS and word != query.noun}
    others = sorted({colour for (colour,) in COLOURS.values()} - named) if named else []
    rivals = [
        " ".join(other if word in COLOURS and word != query.noun else word for word in words)
        for other in others
    ]
    odds = portraits.log_odds(trails, [query.description], rivals or [query.noun])
    return _keep(trails, odds, query.description, query.single, least=0.0)


def _keep(
    trails: Sequence[Trail], odds: np.ndarray, wanted: str, single: bool, least: float
) -> list[Trail]:
    """Those above `least`. When one object is meant, a clear match or else the best will do."""
    kept, doubtful = odds > least, np.abs(odds) < CLEAR_LOG_ODDS
    if single:
        clear = odds >= CLEAR_LOG_ODDS
        kept = clear if clear.any() else doubtful & (odds == odds.max())
    if not kept.all():
        note(f"{(~kept).sum()} of {len(trails)} tracks did not look like {wanted!r}: left out.")
    if doubtful.any():
        note(
            f"A weak match: it is unclear whether {doubtful.sum()} of {len(trails)} tracks show "
            f"{wanted!r}. Of those, {(doubtful & kept).sum()} were kept."
        )
    return [trail for trail, keep in zip(trails, kept, strict=True) if keep]
