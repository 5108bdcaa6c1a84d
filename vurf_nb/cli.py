"""The `vurf` command, for batch jobs. Its flags are those of the magics.

Results go to standard output; progress, notes and errors to standard error.
"""

import argparse
import io
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import vurf_nb
from vurf_nb.api.graphs import QuestionGraph
from vurf_nb.errors import VurfError
from vurf_nb.evaluation.console import console_progress
from vurf_nb.magics import ask, evaluate, graph
from vurf_nb.magics.arguments import Flag, UsageError
from vurf_nb.magics.request import Request
from vurf_nb.runtime.record import Run
from vurf_nb.session import Session
from vurf_nb.support.atomic import atomic_path
from vurf_nb.support.events import collect_notes, note
from vurf_nb.support.extras import require
from vurf_nb.views.run import saving

EXIT_FAILED = 1
EXIT_INTERRUPTED = 130

_FOR_NOTEBOOKS = ("--out", "--static", "--client")
_SETTINGS = [
    Flag("--config", "A profile, such as ollama, or a TOML file.", "PROFILE"),
    Flag("--setting", "Such as vqa_frames=4. May repeat.", "NAME=VALUE", repeats=True),
]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A batch job may have an ASCII locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    flags = vars(_parser().parse_args(arguments))
    with collect_notes() as notes:
        try:
            with console_progress():
                output = flags["command"](flags, _session(flags))
            print(output)
            return 0
        except VurfError as error:
            print(f"vurf: {error}", file=sys.stderr)
            return EXIT_FAILED
        except KeyboardInterrupt:
            print("vurf: Interrupted. The same command reuses what was finished.", file=sys.stderr)
            return EXIT_INTERRUPTED
        finally:
            for text in notes:
                print(f"Note: {text}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="vurf", description="Ask things of video.")
    parser.add_argument("--version", action="version", version=vurf_nb.__version__)
    commands = parser.add_subparsers(required=True, title="commands")

    def add(name: str, command: Any, flags: Iterable[Flag]) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        added.set_defaults(command=command)
        for flag in (*flags, *_SETTINGS):
            if flag.name not in _FOR_NOTEBOOKS:
                added.add_argument(flag.name, help=flag.help.replace("%", "%%"), **_form(flag))
        return added

    option = Flag("--option", "An answer option. Give two or more.", "TEXT", repeats=True)
    as_json = Flag("--json", "Print the answer, choice, program and notes as JSON.")
    asking = add("ask", _ask, [option, as_json, *ask.FLAGS])
    asking.add_argument("instruction", help="An instruction or a program. - reads standard input.")
    asking.add_argument("videos", nargs="*", help="Files, URLs, folders of frames or sample:NAME.")
    graphing = add("graph", _graph, graph.FLAGS)
    graphing.add_argument("graph", help="A JSON file, or a shipped graph's name.")
    graphing.add_argument("video", nargs="?", help="Without one, the graph is described.")
    scheduler = Flag("--scheduler", "Spread the work over this Dask scheduler.", "ADDRESS")
    plot = Flag("--plot", "Save the plots as .png, .pdf or .svg.", "FILE")
    evaluating = add("eval", _evaluate, [*evaluate.FLAGS, plot, scheduler])
    evaluating.add_argument("questions", help="A question set, or a results file to report on.")
    evaluating.add_argument("videos", nargs="?", help="The folder of its videos.")
    add("cache", _cache, [Flag("--clear", "Delete the cached results. Models stay.")])
    return parser


def _form(flag: Flag) -> dict[str, Any]:
    if not flag.value:
        return {"action": "store_true"}
    shown = {"choices": flag.choices} if flag.choices else {"metavar": flag.value}
    return shown | ({"action": "append", "default": []} if flag.repeats else {})


def _session(flags: dict[str, Any]) -> Session:
    if not all("=" in setting for setting in flags["setting"]):
        raise UsageError("--setting needs NAME=VALUE, such as vqa_frames=4.")
    pairs = (setting.split("=", 1) for setting in flags["setting"])
    return Session(**{"config": flags["config"]} | dict(pairs))


def _ask(flags: dict[str, Any], session: Session) -> str:
    """Answer an instruction, or run a program."""
    text = sys.stdin.read() if flags["instruction"] == "-" else flags["instruction"]
    if len(flags["option"]) == 1:
        raise UsageError("Give --option twice or more.")
    body = "\n- ".join([text.rstrip(), *(" ".join(each.split()) for each in flags["option"])])
    request = Request(session, body, flags, SimpleNamespace(user_ns={}))
    if flags["plan_only"]:
        plan = request.plan(len(flags["videos"]) or 1)
        _tell(plan.notes)
        about = {"program": str(plan.program), "notes": plan.notes}
        return json.dumps(about) if flags["json"] else str(plan.program)
    if flags["save"]:
        saving.check_name(flags["save"])
    run = request.run(flags["videos"])
    _tell(run.all_notes)
    if flags["save"]:
        saving.save_as(run, flags["save"])
    if flags["json"]:
        return _as_json(run)
    return str(run.answer if run.choice is None else run.options[run.choice])


def _tell(notes: Iterable[str]) -> None:
    for text in notes:
        note(text)


def _as_json(run: Run) -> str:
    about = {"choice": run.choice, "program": str(run.program), "notes": run.all_notes}
    return json.dumps({"answer": run.answer} | about | {"models": run.models}, default=str)


def _graph(flags: dict[str, Any], session: Session) -> str:
    """Ask a graph of questions at each sampled frame of a video."""
    questions = QuestionGraph.load(flags["graph"])
    if flags["video"] is None:
        if flags["csv"] or flags["results"]:
            raise UsageError("--csv and --results need a video to run on.")
        return str(questions)
    choices = {name: flags[name] for name in ("rate", "start", "end", "without_gt")}
    choices |= {"ground_truth": flags["gt"], "cache": not flags["no_cache"], "session": session}
    if flags["plan_only"]:
        return str(questions.estimate(flags["video"], **choices))
    run = questions.run(flags["video"], out=flags["results"], **choices)
    if flags["csv"]:
        run.to_csv(flags["csv"])
    with session.active():
        scores = run.scores(judge=flags["judge"])
    return f"{run}\n\n{scores}" if scores else str(run)


def _evaluate(flags: dict[str, Any], session: Session) -> str:
    """Score programs against direct and blind answers."""
    if flags["plot"] and not flags["plot"].lower().endswith((".png", ".pdf", ".svg")):
        raise UsageError(f"End the name {flags['plot']} in .png, .pdf or .svg.")
    sources = [flags["questions"], flags["videos"]]
    with _client(flags["scheduler"]) as client, collect_notes():  # The report holds the notes.
        report = evaluate.report_for(sources, flags, session=session, client=client, progress=False)
    if flags["csv"]:
        report.to_csv(flags["csv"])
    if flags["plot"]:
        with atomic_path(flags["plot"]) as scratch:
            report.plot().savefig(scratch)
    return repr(report)


def _client(address: str | None) -> Any:
    try:
        return require("distributed", "cluster").Client(address) if address else nullcontext()
    except (OSError, ValueError) as error:
        raise VurfError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def _cache(flags: dict[str, Any], session: Session) -> str:
    """Show or clear the cache of results."""
    store = session.settings.store
    sizes_mb = {kind: size / 2**20 for kind, size in sorted(store.usage().items())}
    total = f"{sum(sizes_mb.values()):.1f} MB of results in {store.root}"
    if flags["clear"]:
        store.clear()
        return f"Cleared {total}"
    return "\n".join([total, *(f"{kind}: {size:.1f} MB" for kind, size in sizes_mb.items())])
