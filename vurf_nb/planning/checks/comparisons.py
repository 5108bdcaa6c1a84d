"""Whether a program compares like with like: a count with a number, and a time with seconds."""

import re
from collections.abc import Iterator

from vurf_nb.language.program import Program
from vurf_nb.support.amounts import in_digits

_COMPARISON = re.compile(r"\{(\w+)\} (?:[<>]=?|==) (\d+(?:\.\d+)?)(?![\d.]| [*/])")
_A_TIME = re.compile(r"\d+(?:\.\d+)?(?= ?(?:s|secs?|seconds?|mins?|minutes?)\b)")


def counts_compared_with_times(program: Program, text: str) -> Iterator[str]:
    """As when "in the first 5 seconds" becomes "fewer than 5 times"."""
    said = in_digits(text)
    times = set(_A_TIME.findall(said)) - set(re.findall(r"\d+(?:\.\d+)?", _A_TIME.sub("", said)))
    counts = {step.target for step in program.statements if step.module == "COUNT"}
    for step in program.statements:
        for name, number in _COMPARISON.findall(str(step.arguments.get("expr", ""))):
            if name in counts and number in times - {"0", "1"}:
                yield f"{number} seconds"
