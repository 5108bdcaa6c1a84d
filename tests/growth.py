"""Tells linear work from quadratic by comparing two lengths, so the machine's speed cancels out."""

import time

LONG = 200_000
_SHORTER_BY = 20
_NOISE_S = 1.0


def assert_linear(read, head, unit, tail=""):
    """Twenty times the text costs 20 times as much if `read` is linear, and 400 if quadratic."""

    def seconds(length):
        text = head + unit * (length // len(unit)) + tail
        started = time.thread_time()
        read(text)
        return time.thread_time() - started

    allowed = 5 * _SHORTER_BY * seconds(LONG // _SHORTER_BY) + _NOISE_S
    assert any(seconds(LONG) < allowed for _ in range(2))
