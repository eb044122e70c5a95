"""Reaching scattered rows of a large dense table, which is most of a lazy update's time.

On a CPU NumPy moves each row as one item, three times faster than PyTorch's loop over its elements.
"""

import numpy as np
import torch
from torch import Tensor


def as_items(table: Tensor) -> np.ndarray:
    """See each row of a contiguous table on the CPU, which is not empty, as one item of a NumPy vector."""
    return np.ndarray(len(table), (np.void, table.nbytes // len(table)), table.view(-1).view(torch.uint8).numpy())


def read_rows(table: Tensor, rows: Tensor) -> Tensor:
    """``table[rows]``, off the tape."""
    if not (table.is_cpu and table.is_contiguous() and table.numel() > 0 and len(rows) > 1):
        return table.index_select(0, rows)
    taken = torch.from_numpy(as_items(table).take(rows.numpy()).view(np.uint8))
    return taken.view(table.dtype).view(-1, *table.shape[1:])
