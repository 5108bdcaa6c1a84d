"""What `vurf.ask_each` itself costs, in time and memory, at 100 and at 1,000 clips.

    python benchmarks/ask_each.py

The program decodes four frames and uses no model, whose time would hide ours. Each size runs in a
process of its own with an empty cache, and then again after the folder has grown by ten clips.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import empty_cache, peak_memory_mb, timed

import vurf_nb as vurf

PROGRAM = "LEVEL=BRIGHTNESS(video=VIDEO)"


def add_clips(source: Path, folder: Path, numbers: range) -> None:
    for number in numbers:  # A box that players pass over makes each copy's content its own.
        with Path(shutil.copy(source, folder / f"{number}.mp4")).open("ab") as file:
            file.write(b"\0\0\0\x0cfree" + number.to_bytes(4))


def measure(count: int, folder: Path) -> None:
    @vurf.module
    def brightness(video: vurf.Video) -> float:
        """The mean level of four frames."""
        return sum(float(f.pixels.mean()) for f in video.frames(video.sample_times(4), 224)) / 4

    def work() -> None:
        rows = vurf.ask_each(PROGRAM, clips, folder / "rows.jsonl", progress=False)
        assert rows.to_dataframe().answer.notna().all()

    (clips := folder / "clips").mkdir()
    source = vurf.Video("sample:bikes").trim(0, 1).save(folder / "source.mp4")
    for label, numbers in (("first", range(count)), ("ten more", range(count, count + 10))):
        add_clips(source, clips, numbers)
        cpu_s, wall_s = time.process_time(), timed(work)
        cpu_s, peak_mb = time.process_time() - cpu_s, peak_memory_mb()
        print(f"{count} clips, {label}: {wall_s:.1f} s, {cpu_s:.1f} CPU-s, peak {peak_mb:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(int(sys.argv[1]), Path(sys.argv[2]))
    else:
        for size in (100, 1000):
            with tempfile.TemporaryDirectory() as scratch:
                command = [sys.executable, __file__, str(size), scratch]
                subprocess.run(command, env=empty_cache(scratch), check=True)
