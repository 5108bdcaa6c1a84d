"""`%vurf_eval`."""

from pathlib import Path
from typing import Any

from vurf_nb.evaluation.console import Overall
from vurf_nb.evaluation.methods import EXPERIMENTS
from vurf_nb.evaluation.report import Report, load_report
from vurf_nb.evaluation.results_file import is_results_file
from vurf_nb.evaluation.runner import evaluate
from vurf_nb.magics.arguments import Flag, UsageError, parse, resolve, usage_error
from vurf_nb.support.events import collect_notes, listen
from vurf_nb.views.evaluation import show_report
from vurf_nb.views.progress import live_output, progress_bar

USAGE = """%vurf_eval QUESTIONS [VIDEOS] [flags]

Score programs against direct and blind answers. QUESTIONS is a file of questions or of events to
find, and VIDEOS their folder. Given a results file or a Report instead, show it.

  %vurf_eval qa.jsonl videos --results results.jsonl --out report
  %vurf_eval nextqa/val.csv NExTVideo --limit 200 --experiment ablation
  %vurf_eval results.jsonl
"""

FLAGS = [
    Flag("--method", "program, direct or blind. Default: all three.", "METHOD", repeats=True),
    Flag(
        "--experiment",
        "One of the paper's, instead of --method.",
        "EXPERIMENT",
        choices=tuple(EXPERIMENTS),
    ),
    Flag("--results", "Write each result here as it comes, and resume from here.", "FILE"),
    Flag("--limit", "Take only the first N questions.", "N"),
    Flag("--transcripts", "A subtitle file for each video, named like it.", "FOLDER"),
    Flag("--video-map", "NExT-QA's map from ids to paths.", "FILE"),
    Flag("--spans", "NExT-GQA's true intervals.", "FILE"),
    Flag("--csv", "Export the results.", "FILE"),
    Flag("--no-cache", "Compute everything anew, for true times."),
    Flag("--client", "Spread the work over this Dask client.", "NAME"),
    Flag("--out", "Keep the Report in this variable.", "NAME"),
    Flag("--static", "No widget."),
]


def run(line: str, shell: Any) -> None:
    words, flags = parse(line, FLAGS, USAGE)
    if not 1 <= len(words) <= 2:
        raise usage_error("Give a question set, and the folder of its videos.", USAGE)
    if flags["client"] and flags["client"] not in shell.user_ns:
        raise usage_error(f"There is no variable {flags['client']}.", USAGE)
    client = shell.user_ns[flags["client"]] if flags["client"] else None
    sources = [_source(word, shell) for word in words]
    reports: list[Report] = []

    def hear(event: object) -> None:
        if isinstance(event, Overall):
            live.set_body(progress_bar(event.progress))
        elif isinstance(event, Report):  # What was finished before an interrupt.
            reports.append(event)

    try:
        # The report shows the notes itself.
        with live_output("Reading the questions") as live, listen(hear), collect_notes():
            reports.append(report_for(sources, flags, client=client, progress=False))
    finally:
        for report in reports:
            if flags["out"]:
                shell.user_ns[flags["out"]] = report
            show_report(report, static_only=flags["static"])
    if flags["csv"]:
        reports[0].to_csv(flags["csv"])


def report_for(sources: list[Any], flags: dict[str, Any], **more: Any) -> Report:
    """Evaluate as the flags say, unless the first source is a report or a results file."""
    if isinstance(sources[0], Report):
        return sources[0]
    if is_results_file(sources[0]):
        return load_report(sources[0])
    if flags["limit"] and not flags["limit"].isdecimal():
        raise UsageError(f"--limit needs a number of questions, not {flags['limit']}.")
    return evaluate(
        sources[0],
        sources[1] if sources[1:] else None,
        method=",".join(flags["method"]) or ("program" if flags["experiment"] else "all"),
        out=flags["results"],
        limit=int(flags["limit"]) if flags["limit"] else None,
        cache=not flags["no_cache"],
        **{name: flags[name] for name in ("experiment", "transcripts", "video_map", "spans")},
        **more,
    )


def _source(word: str, shell: Any) -> Any:
    """A variable of another kind, such as a list called `videos`, does not hide a folder."""
    value = resolve(word, shell)
    return value if isinstance(value, str | Path | Report) else word
