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


@pytest.mark.parametrize(
    ("encoding", "question"),
    [
        ("cp1250", "Co dělá muž poté, co se napije?"),
        ("cp1251", "Что делает мужчина?"),
        ("cp1252", "What’s the man’s “job”?"),
        ("cp1253", "Τι κάνει ο άντρας;"),
        ("cp1254", "Adam içtikten sonra ne yapıyor?"),
        ("cp932", "男の人は何をしますか"),
        ("gbk", "这个男人在做什么"),
    ],
)
def test_a_windows_code_page_gives_the_right_letters(tmp_path, encoding, question):
    text = f"video,question\nclip.mp4,{question}\n"
    (file := tmp_path / "qa.csv").write_bytes(text.encode(encoding))
    assert read_text(file) == text


def test_an_accent_far_into_a_file_is_read(tmp_path):
    (file := tmp_path / "long").write_bytes(("plain\n" * 100_000 + "café").encode())
    assert read_text(file).endswith("café")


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


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("vurf_nb.support.extras.obstacle_to_local_models", lambda: "")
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


def test_many_saves_do_not_each_list_the_folder(tmp_path, monkeypatch):
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    for number in range(10):
        write_text(tmp_path / f"{number}.txt", "")
    assert 1 <= len(listed) <= 2
