"""The storage types of a graph's values and gradients, for allocating an executor's arrays ahead of any pass."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Shape
from mixtape.graph.ir import Entry, Graph, Node

_CPU = torch.device("cpu")
# Their gradient has the storage type of the result's gradient, if the inputs have that too.
_PASS_ON = {"_copy", "abs", "add_n", "elemwise_add", "elemwise_sub", "negative", "relu", "sign", "square"}
_PASS_ON |= {"_div_scalar", "_minus_scalar", "_mul_scalar", "_plus_scalar"}


def _result_stype(node: Node, stypes: Sequence[str], shapes: Mapping[Entry, Shape]) -> str:
    """Ask the sparse kernel, on inputs that store nothing."""
    op = node.op
    if op is None or op.writes or op.options.get("calls_python"):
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


def _input_gradients(node: Node, stypes: Sequence[str], head: str) -> Sequence[str]:
    assert node.op is not None
    name, attrs = node.op.name, node.attrs
    if node.op.options.get("calls_python") or (name in _PASS_ON and set(stypes) == {head}):
        return stypes
    if name in ("cast_storage", "where"):
        return [head] if name == "cast_storage" else stypes[:1]
    if name in ("_square_sum", "_sparse_retain") and stypes[0] == "row_sparse":
        return ["row_sparse"]
    plain_product = name == "dot" and not (attrs.get("transpose_a") or attrs.get("transpose_b") or head == "csr")
    if (plain_product and stypes[0] == "csr") or attrs.get("sparse_grad") or "SparseEmbedding" in name:
        return ["default", "row_sparse"]
    return []


def gradient_stypes(graph: Graph, values: Mapping[Entry, str]) -> dict[Entry, str]:
    """Find the storage types that MXNet gives the gradients. One is sparse if every use of the value agrees on it."""
    known = {entry: values[entry] for entry in graph.outputs}
    for node in reversed(graph.nodes):
        if node.op:
            head = known.get(Entry(node), "default")
            found = _input_gradients(node, [values[entry] for entry in node.inputs], head)
            for entry, stype in zip(node.inputs, [*found, *["default"] * len(node.inputs)]):
                known[entry] = stype if known.get(entry, stype) == stype else "default"
    return known
