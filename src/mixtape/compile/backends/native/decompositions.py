"""PyTorch's operators that are written in simpler ones, under ATen's names. One may decline with NotImplemented."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, chain
from math import prod
from operator import mul
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native import normalizations, resampling, volumes
from mixtape.ops.join import are_interleaved, in_planes

_MOST_POOLED, _SHORT_AXIS, _FEWEST_ELEMENTS = 49, 24, 64
_MOST_REFLECTED = 48  # rows and columns, each of which is a call


def _log_softmax(x: Tensor, axis: int, widen: bool) -> Tensor:
    shifted = x - x.amax(axis, keepdim=True)
    return shifted - shifted.exp().sum(axis, keepdim=True).log()


def _softmax(x: Tensor, axis: int, widen: bool) -> Tensor:
    powers = (x - x.amax(axis, keepdim=True)).exp()
    return powers * powers.sum(axis, keepdim=True).reciprocal()


def _mean(x: Tensor, axes: list[int] | None = None, keepdim: bool = False, dtype: torch.dtype | None = None) -> Tensor:
    total = x.sum(axes, keepdim, dtype=dtype)
    return total / (x.numel() // total.numel())


def _empty(like: Tensor, shape: Sequence[int], dtype: torch.dtype | None = None) -> Tensor:
    """Images keep their channels last."""
    if like.ndim > 2 and like.stride(1) == 1 < like.stride(-1):
        return like.new_empty([shape[0], *shape[2:], shape[1]], dtype=dtype).movedim(-1, 1)
    return like.new_empty(shape, dtype=dtype)


def _padded(x: Tensor, margins: Sequence[int], value: float) -> Tensor:
    sides = [*[(0, 0)] * (x.ndim - len(margins) // 2), *zip(margins[-2::-2], margins[::-2])]
    x = x[tuple(slice(max(-before, 0), max(size + min(after, 0), 0)) for size, (before, after) in zip(x.shape, sides))]
    if not x.numel():
        return NotImplemented
    sides = [(max(before, 0), max(after, 0)) for before, after in sides]
    inner = result = _empty(x, [size + sum(pair) for size, pair in zip(x.shape, sides)])
    for axis, (size, (before, after)) in enumerate(zip(x.shape, sides)):
        for start, length in (0, before), (before + size, after):
            if length:
                inner.narrow(axis, start, length).fill_(value)
        inner = inner.narrow(axis, before, size)
    inner.copy_(x)
    return result


def _reflected(x: Tensor, margins: Sequence[int]) -> Tensor:
    if min(margins) < 0 or sum(margins) > _MOST_REFLECTED:
        return NotImplemented
    left, right, top, bottom = margins
    height, width = x.shape[-2:]
    result = _empty(x, [*x.shape[:-2], top + height + bottom, left + width + right])
    rows = result.narrow(-2, top, height)
    rows.narrow(-1, left, width).copy_(x)
    for frame, axis, first, last in (rows, -1, left, left + width - 1), (result, -2, top, top + height - 1):
        for at in (*range(first), *range(last + 1, frame.shape[axis])):
            frame.select(axis, at).copy_(frame.select(axis, 2 * (first if at < first else last) - at))
    return result


def _is_short(x: Tensor, axis: int) -> bool:
    """Tell whether an axis is worth a call for each of its positions."""
    return x.ndim > 0 and x.shape[axis] <= min(_SHORT_AXIS, x.numel() // _FEWEST_ELEMENTS)


def _running_sums(x: Tensor, axis: int, dtype: torch.dtype | None) -> Tensor:
    if not (x.is_floating_point() and dtype in (None, x.dtype) and _is_short(x, axis)):
        return NotImplemented
    return torch.stack(list(accumulate(in_planes(x, axis, x.shape[axis]).unbind(axis))), axis)


def _flip(x: Tensor, axes: Sequence[int]) -> Tensor:
    if len(axes) == 1 and _is_short(x, axes[0]):
        return torch.stack(x.unbind(axes[0])[::-1], axes[0])
    return reduce(lambda y, axis: y.index_select(axis, torch.arange(x.shape[axis] - 1, -1, -1)), axes, x.clone())


def _as_convolution(x: Tensor, taps: Sequence[int], step: Sequence[int], before: Sequence[int], *rest: Any) -> Any:
    """Give the weight and the settings that sum each window of an average, and each sum's factor."""
    if x.ndim != 4 or len(taps) != 2 or prod(taps) > _MOST_POOLED or not x.is_floating_point():
        return None
    settings = [*(step or taps)] * (3 - len(step or taps)), [*before] * (3 - len(before)), [1, 1], False, [0, 0]
    weight, ones = torch.ones(x.shape[1], 1, *taps, dtype=x.dtype), torch.ones(1, 1, *x.shape[2:], dtype=x.dtype)
    counts = torch.ops.aten.convolution(ones, weight[:1], None, *settings, 1)
    means = torch.ops.aten.avg_pool2d(ones, taps, step, before, *rest)
    return (weight, (*settings, x.shape[1]), means / counts) if means.shape == counts.shape else None


def _average_pool(x: Tensor, *window: Any) -> Tensor:
    if (found := _as_convolution(x, *window)) is None:
        return NotImplemented
    weight, settings, factors = found
    return torch.ops.aten.convolution(x, weight, None, *settings) * factors


def _average_pool_gradient(dy: Tensor, x: Tensor, *window: Any) -> Tensor:
    if (found := _as_convolution(x, *window)) is None:
        return NotImplemented
    weight, settings, factors = found
    return torch.ops.aten.convolution_backward(dy * factors, x, weight, None, *settings, [True, False, False])[0]


def _max_pool_gradient(dy: Tensor, x: Tensor, *window: Any) -> Tensor:
    if x.ndim != 4:
        return NotImplemented
    result = _empty(window[-1], x.shape, x.dtype).zero_()
    result.flatten(2).scatter_add_(2, window[-1].flatten(2), dy.flatten(2))
    return result


def _concatenate(parts: Sequence[Tensor], axis: int) -> Tensor:
    shape = list(parts[0].shape)
    shape[axis] = sum(part.shape[axis] for part in parts)
    if any((part.dtype, part.ndim) != (parts[0].dtype, len(shape)) for part in parts):
        return NotImplemented
    result = _empty(parts[0], shape)
    if are_interleaved(result, axis, len(parts)):
        result = result.new_empty(result.movedim(axis, 0).shape).movedim(0, axis)
    for place, part in zip(result.split([part.shape[axis] for part in parts], axis), parts):
        place.copy_(part)
    return result


def _repeat(x: Tensor, counts: Sequence[int]) -> Tensor:
    sizes = [*[1] * (len(counts) - x.ndim), *x.shape]
    spread = x.reshape([each for size in sizes for each in (1, size)]).expand([*chain(*zip(counts, sizes))])
    return spread.clone(memory_format=torch.contiguous_format).view([*map(mul, counts, sizes)])


def _placed(view: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def gradient(dy: Tensor, shape: Sequence[int], *where: int) -> Tensor:
        result = (_empty(dy, shape) if dy.ndim == len(shape) else dy.new_empty(shape)).zero_()
        view(result, *where).copy_(dy)
        return result

    return gradient


def _triangle(keeps: Callable[[Tensor, Tensor], Tensor]) -> Callable[[Tensor, int], Tensor]:
    def triangle(x: Tensor, diagonal: int) -> Tensor:
        rows, columns = (torch.arange(size) for size in x.shape[-2:])
        return torch.where(keeps(columns, rows[:, None] + diagonal), x, 0)

    return triangle


def _require_no_errors(info: Tensor, name: str, is_matrix: bool) -> None:
    if (info != 0).any():
        raise RuntimeError(f"{name} failed")


def _extreme(reduction: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def of_truths(x: Tensor, axes: int | Sequence[int] | None = None, keepdim: bool = False) -> Tensor:
        return (
            reduction(x != 0, () if axes is None else axes, keepdim) if x.dtype is not torch.uint8 else NotImplemented
        )

    return of_truths


def _embedding_gradient(dy: Tensor, indices: Tensor, rows: int, padding: int, by_frequency: bool) -> Tensor:
    if padding >= 0 or by_frequency:
        return NotImplemented
    return dy.new_zeros(rows, dy.shape[-1]).index_add_(0, indices.reshape(-1), dy.reshape(prod(indices.shape), -1))


DECOMPOSITIONS: dict[str, Callable[..., Any]] = {
    **normalizations.DECOMPOSITIONS,
    **resampling.DECOMPOSITIONS,
    "_softmax": _softmax,
    "_softmax_backward_data": lambda dy, y, axis, dtype: y * (dy - (dy * y).sum(axis, keepdim=True)),
    "_log_softmax": _log_softmax,
    "_log_softmax_backward_data": lambda dy, y, axis, dtype: dy - y.exp() * dy.sum(axis, keepdim=True),
    "mean": lambda x, *where: _mean(x, *where) if len(where) > 1 else _mean(x, dtype=where[0]),
    "any": _extreme(torch.amax),
    "all": _extreme(torch.amin),
    "_prelu_kernel": lambda x, slope: torch.where(x > 0, x, x * slope),
    "_prelu_kernel_backward": lambda dy, x, slope: (torch.where(x > 0, dy, dy * slope), torch.where(x > 0, 0, x * dy)),
    "dot": lambda a, b: (a * b).sum(),
    "mv": lambda a, b: (a * b).sum(1),
    "cat": _concatenate,
    "convolution": volumes.convolution,
    "convolution_backward": volumes.convolution_gradients,
    "constant_pad_nd": _padded,
    "avg_pool2d": _average_pool,
    "avg_pool2d_backward": _average_pool_gradient,
    "max_pool2d_with_indices_backward": _max_pool_gradient,
    "reflection_pad2d": _reflected,
    "cumsum": _running_sums,
    "flip": _flip,
    "repeat": _repeat,
    "stack": lambda parts, axis: torch.cat([part.unsqueeze(axis) for part in parts], axis),
    "slice_backward": _placed(torch.ops.aten.slice),
    "select_backward": _placed(Tensor.select),
    "diagonal_backward": _placed(Tensor.diagonal),
    "tril": _triangle(torch.le),
    "triu": _triangle(torch.ge),
    "_linalg_check_errors": _require_no_errors,
    "embedding": lambda table, indices, *_: table.index_select(0, indices.reshape(-1)).reshape(*indices.shape, -1),
    "embedding_dense_backward": _embedding_gradient,
    "index_add": lambda x, axis, *rest: x.clone().index_add_(axis, *rest[:2], alpha=rest[2]),
    "scatter_add": lambda x, *rest: x.clone().scatter_add_(*rest),
}
