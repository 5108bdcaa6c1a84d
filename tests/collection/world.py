import os
import signal

import numpy as np

from tests.clips import COLOURS, colour_of

CLIPS = {
    "clip1.mp4": [("red", 3), ("green", 2), ("red", 5)],
    "clip2.mp4": [("red", 4)],
    "clip10.mp4": [("green", 3), ("red", 4), ("green", 4)],
}


class Palette:
    """Matches a frame to a text that names its colour. Other texts score a little, at random.

    It logs each frame to `log`. The first frame of `fatal` colour kills its process.
    """

    identity = "palette"

    def __init__(self, log=None, fatal=None):
        self.frames_seen, self.log, self.fatal = 0, log, fatal

    def embed_images(self, images):
        colours = list(map(colour_of, images))
        self.frames_seen += len(images)
        if self.fatal in colours and not (killed := self.log.with_suffix(".killed")).exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if self.log:
            with self.log.open("a") as file:
                file.write(f"{os.getpid()}\n")
        return self.embed_texts(colours)

    def embed_texts(self, texts):
        rows = np.array([[*(name in t.split() for name in COLOURS), 0.5] for t in texts])
        rows[:, :3] += [[len(text) % 5 / 20] for text in texts]
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)
