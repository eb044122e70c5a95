"""Rearranging the elements of one array."""

import math
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Axes, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Spelling, ValueType, same_shape
from mixtape.ops.numpy.promotion import along, computed
from mixtape.ops.operands import axes_of, normalize_axis

Order = Literal["C", "F"]


def _reversed(data: Tensor) -> Tensor:
    return data.permute(*range(data.ndim - 1, -1, -1)) if data.ndim > 1 else data


def _laid_out(data: Tensor, shape: Shape, order: Order) -> Tensor:
    known = math.prod(size for size in shape if size != -1)
    fits = known and not data.numel() % known if -1 in shape else known == data.numel()
    if not fits or shape.count(-1) > 1 or min(shape, default=0) < -1:
        raise ValueError(f"an array of shape {tuple(data.shape)} cannot take shape {shape}")
    return data.reshape(shape) if order == "C" else _reversed(_reversed(data).reshape(shape[::-1]))


def _as_reshape(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
    plain = attrs.order == "C" and attrs.newshape and all(size > 0 or size == -1 for size in attrs.newshape)
    return ("Reshape", {"shape": attrs.newshape}) if plain and -1 not in inputs[0].shape else None


def _as_transpose(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
    return ("transpose", {"axes": attrs.axes or ()}) if min(attrs.axes or [0]) >= 0 and inputs[0].shape else None


@operator("_np_reshape", view=True, canonical=_as_reshape, reshapes_to="newshape")
def reshape(a: Tensor, *, newshape: Shape, order: Order = "C") -> Tensor:
    """Give the same elements another shape, in which one dimension may be -1."""
    return _laid_out(a, newshape, order)


def _decode(source: Shape, codes: Shape) -> Shape:
    result: list[int] = []
    rest, pending = list(source), iter(codes)
    for code in pending:
        taken = len(rest) if code == -4 else 2 if code == -5 else 1
        sizes, rest = rest[:taken], rest[taken:]
        if code < -6 or (code < -1 and len(sizes) < taken) or (code == -3 and sizes != [1]):
            raise ValueError(f"code {code} of {codes} does not apply to shape {source}")
        if code == -6:
            parts = next(pending, 0), next(pending, 0)
            split = [sizes[0] // max(*parts, 1) if part == -1 else part for part in parts]
            if max(parts) < 0 or math.prod(split) != sizes[0]:
                raise ValueError(f"a dimension of {sizes[0]} cannot be split into {parts}")
            result += split
        else:
            result += {-2: sizes, -3: [], -4: sizes, -5: [math.prod(sizes)]}.get(code, [code])
    return tuple(result)


@operator("_npx_reshape", "_npi_reshape", view=True, reshapes_to="newshape")
def reshape_by_codes(a: Tensor, *, newshape: Shape, reverse: bool = False, order: Order = "C") -> Tensor:
    """Give the same elements another shape.

    In ``newshape``, -1 takes what is left, -2 copies a dimension, -3 drops one of size 1, -4 copies all that remain,
    -5 merges two, and -6 splits one into the next two numbers. With ``reverse`` the codes are matched from the right.

    Args:
        order: The order in which elements are counted, with the last axis fastest.
    """
    step = -1 if reverse else 1
    return _laid_out(a, _decode(tuple(a.shape)[::step], newshape[::step])[::step], order)


@operator("_np_transpose", "_npi_transpose", view=True, canonical=_as_transpose)
def transpose(a: Tensor, *, axes: Shape | None = None) -> Tensor:
    """Reorder the axes; by default, reverse them."""
    if axes is None:
        return _reversed(a)
    if len(axes) != a.ndim:
        raise ValueError(f"axes {axes} do not match {a.ndim} dimensions")
    return a.permute(axes_of(axes, a.ndim))


@operator("_np_moveaxis", "_npi_moveaxis", view=True)
def moveaxis(a: Tensor, *, source: Shape, destination: Shape) -> Tensor:
    """Move axes to new positions, and keep the others in order."""
    if len(source) != len(destination):
        raise ValueError(f"{source} and {destination} must name as many axes")
    return a.movedim(axes_of(source, a.ndim), axes_of(destination, a.ndim))


@operator("_npi_rollaxis", view=True)
def rollaxis(data: Tensor, *, axis: int, start: int = 0) -> Tensor:
    """Move an axis to just before the one at ``start``."""
    axis, start = normalize_axis(axis, data.ndim), start if start == data.ndim else normalize_axis(start, data.ndim)
    return data.movedim(axis, start - (axis < start))


@operator("_np_squeeze", "_npi_squeeze", view=True, ranked_by_sizes=lambda attrs: attrs.axis is None)
def squeeze(a: Tensor, *, axis: Axes = None) -> Tensor:
    """Drop dimensions of 1: all of them, or those given."""
    if axis is None or (not a.ndim and axis in (0, -1, (0,), (-1,))):
        return a.squeeze()
    axes = axes_of(axis, a.ndim)
    if any(a.shape[n] != 1 for n in axes):
        raise ValueError(f"axis {axis} of shape {tuple(a.shape)} does not have size 1")
    return a.squeeze(axes)


def _at_least(ndim: int) -> None:
    @operator(
        f"_np_atleast_{ndim}d",
        f"_npi_atleast_{ndim}d",
        doc=f"Add dimensions of 1 to each of ``num_args`` arrays until it has {ndim}.",
        outputs=lambda attrs: attrs.num_args if attrs.num_args != 1 else ("output",),
        types=lambda inputs, outputs, attrs: (outputs, inputs),
        view=True,
    )
    def kernel(*arys: Tensor, num_args: int = 1) -> list[Tensor]:
        if len(arys) != num_args:
            raise ValueError(f"num_args is {num_args}, but there are {len(arys)} arrays")
        return list(map(getattr(torch, f"atleast_{ndim}d"), arys))


for _ndim in (1, 2, 3):
    _at_least(_ndim)


@operator("_npi_broadcast_to", view=True)
def broadcast_to(array: Tensor, *, shape: Shape = ()) -> Tensor:
    """Repeat an array to a shape, in which -2 keeps a dimension."""
    sizes = zip(array.shape[::-1], shape[::-1])
    if len(shape) < array.ndim or -1 in shape or any(have != 1 and want not in (have, -2) for have, want in sizes):
        raise ValueError(f"shape {tuple(array.shape)} cannot be broadcast to {shape}")
    return array.expand([-1 if size == -2 else size for size in shape])


@operator("_npi_flip", shapes=same_shape)
def flip(data: Tensor, *, axis: Axes = None) -> Tensor:
    """Reverse the order along some axes; by default, along all."""
    return computed(lambda x: x.flip(axes_of(axis, x.ndim)), data)


@operator("_np_roll", "_npi_roll", shapes=same_shape)
def roll(data: Tensor, *, shift: Shape, axis: Shape | None = None) -> Tensor:
    """Shift elements along axes, or through the flat array. Those that leave at one end enter at the other."""
    if axis is None:
        return data.reshape(-1).roll(sum(shift)).reshape(data.shape)
    count = max(len(shift), len(axis))
    if {len(shift), len(axis)} - {1, count}:
        raise ValueError(f"shift {shift} does not match axis {axis}")
    return data.roll(shift * (count // len(shift)), [normalize_axis(n, data.ndim) for n in axis] * (count // len(axis)))


@operator("_npi_rot90")
def rot90(data: Tensor, *, k: int = 1, axes: Shape = (0, 1)) -> Tensor:
    """Turn by ``k`` right angles, from the first of ``axes`` towards the second."""
    if len(axes) != 2:
        raise ValueError(f"axes must be a pair, not {axes}")
    return data.rot90(k, axes_of(axes, data.ndim))


@operator("_npi_repeats")
def repeat(data: Tensor, *, repeats: Shape, axis: int | None = None) -> Tensor:
    """Repeat each element, along an axis or in the flat array: all equally often, or each by its own count."""
    data, axis = along(data, axis)
    if min(repeats, default=0) < 0 or len(repeats) not in (1, data.shape[axis]):
        raise ValueError(f"repeats must be one count or {data.shape[axis]}, and none negative")
    counts = repeats[0] if len(repeats) == 1 else torch.tensor(repeats, dtype=torch.int64, device=data.device)
    return data.repeat_interleave(counts, axis)


@operator("_npi_resize", shapes=lambda inputs, outputs, attrs: ([], [attrs.new_shape]))
def resize(a: Tensor, *, new_shape: Shape) -> Tensor:
    """Fill a new shape with the elements, over and over if they are too few."""
    count = math.prod(new_shape)
    if not a.numel():
        return a.new_zeros(new_shape)
    return a.reshape(-1).repeat(-(-count // a.numel()))[:count].reshape(new_shape)


@operator("_np_diag", "_npi_diag")
def diag(data: Tensor, *, k: int = 0) -> Tensor:
    """Diagonal ``k`` of a matrix, or the matrix that has a vector there."""
    if data.ndim not in (1, 2):
        raise ValueError("it takes a vector or a matrix")
    return data.diag(k)


@operator("_np_diagflat", "_npi_diagflat")
def diagflat(data: Tensor, *, k: int = 0) -> Tensor:
    """The matrix with all the elements on diagonal ``k``."""
    return data.reshape(-1).diag(k)


@operator("_np_diagonal", "_npi_diagonal", view=True)
def diagonal(data: Tensor, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """A diagonal of the plane of two axes, as the last axis."""
    return data.diagonal(offset, *axes_of((axis1, axis2), data.ndim))


def _triangle(name: str, doc: str) -> None:
    @operator(f"_npi_{name}", doc=doc)
    def kernel(data: Tensor, *, k: int = 0) -> Tensor:
        return computed(lambda x: getattr(torch, name)(x, k), data.expand(len(data), -1) if data.ndim == 1 else data)


_triangle("tril", "Set what is above diagonal ``k`` to zero.")
_triangle("triu", "Set what is below diagonal ``k`` to zero.")
