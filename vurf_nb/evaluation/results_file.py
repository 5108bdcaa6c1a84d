"""An evaluation's results on disk."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, ClassVar

from vurf_nb.batch.journal import Journal, first_record
from vurf_nb.batch.secrets import public_address
from vurf_nb.evaluation.results import UNSCORED, Result
from vurf_nb.runtime.record import Run
from vurf_nb.support.paths import expand
from vurf_nb.support.redaction import without_tokens

_FIELDS = {field.name for field in fields(Result)}


class ResultsFile(Journal):
    """`results` are those that count: the last for each question and method, unless withdrawn.

    `answers_by_key` also keeps the others, for a question that comes back. `inputs` are the files
    that the evaluations read.
    """

    header: ClassVar = {"format": "vurf_nb.results", "version": 1}

    def __init__(self, path: str | Path | None) -> None:
        super().__init__(path)
        self.results: dict[tuple[str, str], Result] = {}
        self.answers_by_key: dict[str, Result] = {}
        self.setups: dict[str, dict[str, Any]] = {}
        self.inputs: set[Path] = set()

    def add_setup(self, setup: dict[str, Any], inputs: Iterable[Path]) -> None:
        new = sorted(set(inputs) - self.inputs)
        if new or self.setups.get(setup["method"]) != setup:
            self.append({"setup": setup, "inputs": [self._relative(path) for path in new]})

    def add(self, result: Result, run: Run | None) -> None:
        if run is not None:
            run.save(self.run_path(result.key))
        if self.results.get((result.id, result.method)) != result:
            self.append(asdict(result))

    def withdraw(self, results: Sequence[Result], questions: int) -> None:
        """Stop counting these. The set now has so many `questions`."""
        for method in dict.fromkeys(result.method for result in results):
            ids = [result.id for result in results if result.method == method]
            setup = self.setups.get(method, {"method": method})
            asked = min(setup.get("questions", 0), questions)
            self.append({"setup": setup | {"questions": asked}, "withdrawn": ids})

    def take(self, record: dict[str, Any]) -> None:
        if "setup" in record:
            self.setups[method := record["setup"]["method"]] = record["setup"]
            for name in record.get("inputs", ()):
                self.inputs.add(Path(os.path.normpath(self.path.parent / name)))
            for identifier in record.get("withdrawn", ()):
                self.results.pop((identifier, method), None)
            return
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in record.items()
            if name in _FIELDS
        }
        result = Result(**known)
        # Release 0.1.0 stored URLs whole.
        videos = tuple(map(public_address, result.videos))
        result = replace(result, videos=videos, error=without_tokens(result.error))
        self.results[result.id, result.method] = result
        if result.status not in UNSCORED:
            self.answers_by_key[result.key] = result

    def _relative(self, path: Path) -> str:
        """So that a project's folder can be moved whole."""
        same_drive = path.drive == self.path.drive
        return Path(os.path.relpath(path, self.path.parent) if same_drive else path).as_posix()


def is_results_file(path: str | Path) -> bool:
    return first_record(expand(path)).get("format") == ResultsFile.header["format"]
