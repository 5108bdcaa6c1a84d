"""Which pixels belong to the chosen objects, over time."""

import io
from dataclasses import dataclass, field

import numpy as np

from vurf_nb.media.frames import TIME_SLACK_S, Size, size_of
from vurf_nb.support.codec import storable


@storable
@dataclass(frozen=True, eq=False)
class Masks:
    """`pngs[i]` holds from `times_s[i]` until the next; it is empty while nothing is in view.

    Each is a small grey picture of the whole source frame, white on the objects. `size` is the
    source's own.
    """

    query: str
    size: Size
    times_s: np.ndarray = field(repr=False)
    pngs: tuple[bytes, ...] = field(repr=False)
    source: str = field(repr=False)

    def alpha_at(self, time_s: float) -> np.ndarray | None:
        """The mask on show at a source time, from 0 to 255; None while nothing is in view."""
        from PIL import Image  # OpenCV reads no PNG if decord, with its own zlib, loaded first.

        index = np.searchsorted(self.times_s, time_s + TIME_SLACK_S, "right") - 1
        png = self.pngs[max(0, int(index))]
        return np.array(Image.open(io.BytesIO(png))) if png else None

    def outlines_at(self, time_s: float) -> list[list[list[int]]]:
        """Polygons of [x, y] in source pixels. Holes are among them, so fill by even-odd."""
        import cv2

        if (alpha := self.alpha_at(time_s)) is None:
            return []
        inside = (alpha > 127).astype(np.uint8)
        contours, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        scale = np.divide(self.size, size_of(alpha))
        corners = (cv2.approxPolyDP(contour, 1, closed=True)[:, 0] for contour in contours)
        return [np.rint((c + 0.5) * scale).astype(int).tolist() for c in corners if len(c) > 2]


def packed(alpha: np.ndarray) -> bytes:
    """A mask as `Masks` holds it."""
    from PIL import Image

    if not alpha.any():
        return b""
    Image.fromarray(alpha).save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()
