"""Running again after the user has edited the program or set a step's value in the widget."""

from dataclasses import replace
from typing import Any

from vurf_nb.language import checker
from vurf_nb.language.program import Program
from vurf_nb.media.values.drawn_boxes import DrawnBoxes
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.tracks import Tracks
from vurf_nb.runtime.overrides import drawable, drawn_shape, overridden_step
from vurf_nb.runtime.record import Run, Step, StepError
from vurf_nb.runtime.registry import signatures
from vurf_nb.views.run.depictions.geometry import frame_of, measured_tracks, shape_of
from vurf_nb.views.run.lineage import dependents
from vurf_nb.views.run.overrides.notation import Selection, about_event, read_value, write_value


def with_program(run: Run, text: str) -> Run:
    program = checker.compile_program(text, signatures(), run.inputs.types())
    same = {line.target for line in program.statements if line in run.program.statements}
    changed = {line.target for line in (*program.statements, *run.program.statements)} - same
    changed |= {key for key in run.overrides if overridden_step(key) in changed}
    return _rerun(run, program, changed, {}, text)


def with_value(run: Run, name: str, text: str) -> Run:
    """`name` is a step's, or for a drawn region or line such as "AREA.region"."""
    step = _last_steps(run)[overridden_step(name)]
    if name != step.name:
        shape = drawn_shape(name, text, signatures()[step.module])
        return _rerun(run, run.program, {name, step.name}, {name: shape})
    value = read_value(text, _returns(step))
    if isinstance(value, Selection):
        value = value.of(step.value)
    elif isinstance(value, Interval) and isinstance(step.value, Interval):
        value = replace(value, source=step.value.source, curve=step.value.curve)
    elif isinstance(value, Events) and isinstance(step.value, Events):
        value = Events(value, step.value.query, step.value.source, step.value.curve)
    return _rerun(run, run.program, {name}, {name: value})


def without_override(run: Run, name: str) -> Run:
    return _rerun(run, run.program, {name}, {})


def controls(run: Run) -> list[dict[str, Any]]:
    """For each step, what overrides.js offers to do with it."""
    last = {statement.target: line for line, statement in enumerate(run.program.statements, 1)}
    return [
        _control(step) | {"overridden": step.overridden, "shape": _shape_control(step, run)}
        if last[step.name] == step.line
        else {}
        for step in run.steps
    ]


def _shape_control(step: Step, run: Run) -> dict[str, Any] | None:
    """Also for a step that failed, as one does whose region the detector does not know."""
    known, tracks = signatures().get(step.module), measured_tracks(step)
    if not (known and drawable(known)):
        return None
    argument, kind = next(iter(drawable(known).items()))
    video = (
        step.arguments.get("video")
        if kind is DrawnBoxes
        else None
        if tracks is None
        else tracks.video
    )
    if video is None:
        return None
    name = f"{step.name}.{argument}"
    return {
        "name": name,
        "kind": kind.__name__.lower(),
        "text": str(shape_of(step) or run.overrides.get(name, "")),
        "frame": frame_of(video),
        "overridden": name in run.overrides,
    }


def _control(step: Step) -> dict[str, Any]:
    value, returns = step.value, _returns(step)
    if step.module == "RESULT":
        return {}
    if isinstance(value, Interval):
        return {"kind": "interval", "span_s": [value.start_s, value.end_s]}
    if isinstance(value, Events):
        events = [{"span_s": [e.start_s, e.end_s], "about": about_event(e)} for e in value]
        return {"kind": "events", "events": events, "text": write_value(value)}
    if isinstance(value, Tracks):
        return {"kind": "tracks"}
    if isinstance(value, str | int | float):
        return {"kind": "text", "text": value if returns == (str,) else write_value(value)}
    if step.error and {str, int, float, bool, object, Interval, Events} & set(returns):
        return {"kind": "text", "text": ""}
    return {}


def _rerun(
    run: Run, program: Program, changed: set[str], new: dict[str, Any], typed: str | None = None
) -> Run:
    # Tracks chosen by hand would hide the change, and their numbers no longer mean the same.
    steps = set(map(overridden_step, changed))
    after = dependents(program, steps) | steps
    kept = {
        name: value
        for name, value in run.overrides.items()
        if name not in changed and not (name in after and isinstance(value, Tracks))
    }
    try:
        return run.rerun(typed, kept | new)
    except StepError as failure:
        if failure.run.steps[-1].name in new:  # The value itself is at fault.
            raise
        return failure.run


def _last_steps(run: Run) -> dict[str, Step]:
    return {step.name: step for step in run.steps}


def _returns(step: Step) -> tuple[type, ...]:
    known = signatures().get(step.module)
    return known.returns if known else (object,)
