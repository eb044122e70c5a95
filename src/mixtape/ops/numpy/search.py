"""Finding, counting and choosing elements."""

from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.attributes import Attrs, Scalar
from mixtape.core.registry import operator
from mixtape.core.rules import Promoting, Shapes, fixed_type, forward, like_first
from mixtape.ops.index import positions
from mixtape.ops.numpy.elementwise import number_like
from mixtape.ops.numpy.promotion import along, computed, promoted
from mixtape.ops.operands import data_type, fixed_shape, resized
from mixtape.ops.subscript import INPUT, Key, has_mask, subscript, subscript_assign

_indices = fixed_type(torch.int64)
_sized_by_values = partial(operator, sized_by_values=True)


@_sized_by_values("_npx_nonzero", "_npi_nonzero", shapes=forward(lambda attrs, x: (-1, len(x) or 1)), types=_indices)
def nonzero(x: Tensor) -> Tensor:
    """The indices of the elements that are not zero, a row for each."""
    return torch.atleast_1d(x).bool().nonzero()


def _unique_extras(attrs: Attrs) -> int:
    return attrs.return_index + attrs.return_inverse + attrs.return_counts


def _unique_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return [], [(-1,) if attrs.axis is None else resized(inputs[0], attrs.axis, -1), *[(-1,)] * _unique_extras(attrs)]


@_sized_by_values(
    "_npi_unique",
    shapes=_unique_shapes,
    types=Promoting(lambda attrs, dtype: [dtype, *[torch.int64] * _unique_extras(attrs)]),
    outputs=lambda attrs: 1 + _unique_extras(attrs),
    reads_values=True,
)
def unique(
    data: Tensor,
    *,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> list[Tensor]:
    """The different elements or slices, sorted; then where each first comes, which each input is, and how many."""
    data, axis = along(data, axis)
    # PyTorch's does not say where an element first comes.
    found = np.unique(dtypes.numpy_view(data), True, True, True, axis=axis if data.ndim > 1 else None)
    extras = [torch.tensor(part.reshape(-1), dtype=torch.int64, device=data.device) for part in found[1:]]
    wanted = [extra for extra, asked in zip(extras, (return_index, return_inverse, return_counts)) if asked]
    return [computed(lambda x: x.index_select(axis, extras[0]), data), *wanted]


@_sized_by_values(
    "_npi_bincount",
    shapes=fixed_shape((-1,)),
    types=lambda inputs, outputs, attrs: ([], [inputs[1] if attrs.has_weights else torch.int64]),
    uses={"weights": lambda attrs: attrs.has_weights},
    reads_values=True,
)
def bincount(data: Tensor, weights: Tensor | None = None, *, minlength: int = 0, has_weights: bool = False) -> Tensor:
    """How often each integer from 0 up comes in a vector, or the sum of its weights."""
    if data.is_floating_point() and data.numel():
        raise TypeError("it counts integers")
    has_other_shape = weights is not None and weights.shape != data.shape
    if data.ndim != 1 or minlength < 0 or (data.long() < 0).any() or has_other_shape:
        raise ValueError("it takes a vector with nothing negative, as many weights, and a minlength of 0 or more")
    counts = data.long().bincount(minlength=minlength)
    return counts if weights is None else weights.new_zeros(len(counts)).index_add(0, data.long(), weights)


@operator("_npi_searchsorted", shapes=lambda inputs, outputs, attrs: ([], inputs[1:]), types=_indices)
def searchsorted(a: Tensor, v: Tensor, *, side: Literal["left", "right"] = "left") -> Tensor:
    """Where in a sorted vector each of ``v`` would be inserted."""
    if a.ndim != 1:
        raise ValueError("the sorted array must be a vector")
    a, v = (x.detach().contiguous() if x.is_floating_point() else x.long().contiguous() for x in promoted(a, v))
    return torch.searchsorted(a, v, side=side)


@operator("_npi_take_along_axis", types=data_type)
def take_along_axis(arr: Tensor, indices: Tensor, *, axis: int | None = -1) -> Tensor:
    """From each line along ``axis``, the elements at that line's indices."""
    arr, axis = along(arr, axis)
    return arr.take_along_dim(positions(indices, arr.shape[axis], "raise"), axis)


@operator("_npi_diag_indices_from", types=_indices)
def diag_indices_from(data: Tensor) -> Tensor:
    """The indices of the main diagonal, a row for each axis."""
    if data.ndim < 2 or len(set(data.shape)) > 1:
        raise ValueError("it needs two or more dimensions, all of one size")
    return torch.arange(len(data), device=data.device).expand(data.ndim, -1)


@operator(
    "_npi_interp",
    shapes=lambda inputs, outputs, attrs: ([], inputs[2:] or [()]),
    types=fixed_type(torch.float64),
    uses={"x": lambda attrs: not attrs.x_is_scalar},
)
def interp(
    xp: Tensor,
    fp: Tensor,
    x: Tensor | None = None,
    *,
    left: float | None = None,
    right: float | None = None,
    period: float | None = None,
    x_scalar: float = 0.0,
    x_is_scalar: bool = False,
) -> Tensor:
    """At ``x``, the line through the points ``(xp, fp)``, in float64. Outside them it is ``left`` or ``right``."""
    if xp.ndim != 1 or xp.shape != fp.shape or not len(xp) or period == 0:
        raise ValueError("xp and fp must be vectors of one length, not empty, and period must not be 0")
    xp, fp = xp.double(), fp.double()
    x = xp.new_tensor(x_scalar) if x is None else x.double()
    if period is not None:
        span = abs(period)
        x, (xp, order) = x % span, (xp % span).sort()
        xp, fp = torch.cat([xp[-1:] - span, xp, xp[:1] + span]), fp[torch.cat([order[-1:], order, order[:1]])]
    after = torch.searchsorted(xp.detach().contiguous(), x.detach().contiguous(), right=True)
    low, high = (after - 1).clamp(min=0), after.clamp(max=len(xp) - 1)
    flat = low == high
    share = (x - xp[low]).masked_fill(flat & ~x.isnan(), 0) / (xp[high] - xp[low]).masked_fill(flat, 1)
    result = fp[low].lerp(fp[high], share)
    for outside, value in ((x < xp[0], left), (x > xp[-1], right)):
        result = result if value is None else result.masked_fill(outside, value)
    return result


@operator("_npx_constraint_check", shapes=fixed_shape(()), types=fixed_type(torch.bool), reads_values=True)
def constraint_check(input: Tensor, *, msg: str = "Constraint violated.") -> Tensor:
    """True if every element is; otherwise it raises ``msg`` as a ValueError."""
    holds = input.bool().all()
    if not holds:
        raise ValueError(msg)
    return holds


def _define_put(name: str, doc: str) -> None:
    @operator(f"_npx_index_{name}", doc=doc, shapes=like_first, types=data_type)
    def kernel(a: Tensor, ind: Tensor, val: Tensor) -> Tensor:
        rows = torch.atleast_2d(ind)
        if rows.ndim != 2 or len(rows) > a.ndim:
            raise ValueError("ind must have a row of indices for each of the first axes")
        coordinates = tuple(positions(row, size, "raise") for row, size in zip(rows, a.shape))
        leading = tuple(range(val.ndim + len(rows) - a.ndim - 1))
        return a.index_put(coordinates, val.to(a.dtype).squeeze(leading), accumulate=name == "add")


_define_put("add", "A copy with ``val`` added at ``[ind[0], ind[1], ...]``, as often as an index comes.")
_define_put("update", "A copy with ``val`` at ``[ind[0], ind[1], ...]``.")


# What MXNet's own graph files have for subscripts with arrays.


@operator("_npi_advanced_indexing", types=data_type, sized_by_values=has_mask)
def index_by_array(data: Tensor, indices: Tensor) -> Tensor:
    """``data[indices]``."""
    return subscript(data, indices, key=Key([INPUT]))


@operator("_npi_advanced_indexing_multiple", types=data_type)
def index_by_arrays(data: Tensor, indices: Tensor) -> Tensor:
    """``data[indices[0], indices[1], ...]``."""
    return subscript(data, *indices, key=Key([INPUT] * len(indices)))


@operator("_npi_boolean_mask_assign_tensor", shapes=like_first, types=data_type)
def assign_by_mask(data: Tensor, mask: Tensor, value: Tensor, *, start_axis: int = 0) -> Tensor:
    """A copy with ``value`` where the mask, which starts at ``start_axis``, is true."""
    return subscript_assign(data, value, mask.bool(), key=Key([*[slice(None)] * start_axis, INPUT]))


@operator("_npi_boolean_mask_assign_scalar", shapes=like_first, types=data_type)
def fill_by_mask(data: Tensor, mask: Tensor, *, value: Scalar, start_axis: int = 0) -> Tensor:
    """A copy with the number ``value`` where the mask, which starts at ``start_axis``, is true."""
    return assign_by_mask(data, mask, number_like(value, data), start_axis=start_axis)
