"""The tasks of one evaluation: which the results file already holds, and doing the rest."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import fields
from typing import Any

from vurf_nb.api.refinement import refine_examples
from vurf_nb.errors import ModelError, VurfError
from vurf_nb.evaluation import provenance
from vurf_nb.evaluation.cluster import spread
from vurf_nb.evaluation.companions import Case
from vurf_nb.evaluation.console import Overall
from vurf_nb.evaluation.methods import Method
from vurf_nb.evaluation.report import Report
from vurf_nb.evaluation.results import UNSCORED, Result
from vurf_nb.evaluation.results_file import ResultsFile
from vurf_nb.evaluation.scoring import Outcome, Task, perform
from vurf_nb.planning.examples import save_examples
from vurf_nb.session import Session
from vurf_nb.support.codec import digest
from vurf_nb.support.events import Progress, emit

MAX_MODEL_ERRORS_IN_A_ROW = 3


class Job:
    def __init__(
        self,
        file: ResultsFile,
        cases: Sequence[Case],
        methods: Sequence[Method],
        session: Session,
        cache: bool,
    ) -> None:
        self._file, self._questions = file, len(cases)
        self._most_rounds = max(method.example_rounds for method in methods)
        stored = {r.key: r for r in file.results.values() if r.status not in UNSCORED}
        begun = {result.method for result in stored.values()}
        self._sessions = {m.name: self._prepare(m, session, m.name in begun) for m in methods}
        arguments = {name: _arguments(each) for name, each in self._sessions.items()}
        tasks = [Task(case, m, arguments[m.name], cache) for case in cases for m in methods]
        self._tasks = {task.result().key: task for task in tasks}
        self._results = {key: stored[key] for key in self._tasks if key in stored}

    @property
    def progress(self) -> Progress:
        done, total = len(self._results), len(self._tasks)
        return Progress(f"{done} of {total} answers", done, total)

    def finish(self, client: Any) -> None:
        """Stops if a model is down, rather than fail every question that is left."""
        errors_in_a_row: Counter[str] = Counter()
        emit(Overall(self.progress))
        with closing(self._outcomes(client)) as outcomes:
            for result, run in outcomes:
                self._file.add(result, run)
                self._results[result.key] = result
                emit(Overall(self.progress))
                if result.status == "model_error":
                    errors_in_a_row[result.method] += 1
                elif result.status != "missing":
                    errors_in_a_row[result.method] = 0
                if errors_in_a_row[result.method] >= MAX_MODEL_ERRORS_IN_A_ROW:
                    raise self._stopped(result)
        for results in self.report().by_method.values():
            if all(result.status in UNSCORED for result in results):
                raise self._stopped(max(results, key=lambda result: result.status != "missing"))

    def report(self, remarks: Sequence[str] = ()) -> Report:
        results = [self._results[key] for key in self._tasks if key in self._results]
        return Report(self._file, results, self._sessions, remarks)

    def _outcomes(self, client: Any) -> Generator[Outcome, None, None]:
        """By video, so that its frames and features are reused while they are at hand."""
        by_video: dict[tuple[str, ...], list[Task]] = {}
        for key, task in self._tasks.items():
            if key not in self._results:
                by_video.setdefault(task.case.question.videos, []).append(task)
        if client is not None:
            return spread(by_video.values(), client)
        return (perform(task) for tasks in by_video.values() for task in tasks)

    def _prepare(self, method: Method, session: Session, begun: bool) -> Session:
        session = session.derive(**method.settings)
        setup = provenance.describe(method, session.settings)
        if begun:
            earlier = self._file.setups.get(method.name, {})
            provenance.check_resumable(earlier, setup, self._file.path)
        self._file.add_setup(setup | {"questions": self._questions})
        if not method.example_rounds:
            return session
        # Kept with the results, so that a resumed run plans from the same examples.
        path = self._file.folder / f"examples-{digest(method.name)[:8]}.txt"
        if not (begun and path.exists()):
            # As many rounds as any method needs, so that the others find theirs in the cache.
            refinement = refine_examples(rounds=self._most_rounds, session=session)
            save_examples(refinement.after(method.example_rounds), path, overwrite=True)
        return session.derive(examples=path)

    def _stopped(self, result: Result) -> VurfError:
        kept = "" if self._file.temporary else " The same call goes on from the results so far."
        kind = ModelError if result.status == "model_error" else VurfError
        return kind(f"The evaluation of {result.method} stopped. {result.error}{kept}")


def _arguments(session: Session) -> dict[str, Any]:
    """Every setting, but for an empty cache_dir: a worker then uses its own."""
    settings = session.settings
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return values | {"cache_dir": settings.cache_dir or None}
