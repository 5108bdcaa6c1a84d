"""Rich display for a result that ends a cell."""

SHOWN_BY = {
    "vurf_nb.runtime.record.Run": "vurf_nb.views.showing:show_run",
    "vurf_nb.runtime.record.Plan": "vurf_nb.views.showing:show_plan",
    "vurf_nb.media.video.Video": "vurf_nb.views.showing:show_video",
    "vurf_nb.api.graphs.QuestionGraph": "vurf_nb.views.graph.view:show_graph",
    "vurf_nb.graph.record.GraphRun": "vurf_nb.views.graph.view:show_graph",
    "vurf_nb.planning.refinement.Refinement": "vurf_nb.views.refinement:show_refinement",
    "vurf_nb.evaluation.report.Report": "vurf_nb.views.evaluation:show_report",
}
"""Each class, and the function that takes one of its values and `static_only`."""


def register() -> None:
    """By the classes' names, so that none has to be imported. A terminal keeps their `repr`."""
    from IPython import get_ipython

    shell = get_ipython()
    if shell and hasattr(shell, "kernel"):
        formatter = shell.display_formatter.ipython_display_formatter
        for kind in SHOWN_BY:
            formatter.for_type(kind, _show)


def _show(value: object) -> None:
    from vurf_nb.views.showing import show

    show(value)
