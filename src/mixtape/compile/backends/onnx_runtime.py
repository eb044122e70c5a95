"""A graph in predict mode, run by ONNX Runtime."""

import ctypes
import os
import weakref
from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.versions import Versions
from mixtape.core import amp
from mixtape.core.array import Array, is_exposed
from mixtape.core.context import Context
from mixtape.core.dispatch import wrap_results
from mixtape.core.errors import MXNetError
from mixtape.core.locks import new_lock
from mixtape.export import onnx
from mixtape.graph.ir import Graph, Node
from mixtape.system.extras import require

MAX_SESSIONS = 8
_loaded: weakref.WeakSet[Any] = weakref.WeakSet()


def _abandon_sessions() -> None:
    """A forked child has none of a session's threads, and would wait for them for ever as it freed the session."""
    for session in _loaded:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session._sess))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


class Session:
    """A loaded ONNX model, to call on a CPU tensor for each of its inputs. Neither they nor the results are copied."""

    def __init__(self, model: bytes) -> None:
        runtime = require("onnxruntime", "onnx")
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = torch.get_num_threads(), 1
        options.log_severity_level = 4  # its errors reach the user as exceptions
        # Its threads spin between the nodes of a run. After the run they would take the cores from PyTorch's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session: Any = runtime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # its errors share no base class
            raise onnx.NoTranslation(f"ONNX Runtime cannot load the model: {error}") from error
        self._session._model_bytes = None  # a second copy of the weights, kept only for a change of providers
        _loaded.add(self._session)
        self._names = [each.name for each in self._session.get_inputs()]

    def __call__(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        feed = {name: tensor.numpy(force=True) for name, tensor in zip(self._names, tensors)}
        try:
            return [torch.from_numpy(result) for result in self._session.run(None, feed)]
        except Exception as error:
            raise MXNetError(f"ONNX Runtime cannot run the model: {error}") from error


def compile_graph(
    graph: Graph, inputs: Sequence[Node], tensors: Sequence[Tensor], weights: Collection[Node]
) -> Session:
    """Make a session from one call, which gave ``tensors`` for ``inputs``. It holds a copy of the weights.

    It takes the other inputs, in their order and with this call's shapes and types. ``NoTranslation`` names what
    ONNX or its runtime lacks, and ``ImportError`` says what to install.
    """
    if any(not tensor.is_cpu or tensor.is_sparse or tensor.dtype is torch.bfloat16 for tensor in tensors):
        raise onnx.NoTranslation("the backend 'onnxruntime' takes dense arrays on a CPU, and no bfloat16")
    values = dict(zip(inputs, tensors))
    fed = {node: onnx.Input(tuple(x.shape), x.dtype) for node, x in values.items() if node not in weights}
    built = onnx.translate(graph, fed, {node: x for node, x in values.items() if node in weights})
    if built.kinds & onnx.RANDOM:
        raise onnx.NoTranslation("the backend 'onnxruntime' takes no random operator, as it would ignore the seed")
    return Session(onnx.serialize(built))


class OnnxRuntime:
    """Runs a graph on a tensor for each of ``inputs``. It keeps a session for each shape, until a weight changes.

    A weight whose buffer can change unseen is fed on every call, like data.
    """

    def __init__(self, graph: Graph, inputs: Sequence[Node], weights: Collection[Node]) -> None:
        self._graph, self._inputs = graph, inputs
        self._positions = [position for position, node in enumerate(inputs) if node in weights]
        self._lock = new_lock()
        self._versions: Versions | None = None
        self._held: set[Node] = set()
        self._fed: list[int] = []
        self._sessions: dict[Any, Session] = {}

    def _session(self, tensors: Sequence[Tensor]) -> tuple[Session, list[Tensor]]:
        weights = [tensors[position] for position in self._positions]
        with self._lock:
            if self._versions is None or not self._versions.hold_for(weights):
                fixed = [at for at in self._positions if tensors[at].is_sparse or not is_exposed(tensors[at])]
                self._held = {self._inputs[position] for position in fixed}
                self._fed = [position for position, node in enumerate(self._inputs) if node not in self._held]
                self._versions, self._sessions = Versions(weights), {}
            fed = [tensors[position] for position in self._fed]
            key = os.getpid(), torch.get_num_threads(), *[(x.shape, x.dtype, x.device, x.layout) for x in fed]
            if key not in self._sessions:
                if len(self._sessions) >= MAX_SESSIONS:
                    del self._sessions[next(iter(self._sessions))]
                self._sessions[key] = compile_graph(self._graph, self._inputs, tensors, self._held)
            return self._sessions[key], fed

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        session, fed = self._session(tensors)
        return session(fed)

    def on_arrays(self, inputs: Sequence[Array], ctx: Context, numpy: Sequence[bool]) -> list[Any]:
        """Run as a ``Program`` does."""
        if amp.active:
            raise onnx.NoTranslation("the backend 'onnxruntime' does not follow automatic mixed precision")
        return wrap_results(self([array._tensor for array in inputs], ctx.torch_device), ctx, numpy, None)
