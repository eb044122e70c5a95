"""The graphs of one hybridized block."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING

from mixtape.compile.backends.onnx_runtime import OnnxRuntime
from mixtape.compile.program import Program
from mixtape.core.array import Array
from mixtape.core.errors import EagerFallbackWarning, MXNotImplementedError, warn
from mixtape.core.locks import new_lock
from mixtape.core.mode import mode
from mixtape.graph.ir import Graph
from mixtape.graph.monitored import monitored
from mixtape.graph.trace import Tracer
from mixtape.ops.activation import dropout
from mixtape.ops.conv import convolution
from mixtape.ops.norm import batch_norm
from mxnet._calls import trees
from mxnet.gluon.block import capture
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.capture import Call, Captured, Example
from mxnet.gluon.parameter import DeferredInitializationError, Parameter

if TYPE_CHECKING:
    from mxnet.gluon.block.hybrid import HybridBlock

MAX_GRAPHS = 64


def _members(block: Block) -> list[Block | Parameter]:
    return [
        member
        for _, owner in block._walk_blocks()
        for member in (*owner._child_table.values(), *owner._reg_params.values())
    ]


def _positional_outline(call: Call) -> object:
    """Describe how the positional arguments nest. A trailing None is as good as absent."""
    nesting = trees.outline(call.structure)[0]
    while nesting and nesting[-1] == -1:
        nesting.pop()
    return nesting


class GraphCache:
    """Finds or makes the graph for a call. A graph from symbols serves every shape; one from arrays, only its own."""

    def __init__(self) -> None:
        self.latest: Captured | None = None
        self.failure: str | None = None  # why the block runs eagerly
        self.untraced: Example | None = None  # the latest call, if the block ran it in Python
        self.in_format: object = None
        self.monitor: tuple[Callable[..., object], bool] | None = None
        self.on_onnx_runtime = False
        self._graphs: dict[Hashable, Captured] = {}
        self._needs_arrays = False
        self._lock = new_lock()
        self._edits = -1
        self._members: list[Block | Parameter] = []

    def __reduce__(self) -> tuple[object, ...]:
        return GraphCache, (), {"on_onnx_runtime": self.on_onnx_runtime}

    def _drop_if_edited(self, block: HybridBlock) -> None:
        """Start anew if a block or a parameter anywhere in the tree was added or swapped."""
        with self._lock:
            members = _members(block)
            if list(map(id, members)) != list(map(id, self._members)):
                self._graphs, self._members = {}, members
                self.failure = self.latest = None
            self._edits = Block._edits

    def _key(self, call: Call) -> tuple[object, ...]:
        key = call.structure, mode.np_shape, mode.np_array, *[array._is_numpy for array in call.arrays]
        if not self._needs_arrays:
            return key
        return *key, call.ctx, *[(type(x), x._tensor.shape, x._tensor.dtype) for x in call.arrays]

    def _find(self, call: Call) -> Captured | None:
        key = self._key(call)
        return self._graphs.get(key) or self._graphs.get((key, mode.recording, mode.training))

    def _keep(self, block: HybridBlock, call: Call, captured: Captured) -> None:
        capture.check_one_kind(block, captured.numpy)
        captured.program.backend = OnnxRuntime if self.on_onnx_runtime else None
        if block._active and not self._graphs:
            used = {source for source in captured.sources if isinstance(source, int)}
            for position in sorted(set(range(len(call.arrays))) - used):
                warn(f"The {position}-th input to {type(block).__name__} is not used by any computation")
        if captured.example is not None:
            # Most code gives one graph whatever the shapes, and can then share its source and its prepared weights.
            structure = captured.program.graph.structure()
            for other in {id(other.program): other for other in self._graphs.values()}.values():
                if _same_roles(other, captured) and other.program.graph.structure() == structure:
                    captured.program, captured.arguments = other.program, other.arguments
                    break
        if len(self._graphs) >= MAX_GRAPHS:
            del self._graphs[next(iter(self._graphs))]
        key = self._key(call)
        self._graphs[(key, mode.recording, mode.training) if captured.depends_on_mode else key] = captured
        self.in_format = _positional_outline(call)

    def _check_arguments(self, block: HybridBlock, call: Call) -> None:
        name = type(block).__name__
        positional = trees.flatten(trees.rebuild(call.structure, call.arrays)[0])[1]
        if others := [value for value in trees.constants(positional) if value is not None]:
            raise ValueError(
                f"hybridized, {name} takes only arrays, None and lists of them by position, not a "
                f"{type(others[0]).__name__}; pass other values by keyword"
            )
        if self.in_format is not None and self.in_format != _positional_outline(call):
            raise ValueError(
                f"{name} was hybridized for arguments nested as {self.in_format}, not as {_positional_outline(call)} "
                "(0 is an array and -1 None); call hybridize() again to start anew"
            )

    def run(self, block: HybridBlock, call: Call, body: capture.Body) -> object:
        """Answer a call. ``body`` is the block's own code, for arrays or symbols."""
        if self._edits != Block._edits:
            self._drop_if_edited(block)
        try:
            captured = self._find(call)
        except TypeError as error:  # an argument that cannot be part of a key
            self._check_arguments(block, call)
            warn(f"{type(block).__name__} runs eagerly for a keyword argument of {error}", EagerFallbackWarning)
            return call.run(body, call.arrays)
        if captured is None and self.failure is None:
            with self._lock:
                captured = self._find(call) or self._from_symbols(block, call, body)
                if captured is None and self.failure is None:
                    return self._from_arrays(block, call, body)
        if captured is None:
            self._refuse_eager(block)
            return call.run(body, call.arrays)
        self.latest = captured
        try:
            inputs = captured.inputs(call)
        except DeferredInitializationError:
            self.finish_parameters(captured, call)
            inputs = captured.inputs(call)
        if self.monitor is not None:
            return trees.rebuild(captured.structure, self._monitored(captured, inputs, call, *self.monitor))
        outputs = captured.program(inputs, call.ctx, captured.numpy)
        return outputs[0] if captured.structure is trees.LEAF else trees.rebuild(captured.structure, outputs)

    def finish_parameters(self, captured: Captured, call: Call) -> None:
        """Give values to those of a graph's parameters that waited for their shapes."""
        with self._lock:
            captured.infer_parameters(call)
            for source in captured.sources:
                if isinstance(source, Parameter):
                    source._finish_deferred_init()

    def prepare(self, block: HybridBlock, call: Call, body: capture.Body) -> None:
        """Make the graph for a call the latest. The block runs only if symbols cannot give one."""
        with self._lock:
            self._drop_if_edited(block)
            self.latest = self._find(call) or self._from_symbols(block, call, body)
            if self.latest is None:
                self.run(block, call, body)

    def _refuse_eager(self, block: HybridBlock) -> None:
        if self.on_onnx_runtime and _only_predicts():
            raise MXNotImplementedError(
                f"'onnxruntime' needs a graph, and {type(block).__name__} has none: {self.failure}"
            )

    def _from_symbols(self, block: HybridBlock, call: Call, body: capture.Body) -> Captured | None:
        self._check_arguments(block, call)
        if self._needs_arrays or block._traces_forward():
            self._needs_arrays = True
            return None
        try:
            captured = capture.from_symbols(body, call, block.collect_params)
        except Exception:
            if not block._runs_eagerly:
                raise
            # The code wants more than symbols offer, or is wrong. Either way, a run on arrays is the truth.
            self._needs_arrays = True
            return None
        self._keep(block, call, captured)
        return captured

    def _from_arrays(self, block: HybridBlock, call: Call, body: capture.Body) -> object:
        tracer = Tracer(call.ctx)
        outputs, captured = capture.from_arrays(body, call, tracer)
        self._drop_if_edited(block)  # the code may have made layers of its own
        if captured is None:
            self.failure = tracer.failure
            self._refuse_eager(block)
            warn(f"{type(block).__name__} runs eagerly, not as a graph: {self.failure}", EagerFallbackWarning)
            return outputs
        self._keep(block, call, captured)
        self.latest = captured
        if self.monitor or (_only_predicts() and (self.on_onnx_runtime or _is_repeatable(captured.program.graph))):
            return self.run(block, call, body)  # so that the first call's rounding is that of all later ones
        return outputs

    def _monitored(
        self, captured: Captured, inputs: list[Array], call: Call, callback: Callable[..., object], monitor_all: bool
    ) -> Sequence[Array]:
        graph = captured.program.graph
        watched = list(monitored(graph, monitor_all))
        program = Program(Graph([*graph.outputs, *[entry for _, _, entry in watched]]))
        values = program(inputs, call.ctx, captured.numpy + [mode.np_array] * len(watched))
        for (name, op_name, _), value in zip(watched, values[len(graph.outputs) :]):
            callback(name, op_name, value.detach())
        return values[: len(graph.outputs)]


def _only_predicts() -> bool:
    return not (mode.observed or mode.training)


def _same_roles(first: Captured, second: Captured) -> bool:
    """Tell whether two graphs take their inputs from the same kinds of places, in the same order."""
    roles = [[source if isinstance(source, int) else None for source in x.sources] for x in (first, second)]
    return roles[0] == roles[1]


def _is_repeatable(graph: Graph) -> bool:
    """Tell whether a second run in predict mode would have no effect, and could be tuned."""
    return graph.calls(convolution) and all(
        node.op is None
        or node.op.is_pure(node.attrs)
        or node.kind is batch_norm
        or (node.kind is dropout and node.settings.mode != "always")
        for node in graph.nodes
    )
