"""Saves a clip as the file that the user named, reporting progress and harming no other file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import av
import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.layout import AudioTrack
from vurf_nb.media.encoding import gif
from vurf_nb.media.encoding.formats import CLIP_SUFFIXES
from vurf_nb.media.encoding.muxing import Picture, Sound, write_video
from vurf_nb.media.frames import ColourTags, Frame, Planes, Size, limited, resize
from vurf_nb.support.events import progress
from vurf_nb.support.outputs import output_path
from vurf_nb.support.paths import expand

T = TypeVar("T")

X264_OPTIONS = {"preset": "veryfast", "crf": "20"}
_VP9_OPTIONS = {"deadline": "good", "cpu-used": "5", "row-mt": "1", "crf": "30", "b": "0"}
_SAMPLE_RATE, _BITS_PER_S_A_CHANNEL = 48_000, 80_000


class Clip(Protocol):
    """What saving needs of a `Video`."""

    start_s: float
    end_s: float

    @property
    def duration(self) -> float: ...
    @property
    def size(self) -> Size: ...
    @property
    def fps(self) -> float: ...
    @property
    def _audio_tracks(self) -> tuple[AudioTrack, ...]: ...
    def _colour_tags(self) -> ColourTags | None: ...
    def _play(self) -> Iterator[Frame]: ...
    def _play_planes(self) -> Iterator[tuple[float, Planes]]: ...
    def _read(self, times_s: Sequence[float], max_side: int | None) -> Iterator[Frame]: ...
    def _sound(self, rate: int, channels: int, track: int) -> Iterator[np.ndarray]: ...


def save(clip: Clip, path: str | Path, inputs: Iterable[Path]) -> Path:
    """`inputs` are the files that must not be written over."""
    target = expand(path)
    write = _write_gif if target.suffix.lower() == ".gif" else _write_video
    try:
        with output_path(path, CLIP_SUFFIXES, inputs) as scratch:
            write(clip, str(scratch), target)
    except av.FFmpegError as error:
        raise VideoError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from error
    return target


def _write_video(clip: Clip, scratch: str, target: Path) -> None:
    is_webm = target.suffix.lower() == ".webm"
    codec, options = ("libvpx-vp9", _VP9_OPTIONS) if is_webm else ("libx264", X264_OPTIONS)
    tags = clip._colour_tags()
    frames = _from_zero(clip._play_planes() if tags else clip._play(), clip, target)
    picture = Picture(frames, clip.size, clip.fps, clip.duration, options, codec, tags)
    tracks = range(len(clip._audio_tracks))
    sounds = [_sound(clip, number, "libopus" if is_webm else "aac") for number in tracks]
    write_video(scratch, picture, sounds, "webm" if is_webm else "mp4")


def _write_gif(clip: Clip, scratch: str, target: Path) -> None:
    step_s, size = math.ceil(clip.fps / gif.MAX_FPS) / clip.fps, limited(clip.size, gif.MAX_SIDE_PX)
    times_s = np.arange(clip.start_s, max(clip.end_s - step_s / 2, clip.start_s + 1e-6), step_s)
    # Half a frame in, so that rounded timestamps cannot make one frame stand for two.
    found = clip._read((times_s + 0.5 / clip.fps).tolist(), gif.MAX_SIDE_PX)
    frames = _from_zero(zip(times_s, (frame.pixels for frame in found), strict=True), clip, target)
    gif.write_gif(scratch, (Frame(t, resize(p, size)) for t, p in frames), size, clip.duration)


def _sound(clip: Clip, number: int, codec: str) -> Sound:
    track = clip._audio_tracks[number]
    blocks = clip._sound(_SAMPLE_RATE, track.channels, number)
    bits_per_s = track.channels * _BITS_PER_S_A_CHANNEL
    return Sound(blocks, _SAMPLE_RATE, track.channels, codec, bits_per_s, track.language)


def _from_zero(
    frames: Iterable[tuple[float, T]], clip: Clip, target: Path
) -> Iterator[tuple[float, T]]:
    for count, (time_s, picture) in enumerate(frames):
        if count % 10 == 0:
            progress(f"Saving {target.name}", time_s - clip.start_s, clip.duration)
        yield time_s - clip.start_s, picture
