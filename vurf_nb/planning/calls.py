"""The calls that a grammar offers: any that a signature allows, or those that examples show."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

from vurf_nb.language.arguments import check_value, is_expression
from vurf_nb.language.expression import Expression
from vurf_nb.language.expression_types import Types
from vurf_nb.language.program import Name, Statement, format_value
from vurf_nb.language.scanner import Fault
from vurf_nb.language.signature import Parameter, Signature
from vurf_nb.planning.phrases import Phrase, Slot, Template
from vurf_nb.planning.shots import Shot

TextPattern = Callable[[Shot, Statement, str], str]
"""The Lark pattern for the text of a shot's step's argument."""

ANY_TEXT = r'/"[^"\\\s\x00-\x1f\x7f-\xa0][^"\\\x00-\x1f]{0,300}"/'
_MOST_FILLINGS = 24
_TENTHS = [0, *(tenth / 10 for tenth in range(1, 10)), 1]


@dataclass(frozen=True)
class Value:
    """What may stand for an argument: a lexeme's pattern, a name of these types, or either.

    `name` allows only that name. `expression` allows any expression over the names so far.
    """

    pattern: str = ""
    types: Types = ()
    name: str = ""
    expression: bool = False
    optional: bool = False


@dataclass(frozen=True)
class Call:
    """`reads` are the names inside its fixed expressions."""

    module: str
    arguments: tuple[tuple[str, Value], ...]
    reads: tuple[str, ...] = ()


def quoted(text: str) -> str:
    """A Lark literal for exactly this text."""
    return json.dumps(text, ensure_ascii=False)


def open_call(signature: Signature, instruction: Phrase) -> Call:
    arguments = ((p.name, _open_value(p, instruction)) for p in signature.parameters)
    return Call(signature.name, tuple(arguments))


def shown_calls(
    shot: Shot, step: Statement, instruction: Phrase, text: TextPattern
) -> Iterator[Call]:
    """The step with this instruction's figures, and with `text` where it copied words."""
    signature = shot.signatures[step.module]
    for figures in _fillings([slot for slot in shot.slots if slot.kind != "words"], instruction):
        values = {name: _filled(shot, step, name, figures) for name in step.arguments}
        if not _valid(signature, values):
            continue
        arguments, reads = [], list[str]()
        for name, value in values.items():
            arguments.append((name, _shown_value(shot, step, name, value, text)))
            if is_expression(shot.parameter(step, name), value):
                reads += Expression(value).names
        yield Call(step.module, tuple(arguments), tuple(reads))


def _open_value(parameter: Parameter, instruction: Phrase) -> Value:
    kinds, optional = parameter.types, not parameter.required
    if Expression in kinds:
        return Value(expression=True, optional=optional)
    if parameter.choices:
        return Value(_any_of(parameter.choices), optional=optional)
    stated = map(json.loads, instruction.figures("number"))
    numbers = [*_TENTHS, *range(2, 11), *stated, parameter.default]
    literals = [*(n for n in numbers if isinstance(n, int | float)), True, False]
    patterns = [_any_of([value for value in literals if _accepts(parameter, value)])]
    patterns += [ANY_TEXT] if str in kinds else []
    patterns += [_list_of(ANY_TEXT)] if kinds == (list,) else []
    return Value(" | ".join(filter(None, patterns)), kinds, optional=optional)


def _shown_value(shot: Shot, step: Statement, name: str, value: Any, text: TextPattern) -> Value:
    if isinstance(value, Name):
        return Value(types=shot.parameter(step, name).types, name=value.id)
    written = step.arguments[name]
    shape = shot.template(step, name, written[0] if written and type(written) is list else written)
    if not _copies_words(shape):
        return Value(quoted(format_value(value)))
    pattern = text(shot, step, name)
    return Value(_list_of(pattern) if isinstance(value, list) else pattern)


def _fillings(slots: Sequence[Slot], instruction: Phrase) -> Iterator[dict[Slot, str]]:
    """Each way to put the instruction's figures into the slots, keeping their order."""
    ordered = sorted(set(slots), key=lambda slot: (slot.kind, slot.first))
    kinds = [slot.kind for slot in ordered]
    ways = [
        islice(combinations(instruction.figures(kind), kinds.count(kind)), _MOST_FILLINGS)
        for kind in dict.fromkeys(kinds)
    ]
    for way in islice(product(*ways), _MOST_FILLINGS):
        yield dict(zip(ordered, (figure for group in way for figure in group), strict=True))


def _filled(shot: Shot, step: Statement, name: str, figures: Mapping[Slot, str]) -> Any:
    value = step.arguments[name]
    if isinstance(value, Name | list):
        return value
    shape = shot.template(step, name, value)
    if _copies_words(shape) or not any(isinstance(part, Slot) for part in shape):
        return value
    text = "".join(part if isinstance(part, str) else figures[part] for part in shape)
    return text if isinstance(value, str) else json.loads(text)


def _copies_words(shape: Template) -> bool:
    return any(isinstance(part, Slot) and part.kind == "words" for part in shape)


def _valid(signature: Signature, values: Mapping[str, Any]) -> bool:
    literals = (p for p in signature.parameters if isinstance(values.get(p.name), int | float))
    in_range = all(_accepts(parameter, values[parameter.name]) for parameter in literals)
    return in_range and not (signature.rule and signature.rule(values))


def _accepts(parameter: Parameter, value: Any) -> bool:
    try:
        check_value(value, parameter, {}, {})
    except Fault:
        return False
    return True


def _any_of(values: Sequence[Any]) -> str:
    return " | ".join(dict.fromkeys(quoted(format_value(value)) for value in values))


def _list_of(item: str) -> str:
    return f'"[" {item} ("," {item}){{0,9}} "]"'
