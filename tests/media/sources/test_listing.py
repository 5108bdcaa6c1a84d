from pathlib import Path

import pytest

import vurf_nb as vurf
from vurf_nb.media.sources.listing import list_videos, stands_for_several


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(*names):
        for path in map(Path, names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    return make


def names(given):
    return [Path(video.name).as_posix() for video in list_videos(given)]


def test_a_folder_gives_its_videos_in_natural_order(make):
    make(
        "f/b10.MP4",
        "f/b2.mov",
        "f/sub/a.mkv",
        "f/._b2.mov",
        "f/.trash/x.mp4",
        "f/b2.srt",
        "f/p.jpg",
    )
    Path("f/sub/loop").symlink_to(Path("f").resolve())
    assert names("f") == ["f/b2.mov", "f/b10.MP4", "f/sub/a.mkv"]
    assert names(["f/b2.mov", "f/b2.srt", "./f/b2.mov"]) == ["f/b2.mov"]


def test_a_file_of_an_unknown_kind_is_not_left_out_in_silence(make):
    make("f/a.mp4", "f/b.insv")
    with pytest.warns(vurf.VurfWarning, match="b.insv"):
        assert names("f") == ["f/a.mp4"]
    assert names("f/*.insv") == ["f/b.insv"]


def test_brackets_in_names_are_no_pattern(make):
    make("trip [2020]/a [x1].mp4")
    for given in ("trip [2020]", "trip [2020]/*.mp4", "trip [2020]/a [x1].mp4"):
        assert names(given) == ["trip [2020]/a [x1].mp4"]


def test_a_folder_of_frames_is_one_video(make):
    make("set/a/1.jpg", "set/a/2.jpg", "set/a/a.mp4", "frames/b/1.png", "frames/c/1.png")
    assert not stands_for_several("set/a")
    assert names("frames") == names("frames/*") == ["frames/b", "frames/c"]
