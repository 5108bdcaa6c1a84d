"""Question graphs, run in the default session."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from vurf_nb.api.questions import default_session
from vurf_nb.graph.config.fields import Qid
from vurf_nb.graph.config.loading import GraphConfig, load_config
from vurf_nb.graph.record import GraphRun
from vurf_nb.graph.results.folder import ResultsFolder
from vurf_nb.graph.results.table import AnswerTable
from vurf_nb.graph.run.estimate import CallEstimate
from vurf_nb.graph.run.setup import prepare
from vurf_nb.graph.runner import complete, new_run
from vurf_nb.graph.what_ifs import KeptWhatIfs
from vurf_nb.session import Session
from vurf_nb.settings import current
from vurf_nb.support.events import collect_notes, note


class QuestionGraph:
    """Questions for each sampled frame of a video. Each sees the answers to those before it."""

    def __init__(self, config: GraphConfig) -> None:
        self.config = config
        self.last_run: GraphRun | None = None

    @classmethod
    def load(cls, source: str | Path | Mapping[str, Any]) -> "QuestionGraph":
        """From a path, JSON text, a dict, or a shipped graph's name, such as "driving"."""
        return cls(load_config(source))

    @property
    def order(self) -> list[Qid]:
        """The qids, in the order in which they are asked."""
        return self.config.chain.order

    def context(self, qid: Qid) -> list[tuple[int, Qid]]:
        """The answers that a question sees, as (frame offset, qid). The offset is -1 or 0."""
        return self.config.context(self.config.known(qid))

    def run(
        self,
        video: Any,
        *,
        rate: float | None = None,
        start: float | str | None = None,
        end: float | str | None = None,
        ground_truth: Any = None,
        without_gt: str | None = None,
        out: str | Path | None = None,
        csv: str | Path | None = None,
        overwrite: bool = False,
        corrections: bool | Literal["drop"] = False,
        cache: bool = True,
        session: Session | None = None,
    ) -> GraphRun:
        """Ask the questions of a video, a folder of frames or a Bench2Drive-VL scenario.

        `rate` is in frames a second, and `start` and `end` are seconds. `ground_truth` is a dict,
        a DataFrame, a function, a CSV, Excel or JSON file, or Bench2Drive-VL's folder. With
        `without_gt="ask"`, the model answers a `USE_GT` question that has none. `out` is a folder
        for results in Bench2Drive-VL's layout, and `csv` a file for a table of them; both are
        checked before the first question. `overwrite` lets the table replace any file but an
        input. `corrections` applies the what-ifs that were made in a widget, or drops them. If the
        run is stopped, `last_run` holds its answers so far, and the same call goes on from there.
        """

        given = {"rate": rate, "start": start, "end": end, "ground_truth": ground_truth}
        with (session or default_session()).active(cache=cache):
            run, folder, table = self._prepare(
                video, out, csv, overwrite, without_gt=without_gt, **given
            )
            self.last_run = run
            if corrections == "drop":
                KeptWhatIfs(run.setup).drop()
            complete(run, folder)
            if corrections:
                run = self.last_run = KeptWhatIfs(run.setup).applied_to(run)
        for text in run.notes[len(self.config.notes) :]:
            note(text)
        if table:
            table.save(run.answers)
        return run

    def estimate(
        self, video: Any, *, cache: bool = True, session: Session | None = None, **choices: Any
    ) -> CallEstimate:
        """How many model calls `run` would make with the same arguments. Loads no model."""
        choices.pop("corrections", None)
        with (session or default_session()).active(cache=cache):
            return self._prepare(video, **choices)[0].estimate

    def _prepare(
        self, video: Any, out: Any = None, csv: Any = None, overwrite: bool = False, **choices: Any
    ) -> tuple[GraphRun, ResultsFolder | None, AnswerTable | None]:

        with collect_notes() as notes:
            setup = prepare(self.config, video, current(), **choices)
        if table := None if csv is None else AnswerTable(csv, setup, overwrite):
            table.labelled_rows()  # Refuses a file that must not be replaced.
        run = new_run(setup, [*self.config.notes, *notes])
        return run, None if out is None else ResultsFolder(out, setup, run.model), table

    def __repr__(self) -> str:
        return f"QuestionGraph(order={self.order})"

    def __str__(self) -> str:
        return "\n".join(map(self._describe, self.order))

    def _describe(self, qid: Qid) -> str:
        question = self.config.question(qid)
        seen = [f"{q} (previous frame)" if offset else str(q) for offset, q in self.context(qid)]
        marks = [
            "ground truth" if qid in self.config.chain.use_gt else "",
            "program" if question.program else "",
            f"sees {', '.join(seen)}" if seen else "",
        ]
        remark = "; ".join(filter(None, marks))
        return f"{qid}: {question.text}{f' [{remark}]' if remark else ''}"
