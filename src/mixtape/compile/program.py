"""A graph, ready to be called on arrays. Symbols, executors and hybridized blocks all run through here."""

from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.compile import passes
from mixtape.compile.backends.python import Runner
from mixtape.compile.passes.matching import has_open_shape
from mixtape.compile.variant import Variant
from mixtape.core import amp, tape
from mixtape.core.array import Array
from mixtape.core.context import Context, current_context
from mixtape.core.dispatch import alias, invoke, owned, view, wrap_results
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, scope
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import PAUSED_NOTE, TRAINING_NOTE, Entry, Graph, Node
from mixtape.system.memory import Fence

MAX_VARIANTS = 32


def _close_shapes(graph: Graph, inputs: Sequence[Node], tensors: Sequence[Tensor]) -> Graph:
    """Fill in the dimensions that nodes such as ``zeros((0, 4))`` leave to their consumers."""
    given = {Entry(node): tuple(tensor.shape) for node, tensor in zip(inputs, tensors)}
    types = {Entry(node): tensor.dtype for node, tensor in zip(inputs, tensors)}
    shapes = infer.infer_shapes(graph, given, types, guess=True)

    def close(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if not has_open_shape(node):
            return None
        shape = shapes.get(Entry(node))
        if not is_known(shape):
            raise MXNetError(f"{node.name}: nothing in the graph settles its shape {node.attrs.get('shape', ())}")
        return Node(node.op, node.name, inputs, {**node.attrs, "shape": shape}, node.notes).outputs

    return graph.rewrite(close)


class Program:
    """Generates code for a graph as it is needed, and keeps it.

    ``weights`` are the inputs that seldom change: in predict mode, work on them alone is done once for each version.
    """

    def __init__(self, graph: Graph, weights: Collection[Node] = ()) -> None:
        self.graph = graph
        self._weights = frozenset(weights)
        self._written = [position for position, node in enumerate(graph.inputs) if node in graph.aux]
        self._open = any(map(has_open_shape, graph.nodes))
        self._calls_python = any(node.op and (node.op.calls_python or node.subgraphs) for node in graph.nodes)
        self._calls = 0
        self._variants: dict[Any, Variant] = {}

    def _variant(self, tensors: Sequence[Tensor]) -> Variant:
        sparse = tuple([position for position, tensor in enumerate(tensors) if tensor.is_sparse])
        key = amp.active, mode.np_shape, sparse, self._open and tuple([tensor.shape for tensor in tensors])
        variant = self._variants.get(key)
        if variant is None:
            inputs = self.graph.inputs
            graph = _close_shapes(self.graph, inputs, tensors) if self._open else self.graph
            variant = Variant(graph, inputs, self._weights, [inputs[position] for position in sparse])
            if len(self._variants) >= MAX_VARIANTS:
                self._variants.clear()
            self._variants[key] = variant
        return variant

    def code(self, tensors: Sequence[Tensor]) -> Runner:
        """Return what runs inputs with these shapes and storage types in the current mode. It may give views."""
        variant = self._variant(tensors)
        return variant.general() if mode.recording or mode.training else variant.predicting()

    def source(self, tensors: Sequence[Tensor]) -> str:
        """Return the source that a call with these inputs runs in the current mode."""
        return self.code(tensors).source

    def __call__(self, inputs: Sequence[Array], ctx: Context, numpy: Sequence[bool]) -> list[Any]:
        """Run on an array for each of ``graph.inputs``. ``numpy`` chooses the class of each result."""
        if mode.tracer is not None:
            return self.interpret(inputs, ctx, numpy)
        if self._calls_python and ctx != current_context():
            with ctx:
                return self(inputs, ctx, numpy)
        device: torch.device = ctx.torch_device
        if mode.recording:
            tensors, sources = tape.watch(inputs)
            for position in self._written:
                tensors[position] = inputs[position]._tensor
            step = None if sources is None else tape.Step(self, None, sources)
            copies: list[tuple[Tensor, Tensor]] = []
            with scope(copies=copies):
                results = self.code(tensors)(tensors, device)
            if step is not None and copies:
                step.refresh = tape.refresher([array._tensor for array in inputs], copies)
        else:
            tensors, step = [array._tensor for array in inputs], None
            results = self.code(tensors)(tensors, device)
        self._calls += 1
        if self._calls.bit_count() == 1 and "keep_freed_buffers" in passes.enabled():
            self._fence = Fence.above_all()
        return wrap_results(owned(results, tensors), ctx, numpy, step)

    def interpret(self, inputs: Sequence[Array], ctx: Context, numpy: Sequence[bool]) -> list[Any]:
        """Run node by node, so that a trace sees each."""
        graph = self.graph
        if self._open:
            graph = _close_shapes(graph, graph.inputs, [array._tensor for array in inputs])
        values = {Entry(node): array for node, array in zip(self.graph.inputs, inputs)}
        for node in graph.schedule:
            if node.op is not None:
                training = node.notes.get(TRAINING_NOTE, str(mode.training)) == "True"
                with scope(training=training, recording=mode.recording and PAUSED_NOTE not in node.notes):
                    arguments = [values[entry] for entry in node.inputs]
                    if node.is_view:
                        values[Entry(node)] = view(node.op, arguments[0], node.attrs, False, node.name)
                    else:
                        values.update(zip(node.outputs, invoke(node.op, arguments, node.attrs, False, ctx, node.name)))
                if node.has_own_mode and mode.capture is not None:
                    mode.capture.depends_on_mode = True
        return [alias(values[entry], kind) for entry, kind in zip(graph.outputs, numpy)]
