"""Operators that move, repeat or pad elements, or report a shape."""

import math
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, fixed_type, forward, from_data, is_known, same_shape
from mixtape.ops.operands import axes_of, fixed_shape, guided_operator, inserted, normalize_axis, product, resized


@from_data
def _flatten_shapes(attrs: Attrs, source: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    (result,) = outputs
    rows, rest = source[0] if source else 1, source[1:]
    if result is not None and len(result) == 2 and source:
        if rest.count(-1) == 1 and result[1] >= 0:
            rest = tuple(result[1] // max(-math.prod(rest), 1) if size < 0 else size for size in rest)
        source = (result[0], *rest)
    return [source], [(rows, product(rest))]


@operator("Flatten", "flatten", "_npx_batch_flatten", shapes=_flatten_shapes, view=True, per_sample=True)
def flatten(data: Tensor) -> Tensor:
    """Merge all dimensions but the first into one.

    Example:
        >>> mx.nd.Flatten(mx.nd.ones((2, 3, 4))).shape
        (2, 12)
    """
    return data.flatten(1) if data.ndim > 1 else data.reshape(-1, 1)


def _permuted(inputs: Shapes, outputs: Shapes, order: Sequence[int]) -> tuple[Shapes, Shapes]:
    (source,), (result,) = inputs, outputs
    if any(shape is not None and len(shape) != len(order) for shape in (source, result)):
        raise ValueError(f"{len(order)} axes do not fit the shapes {source} and {result}")
    before = result and tuple(result[order.index(axis)] for axis in range(len(order)))
    return [before], [source and tuple(source[axis] for axis in order)]


def _transpose_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    if (shape := outputs[0] if inputs[0] is None else inputs[0]) is None:
        return [], []
    return _permuted(inputs, outputs, axes_of(attrs.axes or range(len(shape))[::-1], len(shape)))


@operator("transpose", shapes=_transpose_shapes, view=True)
def transpose(data: Tensor, *, axes: Shape = ()) -> Tensor:
    """Put the axes in the order ``axes``, by default in reverse.

    Args:
        axes: For each axis of the result, the input's axis that it is.

    Example:
        >>> mx.nd.transpose(mx.nd.ones((2, 3, 4)), axes=(0, 2, 1)).shape
        (2, 4, 3)
    """
    return data.permute(axes or tuple(range(data.ndim - 1, -1, -1)))


def _swap_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    if not (shape := inputs[0] or outputs[0]):
        return [], []
    first, second = normalize_axis(attrs.dim1, len(shape)), normalize_axis(attrs.dim2, len(shape))
    return _permuted(inputs, outputs, [{first: second, second: first}.get(axis, axis) for axis in range(len(shape))])


@operator("SwapAxis", "swapaxes", "_npi_swapaxes", shapes=_swap_shapes, view=True)
def swap_axes(data: Tensor, *, dim1: int = 0, dim2: int = 0) -> Tensor:
    """Exchange two axes.

    Args:
        dim1, dim2: The two axes.

    Example:
        >>> mx.nd.swapaxes(mx.nd.ones((2, 3, 4)), 0, 2).shape
        (4, 3, 2)
    """
    return data.transpose(*[normalize_axis(axis, data.ndim or 1) for axis in (dim1, dim2)])


def _expand_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return [resized(outputs[0], attrs.axis)], [inserted(inputs[0], attrs.axis, 1)]


@operator("expand_dims", "_npi_expand_dims", shapes=_expand_shapes, view=True)
def expand_dims(data: Tensor, *, axis: int) -> Tensor:
    """Insert an axis of size 1.

    Args:
        axis: Where the result has it; -1 puts it last.

    Example:
        >>> mx.nd.expand_dims(mx.nd.ones((2, 3)), axis=1).shape
        (2, 1, 3)
    """
    return data.unsqueeze(axis)


def _squeezed(shape: Sequence[int], axis: Shape | None) -> Shape:
    if axis is None:
        return tuple(size for size in shape if size != 1) or (1,)
    axes = {normalize_axis(each, len(shape)) for each in axis}
    if len(axes) < len(axis) or any(shape[each] not in (1, -1) for each in axes):
        raise ValueError(f"axis {axis} must name different axes of size 1 in {tuple(shape)}")
    return tuple(size for each, size in enumerate(shape) if each not in axes) or (1,)


@forward
def _squeeze_shapes(attrs: Attrs, shape: Shape) -> Shape | None:
    return None if attrs.axis is None and not is_known(shape) else _squeezed(shape, attrs.axis)


@operator("squeeze", shapes=_squeeze_shapes, view=True, ranked_by_sizes=lambda attrs: attrs.axis is None)
def squeeze(data: Tensor, *, axis: Shape | None = None) -> Tensor:
    """Remove the axes ``axis``, or all of size 1. One axis always stays.

    Args:
        axis: An axis of size 1, or a tuple of them.

    Example:
        >>> mx.nd.squeeze(mx.nd.ones((1, 3, 1))).shape, mx.nd.squeeze(mx.nd.ones((1, 3, 1)), axis=2).shape
        ((3,), (1, 3))
    """
    return data.reshape(_squeezed(data.shape, axis))


def _reshaped_like(lhs: Sequence[int], rhs: Sequence[int], *bounds: int | None) -> Shape:
    begin, end, _ = slice(*bounds[:2]).indices(len(lhs))
    return (*lhs[:begin], *rhs[bounds[2] : bounds[3]], *lhs[end:])


@forward
def _reshape_like_shapes(attrs: Attrs, lhs: Shape, rhs: Shape) -> Shape:
    result = _reshaped_like(lhs, rhs, attrs.lhs_begin, attrs.lhs_end, attrs.rhs_begin, attrs.rhs_end)
    if is_known(lhs) and is_known(result) and math.prod(lhs) != math.prod(result):
        raise ValueError(f"an array of shape {lhs} cannot take shape {result}")
    return result


@guided_operator("reshape_like", "_npx_reshape_like", shapes=_reshape_like_shapes, view=True)
def reshape_like(
    lhs: Tensor,
    rhs: Tensor,
    *,
    lhs_begin: int | None = None,
    lhs_end: int | None = None,
    rhs_begin: int | None = None,
    rhs_end: int | None = None,
) -> Tensor:
    """Give ``lhs`` the shape of ``rhs``, or replace a range of its dimensions with a range of those.

    Args:
        lhs_begin, lhs_end: The range of the dimensions of ``lhs`` to replace; by default all.
        rhs_begin, rhs_end: The range of the dimensions of ``rhs`` that replace them; by default all.
    """
    return lhs.reshape(_reshaped_like(lhs.shape, rhs.shape, lhs_begin, lhs_end, rhs_begin, rhs_end))


@operator("tile", "_npi_tile")
def tile(data: Tensor, *, reps: Shape) -> Tensor:
    """Repeat the whole array ``reps`` times along each axis, counted from the last.

    Args:
        reps: A count for each axis. If there are more counts than axes, the input gains axes in front.

    Example:
        >>> mx.nd.tile(mx.nd.array([1, 2]), reps=(2, 2)).asnumpy().tolist()
        [[1.0, 2.0, 1.0, 2.0], [1.0, 2.0, 1.0, 2.0]]
    """
    return data.tile(reps)


@operator("repeat", "_np_repeat", exact=True)
def repeat(data: Tensor, *, repeats: int, axis: int | None = None) -> Tensor:
    """Repeat each element along ``axis``, or of the flattened array.

    Args:
        repeats: How often each element comes.

    Example:
        >>> mx.nd.repeat(mx.nd.array([[1, 2]]), repeats=2, axis=1).asnumpy().tolist()
        [[1.0, 1.0, 2.0, 2.0]]
    """
    return data.repeat_interleave(repeats, axis)


@operator("reverse", "flip", shapes=same_shape)
def reverse(data: Tensor, *, axis: Shape) -> Tensor:
    """Reverse the order of the elements along each ``axis``.

    Args:
        axis: An axis, or a tuple of them.

    Example:
        >>> mx.nd.flip(mx.nd.array([[1, 2], [3, 4]]), axis=1).asnumpy().tolist()
        [[2.0, 1.0], [4.0, 3.0]]
    """
    return data.flip(axis)


@operator("broadcast_to", view=True)
def broadcast_to(data: Tensor, *, shape: Shape = ()) -> Tensor:
    """Repeat axes of size 1 to reach ``shape``, in which 0 keeps a dimension."""
    return data.expand([size or -1 for size in shape])


def _broadcast(data: Tensor, axes: Shape, sizes: Sequence[int]) -> Tensor:
    if len(axes) != len(sizes):
        raise ValueError(f"there are {len(axes)} axes and {len(sizes)} sizes")
    shape = [-1] * data.ndim
    for axis, size in zip(axes, sizes):
        shape[normalize_axis(axis, data.ndim)] = size
    return data.expand(shape)


@operator("broadcast_axis", "broadcast_axes", view=True)
def broadcast_axis(data: Tensor, *, axis: Shape = (), size: Shape = ()) -> Tensor:
    """Repeat each ``axis``, of size 1, to its ``size``."""
    return _broadcast(data, axis, size)


@guided_operator("broadcast_like", "_npx_broadcast_like", view=True)
def broadcast_like(lhs: Tensor, rhs: Tensor, *, lhs_axes: Shape | None = None, rhs_axes: Shape | None = None) -> Tensor:
    """Broadcast ``lhs`` to the shape of ``rhs``, or only its ``lhs_axes`` to the sizes of ``rhs_axes``.

    Args:
        lhs: The array to repeat along its axes of size 1.
        rhs: The array whose shape is followed. Its values play no part.
        lhs_axes, rhs_axes: Pairs of axes: each of the first gets the size of the second.

    Example:
        >>> mx.nd.broadcast_like(mx.nd.array([[1], [2]]), mx.nd.ones((2, 2))).asnumpy().tolist()
        [[1.0, 1.0], [2.0, 2.0]]
    """
    if lhs_axes is None and rhs_axes is None:
        return lhs.expand(rhs.shape)
    return _broadcast(lhs, lhs_axes or (), [rhs.size(axis) for axis in rhs_axes or ()])


@operator("depth_to_space")
def depth_to_space(data: Tensor, *, block_size: int) -> Tensor:
    """Spread channels over square blocks of pixels. A block's row and column vary slowest among the channels."""
    if data.ndim != 4 or block_size < 1 or data.shape[1] % block_size**2:
        raise ValueError(f"data must have 4 dimensions, and channels that the square of {block_size} divides")
    return data.unflatten(1, (block_size, block_size, -1)).permute(0, 3, 4, 1, 5, 2).flatten(4).flatten(2, 3)


@operator("space_to_depth")
def space_to_depth(data: Tensor, *, block_size: int) -> Tensor:
    """Undo ``depth_to_space``."""
    if data.ndim != 4 or block_size < 1 or data.shape[2] % block_size or data.shape[3] % block_size:
        raise ValueError(f"data must have 4 dimensions, and a height and width that {block_size} divides")
    return data.unflatten(3, (-1, block_size)).unflatten(2, (-1, block_size)).permute(0, 3, 5, 1, 2, 4).flatten(1, 3)


@operator("diag", view=True)
def diag(data: Tensor, *, k: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """Put a vector on diagonal ``k`` of a matrix, or take that diagonal from two axes, as the last axis.

    Args:
        axis1, axis2: The two axes.
    """
    return data.diag(k) if data.ndim == 1 else data.diagonal(k, axis1, axis2)


@forward
def _pad_shapes(attrs: Attrs, shape: Shape) -> Shape | None:
    if len(attrs.pad_width) != 2 * len(shape):
        return None
    sides = zip(shape, attrs.pad_width[::2], attrs.pad_width[1::2])
    return tuple(size if size < 0 else before + size + after for size, before, after in sides)


@operator("Pad", "pad", "_npx_pad", shapes=_pad_shapes)
def pad(
    data: Tensor, *, mode: Literal["constant", "edge", "reflect"], pad_width: Shape, constant_value: float = 0.0
) -> Tensor:
    """Pad each axis by two numbers of ``pad_width``, before and after. Only ``constant`` can pad the first two.

    Args:
        mode: What fills the padding: a number, the nearest element, or a mirror image without the edge itself.
        pad_width: Before and after for axis 0, then for axis 1, and so on.
        constant_value: The number for "constant".

    Example:
        >>> x = mx.nd.array([[[[1, 2]]]])
        >>> mx.nd.pad(x, mode="edge", pad_width=(0, 0, 0, 0, 0, 0, 1, 2)).asnumpy().tolist()
        [[[[1.0, 1.0, 2.0, 2.0, 2.0]]]]
    """
    if len(pad_width) != 2 * data.ndim or min(pad_width, default=0) < 0:
        raise ValueError(f"pad_width must be {2 * data.ndim} numbers, none negative, not {pad_width}")
    widths = [width for at in range(len(pad_width) - 2, -1, -2) for width in pad_width[at : at + 2]]
    if mode == "constant":
        return functional.pad(data, widths, value=constant_value)
    if any(pad_width[:4]) or not 3 <= data.ndim <= 5:
        raise ValueError(f"mode {mode!r} needs 3 to 5 dimensions, and cannot pad the first two")
    return functional.pad(data, widths[:-4], "replicate" if mode == "edge" else mode)


@operator(
    "shape_array", "_npx_shape_array", shapes=forward(lambda attrs, shape: (len(shape),)), types=fixed_type(torch.int64)
)
def shape_array(data: Tensor) -> Tensor:
    """The input's shape, as int64."""
    return torch.tensor(data.shape, dtype=torch.int64, device=data.device)


@operator("size_array", shapes=fixed_shape((1,)), types=fixed_type(torch.int64))
def size_array(data: Tensor) -> Tensor:
    """The number of elements, as int64."""
    return torch.tensor([data.numel()], device=data.device)
