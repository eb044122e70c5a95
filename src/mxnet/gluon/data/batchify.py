"""Functions that join a list of samples into a batch."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import DTypeLike

from mixtape.core import dtypes
from mixtape.core.context import Context
from mixtape.core.errors import ArgumentError, ArgumentTypeError, MXTypeError, MXValueError, warn
from mixtape.core.mode import mode
from mxnet._calls.operators import call
from mxnet._types import ArrayLike
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_tensor, from_values, host

__all__ = ["Append", "AsList", "Group", "Pad", "Stack"]

_SHARED = Context("cpu_shared")


def _check_shapes(samples: Sequence[Any]) -> None:
    shapes = list(dict.fromkeys(x.shape if hasattr(x, "shape") else np.shape(x) for x in samples))
    if len(shapes) > 1:
        raise MXValueError(f"samples of shapes {shapes[0]} and {shapes[1]} cannot be stacked; resize them, or use Pad")


def stack(samples: Sequence[Any], fields: type | tuple[type, ...] = tuple, shared: bool = False) -> Any:
    """Stack arrays or numbers. Samples whose type is among ``fields`` give a list, with a batch for each field."""
    first = samples[0]
    if isinstance(first, fields):
        return [stack(column, fields, shared) for column in zip(*samples, strict=True)]
    if isinstance(first, NDArray):
        _check_shapes(samples)
        if mode.observed:
            batch = call("stack", *samples)
            return batch.as_np_ndarray() if mode.np_array else batch
        tensor = torch.stack([x._tensor.to_dense() if x._tensor.is_sparse else x._tensor for x in samples])
        batch = from_tensor(tensor, _SHARED if shared else first._ctx.plain)
        return batch.as_np_ndarray() if first._is_numpy else batch
    try:
        values = np.array(samples)
    except ValueError:
        _check_shapes(samples)
        raise
    if values.dtype.kind not in "biuf":
        raise MXTypeError(
            f"samples of type {type(first).__name__} cannot be stacked; pass a batchify_fn such as AsList"
        )
    return from_tensor(torch.from_numpy(values), _SHARED if shared else None)


class _Joiner:
    def __mx_handle__(self) -> Self:
        """Return the function itself. MXNet 2.0 has a native twin of it, which gives the same batches."""
        return self


class Stack(_Joiner):
    """Stacks samples of one shape. Tuples and lists are fields, each stacked by itself."""

    def __init__(self, use_shared_mem: bool = False) -> None:
        self._use_shared_mem = use_shared_mem

    def __call__(self, data: Sequence[object]) -> Any:
        return stack(data, (tuple, list), self._use_shared_mem)


class Pad(_Joiner):
    """Stacks samples after padding every axis with ``val`` to the largest size, rounded up to ``round_to``."""

    def __init__(
        self,
        val: float | None = None,
        dtype: DTypeLike | None = None,
        round_to: int | None = None,
        use_shared_mem: bool = False,
    ) -> None:
        if val is None:
            warn("Pad was given no val and pads with 0; check that 0 means padding in your data")
        self._pad_val, self._dtype, self._round_to = val or 0, dtype, round_to or 1
        self._use_shared_mem = use_shared_mem

    def __call__(self, data: Sequence[ArrayLike]) -> Any:
        if not isinstance(data[0], NDArray | np.ndarray | list):
            raise NotImplementedError("Pad takes arrays or lists; for several fields, use Group(Pad(), Pad(), ...)")
        samples = [host(sample) for sample in data]
        if len({sample.ndim for sample in samples}) > 1:
            raise MXValueError("Pad: the samples have different numbers of dimensions")
        shape = -(-np.max([sample.shape for sample in samples], axis=0) // self._round_to) * self._round_to
        dtype = self._dtype or np.result_type(*{sample.dtype for sample in samples if sample.size} or [samples[0]])
        batch = np.full((len(samples), *shape), self._pad_val, dtype)
        for row, sample in zip(batch, samples):
            row[tuple(map(slice, sample.shape))] = sample
        return from_values(batch, ctx=_SHARED if self._use_shared_mem else None)


class Append:
    """Lists samples of any shapes as arrays; with ``expand``, each is a batch of one along ``batch_axis``."""

    def __init__(self, expand: bool = True, batch_axis: int = 0, use_shared_mem: bool = False) -> None:
        self._expand, self._batch_axis, self._use_shared_mem = expand, batch_axis, use_shared_mem

    def __call__(self, data: Sequence[object]) -> list[Any]:
        tensors = [x._read().clone() if isinstance(x, NDArray) else dtypes.tensor_from(x, torch.float32) for x in data]
        ctx = _SHARED if self._use_shared_mem else None
        return [from_tensor(x.unsqueeze(self._batch_axis) if self._expand else x, ctx) for x in tensors]


class Group(_Joiner):
    """Applies one function to each field of the samples."""

    def __init__(self, fn: Any, *args: Callable[..., object]) -> None:
        self._fn = (*fn, *args) if isinstance(fn, list | tuple) else (fn, *args)
        if not all(map(callable, self._fn)):
            raise ArgumentTypeError(f"Group takes functions, not {self._fn}")

    def __call__(self, data: Sequence[Any]) -> tuple[Any, ...]:
        if len(data[0]) != len(self._fn):
            raise ArgumentError(f"Group has {len(self._fn)} functions, but a sample has {len(data[0])} fields")
        return tuple(fn([sample[field] for sample in data]) for field, fn in enumerate(self._fn))


class AsList:
    """Leaves the samples as they are, in a list."""

    def __call__(self, data: Sequence[object]) -> list[Any]:
        return list(data)
