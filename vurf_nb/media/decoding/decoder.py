"""Finds the frame at a timestamp, with as little decoding as the stream allows."""

import heapq
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import av

from vurf_nb.media.decoding import timestamps
from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.frames import MAX_PIXELS

_SEEK_BEYOND_S = 10.0  # Nearer than this, reading packets is as quick as seeking.
_RESTART_PACKETS = 4  # What emptying the decoder costs, in frames.
_LONG_AGO = -(1 << 62)
_IDR_MARKS = {  # A start code, and the header of a picture that closes the GOP before it.
    "h264": (b"\0\0\1\x25", b"\0\0\1\x45", b"\0\0\1\x65"),
    "hevc": (b"\0\0\1\x26", b"\0\0\1\x28"),
}


class Decoder:
    """Moves forward through one stream. Times are in the stream's ticks.

    Packets are cheap and frames are dear, so packets are read ahead to the wanted time. That shows
    the last keyframe before it, and which frames on the way nobody will see.
    """

    _queue: deque[Any]  # Packets read, but not yet given to the decoder.
    _ready: deque[Any]  # Frames decoded, but not yet shown.
    _unseen: list[int]  # The times of the frames read but not yet shown.
    _fed: list[int]  # The times of the packets inside the decoder, where frames are counted.
    _shown: Any

    def __init__(self, path: Path, layout: Layout, *, threads: bool = True) -> None:
        self.damaged = False
        self._path, self._layout, self._threads = path, layout, threads
        self._open()
        self.tick_s = timestamps.tick_s(self._stream, layout)
        self._seek_beyond = _SEEK_BEYOND_S / self.tick_s
        self._bare = timestamps.is_bare(self._container)
        self._counts = self._bare or timestamps.times_are_positions(self._stream)
        self._pixel_aspect = 1.0

    def close(self) -> None:
        # This waits for the codec's threads. PyAV 17 would do so with the GIL held, which they
        # need to write to its log once anyone, such as torchvision, has turned that on.
        if self._codec.is_open:
            self._codec.flush_buffers()
        self._container.close()

    def frame_at(self, tick: int, slack: int = 0) -> Any:
        """The frame on show at `tick`, or a keyframe up to `slack` before. None if none decodes."""
        self._read_ahead(tick)
        if slack:
            keys = [p.pts for p in self._queue if p.is_keyframe and tick - slack <= p.pts <= tick]
            if not keys and self._shown is not None and self._shown.pts >= tick - slack:
                return self._shown
            tick = max(keys, default=tick)
        self._wanted = max((pts for pts in self._unseen if pts <= tick), default=_LONG_AGO)
        while self._shown is None or self._shown.pts < self._wanted:
            if not self._fill() or (self._shown is not None and self._ready[0].pts > tick):
                break
            self._shown = self._ready.popleft()
        self._unseen = [pts for pts in self._unseen if pts > tick]
        return self._shown

    def next_frame(self) -> Any:
        """The frame after the last one given, or None at the end."""
        self._unseen.clear()
        return self._ready.popleft() if self._fill() else None

    def aspect(self, frame: Any) -> float:
        """Width over height, by the codec, of the frame last given."""
        codec = self._codec
        if (codec.width, codec.height) == (frame.width, frame.height):  # It may have read on.
            self._pixel_aspect = float(codec.sample_aspect_ratio or 1)
        return frame.width * self._pixel_aspect / frame.height

    def _open(self) -> None:
        self._container = open_container(self._path)
        self._stream = self._container.streams[self._layout.stream]
        self._codec = self._stream.codec_context
        self._codec.options = {"max_pixels": str(MAX_PIXELS)}
        self._codec.thread_type = "AUTO" if self._threads else "SLICE"
        self._packets: Iterator[Any] = self._demux()
        self._read_to = self._stream.start_time or 0
        self._forget()

    def _demux(self) -> Iterator[Any]:
        return timestamps.stamped(
            packets(self._container, self._stream), self._stream, self._layout
        )

    def _forget(self) -> None:
        self._queue, self._ready, self._unseen, self._fed = deque(), deque(), [], []
        self._shown, self._wanted, self._drained = None, _LONG_AGO, False

    def _read_ahead(self, tick: int) -> None:
        if tick - self._read_to > self._seek_beyond and not self._bare:
            (self._seek_among_splices if self._layout.splices else self._seek)(tick)
        while self._read_to <= tick and (packet := self._read()):
            if packet.pts <= tick and len(self._queue) > _RESTART_PACKETS and self._starts(packet):
                self._codec.flush_buffers()
                self._forget()
                self._unseen.append(packet.pts)
            self._queue.append(packet)

    def _starts(self, packet: Any) -> bool:
        """Whether decoding can start here. An open GOP drops frames, which would spoil a count."""
        if not (packet.is_keyframe and self._bare and self._codec.has_b_frames):
            return packet.is_keyframe
        return any(mark in bytes(packet) for mark in _IDR_MARKS.get(self._codec.name, ()))

    def _read(self) -> Any:
        if packet := next(self._packets, None):
            # No later packet is shown before this one is decoded. Matroska may not say when.
            self._read_to = packet.pts - 1 / self.tick_s if packet.dts is None else packet.dts
            self._unseen.append(packet.pts)
        return packet

    def _seek(self, tick: int) -> None:
        """Go to a keyframe at or before `tick`. Some formats overshoot, so aim earlier if so."""
        start, reached, back = self._stream.start_time or 0, self._read_to, 0
        while tick - back > start:
            with suppress(av.FFmpegError):
                self._container.seek(tick - back, stream=self._stream)
                rest = self._demux()
                key = next((p for p in rest if p.is_keyframe or p.pts > tick), None)
                if key and key.is_keyframe and key.pts <= tick:
                    self._forget()
                    self._packets, self._read_to = chain([key], rest), _LONG_AGO
                    if key.pts <= reached:  # Keyframes are so far apart that seeking lost ground.
                        self._seek_beyond *= 8
                    return
            back = 4 * back or round(1 / self.tick_s)
        self.close()
        self._open()
        self._seek_beyond *= 8

    def _seek_among_splices(self, tick: int) -> None:
        if timestamps.seek_by_byte(self._container, self._layout, tick, after=self._read_to):
            self._forget()
            self._packets, self._read_to = self._demux(), _LONG_AGO

    def _fill(self) -> bool:
        """Decode until a frame is ready. False at the end."""
        while not self._ready and not self._drained:
            packet = self._queue.popleft() if self._queue else self._read()
            self._drained = packet is None
            self._ready.extend(self._decode(packet))
        return bool(self._ready)

    def _decode(self, packet: Any) -> list[Any]:
        if self._codec.name == "h264" and not self._counts:
            # Only in H.264 is a frame marked as no reference sure to be needed by no other.
            passed = packet and packet.pts < self._wanted and self._may_skip()
            self._codec.skip_frame = "NONREF" if passed else "DEFAULT"
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError:
            self.damaged = True
            return []
        if self._counts:
            self._restamp(packet, frames)
        self.damaged |= any(frame.is_corrupt for frame in frames)
        return [frame for frame in frames if frame.pts is not None]

    def _may_skip(self) -> bool:
        # The two fields of an interlaced frame may come in packets of their own.
        return self._shown is not None and not self._shown.interlaced_frame

    def _restamp(self, packet: Any, frames: list[Any]) -> None:
        """Frames come out in order, so each takes the earliest time that went in."""
        if packet:
            heapq.heappush(self._fed, packet.pts)
        for frame in frames:
            frame.pts = heapq.heappop(self._fed) if self._fed else None
