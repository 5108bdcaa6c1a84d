"""POSE and CLASSIFY."""

from collections.abc import Sequence
from typing import Annotated

from vurf_nb.errors import VurfError
from vurf_nb.media.poses import Poses
from vurf_nb.media.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detector
from vurf_nb.models.grounder import Grounder
from vurf_nb.models.pose import PoseModel
from vurf_nb.modules.posture.estimating import estimate
from vurf_nb.modules.tracking.following import follow
from vurf_nb.modules.tracking.query import read_queries
from vurf_nb.runtime.definition import Setting
from vurf_nb.runtime.registry import module
from vurf_nb.support.events import note


@module(aliases=["POSE_DETECT"])
def pose(
    video: Video,
    track: Tracks | None = None,
    *,
    model: PoseModel,
    detector: Detector,
    grounder: Grounder,
    fps: Annotated[float, Setting("track_fps")],
) -> Poses:
    """Body keypoints over time for each person, or for those in `track`."""
    if track is None:
        people = read_queries("person", getattr(detector, "classes", None))
        tracks = follow(video, people, detector, grounder, fps)
    elif track.source != video.source.key:
        raise VurfError("This track is from another video. TRACK the video that POSE is given.")
    else:
        tracks = list(track)
    found = estimate(video, tracks, model)
    if not tracks:
        note("No person was found, so there are no poses.")
    elif missed := len(tracks) - len(found):
        note(f"{missed} of {len(tracks)} tracks gave no keypoints: too small, hidden or no person.")
    return Poses(tuple(found), video.source.key, video)


@module
def classify(pose: Poses, labels: Sequence[str] | None = None, *, grounder: Grounder) -> str:
    """The posture: standing, sitting, lying, bending, walking or falling, or one of `labels`."""
    raise NotImplementedError
