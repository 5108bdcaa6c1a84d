"""Chooses among a file's picture and sound streams as a person would."""

from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import av

from vurf_nb.errors import VideoError
from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import AudioTrack
from vurf_nb.media.decoding.sound import is_audible
from vurf_nb.media.frames import check_size

_COMPARED_PACKETS = 3000


def picture_stream(container: Any, path: Path, name: str) -> Any:
    """The largest moving picture: not cover art, a still, thumbnails or a small preview."""
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    if not streams:
        holds = "audio only" if container.streams.audio else "no video"
        raise VideoError(f"{name} holds {holds}. Give a file with a picture.")
    readable = [stream for stream in streams if stream.codec_context]
    if not readable:
        raise VideoError(f"{name} uses a codec that cannot be read. Convert it to H.264.")
    films = _films(path, readable) if len(readable) > 1 else readable
    stream = max(films, key=lambda s: (s.codec_context.width * s.codec_context.height, _default(s)))
    size = stream.codec_context.width, stream.codec_context.height
    check_size(size, name)
    if not all(size):  # FFmpeg forgets a size that is over its limit.
        raise VideoError(f"{name} is damaged, or is over the limit of 8192 x 8192 pixels a frame.")
    return stream


def audio_tracks(container: Any, path: Path) -> tuple[AudioTrack, ...]:
    """All of them, led by the default one or, if that is silent, the first that is not."""
    streams = [s for s in container.streams.audio if s.codec_context and s.codec_context.channels]
    streams.sort(key=_default, reverse=True)
    if len(streams) > 1:
        heard = next((stream for stream in streams if is_audible(path, stream.index)), streams[0])
        streams.sort(key=lambda stream: stream is not heard)
    return tuple(
        AudioTrack(s.index, min(2, s.codec_context.channels), _language(s)) for s in streams
    )


def _films(path: Path, streams: list[Any]) -> list[Any]:
    """Those that last about as long as any, and move. Headers often do not count frames."""
    times_s: dict[int, list[float]] = defaultdict(list)
    with open_container(path) as container:
        same = [container.streams[stream.index] for stream in streams]
        for packet in islice(packets(container, *same), _COMPARED_PACKETS):
            ticks = packet.dts if packet.pts is None else packet.pts
            times_s[packet.stream_index].append((ticks or 0) * float(packet.time_base))
    most = max(map(len, times_s.values()), default=0)
    moving = {index: max(t) - min(t) for index, t in times_s.items() if len(t) > most / 10}
    longest_s = max(moving.values(), default=0)
    return [s for s in streams if moving.get(s.index, -1) >= longest_s / 2] or streams


def _default(stream: Any) -> bool:
    return bool(stream.disposition & av.stream.Disposition.default)


def _language(stream: Any) -> str:
    code = stream.language or ""
    return code if len(code) == 3 and code.isascii() and code.isalpha() else ""
