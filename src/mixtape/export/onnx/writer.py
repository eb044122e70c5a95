"""The table of translators, and the walk that applies it to a graph."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.registry import AnyOperator, find
from mixtape.core.rules import ValueType
from mixtape.export.onnx.builder import Builder, Known, Size, Value
from mixtape.export.probes import Probes
from mixtape.export.translation import NodeSite, Unsupported, needed, read_by, refuse, refuse_python, register
from mixtape.graph import infer
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import TRAINING_NOTE, Entry, Graph, Node

Translator = Callable[..., Value | Sequence[Value]]
T = TypeVar("T", bound=Translator)

TRANSLATORS: dict[AnyOperator, Translator] = {}
UNLISTED: dict[AnyOperator, Translator] = {}  # for operators that are not in the registry

SINCE: dict[AnyOperator, int] = {}  # the first opset with a form for each, where that is not the first of all


def translates(*names: str, since: int = 0) -> Callable[[T], T]:
    """Register ``function(site, *inputs)``. Its results are cast to the types that the operator gives."""

    def enter(function: T) -> T:
        SINCE.update(dict.fromkeys(register(TRANSLATORS, names, function), since))
        return function

    return enter


class Input(NamedTuple):
    """An input of a model: an example of its shape, its type, and the axes that may have any size."""

    shape: Shape
    dtype: torch.dtype = torch.float32
    free: Collection[int] = ()


def _needed(graph: Graph) -> list[Node]:
    return list(filter(needed(graph).__contains__, graph.nodes))


def needed_inputs(graph: Graph) -> list[Node]:
    """List the inputs that a prediction depends on, which labels are not among."""
    return [node for node in _needed(graph) if node.op is None]


def batch_axes(graph: Graph) -> Shape:
    """Say where an input's batch may be: first, or in a recurrent graph on either side of time."""
    return (0, 1) if any(node.has("recurrent") for node in graph.nodes) else (0,)


class Scope:
    """One graph or subgraph under translation, with the types that follow from those of its inputs."""

    def __init__(
        self, builder: Builder, graph: Graph, inputs: Mapping[Node, Value], refused: list[tuple[str, str]]
    ) -> None:
        self.builder, self.graph, self.refused = builder, graph, refused
        self.inputs = {Entry(node): value for node, value in inputs.items()}
        self._given_types = {entry: value.dtype for entry, value in self.inputs.items()}
        self._types = infer.infer_types(graph, self._given_types, torch.float32)
        self._known = {entry: x.type for entry, x in self.inputs.items() if isinstance(x.type, ValueType)}
        self._examples = self._fixed = self._shapes(lambda entry, known: known.example)
        if any(known.shape != known.example for known in self._known.values()):
            self._fixed = {}
            with suppress(MXNetError):  # then every size is read when the model runs
                self._fixed = self._shapes(lambda entry, known: known.shape, guess=False)

    def _shapes(self, choose: Callable[[Entry, ValueType], Shape], guess: bool = True) -> dict[Entry, Shape]:
        """Unlike ``infer.typed``, this settles open shapes, and goes on past sizes that values decide."""
        given = {entry: choose(entry, known) for entry, known in self._known.items()}
        return infer.infer_shapes(self.graph, given, self._given_types, guess)

    def type_of(self, entry: Entry) -> Known:
        dtype, example = self._types.get(entry, torch.float32), self._examples.get(entry)
        return dtype if example is None else ValueType.of(dtype, example, self._fixed.get(entry))

    @cached_property
    def _probes(self) -> Probes:
        free = [(entry, axis) for entry, known in self._known.items() for axis, n in enumerate(known.shape) if n < 0]
        return Probes(self.graph, {entry: x.example for entry, x in self._known.items()}, self._given_types, free)

    def sizes_of(self, entry: Entry) -> list[Size]:
        """Write a value's shape as multiples of the inputs' dimensions, for when nothing else computes it."""
        return self._probes.sizes(entry, self._examples.get(entry), lambda x, axis: self.inputs[x].size(axis))

    def write(self) -> list[Value]:
        """Translate every node, and note in ``refused`` those that cannot be."""
        values = {entry: replace(value, type=self.type_of(entry)) for entry, value in self.inputs.items()}
        for node in _needed(self.graph):
            if node.op is None:
                continue
            self.builder.stem = node.name
            blanks = [Value(self.builder, node.name, self.type_of(entry)) for entry in node.outputs]
            try:
                results = self._translate(node, node.op, [values[entry] for entry in read_by(node)])
            except Unsupported as part:
                self.refused.append((part.of(node.op), node.name))
                results = blanks
            for entry, result, blank in zip(node.outputs, results, blanks):
                values[entry] = replace(result.to(blank.dtype), type=blank.type)
        return [values[entry] for entry in self.graph.outputs]

    def _translate(self, node: Node, op: AnyOperator, inputs: list[Value]) -> Sequence[Value]:
        refuse_python(node)
        translator = TRANSLATORS.get(op) or UNLISTED.get(op)
        tensors = [x.tensor for x in inputs if x.tensor is not None]
        if len(tensors) == len(node.inputs) and op.is_pure(node.attrs) and not op.writes and not translator:
            return [self.builder.constant(tensor) for tensor in call_node(node, tensors, torch.device("cpu"))]
        if translator is None:
            raise Unsupported
        if node.notes.get(TRAINING_NOTE) == "True" and not op.is_pure(node.attrs):
            raise Unsupported("training mode")
        results = translator(Site(self, node), *op.arrange(inputs, node.attrs))
        return [results] if isinstance(results, Value) else results


class Site(NodeSite):
    """A node, with the scope that it is written in."""

    def __init__(self, scope: Scope, node: Node) -> None:
        super().__init__(node)
        self.scope, self.builder = scope, scope.builder
        self.result = Value(self.builder, node.name, scope.type_of(Entry(node)))  # for its type

    def at_least_one(self, value: Value, ndim: int) -> Value:
        """Give a result of ``ndim`` dimensions the one that ``mx.nd`` adds to a single number."""
        return value.unsqueeze(0) if not ndim and self.result.shape else value

    def inline(self, graph: Graph, inputs: Sequence[Value]) -> list[Value]:
        """Translate a subgraph into the current body."""
        return Scope(self.builder, graph, dict(zip(graph.inputs, inputs)), self.scope.refused).write()


def _output_name(entry: Entry) -> str:
    """Name an output as MXNet's exporter does."""
    numbered = entry.slot or entry.name.endswith("_output0")
    return f"{entry.node.name}{entry.slot}" if numbered and len(entry.node.outputs) > 1 else entry.node.name


def _as_clip(node: Node, inputs: list[Entry]) -> list[Entry] | None:
    """Older models spell ReLU6 as a minimum of a maximum. Runtimes fuse only a Clip with its convolution."""
    inner = inputs[0].node if inputs else node
    if node.op is not find("_minimum_scalar") or inner.op is not find("_maximum_scalar"):
        return None
    low, high = inner.attrs.get("scalar"), node.attrs.get("scalar")
    if low is None or high is None or not low <= high:
        return None
    return Node(find("clip"), node.name, inner.inputs, {"a_min": low, "a_max": high}).outputs


def translate(graph: Graph, inputs: Mapping[Node, Input], weights: Mapping[Node, Tensor], opset: int = 21) -> Builder:
    """Write a whole graph, or refuse all that cannot be written in one error.

    The default opset is the last at which ONNX Runtime has every kernel.
    """
    builder, graph = Builder(opset), graph.rewrite(_as_clip)
    if missing := [node.name for node in needed_inputs(graph) if node not in inputs and node not in weights]:
        raise MXValueError(f"there is neither a value nor a shape for {', '.join(missing)}")
    values = {}
    for node, (shape, dtype, free) in inputs.items():
        fixed = tuple(-1 if axis in free else size for axis, size in enumerate(shape))
        values[node] = builder.value(node.name, ValueType(dtype, fixed, tuple(shape)))
    names = [builder.fresh(_output_name(entry)) for entry in graph.outputs]
    for node, tensor in weights.items():
        values[node] = builder.constant((tensor.to_dense() if tensor.is_sparse else tensor).cpu(), node.name)
    refused: list[tuple[str, str]] = []
    scope = Scope(builder, graph, values, refused)
    builder.body.inputs = [replace(values[node], type=scope.type_of(Entry(node))) for node in inputs]
    results = scope.write()
    refuse("ONNX has no form here for", refused)
    for name, result in zip(names, results):
        builder.body.outputs += builder.emit("Identity", [result], [Value(builder, name, result.type)])
    return builder
