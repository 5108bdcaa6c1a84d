"""How taught concepts do on people and drives that they were not taught on. Prints Markdown."""

import random
import time
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import command_line, markdown_table, read_jsonl

import vurf_nb as vurf

MARK_S, DRAWS = 3, 3
EXERCISES = "pull-ups", "push-ups", "squats"
Clip = dict[str, str]


def found(concepts: vurf.Concepts, name: str, video: Path) -> vurf.Run:
    return vurf.Session(concepts=concepts).run(f'E=FIND(VIDEO,"{name}")', video)


def trials(teachers: list[Clip], others: list[Clip], folder: Path) -> Iterator[tuple[bool, ...]]:
    """For each other clip and concept: whether it happens, is found, and is stated."""
    marks: dict[str | None, list[vurf.Video]] = {}
    for clip in teachers:
        marks.setdefault(clip["action"], []).append(
            vurf.Video(folder / clip["video"]).trim(0, MARK_S)
        )
    concepts = vurf.teach(marks)
    for clip in others:
        for name in concepts.names:
            run = found(concepts, name, folder / clip["video"])
            yield name == clip["action"], bool(run.answer), not run.doubts


def summary(name: str, rows: list[tuple[bool, ...]]) -> dict[str, object]:
    happens, is_found, stated = np.array(rows).T
    return {
        "Taught on": name,
        "Found": f"{is_found[happens].sum()} of {happens.sum()}",
        "Rejected": f"{(~is_found[~happens]).sum()} of {(~happens).sum()}",
        "Stated": f"{stated.sum()} of {len(rows)}",
        "Stated and wrong": int((stated & (happens != is_found)).sum()),
    }


def actions(clips: list[Clip], folder: Path) -> Iterator[dict[str, object]]:
    kth = [clip for clip in clips if clip["scene"] == "kth"]
    first = [clip for clip in kth if "_d1" in clip["video"]]
    yield summary("KTH, 1", list(trials(first, [c for c in kth if c not in first], folder)))
    clips = [clip for clip in clips if clip not in kth]
    people, names = (sorted({clip[key] for clip in clips}) for key in ("person", "action"))
    for count in range(1, len(people)):
        rows = []
        for start in range(len(people)):
            teaching = [c for c in clips if c["person"] in (people * 2)[start : start + count]]
            rows += trials(teaching, [c for c in clips if c not in teaching], folder)
        yield summary(f"Weizmann, {count}", rows)
    rows = []
    for person, untaught in zip(people, names, strict=False):
        teaching = [c for c in clips if c["person"] == person and c["action"] != untaught]
        others = [c for c in clips if c["person"] != person and c["action"] == untaught]
        rows += trials(teaching, others, folder)
    yield summary("Weizmann, 1, on an untaught action", rows)


def exercises(clips: list[Clip], folder: Path) -> Iterator[dict[str, object]]:
    """The place, the viewpoint and the athlete differ between clips. Dips are never taught."""
    clips = [clip | {"action": clip["exercise"]} for clip in clips]
    kinds = [[c for c in clips if c["action"] == name] for name in EXERCISES]
    for count in (1, 2):
        rows = []
        for chance in map(random.Random, range(DRAWS)):
            teaching = [clip for kind in kinds for clip in chance.sample(kind, count)]
            rows += trials(teaching, [c for c in clips if c not in teaching], folder)
        yield summary(f"WorkoutTracker, {count}", rows)


def scenes(folder: Path) -> Iterator[dict[str, object]]:
    """Whether a drive is in a car park, by JAAD's `road_type`."""
    drives: dict[bool, list[Path]] = {True: [], False: []}
    for video in sorted(folder.glob("jaad_*.mp4")):
        labels = ET.parse(folder / "jaad" / f"video_{video.stem[5:]}_traffic.xml")
        drives[labels.findtext("road_type") == "parking_lot"].append(video)
    for count in (1, 2, 4):
        rows = []
        for chance in map(random.Random, range(DRAWS)):
            chosen = {side: chance.sample(videos, count) for side, videos in drives.items()}
            marks = {side: [vurf.Video(v).trim(0, MARK_S) for v in chosen[side]] for side in drives}
            concepts = vurf.teach({"car park": marks[True], None: marks[False]}, "scene")
            for side, videos in drives.items():
                for run in (
                    found(concepts, "car park", v) for v in videos if v not in chosen[side]
                ):
                    share = sum(event.duration for event in run.answer) / run.videos[0].duration
                    rows.append((side, share > 0.5, not run.doubts))
        yield summary(f"JAAD, {count}", rows)


def main() -> None:
    given = command_line(__doc__, "data", "public", "jobs").parse_args()
    clips = read_jsonl(given.data / "jobs" / "actions.jsonl")
    workouts = exercises(read_jsonl(given.data / "jobs" / "repetitions.jsonl"), given.jobs)
    print(markdown_table([*actions(clips, given.jobs), *workouts, *scenes(given.public)]))
    marks = [(c["action"], vurf.Video(given.jobs / c["video"]).trim(0, MARK_S)) for c in clips[6:]]
    started = time.process_time()
    repr(vurf.teach({name: [clip for own, clip in marks if own == name] for name, _ in marks}))
    print(
        f"\nLearning from {len(marks)} marks took {time.process_time() - started:.1f} CPU-seconds."
    )


if __name__ == "__main__":
    main()
