"""From a question set to a report."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.errors import VurfError
from vurf_nb.evaluation.companions import Case, find_files, with_spans
from vurf_nb.evaluation.console import console_progress
from vurf_nb.evaluation.job import Job
from vurf_nb.evaluation.methods import Method, MethodChoice, chosen_methods, experiment_methods
from vurf_nb.evaluation.questions import read_questions
from vurf_nb.evaluation.report import Report
from vurf_nb.evaluation.results_file import ResultsFile
from vurf_nb.evaluation.summary import left_out
from vurf_nb.session import Session
from vurf_nb.support.events import collect_notes, emit, note
from vurf_nb.support.paths import expand

PathLike = str | Path


def evaluate(
    questions: PathLike,
    videos: PathLike | None = None,
    method: MethodChoice = "program",
    *,
    experiment: str | None = None,
    out: PathLike | None = None,
    limit: int | None = None,
    transcripts: PathLike | None = None,
    video_map: PathLike | None = None,
    spans: PathLike | None = None,
    client: Any = None,
    session: Session | None = None,
    cache: bool = True,
    progress: bool = True,
) -> Report:
    """Score methods on a file of questions, or of events to find.

    `method` is "program", "direct", "blind", "all", a `Method`, or a list. `experiment` is one of
    the paper's instead: "ablation", "intervals", "transcripts" or "rounds". Each result is added
    to the file `out` as it comes, and the same call goes on where it stopped. `limit` takes only
    the first questions. A Dask `client` spreads the work. An interrupt emits the report so far.
    """
    session, source = session or default_session(), expand(questions)
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise VurfError(f"limit is a number of questions, from 1 up, not {limit!r}.")
    with collect_notes() as remarks, console_progress() if progress else nullcontext():
        asked = with_spans(read_questions(source), source, spans)[:limit]
        events = any(question.event for question in asked)
        methods = _methods(method, experiment, events, session)
        if videos is None and not events and all(each.kind == "blind" for each in methods):
            cases = [Case(question) for question in asked]
        else:
            cases = _fit_for(methods, find_files(asked, source, videos, transcripts, video_map))
        with (file := ResultsFile(out)).writing():
            job = Job(file, cases, methods, session, cache)
            try:
                job.finish(client)
            except KeyboardInterrupt:
                emit(job.report([*remarks, f"Interrupted. {job.progress.label}."]))
                raise
    report = job.report(remarks)
    for text in (*remarks, *left_out(report.results)):
        note(text)
    return report


def _methods(
    choice: MethodChoice, experiment: str | None, events: bool, session: Session
) -> list[Method]:
    if experiment is None:
        return chosen_methods(choice, events)
    if events or choice != "program":
        raise VurfError("An experiment chooses its own methods, and needs questions, not events.")
    return experiment_methods(experiment, session.settings)


def _fit_for(methods: Sequence[Method], cases: list[Case]) -> list[Case]:
    """Where methods differ in what they are given, only questions that have it compare them."""
    needs = {
        "a true interval": (any(m.true_intervals for m in methods), lambda c: c.question.spans),
        "a transcript": (
            len({m.transcripts for m in methods}) > 1,
            lambda c: c.transcript or c.missing,
        ),
    }
    for what, (needed, has) in needs.items():
        kept = [case for case in cases if not needed or has(case)]
        if needed and all(case.missing for case in kept):
            raise VurfError(f"These methods need questions with {what}, and there is none.")
        if len(kept) < len(cases):
            note(f"Only the {len(kept)} of {len(cases)} questions with {what} are used.")
        cases = kept
    return cases
