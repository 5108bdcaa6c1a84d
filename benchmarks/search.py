"""How well and how fast `vurf.search` works.

    python benchmarks/search.py accuracy CLIPS   # CLIPS is where public/restore.py wrote them
    python benchmarks/search.py scale

The index is kept, so `accuracy` goes on where it stopped.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from measuring import empty_cache, peak_memory_mb, read_jsonl, timed

import vurf_nb as vurf
from vurf_nb.collection.search.catalog import Catalog, Entry
from vurf_nb.collection.search.indexing import _stamp
from vurf_nb.models.features.blocks import quantized
from vurf_nb.models.features.database import open_features
from vurf_nb.models.features.frames import frame_features, scan_times
from vurf_nb.models.roles import model_for
from vurf_nb.settings import current

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
QUERY = "a dog jumps into water"
SHAPES = ((100, 3600), (12_000, 30))  # Files, and seconds in each.


def ranked(query: str, folder: Path | list[Path], top: int) -> list[str]:
    """The clips that `search` gives, each at its best hit. One that it does not give is missed."""
    hits = vurf.search(query, folder, top, progress=False)
    return list(dict.fromkeys(Path(hit.video).name for hit in hits.found))


def mean_frames(files: list[Path], model: vurf.Grounder) -> dict[str, np.ndarray]:
    """The baseline: each clip as the mean of four of its indexed frames."""
    means = {}
    for file in files:
        times_s = scan_times(video := vurf.Video(file))
        four = [times_s[int((part + 0.5) / 4 * len(times_s))] for part in range(4)]
        mean = frame_features(video, model, four).mean(0)
        means[file.name] = mean / np.linalg.norm(mean)
    return means


def average_precision(found: list[str], right: set[str]) -> float:
    places = [place for place, name in enumerate(found, 1) if name in right]
    return sum(count / place for count, place in enumerate(places, 1)) / len(right)


def labelled(clips: Path, file: str, field: str, most: int | None) -> dict[str, list[Path]]:
    """Each query's right clips, among the first `most` in order of name."""
    rows = read_jsonl(DATA / "public" / f"{file}.jsonl")
    right: dict[str, list[Path]] = {}
    for row in sorted(rows, key=lambda row: row["video"])[:most]:
        right.setdefault(row[field], []).append(clips / row["video"])
    return right


def score(name: str, right: dict[str, list[Path]], top: int) -> None:
    model = model_for(vurf.Grounder, current())
    files = [file for some in right.values() for file in some]
    found = {query: ranked(query, files, top) for query in right}
    means = mean_frames(files, model)
    plain = {
        query: sorted(means, key=lambda clip, text=text: -float(means[clip] @ text))
        for query, text in zip(right, model.embed_texts(list(right)), strict=True)
    }
    names = {query: {file.name for file in some} for query, some in right.items()}
    for method, lists in (("search", found), ("mean of four frames", plain)):
        first = sum(bool(set(lists[query][:1]) & names[query]) for query in right)
        mean = statistics.mean(average_precision(lists[query], names[query]) for query in right)
        empty = sum(not lists[query] for query in right)
        precision = f", mAP {mean:.3f}" * (top > 1)
        print(
            f"{name}, {len(files)} clips, {method}: a right clip first for {first} of "
            f"{len(right)}{precision}, no hit for {empty}"
        )


def accuracy(clips: Path, most_captions: int | None, most_actions: int | None) -> None:
    score("captions", captions := labelled(clips, "captions", "caption", most_captions), 1)
    score("actions", labelled(clips, "actions", "action", most_actions), 200)
    others = sorted((DATA / "videos").glob("drive_*.mp4")) + sorted(DATA.glob("videos/room_*.mp4"))
    empty = sum(vurf.search(q, others, 1, progress=False).found[0].doubtful for q in captions)
    print(f"captions, {len(others)} other clips: no clear hit for {empty} of {len(captions)}")


def simulate(folder: Path, files: int, seconds: int) -> None:
    """Index empty files as if they were videos, with random vectors near a real frame's."""
    model, random = model_for(vurf.Grounder, current()), np.random.default_rng(0)
    vectors = model.embed_images([vurf.Video("sample:park").frame_at(1)])
    pool = quantized(range(20_000), vectors + random.normal(0, 0.02, (20_000, vectors.shape[1])))
    times_ms = np.arange(seconds, dtype=np.int64) * 1000
    paths = [folder / f"{number}.mp4" for number in range(files)]
    for path in paths:
        path.touch()
    with open_features(current().cache_path, model) as features:
        features.connection.execute("PRAGMA synchronous = OFF")
        for path in paths:
            records = pool[random.integers(0, len(pool), seconds)]
            records["time_ms"] = times_ms
            features.add(path.name, records)
        time.sleep(0.1)  # A file has no stamp just after it is written.
        span = 0.0, float(seconds), times_ms.tobytes()
        entries = {str(p): Entry(_stamp(str(p)), p.name, *span, "", "") for p in paths}
        Catalog(features).add(entries)


def one_shape(files: int, seconds: int) -> None:
    (folder := current().cache_path / "clips").mkdir()
    simulate(folder, files, seconds)
    vurf.search(QUERY, folder, progress=False)
    runs = []
    for query in ("a man on a roof", "a lawn and trees", "a red car at night"):
        cpu_s, wall_s = time.process_time(), timed(ranked, query, folder, 10)
        runs.append((time.process_time() - cpu_s, wall_s))
    cpu_s, wall_s = np.median(runs, axis=0)
    size_mb = sum(f.stat().st_size for f in current().cache_path.glob("*.sqlite")) / 2**20
    print(
        f"{files * seconds / 3600:.0f} h in {files} files: {wall_s:.2f} s, {cpu_s:.2f} CPU-s, "
        f"peak {peak_memory_mb():.0f} MB, index {size_mb:.0f} MB"
    )


def in_empty_cache(*arguments: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = empty_cache(folder)
        # The bank's embeddings are made once for good, and are no part of what is timed.
        kept = current().cache_path / "results-v1" / "embeddings"
        vurf.search(QUERY, [vurf.Video(np.zeros((1, 8, 8, 3), np.uint8))], progress=False)
        Path(folder, "results-v1").mkdir()
        Path(folder, "results-v1", "embeddings").symlink_to(kept)
        command = [sys.executable, __file__, *map(str, arguments), "--here"]
        subprocess.run(command, env=environment, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("accuracy", "scale"))
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--captions", type=int, help="Take only the first N captioned clips.")
    parser.add_argument("--actions", type=int, help="Take only the first N clips of actions.")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    warnings.simplefilter("ignore", vurf.VurfWarning)
    if given.what == "accuracy":
        accuracy(Path(*given.arguments), given.captions, given.actions)
    elif given.here:
        one_shape(*map(int, given.arguments))
    else:
        for shape in SHAPES:
            in_empty_cache("scale", *shape)
