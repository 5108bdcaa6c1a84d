import os

import av
import numpy as np
import pytest
from PIL import Image

from tests.media.clips import number_on, numbered, numbered_array, shown, write_clip
from tests.media.web import serving
from vurf_nb.errors import VideoError, VurfError
from vurf_nb.media.decoding import frame_cache
from vurf_nb.media.video import Video

BAD_FILES = {
    "empty.mp4": (b"", "is empty"),
    "notes.mp4": (b"Remember to film the lobby.\n" * 40, "text file"),
    "notes.txt": (b"Remember to film the lobby.\n" * 400, "text file"),
    "page.mp4": (b"<!DOCTYPE html><html>Sign in</html>", "web page"),
    "lfs.mp4": (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n", "Git LFS"),
    "lfs.jpg": (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n", "Git LFS"),
    "empty.png": (b"", "is empty"),
    "junk.mp4": (bytes(range(256)) * 9, "not a video"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_file_that_is_no_video_is_refused_by_its_kind(tmp_path, name):
    (tmp_path / name).write_bytes(BAD_FILES[name][0])
    with pytest.raises(VideoError, match=BAD_FILES[name][1]):
        Video(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "pcm_s16le"), ("a.mp4", "aac"), ("a.mp3", "mp3")]
)
def test_audio_only_is_refused(tmp_path, name, codec):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, 16000, layout="mono")
        block = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        block.sample_rate = 16000
        container.mux(stream.encode(block) + stream.encode(None))
    with pytest.raises(VideoError, match="audio only"):
        Video(tmp_path / name)


def test_other_bad_sources_are_refused(tmp_path):
    write_clip(tmp_path / "room.mp4", 2)
    os.mkfifo(tmp_path / "pipe.mp4")
    for given, cause in [
        (tmp_path / "rom.mp4", "does not exist. Did you mean .*room.mp4"),
        (tmp_path, "holds no images"),
        (tmp_path / "pipe.mp4", "pipe"),
        ("", "not a path"),
        ("x" * 5000, "Cannot read"),
        (None, "not a video"),
        ([], "frames x height"),
        (np.zeros((4, 3, 20, 20), np.uint8), "frames x height"),
        (np.full((2, 8, 8, 3), 300), "0 to 255"),
        (np.full((2, 8, 8, 3), np.nan), "0 to 1"),
    ]:
        with pytest.raises(VideoError, match=cause):
            Video(given)
    with pytest.raises(VideoError, match="its own times"):
        Video(tmp_path / "room.mp4", fps=5)


def test_a_file_that_points_elsewhere_is_not_followed(tmp_path):
    write_clip(tmp_path / "real.ts")
    with serving(tmp_path) as server:
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n"
        for name, text in {
            "near.m3u8": hls.format("real.ts"),
            "far.m3u8": hls.format(f"{server.url}/real.ts"),
            "disguised.mp4": "ffconcat version 1.0\nfile real.ts\n",
        }.items():
            (tmp_path / name).write_text(text)
            with pytest.raises(VideoError, match="playlist"):
                Video(tmp_path / name)
        with pytest.raises(VideoError, match="playlist"):
            Video(f"{server.url}/near.m3u8")
    assert server.requests == [("/near.m3u8", 200)]
    with pytest.raises(VurfError, match="does not exist"):
        Video(f"concat:{tmp_path}/real.ts|{tmp_path}/real.ts")


@pytest.mark.parametrize(
    "name",
    ["my clip.mp4", "vidéo 日本.mp4", "{a} $HOME.mp4", "~old.mp4", "a:b %03d.mp4", "-x#?.mp4"],
)
def test_odd_names(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / name, 3, first=5)
    frame_cache.clear()
    assert (Video(name).name, number_on(Video(name).frame_at(0))) == (name, 5)
    assert shown(Video(name).save(f"{name}.mp4").resolve())[0] == (0, 5)


def test_home_backslashes_and_file_urls(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my clips").mkdir()
    path = write_clip(tmp_path / "my clips" / "new.mp4", 2)
    for spelling in ("~/my clips/new.mp4", r"my clips\new.mp4", path.as_uri()):
        assert Video(spelling).files == (path,)


def test_a_url_is_downloaded_and_its_token_is_not_shown(tmp_path):
    write_clip(tmp_path / "my clip.mp4", first=3)
    with serving(tmp_path) as server:
        video = Video(f"{server.url}/my clip.mp4?token=hush")
    assert (video.name, number_on(video.frame_at(0))) == ("my clip.mp4", 3)
    assert "hush" not in repr(video.source)


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    for number in (1, 2, 10, 11):
        Image.fromarray(numbered(number)).save(tmp_path / f"frame{number}.JPG")
    (tmp_path / "._frame1.JPG").write_bytes(b"what macOS leaves on a memory stick")
    (tmp_path / "notes.txt").write_text("not a frame")
    video = Video(tmp_path, fps=2)
    assert (video.duration, video.size) == (2, (192, 64))
    assert [number_on(video.frame_at(t)) for t in (0, 0.5, 1.4, 2)] == [1, 2, 10, 11]
    Image.fromarray(numbered(99)).save(tmp_path / "frame2.JPG")
    assert Video(tmp_path, fps=2).key != video.key


@pytest.mark.parametrize(
    "stems",
    [
        ["0", "0.125", "0.25", "0.5", "1.0", "1.04", "9.5", "10"],
        ["t_0.5s", "t_0.75s", "t_1s", "t_1.25s"],
        ["1305031102.175304", "1305031102.21", "1305031103.011"],
        ["cam1.2", "cam1.9", "cam1.10", "cam1.11", "cam2.1"],
    ],
)
def test_frames_named_by_decimal_times_are_in_numeric_order(tmp_path, stems):
    for number, stem in enumerate(stems):
        Image.fromarray(numbered(number)).save(tmp_path / f"{stem}.png")
    assert [number_on(f.pixels) for f in Video(tmp_path)._play()] == list(range(len(stems)))


def test_a_photo_stands_upright(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(numbered(9))).save(tmp_path / "photo.jpg", exif=exif)
    video = Video(tmp_path / "photo.jpg")
    assert (video.size, video.duration, video.sample_times(8)) == ((192, 64), 1, [0])
    assert number_on(video.frame_at(0.5)) == 9


def test_sixteen_bit_and_animated_images(tmp_path):
    Image.fromarray(numbered(6)[..., 0].astype(np.uint16) << 8).save(tmp_path / "deep.png")
    assert number_on(Video(tmp_path / "deep.png").frame_at(0)) == 6
    first, *rest = map(Image.fromarray, numbered_array(4))
    first.save(tmp_path / "moving.webp", save_all=True, append_images=rest, duration=250)
    moving = Video(tmp_path / "moving.webp")
    assert (moving.duration, number_on(moving.frame_at(0.8))) == (1, 3)


def test_an_image_over_the_limit_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    with pytest.raises(VideoError, match="8192 x 8192"):
        Video(tmp_path / "huge.png")


@pytest.mark.parametrize(
    "form",
    [
        lambda frames: frames,
        lambda frames: frames / 255,
        lambda frames: frames[..., 0],
        lambda frames: np.concatenate([frames, frames[..., :1]], axis=-1),
        list,
        lambda frames: [Image.fromarray(frame) for frame in frames],
    ],
)
def test_arrays(form):
    video = Video(form(numbered_array(20)), fps=10)
    assert (video.duration, video.size) == (2, (192, 64))
    assert np.array_equal(video.frame_at(0.3), numbered(3))


def test_changing_an_array_does_not_change_its_video():
    video = Video(frames := numbered_array(3, first=40))
    frames[:] = 0
    assert number_on(video.frame_at(0)) == 40


def test_a_decord_reader(tmp_path):
    decord = pytest.importorskip("decord")
    reader = decord.VideoReader(str(write_clip(tmp_path / "a.mp4", 60, fps=30)))
    video = Video(reader)
    assert (video.duration, video.size) == (pytest.approx(2), (192, 64))
    assert [number_on(video.frame_at(n / 30)) for n in (59, 0, 31, 7)] == [59, 0, 31, 7]
    assert Video(reader) == video
