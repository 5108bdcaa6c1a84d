"""Embedding a video's frames, except those that are stored or in which nothing has changed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from vurf_nb.media.frames import Frame, resize
from vurf_nb.media.video import Video
from vurf_nb.models.features.blocks import BLOCK_MS, merged, quantized, vectors_of
from vurf_nb.models.features.database import IndexUnusableError, open_features
from vurf_nb.models.grounder import Grounder
from vurf_nb.settings import current
from vurf_nb.support.codec import digest
from vurf_nb.support.events import note, progress
from vurf_nb.support.store import reading_cache

STEP_S = 1.0

_SHORT_CLIP_FRAMES = 16
_FRAME_SIDE = 512
# A cell is a quarter of one of SigLIP's patches. Averaging over it takes out sensor and codec
# noise, while a thing that the model could see moves some cell by far more than these grey levels.
_CELLS, _UNCHANGED_LEVELS = (28, 28), 6


def scan_times(video: Video) -> list[float]:
    """The source times that search indexes: one a second, and more in a clip of a few seconds."""
    short = video.duration <= _SHORT_CLIP_FRAMES * STEP_S
    return video.sample_times(_SHORT_CLIP_FRAMES) if short else video.grid_times(STEP_S)


def frame_features(video: Video, model: Grounder, times_s: Sequence[float]) -> np.ndarray:
    """A row of unit length for each source time. New ones are stored as they are made."""
    key, wanted = features_key(video), times_in_ms(video, times_s)
    cache_path, parts = current().cache_path, []
    with suppress(IndexUnusableError), open_features(cache_path, model) as database:
        if reading_cache():
            parts = database.read(key, min(wanted) // BLOCK_MS, max(wanted) // BLOCK_MS)
    known = {time_ms for part in parts for time_ms in part["time_ms"].tolist()}
    missing = {ms: time_s for ms, time_s in zip(wanted, times_s, strict=True) if ms not in known}
    for block in embed_blocks(video, model, sorted(missing.values())):
        parts.append(block)
        try:
            with open_features(cache_path, model) as database:
                database.add(key, block)
        except IndexUnusableError as error:
            note(f"Frame features are not being kept. {error}")
    records = merged(*parts)
    return vectors_of(records[np.searchsorted(records["time_ms"], wanted)])


def embed_blocks(video: Video, model: Grounder, times_s: Sequence[float]) -> Iterator[np.ndarray]:
    """The records of the frames at these ascending source times, a block at a time."""
    times_ms = times_in_ms(video, times_s)
    rows = dict[int, int]()  # For each time in the block, the row of the frame that stands for it.

    def changed(block: Iterable[tuple[int, Frame]]) -> Iterator[np.ndarray]:
        embedded, row = None, -1
        for done, frame in block:
            progress(f"Looking through {video.name}", done, len(times_s))
            cells = resize(frame.pixels, _CELLS).astype(np.int16)
            # Against the last frame embedded, not the last one seen, so that slow change adds up.
            if embedded is None or np.abs(cells - embedded).max() > _UNCHANGED_LEVELS:
                embedded, row = cells, row + 1
                yield frame.pixels
            rows[times_ms[done]] = row

    frames = enumerate(video.frames(times_s, _FRAME_SIDE))
    for _, block in groupby(frames, lambda numbered: times_ms[numbered[0]] // BLOCK_MS):
        rows.clear()
        vectors = _embedded(model, changed(block))
        yield quantized(rows, np.asarray(vectors[list(rows.values())], np.float32))


def _embedded(model: Grounder, images: Iterator[np.ndarray]) -> np.ndarray:
    # The local grounder has a way round the cache of single images, which an index would flood.
    if hasattr(model, "embed_uncached"):
        return np.asarray(model.embed_uncached(images))
    return np.array([model.embed_images([image])[0] for image in images])


def features_key(video: Video) -> str:
    """Equal for all trims of one content with the same edits."""
    return digest(video.source.key, video._edits.key)[:32]


def times_in_ms(video: Video, times_s: Sequence[float]) -> list[int]:
    return [int(video._inside(time_s) * 1000 + 1e-3) for time_s in times_s]
