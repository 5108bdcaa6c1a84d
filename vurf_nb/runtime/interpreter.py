"""Running a checked program, one step after another."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.expression import Expression
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.runtime.definition import Module
from vurf_nb.runtime.overrides import (
    coerce_override,
    drawn_arguments,
    overridden_step,
    within_footage,
)
from vurf_nb.runtime.presumption import presumed, still_open
from vurf_nb.runtime.record import Run, RunUpdated, Step, StepError
from vurf_nb.runtime.registry import modules
from vurf_nb.runtime.steps import run_step
from vurf_nb.runtime.weak_matches import require_sure_matches
from vurf_nb.settings import Settings
from vurf_nb.support.absence import Absent, NotInVideoError, option_for_absence
from vurf_nb.support.events import collect_notes, emit, note
from vurf_nb.support.wording import suggest

_EDIT_REFUSED = "No clip was made. Reword the query, or set the step's interval yourself."


def execute(run: Run, settings: Settings, earlier: Iterable[Step] = ()) -> None:
    """Fill in `run`'s steps and answer. Steps in `earlier` are reused where nothing changed."""
    known, statements = modules(), run.program.statements
    overridable = _overridable_lines(run)
    reusable = {step.key: step for step in earlier if step.key and not step.error}
    variables, answering = run.inputs.values(), answering_index(run.program)
    is_edit = known[statements[answering].module].signature.returns == (Video,)
    emit(RunUpdated(run))
    for index, statement in enumerate(statements):
        module = known[statement.module]
        arguments = _arguments(statement, module, variables)
        arguments = _implied(run, module, index == answering, is_edit) | arguments
        about: dict[str, Any] = {"line": index + 1, "arguments": arguments}
        try:
            if index in overridable:
                arguments |= drawn_arguments(statement.target, run.overrides, module.signature)
            if index in overridable and statement.target in run.overrides:
                given = run.overrides[statement.target]
                value = coerce_override(statement.target, given, module.signature, arguments)
                value = within_footage(statement.target, value, variables.values())
                step = Step(statement.target, statement.module, value, overridden=True, **about)
            else:
                if is_edit and module.signature.returns == (Video,):
                    require_sure_matches(run.steps)
                try:
                    with collect_notes() as notes:
                        about["arguments"] = _usable(arguments, module)
                    step = run_step(statement.target, module, settings, reusable, **about)
                    step = replace(step, notes=tuple(dict.fromkeys([*notes, *step.notes])))
                    step = presumed(step, run.options)
                except NotInVideoError as absence:
                    if is_edit:
                        raise NotInVideoError(f"{absence} {_EDIT_REFUSED}") from None
                    step = _without(absence, statement, module, run, about)
        except Exception as error:  # A user's module may raise anything; the steps must survive.
            cause = (
                str(error) if isinstance(error, VurfError) else f"{type(error).__name__}: {error}"
            )
            run.steps.append(Step(statement.target, statement.module, None, error=cause, **about))
            run.error = f"Line {index + 1}, {statement.module}: {cause}"
            raise StepError(run) from error
        variables[statement.target] = step.value
        run.steps.append(step)
        emit(RunUpdated(run))
    run.answer = run.steps[_result_index(run.program)].value


def _usable(arguments: dict[str, Any], module: Module) -> dict[str, Any]:
    """The arguments as the module takes them. Raises if it needs one that was not found."""
    types = {parameter.name: parameter.types for parameter in module.signature.parameters}
    usable = dict(arguments)
    for name, value in arguments.items():
        if isinstance(value, Absent) and Absent not in types[name]:
            raise NotInVideoError(str(value))
        if name in module.one_event and isinstance(value, Events | Interval):
            if not (events := Events.of(value)):
                raise NotInVideoError.of(events.query)
            if len(events) > 1:
                note(f"Of {len(events)} events the first is used. PICK chooses another.")
            usable[name] = value if isinstance(value, Interval) else events[0]
    return usable


def _without(
    absence: NotInVideoError, statement: Statement, module: Module, run: Run, about: dict[str, Any]
) -> Step:
    """The step says what is missing. If no option can say so, a cut keeps the whole clip."""
    clip = about["arguments"].get("video")
    is_cut = module.signature.returns == (Video,) and isinstance(clip, Video)
    if is_cut and run.options and option_for_absence(str(absence), run.options) is None:
        told = f"{absence} No option says so, so the whole clip is used."
        return Step(statement.target, statement.module, clip, notes=(told,), **about)
    return Step(statement.target, statement.module, Absent(absence), **about)


def answering_index(program: Program) -> int:
    """The statement that computes the answer: the one that RESULT names, or else the last."""
    index = _result_index(program)
    named = program.statements[index].arguments.get("var")
    if program.statements[index].module != "RESULT" or not isinstance(named, Name):
        return index
    return max((i for i in range(index) if program.statements[i].target == named.id), default=index)


def _result_index(program: Program) -> int:
    results = [i for i, line in enumerate(program.statements) if line.module == "RESULT"]
    return results[-1] if results else len(program.statements) - 1


def _overridable_lines(run: Run) -> set[int]:
    """Of steps that share a name, the last."""
    lines = {statement.target: index for index, statement in enumerate(run.program.statements)}
    for name in map(overridden_step, run.overrides):
        if name not in lines:
            raise VurfError(f"The program has no step {name} to override. {suggest(name, lines)}")
    return set(lines.values())


def _arguments(statement: Statement, module: Module, variables: dict[str, Any]) -> dict[str, Any]:
    types = {parameter.name: parameter.types for parameter in module.signature.parameters}

    def value_of(name: str, written: Any) -> Any:
        if isinstance(written, Name):
            return variables[written.id]
        if Expression in types[name] and isinstance(written, str):
            return Expression(
                written, {used: variables[used] for used in Expression(written).names}
            )
        return written

    return {name: value_of(name, written) for name, written in statement.arguments.items()}


def _implied(run: Run, module: Module, answers: bool, is_edit: bool) -> dict[str, Any]:
    """The user's options reach the answering step, and their transcript any step, unasked."""
    optional = {p.name for p in module.signature.parameters if not p.required}
    given = run.inputs.values()
    offered = {"transcript": given.get("TRANSCRIPT")}
    if is_edit and module.built_in:
        offered["confirm"] = True
    if answers and run.options:
        offered["options"] = still_open(given["OPTIONS"], run.steps)
    return {
        name: value for name, value in offered.items() if name in optional and value is not None
    }
