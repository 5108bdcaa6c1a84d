"""Results on disk: a JSON line each as it comes, and a folder of runs beside the file."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vurf_nb.errors import DataFileError
from vurf_nb.evaluation.results import Result
from vurf_nb.runtime.record import Run
from vurf_nb.support.atomic import write_text
from vurf_nb.support.events import note
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

FORMAT = "vurf_nb.results"
FORMAT_VERSION = 1

_FIELDS = {field.name for field in fields(Result)}


class ResultsFile:
    """Lines are only ever added, and a later one for a question and method replaces an earlier.

    With no `path`, the files are temporary and last as long as this object.
    """

    def __init__(self, path: str | Path | None) -> None:
        self.temporary = None if path else tempfile.TemporaryDirectory(prefix="vurf-results-")
        if self.temporary:
            path = Path(self.temporary.name, "results.jsonl")
        self.path = expand(path or "").resolve()
        self.folder = self.path.with_name(f"{self.path.name}.runs")
        self.results: dict[tuple[str, str], Result] = {}
        self.setups: dict[str, dict[str, Any]] = {}

    def read(self) -> None:
        header, *lines = read_text(self.path, "results file").split("\n")
        self._check_header(_parse(header))
        for number, line in enumerate(lines, 2):
            try:
                self._take(_parse(line))
            except (KeyError, TypeError):
                if line.strip():
                    note(f"{self.path}, line {number} was cut off or damaged, and is not counted.")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Read what is there, and keep other evaluations out until the block ends."""
        if self.path.exists() and self.path.stat().st_size:
            self._check_header(_header(self.path))
        lock = FileLock(self.folder / "lock")
        with self._reporting_failure():
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        try:
            if not self.path.exists() or not self.path.stat().st_size:
                write_text(
                    self.path, json.dumps({"format": FORMAT, "version": FORMAT_VERSION}) + "\n"
                )
            self._drop_torn_line()
            self.read()
            yield
        finally:
            lock.release()

    def add_setup(self, setup: dict[str, Any]) -> None:
        if self.setups.get(setup["method"]) != setup:
            self._append({"setup": setup})

    def add(self, result: Result, run: Run | None) -> None:
        if run is not None:
            run.save(self.run_path(result))
        if self.results.get((result.id, result.method)) != result:
            self._append(asdict(result))

    def run_path(self, result: Result) -> Path:
        return self.folder / f"{Path(result.key).name}.json"

    def _append(self, record: dict[str, Any]) -> None:
        line = json.dumps(record)
        with self._reporting_failure(), self.path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")
            file.flush()
            os.fsync(file.fileno())
        self._take(json.loads(line))

    def _take(self, record: dict[str, Any]) -> None:
        if "setup" in record:
            self.setups[record["setup"]["method"]] = record["setup"]
            return
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in record.items()
            if name in _FIELDS
        }
        self.results[record["id"], record["method"]] = Result(**known)

    def _drop_torn_line(self) -> None:
        """A kill or a full disk may leave half a line, which the next one would run into."""
        with self._reporting_failure(), self.path.open("rb+") as file:
            tail = file.read().rpartition(b"\n")[2]
            if _parse(tail.decode(errors="replace")):
                file.write(b"\n")
            elif tail:
                file.truncate(file.tell() - len(tail))

    def _check_header(self, header: dict[str, Any]) -> None:
        if header.get("format") != FORMAT:
            raise DataFileError(f"{self.path} is not a results file. It was left as it is.")
        if header.get("version") != FORMAT_VERSION:
            raise DataFileError(f"{self.path} is in a format newer than 1. Upgrade vurf_nb.")

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise DataFileError(f"Another evaluation is writing {self.path}.") from None
        except OSError as error:
            raise DataFileError(
                f"Cannot write {self.path}: {error.strerror}. The results so far are kept."
            ) from error


def is_results_file(path: str | Path) -> bool:
    return _header(expand(path)).get("format") == FORMAT


def _header(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return _parse(file.readline(1000))
    except OSError:
        return {}


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
