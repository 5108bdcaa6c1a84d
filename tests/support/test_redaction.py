from pathlib import Path

import pytest

from vurf_nb.support.redaction import redacted, without_tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/srv/ward 3/Ann's films/a.mp4 is gone.", "a.mp4 is gone."),
        ("Cannot copy /a/b to /c/d.", "Cannot copy b to d."),
        ("/tmp/a.mp4 is bad and/or empty", "a.mp4 is bad and/or empty"),
        ("[Errno 2] No such file: '/x/y/z.srt'", "[Errno 2] No such file: 'z.srt'"),
        (r"Cannot read C:\Users\Ann Lee\a.mp4: denied", "Cannot read a.mp4: denied"),
        (r"'C:\\Users\\ann\\a.mp4' and \\nas\share\b.mp4", "'a.mp4' and b.mp4"),
        ("file:///home/ann/a.mp4 or ~/private/b.mp4", "a.mp4 or b.mp4"),
        ("model=/opt/models/tiny", "model=tiny"),
        (
            "See https://ann:pw@host.test:8/s/KEY/a.mp4?sig=KEY#KEY.",
            "See https://host.test:8/…/a.mp4.",
        ),
        ("'http://host.test/a.mp4?t=K.EY' failed", "'http://host.test/a.mp4' failed"),
        ("http://host.test?key=KEY", "http://host.test"),
    ],
)
def test_folders_and_tokens_go(text, expected):
    assert redacted(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "3 km/h, 1/2 and/or 10 / 2 / 1",
        "clips/day/a.mp4",
        "../up/a.mp4",
        "</b><i>x</i>",
        "org/model",
    ],
)
def test_other_slashes_stay(text):
    assert redacted(text) == text


def test_the_home_folder_does_not_name_its_user():
    assert redacted(f"Paths start from {Path.home()}.") == "Paths start from ~."


def test_paths_stay_where_only_tokens_go():
    assert without_tokens("/a/b.mp4 from http://h.test/b?k=1") == "/a/b.mp4 from http://h.test/b"
