import pytest

from vurf_nb.magics.arguments import Flag, UsageError, parse, split

FLAGS = [
    Flag("--fast", ""),
    Flag("--by", "", "WAY", ("car", "boat")),
    Flag("--add", "", "X", repeats=True),
]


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
    assert parse("a --add 1 b --by=boat --add -2", FLAGS, "") == (
        ["a", "b"],
        {"fast": False, "by": "boat", "add": ["1", "-2"]},
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--by bote", "Did you mean boat"),
        ("--fast=1", "takes no value"),
        ("--by --fast", "needs a"),
    ],
)
def test_a_bad_flag_gives_the_usage(line, message):
    with pytest.raises(UsageError, match=f"(?s){message}.*Usage: %go\nAdd --help"):
        parse(line, FLAGS, "%go\n\nMore words.")
