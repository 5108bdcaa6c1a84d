"""Transcripts from SRT, WebVTT and plain text files."""

import html
import re
from pathlib import Path

from vurf_nb.errors import DataFileError
from vurf_nb.media.transcript import Cue, Transcript
from vurf_nb.support.text_files import read_text

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,;:](\d{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*(?:-{{1,3}}>|[–—]>|→)\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(r"\d+:\S*\s*-->.*|\S*\s*-->\s*\d+:.*")
# Only the formats' own tags are dropped: anything else in angle brackets is part of the words.
_STYLING = re.compile(
    r"</?(?:[ibucs]|font|ruby|rt|lang|v)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? ([^<>]+)>", re.IGNORECASE)
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


def read_transcript(path: str | Path) -> Transcript:
    """The format is told from the content. Times are those of the whole, untrimmed video."""
    lines = [line.strip() for line in read_text(path, "transcript").split("\n")]
    if not any(lines):
        raise DataFileError(f"The transcript {path} is empty. Export it again, or leave it out.")
    if not any(lines[1::2]):  # Converting line ends twice leaves a blank after every line.
        lines = lines[::2]
    webvtt = any(line.upper().startswith("WEBVTT") for line in lines[:20])
    timings = [n for n, line in enumerate(lines) if _is_timing(line)]
    name = Path(path).name
    if not timings and not webvtt:
        if Path(path).suffix.lower() in (".srt", ".vtt"):
            raise DataFileError(
                f"{path} has no line of times, such as 00:00:01,000 --> 00:00:02,500. "
                "If it is plain text, name it .txt."
            )
        return Transcript(tuple(Cue(line) for line in lines if line), name)
    cues = []
    for at, following in zip(timings, [*timings[1:], None], strict=False):
        start_s, end_s = _times(lines[at], f"{path}, line {at + 1}")
        if text := _words(lines[at + 1 : following], webvtt, last=following is None):
            cues.append(Cue(text, start_s, end_s))
    return Transcript(tuple(sorted(cues, key=lambda cue: cue.start_s or 0)), name)


def plain_text(marked_up: str) -> str:
    """A subtitle's words on one line, without styling."""
    text = _STYLING.sub("", _VOICE.sub(r"\1: ", marked_up))
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return " ".join(re.sub(r"\\[Nnh]", " ", text).split())


def _is_timing(line: str) -> bool:
    return len(line) < 300 and bool(_TIMING.fullmatch(line) or _MEANT_AS_TIMING.fullmatch(line))


def _times(line: str, where: str) -> tuple[float, float]:
    timing = _TIMING.fullmatch(line)
    if not timing:
        raise DataFileError(f"{where}: cannot read {line!r}. Write 00:00:01,000 --> 00:00:02,500.")
    start_s, end_s = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
    if end_s < start_s:
        raise DataFileError(f"{where}: the subtitle ends before it starts. Mend its times.")
    return start_s, end_s


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction or 0}")


def _words(lines: list[str], webvtt: bool, last: bool) -> str:
    """From the lines between two timings, which may end with the next cue's number or name."""
    if not last and len(lines) > 1 and (lines[-1].isdigit() or (webvtt and not lines[-2])):
        lines = lines[:-1]
    blocks = re.split(r"\n{2,}", "\n".join(lines))
    asides = [webvtt and n > 0 and _ASIDE.match(block) for n, block in enumerate(blocks)]
    return plain_text(" ".join(b for b, aside in zip(blocks, asides, strict=True) if not aside))
