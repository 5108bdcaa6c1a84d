"""Dense optical flow between two frames, to carry boxes from one to the other."""

from functools import cached_property

import numpy as np

from vurf_nb.media.frames import Size, limited, resize, size_of

_SIDE_PX, _LEAST_SIDE_PX = 480, 48
_THUMBNAIL = (32, 18)
_CUT_CORRELATION, _CUT_CHANGE = 0.3, 20
_PROBES = np.stack(np.meshgrid(*[np.linspace(0.25, 0.75, 5)] * 2), axis=-1).reshape(-1, 2)
_SURROUNDINGS, _CLOSE_UP_PX = 0.3, 256  # The first is a share of the box, on each side.
_LEAST_OWN_PX, _LEAST_OWN_SHARE = 0.5, 0.1
_UNLIKE = 3  # Times as far from the surroundings' flow as they are themselves.


def small_grey(pixels: np.ndarray) -> np.ndarray:
    import cv2

    width, height = limited(size_of(pixels), _SIDE_PX)
    size = max(_LEAST_SIDE_PX, width), max(_LEAST_SIDE_PX, height)
    return resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), size)


class Flow:
    """Boxes are in a picture of `size`. Each direction is computed only if it is needed."""

    def __init__(self, before: np.ndarray, after: np.ndarray, size: Size) -> None:
        self._greys, self._fields = (before, after), dict[bool, np.ndarray]()
        self._scale = np.divide(size_of(before), size)

    @cached_property
    def is_cut(self) -> bool:
        one, other = (resize(grey, _THUMBNAIL).astype(float) for grey in self._greys)
        if np.abs(one - other).mean() < _CUT_CHANGE:
            return False
        one, other = one - one.mean(), other - other.mean()
        return bool((one * other).mean() <= _CUT_CORRELATION * one.std() * other.std())

    def shifts(self, boxes: np.ndarray, forward: bool) -> np.ndarray:
        """How far the middle of each box moves, as the median over some points."""
        if not len(boxes):
            return np.empty((0, 2))
        field, corners = self._field(forward), boxes.reshape(-1, 2, 2) * self._scale
        # Of a box that reaches past the picture, only what shows has any flow.
        corners = corners.clip(0, np.subtract(size_of(field), 1))
        points = (corners[:, :1] + _PROBES * np.diff(corners, axis=1)).astype(int)
        return np.median(field[points[..., 1], points[..., 0]], axis=1) / self._scale

    def _field(self, forward: bool) -> np.ndarray:
        if forward not in self._fields:
            self._fields[forward] = _dense_flow(*self._greys[:: 1 if forward else -1])
        return self._fields[forward]


def foreground_shift(before: np.ndarray, after: np.ndarray, box: np.ndarray) -> np.ndarray | None:
    """The shift of what moves unlike the box's surroundings, if enough in the box does.

    It is measured in a close-up, since the flow of a whole frame smooths a small thing away.
    """
    corners = box.reshape(2, 2)
    reach = _SURROUNDINGS * np.diff(corners, axis=0) * [[-1], [1]]
    low, high = (corners + reach).clip(0, size_of(before)).astype(int)
    if (high - low).min() < 2:
        return None
    window, zoom = np.s_[low[1] : high[1], low[0] : high[0]], _CLOSE_UP_PX / (high - low)
    field = _dense_flow(*(resize(g[window], (_CLOSE_UP_PX,) * 2) for g in (before, after)))
    (left, top), (right, bottom) = ((corners - low) * zoom).clip(0).astype(int)
    inside = np.zeros(field.shape[:2], bool)
    inside[top:bottom, left:right] = True
    shifts, inside = field[::4, ::4] / zoom, inside[::4, ::4]
    if inside.all() or not inside.any():
        return None
    unlike = np.linalg.norm(shifts - np.median(shifts[~inside], axis=0), axis=-1)
    own = inside & (unlike > max(_LEAST_OWN_PX, _UNLIKE * np.median(unlike[~inside])))
    return np.median(shifts[own], axis=0) if own.sum() >= _LEAST_OWN_SHARE * inside.sum() else None


def _dense_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST).calc(before, after, None)
