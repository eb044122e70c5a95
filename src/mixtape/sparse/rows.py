"""Reading and writing scattered rows of a large dense table, which is most of a lazy update's time.

On a CPU NumPy moves each row as one item, three times faster than PyTorch's loop over its elements.
"""

import numpy as np
import torch
from torch import Tensor


def _as_items(table: Tensor) -> np.ndarray:
    rows = table.view(-1).view(torch.uint8).numpy()
    return rows.view(np.dtype((np.void, rows.size // len(table))))


def _is_plain(table: Tensor, rows: Tensor) -> bool:
    return table.is_cpu and table.is_contiguous() and table.numel() > 0 and len(rows) > 1


def read_rows(table: Tensor, rows: Tensor) -> Tensor:
    """``table[rows]``, off the tape."""
    if not _is_plain(table, rows):
        return table.index_select(0, rows)
    taken = torch.from_numpy(_as_items(table).take(rows.numpy()).view(np.uint8))
    return taken.view(table.dtype).view(-1, *table.shape[1:])


def write_rows(table: Tensor, rows: Tensor, values: Tensor) -> None:
    """``table[rows] = values``, which ``read_rows`` gave. The caller increments the table's version."""
    if _is_plain(table, rows):
        _as_items(table).put(rows.numpy(), _as_items(values))
    else:
        table.index_copy_(0, rows, values)
