"""Folding batch norms into convolutions, which makes a torch model faster."""

from itertools import pairwise
from typing import Any


def fold_batch_norms(model: Any) -> None:
    """Move each frozen batch norm into the convolution before it, and put channels last."""
    import torch

    for parent in list(model.modules()):
        for (_, conv), (name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, torch.nn.Conv2d) and "FrozenBatchNorm" in type(norm).__name__:
                scale = norm.weight.float() * (norm.running_var.float() + 1e-5).rsqrt()
                before = 0 if conv.bias is None else conv.bias.data.float()
                bias = norm.bias.float() + (before - norm.running_mean.float()) * scale
                weight = (conv.weight.data * scale[:, None, None, None]).to(conv.weight.dtype)
                conv.weight.data = weight.contiguous(memory_format=torch.channels_last)
                conv.bias = torch.nn.Parameter(bias.to(weight.dtype))
                setattr(parent, name, torch.nn.Identity())
