"""Adding and removing elements. NumPy works out where each goes, on a vector of positions, and PyTorch moves them."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Scalar, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, same_shape
from mixtape.ops.numpy.elementwise import number_like
from mixtape.ops.numpy.promotion import along, computed
from mixtape.ops.operands import data_type, normalize_axis, resized

Places = np.ndarray | slice | int


def _gathered(data: Tensor, axis: int, order: np.ndarray) -> Tensor:
    index = torch.tensor(order, dtype=torch.int64, device=data.device)
    return computed(lambda x: x.index_select(axis, index), data)


def _places(obj: Tensor | None, start: int | None, stop: int | None, step: int | None, int_ind: int | None) -> Places:
    if obj is not None:
        return (obj if obj.dtype is torch.bool else obj.long()).numpy(force=True)
    return slice(start, stop, step) if int_ind is None else int_ind


def _delete_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    if len(inputs) == 1:
        return [], []
    return [], [(-1,) if attrs.axis is None else resized(inputs[0], attrs.axis, -1)]  # an index may come twice


@operator(
    "_npi_delete",
    sized_by_values=lambda inputs: len(inputs) > 1,
    shapes=_delete_shapes,
    types=data_type,
    uses={"obj": lambda attrs: attrs.step is None and attrs.int_ind is None},
    reads_values=True,
)
def delete(
    arr: Tensor,
    obj: Tensor | None = None,
    *,
    start: int | None = None,
    stop: int | None = None,
    step: int | None = None,
    int_ind: int | None = None,
    axis: int | None = None,
) -> Tensor:
    """Drop what is at some indices, in a slice or at one index, along an axis or in the flat array."""
    arr, axis = along(arr, axis)
    size, places = arr.shape[axis], _places(obj, start, stop, step, int_ind)
    if isinstance(places, np.ndarray) and places.dtype != bool:  # MXNet passes over what is not there to delete
        places = places[(-size <= places) & (places < size)]
    return _gathered(arr, axis, np.delete(np.arange(size), places))


def _insert(arr: Tensor, values: Tensor, where: Places, axis: int | None) -> Tensor:
    arr, axis = along(arr, axis)
    size = arr.shape[axis]
    places = np.arange(size)[where] if isinstance(where, slice) else np.asarray(where)
    values = values.to(arr.dtype).reshape((1,) * (arr.ndim - values.ndim) + values.shape)
    if not places.ndim:
        values = values.movedim(0, axis)
    count = values.shape[axis] if places.size == 1 else places.size
    order = np.insert(np.arange(size), places, np.arange(size, size + count))
    values = values.expand(*arr.shape[:axis], count, *arr.shape[axis + 1 :])
    return _gathered(torch.cat([arr, values], axis), axis, order)


def _inserter(kind: str, where: str) -> None:
    doc = f"Insert the number ``val``, or else the second input, before {where}."

    @operator(f"_npi_insert_{kind}", doc=doc, extends=delete, types=data_type, count=None, reads_values=True)
    def kernel(arr: Tensor, *inputs: Tensor, val: Scalar | None = None, axis: int | None = None, **at: int) -> Tensor:
        places = _places(inputs[-1] if kind == "tensor" else None, *map(at.get, ("start", "stop", "step", "int_ind")))
        return _insert(arr, inputs[0] if val is None else number_like(val, arr), places, axis)


_inserter("scalar", "the index ``int_ind``")
_inserter("slice", "each index of a slice")
_inserter("tensor", "each index in the last input")

PadMode = Literal["constant", "edge", "reflect", "symmetric", "wrap", "maximum", "minimum"]


@operator("_npi_pad")
def pad(
    data: Tensor,
    *,
    pad_width: tuple[Shape, ...],
    mode: PadMode = "constant",
    constant_value: Scalar = 0,
    constant_values: Scalar | None = None,
    reflect_type: Literal["even"] = "even",
) -> Tensor:
    """Pad each axis by a pair of widths, or all by one. MXNet 2.0's files say ``constant_values``."""
    widths = pad_width * data.ndim if len(pad_width) == 1 else pad_width
    if len(widths) != data.ndim or any(len(pair) != 2 or min(pair) < 0 for pair in widths):
        raise ValueError(f"pad_width must be {data.ndim} pairs of numbers, none negative, not {pad_width}")
    for axis, pair in enumerate(widths):
        if not any(pair):
            continue
        if mode in ("constant", "maximum", "minimum"):
            number = constant_value if constant_values is None else constant_values
            filler = number_like(number, data) if mode == "constant" else getattr(data, f"a{mode[:3]}")(axis, True)
            before, after = (filler.expand(*data.shape[:axis], n, *data.shape[axis + 1 :]) for n in pair)
            data = torch.cat([before, data, after], axis)
        else:
            data = _gathered(data, axis, np.pad(np.arange(data.shape[axis]), pair, mode))
    return data


@operator("_npi_fill_diagonal", shapes=same_shape)
def fill_diagonal(a: Tensor, *, val: Floats, wrap: bool = False) -> Tensor:
    """A copy with ``val``, repeated, on the main diagonal. With ``wrap`` that starts anew in a tall matrix."""
    marks = np.zeros(a.shape, bool)
    np.fill_diagonal(marks, True, wrap)
    return a.masked_scatter(a.new_tensor(marks, dtype=torch.bool), a.new_tensor(np.resize(val, marks.sum())))


@operator("_npi_diff")
def diff(a: Tensor, *, n: int = 1, axis: int = -1) -> Tensor:
    """The differences between neighbours along an axis, taken ``n`` times."""
    if n < 0:
        raise ValueError(f"n must not be negative, and is {n}")
    return computed(lambda x: x.diff(n, normalize_axis(axis, x.ndim)), a)


@operator("_npi_ediff1d", types=data_type, count=None)
def ediff1d(
    ary: Tensor,
    *ends: Tensor,
    to_begin_arr_given: bool = False,
    to_end_arr_given: bool = False,
    to_begin_scalar: Scalar | None = None,
    to_end_scalar: Scalar | None = None,
) -> Tensor:
    """The differences between neighbours in the flat array, between a beginning and an end: inputs or numbers."""

    def end(position: int, given: bool, number: float | None) -> Tensor:
        if given:
            return ends[position].reshape(-1).to(ary.dtype)
        return ary.new_empty(0) if number is None else number_like(number, ary)[None]

    first, last = end(0, to_begin_arr_given, to_begin_scalar), end(-1, to_end_arr_given, to_end_scalar)
    return torch.cat([first, diff(ary.reshape(-1)), last])
