"""The one parser of commands, built from their options, for the notebook and the shell alike."""

import argparse
import inspect
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, Literal, NoReturn

from vurf_nb.commands.command import Command, Option
from vurf_nb.commands.words import UsageError, exists, is_known, rejoined
from vurf_nb.errors import VurfError
from vurf_nb.support.wording import suggest


class Parser(argparse.ArgumentParser):
    """`more` are options of the front end's own. A mistake raises a `UsageError`."""

    def __init__(
        self,
        prog: str,
        command: type[Command],
        place: Literal["notebook", "shell"],
        more: Sequence[Option] = (),
    ) -> None:
        self.command = command
        self.options = [each for each in (*command.options, *more) if each.only in (None, place)]
        positional = [_synopsis(each) for each in self.options if not each.is_flag]
        super().__init__(
            prog,
            usage=" ".join(["%(prog)s", *positional, "[flags]"]),
            description=inspect.getdoc(command),
            epilog=command.examples if place == "notebook" else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            add_help=place == "shell",  # It exits.
        )
        for option in (*command.options, *more):
            if option in self.options:
                self.add_argument(option.name, help=option.help.replace("%", "%%"), **_form(option))
            else:
                self.set_defaults(**{option.attribute: _default(option)})

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        # A downloaded video's name may begin with a dash.
        words = [f"./{w}" if w[:1] == "-" and w[1:2] != "-" and exists(w) else w for w in words]
        arguments, left = self.parse_known_intermixed_args(words)
        if unknown := [word.partition("=")[0] for word in left if word.startswith("-")]:
            flags = [option.name for option in self.options if option.is_flag]
            self.error(f"There is no flag {unknown[0]}. {suggest(unknown[0], flags or ['--help'])}")
        if left:
            self.error(f"{left[0]} is one word too many.")
        return arguments

    @contextmanager
    def reading(
        self, words: Sequence[str], variables: Collection[str] = ()
    ) -> Iterator[argparse.Namespace]:
        """Parse `words`. An error in the block gains the usage, or advice on quotes, as fits."""
        names = {*variables, *self.command.shipped_names}
        try:
            words = self._rejoined(words, names)
            yield self.parse(words)
        except VurfError as error:
            message = str(error)
            if self._may_lack_quotes(words, names, message):
                message += " If a name has spaces, put it in quotes."
            if isinstance(error, UsageError):
                usage = self.format_usage().removeprefix("usage: ")
                message += f"\nUsage: {usage}Add --help for more."
            if message != str(error):
                error.args = (message,)
            raise

    def _rejoined(self, words: Sequence[str], names: Collection[str]) -> list[str]:
        """Only an input can be known by the files that exist, so other values stay one word."""
        one_word = {each.name for each in self.options if each.metavar and each.path != "input"}
        flags = [at for at, word in enumerate(words) if word.startswith("--")]
        joined = list(rejoined(words[: flags[0]] if flags else words, names))
        for at, stop in pairwise([*flags, len(words)]):
            kept = min(at + 1 + (words[at] in one_word), stop)
            joined += [*words[at:kept], *rejoined(words[kept:stop], names)]
        return joined

    def _may_lack_quotes(self, words: Sequence[str], names: Collection[str], message: str) -> bool:
        """Whether `message` is about a word that names nothing and stands beside another."""
        return any(
            re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", message)
            for pair in pairwise(words)
            if not any(word.startswith("-") for word in pair)
            for word in pair
            if not is_known(word, names)
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(message.removeprefix("argument "))


def _synopsis(option: Option) -> str:
    return option.metavar if option.required else f"[{option.metavar}{' ...' * option.repeats}]"


def _default(option: Option) -> Any:
    return [] if option.repeats else None if option.metavar else False


def _form(option: Option) -> dict[str, Any]:
    if not option.metavar:
        return {"action": "store_true"}
    form: dict[str, Any] = {"type": option.type, "default": _default(option)}
    form |= {"choices": option.choices} if option.choices else {"metavar": option.metavar}
    if option.is_flag:
        return form | {"action": "append" if option.repeats else "store"}
    return form | {"nargs": "*" if option.repeats else None if option.required else "?"}
