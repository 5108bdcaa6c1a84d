import shutil

import numpy as np
import pytest
from PIL import Image

import vurf_nb as vurf
from tests.clips import colour_of, coloured

PROGRAM = "SAID=TRANSCRIBE(VIDEO1)\nBOTH=CONCAT(VIDEO1,VIDEO2)"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "alice"
    (frames := home / "lawsuit" / "clips" / "frames").mkdir(parents=True)
    Image.fromarray(coloured(("green", 1)).frame_at(0)).save(frames / "0.png")
    coloured(("red", 1)).save(frames.with_name("a.mp4"))
    frames.with_name("said.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello.\n")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    return home


@pytest.fixture
def run(home):
    clips = home / "lawsuit" / "clips"
    return vurf.run(PROGRAM, clips / "a.mp4", clips / "frames", transcript=clips / "said.srt")


def colours(path):
    clip = vurf.load_run(path).answer
    return [colour_of(clip.frame_at(time_s)) for time_s in (0.5, clip.duration - 0.01)]


@pytest.mark.parametrize("folder", ["alice", "alice/Desktop", "alice/lawsuit/runs", "stick"])
def test_a_run_names_no_private_folder_but_finds_its_videos(run, tmp_path, folder):
    run.save(path := tmp_path / folder / "run.json")
    vurf.export_html(run, page := path.with_suffix(".html"))
    for text in (path.read_text(), page.read_text()):
        assert not [name for name in ("alice", "lawsuit", tmp_path.name) if name in text]
    assert colours(shutil.move(path, tmp_path / "moved.json")) == ["red", "green"]
    assert vurf.load_run(tmp_path / "moved.json").input_files == run.input_files


def test_a_project_moves_whole_to_another_machine(run, home, tmp_path, monkeypatch):
    run.save(home / "lawsuit" / "runs" / "run.json")
    copy = shutil.copytree(home / "lawsuit", tmp_path / "theirs")
    monkeypatch.setenv("VURF_CORRECTIONS_DIR", str(tmp_path / "their data"))
    assert all(
        file.is_relative_to(copy) for file in vurf.load_run(copy / "runs/run.json").input_files
    )
    assert colours(copy / "runs" / "run.json") == ["red", "green"]


def test_a_video_that_is_elsewhere_is_sought_beside_the_run(home, tmp_path):
    video = home / "lawsuit" / "clips" / "a.mp4"
    vurf.run("CLIP=MUTE(VIDEO)", video).save(path := tmp_path / "stick" / "run.json")
    shutil.move(video, path.parent)
    assert colours(path) == ["red", "red"]


def test_results_name_no_private_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(home / "lawsuit")
    out = tmp_path / "stick" / "rows.jsonl"
    rows = vurf.ask_each("T=TIME(VIDEO)", "clips/*.mp4", out=out)
    files = [out, *out.parent.rglob("*.json")]
    assert len(files) == 2 and not any("lawsuit" in file.read_text() for file in files)
    assert np.any(rows.run(0).videos[0].frame_at(0))
