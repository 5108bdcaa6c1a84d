"""Chooses each threshold for stating an answer, and scores it on videos left out. Prints Markdown.

For each video in turn, the threshold is the lowest at which the other videos' stated answers are
right often enough. The table gives the median of those, and what they state of the videos left out.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from absent_events import Case, alike, charades, near_misses
from measuring import command_line, markdown_table, read_jsonl

import vurf_nb as vurf
from vurf_nb.language.literals.events import names_a_thing, read_event
from vurf_nb.language.replies import content_words
from vurf_nb.media.values.evidence import OptionScores
from vurf_nb.models.features.frames import scan_times
from vurf_nb.models.roles import model_for
from vurf_nb.modules.answering.asking import MAX_ANSWER_TOKENS, ONE_SENTENCE, look_at
from vurf_nb.modules.answering.guesses import without_guesses
from vurf_nb.modules.time.confirming import SecondOpinion
from vurf_nb.modules.time.presence import Matches
from vurf_nb.settings import current
from vurf_nb.support.templates import render

Scored = tuple[str, Path, float, bool]
"""A kind of answer, the clip, the score that is to tell if it is right, and whether it is."""

PRECISION = 0.95  # On the other videos, so as to reach 0.9 on new ones.
LEAST_IOU = 0.3
OPEN_QUESTIONS = ("What does the person do?", "What is the person holding?")
WINDOW_S, SHORTEST_S = 8, 5
# Things that a person can handle, by the words for them in labels and answers.
THINGS = (
    "bag", "blanket|towel", "book|paper|notebook", "box", "broom", "clothes|clothing|shirt",
    "cup|glass|bottle|mug", "food|sandwich|snack", "laptop|computer", "medicine", "phone|camera",
    "pillow", "remote|video game", "shoe", "vacuum",
)  # fmt: skip


def matches_of(query: str, clip: Path) -> Matches:
    video, grounder = vurf.Video(clip), model_for(vurf.Grounder, current())
    return Matches(video, read_event(query).sought, grounder, scan_times(video))


def actions(cases: list[Case]) -> Iterator[Scored]:
    models = (model_for(role, current()) for role in (vurf.VisionLanguageModel, vurf.Detector))
    second = SecondOpinion(*models)
    for clip, query, happens in cases:
        if read_event(query).posture or names_a_thing(query):
            continue
        matches = matches_of(query, clip)
        chance = second.chance_at_best(matches) or 0
        if matches.leads.max() >= matches.least_lead:
            yield "An action happens: the second model's yes", clip, chance, happens
        yield "It does not: the second model's no", clip, 1 - chance, not happens
        yield "It does not: the grounder's deficit", clip, -matches.leads.max(), not happens


def scenes(data: Path, public: Path) -> Iterator[Scored]:
    shown: dict[str, list[str]] = defaultdict(list)  # In each second.
    with (data / "public" / "montages.tsv").open(encoding="utf-8") as file:
        for part in csv.DictReader(file, delimiter="\t"):
            shown[part["name"]] += [part["action"]] * int(part["seconds"])
    for name, seconds in shown.items():
        for query in sorted({action for own in shown.values() for action in own}):
            matches = matches_of(query, public / name)
            for stretch in filter(matches.stands_apart, matches.ranked(0)):
                is_right = seconds[int(np.median(matches.times_s[stretch.rows]))] == query
                yield "A scene: the grounder's lead", public / name, matches.peak(stretch), is_right


def intervals(events: Path, folder: Path) -> Iterator[Scored]:
    for event in read_jsonl(events):
        clip = folder / event["video"]
        span = vurf.run(f"S=GROUND(VIDEO,{json.dumps(event['query'])})", clip).answer
        if span.found and not (read_event(span.query).posture or names_a_thing(span.query)):
            is_right = span.iou(vurf.Interval(event["start_s"], event["end_s"])) >= LEAST_IOU
            yield "An action's interval: its confidence", clip, span.confidence, is_right


def chosen(
    question: str, video: vurf.Video, truth: str, options: list[str] | None = None
) -> Scored:
    program = f"A=VQA(VIDEO,{json.dumps(question)})"
    (step,) = vurf.run(program, video, options=options).steps
    chances = [max(e.probabilities) for e in step.evidence if isinstance(e, OptionScores)]
    kind = (
        f"{'An option' if options else 'A yes' if step.value == 'yes' else 'A no'}: its probability"
    )
    return kind, video.files[0], max(chances, default=0), step.value == truth


def options(questions: Path, folder: Path) -> Iterator[Scored]:
    for row in read_jsonl(questions):
        if len(row["videos"]) == 1:
            video = vurf.Video(folder / row["videos"][0])
            seen, truth = video.window(0, row.get("until_s") or video.end_s), row["answer"]
            yield chosen(row["question"], seen, row["options"][truth], row["options"])


def yes_or_no(cases: list[Case]) -> Iterator[Scored]:
    for clip, query, happens in cases:
        question, truth = f"Does this show: {query.rstrip('.')}?", "yes" if happens else "no"
        yield chosen(question, vurf.Video(clip), truth)


def things_in(text: str) -> set[str]:
    return {thing for thing in THINGS if re.search(rf"\b(?:{thing})s?\b", text.lower())}


def open_answers(events: Path, folder: Path) -> Iterator[Scored]:
    """An answer is wrong if it names a thing that the video's incomplete labels lack."""
    labelled: dict[Path, set[str]] = defaultdict(set)
    for event in read_jsonl(events):
        labelled[folder / event["video"]] |= things_in(event["query"])
    model = model_for(vurf.VisionLanguageModel, current())
    for clip, true in labelled.items():
        video = vurf.Video(clip)
        for start_s in range(0, int(video.duration) - SHORTEST_S, WINDOW_S):
            images = look_at(video.window(start_s, start_s + WINDOW_S), current().vqa_frames)
            for question in OPEN_QUESTIONS:
                asked = [vurf.Message("user", render("answer_seen", question=question), images)]
                reply = model.chat(asked, max_tokens=MAX_ANSWER_TOKENS, constraint=ONE_SENTENCE)
                text = without_guesses(reply.tokens).value
                chances = [token.probability for token in reply.tokens for _ in token.text]
                chances = chances[len(chances) - len(reply.text) :]
                least = min(chances[at] for at in content_words(text))
                yield "An open answer: its least likely word", clip, least, things_in(text) <= true


def source_of(clip: Path) -> str:
    """Cuts of one Charades video, and the clips of one KTH or Weizmann actor, go out together."""
    collection, name, *_ = *clip.stem.split("_"), ""
    return name if collection in ("star", "charades", "kth", "weizmann") else clip.stem


def left_out(kind: str, rows: list[Scored]) -> dict[str, object]:
    sources = np.array([source_of(row[1]) for row in rows])
    scores, right = np.array([row[2] for row in rows]), np.array([row[3] for row in rows])
    stated, thresholds = np.zeros(len(rows), bool), []
    for others in (sources != source for source in np.unique(sources)):
        enough = (s for s in scores[others] if right[others & (scores >= s)].mean() >= PRECISION)
        thresholds.append(min(enough, default=np.inf))
        stated[~others] = scores[~others] >= thresholds[-1]
    return {
        "Answer: score": kind,
        "Videos": len(thresholds),
        "Threshold": f"{np.median(thresholds):.3f}",
        "Right, of those stated": f"{right[stated].sum()} of {stated.sum()}",
        "Right, of all": f"{right.sum()} of {len(rows)}",
    }


def main() -> None:
    given = command_line(__doc__, "data", "public", "jobs").parse_args()
    data, public, own = given.data, given.public, given.data / "videos"
    cases = [*near_misses(data), *charades(data, public), *alike(data, given.jobs)]
    kinds = defaultdict(list)
    for rows in (
        actions(cases),
        scenes(data, public),
        intervals(data / "public" / "ground.jsonl", public),
        intervals(data / "ground.jsonl", own),
        options(data / "public" / "qa.jsonl", public),
        options(data / "qa.jsonl", own),
        yes_or_no(cases),
        open_answers(data / "public" / "ground.jsonl", public),
    ):
        for row in rows:
            kinds[row[0]].append(row)
    print(markdown_table([left_out(kind, rows) for kind, rows in kinds.items()]))


if __name__ == "__main__":
    main()
