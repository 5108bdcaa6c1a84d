"""Dependencies between the steps of a program."""

import re
from collections.abc import Iterable

from vurf_nb.language.program import Name, Program, Statement


def parents(program: Program, index: int) -> list[int]:
    """The earlier statements whose values the one at `index` reads."""
    latest = {line.target: at for at, line in enumerate(program.statements[:index])}
    return sorted(
        {latest[name] for name in names_read(program.statements[index]) if name in latest}
    )


def dependents(program: Program, names: Iterable[str]) -> set[str]:
    """The steps that use any of `names`, directly or through others."""
    changed = set(names)
    found: set[str] = set()
    for statement in program.statements:
        if names_read(statement) & (changed | found):
            found.add(statement.target)
    return found


def names_read(statement: Statement) -> set[str]:
    values = statement.arguments.values()
    texts = " ".join(value for value in values if isinstance(value, str))
    named = {value.id for value in values if isinstance(value, Name)}
    return named | set(re.findall(r"\{\s*(\w+)\s*\}", texts))
