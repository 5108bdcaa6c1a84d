"""Tracks along given paths, on a blank clip of 400 x 200 pixels."""

import numpy as np

import vurf_nb as vurf

GONE = (np.nan, np.nan)


def blank(seconds=20):
    return vurf.Video(np.zeros((seconds, 200, 400, 3), np.uint8), fps=1)


def along(path, id=1, size=(40, 80), label="person"):
    """`path` is rows of a time and the centre's x and y."""
    rows, half = np.array(path, float), np.divide(size, 2)
    return vurf.Track(
        id, label, 0.9, rows[:, 0], np.hstack([rows[:, 1:] - half, rows[:, 1:] + half])
    )


def tracks_of(*tracks, video=None, query="people"):
    video = video or blank()
    return vurf.Tracks(query, tracks, video.source.key, video)


def lingering(start_s, end_s, x, y=100, sway=9):
    times_s = np.arange(start_s, end_s, 0.1)
    offsets = np.random.default_rng(0).uniform(-sway, sway, len(times_s))
    return [(time_s, x + offset, y) for time_s, offset in zip(times_s, offsets, strict=True)]
