"""Whether a program cuts at the share of the video that is named, such as "the last third"."""

import re
from collections.abc import Iterator

from vurf_nb.language.program import Program

_SIZES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}
_PLACES = {"first": 0, "opening": 0, "second": 1, "third": 2, "last": -1, "final": -1}
_SHARE = re.compile(
    rf"\b({'|'.join(_PLACES)}|middle) (?:({'|'.join(_SIZES)})\b(?![- ](?:an? )?(?:sec|min|hour))"
    r"(?! of (?:the|his|her|an?) (?!video|clip|film|footage|recording))"
    r"|(\d+(?:\.\d+)?) ?(?:%|percent))"
)
_MIDDLE_LENGTH = re.compile(r"\b(?:middle|central) \w+ ?(?:s|secs?|seconds?|minutes?)\b")
_SLACK = 0.011


def missed_shares(program: Program, text: str) -> Iterator[str]:
    """The shares in the lower-case `text` at whose edges no TRIM cuts. Either side may be kept."""
    trims = [step.arguments for step in program.statements if step.module == "TRIM"]
    bounds = [trim[bound] for trim in trims for bound in ("start", "end") if bound in trim]
    if not bounds or not all(isinstance(bound, int | float | str) for bound in bounds):
        return
    cuts = [bound for bound in bounds if isinstance(bound, int | float)]
    shares = list(_SHARE.finditer(text))
    edges = [_edges(*found.groups()) for found in shares]
    for found, own in zip(shares, edges, strict=True):
        if not all(any(abs(edge - cut) < _SLACK for cut in cuts) for edge in own):
            yield found[0]
    named = [0, 1, *(edge for own in edges for edge in own)]
    if len(trims) == len(shares) == 1 and any(
        min(abs(c - e) for e in named) > _SLACK for c in cuts
    ):
        yield shares[0][0]
    yield from _MIDDLE_LENGTH.findall(text)  # Stated bounds cannot centre a length.


def _edges(place: str, part: str | None, percent: str | None) -> list[float]:
    """Those that lie within the video."""
    size = _SIZES[part] if part else float(percent or 0) / 100
    if place == "middle":
        start = (1 - size) / 2
    else:
        start = 1 - size if _PLACES[place] < 0 else _PLACES[place] * size
    return [edge for edge in (start, start + size) if _SLACK < edge < 1 - _SLACK]
