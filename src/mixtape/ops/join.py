"""Joining arrays along an axis, and splitting them."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.copies import compact, joined, moving
from mixtape.core.gradient import is_recorded, is_transformed
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Spelling, ValueType, merge, one_type
from mixtape.ops.operands import check_same_dtype, inserted, resized

_MANY_PARTS, _FEWEST_PLANES, _NARROW_PART, _LARGE_ARRAY = 8, 3, 2, 256


def _check_joinable(data: Sequence[Tensor]) -> None:
    if not data:
        raise ValueError("it needs one or more arrays")
    check_same_dtype(*data)


def _concat_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs, equal_unknowns: bool = False) -> Inferred:
    if (axis := attrs.dim) is None:
        return [], []
    try:
        common = reduce(merge, [resized(shape, axis, -1) for shape in (*inputs, *outputs)])
    except ValueError:
        raise ValueError(f"the shapes {', '.join(map(str, inputs))} may differ only along axis {axis}") from None
    *sizes, whole = [-1 if shape is None else shape[axis] for shape in (*inputs, *outputs)]
    unknown = sizes.count(-1)
    if whole >= 0 and (unknown == 1 or (unknown and equal_unknowns)):
        share = max(whole - sum(size for size in sizes if size > 0), 0) // unknown
        sizes = [share if size < 0 else size for size in sizes]
    whole = -1 if -1 in sizes else sum(sizes)
    return [resized(common, axis, size) for size in sizes], [resized(common, axis, whole)]


@operator("Concat", "concat", shapes=_concat_shapes, types=one_type, along="dim")
def concat(*data: Tensor, dim: int | None = 1) -> Tensor:
    """Join arrays along the axis ``dim``, or flattened if that is None.

    Their other axes must agree.

    Args:
        dim: The axis. The default, 1, is that of the channels.

    Example:
        >>> mx.nd.concat(mx.nd.ones((2, 3)), mx.nd.ones((2, 4))).shape
        (2, 7)
        >>> mx.nd.concat(mx.nd.array([1]), mx.nd.array([2, 3]), dim=0).asnumpy().tolist()
        [1.0, 2.0, 3.0]
    """
    _check_joinable(data)
    return torch.cat([array.reshape(-1) for array in data]) if dim is None else joined(data, dim)


operator(
    "_rnn_param_concat",
    "_npi_rnn_param_concat",
    doc="``Concat`` for a recurrent layer's parameters: inference takes inputs of unknown size to be equally large.",
    shapes=partial(_concat_shapes, equal_unknowns=True),
)(concat.kernel)


def _stack_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    part = reduce(merge, inputs, resized(outputs[0], attrs.axis))
    return [part] * len(inputs), [inserted(part, attrs.axis, len(inputs))]


@operator("stack", shapes=_stack_shapes, types=one_type)
def stack(*data: Tensor, axis: int = 0) -> Tensor:
    """Join arrays of one shape along a new axis.

    Args:
        axis: Where the result has the new axis.

    Example:
        >>> mx.nd.stack(mx.nd.array([1, 2]), mx.nd.array([3, 4]), axis=1).asnumpy().tolist()
        [[1.0, 3.0], [2.0, 4.0]]
    """
    _check_joinable(data)
    elements = len(data) * data[0].numel()
    if len(data) >= _MANY_PARTS and axis in (-1, data[0].ndim) and data[0].is_cpu and not is_transformed():
        return compact(moving(elements, torch.stack, data).movedim(0, -1))  # one pass, in place of one for each part
    return moving(elements, torch.stack, data, axis)


def _part_size(size: int, count: int, squeeze: bool) -> int:
    if count < 1 or size % count:
        raise ValueError(f"an axis of size {size} cannot be split into {count} equal parts")
    if squeeze and size != count:
        raise ValueError(f"squeeze_axis needs parts of size 1, not {size // count}")
    return size // count


def are_interleaved(data: Tensor, axis: int, count: int) -> bool:
    """Tell whether the parts of a large array lie so finely mixed that each takes a pass over all its memory."""
    is_narrow = data.stride(axis) == 1 and data.shape[axis] <= _NARROW_PART * count
    return count >= _FEWEST_PLANES and is_narrow and data.numel() >= _LARGE_ARRAY * data.shape[axis]


def in_planes(data: Tensor, axis: int, count: int) -> Tensor:
    """Lay interleaved parts out one after another."""
    return data.movedim(axis, 0).contiguous().movedim(0, axis) if are_interleaved(data, axis, count) else data


def _equal_parts(data: Tensor, count: int, axis: int, squeeze: bool) -> Sequence[Tensor]:
    size = _part_size(data.size(axis), count, squeeze)
    data = in_planes(data, axis, count) if is_recorded() else data
    return data.unbind(axis) if squeeze else data.split_with_sizes([size] * count, axis)


def _split_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    whole, part, count, axis = inputs[0], reduce(merge, outputs, None), len(outputs), attrs.axis
    if part is not None:
        joined = inserted(part, axis, count) if attrs.squeeze_axis else resized(part, axis, max(part[axis] * count, -1))
        whole = merge(whole, joined)
    if whole is None:
        return [], [part] * count
    rest = resized(whole, axis)
    size = -1 if whole[axis] < 0 else _part_size(whole[axis], count, attrs.squeeze_axis)
    return [whole], [rest if attrs.squeeze_axis else resized(whole, axis, size)] * count


@operator(
    "SliceChannel",
    "split",
    "_npx_slice_channel",
    shapes=_split_shapes,
    outputs=lambda attrs: attrs.num_outputs,
    view=True,
    along="axis",
)
def split(data: Tensor, *, num_outputs: int, axis: int = 1, squeeze_axis: bool = False) -> Sequence[Tensor]:
    """Split into equal parts along ``axis``, which ``squeeze_axis`` then removes.

    The result is a list of the parts, or the part itself if there is one.

    Args:
        num_outputs: The number of parts, which must divide the axis.
        squeeze_axis: Whether each part loses the axis, which must then have size 1.

    Example:
        >>> [part.asnumpy().tolist() for part in mx.nd.split(mx.nd.array([[1, 2, 3, 4]]), num_outputs=2)]
        [[[1.0, 2.0]], [[3.0, 4.0]]]
    """
    return _equal_parts(data, num_outputs, axis, squeeze_axis)


def as_equal_parts(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
    """A split into ``sections`` is the plain one, where the axis is known to divide."""
    size = inputs[0].shape[attrs.axis]
    if attrs.sections < 1 or size < 0 or size % attrs.sections:
        return None
    return "SliceChannel", {"num_outputs": attrs.sections, "axis": attrs.axis, "squeeze_axis": attrs.squeeze_axis}


def part_count(attrs: Attrs) -> int:
    """Count the parts of a split into ``sections``, or at ``indices``."""
    return attrs.sections or len(attrs.indices)


@operator("_split_v2", outputs=part_count, view=True, canonical=as_equal_parts)
def split_v2(
    data: Tensor, *, indices: Shape, axis: int = 1, squeeze_axis: bool = False, sections: int = 0
) -> Sequence[Tensor]:
    """Split into ``sections`` parts, the first ones longer if need be, or into parts that start at ``indices``."""
    if sections > 0 and data.size(axis) % sections and not squeeze_axis:
        return data.tensor_split(sections, axis)
    if sections or not indices:
        return _equal_parts(data, sections, axis, squeeze_axis)
    sizes = [end - begin for begin, end in pairwise((0, *indices, data.size(axis)))]
    if min(sizes) < 0:
        raise ValueError(f"indices {indices} must ascend, within an axis of size {data.size(axis)}")
    parts = data.split_with_sizes(sizes, axis)[1:]
    return [_equal_parts(part, 1, axis, True)[0] for part in parts] if squeeze_axis else parts
