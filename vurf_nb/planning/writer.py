"""One conversation with the planner about one instruction, with every exchange kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from vurf_nb.language import checker
from vurf_nb.language.diagnostics import Diagnostic
from vurf_nb.language.program import Program
from vurf_nb.language.signature import describe
from vurf_nb.models.chat import Grammar, Message, Reply, as_text, converse, is_small
from vurf_nb.planning.fit import foreign_values
from vurf_nb.planning.grammar import copying_grammar, open_grammar
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.replies import program_in
from vurf_nb.planning.selection import choose
from vurf_nb.planning.shots import Shot
from vurf_nb.planning.sources import Sources
from vurf_nb.runtime.record import Attempt
from vurf_nb.runtime.registry import signatures
from vurf_nb.support.templates import render

_SMALL_MODEL_TOKENS, _SMALL_MODEL_ASIDE_TOKENS = 400, 128  # Past these it only rambles.


@dataclass(frozen=True)
class Draft:
    """`program` is None if the text has errors."""

    text: str
    program: Program | None
    diagnostics: tuple[Diagnostic, ...]

    @property
    def faults(self) -> tuple[bool, int]:
        """Sorts the better draft first."""
        return self.program is None, len(self.diagnostics)


class Writer:
    """`own` is a program that exists for this instruction, whose steps stay within reach."""

    def __init__(
        self,
        instruction: str,
        inputs: Mapping[str, type],
        sources: Sources,
        own: Shot | None = None,
    ) -> None:
        model, settings, library = sources.model, sources.settings, sources.library
        self.instruction, self.inputs, self.settings = Phrase(instruction), inputs, settings
        self.attempts: list[Attempt] = []
        self._model, self._library, self._own = model, library, own
        self._sources, self._signatures = sources, signatures()
        # A small model copies well and reasons badly: a list of modules only distracts it.
        self._small = is_small(model)
        chosen = choose(library, self.instruction, inputs, settings.shots, self._small)
        self.shots = [s for s in chosen if not own or s.instruction != own.instruction]

    def first(self) -> Draft:
        return self._write("first", self._opening)

    def follow_up(self, stage: str, earlier: str, request: str, feedback: str = "") -> Draft:
        """Ask for another program, with `earlier` as the model's own last reply."""
        turns = [Message("assistant", earlier or "(no program)"), Message("user", request)]
        return self._write(stage, [*self._opening, *turns], feedback)

    def aside(self, stage: str, prompt: str, grammar: Grammar | None = None) -> Reply:
        """A question outside the conversation, with no examples."""
        messages = [Message("user", prompt)]
        reply = self._chat(messages, grammar, _SMALL_MODEL_ASIDE_TOKENS)
        self.attempts.append(Attempt(stage, as_text(messages), reply.text))
        return reply

    def judge(self, text: str) -> Draft:
        program, diagnostics = checker.examine(text, self._signatures, self.inputs)
        if any(diagnostic.severity == "error" for diagnostic in diagnostics):
            return Draft(text, None, tuple(diagnostics))
        diagnostics += foreign_values(program, self.instruction, self.shots, self._library)
        return Draft(str(program), program, tuple(diagnostics))

    def fill(self, template: str, **values: object) -> str:
        """A prompt template, which may also use $instruction, $inputs and $modules."""
        lines = (f"{describe(s)}  # {s.summary}" for s in self._signatures.values())
        known = {"modules": "\n".join(lines), "inputs": ", ".join(self.inputs)}
        return render(template, instruction=self.instruction.text, **known, **values)

    @cached_property
    def _opening(self) -> list[Message]:
        """What never changes comes first, for prefix caches, and the best example comes last."""
        texts = [t for s in reversed(self.shots) for t in (s.instruction.text, str(s.program))]
        texts.append(self.instruction.text)
        if not (self._small and self.shots):  # Not a system turn: some chat templates have none.
            texts[0] = f"{self.fill('plan_language')}\n\n{texts[0]}"
        return [Message("assistant" if i % 2 else "user", text) for i, text in enumerate(texts)]

    @cached_property
    def _grammar(self) -> Grammar:
        shots = [*self.shots, *filter(None, [self._own])]
        about = self.instruction, self.inputs
        if self._small and (copying := copying_grammar(shots, self._library.anchors, *about)):
            return copying
        return open_grammar(self._signatures, shots, self._sources.forms, *about)

    def _write(self, stage: str, messages: Sequence[Message], feedback: str = "") -> Draft:
        reply = self._chat(messages, self._grammar, _SMALL_MODEL_TOKENS)
        text, problem = program_in(reply)
        draft = Draft(text, None, (problem,)) if problem else self.judge(text)
        prompt = as_text(messages)
        self.attempts.append(Attempt(stage, prompt, reply.text, draft.diagnostics, feedback))
        return draft

    def _chat(self, messages: Sequence[Message], grammar: Grammar | None, if_small: int) -> Reply:
        limit = (
            min(self.settings.plan_tokens, if_small) if self._small else self.settings.plan_tokens
        )
        constraint = grammar if self.settings.grammar else None
        return converse(self._model, messages, max_tokens=limit, constraint=constraint)
