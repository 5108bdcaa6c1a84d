"""The words of a file's subtitle track."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av

from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.subtitles import plain_text
from vurf_nb.media.transcript import Cue


def read_cues(path: Path, layout: Layout) -> list[Cue]:
    """From the best track that holds text. Tracks of pictures, as on DVDs, give nothing."""
    with open_container(path) as container:
        streams = sorted((s for s in container.streams.subtitles if s.codec_context), key=_rank)
        cues: dict[int, list[Cue]] = {stream.index: [] for stream in streams}
        for packet in packets(container, *streams) if streams else ():
            cues[packet.stream_index].extend(_cues(packet, layout.origin_s))
    return next(filter(None, cues.values()), [])


def _rank(stream: Any) -> tuple[bool, bool]:
    # A forced track holds only the few lines that are in a foreign language.
    flags = stream.disposition
    return bool(flags & flags.forced), not flags & flags.default


def _cues(packet: Any, origin_s: float) -> Iterator[Cue]:
    if packet.pts is None:
        return
    start_s = float(packet.pts * packet.time_base) - origin_s
    end_s = start_s + float((packet.duration or 0) * packet.time_base)
    with suppress(av.FFmpegError):
        for subtitle in packet.decode():
            # FFmpeg turns every text format into an ASS event, whose ninth field is the text.
            event = getattr(subtitle, "ass", b"").decode(errors="replace")
            if end_s > 0 and (text := plain_text(event.split(",", 8)[-1])):
                yield Cue(text, max(0, start_s), end_s)
