import numpy as np
import pytest

import vurf_nb as vurf
from tests.clips import coloured
from vurf_nb.models.features.database import FILE_NAME
from vurf_nb.models.features.frames import frame_features, scan_times
from vurf_nb.settings import current


class Projection:
    """Embeds an image by its pixels, and can be interrupted."""

    identity = "projection"

    def __init__(self, stop_at=None):
        self.seen, self.stop_at = 0, stop_at

    def embed_images(self, images):
        if self.seen == self.stop_at:
            raise KeyboardInterrupt
        self.seen += len(images)
        rows = np.array([image.ravel()[:768] - 127.5 for image in images])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def noise(seconds):
    return vurf.Video(np.random.default_rng(0).integers(0, 256, (seconds, 16, 16, 3), "u1"), fps=1)


def features(video, model):
    return frame_features(video, model, scan_times(video))


def test_stored_features_are_the_models_and_serve_every_trim():
    video, model = noise(100), Projection()
    whole = features(video, model)
    exact = Projection().embed_images([video.frame_at(second) for second in range(100)])
    assert (whole * exact).sum(1).min() > 0.9999
    assert np.array_equal(features(video.trim(50, 80), model), whole[50:80])
    assert model.seen == 100


def test_an_interruption_costs_only_the_block_in_hand():
    with pytest.raises(KeyboardInterrupt):
        features(noise(100), Projection(stop_at=70))
    features(noise(100), model := Projection())
    assert model.seen == 100 - 64


def test_features_outlast_the_cache_but_not_the_model():
    features(noise(20), Projection())
    current().store.clear()
    features(noise(20), same := Projection())
    other = Projection()
    other.identity = "another"
    features(noise(20), other)
    assert (same.seen, other.seen) == (0, 20)


def test_frames_that_differ_only_by_noise_are_skipped_and_a_small_thing_is_not():
    frames = np.random.default_rng(0).normal(120, 4, (30, 224, 224, 3)).astype(np.uint8)
    frames[20, 100:106, 100:106] = 30
    features(vurf.Video(frames, fps=1), model := Projection())
    assert model.seen == 3


def test_a_slow_fade_is_followed():
    frames = np.arange(60, dtype=np.uint8)[:, None, None, None] * np.ones((1, 32, 32, 3), np.uint8)
    features(vurf.Video(frames, fps=1), model := Projection())
    assert model.seen == 9


def test_a_damaged_index_costs_time_and_no_result():
    video = coloured(("red", 2), ("blue", 2))
    expected = features(video, Projection())
    (current().cache_path / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.warns(vurf.VurfWarning, match="delete it"):
        assert np.array_equal(features(video, Projection()), expected)
