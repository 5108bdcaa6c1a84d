import pytest
from hypothesis import given
from hypothesis import strategies as st

from vurf_nb.errors import DataFileError
from vurf_nb.media.subtitles import read_transcript
from vurf_nb.media.transcript import Cue

SRT = """1
00:00:01,000 --> 00:00:02,500
Café au lait,
<i>please</i>.

2
00:00:03,000 --> 00:00:04,000
42

3
01:00:05,250 --> 01:00:06,000
Tom & Jerry
"""
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

order
00:01.000 --> 00:02.500 align:start position:10%
<c.loud>Café</c> au <00:01.500>lait, please.

NOTE this is not said

00:03.000 --> 00:04.000
42

last one
01:00:05.250 --> 01:00:06.000
Tom &amp; Jerry
"""
CUES = (Cue("Café au lait, please.", 1, 2.5), Cue("42", 3, 4), Cue("Tom & Jerry", 3605.25, 3606))

AS_SAVED = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "title above": lambda text: f"Interview, take 2\n\n{text}".encode(),
    "more blank rows": lambda text: text.replace("\n\n", "\n\n \n\n").encode(),
    "double spaced": lambda text: text.replace("\n", "\r\r\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "no last newline": lambda text: text.strip().encode(),
    "other case": lambda text: text.replace("WEBVTT", "WebVtt").replace("i>", "I>").encode(),
    "semicolons": lambda text: text.replace(",0", ";0").replace(",5", ";5").encode(),
}


def read(tmp_path, raw, name="words.srt"):
    (tmp_path / name).write_bytes(raw if isinstance(raw, bytes) else raw.encode())
    return read_transcript(tmp_path / name)


@pytest.mark.parametrize("saving", AS_SAVED)
@pytest.mark.parametrize("text", [SRT, VTT], ids=["srt", "vtt"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, saving):
    assert read(tmp_path, AS_SAVED[saving](text)).cues == CUES


def test_srt_without_blank_rows_or_without_numbers(tmp_path):
    assert read(tmp_path, SRT.replace("\n\n", "\n")).cues == CUES
    assert read(tmp_path, SRT[2:].replace("\n2\n", "\n").replace("\n3\n", "\n")).cues == CUES


def test_speakers_are_kept_and_other_markup_stays_text(tmp_path):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>{\\an8}<script>x</script> {{y}} 1 < 2"
    assert str(read(tmp_path, text)) == "Ann: <script>x</script> {{y}} 1 < 2"


def test_plain_text_has_no_times(tmp_path):
    transcript = read(tmp_path, "Hello.\n\nA --> B at 10:30.\n", "talk.txt")
    assert transcript.cues == (Cue("Hello."), Cue("A --> B at 10:30."))
    assert transcript.origin == "talk.txt"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SRT.replace("00:00:03,000", "00:00:0x,000"), "line 7: cannot read"),
        (SRT.replace("00:00:04,000", "00:00:02,000"), "line 7: the subtitle ends before"),
        ("Just some words.", "no line of times"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, cause):
    with pytest.raises(DataFileError, match=cause):
        read(tmp_path, text)


@given(st.lists(st.sampled_from([*SRT.split("\n"), *VTT.split("\n"), "-->", "9:9 --> 1"])))
def test_any_mixture_of_lines_gives_cues_in_order_or_a_refusal(tmp_path_factory, lines):
    try:
        cues = read(tmp_path_factory.getbasetemp(), "\n".join(lines), "mixed.txt").cues
    except DataFileError as error:
        assert "line" in str(error) or "empty" in str(error)
    else:
        starts = [cue.start_s or 0 for cue in cues]
        assert starts == sorted(starts)
        assert all(cue.text for cue in cues)
