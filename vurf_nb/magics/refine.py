"""`%vurf_refine`."""

from pathlib import Path
from typing import Any

from vurf_nb.evaluation.refining import refine
from vurf_nb.magics.arguments import (
    Flag,
    UsageError,
    parse,
    resolve,
    resolve_video,
    split,
    usage_error,
)
from vurf_nb.planning.examples import refuse_to_overwrite, shipped_sets
from vurf_nb.planning.refinement import Refinement
from vurf_nb.views.progress import live_output
from vurf_nb.views.refinement import show_refinement

USAGE = """%vurf_refine SET [VIDEO ...] [flags]

Have the planner refine an example set, then review its changes. SET is a shipped set, a file, or
an earlier result. The widget can run an original and a merged program on the VIDEOs.

  %vurf_refine star room.mp4 --rounds 1
  %vurf_refine mine.txt --questions qa.jsonl --videos clips --save refined.txt
"""

FLAGS = [
    Flag("--rounds", "The most rounds. Default: the setting refine_rounds.", "N"),
    Flag("--questions", "Keep a round only if it does no worse on these.", "FILE"),
    Flag("--videos", "The folder of those questions' videos.", "FOLDER"),
    Flag("--save", "Write the refined set to this new file.", "FILE"),
    Flag("--overwrite", "Let --save replace a file."),
    Flag("--no-cache", "Ask the planner anew."),
    Flag("--out", "Keep the Refinement in this variable.", "NAME"),
    Flag("--static", "No widget."),
]


def run(line: str, shell: Any) -> None:
    words, flags = parse(line, FLAGS, USAGE)
    if not words:
        raise usage_error(f"Give an example set: a file, or {', '.join(shipped_sets())}.", USAGE)
    if flags["rounds"] and not (flags["rounds"].isdecimal() and int(flags["rounds"])):
        raise UsageError(f"--rounds needs a number from 1 up, not {flags['rounds']}.")
    if flags["save"] and not flags["overwrite"]:
        refuse_to_overwrite(flags["save"])  # Now, and not after minutes of work.
    for word in words[1:]:
        resolve_video(word, shell)
    refinement = _refinement(words[0], flags, shell)
    if flags["out"]:
        shell.user_ns[flags["out"]] = refinement
    if flags["save"]:
        refinement.save(flags["save"], flags["overwrite"])
    show_refinement(
        refinement, flags["static"], _typed(words[1:]), lambda line: _opened(line, shell)
    )


def _refinement(word: str, flags: dict[str, Any], shell: Any) -> Refinement:
    source = resolve(word, shell)
    if isinstance(source, Refinement):
        return source
    with live_output("Reading the examples"):
        return refine(
            source if isinstance(source, str | Path) else word,
            rounds=flags["rounds"] and int(flags["rounds"]),
            questions=flags["questions"],
            videos=flags["videos"],
            cache=not flags["no_cache"],
            progress=False,
        )


def _typed(words: list[str]) -> str:
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _opened(line: str, shell: Any) -> list[Any]:
    return [resolve_video(word, shell) for word in split(line)]
