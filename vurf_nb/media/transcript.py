"""Timed text."""

from dataclasses import dataclass, field

from vurf_nb.support.codec import storable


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

    def __str__(self) -> str:
        return " ".join(cue.text for cue in self.cues)
