"""Telling whether one clip shows anything that another does not."""

from collections.abc import Iterable

from vurf_nb.media.frames import TIME_SLACK_S
from vurf_nb.media.sources.joined import JoinedSource
from vurf_nb.media.video import Video


def covers(video: Video, clip: Video) -> bool:
    """Whether `clip` has the same source and lies within `video`'s range, whatever their edits."""
    return (
        video.source.key == clip.source.key
        and video.start_s - TIME_SLACK_S <= clip.start_s < video.end_s - TIME_SLACK_S
        and clip.end_s <= video.end_s + TIME_SLACK_S
    )


def is_trim_of(clip: Video, video: Video) -> bool:
    return covers(video, clip) and video.window(clip.start_s, clip.end_s) == clip


def is_cut_from(clip: Video, videos: Iterable[Video]) -> bool:
    """Whether `clip` is made of parts of `videos`, with their picture and sound unchanged."""
    available = [part for video in videos for part in parts(video)]
    return all(any(is_trim_of(part, other) for other in available) for part in parts(clip))


def parts(video: Video) -> list[Video]:
    """The clips that `video` was joined from. One that was edited since is a single part."""
    if video.edited or not isinstance(video.source, JoinedSource):
        return [video]
    pieces = video.source.pieces(video.start_s, video.end_s)
    return [part for piece, _ in pieces for part in parts(piece)]
