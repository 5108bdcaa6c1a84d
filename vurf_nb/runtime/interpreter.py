"""Running a checked program, one step after another."""

from collections.abc import Iterable
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.language.expression import Expression
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.runtime.definition import Module
from vurf_nb.runtime.overrides import coerce_override
from vurf_nb.runtime.record import Run, RunUpdated, Step, StepError
from vurf_nb.runtime.registry import modules
from vurf_nb.runtime.steps import run_step
from vurf_nb.settings import Settings
from vurf_nb.support.events import emit
from vurf_nb.support.wording import suggest


def execute(run: Run, settings: Settings, earlier: Iterable[Step] = ()) -> None:
    """Fill in `run`'s steps and answer. Steps in `earlier` are reused where nothing changed."""
    known, statements = modules(), run.program.statements
    overridden = _overridden_lines(run)
    reusable = {step.key: step for step in earlier if step.key and not step.error}
    variables, answering = run.inputs.values(), answering_index(run.program)
    emit(RunUpdated(run))
    for index, statement in enumerate(statements):
        module = known[statement.module]
        arguments = _arguments(statement, module, variables)
        arguments = _implied(run, module, answers=index == answering) | arguments
        about: dict[str, Any] = {"line": index + 1, "arguments": arguments}
        try:
            if index in overridden:
                given = run.overrides[statement.target]
                value = coerce_override(statement.target, given, module.signature, arguments)
                step = Step(statement.target, statement.module, value, overridden=True, **about)
            else:
                step = run_step(statement.target, module, settings, reusable, **about)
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


def _overridden_lines(run: Run) -> set[int]:
    lines = {statement.target: index for index, statement in enumerate(run.program.statements)}
    for name in run.overrides:
        if name not in lines:
            raise VurfError(f"The program has no step {name} to override. {suggest(name, lines)}")
    return {lines[name] for name in run.overrides}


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


def _implied(run: Run, module: Module, answers: bool) -> dict[str, Any]:
    """The user's options reach the answering step, and their transcript any step, unasked."""
    optional = {p.name for p in module.signature.parameters if not p.required}
    given = run.inputs.values()
    offered = {"transcript": given.get("TRANSCRIPT")}
    if answers:
        offered["options"] = given.get("OPTIONS")
    return {
        name: value for name, value in offered.items() if name in optional and value is not None
    }
