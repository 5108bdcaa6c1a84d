"""The int8 product keeps all eight bits, on whichever CPU runs the test."""

import io

import numpy as np
import pytest

from vurf_nb.models.backends.int8.files import _session
from vurf_nb.models.backends.int8.network import FLOAT, Network

WIDTH = 63  # An odd width is not rotated, so the values below are the ones that are multiplied.


def product(x, weight, per_token):
    net = Network(io.BytesIO())
    net.output(net.linear(net.input("x", FLOAT, *x.shape), weight.copy(), per_token=per_token))
    return _session(net.serialized()).run(None, {"x": x})[0]


@pytest.mark.parametrize("per_token", [False, True])
@pytest.mark.parametrize("tokens", [1, 8])
def test_large_weights_do_not_overflow_and_small_ones_are_not_lost(tokens, per_token):
    x = np.ones((tokens, WIDTH), np.float32)
    weight = np.ones((2, WIDTH), np.float32)
    weight[1, 1:] = 1 / 127
    np.testing.assert_allclose(product(x, weight, per_token), x @ weight.T, rtol=1e-4)
