"""Tiny clips whose content a fake model can read."""

import numpy as np

from vurf_nb import Video

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


def coloured(*spans, fps=4):
    """`coloured(("red", 2), ("blue", 3))` is two red seconds, then three blue ones."""
    colours = [COLOURS[name] for name, seconds in spans for _ in range(round(seconds * fps))]
    return Video(np.tile(np.array(colours, np.uint8)[:, None, None], (1, 16, 16, 1)), fps=fps)


def colour_of(image):
    return list(COLOURS)[int(image.mean((0, 1)).argmax())]


def name_colours(messages):
    """A reply for `ScriptedChat`: the colours of the frames that it was shown."""
    return " ".join(dict.fromkeys(map(colour_of, messages[-1].images)))


class ColourGrounder:
    """Matches a frame to a text that names its colour."""

    def __init__(self):
        self.frames_seen = 0

    def embed_images(self, images):
        self.frames_seen += len(images)
        return self.embed_texts([colour_of(image) for image in images])

    def embed_texts(self, texts):
        rows = np.array([[*(name in text for name in COLOURS), 0.1] for text in texts])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)
