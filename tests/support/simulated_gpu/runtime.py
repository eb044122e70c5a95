"""Stand-ins for the functions of ``torch.cuda`` and ``torch.mps``. Every device draws from the CPU's generator."""

import contextlib
import os
from types import SimpleNamespace

import torch

from simulated_gpu import graphs
from simulated_gpu.machine import DEFAULT_STREAM, Event, Stream, machine

MEMORY = 2**34
_Generator, _fork_rng = torch.Generator, torch.random.fork_rng


class _AnyGenerator(type(_Generator)):
    def __call__(cls, device="cpu"):
        return _Generator()

    def __instancecheck__(cls, value):
        return isinstance(value, _Generator)


def _nothing(*args, **kwargs):
    return None


def _synchronize(device=None):
    machine.wait("synchronize", machine.queued)


_CUDA = {
    "is_available": lambda: True,
    "device_count": lambda: 2,
    "is_initialized": lambda: machine.started_in == os.getpid(),
    "_is_in_bad_fork": lambda: machine.started_in not in (None, os.getpid()),
    "init": machine.start,
    "_lazy_call": lambda function, **kwargs: function(),
    "synchronize": _synchronize,
    "current_device": lambda: 0,
    "device": lambda device: contextlib.nullcontext(),
    "get_device_name": lambda device=None: "a simulated GPU",
    "get_device_capability": lambda device=None: (7, 0),
    "get_device_properties": lambda device=None: SimpleNamespace(name="a simulated GPU", total_memory=MEMORY),
    "mem_get_info": lambda device=None: (MEMORY, MEMORY),
    "memory_reserved": lambda device=None: MEMORY // 2 * (machine.started_in is not None),
    "default_generators": (torch.default_generator,) * 2,
    "get_rng_state": lambda device=None: torch.get_rng_state(),
    "set_rng_state": lambda state, device=None: torch.set_rng_state(state),
    "Stream": Stream,
    "Event": Event,
    "stream": graphs.on_stream,
    "current_stream": lambda device=None: machine.thread.stream,
    "default_stream": lambda device=None: DEFAULT_STREAM,
    "CUDAGraph": graphs.CUDAGraph,
    "graph": graphs.capturing,
    "graph_pool_handle": lambda: (0, 0),
    "is_current_stream_capturing": lambda: machine.thread.capture is not None,
    **dict.fromkeys(["empty_cache", "set_device", "manual_seed", "manual_seed_all"], _nothing),
}
_MPS = {
    "is_available": lambda: True,
    "device_count": lambda: 1,
    "synchronize": _synchronize,
    "empty_cache": _nothing,
    "manual_seed": torch.default_generator.manual_seed,
    "get_rng_state": _CUDA["get_rng_state"],
    "set_rng_state": _CUDA["set_rng_state"],
    "recommended_max_memory": lambda: MEMORY,
    "driver_allocated_memory": lambda: 0,
}


def install(kind):
    """Make PyTorch's module for this kind of device answer as if there were one."""
    vars(getattr(torch, kind)).update(_CUDA if kind == "cuda" else _MPS)
    torch.backends.mps.is_available = lambda: kind == "mps"
    torch.Tensor.record_stream = torch.cuda.nvtx.range_push = torch.cuda.nvtx.range_pop = _nothing
    torch.cuda.profiler.start = torch.cuda.profiler.stop = _nothing
    torch.random.fork_rng = lambda devices=None, **kwargs: _fork_rng(devices=[])
    torch.Generator = _AnyGenerator("Generator", (_Generator,), {})
