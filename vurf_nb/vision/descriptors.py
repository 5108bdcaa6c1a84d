"""What a subject does round each moment, as rows of numbers. NaN where it cannot be seen.

Neither descriptor depends on the subject's place, its size or which way it faces.
"""

import numpy as np

from vurf_nb.media.editing.drawing import in_frame
from vurf_nb.media.values.poses import KEYPOINTS, PersonPose
from vurf_nb.media.values.tracks import Track
from vurf_nb.media.video import Video
from vurf_nb.support.events import progress
from vurf_nb.vision import boxes as geometry
from vurf_nb.vision.flow import dense_flow, grey

WINDOW_S = 1.5

_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_SIDES = [[KEYPOINTS.index(f"{side}_{joint}") for joint in _JOINTS] for side in ("left", "right")]
_SHOULDER, _HIP = _JOINTS.index("shoulder"), _JOINTS.index("hip")
POSE_WIDTH = 8 * len(_JOINTS)

_FLOW_STEP_S, _FRAME_SIDE_PX, _PATCH_PX, _CELLS, _REACH = 0.125, 640, 64, 4, 0.6
MOTION_WIDTH = 2 * _CELLS**2


def pose_descriptor(person: PersonPose, times_s: np.ndarray) -> np.ndarray:
    """Each joint's mean place and its spread, from the hips, in trunks. The sides are sorted."""
    joints = person.keypoints[:, _SIDES, :2]
    middles = joints.mean(1)
    trunks = np.linalg.norm(middles[:, _SHOULDER] - middles[:, _HIP], axis=1)
    # The median, since a trunk that bends towards the camera looks short.
    places = (joints - middles[:, None, None, _HIP]) / max(np.nanmedian(trunks), 1)
    rows = np.full((len(times_s), POSE_WIDTH), np.nan)
    for row, near in zip(rows, _windows(person.times_s, places, times_s), strict=True):
        if len(near):
            sides = np.concatenate([near.mean(0), 2 * near.std(0)], axis=-1)
            sides[..., 0] = np.abs(sides[..., 0])
            row[:] = np.sort(sides, axis=0).ravel()
    return rows


def motion_descriptor(video: Video, track: Track, times_s: np.ndarray) -> np.ndarray:
    """Level and upright speed in the cells of a square round the track, by optical flow."""
    import cv2

    grid_s = np.array(video.grid_times(max(_FLOW_STEP_S, 1 / video.fps)))
    seen = np.flatnonzero(np.isfinite(track.boxes_at(grid_s)[:, 0]))
    needed = np.union1d(seen, seen[seen > 0] - 1)  # Flow comes from the frame before.
    speeds, before = np.full((len(grid_s), 2, _CELLS, _CELLS), np.nan), None
    for at, frame in zip(needed, video.frames(grid_s[needed], _FRAME_SIDE_PX), strict=True):
        progress("Measuring motion", int(at), len(grid_s))
        after = grey(frame.pixels)
        if before is not None and (box := box_in(video, track, grid_s[at], after)) is not None:
            scale = _PATCH_PX / (2 * _REACH * geometry.extent(box).max())
            shift = _PATCH_PX / 2 - scale * geometry.centre(box)
            affine = np.column_stack([scale * np.eye(2), shift])
            first, second = (
                cv2.warpAffine(cv2.blur(image, (3, 3)), affine, (_PATCH_PX, _PATCH_PX))
                for image in (before, after)
            )
            flow = np.abs(dense_flow(first, second, fine=True)) / _PATCH_PX
            flow /= grid_s[at] - grid_s[at - 1]
            speeds[at] = cv2.resize(flow, (_CELLS,) * 2, interpolation=cv2.INTER_AREA).transpose()
        before = after
    rows = np.full((len(times_s), MOTION_WIDTH), np.nan)
    for row, near in zip(rows, _windows(grid_s, speeds, times_s), strict=True):
        if len(near):
            mean = np.sqrt(near.mean(0))
            row[:] = np.sort([mean, mean[:, ::-1]], axis=0)[:, :, : _CELLS // 2].ravel()
    return rows


def box_in(video: Video, track: Track, time_s: float, pixels: np.ndarray) -> np.ndarray | None:
    """The track's box in the pixels of the frame at that time."""
    if not (box := track.box_at(time_s)):
        return None
    return in_frame(np.reshape(box, (2, 2)), pixels, video.region_at(time_s)).ravel()


def _windows(sampled_s: np.ndarray, samples: np.ndarray, times_s: np.ndarray) -> list[np.ndarray]:
    """For each time, the known samples round it. There are none unless they are a third of all."""
    known = np.isfinite(samples.reshape(len(samples), -1)).all(1)
    edges = np.searchsorted(sampled_s, times_s[:, None] + [-WINDOW_S / 2, WINDOW_S / 2])
    return [samples[a:b][known[a:b] & (3 * known[a:b].sum() >= b - a)] for a, b in edges]
