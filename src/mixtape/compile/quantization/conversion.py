"""Putting quantized operators in the place of float ones, and then giving them the ranges that were seen."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import torch

from mixtape.compile.quantization.fusion import Group, groups_of, is_layer, readers_of
from mixtape.core import dtypes
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.registry import AnyOperator, find
from mixtape.graph.infer import infer_types
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.ops import quantized as ops
from mixtape.ops.conv import convolution
from mixtape.ops.dense import embedding
from mixtape.ops.fused import function_of, fused_convolution, fused_fully_connected
from mixtape.ops.join import concat
from mixtape.ops.norm import batch_norm
from mixtape.ops.pool import pooling
from mixtape.ops.windows import CHANNELS_LAST

# On an operator that waits for a range: the name of the float graph's value whose range that is.
RANGE_NOTE = "__range_of__"
STORED_SUFFIX = "_quantize"  # of a weight that is stored as integers, beside the same with "_min" and "_max"
_CHOICES = {
    "quantized_dtype": ("int8", "uint8", "auto"),
    "quantize_mode": ("full", "smart"),
    "quantize_granularity": ("tensor-wise", "channel-wise"),
}
_BY_NAME = {
    "Flatten": ops.quantized_flatten,
    "elemwise_add": ops.quantized_elemwise_add,
    "elemwise_mul": ops.quantized_elemwise_mul,
}
_LAYERS = {layer: form for form, layer in ops.LAYERS.items()}


@dataclass(frozen=True)
class Settings:
    """What to quantize, and how. ``stored`` names the weights whose values are at hand."""

    quantized_dtype: str = "int8"
    quantize_mode: str = "smart"
    quantize_granularity: str = "tensor-wise"
    excluded_names: Collection[str] = ()
    excluded_operators: Collection[str] = ()
    stored: Collection[str] = ()

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise MXValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")

    def excludes(self, name: str, op: AnyOperator | None) -> bool:
        """Tell whether a node is to stay in floats."""
        return name in self.excluded_names or (op is not None and any(x in self.excluded_operators for x in op.names))


def _form_of(node: Node) -> tuple[AnyOperator, int] | None:
    """Find the quantized form of a node, with how many of its first inputs that takes as integers."""
    attrs = node.settings
    if node.op is None or node.kind is None or len(node.outputs) != 1:
        return None
    if is_layer(node):
        return _LAYERS[node.kind], len(node.inputs)
    if node.kind is pooling:
        is_plain = attrs.pool_type in ("max", "avg") and attrs.layout not in CHANNELS_LAST and not attrs.output_size
        return (ops.quantized_pooling, 1) if is_plain else None
    if node.kind is concat:
        return None if attrs.dim is None else (ops.quantized_concat, len(node.inputs))
    if node.kind is batch_norm or function_of(node) == "relu":
        return ops.quantized_batch_norm if node.kind is batch_norm else ops.quantized_act, 1
    if node.kind is embedding:
        return ops.quantized_embedding, 0
    return (_BY_NAME[node.op.name], len(node.inputs)) if node.op.name in _BY_NAME else None


def _passes_on(node: Node) -> bool:
    """Tell whether, in prediction, a node gives its input."""
    return node.kind is find("_copy") or (node.kind is find("Dropout") and node.settings.mode != "always")


def _fused_op(group: Group) -> AnyOperator:
    return fused_convolution if group.nodes[0].kind is convolution else fused_fully_connected


class _Conversion:
    """Walks a graph, and makes each value as floats or as integers when a node first asks for it so."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self._graph, self._settings = graph, settings
        self._floats: dict[Entry, Entry] = {}
        self._integers: dict[Entry, list[Entry]] = {}
        self._stored: dict[Entry, list[Entry]] = {}
        self._types: Mapping[Entry, torch.dtype] = {}
        with suppress(MXNetError):
            self._types = infer_types(graph, {}, torch.float32)
        groups = groups_of(graph)
        self._groups = {group.nodes[-1]: group for group in groups if self._allows_group(group)}
        self._grouped = {node for group in self._groups.values() for node in group.nodes}
        self._chosen = self._choose({node for group in groups for node in group.nodes})

    def _allows(self, node: Node) -> bool:
        values = node.outputs if node.kind is embedding else node.inputs
        is_float = all(self._types.get(entry, torch.float32) is torch.float32 for entry in values)
        return is_float and not self._settings.excludes(node.name, node.op)

    def _allows_group(self, group: Group) -> bool:
        return all(map(self._allows, group.nodes)) and not self._settings.excludes(group.name, _fused_op(group))

    def _choose(self, in_groups: Collection[Node]) -> set[Node]:
        """Take the layers, and what lies between two of them or, in the full mode, next to one."""
        nodes = [node for node in self._graph.nodes if node not in in_groups and node.op and self._allows(node)]
        possible = [node for node in nodes if _form_of(node) or _passes_on(node)]
        is_full, readers = self._settings.quantize_mode == "full", readers_of(self._graph)
        layers = self._grouped | {node for node in possible if is_layer(node) or (is_full and node.kind is embedding)}
        after, before = set(layers), set(layers)
        for node in possible:
            if any(source in after for source, _ in node.inputs):
                after.add(node)
        for node in reversed(possible):
            if not before.isdisjoint(readers[node]):
                before.add(node)
        return after | before if is_full else after & before

    def _as_floats(self, entry: Entry) -> Entry:
        if entry not in self._floats:
            self._floats[entry] = Entry(Node(ops.dequantize, f"{entry.node.name}_dequantize", self._integers[entry]))
        return self._floats[entry]

    def _as_integers(self, entry: Entry) -> list[Entry]:
        if entry not in self._integers:
            attrs, notes = {"out_type": self._settings.quantized_dtype}, {RANGE_NOTE: entry.name}
            name = entry.name + STORED_SUFFIX
            self._integers[entry] = Node(ops.quantize_v2, name, [self._floats[entry]], attrs, notes).outputs
        return self._integers[entry]

    def _as_weight(self, entry: Entry) -> list[Entry]:
        name = entry.name + STORED_SUFFIX
        if entry not in self._stored and entry.node.op is None and entry.name in self._settings.stored:
            notes = {key: text for key, text in entry.node.notes.items() if key == "__shape__"}
            levels = variable(name, notes | {"__dtype__": str(dtypes.CODES[torch.int8])})
            self._stored[entry] = [levels, variable(f"{name}_min"), variable(f"{name}_max")]
        elif entry not in self._stored:
            self._stored[entry] = Node(ops.quantize_v2, name, [self._as_floats(entry)]).outputs
        return self._stored[entry]

    def _emit(
        self, op: AnyOperator, name: str, values: Sequence[Sequence[Entry]], attrs: Mapping[str, object], last: Node
    ) -> None:
        """Make the node that gives the result of ``last``. Its inputs are all values, and then all their ranges."""
        inputs = [*[value[0] for value in values], *[end for value in values for end in value[1:]]]
        node, waits = Node(op, f"quantized_{name}", inputs, attrs), {RANGE_NOTE: Entry(last).name}
        if op.infer_types([torch.int8, *[None] * (len(inputs) - 1)], [None] * 3, attrs)[1][0] is torch.int32:
            attrs = {"out_type": self._settings.quantized_dtype}
            node = Node(ops.requantize, f"requantize_{name}", node.outputs, attrs, waits)
        elif op is ops.quantized_batch_norm:
            node.notes |= waits
        self._integers[Entry(last)] = node.outputs

    def _convert_group(self, group: Group) -> None:
        subgraph, (data, *others) = group.as_subgraph()
        op, attrs = _fused_op(group), {**group.flags, "quantized": True, "subgraphs": (subgraph,)}
        if op is fused_fully_connected and self._settings.quantize_granularity == "channel-wise":
            attrs["channel_wise_quantize"] = True
        addend = [self._as_integers(others.pop())] if "with_sum" in attrs else []
        stores = op is fused_fully_connected and "channel_wise_quantize" not in attrs
        weights = [self._as_weight(entry) if stores else [self._as_floats(entry)] for entry in others]
        self._emit(op, group.name, [self._as_integers(data), *weights, *addend], attrs, group.nodes[-1])

    def _convert(self, node: Node, op: AnyOperator, count: int) -> None:
        weights = range(1, len(node.inputs)) if is_layer(node) or node.kind is embedding else ()
        values = [
            self._as_weight(x) if at in weights else self._as_integers(x) if at < count else [self._as_floats(x)]
            for at, x in enumerate(node.inputs)
        ]
        own = {ops.quantized_act: {"act_type": "relu"}, ops.quantized_concat: {**node.attrs, "num_args": count}}
        self._emit(op, node.name, values, own.get(op, node.attrs), node)

    def run(self) -> Graph:
        for node in self._graph.schedule:
            if node in self._groups:
                self._convert_group(self._groups[node])
            elif node in self._grouped:
                continue
            elif node in self._chosen and (form := _form_of(node)):
                self._convert(node, *form)
            elif node in self._chosen and node.inputs[0] not in self._floats:
                self._integers[Entry(node)] = self._integers[node.inputs[0]]
            else:
                copy = node.with_inputs([self._as_floats(entry) for entry in node.inputs])
                self._floats.update(zip(node.outputs, copy.outputs))
        return Graph([self._as_floats(entry) for entry in self._graph.outputs])


def quantized(graph: Graph, settings: Settings) -> Graph:
    """Convert a graph. Until it is ``calibrated``, it measures each range on every call."""
    return _Conversion(graph, settings).run()


def wanted_ranges(graph: Graph) -> list[str]:
    """Name the float graph's values whose ranges a quantized graph waits for."""
    return list(dict.fromkeys(node.notes[RANGE_NOTE] for node in graph.nodes if RANGE_NOTE in node.notes))


def calibrated(graph: Graph, ranges: Mapping[str, Sequence[float]]) -> Graph:
    """Write the least and the greatest values that were seen, by name, into the operators that wait for them."""
    given: dict[Node, tuple[float, float]] = {}
    for node in graph.nodes:
        if RANGE_NOTE in node.notes and (name := node.notes[RANGE_NOTE]) in ranges:
            low, high = map(float, ranges[name][:2])
            if not -math.inf < low <= high < math.inf:
                raise MXValueError(f"cannot calibrate {name}: its values range from {low} to {high}")
            given[node] = (min(low, 0.0) if node.attrs.get("out_type") == "uint8" else low), high
    # Values that are only joined share a range, which spares them a second rounding.
    readers = readers_of(graph)
    for node in (node for node in graph.nodes if node.kind is ops.quantized_concat):
        if parts := {source for source, _ in node.inputs if source in given}:
            shared = min(given[part][0] for part in parts), max(given[part][1] for part in parts)
            given |= {part: shared for part in parts if readers[part] == {node}}

    def calibrate(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node not in given:
            return None
        copy = node.with_inputs(inputs, min_calib_range=given[node][0], max_calib_range=given[node][1])
        del copy.notes[RANGE_NOTE]
        return copy.outputs

    return graph.rewrite(calibrate)
