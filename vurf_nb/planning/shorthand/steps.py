"""Shorthand text as steps: `module first literal| name=value; ...`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vurf_nb.language.expression import Expression
from vurf_nb.language.signature import Parameter, Signature

EACH = "each"
INPUT = re.compile(r"video[1-9]?[0-9]?")
REFUSALS = ("cannot", "unclear keep", "unclear show", "vague", "foreign")
SCALARS = (str, int, float, bool, Expression)

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True)
class Reference:
    """`@3` is the third step, `@clip` the latest clip, `@last` the latest value that fits,
    `@none` nothing, and `@OPTIONS` an input."""

    to: str


@dataclass(frozen=True)
class ShortStep:
    """`word` is a module's name in capitals, or one of the shorthand's own words, with `text`."""

    word: str
    arguments: dict[str, Any] = field(default_factory=dict)
    text: str = ""


def spelt(module: str) -> str:
    return module.lower().replace("_", " ").strip()


def main_parameter(signature: Signature) -> Parameter | None:
    """The one whose literal needs no name: the first that takes no other step's plain result."""
    literal = [p for p in signature.parameters if set(p.types) & set(SCALARS)]
    gathers = [p for p in literal if {str, float, bool} <= set(p.types) and p.default is None]
    plain = (p for p in literal if p not in gathers and p.name not in ("summary", "transcript"))
    return next(plain, None)


def read_steps(text: str, signatures: Mapping[str, Signature]) -> list[ShortStep]:
    return [_read(part.strip(), signatures) for part in text.split(";") if part.strip()]


def write_step(step: ShortStep, signatures: Mapping[str, Signature]) -> str:
    if step.word not in signatures:
        return f"{step.word} {step.text}".strip()
    main = main_parameter(signatures[step.word])
    head, named = spelt(step.word), []
    for name, value in step.arguments.items():
        if main and name == main.name and not isinstance(value, Reference):
            head += f" {_written(value)}"
        else:
            named.append(f"{name}={_written(value)}")
    return "| ".join([head, *named])


def _read(text: str, signatures: Mapping[str, Signature]) -> ShortStep:
    head, *named = (part.strip() for part in text.split("|"))
    words = {word: word for word in REFUSALS} | {spelt(name): name for name in signatures}
    begins = [word for word in words if f"{head} ".startswith(f"{word} ")]
    word = max(begins, key=len, default=head.partition(" ")[0])
    rest = head[len(word) :].strip()
    signature = signatures.get(words.get(word, ""))
    if signature is None:
        own = word in (*REFUSALS, EACH) or INPUT.fullmatch(word)
        return ShortStep(word if own else word.upper(), text=rest)
    pairs = [part.partition("=")[::2] for part in named]
    if rest:
        main = main_parameter(signature)
        pairs.insert(0, (main.name if main else "text", rest))
    types = {parameter.name: parameter.types for parameter in signature.parameters}
    arguments = {name: _value(value, types.get(name, (str,))) for name, value in pairs}
    return ShortStep(signature.name, arguments)


def _value(text: str, types: tuple[type, ...]) -> Any:
    if re.fullmatch(r"@\w+", text) and Expression not in types:
        return Reference(text[1:])
    if _NUMBER.fullmatch(text) and {int, float, object} & set(types):
        return float(text) if "." in text else int(text)
    if text in ("True", "False") and {bool, object} & set(types):
        return text == "True"
    if text.startswith("[") and list in types:
        try:
            return json.loads(text)
        except ValueError:
            return text  # The checker says what is wrong with it.
    return text


def _written(value: Any) -> str:
    if isinstance(value, Reference):
        return f"@{value.to}"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value)
    return " ".join(re.sub("[;|]", ",", text).split())
