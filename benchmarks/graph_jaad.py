"""The driving graph's scores against JAAD's labels, with its context and without.

Each clip's answers are kept in --out, so a stopped run goes on from where it was.
"""

import argparse
import json
import re
import warnings
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import vurf_nb as vurf
from vurf_nb.graph.config.questions import answer_text

DRIVING = Path(__file__).parents[1] / "configs" / "driving.json"
MODEL_ONLY = Path(__file__).with_suffix(".json")
SPEED_KEYS = {
    "STOP": "stopped",
    "DECELERATE": "braking",
    "ACCELERATE": "accelerating",
    "KEEP": "cruising",
}
ACTIONS = {
    "stopped": "stopped",
    "decelerating": "braking",
    "accelerating": "accelerating",
    "moving_slow": "cruising",
    "moving_fast": "cruising",
}


def labels(folder: Path, clip: str) -> dict[int, dict[str, Any]]:
    """By frame. A wholly hidden pedestrian is not counted, and a group's box counts as three."""
    people, crossing = Counter[int](), set()
    for track in ElementTree.parse(folder / f"{clip}.xml").iter("track"):
        for box in track.iter("box"):
            about = {attribute.get("name"): attribute.text for attribute in box}
            if box.get("outside") == "0" and about.get("occlusion") != "full":
                people[frame := int(box.attrib["frame"])] += (
                    3 if track.get("label") == "people" else 1
                )
                crossing |= {frame} if about.get("cross") == "crossing" else set()
    vehicle = ElementTree.parse(folder / f"{clip}_vehicle.xml").iter("frame")
    actions = {int(frame.attrib["id"]): ACTIONS[frame.attrib["action"]] for frame in vehicle}
    traffic = ElementTree.parse(folder / f"{clip}_traffic.xml").iter("frame")
    return {
        number: {
            "pedestrians": people[number] if people[number] < 3 else "3 or more",
            "stop_sign": frame.get("stop_sign") == "1",
            "crosswalk": frame.get("ped_crossing") == "1",
            "crossing": number in crossing,
            "ego_action": actions[number],
        }
        for frame in traffic
        for number in [int(frame.attrib["id"])]
    }


def driving_says(answers: dict[Any, str]) -> dict[str, Any]:
    """The five labels, as the driving graph's answers state them. None is wrong for any label."""
    people = int(re.findall(r"People: (\d+)", answers[19])[0])
    return {
        "pedestrians": people if people < 3 else "3 or more",
        "stop_sign": "stop sign" in answers[15],
        "crosswalk": "crosswalk" in answers[15],
        "crossing": None if "cannot" in answers[47] else "someone" in answers[47],
        "ego_action": SPEED_KEYS[answers[50].split(", ")[1]],
    }


def variants(model_only: bool) -> dict[str, vurf.QuestionGraph]:
    config = json.loads((MODEL_ONLY if model_only else DRIVING).read_text())
    basics = config.get("INFERENCE_BASICS", {}) | {"NO_HISTORY_MODE": True}
    configs = {"with context": config, "without context": config | {"INFERENCE_BASICS": basics}}
    name = "The model alone" if model_only else "driving"
    return {f"{name}, {kind}": vurf.QuestionGraph.load(each) for kind, each in configs.items()}


def answers_of(graph: vurf.QuestionGraph, clip: Path, stored: Path) -> dict[int, dict[Any, str]]:
    """By frame and qid."""
    if not stored.exists():
        rows = [[answer.frame, answer.qid, answer.text] for answer in graph.run(clip).answers]
        stored.write_text(json.dumps(rows))
    by_frame: dict[int, dict[Any, str]] = {}
    for frame, qid, text in json.loads(stored.read_text()):
        by_frame.setdefault(frame, {})[qid] = text
    return by_frame


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+", help="Each name ends in its labels' number.")
    parser.add_argument(
        "--labels", type=Path, required=True, help="The folder of JAAD's XML files."
    )
    parser.add_argument("--out", type=Path, required=True, help="A folder for the answers.")
    parser.add_argument("--model-only", action="store_true", help="Score graph_jaad.json.")
    given = parser.parse_args()
    given.out.mkdir(exist_ok=True)
    warnings.simplefilter("ignore", vurf.VurfWarning)
    graphs = variants(given.model_only)
    right, seen = {name: Counter[str]() for name in graphs}, {}
    for clip in given.clips:
        (file,) = given.labels.glob(f"*_{clip.stem.rpartition('_')[2]}.xml")
        truths = labels(given.labels, file.stem)
        for name, graph in graphs.items():
            stored = given.out / f"{clip.stem} {name}.json"
            for frame, answers in answers_of(graph, clip, stored).items():
                seen[clip, frame] = truth = truths[frame]
                said = answers if given.model_only else driving_says(answers)
                right[name].update(
                    q for q in truth if answer_text(said[q]) == answer_text(truth[q])
                )
    counts = {q: Counter(truth[q] for truth in seen.values()) for q in truths[0]}
    right["Always the commonest label"] = Counter({q: max(c.values()) for q, c in counts.items()})
    print(f"| Graph | {' | '.join(counts)} | All |\n|---|{'---|' * (len(counts) + 1)}")
    for name, hits in right.items():
        share = hits.total() / (len(seen) * len(counts))
        print(f"| {name} | {' | '.join(str(hits[q]) for q in counts)} | {share:.1%} |")
    print(f"\nRight answers in {len(seen)} frames of {len(given.clips)} clips.")


if __name__ == "__main__":
    main()
