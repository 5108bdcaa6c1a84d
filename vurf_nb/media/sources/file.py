"""The video source for a file on disk. PyAV is imported only when it is first decoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from vurf_nb.media.decoding import tags
from vurf_nb.media.decoding.layout import AudioTrack, Layout
from vurf_nb.media.frames import TIME_SLACK_S, ColourTags, Frame, Planes, Size
from vurf_nb.media.sources.base import Source
from vurf_nb.media.sources.content import identify, unchanged
from vurf_nb.media.values.transcript import Cue
from vurf_nb.support.codec import digest, storable
from vurf_nb.support.events import note
from vurf_nb.support.store import Store

_PROBE_VERSION = 3


@storable
@dataclass(frozen=True)
class FileSource(Source):
    """`file_key` stands for the file's bytes. `key` also covers a rate that the user gave."""

    path: str
    layout: Layout
    file_key: str = ""
    stamp: str = ""

    @property
    def files(self) -> tuple[Path, ...]:
        return (Path(self.path),)

    @property
    def audio_tracks(self) -> tuple[AudioTrack, ...]:
        return self.layout.audio_tracks

    @property
    def precision_s(self) -> float:
        return self.layout.precision_s

    def frame_times_s(self) -> np.ndarray:
        return _frame_times_s(self)

    def frame_number(self, time_s: float) -> int:
        return super().frame_number(self.layout.latest_stamp_s(time_s) - TIME_SLACK_S)

    def read(self, times_s: Sequence[float], size: Size, slack_s: float = 0) -> Iterator[Frame]:
        from vurf_nb.media.decoding.reader import read

        return read(self._checked_path(), self.layout, times_s, size, slack_s)

    def colour_tags(self, start_s: float, end_s: float) -> ColourTags | None:
        from vurf_nb.media.decoding.planes import colour_tags

        return colour_tags(self._checked_path(), self.layout, self.size, start_s)

    def read_planes(self, times_s: Sequence[float]) -> Iterator[tuple[float, Planes]]:
        from vurf_nb.media.decoding.planes import read

        return read(self._checked_path(), self.layout, times_s, self.size)

    def sound(
        self, start_s: float, end_s: float, rate: int, channels: int, track: int = 0
    ) -> Iterator[np.ndarray]:
        from vurf_nb.media.decoding.sound import read_sound

        if not self.audio_channels:
            return super().sound(start_s, end_s, rate, channels)
        path, chosen = self._checked_path(), self.audio_tracks[track]
        return read_sound(path, self.layout, chosen, start_s, end_s, rate, channels)

    def subtitles(self) -> list[Cue]:
        from vurf_nb.media.decoding.subtitle_track import read_cues

        return read_cues(self._checked_path(), self.layout)

    def _checked_path(self) -> Path:
        return unchanged(Path(self.path), self.file_key or self.key, self.stamp)


@lru_cache(maxsize=16)
def _frame_times_s(source: FileSource) -> np.ndarray:
    from vurf_nb.media.decoding.probe import frame_times_s

    times_s = frame_times_s(source._checked_path(), source.layout)
    times_s = times_s[times_s < source.duration - TIME_SLACK_S]  # A torn last frame does not count.
    times_s.flags.writeable = False
    return times_s


def open_file(path: Path, name: str, fps: float | None, store: Store) -> FileSource:
    file_key, stamp = identify(path, store)
    key = digest(file_key, fps) if fps else file_key
    known = store.memo("probes", f"{key}-{_PROBE_VERSION}", lambda: _probe(path, name, fps))
    if known.layout.cut_off:
        note(
            f"{name} seems to be cut off, or its header is wrong: it ends early, at "
            f"{known.duration:.1f} s. That much is used."
        )
    elif known.layout.has_unread_end:
        note(
            f"{name} goes on after {known.duration:.1f} s with data that cannot be read. If it was "
            "joined from several files, give those to CONCAT."
        )
    if known.layout.frame_s and not fps:
        note(
            f"{name} does not state its frame rate, so {known.fps:g} frames a second is a guess. "
            "If it is wrong, so is every time. Give the true rate with Video(path, fps=...)."
        )
    if skipped_s := sum(splice.skipped_s for splice in known.layout.splices):
        note(
            f"The clock of {name} jumps forward by {skipped_s:.0f} s in all, with nothing "
            "recorded. Times here leave that out."
        )
    if known.pace != 1:
        note(
            f"{name} plays at {known.pace:.3g} times the speed at which it was filmed. Speeds and "
            "the clock are real, but other times are as it plays."
        )
    return replace(known, key=key, name=name, path=str(path), file_key=file_key, stamp=stamp)


def _probe(path: Path, name: str, fps: float | None) -> FileSource:
    from vurf_nb.media.decoding.probe import probe

    duration, size, true_fps, layout, found = probe(path, name, fps)
    pace = tags.pace(found, true_fps)
    filmed_at = tags.filmed_at(found, duration * pace)
    return FileSource("", "", duration, size, true_fps, "", layout, filmed_at=filmed_at, pace=pace)
