"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from vurf_nb import commands
from vurf_nb.language.parser import looks_like_program

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)
    return [text for tag, text in found if re.fullmatch(language, tag)]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def test_generated_pages_are_current():
    for name, write in runpy.run_path(ROOT / "scripts" / "generate_docs.py")["PAGES"].items():
        current = (ROOT / "docs" / name).read_text(encoding="utf-8") == write()
        assert current, f"docs/{name} is stale: run scripts/generate_docs.py"


@each([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_architecture_names_real_paths():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`(\w[\w/]*(?:/|\.py))`", text)
    assert paths
    assert not [p for p in paths if not ((ROOT / p).exists() or (ROOT / "vurf_nb" / p).exists())]


def test_the_manual_has_every_public_name():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    missing = {name for name in vurf.__all__ if not re.search(rf"\b{name}\b", manual)}
    assert missing == {"load_ipython_extension"}  # IPython's hook for %load_ext.


@each([page for page in PAGES if any("%vurf" in block for block in blocks(page))])
def test_cells_use_real_flags_and_sound_programs(page):
    for block in blocks(page):
        for magic, line in re.findall(r"^(%%vurf|%vurf_(?:graph|eval|refine)) (.*)", block, re.M):
            assert set(re.findall(r"--[\w-]+", line)) <= {
                o.name for o in commands.load(magic).options
            }
        for body in re.findall(r"^%%vurf .*\n((?:.+\n)+)", block, re.M):
            if looks_like_program(body):
                assert vurf.check(body, videos=2 if "VIDEO2" in body else 1) == []


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    """The files that the examples name. Chat models are scripted, for speed."""
    monkeypatch.chdir(tmp_path)
    walker = vurf.Video("sample:park").frame_at(3.4)[::3, ::3]
    saved = vurf.Video(np.stack([walker] * 240), fps=30).save("room.mp4")
    Path("clips").mkdir()
    for name in ("drive.mp4", "park.mp4", "clips/room.mp4"):
        Path(name).write_bytes(saved.read_bytes())
    question = {"id": "q017", "video": "room.mp4", "question": "Who?", "options": ["x", "y"]}
    Path("qa.jsonl").write_text(json.dumps(question | {"answer": 0}))
    Path("videos").symlink_to("clips")
    program = 'ANSWER=VQA(video=VIDEO,question="Who?")'

    def write(messages):
        if len(messages) == 1:
            return "A=LOOK_CLOSELY(video=VIDEO)"
        counts = messages[-1].text.startswith("How many")
        return 'T=TRACK(video=VIDEO,query="people")\nANSWER=COUNT(track=T)' if counts else program

    planner = ScriptedChat(write)
    models = {"planner": planner, "vlm": ScriptedChat("A")}
    monkeypatch.setattr(vurf.default_session(), "arguments", models)


@pytest.mark.models
@each([page for page in PAGES if blocks(page, "python")])
def test_python_examples_run(page, users_folder):
    examples = blocks(page, "python")
    Path("examples.py").write_text("\n".join(examples), encoding="utf-8")
    assert examples
    runpy.run_path("examples.py", {"vurf": vurf})
