import av
import cv2
import numpy as np
import pytest
from PIL import Image

from vurf_nb.media.video import Video


def ramps(low, high):
    """Two frames: a ramp over the lower half of the range, then one over all of it."""
    rows = [np.linspace(low, top, 64) for top in ((low + high) / 2, high)]
    return np.repeat(np.uint16(rows)[:, None], 16, axis=1)


def as_folder(frames, folder, suffix=".tiff"):
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(folder / f"{number}{suffix}")
    return folder


def as_pages(frames, folder):
    first, *rest = map(Image.fromarray, frames)
    first.save(folder / "stack.tiff", save_all=True, append_images=rest)
    return folder / "stack.tiff"


def as_colour(frames, folder):
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"{number}.tiff"), np.dstack([frame] * 3))
    return folder


def as_video(frames, folder):
    with av.open(str(folder / "raw.mkv"), "w") as container:
        stream = container.add_stream("ffv1", 25)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = 64, 16, "gray16le"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "gray16le")))
        container.mux(stream.encode(None))
    return folder / "raw.mkv"


def as_floats(frames, folder):
    return as_folder(np.float32(frames) / 100, folder)


@pytest.mark.parametrize(
    "form", [as_folder, as_pages, as_colour, as_video, as_floats, lambda frames, _: frames]
)
@pytest.mark.parametrize(("low", "high"), [(0, 4095), (7700, 7930)])
def test_a_small_range_is_stretched_alike_in_every_frame(tmp_path, form, low, high):
    frames = ramps(low, high)
    frames[:, 3, 9] = 65535  # A stuck pixel.
    video = Video(form(frames, tmp_path))
    rows = [frame.pixels[8, :, 1] for frame in video.frames([0, 0.04])]
    assert rows[0] == pytest.approx(np.linspace(0, 127, 64), abs=3)
    assert rows[1] == pytest.approx(np.linspace(0, 255, 64), abs=3)


def test_an_ordinary_16_bit_picture_keeps_its_brightness(tmp_path):
    frame = Video(as_folder(ramps(50 * 257, 200 * 257), tmp_path, ".png")).frame_at(0.04)
    assert (frame.min(), frame.max()) == (50, 200)
