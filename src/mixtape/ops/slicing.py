"""Reading and writing a regular part of an array."""

from itertools import zip_longest

from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar, Shape
from mixtape.core.dtypes import constant
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, forward, like_first
from mixtape.ops.operands import check_same_dtype, guided_operator, normalize_axis, resized
from mixtape.ops.subscript import Key, subscript, subscript_assign

Bounds = tuple[int | None, ...]


def slices_of(begin: Bounds, end: Bounds, step: Bounds) -> tuple[slice, ...]:
    """Turn the attributes of ``slice`` into Python's slices."""
    if len(begin) != len(end) or len(step) not in (0, len(begin)):
        raise ValueError(f"begin {begin}, end {end} and step {step} must be equally long")
    return tuple([slice(*bounds) for bounds in zip_longest(begin, end, step)])


@forward
def _slice_shapes(attrs: Attrs, shape: Shape) -> Shape:
    parts = slices_of(attrs.begin, attrs.end, attrs.step)
    if len(parts) > len(shape):
        raise IndexError(f"too many indices for an array of shape {shape}")
    return *[size if size < 0 else len(range(size)[part]) for size, part in zip(shape, parts)], *shape[len(parts) :]


@operator("slice", "crop", "_npi_slice", "_npx_slice", shapes=_slice_shapes, view=True)
def slice_(data: Tensor, *, begin: Bounds, end: Bounds, step: Bounds = ()) -> Tensor:
    """``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``.

    Axes that are not named stay whole.

    Args:
        begin, end, step: A number for each leading axis, or None for Python's default.

    Example:
        >>> x = mx.nd.array([[1, 2, 3], [4, 5, 6]])
        >>> mx.nd.slice(x, begin=(1, 0), end=(2, None), step=(1, 2)).asnumpy().tolist()
        [[4.0, 6.0]]
    """
    parts = slices_of(begin, end, step)
    return subscript(data, key=Key(parts)) if step and any(each and each < 0 for each in step) else data[parts]


def _span(size: int, begin: int, end: int | None) -> tuple[int, int]:
    first = begin + size if begin < 0 else begin
    last = size if end is None else end + size if end < 0 else end
    if not 0 <= first <= last <= size:
        raise IndexError(f"begin {begin} and end {end} do not fit an axis of size {size}")
    return first, last - first


def _slice_axis_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    shape, axis = inputs[0], attrs.axis
    size = -1 if shape is None else shape[normalize_axis(axis, len(shape))]
    length = size if size < 0 else _span(size, attrs.begin, attrs.end)[1]
    return [resized(outputs[0], axis, -1)], [resized(shape, axis, length)]


@operator("slice_axis", shapes=_slice_axis_shapes, view=True, along="axis")
def slice_axis(data: Tensor, *, axis: int, begin: int, end: int | None) -> Tensor:
    """The elements from ``begin`` up to ``end`` along one axis.

    Args:
        begin, end: The first position, and the one after the last. Negative ones count from the end; ``end`` may be
            None.

    Example:
        >>> mx.nd.slice_axis(mx.nd.array([[1, 2, 3], [4, 5, 6]]), axis=1, begin=1, end=None).asnumpy().tolist()
        [[2.0, 3.0], [5.0, 6.0]]
    """
    return data.narrow(axis, *_span(data.size(axis), begin, end))


@guided_operator("slice_like", "_npx_slice_like", view=True)
def slice_like(data: Tensor, shape_like: Tensor, *, axes: Shape = ()) -> Tensor:
    """Cut ``axes``, or all, down to the sizes that they have in ``shape_like``."""
    if not axes and data.ndim != shape_like.ndim:
        raise ValueError("without axes, the inputs must have the same number of dimensions")
    for axis in axes or range(data.ndim):
        at = normalize_axis(axis, data.ndim)
        data = data.narrow(at, 0, shape_like.size(at))
    return data


@operator("_slice_assign", "_crop_assign", "_npi_slice_assign", shapes=like_first)
def slice_assign(lhs: Tensor, rhs: Tensor, *, begin: Bounds, end: Bounds, step: Bounds = ()) -> Tensor:
    """A copy of ``lhs`` with ``rhs`` in place of a ``slice``."""
    check_same_dtype(lhs, rhs)
    return subscript_assign(lhs, rhs, key=Key(slices_of(begin, end, step)))


@operator("_slice_assign_scalar", "_crop_assign_scalar", "_npi_slice_assign_scalar", shapes=like_first)
def slice_assign_scalar(data: Tensor, *, scalar: Scalar = 0, begin: Bounds, end: Bounds, step: Bounds = ()) -> Tensor:
    """A copy of ``data`` with ``scalar`` throughout a ``slice``."""
    return subscript_assign(data, constant(scalar, data.dtype), key=Key(slices_of(begin, end, step)))
