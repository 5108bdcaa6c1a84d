"""A shot: a checked example, with how its program follows from its instruction."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from vurf_nb.language.arguments import is_expression
from vurf_nb.language.checker import compile_program, names_read
from vurf_nb.language.expression_syntax import REFERENCE
from vurf_nb.language.program import Name, Program, Statement, format_value
from vurf_nb.language.signature import Parameter, Signature
from vurf_nb.planning.examples import Example
from vurf_nb.planning.phrases import Phrase, Slot, Template, template_of
from vurf_nb.runtime.inputs import input_types
from vurf_nb.runtime.interpreter import answering_index

Signatures = Mapping[str, Signature]

ANSWERS, SHOWS = "gives an answer", "gives something to look at"


@dataclass(frozen=True, eq=False)
class Shot:
    """`labels` are the (argument, text) pairs that the set uses as fixed terms, never as copies.

    `usual_cut` are the traits that stand for its TRIM, as other shots cut for the same words.
    """

    instruction: Phrase
    program: Program
    signatures: Signatures
    labels: frozenset[tuple[str, str]] = frozenset()
    usual_cut: frozenset[str] = frozenset()

    @classmethod
    def of(cls, example: Example, signatures: Signatures) -> "Shot":
        """Raises a `ProgramError` if the example's program is not valid."""
        program = compile_program(example.program, signatures, example_inputs(example, True))
        return cls(Phrase(example.instruction), program, signatures)

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The names that the program reads without defining them."""
        found, defined = set(), set[str]()
        for step in self.program.statements:
            found |= set(self.reads(step)) - defined
            defined.add(step.target)
        return frozenset(found)

    @property
    def single_video(self) -> str | None:
        """The one video that the program reads, if it reads no other."""
        videos = [name for name in self.inputs if name.startswith("VIDEO")]
        return videos[0] if len(videos) == 1 else None

    @property
    def answers(self) -> bool:
        """Whether the result is a text, a number or a truth value, and not a clip or the like."""
        last = self.program.statements[answering_index(self.program)]
        return set(self.signatures[last.module].returns) <= {str, int, float, bool, object}

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(part for *_, shape in self.literals for part in shape if type(part) is Slot)

    @cached_property
    def literals(self) -> tuple[tuple[Statement, str, Template], ...]:
        """Each literal of the program, with its step and its argument's name."""
        return tuple(
            (step, name, self.template(step, name, item))
            for step in self.program.statements
            for name, value in step.arguments.items()
            for item in (value if isinstance(value, list) else [value])
            if not isinstance(item, Name)
        )

    @cached_property
    def traits(self) -> frozenset[str]:
        """The program's shape: its modules and fixed values, but none of the words it copies."""
        steps = self.program.statements
        found = {step.module for step in steps} - {"RESULT", "VQA"}  # Those need no cue.
        found.add(ANSWERS if self.answers else SHOWS)
        found |= {
            f"{s.module}.{name}" for s in steps for name in s.arguments if self._chosen(s, name)
        }
        for step, name, shape in self.literals:
            if not any(isinstance(part, Slot) and part.kind == "words" for part in shape):
                fixed = "".join(part if isinstance(part, str) else part.kind for part in shape)
                computes = is_expression(self.parameter(step, name), step.arguments[name])
                parts = _expression_parts(fixed) if computes else [fixed]
                found |= {f"{step.module}.{name}={part}" for part in parts}
        repeats = Counter(step.module for step in steps if step.module != "TRIM")
        if self.single_video:
            found |= {f"{module} again" for module, count in repeats.items() if count > 1}
            found |= {self.single_video} - {"VIDEO"}
        if self.usual_cut:
            found = {trait for trait in found if not trait.startswith("TRIM.")} | self.usual_cut
        return frozenset(found)

    def finds_its_figures_in(self, instruction: Phrase) -> bool:
        """Whether the instruction states as many numbers and clock times as the program copies."""
        kinds = Counter(slot.kind for slot in set(self.slots) if slot.kind != "words")
        return all(count <= len(instruction.figures(kind)) for kind, count in kinds.items())

    def reads(self, step: Statement) -> list[str]:
        return names_read(step, self.signatures[step.module])

    def parameter(self, step: Statement, name: str) -> Parameter:
        return next(p for p in self.signatures[step.module].parameters if p.name == name)

    def template(self, step: Statement, name: str, value: Any) -> Template:
        parameter = self.parameter(step, name)
        text = value if isinstance(value, str) else format_value(value)
        # 0 and 1 are the ends of a clip far more often than they are the instruction's numbers.
        if parameter.choices or (name, text) in self.labels or value in (0, 1):
            return (text,)
        return template_of(text, self.instruction, not is_expression(parameter, value))

    def _chosen(self, step: Statement, name: str) -> bool:
        value = step.arguments[name]
        return isinstance(value, Name | list) and not self.parameter(step, name).required


def _expression_parts(text: str) -> list[str]:
    """Operators and the order of names have separate cues: "more", and "than in the first"."""
    names = REFERENCE.findall(text)
    return REFERENCE.sub("", text).split() + ["reversed"] * (names != sorted(names))


def example_inputs(example: Example, generous: bool = False) -> dict[str, type]:
    """The inputs that an example's program asks for. `generous`: options and a transcript too."""
    options, transcript = (
        generous or name in example.program for name in ("OPTIONS", "TRANSCRIPT")
    )
    return input_types(example.videos, options, transcript)
