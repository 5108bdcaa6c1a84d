"""The functions that a model invented, each with a skeleton for making it a real module."""

import keyword
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import mode
from typing import Any

import vurf_nb
from vurf_nb.language.arguments import bind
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


@dataclass(frozen=True)
class _Use:
    call: str
    parameters: Hints
    returns: str


def invented_functions(
    programs: Iterable[str], signatures: Mapping[str, Signature]
) -> list[InventedFunction]:
    """The most used first."""
    uses: dict[str, list[_Use]] = defaultdict(list)
    for text in programs:
        steps = parse_leniently(text)[0].statements
        known = _known_hints(steps, signatures)
        for step in (step for step in steps if not find_signature(step.module, signatures)):
            returns = known.get(step.target, "str" if step is steps[-1] else "object")
            uses[step.module.upper()].append(_Use(str(step), _parameters(step, known), returns))
    return [
        InventedFunction(name, tuple(use.call for use in calls), _skeleton(name, calls))
        for name, calls in sorted(uses.items(), key=lambda item: (-len(item[1]), item[0]))
    ]


def _known_hints(steps: Iterable[Statement], signatures: Mapping[str, Signature]) -> Hints:
    """The types of the names that real modules give or take."""
    known: Hints = {}
    for step in steps:
        if signature := find_signature(step.module, signatures):
            arguments = bind(step, signature)[0]
            for parameter in signature.parameters:
                if isinstance(value := arguments.get(parameter.name), Name):
                    known.setdefault(value.id, _hint_for_class(parameter.types[0]))
            known[step.target] = _hint_for_class(signature.returns[0])
    return known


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


def _skeleton(name: str, uses: list[_Use]) -> str:
    """An argument that some calls leave out is optional."""
    required, optional = [], []
    for parameter in dict.fromkeys(parameter for use in uses for parameter in use.parameters):
        hints = [use.parameters[parameter] for use in uses if parameter in use.parameters]
        declared = f"{parameter}: {mode(hints)}"
        if len(hints) == len(uses):
            required.append(declared)
        else:
            optional.append(f"{declared} | None = None")
    returns = mode([use.returns for use in uses if use.returns != "object"] or ["object"])
    return (
        "import vurf_nb as vurf\n\n\n"
        f'@vurf.module(name="{name}")\n'
        f"def {_python_name(name.lower())}({', '.join(required + optional)}) -> {returns}:\n"
        f'    """{name.replace("_", " ").strip().capitalize()}. Say here what it gives."""\n'
        f'    raise NotImplementedError("Write the body of {name}.")\n'
    )
