"""Finding the program in what a model wrote."""

import re

from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.language.parser import MAX_PROGRAM_CHARACTERS
from vurf_nb.models.chat import Reply

_FENCED = re.compile(r"```[^\n`(]*+\n?(.*?)```", re.S)
_ORNAMENT = re.compile(r"^(?:[-*•>]\s+|\d+[.)]\s+|(?:step \d+|program|assistant):\s*)*[`*]*", re.I)
_STEP = re.compile(r"\w+\s*=\s*[\w.]+\s*\(|[A-Z_]{3,}\(\w+=")
_NEXT_EXAMPLE = re.compile(r"(?:instruction|question|user):", re.I)
_QUOTED = re.compile(r'(?<!\\)"(?:\\.|[^"\\])*+"')
_MOST_LINES_IN_A_STEP = 100  # Each further line has the whole step read again.
_FORM = "Reply with the program alone, one step a line."


def program_in(reply: Reply) -> tuple[str, Diagnostic | None]:
    """The program's text without reasoning or prose, and the reason if there is no whole one."""
    text = without_reasoning(reply.text)[:MAX_PROGRAM_CHARACTERS]
    if fenced := [steps for block in _FENCED.findall(text) if (steps := _steps(block)[0])]:
        return "\n".join(fenced[-1]), None
    steps, complete = _steps(text)
    if reply.truncated and not complete:
        cause = "The reply was cut off at the token limit (plan_tokens)."
    elif not steps:
        cause = "The reply holds no program." if text.strip() else "The reply is empty."
    else:
        return "\n".join(steps), None
    return "\n".join(steps), Diagnostic(max(len(steps), 1), cause, _FORM)


def without_reasoning(text: str) -> str:
    """Some servers put the opening tag into the prompt, so the closing one stands alone."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def _steps(text: str) -> tuple[list[str], bool]:
    """The steps, one a line, and whether prose after them shows that no more were to come."""
    steps: list[str] = []
    complete, goes_on, wraps = False, False, 0

    for line in map(str.strip, text.split("\n")):
        bare = _ORNAMENT.sub("", line).rstrip("`*")
        if _STEP.match(bare) and not (goes_on and bare[0].islower()):
            if complete and steps[0].partition("=")[0] == bare.partition("=")[0]:
                steps = []  # The program is written out anew.
            steps.append(bare)
            complete, goes_on, wraps = False, _is_open(bare), 0
        elif goes_on and line:
            steps[-1] += f" {line}"
            wraps += 1
            goes_on = wraps < _MOST_LINES_IN_A_STEP and _is_open(steps[-1])
        elif steps and _NEXT_EXAMPLE.match(line):
            return steps, True
        elif steps and " " in line and not line.startswith("#"):
            complete = True
    return steps, complete


def _is_open(step: str) -> bool:
    code = _QUOTED.sub("", step).partition("#")[0]
    return code.count("(") > code.count(")")
