"""Batches of sequences of different lengths. ``axis`` is time, and the other of the first two axes is the batch."""

from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar
from mixtape.core.dtypes import constant
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, like_data
from mixtape.ops.operands import resized

_USES = {"sequence_length": lambda attrs: attrs.use_sequence_length}


def _has_no_lengths(attrs: Attrs) -> bool:
    return not attrs.use_sequence_length


_shapes = like_data(lambda attrs, data, others: ([(data[1 - attrs.axis],)] if len(data) > 1 else [], []))


def _last_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return _shapes(inputs, [None], attrs)[0], [resized(inputs[0], attrs.axis)]


def _lengths(data: Tensor, lengths: Tensor, axis: int) -> Tensor:
    """Lay the lengths along the batch axis."""
    if data.ndim < 2 or lengths.shape != (data.shape[1 - axis],):
        raise ValueError("data must have 2 or more dimensions, and sequence_length an element for each sequence")
    return _along(lengths.long(), 1 - axis, data)


def _along(vector: Tensor, axis: int, data: Tensor) -> Tensor:
    return vector.reshape((1,) * axis + (len(vector),) + (1,) * (data.ndim - 1 - axis))


def _steps(data: Tensor, axis: int) -> Tensor:
    return _along(torch.arange(data.size(axis), device=data.device), axis, data)


@operator("SequenceMask", "_npx_sequence_mask", shapes=_shapes, uses=_USES, mixes_types=True, view=_has_no_lengths)
def sequence_mask(
    data: Tensor,
    sequence_length: Tensor | None = None,
    *,
    use_sequence_length: bool = False,
    value: Scalar = 0.0,
    axis: Literal[0, 1] = 0,
) -> Tensor:
    """Replace the steps past each sequence's length with ``value``.

    Args:
        value: What the padding becomes.

    Example:
        >>> batch, lengths = mx.nd.ones((2, 3)), mx.nd.array([1, 2])
        >>> mx.nd.SequenceMask(batch, lengths, use_sequence_length=True, axis=1).asnumpy().tolist()
        [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]
    """
    if sequence_length is None:
        return data
    return torch.where(_steps(data, axis) < _lengths(data, sequence_length, axis), data, constant(value, data.dtype))


@operator("SequenceLast", "_npx_sequence_last", shapes=_last_shapes, uses=_USES, mixes_types=True, view=_has_no_lengths)
def sequence_last(
    data: Tensor, sequence_length: Tensor | None = None, *, use_sequence_length: bool = False, axis: Literal[0, 1] = 0
) -> Tensor:
    """The last step of each sequence. Lengths are clipped to between 1 and the number of steps."""
    last = data.select(axis, -1)
    if sequence_length is None:
        return last
    steps = _lengths(data, sequence_length, axis).clamp(1, data.shape[axis]) - 1
    return data.gather(axis, steps.expand(last.unsqueeze(axis).shape)).squeeze(axis)


@operator("SequenceReverse", "_npx_sequence_reverse", shapes=_shapes, uses=_USES, mixes_types=True)
def sequence_reverse(
    data: Tensor, sequence_length: Tensor | None = None, *, use_sequence_length: bool = False, axis: Literal[0, 1] = 0
) -> Tensor:
    """Reverse each sequence. The steps past its length stay where they are."""
    if sequence_length is None:
        return data.flip(axis)
    steps, lengths = _steps(data, axis), _lengths(data, sequence_length, axis).clamp(max=data.shape[axis])
    return data.gather(axis, torch.where(steps < lengths, lengths - 1 - steps, steps).expand(data.shape))
