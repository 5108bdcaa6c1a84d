"""A stamp of a module's code, so that changed code never meets its old results."""

import dis
import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from vurf_nb.runtime.definition import Module
from vurf_nb.support.resources import shipped

_PACKAGE = Path(__file__).resolve().parents[1]
_RESULT_MAKERS = ("language", "media", "models", "modules", "support")


def fingerprint(module: Module) -> str:
    if module.built_in:
        return f"{module.signature.name}|{package_stamp()}"
    parts = [module.signature.name, module.revision, *_describe(module.function, set())]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@cache
def package_stamp() -> str:
    """Covers all the code and prompts that a built-in module's result can depend on."""
    code = [path for part in _RESULT_MAKERS for path in sorted((_PACKAGE / part).rglob("*.py"))]
    files = [*code, *sorted(shipped("prompts").glob("*.txt"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _describe(value: Any, seen: set[int]) -> Iterator[str]:
    """A function's code, and the constants and helper functions that it reads."""
    if isinstance(value, FunctionType) and id(value) not in seen:
        seen.add(id(value))
        yield from _describe((value.__code__, value.__defaults__), seen)
        yield from _describe(tuple((value.__kwdefaults__ or {}).items()), seen)
        for name, used in sorted(_outer_values(value).items()):
            if not isinstance(used, FunctionType) or used.__module__ == value.__module__:
                yield from _describe((name, used), seen)
        yield from _describe(getattr(value, "__wrapped__", None), seen)
    elif isinstance(value, CodeType):
        yield value.co_code.hex()
        yield from _describe((value.co_consts, value.co_names), seen)
    elif isinstance(value, tuple):
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, frozenset):
        yield from sorted(map(repr, value))
    elif isinstance(value, str | bytes | int | float):
        yield repr(value)


def _outer_values(function: FunctionType) -> dict[str, Any]:
    steps = list(_instructions(function.__code__))
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    # What the function itself assigns is its state, such as a count of calls, and not an input.
    written = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    outer = {name: function.__globals__.get(name) for name in read}
    outer |= inspect.getclosurevars(function).nonlocals
    return {name: value for name, value in outer.items() if name not in written}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
