"""What the grounder sees in a trail's crops."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from vurf_nb.media.video import Video
from vurf_nb.models.grounder import Grounder
from vurf_nb.modules.tracking import boxes as geometry
from vurf_nb.modules.tracking.looks import unit
from vurf_nb.modules.tracking.trail import Trail
from vurf_nb.support.events import progress

CLEAR_LOG_ODDS = 1.5
_CROPS_A_TRAIL = 3
_MAX_SIDE_PX = 1920
_SHARPNESS = 100
"""Turns a difference in similarity into log odds. CLIP and SigLIP both learnt about this scale."""


class Portraits:
    """Embeds each trail once, and only when asked: most queries never load the grounder."""

    def __init__(self, video: Video, grounder: Grounder) -> None:
        self.video, self.grounder = video, grounder
        self._known: dict[Trail, np.ndarray] = {}

    def of(self, trails: Sequence[Trail]) -> np.ndarray:
        """A row of unit length for each trail."""
        wanted = defaultdict(list)
        for trail in dict.fromkeys(trails):
            for time_s in _best_times(trail) if trail not in self._known else ():
                wanted[time_s].append(trail)
        sums: dict[Trail, np.ndarray] = defaultdict(lambda: np.zeros(1))
        times_s = sorted(wanted)
        for done, frame in enumerate(self.video.frames(times_s, _MAX_SIDE_PX) if wanted else ()):
            progress("Looking closer at the tracks", done, len(times_s))
            for trail in wanted[times_s[done]]:
                scale = frame.pixels.shape[1] / trail.picture[0]
                box = trail.boxes_at(np.array([times_s[done]]))[0] * scale
                sums[trail] = (
                    sums[trail] + self.grounder.embed_images([portrait(frame.pixels, box)])[0]
                )
        self._known |= {trail: unit(total) for trail, total in sums.items()}
        return np.array([self._known[trail] for trail in trails])

    def log_odds(
        self, trails: Sequence[Trail], fitting: Sequence[str], rivals: Sequence[str]
    ) -> np.ndarray:
        """For each trail, of the best of the `fitting` phrases against the best of the rivals."""
        logits = phrase_logits(self.grounder, self.of(trails), [*fitting, *rivals])
        return logits[:, : len(fitting)].max(1) - logits[:, len(fitting) :].max(1)


def phrase_logits(grounder: Grounder, images: np.ndarray, phrases: Sequence[str]) -> np.ndarray:
    """For each embedded image, how well each noun phrase fits. Only differences have meaning."""
    texts = [f"a photo of {'an' if p[:1] in 'aeiou' else 'a'} {p}." for p in phrases]
    return _SHARPNESS * images @ grounder.embed_texts(texts).T


def portrait(pixels: np.ndarray, box: np.ndarray) -> np.ndarray:
    """The box on a grey square, so that it is neither stretched nor joined by its neighbours."""
    cut = geometry.crop(pixels, box, margin=0.08)
    spare = max(cut.shape[:2]) - np.array(cut.shape[:2])
    return np.pad(cut, [*((n // 2, n - n // 2) for n in spare), (0, 0)], constant_values=127)


def _best_times(trail: Trail) -> list[float]:
    """From each third of the trail, the keyframe where it is largest, surest and whole."""
    times_s, certainties = np.array(trail.sighted).T
    boxes = trail.boxes_at(times_s)
    whole = [not geometry.edges_touched(box, trail.picture).any() for box in boxes]
    merit = certainties * np.sqrt(geometry.area(boxes)) * np.where(whole, 1, 0.7)
    parts = np.array_split(np.arange(len(times_s)), min(_CROPS_A_TRAIL, len(times_s)))
    return [float(times_s[part[merit[part].argmax()]]) for part in parts]
