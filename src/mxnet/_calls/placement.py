"""Putting a new array's buffer in the kind of memory that its context names."""

from typing import Any, TypeVar

from torch import Tensor

from mixtape.core import gpus
from mixtape.core.array import Array, wrap
from mixtape.core.context import Context, current_context


def chosen_context(ctx: Context | None, device: Context | None = None) -> Context:
    """Settle ``ctx=``, its MXNet 2.0 name ``device=``, and the default."""
    return Context.parse(ctx or device or current_context())


ArrayT = TypeVar("ArrayT", bound=Array)


def place(array: ArrayT) -> ArrayT:
    """Pin or share a new, untaped array's memory, if its context says so."""
    kind, tensor = array._ctx.device_type, array._tensor
    if not tensor.is_sparse and array._taped is None:
        if kind == "cpu_shared":
            tensor.share_memory_()
        elif kind == "cpu_pinned":
            array._tensor = gpus.pinned(tensor, array._ctx.device_id)
    return array


def adopt(tensor: Tensor, ctx: Context | None = None, numpy: bool = False) -> Any:
    """Make an array of a tensor that nothing else holds, moving it to ``ctx`` or the default context."""
    ctx = chosen_context(ctx)
    return place(wrap(gpus.moved(tensor, ctx.torch_device), ctx, numpy))
