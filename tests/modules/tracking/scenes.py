"""Made-up clips of coloured blocks, and stand-in models that see only colours."""

from dataclasses import dataclass

import cv2
import numpy as np

import vurf_nb as vurf
from tests.fakes import ScriptedChat
from vurf_nb.models.detector import Detection

WIDTH, HEIGHT, FPS = 320, 180, 12
CHANNELS = {"red": 0, "green": 1, "blue": 2}


@dataclass
class Block:
    """`path` is (time, x, y) of its top left corner. It exists from the first to the last."""

    colour: str
    path: list
    size: tuple = (50, 50)

    def box_at(self, time_s):
        times_s, xs, ys = np.array(self.path, float).T
        if not times_s[0] <= time_s <= times_s[-1]:
            return None
        x, y = (round(np.interp(time_s, times_s, axis)) for axis in (xs, ys))
        return x, y, x + self.size[0], y + self.size[1]


def _texture(width, height, seed):
    coarse = np.random.default_rng(seed).integers(0, 70, (height // 5 + 1, width // 5 + 1))
    return cv2.resize(coarse.astype(np.uint8), (width, height))


def frames(blocks, seconds, pan_px_s=0, wall=None, seed=0):
    """The camera pans to the right. `wall` is a range of x that hides what is behind it."""
    margin = 200
    world = _texture(WIDTH + 2 * margin + int(pan_px_s * seconds), HEIGHT + 2 * margin, seed) * 3
    for time_s in np.arange(round(seconds * FPS)) / FPS:
        canvas = np.dstack([world] * 3)
        for block in blocks:
            if box := block.box_at(time_s):
                patch = np.dstack([_texture(*block.size, 1)] * 3)
                patch[..., CHANNELS[block.colour]] += 170
                canvas[margin + box[1] : margin + box[3], margin + box[0] : margin + box[2]] = patch
        if wall:
            canvas[:, margin + wall[0] : margin + wall[1]] = 90
        left = margin + round(pan_px_s * time_s)
        yield canvas[margin : margin + HEIGHT, left : left + WIDTH].copy()


def scene(blocks, seconds, **options):
    return vurf.Video(np.array(list(frames(blocks, seconds, **options))), fps=FPS)


def _painted(image, colour):
    return image[..., CHANNELS[colour]].astype(int) - np.median(image, axis=-1) > 80


class ColourDetector:
    """Calls each patch of a colour by that colour's label, or by `{label: score}`."""

    classes = ("person", "car", "truck", "bus", "bicycle", "cup", "dog")

    def __init__(self, **labels):
        self.labels, self.calls = labels, 0

    def detect(self, image, labels):
        self.calls += 1
        found = []
        for colour, said in self.labels.items():
            *_, stats, _ = cv2.connectedComponentsWithStats(_painted(image, colour).astype("u1"))
            for x, y, width, height, _ in stats[1:][stats[1:, 4] > 100].tolist():
                scores = said if isinstance(said, dict) else {said: 0.99}
                found += [Detection(*s, (x, y, x + width, y + height)) for s in scores.items()]
        return found


class ColourGrounder:
    """A text matches the colour that it names, or that `meanings` gives one of its words."""

    def __init__(self, **meanings):
        self.meanings, self.images = meanings, 0

    def embed_images(self, images):
        self.images += len(images)
        shares = [[_painted(image, colour).mean() for colour in CHANNELS] for image in images]
        return np.eye(4)[np.argmax(shares, axis=1)]

    def embed_texts(self, texts):
        def axis(text):
            words = [self.meanings.get(word, word) for word in text.strip(".").split()]
            return next((CHANNELS[word] for word in words if word in CHANNELS), 3)

        return np.eye(4)[[axis(text) for text in texts]]


def session(detector, grounder=None, vlm=None, **settings):
    return vurf.Session(
        detector=detector,
        grounder=grounder or ColourGrounder(),
        vlm=vlm or ScriptedChat(),
        **settings,
    )


def tracked(video, query, detector, grounder=None, **settings):
    """The TRACK step."""
    program = f'T=TRACK(video=VIDEO,query="{query}")'
    return session(detector, grounder, **settings).run(program, video).steps[0]
