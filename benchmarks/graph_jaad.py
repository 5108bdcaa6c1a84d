"""A graph's scores against JAAD's labels: with context, without it, and with program nodes.

Answers are cached, so a stopped run goes on from where it was.
"""

import argparse
import copy
import json
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import vurf_nb as vurf

CONFIG = Path(__file__).with_suffix(".json")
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


def variants() -> dict[str, vurf.QuestionGraph]:
    with_programs = json.loads(CONFIG.read_text())
    with_context = copy.deepcopy(with_programs)
    for question in with_context["QUESTIONS"].values():
        question.pop("program", None)
    without_context = copy.deepcopy(with_context)
    without_context["INFERENCE_BASICS"]["NO_HISTORY_MODE"] = True
    configs = {
        "Without context": without_context,
        "With context": with_context,
        "With context and programs": with_programs,
    }
    return {name: vurf.QuestionGraph.load(config) for name, config in configs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    folder, graphs = data / "labels" / "jaad", variants()
    truths = {path.stem: labels(folder, path.stem) for path in sorted(folder.glob("drive_??.xml"))}
    qids = graphs["With context"].order
    print(f"| Graph | {' | '.join(qids)} | All |\n|---|{'---|' * (len(qids) + 1)}")

    def report(name: str, right: list[int], frames: int) -> None:
        share = sum(right) / (frames * len(qids))
        print(f"| {name} | {' | '.join(map(str, right))} | {share:.0%} |", flush=True)

    for name, graph in graphs.items():
        runs = [graph.run(data / "videos" / f"{c}.mp4", ground_truth=t) for c, t in truths.items()]
        scores, frames = [run.scores() for run in runs], sum(len(run.frames) for run in runs)
        assert all(sum(each[qid].scored for each in scores) == frames for qid in qids)
        report(name, [round(sum(s[q].value * s[q].scored for s in scores)) for q in qids], frames)
    counts = [Counter(answer.ground_truth for run in runs for answer in run[qid]) for qid in qids]
    report("Always the commonest label", [max(count.values()) for count in counts], frames)
    print(f"\nRight answers in {frames} frames of {len(truths)} clips.")


if __name__ == "__main__":
    main()
