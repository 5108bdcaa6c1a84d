"""An evaluation's report in a notebook."""

from typing import Any

from vurf_nb.evaluation.report.report import Report
from vurf_nb.views.display import present
from vurf_nb.views.evaluation.page import static_report


def show_report(report: Report, static_only: bool = False) -> None:
    def widget() -> Any:
        from vurf_nb.views.evaluation.widget import ReportWidget

        return ReportWidget(report)

    present(static_report(report), widget, static_only)
