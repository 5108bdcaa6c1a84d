"""The `vurf` command: the shell's front end to `vurf_nb.commands`.

Results go to standard output; progress, notes and errors go to standard error.
"""

import argparse
import io
import json
import sys
from collections.abc import Sequence

import vurf_nb
from vurf_nb import commands
from vurf_nb.commands.command import Option
from vurf_nb.commands.parser import Parser
from vurf_nb.commands.words import UsageError
from vurf_nb.errors import VurfError
from vurf_nb.planning.readings import PlanningError
from vurf_nb.session import Session
from vurf_nb.support.console import console_progress

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130

_SETTINGS = (
    Option("--config", "A profile, such as ollama, or a TOML file.", "PROFILE", "input"),
    Option("--setting", "Such as vqa_frames=4. May repeat.", "NAME=VALUE", repeats=True),
)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A batch job may have an ASCII locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        _run(_subcommand(words[:1]), words[1:])
        return 0
    except VurfError as error:
        print(f"vurf: {error}", file=sys.stderr)
        return EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILED
    except KeyboardInterrupt:
        print("vurf: Interrupted. The same command reuses what was finished.", file=sys.stderr)
        return EXIT_INTERRUPTED


def _subcommand(first: list[str]) -> str:
    """Only the first word is read here: argparse's subparsers cannot mix flags with videos."""
    if first and first[0] in commands.SUBCOMMANDS:  # Listing the commands would import them all.
        return first[0]
    parser = argparse.ArgumentParser(prog="vurf", description="Ask things of video.")
    parser.add_argument("--version", action="version", version=vurf_nb.__version__)
    listed = parser.add_subparsers(dest="command", required=True, title="commands")
    for name in commands.SUBCOMMANDS:
        listed.add_parser(name, help=commands.load(name).__doc__.splitlines()[0])
    return parser.parse_args(first).command


def _run(name: str, words: list[str]) -> None:
    parser = Parser(f"vurf {name}", commands.load(name), "shell", _SETTINGS)
    with parser.reading(words) as arguments:
        if not all("=" in setting for setting in arguments.setting):
            raise UsageError("--setting needs NAME=VALUE, such as vqa_frames=4.")
        settings = dict(setting.split("=", 1) for setting in arguments.setting)
        session = Session(**{"config": arguments.config} | settings)
        with parser.command(arguments, session, {}).checked() as command:
            with console_progress():
                try:
                    result = command.run()
                except PlanningError as error:
                    if getattr(arguments, "json", False):
                        print(_as_json(error))
                    raise
                text = command.text(result)
            print(text, flush=True)  # First, so that a failure to save does not lose it.
            with console_progress():
                command.save(result)


def _as_json(error: PlanningError) -> str:
    readings = [{"sentence": r.sentence, "program": str(r.program)} for r in error.readings]
    return json.dumps({"error": error.reason, "readings": readings})
