"""Operators that rearrange elements, or report a shape."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import Order, matrix, shaped_like
from caffe2._ops.registry import MANY, define, translate
from caffe2._ops.symbols import Symbol, Value, call, calls, concrete, fixed_shape, known, sizes_of
from mixtape.core.attributes import Shape
from mixtape.ops.operands import normalize_axis
from mixtape.ops.unlisted import reshape_by

_END = 2**62


def _count(x: Value) -> int:
    return prod(concrete(x, "a size that may vary").shape if -1 in fixed_shape(x) else x.shape)


translate("FlattenToVec", grad="ResizeLike G0 S0 > D0", carries=True)(lambda x: x.flatten())
translate("ResizeLike", grad="ResizeLike G0 S0 > D0", carries=True)(shaped_like)
translate("MergeDim", grad="ResizeLike G0 S0 > D0", carries=True)(lambda x: x.flatten(0, 1))
translate("Size", grad="", carries=True)(lambda x: torch.tensor(_count(x)))
translate("IsEmpty", grad="", carries=True)(lambda x: torch.tensor(not _count(x)))
translate("HasElements", grad="", carries=True)(lambda first, *rest: torch.tensor(any(map(_count, (first, *rest)))))


@translate("Shape", grad="", carries=True)
def _shape(x: Value, *, axes: Shape = ()) -> Value:
    return sizes_of([(x, axis) for axis in axes or range(x.ndim)])


def _reshape_gradient(w: Writer) -> None:
    w.add("Reshape", [w.grad(0), w.op.output[1]], [w.result(0), f"_{w.op.input[0]}_grad_dims"])


@translate("Reshape", outputs=(2, 2), grad=_reshape_gradient, carries=True)
def _reshape(x: Value, sizes: Value | None = None, *, shape: Shape | None = None) -> list[Value]:
    """A zero copies the input's size, unless the tensor is empty."""
    if (sizes is None) == (shape is None):
        raise ValueError("give either a second input or the argument shape")
    example = sizes.example if isinstance(sizes, Symbol) else None
    wanted = list(shape or ()) if sizes is None else known(sizes if example is None else example).tolist()
    if min(wanted, default=0) < -1:
        raise ValueError(f"{wanted} is not a shape")
    if 0 not in x.shape:
        y = call("Reshape", x, shape=tuple(wanted))
    else:
        y = concrete(x, "an empty input").reshape([max(size, 0) for size in wanted])
    y = y if example is None else call(reshape_by, x, sizes, example=tuple(y.shape))
    return [y, _shape(x).to(torch.int64 if sizes is None else sizes.dtype)]


@translate("Flatten", grad="ResizeLike G0 S0 > D0", carries=True)
def _flatten(x: Value, *, axis: int = 1) -> Value:
    return matrix(x, axis)


@translate("PrependDim", grad="MergeDim G0 > D0", carries=True)
def _prepend_dim(x: Value, *, dim_size: int) -> Value:
    return x.unflatten(0, (dim_size, -1))


@translate("ExpandDims", grad="Squeeze G0 > D0", carries=True)
def _expand_dims(x: Value, *, dims: Shape) -> Value:
    for axis in sorted(set(dims)):
        x = x.unsqueeze(axis)
    return x


@translate("Squeeze", grad="ExpandDims G0 > D0", carries=True)
def _squeeze(x: Value, *, dims: Shape) -> Value:
    if any(x.shape[axis] != 1 for axis in dims):
        raise ValueError(f"the axes {dims} must have size 1")
    return x.squeeze(tuple(set(dims)))


def _transpose_gradient(w: Writer) -> None:
    axes = w.args.get("axes", [])
    w.add("Transpose", [w.grad(0)], [w.result(0)], axes=sorted(range(len(axes)), key=axes.__getitem__) or None)


@translate("Transpose", grad=_transpose_gradient, carries=True)
def _transpose(x: Value, *, axes: Shape = ()) -> Value:
    return x.permute(axes or tuple(reversed(range(x.ndim))))


def _axis(axis: int | None, order: Order) -> int:
    return axis if axis is not None else 1 if order == "NCHW" else 3


@translate("Concat", "DepthConcat", inputs=(1, MANY), outputs=(2, 2), grad="Split G0 O1 > D*", carries=True)
def _concat(*parts: Value, axis: int | None = None, add_axis: bool = False, order: Order = "NCHW") -> list[Value]:
    axis = _axis(axis, order)
    if add_axis:
        return [call("stack", *parts, axis=axis), torch.ones(len(parts), dtype=torch.int32)]
    sizes = sizes_of([(part, normalize_axis(axis, part.ndim)) for part in parts])
    return [call("Concat", *parts, dim=axis), sizes.to(torch.int32)]


@translate("Split", "DepthSplit", outputs=(1, MANY), grad="Concat G* > D0 _0", carries=True)
def _split(
    x: Value,
    sizes: Value | None = None,
    *,
    split: Shape = (),
    axis: int | None = None,
    add_axis: bool = False,
    order: Order = "NCHW",
    outputs: int,
) -> Sequence[Value]:
    axis = normalize_axis(_axis(axis, order), x.ndim)
    given = list(split) if sizes is None else known(sizes).tolist()
    lengths = given or [1 if add_axis else x.shape[axis] // outputs] * outputs
    if len(lengths) != outputs or sum(lengths) != x.shape[axis]:
        raise ValueError(f"an axis of {x.shape[axis]} cannot be split into {outputs} outputs of sizes {lengths}")
    if not given:
        return calls("SliceChannel", x, num_outputs=outputs, axis=axis, squeeze_axis=add_axis)
    parts = [call("slice_axis", x, axis=axis, begin=a, end=b) for a, b in pairwise(accumulate(lengths, initial=0))]
    return [part.squeeze(axis) for part in parts] if add_axis else parts


def _cuts(x: Value, bounds: Sequence[Value], starts: Shape, ends: Shape) -> tuple[slice, ...]:
    """A negative bound counts from one past the end, so -1 is the end itself."""
    if bounds:
        starts, ends = (tuple(known(bound).tolist()) for bound in bounds)
    if len(starts) != len(ends) or len(starts) > x.ndim:
        raise ValueError(f"starts and ends must have the same length, at most {x.ndim}")
    for size, *pair in zip(x.shape, starts, ends):
        start, end = (min(bound if bound >= 0 else size + 1 + bound, size) for bound in pair)
        if size and not 0 <= start <= end:
            raise IndexError(f"cannot slice from {pair[0]} to {pair[1]} in an axis of {size}")
    return tuple(slice(a if a >= 0 else a + 1 or _END, b if b >= 0 else b + 1 or None) for a, b in zip(starts, ends))


@translate("Slice", inputs=(1, 3), grad="S0 I1 I2 G0 > D0", carries=True)
def _slice(x: Value, *bounds: Value, starts: Shape = (), ends: Shape = ()) -> Value:
    cuts = _cuts(x, bounds, starts, ends)
    return call("slice", x, begin=tuple(cut.start for cut in cuts), end=tuple(cut.stop for cut in cuts))


@define("SliceGradient", inputs=(2, 4))
def _slice_gradient(x: Tensor, *rest: Tensor, starts: Shape = (), ends: Shape = ()) -> Tensor:
    dx = rest[-1].new_zeros(x.shape)
    dx[_cuts(x, rest[:-1], starts, ends)] = rest[-1]
    return dx


def _tiling(x: Value, given: Sequence[Value], tiles: int, axis: int) -> tuple[int, int]:
    tiles, axis = (*[int(known(each)) for each in given], *(tiles, axis)[len(given) :])
    return tiles, normalize_axis(axis, x.ndim)


@translate("Tile", inputs=(1, 3), grad="G0 I1 I2 > D0", carries=True)
def _tile(x: Value, *given: Value, tiles: int = 1, axis: int = 0, dynamic: bool = False) -> Value:
    tiles, axis = _tiling(x, given, tiles, axis)
    return call("tile", x, reps=tuple(tiles if other == axis else 1 for other in range(x.ndim)))


@translate("TileGradient", inputs=(1, 3))
def _tile_gradient(dy: Value, *given: Value, tiles: int = 1, axis: int = 0) -> Value:
    tiles, axis = _tiling(dy, given, tiles, axis)
    return call("_np_sum", dy.unflatten(axis, (tiles, -1)), axis=axis)


@define("Expand", grad="G0 S0 > D0", sized_by=[1])
def _expand(x: Tensor, sizes: Tensor) -> Tensor:
    return torch.broadcast_tensors(x, x.new_empty(()).expand([abs(size) for size in sizes.tolist()]))[0].contiguous()


define("ExpandGradient")(lambda dy, x: dy.sum_to_size(x.shape))


@translate("NumpyTile", derive="G0 S0 I1 > D0", carries=True)
def _numpy_tile(x: Value, repeats: Value) -> Value:
    return call("tile", x, reps=tuple(known(repeats).tolist()))
