"""A number for each group of rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from vurf_nb.language.columns import Columns, columns
from vurf_nb.media.values.rows import Ruler, Tabular
from vurf_nb.media.video import Video
from vurf_nb.support.codec import storable
from vurf_nb.support.quantities import Quantity
from vurf_nb.support.wording import listed

if TYPE_CHECKING:
    import pandas as pd

_MOST_LISTED = 12


@storable
@dataclass(frozen=True)
class Group:
    """A row of a table. `span_s` is its bin or its event, or else its members' time."""

    keys: tuple[Any, ...]
    value: float | None
    span_s: tuple[float, float]


@storable
@dataclass(frozen=True)
class Table(Tabular):
    """The groups differ in the columns `by`, and in time if `is_timed`.

    `measure` names the column of their values, such as "count" or "mean_speed".
    """

    title: str
    by: tuple[str, ...]
    is_timed: bool
    measure: str
    unit: str
    groups: tuple[Group, ...]
    video: Video | None = field(default=None, repr=False, compare=False)
    is_filtered: bool = field(default=False, repr=False)

    @staticmethod
    def columns_for(by: Sequence[str], is_timed: bool, measure: str) -> Columns:
        return columns(*("start", "end", "clock") * is_timed, *by) | {measure: float}

    @property
    def columns(self) -> Columns:
        return self.columns_for(self.by, self.is_timed, self.measure)

    def __len__(self) -> int:
        return len(self.groups)

    def own_columns(self) -> dict[str, Any]:
        spans = ("start", "end") * self.is_timed
        own = {name: [group.span_s[at] for group in self.groups] for at, name in enumerate(spans)}
        own |= {name: [group.keys[at] for group in self.groups] for at, name in enumerate(self.by)}
        return own | {self.measure: [group.value for group in self.groups]}

    def keeping(self, rows: Sequence[int], condition: str) -> Self:
        kept = tuple(self.groups[row] for row in rows)
        return replace(self, title=f"{self.title} where {condition}", groups=kept, is_filtered=True)

    def unit_of(self, column: str, ruler: Ruler) -> str:
        return self.unit if column == self.measure else super().unit_of(column, ruler)

    def to_dataframe(self, scale: str | None = None) -> "pd.DataFrame":
        """A row for each group: any start_s, end_s and clock, its keys, its value and any unit."""
        table = super().to_dataframe()
        return table.assign(unit=self.unit) if self.unit else table

    def never_empty(self) -> Self:
        """An empty one gains a group with no keys. Its count or sum is 0, unless filtered out."""
        is_zero = not self.is_filtered and self.measure.partition("_")[0] in ("count", "sum")
        nothing = Group((None,) * len(self.by), 0 if is_zero else None, (math.nan, math.nan))
        return replace(self, groups=self.groups or (nothing,))

    def figure(self, group: Group) -> str:
        return "none" if group.value is None else str(Quantity(group.value, self.unit))

    def key_words(self, group: Group) -> list[str]:
        return [_key_word(name, key) for name, key in zip(self.by, group.keys, strict=True)]

    def __str__(self) -> str:
        def worded(group: Group) -> str:
            when = ["{:g} to {:g} s".format(*(round(edge_s, 1) for edge_s in group.span_s))]
            return f"{' '.join(when * self.is_timed + self.key_words(group))}: {self.figure(group)}"

        return listed(list(map(worded, self.groups)), _MOST_LISTED) or "none"


def _key_word(column: str, key: Any) -> str:
    if isinstance(key, bool):
        return f"{'' if key else 'not '}{column.replace('_', ' ')}"
    if key is None:
        return f"no {column}"
    return key if isinstance(key, str) else f"{column} {key:g}"
