"""The three storage types, all held as torch tensors.

A sparse array is a coalesced COO tensor: with two sparse dimensions for ``csr``, and one for ``row_sparse``.
COO is the one layout in which PyTorch's backward engine lets a value and its gradient differ in storage.
"""

import warnings
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.errors import MXValueError

Stype = Literal["default", "row_sparse", "csr"]
# The position is both the code in MXNet's files and the number of sparse dimensions.
STYPES: tuple[Stype, ...] = ("default", "row_sparse", "csr")

# PyTorch 2.11 warns about unchecked invariants once, even a caller that passes check_invariants. Let that be here.
with warnings.catch_warnings(action="ignore"):
    torch.sparse_coo_tensor(torch.tensor([[0]]), torch.zeros(1), (1,), check_invariants=False)


def stype_of(tensor: Tensor) -> Stype:
    """Name a tensor's storage type."""
    return STYPES[tensor.sparse_dim()] if tensor.is_sparse else "default"


def from_coordinates(coordinates: Tensor, values: Tensor, shape: Sequence[int]) -> Tensor:
    """Build a sparse tensor from sorted, distinct coordinates of shape (sparse dimensions, count), unchecked."""
    return torch.sparse_coo_tensor(coordinates, values, tuple(shape), is_coalesced=True, check_invariants=False)


def from_rows(rows: Tensor, values: Tensor, shape: Sequence[int]) -> Tensor:
    """Build a ``row_sparse`` tensor from sorted, distinct row numbers, unchecked."""
    return from_coordinates(rows[None], values, shape)


def row_offsets(csr: Tensor) -> Tensor:
    """Return ``indptr``: where each row's values start, and where the last row's end."""
    return torch.searchsorted(csr._indices()[0], torch.arange(csr.shape[0] + 1, device=csr.device))


def check_indices(name: str, indices: Tensor, count: int, bound: int) -> None:
    """Refuse indices that are not ``count`` numbers in [0, ``bound``)."""
    if indices.ndim != 1 or len(indices) != count:
        raise MXValueError(f"{name}: data has {count} entries, but indices has shape {tuple(indices.shape)}")
    if count and not 0 <= int(indices.min()) <= int(indices.max()) < bound:
        raise MXValueError(f"{name}: indices must lie in [0, {bound}), not {int(indices.min())}..{int(indices.max())}")


def _noting_order(tensor: Tensor, unsorted: bool) -> Tensor:
    tensor.came_unsorted = unsorted  # type: ignore[attr-defined]
    return tensor


def came_unsorted(tensor: Tensor) -> bool:
    """Tell whether a sparse tensor was built from parts whose indices had to be sorted."""
    return getattr(tensor, "came_unsorted", False)


def checked_csr(values: Tensor, indices: Tensor, indptr: Tensor, shape: Sequence[int], sort: bool = False) -> Tensor:
    """Build a ``csr`` tensor from its three parts, refusing any that do not fit together.

    With ``sort``, the indices of a row may come in any order.
    """
    if len(shape) != 2 or values.ndim != 1 or min(shape) < 0:
        raise MXValueError(f"csr: needs a 2-D shape and 1-D data, got {tuple(shape)} and {tuple(values.shape)}")
    if indptr.shape != (shape[0] + 1,):
        raise MXValueError(f"csr: indptr has shape {tuple(indptr.shape)}, but {shape[0]} rows need {shape[0] + 1}")
    indptr, indices = indptr.long(), indices.long()
    lengths = indptr.diff()
    if indptr[0] != 0 or indptr[-1] != len(values) or indptr.min() < 0 or (lengths < 0).any():
        raise MXValueError(f"csr: indptr must rise from 0 to the number of values, {len(values)}")
    check_indices("csr", indices, len(values), shape[1])
    rows = torch.repeat_interleave(lengths)
    in_one_row = rows.diff() == 0
    if unsorted := sort and bool(((indices.diff() < 0) & in_one_row).any()):
        order = indices.argsort()
        order = order[rows[order].argsort(stable=True)]
        values, indices = values[order], indices[order]
    if ((indices.diff() <= 0) & in_one_row).any():
        raise MXValueError("csr: the indices of each row must be distinct and in ascending order")
    return _noting_order(from_coordinates(torch.stack((rows, indices)), values, shape), unsorted)


def checked_row_sparse(values: Tensor, indices: Tensor, shape: Sequence[int], sort: bool = False) -> Tensor:
    """Build a ``row_sparse`` tensor from its two parts, refusing any that do not fit together.

    With ``sort``, the rows may come in any order.
    """
    if not shape or min(shape) < 0 or values.ndim != len(shape) or values.shape[1:] != tuple(shape[1:]):
        raise MXValueError(f"row_sparse: data of shape {tuple(values.shape)} holds no rows of shape {tuple(shape)}")
    indices = indices.long()
    check_indices("row_sparse", indices, len(values), shape[0])
    if unsorted := sort and bool((indices.diff() < 0).any()):
        indices, order = indices.sort()
        values = values[order]
    if (indices.diff() <= 0).any():
        raise MXValueError("row_sparse: indices must be distinct and in ascending order")
    return _noting_order(from_rows(indices, values, shape), unsorted)


def _sparse_dims(stype: str, shape: Sequence[int]) -> int:
    if stype not in STYPES:
        raise MXValueError(f"unknown storage type {stype!r}; there are {', '.join(STYPES)}")
    if (stype == "csr" and len(shape) != 2) or (stype == "row_sparse" and not shape):
        raise MXValueError(f"an array of shape {tuple(shape)} cannot be stored as {stype}")
    return STYPES.index(stype)


def zeros(stype: str, shape: Sequence[int], dtype: torch.dtype, device: torch.device) -> Tensor:
    """Make zeros in any storage type."""
    if stype == "default":
        return torch.zeros(size=shape, dtype=dtype, device=device)  # by keyword, it parses twice as fast
    dims = _sparse_dims(stype, shape)
    coordinates = torch.zeros((dims, 0), dtype=torch.int64, device=device)
    return from_coordinates(coordinates, torch.zeros((0, *shape[dims:]), dtype=dtype, device=device), shape)


def convert(tensor: Tensor, stype: str) -> Tensor:
    """Return the tensor in that storage type: itself, if it has it already."""
    dims = _sparse_dims(stype, tensor.shape)
    if tensor.sparse_dim() == dims:
        return tensor.coalesce() if dims else tensor
    if not dims:
        return tensor.to_dense()
    if not tensor.is_sparse:
        if stype == "csr":
            return tensor.to_sparse(dims)
        # to_sparse(1) is a hundred times slower than this.
        rows = (tensor != 0).unsqueeze(-1).flatten(1).any(1).nonzero()[:, 0]
        return from_rows(rows, tensor.index_select(0, rows), tensor.shape)
    tensor = tensor.coalesce()
    coordinates, values = tensor._indices(), tensor._values()
    if stype == "csr":
        kept, columns = values.nonzero(as_tuple=True)
        return from_coordinates(torch.stack((coordinates[0, kept], columns)), values[kept, columns], tensor.shape)
    rows, slots = coordinates[0].unique_consecutive(return_inverse=True)
    block = values.new_zeros((len(rows), tensor.shape[1])).index_put_((slots, coordinates[1]), values)
    return from_rows(rows, block, tensor.shape)


def add(left: Tensor, right: Tensor) -> Tensor:
    """Add tensors of any storage types. The sum is sparse if both have the same sparse type."""
    if not left.is_sparse or stype_of(left) != stype_of(right):
        return convert(left, "default") + convert(right, "default")
    if left.dtype in (torch.float16, torch.bfloat16, torch.bool):  # which PyTorch does not merge on a CPU
        return (left.float() + right.float()).coalesce().to(left.dtype)
    return (left + right).coalesce()
