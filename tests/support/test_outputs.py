import os

import pytest

from vurf_nb.errors import DataFileError
from vurf_nb.support.outputs import write_output


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (file := tmp_path / "qa.csv").write_text("mine")
    (tmp_path / "soft.csv").symlink_to(file)
    (tmp_path / "here").symlink_to(tmp_path, target_is_directory=True)
    os.link(file, tmp_path / "hard.csv")
    return file


@pytest.mark.parametrize(
    "name",
    ["qa.csv", "./qa.csv", "nope/../qa.csv", "~/qa.csv", "here/qa.csv", "soft.csv", "hard.csv"],
)
def test_an_input_is_not_written_over_by_any_of_its_names(source, name):
    with pytest.raises(DataFileError, match="is a source"):
        write_output(name, "new", [".csv"], ["gone.csv", "soft.csv"])
    assert source.read_text() == "mine"


def test_a_name_must_suit_the_content_and_so_must_what_it_links_to(source):
    (source.parent / "page.html").symlink_to(source)
    (source.parent / "folder.html").mkdir()
    for name, cause in [
        ("page.json", r"End the name in \.html or \.htm"),
        ("page.html", "is a link to qa.csv"),
        ("folder.html", "is a folder"),
    ]:
        with pytest.raises(DataFileError, match=cause):
            write_output(name, "new", [".html", ".htm"], [])
    assert source.read_text() == "mine"


def test_a_read_only_file_stays(source):
    source.chmod(0o444)
    with pytest.raises(DataFileError, match="read-only"):
        write_output(source, "new", [".csv"], [])
    assert source.read_text() == "mine"


def test_an_earlier_output_is_replaced(source):
    for text in ("first", "second"):
        write_output("out/Scores.CSV", text, [".csv"], [source])
    assert (source.parent / "out" / "Scores.CSV").read_text() == "second"
