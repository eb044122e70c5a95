"""The operators that MXNet has no name for."""

import torch

from mixtape.export.onnx.builder import Value, op
from mixtape.export.onnx.writer import UNLISTED, Site
from mixtape.ops import unlisted


def _gather(a: Site, x: Value, indices: Value) -> Value:
    axis, positions = a.axis % x.ndim, indices.to(torch.int64)
    if a.batched and axis:
        return op("GatherND", x, positions.unsqueeze(-1), batch_dims=axis)
    return op("Gather", x, positions, axis=axis)


def _bags(a: Site, table: Value, lengths: Value, indices: Value | None = None, weights: Value | None = None) -> Value:
    """Each bag is the difference of two running sums, which are in float64 so that nothing cancels."""
    tail = range(1, table.ndim)
    rows = (op("Gather", table, indices.to(torch.int64)) if indices else table).to(torch.float64)
    rows = rows * weights.to(torch.float64).unsqueeze(*tail) if weights else rows
    zero, lengths = a.builder.number(0, torch.int64), lengths.to(torch.int64)
    totals = op("CumSum", op("Pad", rows, [1, *[0] * (2 * table.ndim - 1)]), zero)
    ends = op("CumSum", lengths, zero)
    sums = op("Gather", totals, ends) - op("Gather", totals, ends - lengths)
    return sums / op("Max", lengths, 1).to(torch.float64).unsqueeze(*tail) if a.mean else sums


def _pad_same(a: Site, x: Value) -> Value:
    space, kernel, stride = op("Shape", x, start=2), a.builder.vector(a.kernel), a.builder.vector(a.stride)
    needed = op("Max", (space - 1) // stride * stride + kernel - space, 0)
    return op("Pad", x, [0, 0, needed // 2, 0, 0, needed - needed // 2], a.value)


def _resize_nearest(a: Site, x: Value) -> Value:
    how = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    return op("Resize", x, None, a.builder.constant(torch.tensor([1.0, 1.0, *a.scales])), **how)


UNLISTED[unlisted.gather] = _gather
UNLISTED[unlisted.embedding_bag] = _bags
UNLISTED[unlisted.pad_same] = _pad_same
UNLISTED[unlisted.resize_nearest] = _resize_nearest
UNLISTED[unlisted.reshape_by] = lambda a, x, sizes: op("Reshape", x, sizes.to(torch.int64))
