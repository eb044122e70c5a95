"""Convolutions over three axes, and their gradients, as ones over two: a volume is a batch of slices.

The slices that one window covers lie side by side, as more channels.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

Ints = Sequence[int]


class _Slices:
    """Where the windows are along the first axis of space."""

    def __init__(self, x: Tensor, weight: Tensor, step: Ints, before: Ints, gap: Ints) -> None:
        self._shape, self._taps, self._step, self._before, self._gap = (
            x.shape,
            weight.shape[2],
            step[0],
            before[0],
            gap[0],
        )
        self.count = (x.shape[2] + 2 * before[0] - gap[0] * (self._taps - 1) - 1) // step[0] + 1
        self.settings = step[1:], before[1:], gap[1:], False, [0, 0], 1

    def _covered(self, padded: Tensor, tap: int) -> Tensor:
        return padded[:, tap * self._gap :: self._step][:, : self.count]

    def images(self, x: Tensor) -> Tensor:
        """Give an image for each window."""
        x = x.movedim(1, 4)
        x = torch.constant_pad_nd(x, [0, 0] * 3 + [self._before] * 2) if self._before else x
        taps = [self._covered(x, tap) for tap in range(self._taps)]
        return (torch.cat(taps, 4) if len(taps) > 1 else taps[0]).flatten(0, 1).movedim(3, 1)

    def summed(self, images: Tensor) -> Tensor:
        """The gradient of ``images``."""
        batch, channels, depth, *space = self._shape
        padded = images.new_zeros(batch, depth + 2 * self._before, *space, channels)
        for tap, part in enumerate(images.movedim(1, 3).unflatten(0, (batch, -1)).split(channels, 4)):
            self._covered(padded, tap).add_(part)
        return padded.narrow(1, self._before, depth).movedim(4, 1)


def _filters(weight: Tensor) -> Tensor:
    return weight.transpose(1, 2).flatten(1, 2).detach().requires_grad_(weight.requires_grad)


def _suits(x: Tensor, is_transposed: bool, groups: int) -> bool:
    return x.ndim == 5 and x.is_floating_point() and not is_transposed and groups == 1


def convolution(x: Tensor, weight: Tensor, bias: Tensor | None, *settings: Any) -> Tensor:
    """ATen's ``convolution``, if it is a plain one of volumes."""
    *geometry, is_transposed, _, groups = settings
    if not _suits(x, is_transposed, groups):
        return NotImplemented
    step, before, gap = geometry
    if [*weight.shape[3:], *step[1:], *before[1:]] == [1, 1, 1, 1, 0, 0]:  # along time alone, which needs no copies
        filters = weight[..., 0].detach().requires_grad_(weight.requires_grad)
        result = torch.ops.aten.convolution(
            x.flatten(3), filters, bias, step[:2], before[:2], gap[:2], False, [0, 0], 1
        )
        return result.unflatten(3, x.shape[3:])
    slices = _Slices(x, weight, *geometry)
    result = torch.ops.aten.convolution(slices.images(x), _filters(weight), bias, *slices.settings)
    return result.unflatten(0, (len(x), slices.count)).transpose(1, 2)


def convolution_gradients(dy: Tensor, x: Tensor, weight: Tensor, biases: Ints, *settings: Any) -> Any:
    """ATen's ``convolution_backward``, likewise."""
    *geometry, is_transposed, _, groups, wanted = settings
    if not _suits(x, is_transposed, groups):
        return NotImplemented
    slices, head = _Slices(x, weight, *geometry), dy.movedim(1, 4).flatten(0, 1).movedim(3, 1)
    dx, dw, db = torch.ops.aten.convolution_backward(
        head, slices.images(x), _filters(weight), biases, *slices.settings, wanted
    )
    dx = slices.summed(dx) if wanted[0] else None
    return dx, dw.unflatten(1, (weight.shape[2], -1)).transpose(1, 2) if wanted[1] else None, db
