"""What the benchmarks share: their command line, labels, clocks and tables."""

import argparse
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "data": {"default": Path("../shared/data"), "help": "the test clips and all labels"},
    "public": {"required": True, "help": "the restored public clips"},
    "jobs": {"required": True, "help": "the restored clips of the jobs"},
    "results": {"help": "where to keep results, and to resume from"},
}


def command_line(description: str | None, *shared: str) -> argparse.ArgumentParser:
    """A parser with the named ones of `--data`, `--public`, `--jobs` and `--results`."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=description, formatter_class=layout)
    for name in shared:
        parser.add_argument(f"--{name}", type=Path, **_SHARED_OPTIONS[name])
    return parser


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def peak_memory_mb(pid: int | str = "self") -> float:
    # Unlike getrusage's figure, this one does not carry over from the parent process.
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def empty_cache(folder: str) -> dict[str, str]:
    """An environment whose cache has the downloads and converted models, and no other results."""
    from vurf_nb.settings import resolve

    for name in ("models", "samples"):
        (kept := resolve().cache_path / name).mkdir(parents=True, exist_ok=True)
        if not (link := Path(folder, name)).exists():
            link.symlink_to(kept)
    return os.environ | {"VURF_CACHE_DIR": folder}


def markdown_table(rows: list[dict[str, Any]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
