"""One task from start to result: who is at fault when it fails, and whether it is right."""

import time
from dataclasses import dataclass, field, replace
from os.path import isfile
from pathlib import Path
from typing import Any

from vurf_nb.errors import DataFileError, ModelError, SettingsError, VurfError
from vurf_nb.evaluation.answering import answer_blind, open_inputs, run_method
from vurf_nb.evaluation.companions import Case
from vurf_nb.evaluation.methods import Method
from vurf_nb.evaluation.questions import Question
from vurf_nb.evaluation.results import UNSCORED, Result
from vurf_nb.language.diagnostics import ProgramError
from vurf_nb.media.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.planning.planner import PlanningError
from vurf_nb.runtime.inputs import Inputs
from vurf_nb.runtime.record import Run, Step, StepError
from vurf_nb.session import Session
from vurf_nb.support.codec import digest
from vurf_nb.support.events import ModelCall, collect_notes, listen
from vurf_nb.support.options import match_value, words

FOUND_IOU = 0.5

Outcome = tuple[Result, Run | None]


@dataclass(frozen=True)
class Task:
    """`arguments` are every setting, so that a worker's own environment changes no result."""

    case: Case
    method: Method
    arguments: dict[str, Any] = field(repr=False)
    cache: bool = True

    def result(self, **outcome: Any) -> Result:
        question, files = self.case.question, [*self.case.videos, self.case.transcript or ""]
        # Sizes, not paths or dates, so that results outlive a move to another machine.
        sizes = [Path(file).stat().st_size for file in files if isfile(file)]  # noqa: PTH113 - a URL
        key = digest(list(vars(question).values()), sizes, self.method.name)[:24]
        spans = ", ".join(str(Interval(*span)) for span in question.spans)
        about = question.kind, question.videos, question.text, question.options
        expected = spans if question.event else question.expected
        return Result(question.id, self.method.name, key, *about, expected, **outcome)


@dataclass
class _Attempt:
    """What a method left behind, whether or not it finished."""

    steps: list[Step] = field(default_factory=list)
    run: Run | None = None
    answer: Any = None
    choice: int | None = None
    status: str = "answered"
    error: str = ""


def perform(task: Task) -> Outcome:
    if task.case.missing:
        return task.result(status="missing", error=task.case.missing), None
    session, calls, started = Session(**task.arguments), [], time.perf_counter()

    def count(event: object) -> None:
        if isinstance(event, ModelCall):
            calls.append(event)

    with session.active(cache=task.cache), collect_notes() as notes, listen(count):
        try:
            inputs = open_inputs(task.case, task.method)
        except VurfError as error:
            return task.result(status="missing", error=str(error)), None
        attempt = _attempt(task, inputs, session)
    run = attempt.run
    notes += run.all_notes if run else [text for step in attempt.steps for text in step.notes]
    result = task.result(
        status=attempt.status,
        error=attempt.error,
        program=str(run.program) if run else "",
        fallback=bool(run and run.plan and run.plan.fallback),
        notes=tuple(notes),
        seconds=round(time.perf_counter() - started, 3),
        **_cost(attempt, calls),
    )
    return _judged(result, task, attempt), run


def _attempt(task: Task, inputs: Inputs, session: Session) -> _Attempt:
    question, method = task.case.question, task.method
    try:
        if method.kind != "blind":
            run = run_method(question, inputs, method, session)
            return _Attempt(run.steps, run, run.answer, run.choice)
        if question.event:
            return _Attempt(answer=Interval(inputs.videos[0].start_s, inputs.videos[0].end_s))
        step, options = answer_blind(question, session), question.options
        choice = options.index(step.value) if step.value in options else None
        return _Attempt([step], None, step.value, choice)
    except StepError as error:
        return _Attempt(
            error.run.steps, error.run, status=_fault(error.__cause__), error=str(error)
        )
    except DataFileError:  # The example set, so no question would fare better.
        raise
    except VurfError as error:
        return _Attempt(status=_fault(error), error=str(error))


def _fault(error: BaseException | None) -> str:
    lacks_extra = error is not None and isinstance(error.__cause__, ImportError)
    if isinstance(error, ModelError | SettingsError | MemoryError) or lacks_extra:
        return "model_error"
    return "invalid" if isinstance(error, ProgramError | PlanningError) else "failed"


def _cost(attempt: _Attempt, made: list[ModelCall]) -> dict[str, Any]:
    """A cached step counts the calls that it once made, so that methods stay comparable."""
    plan = attempt.run and attempt.run.plan
    reused = [step for step in attempt.steps if step.cached]
    calls = made + [call for step in reused for call in step.calls if call not in made]
    return {
        "calls": len(calls) + (len(plan.attempts) if plan and plan.cached else 0),
        "prompt_tokens": sum(call.prompt_tokens for call in calls),
        "reply_tokens": sum(call.reply_tokens for call in calls),
        "cached": bool(reused or (plan and plan.cached)),
    }


def _judged(result: Result, task: Task, attempt: _Attempt) -> Result:
    question = task.case.question
    if result.status in UNSCORED:
        return result
    if result.fallback and task.method.strict:
        result = replace(result, status="invalid", error="The planner wrote no program that runs.")
    if question.spans and (task.method.kind != "blind" or question.event):
        result = replace(result, iou=0.0)
        if result.status != "invalid" and (span := _predicted_span(attempt)):
            iou = max(span.iou(Interval(*true)) for true in question.spans)
            result = replace(result, iou=iou, start_s=span.start_s, end_s=span.end_s)
    if result.status == "answered":
        choice = attempt.choice
        said = str(attempt.answer) if choice is None else question.options[choice]
        status = "unanswered" if question.options and choice is None else "answered"
        result = replace(result, answer=said, choice=choice, status=status)
    if result.expected is None:
        return result
    return replace(result, right=result.status == "answered" and _is_right(result, question))


def _is_right(result: Result, question: Question) -> bool:
    said, expected = result.answer or "", question.expected or ""
    if question.event:
        return (result.iou or 0.0) >= FOUND_IOU
    if question.options:
        return said == expected  # By text, since public sets repeat an option now and then.
    return match_value(said, [expected]) == 0 and len(words(said)) >= len(words(expected))


def _predicted_span(attempt: _Attempt) -> Interval | None:
    """What the first GROUND found; without one, the clip that the last step saw."""
    grounded = [step.value for step in attempt.steps if step.module == "GROUND"]
    for value in (*grounded, attempt.answer):
        if isinstance(value, Interval):
            return value
    seen = [step.arguments.get("video") for step in attempt.steps if not attempt.error]
    clips = [clip for clip in seen if isinstance(clip, Video)]
    return Interval(clips[-1].start_s, clips[-1].end_s) if clips else None
