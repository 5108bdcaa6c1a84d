"""Real files from phones, browsers and broadcasts, against the true figures listed with them."""

import csv

import av
import numpy as np
import pytest

import vurf_nb as vurf
from vurf_nb.media.encoding.preview import preview
from vurf_nb.media.video import Video
from vurf_nb.models.detector import Detection
from vurf_nb.settings import resolve

pytestmark = pytest.mark.filterwarnings("error::vurf_nb.errors.VurfWarning")

FILES = [
    "phone_hdr_rotated_editlist.mp4", "phone_two_video_tracks.mp4", "hdr10_av1.mp4",
    "odd_dimensions_vp9.webm", "vp9_10bit.webm", "mpeg4.avi", "nonzero_start.ts", "fragmented.mp4",
    "animated.gif",
]  # fmt: skip


@pytest.fixture
def truth(data):
    with (data / "formats" / "SOURCES.tsv").open() as table:
        rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    assert sorted(rows) == sorted(FILES)
    return rows


@pytest.mark.parametrize("name", FILES)
def test_size_times_and_every_frame(data, truth, name):
    video, row = Video(data / "formats" / name), truth[name]
    last_s = float(row["last_pts_s"]) - float(row["first_pts_s"])
    assert "{}x{}".format(*video.size) == row["displayed_size"]
    assert last_s < video.duration <= last_s + 0.101
    frames = list(video._play(64))
    times = [frame.time_s for frame in frames]
    assert (len(times), times) == (int(row["decoded_frames"]), sorted(times))
    assert (times[0], times[-1]) == pytest.approx((0, last_s), abs=0.002)
    for frame in video.frames([times[len(times) // 3], video.duration], 64):
        played = frames[np.searchsorted(times, frame.time_s, "right") - 1]
        assert np.array_equal(frame.pixels, played.pixels)


@pytest.mark.parametrize("name", FILES)
def test_preview_and_saved_file_are_what_browsers_play(data, tmp_path, name):
    clip = Video(data / "formats" / name).trim(0.1, 0.3)
    (tmp_path / "preview.mp4").write_bytes(preview(clip, resolve().store).data)
    for path in (clip.save(tmp_path / "saved.mp4"), tmp_path / "preview.mp4"):
        with av.open(str(path)) as container:
            codec = container.streams.video[0].codec_context
            assert (codec.name, codec.pix_fmt, codec.color_trc) == ("h264", "yuv420p", 1)
            assert codec.width % 2 == codec.height % 2 == 0
            assert codec.width / codec.height == pytest.approx(np.divide(*clip.size), rel=0.02)
        assert Video(path).duration == pytest.approx(0.2, abs=0.002)
    width, height = clip.size
    saved = Video(tmp_path / "saved.mp4").frame_at(0)[:height, :width]
    assert np.abs(saved.astype(int) - clip.frame_at(0)).mean() < 6


@pytest.mark.parametrize(
    "name", ["phone_hdr_rotated_editlist.mp4", "hdr10_av1.mp4", "vp9_10bit.webm"]
)
def test_hdr_is_not_washed_out(data, name):
    path = data / "formats" / name
    with av.open(str(path)) as container:
        unmapped = next(f for f in container.decode(video=0) if f.time >= 0.5).to_ndarray(
            format="rgb24"
        )
    assert Video(path).frame_at(0.52).std() > 1.15 * unmapped.std()


@pytest.mark.parametrize("name", ["phone_hdr_rotated_editlist.mp4", "phone_two_video_tracks.mp4"])
def test_the_sky_is_at_the_top(data, name):
    top, *_, bottom = np.array_split(Video(data / "formats" / name).frame_at(0), 6)
    assert top.mean() > bottom.mean() + 30


class MiddleDetector:
    """Sees a dog in the middle half of every image."""

    def detect(self, image, labels):
        box = np.array([0.25, 0.25, 0.75, 0.75]) * np.tile(image.shape[1::-1], 2)
        return [Detection("dog", 0.99, tuple(box))]


@pytest.mark.parametrize("name", FILES)
def test_tracks_are_in_displayed_pixels_up_to_the_last_frame(data, name):
    video = Video(data / "formats" / name)
    clip = video.trim(video.duration - 0.7)
    program = 'DOG=TRACK(video=VIDEO,query="dog")\nCLOSE=CROP(video=VIDEO,track=DOG)'
    run = vurf.Session(detector=MiddleDetector()).run(program, clip)
    (box,) = filter(None, (dog.box_at(video.duration - 0.01) for dog in run.steps[0].value))
    shares = np.divide(box, video.size * 2)
    assert shares == pytest.approx([0.25, 0.25, 0.75, 0.75], abs=0.06)
    assert np.divide(run.answer.size, video.size) == pytest.approx([0.6, 0.6], abs=0.2)
