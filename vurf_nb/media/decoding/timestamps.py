"""Gives packets times that run on without a break, where the file's own are missing or jump."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import av

from vurf_nb.media.decoding.layout import Layout, Splice

# These carry the recorder's clock, which restarts or runs on during a pause. In other formats a
# long gap is a frame that is meant to stay on show.
_CLOCKED_FORMATS = ("mpegts", "mpeg", "dhav")
_LONGEST_GAP_S = 10.0  # As in FFmpeg's own command.
_JITTER_S = 0.2
_REORDERED_FRAMES = 17  # One more than H.264 and HEVC can hold back.
_HALF_CLOCK_S = 2**32 / 90_000  # FFmpeg reads a long jump back as the 33-bit clock running over.


def is_bare(container: Any) -> bool:
    """Whether the file is only pictures one after another, with no timestamps."""
    flagged = container.format.flags & av.format.Flags.no_timestamps.value
    return bool(flagged) or container.format.name.endswith("_pipe")


def is_clocked(container: Any) -> bool:
    return container.format.name in _CLOCKED_FORMATS


def times_are_positions(stream: Any) -> bool:
    """AVI says when a frame is decoded. For these codecs FFmpeg cannot tell when it is shown."""
    return stream.container.format.name == "avi" and stream.codec_context.name in ("h264", "hevc")


def tick_s(stream: Any, layout: Layout) -> float:
    """The unit of the times that `stamped` gives to the picture."""
    return layout.frame_s or float(stream.time_base)


def frame_ticks(stream: Any, layout: Layout) -> int:
    """A frame's length by the header, for where timestamps do not tell."""
    usual_s = layout.frame_s or 1 / float(stream.guessed_rate or 25)
    return max(1, round(usual_s / tick_s(stream, layout)))


def stamped(found: Iterable[Any], stream: Any, layout: Layout) -> Iterator[Any]:
    """The packets, with a time to be trusted on each of the picture's `stream`."""
    filled = _filled_in(found, stream, layout)
    return _shifted(filled, stream, layout.splices) if layout.splices else filled


def seek_by_byte(container: Any, layout: Layout, tick: float, after: float) -> bool:
    """Go to the last of the layout's keyframes up to `tick`, if that is later than `after`."""
    bytes_at = [byte for at, byte in layout.keyframes if after < at <= tick]
    if bytes_at:
        container.seek(bytes_at[-1], unsupported_byte_offset=True)
    return bool(bytes_at)


def is_left_over(packet: Any, passed: Sequence[Splice]) -> bool:
    """FFmpeg holds back the last packet of a stream that another replaces, until the file ends."""
    return bool(passed) and packet.pos is not None and packet.pos < passed[-1].byte


def _filled_in(found: Iterable[Any], stream: Any, layout: Layout) -> Iterator[Any]:
    due, usual, index = 0, frame_ticks(stream, layout), stream.index
    by_position = times_are_positions(stream)
    for packet in found:
        if packet.stream_index == index:
            if layout.frame_s:
                packet.pts, packet.dts, packet.duration = due, due, 1
            elif packet.pts is None or by_position:
                packet.pts = due if packet.dts is None else packet.dts
            due = packet.pts + (packet.duration or usual)
        yield packet


def _shifted(found: Iterable[Any], stream: Any, splices: tuple[Splice, ...]) -> Iterator[Any]:
    starts, shifts_s = [s.byte for s in splices], [0.0, *(s.shift_s for s in splices)]
    part, picture_s, keeps_dts = 0, None, is_clocked(stream.container)
    for packet in found:
        is_picture = packet.stream_index == stream.index
        if is_picture and is_left_over(packet, splices[max(0, part - 1) : part]):
            continue
        if packet.pos is not None and (is_picture or picture_s is None):
            part = bisect_right(starts, packet.pos)
        if packet.pts is not None:
            unit_s, shift_s = float(packet.time_base), shifts_s[part]
            if is_picture:
                picture_s = packet.pts * unit_s + shift_s
            elif picture_s is not None:
                # Sound is stored a little ahead of its picture or behind it, so it may belong to
                # the part on either side.
                nearby, wanted_s = (
                    shifts_s[max(0, part - 1) : part + 2],
                    picture_s - packet.pts * unit_s,
                )
                shift_s = min((abs(each - wanted_s), each) for each in nearby)[1]
            packet.pts += (shift := round(shift_s / unit_s))
            # Matroska's are FFmpeg's guesses, which go wrong after a jump.
            packet.dts = packet.dts + shift if keeps_dts and packet.dts is not None else None
        yield packet


class SpliceFinder:
    """Is shown a file's packets in order, and finds where the picture's timestamps jump."""

    def __init__(self, stream: Any, layout: Layout) -> None:
        self.splices: list[Splice] = []
        self.shift = 0
        """The ticks to add to the last picture packet's time."""
        self._index, self._tick_s = stream.index, tick_s(stream, layout)
        self._clocked, self._step = is_clocked(stream.container), frame_ticks(stream, layout)
        self._recent: deque[int] = deque(maxlen=_REORDERED_FRAMES)
        self._dts: int | None = None
        self._sound_s = -float("inf")

    def see(self, packet: Any) -> None:
        if packet.stream_index != self._index:
            self._see_sound(packet)
            return
        if self._recent and packet.pos is not None and self._jumps(packet):
            self._splice(packet)
        elif packet.dts is not None and self._dts is not None and packet.dts > self._dts:
            self._step = packet.duration or packet.dts - self._dts
        self._recent.append(packet.pts)
        self._dts = packet.dts

    def _see_sound(self, packet: Any) -> None:
        if self._clocked and self._recent:
            time_s = packet.pts * float(packet.time_base)
            if abs(time_s - self._reached_s()) < _LONGEST_GAP_S:
                self._sound_s = time_s

    def _reached_s(self) -> float:
        """Sound that runs on while the picture stands still shows that the clock is right."""
        return max(max(self._recent) * self._tick_s, self._sound_s)

    def _jumps(self, packet: Any) -> bool:
        time_s = packet.pts * self._tick_s
        longest_s = max(_LONGEST_GAP_S, _REORDERED_FRAMES * self._step * self._tick_s)
        if self._clocked and time_s - self._reached_s() > longest_s:
            return True
        if packet.is_keyframe:  # It is shown after every frame that is stored before it.
            return time_s < max(self._recent) * self._tick_s - _JITTER_S
        allowed_s = _JITTER_S if len(self._recent) == _REORDERED_FRAMES else longest_s
        return time_s < min(self._recent) * self._tick_s - allowed_s

    def _splice(self, packet: Any) -> None:
        jump = packet.pts - max(self._recent) - self._step
        if self._clocked and not packet.is_keyframe and None not in (packet.dts, self._dts):
            jump = packet.dts - self._dts - self._step  # Frames are out of order between keyframes.
        self.shift -= jump
        skipped_s = jump * self._tick_s if 0 < jump * self._tick_s < _HALF_CLOCK_S else 0.0
        self.splices.append(Splice(packet.pos, self.shift * self._tick_s, skipped_s))
        self._recent.clear()
        self._sound_s = -float("inf")
