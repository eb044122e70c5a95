"""Joining and splitting arrays."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Spelling, ValueType, on_floats
from mixtape.ops.join import as_equal_parts, part_count
from mixtape.ops.numpy.promotion import common_type, promoted
from mixtape.ops.operands import normalize_axis


def _joined(arrays: Sequence[Tensor], axis: int) -> Tensor:
    arrays = promoted(*arrays)
    axis = normalize_axis(axis, arrays[0].ndim)
    others = [(array.ndim, *array.shape[:axis], *array.shape[axis + 1 :]) for array in arrays]
    if any(sizes != others[0] for sizes in others):
        raise ValueError(f"the shapes must be equal, except along axis {axis}")
    return torch.cat(arrays, axis)


def _as_concat(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
    if attrs.axis is None or len({each.dtype for each in inputs}) > 1:
        return None
    return "Concat", {"dim": attrs.axis if attrs.dim is None else attrs.dim}


@operator("_npi_concatenate", types=common_type, canonical=_as_concat)
def concatenate(*data: Tensor, axis: int | None = 0, dim: int | None = None) -> Tensor:
    """Join arrays along an axis, which MXNet 2.0's files call ``dim``. With None they are flattened first."""
    if axis is None:
        return _joined([array.reshape(-1) for array in data], 0)
    return _joined(data, axis if dim is None else dim)


@operator("_npi_stack", types=common_type, canonical=on_floats("stack", "axis"))
def stack(*data: Tensor, axis: int = 0) -> Tensor:
    """Join arrays of one shape along a new axis."""
    if not data or any(array.shape != data[0].shape for array in data):
        raise ValueError("it needs one or more arrays of equal shape")
    return torch.stack(promoted(*data), normalize_axis(axis, data[0].ndim + 1))


def _stacker(name: str, lift: Callable[[Tensor], Tensor], axis: int, doc: str) -> None:
    @operator(f"_npi_{name}", doc=doc, types=common_type)
    def kernel(*data: Tensor) -> Tensor:
        arrays = promoted(*map(lift, data))
        return _joined(arrays, min(axis, arrays[0].ndim - 1))


_stacker("vstack", torch.atleast_2d, 0, "Join arrays along the first axis; vectors become rows.")
_stacker("hstack", torch.atleast_1d, 1, "Join arrays along the second axis, or vectors end to end.")
_stacker("dstack", torch.atleast_3d, 2, "Join arrays along the third axis.")
_stacker("column_stack", lambda x: x.reshape(-1, 1) if x.ndim < 2 else x, 1, "Join vectors and matrices as columns.")


def _splitter(name: str, doc: str, even: bool = True) -> None:
    doc += ": into ``sections``, or into parts that start at ``indices``."
    canonical = as_equal_parts if name != "hsplit" else lambda attrs, inputs: None

    @operator(f"_npi_{name}", doc=doc, outputs=part_count, view=True, canonical=canonical)
    def kernel(
        data: Tensor, *, indices: Shape = (), axis: int = 1, squeeze_axis: bool = False, sections: int = 0
    ) -> Sequence[Tensor]:
        if name == "hsplit":  # MXNet 2.0's files say axis=0 and mean this
            axis = min(1, data.ndim - 1)
        axis = normalize_axis(axis, data.ndim)
        if even and sections and data.shape[axis] % sections:
            raise ValueError(f"an axis of {data.shape[axis]} does not divide into {sections} equal parts")
        parts = data.tensor_split(sections, axis) if sections else data.tensor_split(indices, axis)[1:]
        return [part.squeeze(axis) for part in parts] if squeeze_axis else parts


_splitter("split", "Split along an axis")
_splitter("array_split", "Split along an axis, unevenly if need be", even=False)
_splitter("hsplit", "Split along the second axis, or a vector's only one")
_splitter("dsplit", "Split along the third axis")
