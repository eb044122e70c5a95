"""Operators that rearrange elements, or report a shape."""

from math import prod

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import Order, matrix
from caffe2._ops.registry import MANY, define
from mixtape.core.attributes import Shape
from mixtape.ops.operands import check_same_dtype, normalize_axis

define("FlattenToVec", grad="ResizeLike G0 S0 > D0")(lambda x: x.reshape(-1))
define("ResizeLike", grad="ResizeLike G0 S0 > D0")(lambda x, like: x.reshape(like.shape))
define("MergeDim", grad="ResizeLike G0 S0 > D0")(lambda x: x.flatten(0, 1))
define("Size", grad="")(lambda x: torch.tensor(prod(x.shape)))
define("IsEmpty", grad="")(lambda x: torch.tensor(0 in x.shape))
define("HasElements", grad="")(lambda first, *rest: torch.tensor(any(0 not in x.shape for x in (first, *rest))))


@define("Shape", grad="")
def _shape(x: Tensor, *, axes: Shape = ()) -> Tensor:
    return torch.tensor([x.shape[axis] for axis in axes or range(x.ndim)], dtype=torch.int64)


def _reshape_gradient(w: Writer) -> None:
    w.add("Reshape", [w.grad(0), w.op.output[1]], [w.result(0), f"_{w.op.input[0]}_grad_dims"])


@define("Reshape", outputs=(2, 2), grad=_reshape_gradient)
def _reshape(x: Tensor, sizes: Tensor | None = None, *, shape: Shape | None = None) -> list[Tensor]:
    if (sizes is None) == (shape is None):
        raise ValueError("give either a second input or the argument shape")
    wanted = list(shape or ()) if sizes is None else sizes.tolist()
    if 0 not in x.shape or -1 in wanted:  # a zero copies the input's size, unless the tensor is empty
        wanted = [size or x.shape[axis] for axis, size in enumerate(wanted)]
    if 0 in x.shape and -1 in wanted:
        wanted[wanted.index(-1)] = 0
    return [x.reshape(wanted), _shape(x).to(torch.int64 if sizes is None else sizes.dtype)]


@define("Flatten", grad="ResizeLike G0 S0 > D0")
def _flatten(x: Tensor, *, axis: int = 1) -> Tensor:
    return matrix(x, axis)


@define("PrependDim", grad="MergeDim G0 > D0")
def _prepend_dim(x: Tensor, *, dim_size: int) -> Tensor:
    return x.unflatten(0, (dim_size, -1))


@define("ExpandDims", grad="Squeeze G0 > D0")
def _expand_dims(x: Tensor, *, dims: Shape) -> Tensor:
    for axis in sorted(set(dims)):
        x = x.unsqueeze(axis)
    return x


@define("Squeeze", grad="ExpandDims G0 > D0")
def _squeeze(x: Tensor, *, dims: Shape) -> Tensor:
    if any(x.shape[axis] != 1 for axis in dims):
        raise ValueError(f"the axes {dims} must have size 1")
    return x.squeeze(tuple(set(dims)))


def _transpose_gradient(w: Writer) -> None:
    axes = w.args.get("axes", [])
    w.add("Transpose", [w.grad(0)], [w.result(0)], axes=sorted(range(len(axes)), key=axes.__getitem__) or None)


@define("Transpose", grad=_transpose_gradient)
def _transpose(x: Tensor, *, axes: Shape = ()) -> Tensor:
    return x.permute(axes or tuple(reversed(range(x.ndim))))


def _axis(axis: int | None, order: Order) -> int:
    return axis if axis is not None else 1 if order == "NCHW" else 3


@define("Concat", "DepthConcat", outputs=(2, 2), grad="Split G0 O1 > D*")
def _concat(
    first: Tensor, *rest: Tensor, axis: int | None = None, add_axis: bool = False, order: Order = "NCHW"
) -> list[Tensor]:
    parts, axis = (first, *rest), _axis(axis, order)
    check_same_dtype(*parts)
    sizes = [1 if add_axis else part.shape[normalize_axis(axis, part.ndim)] for part in parts]
    return [(torch.stack if add_axis else torch.cat)(parts, axis), torch.tensor(sizes, dtype=torch.int32)]


@define("Split", "DepthSplit", outputs=(1, MANY), grad="Concat G* > D0 _0")
def _split(
    x: Tensor,
    sizes: Tensor | None = None,
    *,
    split: Shape = (),
    axis: int | None = None,
    add_axis: bool = False,
    order: Order = "NCHW",
    outputs: int,
) -> list[Tensor]:
    axis = normalize_axis(_axis(axis, order), x.ndim)
    lengths = list(split) if sizes is None else sizes.tolist()
    lengths = lengths or [1 if add_axis else x.shape[axis] // outputs] * outputs
    if len(lengths) != outputs or sum(lengths) != x.shape[axis]:
        raise ValueError(f"an axis of {x.shape[axis]} cannot be split into {outputs} outputs of sizes {lengths}")
    return [part.squeeze(axis) if add_axis else part for part in x.split(lengths, axis)]


def _cuts(x: Tensor, bounds: tuple[Tensor, ...], starts: Shape, ends: Shape) -> tuple[slice, ...]:
    """A negative bound counts from one past the end, so -1 is the end itself."""
    if bounds:
        starts, ends = (tuple(bound.tolist()) for bound in bounds)
    if len(starts) != len(ends) or len(starts) > x.ndim:
        raise ValueError(f"starts and ends must have the same length, at most {x.ndim}")
    cuts = []
    for size, *pair in zip(x.shape, starts, ends):
        start, end = (min(bound if bound >= 0 else size + 1 + bound, size) for bound in pair)
        if not 0 <= start <= end:
            raise IndexError(f"cannot slice from {pair[0]} to {pair[1]} in an axis of {size}")
        cuts.append(slice(start, end))
    return tuple(cuts)


@define("Slice", inputs=(1, 3), grad="S0 I1 I2 G0 > D0")
def _slice(x: Tensor, *bounds: Tensor, starts: Shape = (), ends: Shape = ()) -> Tensor:
    return x[_cuts(x, bounds, starts, ends)]


@define("SliceGradient", inputs=(2, 4))
def _slice_gradient(x: Tensor, *rest: Tensor, starts: Shape = (), ends: Shape = ()) -> Tensor:
    dx = rest[-1].new_zeros(x.shape)
    dx[_cuts(x, rest[:-1], starts, ends)] = rest[-1]
    return dx


def _tiling(x: Tensor, given: tuple[Tensor, ...], tiles: int, axis: int) -> tuple[int, int]:
    tiles, axis = (*map(int, given), *(tiles, axis)[len(given) :])
    return tiles, normalize_axis(axis, x.ndim)


@define("Tile", inputs=(1, 3), grad="G0 I1 I2 > D0")
def _tile(x: Tensor, *given: Tensor, tiles: int = 1, axis: int = 0, dynamic: bool = False) -> Tensor:
    tiles, axis = _tiling(x, given, tiles, axis)
    return x.repeat([tiles if other == axis else 1 for other in range(x.ndim)])


@define("TileGradient", inputs=(1, 3))
def _tile_gradient(dy: Tensor, *given: Tensor, tiles: int = 1, axis: int = 0) -> Tensor:
    tiles, axis = _tiling(dy, given, tiles, axis)
    return dy.unflatten(axis, (tiles, -1)).sum(axis)


@define("NumpyTile", grad="derive G0 S0 I1 > D0")
def _numpy_tile(x: Tensor, repeats: Tensor) -> Tensor:
    return x.repeat(repeats.tolist())


@define("Expand", grad="G0 S0 > D0")
def _expand(x: Tensor, sizes: Tensor) -> Tensor:
    return torch.broadcast_tensors(x, x.new_empty(()).expand([abs(size) for size in sizes.tolist()]))[0].contiguous()


define("ExpandGradient")(lambda dy, x: dy.sum_to_size(x.shape))
