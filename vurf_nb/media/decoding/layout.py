"""What probing a file finds out, so that it need be done only once."""

from dataclasses import dataclass

from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True)
class Layout:
    """`origin_s` is the file's own time for its first frame, which becomes time 0.

    To stand upright, a frame is transposed and then flipped, as the three flags say.
    """

    stream: int
    origin_s: float
    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False
    audio_stream: int | None = None
    audio_channels: int = 0
    cut_off: bool = False
