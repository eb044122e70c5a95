"""The labels on a tensor's buffer, which all its views share."""

from types import SimpleNamespace

import torch
from torch import Tensor

from simulated_gpu.machine import HOST, machine, site


def bare_buffer_of(tensor):
    """``buffer_of``, where the modes are off already."""
    if tensor.layout is torch.strided:
        return tensor.untyped_storage()
    if tensor.is_mkldnn:
        return SimpleNamespace()
    with torch._C._DisableTorchDispatch():
        return (tensor._values() if tensor.is_sparse else tensor.values()).untyped_storage()


def buffer_of(tensor):
    with torch._C.DisableTorchFunction():
        return bare_buffer_of(tensor)


def place_of(tensor):
    """Return the number of a tensor's device, or ``HOST``."""
    return getattr(buffer_of(tensor), "place", HOST)


def is_loose(tensor):
    """Tell whether PyTorch's C++ code made a tensor from nothing. It meant that for the device of what it meets."""
    return getattr(buffer_of(tensor), "loose", False)


def is_pinned(tensor):
    return getattr(buffer_of(tensor), "pinned", False)


def mark(buffer, dtype, place, loose):
    if place != HOST and not loose:
        machine.start()
        if machine.kind == "mps" and dtype is torch.float64:
            raise TypeError(f"the MPS framework doesn't support float64, at {site()}")
    buffer.place, buffer.loose = place, loose
    return buffer


def label(tensor, place):
    """Put a new tensor on a device."""
    mark(buffer_of(tensor), tensor.dtype, place, False)
    return tensor


def tensors_in(value):
    found, pending = [], [value]
    while pending:
        if isinstance(value := pending.pop(), Tensor):
            found.append(value)
        elif isinstance(value, (list, tuple)):
            pending += value
        elif type(value) is dict:
            pending += value.values()
    return found[::-1]


def written_by(func, args, kwargs):
    """List the tensors that an ATen call writes to."""
    if not func._schema.is_mutable:
        return []
    slots = func._schema.arguments
    given = dict(zip([slot.name for slot in slots], args)) | kwargs
    return tensors_in([given.get(slot.name) for slot in slots if slot.alias_info and slot.alias_info.is_write])
