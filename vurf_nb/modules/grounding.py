"""Finding when something happens."""

from typing import Annotated, Literal

import numpy as np

from vurf_nb.media.interval import Interval
from vurf_nb.media.video import Video
from vurf_nb.models.grounder import Grounder
from vurf_nb.runtime.definition import Setting
from vurf_nb.runtime.registry import module


@module
def ground(
    video: Video,
    query: str,
    occurrence: Literal["best", "first", "last"] = "best",
    *,
    model: Grounder,
    frames: Annotated[int, Setting("ground_frames")],
) -> Interval:
    """The interval in which the event `query` happens."""
    times = np.array(video.sample_times(min(frames, max(8, int(video.duration * 2.5)))))
    images = model.embed_images([frame.pixels for frame in video.frames(times.tolist(), 320)])
    scores = images @ model.embed_texts([query])[0]
    scores = (scores - scores.min()) / (np.ptp(scores) or 1)
    low = high = int(scores.argmax())
    while low and scores[low - 1] > 0.6:
        low -= 1
    while high + 1 < len(scores) and scores[high + 1] > 0.6:
        high += 1
    edges = [video.start_s, *((times[1:] + times[:-1]) / 2).tolist(), video.end_s]
    curve = tuple(zip(times.tolist(), scores.tolist(), strict=True))
    return Interval(edges[low], edges[high + 1], video.source.key, 0.5, curve=curve)
