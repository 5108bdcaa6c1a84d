"""A user's module gives no old result after a restart, whatever it reads."""

import numpy as np
import pytest

import vurf_nb as vurf
from tests.media.clips import write_clip
from vurf_nb.runtime import registry

CLIP = vurf.Video(np.zeros((2, 16, 16, 3), np.uint8))
DEFINITION = '''
import math, os, re, numpy as np, vurf_nb as vurf
from pathlib import Path
{setup}

@vurf.module({options})
def read(video: vurf.Video) -> object:
    """Give the value."""
    {body}
'''


def after_restart(setup, body, options="", video=CLIP, runs=1):
    """The step as a new kernel runs it: with new globals, and only the disk cache left."""
    registry._added.clear()
    source = DEFINITION.format(setup=setup, body=body, options=options)
    exec(source, {"__name__": "notebook"})  # noqa: S102 - the test's own text
    return [vurf.run("A=READ(VIDEO)", video).steps[0] for _ in range(runs)][-1]


@pytest.mark.parametrize(
    ("setup", "body"),
    [
        ("TABLE = {'a': [@]}", "return TABLE['a'][0]"),
        ("ITEMS = [0, @]; ITEMS.append(ITEMS)", "return [item for item in ITEMS][1]"),
        ("KINDS = {@}", "return max(KINDS)"),
        ("WEIGHTS = np.full(9000, @)", "return int(np.mean(WEIGHTS))"),
        ("def helper(table={'a': @}): return table['a']", "return helper()"),
        ("def helper(): return helper.value\nhelper.value = @", "return helper()"),
        ("PATTERN = re.compile('@')", "return math.floor(float(PATTERN.pattern))"),
        ("SPAN = vurf.Interval(0, @)", "vurf.note('Fine.'); return SPAN.end_s"),
        ("LOG = [id(object())]; VALUE = @", "LOG.append(1); return VALUE"),
        ("calls = id(object()); VALUE = @", "global calls; calls += 1; return VALUE"),
    ],
)
def test_what_is_known_is_cached_until_it_changes(setup, body):
    steps = [after_restart(setup.replace("@", n), body) for n in "334"]
    assert [(step.value, step.cached) for step in steps] == [(3, False), (3, True), (4, False)]


@pytest.mark.parametrize(
    ("setup", "body"),
    [
        ("", "return int(open('value.txt').read())"),
        ("", "return int(Path('value.txt').read_text())"),
        ("", "return int(np.loadtxt('value.txt'))"),
        ("from numpy import loadtxt as rows", "return int(rows('value.txt'))"),
        ("", "import pathlib; return int(pathlib.Path('value.txt').read_text())"),
        ("", "return int(os.environ['VALUE'])"),
        ("class Config: value = int(os.environ['VALUE'])", "return Config.value"),
        ("class Config: pass\nC = Config(); C.value = int(os.environ['VALUE'])", "return C.value"),
        ("get = {'a': int(os.environ['VALUE'])}.get", "return get('a')"),
    ],
)
def test_what_cannot_be_known_is_computed_each_time(tmp_path, monkeypatch, setup, body):
    monkeypatch.chdir(tmp_path)
    for value in (3, 4):
        (tmp_path / "value.txt").write_text(str(value))
        monkeypatch.setenv("VALUE", str(value))
        assert after_restart(setup, body).value == value


def test_a_module_that_changes_what_it_reads_runs_each_time():
    for _ in range(2):
        assert after_restart("QUEUE = [3, 2, 1]", "return QUEUE.pop()", runs=2).value == 2


def test_its_author_can_have_any_module_cached():
    steps = [after_restart("", "return len(os.sep)", "cache=True") for _ in range(2)]
    assert [step.cached for step in steps] == [False, True]


def test_a_copy_of_a_video_has_its_own_name(tmp_path):
    first = write_clip(tmp_path / "monday.mp4", 2)
    (second := tmp_path / "tuesday.mp4").write_bytes(first.read_bytes())
    for path in (first, second):
        assert after_restart("", "return video.name", video=path).value == path.name
