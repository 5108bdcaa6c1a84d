"""Lark rules for programs made of given lines, in which every name is defined and well typed.

A context-free grammar cannot know which names are defined. These rules are llguidance's parametric
ones: a 64-bit parameter holds one bit for each name that a step may take, set once it does.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from vurf_nb.language.arguments import fits
from vurf_nb.language.expression_types import Types
from vurf_nb.planning.grammar.calls import Call, Value, quoted

BITS = 64
_MOST_STEPS = 24
_ALWAYS = "bit_count_ge(_, 0)"  # llguidance refuses a rule that ignores its parameter.
_REFUSAL = r"/CANNOT: [^\x00-\x1f]{3,200}/"
PLAIN: Types = (str, float, bool)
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


@dataclass(frozen=True)
class Line:
    target: str
    returns: Types
    call: Call


class Rules:
    def __init__(self, steps: Sequence[Line], inputs: Mapping[str, type]) -> None:
        self._inputs = inputs
        self._calls: dict[tuple[str, Types], list[Call]] = {}
        for step in dict.fromkeys(steps):
            self._calls.setdefault((step.target, step.returns), []).append(step.call)
        variables = dict.fromkeys((step.target, step.returns) for step in steps)
        self._bits = {variable: bit for bit, variable in enumerate(variables)}
        self._values: dict[Value, str] = {}
        self._choices: dict[tuple[Call, ...], tuple[str, str] | None] = {}
        self._rules: list[str] = []

    def lark(self) -> str:
        steps = "\n  | ".join(filter(None, (self._step(*kind) for kind in self._calls)))
        more = f"next::_ %if bit_count_lt(_, {_MOST_STEPS})"
        head = [f"start: step::0x0 | {_REFUSAL}", f"step::_: {steps}", r'next::_: "\n" step::_']
        return "\n".join([*head, f'rest::_: "" | {more}', *self._rules, ""])

    def _step(self, target: str, returns: Types) -> str | None:
        calls = tuple(self._calls[target, returns])
        if calls not in self._choices:
            self._choices[calls] = self._choice(calls)
        if not (choice := self._choices[calls]):
            return None
        rule, possible = choice
        free = [f"bit_clear({bit})" for (name, _), bit in self._bits.items() if name == target]
        bit = self._bits[target, returns]
        after = f"rest::set_bit({bit})"
        return f"{quoted(target)} {rule} {after} %if {nested('and', [*free, possible])}"

    def _choice(self, calls: Iterable[Call]) -> tuple[str, str] | None:
        """A rule for any of these calls, and the condition that one of them can be written."""
        options = {}
        for call in calls:
            needs = [value for _, value in call.arguments if not value.optional]
            if all(conditions := [self._available(value) for value in needs]):
                body = f'{quoted(f"={call.module}(")} {self._arguments(call)} ")"'
                options[body] = nested("and", conditions)
        if not options:
            return None
        rule = f"call{len(self._rules)}::_"
        self._rules.append(f"{rule}: {' | '.join(f'{b} %if {c}' for b, c in options.items())}")
        return rule, nested("or", list(options.values()))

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
        return nested("or", list(conditions)) if conditions else ""

    def _names(self, value: Value) -> dict[str, str]:
        """The names that can stand for the value, each with the condition that it is defined."""
        known: list[tuple[str, Types, str]] = []
        known += [(name, (kind,), _ALWAYS) for name, kind in self._inputs.items()]
        known += [(name, kinds, f"bit_set({bit})") for (name, kinds), bit in self._bits.items()]
        found: dict[str, list[str]] = {}
        for name, kinds, condition in known:
            if value.types and fits(kinds, value.types):
                found.setdefault(name, []).append(condition)
        return {name: nested("or", conditions) for name, conditions in found.items()}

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
        self._rules.append(f"operand::_: {' | '.join([number, *names(PLAIN)])}")
        self._rules += [f"said::_: {' | '.join(['QUOTED', *names((str,))])}", _EXPRESSION]
        return "expression::_"


def nested(operator: str, conditions: list[str]) -> str:
    """llguidance's `and` and `or` take two arguments."""
    distinct = [condition for condition in dict.fromkeys(conditions) if condition != _ALWAYS]
    if not distinct or (operator == "or" and _ALWAYS in conditions):
        return _ALWAYS
    if len(distinct) == 1:
        return distinct[0]
    half = len(distinct) // 2
    return f"{operator}({nested(operator, distinct[:half])}, {nested(operator, distinct[half:])})"
