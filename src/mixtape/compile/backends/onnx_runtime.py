"""The back end for convolutional networks in predict mode: ONNX Runtime, if it is installed."""

import ctypes
import importlib.util
import os
import weakref
from collections.abc import Sequence
from math import prod

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends import Backend, Job
from mixtape.compile.codegen import Code
from mixtape.compile.passes.matching import are_float32
from mixtape.core import amp
from mixtape.core.array import outdate_all_weights
from mixtape.core.errors import MXNetError, MXNotImplementedError
from mixtape.core.registry import Operator
from mixtape.graph.evaluate import Runner
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.conv import convolution
from mixtape.system.extras import require

# A graph moves by itself once it has done about as much work as a session takes to load.
HOT_MULTIPLICATIONS = 5 * 10**9
MULTIPLICATIONS_A_NODE = 5 * 10**5  # what a call from Python costs
TOLERANCE = 1e-4
# Its fused relu and its pooling turn NaN into a number, so it gets only data far from any overflow: at most
# _HEADROOM times as large as data on which no value of the graph exceeded _LARGEST_VALUE.
_HEADROOM, _LARGEST_VALUE = 2**10, 1e12

_loaded: weakref.WeakSet["Session"] = weakref.WeakSet()


def _abandon_sessions() -> None:
    """A forked child has none of a session's threads, and would wait for them for ever as it used or freed one."""
    for session in _loaded:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session.runtime))
        outdate_all_weights()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


class Session:
    """A loaded ONNX model, to call on a CPU tensor for each of its inputs. Neither they nor the results are copied."""

    def __init__(self, model: bytes) -> None:
        package = require("onnxruntime", "onnx")
        options = package.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = torch.get_num_threads(), 1
        options.log_severity_level = 4  # its errors reach the user as exceptions
        # Its threads spin between the nodes of a run. After the run they would take the cores from PyTorch's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self.runtime = package.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)
        except Exception as error:  # its errors share no base class
            raise MXNotImplementedError(f"ONNX Runtime cannot load the model: {error}") from error
        self.runtime._model_bytes = None  # a second copy of the weights, kept only for a change of providers
        self._names = [each.name for each in self.runtime.get_inputs()]
        _loaded.add(self)

    def __call__(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        feed = {name: tensor.numpy(force=True) for name, tensor in zip(self._names, tensors)}
        try:
            return [torch.from_numpy(result) for result in self.runtime.run(None, feed)]
        except Exception as error:
            raise MXNetError(f"ONNX Runtime cannot run the model: {error}") from error


class OnnxRuntime(Backend):
    """Runs any graph that ONNX can hold, for a user who asks for it. A session holds a copy of the weights."""

    name, most_loaded = "onnxruntime", 8

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.fed = [position for position, node in enumerate(job.graph.inputs) if node not in job.weights]

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        from mixtape.export import onnx  # whose translators take a while to import

        if amp.active:
            raise onnx.NoTranslation("the backend 'onnxruntime' does not follow automatic mixed precision")
        if any(not tensor.is_cpu or tensor.is_sparse or tensor.dtype is torch.bfloat16 for tensor in tensors):
            raise onnx.NoTranslation("the backend 'onnxruntime' takes dense arrays on a CPU, and no bfloat16")
        values, weights, positions = dict(zip(self.job.graph.inputs, tensors)), self.job.weights, self.fed
        fed = {node: onnx.Input(tuple(x.shape), x.dtype) for node, x in values.items() if node not in weights}
        built = onnx.translate(self.job.graph, fed, {node: values[node] for node in weights})
        if built.kinds & onnx.RANDOM:
            raise onnx.NoTranslation("the backend 'onnxruntime' takes no random operator, as it would ignore the seed")
        session = Session(onnx.serialize(built))
        return lambda tensors, device: session([tensors[position] for position in positions])

    def describe(self, source: str) -> str:
        return f"# ONNX Runtime now runs this graph.\n{source}"


class HotOnnxRuntime(OnnxRuntime):
    """Takes over a convolutional network that stays hot, once it has shown that it gives the same results."""

    earliest, most_loaded = 8, 2

    @classmethod
    def suits(cls, job: Job) -> bool:
        calls = [node for node in job.graph.nodes if node.op]
        # One input cannot show that two runtimes agree on ties, indices or jumps.
        is_smooth = all(node.has("continuous") or node.has("product") or _only_moves(node) for node in calls)
        values = [entry for node in job.graph.nodes for entry in node.outputs]
        layers = [node for node in calls if node.kind is convolution]
        return (
            job.predicting
            and job.device.type == "cpu"
            and is_smooth
            and are_float32(values)
            and bool(layers)
            and all(node.inputs[1].node in job.weights or node.inputs[1].node.op for node in layers)
            and all(importlib.util.find_spec(package) for package in ("onnx", "onnxruntime"))
        )

    def calls_needed(self) -> int:
        work = 0
        for node in self.job.graph.nodes:
            work += MULTIPLICATIONS_A_NODE * (node.op is not None)
            if node.kind is convolution and (result := node.types[0]) and (weight := node.inputs[1].type):
                work += prod(result.shape) * prod(weight.shape[1:])
        return -(-HOT_MULTIPLICATIONS // work)

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        positions, device = self.fed, self.job.device
        generator, size = torch.Generator().manual_seed(0), _magnitude([tensors[at] for at in positions])
        probe = [
            size * torch.randn(x.shape, generator=generator) if at in positions else x for at, x in enumerate(tensors)
        ]
        session = super().load(tensors, fallback)
        if not _largest_value(self.job.graph, probe) < _LARGEST_VALUE:
            raise MXNetError("the graph's values may overflow")
        if not all(map(_agree, fallback(tensors, device), session(tensors, device))):
            raise MXNetError("ONNX Runtime gives other results")

        def run(tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
            is_safe = _magnitude([tensors[at] for at in positions]) <= size * _HEADROOM
            return (session if is_safe else fallback)(tensors, device)

        return run


def _only_moves(node: Node) -> bool:
    return node.has("view") and not (len(node.inputs) > 1 and node.op and node.op.variadic)  # those take indices


def _agree(ours: Tensor, theirs: Tensor) -> bool:
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype) or not ours.numel():
        return False
    return bool((ours - theirs).abs().max() <= TOLERANCE * ours.abs().max())


def _magnitude(tensors: Sequence[Tensor]) -> float:
    # By NumPy, as PyTorch's threads would wake, and then spin on the cores that ONNX Runtime's need.
    arrays = [tensor.numpy(force=True) for tensor in tensors]
    return float(np.abs([extreme(array, initial=0) for array in arrays for extreme in (np.min, np.max)]).max(initial=1))


_PEAK = Operator(lambda data: data.abs().max(), ["peak"])


def _largest_value(graph: Graph, tensors: Sequence[Tensor]) -> float:
    """Find the largest magnitude that any node gives. It is NaN if any gives that."""
    peaks: list[Entry] = []

    def measure(node: Node, sources: list[Entry]) -> list[Entry] | None:
        outputs = node.with_inputs(sources).outputs if node.op else node.outputs
        peaks.extend(Entry(node.stand_in(_PEAK, [output])) for output in outputs)
        return outputs

    graph.rewrite(measure)
    return float(torch.stack(Code(graph.with_outputs(peaks))(tensors, tensors[0].device)).max())
