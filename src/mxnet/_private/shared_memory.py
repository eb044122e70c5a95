"""The handles by which programs' own loaders pass an array's memory to another process."""

import os
import weakref
from math import prod

import torch

from mixtape.core import dtypes
from mixtape.core.array import wrap
from mixtape.core.attributes import Shape
from mixtape.core.context import Context
from mixtape.core.errors import MXValueError
from mxnet import ndarray
from mxnet.ndarray import NDArray

_owners = weakref.WeakValueDictionary[int, torch.UntypedStorage]()  # of the descriptors that were handed out


def _to_shared_mem(self: NDArray) -> tuple[int, int, Shape, object]:
    """Give the process, a descriptor that lasts as long as the array, the shape and the type.

    A whole array in ``cpu_shared`` lends its own memory, and any other a copy.
    """
    tensor = self._read()
    if tensor.is_sparse:
        raise MXValueError(f"only a dense array can be put in shared memory, not a {self.stype} one")
    memory = tensor.untyped_storage()
    if not (tensor.is_cpu and memory.is_shared() and tensor.is_contiguous() and tensor.storage_offset() == 0):
        copy = torch.empty(max(tensor.numel(), 1), dtype=tensor.dtype).share_memory_()
        copy[: tensor.numel()] = tensor.flatten()
        memory = copy.untyped_storage()
        weakref.finalize(self, id, memory)  # which keeps it
    descriptor = memory._share_fd_cpu_()[0]
    _owners[descriptor] = memory
    return os.getpid(), descriptor, self.shape, self.dtype


def _new_from_shared_mem(shared_pid: int, shared_id: int, shape: Shape, dtype: dtypes.DTypeLike) -> NDArray:
    """Make the handle of an array over that memory. It takes over a descriptor that no array here owns."""
    element, count = dtypes.to_torch(dtype), prod(shape)
    size = max(count, 1) * element.itemsize
    if (held := os.fstat(shared_id).st_size) < size:
        raise MXValueError(f"an array of shape {shape} takes {size} bytes, but the shared memory has {held}")
    memory = torch.UntypedStorage._new_shared_fd_cpu(shared_id, size)  # type: ignore[attr-defined]
    if shared_id not in _owners:
        os.close(shared_id)
    return wrap(torch.empty(0, dtype=element).set_(memory)[:count].view(shape), Context("cpu_shared"), False)


NDArray._to_shared_mem = _to_shared_mem  # type: ignore[attr-defined]
vars(ndarray.ndarray)["_new_from_shared_mem"] = _new_from_shared_mem
