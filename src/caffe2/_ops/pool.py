"""Pooling."""

from math import prod
from operator import mul

import torch
from torch import Tensor

from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call
from caffe2._ops.windows import Sliding, Window, window
from mixtape.core.gradient import is_recorded

_DIMS = ("", "1D", "2D", "3D")


def _settled(x: V, window: Window, global_pooling: bool) -> tuple[V, Window | None]:
    """Bring the data to NCHW. Global pooling has no window."""
    x = channels_first(x, window.order)
    if set(window.dilation) != {1}:
        raise ValueError("pooling has no dilation")
    if global_pooling and (any(window.pads) or set(window.stride) != {1}):
        raise ValueError("global_pooling takes neither pad nor stride")
    if not (global_pooling or window.kernel):
        raise ValueError("a value for kernel is required")
    return x, None if global_pooling else window.over(x)


def _convention(at: Window) -> str | None:
    """Name the engine's convention that pads as the window does, if one does."""
    before, after = at.pads[: len(at.kernel)], at.pads[len(at.kernel) :]
    is_full = not at.legacy_pad and all(tail == head + step - 1 for head, tail, step in zip(before, after, at.stride))
    return "valid" if at.margin else "full" if is_full else None


def _slide(x: Value, at: Window | None, kind: str, **attrs: object) -> Value:
    if at is None:
        return call("Pooling", x, pool_type=kind, global_pool=True)
    if convention := _convention(at):
        attrs |= {"pad": at.pads[: len(at.kernel)], "pooling_convention": convention}
    else:
        x = at.padded(x, -torch.inf if kind == "max" else 0.0)
    return call("Pooling", x, kernel=at.kernel, stride=at.stride, pool_type=kind, **attrs)


@translate(*[f"MaxPool{dims}" for dims in _DIMS], shared=window, grad="I0 O0 G0 > D0")
def _max_pool(x: Value, *, global_pooling: bool = False, window: Sliding) -> Value:
    return in_order(_slide(*_settled(x, window, global_pooling), "max"), window.order)


def _by_tiles(x: Tensor, y: Tensor, dy: Tensor) -> Tensor:
    """The gradient for windows that cover each element once, which native code writes in one pass."""
    shape = x.shape
    for axis in reversed(range(2, x.ndim)):
        x, y, dy = x.unflatten(axis, (y.shape[axis], -1)), y.unsqueeze(axis + 1), dy.unsqueeze(axis + 1)
    return ((x == y) * dy).reshape(shape)


@define(*[f"MaxPool{dims}Gradient" for dims in _DIMS], shared=window)
def _max_pool_gradient(x: Tensor, y: Tensor, dy: Tensor, *, global_pooling: bool = False, window: Sliding) -> Tensor:
    """Every element that equals its window's maximum gets the whole gradient, where PyTorch picks one."""
    x, at = _settled(x, window, global_pooling)
    y, dy = channels_first(y, window.order), channels_first(dy, window.order)
    if at is None:
        return in_order((x == y) * dy, window.order)
    x, mask = at.padded(x, torch.nan), None if is_recorded() else torch.empty_like(y)  # native code needs no buffer
    dy = dy if dy.stride() == y.stride() else torch.empty_like(y).copy_(dy)
    if mask is None and at.kernel == at.stride and x.shape[2:] == tuple(map(mul, y.shape[2:], at.kernel)):
        return in_order(at.padded(_by_tiles(x, y, dy), sign=-1), at.order)
    dx = torch.zeros_like(x)
    for _, cells in at.cells(y.shape[2:]):
        dx[cells].addcmul_(torch.eq(x[cells], y, out=mask), dy)
    return in_order(at.padded(dx, sign=-1), at.order)


@translate(*[f"AveragePool{dims}" for dims in _DIMS], shared=window, derive="S0 O0 G0 > D0")
def _average_pool(x: Value, *, global_pooling: bool = False, count_include_pad: bool = False, window: Sliding) -> Value:
    x, at = _settled(x, window, global_pooling)
    if at is None or at.margin or (_convention(at) and not count_include_pad):
        return in_order(_slide(x, at, "avg", count_include_pad=count_include_pad), window.order)
    ones = call("ones_like", call("slice", x, begin=(0, 0), end=(1, 1)))
    sums = _slide(x, at, "sum")
    return in_order(sums / (prod(at.kernel) if count_include_pad else _slide(ones, at, "sum")), at.order)


@translate("LpPool", shared=window, derive="I0 O0 G0 > D0")
def _lp_pool(x: Value, *, p: float = 2.0, global_pooling: bool = False, window: Sliding) -> Value:
    return in_order(_slide(*_settled(call("abs", x) ** p, window, global_pooling), "sum") ** (1 / p), window.order)
