import json

import pytest

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from tests.graph.helpers import CHAIN, Echo, clip, entry, graph_of, write_scenario
from tests.magics.shell import shell  # noqa: F401
from vurf_nb.graph.what_ifs import KeptWhatIfs
from vurf_nb.settings import notebook_layer


@pytest.fixture
def magic(shell):  # noqa: F811
    """Runs a line, and gives the HTML that it showed last."""

    def run(line):
        shell.run_line_magic("vurf_graph", line)
        return shell.shown[-1]["text/html"] if shell.shown else ""

    run.names, run.shown = shell.user_ns, shell.shown
    shell.user_ns.update(graph=graph_of(CHAIN), video=clip(4), truth={24: "slow"})
    notebook_layer.update(vlm=Echo())
    return run


def test_with_no_video_it_draws_the_structure(magic):
    magic.names["driving"] = 5
    page = magic("driving --out drawn")
    assert "Order: 19, 15, 24, 7, 13, 47, 8, 43, 50" in page
    assert 'src="data:image/svg+xml' in page
    assert magic.names["drawn"].context(47) == [(0, 24), (0, 13)]


def test_it_says_the_calls_then_runs_and_writes(magic, tmp_path, capsys):
    line = "graph video --gt truth --rate 0.5 --start 1 --out run --csv a.csv --results out"
    magic(f"{line} --plan-only")
    assert not notebook_layer["vlm"].calls
    page = magic(line)
    assert capsys.readouterr().out == "2 frames: 16 model calls\n" * 2
    assert [answer.text for answer in magic.names["run"][8]] == ["[8@1]", "[8@3]"]
    assert "[8@3]" in page
    assert "[8@3]" in (tmp_path / "a.csv").read_text()
    assert sorted(path.name for path in tmp_path.glob("out/*/*")) == ["00001.json", "00003.json"]


def test_a_scenario_runs_with_its_own_config_and_a_judge(magic, tmp_path):
    write_scenario(tmp_path, {n: [entry(1, "dry")] for n in range(10)})
    (tmp_path / "my config.json").write_text(json.dumps({"NODE": [1], "CONTROL_RATE": 2}))
    notebook_layer.update(planner=ScriptedChat("Yes", "No"))
    magic("'my config.json' images/Town01_Route3 --gt vqa --rate 2 --judge --out run")
    assert [frame.number for frame in magic.names["run"].frames] == [0, 5]
    assert magic.shown[-1]["text/plain"].endswith("1: 0.50 judge, 2 scored")


def test_an_interrupt_shows_and_keeps_the_answers_so_far(magic):
    def interrupt(messages):
        raise KeyboardInterrupt

    notebook_layer.update(vlm=ScriptedChat("first", interrupt))
    with pytest.raises(KeyboardInterrupt):
        magic("graph video --gt truth --out run")
    assert "Interrupted after 1 of 36 answers" in magic.shown[-1]["text/html"]
    assert [answer.text for answer in magic.names["run"].answers] == ["first"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage: %vurf_graph CONFIG"),
        ("graph video video", "video is one word too many"),
        ("graph --rate 2", "--rate needs a video"),
        ("graph video", "--without-gt ask"),
        ("nowhere.json", "no graph config"),
        ("graph nowhere.mp4", "does not exist"),
    ],
)
def test_mistakes_are_named_and_show_nothing(magic, line, cause):
    with pytest.raises(vurf.VurfError, match=cause):
        magic(line)
    assert not magic.shown


def test_kept_what_ifs_stay_in_the_table(magic, tmp_path):
    def answers(line):
        magic(f"graph video --gt truth --end 1 --csv a.csv --out run {line}")
        table = (tmp_path / "a.csv").read_text()
        return [word for word in ("mine", "later") if f",{word},override," in table]

    assert answers("") == []
    run = magic.names["run"]
    KeptWhatIfs(run.setup).change(run, run.override(8, "mine"))
    assert answers("--static") == ["mine"]
    assert answers("--corrections ignore") == []
    KeptWhatIfs(run.setup).change(run, run.override(15, "later"))
    assert answers("") == ["mine", "later"]
    magic.names["graph"] = graph_of({"NODE": [8, 24]})
    assert answers("") == ["mine"]
    assert answers("--corrections drop") == answers("") == []
