import random
import struct
import subprocess
import sys
import warnings
from fractions import Fraction

import av
import numpy as np
import pytest

from tests.media.clips import beeps, concatenate, noisy, number_on, remux, shown, write_clip
from vurf_nb.errors import VideoError, VurfWarning
from vurf_nb.media.decoding import frame_cache
from vurf_nb.media.decoding.decoder import Decoder
from vurf_nb.media.video import Video

pytestmark = pytest.mark.filterwarnings("error::vurf_nb.errors.VurfWarning")

KINDS = {
    "h264.mp4": {},
    "h264.MOV": {},
    "h264.mkv": {},
    "h264.ts": {},
    "h264.flv": {},
    "h264.avi": {"codec": "libx264"},
    "bare.h264": {},
    "open_gop.mp4": {"options": {"x264-params": "open-gop=1"}},
    "one_keyframe.mp4": {"options": {"g": "9999"}},
    "hevc.mp4": {"codec": "libx265"},
    "vp8.webm": {"codec": "libvpx"},
    "vp9.webm": {},
    "mp4v.mp4": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mp4v.avi": {"options": {"bf": "2"}},
    "mjpeg.avi": {"codec": "mjpeg"},
    # FFmpeg gives wrong times to frames that are smaller than this format's 2 KB packs.
    "mpeg2.mpg": {"codec": "mpeg2video", "options": {"bf": "2"}, "draw": noisy},
}


def numbers(video, times_s):
    frame_cache.clear()
    return [number_on(frame.pixels) for frame in video.frames(times_s)]


@pytest.mark.parametrize("name", KINDS)
def test_frame_at_is_the_frame_on_show_in_any_order(tmp_path, name):
    video = Video(write_clip(tmp_path / name, 810, fps=30, size=(96, 32), **KINDS[name]))
    assert video.duration == pytest.approx(27, abs=0.002)
    assert video.fps == pytest.approx(30, abs=0.01)
    rng = random.Random(0)
    for number in [809, 0, 1, 11, 12, 13, 2, *rng.sample(range(810), 8)]:
        assert number_on(video.frame_at((number + rng.choice([0, 0.5, 0.95])) / 30)) == number
    for wanted in (range(400, 440), range(3, 810, 7), [5, 5, 370, 371, 790], range(1, 810, 100)):
        assert numbers(video, [number / 30 for number in wanted]) == list(wanted)


def test_skipping_frames_changes_no_pixel(data):
    path = data / "videos" / "shelf_01.mp4"
    with av.open(str(path)) as container:
        every = enumerate(container.decode(video=0))
        plain = {f.time: f.to_ndarray(format="rgb24") for n, f in every if n % 97 == 50}
    assert len(plain) == 12
    assert all(np.array_equal(f.pixels, plain[f.time_s]) for f in Video(path).frames(plain))


def test_a_long_file_is_sampled_without_decoding_it_all(tmp_path, monkeypatch):
    long = remux(write_clip(tmp_path / "a.mp4", 240), tmp_path / "long.mp4", repeats=50)
    fed, decode = [], Decoder._decode
    monkeypatch.setattr(Decoder, "_decode", lambda *args: fed.append(1) or decode(*args))
    video = Video(long)
    assert video.duration == pytest.approx(480)
    times = [*video.sample_times(16), 479.99]
    assert numbers(video, times) == [int(time_s * 25) % 240 for time_s in times]
    assert len(fed) < 30 * len(times)


def test_variable_frame_rate(tmp_path):
    times = [0, 0.04, 0.08, 0.5, 0.54, 1.5, 1.51, 1.52, 2.0, 2.04]
    video = Video(write_clip(tmp_path / "vfr.mkv", times_s=times))
    assert numbers(video, times) == list(range(10))
    assert numbers(video, [0.49, 1.0, 1.49, 1.99]) == [2, 4, 4, 7]


def test_non_square_pixels_are_shown_at_their_width(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    video = Video(write_clip(tmp_path / "wide.mp4", prepare=widen))
    assert video.size == (288, 64)
    assert video.frame_at(1).shape == (64, 288, 3)
    assert number_on(video.frame_at(1)) == 25


def test_frames_that_change_shape_are_not_distorted(tmp_path):
    def part(number, size, pixel_aspect=1):
        def prepare(stream):
            stream.codec_context.sample_aspect_ratio = Fraction(pixel_aspect)

        white = np.full((size[1], size[0], 3), 255, np.uint8)
        path = tmp_path / f"{number}.ts"
        return write_clip(path, 25, size=size, draw=lambda *_: white, prepare=prepare)

    shapes = [((160, 90), 1), ((320, 180), 1), ((90, 160), 1), ((80, 90), 2), ((160, 90), 0.5)]
    parts = [part(number, *shape) for number, shape in enumerate(shapes)]
    video = Video(concatenate(tmp_path / "call.ts", *parts))
    lit = [frame.pixels[..., 1] > 127 for frame in video.frames(np.arange(5) + 0.5)]
    assert [(white.any(0).sum(), white.any(1).sum()) for white in lit] == [
        (160, 90), (160, 90), (51, 90), (160, 90), (80, 90),
    ]  # fmt: skip


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_rotation_and_mirroring_are_applied(tmp_path, degrees, mirrored):
    corner = np.zeros((64, 192, 3), np.uint8)
    corner[:16, :32] = 255
    path = write_clip(
        tmp_path / "turned.mp4",
        3,
        draw=lambda *_: corner,
        prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored),
    )
    upright = np.rot90(corner, degrees // 90)[:, :: -1 if mirrored else 1]
    assert np.array_equal(Video(path).frame_at(0) > 128, upright > 128)


@pytest.mark.parametrize("name", ["long_sound.mp4", "long_sound.mkv"])
def test_sound_that_comes_first_and_lasts_longer_does_not_count(tmp_path, name):
    video = Video(write_clip(tmp_path / name, 50, sound=beeps(5, 1)))
    assert video.duration == pytest.approx(2, abs=0.002)
    assert number_on(video.frame_at(video.duration)) == 49


@pytest.mark.parametrize("count", [1, 3])
def test_a_clip_of_a_moment(tmp_path, count):
    video = Video(write_clip(tmp_path / "short.mp4", count, fps=30))
    assert video.duration == pytest.approx(count / 30)
    assert 1 <= len(video.sample_times(8)) <= count
    assert number_on(video.frame_at(video.duration)) == count - 1


def test_a_stream_copied_cut_starts_at_its_first_shown_frame(tmp_path):
    cut = Video(remux(write_clip(tmp_path / "a.mp4", 100), tmp_path / "cut.mp4", shift_s=-0.8))
    assert cut.duration == pytest.approx(3.2)
    assert numbers(cut, [0, 0.04, 3.2]) == [20, 21, 99]


@pytest.mark.parametrize("stated_ms", [500, 90_000])
def test_timestamps_decide_when_the_header_is_wrong(tmp_path, stated_ms):
    path = write_clip(tmp_path / "wrong.mkv", 100)
    raw = path.read_bytes()
    assert struct.pack(">d", 4000) in raw
    path.write_bytes(raw.replace(struct.pack(">d", 4000), struct.pack(">d", stated_ms)))
    with warnings.catch_warnings(action="ignore"):
        video = Video(path)
    assert video.duration == pytest.approx(4)
    assert number_on(video.frame_at(4)) == 99


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.webm", "cut.avi", "cut.ts"])
def test_a_file_cut_off_gives_what_decodes_with_a_warning(tmp_path, name):
    muxing = {"movflags": "+faststart"} if name.endswith("mp4") else None
    path = write_clip(tmp_path / name, 100, draw=noisy, muxing=muxing)
    length = int(path.stat().st_size * 0.6) | 1  # Cut between two blocks, MPEG-TS is still whole.
    path.write_bytes(path.read_bytes()[:length])
    with pytest.warns(VurfWarning, match="cut off"):
        video = Video(path)
    assert 1.8 < video.duration < 2.7
    assert number_on(video.frame_at(1)) == 25
    # The frames that wait in the decoder behind the torn packet are lost with it: 6 in PyAV 17.
    assert number_on(video.frame_at(video.duration)) == pytest.approx(video.duration * 25, abs=6)
    assert len(shown(video.save(tmp_path / "saved.mp4"))) > 45


def test_a_file_cut_off_before_its_index_is_refused(tmp_path):
    path = write_clip(tmp_path / "cut.mp4", draw=noisy)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * 0.6)])
    with pytest.raises(VideoError, match="cut off or damaged"):
        Video(path)


def test_damage_in_the_middle_is_passed_with_a_warning(tmp_path):
    path = write_clip(tmp_path / "holed.mp4", 100, draw=noisy)
    raw = bytearray(path.read_bytes())
    raw[len(raw) // 2 : len(raw) // 2 + 8000] = b"\xff" * 8000
    path.write_bytes(raw)
    with pytest.warns(VurfWarning, match="damaged"):
        found = numbers(Video(path), np.arange(100) / 25)
    assert found[:30] == list(range(30))
    assert found[-20:] == list(range(80, 100))


def test_frames_over_the_limit_are_refused_before_they_are_decoded(tmp_path):
    path = tmp_path / "huge.y4m"
    path.write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1 Ip A1:1 C420\nFRAME\n" + bytes(1000))
    with pytest.raises(VideoError, match="8192 x 8192"):
        Video(path)


@pytest.mark.parametrize(("transfer", "white"), [(16, 0.58), (18, 0.75)])
def test_hdr_keeps_its_contrast(tmp_path, transfer, white):
    def tag(stream):
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9

    levels = np.repeat(np.uint8([255 * 0.1, 255 * white]), 96)
    picture = np.tile(levels[None, :, None], (64, 1, 3))
    frame = Video(write_clip(tmp_path / "a.mp4", 2, draw=lambda *_: picture, prepare=tag)).frame_at(
        0
    )
    assert frame[32, 40].max() < 25
    assert frame[32, 150].min() > 215  # The standard's reference white; unmapped, 148 or 191.


@pytest.mark.parametrize("name", ["tagged.mkv", "tagged.mp4", "tagged.avi"])
def test_metadata_that_is_not_utf8_is_no_obstacle(tmp_path, name):
    def tag(stream):
        stream.metadata["title"] = stream.container.metadata["title"] = "caf? au lait"

    path = write_clip(tmp_path / name, 5, prepare=tag)
    raw = path.read_bytes()
    assert b"caf? au" in raw
    path.write_bytes(raw.replace(b"caf? au", b"caf\xe9 au"))
    assert number_on(Video(path).frame_at(0.1)) == 2


def test_stopping_midway_does_not_hang_once_another_library_has_turned_on_pyavs_log(tmp_path):
    path = write_clip(tmp_path / "large.mp4", 30, size=(1280, 720), draw=noisy)
    script = """if True:
        import sys, av, vurf_nb
        av.logging.set_level(av.logging.ERROR)
        for step in range(20):
            list(vurf_nb.Video(sys.argv[1]).window(0, 0.1 + step / 50)._play(64))
    """
    subprocess.run([sys.executable, "-c", script, path], check=True, timeout=60)
