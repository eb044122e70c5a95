"""Working with the positions at which a sparse tensor stores values. Costs follow their number, not the shape."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from mixtape.core import storage


def with_values(like: Tensor, values: Tensor) -> Tensor:
    """Store other values at the same positions."""
    return storage.from_coordinates(like._indices(), values, like.shape)


def mapped(function: Callable[[Tensor], Tensor], tensor: Tensor) -> Tensor:
    """Apply a function that keeps zeros to a tensor of any storage type."""
    return with_values(tensor, function(tensor._values())) if tensor.is_sparse else function(tensor)


def filtered(tensor: Tensor, keep: Tensor) -> Tensor:
    """Drop the stored entries where ``keep`` is false."""
    return storage.from_coordinates(tensor._indices()[:, keep], tensor._values()[keep], tensor.shape)


def summed(coordinates: Tensor, values: Tensor, shape: Sequence[int]) -> Tensor:
    """Build a sparse tensor from coordinates in any order, adding the values of those that repeat."""
    return torch.sparse_coo_tensor(coordinates, values, tuple(shape), check_invariants=False).coalesce()


def stable_sort(indices: Tensor, bound: int) -> tuple[Tensor, Tensor]:
    """Sort indices that lie below ``bound``. Returns them, and where each came from."""
    bits = len(indices).bit_length()
    if not indices.is_cpu or bound.bit_length() + bits > 63:
        return indices.sort(stable=True)
    # With its position in the low bits, each key is distinct and NumPy's vectorized sort, ten times faster, will do.
    keys = indices << bits | torch.arange(len(indices))
    keys.numpy().sort()
    return keys >> bits, keys & (1 << bits) - 1


def distinct(indices: Tensor) -> Tensor:
    """Sort a vector of indices, and drop the repeats."""
    ordered = torch.from_numpy(np.sort(indices.numpy())) if indices.is_cpu else indices.sort().values
    return ordered.unique_consecutive()


def transposed(csr: Tensor) -> Tensor:
    """Swap a ``csr`` tensor's axes."""
    rows, columns = csr._indices()
    columns, order = stable_sort(columns, csr.shape[1])
    return storage.from_coordinates(torch.stack((columns, rows[order])), csr._values()[order], csr.shape[::-1])


def _keys(tensor: Tensor) -> Tensor:
    coordinates = tensor._indices()
    return coordinates[0] if len(coordinates) == 1 else coordinates[0] * tensor.shape[1] + coordinates[1]


def locate(tensor: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """Find rows of a ``row_sparse`` tensor, or flat positions of a ``csr`` one: their places, and which are stored."""
    stored = _keys(tensor)
    if not len(stored):
        return keys, torch.zeros_like(keys, dtype=torch.bool)
    slots = torch.searchsorted(stored, keys.contiguous()).clamp_(max=len(stored) - 1)
    return slots, stored[slots] == keys


def lookup(tensor: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """Read what ``locate`` finds, with zeros for what is not stored. Also tell which were stored."""
    values, (slots, found) = tensor._values(), locate(tensor, keys)
    if not len(values):
        return values.new_zeros((*keys.shape, *values.shape[1:])), found
    return values[slots].masked_fill(~found.reshape(found.shape + (1,) * (values.ndim - 1)), 0), found


def as_items(table: Tensor) -> np.ndarray:
    """See each row of a contiguous table on the CPU, which is not empty, as one item of a NumPy vector."""
    return np.ndarray(len(table), (np.void, table.nbytes // len(table)), table.view(-1).view(torch.uint8).numpy())


def read_rows(table: Tensor, rows: Tensor) -> Tensor:
    """``table[rows]``, off the tape. NumPy moves each row as one item, three times faster than PyTorch's loop."""
    if not (table.is_cpu and table.is_contiguous() and table.numel() > 0 and len(rows) > 1):
        return table.index_select(0, rows)
    taken = torch.from_numpy(as_items(table).take(rows.numpy()).view(np.uint8))
    return taken.view(table.dtype).view(-1, *table.shape[1:])


def rows_of(tensor: Tensor, rows: Tensor) -> Tensor:
    """Read whole rows of a dense or ``row_sparse`` tensor."""
    if tensor.is_sparse and tensor._nnz() < len(tensor):
        return lookup(tensor, rows)[0]
    table = (tensor._values() if tensor.is_sparse else tensor).detach()
    return read_rows(table, rows.flatten()).reshape(rows.shape + tensor.shape[1:])


def values_at(source: Tensor, like: Tensor) -> Tensor:
    """Read a tensor of any storage type where ``like`` stores values. A dense one is broadcast."""
    if source.is_sparse:
        if source.sparse_dim() == like.sparse_dim() and torch.equal(source._indices(), like._indices()):
            return source._values()
        return lookup(storage.convert(source, storage.stype_of(like)), _keys(like))[0]
    return source.expand(like.shape)[tuple(like._indices())]


def scaled(function: Callable[[Tensor, Tensor], Tensor], sparse: Tensor, other: Tensor) -> Tensor:
    """Multiply or divide the stored values by those of a tensor of any storage type."""
    if not other.is_sparse or sparse.sparse_dim() == 1:
        return with_values(sparse, function(sparse._values(), values_at(other, sparse)))
    values, found = lookup(storage.convert(other, "csr"), _keys(sparse))
    return filtered(with_values(sparse, function(sparse._values(), values)), found)


def combined(function: Callable[[Tensor, Tensor], Tensor], left: Tensor, right: Tensor) -> Tensor:
    """Apply a function wherever either of two tensors, of one sparse type and shape, stores a value."""
    keys = distinct(torch.cat((_keys(left), _keys(right))))
    values = function(lookup(left, keys)[0], lookup(right, keys)[0])
    if left.sparse_dim() == 1:
        return storage.from_rows(keys, values, left.shape)
    width = max(left.shape[1], 1)
    return storage.from_coordinates(torch.stack((keys // width, keys % width)), values, left.shape)


def take_rows(csr: Tensor, rows: Tensor) -> Tensor:
    """Gather rows of a ``csr`` tensor, in any order and any number of times."""
    stored = csr._indices()[0]
    starts = torch.searchsorted(stored, rows)
    lengths = torch.searchsorted(stored, rows, right=True) - starts
    new_rows = torch.repeat_interleave(lengths)
    slots = torch.arange(len(new_rows), device=csr.device) + (starts - lengths.cumsum(0) + lengths)[new_rows]
    coordinates = torch.stack((new_rows, csr._indices()[1, slots]))
    return storage.from_coordinates(coordinates, csr._values()[slots], (len(rows), csr.shape[1]))


def sliced(tensor: Tensor, parts: Sequence[slice]) -> Tensor | None:
    """Slice the leading axes. Returns None if a step is negative."""
    ranges = [range(size)[part] for size, part in zip(tensor.shape, [*parts, *[slice(None)] * tensor.ndim])]
    if len(parts) > tensor.ndim or any(span.step < 0 for span in ranges):
        return None
    dims, coordinates = tensor.sparse_dim(), tensor._indices()
    first, last = torch.searchsorted(coordinates[0], coordinates.new_tensor([ranges[0].start, ranges[0].stop])).tolist()
    values = tensor._values()[(slice(first, last), *parts[dims:])].clone(memory_format=torch.contiguous_format)
    coordinates = coordinates[:, first:last].clone(memory_format=torch.contiguous_format)
    for axis, span in enumerate(ranges[:dims]):
        coordinates[axis] -= span.start
        if span.step > 1 or (axis and len(span) < tensor.shape[axis]):
            offsets = coordinates[axis]
            keep = (offsets >= 0) & (offsets < span.stop - span.start) & (offsets % span.step == 0)
            coordinates, values = coordinates[:, keep], values[keep]
            coordinates[axis] //= span.step
    return storage.from_coordinates(coordinates, values, [len(span) for span in ranges])
