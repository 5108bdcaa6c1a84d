"""From an instruction to a checked program, and to another one if a step of it fails."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from vurf_nb.errors import VurfError
from vurf_nb.language.checker import names_read
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.models.chat import ChatModel
from vurf_nb.planning.correction import corrected, rewritten
from vurf_nb.planning.merging import refined
from vurf_nb.planning.selection import expects_answer
from vurf_nb.planning.sources import Sources
from vurf_nb.planning.writer import Draft, Writer
from vurf_nb.runtime.record import Attempt, Plan, Step
from vurf_nb.runtime.registry import signatures
from vurf_nb.settings import Settings
from vurf_nb.support.events import progress

MAX_INSTRUCTION_CHARACTERS = 4_000

_ASKED_DIRECTLY = "The question is put to the whole video instead, with plain VQA."


class PlanningError(VurfError):
    """No program is valid, and plain VQA cannot stand in. `attempts` holds every exchange."""

    def __init__(self, message: str, attempts: Iterable[Attempt] = ()) -> None:
        super().__init__(message)
        self.attempts = tuple(attempts)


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
    started, sources = time.perf_counter(), Sources.of(model, settings, "VIDEO" in inputs)
    made, cached = sources.remembered(
        lambda: _written(instruction, inputs, sources, refine), instruction, list(inputs), refine
    )
    return replace(made, seconds=time.perf_counter() - started, cached=cached)


def repair(
    plan: Plan, failed_step: Step, inputs: Mapping[str, type], model: ChatModel, settings: Settings
) -> Plan | None:
    """A different program, after one rewrite or else by fallback. None if there is none."""
    if settings.correction == "off" or plan.fallback:
        return None
    started, sources = time.perf_counter(), Sources.of(model, settings, "VIDEO" in inputs)
    about = plan.instruction, list(inputs), plan.attempts, failed_step.line, failed_step.error
    made, cached = sources.remembered(lambda: _repaired(plan, failed_step, inputs, sources), *about)
    seconds = plan.seconds + time.perf_counter() - started
    return made and replace(made, seconds=seconds, cached=cached)


def _written(instruction: str, inputs: Mapping[str, type], sources: Sources, refine: bool) -> Plan:
    progress("Planning")
    writer = Writer(instruction, inputs, sources)
    draft, notes = corrected(writer, writer.first()), list(sources.library.skipped)
    if draft.program and refine:
        draft = refined(writer, draft)
    if draft.program:
        notes += [*_doubts(draft), *_videos_left_out(draft.program, inputs)]
        return Plan(instruction, draft.program, tuple(writer.attempts), tuple(notes))
    failure = f"The planner wrote no valid program. {draft.diagnostics[0]}"
    if not (direct := _direct(writer, sources)):
        way_out = "Reword the instruction, type the program yourself, or set another planner."
        raise PlanningError(f"{failure}\n{way_out}", writer.attempts)
    notes.append(f"{failure} {_ASKED_DIRECTLY}")
    return Plan(instruction, direct, tuple(writer.attempts), tuple(notes), fallback=True)


def _repaired(plan: Plan, step: Step, inputs: Mapping[str, type], sources: Sources) -> Plan | None:
    progress("Repairing the program")
    writer = Writer(plan.instruction, inputs, sources)
    failure = writer.fill("plan_repair", line=step.line, module=step.module, error=step.error)
    draft = rewritten(writer, "repair", str(plan.program), failure)
    attempts = (*plan.attempts, *writer.attempts)
    if draft.program and not _repeats(draft.program, plan.program, step.line):
        notes = (f"The program was rewritten. {failure}", *_doubts(draft))
        return Plan(plan.instruction, draft.program, attempts, notes)
    direct = _direct(writer, sources)
    if direct is None or step.module == "VQA":
        return None
    return Plan(plan.instruction, direct, attempts, (f"{failure} {_ASKED_DIRECTLY}",), True)


def _repeats(program: Program, failed: Program, line: int) -> bool:
    """Whether it would fail in the same way."""
    return program.statements[:line] == failed.statements[:line]


def _direct(writer: Writer, sources: Sources) -> Program | None:
    """Plain VQA, where that makes sense: for a question, not an edit, about one video."""
    asks = "OPTIONS" in writer.inputs or expects_answer(sources.library, writer.instruction)
    if "VIDEO" not in writer.inputs or not asks:
        return None
    arguments = {"video": Name("VIDEO"), "question": writer.instruction.text}
    return writer.judge(str(Statement("ANSWER", "VQA", arguments))).program


def _videos_left_out(program: Program, inputs: Mapping[str, type]) -> list[str]:
    known = signatures()
    read = {name for step in program.statements for name in names_read(step, known[step.module])}
    unread = [name for name in inputs if name.startswith("VIDEO") and name not in read]
    return [f"The program does not look at {' or '.join(unread)}."] if unread else []


def _doubts(draft: Draft) -> list[str]:
    return [f"The program may not fit. Line {d.line}: {d.cause}" for d in draft.diagnostics]
