"""What the readers of data share."""

import numpy as np
import torch

from mixtape.core import dtypes
from mixtape.core.array import Array
from mixtape.core.context import CPU, Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.mode import mode
from mixtape.ops.operands import legacy_scalar
from mxnet._calls.placement import adopt
from mxnet.ndarray.ndarray import NDArray


def from_tensor(tensor: torch.Tensor, ctx: Context | None = CPU) -> NDArray:
    """Make an array of the kind that is in force, ``mx.np`` or ``mx.nd``, of a tensor that nothing else holds."""
    tensor = tensor if tensor.is_sparse else tensor.contiguous()
    return adopt(tensor if mode.np_array else legacy_scalar(tensor), ctx, mode.np_array)


def from_values(values: object, dtype: DTypeLike | None = None, ctx: Context | None = CPU) -> NDArray:
    """Like ``from_tensor``, with a copy of anything that NumPy can read."""
    return from_tensor(dtypes.tensor_from(host(values), None if dtype is None else dtypes.to_torch(dtype)), ctx)


def host(values: object) -> np.ndarray:
    """See an array of any kind, or a list, as a NumPy array; do not write to it."""
    return values._numpy() if isinstance(values, Array) else np.asarray(values)
