"""JSON as people save and paste it: comments, trailing commas, a title, no outer braces.

json5 reads the comments and commas. It refuses a title, missing braces and qids as bare keys,
so those are mended first.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from vurf_nb.errors import DataFileError

MAX_LENIENT_CHARACTERS = 256_000  # json5 is pure Python: this much takes a few seconds.

_TITLE = re.compile(r"\A(?:[^\n{}\[\]\"'*]*\n)+(?=[ \t]*[{\[\"'])")
_ENDING = re.compile(r"(?:;|```)\Z")
_FRAGMENT = re.compile(r"(?:\s|//[^\n]*\n|/\*.*?\*/)*+[\"'\w]", re.DOTALL)
_TOKEN = re.compile(
    r"""
    (?P<kept> "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? | //[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<comment> \#[^\n]* )
    | [“”] (?P<curly> [^“”"\n]*+ ) [“”]
    | (?P<key> \d++(?:\.\d++)? ) (?=[ \t]*:)
    | (?P<word> \w++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null", "TRUE": "true", "FALSE": "false"}


def parse_json(text: str, name: str) -> Any:
    """The data in `text`. `name` says in errors where it is from."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if not text:
        raise DataFileError(f"{name} is empty.")
    try:
        try:
            return json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            if len(text) > MAX_LENIENT_CHARACTERS:
                raise ValueError(f"{error}. A file this long must be strict JSON") from error
            return _parse_leniently(text)
    except RecursionError:
        raise DataFileError(f"{name} is nested too deeply.") from None
    except _RepeatedKeyError as error:
        raise DataFileError(f"{name} has the key {error} twice in one object. Keep one.") from None
    except ValueError as error:
        cause = str(error).replace("<string>:", "line ")
        raise DataFileError(f"{name} is not valid JSON: {cause}.") from None


class _RepeatedKeyError(Exception):
    """JSON readers keep the last value, and would silently drop the first."""


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise _RepeatedKeyError(repr(key))
        found[key] = value
    return found


def _parse_leniently(text: str) -> Any:
    import json5

    # Every change keeps the lines, so that errors name the right one.
    text = _TITLE.sub(lambda title: "\n" * title[0].count("\n"), _ENDING.sub("", text))
    text = _TOKEN.sub(_as_json5, text)
    if _FRAGMENT.match(text):
        text = f"{{{text}\n}}"
    return json5.loads(text, object_pairs_hook=_without_repeats)


def _as_json5(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "comment":
            return ""
        case "curly" | "key":
            return f'"{token[token.lastgroup]}"'
        case _:
            return _PYTHON_WORDS.get(token[0], token[0])
