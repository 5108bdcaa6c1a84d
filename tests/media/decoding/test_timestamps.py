import av
import numpy as np
import pytest

from tests.media.clips import (
    beep_times,
    beeps,
    concatenate,
    noisy,
    number_on,
    remux,
    shown,
    write_clip,
)
from vurf_nb.errors import VurfWarning
from vurf_nb.media.decoding import decoder, frame_cache
from vurf_nb.media.video import Video

pytestmark = pytest.mark.filterwarnings("error::vurf_nb.errors.VurfWarning")


def recording(path, first, count, clock_s=0.0, muxing=None):
    """Its clock starts at `clock_s`, and it beeps after a second."""
    sound = beeps(count / 25, 1)
    plain = write_clip(path.with_suffix(".mp4"), count, first=first, sound=sound, size=(96, 32))
    return remux(plain, path, shift_s=1 + clock_s, muxing=muxing)


def assert_every_frame(video, count, fps=25):
    frame_cache.clear()
    assert video.duration == pytest.approx(count / fps, abs=0.002)
    assert video.source.frame_times_s() == pytest.approx(np.arange(count) / fps, abs=0.002)
    assert [number_on(frame.pixels) for frame in video._play()] == list(range(count))
    for number in [count - 1, *range(1, count, count // 7)]:
        assert number_on(video.frame_at((number + 0.5) / fps)) == number


@pytest.mark.parametrize("clocks_s", [(0, 0, 0), (600, 0, 1)])
def test_recordings_joined_with_cat_play_one_after_another(tmp_path, clocks_s):
    parts = [
        recording(tmp_path / f"{first}.ts", first, count, clock_s)
        for (first, count), clock_s in zip([(0, 100), (100, 75), (175, 50)], clocks_s, strict=True)
    ]
    video = Video(concatenate(tmp_path / "all.ts", *parts))
    assert_every_frame(video, 225)
    saved = video.trim(0.4).save(tmp_path / "saved.mp4")
    assert [number for _, number in shown(saved)] == list(range(10, 225))
    assert beep_times(saved) == pytest.approx([0.6, 4.6, 7.6], abs=0.02)


def test_joined_recordings_may_number_their_streams_differently(tmp_path):
    first = recording(tmp_path / "a.ts", 0, 50)
    second = recording(tmp_path / "b.ts", 50, 50, muxing={"mpegts_start_pid": "481"})
    video = Video(concatenate(tmp_path / "both.ts", first, second))
    numbers = [number_on(frame.pixels) for frame in video._play()]
    assert numbers == sorted(numbers)
    assert len(set(range(100)) - set(numbers)) <= 1  # FFmpeg withholds a's last packet.
    assert video.duration == pytest.approx(4, abs=0.05)


def test_matroska_timestamps_that_restart(tmp_path):
    parts = [recording(tmp_path / f"{n}.mkv", 100 * n, 100 - 25 * n) for n in range(2)]
    assert_every_frame(Video(concatenate(tmp_path / "both.mkv", *parts)), 175)


def test_an_appended_file_that_ffmpeg_does_not_read_is_reported(tmp_path):
    parts = [recording(tmp_path / f"{n}.flv", 100 * n, 100) for n in range(2)]
    with pytest.warns(VurfWarning, match=r"goes on after 4\.0 s"):
        Video(concatenate(tmp_path / "both.flv", *parts))


def test_a_pause_in_a_recording_is_left_out_and_reported(tmp_path):
    parts = recording(tmp_path / "a.ts", 0, 50), recording(tmp_path / "b.ts", 50, 50, 302)
    with pytest.warns(VurfWarning, match="jumps forward by 300 s"):
        video = Video(concatenate(tmp_path / "both.ts", *parts))
    assert_every_frame(video, 100)
    assert beep_times(video.save(tmp_path / "saved.mp4")) == pytest.approx([1, 3], abs=0.02)


def test_a_clock_that_is_set_between_keyframes_loses_no_frame(tmp_path):
    times = [n / 25 + 3600 * (n >= 30) for n in range(60)]
    with pytest.warns(VurfWarning, match="jumps forward by 3600 s"):
        video = Video(write_clip(tmp_path / "a.ts", times_s=times, options={"bf": "0"}))
    assert_every_frame(video, 60)


@pytest.mark.parametrize(("name", "sound"), [("slides.mkv", None), ("talk.ts", beeps(15, 1))])
def test_a_picture_that_stands_still_is_no_jump(tmp_path, name, sound):
    times = [0, 0.04, 0.08, 14.92, 14.96]
    path = write_clip(tmp_path / "a.mkv", times_s=times, sound=sound, options={"bf": "0"})
    if sound is not None:
        with av.open(str(path)) as old, av.open(str(path := tmp_path / name), "w") as new:
            copies = [new.add_stream_from_template(stream) for stream in old.streams]
            for packet in sorted((p for p in old.demux() if p.size), key=lambda p: p.pts):
                packet.stream = copies[packet.stream_index]
                new.mux(packet)
    assert Video(path).duration == pytest.approx(15, abs=0.01)


def test_a_late_moment_of_joined_recordings_is_reached_by_seeking(tmp_path, monkeypatch):
    parts = [recording(tmp_path / f"{n}.ts", 300 * n, 300) for n in range(3)]
    video = Video(concatenate(tmp_path / "all.ts", *parts))
    read, read_one = [], decoder.Decoder._read
    monkeypatch.setattr(decoder.Decoder, "_read", lambda self: read.append(1) or read_one(self))
    assert [number_on(frame.pixels) for frame in video.frames([12, 33.01])] == [300, 825]
    assert len(read) < 150
    assert beep_times(video.trim(24.5, 26).save(tmp_path / "a.mp4")) == pytest.approx(
        [0.5], abs=0.02
    )


def test_joined_mpeg_files(tmp_path):
    kind = {"codec": "mpeg2video", "options": {"bf": "2"}, "draw": noisy, "size": (96, 32)}
    parts = [write_clip(tmp_path / f"{n}.mpg", 300, first=300 * n, **kind) for n in range(2)]
    assert_every_frame(Video(concatenate(tmp_path / "both.mpg", *parts)), 600)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (
            "a.hevc",
            {"codec": "libx265", "options": {"x265-params": "log-level=0:vui-timing-info=0"}},
        ),
        ("a.mjpeg", {"codec": "mjpeg"}),
    ],
)
def test_a_stream_that_states_no_rate_gets_a_reported_guess_or_the_given_rate(tmp_path, name, kind):
    path = write_clip(tmp_path / name, 300, fps=30, size=(96, 64), **kind)
    with pytest.warns(VurfWarning, match=r"25 frames a second is a guess.*fps="):
        guessed = Video(path)
    assert_every_frame(guessed, 300)
    assert_every_frame(Video(path, fps=30), 300, fps=30)
    assert Video(path, fps=30).source.key != guessed.source.key


def test_a_given_rate_replaces_the_one_that_a_bare_stream_states(tmp_path):
    assert_every_frame(Video(write_clip(tmp_path / "a.h264", 60, fps=30), fps=12), 60, fps=12)
