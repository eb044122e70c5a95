"""Slicing, and choosing elements by index."""

from collections.abc import Sequence

import torch

from mixtape.export.onnx.builder import Size, Value, op, where
from mixtape.export.onnx.shapes import listed
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.formats.subscripts import spelled_out
from mixtape.ops.slicing import slices_of
from mixtape.ops.subscript import Part


def positions(indices: Value, size: Size, mode: str = "clip") -> Value:
    """Make indices int64, and clip or wrap them. One that is out of range otherwise fails when the model runs."""
    index = indices.to(torch.int64)
    bound = size.squeeze(0) if isinstance(size, Value) else size
    return op("Clip", index, 0, bound - 1) if mode == "clip" else op("Mod", index, bound) if mode == "wrap" else index


def _subscript(a: Site, x: Value, key: Sequence[Part], indices: Sequence[Value] = ()) -> Value:
    parts = spelled_out(key, x.ndim)
    if indices and (len(indices) > 1 or indices[0].dtype is torch.bool or any(type(part) is int for part in parts)):
        raise Unsupported("a mask, or an index array beside other indices")
    result, axis, ndim = x, 0, x.ndim
    for part in parts:
        width = 1
        if part is None:
            result = result.unsqueeze(axis)
        elif isinstance(part, slice):
            result = result.cut(axis, part.start, part.stop, part.step or 1)
        else:
            index = a.builder.number(part, torch.int64) if isinstance(part, int) else indices[0].to(torch.int64)
            result, width = op("Gather", result, index, axis=axis), index.ndim
        axis, ndim = axis + width, ndim + width - (part is not None)
    return a.at_least_one(result, ndim)


@translates("slice_like")
def _slice_like(a: Site, x: Value, like: Value) -> Value:
    axes = listed(a.axes or None, x.ndim)
    return op("Slice", x, [0] * len(axes), [like.size(axis) for axis in axes], axes)


@translates("pick")
def _pick(a: Site, x: Value, index: Value) -> Value:
    at = positions(index, x.size(a.axis), a.mode)
    picked = op("GatherElements", x, at if index.ndim == x.ndim else at.unsqueeze(a.axis), axis=a.axis)
    return picked if a.keepdims or x.ndim == 1 else picked.squeeze(a.axis)


@translates("batch_take")
def _batch_take(a: Site, x: Value, indices: Value) -> Value:
    rows = x.reshape(-1, x.size(-1))
    return op("GatherElements", rows, positions(indices, x.size(-1)).reshape(-1, 1), axis=1).reshape_as(indices)


@translates("one_hot")
def _one_hot(a: Site, indices: Value) -> Value:
    hot = op("Equal", indices.to(torch.int64).unsqueeze(-1), a.builder.count(a.depth))
    is_plain = (a.on_value, a.off_value) == (1, 0)
    return hot if is_plain else where(hot, a.builder.number(a.on_value, a.dtype), a.off_value)


@translates("gather_nd")
def _gather_nd(a: Site, x: Value, indices: Value) -> Value:
    result = op("GatherND", x, indices.to(torch.int64).move(0, -1, indices.ndim))
    return a.at_least_one(result, indices.ndim - 1 + x.ndim - indices.example[0])


translates("slice")(lambda a, x: _subscript(a, x, slices_of(a.begin, a.end, a.step)))
translates("_subscript")(lambda a, x, *indices: _subscript(a, x, a.key, indices))
translates("slice_axis")(lambda a, x: x.cut(a.axis, a.begin, a.end))
translates("take")(lambda a, x, at: op("Gather", x, positions(at, x.size(a.axis), a.mode), axis=a.axis))
translates("Embedding", "_contrib_SparseEmbedding")(
    lambda a, at, table: op("Gather", table, positions(at, a.input_dim))
)
translates("_contrib_boolean_mask")(lambda a, x, mask: op("Compress", x, mask.to(torch.bool), axis=a.axis))
