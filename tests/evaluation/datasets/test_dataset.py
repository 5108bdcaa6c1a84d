from pathlib import Path

import pytest

import vurf_nb as vurf
from tests.evaluation.world import write_set
from vurf_nb.evaluation.datasets.dataset import load_dataset
from vurf_nb.evaluation.datasets.questions import read_questions
from vurf_nb.support.options import match_value


@pytest.fixture
def locate(tmp_path):
    def locate(names, *paths, videos="videos", transcripts=None):
        for path in paths:
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).touch()
        source = write_set(tmp_path / "set.jsonl", [{"video": n, "question": "?"} for n in names])
        folder = transcripts and tmp_path / transcripts
        return load_dataset(source, tmp_path / videos, transcripts=folder).questions

    return locate


def test_videos_are_found_by_map_path_name_or_stem(locate, tmp_path):
    (tmp_path / "map_vid_vidorID.json").write_text('{"77": "0001/other", "88": "0002/88"}')
    paths = ["videos/0001/other.mp4", "videos/88.mp4", "videos/x/Deep.MOV", "videos/x/b.mp4"]
    names = ["77", "88", "deep", "x\\b.mp4", "frames", "gone", "n" * 999]
    located = locate(names, *paths, "videos/frames/1.jpg", "videos/x/frames.mp4")
    found = [(str(tmp_path / path),) for path in (*paths, "videos/frames")]
    assert [item.videos for item in located] == [*found, (), ()]


@pytest.mark.parametrize("videos", ["videos", "videos/train"])
def test_a_video_in_another_folder_does_not_stand_in(locate, tmp_path, videos):
    absent, *present = locate(
        ["val/001.mp4", "Train/001", "videos/train/001.mp4"], "videos/train/001.mp4", videos=videos
    )
    assert absent.videos == ()
    assert absent.missing.startswith("No video val/001.mp4. There is only ")
    assert {item.videos for item in present} == {(str(tmp_path / "videos/train/001.mp4"),)}


def test_a_name_that_two_videos_have_is_refused(locate):
    with pytest.raises(vurf.VurfError, match=r"may be .*x.a\.mp4 or .*y.a\.mp4"):
        locate(["a"], "videos/x/a.mp4", "videos/y/a.mp4")


def test_social_iq_transcripts_are_found_beside_the_videos(locate, tmp_path):
    (item,) = locate(["-a"], "video/-a.mp4", "transcript/-a.vtt", videos="video")
    assert item.transcript == str(tmp_path / "transcript" / "-a.vtt")


def test_a_transcript_goes_with_the_video_of_its_own_folder(locate, tmp_path):
    names, videos = ["train/1", "val/1"], ["videos/train/1.mp4", "videos/val/1.mp4"]
    train, val = locate(names, *videos, "said/train/1.vtt", transcripts="said")
    assert (Path(train.transcript), val.transcript) == (tmp_path / "said/train/1.vtt", None)
    with pytest.raises(vurf.VurfError, match=r"1\.vtt may belong to"):
        locate(names, "flat/1.vtt", transcripts="flat")


def test_an_accent_matches_whether_or_not_it_is_a_character_of_its_own(locate, tmp_path):
    (found,) = locate(["caf\u00e9.mp4"], "videos/cafe\u0301.mp4")
    assert Path(found.videos[0]).samefile(tmp_path / "videos/cafe\u0301.mp4")
    row = {"video": "a", "question": "?", "options": ["Ann", "Jos\u00e9"], "answer": "Jose\u0301"}
    assert read_questions(write_set(tmp_path / "b.jsonl", [row]))[0].expected == "Jos\u00e9"
    assert match_value("It is Jose\u0301.", row["options"]) == 1
