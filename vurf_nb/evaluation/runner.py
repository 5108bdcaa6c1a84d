"""Running an evaluation from a question set to a report."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.errors import ModelError, VurfError
from vurf_nb.evaluation import provenance
from vurf_nb.evaluation.cluster import spread
from vurf_nb.evaluation.companions import Case, find_files, with_spans
from vurf_nb.evaluation.console import Overall, console_progress
from vurf_nb.evaluation.methods import Method, MethodChoice, chosen_methods, experiment_methods
from vurf_nb.evaluation.questions import read_questions
from vurf_nb.evaluation.report import Report
from vurf_nb.evaluation.results import UNSCORED, Result
from vurf_nb.evaluation.results_file import ResultsFile
from vurf_nb.evaluation.scoring import Outcome, Task, perform
from vurf_nb.session import Session
from vurf_nb.support.events import Progress, emit, note

MAX_MODEL_ERRORS_IN_A_ROW = 3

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
    session, source = session or default_session(), Path(questions).expanduser()
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise VurfError(f"limit is a number of questions, from 1 up, not {limit!r}.")
    asked = with_spans(read_questions(source), source, spans)[:limit]
    events = any(question.event for question in asked)
    if experiment and (events or method != "program"):
        raise VurfError("An experiment chooses its own methods, and needs questions, not events.")
    methods = (
        experiment_methods(experiment, session.settings)
        if experiment
        else chosen_methods(method, events)
    )
    if videos is None and not events and all(each.kind == "blind" for each in methods):
        cases = [Case(question) for question in asked]
    else:
        cases = find_files(asked, source, videos, transcripts, video_map)
    file = ResultsFile(out)
    with file.writing(), console_progress() if progress else nullcontext():
        job = _Job(file, _fit_for(methods, cases), methods, session, cache)
        try:
            job.finish(client)
        except KeyboardInterrupt:
            emit(job.report())
            raise
    report = job.report()
    if unscored := {result.id for result in report.results if result.status in UNSCORED}:
        note(f"{len(unscored)} of {len(cases)} questions were left out. {report.notes[0]}")
    return report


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


class _Job:
    """The tasks of one call, and which of them the results file already holds."""

    def __init__(
        self,
        file: ResultsFile,
        cases: list[Case],
        methods: list[Method],
        session: Session,
        cache: bool,
    ) -> None:
        self.file = file
        self.sessions = {m.name: self._prepare(m, session) for m in methods}
        arguments = {name: _arguments(each) for name, each in self.sessions.items()}
        self.tasks = [Task(case, m, arguments[m.name], cache) for case in cases for m in methods]
        self.keys = [task.result().key for task in self.tasks]
        stored = {result.key: result for result in file.results.values()}
        self.results = {
            key: stored[key]
            for key in self.keys
            if key in stored and stored[key].status not in UNSCORED
        }

    def finish(self, client: Any) -> None:
        by_video: dict[tuple[str, ...], list[Task]] = {}
        for key, task in zip(self.keys, self.tasks, strict=True):
            if key not in self.results:
                by_video.setdefault(task.case.question.videos, []).append(task)
        groups = list(by_video.values())
        in_a_row: Counter[str] = Counter()
        self._announce()
        with closing(_here(groups) if client is None else spread(groups, client)) as outcomes:
            for result, run in outcomes:
                self.file.add(result, run)
                self.results[result.key] = result
                self._announce()
                if result.status != "missing":
                    failed = result.status == "model_error"
                    in_a_row[result.method] = in_a_row[result.method] + 1 if failed else 0
                if in_a_row[result.method] >= MAX_MODEL_ERRORS_IN_A_ROW:
                    raise self._stopped(result)
        for results in self.report().by_method.values():
            if all(result.status in UNSCORED for result in results):
                raise self._stopped(max(results, key=lambda result: result.status != "missing"))

    def report(self) -> Report:
        results = [self.results[key] for key in self.keys if key in self.results]
        return Report(self.file, results, self.sessions)

    def _prepare(self, method: Method, session: Session) -> Session:
        session = session.derive(**method.settings)
        setup = provenance.describe(method, session.settings)
        stored = self.file.results.values()
        if any(r.method == method.name and r.status not in UNSCORED for r in stored):
            provenance.check_resumable(self.file.setups.get(method.name, {}), setup, self.file.path)
        self.file.add_setup(setup)
        return session

    def _announce(self) -> None:
        done, total = len(self.results), len(self.tasks)
        emit(Overall(Progress(f"Evaluating: {done} of {total} answers", done, total)))

    def _stopped(self, result: Result) -> VurfError:
        kept = "" if self.file.temporary else " The same call goes on from the results so far."
        kind = ModelError if result.status == "model_error" else VurfError
        return kind(f"The evaluation of {result.method} stopped. {result.error}{kept}")


def _here(groups: list[list[Task]]) -> Generator[Outcome, None, None]:
    return (perform(task) for tasks in groups for task in tasks)


def _arguments(session: Session) -> dict[str, Any]:
    """Every setting, but for an empty cache_dir: a worker then uses its own."""
    settings = session.settings
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return values | {"cache_dir": settings.cache_dir or None}
