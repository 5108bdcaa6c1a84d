import errno
import os

import pytest

from vurf_nb.errors import DataFileError, VurfError
from vurf_nb.support.atomic import PARTIAL_PREFIX, atomic_path, write_text
from vurf_nb.support.extras import require
from vurf_nb.support.templates import render
from vurf_nb.support.text_files import read_text


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space"), DataFileError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, fault, raised):
    (target := tmp_path / "kept.txt").write_text("old")
    with pytest.raises(raised), atomic_path(target) as scratch:
        scratch.write_text("half")
        raise fault
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (file := tmp_path / "text").write_bytes(f"café{line_end}“b”".encode(encoding))
    assert read_text(file) == "café\n“b”"


def test_binary_and_missing_files_are_refused(tmp_path):
    (tmp_path / "sheet.xlsx").write_bytes(b"PK\x03\x04\x00\x00")
    with pytest.raises(DataFileError, match="not text"):
        read_text(tmp_path / "sheet.xlsx")
    with pytest.raises(DataFileError, match="Cannot read the example set"):
        read_text(tmp_path / "gone", "example set")


def test_a_template_does_not_expand_what_is_put_into_it():
    assert "$options {x} {{y}}" in render(
        "answer_options", question="$options {x} {{y}}", options=""
    )


def test_a_missing_extra_is_named():
    with pytest.raises(VurfError, match=r'pip install "\.\[local\]"'):
        require("a_package_that_is_absent", "local")


def test_a_name_that_starts_with_a_tilde_is_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text("~draft copy.txt", "kept")
    assert read_text("~draft copy.txt") == (tmp_path / "~draft copy.txt").read_text() == "kept"


def test_only_scratch_files_abandoned_long_ago_are_swept(tmp_path):
    for name in (f"{PARTIAL_PREFIX}old", f"{PARTIAL_PREFIX}live", "old"):
        (tmp_path / name).touch()
        if name.endswith("old"):
            os.utime(tmp_path / name, (0, 0))
    write_text(tmp_path / "new", "")
    assert {file.name for file in tmp_path.iterdir()} == {f"{PARTIAL_PREFIX}live", "old", "new"}
