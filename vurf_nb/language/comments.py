"""The comments of a typed program. The parser skips them, and a run keeps them for its views."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vurf_nb.language.parser import parse
from vurf_nb.language.program import Program
from vurf_nb.language.scanner import Scanner
from vurf_nb.support.codec import storable

INSTRUCTION = "# Instruction: "
"""Begins a comment that says what a typed program was asked to do."""

_CODE = re.compile(r"""(?:```.*|~~~.*|[^#"'“”„‘’‚])*+""")
_COMMENT = re.compile("#.*")


@storable
@dataclass(frozen=True)
class Comment:
    """It stands above the statement at the index `step` or, if `trailing`, at that one's end."""

    step: int
    text: str
    trailing: bool = False


def read_comments(text: str) -> tuple[Comment, ...]:
    """`text` must parse."""
    scanner, comments = Scanner(text), []
    lines = [statement.line for statement in parse(text).statements]
    while scanner.skip(_CODE):
        if not (found := _COMMENT.match(scanner.text, scanner.position)):
            scanner.take_text()
            continue
        line, before = scanner.line, scanner.text[: found.start()].rpartition("\n")[2]
        begun = sum(start <= line for start in lines)
        trailing = begun > 0 and bool(before.strip())
        comments.append(Comment(begun - trailing, found[0].rstrip(), trailing))
        scanner.position = found.end()
    return tuple(comments)


def commented_steps(program: Program, comments: Sequence[Comment]) -> list[str]:
    """Each statement's text with its comments. The last also has those that end the program."""

    def at(step: int, trailing: bool) -> list[str]:
        return [c.text for c in comments if (c.step, c.trailing) == (step, trailing)]

    steps = [
        [*at(index, False), "  ".join([str(statement), *at(index, True)])]
        for index, statement in enumerate(program.statements)
    ]
    steps[-1] += at(len(steps), False)
    return ["\n".join(lines) for lines in steps]


def commented(program: Program, comments: Sequence[Comment]) -> str:
    return "\n".join(commented_steps(program, comments))


def instruction_in(comments: Sequence[Comment]) -> str | None:
    lines = [c.text.removeprefix(INSTRUCTION) for c in comments if c.text.startswith(INSTRUCTION)]
    return "\n".join(lines) or None
