"""Normalization."""

from typing import Literal

import torch

from mixtape.ops.onnx.reductions import mean
from mixtape.ops.onnx.table import Site, imports
from mixtape.ops.onnx.values import Value, call


@imports("BatchNormalization SpatialBN")
def _batch_norm(
    x: Value,
    scale: Value,
    shift: Value,
    centre: Value,
    variance: Value,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    is_test: int = 0,
    spatial: int = 1,
    training_mode: Literal[0] = 0,
) -> Value:
    """The parameters' shape says what ``spatial`` does, which MXNet's own exporter got wrong."""
    if scale.ndim > 1:
        return (x - centre) / call("sqrt", variance + epsilon) * scale + shift
    learns = centre.learned and variance.learned and centre is not variance
    settings = {"eps": epsilon, "momentum": momentum, "fix_gamma": False, "use_global_stats": not learns}
    return call("BatchNorm", x, scale, shift, centre, variance, **settings)


@imports("LayerNormalization", outputs=3)
def _layer_norm(
    x: Value,
    scale: Value,
    shift: Value | None = None,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: Literal[1] = 1,
    site: Site,
) -> list[Value]:
    axes, shift = range(x.axis(axis), x.ndim), shift or call("zeros_like", scale)
    is_plain = x.shape and len(axes) == 1 and scale.shape == shift.shape == x.shape[-1:] and scale.shape != (-1,)
    if is_plain and not site.wants(1) and not site.wants(2):
        return [call("LayerNorm", x, scale, shift, eps=epsilon)]
    wide = x.widened()
    centre = mean(wide, list(axes))
    centred = wide - centre
    factor = call("rsqrt", mean(centred * centred, list(axes)) + epsilon)
    return [(centred * factor).to(x.dtype) * scale + shift, centre.to(torch.float32), factor.to(torch.float32)]


@imports("GroupNormalization")
def _group_norm(
    x: Value, scale: Value, shift: Value, *, num_groups: int, epsilon: float = 1e-5, stash_type: Literal[1] = 1
) -> Value:
    """It has parameters for each group at opset 18, and for each channel since."""
    groups = x.widened().reshape(0, num_groups, -1)
    centred = groups - mean(groups, [2])
    result = (centred * call("rsqrt", mean(centred * centred, [2]) + epsilon)).reshape(0, scale.size(0), -1)
    return call("reshape_like", result.to(x.dtype) * scale.unsqueeze(1) + shift.unsqueeze(1), x)


@imports("LRN")
def _local_response_norm(x: Value, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1) -> Value:
    wide = x.widened()
    if size % 2 and x.ndim == 4:
        return call("LRN", wide, alpha=alpha, beta=beta, knorm=bias, nsize=size).to(x.dtype)
    squares = (wide * wide).reshape(0, 1, x.size(1), -1)
    padded = call("Pad", squares, mode="constant", pad_width=(0, 0, 0, 0, (size - 1) // 2, size // 2, 0, 0))
    near = call("reshape_like", call("Pooling", padded, pool_type="avg", kernel=(size, 1)), x)
    return (wide / (near * alpha + bias) ** beta).to(x.dtype)


imports("InstanceNormalization")(
    lambda x, scale, shift, *, epsilon=1e-5: call("InstanceNorm", x, scale, shift, eps=epsilon)
)
