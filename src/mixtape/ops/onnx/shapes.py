"""Operators that measure, rearrange, join, split, pad or fill."""

import math
from functools import partial, reduce
from itertools import accumulate
from typing import Literal

import torch
from torch import Tensor

from mixtape.ops.onnx.table import MANY, Ints, Site, imports
from mixtape.ops.onnx.values import Value, call, join

PadMode = Literal["constant", "reflect", "edge", "wrap"]


@imports("Shape")
def _shape(x: Value, *, start: int = 0, end: int | None = None) -> Value | Tensor:
    if x.tensor is not None or not x.ndim:
        return torch.tensor(x.sizes()[start:end], dtype=torch.int64)
    sizes = call("shape_array", x)
    return sizes.cut(0, start, end) if start or end is not None else sizes


@imports("Reshape")
def _reshape(x: Value, shape: Ints, *, allowzero: int = 0) -> Value:
    if min(shape, default=0) < -1:
        raise ValueError(f"{min(shape)} is not a size")
    return call("_np_reshape", x, newshape=shape) if allowzero and 0 in shape else x.reshape(*shape)


@imports("Flatten")
def flatten(x: Value, *, axis: int = 1) -> Value:
    """Merge the axes before ``axis``, and the others."""
    axis = x.axis(axis) if axis < 0 else axis
    if x.tensor is not None and not x.learned:
        return x.maker.constant(x.data.reshape(math.prod(x.data.shape[:axis]), math.prod(x.data.shape[axis:])))
    for _ in range(axis - 1):
        x = x.reshape(-3, -2)
    return call("Flatten", x) if axis else x.reshape(1, -1)


@imports("Squeeze")
def _squeeze(x: Value, axes: Ints | None = None) -> Value:
    return call("_np_squeeze", x) if axes is None else x.squeeze(*axes)


@imports("Unsqueeze")
def _unsqueeze(x: Value, axes: Ints) -> Value:
    return reduce(Value.unsqueeze, sorted(x.axis(axis, len(axes)) for axis in axes), x)


@imports("Split", outputs=MANY)
def _split(x: Value, split: Ints | None = None, *, axis: int = 0, num_outputs: int = 0, site: Site) -> list[Value]:
    axis, count = x.axis(axis), len(site.call.outputs)
    if not split:  # only the last parts may be shorter
        width = -(-x.size(axis) // count)
        split = [min(width, max(x.size(axis) - at * width, 0)) for at in range(count)]
    return [call("slice_axis", x, axis=axis, begin=end - size, end=end) for size, end in zip(split, accumulate(split))]


def pad(x: Value, before: Ints, after: Ints, value: float = 0, mode: PadMode = "constant") -> Value:
    """Pad the last axes. A negative margin cuts."""
    before, after = ([*[0] * (x.ndim - len(side)), *side] for side in (before, after))
    is_image = x.is_float and x.ndim in (4, 5) and not any(before[:2] + after[:2])
    if min(before + after, default=0) < 0:
        wider = partial(
            pad, before=[max(n, 0) for n in before], after=[max(n, 0) for n in after], value=value, mode=mode
        )
        cut = partial(call, "slice", begin=[max(-n, 0) for n in before], end=[n if n < 0 else None for n in after])
        return cut(wider(x)) if mode == "constant" else wider(cut(x))
    pairs = list(zip(before, after))
    if not any(map(any, pairs)):
        return x
    if is_image and mode in ("constant", "edge"):
        return call("Pad", x, mode=mode, pad_width=sum(pairs, ()), constant_value=value)
    result = call("_npi_pad", x, mode=mode, pad_width=pairs, constant_value=value)
    result.shape = x.shape and tuple(size if size < 0 else size + sum(pair) for size, pair in zip(x.shape, pairs))
    return result


@imports("Pad")
def _pad(
    x: Value,
    pads: Ints = (),
    value: float | None = None,
    axes: Ints | None = None,
    *,
    paddings: Ints = (),
    mode: PadMode = "constant",
) -> Value:
    margins, places = pads or paddings, range(x.ndim) if axes is None else [x.axis(axis) for axis in axes]
    sides = (dict(zip(places, side, strict=True)) for side in (margins[: len(places)], margins[len(places) :]))
    before, after = ([side.get(axis, 0) for axis in range(x.ndim)] for side in sides)
    return pad(x, before, after, value or 0, mode)


@imports("Tile")
def _tile_one_axis(x: Value, tiles: int, axis: int) -> Value:
    return call("tile", x, reps=[int(tiles) if at == x.axis(int(axis)) else 1 for at in range(x.ndim)])


@imports("Tile", since=6)
def _tile(x: Value, repeats: Ints) -> Value | Tensor:
    return call("tile", x, reps=repeats) if repeats and all(repeats) else x.data.repeat(list(repeats))


@imports("Expand")
def _expand(x: Value, shape: Ints) -> Value | Tensor:
    """Unlike NumPy's, a size of 1 keeps the input's."""
    if x.is_fixed or 0 in shape or x.ndim < len(shape):
        return x.data.expand(torch.broadcast_shapes(x.data.shape, shape))
    return call("broadcast_to", x, shape=[0] * (x.ndim - len(shape)) + [n * (n != 1) for n in shape]) if shape else x


@imports("ConstantOfShape")
def _fill(shape: Ints, *, value: Tensor | None = None) -> Tensor:
    return (torch.zeros(()) if value is None else value.reshape(())).expand(list(shape)).contiguous()


@imports("Range", sized_by_values=True)
def _range(start: Value, limit: Value, delta: Value, *, stash_type: Literal[1] = 1) -> Tensor:
    first, last, step = (x.data.item() for x in (start, limit, delta))
    count = math.ceil((last - first) / step) if start.is_float else -((first - last) // step)
    counts = torch.arange(max(int(count), 0), dtype=torch.float64 if start.is_float else torch.int64)
    return (counts * step + first).to(start.dtype)


@imports("EyeLike")
def _eye(x: Value, *, dtype: torch.dtype | None = None, k: int = 0) -> Tensor:
    rows, columns = x.data.shape
    return (torch.arange(rows)[:, None] + k == torch.arange(columns)).to(dtype or x.dtype)


@imports("Trilu")
def _triangle(x: Value, k: int | None = 0, *, upper: int = 1) -> Value:
    return call("_npi_triu" if upper else "_npi_tril", x, k=k or 0)


def _regrouped(x: Value, first: int, second: int) -> Value:
    """Swap the two factors of the channels."""
    return x.reshape(0, -4, first, second, -2).permute(0, 2, 1, 3, 4).reshape(0, -3, -2)


@imports("DepthToSpace")
def _depth_to_space(x: Value, *, blocksize: int, mode: Literal["DCR", "CRD"] = "DCR") -> Value:
    return call("depth_to_space", _regrouped(x, -1, blocksize**2) if mode == "CRD" else x, block_size=blocksize)


@imports("SpaceToDepth")
def _space_to_depth(x: Value, *, blocksize: int, mode: Literal["DCR", "CRD"] = "DCR") -> Value:
    result = call("space_to_depth", x, block_size=blocksize)
    return _regrouped(result, blocksize**2, -1) if mode == "CRD" else result


imports("Size")(lambda x: call("size_array", x).reshape())
imports("Concat")(lambda *xs, axis=1: join(xs, axis))
imports("Transpose")(lambda x, *, perm=None: x.permute(*(reversed(range(x.ndim)) if perm is None else perm)))
