"""Self-refinement of one program: ask for a context-free one, merge the two, and correct."""

from dataclasses import dataclass

from vurf_nb.language.program import format_value
from vurf_nb.planning.checks.coverage import lost_text
from vurf_nb.planning.correction import corrected
from vurf_nb.planning.writers.base import Draft, Writer
from vurf_nb.support.codec import storable
from vurf_nb.support.events import progress


@storable
@dataclass(frozen=True)
class Merge:
    """One round for one instruction. `problem` is why `merged` is not taken, if it is not."""

    original: str
    context_free: str
    merged: str
    problem: str = ""

    @property
    def result(self) -> str:
        return self.original if self.problem else self.merged

    @property
    def changed(self) -> bool:
        return self.result != self.original


def refined(writer: Writer, draft: Draft) -> Draft:
    """`draft` after as many rounds as the settings allow, or until one changes nothing."""
    rounds, context_free = writer.settings.refine_rounds, ""
    for done in range(rounds):
        progress("Refining the program", done, rounds)
        merge = merge_once(writer, draft, context_free)
        if not merge.changed:
            break
        draft, context_free = writer.judge(merge.result), merge.context_free
    return draft


def merge_once(writer: Writer, original: Draft, context_free: str = "") -> Merge:
    """`context_free` is that of an earlier round: the same prompt would give it again."""
    context_free = context_free or writer.context_free()
    if not context_free:
        return Merge(original.text, "", original.text, "The context-free reply is empty.")
    merged = corrected(writer, writer.merge(original, context_free))
    return Merge(original.text, context_free, merged.text, _problem(writer, original, merged))


def _problem(writer: Writer, original: Draft, merged: Draft) -> str:
    if merged.refusal:
        return merged.refusal
    if merged.doubt:
        return "The planner is not sure of it."
    if merged.diagnostics:
        return str(merged.diagnostics[0])
    if original.program and merged.program:
        lost = lost_text(original.program, merged.program, writer.instruction)
        return f"It drops the step for {format_value(lost)}, and adds none." if lost else ""
    return ""
