"""Pooling."""

from math import prod
from typing import Any

import torch
from torch import Tensor

from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.registry import Unparsed, define
from caffe2._ops.windows import Window, window
from mixtape.ops.pool import pooling

_DIMS = ("", "1D", "2D", "3D")


def _settled(x: Tensor, window: Window, global_pooling: bool) -> tuple[Tensor, Window]:
    x = channels_first(x, window.order)
    if set(window.dilation) != {1}:
        raise ValueError("pooling has no dilation")
    if global_pooling and (any(window.pads) or set(window.stride) != {1}):
        raise ValueError("global_pooling takes neither pad nor stride")
    if not (global_pooling or window.kernel):
        raise ValueError("a value for kernel is required")
    space = tuple(x.shape[2:])
    return x, (window._replace(kernel=space, legacy_pad=0) if global_pooling else window).over(space)


def _slide(x: Tensor, at: Window, kind: Any, fill: float = 0.0) -> Tensor:
    x = x if at.margin else at.padded(x, fill)
    return pooling(x, kernel=at.kernel, stride=at.stride, pad=at.margin or (), pool_type=kind)


@define(*[f"MaxPool{dims}" for dims in _DIMS], shared=window, grad="I0 O0 G0 > D0")
def _max_pool(x: Tensor, *, global_pooling: bool = False, window: Unparsed) -> Tensor:
    x, at = _settled(x, window, global_pooling)
    return in_order(_slide(x, at, "max", -torch.inf), at.order)


@define(*[f"MaxPool{dims}Gradient" for dims in _DIMS], shared=window)
def _max_pool_gradient(x: Tensor, y: Tensor, dy: Tensor, *, global_pooling: bool = False, window: Unparsed) -> Tensor:
    """Every element that equals its window's maximum gets the whole gradient, where PyTorch picks one."""
    x, at = _settled(x, window, global_pooling)
    y, dy = channels_first(y, at.order), channels_first(dy, at.order)
    if global_pooling:
        return in_order((x == y) * dy, at.order)
    x, mask = at.padded(x, torch.nan), torch.empty_like(y)
    dx, dy = torch.zeros_like(x), dy if dy.stride() == y.stride() else torch.empty_like(y).copy_(dy)
    for _, cells in at.cells(y.shape[2:]):
        dx[cells].addcmul_(torch.eq(x[cells], y, out=mask), dy)
    return in_order(at.padded(dx, sign=-1), at.order)


@define(*[f"AveragePool{dims}" for dims in _DIMS], shared=window, grad="derive S0 O0 G0 > D0")
def _average_pool(
    x: Tensor, *, global_pooling: bool = False, count_include_pad: bool = False, window: Unparsed
) -> Tensor:
    x, at = _settled(x, window, global_pooling)
    if global_pooling:
        return in_order(pooling(x, pool_type="avg", global_pool=True), at.order)
    whole = count_include_pad or not any(at.pads)
    counts = prod(at.kernel) if whole else _slide(x.new_ones(1, 1, *x.shape[2:]), at, "sum")
    return in_order(_slide(x, at, "sum") / counts, at.order)


@define("LpPool", shared=window, grad="derive I0 O0 G0 > D0")
def _lp_pool(x: Tensor, *, p: float = 2.0, global_pooling: bool = False, window: Unparsed) -> Tensor:
    x, at = _settled(x, window, global_pooling)
    return in_order(_slide(x.abs() ** p, at, "sum") ** (1 / p), at.order)
