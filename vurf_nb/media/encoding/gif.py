"""Encodes frames as a looping GIF, with FFmpeg's palette filters."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

import av

from vurf_nb.media.frames import Frame, Size

MAX_SIDE_PX, MAX_FPS = 640, 15
_CLOCK = Fraction(1, 100)


def write_gif(path: str, frames: Iterable[Frame], size: Size, duration: float) -> None:
    """Frames are timed from 0. Each gets a palette of its own, so none has to wait in memory."""
    graph = av.filter.Graph()
    source = graph.add_buffer(width=size[0], height=size[1], format="rgb24", time_base=_CLOCK)
    split, use = graph.add("split"), graph.add("paletteuse", "new=1:dither=bayer:bayer_scale=4")
    palette = graph.add("palettegen", "stats_mode=single")
    source.link_to(split)
    split.link_to(use, 0, 0)
    split.link_to(palette, 1)
    palette.link_to(use, 0, 1)
    use.link_to(graph.add("buffersink"))
    graph.configure()
    with av.open(f"file:{path}", "w", "gif") as container:
        stream = container.add_stream("gif", MAX_FPS)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt, codec.time_base = size, "pal8", _CLOCK
        for picture in chain(map(_timed, frames), [None]):
            graph.push(picture)
            for packet in chain.from_iterable(map(stream.encode, _ready(graph))):
                # Only the last frame's length is read from its packet.
                packet.duration = max(2, round(duration / _CLOCK) - (packet.pts or 0))
                container.mux(packet)
        container.mux(stream.encode(None))


def _timed(frame: Frame) -> Any:
    picture = av.VideoFrame.from_ndarray(frame.pixels, "rgb24")
    picture.pts, picture.time_base = round(frame.time_s / _CLOCK), _CLOCK
    return picture


def _ready(graph: Any) -> Iterator[Any]:
    try:
        while True:
            yield graph.pull()
    except (av.BlockingIOError, av.EOFError):
        return
