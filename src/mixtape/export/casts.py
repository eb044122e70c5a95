"""A mixed-precision policy, written into a graph as ``amp_cast`` nodes."""

from collections.abc import Container

import torch

from mixtape.core import dtypes
from mixtape.core.amp import Policy
from mixtape.core.registry import find
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node


def with_casts(graph: Graph, policy: Policy, excluded: Container[str] = ()) -> Graph:
    """Insert the casts that ``policy`` would make. Loops, branches and ``excluded`` nodes keep their types."""
    before = infer.infer_types(graph, {}, torch.float32)
    types: dict[Entry, torch.dtype | None] = {Entry(node): before.get(Entry(node)) for node in graph.inputs}
    casts: dict[tuple[Entry, torch.dtype | None], Entry] = {}

    def cast(entry: Entry, dtype: torch.dtype | None) -> Entry:
        if dtype is None or types[entry] is dtype:
            return entry
        if (entry, dtype) not in casts:
            name = f"{entry.name}_amp_cast_{dtypes.NAMES[dtype]}"
            casts[entry, dtype] = Entry(Node(find("amp_cast"), name, [entry], {"dtype": dtype}))
        return casts[entry, dtype]

    def convert(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None:
            return None
        if node.name in excluded or node.subgraphs:
            wanted = [before.get(entry) for entry in node.inputs]
        else:
            sparse = any(source.notes.get("__storage_type__", "0") not in ("0", "-1") for source, _ in node.inputs)
            wanted = policy.input_types(node.op, node.attrs, [types[entry] for entry in inputs], sparse)
        outputs = node.with_inputs(list(map(cast, inputs, wanted))).outputs
        found = node.op.infer_types(wanted, [None] * len(outputs), node.attrs)[1]
        for new, old, dtype in zip(outputs, node.outputs, [*found, *[None] * len(outputs)]):
            types[new] = dtype or before.get(old)
        return outputs

    return graph.rewrite(convert)


def only_cast_to(graph: Graph, dtype: torch.dtype) -> list[Node]:
    """Find the inputs that are of no use but as ``dtype``, and so can be stored as that."""
    cast = {n.inputs[0] for n in graph.nodes if n.op is find("amp_cast") and n.attrs["dtype"] is dtype}
    return [node for node in graph.inputs if Entry(node) in cast and graph.uses[Entry(node)] == 1]
