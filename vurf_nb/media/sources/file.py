"""A video file. PyAV is imported only once something has to be decoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.frames import Frame, Size
from vurf_nb.media.sources.base import Source
from vurf_nb.media.sources.content import content_key, unchanged
from vurf_nb.media.transcript import Cue
from vurf_nb.settings import current
from vurf_nb.support.codec import storable
from vurf_nb.support.events import note

_PROBE_VERSION = 1


@storable
@dataclass(frozen=True)
class FileSource(Source):
    path: str
    layout: Layout

    @property
    def files(self) -> tuple[Path, ...]:
        return (Path(self.path),)

    @property
    def audio_channels(self) -> int:
        return self.layout.audio_channels

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        from vurf_nb.media.decoding.reader import read

        return read(self._checked_path(), self.layout, times_s, size, slack_s)

    def play(self, start_s: float, end_s: float, size: Size) -> Iterator[Frame]:
        from vurf_nb.media.decoding.reader import play

        return play(self._checked_path(), self.layout, start_s, end_s, size)

    def sound(self, start_s: float, end_s: float, rate: int, channels: int) -> Iterator[np.ndarray]:
        from vurf_nb.media.decoding.sound import read_sound

        if not self.audio_channels:
            return super().sound(start_s, end_s, rate, channels)
        return read_sound(self._checked_path(), self.layout, start_s, end_s, rate, channels)

    def subtitles(self) -> list[Cue]:
        from vurf_nb.media.decoding.subtitle_track import read_cues

        return read_cues(self._checked_path(), self.layout)

    def _checked_path(self) -> Path:
        return unchanged(Path(self.path), self.key)


def open_file(path: Path, name: str) -> FileSource:
    key = content_key(path)
    known = current().store.memo("probes", f"{key}-{_PROBE_VERSION}", lambda: _probe(path, name))
    if known.layout.cut_off:
        note(
            f"{name} seems to be cut off, or its header is wrong: it ends early, at "
            f"{known.duration:.1f} s. That much is used."
        )
    return replace(known, key=key, name=name, path=str(path))


def _probe(path: Path, name: str) -> FileSource:
    from vurf_nb.media.decoding.probe import probe

    duration, size, fps, layout = probe(path, name)
    return FileSource("", "", duration, size, fps, "", layout)
