"""Error correction: feeding a program's faults back, for a bounded number of rounds."""

import re

from vurf_nb.planning.replies import without_reasoning
from vurf_nb.planning.writer import Draft, Writer
from vurf_nb.support.events import progress

_APPROVAL = re.compile(r"\W*(?:(?:the|this) program is )?correct\b", re.I)


def corrected(writer: Writer, draft: Draft) -> Draft:
    """The best of `draft` and its corrections. A correction never makes a program worse."""
    mode, rounds = writer.settings.correction, writer.settings.correction_rounds
    best = draft
    for done in range(0 if mode == "off" else rounds):
        feedback = _critique(writer, draft) if mode == "paper" else _diagnosis(draft)
        if not feedback:
            break
        progress("Correcting the program", done, rounds)
        earlier, draft = draft, rewritten(writer, "correction", draft.text, feedback)
        if draft.faults <= best.faults:
            best = draft
        if draft.program and draft.program == earlier.program:
            break  # The model stands by it, and would again.
    return best


def rewritten(writer: Writer, stage: str, program: str, feedback: str) -> Draft:
    request = writer.fill("plan_correct", feedback=feedback)
    return writer.follow_up(stage, program, request, feedback)


def _diagnosis(draft: Draft) -> str:
    return "\n".join(map(str, draft.diagnostics))


def _critique(writer: Writer, draft: Draft) -> str:
    """The model's own account of what is wrong. Its approval counts only for a valid program."""
    reply = writer.aside("critique", writer.fill("plan_critique", program=draft.text))
    critique = without_reasoning(reply.text)
    if critique and not _APPROVAL.match(critique):
        return critique
    return "" if draft.program else "It cannot run."
