"""`vurf.evaluate`: from a question set to a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vurf_nb.api.questions import default_session
from vurf_nb.batch.setups import files_of
from vurf_nb.errors import DataFileError, VurfError
from vurf_nb.evaluation.comparison import MethodComparison
from vurf_nb.evaluation.datasets.dataset import Dataset, LocatedQuestion, load_dataset
from vurf_nb.evaluation.methods import Method, MethodChoice, chosen_methods, experiment_methods
from vurf_nb.evaluation.migration import open_results
from vurf_nb.evaluation.report.exports import Exports, check_exports
from vurf_nb.evaluation.report.report import Report
from vurf_nb.evaluation.report.summary import left_out
from vurf_nb.evaluation.trials import blank_result
from vurf_nb.media.subtitles.sidecars import sidecars_of
from vurf_nb.session import Session
from vurf_nb.support.console import console_progress
from vurf_nb.support.events import collect_notes, note
from vurf_nb.support.outputs import PathLike


class EvaluationInterrupted(KeyboardInterrupt):
    """`report` holds what was finished."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def evaluate(
    questions: PathLike,
    videos: PathLike | None = None,
    method: MethodChoice = "program",
    *,
    experiment: str | None = None,
    out: PathLike | None = None,
    csv: PathLike | None = None,
    plot: PathLike | None = None,
    overwrite: bool = False,
    limit: int | None = None,
    examples: PathLike | None = None,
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
    the first questions. A Dask `client` spreads the work. `csv` and `plot` name files to
    export to at the end; a bad name is refused at the start, as is a file that is not this
    evaluation's own, unless `overwrite` is set. `examples` is the planner's example set. The
    planner takes its best reading, and is not given the examples that you kept.
    """
    given = {"examples": examples} if examples else {}
    session = (session or default_session()).derive(ask_back=False, kept_examples=False, **given)
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise VurfError(f"limit is a number of questions, from 1 up, not {limit!r}.")
    with collect_notes() as remarks, console_progress(progress):
        blind = experiment is None and all(m.kind == "blind" for m in chosen_methods(method, False))
        more = {"transcripts": transcripts, "video_map": video_map, "spans": spans}
        dataset = load_dataset(questions, videos, **more, needs_videos=not blind)
        asked = _first(dataset, limit)
        methods = _methods(method, experiment, any(item.question.event for item in asked), session)
        asked = _fit_for(methods, asked)
        if plot is not None and not any(q.question.expected or q.question.event for q in asked):
            raise VurfError("The set has no answers, so there will be nothing to plot.")
        sessions = [(each, session.derive(**each.settings)) for each in methods]
        inputs = [path.resolve() for path in dataset.files]
        inputs += [path for _, each in sessions for path in files_of(each)]
        check_exports(file := open_results(out), csv, plot, inputs)
        with session.active():
            exports = Exports(csv, plot, overwrite)
        exports.check([blank_result(item, each.name) for item in asked for each in methods])
        with file.writing(inputs):
            comparison = MethodComparison(file, dataset, asked, sessions, inputs, cache)
            try:
                comparison.finish(client)
            except KeyboardInterrupt:
                so_far = comparison.report([*remarks, f"Interrupted. {comparison.progress}."])
                raise EvaluationInterrupted(so_far) from None
    report = comparison.report(remarks)
    for text in (*remarks, *left_out(report.results)):
        note(text)
    exports.write(report.results, report.export)
    return report


def _first(dataset: Dataset, limit: int | None) -> list[LocatedQuestion]:
    asked = dataset.questions[:limit]
    if all(item.missing for item in asked):
        raise DataFileError(
            f"All {len(asked)} questions have a missing file in {dataset.video_folder}. "
            f"{asked[0].missing} "
            "Give the folder that holds the videos, or use the method blind without one."
        )
    return asked


def _methods(
    choice: MethodChoice, experiment: str | None, events: bool, session: Session
) -> list[Method]:
    if experiment is None:
        return chosen_methods(choice, events)
    if events or choice != "program":
        raise VurfError("An experiment chooses its own methods, and needs questions, not events.")
    return experiment_methods(experiment, session.settings)


def _fit_for(methods: Sequence[Method], located: list[LocatedQuestion]) -> list[LocatedQuestion]:
    """Where methods differ in what they are given, only questions that have it compare them."""
    needs = {
        "a true interval": (any(m.true_intervals for m in methods), lambda c: c.question.spans),
        "a transcript": (
            len({m.transcripts for m in methods}) > 1,
            lambda c: c.transcript or c.missing,
        ),
    }
    for what, (needed, has) in needs.items():
        kept = [item for item in located if not needed or has(item)]
        if needed and all(item.missing for item in kept):
            raise VurfError(f"These methods need questions with {what}, and there is none.")
        if len(kept) < len(located):
            note(f"Only the {len(kept)} of {len(located)} questions with {what} are used.")
        located = kept
    if not all(method.transcripts for method in methods):
        for item in located:
            _require_withheld(item)
    return located


def _require_withheld(item: LocatedQuestion) -> None:
    beside = (Path(file) for video in item.videos for file in sidecars_of(Path(video)))
    if item.transcript and any(map(Path(item.transcript).samefile, beside)):
        raise VurfError(
            f"{item.transcript} cannot be withheld, since TRANSCRIBE reads the subtitles beside a "
            "video. Move the transcripts to a folder of their own, and give it as transcripts=."
        )
