"""Layers."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class FrozenBatchNorm(nn.BatchNorm2d):
    """Normalizes by its running statistics, in training too."""

    def forward(self, x: Tensor) -> Tensor:
        mean, var = self.running_mean, self.running_var
        return F.batch_norm(x, mean, var, self.weight, self.bias, eps=self.eps)


class BatchNorm(nn.BatchNorm2d):
    """Batch normalization for any number of axes after the channels."""

    def _check_input_dim(self, x: Tensor) -> None:
        pass


def batch_norm(
    x: Tensor,
    mean: Tensor,
    var: Tensor,
    weight: Tensor | None,
    bias: Tensor,
    training: bool,
    momentum: float,
    eps: float,
) -> Tensor:
    """``F.batch_norm``, with a running variance that is not corrected for bias."""
    if not training:
        return F.batch_norm(x, mean, var, weight, bias, eps=eps)
    with torch.no_grad():
        values = x.transpose(0, 1).flatten(1).to(var.dtype)
        mean.lerp_(values.mean(1), momentum)
        var.lerp_(values.var(1, correction=0), momentum)
    return torch.batch_norm(x, weight, bias, None, None, True, 0.0, eps, False)


def dropout(x: Tensor, p: float, training: bool, shared: tuple[int, ...]) -> Tensor:
    """Dropout, with one choice for all positions along the axes ``shared``."""
    if not training:
        return x
    shape = list(x.shape)
    for axis in shared:
        shape[axis] = 1
    kept = torch.rand(shape, device=x.device) >= p
    return x * kept / (1 - p)


def l2_normalize(x: Tensor, dim: int | tuple[int, ...], eps: float) -> Tensor:
    """Divide by ``sqrt(sum(x**2) + eps)``."""
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    return (wide * (wide.square().sum(dim, keepdim=True) + eps).rsqrt()).to(x.dtype)


def pad_for_windows(
    x: Tensor,
    kernel: tuple[int, ...],
    stride: tuple[int, ...],
    padding: tuple[int, ...],
    rounding: str,
    value: float = 0.0,
) -> Tensor:
    """Pad so that just the windows fit that pooling is to have.

    "valid" keeps those within the padding, "full" also a last one that sticks out,
    and "same" one for each stride.
    """
    sides: list[int] = []
    for size, width, step, before in zip(x.shape[2:], kernel, stride, padding):
        room = size - 1 if rounding == "same" else size + 2 * before - width
        steps = (room + step - 1 if rounding == "full" else room) // step
        sides = [before, steps * step + width - size - before, *sides]
    return F.pad(x, sides, value=value)


def pad_same(
    x: Tensor, kernel: tuple[int, ...], stride: tuple[int, ...], value: float = 0.0
) -> Tensor:
    """Pad both ends so that there is a window for each stride."""
    sides: list[int] = []
    for size, width, step in zip(x.shape[2:], kernel, stride):
        total = torch.sym_max((size - 1) // step * step + width - size, 0)
        sides = [total // 2, total - total // 2, *sides]
    return F.pad(x, sides, value=value)


def masked_softmax(x: Tensor, mask: Tensor, dim: int, log: bool = False) -> Tensor:
    """Softmax over the places where ``mask`` is true. The others get no share."""
    x = x.masked_fill(~mask, torch.finfo(x.dtype).min)
    if log:
        return x.log_softmax(dim).masked_fill(~mask, -math.inf)
    return x.softmax(dim).masked_fill(~mask, 0)


def split_heads(x: Tensor, heads: int, parts: int) -> tuple[Tensor, ...]:
    """Take interleaved projections apart, each as (batch * heads, steps, width)."""
    return x.unflatten(2, (heads, parts, -1)).flatten(1, 2).transpose(0, 1).unbind(2)


def attention_scores(queries: Tensor, keys: Tensor) -> Tensor:
    """Multiply each query with each key, and scale by the root of their width."""
    return torch.bmm(queries * queries.shape[2] ** -0.5, keys.transpose(1, 2))


def attend(weights: Tensor, values: Tensor, heads: int) -> Tensor:
    """Mix the values, and join the heads as (steps, batch, heads * width)."""
    mixed = torch.bmm(weights, values).transpose(0, 1)
    return mixed.unflatten(1, (-1, heads)).flatten(2)
