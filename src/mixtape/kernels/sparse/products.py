"""Products of a ``csr`` matrix and a dense or ``row_sparse`` one. Nothing here is as long as the former is wide."""

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core import storage
from mixtape.kernels.sparse import pattern


def _weighted_sums(table: Tensor, rows: Tensor, weights: Tensor, offsets: Tensor) -> Tensor:
    """For each run between two offsets, add up those ``rows`` of ``table`` times their ``weights``."""
    if table.dtype in (torch.float32, torch.float64) and table.numel() and len(rows):
        return functional.embedding_bag(rows, table.contiguous(), offsets[:-1], mode="sum", per_sample_weights=weights)
    wide = torch.float32 if table.is_floating_point() and table.element_size() < 4 else table.dtype
    terms = table[rows].to(wide) * weights[:, None]
    sums = terms.new_zeros((len(offsets) - 1, table.shape[1]))
    return sums.index_add_(0, torch.repeat_interleave(offsets.diff()), terms).to(table.dtype)


def _against(csr: Tensor, axis: int, matrix: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return the entries whose index on ``axis`` is a row that ``matrix`` stores, those rows' places, and the rows."""
    indices = csr._indices()[axis]
    if not matrix.is_sparse or matrix._nnz() == len(matrix):
        return csr, indices, matrix._values() if matrix.is_sparse else matrix
    slots, found = pattern.locate(matrix, indices)
    return pattern.filtered(csr, found), slots[found], matrix._values()


def product(csr: Tensor, matrix: Tensor) -> Tensor:
    """``csr @ matrix``, which is dense."""
    csr, rows, table = _against(csr, 1, matrix)
    return _weighted_sums(table, rows, csr._values(), storage.row_offsets(csr))


def transposed_product(csr: Tensor, matrix: Tensor) -> Tensor:
    """``csr.T @ matrix``, which is ``row_sparse``."""
    csr, rows, table = _against(csr, 0, matrix)
    columns, order = pattern.stable_sort(csr._indices()[1], csr.shape[1])
    columns, counts = columns.unique_consecutive(return_counts=True)
    offsets = functional.pad(counts.cumsum(0), (1, 0))
    sums = _weighted_sums(table, rows.index_select(0, order), csr._values().index_select(0, order), offsets)
    return storage.from_rows(columns, sums, (csr.shape[1], matrix.shape[1]))
