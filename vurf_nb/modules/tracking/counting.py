"""How many objects there are: from tracks, or in a vision-language model's words."""

import re

import numpy as np

from vurf_nb.media.tracks import Tracks
from vurf_nb.media.video import Video
from vurf_nb.models.chat import VisionLanguageModel
from vurf_nb.modules.answering import look_at
from vurf_nb.modules.asking import answer
from vurf_nb.modules.tracking.vocabulary import singulars
from vurf_nb.support.options import words

_STEP_S = 0.1
_HELD_S = 0.6
_QUESTIONS = {
    "distinct": "How many {} are in the video?",
    "most": "What is the largest number of {} in view at one time?",
    "fewest": "What is the smallest number of {} in view at any moment?",
}


def at_one_time(tracks: Tracks, mode: str) -> int:
    """The most or fewest in view. A number must hold for a moment, so a flicker is not counted."""
    if not tracks:
        return 0
    start_s = tracks.video.start_s if tracks.video else min(t.times_s[0] for t in tracks)
    end_s = tracks.video.end_s if tracks.video else max(t.times_s[-1] for t in tracks)
    times_s = np.linspace(start_s, end_s, 2 + round((end_s - start_s) / _STEP_S))
    in_view = sum(np.isfinite(track.boxes_at(times_s)[:, 0]).astype(int) for track in tracks)
    held = max(1, min(round(_HELD_S / _STEP_S), len(times_s) // 3))
    spells = np.lib.stride_tricks.sliding_window_view(in_view, held)
    return int(max(1, spells.min(1).max()) if mode == "most" else spells.max(1).min())


def ask_number(
    model: VisionLanguageModel, video: Video, things: str, mode: str, frames: int
) -> str:
    question = _QUESTIONS[mode].format(things.removeprefix("the "))
    return answer(model, question, images=look_at(video, frames))


def number_in(reply: str, things: str) -> int | None:
    """The number that a reply leads with. "Two or three" and "no idea" give none."""
    said = " ".join(words(reply))
    if found := re.search(r"\b(\d+)\b(?!\.)( (?:or |to |-)\d)?", said):
        return None if found[2] else int(found[1])
    named = {name for word in words(things) for name in singulars(word)}
    after_no = re.findall(r"\bno (\w+)", said)
    if said.startswith("none") or any(named.intersection(singulars(word)) for word in after_no):
        return 0
    return (
        1 if re.match(r"\s*there is (?:an?|only a) (?!lot|number|group|few)", reply, re.I) else None
    )
