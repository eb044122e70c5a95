"""Sparse arrays as files hold them: values, indices and, for ``csr``, where each row starts."""

from collections.abc import Sequence

from torch import Tensor

from mixtape.core import storage


def split(tensor: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
    """Return the values, the row offsets if it is ``csr``, and the indices."""
    indptr = storage.row_offsets(tensor) if tensor.sparse_dim() == 2 else None
    return tensor._values(), indptr, tensor._indices()[-1]


def join(values: Tensor, indptr: Tensor | None, indices: Tensor, shape: Sequence[int]) -> Tensor:
    """Undo ``split``. MXNet saves indices in the order that it was given them, so they are sorted here."""
    if indices.ndim != 1 or values.shape[:1] != indices.shape:
        raise ValueError(f"a sparse array has indices of shape {tuple(indices.shape)} for {tuple(values.shape)} values")
    indices = indices.long()
    if indptr is None:
        return storage.checked_row_sparse(values, indices, shape, sort=True)
    if len(shape) == 2 and min(shape) >= 0 and not len(indices):
        return storage.zeros("csr", shape, values.dtype, values.device)
    return storage.checked_csr(values, indices, indptr, shape, sort=True)
