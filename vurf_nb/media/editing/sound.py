"""Edits of sound, which comes as blocks of channels x samples."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

import numpy as np

Blocks = Iterable[np.ndarray]

_BLOCK = 1 << 14
_FADE_S = 0.01  # Outside the silence, so that it starts and ends without a click.
_TAIL_S = 0.2


def silenced(
    blocks: Blocks, spans_s: Sequence[tuple[float, float]], start_s: float, rate: int
) -> Iterator[np.ndarray]:
    """`blocks` begin at `start_s`."""
    done = 0
    for block in blocks:
        first_s, done = start_s + done / rate, done + block.shape[1]
        for from_s, until_s in spans_s:
            if from_s - _FADE_S < start_s + done / rate and until_s + _FADE_S > first_s:
                times_s = first_s + np.arange(block.shape[1]) / rate
                away_s = np.maximum(from_s - times_s, times_s - until_s)
                block = block * np.clip(away_s / _FADE_S, 0, 1).astype(np.float32)
        yield block


def stretched(blocks: Blocks, speed: float, rate: int, channels: int) -> Iterator[np.ndarray]:
    """At another speed and the same pitch, by FFmpeg's atempo. Some silence follows."""
    import av

    layout, graph = ("mono", "stereo")[channels - 1], av.filter.Graph()
    stages = max(1, math.ceil(abs(math.log2(speed))))  # One is good from half to double.
    graph.link_nodes(
        graph.add_abuffer(format="fltp", sample_rate=rate, layout=layout),
        *(graph.add("atempo", str(speed ** (1 / stages))) for _ in range(stages)),
        graph.add("aformat", "fltp"),
        graph.add("abuffersink"),
    ).configure()
    # The filter holds back the last of its input, so silence pushes that out.
    tail = np.zeros((channels, round(_TAIL_S * rate * max(1, speed))), np.float32)
    done = 0
    for block in chain(blocks, [tail]):
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", layout)
        frame.pts, frame.sample_rate, frame.time_base = done, rate, Fraction(1, rate)
        done += block.shape[1]
        graph.push(frame)
        while True:
            try:
                yield graph.pull().to_ndarray()
            except av.BlockingIOError:
                break


def exactly(blocks: Blocks, samples: int, channels: int) -> Iterator[np.ndarray]:
    """So many samples in blocks of one length, cut short or filled up with silence."""
    rest, held = iter(blocks), np.zeros((channels, 0), np.float32)
    for done in range(0, samples, _BLOCK):
        wanted = min(_BLOCK, samples - done)
        while held.shape[1] < wanted:
            held = np.hstack([held, next(rest, np.zeros((channels, wanted), np.float32))])
        yield held[:, :wanted]
        held = held[:, wanted:]


def mixed(
    sounds: Sequence[Blocks], gain: float, samples: int, channels: int
) -> Iterator[np.ndarray]:
    aligned = [exactly(sound, samples, channels) for sound in sounds or [()]]
    return (np.sum(blocks, axis=0) * np.float32(gain) for blocks in zip(*aligned, strict=True))
