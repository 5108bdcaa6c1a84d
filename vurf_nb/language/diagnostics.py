"""What is wrong with a program, in a form that serves the user and the correction prompt."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from vurf_nb.errors import VurfError
from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True)
class Diagnostic:
    """A fault at a line, counted from 1. A warning does not stop the program from running."""

    line: int
    cause: str
    suggestion: str
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause} {self.suggestion}".strip()


class ProgramError(VurfError):
    """A program cannot run, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
