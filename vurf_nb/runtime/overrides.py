"""Values that a user puts in place of a step's own."""

from dataclasses import replace
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.signature import Signature
from vurf_nb.media.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.runtime.steps import accepts


def coerce_override(name: str, value: Any, signature: Signature, arguments: dict[str, Any]) -> Any:
    """`value` as the step's type. A pair of seconds is an interval in the step's video."""
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    if Interval in signature.returns and is_pair and all(accepts((float,), end) for end in value):
        value = Interval(float(value[0]), float(value[1]))
    if not accepts(signature.returns, value):
        wanted = " or ".join(kind.__name__ for kind in signature.returns)
        raise VurfError(f"The override of {name} must be {wanted}, not {type(value).__name__}.")
    video = arguments.get("video")
    if isinstance(value, Interval) and value.source is None and isinstance(video, Video):
        return replace(value, source=video.source.key)
    return value
