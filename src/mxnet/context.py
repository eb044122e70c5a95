"""Devices. MXNet 2.0 calls a Context a Device; both names work."""

from typing import TYPE_CHECKING

from mixtape.core import context as _engine
from mixtape.core import gpus
from mixtape.core.context import current_context, num_gpus

__all__ = [
    "Context", "Device", "cpu", "cpu_pinned", "cpu_shared", "current_context", "current_device", "gpu",
    "gpu_memory_info", "num_gpus",
]  # fmt: skip

if TYPE_CHECKING:  # every context is of both classes
    Context = _engine.Context
else:

    class Context(_engine.Context, public=True):  # GluonTS loads a context only under this module's name
        """A device, such as ``cpu(0)`` or ``gpu(1)``. In a ``with`` block it is this thread's default.

        Example:
            >>> with mx.Context("cpu", 1):
            ...     mx.nd.zeros(2).context
            cpu(1)
        """


Device = Context
current_device = current_context


def cpu(device_id: int = 0) -> Context:
    """The CPU. Contexts with different ids count as different devices, and use the same cores.

    Example:
        >>> mx.nd.zeros(2, ctx=mx.cpu(1)).context
        cpu(1)
    """
    return Context("cpu", device_id)


def cpu_pinned(device_id: int = 0) -> Context:
    """The CPU, with memory that is page-locked if there is a GPU to copy it to."""
    return Context("cpu_pinned", device_id)


def cpu_shared(device_id: int = 0) -> Context:
    """The CPU, with memory that forked processes share."""
    return Context("cpu_shared", device_id)


def gpu(device_id: int = 0) -> Context:
    """A CUDA device or, on a Mac, Apple's GPU.

    Naming one needs no GPU; making an array there does.

    Example:
        >>> mx.gpu(1).device_type, mx.gpu(1).device_id
        ('gpu', 1)
    """
    return Context("gpu", device_id)


def gpu_memory_info(device_id: int = 0) -> tuple[int, int]:
    """Return a GPU's free and total bytes."""
    return gpus.memory(gpu(device_id).torch_device)
