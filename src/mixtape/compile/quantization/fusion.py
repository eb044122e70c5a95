"""Which operators become one quantized layer, and what such a layer takes over once it is calibrated."""

from collections import Counter, defaultdict
from typing import NamedTuple

from mixtape.core.registry import find
from mixtape.formats.fused import FUSED_NOTE
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.subgraph import Subgraph
from mixtape.ops.conv import convolution
from mixtape.ops.dense import fully_connected
from mixtape.ops.fused import ADDITIONS, function_of, fused_convolution, fused_fully_connected, limits_of
from mixtape.ops.norm import batch_norm
from mixtape.ops.quantized import dequantize, quantized_elemwise_add, quantized_elemwise_mul, requantize
from mixtape.ops.windows import CHANNELS_LAST


def readers_of(graph: Graph) -> dict[Node, set[Node | None]]:
    """Find the nodes that read any output of each node. None stands for the graph's caller."""
    readers: dict[Node, set[Node | None]] = defaultdict(set)
    for reader, entries in ((None, graph.outputs), *[(node, node.inputs) for node in graph.nodes]):
        for entry in entries:
            readers[entry.node].add(reader)
    return readers


def is_layer(node: Node) -> bool:
    """Tell whether the 8-bit kernels can do a node's products."""
    return node.kind is fully_connected or (node.kind is convolution and node.settings.layout not in CHANNELS_LAST)


def marked(graph: Graph, library: str) -> Graph:
    """Copy a graph, and note on its layers that quantizing is to fuse them, as ``library`` would."""
    graph = graph.copy()
    for node in filter(is_layer, graph.nodes):
        node.notes[FUSED_NOTE] = library
    return graph


class Group(NamedTuple):
    """A layer with the operators that alone read its result, one after another, and MXNet's name and flags for that."""

    name: str
    nodes: list[Node]
    flags: dict[str, bool]

    def as_subgraph(self) -> tuple[Subgraph, list[Entry]]:
        """Return the operators as a subgraph, with the values that it takes."""
        taken: list[Entry] = []
        result: list[Entry] = []
        for before, node in zip([None, *self.nodes], self.nodes):
            others = [entry for entry in node.inputs if entry.node is not before]
            inputs = [*result, *[variable(f"{x.name}{len(taken) + at}") for at, x in enumerate(others)]]
            taken += others
            op, attrs = (find("Activation"), {"act_type": "relu"}) if _is_relu(node) else (node.op, node.attrs)
            result = Node(op, node.name, inputs, attrs).outputs
        return Subgraph(result), taken


def _is_relu(node: Node) -> bool:
    return function_of(node) == "relu"


def _role(node: Node) -> str | None:
    if node.kind is batch_norm:
        return "bn" if node.settings.axis == 1 and len(node.outputs) == 1 else None
    if node.op is None or node.has_own_mode:
        return None
    if node.op.name in ADDITIONS:
        return "add"
    is_bounded_relu = (limits := limits_of(node)) is not None and limits[0] == 0
    return "act" if is_bounded_relu or function_of(node) in ("leaky", "gelu") else None


def groups_of(graph: Graph) -> list[Group]:
    """Grow each marked layer: a convolution over a BatchNorm, an addition and an activation, a dense one the last."""
    readers, taken, counts, groups = readers_of(graph), set[Node](), Counter[bool](), []
    for layer in graph.nodes:
        if not (is_layer(layer) and FUSED_NOTE in layer.notes):
            continue
        is_dense, nodes, roles = layer.kind is fully_connected, [layer], list[str]()
        for role in ("act",) if is_dense else ("bn", "add", "act"):
            last = Entry(nodes[-1])
            reader = next(iter(readers[last.node])) if graph.uses[last] == 1 else None
            if reader and reader not in taken and _role(reader) == role and (role == "add" or reader.inputs[0] == last):
                nodes.append(reader)
                roles.append("eltwise" if is_dense else role)
        taken.update(nodes)
        words = "sg", layer.notes[FUSED_NOTE], "fully_connected" if is_dense else "conv", *roles, str(counts[is_dense])
        counts[is_dense] += 1
        flags = {"add": "sum", "act": "postsum_act" if "add" in roles else "act"}
        name = nodes[-1].name if nodes[-1].name.startswith("sg_") else "_".join(words)
        groups.append(Group(name, nodes, {f"with_{flags.get(role, role)}": True for role in roles}))
    return groups


def merge_rounding(graph: Graph, library: str) -> Graph:
    """Have an operator that gives ``int32`` do the calibrated rounding after it, or give floats if only those are read.

    Only MXNet 2.0, whose ``library`` is "onednn", has a convolution that gives floats.
    """
    readers = readers_of(graph)
    give_floats = fused_fully_connected, quantized_elemwise_mul, *[fused_convolution] * (library == "onednn")
    floats: dict[Node, Entry] = {}

    def merge(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        source = node.inputs[0].node if node.kind in (requantize, dequantize) else None
        if source in floats:
            return [floats[source]]
        if source is None or node.kind is dequantize or readers[source] != {node}:
            return None
        layer, attrs = inputs[0].node, {key: value for key, value in node.attrs.items() if key.endswith("calib_range")}
        if source.kind in give_floats and all(reader and reader.kind is dequantize for reader in readers[node]):
            floats[node] = Entry(layer.with_inputs(layer.inputs, enable_float_output=True))
        elif source.kind in (*give_floats, fused_convolution, quantized_elemwise_add) and any(attrs.values()):
            return layer.with_inputs(layer.inputs, **attrs).outputs
        return None

    return graph.rewrite(merge)
