"""Writing a video to a file, without harm to any that exists."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import av

from vurf_nb.errors import VideoError
from vurf_nb.media.encoding import Picture, Sound, write_mp4
from vurf_nb.media.frames import Frame
from vurf_nb.media.sources.twins import twins
from vurf_nb.support.atomic import atomic_path
from vurf_nb.support.events import progress
from vurf_nb.support.paths import expand

if TYPE_CHECKING:
    from vurf_nb.media.video import Video

X264_OPTIONS = {"preset": "veryfast", "crf": "20"}
_SUFFIXES = (".mp4", ".m4v", ".mov")
_SAMPLE_RATE, _BITS_PER_S_A_CHANNEL = 48_000, 80_000


def save(video: "Video", path: str | Path) -> Path:
    target = _checked_target(video, path)
    frames = _from_zero(video, f"Saving {target.name}")
    picture = Picture(frames, video.size, video.fps, video.duration, X264_OPTIONS)
    sound = None
    if channels := video.source.audio_channels:
        blocks = video.source.sound(video.start_s, video.end_s, _SAMPLE_RATE, channels)
        sound = Sound(blocks, _SAMPLE_RATE, channels, "aac", channels * _BITS_PER_S_A_CHANNEL)
    try:
        with atomic_path(target) as scratch:
            write_mp4(str(scratch), picture, sound)
    except av.FFmpegError as error:
        raise VideoError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from error
    return target


def _checked_target(video: "Video", path: str | Path) -> Path:
    target = expand(path)
    read = (file for source in twins(video.source) for file in source.files)
    if target.exists() and any(file.exists() and target.samefile(file) for file in read):
        raise VideoError(f"{path} is the source of this video. Save it under another name.")
    if target.is_dir() or target.suffix.lower() not in _SUFFIXES:
        raise VideoError(f"Videos are saved as MP4. Give a file name ending in .mp4, not {path}.")
    return target


def _from_zero(video: "Video", label: str) -> Iterator[Frame]:
    for count, (time_s, pixels) in enumerate(video._play()):
        if count % 10 == 0:
            progress(label, time_s - video.start_s, video.duration)
        yield Frame(time_s - video.start_s, pixels)
