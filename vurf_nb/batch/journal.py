"""A results file that survives a kill: JSON Lines that only grow, and a folder of runs."""

import json
import os
import tempfile
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from filelock import FileLock, Timeout

from vurf_nb.errors import DataFileError
from vurf_nb.runtime.migrations import with_doubts
from vurf_nb.runtime.record import Run
from vurf_nb.runtime.stored_paths import StoredPaths
from vurf_nb.support.atomic import write_text
from vurf_nb.support.codec import decode, encode
from vurf_nb.support.events import note
from vurf_nb.support.outputs import PathLike, checked_output
from vurf_nb.support.paths import expand
from vurf_nb.support.text_files import read_text

SUFFIXES = (".jsonl", ".ndjson")
_VERSION = 1


class Entry(Protocol):
    """One task's outcome. The fields that it is compared by are stored. `key` names its run."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    FORMAT: ClassVar[str]

    @property
    def key(self) -> str: ...

    @property
    def place(self) -> Hashable:
        """A later entry in the same place replaces this one."""

    @property
    def tried(self) -> bool:
        """False if a file or a model was out of reach, which says nothing of the task."""


E = TypeVar("E", bound=Entry)


class Journal(Generic[E]):
    """With no `path`, the files last as long as this object. `migrate` follows each reading.

    `current` has the entries that count, by place. `by_key` has the last that was tried for each
    key, for a task that comes back. `setups` are by name, and `inputs` the files that were read.
    """

    def __init__(
        self,
        path: PathLike | None,
        kind: type[E],
        migrate: Callable[["Journal[E]"], None] | None = None,
    ) -> None:
        self.temporary = None if path else tempfile.TemporaryDirectory(prefix="vurf-results-")
        if self.temporary:
            path = Path(self.temporary.name, "results.jsonl")
        self.path = expand(path or "").resolve()
        self.folder = self.path.with_name(f"{self.path.name}.runs")
        self._paths = StoredPaths(self.path)
        self.current: dict[Hashable, E] = {}
        self.by_key: dict[str, E] = {}
        self.setups: dict[str, dict[str, Any]] = {}
        self.inputs: set[Path] = set()
        self._kind, self._migrate = kind, migrate
        self._stored = [field.name for field in fields(kind) if field.compare]

    def run_path(self, key: str) -> Path:
        return self.folder / f"{Path(key).name}.json"

    def add(self, entry: E, run: Run | None) -> None:
        if run is not None:
            run.save(self.run_path(entry.key))
        if self.current.get(entry.place) != entry:
            values = {name: getattr(entry, name) for name in self._stored}
            self._append({k: v if isinstance(v, tuple) else encode(v) for k, v in values.items()})

    def add_setup(
        self, setup: dict[str, Any], inputs: Iterable[Path] = (), withdrawn: Collection[str] = ()
    ) -> None:
        """`withdrawn` are the ids whose entries under this setup stop counting."""
        new = list(map(self._paths.stored, sorted(set(inputs) - self.inputs)))
        if new or withdrawn or self.setups.get(setup["method"]) != setup:
            self._append({"setup": setup, "inputs": new, "withdrawn": list(withdrawn)})

    def read(self) -> None:
        header, *lines = read_text(self.path, "results file").split("\n")
        self._check_header(_parse(header))
        for number, line in enumerate(lines, 2):
            try:
                self._take(with_doubts(_parse(line)))
            except (KeyError, TypeError, DataFileError):
                if line.strip():
                    note(f"{self.path}, line {number} was cut off or damaged, and is not counted.")
        if self._migrate:
            self._migrate(self)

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
                write_text(
                    self.path, json.dumps({"format": self._kind.FORMAT, "version": _VERSION}) + "\n"
                )
            self._drop_torn_line()
            self.read()
            yield
        finally:
            lock.release()

    def _append(self, record: dict[str, Any]) -> None:
        line = json.dumps(record)
        with self._reporting_failure(), self.path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")
            file.flush()
            os.fsync(file.fileno())
        self._take(json.loads(line))

    def _take(self, record: dict[str, Any]) -> None:
        if "setup" in record:
            setup = record["setup"]
            if "plan" in record:  # Release 0.1.0 kept the plan of `ask_each` beside its setup.
                setup |= {"method": record["key"], "plan": record["plan"]}
            self.setups[setup["method"]] = setup
            for name in record.get("inputs", ()):
                self.inputs.update(self._paths.meant(name))
            for identifier in record.get("withdrawn", ()):
                self.current.pop((identifier, setup["method"]), None)
        elif "clips" not in record:  # Those were 0.1.0's list of the files that it might write.
            values = {name: decode(record[name]) for name in self._stored if name in record}
            entry = self._kind(**{k: tuple(v) if type(v) is list else v for k, v in values.items()})
            self.current[entry.place] = entry
            if entry.tried:
                self.by_key[entry.key] = entry

    def _check_place(self, inputs: Collection[Path]) -> None:
        begun = os.path.exists(self.path) and self.path.stat().st_size  # noqa: PTH110 - long names
        if begun:
            self._check_header(_first_record(self.path))
        named_freely = begun or not self.path.suffix
        checked_output(self.path, [self.path.suffix.lower()] if named_freely else SUFFIXES, inputs)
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
        if header.get("format") != self._kind.FORMAT:
            raise DataFileError(f"{self.path} is not a results file. It was left as it is.")
        if header.get("version") != _VERSION:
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


def format_of(path: str | Path) -> str | None:
    return _first_record(expand(path)).get("format")


def _first_record(path: Path) -> dict[str, Any]:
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
