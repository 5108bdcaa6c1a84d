"""A user's change to a run, as a new run."""

from dataclasses import replace
from typing import Any

from vurf_nb.language import checker
from vurf_nb.language.program import Program
from vurf_nb.media.interval import Interval
from vurf_nb.media.tracks import Tracks
from vurf_nb.runtime.record import Run, Step, StepError
from vurf_nb.runtime.registry import signatures
from vurf_nb.views.run.lineage import dependents
from vurf_nb.views.run.notation import Selection, read_value, write_value


def with_program(run: Run, text: str) -> Run:
    program = checker.compile_program(text, signatures(), run.inputs.types())
    same = {line.target for line in program.statements if line in run.program.statements}
    changed = {line.target for line in (*program.statements, *run.program.statements)} - same
    return _rerun(run, program, changed, {})


def with_value(run: Run, name: str, text: str) -> Run:
    step = _last_steps(run)[name]
    value = read_value(text, _returns(step))
    if isinstance(value, Selection):
        value = value.of(step.value)
    elif isinstance(value, Interval) and isinstance(step.value, Interval):
        value = replace(value, source=step.value.source, curve=step.value.curve)
    return _rerun(run, run.program, {name}, {name: value})


def without_override(run: Run, name: str) -> Run:
    return _rerun(run, run.program, {name}, {})


def controls(run: Run) -> list[dict[str, Any]]:
    """For each step, what mending.js offers to do with it."""
    last = {statement.target: line for line, statement in enumerate(run.program.statements, 1)}
    return [
        _control(step) | {"overridden": step.overridden} if last[step.name] == step.line else {}
        for step in run.steps
    ]


def _control(step: Step) -> dict[str, Any]:
    value, returns = step.value, _returns(step)
    if step.module == "RESULT":
        return {}
    if isinstance(value, Interval):
        return {"kind": "interval", "span_s": [value.start_s, value.end_s]}
    if isinstance(value, Tracks):
        return {"kind": "tracks"}
    if isinstance(value, str | int | float):
        return {"kind": "text", "text": value if returns == (str,) else write_value(value)}
    if step.error and {str, int, float, bool, object, Interval} & set(returns):
        return {"kind": "text", "text": ""}
    return {}


def _rerun(run: Run, program: Program, changed: set[str], new: dict[str, Any]) -> Run:
    # Tracks chosen by hand would hide the change, and their numbers no longer mean the same.
    after = dependents(program, changed)
    kept = {
        name: value
        for name, value in run.overrides.items()
        if name not in changed and not (name in after and isinstance(value, Tracks))
    }
    try:
        return run.rerun(str(program), kept | new)
    except StepError as failure:
        if failure.run.steps[-1].name in new:  # The value itself is at fault.
            raise
        return failure.run


def _last_steps(run: Run) -> dict[str, Step]:
    return {step.name: step for step in run.steps}


def _returns(step: Step) -> tuple[type, ...]:
    known = signatures().get(step.module)
    return known.returns if known else (object,)
