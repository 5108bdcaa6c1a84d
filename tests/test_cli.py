import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.evaluation.world import clips, write_set  # noqa: F401
from tests.scripted_server import free_port, serve  # noqa: F401
from vurf_nb.cli import main
from vurf_nb.support.tables import read_rows

PROGRAM = 'ANSWER=VQA(video=VIDEO,question="Who?")'


@pytest.fixture
def vurf(capsys, serve, clips, monkeypatch):  # noqa: F811
    """Runs the command with a planner that writes PROGRAM and a model that says `reply`."""
    monkeypatch.chdir(clips)

    def vurf(*arguments, reply="B"):
        servers = f"base_url={serve(reply).url}", f"planner_base_url={serve(PROGRAM).url}"
        settings = [f"--setting={each}" for each in ("vlm=openai:m", *servers)]
        return main([*map(str, arguments), *settings]), *capsys.readouterr()

    return vurf


def test_ask_prints_only_the_answer(vurf):
    assert vurf("ask", "Who?", "rgb.mp4", reply="A cat.") == (0, "A cat.\n", "")
    assert vurf("ask", "Who?", "--plan-only") == (0, f"{PROGRAM}\n", "")


def test_ask_takes_options_and_a_program_from_standard_input(vurf, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO(PROGRAM))
    flags = "--option", "dog", "--option", "cat", "--json", "--save", tmp_path / "run.json"
    result = json.loads(vurf("ask", "-", "rgb.mp4", *flags)[1])
    assert (result["answer"], result["choice"], result["program"]) == ("cat", 1, PROGRAM)
    assert json.loads((tmp_path / "run.json").read_text())["format"] == "vurf_nb.run"


def test_modules_describes_one_in_full(vurf):
    status, printed, _ = vurf("modules", "trim")
    assert status == 0
    assert printed.startswith("TRIM(video: Video")
    assert "With `times_of`" in printed


def test_notes_go_to_standard_error(vurf):
    _, _, errors = vurf("ask", "Who?", "rgb.mp4", "--option=dog", "--option=cat", reply="Blorp")
    assert "Not sure: The model's reply is none of the options" in errors


def test_eval_writes_results_and_reports_on_them_later(vurf, tmp_path):
    results, table, plot = (tmp_path / name for name in ("r.jsonl", "r.csv", "r.png"))
    status, printed, _ = vurf("eval", write_set(tmp_path / "q.jsonl"), ".", "--results", results)
    assert status == 0
    assert all(f"| {method:7} | 1/6 " in printed for method in ("program", "direct", "blind"))
    assert vurf("eval", results, "--csv", table, "--plot", plot)[1] == printed
    assert len(read_rows(table, ["id"])) == 18
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_graph_is_described_or_run(vurf, tmp_path):
    config, table = tmp_path / "graph.json", tmp_path / "answers.csv"
    chain = {"NODE": [1, 2], "EDGE": {"1": [2]}}
    config.write_text(json.dumps({"CHAIN": chain, "QUESTIONS": {"1": "Who?", "2": "Why?"}}))
    assert vurf("graph", config)[1] == "1: Who?\n2: Why? [sees 1]\n"
    status, printed, _ = vurf("graph", config, "rgb.mp4", "--end=1.5", "--csv", table, reply="Rain")
    assert (status, "Rain" in printed) == (0, True)
    assert [row.text("answer") for row in read_rows(table, ["answer"])] == ["Rain"] * 4


def test_cache_is_shown_and_cleared(vurf):
    vurf("ask", "Who?", "rgb.mp4")
    assert "steps:" in vurf("cache")[1]
    assert vurf("cache", "--clear")[1].startswith("Cleared")
    assert "steps:" not in vurf("cache")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "Who?", "gone.mp4"], "gone.mp4"),
        (["ask", "A=TRAK(video=VIDEO)", "rgb.mp4"], "Did you mean TRACK"),
        (["ask", "Who?", "rgb.mp4", "--setting", "vqa_frame=1"], "Did you mean vqa_frames"),
        (["eval", "gone.csv"], "Cannot read the question set"),
    ],
)
def test_a_mistake_gets_a_message_and_a_status(vurf, arguments, message):
    status, printed, errors = vurf(*arguments)
    assert (status, printed) == (1, "")
    assert message in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "Who?", "rgb.mp4", "--option", "one"], "twice or more"),
        (["ask", "Who?", "rgb.mp4", "--static"], "no flag --static"),
        (["eval", "gone.csv", "--limit", "few"], "--limit: needs a number"),
    ],
)
def test_bad_usage_has_its_own_status(vurf, arguments, message):
    status, printed, errors = vurf(*arguments)
    assert (status, printed) == (2, "")
    assert message in errors and f"Usage: vurf {arguments[0]}" in errors


def test_answer_options_arrive_as_typed(vurf):
    flags = "--option", "- 5", "--json", "rgb.mp4", "--option", "A. Smith"
    assert json.loads(vurf("ask", "Who?", *flags)[1])["answer"] == "A. Smith"


def test_the_installed_command_names_an_unreachable_server_in_one_line(clips):  # noqa: F811
    settings = ["vlm=openai:m", f"base_url=http://127.0.0.1:{free_port()}/v1", "retries=0"]
    command = [Path(sys.executable).with_name("vurf"), "ask", "Who?", clips / "rgb.mp4"]
    done = subprocess.run([*command, *(f"--setting={s}" for s in settings)], capture_output=True)
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, line[:29]) == (1, "vurf: Cannot reach the server")
