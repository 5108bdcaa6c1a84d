"""Clips that change colour, questions about them, and models that really look at them."""

import json
import re

import numpy as np
import pytest

import vurf_nb as vurf
from vurf_nb.models.chat import Reply

COLOURS = ["red", "green", "blue"]
CLIPS = {"rgb": "red green blue", "bgr": "blue green red", "grb": "green red blue"}
FIRST, LAST = "Which colour is seen first?", "Which colour is seen last?"
QUESTIONS = [
    {"id": f"{clip}-{kind}", "kind": kind, "videos": [f"{clip}.mp4"], "question": text}
    | {"options": COLOURS, "answer": COLOURS.index(colours.split()[place])}
    for clip, colours in CLIPS.items()
    for kind, text, place in [("first", FIRST, 0), ("last", LAST, -1)]
]


class Eye:
    """Names the colour of the last frame it is shown, whatever is asked; with none, says A."""

    name = identity = "eye"

    def __init__(self):
        self.seen = []

    def chat(self, messages, *, max_tokens, constraint=None):
        seen = [COLOURS[image.mean((0, 1)).argmax()] for image in messages[-1].images]
        self.seen.append(seen)
        return Reply(seen[-1] if seen else "A", prompt_tokens=100, reply_tokens=1)


class Planner:
    """Trims to the start for a question about what is first, so it beats the eye alone."""

    name = identity = "planner"

    def chat(self, messages, *, max_tokens, constraint=None):
        question = (re.findall(r"Which colour[^\n\"]*", messages[-1].text) or [LAST])[-1]
        program = f'ANSWER=VQA(video=VIDEO,question="{question}")'
        if question == FIRST:
            program = "CLIP=TRIM(video=VIDEO,start=0,end=0.25)\n" + program.replace("VIDEO", "CLIP")
        return Reply(program, prompt_tokens=10, reply_tokens=5)


class ColourGrounder:
    name = identity = "colours"

    def embed_images(self, images):
        return np.eye(3)[[image.mean((0, 1)).argmax() for image in images]]

    def embed_texts(self, texts):
        found = np.array([[colour in text for colour in COLOURS] for text in texts]) + 1e-3
        return found / np.linalg.norm(found, axis=1, keepdims=True)


def models():
    return {"planner": Planner(), "vlm": Eye(), "grounder": ColourGrounder()}


def write_clips(folder):
    """Two seconds of each colour."""
    for name, colours in CLIPS.items():
        pixels = np.eye(3, dtype=np.uint8)[[COLOURS.index(c) for c in colours.split()]] * 220
        frames = np.broadcast_to(pixels.repeat(8, 0)[:, None, None], (24, 32, 48, 3))
        vurf.Video(frames.copy(), fps=4).save(folder / f"{name}.mp4")
    return folder


def write_set(path, rows=QUESTIONS):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    return write_clips(tmp_path_factory.mktemp("clips"))


@pytest.fixture
def session():
    return vurf.Session(**models())


@pytest.fixture
def evaluate(tmp_path, clips, session):
    """`vurf.evaluate` on these rows, with the clips and the models above."""

    def evaluate(method="program", rows=QUESTIONS, **more):
        path = write_set(tmp_path / "questions.jsonl", rows)
        return vurf.evaluate(path, **{"videos": clips, "method": method, "session": session} | more)

    return evaluate
