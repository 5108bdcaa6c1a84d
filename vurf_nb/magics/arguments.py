"""A magic's line: its words, its flags, and the videos that words name."""

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vurf_nb.errors import VurfError
from vurf_nb.support.wording import suggest

# Not shlex: a backslash or an apostrophe inside a word is part of a path, and means nothing.
_WORD = re.compile(r"""((?:[\w-]+=){0,2})(?:"([^"]*)"|'([^']*)')(?!\S)|\S+""")


class UsageError(VurfError):
    """A magic's line or body is not as its usage says."""


@dataclass(frozen=True)
class Flag:
    """`value` names what follows the flag, such as "FILE"; a flag without one is a switch.

    A NAME must be a Python name. A FILE or a FOLDER completes as a path.
    """

    name: str
    help: str
    value: str = ""
    choices: tuple[str, ...] = ()
    repeats: bool = False


def parse(line: str, flags: Sequence[Flag], usage: str) -> tuple[list[str], dict[str, Any]]:
    """The plain words, and every flag by name (`--plan-only` as "plan_only").

    A flag that was not given is False if it is a switch, [] if it repeats, and otherwise None.
    """
    known = {flag.name: flag for flag in flags}
    given: dict[str, Any] = {f.name: [] if f.repeats else None if f.value else False for f in flags}
    words, rest = [], iter(split(line))
    for word in rest:
        name, equals, attached = word.partition("=")
        if not re.match(r"--?[A-Za-z]", word):
            words.append(word)
        elif name not in known:
            raise usage_error(f"There is no flag {name}. {suggest(name, known)}", usage)
        else:
            value = _value(known[name], attached if equals else None, rest, usage)
            given[name] = [*given[name], value] if known[name].repeats else value
    return words, {name.lstrip("-").replace("-", "_"): value for name, value in given.items()}


def split(line: str) -> list[str]:
    """Words as typed, less the quotes round a whole word and a `# comment` at the end."""
    words = []
    for match in _WORD.finditer(line):
        if match[0] == "#":
            break
        if match[1] is None and match[0][0] in "\"'":
            raise UsageError(f"The quote that opens {match[0]} is not closed.")
        words.append(match[0] if match[1] is None else match[1] + (match[2] or match[3] or ""))
    return words


def usage_error(problem: str, usage: str) -> UsageError:
    """`problem`, then the usage's first paragraph."""
    synopsis = usage.strip().split("\n\n")[0]
    return UsageError(f"{problem}\nUsage: {synopsis}\nAdd --help for more.")


def help_text(usage: str, flags: Sequence[Flag]) -> str:
    names = [f"{flag.name} {'|'.join(flag.choices) or flag.value}".strip() for flag in flags]
    width = max(map(len, names), default=0)
    rows = [f"  {name:{width}}  {flag.help}" for name, flag in zip(names, flags, strict=True)]
    return "\n".join([usage.strip(), *(["", "Flags:", *rows] if rows else [])])


def resolve(word: str, shell: Any) -> Any:
    """The Python variable that `word` names, also as `$name` or `{name}`; or else `word`."""
    marked = re.fullmatch(r"\$(\w+)|\$?\{(\w+)\}", word)
    name = marked[1] or marked[2] if marked and not Path(word).exists() else word
    return shell.user_ns.get(name, word) if name.isidentifier() else word


def resolve_video(word: str, shell: Any) -> Any:
    """The `Video` for a path, a URL, a folder, `sample:NAME` or a Python variable."""
    from vurf_nb.media.video import Video

    return Video(resolve_source(word, shell))


def resolve_source(word: str, shell: Any) -> Any:
    """What `Video` would be given for `word`."""
    source = resolve(word, shell)
    if source is word and word.isidentifier() and not Path(word).exists():
        raise UsageError(f"{word} is neither a file in {Path.cwd()} nor a Python variable.")
    return source


def _value(flag: Flag, attached: str | None, rest: Iterator[str], usage: str) -> Any:
    if not flag.value:
        if attached is not None:
            raise usage_error(f"{flag.name} takes no value.", usage)
        return True
    value = next(rest, "") if attached is None else attached
    if not value or value.startswith("--"):
        raise usage_error(f"{flag.name} needs a value: {flag.name} {flag.value}.", usage)
    if flag.choices and value not in flag.choices:
        raise usage_error(f"{flag.name} cannot be {value}. {suggest(value, flag.choices)}", usage)
    if flag.value == "NAME" and (not value.isidentifier() or keyword.iskeyword(value)):
        raise usage_error(f"{flag.name} needs a Python variable's name, not {value}.", usage)
    return value
