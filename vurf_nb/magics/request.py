"""What a `%%vurf` cell asks of the session."""

from collections.abc import Iterator
from typing import Any

from vurf_nb.language import checker
from vurf_nb.language.parser import looks_like_program
from vurf_nb.language.program import Program
from vurf_nb.magics.arguments import UsageError, resolve
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.record import Plan, Run
from vurf_nb.runtime.registry import signatures
from vurf_nb.session import Session
from vurf_nb.support.options import split_options
from vurf_nb.support.wording import suggest
from vurf_nb.views.run.notation import Selection, read_value


class Request:
    def __init__(self, session: Session, body: str, flags: dict[str, Any], shell: Any) -> None:
        self.session, self.shell = session, shell
        text, options = split_options(body)
        self.is_program = looks_like_program(text)
        # Without options the body is passed whole, so that diagnostics count its own lines.
        self._text = text if options else body
        self._settings = flags["set"]
        self._common = {
            "options": options or None,
            "transcript": flags["transcript"] and resolve(flags["transcript"], shell),
            "cache": not flags["no_cache"],
        }
        self._planning = {"refine": flags["refine"], "examples": flags["examples"]}
        if self.is_program and any(self._planning.values()):
            raise UsageError("--refine and --examples are for the planner; this cell is a program.")

    def plan(self, videos: int) -> Plan:
        if not self.is_program:
            return self.session.plan(self._text, videos, **self._common, **self._planning)
        given = bool(self._common["options"]), self._common["transcript"] is not None
        program = checker.compile_program(self._text, signatures(), input_types(videos, *given))
        return Plan("", program)

    def run(self, sources: list[Any]) -> Run:
        given: dict[str, Any] = self._common | {"overrides": self._overrides(sources)}
        if self.is_program:
            return self.session.run(self._text, *sources, **given)
        return self.session.ask(self._text, *sources, **given, **self._planning)

    def _overrides(self, sources: list[Any]) -> dict[str, Any]:
        if not self._settings:
            return {}
        program = self.plan(len(sources)).program
        overrides: dict[str, Any] = {}
        for index, name, value in sorted(self._values(program), key=lambda item: item[0]):
            if isinstance(value, Selection):
                value = value.of(
                    self._found(Program(program.statements[: index + 1]), sources, overrides)
                )
            overrides[name] = value
        return overrides

    def _values(self, program: Program) -> Iterator[tuple[int, str, Any]]:
        lines = {statement.target: at for at, statement in enumerate(program.statements)}
        for setting in self._settings:
            name, equals, text = setting.partition("=")
            if not equals:
                raise UsageError(f"--set needs STEP=VALUE, such as SPAN=2..3.5, not {setting}.")
            if name not in lines:
                raise UsageError(f"The program has no step {name}. {suggest(name, lines)}")
            value = resolve(text, self.shell) if text.startswith("$") else text
            returns = signatures()[program.statements[lines[name]].module].returns
            yield lines[name], name, read_value(text, returns) if value is text else value

    def _found(self, start: Program, sources: list[Any], overrides: dict[str, Any]) -> Any:
        """The last value of the program's `start`. Its steps are cached for the whole."""
        return (
            self.session.run(start, *sources, **self._common, overrides=overrides).steps[-1].value
        )
