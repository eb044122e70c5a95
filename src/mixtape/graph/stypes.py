"""The storage types of a graph's values and gradients, for allocating an executor's arrays ahead of any pass."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Shape
from mixtape.graph.ir import Entry, Graph, Node

_CPU = torch.device("cpu")


def _result_stype(node: Node, stypes: Sequence[str], shapes: Mapping[Entry, Shape]) -> str:
    """Ask the sparse kernel, on inputs that store nothing."""
    op = node.op
    if op is None or op.writes or op.calls_python:
        return "default"
    if node.has("makes_sparse"):
        return node.attrs.get("stype") or node.attrs.get("forward_stype") or "default"
    if op.sparse_kernel and set(stypes) - {"default"}:
        # Whatever is wrong here, a forward pass will explain.
        with suppress(KeyError, RuntimeError, ValueError, IndexError):
            inputs = [
                torch.zeros(()).expand(shapes[entry])
                if stype == "default"
                else storage.zeros(stype, shapes[entry], torch.float32, _CPU)
                for entry, stype in zip(node.inputs, stypes)
            ]
            result = op.sparse_kernel(*op.arrange(inputs, node.attrs), **node.attrs)
            return storage.stype_of(result) if isinstance(result, Tensor) else "default"
    return "default"


def value_stypes(graph: Graph, given: Mapping[Node, str], shapes: Mapping[Entry, Shape]) -> dict[Entry, str]:
    """Find every value's storage type from the inputs'."""
    known: dict[Entry, str] = {}
    for node in graph.nodes:
        stype = given.get(node) or _result_stype(node, [known[entry] for entry in node.inputs], shapes)
        known.update(dict.fromkeys(node.outputs, stype))
    return known


def gradient_stypes(graph: Graph, values: Mapping[Entry, str]) -> dict[Entry, str]:
    """Find the storage types that MXNet gives the gradients. One is sparse if every use of the value agrees on it."""
    known = {entry: values[entry] for entry in graph.outputs}
    for node in reversed(graph.nodes):
        if node.op:
            head = known.get(Entry(node), "default")
            stypes, rule = [values[entry] for entry in node.inputs], node.op.gradient_stypes
            found = stypes if node.op.calls_python else rule(node.settings, stypes, head) if rule else []
            for entry, stype in zip(node.inputs, [*found, *["default"] * len(node.inputs)]):
                known[entry] = stype if known.get(entry, stype) == stype else "default"
    return known
