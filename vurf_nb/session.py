"""A session: the settings under which instructions are planned and programs are run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.errors import ModelError, VurfError
from vurf_nb.language import checker
from vurf_nb.language.comments import read_comments
from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.language.program import Program
from vurf_nb.media.sources.listing import list_videos, stands_for_several
from vurf_nb.media.subtitles import read_transcript
from vurf_nb.media.values.transcript import Transcript
from vurf_nb.media.video import Video
from vurf_nb.models.chat import LanguageModel, model_name
from vurf_nb.models.roles import model_for
from vurf_nb.modules.answering.choosing import absence_in, choose_option, rests_on_a_guess, sureness
from vurf_nb.modules.gathering import USE_EACH
from vurf_nb.modules.speech.transcription import spoken_in
from vurf_nb.planning import planner
from vurf_nb.planning.examples import example_file
from vurf_nb.runtime.corrections import store
from vurf_nb.runtime.corrections.log import PROGRAM, Correction, Corrections
from vurf_nb.runtime.corrections.starting import Kept, corrected, edited, kept_for, unused_steps
from vurf_nb.runtime.inputs import MOST_VIDEOS, Inputs, input_types
from vurf_nb.runtime.interpreter import execute
from vurf_nb.runtime.record import Plan, Run, RunUpdated, Step, StepError
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import Settings, activate, config_file, resolve
from vurf_nb.settings.layers import changed, derived
from vurf_nb.support.codec import digest
from vurf_nb.support.events import collect_notes, emit
from vurf_nb.support.options import checked_options, split_options
from vurf_nb.support.paths import expand
from vurf_nb.support.store import fresh_results

TranscriptSource = str | Path | Transcript | None

_ANEW = "To be asked again, add --corrections ignore."


class Session:
    """Settings of its own, given as keywords: `Session(vlm="openai:NAME", vqa_frames=4)`.

    `config` names a profile or a TOML file. Loaded models and the cache are shared by sessions.
    """

    def __init__(self, **settings: Any) -> None:
        self.arguments: dict[str, Any] = {}
        self._dialects: dict[str, Any] = {}
        self.last_run: Run | None = None
        if settings:
            self.configure(**settings)

    @property
    def settings(self) -> Settings:
        """Read anew each time, so that a change takes effect at the next call."""
        return replace(resolve(**self.arguments), dialects=self._dialects)

    def configure(self, **settings: Any) -> None:
        """Change settings. None gives one back to the layers below."""
        self.arguments = changed(self.arguments, settings)

    def derive(self, **settings: Any) -> "Session":
        """A new session that differs in these settings."""
        session = Session()
        session.arguments, session._dialects = derived(self.arguments, settings), self._dialects
        return session

    @contextmanager
    def active(self, *, cache: bool = True, **changes: Any) -> Iterator[Settings]:
        """Put this session's settings in force, for code that reads `settings.current()`."""
        given = {name: value for name, value in changes.items() if value is not None}
        settings = (self.derive(**given) if given else self).settings
        with activate(settings), fresh_results(not cache):
            yield settings

    def check(
        self,
        program: str | Program,
        videos: int = 1,
        *,
        options: Any = None,
        transcript: Any = None,
    ) -> list[Diagnostic]:
        """What stops `program` from running; empty if it is sound. Loads no model."""
        inputs = input_types(_count(videos), bool(options), bool(transcript))
        return checker.check(str(program), signatures(), inputs)

    def plan(
        self,
        instruction: str,
        videos: int = 1,
        *,
        options: Any = None,
        transcript: Any = None,
        refine: bool = False,
        examples: str | Path | None = None,
        reading: str | Program | None = None,
        cache: bool = True,
    ) -> Plan:
        """Have the planner write a checked program. Opens no video."""
        instruction, listed = _question(instruction)
        inputs = input_types(_count(videos), bool(options or listed), bool(transcript))
        with self.active(cache=cache, examples=examples) as settings:
            return _plan(instruction, inputs, settings, refine, reading)

    def ask(
        self,
        instruction: str,
        *videos: Any,
        options: Sequence[str] | None = None,
        transcript: TranscriptSource = None,
        refine: bool = False,
        examples: str | Path | None = None,
        reading: str | Program | None = None,
        overrides: Mapping[str, Any] | None = None,
        corrections: Kept = None,
        cache: bool = True,
    ) -> Run:
        """Plan a program for `instruction` and run it. A step that fails gets one repair.

        `reading` is the program that you chose when the planner asked back. It is run as it is.
        """
        instruction, listed = _question(instruction)
        with self.active(cache=cache, examples=examples) as settings, collect_notes() as notes:
            options = listed if options is None else options
            files = [example_file(settings.examples), config_file(**self.arguments)]
            files.append(settings.concepts_file)
            inputs = _inputs(videos, options, transcript, files)
            plan = _plan(instruction, inputs.types(), settings, refine, reading)
            run = corrected(Run(plan.program, inputs, plan, notes=notes), overrides, corrections)
            if reading:
                return self._execute(run, settings)
            try:
                return self._with_best_guess(self._execute(run, settings), settings)
            except StepError as failure:
                # Another program would not fix a model that is down, nor the user's own value.
                is_users = overrides or run.corrections.edited_program
                if isinstance(failure.__cause__, ModelError) or is_users:
                    raise
                model = model_for(LanguageModel, settings)
                repaired = planner.repair(plan, run.steps[-1], inputs.types(), model, settings)
                if repaired is None:
                    raise
            retry = Run(
                repaired.program, inputs, repaired, notes=notes, corrections=run.corrections
            )
            return self._execute(retry, settings, earlier=run.steps)

    def run(
        self,
        program: str | Program,
        *videos: Any,
        options: Sequence[str] | None = None,
        transcript: TranscriptSource = None,
        overrides: Mapping[str, Any] | None = None,
        corrections: Kept = None,
        cache: bool = True,
    ) -> Run:
        """Check `program` and run it. `overrides` gives steps, by name, values of your own.

        `corrections=True` applies those that were kept for this video and program.
        """
        with self.active(cache=cache) as settings, collect_notes() as notes:
            files = [config_file(**self.arguments), settings.concepts_file]
            inputs = _inputs(videos, options, transcript, files)
            checked = checker.compile_program(str(program), signatures(), inputs.types())
            run = Run(checked, inputs, notes=notes, comments=read_comments(str(program)))
            return self._execute(corrected(run, overrides, corrections), settings)

    def rerun(
        self,
        run: Run,
        program: str | None = None,
        overrides: Mapping[str, Any] | None = None,
        corrections: Corrections | None = None,
    ) -> Run:
        """A new run like `run`. Only the steps that changed, and those that use them, are run.

        `overrides` or `corrections` replace the old ones. Otherwise those that fit are kept.
        """
        made = run.corrections if corrections is None else corrections
        if overrides is not None:
            made = made.overriding(run.overrides if program is None else {}, overrides)
        if program is not None:
            made = made.plus(Correction(PROGRAM, str(program)))
        plan = run.plan and replace(run.plan, seconds=0.0, cached=True)
        with self.active() as settings, collect_notes() as notes:
            again = Run(run.program, _whole(run.inputs), plan, notes=notes, comments=run.comments)
            again.corrections, again.asks_anew = made, run.asks_anew
            if made.edited_program != run.corrections.edited_program:
                again = edited(again)
            return self._execute(again, settings, earlier=[*run.steps, *run.uncorrected])

    def corrections(
        self,
        program: str | Program,
        *videos: Any,
        options: Sequence[str] | None = None,
        instruction: str = "",
    ) -> Corrections:
        """Those that are kept for these videos and this program. Loads no model."""
        with self.active():
            inputs = _inputs(videos, options, None, [])
            if isinstance(program, str):
                program = checker.compile_program(program, signatures(), inputs.types())
            return kept_for(program, inputs, {}, instruction)

    def keep_corrections(self, run: Run | Corrections) -> None:
        """Store a run's corrections as a widget does, and forget those that it dropped."""
        made = run.corrections if isinstance(run, Run) else run
        store.keep(self.settings.corrections_path, made)

    def _with_best_guess(self, run: Run, settings: Settings) -> Run:
        """Where the program picks no option, or picks on a weak guess, another one is tried."""
        is_corrected = run.overrides or run.corrections.edited_program
        picks_none = run.options and run.choice is None and not isinstance(run.answer, Video)
        if not run.plan or run.plan.fallback or is_corrected:
            return run
        if not (picks_none or rests_on_a_guess(run)):
            return run
        cause = run.doubts[-1] if picks_none and run.doubts else "The part to look at is in doubt."
        closest = planner.presuming(run.plan, run.steps) if absence_in(run.answer) else None
        whole = planner.of_whole_clip(run.plan, cause, len(run.videos))
        for plan in filter(None, (closest, whole)):
            guess = Run(
                plan.program, run.inputs, plan, notes=run.notes, corrections=run.corrections
            )
            if self._execute(guess, settings).choice is not None:
                break
        is_better = guess.choice is not None and (picks_none or sureness(guess) > sureness(run))
        self.last_run = guess if is_better else run
        emit(RunUpdated(self.last_run, finished=True))
        return self.last_run

    def _execute(self, run: Run, settings: Settings, earlier: Iterable[Step] = ()) -> Run:
        self.last_run, run.runner = run, self.rerun
        for step in unused_steps(run):
            run.notes.append(
                f"{step.target} is never used, so {step.module} has no effect on the result."
            )
        try:
            execute(run, settings, earlier)
            if run.options:
                choice = choose_option(run, settings)
                run.choice, run.doubts = choice.value, [*run.doubts, *choice.doubts]
        except KeyboardInterrupt:
            run.error = (
                f"Interrupted after {len(run.steps)} of {len(run.program.statements)} steps."
            )
            raise
        finally:
            run.models = _models_used(run, settings)
            run.protect_inputs()
            emit(RunUpdated(run, finished=True))
        return run


def _plan(
    instruction: str,
    inputs: Mapping[str, type],
    settings: Settings,
    refine: bool,
    reading: str | Program | None,
) -> Plan:
    if reading:
        try:
            program = checker.compile_program(str(reading), signatures(), inputs)
        except VurfError as error:
            raise VurfError(f"The reading that you chose cannot run. {error}\n{_ANEW}") from None
        return Plan(instruction, program, notes=(f"You chose this reading. {_ANEW}",))
    return planner.plan(instruction, inputs, model_for(LanguageModel, settings), settings, refine)


def _listed(videos: Sequence[Any]) -> list[Any]:
    """With each folder of videos, glob and list replaced by its videos."""
    listed: list[Any] = []
    for given in videos:
        listed += [v.source for v in list_videos(given)] if stands_for_several(given) else [given]
    if len(listed) > MOST_VIDEOS:
        raise VurfError(f"One run takes {MOST_VIDEOS} videos, not {len(listed)}. {USE_EACH}")
    return listed


def _question(instruction: str) -> tuple[str, list[str]]:
    if not isinstance(instruction, str) or not instruction.strip():
        raise VurfError("Give an instruction as text, such as 'What does the dog do?'.")
    return split_options(instruction)


def _count(videos: int) -> int:
    if not isinstance(videos, int) or not 0 < videos <= MOST_VIDEOS:
        raise VurfError(f"videos is how many videos there are, from 1 to 99, not {videos!r}.")
    return videos


def _inputs(
    videos: Sequence[Any],
    options: Sequence[str] | None,
    transcript: TranscriptSource,
    files: list[Path | None],
) -> Inputs:
    if not videos:
        raise VurfError("Give at least one video: a path, a URL, a folder or sample:NAME.")
    if isinstance(transcript, str | Path):
        files, transcript = [*files, expand(transcript)], read_transcript(transcript)
    opened = tuple(video if isinstance(video, Video) else Video(video) for video in _listed(videos))
    if isinstance(transcript, Transcript):  # Cut here, other words reach no prompt and no file.
        transcript = spoken_in(transcript, opened)
    other_files = tuple(str(file.resolve()) for file in files if file)
    return Inputs(opened, checked_options(options), transcript, other_files)


def _whole(inputs: Inputs) -> Inputs:
    """A saved run may lack some of its transcript, which is then read from its file again."""
    if not (inputs.whole_transcript and inputs.transcript):
        return inputs
    name = inputs.transcript.origin
    read = [*map(Path, inputs.other_files), *(file for v in inputs.videos for file in v.files[:1])]
    for file in filter(Path.is_file, (file.parent / name for file in read)):
        whole = spoken_in(read_transcript(file), inputs.videos)
        if digest(whole) == inputs.whole_transcript:
            return replace(inputs, transcript=whole, whole_transcript="")
    raise VurfError(
        f"This saved run leaves out the words that it removed, and {name or 'its transcript'} is "
        "gone or has changed. Run its program again with the transcript."
    )


def _models_used(run: Run, settings: Settings) -> dict[str, str]:
    planned = run.plan and run.plan.attempts
    models = {"planner": model_name(model_for(LanguageModel, settings))} if planned else {}
    return models | {role: name for step in run.steps for role, name in step.models.items()}
