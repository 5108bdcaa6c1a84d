"""A results file that survives a kill: JSON Lines that only grow, and a folder of runs."""

import json
import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from filelock import FileLock, Timeout

from vurf_nb.errors import DataFileError
from vurf_nb.support.atomic import write_text
from vurf_nb.support.events import note
from vurf_nb.support.outputs import checked_output
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

_SUFFIXES = (".jsonl", ".ndjson")


class Journal(ABC):
    """`header` is the first line. With no `path`, the files last as long as this object."""

    header: ClassVar[dict[str, Any]]

    def __init__(self, path: str | Path | None) -> None:
        self.temporary = None if path else tempfile.TemporaryDirectory(prefix="vurf-results-")
        if self.temporary:
            path = Path(self.temporary.name, "results.jsonl")
        self.path = expand(path or "").resolve()
        self.folder = self.path.with_name(f"{self.path.name}.runs")

    @abstractmethod
    def take(self, record: dict[str, Any]) -> None:
        """Keep a line that was read or added. Raises KeyError or TypeError for a damaged one."""

    def run_path(self, key: str) -> Path:
        return self.folder / f"{Path(key).name}.json"

    def read(self) -> None:
        header, *lines = read_text(self.path, "results file").split("\n")
        self._check_header(_parse(header))
        for number, line in enumerate(lines, 2):
            try:
                self.take(_parse(line))
            except (KeyError, TypeError):
                if line.strip():
                    note(f"{self.path}, line {number} was cut off or damaged, and is not counted.")

    @contextmanager
    def writing(self, inputs: Collection[Path] = ()) -> Iterator[None]:
        """Read what is there, and keep other writers out until the block ends.

        `inputs` are the resolved paths of all that the batch reads.
        """
        self._check_place(inputs)
        lock = FileLock(self.folder / "lock")
        with self._reporting_failure():
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        try:
            if not self.path.exists() or not self.path.stat().st_size:
                write_text(self.path, json.dumps(self.header) + "\n")
            self._drop_torn_line()
            self.read()
            yield
        finally:
            lock.release()

    def append(self, record: dict[str, Any]) -> None:
        line = json.dumps(record)
        with self._reporting_failure(), self.path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")
            file.flush()
            os.fsync(file.fileno())
        self.take(json.loads(line))

    def _check_place(self, inputs: Collection[Path]) -> None:
        begun = os.path.exists(self.path) and self.path.stat().st_size  # noqa: PTH110 - long names
        if begun:
            self._check_header(first_record(self.path))
        named_freely = begun or not self.path.suffix
        checked_output(self.path, [self.path.suffix.lower()] if named_freely else _SUFFIXES, inputs)
        folder = Path(os.path.realpath(self.folder))
        if inside := next((path for path in inputs if path.is_relative_to(folder)), None):
            raise DataFileError(f"{inside} is where the runs of {self.path} go. Move it elsewhere.")

    def _drop_torn_line(self) -> None:
        """A kill or a full disk may leave half a line, which the next one would run into."""
        with self._reporting_failure(), self.path.open("rb+") as file:
            tail = file.read().rpartition(b"\n")[2]
            if _parse(tail.decode(errors="replace")):
                file.write(b"\n")
            elif tail:
                file.truncate(file.tell() - len(tail))

    def _check_header(self, header: dict[str, Any]) -> None:
        if header.get("format") != self.header["format"]:
            raise DataFileError(f"{self.path} is not a results file. It was left as it is.")
        if header.get("version") != self.header["version"]:
            raise DataFileError(f"{self.path} is in a newer format. Upgrade vurf_nb.")

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise DataFileError(f"Another evaluation or batch is writing {self.path}.") from None
        except OSError as error:
            raise DataFileError(
                f"Cannot write {self.path}: {error.strerror}. The results so far are kept."
            ) from error


def first_record(path: Path) -> dict[str, Any]:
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
