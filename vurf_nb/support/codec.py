"""Values to JSON and back, without pickle: only classes marked `@storable` are rebuilt."""

import base64
import dataclasses
import hashlib
import json
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from vurf_nb.errors import DataFileError

T = TypeVar("T")

_TAG = "$"
_classes: dict[str, Any] = {}


class NotStorableError(DataFileError):
    """The value, or a part of it, has no stored form."""


def storable(cls: type[T]) -> type[T]:
    """Let a class be cached and saved under its name, which thereby becomes part of the formats.

    A dataclass is stored by its `init` fields; fields added later need defaults. Any other class
    defines `to_data() -> dict` and the class method `from_data(dict)`.
    """
    _classes[cls.__name__] = cls
    return cls


def encode(value: Any) -> Any:
    """`value` as plain JSON data."""
    numpy = sys.modules.get("numpy")  # No array can exist unless NumPy is loaded.
    if numpy and isinstance(value, numpy.generic):
        value = value.item()
    if _is_marked(value):
        return {_TAG: type(value).__name__} | {k: encode(v) for k, v in _fields(value).items()}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {_TAG: "tuple", "items": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {_TAG: "dict", "items": [[encode(k), encode(v)] for k, v in value.items()]}
    if isinstance(value, bytes):
        return {_TAG: "bytes", "zlib": base64.b64encode(zlib.compress(value, 1)).decode()}
    if numpy and isinstance(value, numpy.ndarray) and value.dtype.kind in "biuf":
        layout = {"dtype": value.dtype.str, "shape": list(value.shape)}
        return encode(value.tobytes()) | {_TAG: "array"} | layout
    raise NotStorableError(f"A value of type {type(value).__name__} cannot be stored.")


def decode(data: Any) -> Any:
    """The value that `encode` turned into `data`."""
    try:
        return _decode(data)
    except (KeyError, TypeError, ValueError, zlib.error, RecursionError) as error:
        raise DataFileError(f"Stored data is damaged ({type(error).__name__}: {error}).") from error


def digest(*parts: Any) -> str:
    """A key that is equal for equal storable values. A part with a `key` is known by it."""
    described = [getattr(part, "key", None) or encode(part) for part in parts]
    return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()


def parts_of(value: Any) -> Iterator[Any]:
    """`value`, and everything inside it that would be stored with it."""
    yield value
    for item in _items(value).values():
        yield from parts_of(item)


def substituted(value: Any, substitute: Callable[[Any], Any]) -> Any:
    """`value` with `substitute(part)` for each of its parts. What does not change is not copied."""
    if (other := substitute(value)) is not value:
        return other
    old = _items(value)
    new = {name: substituted(item, substitute) for name, item in old.items()}
    if all(new[name] is item for name, item in old.items()):
        return value
    if _is_marked(value):
        return _built(type(value), new)
    return new if isinstance(value, dict) else type(value)(new.values())


def _items(value: Any) -> dict[Any, Any]:
    if _is_marked(value):
        return _fields(value)
    if type(value) in (list, tuple):
        return dict(enumerate(value))
    return value if type(value) is dict else {}


def _is_marked(value: Any) -> bool:
    return _classes.get(type(value).__name__) is type(value)


def _built(cls: Any, fields: dict[str, Any]) -> Any:
    return cls.from_data(fields) if hasattr(cls, "from_data") else cls(**fields)


def _fields(value: Any) -> dict[str, Any]:
    if hasattr(value, "to_data"):
        return dict(value.to_data())
    return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}


def _decode(data: Any) -> Any:
    if isinstance(data, list):
        return [_decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    match data[_TAG]:
        case "tuple":
            return tuple(_decode(data["items"]))
        case "dict":
            return dict(_decode(data["items"]))
        case "bytes":
            return zlib.decompress(base64.b64decode(data["zlib"]))
        case "array":
            import numpy as np

            raw = _decode(data | {_TAG: "bytes"})
            return np.frombuffer(raw, data["dtype"]).reshape(data["shape"]).copy()
    fields = {name: _decode(item) for name, item in data.items() if name != _TAG}
    return _built(_classes[data[_TAG]], fields)
