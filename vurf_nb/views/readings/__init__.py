"""The readings that an unsure planner offers, in a notebook."""

from collections.abc import Callable
from typing import Any

from vurf_nb.planning.readings import PlanningError, Reading
from vurf_nb.support.redaction import redacted
from vurf_nb.views.display import Static, present
from vurf_nb.views.markup import Html, tag
from vurf_nb.views.run.phrases import fold
from vurf_nb.views.run.sections import planning
from vurf_nb.views.run.sections.answer import question
from vurf_nb.views.run.sections.budget import Budget
from vurf_nb.views.run.sections.program import listing

CSS = (*planning.CSS, "readings/readings.css")


def show_readings(
    instruction: str, asking: PlanningError, choose: Callable[[Reading], list[str]]
) -> None:
    """`choose` runs and presents a reading, and gives the names of the files that it saved."""

    def widget() -> Any:
        from vurf_nb.views.readings.widget import ReadingsWidget, Stage

        return Stage(ReadingsWidget(_offer(instruction, asking, True), asking.readings, choose))

    present(Static(_offer(instruction, asking, False), redacted(str(asking)), CSS), widget)


def _offer(instruction: str, asking: PlanningError, live: bool) -> Html:
    # Only an element with a tabindex keeps its keys from the notebook.
    label, attributes = ("button.vurf-button", {"tabindex": "0"}) if live else ("span", {})
    budget = Budget.for_notebook()
    items = (
        tag(
            "li",
            tag(label, reading.sentence, **attributes),
            fold("Program", listing(reading.program, budget)),
        )
        for reading in asking.readings
    )
    return tag(
        "div.vurf-stack",
        question(instruction),
        tag("div.vurf-note", redacted(asking.reason), " Choose what to run, or reword it."),
        tag("ol.vurf-readings", items, aria_label="Readings"),
    )
