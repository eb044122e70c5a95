"""Finding elements, and putting them in given places."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from caffe2._base.protos import raw
from caffe2._base.tensors import Elements, to_array
from caffe2._ops.operands import matrix
from caffe2._ops.registry import MANY, Given, define, translate
from caffe2._ops.symbols import Value, call
from mixtape.core.attributes import Shape
from mixtape.ops.unlisted import checked_indices, gather


@define("IsMemberOf", grad="")
def _is_member_of(x: Elements, *, value: Given[Sequence[int | str]] = (), dtype: int = 0) -> Tensor:
    """Tell of each element whether it is in the list ``value``, whose ``dtype`` is that of the input."""
    if isinstance(x, Tensor):
        return torch.isin(x.long(), torch.tensor(value, dtype=torch.int64, device=x.device))
    members = {raw(str(member)) for member in value}
    return torch.tensor([item in members for item in x.flat], dtype=torch.bool).reshape(x.shape)


@define("Find", grad="")
def _find(index: Tensor, needles: Tensor, *, missing_value: int = -1) -> Tensor:
    """Each needle's last place in the index, or ``missing_value``."""
    if not index.numel():
        return torch.full_like(needles, missing_value)
    values, places = index.flatten().sort(stable=True)
    at = torch.searchsorted(values, needles.contiguous(), right=True) - 1
    return places[at].where(values[at] == needles, missing_value).to(needles.dtype)


@define("FindDuplicateElements", grad="", sized_by=[0])
def _find_duplicates(x: Elements) -> Tensor:
    """The places in a vector of the elements that an earlier one equals."""
    if x.ndim != 1:
        raise ValueError("the input must be a vector")
    return torch.from_numpy(np.delete(np.arange(len(x)), np.unique(to_array(x), return_index=True)[1]))


@define("BooleanUnmask", inputs=(2, MANY), grad="", carries=True)
def _boolean_unmask(*pairs: Tensor) -> Tensor:
    """From pairs of a mask and values, give each place the next value of the first mask that is true there."""
    masks = torch.stack(pairs[::2]).bool()
    masks &= masks.cumsum(0) == 1
    if not masks.any(0).all() or masks.sum(1).tolist() != [len(values) for values in pairs[1::2]]:
        raise ValueError("each place needs a true mask, and each mask a value for the places where it is the first")
    return torch.cat(pairs[1::2])[masks.nonzero()[:, 1].argsort()]


@define("FlexibleTopK", outputs=(2, 2), grad="S0 I1 G0 O1 > D0", sized_by=[1])
def _flexible_top_k(x: Tensor, counts: Tensor) -> list[Tensor]:
    """The largest elements along the last axis, as many as each row's count says, and their places, in two vectors."""
    rows = matrix(x, x.ndim - 1)
    if counts.numel() != len(rows) or ((counts < 1) | (counts > rows.shape[1])).any():
        raise ValueError(f"each of the {len(rows)} rows needs a count from 1 to {rows.shape[1]}")
    kept = torch.arange(rows.shape[1], device=x.device) < counts.reshape(-1, 1)
    return [part[kept] for part in rows.sort(descending=True, stable=True)]


@define("FlexibleTopKGradient")
def _flexible_top_k_gradient(x: Tensor, counts: Tensor, dy: Tensor, places: Tensor) -> Tensor:
    rows = torch.repeat_interleave(counts.flatten(), output_size=len(dy))
    return dy.new_zeros(x.shape).put_(rows * x.shape[-1] + places, dy)


@define("Scatter", grad="", carries=True)
def _scatter(x: Tensor, indices: Tensor, updates: Tensor, *, axis: int = 1) -> Tensor:
    """Replace elements: each update keeps its own place on the other axes, and goes to its index along ``axis``."""
    return x.scatter(axis, checked_indices(indices, x.shape[axis], wrap=True), updates)


@define("RemoveDataBlocks", grad="", sized_by=[1], carries=True)
def _remove_rows(x: Tensor, indices: Tensor) -> Tensor:
    """Drop the rows that the indices name, however often."""
    return x[
        torch.ones(len(x), dtype=torch.bool, device=x.device).index_fill_(0, checked_indices(indices, len(x)), False)
    ]


@define("CopyRowsToTensor", grad="G0 I1 > D0")
def _copy_rows(x: Tensor, indices: Tensor, row: Tensor) -> Tensor:
    """Put one row at each of the indices."""
    if x.ndim != 2 or row.shape != x.shape[1:]:
        raise ValueError("it takes a matrix, and a vector of its width")
    return x.index_put((checked_indices(indices, len(x)),), row)


@define("CopyRowsToTensorGradient")
def _copy_rows_gradient(dy: Tensor, indices: Tensor | None = None) -> Tensor:
    return dy if indices is None else dy.index_fill(0, indices.long(), 0)


@translate("QuantDecode", inputs=(2, MANY), outputs=(1, MANY), grad="I* G* > D0")
def _decode(codebook: Value, *codes: Value) -> list[Value]:
    """Look each tensor of codes up in the codebook."""
    return [call(gather, codebook.flatten(), each, wrap=False, what="code") for each in codes]


@define("QuantDecodeGradient", inputs=(3, MANY))
def _decode_gradient(codebook: Tensor, *rest: Tensor) -> Tensor:
    flat = [each.flatten() for each in rest]
    codes, dy = torch.cat([each.long() for each in flat[: len(flat) // 2]]), torch.cat(flat[len(flat) // 2 :])
    return codebook.new_zeros(codebook.shape).put_(codes, dy, accumulate=True)


@translate("ByteWeightDequant", grad="")
def _decode_bytes(x: Value, *, min: float = -3.0, max: float = 3.0, shape: Shape = ()) -> Value:
    """Spread bytes from ``min`` to ``max``, in this ``shape``."""
    return (x.to(torch.float32) * ((max - min) / 255) + min).reshape(shape)
