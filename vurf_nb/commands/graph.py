"""`%vurf_graph` and `vurf graph`: show a graph of questions, or run it over a video."""

from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from vurf_nb.api.graphs import QuestionGraph
from vurf_nb.commands.command import (
    CORRECTIONS,
    KEEPING,
    NO_CACHE,
    OUT,
    OVERWRITE,
    STATIC,
    Command,
    Option,
)
from vurf_nb.commands.words import UsageError
from vurf_nb.graph.config.loading import shipped_graphs
from vurf_nb.graph.record import GraphRun
from vurf_nb.graph.results.table import AnswerTable
from vurf_nb.graph.what_ifs import KeptWhatIfs
from vurf_nb.support.events import collect_notes, listen
from vurf_nb.views.graph.view import GraphView
from vurf_nb.views.progress import live_output

_EXAMPLES = """\
A Python variable can stand for the config, the video or the ground truth.

    %vurf_graph driving
    %vurf_graph driving drive.mp4 --rate 2 --end 5 --out run
    %vurf_graph config.json images/Scenario1 --gt vqa --results outputs
"""

_RUN_FLAGS = (
    Option(
        "--rate",
        "Frames a second. Default: CONTROL_RATE or 1; all of a folder or labelled scenario.",
        "HZ",
    ),
    Option("--start", "Where to begin, in seconds or as 1:05.", "TIME"),
    Option("--end", "Where to stop.", "TIME"),
    Option("--gt", "Ground truth: CSV, Excel, JSON or Bench2Drive-VL's folder.", "FILE", "input"),
    Option(
        "--without-gt", "For a USE_GT question that has none.", "WAY", choices=("ask", "refuse")
    ),
    Option("--judge", "Score free text too, with the planner's model as the judge."),
    Option("--csv", "Write the answers as a table.", "FILE", "output"),
    Option("--results", "Write the answers in Bench2Drive-VL's layout.", "FOLDER", "output"),
    OVERWRITE,
    CORRECTIONS,
    Option("--plan-only", "Only say how many model calls the run needs."),
    NO_CACHE,
)


class Graph(Command):
    """Ask a graph of questions at each sampled frame of a video. Without a video, show the graph.

    A run that was stopped goes on from where it was.
    """

    examples = _EXAMPLES
    shipped_names = tuple(shipped_graphs())
    options = (
        Option(
            "graph",
            f"A JSON file, or a shipped graph: {', '.join(shipped_names)}.",
            "CONFIG",
            "input",
            required=True,
        ),
        Option(
            "video",
            "A file, URL, sample:NAME, folder of frames or Bench2Drive-VL scenario.",
            "VIDEO",
            "input",
        ),
        *_RUN_FLAGS,
        OUT,
        STATIC,
    )

    @cached_property
    def graph(self) -> QuestionGraph:
        source = self.value(self.arguments.graph, str | Path | dict | QuestionGraph)
        return source if isinstance(source, QuestionGraph) else QuestionGraph.load(source)

    def check(self) -> None:
        for flag in _RUN_FLAGS:
            if getattr(self.arguments, flag.attribute) and not self.arguments.video:
                raise UsageError(f"{flag.name} needs a video to run on.")

    def run(self) -> Any:
        given = self.arguments
        if not given.video:
            return self.graph
        return (self.graph.estimate if given.plan_only else self.graph.run)(
            self.video_source(given.video),
            rate=self.value(given.rate),
            start=self.value(given.start),
            end=self.value(given.end),
            ground_truth=self.value(given.gt),
            without_gt=given.without_gt,
            out=given.results,
            csv=given.csv,
            overwrite=given.overwrite,
            corrections=KEEPING[given.corrections],
            cache=not given.no_cache,
            session=self.session,
        )

    def text(self, result: Any) -> str:
        scores = isinstance(result, GraphRun) and result.scores(judge=self.arguments.judge)
        return f"{result}\n\n{scores}" if scores else str(result)

    def show(self) -> Any:
        given = self.arguments
        with collect_notes():  # The view shows them.
            graph = self.graph
            view = GraphView(
                graph, static_only=given.static, judge=given.judge, on_change=self._changed
            )
            if not given.video:
                self.keep(graph)
                return view.show_structure()
            if given.plan_only:
                return print(self.keep(self.run()))
            earlier = graph.last_run
            try:
                with listen(view.follow), live_output() if view.is_static else nullcontext():
                    return self.run()
            finally:
                if graph.last_run and graph.last_run is not earlier:
                    self._shown = graph.last_run
                    view.show_run(self.keep(graph.last_run))
                    if view.widget and given.csv:
                        self._follow_table(view.widget)

    def _changed(self, run: GraphRun) -> None:
        before, self._shown = self._shown, self.keep(run)
        with self.session.active():
            KeptWhatIfs(run.setup).change(before, run)

    def _follow_table(self, widget: Any) -> None:
        table = AnswerTable(self.arguments.csv, widget.run.setup)
        widget.follow_file(table, lambda: table.save(widget.run.finished_answers())).refresh()
