"""What is said in a video, and when."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from vurf_nb.support.codec import storable

if TYPE_CHECKING:
    import pandas as pd


@storable
@dataclass(frozen=True)
class Cue:
    """Words and when they are said, in source time. Plain text has no times."""

    text: str
    start_s: float | None = None
    end_s: float | None = None


@storable
@dataclass(frozen=True)
class Transcript:
    """`origin` says where the words came from: a file, a subtitle track or a speech model."""

    cues: tuple[Cue, ...]
    origin: str = ""
    source: str | None = field(default=None, repr=False)

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each cue: start_s, end_s and text. The times of plain text are NaN."""
        import pandas as pd

        types = {"start_s": "float64", "end_s": "float64", "text": "object"}
        rows = [(cue.start_s, cue.end_s, cue.text) for cue in self.cues]
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def __str__(self) -> str:
        return " ".join(cue.text for cue in self.cues)
