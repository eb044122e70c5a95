"""Moving a predict-mode graph that stays hot to ONNX Runtime, if that is installed and agrees with us."""

import importlib.util
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends.python import Runner
from mixtape.compile.codegen import Code
from mixtape.compile.passes.matching import name_of
from mixtape.compile.versions import Versions
from mixtape.core.array import is_exposed
from mixtape.core.errors import MXNetError
from mixtape.core.locks import new_lock
from mixtape.core.registry import Operator
from mixtape.graph.infer import infer_shapes
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.system import profiling

# A graph is hot once it has done this much with one shape and the same weights: about what a session takes to load.
# No clock takes part, so a seeded run moves at the same call every time.
HOT_CALLS, HOT_MULTIPLICATIONS = 8, 5 * 10**9
_MULTIPLICATIONS_A_NODE = 5 * 10**5  # what a call from Python costs
# Each session holds a copy of the weights.
MAX_SESSIONS, MAX_SHAPES = 2, 64
TOLERANCE = 1e-4
# ONNX Runtime's fused relu and its pooling turn NaN into a number, so it gets only data far from any overflow: at most
# _HEADROOM times as large as data on which no value of the graph exceeded _LARGEST_VALUE.
_HEADROOM, _LARGEST_VALUE = 2**10, 1e12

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
    work: int = 0  # of one call, in multiplications
    limit: float = 0  # of the data's magnitude
    tried: bool = False
    session: Callable[[Sequence[Tensor]], list[Tensor]] | None = None


def _agree(ours: Tensor, theirs: Tensor) -> bool:
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype) or not ours.numel():
        return False
    return bool((ours - theirs).abs().max() <= TOLERANCE * ours.abs().max())


def _magnitude(tensors: Sequence[Tensor]) -> float:
    # By NumPy, as PyTorch's threads would wake, and then spin on the cores that ONNX Runtime's need.
    arrays = [tensor.numpy(force=True) for tensor in tensors]
    return float(np.abs([extreme(array, initial=0) for array in arrays for extreme in (np.min, np.max)]).max(initial=1))


_PEAK = Operator(lambda data: data.abs().max(), ["peak"])


def _largest_value(graph: Graph, inputs: Sequence[Node], tensors: Sequence[Tensor]) -> float:
    """Find the largest magnitude that any node gives. It is NaN if any gives that."""
    peaks: list[Entry] = []

    def measure(node: Node, sources: list[Entry]) -> list[Entry] | None:
        outputs = node.with_inputs(sources).outputs if node.op else node.outputs
        peaks.extend(Entry(Node(_PEAK, node.name, [output])) for output in outputs)
        return outputs

    graph.rewrite(measure)
    return float(torch.stack(Code(Graph(peaks), inputs)(tensors, tensors[0].device)).max())


def _work(graph: Graph, inputs: Sequence[Node], tensors: Sequence[Tensor]) -> int:
    shapes = infer_shapes(graph, {Entry(node): tuple(tensor.shape) for node, tensor in zip(inputs, tensors)})
    layers = [node for node in graph.nodes if name_of(node) == "Convolution"]
    products = sum(prod(shapes[Entry(node)]) * prod(shapes[node.inputs[1]][1:]) for node in layers)
    return products + _MULTIPLICATIONS_A_NODE * (len(graph.nodes) - len(graph.inputs))


class Promoting:
    """Runs ``native`` until a session has earned its place, and again as soon as a weight changes."""

    def __init__(self, graph: Graph, inputs: Sequence[Node], weights: Collection[Node], native: Runner) -> None:
        self._graph, self._inputs, self._weights, self._native = graph, inputs, weights, native
        self._held = [position for position, node in enumerate(inputs) if node in weights]
        self._fed = [position for position, node in enumerate(inputs) if node not in weights]
        self._lock = new_lock()
        self._versions: Versions | None = None
        self._usages: dict[Any, _Usage] = {}
        self._patience = HOT_MULTIPLICATIONS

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
            from mixtape.compile.backends.onnx_runtime import compile_graph

            generator, size = torch.Generator().manual_seed(0), _magnitude(fed)
            probe = [
                x if at in self._held else size * torch.randn(x.shape, generator=generator)
                for at, x in enumerate(tensors)
            ]
            if not _largest_value(self._graph, self._inputs, probe) < _LARGEST_VALUE:
                return
            session = compile_graph(self._graph, self._inputs, tensors, self._weights)
            if all(map(_agree, expected, session(fed))):
                usage.limit, usage.session = size * _HEADROOM, session
        except (MXNetError, ImportError):
            pass  # the graph stays where it is

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        if device.type != "cpu" or profiling.active:
            return self._native(tensors, device)
        fed = [tensors[position] for position in self._fed]
        usage = self._usage(tensors, fed)
        if usage.session is not None and _magnitude(fed) <= usage.limit:
            return usage.session(fed)
        results = self._native(tensors, device)
        usage.calls += 1
        if usage.calls == HOT_CALLS:
            usage.work = _work(self._graph, self._inputs, tensors)
        if not usage.tried and usage.calls >= HOT_CALLS and usage.calls * usage.work >= self._patience:
            self._try(usage, tensors, device, results)
        return results
