"""What is done to each frame of a video."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vurf_nb.media.backdrop import Backdrop
from vurf_nb.media.crop import Crop, cut_out
from vurf_nb.media.frames import Size, limited, scaled
from vurf_nb.media.tracks import Box
from vurf_nb.support.codec import digest, storable

_BACKDROP_WORDS = {"blur": "background blurred", "grey": "background grey"}


@storable
@dataclass(frozen=True, eq=False)
class Edits:
    """All are placed in source pixels, so the crop can always be done first.

    In each method `whole` is the source's size.
    """

    crop: Crop | None = None
    backdrops: tuple[Backdrop, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.crop or self.backdrops)

    @cached_property
    def key(self) -> str:
        return digest(self.crop, self.backdrops)

    def words(self) -> list[str]:
        return ["cropped"] * bool(self.crop) + [_BACKDROP_WORDS[b.style] for b in self.backdrops]

    def size(self, whole: Size) -> Size:
        return self.crop.size if self.crop else whole

    def region_at(self, time_s: float, whole: Size) -> Box:
        return self.crop.box_at(time_s) if self.crop else (0, 0, *whole)

    def source_size(self, whole: Size, max_side: int | None) -> Size:
        """The size to decode at, for edited frames within `max_side`."""
        if self.crop and max_side:
            # Twice what the widest view needs keeps detail for when the crop closes in.
            return scaled(whole, min(1, 2 * max_side / max(self.crop.size)))
        return limited(whole, max_side)

    def apply(
        self, pixels: np.ndarray, time_s: float, whole: Size, max_side: int | None
    ) -> np.ndarray:
        region = self.region_at(time_s, whole)
        if self.crop:
            pixels = cut_out(pixels, whole, region, limited(self.crop.size, max_side))
        for backdrop in self.backdrops:
            pixels = backdrop.apply(pixels, time_s, region)
        return pixels
