"""Work on several arrays at once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

import torch
from torch.autograd.graph import increment_version

from mixtape.core import dispatch
from mixtape.core.array import wrap
from mixtape.core.context import Context
from mixtape.core.errors import ArgumentError, warn
from mixtape.core.mode import mode
from mixtape.kernels import norms
from mixtape.ops import rnn
from mixtape.ops.operands import normalize_axis
from mxnet._types import ArrayLike
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_values

ArrayT = TypeVar("ArrayT", bound=NDArray)


def split_data(data: ArrayT, num_slice: int, batch_axis: int = 0, even_split: bool = True) -> list[ArrayT]:
    """Cut ``num_slice`` parts along an axis. Without ``even_split`` the first ones may be one longer.

    The parts are views along axis 0. Along another, or under NumPy's semantics, they are copies.
    """
    axis = normalize_axis(batch_axis, data.ndim)
    size, longer = divmod(data.shape[axis], num_slice)
    if even_split and longer:
        raise ValueError(
            f"data of shape {data.shape} cannot be evenly split into {num_slice} slices along axis {batch_axis}: "
            f"use a batch size that is a multiple of {num_slice}, or pass even_split=False"
        )
    bounds = [size * part + min(part, longer) for part in range(num_slice + 1)]
    parts = [data[(*[slice(None)] * axis, slice(begin, end))] for begin, end in zip(bounds, bounds[1:])]  # noqa: RUF007
    return [part.copy() for part in parts] if axis or mode.np_array or data._is_numpy else parts


def split_and_load(
    data: ArrayLike, ctx_list: Sequence[Context], batch_axis: int = 0, even_split: bool = True
) -> list[Any]:
    """Split a batch, and put one part in each context.

    Example:
        >>> parts = mx.gluon.utils.split_and_load(mx.nd.ones((6, 2)), [mx.cpu(0), mx.cpu(1)])
        >>> [(part.shape, part.context) for part in parts]
        [((3, 2), cpu(0)), ((3, 2), cpu(1))]
    """
    if not isinstance(data, NDArray):
        data = from_values(data, "float32", ctx_list[0])
    parts = [data] if len(ctx_list) == 1 else split_data(data, len(ctx_list), batch_axis, even_split)
    return [part.as_in_context(ctx) for part, ctx in zip(parts, ctx_list)]


def clip_global_norm(arrays: Sequence[NDArray], max_norm: float, check_isfinite: bool = True) -> Any:
    """Scale arrays in place by one factor, so that their joint 2-norm is at most ``max_norm``.

    Returns the norm that they had: a float, or without ``check_isfinite`` an array, which spares a GPU the wait.
    """
    if not (arrays := list(arrays)):
        raise ArgumentError("clip_global_norm needs at least one array")
    groups = defaultdict(list)
    for array in arrays:
        dispatch.check_writable(array)
        tensor = array._read()
        groups[tensor.device, tensor.dtype].append(tensor._values() if tensor.is_sparse else tensor)
    first = arrays[0]
    norm = norms.norm(torch.cat([norms.norms(tensors).to(first._tensor.device) for tensors in groups.values()]))
    value = float(norm) if check_isfinite or norm.is_cpu else None
    if check_isfinite and not math.isfinite(value or 0):
        warn("nan or inf is detected in the gradients, so the result of clipping them is undefined")
    if value is None or not value + 1e-8 <= max_norm:
        scale = (max_norm / (norm + 1e-8)).clamp_(max=1)
        for (device, _), tensors in groups.items():
            torch._foreach_mul_(tensors, scale.to(device))
        increment_version([array._tensor for array in arrays])
    return value if check_isfinite else wrap(norm.reshape(1), first._ctx.plain, first._is_numpy)


def shape_is_known(shape: Sequence[int] | None) -> bool:
    """Tell whether no dimension is unknown, which is written 0, or -1 under NumPy's shapes."""
    if shape is None:
        return False
    return all(size >= 0 for size in shape) if mode.np_shape else bool(shape) and all(size > 0 for size in shape)


def split_rnn_params(
    param: ArrayT,
    mode: str,
    num_layers: int,
    input_size: int,
    hidden_size: int,
    bidirectional: bool = False,
    projection_size: int | None = None,
) -> dict[str, ArrayT]:
    """Cut ``rnn_param``, or its gradient, into views named ``l0_i2h_weight``, ``r0_h2h_bias`` and so on."""
    layout = rnn.layout(mode, num_layers, input_size, hidden_size, bool(bidirectional), projection_size)
    return {name: wrap(piece, param.ctx, param._is_numpy) for name, piece in rnn.unpack(param._read(), layout).items()}
