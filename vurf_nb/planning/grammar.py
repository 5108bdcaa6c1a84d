"""Grammars, in llguidance's Lark, in which only well-typed programs can be written.

A context-free grammar cannot know which names are defined. These use llguidance's parametric
rules: a 64-bit parameter holds one bit for each name that a step may take, set once it does.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from vurf_nb.language.arguments import fits
from vurf_nb.language.expression_types import Types
from vurf_nb.language.program import Statement
from vurf_nb.language.signature import Signature
from vurf_nb.models.chat import Grammar
from vurf_nb.planning.anchors import Anchors
from vurf_nb.planning.calls import ANY_TEXT, Call, Value, open_call, quoted, shown_calls
from vurf_nb.planning.copying import MOST_WORDS_COPIED, text_pattern, word_terminals
from vurf_nb.planning.phrases import Phrase
from vurf_nb.planning.shots import Shot

_BITS = 64
_MOST_STEPS = 24
_ALWAYS = "bit_count_ge(_, 0)"  # llguidance refuses a rule that ignores its parameter.
_PLAIN: Types = (str, float, bool)
_EXPRESSION = r"""
expression::_: "\"" (test::_ | result::_ " if " test::_ " else " result::_) "\""
result::_: sum::_ | QUOTED
test::_: fact::_ | fact::_ LOGIC test::_
fact::_: claim::_ | "not " claim::_
claim::_: sum::_ | sum::_ ORDER sum::_ | operand::_ SAME (sum::_ | QUOTED) | QUOTED " in " said::_
sum::_: operand::_ | operand::_ SIGN sum::_
LOGIC: " and " | " or " | " xor "
ORDER: " < " | " <= " | " > " | " >= "
SAME: " == " | " != "
SIGN: " + " | " - " | " * " | " / "
QUOTED: /'[^'"\\{}\x00-\x1f]{1,60}'/
"""

LINE_FORMAT = Grammar(
    rf"""
start: step ("\n" step){{0,5}}
step: NAME "=" NAME "(" argument ("," argument){{0,3}} ")"
argument: /[a-z_]{{1,20}}/ "=" (NAME | /[0-9]{{1,4}}(\.[0-9]{{1,2}})?/ | {ANY_TEXT})
NAME: /[A-Z][A-Z0-9_]{{0,30}}/
"""
)
"""Any steps at all, with modules that need not exist."""


@dataclass(frozen=True)
class _Step:
    """`ends`: whether the program stops after it. None leaves that to the model."""

    target: str
    returns: Types
    call: Call
    ends: bool | None = None


def copying_grammar(
    shots: Sequence[Shot], anchors: Anchors, instruction: Phrase, inputs: Mapping[str, type]
) -> Grammar | None:
    """For a small model: the steps that the shots show, with texts from the instruction.

    The model picks the steps, their order and the words.
    """
    copyable = 0 < len(instruction.words) <= MOST_WORDS_COPIED

    def text(shot: Shot, line: Statement, name: str) -> str:
        return text_pattern(anchors.ways(shot, line, name, instruction)) if copyable else ANY_TEXT

    steps: list[_Step] = []
    for shot in shots:
        lines = shot.program.statements
        calls = [list(shown_calls(shot, line, instruction, text)) for line in lines]
        if all(calls):  # Else the instruction's figures break a module's rule.
            for line, its_calls in zip(lines, calls, strict=True):
                returns = _returns(shot.signatures[line.module])
                steps += [_Step(line.target, returns, c, line is lines[-1]) for c in its_calls]
    if not steps or len({(step.target, step.returns) for step in steps}) > _BITS:
        return None
    return Grammar(_Rules(steps, inputs).lark() + (word_terminals(instruction) if copyable else ""))


def open_grammar(
    signatures: Mapping[str, Signature],
    shots: Sequence[Shot],
    library: Iterable[Shot],
    instruction: Phrase,
    inputs: Mapping[str, type],
) -> Grammar:
    """For a larger model: every module, with any text.

    A rule across arguments has no place in a grammar, so a module with one is offered in the
    forms that the library shows, as far as they keep that rule.
    """
    calls: dict[str, list[Call]] = {}
    for shot in library:
        for line in (line for line in shot.program.statements if signatures[line.module].rule):
            found = shown_calls(shot, line, instruction, lambda *_: ANY_TEXT)
            calls.setdefault(line.module, []).extend(map(_rewirable, found))
    steps = [
        _Step(target, returns, call)
        for target, returns in _open_names(signatures, shots, inputs)
        for name, signature in signatures.items()
        if _returns(signature) == returns
        for call in dict.fromkeys(calls.get(name, [open_call(signature, instruction)]))
    ]
    return Grammar(_Rules(steps, inputs).lark())


class _Rules:
    def __init__(self, steps: Sequence[_Step], inputs: Mapping[str, type]) -> None:
        self._inputs = inputs
        self._calls: dict[tuple[str, Types, bool | None], list[Call]] = {}
        for step in dict.fromkeys(steps):
            self._calls.setdefault((step.target, step.returns, step.ends), []).append(step.call)
        variables = dict.fromkeys((step.target, step.returns) for step in steps)
        self._bits = {variable: bit for bit, variable in enumerate(variables)}
        self._values: dict[Value, str] = {}
        self._choices: dict[tuple[Call, ...], tuple[str, str] | None] = {}
        self._rules: list[str] = []

    def lark(self) -> str:
        steps = "\n  | ".join(filter(None, (self._step(*kind) for kind in self._calls)))
        more = f"next::_ %if bit_count_lt(_, {_MOST_STEPS})"
        head = ["start: step::0x0", f"step::_: {steps}", r'next::_: "\n" step::_']
        return "\n".join([*head, f'rest::_: "" | {more}', *self._rules, ""])

    def _step(self, target: str, returns: Types, ends: bool | None) -> str | None:
        calls = tuple(self._calls[target, returns, ends])
        if calls not in self._choices:
            self._choices[calls] = self._choice(calls)
        if not (choice := self._choices[calls]):
            return None
        rule, possible = choice
        free = [f"bit_clear({bit})" for (name, _), bit in self._bits.items() if name == target]
        bit = self._bits[target, returns]
        after = {True: "", False: f"next::set_bit({bit})", None: f"rest::set_bit({bit})"}[ends]
        return f"{quoted(target)} {rule} {after} %if {_nested('and', [*free, possible])}"

    def _choice(self, calls: Iterable[Call]) -> tuple[str, str] | None:
        """A rule for any of these calls, and the condition that one of them can be written."""
        options = {}
        for call in calls:
            needs = [value for _, value in call.arguments if not value.optional]
            needs += [Value(types=_PLAIN, name=name) for name in call.reads]
            if all(conditions := [self._available(value) for value in needs]):
                body = f'{quoted(f"={call.module}(")} {self._arguments(call)} ")"'
                options[body] = _nested("and", conditions)
        if not options:
            return None
        rule = f"call{len(self._rules)}::_"
        self._rules.append(f"{rule}: {' | '.join(f'{b} %if {c}' for b, c in options.items())}")
        return rule, _nested("or", list(options.values()))

    def _arguments(self, call: Call) -> str:
        parts: list[str] = []
        for name, value in sorted(call.arguments, key=lambda pair: pair[1].optional):
            argument = f"{quoted(f'{name}=')} {self._symbol(value)}"
            if not value.optional:
                parts.append(f'"," {argument}' if parts else argument)
            elif parts and (condition := self._available(value)):
                rule = f"optional{len(self._rules)}::_"
                self._rules.append(f'{rule}: "" | "," {argument} %if {condition}')
                parts.append(rule)
        return " ".join(parts)

    def _available(self, value: Value) -> str:
        """The condition under which something can stand for the value. Empty if nothing can."""
        conditions = [_ALWAYS] if value.pattern or value.expression else self._names(value).values()
        return _nested("or", list(conditions)) if conditions else ""

    def _names(self, value: Value) -> dict[str, str]:
        """The names that can stand for the value, each with the condition that it is defined."""
        known = [(name, (kind,), _ALWAYS) for name, kind in self._inputs.items()]
        known += [(name, kinds, f"bit_set({bit})") for (name, kinds), bit in self._bits.items()]
        found: dict[str, list[str]] = {}
        for name, kinds, condition in known:
            if value.types and fits(kinds, value.types) and value.name in ("", name):
                found.setdefault(name, []).append(condition)
        return {name: _nested("or", conditions) for name, conditions in found.items()}

    def _symbol(self, value: Value) -> str:
        value = replace(value, optional=False)
        if value not in self._values:
            self._values[value] = self._expression() if value.expression else self._value(value)
        return self._values[value]

    def _value(self, value: Value) -> str:
        number = len(self._rules)
        options = [f"{quoted(name)} %if {when}" for name, when in self._names(value).items()]
        if value.pattern:
            self._rules.append(f"LITERAL{number}: {value.pattern}")
            if not options:
                return f"LITERAL{number}"
            options.append(f"LITERAL{number}")
        if options:
            self._rules.append(f"value{number}::_: {' | '.join(options)}")
        return f"value{number}::_"

    def _expression(self) -> str:
        def names(types: Types) -> list[str]:
            return [f'"{{{n}}}" %if {when}' for n, when in self._names(Value(types=types)).items()]

        number = r"/(0|[1-9][0-9]{0,5})(\.[0-9]{1,3})?/"
        self._rules.append(f"operand::_: {' | '.join([number, *names(_PLAIN)])}")
        self._rules += [f"said::_: {' | '.join(['QUOTED', *names((str,))])}", _EXPRESSION]
        return "expression::_"


def _returns(signature: Signature) -> Types:
    """A value whose type is known only at run time is taken to be a plain one."""
    return _PLAIN if object in signature.returns else signature.returns


def _rewirable(call: Call) -> Call:
    return replace(call, arguments=tuple((n, replace(v, name="")) for n, v in call.arguments))


def _open_names(
    signatures: Mapping[str, Signature], shots: Sequence[Shot], inputs: Mapping[str, type]
) -> list[tuple[str, Types]]:
    """The shots' names, then ANSWER and numbered names for each type, as far as the bits go."""
    kinds = dict.fromkeys(_returns(signature) for signature in signatures.values())
    shown = [line for shot in reversed(shots) for line in shot.program.statements]
    names = [(line.target, _returns(signatures[line.module])) for line in shown][: _BITS // 2]
    names += [("ANSWER", returns) for returns in kinds]
    for number in range(1, _BITS):
        stems = ("VALUE" if len(returns) > 1 else returns[0].__name__.upper() for returns in kinds)
        names += [(f"{stem}_{number}", returns) for stem, returns in zip(stems, kinds, strict=True)]
    return [pair for pair in dict.fromkeys(names) if pair[0] not in inputs][:_BITS]


def _nested(operator: str, conditions: list[str]) -> str:
    """llguidance's `and` and `or` take two arguments."""
    distinct = [condition for condition in dict.fromkeys(conditions) if condition != _ALWAYS]
    if not distinct or (operator == "or" and _ALWAYS in conditions):
        return _ALWAYS
    if len(distinct) == 1:
        return distinct[0]
    half = len(distinct) // 2
    return f"{operator}({_nested(operator, distinct[:half])}, {_nested(operator, distinct[half:])})"
