import pytest

from vurf_nb.commands.command import Command, Option
from vurf_nb.commands.parser import Parser
from vurf_nb.commands.words import UsageError, split


class Go(Command):
    """Goes."""

    options = (
        Option("places", "", "PLACE", "input", repeats=True),
        Option("--fast", ""),
        Option("--by", "", "WAY", choices=("car", "boat")),
        Option("--add", "", "X", repeats=True),
        Option("--map", "", "FILE", "input"),
        Option("--log", "", "FILE", "output", only="shell"),
    )


def parse(line):
    with Parser("%go", Go, "notebook").reading(split(line)) as arguments:
        return arguments


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\clips\new.mp4  \\server\a.mp4", [r"C:\clips\new.mp4", r"\\server\a.mp4"]),
        (r'"C:\my clips\" Bob\'s.mp4', ["C:\\my clips\\", r"Bob\'s.mp4"]),
        ("'a b' \"it's\" it's ''", ["a b", "it's", "it's", ""]),
        ("a#1.mp4 https://h/v?a=1&b=2#t # why", ["a#1.mp4", "https://h/v?a=1&b=2#t"]),
        ("--add='a b' --add=N=\"c d\"", ["--add=a b", "--add=N=c d"]),
    ],
)
def test_words_stay_as_typed(line, words):
    assert split(line) == words


def test_flags_may_stand_anywhere():
    given = vars(parse("a --add 1 b --by=boat --add -2"))
    flags = {"fast": False, "by": "boat", "add": ["1", "-2"], "map": None, "log": None}
    assert given == {"places": ["a", "b"], **flags}


def test_a_files_name_may_begin_with_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-h9x.mp4").touch()
    assert parse("-h9x.mp4").places == ["./-h9x.mp4"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--by bote", "--by: invalid choice.*boat"),
        ("--fast=1", "--fast: ignored explicit argument"),
        ("--by --fast", "--by: expected one argument"),
        ("--map=", "--map: needs a value"),
        ("--fas", "There is no flag --fas. Did you mean --fast"),
        ("--log x", "There is no flag --log"),
    ],
)
def test_a_bad_flag_gives_the_usage(line, message):
    with pytest.raises(UsageError, match=rf"{message}.*\nUsage: %go \[PLACE ...\] \[flags\]\n"):
        parse(line)


@pytest.mark.parametrize(
    ("line", "places", "map"),
    [
        ("my clip.mp4 clip.mp4", ["my clip.mp4", "clip.mp4"], None),
        ("--map my clip.mp4 Talk - part 1.mp4", ["Talk - part 1.mp4"], "my clip.mp4"),
        ("--add my clip.mp4", ["clip.mp4"], None),
        ("At 9\u202fAM.mov", ["At 9\u202fAM.mov"], None),
        ("./a ./b", ["./a", "./b"], None),
        ("'a b'", ["a b"], None),
    ],
)
def test_names_with_spaces_need_quotes_only_if_ambiguous(tmp_path, monkeypatch, line, places, map):
    monkeypatch.chdir(tmp_path)
    for name in (
        "my clip.mp4",
        "clip.mp4",
        "Talk - part 1.mp4",
        "At 9\u202fAM.mov",
        "a",
        "b",
        "a b",
    ):
        (tmp_path / name).touch()
    assert (parse(line).places, parse(line).map) == (places, map)
    with pytest.raises(UsageError, match='Quote it, as "a b"'):
        parse("a b")
