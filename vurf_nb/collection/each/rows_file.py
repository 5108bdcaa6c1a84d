"""The rows on disk, from which a killed call goes on."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, ClassVar

from vurf_nb.batch.journal import Journal
from vurf_nb.collection.each.row import Row
from vurf_nb.runtime.record import Plan, Run
from vurf_nb.support.codec import decode, encode

_STORED = [field.name for field in fields(Row) if field.compare]


class RowsFile(Journal):
    """It may hold several questions' `plans` and `rows`, each under its key.

    `clips` are the files that edits may write, each with the key of the row that last did.
    """

    header: ClassVar = {"format": "vurf_nb.rows", "version": 1}

    def __init__(self, path: str | Path | None) -> None:
        super().__init__(path)
        self.plans: dict[str, Plan] = {}
        self.rows: dict[str, Row] = {}
        self.clips: dict[str, str | None] = {}

    def add_plan(self, key: str, plan: Plan, setup: dict[str, Any]) -> None:
        if key not in self.plans:
            self.append({"key": key, "plan": encode(plan), "setup": setup})

    def claim(self, clips: list[str]) -> None:
        """Before they are written, so that one written just before a kill is known to be ours."""
        if clips:
            self.append({"clips": clips})

    def add(self, row: Row, run: Run | None) -> Row:
        if run is None:
            self.run_path(row.key).unlink(missing_ok=True)
        else:
            run.save(self.run_path(row.key))
        record = {name: getattr(row, name) for name in _STORED}
        self.append(record | {"plain": encode(row.plain)})
        return self.rows[row.key]

    def take(self, record: dict[str, Any]) -> None:
        if "plan" in record:
            self.plans[record["key"]] = decode(record["plan"])
        elif "clips" in record:
            self.clips |= dict.fromkeys(record["clips"])
        else:
            row = Row(**{name: record[name] for name in _STORED})
            run_file = path if (path := self.run_path(row.key)).exists() else None
            row = replace(row, notes=tuple(row.notes), plain=decode(row.plain), run_file=run_file)
            self.rows[row.key] = replace(row, keeper=self.temporary)
            if row.file:
                self.clips[row.file] = row.key
