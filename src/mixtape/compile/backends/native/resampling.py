"""Decompositions that change the size of images: as products with a matrix for each axis, or as copies."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import torch
from torch import Tensor

_LARGEST_BLENDED = 128  # rows or columns of an image, up to which products resize it faster than PyTorch does


def _blends(sizes: Sequence[int], new_sizes: Sequence[int], like: Tensor, aligns: bool, *scales: Any) -> list[Tensor]:
    """Give the matrices that resize the rows and the columns."""
    return [
        torch.ops.aten.upsample_bilinear2d(torch.eye(size, dtype=like.dtype)[None, None], [new, size], aligns, scale)[0]
        for size, new, scale in zip(sizes, new_sizes, scales)
    ]


def _blended(x: Tensor, down: Tensor, across: Tensor) -> Tensor:
    """Multiply each plane from both sides. The columns are blended at the smaller height."""
    has_channels_last = x.stride(1) == 1 and x.shape[1] >= 16
    x = x.movedim(1, 3) if has_channels_last else x
    axis, grows = 2 - has_channels_last, down.shape[1] > down.shape[2]
    for at, matrix in [(axis + 1, across), (axis, down)][:: 1 if grows else -1]:
        planes = x.reshape(prod(x.shape[:at]), x.shape[at], -1)
        planes = planes[..., 0] @ matrix[0].T if at == 3 else matrix.expand(len(planes), -1, -1).bmm(planes)
        x = planes.view(*x.shape[:at], -1, *x.shape[at + 1 :])
    return x.movedim(3, 1) if has_channels_last else x


def is_finite(x: Tensor) -> bool:
    """Test values, as native code then does on each call. A product's zeros would spread any that is not finite."""
    return bool((x * 0).sum() == 0)


def _resized(x: Tensor, sizes: Sequence[int], *settings: Any) -> Tensor:
    if max(x.shape[2:]) > _LARGEST_BLENDED or not x.is_floating_point() or not is_finite(x):
        return NotImplemented
    return _blended(x, *_blends(x.shape[2:], sizes, x, *settings))


def _resized_gradient(dy: Tensor, sizes: Sequence[int], shape: Sequence[int], *settings: Any) -> Tensor:
    if max(shape[2:]) > _LARGEST_BLENDED:
        return NotImplemented
    dx = _blended(dy, *[matrix.mT for matrix in _blends(shape[2:], sizes, dy, *settings)])
    return dx if is_finite(dx) else NotImplemented


def _averages(sizes: Sequence[int], new_sizes: Sequence[int], like: Tensor) -> list[Tensor]:
    return [
        torch._adaptive_avg_pool2d(torch.eye(size, dtype=like.dtype)[None], [new, size])
        for size, new in zip(sizes, new_sizes)
    ]


def _averaged(x: Tensor, sizes: Sequence[int]) -> Tensor:
    if x.ndim != 4 or max(x.shape[2:]) > _LARGEST_BLENDED or not x.is_floating_point():
        return NotImplemented
    means = _blended(x, *_averages(x.shape[2:], sizes, x))
    return means if is_finite(means) else NotImplemented


def _averaged_gradient(dy: Tensor, x: Tensor) -> Tensor:
    if x.ndim != 4 or max(x.shape[2:]) > _LARGEST_BLENDED or not is_finite(dy):
        return NotImplemented
    return _blended(dy, *[matrix.mT for matrix in _averages(x.shape[2:], dy.shape[2:], x)])


def _as_blocks(large: Tensor, small: Sequence[int]) -> Tensor:
    return large.unflatten(3, (small[1], -1)).unflatten(2, (small[0], -1))


def _enlarged(x: Tensor, sizes: Sequence[int], *scales: float | None) -> Tensor:
    if any(scales) or any(new % size for new, size in zip(sizes, x.shape[2:])):
        return NotImplemented
    (batch, channels), has_channels_last = x.shape[:2], x.stride(1) == 1
    result = (
        x.new_empty(batch, *sizes, channels).movedim(3, 1)
        if has_channels_last
        else x.new_empty(batch, channels, *sizes)
    )
    _as_blocks(result, x.shape[2:]).copy_(x[:, :, :, None, :, None])
    return result


def _enlarged_gradient(dy: Tensor, sizes: Sequence[int], shape: Sequence[int], *scales: float | None) -> Tensor:
    if any(scales) or any(new % size for new, size in zip(sizes, shape[2:])):
        return NotImplemented
    if dy.stride(1) == 1:
        return _as_blocks(dy, shape[2:]).movedim(1, 5).sum((2, 4)).movedim(3, 1)
    return _as_blocks(dy, shape[2:]).sum((3, 5))


DECOMPOSITIONS: dict[str, Callable[..., Any]] = {
    "upsample_bilinear2d": _resized,
    "upsample_bilinear2d_backward": _resized_gradient,
    "_adaptive_avg_pool2d": _averaged,
    "_adaptive_avg_pool2d_backward": _averaged_gradient,
    "_upsample_nearest_exact2d": _enlarged,
    "_upsample_nearest_exact2d_backward": _enlarged_gradient,
}
