import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vurf_nb.errors import DataFileError
from vurf_nb.support.tables import Row, read_rows, write_csv

CLEAN = [{"video_id": "a", "text": "café, or tea"}, {"video_id": "b", "text": "two"}]
OBJECTS = ['{"video_id": "a", "text": "café, or tea"}', '{"Video ID": "b", "text": " two"}']


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return read_rows(tmp_path / name, ["video_id", "text"])

    return read


@pytest.mark.parametrize(
    ("content", "encoding", "lines"),
    [
        ('video_id,text\na,"café, or tea"\nb,two', "utf-8", [2, 3]),
        ("Video ID;TEXT;\r\na;café, or tea;\r\n;;\r\n\r\nb;two;\r\n", "utf-8-sig", [2, 5]),
        ("video-id\ttext\na\tcafé, or tea\nb\ttwo\n", "utf-16", [2, 3]),
        ('Text,\nby me, today\n\nvideo_id, text\na, "café, or tea"\nb, two ', "cp1252", [5, 6]),
        ("```csv\nvideo_id;text\na;café,\xa0or tea\nb;two\n```\n", "utf-8", [3, 4]),
        ("sep=;\nvideo_id;text\na;café, or tea\n# more\nvideo_id;text\nb;two", "utf-8", [3, 6]),
    ],
)
def test_delimited_files_give_the_clean_rows(read, content, encoding, lines):
    rows = read(content, encoding=encoding)
    assert [row.cells for row in rows] == CLEAN
    assert [row.line for row in rows] == lines


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("{}\n\n{}\n".format(*OBJECTS), [1, 3]),
        ("My questions\n{}\n// a remark\n{}".format(*OBJECTS), [2, 4]),
        ("[\n{},\n{},\n]".format(*OBJECTS), [2, 3]),
        ('{{"rows": [\n{},\n{}]}}'.format(*OBJECTS), [2, 3]),
        ('["video_id", "text"]\n["a", "café, or tea"]\n["b", "two"]', [2, 3]),
    ],
)
def test_json_files_give_the_clean_rows(read, content, lines):
    rows = read(content, "table.json")
    assert [row.cells for row in rows] == CLEAN
    assert [row.line for row in rows] == lines


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("video_id,text\na,b\nc,d,e\n", "line 3: more cells"),
        ('video_id,text\na,"b\nc,d\n', "line 2: a quoted cell"),
        ("video_id,text,Text\na,b,c\n", "line 1: there are two columns named text"),
        ("x,y\n1,2\n", "no header with columns such as video_id, text"),
        ('{"text": 1}\n{"text": 2\n{"text": 3}', "line 2: not valid JSON"),
        ('[{"text": 1},\n{"text": 2}', "never closed"),
        ('{"text": 1}\n7', "line 2: expected a JSON object"),
        ("[" * 100_000, "not valid JSON"),
        (" \n", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(DataFileError, match=message):
        read(content)


def test_numbers_may_have_a_decimal_comma_unless_it_is_ambiguous():
    def number(cell):
        return Row("f", 4, {"t_s": cell}).number("t_s")

    assert [number(cell) for cell in ("3,5 s", "0,125", 0, "1e2", "")] == [3.5, 0.125, 0, 100, None]
    for cell, message in [("1,250", "ambiguous"), ("nan", "must be a number"), (True, "number")]:
        with pytest.raises(DataFileError, match=f"line 4: .*{message}"):
            number(cell)


def test_formulas_are_written_as_text_and_numbers_as_numbers(tmp_path):
    write_csv(tmp_path / "out.csv", ["=h"], [["=1+1"], [" @x"], ["-2+3"], [-2], ["-2"]], ())
    written = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert written == ["'=h", "'=1+1", "' @x", "'-2+3", "-2", "-2"]


@given(st.lists(st.text("a1é=+-@',;\"# \n").map(str.strip), min_size=1, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    write_csv(path, ["video_id", "text"], enumerate(texts), ())
    assert [row.text("text") for row in read_rows(path, ["video_id", "text"])] == texts


def test_a_csv_never_replaces_one_of_its_inputs(tmp_path):
    (source := tmp_path / "set.csv").write_text("kept")
    with pytest.raises(DataFileError, match="is a source"):
        write_csv(tmp_path / "nope" / ".." / "set.csv", ["a"], [], inputs=[source])
    assert source.read_text() == "kept"


@pytest.fixture
def read_workbook(tmp_path):
    def read(formats=(), **sheets):
        book = openpyxl.Workbook()
        book.active.append(["Notes on this file"])
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
            for cell, number_format in formats:
                sheet[cell].number_format = number_format
        book.save(tmp_path / "table.xlsx")
        return read_rows(tmp_path / "table.xlsx", ["video_id", "text"])

    return read


def test_a_workbook_gives_the_clean_rows(read_workbook):
    table = [["Text"], [], [None, "Video ID", "TEXT"], [None, "a", "café, or tea"], []]
    table += [["# a remark"], [None, "b", " two"]]
    rows = read_workbook(hidden=[["video_id", "text"], ["x", "y"]], data=table)
    assert [row.cells for row in rows] == CLEAN
    assert [row.line for row in rows] == [4, 7]


def test_a_workbooks_cells_are_the_text_that_excel_shows(read_workbook):
    table = [["video_id", "text"], [7, 0.25], [4010069381.0, True], [0, 0.1 + 0.2]]
    rows = read_workbook([("A2", "000"), ("B2", "0%")], data=table)
    cells = [list(row.cells.values()) for row in rows]
    assert cells == [["007", "25%"], ["4010069381", "TRUE"], ["0", "0.3"]]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"val": [["video_id", "text"]], "test": [["text", "video_id"]]}, "'val' or 'test'"),
        ({"data": [["video_id", "text"], ["a", "=1+1"]]}, "line 2: the formula in B2 has no"),
        ({}, "no header with columns"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused(read_workbook, sheets, message):
    with pytest.raises(DataFileError, match=message):
        read_workbook(**sheets)


def test_a_workbook_is_known_by_its_content(read):
    assert read("video_id,text\nb,two", "download.xlsx")[0].cells == CLEAN[1]
    with pytest.raises(DataFileError, match=r"Save it again as \.xlsx or CSV"):
        read("PK\x03\x04cut off", "table.xlsx")
