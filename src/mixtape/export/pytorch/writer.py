"""The table of translators, and the walk that applies it to a graph."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np
import torch

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError
from mixtape.core.registry import AnyOperator
from mixtape.core.rules import same_shape
from mixtape.export.probes import Probes
from mixtape.export.pytorch.members import Members, Network, Stored, Value
from mixtape.export.pytorch.text.expressions import Expr, Slot, attribute, literal, self_, starred
from mixtape.export.pytorch.text.statements import Statement, drop_unused, flat
from mixtape.export.translation import NodeSite, Unsupported, needed, read_by, refuse, refuse_python, register
from mixtape.graph import infer
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import PAUSED_NOTE, TRAINING_NOTE, Entry, Graph, Node

Translator = Callable[..., Expr | Sequence[Expr]]
T = TypeVar("T", bound=Translator)
Either = TypeVar("Either", Expr, torch.Tensor)

TRANSLATORS: dict[AnyOperator, Translator] = {}
_CASTS = {torch.float32: "float", torch.float64: "double", torch.float16: "half", torch.bool: "bool"}
_CASTS |= {torch.int32: "int", torch.int64: "long"}
_REARRANGING = {"Reshape", "_np_reshape", "Flatten", "transpose", "_np_transpose", "expand_dims", "_np_squeeze"}
_NORMALIZING = ("BatchNorm", "InstanceNorm", "GroupNorm", "LayerNorm", "L2Normalization", "LeakyReLU", "softmax")
_WEIGHT_NAME = re.compile(r"(.+?)[._](?:weight|gamma|alpha|scale|slope|param_0|w|s)")
_RECURRENT_WEIGHT_NAME = re.compile(r"(.+?)[._](?:[lr]0_i2h_weight|rnn_param|parameters|weight)")


class Rearrangement(Protocol):
    """A change of layout, which reads the same for a tensor as in the source."""

    def __call__(self, x: Either, /) -> Either: ...


def translates(*ops: str | AnyOperator) -> Callable[[T], T]:
    """Register ``function(site, *inputs)``, which returns an expression for each result."""

    def enter(function: T) -> T:
        register(TRANSLATORS, ops, function)
        return function

    return enter


def short(number: float) -> float:
    """Write a float32 in its fewest digits. Files hold 1e-05 as 9.999999747378752e-06."""
    return float(str(np.float32(number))) if 1e-37 < abs(number) < 1e38 else number


def cast(x: Expr, dtype: torch.dtype | None) -> Expr:
    """Write a conversion, unless there is known to be none."""
    if isinstance(x, Value) and x.exact is not None and dtype in (x.exact.kind, torch.int64):
        x = x.exact
    if dtype is None or (isinstance(x, Value) and x.kind is dtype):
        return x
    return attribute(x, _CASTS[dtype])() if dtype in _CASTS else x.to(dtype)


def needed_nodes(graph: Graph) -> list[Node]:
    """List the calls that the outputs need, in the order in which they are written."""
    found = needed(graph)
    # Depth first, a value is made just before it is used.
    order = graph.nodes if graph.runs_alike_in(graph.nodes) else graph.schedule
    return [node for node in order if node in found and node.op]


class Scope:
    """A graph or subgraph under translation, with the example's shapes and types."""

    def __init__(
        self, writer: Writer, graph: Graph, inputs: Mapping[Node, Value], shapes: Mapping[Node, Shape | None]
    ) -> None:
        self.writer, self.graph = writer, graph
        self.values = {Entry(node): value for node, value in inputs.items()}
        self._given = {Entry(node): shape for node, shape in shapes.items() if shape is not None}
        self._given_types = {entry: value.kind for entry, value in self.values.items() if value.kind}
        self.shapes, self.types = dict(self._given), dict(self._given_types)
        free = [
            (x, axis) for x, shape in self._given.items() if not self.values[x].stored for axis in range(len(shape))
        ]
        self._probes = Probes(graph, self._given, self._given_types, free)
        if writer.has_examples:
            with suppress(MXNetError):  # then only those translators fail that need to know
                self.types = infer.infer_types(graph, self._given_types, torch.float32)
            with suppress(MXNetError):
                self.shapes = infer.infer_shapes(graph, self._given, self._given_types, guess=True)

    def blank(self, entry: Entry) -> Value:
        """Make the value for a result."""
        shape, name = self.shapes.get(entry), entry.node.name.removesuffix("_fwd")
        return Value(name, self.types.get(entry), None if shape is None else len(shape))

    def sizes_of(self, entry: Entry) -> list[int | Expr]:
        """Write a value's shape as multiples of the inputs' dimensions, for when nothing else computes it."""
        return self._probes.sizes(entry, self.shapes.get(entry), lambda x, axis: self.values[x].shape[axis])

    @cached_property
    def movable(self) -> set[Entry]:
        """The values that only calls of one kind read."""
        readers = defaultdict(list)
        for node in self.graph.nodes:
            for position, entry in enumerate(node.inputs):
                readers[entry].append((node.op, position, node.attrs))
        alike = {entry for entry, calls in readers.items() if calls.count(calls[0]) == len(calls)}
        may_move = self.graph is self.writer.network.graph and not self.writer.members.shared
        return alike - set(self.graph.outputs) if may_move else set()

    def write(self) -> list[Value]:
        """Translate the nodes that the outputs need."""
        for entry, value in self.values.items():
            value.is_movable = entry in self.movable
        for node in needed_nodes(self.graph):
            self.values.update(zip(node.outputs, Site(self, node).write(), strict=True))
        return [self.values[entry] for entry in self.graph.outputs]


class Site(NodeSite):
    """A node, with the scope that it is written in, and a value for each of its results."""

    def __init__(self, scope: Scope, node: Node) -> None:
        super().__init__(node)
        self.scope, self.writer = scope, scope.writer
        self.results = list(map(scope.blank, node.outputs))
        self.result = self.results[0]
        self.starts_line = node.has("product") or node.has("recurrent")
        noted = node.notes.get(TRAINING_NOTE)
        self.training: Expr | bool = self_.training if noted is None else noted == "True"

    def write(self) -> list[Value]:
        """Add the node's statements, and return its values."""
        inputs, body = [self.scope.values[entry] for entry in read_by(self.node)], self.writer.body
        if PAUSED_NOTE in self.node.notes:
            inputs = [self.like(x, x.detach()) for x in inputs]
        start = len(body)
        try:
            found = self._translate(inputs)
        except Unsupported as part:
            del body[start:]
            foreign = self.writer.members.foreign
            call = foreign(self.node)(self_, self.writer.anchor, *inputs) if foreign else literal(inputs)
            refusal = None if foreign else (part.of(self.op), self.node.name)
            body.append(Statement(call, literal(self.results), refusal=refusal))
            return self.results
        values = [x if isinstance(x, Value) else self._assign(blank, x) for x, blank in zip(found, self.results)]
        if values[0] is self.result and inputs:
            self._inherit(self.result, inputs)
        return values

    def _inherit(self, result: Value, inputs: Sequence[Value]) -> None:
        """Note what follows for the first result from what is known of the first input."""
        node, first = self.node, inputs[0]
        keeps_shape = self.op.shape_rule is same_shape or (node.has("elementwise") and len(inputs) == 1)
        if keeps_shape and (first.is_loose or not first.pinned):
            result.outline = first.outline
        if keeps_shape or node.has("elementwise") or self.op.name in _NORMALIZING:
            result.is_loose = any(x.is_loose for x in inputs)
        if result.known_rank is None and self.op.name in ("Convolution", "Deconvolution"):  # with no example to go by
            result.known_rank = len(self.kernel) + 2
        elif result.known_rank is None and (keeps_shape or self.op.name in (*_NORMALIZING, "Pooling")):
            result.known_rank = first.known_rank
        if self.op.name in _REARRANGING and first.stored and first.is_movable:
            result.is_movable = Entry(node) in self.scope.movable
            if result.is_movable and self.scope.graph.uses[node.inputs[0]] == 1:
                result.stored = Stored(call_node(node, [first.stored.tensor])[0], first.stored.sources)

    def _translate(self, inputs: list[Value]) -> Sequence[Expr]:
        refuse_python(self.node)
        if self.op not in TRANSLATORS or (self.node.has("makes_sparse") and self.writer.members.foreign):
            raise Unsupported
        found = TRANSLATORS[self.op](self, *self.op.arrange(inputs, self.node.attrs))
        return [found] if isinstance(found, Expr) else found

    def _assign(self, target: Value, value: Expr) -> Value:
        draws = self.node.has("random") and not str(value).startswith(("self.", "F."))
        self.writer.body.append(Statement(value, target, stays=draws, starts=self.starts_line))
        return target

    def let(self, value: Expr, kind: torch.dtype | None = None, rank: int | None = None) -> Value:
        """Compute something once, for several uses."""
        return value if isinstance(value, Value) else self._assign(Value(self.result.hint, kind, rank), value)

    def like(self, x: Value, value: Expr) -> Value:
        """``let``, for a value with the type and the dimensions of ``x``."""
        return self.let(value, x.kind, x.known_rank)

    def alike(self, *xs: Value) -> list[Expr]:
        """Give some inputs the result's type."""
        return [cast(x, self.result.kind) if x.kind else x for x in xs]

    def unpack(self, value: Expr) -> list[Value]:
        """Take the node's results from a sequence."""
        if not 1 < len(self.results) <= 4:
            parts = self.let(value)
            for at, result in enumerate(self.results):
                result.stand_in = parts[at]
        else:
            self.writer.body.append(Statement(value, literal(tuple(self.results)), starts=self.starts_line))
        return self.results

    def counted(self, value: Expr, kind: torch.dtype, like: Value | None = None, slot: int = 0) -> Value:
        """Give booleans or indices a result's type. What needs them as they were takes them from before the cast."""
        result = self.results[slot]
        if result.kind is kind:
            return self._assign(result, value)
        result.exact = exact = self.let(value, kind, result.known_rank)
        follows = like is not None and like.is_float and result.kind in (like.kind, None)
        return self._assign(result, exact.type_as(like) if follows else cast(exact, result.kind or torch.float32))

    def number(self, value: float, kind: torch.dtype | None) -> float:
        """Write a number for use beside elements of a type."""
        if kind is not None and not kind.is_floating_point and np.isfinite(value):
            return bool(value) if kind is torch.bool else int(value)
        return (
            int(value) if abs(value) < 1e9 and value == int(value) else value if kind is torch.float64 else short(value)
        )

    def dims(self, x: Value, start: int, stop: int | None = None) -> list[Expr]:
        """Write some of a value's sizes."""
        axes = None if x.known_rank is None else range(x.known_rank)[start:stop]
        if axes is None or (len(axes) > 1 and not self.writer.members.shared):  # torch.fx cannot follow a star
            return [starred(x.shape[start or None : stop])]
        return [x.shape[axis] for axis in axes]

    def placed(self, kind: torch.dtype | None, like: Value | None = None) -> dict[str, object]:
        """Write the keywords for a new tensor. Its type follows that of the input, where the two are the same."""
        like = like or self.writer.anchor
        follows = like is not None and like.kind is kind and like.is_float
        return {"dtype": like.dtype if like and follows else kind, "device": like and like.device}

    def rearranged(self, weight: Value, change: Rearrangement) -> Value:
        """Apply a change of layout, once and for all if the weight allows it."""
        result = Value(weight.hint, weight.kind)
        result.stand_in = change(weight)
        if weight.stored and weight.is_movable and self.scope.graph is self.writer.network.graph:
            result.stored = Stored(change(weight.stored.tensor), weight.stored.sources)
        return result

    def layer(self, constructor: Expr, **weights: Value | Stored | None) -> Expr | None:
        """Make a submodule that holds some weights, unless one of them is computed, or held by another kind."""
        given = {role: x.stored if isinstance(x, Value) else x for role, x in weights.items() if x is not None}
        held = {role: stored for role, stored in given.items() if stored}
        if len(held) < len(given) or self.node.has_own_mode:
            return None
        if (dtype := next((x.tensor.dtype for x in held.values()), torch.float32)) is not torch.float32:
            if not dtype.is_floating_point:
                return None
            constructor.items = [*constructor.items, Slot(literal(dtype), prefix="dtype=")]
        layer = self.writer.members.layer(
            self._layer_name([x for s in held.values() for x in s.sources]), constructor, held
        )
        if layer and not self.writer.members.shared:
            self.result.hint = str(layer).removeprefix("self.")
        return layer

    def _layer_name(self, weights: Sequence[Node]) -> str:
        """Take the node's name, unless its weight's says more: as a path, for several calls, or since it has none."""
        own = self.node.name.removesuffix("_fwd")
        is_reused = self.writer.names[self.node.name, self.op] > 1
        pattern = _RECURRENT_WEIGHT_NAME if self.node.has("recurrent") else _WEIGHT_NAME
        if not (match := weights and pattern.fullmatch(weights[0].name)):
            return weights[0].name if weights and is_reused else own
        made_up = {"fwd", "node", "rnn", *[name.lower().strip("_") for name in self.op.names]}
        is_plain = own.lower().rstrip("0123456789").strip("_") in made_up or own.startswith(match[1] + "_")
        repeats = self.writer.uses[Entry(weights[0])] > 1 or self.scope.graph is not self.writer.network.graph
        return match[1] if is_plain or is_reused or repeats or "." in weights[0].name else own

    @contextmanager
    def block(self, statement: Statement) -> Iterator[None]:
        """Add a loop or a branch, whose body is what is written meanwhile."""
        outer, self.writer.body = self.writer.body, statement.body
        outer.append(statement)
        try:
            yield
        finally:
            self.writer.body = outer

    def inline(self, graph: Graph, inputs: Sequence[Value], shapes: Sequence[Shape | None]) -> list[Value]:
        """Translate a subgraph into the current body."""
        return Scope(self.writer, graph, dict(zip(graph.inputs, inputs)), dict(zip(graph.inputs, shapes))).write()


class Writer:
    """Translates a whole network into the ``body`` of a function of ``inputs``."""

    def __init__(self, network: Network, members: Members) -> None:
        self.network, self.members, self.uses = network, members, network.graph.uses
        self.names = Counter((node.name, node.op) for node in network.graph.nodes)
        self.body: list[Statement] = []
        self.has_examples = None not in network.inputs.values()
        self.inputs: dict[Node, Value] = {}
        for node, example in network.inputs.items():
            value = self.inputs[node] = Value(node.name, *(example[1], len(example[0])) if example else ())
            value.pinned = value.is_loose = True
        fed = sorted(self.inputs.values(), key=lambda value: not value.is_float)
        self.anchor = next(iter(fed), None)  # on whose device new tensors are made

    def write(self) -> object:
        """Fill the body, or refuse all that cannot be written in one error. Returns the results, as they nest."""
        network = self.network
        weights = {node: self.members.add_weight(node, tensor) for node, tensor in network.weights.items()}
        shapes = {node: example and example[0] for node, example in network.inputs.items()}
        shapes |= {node: tuple(tensor.shape) for node, tensor in network.weights.items()}
        results = Scope(self, network.graph, self.inputs | weights, shapes).write()
        nested = network.nest(results) if network.nest else results[0] if len(results) == 1 else tuple(results)
        self.body.append(Statement(literal(nested), keyword="return"))
        drop_unused(self.body)
        refuse("there is no PyTorch source for", (each.refusal for each, _ in flat(self.body) if each.refusal))
        return nested
