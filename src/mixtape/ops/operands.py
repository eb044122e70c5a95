"""What kernels of several families need."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.dtypes import NAMES
from mixtape.core.mode import mode


def check_same_dtype(*tensors: Tensor) -> None:
    """Refuse mixed types, which ``mx.nd`` does not promote."""
    dtype = tensors[0].dtype
    for tensor in tensors:
        if tensor.dtype is not dtype:
            raise TypeError(f"the inputs must have one dtype, not {NAMES[dtype]} and {NAMES[tensor.dtype]}")


def normalize_axis(axis: int, ndim: int) -> int:
    """Count an axis from the front."""
    if not -ndim <= axis < ndim:
        raise IndexError(f"axis {axis} is out of range for {ndim} dimensions")
    return axis % ndim


def scalar_shape() -> Shape:
    """Return the shape that ``mx.nd`` gives a single number: ``(1,)``, unless NumPy's shapes are on."""
    return () if mode.np_shape else (1,)


def legacy_scalar(tensor: Tensor) -> Tensor:
    """Give a 0-d result the ``scalar_shape``."""
    return tensor if tensor.ndim or mode.np_shape else tensor.reshape(1)


def at_least_float32(tensor: Tensor) -> Tensor:
    """Widen values for sums and positions, for which 16 bits are too coarse."""
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


def widened(function: Callable[..., Tensor], *tensors: Tensor | None, **arguments: Any) -> Tensor:
    """Call a product or convolution, in float32 if it is float16 on a CPU, which is 45 times faster."""
    first = tensors[0]
    if first is None or first.dtype is not torch.float16 or not first.is_cpu:
        return function(*tensors, **arguments)
    return function(*[None if tensor is None else tensor.float() for tensor in tensors], **arguments).half()
