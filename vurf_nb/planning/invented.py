"""The functions that a model invented, each with a skeleton for making it a real module."""

import keyword
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import vurf_nb
from vurf_nb.language.checker import find_signature
from vurf_nb.language.parser import parse_leniently
from vurf_nb.language.program import Name, Statement
from vurf_nb.language.signature import Signature

Hints = dict[str, str]


@dataclass(frozen=True)
class InventedFunction:
    """`calls` has one line for each use. `skeleton` is Python that defines it as a module."""

    name: str
    calls: tuple[str, ...]
    skeleton: str


def invented_functions(
    programs: Iterable[str], signatures: Mapping[str, Signature]
) -> list[InventedFunction]:
    """The most used first."""
    uses: dict[str, list[tuple[Statement, Hints]]] = defaultdict(list)
    for text in programs:
        known: Hints = {}
        for step in parse_leniently(text)[0].statements:
            if signature := find_signature(step.module, signatures):
                known[step.target] = _hint_for_class(signature.returns[0])
            else:
                uses[step.module.upper()].append((step, _parameters(step, known)))
    return [
        InventedFunction(
            name, tuple(str(step) for step, _ in calls), _skeleton(name, [h for _, h in calls])
        )
        for name, calls in sorted(uses.items(), key=lambda item: (-len(item[1]), item[0]))
    ]


def _parameters(step: Statement, known: Hints) -> Hints:
    unnamed = {
        value.id.lower() if isinstance(value, Name) else f"value{place}": value
        for place, value in enumerate(step.positional, 1)
    }
    arguments = (unnamed | step.arguments).items()
    return {_python_name(name): _hint(value, known) for name, value in arguments}


def _hint(value: Any, known: Hints) -> str:
    if not isinstance(value, Name):
        return _hint_for_class(type(value))
    return known.get(value.id, "vurf.Video" if value.id.upper().startswith("VIDEO") else "object")


def _hint_for_class(kind: type) -> str:
    if kind in (str, int, float, bool, list):
        return kind.__name__
    return f"vurf.{kind.__name__}" if kind.__name__ in vurf_nb.__all__ else "object"


def _python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name == "vurf" else name


def _skeleton(name: str, uses: list[Hints]) -> str:
    """An argument that some calls leave out is optional."""
    required, optional = [], []
    for parameter in dict.fromkeys(parameter for use in uses for parameter in use):
        hints = [use[parameter] for use in uses if parameter in use]
        declared = f"{parameter}: {Counter(hints).most_common(1)[0][0]}"
        if len(hints) == len(uses):
            required.append(declared)
        else:
            optional.append(f"{declared} | None = None")
    return (
        "import vurf_nb as vurf\n\n\n"
        f'@vurf.module(name="{name}")\n'
        f"def {_python_name(name.lower())}({', '.join(required + optional)}) -> str:\n"
        f'    """{name.replace("_", " ").strip().capitalize()}. Say here what it gives."""\n'
        f'    raise NotImplementedError("Write the body of {name}.")\n'
    )
