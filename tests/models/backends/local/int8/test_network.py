"""The int8 product keeps all eight bits, on whichever CPU runs the test."""

import io

import numpy as np
import pytest
from scipy.linalg import hadamard

pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

import onnx

from vurf_nb.models.backends.local.int8 import network
from vurf_nb.models.backends.local.int8.files import OVERFLOW_PROBE, _session
from vurf_nb.models.backends.local.int8.network import FLOAT, Network

WIDTH = 128
HADAMARD = hadamard(64).astype(np.float32) / 8


def product(x, weight, per_token):
    net = Network(io.BytesIO())
    net.output(net.linear(net.input("x", FLOAT, *x.shape), weight.copy(), per_token=per_token))
    return _session(net.serialized()).run(None, {"x": x})[0]


@pytest.mark.parametrize("per_token", [False, True])
@pytest.mark.parametrize("tokens", [1, 8])
def test_large_weights_do_not_overflow_and_small_ones_are_not_lost(tokens, per_token):
    """Both sides are turned back first, so that these are the values which get multiplied."""
    x = np.ones((tokens, WIDTH), np.float32)
    weight = np.ones((2, WIDTH), np.float32)
    weight[1, 1:] = 1 / 127
    turned = [(side.reshape(-1, 64) @ HADAMARD.T).reshape(-1, WIDTH) for side in (x, weight)]
    np.testing.assert_allclose(product(*turned, per_token), x @ weight.T, rtol=1e-4)


@pytest.mark.parametrize("per_token", [False, True])
@pytest.mark.parametrize("width", [768, 960])
def test_the_rotation_keeps_the_product_precise_beside_an_outlier_channel(
    monkeypatch, width, per_token
):
    random = np.random.default_rng(0)
    x, weight = (random.standard_normal((rows, width), np.float32) for rows in (8, 32))
    x[:, 5], weight[:, 5] = np.linspace(-100, 100, 8), 0
    exact = x @ weight.T

    def error():
        return np.linalg.norm(product(x, weight, per_token) - exact) / np.linalg.norm(exact)

    rotated = error()
    monkeypatch.setattr(network, "_ROTATION_SIZE", 1)
    assert rotated < min(0.08, error() / 2)


@pytest.mark.parametrize("asked", ["1", " 1,4"])
def test_a_session_keeps_to_the_threads_asked_for_and_does_not_spin(monkeypatch, asked):
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    net = Network(io.BytesIO())
    net.output(net.op("Relu", net.input("x", FLOAT, 1)))
    options = _session(net.serialized()).get_session_options()
    assert options.intra_op_num_threads == 1
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"


def overflow_probe():
    """What the shipped file holds."""
    net, weight = Network(io.BytesIO()), np.full((64, 64), 127, np.int8)
    x = net.input("x", FLOAT, 8, 64)
    net.output(net.op("DynamicQuantizeMatMul", x, weight, np.float32(1 / 127)))
    return net.serialized()


def test_the_shipped_probe_multiplies_the_largest_weights():
    assert onnx.load(OVERFLOW_PROBE).graph == onnx.load_from_string(overflow_probe()).graph
