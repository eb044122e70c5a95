"""Dealing a batch out to several devices. The names with an underscore are MXNet's, which scripts import."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from mixtape.core import dispatch, gpus
from mixtape.core.array import Array, wrap
from mixtape.core.context import CPU
from mixtape.core.mode import unobserved
from mxnet import ndarray
from mxnet.module._types import Batch, LabelledBatch, Target
from mxnet.ndarray.ndarray import NDArray


def _split_input_slice(batch_size: int, work_load_list: Sequence[float]) -> list[slice]:
    """Cut a batch in proportion to the loads. The last part takes up the rounding."""
    shares = [round(load * batch_size / sum(work_load_list)) for load in work_load_list[:-1]]
    parts = [slice(*ends) for ends in pairwise([0, *accumulate(shares), batch_size])]
    if any(part.start >= part.stop for part in parts):
        raise ValueError(f"a batch of {batch_size} is too small for the loads {list(work_load_list)}: a part is empty")
    return parts


def part_of(array: NDArray, part: slice, axis: int) -> NDArray:
    """Take one device's share of an array. An axis of -1 means that every device gets all of it."""
    if axis < 0 or part.stop - part.start == array.shape[axis]:
        return array
    return array[part] if axis == 0 else array.slice_axis(axis, part.start, part.stop)


def copy_into(target: Array, source: NDArray | np.ndarray) -> None:
    """Overwrite an array, whatever is being recorded."""
    if source is not target:
        with unobserved():
            values = source if isinstance(source, Array) else ndarray.array(source, CPU, source.dtype)
            if target._tensor.is_cuda:  # by way of a copy that overlaps with the last step
                values = wrap(gpus.moved(values._tensor, target._tensor.device), target._ctx, False)
            dispatch.overwrite(target, values)


def _load_general(data: Sequence[Any], targets: Sequence[Target], major_axis: Sequence[int] | None = None) -> None:
    """Copy each array to its target: an array, or a list of (slice, array). A list of arrays is dealt out already."""
    for source, target, axis in zip(data, targets, major_axis or [0] * len(targets)):
        if isinstance(target, Array):
            copy_into(target, source)
            continue
        for position, (part, array) in enumerate(target):
            if isinstance(source, list | tuple):
                copy_into(array, source[position])
            else:
                copy_into(array, source if len(target) == 1 else part_of(source, part, axis))


def _load_data(batch: Batch, targets: Sequence[Target], major_axis: Sequence[int] | None = None) -> None:
    _load_general(batch.data, targets, major_axis)


def _load_label(batch: LabelledBatch, targets: Sequence[Target], major_axis: Sequence[int] | None = None) -> None:
    _load_general(batch.label, targets, major_axis)
