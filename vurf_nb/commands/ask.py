"""`%%vurf` and `vurf ask`: answer an instruction, or run a program, on videos."""

import json
import sys
from collections.abc import Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from vurf_nb.commands.clients import CLUSTER
from vurf_nb.commands.command import (
    COMMON,
    CONCEPTS,
    CORRECTIONS,
    KEEPING,
    OVERWRITE,
    Command,
    Option,
)
from vurf_nb.commands.words import UsageError
from vurf_nb.errors import VurfError
from vurf_nb.language import checker
from vurf_nb.language.parser import looks_like_program
from vurf_nb.language.program import Program
from vurf_nb.media.sources.listing import list_videos, stands_for_several
from vurf_nb.media.video import Video
from vurf_nb.planning.readings import PlanningError, Reading
from vurf_nb.runtime.corrections.changes import Changes
from vurf_nb.runtime.corrections.ledger import Ledger
from vurf_nb.runtime.corrections.log import CONFIRMED
from vurf_nb.runtime.corrections.store import in_cell
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.receipts import Output
from vurf_nb.runtime.record import Plan, Run, RunUpdated
from vurf_nb.runtime.registry import signatures
from vurf_nb.support.codec import digest
from vurf_nb.support.events import collect_notes, listen, note
from vurf_nb.support.options import split_options
from vurf_nb.support.wording import suggest
from vurf_nb.views.display import cell_id, in_notebook, is_static, present
from vurf_nb.views.output_files import OutputFile
from vurf_nb.views.progress import live_output
from vurf_nb.views.readings import show_readings
from vurf_nb.views.run import phrases, render
from vurf_nb.views.run.export import saving
from vurf_nb.views.run.overrides.cell import Origin
from vurf_nb.views.run.overrides.notation import read_value
from vurf_nb.views.run.sections import planning
from vurf_nb.views.run.show import show_plan, show_run

_EXAMPLES = """\
Write the instruction or the program under the %%vurf line. Answer options may follow, one a line.

    %%vurf room.mp4
    What does the man do after he drinks?

    %%vurf a.mp4 b.mp4 --out result
    Are there as many people in both videos?
    A. yes
    B. no

    %%vurf room.mp4 --set SPAN=2..3.5
    SPAN=GROUND(video=VIDEO,query="the man drinks")
    CLIP=TRIM_AFTER(video=VIDEO,interval=SPAN)
    ANSWER=VQA(video=CLIP,question="What does the man do?")

    %%vurf clips/*.mp4 --each --save cars.csv
    How many cars drive through?

A Python variable can stand for a video. %vurf_modules lists what a program can call, and
%config Vurf lists the settings.
"""


class Ask(Command):
    """Answer a question about videos, edit them, or run a program on them."""

    examples = _EXAMPLES
    options = (
        Option(
            "instruction",
            "An instruction or a program. - reads it from standard input.",
            "INSTRUCTION",
            required=True,
            only="shell",
        ),
        Option(
            "videos",
            "A file, URL, folder, glob or sample:NAME.",
            "VIDEO",
            "input",
            repeats=True,
        ),
        Option(
            "--option", "An answer option. Give two or more.", "TEXT", repeats=True, only="shell"
        ),
        Option(
            "--json", "Print the answer, choice, program, doubts and notes as JSON.", only="shell"
        ),
        Option("--plan-only", "Show the checked program, and run nothing."),
        Option("--refine", "Have the planner refine its program first."),
        Option("--examples", "The planner's example set: a name or a file.", "SET", "input"),
        Option("--transcript", "Subtitles or text to use as what is said.", "FILE", "input"),
        CONCEPTS,
        Option("--clock", "When filming began, if the file does not say: 14:05.", "TIME"),
        Option(
            "--set", 'Give a step a value: 2..3.5, drop:2, 4 or "text".', "STEP=VALUE", repeats=True
        ),
        Option(
            "--confirm", "Clear the doubts of a step that you have checked.", "STEP", repeats=True
        ),
        CORRECTIONS,
        Option(
            "--save",
            "Save the result (.mp4, .png, .csv, .txt, .srt, .vtt, .eaf) or the run (.json, .html).",
            "FILE",
            "output",
        ),
        OVERWRITE,
        Option(
            "--include-source", "Show and save the source footage too, though an edit hides it."
        ),
        Option("--each", "Give a row for each video. --save then takes a .csv, or a folder."),
        Option("--results", "With --each: keep the rows here, and resume.", "FILE", "output"),
        Option("--long", "With --each: save a line for each event or box, not each video."),
        *CLUSTER,
        *COMMON,
    )

    def __new__(cls, arguments: Any, *_: Any) -> "Ask":
        each = arguments.each and not arguments.plan_only
        return super().__new__(resolve_name("vurf_nb.commands.ask_each:AskEach") if each else cls)

    def __init__(self, *call: Any) -> None:
        super().__init__(*call)
        given = self.arguments
        body = sys.stdin.read() if given.instruction == "-" else given.instruction
        text, listed = split_options(body)
        # Without options the body is passed whole, so that diagnostics count its own lines.
        self._text, self._is_program = text if listed else body, looks_like_program(text)
        self._planning: dict[str, Any] = {"refine": given.refine, "examples": given.examples}
        self._common: dict[str, Any] = {
            "options": [*listed, *given.option] or None,
            "transcript": self.value(given.transcript),
            "cache": not given.no_cache,
        }
        given.save = given.save and str(self.value(given.save))
        self._corrections: Any = KEEPING[given.corrections]
        self._followed: OutputFile | None = None

    def check(self) -> None:
        given = self.arguments
        self.check_instruction()
        if not given.each and (given.results or given.long or given.client or given.scheduler):
            raise UsageError("--results, --long and a Dask cluster go with --each.")
        if given.save:
            saving.checked_format(given.save)

    def check_outputs(self) -> None:
        given = self.arguments
        if given.save:
            self._output = Output(given.save, given.overwrite)
            self._output.check(self._input_keys())

    def check_instruction(self) -> None:
        given = self.arguments
        if not given.videos and not given.plan_only:
            raise UsageError("Name a video: a file, a URL, a folder of frames or sample:NAME.")
        if given.clock and (given.each or len(given.videos) != 1):
            raise UsageError("--clock is the start of one video. Name just that one.")
        if not self._text.strip():
            raise UsageError("Write an instruction or a program. In a cell it goes under %%vurf.")
        if len(given.option) == 1:
            raise UsageError("Give --option twice or more.")
        if given.plan_only and (given.save or given.set or given.confirm):
            raise UsageError(
                "--plan-only runs nothing, so --save, --set and --confirm do not apply."
            )
        if self._is_program and any(self._planning.values()):
            raise UsageError("--refine and --examples are for the planner, and this is a program.")

    def run(self) -> Plan | Run:
        return self._plan() if self.arguments.plan_only else self._run()

    def save(self, result: Run) -> list[str]:
        if not self.arguments.save:
            return []
        if self._followed:
            self._followed.save()
            return []  # The widget says so, for as long as it is true.
        self._write(result)
        return [self.arguments.save]

    def text(self, result: Plan | Run) -> str:
        notes = result.all_notes if isinstance(result, Run) else result.notes
        if isinstance(result, Run):
            kept = (c for c in result.corrections if not (c.given or c.unused))
            notes = [*(f"Your earlier correction is applied: {c}." for c in kept), *notes]
        for text in (*(f"Not sure: {doubt}" for doubt in result.doubts), *notes):
            note(text)
        about = {"program": str(result.program), "doubts": result.doubts, "notes": notes}
        if isinstance(result, Plan):
            return json.dumps(about) if self.arguments.json else str(result.program)
        if self.arguments.json:
            answer = {"answer": result.answer, "choice": result.choice}
            return json.dumps(answer | about | {"models": result.models}, default=str)
        return str(result.answer if result.choice is None else result.options[result.choice])

    def show(self) -> Plan | Run | None:
        try:
            return self._show()
        except PlanningError as error:
            if not error.readings or is_static(self.arguments.static):
                present(planning.static_failure(error.attempts))
                raise
            show_readings(self._text, error, self._choose)
            return self.keep(None)  # Later cells must not take an earlier answer for this one.

    @cached_property
    def _reading(self) -> str | None:
        """The program that the user chose when the planner asked back."""
        if self._is_program or not self._corrections:
            return None
        choices = self._choices()
        if self._corrections == "drop":
            choices.keep(())
        return next(iter(choices.values), None)

    def _choices(self) -> Ledger:
        return Ledger("reading", self._text.split(), self.arguments.videos, self._video_count())

    def _choose(self, reading: Reading) -> list[str]:
        self._reading, self._followed = str(reading.program), None
        try:
            self._choices().keep([self._reading])
        finally:  # It is run even if it cannot be kept.
            with collect_notes():
                saved = self.save(self._show())
        return saved

    def _show(self) -> Any:
        if not self.arguments.plan_only:
            return self._show_run()
        with live_output("Planning"):
            plan = self.keep(self.run())
        show_plan(plan)
        return plan

    def _show_run(self) -> Run:
        """Draw each step as it finishes. A run that is cut short is still shown and kept."""
        given, latest = self.arguments, None

        def hear(event: object) -> None:
            nonlocal latest
            if isinstance(event, RunUpdated):
                latest = event.run
                if not event.finished and in_notebook():
                    output.set_body(
                        render.steps_so_far(latest, given.include_source), phrases.next_work(latest)
                    )

        with live_output("Starting" if self._is_program else "Planning", render.CSS) as output:
            try:
                with listen(hear):
                    return self._run()
            except VurfError as error:
                if latest and not latest.error:  # It failed after its last step.
                    latest.error = str(error)
                raise
            finally:
                if latest:
                    self._present(self.keep(latest))

    def _present(self, run: Run) -> None:
        given = self.arguments
        origin = Origin(
            given.videos if len(given.videos) == len(run.videos) else (),  # Not a folder's.
            given.transcript,
            given.out,
            self.variables,
            given.save,
            given.include_source,
            given.clock,
            given.concepts,
        )
        widget = show_run(run, given.static, origin, given.include_source)
        if widget and given.save:
            self._followed = widget.follow_file(self._output, lambda: self._write(widget.run))

    def _write(self, run: Run) -> None:
        source = self.arguments.include_source
        self._output.write([digest(*run.videos)], lambda to: saving.save_as(run, str(to), source))

    def _input_keys(self) -> Iterator[str]:
        """One key for all the videos together, as a result for more of them is another result."""
        videos: list[Video] = []
        with collect_notes():  # The run makes them again.
            for given in self._sources():
                several = stands_for_several(given)
                sources = [each.source for each in list_videos(given)] if several else [given]
                videos += map(Video, sources)
        yield digest(*videos)

    def _sources(self) -> list[Any]:
        sources, clock = map(self.video_source, self.arguments.videos), self.arguments.clock
        return [Video(source, clock=clock) if clock else source for source in sources]

    def _run(self) -> Run:
        sources = self._sources()
        given = self._common.copy()
        given.update(overrides=self._overrides(), corrections=self._corrections)
        with in_cell(cell_id()), listen(self._check_saving):
            if self._is_program:
                return self.session.run(self._text, *sources, **given)
            given.update(self._planning, reading=self._reading)
            return self.session.ask(self._text, *sources, **given)

    def _check_saving(self, event: object) -> None:
        """Once the program is known, and before its first step."""
        if self.arguments.save and isinstance(event, RunUpdated) and not event.run.steps:
            saving.check_fits(self.arguments.save, event.run.program, event.run.inputs.types())

    def _video_count(self) -> int:
        named = (self.value(word) for word in self.arguments.videos)
        counts = (len(list_videos(given)) if stands_for_several(given) else 1 for given in named)
        return 1 if self.arguments.each else sum(counts) or 1

    def _plan(self) -> Plan:
        videos = self._video_count()
        if not self._is_program:
            given = self._common | self._planning
            return self.session.plan(self._text, videos, reading=self._reading, **given)
        has = bool(self._common["options"]), self._common["transcript"] is not None
        return Plan(
            "", checker.compile_program(self._text, signatures(), input_types(videos, *has))
        )

    def _overrides(self) -> dict[str, Any]:
        """What `--set` and `--confirm` give to steps. Several flags may change one step."""
        values: dict[str, list[Any]] = {}
        program = self._plan().program if self.arguments.set else Program(())
        for key, value in (self._step_value(setting, program) for setting in self.arguments.set):
            values.setdefault(key, []).append(value)
        confirmed = {f"{name}.{CONFIRMED}": True for name in self.arguments.confirm}
        return {key: Changes.of(some) for key, some in values.items()} | confirmed

    def _step_value(self, setting: str, program: Program) -> tuple[str, Any]:
        modules = {statement.target: statement.module for statement in program.statements}
        key, equals, text = setting.partition("=")
        if not equals:
            raise UsageError(f"--set needs STEP=VALUE, such as SPAN=2..3.5, not {setting}.")
        if (step := key.partition(".")[0]) not in modules:
            raise UsageError(f"The program has no step {step}. {suggest(step, modules)}")
        value = self.value(text) if text.startswith("$") else text
        is_spelt = value is text and key == step  # The interpreter reads a region or a line.
        return key, read_value(text, signatures()[modules[step]].returns) if is_spelt else value
