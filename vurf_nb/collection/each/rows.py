"""The result of `ask_each`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from vurf_nb.batch.journal import Journal
from vurf_nb.collection.each.row import Row, outcome_of, with_clip
from vurf_nb.errors import VurfError
from vurf_nb.media.values.events import Events
from vurf_nb.media.values.interval import Interval
from vurf_nb.media.values.rows import save_dataframe
from vurf_nb.media.values.series import Series
from vurf_nb.media.values.table import Table
from vurf_nb.modules.gathering import Gathering, gathered
from vurf_nb.runtime.corrections.log import PROGRAM, Correction, Corrections
from vurf_nb.runtime.receipts import Output
from vurf_nb.runtime.record import Plan, Run
from vurf_nb.runtime.run_file import read_run
from vurf_nb.session import Session
from vurf_nb.support.absence import Absent
from vurf_nb.support.events import note
from vurf_nb.support.wording import closest

if TYPE_CHECKING:
    import pandas as pd

_MOST_PRINTED = 20


class Rows:
    """A row for each video, in order. `rows[0]` and `rows["clips/a.mp4"]` give one."""

    def __init__(
        self,
        instruction: str,
        plan: Plan,
        rows: Sequence[Row],
        notes: Sequence[str],
        file: Journal[Row],
        session: Session,
        inputs: Sequence[Path],
        clips: Mapping[str, Output | None],
    ) -> None:
        self.instruction, self.plan, self.notes = instruction, plan, list(notes)
        self._rows = {row.video: row for row in rows}
        self._file, self._session, self._inputs = file, session, inputs
        self._clips = clips

    @property
    def answer(self) -> Any:
        """To a question such as "which of these" or "how many in all": the one answer. Or None."""
        how, having = self.plan.gathering or ("each", True)
        if how == "each" or any(row.error for row in self):
            return None
        return gathered(list(self._rows), [r.answer for r in self], cast(Gathering, how), having)

    @property
    def doubts(self) -> list[str]:
        """The reasons not to rely on `answer`: those of every row."""
        return [f"{row.video}: {doubt}" for row in self for doubt in row.doubts]

    def run(self, video: str | int) -> Run:
        """That video's run, to look at or to change. `update` puts a changed one into the row."""
        row = self[video]
        if not row.run_file:
            raise VurfError(f"{row.video} has no run. {row.error or 'Its file is gone.'}")
        run: Run = read_run(row.run_file)
        run.runner = self._session.rerun
        return run

    def update(self, video: str | int, run: Run) -> None:
        """Make `run` that video's row and clip. Its corrections are kept for later calls."""
        row, old = self[video], self.run(video)
        if run.videos != old.videos:
            raise VurfError(f"That run is not of {row.video}.")
        run = replace(run, corrections=_as_corrections_of(old, run))
        changed, clip = replace(row, **outcome_of(run)), self._clips[row.video]
        with self._session.active(), self._file.writing():
            if clip and (row.file or not run.error):
                changed = with_clip(changed, run, clip)
            self._file.add(changed, run)
            self._rows[row.video] = changed
        self._session.keep_corrections(run)

    def to_dataframe(self, long: bool | None = None) -> "pd.DataFrame":
        """video, answer, notes, error, doubts and corrected; and `file`, if clips were saved.

        With `long`, where the answers are events, tracks, poses or transcripts: all their tables,
        one under the other, each with its video. That is the default for tables and series.
        """
        import pandas as pd

        answers, notes = [row.answer for row in self], [list(row.notes) for row in self]
        if any(isinstance(answer, Table | Series) for answer in answers) if long is None else long:
            return self._long_table()
        kinds = {_kind(answer) for answer in answers if not isinstance(answer, Absent | None)}
        dtype = "Float64" if kinds == {"Int64", "Float64"} else "object"
        dtype = kinds.pop() if len(kinds) == 1 else dtype
        column = pd.Series([None] * len(answers), dtype=dtype)
        for at, answer in enumerate(answers):
            if dtype != "object" and isinstance(answer, Absent):  # No number can say this.
                notes[at].append(str(answer))
            else:
                column.iat[at] = answer
        table = pd.DataFrame({"video": list(self._rows), "answer": column})
        table["notes"] = [" ".join(texts) for texts in notes]
        table["error"] = pd.Series([row.error for row in self], dtype="object")
        table["doubts"] = [" ".join(row.doubts) for row in self]
        table["corrected"] = [row.changed for row in self]
        if any(row.file for row in self):
            table["file"] = pd.Series([row.file for row in self], dtype="object")
        return table

    def to_csv(self, path: str | Path, long: bool | None = None) -> None:
        save_dataframe(self.to_dataframe(long), path, [*self._inputs, self._file.path])

    def _long_table(self) -> "pd.DataFrame":
        import pandas as pd

        tables = {}
        for row in self:
            answer = Events.of(value) if isinstance(value := row.answer, Interval) else value
            if isinstance(answer, Table):  # A study must not lose the videos with nothing in them.
                tables[row.video] = answer.never_empty().to_dataframe()
            elif hasattr(answer, "to_dataframe"):
                tables[row.video] = answer.to_dataframe()
            elif not (row.error or isinstance(answer, Absent)):
                raise VurfError(
                    "A long table needs answers that are events, tracks, poses or transcripts. "
                    f"That of {row.video} is {row.text}."
                )
        if failed := [row.video for row in self if row.error]:
            note(f"The long table lacks the {len(failed)} with an error, such as {failed[0]}.")
        if not tables:
            return pd.DataFrame({"video": []}, dtype="object")
        filled = {video: table for video, table in tables.items() if len(table)} or tables
        table = pd.concat(filled, names=["video"]).reset_index("video").reset_index(drop=True)
        if self.doubts:
            table["doubts"] = [" ".join(self._rows[video].doubts) for video in table["video"]]
        if any(row.changed for row in self):
            table["corrected"] = [self._rows[video].changed for video in table["video"]]
        if unseen := [row.video for row in self if row.doubts and row.video not in {*table.video}]:
            note(f"The long table has no line for {len(unseen)} in doubt, such as {unseen[0]}.")
        return table

    def __getitem__(self, video: str | int) -> Row:
        if isinstance(video, int):
            return list(self._rows.values())[video]
        named = [name for name in self._rows if Path(name).name == video]
        name = named[0] if len(named) == 1 and video not in self._rows else str(video)
        if name not in self._rows:
            hint = f"Did you mean {match}?" if (match := closest(name, self._rows)) else ""
            raise VurfError(f"There is no row for {video}. {hint}")
        return self._rows[name]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        lines = [f"{row.video}: {row.summary}" for row in self]
        more = [f"... and {len(lines) - _MOST_PRINTED} more"] * (len(lines) > _MOST_PRINTED)
        return "\n".join([*lines[:_MOST_PRINTED], *more])


def _as_corrections_of(old: Run, new: Run) -> Corrections:
    """`new` may have been run by itself, with a program of its own."""
    made = [replace(correction, given=False) for correction in new.corrections.made]
    if not new.corrections.edited_program and str(new.program) != old.corrections.task.program:
        made.insert(0, Correction(PROGRAM, str(new.program)))
    return old.corrections.becoming(made)


def _kind(answer: Any) -> str:
    kinds = {bool: "boolean", int: "Int64", float: "Float64"}
    return next((name for kind, name in kinds.items() if isinstance(answer, kind)), "object")
