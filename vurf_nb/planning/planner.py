"""From an instruction to a checked program, and to another one if a step of it fails."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from vurf_nb.errors import VurfError
from vurf_nb.language.literals.words import Words
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.models.chat import ChatModel
from vurf_nb.planning.correction import corrected
from vurf_nb.planning.many_videos import for_all, videos_used
from vurf_nb.planning.merging import refined
from vurf_nb.planning.original_times import with_original_times
from vurf_nb.planning.readings import PlanningError, Reading
from vurf_nb.planning.shorthand.lexicon import Lexicon
from vurf_nb.planning.snapshots import with_snapshots
from vurf_nb.planning.sources import Sources
from vurf_nb.planning.writers.base import Draft, Writer, count_videos, edits
from vurf_nb.planning.writers.choice import writer_for
from vurf_nb.runtime.inputs import video_names
from vurf_nb.runtime.record import Plan, Step
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import Settings
from vurf_nb.support.events import progress
from vurf_nb.support.templates import render

MAX_INSTRUCTION_CHARACTERS = 4_000

_UNSURE = "The planner is not sure what you mean."


def plan(
    instruction: str,
    inputs: Mapping[str, type],
    model: ChatModel,
    settings: Settings,
    refine: bool = False,
) -> Plan:
    if len(instruction) > MAX_INSTRUCTION_CHARACTERS:
        limit = f"{MAX_INSTRUCTION_CHARACTERS:,}"
        raise VurfError(f"The instruction is over {limit} characters long. Shorten it.")
    started, sources = time.perf_counter(), Sources.of(model, settings)
    made, cached = sources.remembered(
        lambda: _written(instruction, inputs, sources, refine), instruction, list(inputs), refine
    )
    return replace(made, seconds=time.perf_counter() - started, cached=cached)


def repair(
    plan: Plan, failed_step: Step, inputs: Mapping[str, type], model: ChatModel, settings: Settings
) -> Plan | None:
    """A different program, after one rewrite or else by fallback. None if there is none.

    An edit is never repaired: another program would make a clip that was not asked for.
    """
    if settings.correction == "off" or plan.fallback or edits(plan.program):
        return None
    started, sources = time.perf_counter(), Sources.of(model, settings)
    about = plan.instruction, list(inputs), plan.attempts, failed_step.line, failed_step.error
    made, cached = sources.remembered(lambda: _repaired(plan, failed_step, inputs, sources), *about)
    seconds = plan.seconds + time.perf_counter() - started
    return made and replace(made, seconds=seconds, cached=cached)


def direct_program(question: str, videos: int = 1) -> Program:
    """Plain VQA, on the videos one after another."""
    whole, *others = video_names(videos)
    lines = []
    for name in others:
        pair = {"video1": Name(whole), "video2": Name(name)}
        lines.append(Statement(whole := f"UP_TO_{name}", "CONCAT", pair))
    asking = Statement("ANSWER", "VQA", {"video": Name(whole), "question": question})
    return Program((*lines, asking))


def of_whole_clip(plan: Plan, cause: str, videos: int = 1) -> Plan:
    """A guess at what the `plan` was to measure."""
    doubt = f"{cause} So the question was put to the whole clip, with plain VQA."
    program = direct_program(plan.instruction, videos)
    return replace(plan, program=program, fallback=True, doubts=(doubt,))


def presuming(plan: Plan, steps: Iterable[Step]) -> Plan | None:
    """With each search that found nothing told that its event happens. None if there is none."""
    empty = {step.name for step in steps if step.module == "FIND" and not step.value}
    statements = (
        replace(line, arguments=line.arguments | {"presumed": True})
        if line.target in empty
        else line
        for line in plan.program.statements
    )
    return replace(plan, program=Program(tuple(statements))) if empty else None


def _written(instruction: str, inputs: Mapping[str, type], sources: Sources, refine: bool) -> Plan:
    notes = sources.library.skipped
    if not refine and (own := sources.users_library.matching(instruction, count_videos(inputs))):
        return Plan(instruction, own.program, notes=(*notes, "This is your own example's program."))
    progress("Planning")
    writer = writer_for(instruction, inputs, sources)
    draft = corrected(writer, writer.first())
    if draft.program and refine:
        draft = refined(writer, draft)
    if draft.program:
        return replace(_finished(draft.program, writer), notes=notes)
    if draft.readings or draft.refusal:
        return _asked_back(draft, writer)
    failure = f"The planner wrote no sound program. {draft.diagnostics[0].cause}"
    is_question = instruction.rstrip().endswith("?") and "you" not in Words(instruction)
    if writer.videos > 1 or not is_question:
        way_out = "Reword the instruction, type the program yourself, or set another planner."
        raise PlanningError(f"{failure}\n{way_out}", writer.attempts)
    return of_whole_clip(Plan(instruction, Program(()), tuple(writer.attempts), notes), failure)


def _finished(program: Program, writer: Writer) -> Plan:
    program = with_snapshots(program, writer.instruction)
    program = with_original_times(program, signatures(), edits(program))
    planned = Plan(writer.instruction, program, tuple(writer.attempts))
    return for_all(planned, writer.inputs, signatures())


def _asked_back(draft: Draft, writer: Writer) -> Plan:
    """With nobody to ask, a question takes its best reading. An edit never does."""
    plans = []
    for reading in draft.readings:
        with suppress(VurfError):  # It cannot serve all the videos.
            plans.append(_finished(reading.program, writer))
    if plans and not (draft.refusal or writer.settings.ask_back or edits(plans[0].program)):
        return replace(plans[0], doubts=(_UNSURE,))
    readings = [Reading.of(plan.program) for plan in plans]
    raise PlanningError(draft.refusal or _UNSURE, writer.attempts, readings)


def _repaired(plan: Plan, step: Step, inputs: Mapping[str, type], sources: Sources) -> Plan | None:
    progress("Repairing the program")
    writer = writer_for(plan.instruction, inputs, sources)
    failure = render("plan_repair", line=step.line, module=step.module, error=step.error)
    if writer.reads_errors:
        program = writer.rewrite("repair", Draft(str(plan.program), plan.program), failure).program
        is_other = (
            program and program.statements[: step.line] != plan.program.statements[: step.line]
        )
        if program and is_other and _keeps_all(program, plan):
            notes = (f"The program was rewritten. {failure}",)
            return Plan(plan.instruction, program, (*plan.attempts, *writer.attempts), notes)
    # What was to be measured is not guessed instead, unless an option has to be picked.
    was_to_be_asked = plan.program.statements[-1].module == "VQA" and writer.videos == 1
    if step.module == "VQA" or not (was_to_be_asked or "OPTIONS" in inputs):
        return None
    tried = replace(plan, attempts=(*plan.attempts, *writer.attempts))
    direct = of_whole_clip(tried, failure, writer.videos)
    return direct if _keeps_all(direct.program, plan) else None


def _keeps_all(program: Program, failed: Plan) -> bool:
    """A repair passes over no video, and over no time that the user stated."""

    def times(of: Program) -> set[str]:
        bounds = (step.arguments.get(name) for step in of.statements for name in ("start", "end"))
        return {str(bound).lstrip("-") for bound in bounds} & Lexicon.of(failed.instruction).times

    used, needed = (videos_used(one, signatures()) for one in (program, failed.program))
    return used >= needed and times(program) >= times(failed.program)
