"""TRACK against JAAD's pedestrian boxes: recall, precision and identity switches."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy.optimize import linear_sum_assignment

import vurf_nb as vurf
from vurf_nb.modules.tracking.boxes import iou

LEAST_IOU = 0.5
TALL_PX = 100
Truth = dict[int, dict[int, np.ndarray]]
"""By frame, then by pedestrian."""


def read_truth(path: Path) -> Truth:
    """Single pedestrians. Boxes round whole groups and fully hidden people are left out."""
    truth: Truth = {}
    for person, track in enumerate(ElementTree.parse(path).iter("track")):
        for box in track.iter("box") if track.get("label") != "people" else ():
            if box.get("outside") != "1" and box.findtext("*[@name='occlusion']") != "full":
                corners = [float(box.attrib[edge]) for edge in ("xtl", "ytl", "xbr", "ybr")]
                truth.setdefault(int(box.attrib["frame"]), {})[person] = np.array(corners)
    return truth


def score(tracks: Sequence[vurf.Track], truth: Truth, video: vurf.Video) -> Counter[str]:
    """As in CLEAR MOT: a match is kept while it overlaps, and a new partner is a switch."""
    tally: Counter[str] = Counter(people=len({p for boxes in truth.values() for p in boxes}))
    partners: dict[int, int] = {}
    for frame in range(round(video.duration * video.fps)):
        people = truth.get(frame, {})
        found = {t.id: np.array(box) for t in tracks if (box := t.box_at(frame / video.fps))}
        matches = match(people, found, partners)
        tall = {person for person, box in people.items() if box[3] - box[1] >= TALL_PX}
        tally.update(boxes=len(people), found=len(found), hits=len(matches))
        tally.update(tall=len(tall), tall_hits=len(tall & matches.keys()))
        tally["switches"] += sum(partners.get(p, track) != track for p, track in matches.items())
        partners |= matches
    return tally + Counter(tracks=len(tracks))


def match(
    people: dict[int, np.ndarray], found: dict[int, np.ndarray], partners: dict[int, int]
) -> dict[int, int]:
    if not people or not found:
        return {}
    overlaps = iou(np.array(list(people.values()))[:, None], np.array(list(found.values())))
    kept = np.array([[partners.get(person) == track for track in found] for person in people])
    gains = np.where(overlaps >= LEAST_IOU, overlaps + 10 * kept, 0)
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {list(people)[row]: list(found)[column] for row, column in pairs if gains[row, column]}


def row(name: str, tally: Counter[str]) -> str:
    shares = (("hits", "boxes"), ("tall_hits", "tall"), ("hits", "found"))
    cells = [f"{tally[part] / tally[whole]:.2f}" if tally[whole] else "-" for part, whole in shares]
    counts = [tally["people"], tally["tracks"], *cells, tally["switches"]]
    return f"| {name} | {' | '.join(map(str, counts))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--no-cache", action="store_true", help="detect anew, for a true time")
    arguments = parser.parse_args()
    columns = ["Pedestrians", "Tracks", "Recall", f"Recall, {TALL_PX} px up", "Precision"]
    print(f"| Clip | {' | '.join(columns)} | Identity switches |\n{'|---' * 7}|")
    total, video_s, started = Counter[str](), 0.0, time.perf_counter()
    for labels in sorted((arguments.data / "labels" / "jaad").glob("drive_??.xml")):
        video = vurf.Video(arguments.data / "videos" / f"{labels.stem}.mp4")
        run = vurf.run('T=TRACK(video=VIDEO,query="people")', video, cache=not arguments.no_cache)
        tally = score(run.answer.tracks, read_truth(labels), video)
        print(row(labels.stem, tally), flush=True)
        total, video_s = total + tally, video_s + video.duration
    print(row("All", total))
    print(f"\n{time.perf_counter() - started:.0f} s for {video_s:.0f} s of video.")


if __name__ == "__main__":
    main()
