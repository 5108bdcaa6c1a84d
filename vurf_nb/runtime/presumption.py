"""What a question's options take for granted, and what that settles about a weak search."""

from collections.abc import Sequence
from dataclasses import replace

from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.runtime.record import Step
from vurf_nb.support.absence import denies_premise, option_for_absence
from vurf_nb.support.options import match_value


def presumed(step: Step, options: Sequence[str]) -> Step:
    """If no option lets the event be absent, a search that nearly found it takes that match."""
    near = [item for item in step.evidence if isinstance(item, Interval) and not item.found]
    if not (options and near and isinstance(step.value, Events) and not step.value):
        return step
    empty = step.value
    if (option_for_absence(empty.query, options), match_value(False, options)) != (None, None):
        return step
    told = f'The match for "{empty.query}" is weak. It is used, since the options presume it.'
    events = Events(near, empty.query, empty.source, empty.curve)
    return replace(step, value=events, evidence=(), notes=(*step.notes, told))


def still_open(options: list[str], earlier: Sequence[Step]) -> list[str]:
    """The options, less "that is not in the video" once the event in question has been found."""
    searches = [step.value for step in earlier if step.module in ("GROUND", "FIND")]
    found = searches and all(isinstance(v, Events | Interval) and Events.of(v) for v in searches)
    rest = [option for option in options if not denies_premise(option)]
    return rest if found and len(rest) > 1 else options
