"""FILTER, and reading the columns that a step needs."""

from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from vurf_nb.errors import VurfError
from vurf_nb.language.columns import no_column
from vurf_nb.language.expression import Expression
from vurf_nb.language.literals.amounts import Scale, read_scale
from vurf_nb.language.signature import ReadBy
from vurf_nb.media.clock import NO_CLOCK, clock_doubts
from vurf_nb.media.values.rows import MEASURED, Ruler, Tabular
from vurf_nb.modules.space.speeds import Unit, unit_for
from vurf_nb.modules.tracking.counting import identity_doubts
from vurf_nb.runtime.registry import module
from vurf_nb.support.doubts import Doubted
from vurf_nb.support.events import note
from vurf_nb.support.quantities import Quantity
from vurf_nb.support.wording import folded

if TYPE_CHECKING:
    import pandas as pd

Rows = TypeVar("Rows", bound=Tabular)
GivenScale = Annotated[Scale, ReadBy(read_scale)]

_MOST_LISTED = 8
_CHANGED_BY_A_SPLIT = {"start", "end", "duration", "gap", "clock", "cut_short", "distance"}


class _Text(str):
    """A cell, which compares in any letter case."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and folded(self) == folded(other)

    def __contains__(self, part: object) -> bool:
        return folded(str(part)) in folded(self)


@module(name="FILTER", sentence="{of} where {where}")
def filter_rows(
    of: Rows, where: Expression, scale: GivenScale | None = None, unit: Unit | None = None
) -> Doubted[Rows]:
    """The rows for which an expression holds: `where="duration > 5 and class == 'truck'"`.

    It is as EVAL's, with the columns as names. The rows are tracks, events, words, or those of a
    series or a table. `scale` and `unit` are as MOTION's, for `speed` and `distance`.
    """
    ruler, names = Ruler(scale, unit_for(unit, scale)), sorted(where.columns)
    rows, doubts = needed_rows(of, names, ruler)
    doubts += identity_doubts(of) if _CHANGED_BY_A_SPLIT.intersection(names) else ()
    cells = {name: _cells(rows[name], of.unit_of(name, ruler)) for name in names}
    holds = (where.holds_for({name: cells[name][at] for name in names}) for at in range(len(rows)))
    kept = [at for at, is_kept in enumerate(holds) if is_kept]
    for name in (name for name in names if len(rows) and not kept and of.columns[name] is str):
        found = ", ".join(map(repr, rows[name].dropna().unique()[:_MOST_LISTED].tolist()))
        note(f"No row is left. The column {name} has {found or 'nothing'}.")
    return Doubted(of.keeping(kept, where.text), doubts)


def needed_rows(
    of: Tabular, names: Collection[str], ruler: Ruler
) -> tuple["pd.DataFrame", list[str]]:
    """Rows that have all these columns, and a doubt for each that could not always be measured."""
    rows = of.rows(names, ruler)
    for name in names:
        if name not in of.columns:
            raise no_column(name, of.columns)
        if name not in rows and not len(rows):
            rows[name] = []
        elif name == "clock" and name not in rows:
            raise VurfError(NO_CLOCK)
        elif name not in rows:
            raise VurfError(f"These rows come from no tracks or clip, so they have no {name}.")
    unknown = {name: rows[name].isna().sum() for name in names if name in [*MEASURED, "class"]}
    doubts = clock_doubts(of.video._segments) if "clock" in names and of.video else []
    return rows, doubts + [
        f"The {name} of {count} of {len(rows)} rows cannot be measured."
        for name, count in unknown.items()
        if count
    ]


def _cells(column: "pd.Series", unit: str) -> list[Any]:
    def cell(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.time()
        if type(value) is str:
            return _Text(value)
        return Quantity(value, unit) if unit and value is not None else value

    return list(map(cell, column.astype(object).where(column.notna(), None).tolist()))
