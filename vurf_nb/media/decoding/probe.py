"""Finds a file's true duration, size and rate from its timestamps and frames, not its header."""

from array import array
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding import timestamps
from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.decoder import Decoder
from vurf_nb.media.decoding.hdr import hdr_transfer
from vurf_nb.media.decoding.layout import Layout, Splice
from vurf_nb.media.decoding.streams import audio_tracks, picture_stream
from vurf_nb.media.frames import DEFAULT_FPS, TIME_SLACK_S, Size, check_size, refuse_fps
from vurf_nb.media.levels import SAMPLED_FRAMES, Levels, find_levels

_HEAD_PACKETS = 3000
_KEPT_KEYFRAMES = 64

Tags = dict[str, str]


@dataclass
class _Scan:
    """The picture's packets, in ticks. `last` is the start and length of the last frame shown."""

    starts: "array[int]" = field(default_factory=lambda: array("q"))
    last: tuple[int, int] | None = None
    keyframes: list[tuple[int, int]] = field(default_factory=list)
    splices: list[Splice] = field(default_factory=list)
    packets: int = 0
    read_bytes: int = 0
    end_s: float = 0
    """The end of any stream."""
    ends_torn: bool = False


def probe(path: Path, name: str, fps: float | None) -> tuple[float, Size, float, Layout, Tags]:
    """Duration, displayed size, frames a second, layout and tags. `fps` times a bare stream."""
    with open_container(path, name) as container:
        stream = picture_stream(container, path, name)
        tags = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}
        layout = Layout(stream.index, frame_s=_counted_frame_s(stream, fps))
        tick_s, usual_ticks = (
            timestamps.tick_s(stream, layout),
            timestamps.frame_ticks(stream, layout),
        )
        head, tail = _scan_ends(container, stream, path, layout)
        layout = replace(
            layout,
            audio_tracks=audio_tracks(container, path),
            cut_off=_is_cut_off(container, tail),
            has_unread_end=_has_unread_end(container, tail),
            splices=tuple(tail.splices),
            keyframes=_spread(tail.keyframes)
            if tail.splices and timestamps.is_clocked(container)
            else (),
        )
        with closing(Decoder(path, layout, threads=False)) as decoder:
            if (first := decoder.next_frame()) is None:
                raise VideoError(f"{name} is damaged: no frame of it decodes. Copy it again.")
            origin, layout = first.pts, _upright(layout, first)
            layout = replace(layout, origin_s=origin * tick_s, first_aspect=decoder.aspect(first))
        check_size(size := _displayed_size(stream, first, layout), name)
        last, length = max((origin, 0), tail.last or (origin, 0))
        layout = replace(layout, levels=_levels(path, layout, first, last))
        if container.format.name.endswith("_pipe") and len(head.starts) == 1 and not fps:
            return 1.0, size, 1.0, replace(layout, frame_s=0.0), tags  # A misnamed still image.
    starts = np.unique(head.starts)
    steps = np.diff(starts[starts >= origin])
    mean_ticks = float(steps.mean()) if len(steps) else usual_ticks
    last_ticks = length or min(mean_ticks, float(np.median(steps)) + 1 if len(steps) else np.inf)
    layout = replace(layout, precision_s=tick_s if _are_rounded(steps, tick_s) else 0.0)
    return (last + last_ticks - origin) * tick_s, size, 1 / (mean_ticks * tick_s), layout, tags


def frame_times_s(path: Path, layout: Layout) -> np.ndarray:
    """When each frame first shows. This reads the whole file, but decodes nothing."""
    with open_container(path) as container:
        stream = container.streams[layout.stream]
        found = timestamps.stamped(packets(container, stream), stream, layout)
        starts = np.unique(np.fromiter((p.pts for p in found if not p.is_discard), np.int64))
        times_s = starts * timestamps.tick_s(stream, layout) - layout.origin_s
    return np.concatenate([[0], times_s[times_s > TIME_SLACK_S]])


def _counted_frame_s(stream: Any, fps: float | None) -> float:
    if not timestamps.is_bare(stream.container):
        refuse_fps(fps)
        return 0.0
    return 0.0 if stream.codec_context.framerate and not fps else 1 / (fps or DEFAULT_FPS)


def _scan_ends(container: Any, stream: Any, path: Path, layout: Layout) -> tuple[_Scan, _Scan]:
    """The start and the end of the file. Its middle is read too if times there may jump."""
    if timestamps.is_bare(container) or timestamps.is_clocked(container):
        whole = _scan(packets(container), stream, layout)
        return whole, whole
    head = _scan(islice(packets(container), _HEAD_PACKETS), stream, layout)
    if head.packets < _HEAD_PACKETS:
        return head, head
    if container.duration and not head.splices:
        with suppress(av.FFmpegError):
            near_end_s = (container.start_time or 0) / 1e6 + container.duration / 1e6 - 2
            container.seek(int(near_end_s / stream.time_base), stream=stream)
            tail = _scan(packets(container), stream, layout)
            if tail.last and not tail.splices:
                return head, tail
    with open_container(path) as again:
        whole = _scan(packets(again), again.streams[stream.index], layout)
    return whole, whole


def _scan(found: Iterable[Any], stream: Any, layout: Layout) -> _Scan:
    finder = timestamps.SpliceFinder(stream, layout)
    scan = _Scan(splices=finder.splices)
    for packet in timestamps.stamped(found, stream, layout):
        scan.packets += 1
        scan.ends_torn = packet.is_corrupt
        scan.read_bytes = max(scan.read_bytes, (packet.pos or 0) + packet.size)
        if packet.pts is None or timestamps.is_left_over(packet, scan.splices):
            continue
        finder.see(packet)
        length = packet.duration or 0
        if packet.stream_index == layout.stream and not packet.is_discard:
            scan.starts.append(start := packet.pts + finder.shift)
            if packet.is_keyframe and packet.pos is not None:
                scan.keyframes.append((start, packet.pos))
            if not packet.is_corrupt:
                scan.last = max(scan.last or (start, length), (start, length))
        if not packet.is_corrupt:
            scan.end_s = max(scan.end_s, (packet.pts + length) * float(packet.time_base))
    return scan


def _spread(keyframes: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    return tuple(keyframes[:: len(keyframes) // _KEPT_KEYFRAMES + 1])


def _is_cut_off(container: Any, tail: _Scan) -> bool:
    if container.format.name == "mpegts":  # It has no header, but its blocks are of one size.
        return all(container.size % block_bytes for block_bytes in (188, 192, 204))
    stated_s = (
        0 if tail.splices or timestamps.is_bare(container) else (container.duration or 0) / 1e6
    )
    return tail.ends_torn or stated_s - tail.end_s > max(0.25, min(2, 0.1 * stated_s))


def _has_unread_end(container: Any, tail: _Scan) -> bool:
    """Of these formats, FFmpeg may stop at the start of a second file that was appended."""
    is_streamed = container.format.name.startswith(("matroska", "flv"))
    return is_streamed and container.size - tail.read_bytes > max(2048, container.size / 20)


def _are_rounded(steps: np.ndarray, tick_s: float) -> bool:
    """A coarse clock is taken to be exact unless frames differ in length by just one tick."""
    usual = int(np.median(steps)) if len(steps) else 0
    return usual >= 3 and (tick_s <= 0.001 or bool((abs(steps - usual) == 1).any()))


def _upright(layout: Layout, first: Any) -> Layout:
    matrix = first.side_data.get("DISPLAYMATRIX")
    a, b, _, c, d = (
        np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else [1, 0, 0, 0, 1]
    )
    transpose = abs(b) > abs(a)
    flip_x, flip_y = (c if transpose else a) < 0, (b if transpose else d) < 0
    return replace(layout, transpose=transpose, flip_x=flip_x, flip_y=flip_y)


def _displayed_size(stream: Any, first: Any, layout: Layout) -> Size:
    width = max(1, round(first.width * float(stream.sample_aspect_ratio or 1)))
    return (first.height, width) if layout.transpose else (width, first.height)


def _levels(path: Path, layout: Layout, first: Any, last_tick: int) -> Levels | None:
    """For a sensor's raw values: deep grey, or RGB of 16 bits."""
    bits, is_grey = first.format.components[0].bits, first.format.name.startswith("gray")
    if hdr_transfer(first) or not (bits > 8 if is_grey else bits == 16 and first.format.is_rgb):
        return None
    with closing(Decoder(path, layout)) as decoder:
        ticks = np.unique(np.linspace(first.pts, last_tick, SAMPLED_FRAMES).round().astype(int))
        frames = filter(None, (decoder.frame_at(int(tick)) for tick in ticks))
        return find_levels(frame.to_ndarray(format="rgb48le") for frame in frames)
