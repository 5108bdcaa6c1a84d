"""CROP, BGBLUR, COLORPOP and CONCAT. Each gives a new clip, and writes no file."""

from typing import Literal

from vurf_nb.media.backdrop import Backdrop
from vurf_nb.media.sources.joined import join
from vurf_nb.media.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.models.masks import MaskModel
from vurf_nb.modules.editing.framing import follow
from vurf_nb.modules.editing.outlining import outline
from vurf_nb.modules.editing.subjects import subjects
from vurf_nb.runtime.registry import module
from vurf_nb.support.events import attach


@module
def crop(video: Video, track: Tracks) -> Video:
    """A clip that follows the tracked objects, panning and zooming smoothly."""
    meanwhile = "the view stays near where it was last or is next seen"
    return video._cropped(follow(video, subjects(video, track, meanwhile)))


@module
def bgblur(video: Video, track: Tracks, *, model: MaskModel) -> Video:
    """A clip with everything blurred but the tracked objects."""
    return _set_off(video, subjects(video, track, "the whole frame is blurred"), "blur", model)


@module(aliases=["COLOURPOP"])
def colorpop(video: Video, track: Tracks, *, model: MaskModel) -> Video:
    """A clip with everything grey but the tracked objects."""
    return _set_off(video, subjects(video, track, "the whole frame is grey"), "grey", model)


@module
def concat(video1: Video, video2: Video) -> Video:
    """One clip after the other.

    It has the size of the larger; a clip of another shape gets black bars. Each keeps its own
    frame rate and sound.
    """
    return Video(join([video1, video2]))


def _set_off(
    video: Video, tracks: Tracks, style: Literal["blur", "grey"], model: MaskModel
) -> Video:
    attach(masks := outline(video, tracks, model))
    return video._with_backdrop(Backdrop(style, masks))
