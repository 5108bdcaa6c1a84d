"""The text in a video's picture."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from vurf_nb.language.columns import columns
from vurf_nb.media.values.events import Event, Events
from vurf_nb.media.values.rows import TIMED
from vurf_nb.media.values.tracks import Track, Tracks
from vurf_nb.support.codec import storable

if TYPE_CHECKING:
    import pandas as pd


@storable
@dataclass(frozen=True, eq=False)
class TextLine(Track):
    """A line of text, for as long as it stays and says the same."""

    text: str = field(default="", kw_only=True)


@storable
@dataclass(frozen=True, eq=False)
class Text(Tracks):
    """Lines in order of time, and then of reading. They are tracks, and go wherever those do."""

    COLUMNS = columns("track", "text", "cut_short") | TIMED

    def lines(self) -> list[Event]:
        """Each with its words as its label."""
        return [
            Event(*line.times_s[[0, -1]].tolist(), label=_words(line), track_id=line.id)
            for line in self
        ]

    def during(self, events: Events) -> "Text":
        """The line of each event, for just its time. Before and after it shows, its box stays."""
        lines, timed = {line.id: line for line in self}, []
        for event in events:
            line = lines[event.track_id or 0]
            times_s = np.unique([event.start_s, *line.times_s, event.end_s])
            times_s = times_s[(event.start_s <= times_s) & (times_s <= event.end_s)]
            boxes = line.boxes_at(times_s.clip(*line.times_s[[0, -1]]))
            timed.append(replace(line, times_s=times_s, boxes=boxes))
        if video := self.video:
            start_s = min(video.start_s, events[0].start_s)
            end_s = max(video.end_s, events.merged()[-1].end_s)
            video = video._with(start_s, min(end_s, video.source.duration), video._edits)
        return replace(self, query=events.query, tracks=tuple(timed), video=video)

    def own_columns(self) -> dict[str, Any]:
        return super().own_columns() | {"text": list(map(_words, self))}

    def to_dataframe(self, scale: str | None = None, boxes: bool = True) -> "pd.DataFrame":
        """A row for each line, with the box round all the places that it takes."""
        table = super().to_dataframe(boxes=False)
        corners = [(*np.nanmin(t.boxes[:, :2], 0), *np.nanmax(t.boxes[:, 2:], 0)) for t in self]
        table[["left", "top", "right", "bottom"]] = np.reshape(corners, (-1, 4)).round()
        return table

    def __str__(self) -> str:
        return "\n".join(dict.fromkeys(map(_words, self))) or "There is no text to be read."


def _words(line: Track) -> str:
    return getattr(line, "text", "")
