"""How many there are at the start or the end is a state, and is counted in a second.

A planner makes "the start" a share of the video, which suits an action. Counted over that share of
a long video, things would include all that come and go in minutes.
"""

from contextlib import suppress
from dataclasses import replace

from vurf_nb.language.literals.things import read_things
from vurf_nb.language.literals.words import LiteralError
from vurf_nb.language.program import Name, Program, Statement
from vurf_nb.planning.shorthand.lexicon import Lexicon

# The shares that a planner writes where no length is stated.
_OPENINGS, _ENDINGS = ((0, 0.1), (0, 0.3)), ((0.7, 1), (0.9, 1))


def with_snapshots(program: Program, instruction: str) -> Program:
    stated = Lexicon.of(instruction).stated

    def narrowed(step: Statement) -> Statement:
        if step.module != "TRIM" or not _is_only_counted(step, program):
            return step
        start, end = step.arguments.get("start", 0), step.arguments.get("end", 1)
        if (start, end) not in _OPENINGS + _ENDINGS or f"{100 * (end - start):.0f}" in stated:
            return step
        second = {"start": "-1s"} if start else {"start": 0, "end": "1s"}
        return replace(step, arguments={"video": step.arguments["video"], **second})

    return Program(tuple(map(narrowed, program.statements)))


def _is_only_counted(part: Statement, program: Program) -> bool:
    """Whether all that is done with it is to count things that need no time to show."""
    match _readers(part, program):
        case [Statement(module="TRACK") as tracking]:
            counts = [s.module == "COUNT" for s in _readers(tracking, program)]
            with suppress(LiteralError):
                things = read_things(str(tracking.arguments["query"]))
                return counts == [True] and not any(t.entry or t.motion for t in things)
    return False


def _readers(step: Statement, program: Program) -> list[Statement]:
    return [s for s in program.statements if Name(step.target) in s.arguments.values()]
