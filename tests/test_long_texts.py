"""Readers of users' and models' text do work in proportion to its length."""

from contextlib import suppress

import pytest

from tests.growth import LONG, assert_linear
from vurf_nb.errors import DataFileError
from vurf_nb.models.backends.openai.errors import error_text
from vurf_nb.models.chat import Reply
from vurf_nb.planning.examples import load_examples
from vurf_nb.planning.replies import program_in
from vurf_nb.views.code import highlighted


@pytest.mark.parametrize(
    ("head", "unit"), [("A=F(\n", "1\n"), ('A=F(x="', '\\"'), ("```", "a"), ("", "A=F()\n")]
)
def test_a_models_reply(head, unit, monkeypatch):
    monkeypatch.setattr("vurf_nb.planning.replies.MAX_PROGRAM_CHARACTERS", 2 * LONG)
    assert_linear(lambda text: program_in(Reply(text)), head, unit)


@pytest.mark.parametrize("unit", ['\\"', "\\'", '1"'])
def test_syntax_colours(unit):
    assert_linear(highlighted, "", unit)


def test_a_servers_error_page():
    assert_linear(error_text, "", "<")


def test_an_example_set(tmp_path):
    def read(text):
        (tmp_path / "set.txt").write_text(text)
        with suppress(DataFileError):
            load_examples(tmp_path / "set.txt")

    assert_linear(read, "", "\n", "Instruction: Who?")
