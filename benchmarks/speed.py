"""Time and memory of a question, beside the model card's recipe. Prints a Markdown table.

Each side runs in a process of its own, so that its peak memory is its own.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from measuring import command_line, empty_cache, peak_memory_mb, timed

# For each clip: a first question, one about the same part, and one about another part.
QUESTIONS = {
    "room_01.mp4": (
        "What does the man do after he drinks?",
        "Where is the bottle after the man drinks?",
        "What does he do before he falls?",
    ),
    "room_06.mp4": (
        "What does the man do after he sits down?",
        "Where are his hands after the man sits down?",
        "What does he do before he eats?",
    ),
    "table_01.mp4": (
        "What does the person do after covering the ball?",
        "Where are the cups after covering the ball?",
        "What does the person do before lifting a cup?",
    ),
}
WARM_UP = ("room_05.mp4", "What happens after the man leans forward?")
LOAD_THE_REST = 'T=TRACK(VIDEO,"the man")\nP=POSE(VIDEO,T)'  # The detector and the pose model.
IMPORT_RIVAL = (
    "import torch; from transformers import AutoProcessor, SmolVLMForConditionalGeneration"
)


def recipe(videos: Path) -> dict[str, Any]:
    import baselines

    baselines.recipe(videos / WARM_UP[0], WARM_UP[1], tokens=2)
    firsts = ((videos / clip, asked[0]) for clip, asked in QUESTIONS.items())
    return {"seconds": [timed(baselines.recipe, *first) for first in firsts]}


def ours(videos: Path) -> dict[str, Any]:
    import vurf_nb as vurf

    vurf.configure(ask_back=False, kept_examples=False)
    vurf.ask(WARM_UP[1], videos / WARM_UP[0])
    vurf.run(LOAD_THE_REST, vurf.Video(videos / WARM_UP[0]).trim(0, 1))
    times: dict[str, list[float]] = defaultdict(list)
    for clip, asked in QUESTIONS.items():
        kinds = ("first", "same part", "other part", "again")
        for kind, question in zip(kinds, (*asked, asked[0]), strict=True):
            times[kind].append(timed(vurf.ask, question, videos / clip))
            run = vurf.default_session().last_run
            if [step.module for step in run.steps][::2] != ["GROUND", "VQA"]:
                sys.exit(f"Not the program that is to be timed:\n{run.program}")
            if kind != "again":
                times["plan"].append(run.plan.seconds)
    return times


def restart(videos: Path) -> dict[str, Any]:
    import vurf_nb as vurf

    vurf.configure(ask_back=False, kept_examples=False)
    clip, (question, *_) = next(iter(QUESTIONS.items()))
    seconds = timed(lambda: vurf.ask(question, videos / clip))
    return {"seconds": seconds, "loaded": bool({"torch", "onnxruntime"} & set(sys.modules))}


def imports(videos: Path) -> dict[str, Any]:
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    cells = {"ours": "%load_ext vurf_nb", "rival": IMPORT_RIVAL}
    return {
        side: timed(lambda c=cell: shell.run_cell(c).raise_error()) for side, cell in cells.items()
    }


WORKERS = {work.__name__: work for work in (recipe, ours, restart, imports)}


def report(results: dict[str, Any]) -> None:
    mean, mine, loading = statistics.mean, results["ours"], results["imports"]
    base = mean(results["recipe"]["seconds"])
    loaded = "a model loaded" if results["restart"]["loaded"] else "no model loaded"
    rows = [
        ("First question (s)", mean(mine["first"]), base, 0.35),
        ("A new question on the same part (s)", mean(mine["same part"]), base, 0.2),
        ("A new question on another part (s)", mean(mine["other part"]), base, 0.2),
        ("The same question again (s)", mean(mine["again"]), base, 0.05),
        (f"The same after a restart, {loaded} (s)", results["restart"]["seconds"], base, 0.05),
        ("Planning alone (s)", mean(mine["plan"]), base, 0.15),
        ("`%load_ext vurf_nb`, against importing (s)", loading["ours"], loading["rival"], 0.1),
        ("Peak memory (GB)", mine["mb"] / 1024, results["recipe"]["mb"] / 1024, 1),
    ]
    print("| Work | Ours | Recipe | Ratio | Target |\n|---|---|---|---|---|")
    for work, value, rival, target in rows:
        print(f"| {work} | {value:.2f} | {rival:.2f} | {value / rival:.3f} | {target} |")


def main() -> None:
    parser = command_line(__doc__, "data")
    parser.add_argument("--only", choices=WORKERS, help="run one side and print its JSON")
    arguments = parser.parse_args()
    if arguments.only:
        measured = WORKERS[arguments.only](arguments.data / "videos")
        print(json.dumps(measured | {"mb": peak_memory_mb()}))
        return
    with tempfile.TemporaryDirectory() as folder:
        environment, results = empty_cache(folder), {}
        for name in WORKERS:
            command = [sys.executable, __file__, "--data", arguments.data, "--only", name]
            results[name] = json.loads(subprocess.check_output(command, env=environment))
    report(results)


if __name__ == "__main__":
    main()
