"""What probing finds out about a video file: which streams to read, how to time and show them."""

from dataclasses import dataclass
from typing import Any

from vurf_nb.media.frames import TIME_SLACK_S
from vurf_nb.media.levels import Levels
from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True)
class AudioTrack:
    """`channels` is 1 or 2, as surround is read as stereo. `language` is an ISO 639-2 code."""

    stream: int
    channels: int
    language: str = ""


@storable
@dataclass(frozen=True)
class Splice:
    """The file's clock jumps at `byte`. From there on, `shift_s` is added to its timestamps."""

    byte: int
    shift_s: float
    skipped_s: float = 0.0
    """How long the recording paused here, if the clock jumped forward."""


@storable
@dataclass(frozen=True)
class Layout:
    stream: int
    origin_s: float = 0.0
    """The file's own time for its first frame, which becomes time 0."""

    transpose: bool = False
    """To stand upright, a frame is transposed and then flipped, as the three flags say."""
    flip_x: bool = False
    flip_y: bool = False
    first_aspect: float = 0.0
    """Width over height of the first frame, by the codec. Frames that differ get black bars."""
    levels: Levels | None = None

    audio_tracks: tuple[AudioTrack, ...] = ()
    """The first is the one to listen to."""
    cut_off: bool = False
    has_unread_end: bool = False

    precision_s: float = 0.001
    """How far rounding may have moved a timestamp. Matroska stamps 2/30 s as 0.067."""
    frame_s: float = 0.0
    """The length of every frame, in a stream that has no timestamps and is timed by counting."""
    splices: tuple[Splice, ...] = ()
    keyframes: tuple[tuple[int, int], ...] = ()
    """Some (tick, byte) to seek to in a file with splices, where FFmpeg cannot seek by time."""

    def latest_stamp_s(self, time_s: float) -> float:
        """The latest that a frame may be stamped and yet be on show at `time_s`."""
        return time_s + max(TIME_SLACK_S, self.precision_s - 2 * TIME_SLACK_S)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Layout":
        # vurf_nb 0.1 stored one sound track, in two fields.
        stream, channels = data.pop("audio_stream", None), data.pop("audio_channels", 0)
        if channels:
            data["audio_tracks"] = (AudioTrack(stream, channels),)
        return cls(**data)
