"""Moving a predict-mode graph that stays hot to ONNX Runtime, if that is installed, agrees with us and is faster."""

import importlib.util
import os
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from mixtape import profiling
from mixtape.array import is_exposed
from mixtape.errors import MXNetError
from mixtape.graph.ir import Graph, Node
from mixtape.graph.passes.common import name_of
from mixtape.graph.tuned import Runner
from mixtape.graph.versions import Versions

# A graph is hot after this many calls and seconds with one shape and the same weights.
HOT_CALLS, HOT_SECONDS = 8, 0.2
# Each session holds a copy of the weights.
MAX_SESSIONS, MAX_SHAPES = 2, 64
REQUIRED_GAIN, TOLERANCE = 1.05, 1e-4
_TIMING_SECONDS = 0.08

# One input cannot show that two runtimes agree on ties, indices or jumps, so only continuous operators qualify.
_CONTINUOUS = frozenset(
    """Convolution Deconvolution FullyConnected BatchNorm InstanceNorm LayerNorm LRN L2Normalization Pooling Dropout
    relu sigmoid tanh softrelu softsign LeakyReLU clip hard_sigmoid softmax log_softmax SoftmaxActivation SoftmaxOutput
    elemwise_add elemwise_sub elemwise_mul broadcast_add broadcast_sub broadcast_mul add_n _npi_add _npi_subtract
    _npi_multiply _plus_scalar _minus_scalar _mul_scalar _div_scalar _npi_clip _copy BlockGrad Flatten Reshape
    _npi_reshape transpose Concat _npi_concatenate SliceChannel slice slice_axis slice_like Crop Pad UpSampling mean
    _contrib_AdaptiveAvgPooling2D _contrib_BilinearResize2D expand_dims squeeze SwapAxis""".split()  # noqa: SIM905
)


def is_candidate(graph: Graph) -> bool:
    """Tell whether a graph is a convolutional network that ONNX Runtime could take over."""
    calls = [node for node in graph.nodes if node.op]
    return (
        graph.calls("Convolution")
        and all(name_of(node) in _CONTINUOUS and node.attrs.get("mode") != "always" for node in calls)
        and all(importlib.util.find_spec(package) for package in ("onnx", "onnxruntime"))
    )


@dataclass
class _Usage:
    calls: int = 0
    seconds: float = 0
    tried: bool = False
    session: Callable[[Sequence[Tensor]], list[Tensor]] | None = None


def _agree(ours: Tensor, theirs: Tensor) -> bool:
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype) or not ours.numel():
        return False
    return bool((ours - theirs).abs().max() <= TOLERANCE * ours.abs().max())


def _best_seconds(work: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    # For long enough that the other runtime's threads have stopped spinning.
    end = time.perf_counter() + _TIMING_SECONDS
    best = min(seconds() for _ in range(3))
    while time.perf_counter() < end:
        best = min(best, seconds())
    return best


class Promoting:
    """Runs ``native`` until a session has earned its place, and again as soon as a weight changes."""

    def __init__(self, graph: Graph, inputs: Sequence[Node], weights: Collection[Node], native: Runner) -> None:
        self._graph, self._inputs, self._weights, self._native = graph, inputs, weights, native
        self._held = [position for position, node in enumerate(inputs) if node in weights]
        self._fed = [position for position, node in enumerate(inputs) if node not in weights]
        self._lock = threading.Lock()
        self._versions: Versions | None = None
        self._usages: dict[Any, _Usage] = {}
        self._patience = HOT_SECONDS

    @property
    def source(self) -> str:
        """The generated code, which says so if ONNX Runtime has taken over from it."""
        moved = any(usage.session for usage in self._usages.values())
        return "# ONNX Runtime now runs this graph.\n" * moved + self._native.source

    def _usage(self, tensors: Sequence[Tensor], fed: Sequence[Tensor]) -> _Usage:
        weights = [tensors[position] for position in self._held]
        # A session's threads do not survive a fork.
        key = os.getpid(), torch.get_num_threads(), *[(x.shape, x.dtype) for x in fed]
        with self._lock:
            if self._versions is None or not self._versions.hold_for(weights):
                if any(usage.tried for usage in self._usages.values()):
                    self._patience *= 4  # as in validation between epochs, which should not pay for a session each time
                self._versions, self._usages = Versions(weights), {}
            if key not in self._usages and len(self._usages) >= MAX_SHAPES:
                self._usages = {shapes: usage for shapes, usage in self._usages.items() if usage.session}
            return self._usages.setdefault(key, _Usage())

    def _try(self, usage: _Usage, tensors: Sequence[Tensor], device: torch.device, expected: list[Tensor]) -> None:
        with self._lock:
            is_ours, usage.tried = not usage.tried, True
            sessions = sum(other.session is not None for other in self._usages.values())
        if not is_ours or sessions >= MAX_SESSIONS or any(x.dtype is not torch.float32 for x in tensors):
            return
        if any(is_exposed(tensors[position]) for position in self._held):
            return
        fed = [tensors[position] for position in self._fed]
        try:
            from mixtape.graph.onnx_runtime import compile_graph

            session = compile_graph(self._graph, self._inputs, tensors, self._weights)
            if all(map(_agree, expected, session(fed))):
                ours = _best_seconds(lambda: self._native(tensors, device))
                usage.session = session if _best_seconds(lambda: session(fed)) * REQUIRED_GAIN < ours else None
        except (MXNetError, ImportError):
            pass  # the graph stays where it is

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        if device.type != "cpu" or profiling.active:
            return self._native(tensors, device)
        fed = [tensors[position] for position in self._fed]
        usage = self._usage(tensors, fed)
        if usage.session is not None:
            return usage.session(fed)
        start = time.perf_counter()
        results = self._native(tensors, device)
        # The first call prepares the weights, and says nothing about later ones.
        usage.calls, usage.seconds = usage.calls + 1, usage.seconds + (time.perf_counter() - start) * bool(usage.calls)
        if not usage.tried and usage.calls >= HOT_CALLS and usage.seconds >= self._patience:
            self._try(usage, tensors, device, results)
        return results
