"""Showing a graph or a run in a cell, and keeping that output up to date as it changes."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from vurf_nb.api.graphs import QuestionGraph
from vurf_nb.graph.record import GraphRun, GraphUpdated
from vurf_nb.graph.run.agenda import Slot
from vurf_nb.graph.scoring.scores import Scores
from vurf_nb.support.events import Progress
from vurf_nb.views.actions import commit
from vurf_nb.views.display import Static, is_static, present
from vurf_nb.views.graph import static
from vurf_nb.views.run.phrases import truncated

if TYPE_CHECKING:
    from vurf_nb.views.graph.widget import GraphWidget

_MAX_TEXT_CHARACTERS = 12_000


def show_graph(shown: QuestionGraph | GraphRun, static_only: bool = False) -> None:
    if isinstance(shown, QuestionGraph):
        GraphView(shown, static_only=static_only).show_structure()
    else:
        GraphView(QuestionGraph(shown.setup.config), static_only=static_only).show_run(shown)


class GraphView:
    """`on_change` is passed the run that is on show, each time a what-if replaces it."""

    def __init__(
        self,
        graph: QuestionGraph,
        *,
        static_only: bool = False,
        judge: Any = False,
        on_change: Callable[[GraphRun], None] | None = None,
    ) -> None:
        self.widget: GraphWidget | None = None
        self._graph, self.is_static = graph, is_static(static_only)
        self._judge, self._on_change = judge, on_change
        self._shown: tuple[GraphRun | None, Scores | None] = None, None
        self._opened: Slot | None = None
        self._drawing = threading.Lock()  # A node may be opened while a what-if ends.

    def show_structure(self) -> None:
        self.widget = present(self._page(), self._new_widget, self.is_static)

    def follow(self, event: object) -> None:
        """A listener that opens the widget as the run starts, and fills it in."""

        match event:
            case GraphUpdated() if event.run.original:
                pass  # A kept what-if, which is shown once it has ended.
            case GraphUpdated(index=None, finished=False):
                self._start(event.run)
            case GraphUpdated(index=int(index)) if self.widget:
                self.widget.advance(index)
            case Progress() if self.widget:
                self.widget.show_progress(event)

    def show_run(self, run: GraphRun) -> None:
        """If the judge fails, the run is still shown, with the scores that need none."""
        scores = run.scores()
        try:
            if self._judge and not run.error:
                scores = run.scores(self._judge)
        finally:
            self._shown = run, scores
            if self.widget:
                self._update_twin()
            else:
                self.widget = present(self._page(), self._new_widget, self.is_static)
            if self.widget:
                self.widget.finish(run, scores)

    def _start(self, run: GraphRun) -> None:
        if not self.is_static:
            self.show_structure()
        if self.widget:
            self.widget.start(run)
        else:
            print(run.estimate)

    def _new_widget(self) -> "GraphWidget":
        from vurf_nb.views.graph.widget import GraphWidget

        return GraphWidget(self._graph.config, self.replace, self._open)

    def replace(self, run: GraphRun) -> None:
        assert self.widget
        scores = run.scores(self._judge)
        commit()
        self._shown = run, scores
        self._graph.last_run = run
        self._update_twin()
        self.widget.finish(run, scores)
        self.widget.refresh_files()
        if self._on_change:
            self._on_change(run)

    def _open(self, slot: Slot) -> None:
        self._opened = slot
        self._update_twin()

    def _update_twin(self) -> None:
        assert self.widget
        with self._drawing:
            self.widget.update_twin(self._page())

    def _page(self) -> Static:
        run, scores = self._shown
        text = truncated(str(run or self._graph), _MAX_TEXT_CHARACTERS)
        text += f"\n{scores}" if scores else ""
        return Static(static.page(self._graph.config, run, scores, self._opened), text, static.CSS)
