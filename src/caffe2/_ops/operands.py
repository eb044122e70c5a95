"""What operators of several families need."""

from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.symbols import V, Value
from mixtape.core.errors import MXValueError

Order = Literal["NCHW", "NHWC"]


def channels_first(x: V, order: Order) -> V:
    """See a tensor in NCHW."""
    return x.movedim(-1, 1) if order == "NHWC" and x.ndim != 1 else x


def in_order(x: V, order: Order) -> V:
    """Undo ``channels_first``."""
    return x.movedim(1, -1) if order == "NHWC" and x.ndim != 1 else x


def per_channel(vector: V, x: Value, order: Order) -> V:
    """Shape a vector so that it broadcasts along the channels of ``x``."""
    return vector.reshape((-1, *[1] * (x.ndim - 2))) if order == "NCHW" else vector.flatten()


def merged_from(x: V, axis: int) -> V:
    """Merge the axes from ``axis`` on into one."""
    if not -x.ndim <= axis <= x.ndim:
        raise IndexError(f"axis {axis} is out of range for {x.ndim} dimensions")
    return x.flatten(axis) if axis < x.ndim else x.unsqueeze(-1)


def matrix(x: V, axis: int) -> V:
    """Merge the axes before ``axis`` into rows, and the rest into columns."""
    if x.ndim == 2 and axis == 1:
        return x
    x = merged_from(x, axis)
    return x.flatten(0, -2) if x.ndim > 1 else x.unsqueeze(0)


def shaped_like(x: V, like: V) -> V:
    """Give the elements the shape of ``like``."""
    return x.reshape_as(like) if isinstance(like, Tensor) else like.builder.symbol(x).reshape_as(like)


def as_rows(vector: V, x: Value) -> V:
    """Shape a vector so that it broadcasts along the first axis of ``x``."""
    return vector.reshape((-1, *[1] * (x.ndim - 1)))


def check_same_shape(first: Value, *others: Value) -> None:
    """Refuse inputs that would otherwise broadcast."""
    for other in others:
        if other.shape != first.shape:
            raise ValueError(f"the inputs must have one shape, not {tuple(first.shape)} and {tuple(other.shape)}")


def alike(first: V, *others: V) -> list[V]:
    """Give the others the shape of the first, for the operators that in Caffe2 compare only sizes."""
    for other in others:
        if other.numel() != first.numel():
            raise ValueError(f"the inputs must have one size, not {tuple(first.shape)} and {tuple(other.shape)}")
    return [other if other.shape == first.shape else shaped_like(other, first) for other in others]


def number(x: Tensor) -> Tensor | float:
    """Read a setting's one element. Native code cannot, so while that is being recorded, keep it a tensor."""
    return x.reshape(()).double() if torch._C._len_torch_dispatch_stack() else x.item()


def truth(value: object, name: str) -> bool:
    """Read a condition."""
    if not isinstance(value, Tensor) or value.numel() != 1:
        raise MXValueError(f"the condition {name!r} must be a tensor with one element")
    return bool(value)
