"""CUDA graphs: a capture computes nothing and may not wait, and a replay runs the same kernels on the same buffers."""

import contextlib

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from simulated_gpu.buffers import buffer_of, is_loose, place_of, tensors_in
from simulated_gpu.machine import DEFAULT_STREAM, HOST, Stream, machine


@contextlib.contextmanager
def _unseen():
    """Work as a kernel does: outside the modes, the tape and the version counters."""
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():  # noqa: SIM117
        with torch._C._AutoDispatchBelowADInplaceOrView():
            yield


def _on_device(tensor):
    return place_of(tensor) != HOST or is_loose(tensor)


def _as_it_is_now(tensor):
    """A kernel keeps the address and the strides of a tensor on the device, and the value of a number on the host."""
    return torch.ops.aten.alias(tensor) if tensor.ndim or _on_device(tensor) else tensor.clone()


class CUDAGraph:
    """Stands in for ``torch.cuda.CUDAGraph``."""

    def __init__(self, keep_graph=False):
        self.reset()

    def reset(self):
        self._calls, self._overwritten, self._captured = [], [], False

    def pool(self):
        return 0, id(self)

    def capture_begin(self, pool=None, capture_error_mode="global", **options):
        if machine.thread.stream is DEFAULT_STREAM or machine.thread.capture is not None:
            raise RuntimeError("CUDA graphs must be captured on a non-default stream, and one at a time")
        self._random_state = torch.get_rng_state()
        machine.thread.capture = self

    def note(self, func, args, kwargs, written):
        """Run a kernel, so that its results have shapes, and keep it."""
        if func.is_view or torch.Tag.inplace_view in func.tags:
            return func(*args, **kwargs)
        if func is torch.ops.aten.native_batch_norm.default:  # its schema does not say that it writes
            written = tensors_in(args[3:5])
        with _unseen():
            self._overwritten += [(_as_it_is_now(x), x.clone()) for x in written if _on_device(x)]
            kept = tree_map_only(Tensor, _as_it_is_now, (args, kwargs))
        result = func(*args, **kwargs)
        with _unseen():
            made = [] if written and func._schema.is_mutable else tensors_in(result)
            self._calls.append((func, *kept, [torch.ops.aten.alias(x) for x in made]))
        return result

    def capture_end(self):
        machine.thread.capture, self._captured = None, True
        with _unseen():
            # What ran on the host has happened, once.
            self._calls = [call for call in self._calls if any(map(_on_device, tensors_in(call[1:])))]
            for tensor, values in reversed(self._overwritten):
                tensor.copy_(values)
            for _, args, kwargs, made in self._calls:
                inputs = [buffer_of(tensor) for tensor in tensors_in([args, kwargs])]
                made[:] = [None if any(buffer_of(x) is buffer for buffer in inputs) else x for x in made]
                for tensor in made:
                    if tensor is not None:
                        buffer_of(tensor).fill_(255)  # NaN, or -1
            self._overwritten = []
            torch.set_rng_state(self._random_state)

    def replay(self):
        if not self._captured:
            raise RuntimeError("Called CUDAGraph::replay without a preceding successful capture")
        machine.launch("replay", [], [])
        with _unseen():
            for func, args, kwargs, made in self._calls:
                for tensor, values in zip(made, tensors_in(func(*args, **kwargs))):
                    if tensor is not None:
                        tensor.copy_(values)


@contextlib.contextmanager
def on_stream(stream):
    """Stands in for ``torch.cuda.stream``."""
    outer = machine.thread.stream
    machine.thread.stream = stream or outer
    try:
        yield
    finally:
        machine.thread.stream = outer


@contextlib.contextmanager
def capturing(cuda_graph, pool=None, stream=None, **options):
    """Stands in for ``torch.cuda.graph``."""
    torch.cuda.synchronize()
    with on_stream(stream or Stream()):
        cuda_graph.capture_begin(pool, **options)
        try:
            yield
        finally:
            cuda_graph.capture_end()
