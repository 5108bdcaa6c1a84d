"""The cuts between a video's shots: changes of colour that stand out from their neighbours.

It is the rule of PySceneDetect's adaptive detector, whose own sums take several times as long.
"""

from collections import deque
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from vurf_nb.media.frames import Frame, resize
from vurf_nb.media.video import Video
from vurf_nb.support.events import progress

_SIDE_PX, _THUMBNAIL = 256, (32, 32)
_SHORTEST_SHOT_S = 0.3
_NEIGHBOURS, _LEAST_CHANGE = 2, 15
# Below its 3, which misses cuts into fast motion. `_is_same_scene` drops what that adds.
_LEAST_RATIO = 2.2
_SAME_SCENE = 0.7


def cut_times_s(video: Video) -> list[float]:
    """The source time at which each shot starts, but for the first."""
    starts_s = [video.start_s]
    for before, after in _jumps(video):
        is_due = after.time_s - starts_s[-1] >= _SHORTEST_SHOT_S
        if is_due and not _is_same_scene(before.pixels, after.pixels):
            starts_s.append(after.time_s)
    return starts_s[1:]


def _jumps(video: Video) -> Iterator[tuple[Frame, Frame]]:
    """The frames on either side of each. A change is the mean difference in HSV."""
    import cv2

    frames, changes = deque[Frame](maxlen=_NEIGHBOURS + 2), deque[float](maxlen=2 * _NEIGHBOURS + 1)
    last = None
    for frame in video._play(_SIDE_PX):
        progress("Finding cuts", frame.time_s - video.start_s, video.duration)
        colours = cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2HSV)
        changes.append(0 if last is None else cv2.norm(colours, last, cv2.NORM_L1) / colours.size)
        frames.append(frame)
        last = colours
        if len(around := list(changes)) == changes.maxlen:
            change = around.pop(_NEIGHBOURS)
            if change >= max(_LEAST_CHANGE, _LEAST_RATIO * fmean(around)):
                yield frames[0], frames[1]


def _is_same_scene(*pictures: np.ndarray) -> bool:
    """A flash or a change of exposure leaves the pixels correlated."""
    before, after = (resize(pixels, _THUMBNAIL) for pixels in pictures)
    if min(before.std(), after.std()) < 1:
        return False
    return bool(np.corrcoef(before.ravel(), after.ravel())[0, 1] > _SAME_SCENE)
