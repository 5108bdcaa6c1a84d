"""Optical flow: how boxes and the camera move from one frame to the next."""

from dataclasses import dataclass

import numpy as np

from vurf_nb.modules.tracking.boxes import centre, extent

_ROUND_TRIP_PX = 1.5
_LEAST_POINTS = 3
_PARALLAX_SHARE = 0.4
_CUT_BRIGHTNESS_CHANGE = 20
_CUT_SHARE_FOLLOWED = 0.1


def _grid(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


# Points as shares of a box, from its centre.
_BODY = _grid(np.linspace(-0.25, 0.25, 4), np.linspace(-0.3, 0.3, 4))
# The ground at an object's feet is as far from the camera as it is, so it has the same parallax.
_GROUND = _grid(np.array([-1.1, -0.8, 0.8, 1.1]), np.array([0.45, 0.65]))
_BACKGROUND = _grid(np.linspace(0.05, 0.95, 10), np.linspace(0.05, 0.95, 6))


@dataclass(frozen=True)
class Movement:
    """`boxes` are where the boxes went. `own_shifts` leave out what the camera did to each."""

    boxes: np.ndarray
    own_shifts: np.ndarray
    camera_shift: np.ndarray
    cut: bool


def movement(before: np.ndarray, after: np.ndarray, boxes: np.ndarray) -> Movement:
    """From one grey frame to the next. What cannot be followed has an own shift of NaN."""
    background = _BACKGROUND * before.shape[::-1]
    around = centre(boxes)[:, None] + extent(boxes)[:, None] * np.vstack([_BODY, _GROUND])
    shifts = _shifts(before, after, np.vstack([background, *around]))
    far, near = shifts[: len(background)], shifts[len(background) :].reshape(around.shape)
    outside = ~((background[:, None] > boxes[:, :2]) & (background[:, None] < boxes[:, 2:])).all(-1)
    free = outside.all(-1)
    camera = _median(far[free] if free.mean() > 0.25 else far, np.zeros(2))
    moved, own = boxes.copy(), np.empty((len(boxes), 2))
    for index, (body, ground) in enumerate(zip(*np.split(near, [len(_BODY)], 1), strict=True)):
        shift = _median(body, np.full(2, np.nan))
        own[index] = beyond_parallax(shift, _median(ground, camera))
        moved[index] += np.tile(camera if np.isnan(shift[0]) else shift, 2)
    return Movement(moved, own, camera, _is_cut(before, after, far))


def beyond_parallax(shift: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """A moving camera never shifts a thing quite as it does the ground, so allow for that."""
    own = shift - ground
    length = max(float(np.linalg.norm(own)), 1e-6)
    return own * max(0.0, 1 - _PARALLAX_SHARE * float(np.linalg.norm(ground)) / length)


def _shifts(before: np.ndarray, after: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where each point goes. NaN unless following it back leads to where it began."""
    import cv2

    start = points.astype(np.float32)
    search = {"winSize": (15, 15), "maxLevel": 4}
    there, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, None, **search)
    back, found_back, _ = cv2.calcOpticalFlowPyrLK(after, before, there, None, **search)
    returned = np.linalg.norm(back - start, axis=1) < _ROUND_TRIP_PX
    sound = returned & (found & found_back).ravel().astype(bool)
    return np.where(sound[:, None], there - start, np.nan)


def _median(shifts: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    sound = shifts[~np.isnan(shifts[:, 0])]
    return np.median(sound, axis=0) if len(sound) >= _LEAST_POINTS else otherwise


def _is_cut(before: np.ndarray, after: np.ndarray, background_shifts: np.ndarray) -> bool:
    if np.isfinite(background_shifts[:, 0]).mean() > _CUT_SHARE_FOLLOWED:
        return False
    change = after[::8, ::8].astype(int) - before[::8, ::8]
    return bool(np.abs(change - np.median(change)).mean() > _CUT_BRIGHTNESS_CHANGE)
