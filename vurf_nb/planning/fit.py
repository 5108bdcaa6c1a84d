"""Ways in which a valid program can stray from its instruction."""

from collections import Counter
from collections.abc import Iterator, Sequence

from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.language.program import Program, Statement, format_value
from vurf_nb.planning.library import Library
from vurf_nb.planning.phrases import Phrase, Slot, Template
from vurf_nb.planning.shots import Shot

_UNCALLED_FOR = 0.15  # The chance of a trait for which the instruction has no cue.


def foreign_values(
    program: Program, instruction: Phrase, shots: Sequence[Shot], library: Library
) -> list[Diagnostic]:
    """A warning for each step with a text or number that only a shot has."""
    found = {}
    for step in program.statements:
        for name in _foreign_arguments(step, instruction, shots, library):
            written = f"{name}={format_value(step.arguments[name])}"
            found[step.line] = Diagnostic(
                step.line,
                f"{written} comes from an example, not from the instruction.",
                "Use what the instruction says, or leave the step out.",
                "warning",
            )
    return list(found.values())


def lost_text(original: Program, merged: Program, instruction: Phrase) -> str:
    """The instruction's words that a merge loses by leaving steps out and putting none in."""
    before, after = (Counter(step.module for step in p.statements) for p in (original, merged))
    if not after < before:
        return ""
    kept = {stem for text in _texts(merged) for stem in Phrase(text).stems}
    for text in _texts(original):
        stated = set(Phrase(text).stems) & set(instruction.stems)
        if 2 * len(stated - kept) > len(stated):
            return text
    return ""


def _texts(program: Program) -> list[str]:
    values = (value for step in program.statements for value in step.arguments.values())
    return [value for value in values if isinstance(value, str)]


def _foreign_arguments(
    step: Statement, instruction: Phrase, shots: Sequence[Shot], library: Library
) -> Iterator[str]:
    for shot in shots:
        for shown, name, shape in shot.literals:
            value = step.arguments.get(name)
            if shown.module != step.module or not isinstance(value, str | int | float):
                continue
            if any(isinstance(part, Slot) for part in shape):
                foreign = _copied_from(shot, shape, Phrase(str(value)), instruction, library)
            else:
                same = isinstance(value, float) and value == shown.arguments[name]
                foreign = same and _uncalled_for(f"{step.module}.{name}=", instruction, library)
            if foreign:
                yield name


def _copied_from(
    shot: Shot, shape: Template, value: Phrase, instruction: Phrase, library: Library
) -> bool:
    """Whether at least half of the value's telling words are the shot's, and only the shot's."""
    slots = [part for part in shape if isinstance(part, Slot)]
    if slots[0].kind != "words":
        copied = {shot.instruction.forms[slot.first] for slot in slots}
        return bool(copied & set(value.forms) - set(instruction.forms))
    copied = {stem for s in slots for stem in shot.instruction.stems[s.first : s.last + 1]}
    telling = [stem for stem in value.stems if not library.shapes.is_common(stem)]
    foreign = [stem for stem in telling if stem in copied and stem not in instruction.stems]
    return bool(foreign) and 2 * len(foreign) >= len(telling)


def _uncalled_for(argument: str, instruction: Phrase, library: Library) -> bool:
    """Nothing in the instruction asks for this fixed number, nor for another in its place."""
    chances = library.shapes.expected(instruction)
    return all(c < _UNCALLED_FOR for other, c in chances.items() if other.startswith(argument))
