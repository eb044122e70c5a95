"""The back end that a user can ask for in predict mode: ONNX Runtime."""

import ctypes
import os
import weakref
from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.compile.backends import Backend, Job
from mixtape.core import amp
from mixtape.core.array import outdate_all_weights
from mixtape.core.errors import MXNetError, MXNotImplementedError
from mixtape.graph.evaluate import Runner
from mixtape.system.extras import require

_loaded: weakref.WeakSet["Session"] = weakref.WeakSet()


def _abandon_sessions() -> None:
    """A forked child has none of a session's threads, and would wait for them for ever as it used or freed one."""
    for session in _loaded:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session.runtime))
        outdate_all_weights()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


class Session:
    """A loaded ONNX model, to call on a CPU tensor for each of its inputs. Neither they nor the results are copied.

    A ``lean`` one saves memory and not time.
    """

    def __init__(self, model: bytes | str, lean: bool = False) -> None:
        package = require("onnxruntime", "onnx")
        options = package.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = torch.get_num_threads(), 1
        options.log_severity_level = 4  # its errors reach the user as exceptions
        # Its threads spin between the nodes of a run. After the run they would take the cores from PyTorch's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.disable_prepacking", str(int(lean)))
        options.enable_cpu_mem_arena = not lean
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
