"""From a checked program to the shorthand that expands to it."""

import re
from collections.abc import Mapping
from typing import Any

from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.language.signature import Signature
from vurf_nb.planning.shorthand.steps import Reference, ShortStep, spelt, write_step
from vurf_nb.planning.shorthand.wiring import LETTERS, Wiring


def shorten(
    program: Program,
    instruction: str,
    inputs: Mapping[str, type],
    signatures: Mapping[str, Signature],
) -> str:
    """A call of a function that is no module becomes `cannot`."""
    wiring, written = Wiring(instruction, inputs, signatures), []
    names = {name: name for name in inputs}
    references = dict(names)
    number = 0
    for statement in program.statements:
        if statement.module == "RESULT":
            continue
        if statement.module not in signatures:
            written.append(f"cannot {spelt(statement.module)}")
            break
        wanted = {
            name: Name(names.get(value.id, value.id)) if isinstance(value, Name) else value
            for name, value in statement.arguments.items()
        }
        step = _literals(statement, instruction, wiring, names, references)
        for name, value in wanted.items():
            is_input = isinstance(value, Name) and value.id in wiring.videos
            if is_input and wiring.arguments(step).get(name) != value:
                wiring.turn_to(value.id)
                written.append(value.id.lower())
        step = _with_references(step, statement, wanted, wiring, references)
        names[statement.target] = wiring.add(step)
        references[statement.target] = str(number := number + 1)
        written.append(write_step(step, signatures))
    return "; ".join(written)


def _literals(
    statement: Statement,
    instruction: str,
    wiring: Wiring,
    names: Mapping[str, str],
    references: Mapping[str, str],
) -> ShortStep:
    literals: dict[str, Any] = {}
    for name, value in statement.arguments.items():
        if name == "expr" and isinstance(value, str):
            read = {names.get(found) for found in re.findall(r"\{(\w+)\}", value)}
            latest = wiring.plain_values()[-len(read) :]
            letters = dict(zip(latest, LETTERS, strict=False)) if set(latest) == read else {}
            for own, wired in names.items():
                value = value.replace(f"{{{own}}}", letters.get(wired, f"@{references[own]}"))
        unsaid = name in ("question", "query") and value == instruction
        if not (unsaid or isinstance(value, Name)):
            literals[name] = value
    return ShortStep(statement.module, literals)


def _with_references(
    step: ShortStep,
    statement: Statement,
    wanted: Mapping[str, Any],
    wiring: Wiring,
    references: Mapping[str, str],
) -> ShortStep:
    """The step with a reference for each argument that the wiring would get wrong."""
    while True:
        wired = wiring.arguments(step)
        names = [name for name in {**wanted, **wired} if name not in step.arguments]
        wrong = [name for name in names if wired.get(name) != wanted.get(name)]
        if not wrong:
            return step
        value = statement.arguments.get(wrong[0])
        exact = references.get(value.id, value.id) if isinstance(value, Name) else "none"
        ways = [{**step.arguments, wrong[0]: Reference(to)} for to in ("last", "clip", exact)]
        steps = [ShortStep(step.word, way) for way in ways]
        right = (s for s in steps if wiring.arguments(s).get(wrong[0]) == wanted.get(wrong[0]))
        step = next(right, steps[-1]) if value is not None else steps[-1]
