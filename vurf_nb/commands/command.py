"""What a command consists of: its options, its action, and how its result is shown."""

import keyword
import os
import re
import sys
from abc import ABC, abstractmethod
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from vurf_nb.commands.words import UsageError, exists, variable_in
from vurf_nb.errors import VurfError
from vurf_nb.media.sources.listing import list_videos
from vurf_nb.media.video import Video
from vurf_nb.session import Session
from vurf_nb.settings.layers import config_file
from vurf_nb.support.events import collect_notes
from vurf_nb.support.outputs import checked_output
from vurf_nb.support.paths import expand


def non_empty(word: str) -> str:
    if not word:
        raise ArgumentTypeError("needs a value")
    return word


def positive_integer(word: str) -> int:
    if not (word.isdecimal() and int(word)):
        raise ArgumentTypeError(f"needs a number from 1 up, not {word!r}")
    return int(word)


def variable_name(word: str) -> str:
    if not word.isidentifier() or keyword.iskeyword(word):
        raise ArgumentTypeError(f"needs a Python variable's name, not {word!r}")
    return word


@dataclass(frozen=True)
class Option:
    """A flag such as `--csv` or, if its name has no dashes, a positional argument.

    `metavar` stands for the value in the manual, and a flag without one is a switch. `path` says
    that the value may name a file or folder, which the command reads or writes. `only` keeps the
    option to one front end; in the other it has its default.
    """

    name: str
    help: str
    metavar: str = ""
    path: Literal["input", "output"] | None = None
    type: Callable[[str], Any] = non_empty
    choices: tuple[str, ...] = ()
    repeats: bool = False
    required: bool = False
    only: Literal["notebook", "shell"] | None = None

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("--")

    @property
    def attribute(self) -> str:
        return self.name.removeprefix("--").replace("-", "_")


OUT = Option(
    "--out", "Keep the result in this variable.", "NAME", type=variable_name, only="notebook"
)
STATIC = Option("--static", "Show no widget.", only="notebook")
OVERWRITE = Option("--overwrite", "Replace a file that is not our own result for these inputs.")
NO_CACHE = Option("--no-cache", "Compute everything anew.")
COMMON = (NO_CACHE, OUT, STATIC)
KEEPING: dict[str | None, Any] = {None: True, "apply": True, "ignore": False, "drop": "drop"}
"""The keyword `corrections`, for each value of the flag."""
CORRECTIONS = Option(
    "--corrections",
    "What to do with those kept from earlier runs. Default: apply.",
    "HOW",
    choices=tuple(filter(None, KEEPING)),
)
CONCEPTS = Option("--concepts", "Concepts that you taught: a file or a variable.", "FILE", "input")


class Command(ABC):
    """One call of a command. A subclass's docstring opens its manual.

    Once it is `checked`, the shell calls `run`, `text` and `save`, and the notebook calls `show`
    and `save`. `variables` are the notebook's; the shell has none.
    """

    options: ClassVar[Sequence[Option]]
    examples: ClassVar[str] = ""
    """Cells that end the magic's manual."""
    shipped_names: ClassVar[Collection[str]] = ()
    """Words that the command takes in place of a file."""

    def __init__(self, arguments: Namespace, session: Session, variables: dict[str, Any]) -> None:
        self.arguments, self.session, self.variables = arguments, session, variables
        if concepts := getattr(arguments, CONCEPTS.attribute, None):
            self.session = session.derive(concepts=self.value(concepts))

    @contextmanager
    def checked(self) -> Iterator[Self]:
        """Put the session in force and `check`. Notes that no result holds are printed last."""
        with self.session.active(), collect_notes() as notes:
            try:
                self.check()
                self._protect_inputs()
                self.check_outputs()
                yield self
            finally:
                for text in notes:
                    print(f"Note: {text}", file=sys.stderr)

    def check(self) -> None:  # noqa: B027 - not every command has something to check
        """Refuse what is bound to fail, before any long work."""

    def check_outputs(self) -> None:  # noqa: B027 - nor a file to write
        """Refuse to replace a file that is not this call's own: see `runtime.receipts`."""

    @abstractmethod
    def run(self) -> Any:
        """Do the work, and return its result."""

    def text(self, result: Any) -> str:
        """What the shell prints."""
        return str(result)

    @abstractmethod
    def show(self) -> Any:
        """`run`, with its progress and its result shown in the notebook."""

    def save(self, result: Any) -> list[str]:
        """Write the files that were asked for, and return their names."""
        return []

    def keep(self, result: Any) -> Any:
        """Put `result` in the variable that `--out` names."""
        if name := getattr(self.arguments, OUT.attribute, None):
            self.variables[name] = result
        return result

    def value(self, word: str | None, kinds: Any = object) -> Any:
        """The variable that `word` names, also as `$name` or `{name}`; or else `word` itself.

        A variable that is not of one of the `kinds` does not hide a file of the same name.
        """
        found = self.variables.get(variable_in(word), word) if word else word
        return found if isinstance(found, kinds) else word

    def video_source(self, word: str) -> Any:
        """What `Video` is to be given for a path, a URL, `sample:NAME`, a variable or `hits[0]`."""
        if (item := re.fullmatch(r"(\w+)\[(-?\d+)\]", word)) and not exists(word):
            held = self.variables.get(item[1])
            if isinstance(held, Sequence) and not isinstance(held, str):
                if not -len(held) <= int(item[2]) < len(held):
                    raise UsageError(f"There is no {word}: {item[1]} has {len(held)}.")
                return held[int(item[2])]
        source = self.value(word)
        if self.variables and source is word and word.isidentifier() and not exists(word):
            raise UsageError(f"{word} is neither a file in {Path.cwd()} nor a Python variable.")
        return source

    def many_videos(self, words: Sequence[str]) -> Any:
        """As `video_source`, for a call that takes a folder, a glob or a list."""
        sources = [self.video_source(word) for word in words]
        if len(sources) == 1:
            return sources[0]
        lists = (s if isinstance(s, Sequence) and not isinstance(s, str) else [s] for s in sources)
        return [source for listed in lists for source in listed]

    def video_keys(self, words: Sequence[str]) -> Iterator[str]:
        """The content key of each of `many_videos` that opens. The work reports the others."""
        with collect_notes():
            listed = list_videos(self.many_videos(words))
        for video in listed:
            key = None
            with collect_notes(), suppress(VurfError):
                key = Video(video.source).key
            if key:
                yield key

    def _protect_inputs(self) -> None:
        """No output may replace a file that the line or the settings name, whatever its format."""
        settings = self.session.settings
        inputs = [config_file(**self.session.arguments), settings.examples, settings.concepts]
        outputs = []
        for option in self.options:
            given = getattr(self.arguments, option.attribute)
            for word in filter(None, given if option.repeats else [given]):
                if option.path == "input":
                    source = self.value(word)
                    inputs += [word, source, *_files_of(source)]
                elif option.path == "output" and option.metavar == "FILE":
                    outputs.append(word)
        files = [each for each in inputs if isinstance(each, str | Path)]
        for output in outputs:
            suffixes = {Path(name).suffix.lower() for name in (output, _resolved(output))}
            checked_output(output, suffixes, files)  # The writer knows which suffixes suit.
        if len(set(map(_resolved, outputs))) < len(outputs):
            raise UsageError("Two outputs name the same file. Give each a name of its own.")


def _files_of(value: Any) -> Sequence[Path]:
    return value.files if isinstance(value, Video) else ()


def _resolved(path: str) -> str:
    return os.path.realpath(expand(path))
