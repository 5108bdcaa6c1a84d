"""Reading and checking single values of a config: qids, texts, numbers and objects."""

import re
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from vurf_nb.graph.errors import GraphError, shown
from vurf_nb.support.tables import column_name
from vurf_nb.support.wording import suggest

Qid = int | str

MAX_TEXT_CHARACTERS = 20_000

_WHOLE = re.compile(r"-?[0-9]{1,15}(?:\.0*)?")
_NAME = re.compile(r"[^\W\d][\w-]{0,39}")


def find_qid(value: object) -> Qid | None:
    """19, 19.0 and "19" are one qid. A name such as "people" is one too."""
    if isinstance(value, bool) or not isinstance(value, str | Real):
        return None
    if not isinstance(value, str) and not -1e15 < value < 1e15:  # type: ignore[operator]
        return None
    written = str(value).strip()
    if _WHOLE.fullmatch(written):
        return int(written.partition(".")[0])
    return written if _NAME.fullmatch(written) else None


def read_qid(value: object, where: str) -> Qid:
    if (qid := find_qid(value)) is None:
        raise GraphError(f"{where}: a qid is a whole number or a short name, not {shown(value)}.")
    return qid


def read_qids(value: object, where: str) -> list[Qid]:
    """A list of qids. One qid stands for a list of one, and null for none."""
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [read_qid(item, where) for item in items]


def by_qid(value: object, where: str) -> dict[Qid, Any]:
    entries: dict[Qid, Any] = {}
    for key, entry in _mapping(value, where).items():
        if (qid := read_qid(key, where)) in entries:
            raise GraphError(f"{where} has qid {qid} twice. Keep one entry.")
        entries[qid] = entry
    return entries


def by_name(value: object, where: str, known: Collection[str] = ()) -> dict[str, Any]:
    """An object's entries by lower-case key, without nulls. Keys not in `known` are refused."""
    entries: dict[str, Any] = {}
    for key, entry in _mapping(value, where).items():
        name = column_name(key if isinstance(key, str) else shown(key))
        if name in entries:
            raise GraphError(f"{where} has the key {shown(key)} twice. Keep one entry.")
        if known and name not in known:
            raise GraphError(f"{where} has an unknown key, {shown(key)}. {suggest(name, known)}")
        if entry is not None:
            entries[name] = entry
    return entries


def read_text_value(value: object, where: str) -> str:
    if not isinstance(value, str):
        raise GraphError(f"{where} must be text, not {shown(value)}.")
    if len(value) > MAX_TEXT_CHARACTERS:
        raise GraphError(f"{where} is longer than {MAX_TEXT_CHARACTERS:,} characters.")
    return clean(value)


def clean(text: str) -> str:
    """JSON can hold half a character, which no file or tokenizer accepts."""
    return text.encode("utf-8", "replace").decode().strip()


def read_number(value: Any, where: str, least: float, most: float, whole: bool = False) -> float:
    try:
        number = float("nan" if isinstance(value, bool) else value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if not least <= number <= most or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise GraphError(f"{where} must be {kind} from {least:g} to {most:g}, not {shown(value)}.")
    return number


def read_choice(value: object, where: str, choices: Mapping[str, Any]) -> Any:
    word = (value if isinstance(value, str) else shown(value)).strip().lower()
    if word not in choices:
        wanted = " or ".join(list(choices)[:2])
        raise GraphError(f"{where} must be {wanted}, not {shown(value)}.")
    return choices[word]


def _mapping(value: object, where: str) -> Mapping[Any, Any]:
    if value is None or (isinstance(value, list | tuple) and not value):
        return {}
    if not isinstance(value, Mapping):
        raise GraphError(f"{where} must be an object in braces, not {shown(value)}.")
    return value
