import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vurf_nb.errors import DataFileError
from vurf_nb.media.subtitles import read_transcript
from vurf_nb.media.values.transcript import Cue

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
SBV = """0:00:01.000,0:00:02.500
Café au lait,[br]please.

0:00:03.000,0:00:04.000
42

1:00:05.250,1:00:06.000
Tom & Jerry
"""
ASS = r"""[Script Info]
Title: not said

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,Café au lait,\N{\i1}please{\i0}.
Dialogue: 1,0:00:01.00,0:00:02.50,Shadow,,0,0,0,,{\blur3}Café au lait,\Nplease.
Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,not said
Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9
Dialogue: 0,1:00:05.25,1:00:06.00,Default,,0,0,0,,Tom & Jerry
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,42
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
    "semicolons": lambda text: re.sub(r",(?=\d{3})", ";", text).encode(),
}


def read(tmp_path, raw, name="words.srt"):
    (tmp_path / name).write_bytes(raw if isinstance(raw, bytes) else raw.encode())
    return read_transcript(tmp_path / name)


@pytest.mark.parametrize("saving", AS_SAVED)
@pytest.mark.parametrize("text", [SRT, VTT, SBV, ASS], ids=["srt", "vtt", "sbv", "ass"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, saving):
    assert read(tmp_path, AS_SAVED[saving](text)).cues == CUES


def test_srt_without_blank_rows_or_without_numbers(tmp_path):
    assert read(tmp_path, SRT.replace("\n\n", "\n")).cues == CUES
    assert read(tmp_path, SRT[2:].replace("\n2\n", "\n").replace("\n3\n", "\n")).cues == CUES


def test_speakers_are_kept_and_other_markup_stays_text(tmp_path):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>{\\an8}<script>x</script> {{y}} 1 < 2"
    assert str(read(tmp_path, text)) == "Ann: <script>x</script> {{y}} 1 < 2"


@pytest.mark.parametrize(
    "words",
    [
        "if a<b and c>d",
        "x <i then y> z",
        r"open C:\new\Notes\home",
        "from 00:00:01,000 to 00:00:02,000",
        "The total is\n42",
        "{this} too",
    ],
)
@pytest.mark.parametrize("header", ["1\n", "WEBVTT\n\n"])
def test_words_that_look_like_markup_stay_as_written(tmp_path, header, words):
    cues = read(tmp_path, f"{header}00:00:01.000 --> 00:00:02.000\n{words}\n").cues
    assert cues == (Cue(words.replace("\n", " "), 1, 2),)


def vtt(*captions):
    blocks = (f"00:{a:06.3f} --> 00:{b:06.3f} align:start\n{text}\n" for a, b, text in captions)
    return "\n".join(["WEBVTT\n", *blocks])


def test_rolling_captions_give_each_word_once_at_its_time(tmp_path):
    said, captions = ["stir it", "stir it", "then wait", "and serve"], []
    for n, (above, line) in enumerate(zip([" ", *said], said, strict=False)):
        timed = line.replace(" ", f"<00:00:0{2 * n}.500><c> ") + "</c>"
        captions += [(2 * n, 2 * n + 1.99, f"{above}\n{timed}"), (2 * n + 1.99, 2 * n + 2, line)]
    cues = read(tmp_path, vtt(*captions)).cues
    assert [(cue.text, cue.start_s) for cue in cues] == list(zip(said, [0, 2, 4, 6], strict=True))


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        (["one", "one\ntwo", "one\ntwo\nthree", "two\nthree\nfour"], "one two three four"),
        (["we", "we go", "we go home"], "we go home"),
        (["No.", "No.", "No. I said no.", "Why?"], "No. No. No. I said no. Why?"),
    ],
)
def test_scrolling_is_told_from_a_speaker_who_repeats(tmp_path, shown, said):
    assert str(read(tmp_path, vtt(*((n, n + 1, text) for n, text in enumerate(shown))))) == said


def test_plain_text_has_no_times(tmp_path):
    transcript = read(tmp_path, "Hello.\n\nA --> B at 10:30.\n", "talk.txt")
    assert transcript.cues == (Cue("Hello."), Cue("A --> B at 10:30."))
    assert transcript.origin == "talk.txt"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SRT.replace("00:00:03,000", "00:00:0x,000"), "line 7: cannot read"),
        (SRT.replace("00:00:04,000", "00:00:02,000"), "line 7: the subtitle ends before"),
        (SBV.replace("0:00:03.000", "0:00:0x.000"), "line 4: cannot read"),
        (ASS.replace("0:00:04.00", "soon"), "line 11: Failed to parse"),
        (ASS.replace(",Default,,0,0,0,,42", ",42"), "line 11: a Dialogue row has ten"),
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
