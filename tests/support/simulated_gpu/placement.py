"""The two modes that apply a GPU's rules: one sees ATen's kernels, and the other the calls that name a device."""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from simulated_gpu import limits
from simulated_gpu.buffers import (
    bare_buffer_of,
    buffer_of,
    is_loose,
    is_pinned,
    label,
    mark,
    place_of,
    tensors_in,
    written_by,
)
from simulated_gpu.machine import DEFAULT_STREAM, HOST, machine, site


def _check(func, name, args, firm, written):
    """Refuse a kernel that a device would refuse, and note if the host has to wait for it."""
    hosts = [tensor for tensor, place in firm.items() if place == HOST]
    if name in limits.INDEXING:
        indices = tensors_in(args[1])
        fills_a_mask = len(indices) == 1 and name != "index" and not args[2].ndim and place_of(args[2]) == HOST
        if any(place_of(index) == HOST or is_loose(index) for index in indices):
            machine.wait("upload of indices")
        elif any(index.dtype is torch.bool for index in indices) and not fills_a_mask:
            machine.wait("mask")
        hosts = [tensor for tensor in hosts if not any(tensor is index for index in indices)]
    elif name in limits.WAITING or (func is torch.ops.aten.repeat_interleave.Tensor and len(args) == 1):
        machine.wait(name)
    # A number on the host may take part, as an operand.
    misplaced = any(x.ndim or name in ("cat", "stack") or any(x is y for y in written) for x in hosts)
    if misplaced or len({*firm.values()} - {HOST}) > 1:
        raise RuntimeError(f"Expected all tensors to be on the same device: {func} at {site()}")
    if reason := limits.refusal(machine.kind, func, name, next(iter(firm)).dtype):
        raise RuntimeError(f"{reason} at {site()}")


class Kernels(TorchDispatchMode):
    """Checks where each kernel's inputs are, and puts its results there too."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        with torch._C.DisableTorchFunction():
            kwargs, name, thread = kwargs or {}, func.overloadpacket.__name__, machine.thread
            inputs, written = tensors_in([args, kwargs]), written_by(func, args, kwargs)
            buffers = list(map(bare_buffer_of, inputs))
            firm = {x: getattr(b, "place", HOST) for x, b in zip(inputs, buffers) if not getattr(b, "loose", False)}
            if name == "copy_" and args[0] in firm:
                firm = {args[0]: firm[args[0]]}
            place = max(firm.values(), default=HOST)
            if on_device := place != HOST:
                _check(func, name, args, firm, written)
            if on_device and name == "avg_pool3d" and args[0].dtype in limits.HALVES:  # which only a CPU lacks
                result = func(args[0].float(), *args[1:]).to(args[0].dtype)
            elif thread.capture is None:
                result = func(*args, **kwargs)
            else:
                result = thread.capture.note(func, args, kwargs, written)
            if written and name.startswith("_foreach"):  # their kernels do this, but cannot beneath a mode
                torch.autograd.graph.increment_version(written)
            loose = not on_device and (not firm or (not any(x.ndim for x in firm) and len(firm) < len(set(inputs))))
            if firm:
                thread.last_place = place
            if loose:
                place = max(map(place_of, inputs), default=thread.last_place)
            old, changed = set(map(id, buffers)), list(map(bare_buffer_of, written))
            for tensor in tensors_in(result) + written:
                buffer = bare_buffer_of(tensor)
                if id(buffer) not in old or (on_device and getattr(buffer, "loose", False)):
                    changed.append(mark(buffer, tensor.dtype, place, loose))
            if on_device and not func.is_view:
                machine.launch(name, buffers, changed)
            return result


class _Copy(torch.autograd.Function):
    @staticmethod
    def forward(ctx, tensor, place, non_blocking):
        ctx.source = place_of(tensor)
        stream = machine.thread.stream
        if place == HOST:
            machine.wait("download")
        elif ctx.source == HOST:
            if non_blocking:
                is_hidden = is_pinned(tensor) or machine.thread.capture is None
            else:  # on a stream of its own, the host waits for no kernel
                is_hidden = stream is not DEFAULT_STREAM and machine.thread.capture is None and stream.query()
            if not is_hidden:
                machine.wait("upload")
            for seen in machine.watchers:
                seen.uploads["pinned" if is_pinned(tensor) else "pageable"] += 1
        copy = label(tensor.clone(), place)
        if ctx.source == HOST:
            machine.launch("upload", [], [buffer_of(copy)])
            if not non_blocking:
                machine.finished |= stream.after
        return copy

    @staticmethod
    def backward(ctx, grad):
        return _Copy.apply(grad, ctx.source, False), None, None


def _moved(tensor, place, non_blocking=False):
    return tensor if place_of(tensor) == place else _Copy.apply(tensor, place, non_blocking)


def _place_named(device):
    device = torch.device(machine.kind, device) if isinstance(device, int) else torch.device(device)
    if device.type in ("cuda", "mps") and device.type != machine.kind:
        raise RuntimeError(f"PyTorch is not linked with support for {device.type} devices, at {site()}")
    return (device.index or 0) if device.type == machine.kind else HOST


def _pinned(tensor):
    machine.start()
    buffer_of(tensor).pinned = True
    return tensor


def _attribute(func, tensor):
    field = getattr(func.__self__, "__name__", "")
    if field not in ("device", "is_cpu", "is_cuda", "is_mps") or (place := place_of(tensor)) == HOST:
        return func(tensor)
    return torch.device(machine.kind, place) if field == "device" else field == f"is_{machine.kind}"


def _to(func, tensor, *rest, device=None, **kwargs):
    rest = list(rest)
    if rest and isinstance(rest[0], Tensor):
        device, rest[0] = _attribute(Tensor.device.__get__, rest[0]), rest[0].dtype
    elif rest and not isinstance(rest[0], torch.dtype):
        device, rest[0] = rest[0], "cpu"
    if device is None:
        return func(tensor, *rest, **kwargs)
    place, non_blocking = _place_named(device), kwargs.get("non_blocking", next((x for x in rest if x is True), False))
    if place_of(tensor) == HOST:  # the host converts, both ways
        return _moved(func(tensor, *rest, **kwargs), place, non_blocking)
    return func(_moved(tensor, place, non_blocking), *rest, **kwargs)


def _read(func, tensor, *rest, **kwargs):
    if place_of(tensor) != HOST and func.__name__ != "tolist" and not kwargs.get("force"):
        raise TypeError(f"can't convert {machine.kind}:0 device type tensor to numpy, at {site()}")
    return func(tensor if place_of(tensor) == HOST else _moved(tensor.detach(), HOST), *rest, **kwargs)


def _beside(source, target, non_blocking=False):
    if not isinstance(source, Tensor) or place_of(source) == place_of(target):
        return source
    return _moved(source.to(target.dtype) if place_of(source) == HOST else source, place_of(target), non_blocking)


def _copy_into(func, target, source, non_blocking=False):
    return func(target, _beside(source, target, non_blocking))


def _copy_each_into(func, targets, sources, non_blocking=False):
    return func(targets, [_beside(source, target, non_blocking) for target, source in zip(targets, sources)])


def _set_item(func, target, index, value):
    return func(target, index, value if tensors_in(index) else _beside(value, target))


def _any_call(func, *args, **kwargs):
    device, pin, inputs = kwargs.get("device"), kwargs.pop("pin_memory", False), tensors_in([args, kwargs])
    name = getattr(func, "__name__", "")
    result = func(*args, **(kwargs if device is None else kwargs | {"device": "cpu"}))
    if isinstance(result, Tensor) and (device is not None or not inputs or name == "new_tensor"):
        place = _place_named(device) if device is not None else place_of(inputs[0]) if inputs else HOST
        if any(buffer_of(tensor) is buffer_of(result) for tensor in inputs):
            return _moved(result, place)
        if name in ("tensor", "new_tensor", "as_tensor") and place != HOST:
            machine.wait("upload")
        label(result, place)
    return _pinned(result) if pin else result


_SPECIAL = {
    "to": _to,
    "cpu": lambda func, tensor: _moved(tensor, HOST),
    "cuda": lambda func, tensor, device=0, non_blocking=False: _moved(tensor, _place_named(device), non_blocking),
    "numpy": _read,
    "__array__": _read,
    "tolist": _read,
    "copy_": _copy_into,
    "_foreach_copy_": _copy_each_into,
    "__setitem__": _set_item,
    "get_device": lambda func, tensor: place_of(tensor),
    "pin_memory": lambda func, tensor: tensor if is_pinned(tensor) else _pinned(tensor.clone()),
    "is_pinned": lambda func, tensor: is_pinned(tensor),
}


class Calls(TorchFunctionMode):
    """Answers ``device`` and its like, and turns each device that a call names into a label."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        name = getattr(func, "__name__", "")
        if name == "__get__":
            return _attribute(func, *args)
        if machine.watchers and any(place_of(tensor) != HOST for tensor in tensors_in(args)):
            for seen in machine.watchers:
                seen.calls[name] += 1
        return _SPECIAL.get(name, _any_call)(func, *args, **kwargs or {})
