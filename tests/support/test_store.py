import os
import subprocess
import sys
import time

import numpy as np
import pytest

from vurf_nb.errors import VurfWarning
from vurf_nb.support.store import MISSING, Store, fresh_results

WRITER = """
import sys, pathlib
from vurf_nb.support.store import Store
store = Store(pathlib.Path(sys.argv[1]), 1 << 30)
for turn in range(100_000):
    store.put("steps", "key", [sys.argv[2]] * 50_000)
    if not turn:
        print(flush=True)
"""


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path, 10_000)


def test_a_value_is_computed_once_unless_fresh_results_are_asked_for(store):
    assert store.memo("steps", "key", lambda: None) is None
    assert store.memo("steps", "key", lambda: 2) is None
    with fresh_results():
        assert store.memo("steps", "key", lambda: 3) == 3
    assert store.get("steps", "key") == 3


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-3], lambda b: b[:-1] + b"\x07"])
def test_a_corrupt_entry_is_computed_again(store, damage):
    store.memo_array("features", "key", lambda: np.zeros(4))
    (file,) = store.root.rglob("key")
    file.write_bytes(damage(file.read_bytes()))
    assert store.memo_array("features", "key", lambda: np.ones(4)).tolist() == [1] * 4


def test_the_least_recently_used_entries_go_first(store):
    for index in range(9):
        store.put("steps", str(index), "x" * 1000)
        os.utime(next(store.root.rglob(str(index))), (index, index))
    store.get("steps", "0")
    store.put("steps", "new", "x" * 2000)
    assert [key for key in "012345678" if store.get("steps", key) is MISSING] == ["1", "2"]
    assert store.usage()["steps"] <= store.limit_bytes


def test_clearing_leaves_downloads(store):
    store.put("steps", "key", 1)
    (store.root / "models").mkdir()
    (store.root / "models" / "weights").touch()
    store.clear()
    assert store.usage() == {} and (store.root / "models" / "weights").exists()


def test_a_cache_that_cannot_be_written_only_warns(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(VurfWarning, match="not being cached"):
        assert Store(tmp_path / "file", 100).memo("steps", "key", lambda: 5) == 5


def test_two_writers_that_are_killed_never_leave_a_mixed_entry(tmp_path):
    store = Store(tmp_path, 1 << 30)
    commands = ([sys.executable, "-c", WRITER, tmp_path, mark] for mark in "ab")
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    try:
        for writer in writers:
            writer.stdout.readline()
        for _ in range(10):
            assert store.get("steps", "key") in (["a"] * 50_000, ["b"] * 50_000)
            time.sleep(0.01)
    finally:
        for writer in writers:
            writer.kill()
            writer.communicate()
    assert store.get("steps", "key") in (["a"] * 50_000, ["b"] * 50_000)


@pytest.mark.parametrize("linked", ["results-v1", "results-v1/steps", "results-v1/steps/key"])
def test_clearing_and_evicting_never_follow_a_link_out_of_the_cache(tmp_path, linked):
    (mine := tmp_path / "mine" / "results-v1" / "steps" / "key").parent.mkdir(parents=True)
    mine.write_text("thesis" * 5000)
    (link := tmp_path / "cache" / linked).parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "mine" / linked)
    store = Store(tmp_path / "cache", 10_000)
    store.put("features", "new", 1)
    store.clear()
    assert mine.read_text() == "thesis" * 5000
