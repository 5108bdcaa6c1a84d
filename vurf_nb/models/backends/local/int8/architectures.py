"""SigLIP's encoders and Llama's decoder, built from a checkpoint's weights."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vurf_nb.models.backends.local.int8.network import FLOAT, INT32, INT64, Network

Weights = Callable[[str], np.ndarray]


def under(weights: Weights, prefix: str) -> Weights:
    return lambda name: weights(f"{prefix}.{name}")


def dense(net: Network, x: str, weights: Weights, name: str, per_token: bool = False) -> str:
    weight, bias = weights(f"{name}.weight"), weights(f"{name}.bias")
    return net.linear(x, weight, bias, per_token=per_token)


def exact_dense(net: Network, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
    return net.op("Gemm", x, weight.reshape(len(weight), -1), bias, transB=1)


def layer_norm(net: Network, x: str, weights: Weights, name: str) -> str:
    scale, shift = weights(f"{name}.weight"), weights(f"{name}.bias")
    return net.op("LayerNormalization", x, scale, shift, epsilon=1e-6)


def attention(net: Network, query: str, key: str, value: str, width: int, heads: int) -> str:
    batched = [net.reshape(part, 1, -1, width) for part in (query, key, value)]
    return net.reshape(net.op("MultiHeadAttention", *batched, num_heads=heads), -1, width)


def siglip_mlp(net: Network, x: str, weights: Weights) -> str:
    hidden = net.op("FastGelu", dense(net, x, weights, "mlp.fc1"))
    return dense(net, hidden, weights, "mlp.fc2", per_token=True)


def siglip_encoder(net: Network, x: str, weights: Weights, config: dict[str, Any]) -> str:
    for index in range(config["num_hidden_layers"]):
        layer = under(weights, f"encoder.layers.{index}")
        weight, bias = (
            np.concatenate([layer(f"self_attn.{part}_proj.{kind}") for part in "qkv"])
            for kind in ("weight", "bias")
        )
        packed = net.linear(layer_norm(net, x, layer, "layer_norm1"), weight, bias, per_token=False)
        query, key, value = net.node("Split", packed, outputs=[""] * 3, axis=1, num_outputs=3)
        mixed = attention(net, query, key, value, len(bias) // 3, config["num_attention_heads"])
        x = net.op("Add", x, dense(net, mixed, layer, "self_attn.out_proj"))
        x = net.op("Add", x, siglip_mlp(net, layer_norm(net, x, layer, "layer_norm2"), layer))
    return x


def siglip_vision(net: Network, weights: Weights, config: dict[str, Any]) -> str:
    """From flattened `patches`, and the index of each one's `position`, to a row a patch."""
    embed = under(weights, "embeddings")
    weight = embed("patch_embedding.weight")
    patches = net.input("patches", FLOAT, "count", weight[0].size)
    positions = net.input("positions", INT64, "count")
    x = exact_dense(net, patches, weight, embed("patch_embedding.bias"))
    x = net.op("Add", x, net.op("Gather", embed("position_embedding.weight"), positions))
    return layer_norm(net, siglip_encoder(net, x, weights, config), weights, "post_layernorm")


def siglip_pooling(net: Network, x: str, weights: Weights, heads: int) -> str:
    """One learned query attends to all patches."""
    weight, bias = (np.split(weights(f"attention.in_proj_{k}"), 3) for k in ("weight", "bias"))
    query = net.constant(weights("probe")[0] @ weight[0].T + bias[0])
    key, value = (net.linear(x, weight[i], bias[i], per_token=False) for i in (1, 2))
    x = dense(
        net, attention(net, query, key, value, len(bias[0]), heads), weights, "attention.out_proj"
    )
    return net.op("Add", x, siglip_mlp(net, layer_norm(net, x, weights, "layernorm"), weights))


def llama(net: Network, weights: Weights, head: Weights, config: dict[str, Any]) -> None:
    """From `embeddings` that follow the cached `past_*` to `logits` from position `first` on.

    A LoRA adapter is a set of optional inputs, so the model is in memory once, with it or without.
    """
    width, head_size = config["hidden_size"], config["head_dim"]
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    x = net.input("embeddings", FLOAT, "count", width)
    last, total = net.input("last", INT32, 1), net.input("total", INT32, 1)
    speeds = float(config["rope_theta"]) ** (-np.arange(0, head_size, 2) / head_size)
    angles = np.outer(np.arange(config["max_position_embeddings"]), speeds)
    cos, sin = (net.constant(turn(angles).astype(np.float32)) for turn in (np.cos, np.sin))

    def norm(x: str, scale: np.ndarray) -> str:
        return net.op("SimplifiedLayerNormalization", x, scale, epsilon=config["rms_norm_eps"])

    def project(x: str, layer: Weights, *names: str, lora: str = "") -> str:
        weight = np.concatenate([layer(f"{name}_proj.weight") for name in names])
        projected = net.linear(x, weight, per_token=True)
        if not lora:
            return projected
        a = net.optional_input(f"{lora}.a", f"{lora}.rank", weight.shape[1])
        b = net.optional_input(f"{lora}.b", weight.shape[0], f"{lora}.rank")
        return net.op("Gemm", net.op("Gemm", x, a, transB=1), b, projected, transB=1)

    for index in range(config["num_hidden_layers"]):
        layer = under(weights, f"layers.{index}")
        normed = norm(x, layer("input_layernorm.weight"))
        packed = project(normed, under(layer, "self_attn"), *"qkv", lora=f"{index}.qkv")
        slots = (2 * index, 2 * index + 1)
        past = [net.input(f"past_{i}", FLOAT, 1, shared_heads, "room", head_size) for i in slots]
        mixed, *present = net.node(
            "GroupQueryAttention",
            net.reshape(packed, 1, -1, (heads + 2 * shared_heads) * head_size),
            *("", "", *past, last, total, cos, sin),
            outputs=["", *(f"present_{i}" for i in slots)],
            num_heads=heads,
            kv_num_heads=shared_heads,
            do_rotary=1,
        )
        for name in present:
            net.output(name)
        mixed = net.reshape(mixed, -1, width)
        x = net.op("Add", x, project(mixed, layer, "self_attn.o", lora=f"{index}.out"))
        normed = norm(x, layer("post_attention_layernorm.weight"))
        both = project(normed, layer, "mlp.gate", "mlp.up")
        gate, up = net.node("Split", both, outputs=["", ""], axis=1, num_outputs=2)
        hidden = net.op("Mul", net.op("QuickGelu", gate, alpha=1.0), up)  # With alpha 1, SiLU.
        x = net.op("Add", x, project(hidden, layer, "mlp.down", lora=f"{index}.down"))
    wanted = net.op("Slice", x, net.input("first", INT64, 1), np.array([2**31], np.int64))
    logits = net.linear(norm(wanted, weights("norm.weight")), head("weight"), per_token=True)
    net.output(*net.node("Identity", logits, outputs=["logits"]))
