"""Which parts of a clip were muted, and which words go with them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from vurf_nb.media.placement import Showing, showings
from vurf_nb.media.values.transcript import Cue
from vurf_nb.media.video import Video

_OVERLAP_S = 0.02  # Neighbouring cues share an edge, give or take rounding.


def inner_clips(video: Video) -> Iterator[tuple[Video, Showing]]:
    """Each clip that `video` is made of, at any depth, and how its source shows in `video`'s."""
    for showing in showings(video.source, video.start_s, video.end_s):
        if showing.path:
            yield cast(Video, showing.path[0].clip), showing


def silences(video: Video, whole_clips: bool) -> list[tuple[float, float]]:
    """In the source's time. `whole_clips` counts those that have no sound left at all."""
    own = Showing(video.source, video.start_s, video.end_s)
    spans = []
    for clip, showing in [(video, own), *inner_clips(video)]:
        all_of_it = [(clip.start_s, clip.end_s)] * (whole_clips and clip._edits.mute)
        spans += [showing.outer_span(*span) for span in (*clip._edits.silences, *all_of_it)]
    return [(start_s, end_s) for start_s, end_s in spans if end_s > start_s]


def outside(cues: Iterable[Cue], spans: Sequence[tuple[float, float]]) -> list[Cue]:
    """The cues that no span touches. Words have no exact times, so a cue goes as a whole."""

    def touches(cue: Cue, start_s: float, end_s: float) -> bool:
        if cue.start_s is None or cue.end_s is None:
            return True
        return cue.start_s < end_s - _OVERLAP_S and cue.end_s > start_s + _OVERLAP_S

    return [cue for cue in cues if not any(touches(cue, *span) for span in spans)]
