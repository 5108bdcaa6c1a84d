"""A drawn scene in which the true outline of the object is known."""

import cv2
import numpy as np

from vurf_nb.media.values.tracks import Track, Tracks
from vurf_nb.media.video import Video

FPS, RADIUS = 20, 30
TIMES = np.arange(40) / FPS
GRAIN = np.random.default_rng(0).integers(0, 100, (90, 160), np.uint8).repeat(2, 0).repeat(2, 1)


def middle(time_s):
    return np.array([50 + 100 * time_s, 90 + 20 * np.sin(3 * time_s)]).round().astype(int)


def disc(time_s, radius=RADIUS):
    return cv2.circle(np.zeros((180, 320), np.uint8), middle(time_s).tolist(), radius, 1, -1) > 0


def drawn(time_s):
    """A red, grainy ball that rolls over green, grainy ground."""
    ground = np.dstack([GRAIN, GRAIN + 120, GRAIN])
    grain = np.roll(GRAIN, middle(time_s)[::-1], (0, 1))
    return np.where(disc(time_s)[..., None], np.dstack([grain + 150, grain, grain]), ground)


SCENE = Video(np.stack([drawn(time_s) for time_s in TIMES]), fps=FPS)


def ball(times_s=(*TIMES, 2), jitter_px=0):
    noise = np.random.default_rng(1).normal(0, jitter_px, (len(times_s), 4))
    boxes = np.array([[*middle(t) - RADIUS, *middle(t) + RADIUS] for t in times_s]) + noise
    return Tracks("ball", (Track(1, "ball", 1, np.array(times_s), boxes),), SCENE.source.key)


class RedThings:
    calls = 0

    def mask(self, image, box):
        self.calls += 1
        return (image[..., 0] > image[..., 1]).astype(float)


def colourful(pixels):
    return np.ptp(pixels.astype(int), axis=2) > 60


def detail(pixels, where):
    return np.abs(cv2.Laplacian(pixels[..., 1], cv2.CV_32F))[where].mean()


def iou(a, b):
    return (a & b).sum() / (a | b).sum()
