"""`%vurf_graph`: draw a graph of questions, or run it over a video."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from vurf_nb.api.graphs import QuestionGraph
from vurf_nb.magics.arguments import Flag, parse, resolve, resolve_video, usage_error
from vurf_nb.support.events import collect_notes, listen
from vurf_nb.support.paths import expand
from vurf_nb.views.graph.view import GraphView
from vurf_nb.views.progress import live_output

USAGE = """\
%vurf_graph CONFIG [VIDEO] [flags]

Draw a graph of questions, or ask them at each sampled frame of a video. CONFIG is a JSON file,
a shipped graph (driving, room) or a Python variable. VIDEO is a file, a URL, sample:NAME, a folder
of frames, a Bench2Drive-VL scenario or a Python variable. A run that was stopped goes on from
where it was.

  %vurf_graph driving
  %vurf_graph driving drive.mp4 --rate 2 --end 5 --out run
  %vurf_graph config.json images/Scenario1 --gt vqa --results outputs
"""

FLAGS = [
    Flag("--rate", "Frames a second. Default: CONTROL_RATE, else 1, or all of a folder.", "HZ"),
    Flag("--start", "Where to begin, in seconds or as 1:05.", "TIME"),
    Flag("--end", "Where to stop.", "TIME"),
    Flag("--gt", "Ground truth: CSV, JSON, Bench2Drive-VL's folder or a variable.", "FILE"),
    Flag("--without-gt", "For a USE_GT question that has none.", "WAY", ("ask", "refuse")),
    Flag("--judge", "Score free text too, with the planner's model as the judge."),
    Flag("--out", "Keep the run, or with no video the graph, in this variable.", "NAME"),
    Flag("--csv", "Write the answers as a table.", "FILE"),
    Flag("--results", "Write the answers in Bench2Drive-VL's layout.", "FOLDER"),
    Flag("--plan-only", "Only say how many model calls the run needs."),
    Flag("--static", "Show static output, with no widget."),
    Flag("--no-cache", "Ask everything again."),
]

_WITHOUT_VIDEO = ("out", "static")


def run(line: str, shell: Any) -> None:
    words, flags = parse(line, FLAGS, USAGE)
    if not 1 <= len(words) <= 2:
        raise usage_error("Give a graph's config, and then one video or none.", USAGE)

    def keep(value: object) -> None:
        if flags["out"]:
            shell.user_ns[flags["out"]] = value

    with collect_notes():  # The view shows them.
        graph = _graph(words[0], shell)
        view = GraphView(graph, static_only=flags["static"], judge=flags["judge"], on_change=keep)
        if len(words) == 1:
            _refuse_run_flags(flags)
            keep(graph)
            view.show_structure()
            return
        video, choices = _video(words[1], shell), _choices(flags, shell)
        if flags["plan_only"]:
            keep(estimate := graph.estimate(video, **choices))
            print(estimate)
            return
        earlier = graph.last_run
        try:
            with listen(view.follow), live_output() if view.is_static else nullcontext():
                graph.run(video, **choices)
        finally:
            if graph.last_run and graph.last_run is not earlier:
                keep(graph.last_run)
                view.show_run(graph.last_run)
    if flags["csv"] and graph.last_run:
        graph.last_run.to_csv(flags["csv"])


def _graph(word: str, shell: Any) -> QuestionGraph:
    source = resolve(word, shell)
    if isinstance(source, QuestionGraph):
        return source
    # A variable of another kind that happens to be called `room` does not hide the shipped graph.
    return QuestionGraph.load(source if isinstance(source, str | Path | dict) else word)


def _video(word: str, shell: Any) -> Any:
    """A folder stays a path: the graph knows a scenario's layout and its frame rate."""
    source = resolve(word, shell)
    is_path = isinstance(source, Path) or (isinstance(source, str) and len(source) < 255)
    return source if is_path and expand(source).is_dir() else resolve_video(word, shell)


def _choices(flags: dict[str, Any], shell: Any) -> dict[str, Any]:
    named = {"rate": "rate", "start": "start", "end": "end", "ground_truth": "gt"}
    given = {name: flags[flag] and resolve(flags[flag], shell) for name, flag in named.items()}
    given |= {"without_gt": flags["without_gt"], "out": flags["results"]}
    return given | {"cache": not flags["no_cache"]}


def _refuse_run_flags(flags: dict[str, Any]) -> None:
    if given := [name for name, value in flags.items() if value and name not in _WITHOUT_VIDEO]:
        raise usage_error(f"--{given[0].replace('_', '-')} needs a video to run on.", USAGE)
