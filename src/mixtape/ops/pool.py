"""Pooling over sliding windows."""

import math
from functools import reduce
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, from_data
from mixtape.ops.operands import widened
from mixtape.ops.windows import (
    CHANNELS_LAST,
    Layout,
    check_window,
    geometry,
    join_shape,
    spelled_out,
    split_shape,
    where_known,
    window_count,
)

PoolType = Literal["max", "avg", "sum", "lp"]
Convention = Literal["valid", "full", "same"]
_MAXIMA = {2: torch.max_pool2d, 3: torch.max_pool3d}
_AVERAGES = {2: functional.avg_pool2d, 3: functional.avg_pool3d}


def window_counts(space: Shape, kernel: Shape, stride: Shape, pad: Shape, convention: Convention) -> Shape:
    """Count the windows along each axis."""
    if convention == "same" and any(pad):
        raise ValueError("pooling_convention 'same' takes no pad")

    def count(size: int, width: int, step: int, margin: int) -> int:
        if convention == "same":
            return -(-size // step)
        return window_count(size + (step - 1) * (convention == "full"), width, step, margin)

    return where_known(count, space, kernel, stride, pad)


def _adaptive_size(output_size: Shape, dims: int) -> Shape:
    if len(output_size) not in (0, 1, dims) or min(output_size, default=1) < 1:
        raise ValueError(f"output_size must hold 1 or {dims} positive numbers, not {output_size}")
    return output_size if len(output_size) == dims else (output_size or (1,)) * dims


@from_data
def _shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    layout, output_size = getattr(attrs, "layout", None), getattr(attrs, "output_size", None)
    windowed = not attrs.global_pool and output_size is None
    check_window(attrs.kernel if windowed else (1,) * max(len(data) - 2, 1), layout, len(data))
    batch, channels, space = split_shape(data, layout)
    if windowed:
        stride, pad, _ = geometry(attrs.kernel, attrs.stride, attrs.pad, ())
        counts = window_counts(space, attrs.kernel, stride, pad, attrs.pooling_convention)
    else:
        counts = _adaptive_size(() if attrs.global_pool else output_size or (), len(space))
    result = outputs[0]
    backwards = result and join_shape(*split_shape(result, layout)[:2], (-1,) * len(space), layout)
    return [backwards], [join_shape(batch, channels, counts, layout)]


def _padded(data: Tensor, counts: Shape, kernel: Shape, stride: Shape, pad: Shape, fill: float) -> Tensor:
    """Pad, or cut, so that exactly ``counts`` windows fit."""
    sides: list[int] = []
    for size, count, width, step, margin in zip(data.shape[2:], counts, kernel, stride, pad):
        sides = [margin, (count - 1) * step + width - size - margin, *sides]
    return functional.pad(data, sides, value=fill)


def _byte_maxima(padded: Tensor, counts: Shape, kernel: Shape, stride: Shape) -> Tensor:
    """One axis after another. PyTorch's kernel is slow on bytes, and refuses them with their channels last."""
    for axis, (count, width, step) in enumerate(zip(counts, kernel, stride), 2):
        places = (slice(start, start + (count - 1) * step + 1, step) for start in range(width))
        padded = reduce(torch.maximum, [padded[(slice(None),) * axis + (place,)] for place in places])
    return padded


def _slide(
    data: Tensor, kind: str, kernel: Shape, stride: Shape, pad: Shape, convention: Convention, count_pad: bool
) -> Tensor:
    """The maximum, the average or the sum of each window."""
    if len(kernel) == 1:
        return _slide(data[:, :, None], kind, (1, *kernel), (1, *stride), (0, *pad), convention, count_pad)[:, :, 0]
    space, dims = data.shape[2:], len(kernel)
    if kind == "max" and data.dtype in (torch.uint8, torch.int8):
        counts = window_counts(space, kernel, stride, pad, convention)
        padded = _padded(data, counts, kernel, stride, pad, torch.iinfo(data.dtype).min)
        return _byte_maxima(padded, counts, kernel, stride)
    # PyTorch refuses a wide margin, and drops a last window that starts beyond the data.
    native = convention != "same" and all(
        2 * margin <= width <= size and (convention == "valid" or step + margin <= width)
        for size, width, step, margin in zip(space, kernel, stride, pad)
    )
    if native and kind == "max":
        return _MAXIMA[dims](data, kernel, stride, pad, 1, convention == "full")
    if native:
        return _AVERAGES[dims](data, kernel, stride, pad, convention == "full", count_pad, 1 if kind == "sum" else None)
    counts = window_counts(space, kernel, stride, pad, convention)
    if kind == "max":
        lowest = (torch.finfo if data.is_floating_point() else torch.iinfo)(data.dtype).min
        return _MAXIMA[dims](_padded(data, counts, kernel, stride, pad, lowest), kernel, stride)

    def sums(values: Tensor, margins: Shape) -> Tensor:
        padded = _padded(values, counts, kernel, stride, margins, 0)
        return _AVERAGES[dims](padded, kernel, stride, divisor_override=1)

    if kind == "sum":
        return sums(data, pad)
    counted = data.new_ones(1, 1, *[size + 2 * margin * count_pad for size, margin in zip(space, pad)])
    return sums(data, pad) / sums(counted, (0,) * dims if count_pad else pad).clamp(min=1)


def _root(total: Tensor, power: int) -> Tensor:
    """The signed root, with a zero gradient at zero."""
    return total.sign() * total.abs().masked_fill(total == 0, 1) ** (1 / power)


def _adaptive(data: Tensor, pool_type: PoolType, output_size: Shape) -> Tensor:
    if pool_type not in ("max", "avg"):
        raise ValueError(f"with output_size, pool_type must be 'max' or 'avg', not {pool_type!r}")
    dims = data.ndim - 2
    return getattr(functional, f"adaptive_{pool_type}_pool{dims}d")(data, _adaptive_size(output_size, dims))


@operator("Pooling", "_npx_pooling", shapes=_shapes, canonical=spelled_out("Pooling", "stride", "pad"), per_sample=True)
def pooling(
    data: Tensor,
    *,
    kernel: Shape = (),
    pool_type: PoolType = "max",
    global_pool: bool = False,
    cudnn_off: bool = False,
    pooling_convention: Convention = "valid",
    stride: Shape = (),
    pad: Shape = (),
    p_value: int | None = None,
    count_include_pad: bool | None = None,
    layout: Layout = None,
    output_size: Shape | None = None,
) -> Tensor:
    """Reduce each window, or with ``global_pool`` all of space, to its maximum, average, sum or ``p_value``-norm.

    "valid" keeps the windows that fit, "full" also a last one that sticks out, and "same" one for each stride.
    With ``output_size``, the windows are chosen so as to give that size.

    With "valid", a size ``n`` becomes ``(n + 2 * pad - kernel) // stride + 1``.

    Example:
        >>> x = mx.nd.arange(8).reshape((1, 1, 2, 4))
        >>> mx.nd.Pooling(x, kernel=(2, 2), stride=(2, 2), pool_type="max").asnumpy().tolist()
        [[[[5.0, 7.0]]]]
    """
    windowed = not global_pool and output_size is None
    check_window(kernel if windowed else (1,) * max(data.ndim - 2, 1), layout, data.ndim)
    if last := layout in CHANNELS_LAST:
        data = data.movedim(-1, 1)
    kind, power = pool_type, 1
    if pool_type == "lp":
        if p_value is None or p_value < 1:
            raise ValueError("pool_type 'lp' needs a positive p_value")
        kind, power, data = "sum", p_value, data**p_value
    if windowed:
        stride, pad, _ = geometry(kernel, stride, pad, ())
        window = kind, kernel, stride, pad, pooling_convention, count_include_pad is not False
        result = widened(lambda values: _slide(values, *window), data)
    elif not global_pool:
        result = _adaptive(data, pool_type, output_size or ())
    elif kind == "max":
        result = _adaptive(data, kind, ())
    else:
        result = (data.mean if kind == "avg" else data.sum)(tuple(range(2, data.ndim)), keepdim=True)
    result = _root(result, power) if power > 1 else result
    return result.movedim(1, -1) if last else result


@operator("Pooling_v1", shapes=_shapes)
def pooling_v1(
    data: Tensor,
    *,
    kernel: Shape = (),
    pool_type: Literal["max", "avg", "sum"] = "max",
    global_pool: bool = False,
    pooling_convention: Literal["valid", "full"] = "valid",
    stride: Shape = (),
    pad: Shape = (),
) -> Tensor:
    """The first ``Pooling``: the padding takes part in a maximum, and an average divides by the whole kernel."""
    if global_pool:
        return pooling(data, pool_type=pool_type, global_pool=True)
    check_window(kernel, None, data.ndim)
    stride, pad, _ = geometry(kernel, stride, pad, ())
    padded = functional.pad(data, [side for margin in reversed(pad) for side in (margin, margin)])
    kind: PoolType = "max" if pool_type == "max" else "sum"
    result = pooling(padded, kernel=kernel, pool_type=kind, pooling_convention=pooling_convention, stride=stride)
    return result / math.prod(kernel) if pool_type == "avg" else result


def _adaptive_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data, result = inputs[0], outputs[0]
    return [result and (*result[:2], -1, -1)], [data and (*data[:2], *_adaptive_size(attrs.output_size or (), 2))]


# MXNet 2.0 parses Pooling's settings for it, and reads none but ``output_size``.
_UNREAD = "pool_type global_pool cudnn_off pooling_convention stride pad p_value count_include_pad layout".split()  # noqa: SIM905


@operator("_contrib_AdaptiveAvgPooling2D", shapes=_adaptive_shapes, idle=_UNREAD)
def adaptive_average_pooling(data: Tensor, *, output_size: Shape | None = None, kernel: Shape = ()) -> Tensor:
    """Average over windows chosen so as to give ``output_size``, 1 by default. ``kernel`` plays no part.

    Of ``n`` rows, result row ``i`` of ``m`` covers those from ``floor(i * n / m)`` up to ``ceil((i + 1) * n / m)``.

    Args:
        kernel: Accepted, as MXNet 2.0's files have it.

    Example:
        >>> mx.nd.contrib.AdaptiveAvgPooling2D(mx.nd.ones((1, 3, 17, 9)), output_size=(4, 2)).shape
        (1, 3, 4, 2)
    """
    check_window((1, 1), None, data.ndim)
    return _adaptive(data, "avg", output_size or ())
