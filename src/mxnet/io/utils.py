"""What the iterators share: naming and slicing their arrays, and starting a pass over everything."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor

from mixtape.core import storage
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
        raise ValueError(f"{default_name} needs at least one array")
    try:
        return [(name, value if isinstance(value, NDArray) else array(value)) for name, value in named]
    except (TypeError, ValueError) as error:
        raise TypeError(f"{default_name} must be an array, or a list or dict of arrays: {error}") from None


def row_taker(tensor: Tensor, axis: int = 0) -> Callable[[Tensor], Tensor]:
    """Return a function that copies the slices at given positions, in the tensor's storage type."""
    if not tensor.is_sparse:
        return lambda rows: tensor.index_select(axis, rows.to(tensor.device))
    if axis or storage.stype_of(tensor) != "csr":
        return lambda rows: tensor.index_select(axis, rows.to(tensor.device)).coalesce()
    offsets = storage.row_offsets(tensor)

    def take(rows: Tensor) -> Tensor:  # index_select would visit every stored value for each batch
        rows = rows.to(tensor.device)
        starts, lengths = offsets[rows], offsets[rows + 1] - offsets[rows]
        owners = torch.repeat_interleave(lengths)
        places = torch.arange(len(owners), device=rows.device) + (starts - lengths.cumsum(0) + lengths)[owners]
        coordinates = torch.stack((owners, tensor._indices()[1, places]))
        return storage.from_coordinates(coordinates, tensor._values()[places], (len(rows), tensor.shape[1]))

    return take
