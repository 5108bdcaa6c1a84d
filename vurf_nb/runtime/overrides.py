"""Values that a user puts in place of a step's own, or of the region or line that it is given.

A run's `overrides` have two kinds of key:

- `"SPAN"`: the value of that step, which then does not run.
- `"AREA.region"`, `"PASSES.line"`: an argument of that step, which runs with it in place of the
  one in the program. This is what drawing on the player sets. The value is a `Region` or a `Line`,
  or whatever their `of` reads, such as "0.1,0.2 0.5,0.9". `str` gives that text back, as typed in
  `--set "AREA.region=0.1,0.2 0.5,0.9"`. BLUR's `add` takes `DrawnBoxes` in the same way.

`drawable(signature)` names the arguments that can be drawn. Points are fractions of the frame of
the clip that the step's tracks were found in, `step.arguments["track"].video`, whose `region_at`
places that frame in the source if it is a crop. The shape in force, however it was given, is in
`step.evidence`. A step may have both kinds of override; a new shape outdates tracks kept by hand.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.signature import Signature
from vurf_nb.media.values.drawn_boxes import DrawnBoxes
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.regions import Line, Region
from vurf_nb.media.video import Video
from vurf_nb.runtime.steps import accepts

Drawn = Region | Line | DrawnBoxes


def overridden_step(key: str) -> str:
    return key.partition(".")[0]


def drawable(signature: Signature) -> dict[str, type[Drawn]]:
    """The arguments that take a region, a line or boxes, and which of those."""
    kinds = Region, Line, DrawnBoxes
    return {p.name: kind for p in signature.parameters for kind in kinds if kind in p.types}


def drawn_shape(key: str, value: Any, signature: Signature) -> Drawn:
    """The value of an override such as "AREA.region", whose step has this signature."""
    step, _, argument = key.partition(".")
    kinds = drawable(signature)
    if argument not in kinds:
        settable = " or ".join([step, *(f"{step}.{name}" for name in kinds)])
        raise VurfError(f"{key} cannot be set. Set {settable}, or edit the program.")
    return kinds[argument].of(value)


def drawn_arguments(
    name: str, overrides: Mapping[str, Any], signature: Signature
) -> dict[str, Drawn]:
    """The arguments of the step `name` that the user has replaced."""
    return {
        key.partition(".")[2]: drawn_shape(key, value, signature)
        for key, value in overrides.items()
        if key.startswith(f"{name}.")
    }


def coerce_override(name: str, value: Any, signature: Signature, arguments: dict[str, Any]) -> Any:
    """`value` as the step's type. A pair of seconds is an interval, and a list of them events."""
    if _is_pair(value) and {Interval, Events} & set(signature.returns):
        value = Interval(float(value[0]), float(value[1]))
    if Events in signature.returns and not accepts(signature.returns, value):
        if isinstance(value, Interval):
            value = Events.of(value)
        elif isinstance(value, tuple | list):
            value = Events(value)
    if not accepts(signature.returns, value):
        wanted = " or ".join(kind.__name__ for kind in signature.returns)
        raise VurfError(f"The override of {name} must be {wanted}, not {type(value).__name__}.")
    if not isinstance(value, Interval | Events) or value.source is not None:
        return value
    source = _source_of(arguments)
    if isinstance(value, Events):
        return Events(value, value.query, source, value.curve)
    return replace(value, source=source)


def within_footage(name: str, value: Any, known: Iterable[Any]) -> Any:
    """An interval or events, cut to the clips among `known`. What misses them all is refused."""
    if not isinstance(value, Interval | Events):
        return value
    clips = [v for v in known if isinstance(v, Video) and value.source in (None, v.source.key)]
    if not clips:
        return value
    start_s, end_s = min(clip.start_s for clip in clips), max(clip.end_s for clip in clips)

    def cut(span: Any) -> Any:
        if span.start_s >= end_s or (span.start_s < start_s and span.end_s <= start_s):
            raise VurfError(
                f"{name} cannot be {span.start_s:g} s to {span.end_s:g} s: "
                f"the video runs from {start_s:.1f} s to {end_s:.1f} s."
            )
        return replace(span, start_s=max(span.start_s, start_s), end_s=min(span.end_s, end_s))

    if isinstance(value, Interval):
        return cut(value)
    return Events(map(cut, value), value.query, value.source, value.curve)


def _is_pair(value: Any) -> bool:
    is_two = isinstance(value, tuple | list) and len(value) == 2
    return is_two and all(accepts((float,), end) for end in value)


def _source_of(arguments: dict[str, Any]) -> str | None:
    """The key of the footage that a step works on."""
    for given in (arguments.get("video"), *arguments.values()):
        if isinstance(given, Video):
            return given.source.key
        if isinstance(source := getattr(given, "source", None), str):
            return source
    return None
