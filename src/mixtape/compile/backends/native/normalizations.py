"""Decompositions of norms, and of the layers that normalize with them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native.resampling import is_finite


def _normalized(x: Tensor, axes: list[int], eps: float) -> tuple[Tensor, Tensor, Tensor]:
    mean = x.mean(axes, keepdim=True)
    centered = x - mean
    inverse = ((centered * centered).mean(axes, keepdim=True) + eps).rsqrt()
    return centered * inverse, mean, inverse


def _normalized_gradient(dy: Tensor, unit: Tensor, inverse: Tensor, axes: list[int]) -> Tensor:
    return (dy - dy.mean(axes, keepdim=True) - unit * (dy * unit).mean(axes, keepdim=True)) * inverse


def _layer_norm(
    x: Tensor, shape: Sequence[int], scale: Tensor | None, shift: Tensor | None, eps: float
) -> tuple[Tensor, ...]:
    unit, mean, inverse = _normalized(x, [*range(-len(shape), 0)], eps)
    unit = unit if scale is None else unit * scale
    return unit if shift is None else unit + shift, mean, inverse


def _layer_norm_gradient(
    dy: Tensor,
    x: Tensor,
    shape: Sequence[int],
    mean: Tensor,
    inverse: Tensor,
    scale: Tensor | None,
    shift: Tensor | None,
    wanted: Sequence[bool],
) -> tuple[Tensor | None, ...]:
    unit = (x - mean) * inverse
    dx = _normalized_gradient(dy if scale is None else dy * scale, unit, inverse, [*range(-len(shape), 0)])
    return tuple(
        grad if want else None
        for grad, want in zip((dx, (dy * unit).sum_to_size(shape), dy.sum_to_size(shape)), wanted)
    )


def _per_channel(x: Tensor, *vectors: Tensor) -> list[Tensor]:
    return [vector.reshape(-1, *[1] * (x.ndim - 2)) for vector in vectors]


def _batch_norm(
    x: Tensor,
    scale: Tensor,
    shift: Tensor,
    mean: Tensor | None,
    var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> tuple[Tensor, ...]:
    if scale is None or shift is None or training != (mean is None):
        return NotImplemented
    scale, shift = _per_channel(x, scale, shift)
    if mean is None or var is None:
        # Each difference is computed where it is used, which is quicker than keeping it.
        mean = x.mean(axes := [0, *range(2, x.ndim)], keepdim=True)
        inverse = ((x - mean).square().mean(axes, keepdim=True) + eps).rsqrt()
        return (x - mean) * (inverse * scale) + shift, mean.reshape(-1), inverse.reshape(-1)
    mean, var = _per_channel(x, mean, var)
    return (x - mean) * (scale * (var + eps).rsqrt()) + shift, x.new_empty(0), x.new_empty(0)


def _batch_norm_gradient(
    dy: Tensor,
    x: Tensor,
    scale: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    mean: Tensor,
    inverse: Tensor,
    training: bool,
    eps: float,
    wanted: Sequence[bool],
) -> tuple[Tensor | None, ...]:
    if scale is None:
        return NotImplemented
    statistics = (mean, inverse) if training else (moving_mean, (moving_var + eps).rsqrt())
    (scale, mean, inverse), axes = _per_channel(x, scale, *statistics), [0, *range(2, x.ndim)]
    total, moment = dy.sum(axes, keepdim=True), (dy * (x - mean)).sum(axes, keepdim=True) * inverse
    count = x.numel() // x.shape[1]
    dx = (dy - total / count - (x - mean) * (moment * inverse / count) if training else dy) * (inverse * scale)
    return tuple(grad if want else None for grad, want in zip((dx, moment.reshape(-1), total.reshape(-1)), wanted))


def _grouped(x: Tensor, groups: int, *vectors: Tensor | None) -> list[Any]:
    """See the channels as (group, member), in images and in what has a value for each."""
    shape = groups, -1, *[1] * (x.ndim - 2)
    return [x.unflatten(1, (groups, -1)), *[None if vector is None else vector.reshape(shape) for vector in vectors]]


def _group_norm(x: Tensor, scale: Tensor | None, shift: Tensor | None, *settings: Any) -> tuple[Tensor, ...]:
    *_, groups, eps = settings
    x, scale, shift = _grouped(x, groups, scale, shift)
    mean = x.mean(axes := [*range(2, x.ndim)], keepdim=True)
    inverse = ((x - mean).square().mean(axes, keepdim=True) + eps).rsqrt()
    factor = inverse if scale is None else inverse * scale
    if not is_finite(factor):  # where PyTorch's order of operations gives other infinities and NaN
        return NotImplemented
    unit = (x - mean) * factor
    return (unit if shift is None else unit + shift).flatten(1, 2), mean.flatten(1), inverse.flatten(1)


def _group_norm_gradient(
    dy: Tensor, x: Tensor, mean: Tensor, inverse: Tensor, scale: Tensor | None, *settings: Any
) -> tuple[Tensor | None, ...]:
    *_, groups, wanted = settings
    (x, scale), dy = _grouped(x, groups, scale), dy.unflatten(1, (groups, -1))
    mean, inverse = (each.reshape(*x.shape[:2], *[1] * (x.ndim - 2)) for each in (mean, inverse))
    unit, others = (x - mean) * inverse, [0, *range(3, x.ndim)]
    dx = _normalized_gradient(dy if scale is None else dy * scale, unit, inverse, [*range(2, x.ndim)])
    grads = dx.flatten(1, 2), (dy * unit).sum(others).flatten(), dy.sum(others).flatten()
    return tuple(grad if want else None for grad, want in zip(grads, wanted))


def _vector_norm(x: Tensor, order: float, axes: list[int] | None, keepdim: bool, dtype: torch.dtype | None) -> Tensor:
    if order not in (1, 2, math.inf) or dtype not in (None, x.dtype):
        return NotImplemented
    if order == math.inf:
        return x.abs().amax(axes or (), keepdim)
    return x.abs().sum(axes, keepdim) if order == 1 else x.square().sum(axes, keepdim).sqrt()


DECOMPOSITIONS: dict[str, Callable[..., Any]] = {
    "native_layer_norm": _layer_norm,
    "native_layer_norm_backward": _layer_norm_gradient,
    "native_batch_norm": _batch_norm,
    "native_batch_norm_backward": _batch_norm_gradient,
    "native_group_norm": _group_norm,
    "native_group_norm_backward": _group_norm_gradient,
    "linalg_vector_norm": _vector_norm,
}
