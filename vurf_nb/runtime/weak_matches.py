"""Refuses an edit that would rest on a doubtful search, and says how to go on."""

from collections.abc import Iterable

from vurf_nb.errors import VurfError
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.evidence import WeakMatch
from vurf_nb.media.values.interval import Interval
from vurf_nb.runtime.record import Step

_MOST_LISTED = 8


def require_sure_matches(earlier: Iterable[Step]) -> None:
    """A step that the user has set has no evidence, so it passes."""
    for step in earlier:
        weak = [item for item in step.evidence if isinstance(item, WeakMatch)]
        if not weak:
            continue
        events = Events.of(step.value) if isinstance(step.value, Events | Interval) else Events()
        spans = ",".join(f"{event.start_s:.2f}..{event.end_s:.2f}" for event in events)
        flag = f", or add --set {step.name}={spans}" if 0 < len(events) <= _MOST_LISTED else ""
        raise VurfError(
            f'The match for "{weak[0].query}" is too weak to edit by, so no clip was made. Check '
            f"{step.name}. If it is right, drag its edge on the timeline{flag}."
        )
