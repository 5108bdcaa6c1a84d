"""A file's true duration, size and rate, from its timestamps and first frame, not its header."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.decoder import Decoder, frame_ticks, stamped
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.frames import Size, check_size

_HEAD_PACKETS = 3000


@dataclass
class _Scan:
    """`spans` are the (start, length) of frames, in ticks. `end_s` is the end of any stream."""

    spans: list[tuple[int, int]] = field(default_factory=list)
    packets: int = 0
    end_s: float = 0
    ends_torn: bool = False


def probe(path: Path, name: str) -> tuple[float, Size, float, Layout]:
    """Duration, displayed size, frames a second, and layout."""
    with open_container(path, name) as container:
        stream = _picture_stream(container, name)
        tick_s, usual_ticks = float(stream.time_base), frame_ticks(stream)
        head, tail = _scan_ends(container, stream, path)
        with closing(Decoder(path, stream.index, threads=False)) as decoder:
            first = decoder.next_frame()
        if first is None:
            raise VideoError(f"{name} is damaged: no frame of it decodes. Copy it again.")
        layout = _layout(container, stream, first)
        layout = replace(layout, cut_off=_is_cut_off(container, tail))
        size = _displayed_size(stream, first, layout)
        origin = first.pts
        if container.format.name.endswith("_pipe") and len(head.spans) == 1:
            return 1.0, size, 1.0, layout  # A still image under another name.
    check_size(size, name)
    starts = sorted({start for start, _ in head.spans if start >= origin})
    mean_ticks = (starts[-1] - starts[0]) / (len(starts) - 1) if len(starts) > 1 else usual_ticks
    last, length = max([(origin, 0), *tail.spans])
    return (
        (last + (length or mean_ticks) - origin) * tick_s,
        size,
        1 / (mean_ticks * tick_s),
        layout,
    )


def _picture_stream(container: Any, name: str) -> Any:
    """The first moving picture: not cover art, nor the still of a motion photo."""
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    if not streams:
        holds = "audio only" if container.streams.audio else "no video"
        raise VideoError(f"{name} holds {holds}. Give a file with a picture.")
    readable = [stream for stream in streams if stream.codec_context]
    if not readable:
        raise VideoError(f"{name} uses a codec that cannot be read. Convert it to H.264.")
    stream = min(readable, key=lambda stream: stream.frames == 1)
    size = stream.codec_context.width, stream.codec_context.height
    check_size(size, name)
    if not all(size):  # FFmpeg forgets a size that is over its limit.
        raise VideoError(f"{name} is damaged, or is over the limit of 8192 x 8192 pixels a frame.")
    return stream


def _scan_ends(container: Any, stream: Any, path: Path) -> tuple[_Scan, _Scan]:
    """The start and the end of the file. Its middle is read only when it cannot be jumped."""
    head = _scan(islice(packets(container), _HEAD_PACKETS), stream)
    if head.packets < _HEAD_PACKETS:
        return head, head
    if container.duration and not container.format.flags & av.format.Flags.no_timestamps.value:
        with suppress(av.FFmpegError):
            near_end_s = (container.start_time or 0) / 1e6 + container.duration / 1e6 - 2
            container.seek(int(near_end_s / stream.time_base), stream=stream)
            if (tail := _scan(packets(container), stream)).spans:
                return head, tail
    with open_container(path) as again:
        whole = _scan(packets(again), again.streams[stream.index])
    return whole, whole


def _scan(found: Iterable[Any], stream: Any) -> _Scan:
    scan = _Scan()
    for packet in stamped(found, stream):
        scan.packets += 1
        scan.ends_torn = packet.is_corrupt
        if packet.pts is None or packet.is_corrupt:
            continue
        if packet.stream_index == stream.index and not packet.is_discard:
            scan.spans.append((packet.pts, packet.duration or 0))
        end_s = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
        scan.end_s = max(scan.end_s, end_s)
    return scan


def _is_cut_off(container: Any, tail: _Scan) -> bool:
    if container.format.name == "mpegts":  # It has no header, but its blocks are of one size.
        return all(container.size % block_bytes for block_bytes in (188, 192, 204))
    stated_s = (container.duration or 0) / 1e6
    return tail.ends_torn or stated_s - tail.end_s > max(0.25, min(2, 0.1 * stated_s))


def _layout(container: Any, stream: Any, first: Any) -> Layout:
    matrix = first.side_data.get("DISPLAYMATRIX")
    a, b, _, c, d = (
        np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else [1, 0, 0, 0, 1]
    )
    transpose = abs(b) > abs(a)
    sounds = [audio for audio in container.streams.audio if audio.codec_context and audio.channels]
    sound = max(sounds, key=lambda a: bool(a.disposition & a.disposition.default), default=None)
    return Layout(
        stream.index,
        origin_s=float(first.pts * stream.time_base),
        transpose=transpose,
        flip_x=(c if transpose else a) < 0,
        flip_y=(b if transpose else d) < 0,
        audio_stream=sound.index if sound else None,
        audio_channels=min(2, sound.channels) if sound else 0,
    )


def _displayed_size(stream: Any, first: Any, layout: Layout) -> Size:
    width = max(1, round(first.width * float(stream.sample_aspect_ratio or 1)))
    return (first.height, width) if layout.transpose else (width, first.height)
