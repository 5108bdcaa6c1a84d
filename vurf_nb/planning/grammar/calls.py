"""The calls that a signature allows."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from vurf_nb.language.arguments import check_value
from vurf_nb.language.expression import Expression
from vurf_nb.language.expression_types import Types
from vurf_nb.language.program import format_value
from vurf_nb.language.scanner import Fault
from vurf_nb.language.signature import Parameter, Signature

ANY_TEXT = r'/"[^"\\\s\x00-\x1f\x7f-\xa0][^"\\\x00-\x1f]{0,300}"/'
_TENTHS = [0, *(tenth / 10 for tenth in range(1, 10)), 1]


@dataclass(frozen=True)
class Value:
    """What may stand for an argument: a lexeme's pattern, a name of these types, or either.

    `expression` allows any expression over the names so far.
    """

    pattern: str = ""
    types: Types = ()
    expression: bool = False
    optional: bool = False


@dataclass(frozen=True)
class Call:
    module: str
    arguments: tuple[tuple[str, Value], ...]


def quoted(text: str) -> str:
    """A Lark literal for exactly this text."""
    return json.dumps(text, ensure_ascii=False)


def open_call(signature: Signature, instruction: str) -> Call:
    arguments = ((p.name, _open_value(p, instruction)) for p in signature.parameters)
    return Call(signature.name, tuple(arguments))


def _open_value(parameter: Parameter, instruction: str) -> Value:
    kinds, optional = parameter.types, not parameter.required
    if Expression in kinds:
        return Value(expression=True, optional=optional)
    if parameter.choices:
        return Value(_any_of(parameter.choices), optional=optional)
    figures = re.findall(r"[0-9]{1,12}(?:\.[0-9]{1,6})?", instruction)
    stated = [float(figure) if "." in figure else int(figure) for figure in figures]
    numbers = [*_TENTHS, 0.25, -1, *range(2, 11), *stated, parameter.default]
    literals = [*(n for n in numbers if isinstance(n, int | float)), True, False]
    patterns = [_any_of([value for value in literals if _accepts(parameter, value)])]
    patterns += [ANY_TEXT] if str in kinds else []
    patterns += [_list_of(ANY_TEXT)] if kinds == (list,) else []
    return Value(" | ".join(filter(None, patterns)), kinds, optional=optional)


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
