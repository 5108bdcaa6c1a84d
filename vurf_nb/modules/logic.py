"""EVAL, RESULT and WHICH: computing with the results of other steps."""

from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.expression import Expression
from vurf_nb.runtime.registry import module
from vurf_nb.support.absence import Absent
from vurf_nb.support.events import note
from vurf_nb.support.options import words

_ORDINALS = ("first", "second", "third", "fourth")
_EXTREMES = {"most": max, "fewest": min}

Finding = str | float | bool | Absent


@module(name="EVAL")
def evaluate(expr: Expression) -> Any:
    """Arithmetic, comparisons, and/or/not/xor and conditionals over {NAME}s."""
    return expr.evaluate()


@module
def result(var: Any) -> Any:
    """Name the program's result. Without it, the result is the last step's."""
    return var


@module
def which(
    first: Finding,
    second: Finding,
    third: Finding | None = None,
    fourth: Finding | None = None,
    equals: str | float | bool = "yes",
) -> str:
    """Which videos have the value `equals`, given one value for each video.

    For numbers, `equals` may be "most" or "fewest". The answer is worded as "the first", "the
    first and the third", "both", "neither", "all" or "none".
    """
    values = [value for value in (first, second, third, fourth) if value is not None]
    values = [False if isinstance(value, Absent) else value for value in values]
    if isinstance(equals, str) and equals in _EXTREMES:
        if any(isinstance(value, str) for value in values):
            raise VurfError(f'equals="{equals}" needs numbers, such as those of COUNT.')
        hits = [value == _EXTREMES[equals](values) for value in values]
        if all(hits):
            note(f"Every video has the same number, {first}.")
    else:
        hits = [_says(value, equals) for value in values]
    if all(hits):
        return "both" if len(hits) == 2 else "all"
    if not any(hits):
        return "neither" if len(hits) == 2 else "none"
    return " and ".join(f"the {name}" for name, hit in zip(_ORDINALS, hits, strict=False) if hit)


def _says(value: Finding, wanted: Finding) -> bool:
    said, sought = words(str(value)), words(str(wanted))
    if sought not in (["yes"], ["no"]):
        return value == wanted or (bool(sought) and said[: len(sought)] == sought)
    if not isinstance(value, str):  # A count or a truth value: is there any?
        return bool(value) == (sought == ["yes"])
    if said[:1] not in (["yes"], ["no"]):
        note(f"{value!r} is neither yes nor no, so that video is left out.")
    return said[:1] == sought
