"""Arrays made from nothing but attributes, or from another array's shape."""

import math

import torch
from torch import Tensor

from mixtape.core.attributes import Scalar, Shape
from mixtape.core.dtypes import constant
from mixtape.core.registry import operator
from mixtape.core.rules import open_shape, same_shape


@operator("_zeros", "_zeros_without_dtype", shapes=open_shape)
def zeros(*, shape: Shape = (), dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
    """An array of zeros."""
    return torch.zeros(shape, dtype=dtype, device=device)


@operator("_ones", shapes=open_shape)
def ones(*, shape: Shape = (), dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
    """An array of ones."""
    return torch.ones(shape, dtype=dtype, device=device)


@operator("_full", shapes=open_shape)
def full(*, shape: Shape = (), dtype: torch.dtype = torch.float32, value: Scalar, device: torch.device) -> Tensor:
    """An array in which every element is ``value``."""
    return torch.empty(shape, dtype=dtype, device=device).copy_(constant(value, dtype))


@operator("zeros_like", "_np_zeros_like", shapes=same_shape, takes_ctx=True, lenient=True, no_gradient=True)
def zeros_like(data: Tensor, *, dtype: torch.dtype | None = None) -> Tensor:
    """Zeros with the input's shape, and by default its type.

    Example:
        >>> mx.nd.zeros_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
        [[0.0, 0.0, 0.0]]
    """
    return torch.zeros_like(data, dtype=dtype)


@operator("ones_like", "_np_ones_like", shapes=same_shape, takes_ctx=True, lenient=True, no_gradient=True)
def ones_like(data: Tensor, *, dtype: torch.dtype | None = None) -> Tensor:
    """Ones with the input's shape, and by default its type.

    Example:
        >>> mx.nd.ones_like(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
        [[1.0, 1.0, 1.0]]
    """
    return torch.ones_like(data, dtype=dtype)


@operator("_arange")
def arange(
    *,
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool = False,
    dtype: torch.dtype = torch.float32,
    device: torch.device,
) -> Tensor:
    """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart, each ``repeat`` times."""
    if infer_range and stop is None:
        raise NotImplementedError("infer_range is not supported; give stop, or use contrib.arange_like")
    if step == 0 or repeat < 1:
        raise ValueError("step must not be 0, and repeat must be positive")
    first, end = (0.0, start) if stop is None else (start, stop)
    count = max(0, math.ceil((end - first) / step))
    if not dtype.is_floating_point:
        first, step = int(first), int(step)
    values = torch.arange(count, dtype=torch.float64, device=device) * step + first
    return values.to(dtype).repeat_interleave(repeat)


@operator("_linspace", idle=("step", "repeat", "infer_range"))
def linspace(
    *,
    start: float,
    stop: float,
    num: int,
    endpoint: bool = True,
    dtype: torch.dtype = torch.float32,
    device: torch.device,
) -> Tensor:
    """``num`` evenly spaced numbers from ``start`` to ``stop``."""
    return torch.linspace(start, stop, num + (not endpoint), dtype=torch.float64, device=device)[:num].to(dtype)


@operator("_eye")
def eye(*, N: int, M: int = 0, k: int = 0, dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
    """An ``N`` by ``M`` matrix (square if ``M`` is 0) with ones on diagonal ``k``."""
    result = torch.zeros((N, M or N), dtype=dtype, device=device)
    result.diagonal(k).fill_(1)
    return result
