"""Program text to a `Program`. The text is only ever scanned: none of it is executed."""

import math
import re
from typing import Any

from vurf_nb.language.diagnostics import Diagnostic, ProgramError
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.language.scanner import NAME, STEP_START, Fault, Scanner

MAX_PROGRAM_CHARACTERS = 50_000
MAX_STEPS = 500

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.:])")
_KEYWORD = re.compile(rf"({NAME.pattern})\s*=(?!=)")
_CONSTANTS = {"True": True, "true": True, "False": False, "false": False, "None": None}
_CONSTANTS["null"] = None
_BETWEEN_STEPS = re.compile(r"(?:[\s;]+|(?:#|```|~~~).*)*")
_END_OF_STEP = re.compile(r"[^\S\n]*(?:[;#\n]|```|\Z)")
_STEP_FORM = 'Write one step a line, such as ANSWER=VQA(video=VIDEO,question="Who waves?").'
_VALUE_FORM = "A value is a number, a text in quotes, a list of those, or an earlier name."


def parse(text: str) -> Program:
    """The program in `text`, or a `ProgramError` with one diagnostic for each faulty step."""
    program, faults = parse_leniently(text)
    if faults:
        raise ProgramError(faults)
    return program


def parse_leniently(text: str) -> tuple[Program, list[Diagnostic]]:
    """The steps that can be read, and a diagnostic for each of the others."""
    if len(text) > MAX_PROGRAM_CHARACTERS:
        return _refusal(1, f"The program is over {MAX_PROGRAM_CHARACTERS:,} characters long.")
    scanner = Scanner(text)
    statements: list[Statement] = []
    faults: list[Diagnostic] = []
    while scanner.skip(_BETWEEN_STEPS):
        start, line = scanner.position, scanner.line
        if len(statements) + len(faults) == MAX_STEPS:
            return _refusal(line, f"The program has more than {MAX_STEPS} steps.")
        try:
            statements.append(_statement(scanner))
        except Fault as fault:
            faults.append(Diagnostic(line, *fault.args))
            scanner.resume_after(start)
    if not statements and not faults:
        faults.append(Diagnostic(1, "The program has no steps.", _STEP_FORM))
    return Program(tuple(statements)), faults


def looks_like_program(text: str) -> bool:
    """Whether `text` is meant as a program, however faulty, and not as an instruction."""
    scanner = Scanner(text[:MAX_PROGRAM_CHARACTERS])
    scanner.skip(_BETWEEN_STEPS)
    meant = rf"{NAME.pattern}[ \t]*=[ \t]*[\w.]+[ \t]*\(|[A-Z_]{{3,}}\(|\w+\(\w+="
    return bool(scanner.take(re.compile(meant)) or scanner.next_step(0))


def _refusal(line: int, cause: str) -> tuple[Program, list[Diagnostic]]:
    return Program(()), [Diagnostic(line, cause, "Split it into smaller programs.")]


def _statement(scanner: Scanner) -> Statement:
    line = scanner.line
    if not (start := scanner.take(STEP_START)):
        raise Fault(f"{scanner.ahead()} is not a step.", _STEP_FORM)
    if start[1] in _CONSTANTS:
        raise Fault(f"{start[1]} cannot name a step.", "Choose another name.")
    positional: list[Any] = []
    named: dict[str, Any] = {}
    for _ in scanner.items(")"):
        if keyword := scanner.take(_KEYWORD):
            if keyword[1] in named:
                raise Fault(f"The argument {keyword[1]} is given twice.", "Remove one.")
            named[keyword[1]] = _value(scanner)
        elif named:
            raise Fault(f"{scanner.ahead()} has no argument name.", "Write name=value.")
        else:
            positional.append(_value(scanner))
    if not _END_OF_STEP.match(scanner.text, scanner.position):
        raise Fault(f"{scanner.ahead()} follows the step.", _STEP_FORM)
    return Statement(start[1], start[2], named, tuple(positional), line)


def _value(scanner: Scanner) -> Any:
    if not (opening := scanner.take(re.compile(r"[\[(]"))):
        return _single_value(scanner)
    items = [_single_value(scanner) for _ in scanner.items("]" if opening[0] == "[" else ")")]
    if name := next((item for item in items if isinstance(item, Name)), None):
        raise Fault(f"A list cannot hold the name {name.id}.", "Use numbers, or texts in quotes.")
    return items


def _single_value(scanner: Scanner) -> Any:
    if (text := scanner.take_text()) is not None:
        return text
    if number := scanner.take(_NUMBER):
        if not math.isfinite(float(number[0])):
            raise Fault(f"The number {number[0][:20]} is too large.", "Use a smaller one.")
        return int(number[0]) if number[0].lstrip("+-").isdigit() else float(number[0])
    if not (name := scanner.take(NAME)):
        raise Fault(f"{scanner.ahead()} is not a value.", _VALUE_FORM)
    if scanner.text.startswith("(", scanner.position):
        raise Fault(f"The call of {name[0]} is inside a step.", "Give each call its own line.")
    return _CONSTANTS.get(name[0], Name(name[0]))
