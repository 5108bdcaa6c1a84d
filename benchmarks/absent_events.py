"""How often untaught FIND states an answer, and is wrong, on events that happen or only might.

python benchmarks/absent_events.py --public CLIPS --jobs CLIPS
"""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import command_line, markdown_table, read_jsonl

import vurf_nb as vurf

Case = tuple[Path, str, bool]
"""A clip, an event and whether it happens there."""

# Charades' events by what they are about. One is absent from a video that has none of its topic.
TOPICS = ("drink|glass", "book", "pillow", "blanket", "clothes", "sandwich|food|eat|snack")
TOPICS += ("sneez", "medicine", "sofa|couch", "bag", "table", "shelf")
ABSENT_A_VIDEO = 8


def near_misses(data: Path) -> Iterator[Case]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            for column, happens in (("does", True), ("does_not", False)):
                for action in row[column].split("|"):
                    yield data / "videos" / row["video"], f"{row['who']} {action}", happens


def charades(data: Path, videos: Path) -> Iterator[Case]:
    labelled = defaultdict(list)
    for row in read_jsonl(data / "public" / "ground.jsonl"):
        labelled[row["video"]].append(row["query"])
    chance, every = random.Random(0), sorted({q for own in labelled.values() for q in own})
    for name, own in labelled.items():
        others = [q for q in every if _topics(q) and not _topics(q) & _topics(" ".join(own))]
        yield from ((videos / name, query, True) for query in own)
        yield from ((videos / name, q, False) for q in chance.sample(others, ABSENT_A_VIDEO))


def _topics(text: str) -> set[str]:
    return {topic for topic in TOPICS if re.search(rf"\b(?:{topic})", text, re.I)}


def alike(data: Path, videos: Path) -> Iterator[Case]:
    clips = read_jsonl(data / "jobs" / "actions.jsonl")
    for clip in clips:
        for action in sorted({one["action"] for one in clips if one["scene"] == clip["scene"]}):
            yield videos / clip["video"], action, action == clip["action"]


def scored(name: str, cases: list[Case]) -> dict[str, object]:
    runs = [vurf.run(f"E=FIND(VIDEO,{json.dumps(query)})", clip) for clip, query, _ in cases]
    happens = np.array([case[2] for case in cases])
    found, stated = np.array([(bool(run.answer), not run.doubts) for run in runs]).T
    return {
        "Set": name,
        "Found, of those that happen": f"{found[happens].sum()} of {happens.sum()}",
        "Found, of those that do not": f"{found[~happens].sum()} of {(~happens).sum()}",
        "Stated and right": int((stated & (found == happens)).sum()),
        "Stated and wrong": int((stated & (found != happens)).sum()),
    }


def main() -> None:
    given = command_line(__doc__, "data", "public", "jobs").parse_args()
    sets = {
        "Near misses": list(near_misses(given.data)),
        "Charades": list(charades(given.data, given.public)),
        "KTH and Weizmann": list(alike(given.data, given.jobs)),
    }
    print(markdown_table([scored(name, sorted(cases)) for name, cases in sets.items()]))


if __name__ == "__main__":
    main()
