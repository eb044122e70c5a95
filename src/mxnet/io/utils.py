"""What the iterators share: naming and slicing their arrays, and starting a pass over everything."""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.errors import ArgumentError
from mixtape.kernels.sparse import pattern
from mxnet.base import _as_list
from mxnet.ndarray import NDArray, array

# True within ``rewind``. It is no argument of ``reset``, since it must reach through users' wrappers.
rewinding = ContextVar("rewinding", default=False)


def rewind(batches: Any) -> None:
    """Reset an iterator for a pass that takes nothing from the pass before it, and leaves nothing to the next."""
    token = rewinding.set(True)
    try:
        batches.reset()
    finally:
        rewinding.reset(token)


def _init_data(data: object, allow_empty: bool, default_name: str) -> list[tuple[str, NDArray]]:
    """Turn an array, a list or a dict of them into pairs of a name and an NDArray."""
    if isinstance(data, Mapping):
        named = sorted(data.items(), key=lambda pair: pair[0])
    else:
        values = [] if data is None else _as_list(data)
        named = [(default_name if len(values) == 1 else f"_{i}_{default_name}", x) for i, x in enumerate(values)]
    if not named and not allow_empty:
        raise ArgumentError(f"{default_name} needs at least one array")
    try:
        return [(name, value if isinstance(value, NDArray) else array(value)) for name, value in named]
    except (TypeError, ValueError) as error:
        raise TypeError(f"{default_name} must be an array, or a list or dict of arrays: {error}") from None


def take_rows(tensor: Tensor, rows: np.ndarray, axis: int = 0) -> Tensor:
    """Copy the slices at given positions, in the tensor's storage type."""
    positions = torch.from_numpy(rows).to(tensor.device)
    if not axis and storage.stype_of(tensor) == "csr":  # index_select would visit every stored value for each batch
        return pattern.take_rows(tensor, positions)
    taken = tensor.index_select(axis, positions)
    return taken.coalesce() if taken.is_sparse else taken
