"""No output flag writes over an input, in the shell or the notebook, and no model is asked."""

import json
from pathlib import Path

import pytest

from tests.fakes import ScriptedChat
from tests.magics.shell import shell  # noqa: F401
from tests.views import world
from vurf_nb.cli import main
from vurf_nb.errors import VurfError
from vurf_nb.settings import notebook_layer

QUESTIONS = "video,question,answer\nclip.mp4,Who?,Ann\n"
FILES = {
    "qa.csv": QUESTIONS,
    "qa.jsonl": json.dumps({"video": "clip.mp4", "question": "Who?", "answer": "Ann"}),
    "graph.json": json.dumps({"CHAIN": {"NODE": [1]}, "QUESTIONS": {"1": "Who?"}}),
    "truth.csv": "qid,answer\n1,Ann\n",
    "said.json": "[]",
    "set.json": json.dumps([{"instruction": "Who?", "program": 'A=VQA(VIDEO,"Who?")'}]),
    "settings.toml": "shots = 2",
}
LINKS = {"settings.json": "settings.toml", "graph.csv": "graph.json", "clip.png": "clip.mp4"}


@pytest.mark.parametrize("place", ["shell", "notebook"])
@pytest.mark.parametrize(
    "line",
    [
        "ask clip.mp4 --save nope/../clip.mp4",
        "ask clip.mp4 --transcript said.json --save said.json",
        "ask clip.mp4 --examples set.json --save set.json",
        "ask clip.mp4 --save settings.json",
        "eval qa.csv . --csv qa.csv",
        "eval qa.jsonl . --results qa.jsonl",
        "eval qa.csv . --results settings.toml",
        "eval qa.csv . --results out.csv --csv ./out.csv",
        "eval qa.csv . --plot clip.png",
        "graph graph.json clip.mp4 --csv graph.csv",
        "graph graph.json clip.mp4 --csv clip.mp4",
        "graph graph.json clip.mp4 --gt truth.csv --csv truth.csv",
    ],
)
def test_an_input_is_never_an_output(shell, capsys, monkeypatch, place, line):  # noqa: F811
    world.write_clip("clip.mp4")
    for name, text in FILES.items():
        Path(name).write_text(text)
    for name, target in LINKS.items():
        Path(name).symlink_to(target)
    before = {name: Path(name).read_bytes() for name in (*FILES, "clip.mp4")}
    monkeypatch.setenv("VURF_CONFIG", "settings.toml")
    notebook_layer.update(vlm=(model := ScriptedChat("Ann")), planner=model)
    command, _, rest = line.partition(" ")
    if place == "shell":
        assert main([command, *["Who?"] * (command == "ask"), *rest.split()]) != 0
        message = capsys.readouterr().err
    else:
        cell = f"%%vurf {rest}\nWho?" if command == "ask" else f"%vurf_{line}"
        error = shell.run_cell(cell).error_in_exec
        assert isinstance(error, VurfError)
        message = str(error)
    assert "name" in message and not model.calls
    assert {name: Path(name).read_bytes() for name in before} == before
