import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import vurf_nb as vurf

SET = """video,question,options,answer,transcript
frames,Which?,red|blue,A,
still.png,Which?,red|blue,A,said.txt
"""
EXAMPLES = 'instruction,program\nWho?,"A=VQA(video=VIDEO,question=""Who?"")"\n'
SOURCES = [
    {"csv": "qa.csv"}, {"csv": "nope/../qa.csv"}, {"csv": "link.csv"}, {"csv": "examples.csv"},
    {"csv": "r.jsonl"}, {"plot": "still.png"}, {"plot": "frames/1.png"},
]  # fmt: skip


@pytest.fixture
def project(tmp_path, monkeypatch, session):
    (folder := tmp_path / "project" / "frames").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    for name in ("frames/1.png", "still.png"):
        Image.new("RGB", (32, 32), "red").save(name)
    for name, text in {"qa.csv": SET, "examples.csv": EXAMPLES, "said.txt": "Hello."}.items():
        Path(name).write_text(text)
    Path("link.csv").symlink_to("qa.csv")
    session.configure(examples="examples.csv")
    return lambda **more: vurf.evaluate("qa.csv", ".", "direct", session=session, **more)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "names", [*SOURCES, {"plot": "frames/new.png"}, {"plot": "plot.csv"}, {"out": "r.csv"}]
)
def test_a_bad_name_is_refused_before_any_work(project, session, names):
    before = contents()
    with pytest.raises(vurf.VurfError, match=r"Choose another|End the name"):
        project(**{"out": "r.jsonl", "limit": 1} | names)
    assert (contents(), session.settings.vlm.seen) == (before, [])


@pytest.mark.parametrize("age", ["moved", "first release"])
def test_a_loaded_report_replaces_none_of_its_sources(project, tmp_path, monkeypatch, age):
    project(out="r.jsonl")
    if age == "moved":
        monkeypatch.chdir(shutil.copytree(".", tmp_path / "moved", symlinks=True))
    else:
        records = map(json.loads, Path("r.jsonl").read_text().splitlines())
        lines = [json.dumps({k: v for k, v in r.items() if k != "inputs"}) for r in records]
        Path("r.jsonl").write_text("\n".join(lines))
    before, report = contents(), vurf.load_report("r.jsonl")
    for names in SOURCES:
        with pytest.raises(vurf.VurfError, match="Choose another name"):
            report.export(**names)
    assert contents() == before


def test_an_earlier_export_is_replaced(project):
    project(csv="out.csv", plot="out.png", limit=1)
    project(csv="out.csv", plot="out.png")
    assert len(Path("out.csv").read_text().splitlines()) == 3
    assert Image.open("out.png").format == "PNG"


def test_the_runs_folder_holds_no_input(project):
    Path("r.jsonl.runs").symlink_to("frames")
    with pytest.raises(vurf.VurfError, match="is where the runs of"):
        project(out="r.jsonl")


@pytest.mark.parametrize("name", ["qa.csv", "examples.csv", "said.txt"])
def test_a_refined_set_replaces_none_of_its_sources(project, session, name):
    given = {"rounds": 1, "questions": "qa.csv", "videos": ".", "session": session}
    before = contents()
    with pytest.raises(vurf.VurfError, match="is a source"):
        vurf.refine(out=name, overwrite=True, **given)
    assert session.settings.vlm.seen == []
    refined = vurf.refine(out="new.txt", **given)
    with pytest.raises(vurf.VurfError, match="is a source"):
        refined.save(name, overwrite=True)
    assert contents().items() > before.items()
