"""The words of a file's subtitle track."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from pysubs2 import SSAEvent

from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.subtitles.captions import Caption, spoken_cues, without_markup
from vurf_nb.media.values.transcript import Cue


def read_cues(path: Path, layout: Layout) -> list[Cue]:
    """From the best track that holds text. Tracks of pictures, as on DVDs, give nothing."""
    with open_container(path) as container:
        sounds = container.streams.audio
        # A forced track holds only the few lines in a foreign language, so listening gives more.
        streams = [
            stream
            for stream in container.streams.subtitles
            if stream.codec_context and not (sounds and _is_forced(stream))
        ]
        heard = container.streams.best("audio")
        spoken = heard.language if heard is not None else None
        streams.sort(key=lambda stream: _rank(stream, spoken))
        captions: dict[int, list[Caption]] = {stream.index: [] for stream in streams}
        for packet in packets(container, *streams) if streams else ():
            captions[packet.stream_index].extend(_captions(packet, layout.origin_s))
    return next(filter(None, map(spoken_cues, captions.values())), [])


def _is_forced(stream: Any) -> bool:
    titles = (stream.metadata.get(key, "") for key in ("title", "name", "handler_name"))
    return (
        bool(stream.disposition & stream.disposition.forced) or "forced" in " ".join(titles).lower()
    )


def _rank(stream: Any, spoken_language: str | None) -> tuple[bool, ...]:
    flags = stream.disposition
    translated = spoken_language not in (None, "und") and stream.language != spoken_language
    return _is_forced(stream), bool(flags & flags.comment), translated, not flags & flags.default


def _captions(packet: Any, origin_s: float) -> Iterator[Caption]:
    if packet.pts is None:
        return
    start_s = float(packet.pts * packet.time_base) - origin_s
    end_s = start_s + float((packet.duration or 0) * packet.time_base)
    if end_s > 0:
        times_s = round(max(0, start_s), 6), round(end_s, 6)
        yield from (Caption(text, *times_s) for text in _texts(packet))


def _texts(packet: Any) -> Iterator[str]:
    # FFmpeg's decoders give ASS, which loses backslashes and brackets, so text is read as stored.
    stored, codec = bytes(packet), packet.stream.codec_context.name
    if codec == "mov_text":  # Two bytes of length, the text, and then its styles.
        stored = stored[2 : 2 + int.from_bytes(stored[:2])]
    if codec in ("mov_text", "srt", "subrip", "webvtt", "text"):
        yield without_markup(stored.decode(errors="replace"))
        return
    with suppress(av.FFmpegError):
        for subtitle in packet.decode():
            fields = getattr(subtitle, "ass", b"").decode(errors="replace").split(",", 8)
            if (event := SSAEvent(text=fields[-1])).is_text:
                yield event.plaintext
