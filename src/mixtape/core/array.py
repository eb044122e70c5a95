"""The engine's array: a buffer, its context, and its place on the tape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from mixtape.core import dtypes
from mixtape.core.context import Context
from mixtape.core.mode import mode
from mixtape.core.storage import stype_of

if TYPE_CHECKING:
    from mixtape.core.tape import Origin


# Its version goes up when a watched buffer may have changed through a handle with a version counter of its own.
unseen_writes = Tensor()


class Array:
    """Two handles on one buffer, which is contiguous if it is dense.

    ``_tensor`` never requires a gradient, so no operator needs ``no_grad``, and every write goes through it.
    ``_taped`` has the history, and is read only while recording; ``_origin`` is set whenever it is.
    ``_is_mask`` says that the values came from comparisons, which ``mx.nd`` answers in zeros and ones of any type.
    """

    __slots__ = ("_tensor", "_ctx", "_taped", "_origin", "_is_mask", "__weakref__")
    _tensor: Tensor
    _ctx: Context
    _taped: Tensor | None
    _origin: Origin
    _is_mask: bool

    # The front end's classes, by storage type, and under "numpy" the one with NumPy's semantics.
    _kinds: ClassVar[dict[str, Any]] = {}
    _is_numpy: ClassVar[bool] = False

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            Array._kinds[kind] = cls

    @classmethod
    def _wrap(cls, tensor: Tensor, ctx: Context) -> Self:
        array = object.__new__(cls)
        array._tensor = tensor
        array._ctx = ctx
        array._taped = None
        array._is_mask = False
        return array

    def _read(self) -> Tensor:
        """Hand the values to Python. Every such read passes here, since a graph could not repeat it."""
        if mode.tracer is not None:
            mode.tracer.give_up("reads an array's values")
        mode.reads += 1
        return mode.nudge(self._tensor) if mode.nudge and self._carries_gradient() else self._tensor

    def _carries_gradient(self) -> bool:
        return self._taped is not None and self._taped.requires_grad

    def _numpy(self) -> np.ndarray:
        """Read the values as a NumPy array that may share the buffer; do not write to it."""
        tensor = self._read()
        return dtypes.numpy_view(tensor.to_dense() if tensor.is_sparse else tensor)

    def _exposed(self) -> Tensor:
        """Hand the buffer to code that may write to it unseen, so that nothing prepared from it is kept."""
        return expose(self._read())


def expose(tensor: Tensor) -> Tensor:
    """Say that code which may write unseen has this buffer from now on."""
    tensor.untyped_storage().mixtape_exposed = True  # type: ignore[attr-defined]
    note_unseen_write(tensor)
    return tensor


def watch_for_writes(tensor: Tensor) -> None:
    """Have unseen writes to this buffer counted. Those to any other, such as a batch of data, outdate nothing."""
    if not tensor.is_sparse:
        tensor.untyped_storage().mixtape_watched = True  # type: ignore[attr-defined]


def note_unseen_write(tensor: Tensor) -> None:
    """Say that a buffer may have changed without its array's version changing."""
    if tensor.is_sparse or hasattr(tensor.untyped_storage(), "mixtape_watched"):
        outdate_all_weights()


def outdate_all_weights() -> None:
    """Have all that was prepared from any weights made anew."""
    increment_version(unseen_writes)


def is_exposed(tensor: Tensor) -> bool:
    """Tell whether the buffer can change without its version changing."""
    storage = tensor.untyped_storage()
    return hasattr(storage, "mixtape_exposed") or (tensor.is_cpu and storage.is_shared())


def is_unshared(tensor: Tensor) -> bool:
    """Tell whether a dense tensor is contiguous, in memory of PyTorch's that no other tensor sees."""
    memory = tensor.untyped_storage()
    return _count_users(memory._cdata) == 2 and tensor.is_contiguous() and memory.resizable()  # with `memory`


def is_abandoned(memory: torch.UntypedStorage) -> bool:
    """Tell whether no tensor has this memory any more, and nothing outside PyTorch ever had it."""
    is_marked = hasattr(memory, "mixtape_exposed") or hasattr(memory, "mixtape_watched")
    return _count_users(memory._cdata) == 1 and not (is_marked or memory.is_shared())


_count_users = torch._C._storage_Use_Count
_KINDS, _new = Array._kinds, object.__new__


def wrap(tensor: Tensor, ctx: Context, numpy: bool) -> Any:
    """Make the front end's array for an untaped tensor, without a copy."""
    array = _new(_KINDS[stype_of(tensor) if tensor.is_sparse else "numpy" if numpy else "default"])
    array._tensor, array._ctx, array._taped, array._is_mask = tensor, ctx, None, False
    return array
