"""Times each feature in a cell, in Python and in the shell. Prints the table of speed.md.

It needs the ffmpeg command. Cells and Python run in real kernels, whose own start is not timed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from feature_cases import FEATURES, SLOW, TOO_SLOW_FOR_LONG, Feature, make_footage
from jupyter_client.manager import run_kernel
from measuring import command_line, empty_cache, markdown_table

LOAD, IMPORT = "%load_ext vurf_nb", "import vurf_nb as vurf"
BASELINES = f"import sys; sys.path.append({str(Path(__file__).resolve().parent)!r})\n"
BASELINES += "from baselines import *; video = 'video.mp4'"
# What the browser asks for as soon as a run shows.
SHOW = """
from vurf_nb.views.display import _live
for widget in _live:
    if hasattr(widget, "get_content") and hasattr(widget, "_clips"):
        widget.get_content(), [widget.get_clip(key) for key in widget._clips]
_live.clear()
"""

Times = dict[str, float]


def cpu_time() -> float:
    """Of all that this process has started."""
    running = (child.cpu_times()[:4] for child in psutil.Process().children(recursive=True))
    return sum(os.times()[2:4]) + sum(map(sum, running))


@dataclass(frozen=True)
class Stopwatch:
    root: Path
    clock: Callable[[], float]

    def short(self, feature: Feature) -> Times:
        times = {}
        for interface, cells in {
            "cell": (LOAD, feature.cell, SHOW),
            "python": (IMPORT, f"_ = {feature.python}"),
        }.items():
            times |= {f"{interface} {k}": s for k, s in self.cold_and_warm(*cells).items()}
        with tempfile.TemporaryDirectory() as cache:
            return times | {"shell": self._shell(cache, "mirrored", feature.shell)}

    def cold_and_warm(self, start: str, *cells: str) -> Times:
        with tempfile.TemporaryDirectory() as cache, self._kernel(cache) as seconds:
            cold = seconds("mirrored", start, *cells)
            for plan in Path(cache).glob("results-*/plans/*"):
                plan.unlink()
            return {"cold": cold, "warm": seconds("short", *cells)}

    def long(self, name: str, footage: str) -> Times:
        """Only Python does the work. The others find its results in the cache."""
        feature = FEATURES[name]
        cache = self.root / "caches" / footage / ("Count" if feature.uses_tracks else name)
        if not feature.uses_tracks:  # An interrupted run may have left results.
            shutil.rmtree(cache, ignore_errors=True)
            cache.mkdir(parents=True)
        return {
            **self.cold(footage, IMPORT, f"_ = {feature.python}", cache=str(cache)),
            "cell": self.cold(footage, LOAD, feature.cell, SHOW, cache=str(cache))["cold"],
            "shell": self._shell(str(cache), footage, feature.shell),
        }

    def cold(self, footage: str, *cells: str, cache: str = "") -> Times:
        with tempfile.TemporaryDirectory() as empty, self._kernel(cache or empty) as seconds:
            return {"cold": seconds(footage, *cells)}

    @contextmanager
    def _kernel(self, cache: str) -> Iterator[Callable[..., float]]:
        with run_kernel(env=_environment(cache), stderr=subprocess.DEVNULL) as client:

            def run(code: str) -> None:
                reply = client.execute_interactive(code, output_hook=lambda _: None)["content"]
                if reply["status"] != "ok":
                    sys.exit(f"{code}\n{reply['ename']}: {reply['evalue']}")

            def seconds(footage: str, *cells: str) -> float:
                run(f"import os; os.chdir({str(self.root / footage)!r})")
                started = self.clock()
                for cell in cells:
                    run(cell)
                return self.clock() - started

            yield seconds

    def _shell(self, cache: str, footage: str, words: list[str]) -> float:
        command, environment = [Path(sys.executable).with_name("vurf"), *words], _environment(cache)
        started = self.clock()
        done = subprocess.run(
            command, cwd=self.root / footage, env=environment, capture_output=True
        )
        return sys.exit(done.stderr.decode()) if done.returncode else self.clock() - started


def _environment(cache: str) -> dict[str, str]:
    return empty_cache(cache) | {"VURF_ASK_BACK": "0", "VURF_KEPT_EXAMPLES": "0"}


def kept(root: Path, measure: Callable[..., Times], key: str, *arguments: object) -> Times:
    file = root / "times.json"
    known: dict[str, Times] = json.loads(file.read_text()) if file.exists() else {}
    if key not in known:
        known[key] = measure(*arguments)
        print(key, known[key], file=sys.stderr)
        file.write_text(json.dumps(known, indent=1))
    return known[key]


def shown(*figures: float, digits: int = 1) -> str:
    return "/".join(f"{figure:.{digits * (figure < 10)}f}" for figure in figures)


def short_columns(watch: Stopwatch, name: str) -> dict[str, str]:
    root, code = watch.root, FEATURES[name].baseline
    ours = kept(root, watch.short, f"short {name}", FEATURES[name])
    plain = kept(root, watch.cold_and_warm, f"short {code}", BASELINES, code)
    return {
        "Cell": shown(ours["cell cold"], ours["cell warm"]),
        "Python": shown(ours["python cold"], ours["python warm"]),
        "Shell": shown(ours["shell"]),
        "Ratio": shown(*(ours[f"python {state}"] / plain[state] for state in plain), digits=2),
    }


def long_columns(watch: Stopwatch, name: str, footage: str) -> dict[str, str]:
    root, feature, code = watch.root, FEATURES[name], FEATURES[name].baseline
    if feature.uses_tracks:
        kept(root, watch.long, f"{footage} Count", "Count", footage)
    ours, ratio = kept(root, watch.long, f"{footage} {name}", name, footage), ""
    if code not in TOO_SLOW_FOR_LONG:
        plain = kept(root, watch.cold, f"{footage} {code}", footage, BASELINES, code)
        ratio = shown(ours["cold"] / plain["cold"], digits=2)
    mark = "†" * (footage == "minute") + "‡" * feature.uses_tracks
    again = shown(ours["cell"], ours["shell"])
    return {"Long": shown(ours["cold"]) + mark, "Long ratio": ratio, "Again: cell/shell": again}


def main() -> None:
    parser, lengths = command_line(__doc__, "public"), ("short", "long")
    parser.add_argument("--results", type=Path, required=True, help="a folder, to resume from")
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=list(FEATURES))
    parser.add_argument("--lengths", nargs="+", choices=lengths, default=lengths)
    parser.add_argument("--minute", nargs="*", default=SLOW, help="those that get only a minute")
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    given = parser.parse_args()
    watch = Stopwatch(given.results.resolve(), cpu_time if given.cpu else time.perf_counter)
    if not (watch.root / "long" / "video.mp4").exists():
        make_footage(given.public / "kinetics", watch.root)
    rows = {name: {"Feature": name} for name in given.only}
    for length in given.lengths:
        for name, row in rows.items():
            if length == "short":
                row |= short_columns(watch, name)
            else:
                row |= long_columns(watch, name, "minute" if name in given.minute else length)
    print(markdown_table(list(rows.values())))


if __name__ == "__main__":
    main()
