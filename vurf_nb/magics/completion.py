"""Tab completion: flags, paths and variables on a magic's line, and programs in its body."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from IPython.core.completer import SimpleCompletion

import vurf_nb.modules  # noqa: F401 - registers the built-in modules
from vurf_nb.commands import MAGICS, load
from vurf_nb.commands.command import Option
from vurf_nb.commands.parser import Parser
from vurf_nb.commands.words import UsageError, split
from vurf_nb.language.checker import find_signature
from vurf_nb.language.program import format_value
from vurf_nb.language.signature import Signature
from vurf_nb.media.sources.samples import SAMPLES
from vurf_nb.media.video import Video
from vurf_nb.runtime.inputs import video_names
from vurf_nb.runtime.registry import signatures
from vurf_nb.support.paths import expand

Offer = tuple[str, dict[str, str]]
"""The text to be replaced, and each candidate with its kind."""

_MAGIC_LINE = re.compile(r"\s*(%%?vurf\w*)\s(.*)")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_OPEN_CALL = re.compile(r"(\w+)\s*\(([^()]*)\Z")


def match(context: Any, shell: Any) -> Any:
    """A result for IPython's matcher API, version 2."""
    lines = context.full_text.split("\n")[: context.cursor_line + 1]
    lines[-1] = lines[-1][: context.cursor_position]
    here, first = _MAGIC_LINE.match(lines[-1]), _MAGIC_LINE.match(f"{lines[0]} ")
    if here and here[1] in MAGICS:
        flags = [
            each for each in Parser(here[1], load(here[1]), "notebook").options if each.is_flag
        ]
        typed, candidates = _on_line(here[2], flags, shell)
    elif first and first[1] == "%%vurf" and len(lines) > 1:
        typed, candidates = _in_body("\n".join(lines[1:]), _inputs(first[2]))
    else:
        return {"completions": []}
    fitting = [
        text for text in candidates if text.strip('"').lower().startswith(typed.strip('"').lower())
    ]
    completions = [SimpleCompletion(text, type=candidates[text]) for text in fitting]
    return {
        "completions": completions,
        "matched_fragment": typed,
        "suppress": True,
        "ordered": True,
    }


def _on_line(line: str, flags: Sequence[Option], shell: Any) -> Offer:
    in_quotes = line.count('"') % 2
    typed = line[line.rindex('"') :] if in_quotes else re.split(r"\s", line)[-1]
    before = line.removesuffix(typed).split()
    flag = next((flag for flag in flags if flag.metavar and before[-1:] == [flag.name]), None)
    if typed.startswith("-"):
        return typed, dict.fromkeys([*(flag.name for flag in flags), "--help"], "keyword")
    if flag and flag.choices:
        return typed, dict.fromkeys(flag.choices, "keyword")
    if flag:
        return typed, _paths(typed) if flag.path else {}
    videos = [
        name for name, held in shell.user_ns.items() if isinstance(held, Video) and name[0] != "_"
    ]
    samples = [f"sample:{name}" for name in SAMPLES]
    return typed, dict.fromkeys(videos, "instance") | _paths(typed) | dict.fromkeys(samples, "path")


def _paths(typed: str) -> dict[str, str]:
    folder, slash, start = typed.strip('"').rpartition("/")
    try:
        entries = sorted(expand(folder + slash).iterdir())
    except OSError:
        return {}
    shown = (entry for entry in entries if start.startswith(".") or entry.name[0] != ".")
    paths = (f"{folder}{slash}{entry.name}{'/' * entry.is_dir()}" for entry in shown)
    return {_quoted(path): "path" for path in paths}


def _quoted(path: str) -> str:
    """A folder's quote is left open, for the name that follows."""
    return path if " " not in path else f'"{path}' if path.endswith("/") else f'"{path}"'


def _inputs(line: str) -> list[str]:
    try:
        given = Parser("%%vurf", load("%%vurf"), "notebook").parse(split(line))
    except UsageError:
        return video_names(1)
    return video_names(len(given.videos) or 1) + ["TRANSCRIPT"] * bool(given.transcript)


def _in_body(body: str, inputs: list[str]) -> Offer:
    code = _STRING.sub("0", body)
    typed = re.search(r'"?\w*\Z', code.rpartition("\n")[2])
    typed_text = typed[0] if typed else ""
    before = code.removesuffix(typed_text)
    call = _OPEN_CALL.search(before)
    if call and (signature := find_signature(call[1], signatures())):
        earlier = re.findall(r"^\s*(\w+)\s*=\s*\w+\s*\(", before, re.M)[:-1]
        return typed_text, _in_call(signature, call[2], [*inputs, *earlier])
    if re.search(r"^\s*\w+\s*=\s*\Z", before, re.M):
        return typed_text, {f"{name}(": "function" for name in sorted(signatures())}
    return typed_text, {}


def _in_call(signature: Signature, arguments: str, names: Iterable[str]) -> dict[str, str]:
    if re.search("[\"']", arguments):
        return {}
    if not (naming := re.search(r"(\w+)\s*=\s*\Z", arguments)):
        used = re.findall(r"(\w+)\s*=", arguments)
        return {f"{p.name}=": "param" for p in signature.parameters if p.name not in used}
    choices = next((p.choices for p in signature.parameters if p.name == naming[1]), ())
    if choices:
        return dict.fromkeys(map(format_value, choices), "keyword")
    return dict.fromkeys(names, "instance")
