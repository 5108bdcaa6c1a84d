"""Moving masks along with the pixels that they cover."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vurf_nb.media.frames import Size, resize, scaled, size_of

_FLOW_SIDE_PX, _LEAST_FLOW_SIDE_PX = 192, 48


class Motion:
    """The optical flow within one part of some frames. `corners` are in masks of `size`."""

    def __init__(self, frames: Sequence[np.ndarray], corners: np.ndarray, size: Size) -> None:
        import cv2

        (left, top), (right, bottom) = corners.tolist()
        self._part, self._size = np.s_[top:bottom, left:right], (right - left, bottom - top)
        low, high = np.rint(corners * size_of(frames[0]) / size).astype(int)
        width, height = scaled(self._size, _FLOW_SIDE_PX / max(self._size))
        small = max(_LEAST_FLOW_SIDE_PX, width), max(_LEAST_FLOW_SIDE_PX, height)
        cuts = (frame[low[1] : high[1], low[0] : high[0]] for frame in frames)
        greys = [resize(cv2.cvtColor(cut, cv2.COLOR_RGB2GRAY), small) for cut in cuts]
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._grid = np.dstack(np.meshgrid(*map(np.arange, self._size))).astype(np.float32)
        self._to_previous = [self._places(later, earlier) for earlier, later in pairwise(greys)]
        self._to_next = [self._places(earlier, later) for earlier, later in pairwise(greys)]

    def blend(
        self, low: int, start: np.ndarray, high: int, end: np.ndarray
    ) -> tuple[list[np.ndarray], float]:
        """Masks for frames `low` to `high`, given those of both, and how well the two agree.

        Each is carried towards the other and fades into it, so no frame sees a jump.
        """
        import cv2

        forward = self._carried(start, self._to_previous[low:high])
        backward = self._carried(end, self._to_next[low:high][::-1])[::-1]
        masks = [start]
        for step in range(1, high - low):
            share = step / (high - low)
            masks.append(mask := np.zeros_like(start))
            mask[self._part] = cv2.addWeighted(forward[step], 1 - share, backward[step], share, 0)
        pair = forward[len(forward) // 2] > 127, backward[len(forward) // 2] > 127
        either = np.logical_or(*pair).sum()
        return [*masks, end], float(np.logical_and(*pair).sum() / either) if either else 1.0

    def _places(self, grey: np.ndarray, other: np.ndarray) -> np.ndarray:
        """For each pixel of one frame, where it is in the other."""
        import cv2

        scale = np.divide(self._size, size_of(grey)).astype(np.float32)
        shifts = cv2.transform(self._flow.calc(grey, other, None), np.diag(scale))
        return self._grid + cv2.resize(shifts, self._size)

    def _carried(self, mask: np.ndarray, steps: Sequence[np.ndarray]) -> list[np.ndarray]:
        import cv2

        masks, edge = [mask[self._part]], cv2.BORDER_REPLICATE
        origins = self._grid
        for places in steps:
            # The way back is what is resampled at each step. The mask itself would blur.
            origins = cv2.remap(origins, places, None, cv2.INTER_LINEAR, borderMode=edge)
            masks.append(cv2.remap(masks[0], origins, None, cv2.INTER_LINEAR, borderMode=edge))
        return masks
