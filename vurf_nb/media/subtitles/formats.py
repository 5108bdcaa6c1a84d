"""SRT, WebVTT, SBV and ASS as captions. pysubs2 parses them, once their rows are checked."""

import io
import re
from collections.abc import Iterator, Sequence

from pysubs2 import SSAFile
from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.substation import SubstationFormat

from vurf_nb.errors import DataFileError
from vurf_nb.media.subtitles.captions import Caption, without_markup

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,;:](\d{1,9}))?"
_ARROW_TIMING = rf"{_TIME}\s*(?:-{{1,3}}>|[–—]>|→)\s*{_TIME}(?:\s.*)?"
_SBV_TIMING = rf"(?=\d+:\d+:\d+\.){_TIME}, ?{_TIME}"
_TIMING = re.compile(f"{_ARROW_TIMING}|{_SBV_TIMING}")
_MEANT_AS_TIMING = re.compile(r"\d+:\S*\s*-->.*|\S*\s*-->\s*\d+:.*|\d+:\S+\.\S+,\d+:\S+")
_LONGEST_TIMING = 300
_WEBVTT_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")

# pysubs2 takes any line with two times for a timing, a line of digits for a cue's number, and \N
# for a line break. These marks, which no text holds, keep spoken words from being read so.
_TIME_MARK, _WORDS_MARK, _BACKSLASH = "\0", "\1", "\2"


class _TimedBlocks(SubripFormat):
    """SRT, WebVTT and SBV, which differ in how they spell the two times above each text."""

    TIMESTAMP = re.compile(_TIME_MARK + _TIME)

    @staticmethod
    def timestamp_to_ms(groups: Sequence[str]) -> int:
        hours, minutes, seconds, fraction = (group or 0 for group in groups)
        return round(
            1000 * (3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}"))
        )


def parse_captions(lines: Sequence[str], path: str) -> list[Caption] | None:
    """None if the lines are in none of these formats."""
    if any(line.lower() in ("[script info]", "[events]") for line in lines):
        return list(_substation_captions(lines, path))
    webvtt = any(line.upper().startswith("WEBVTT") for line in lines[:20])
    if not webvtt and not any(map(_is_timing, lines)):
        return None
    _TimedBlocks.from_file(
        parsed := SSAFile(),
        io.StringIO("\n".join(_marked(lines, webvtt, path))),
        "srt",
        keep_html_tags=True,
    )
    restored = str.maketrans({_WORDS_MARK: "", _BACKSLASH: "\\"})
    texts = (event.text.replace("\\N", "\n").translate(restored) for event in parsed)
    return [
        Caption(without_markup(text), event.start / 1000, event.end / 1000)
        for event, text in zip(parsed, texts, strict=True)
    ]


def _substation_captions(lines: Sequence[str], path: str) -> Iterator[Caption]:
    for number, line in enumerate(lines, 1):  # One at a time, so that a bad row has a number.
        kind, _, fields = line.partition(":")
        if kind.lower() != "dialogue":
            continue
        try:
            SubstationFormat.from_file(
                parsed := SSAFile(), io.StringIO(f"Dialogue:{fields}"), "ass"
            )
        except ValueError as error:
            raise DataFileError(f"{path}, line {number}: {error}. Write 0:00:01.00.") from error
        if fields.count(",") < 9:
            raise DataFileError(f"{path}, line {number}: a Dialogue row has ten fields. Mend it.")
        for event in parsed.get_text_events():
            _check_order(event.start, event.end, f"{path}, line {number}")
            yield Caption(event.plaintext, event.start / 1000, event.end / 1000)


def _marked(lines: Sequence[str], webvtt: bool, path: str) -> Iterator[str]:
    """Timings and words, without cues' names and WebVTT's notes."""
    step = 1 if any(lines[1::2]) else 2  # Converting line ends twice doubles each of them.
    rows, in_aside = ["", *lines[::step], ""], False
    for index, (before, line, after) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        if webvtt and not before:
            in_aside = bool(_WEBVTT_ASIDE.match(line))
        names_next_cue = (
            _is_timing(after)
            and not _is_timing(before)
            and (line.isdigit() or (webvtt and not before))
        )
        if _is_timing(line):
            in_aside = False
            yield _checked_timing(line, f"{path}, line {index * step + 1}")
        elif line and not in_aside and not names_next_cue:
            yield _WORDS_MARK + line.replace("\\", _BACKSLASH)


def _is_timing(line: str) -> bool:
    short = len(line) < _LONGEST_TIMING
    return short and bool(_TIMING.fullmatch(line) or _MEANT_AS_TIMING.fullmatch(line))


def _checked_timing(line: str, where: str) -> str:
    if not _TIMING.fullmatch(line):
        raise DataFileError(f"{where}: cannot read {line!r}. Write 00:00:01,000 --> 00:00:02,500.")
    marked = re.sub(_TIME, lambda time: _TIME_MARK + time[0], line, count=2)
    start_ms, end_ms = map(_TimedBlocks.timestamp_to_ms, _TimedBlocks.TIMESTAMP.findall(marked))
    _check_order(start_ms, end_ms, where)
    return marked


def _check_order(start_ms: int, end_ms: int, where: str) -> None:
    if end_ms < start_ms:
        raise DataFileError(f"{where}: the subtitle ends before it starts. Mend its times.")
