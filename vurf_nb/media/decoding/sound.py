"""A file's sound, laid out by its timestamps so that it stays in step with the picture."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import numpy as np

from vurf_nb.media.decoding import timestamps
from vurf_nb.media.decoding.container import open_container, packets
from vurf_nb.media.decoding.layout import AudioTrack, Layout
from vurf_nb.media.sources.base import silence

_RUN_UP_S = 1.0  # Audio decoders need some packets before their output is right.
_DRIFT_S = 0.02  # Timestamps are rounded; only a larger step is a real gap or overlap.
_QUIETEST_HEARD = 0.005  # Of full scale: -46 dB.
_PHASE_MEMORY_S = 0.5

_Blocks = Iterator[tuple[float | None, np.ndarray]]


def read_sound(
    path: Path,
    layout: Layout,
    track: AudioTrack,
    start_s: float,
    end_s: float,
    rate: int,
    channels: int,
) -> Iterator[np.ndarray]:
    done, total = 0, round((end_s - start_s) * rate)
    with open_container(path) as container:
        found = _packets_from(container, layout, track, start_s - _RUN_UP_S)
        blocks = _blocks(found, rate, max(channels, track.channels))
        for time_s, block in _mixed_down(blocks, rate) if channels < track.channels else blocks:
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


def is_audible(path: Path, stream: int) -> bool:
    with open_container(path) as container:
        blocks = _blocks(packets(container, container.streams[stream]), 16_000, 2)
        return any(np.abs(block).max(initial=0) > _QUIETEST_HEARD for _, block in blocks)


def _packets_from(
    container: Any, layout: Layout, track: AudioTrack, from_s: float
) -> Iterator[Any]:
    sound, picture = container.streams[track.stream], container.streams[layout.stream]
    if layout.splices:  # The picture's packets tell which part the sound belongs to.
        tick = (layout.origin_s + from_s) / timestamps.tick_s(picture, layout)
        timestamps.seek_by_byte(container, layout, tick, after=-np.inf)
        both = timestamps.stamped(packets(container, sound, picture), picture, layout)
        return (packet for packet in both if packet.stream_index == track.stream)
    if from_s > 0:
        with suppress(av.FFmpegError):
            container.seek(int((layout.origin_s + from_s) * av.time_base))
    return packets(container, sound)


def _mixed_down(blocks: _Blocks, rate: int) -> _Blocks:
    """Stereo as mono. A miswired microphone inverts one channel, and the plain sum is silence."""
    energies = np.zeros(2)
    for time_s, (left, right) in blocks:
        mixes = np.stack([left + right, left - right]) / 2
        fading = np.exp(-len(left) / rate / _PHASE_MEMORY_S)
        energies = energies * fading + np.square(mixes).sum(axis=1)
        yield time_s, mixes[1:] if energies[1] > 4 * energies[0] else mixes[:1]


def _blocks(found: Iterable[Any], rate: int, channels: int) -> _Blocks:
    resampler: Any = None
    shape = None
    for packet in found:
        with suppress(av.FFmpegError):  # A damaged packet becomes a moment of silence.
            for frame in packet.decode():
                # A broadcast can change from stereo to surround part-way through.
                if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
                    resampler = av.AudioResampler("fltp", ("mono", "stereo")[channels - 1], rate)
                yield from ((out.time, out.to_ndarray()) for out in resampler.resample(frame))
    if resampler:
        yield from ((out.time, out.to_ndarray()) for out in resampler.resample(None))
