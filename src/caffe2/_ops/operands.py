"""What operators of several families need."""

from math import prod
from typing import Any, Literal

from torch import Tensor

from mixtape.core.errors import MXValueError

Order = Literal["NCHW", "NHWC"]


def channels_first(x: Tensor, order: Order) -> Tensor:
    """See a tensor in NCHW."""
    return x.movedim(-1, 1) if order == "NHWC" else x


def in_order(x: Tensor, order: Order) -> Tensor:
    """Undo ``channels_first``."""
    return x.movedim(1, -1) if order == "NHWC" else x


def per_channel(vector: Tensor, x: Tensor, order: Order) -> Tensor:
    """Shape a vector so that it broadcasts along the channels of ``x``."""
    return vector.reshape(-1, *[1] * (x.ndim - 2)) if order == "NCHW" else vector.reshape(-1)


def matrix(x: Tensor, axis: int) -> Tensor:
    """Merge the axes before ``axis`` into rows, and the rest into columns."""
    if x.ndim == 2 and axis == 1:
        return x
    if not -x.ndim <= axis <= x.ndim:
        raise IndexError(f"axis {axis} is out of range for {x.ndim} dimensions")
    return x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))


def as_rows(vector: Tensor, x: Tensor) -> Tensor:
    """Shape a vector so that it broadcasts along the first axis of ``x``."""
    return vector.reshape(-1, *[1] * (x.ndim - 1))


def check_same_shape(first: Tensor, *others: Tensor) -> None:
    """Refuse inputs that would otherwise broadcast."""
    for other in others:
        if other.shape != first.shape:
            raise ValueError(f"the inputs must have one shape, not {tuple(first.shape)} and {tuple(other.shape)}")


def checked_indices(indices: Tensor, size: int, what: str = "index") -> Tensor:
    """Return indices as int64, all of which are in ``range(size)``."""
    if indices.is_floating_point() and indices.any():  # zeros stand in for labels of unstated type
        raise TypeError(f"each {what} must be an integer")
    indices = indices.long()
    for extreme in map(int, indices.aminmax()) if indices.numel() else ():
        if not 0 <= extreme < size:
            raise IndexError(f"{what} {extreme} is out of range for {size}")
    return indices


def truth(value: Any, name: str) -> bool:
    """Read a condition."""
    if not isinstance(value, Tensor) or value.numel() != 1:
        raise MXValueError(f"the condition {name!r} must be a tensor with one element")
    return bool(value)
