"""Graphs, clips and a model whose every answer says which question and frame it was for."""

import json
import re

import numpy as np
from PIL import Image

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from vurf_nb.models.chat import Reply

CHAIN = {
    "NODE": [19, 15, 7, 24, 13, 47, 8, 43, 50],
    "EDGE": {
        "19": [24, 13, 8], "15": [7, 8], "7": [8], "24": [13, 47], "13": [47, 8, 43],
        "47": [8], "8": [43], "43": [50], "50": [],
    },
    "INHERIT": {"19": [43, 7], "15": [7]},
    "USE_GT": [24],
}  # fmt: skip
ORDER = [19, 15, 24, 7, 13, 47, 8, 43, 50]
INHERITED = {19: [7, 43], 15: [7]}
CURRENT = {
    24: [19],
    7: [15],
    13: [19, 24],
    47: [24, 13],
    8: [19, 15, 7, 13, 47],
    43: [13, 8],
    50: [43],
}


def graph_of(chain, questions=None, **config):
    """Question 7 reads `<7>?`, unless `questions` has it."""
    texts = {qid: f"<{qid}>?" for qid in chain["NODE"]} | (questions or {})
    return vurf.QuestionGraph.load({"CHAIN": chain, "QUESTIONS": texts, **config})


def clip(frames=2, fps=1.0):
    """Every pixel of a frame is its number."""
    pixels = np.arange(frames, dtype=np.uint8)[:, None, None, None] + np.zeros((24, 32, 3), "u1")
    return vurf.Video(pixels, fps=fps)


def asked(messages):
    """The name of the question in a prompt, and the number of its frame."""
    names = re.findall(r"<(.+?)>\?", messages[-1].text.rpartition("\n\n")[2]) or ["reworded"]
    return names[-1], int(messages[0].images[-1][0, 0, 0])


def answers_seen(messages):
    return re.findall(r"\[(\S+@\d+)\]", "\n".join(message.text for message in messages))


class Echo(ScriptedChat):
    """Answers question 7 in frame 1 with `[7@1]`."""

    def __init__(self):
        super().__init__(lambda messages: Reply("[{}@{}]".format(*asked(messages))))

    @property
    def asked(self):
        return ["{}@{}".format(*asked(messages)) for messages in self.calls]


def run_with(model, graph, video, **choices):
    return graph.run(video, session=vurf.Session(vlm=model), **choices)


def write_images(folder, names):
    """Every pixel of an image is the number in its name."""
    folder.mkdir(parents=True)
    for name in names:
        shade = int(re.search(r"\d+", name)[0])
        Image.new("RGB", (32, 24), (shade,) * 3).save(folder / name, quality=100)
    return folder


def entry(qid, answer, name=None, **more):
    return {"Q": f"<{name or qid}>?", "A": answer, "qid": qid, "object_tags": [], **more}


def write_scenario(root, entries_by_frame, name="Town01_Route3"):
    """Gives the scenario's images, and the folder of all ground truth."""
    names = [f"{number:05d}.jpg" for number in entries_by_frame]
    write_images(root / "images" / name / "camera" / "rgb_front", names)
    (root / "vqa" / name).mkdir(parents=True)
    for number, entries in entries_by_frame.items():
        document = {
            "key_object_infos": {"<c1>": {"id": number}},
            "extra_flags": {"ego_speed": 3.5},
            "image_paths": {"CAM_FRONT": "elsewhere.jpg"},
            "QA": {"perception": entries[1:], "prediction": [], "behaviour": entries[:1]},
        }
        (root / "vqa" / name / f"{number:05d}.json").write_text(json.dumps(document))
    return root / "images" / name, root / "vqa"
