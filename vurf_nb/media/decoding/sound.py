"""A file's sound, laid out by its timestamps so that it stays in step with the picture."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import numpy as np

from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import Layout
from vurf_nb.media.sources.base import silence

_RUN_UP_S = 1.0  # Audio decoders need some packets before their output is right.
_DRIFT_S = 0.02  # Timestamps are rounded; only a larger step is a real gap or overlap.


def read_sound(
    path: Path, layout: Layout, start_s: float, end_s: float, rate: int, channels: int
) -> Iterator[np.ndarray]:
    done, total = 0, round((end_s - start_s) * rate)
    with open_container(path) as container:
        stream = container.streams[layout.audio_stream]
        if start_s > _RUN_UP_S:
            with suppress(av.FFmpegError):
                from_s = layout.origin_s + start_s - _RUN_UP_S
                container.seek(int(from_s * av.time_base))
        for time_s, block in _blocks(container, stream, rate, channels):
            at = done if time_s is None else round((time_s - layout.origin_s - start_s) * rate)
            if done and abs(at - done) < _DRIFT_S * rate:
                at = done
            yield from silence(min(at, total) - done, channels)
            done = max(done, min(at, total))
            block = block[:, max(0, done - at) :][:, : total - done]
            if block.size:
                yield block
            if (done := done + block.shape[1]) >= total:
                return
    yield from silence(total - done, channels)


def _blocks(
    container: Any, stream: Any, rate: int, channels: int
) -> Iterator[tuple[float | None, np.ndarray]]:
    resampler: Any = None
    shape = None
    for packet in packets(container, stream):
        with suppress(av.FFmpegError):  # A damaged packet becomes a moment of silence.
            for frame in packet.decode():
                # A broadcast can change from stereo to surround part-way through.
                if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
                    resampler = av.AudioResampler("fltp", ("mono", "stereo")[channels - 1], rate)
                yield from ((out.time, out.to_ndarray()) for out in resampler.resample(frame))
    if resampler:
        yield from ((out.time, out.to_ndarray()) for out in resampler.resample(None))
