"""Type promotion and axes, as ``mx.np`` has them."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.attributes import Axes
from mixtape.core.mode import mode
from mixtape.core.rules import Promoting
from mixtape.ops.operands import axes_of, normalize_axis

# PyTorch stores these, and has few kernels for them.
STORAGE_ONLY = (torch.uint16, torch.uint32, torch.uint64)


def default_float() -> torch.dtype:
    """Return float32, or float64 if NumPy's default is switched on."""
    return torch.float64 if mode.np_default_dtype else torch.float32


def _promote_pair(first: torch.dtype, second: torch.dtype) -> torch.dtype:
    if first is second:
        return first
    if first.is_floating_point != second.is_floating_point:
        return first if first.is_floating_point else second
    if first in STORAGE_ONLY or second in STORAGE_ONLY:
        return dtypes.to_torch(np.promote_types(dtypes.TO_NUMPY[first], dtypes.TO_NUMPY[second]))
    return torch.promote_types(first, second)


def promote(*types: torch.dtype) -> torch.dtype:
    """Find the common type. Unlike in NumPy, an integer never widens a float."""
    return reduce(_promote_pair, types)


def inexact(*types: torch.dtype) -> torch.dtype:
    """Find the common type if it is a floating one, and otherwise the default float."""
    dtype = promote(*types)
    return dtype if dtype.is_floating_point else default_float()


def cast(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    """Convert, quickly where there is nothing to do."""
    return tensor if tensor.dtype is dtype else tensor.to(dtype)


def promoted(*tensors: Tensor, rule: Callable[..., torch.dtype] = promote) -> list[Tensor]:
    """Convert to the common type."""
    if not tensors:
        raise ValueError("it needs at least one array")
    dtype = rule(*[tensor.dtype for tensor in tensors])
    return [cast(tensor, dtype) for tensor in tensors]


def floating(tensor: Tensor) -> Tensor:
    """Convert integers and booleans to the default float."""
    return tensor if tensor.is_floating_point() else tensor.to(default_float())


def computed(function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    """Call a function on tensors of one type, by way of int64 if PyTorch only stores that type."""
    dtype = tensors[0].dtype
    if dtype not in STORAGE_ONLY:
        return function(*tensors)
    result = function(*[tensor.long() for tensor in tensors])
    return result.to(dtype) if result.dtype is torch.int64 else result


common_type = Promoting(lambda attrs, *types: promote(*types))
inexact_type = Promoting(lambda attrs, *types: inexact(*types))


def along(data: Tensor, axis: int | None) -> tuple[Tensor, int]:
    """Settle one axis. None stands for the only axis of the flattened array, and a 0-d array counts as a vector."""
    if axis is None or not data.ndim:
        return data.reshape(-1), normalize_axis(axis or 0, 1)
    return data, normalize_axis(axis, data.ndim)


def merged(data: Tensor, axis: Axes, keepdims: bool) -> Tensor:
    """Move the axes to be reduced to the end, as one. With ``keepdims``, each leaves a dimension of 1 behind."""
    axes = axes_of(axis, data.ndim)
    kept = [n for n in range(data.ndim) if n not in axes]
    shape = [1 if n in axes else size for n, size in enumerate(data.shape) if keepdims or n in kept]
    return data.permute((*kept, *axes)).reshape(*shape, math.prod(data.shape[n] for n in axes))
