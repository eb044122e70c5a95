"""An MXNet checkpoint, layer by layer. The original reads the user's own text of each node, and the user's weights."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NotRequired, TypedDict

import torch
from torch import Tensor

from mixtape.core.mode import scope
from mixtape.export.translation import read_by
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape_cli.mxnet_model import MXNetModel
from mixtape_cli.parity.plan import Job, Plan, Step


class _Node(TypedDict):
    op: str
    name: str
    inputs: list[list[int]]


class _File(TypedDict):
    nodes: list[_Node]
    arg_nodes: list[int]
    heads: list[list[int]]
    attrs: NotRequired[object]


def _run(node: Node, is_numpy: bool, inputs: Sequence[Tensor], theirs: Sequence[Tensor | None]) -> list[Tensor]:
    assert node.op is not None
    tensors, changes = list(inputs), {}
    if len(tensors) < len(node.inputs):  # an output layer, whose label plays no part
        shapes = node.op.infer_shapes([tuple(tensors[0].shape), None], [None], node.attrs)[0]
        tensors.append(tensors[0].new_zeros(shapes[1] or (1,)))
    if node.has_open_shape and theirs[0] is not None:  # which only the whole graph settles
        changes["shape"] = tuple(theirs[0].shape)
    variables = [variable(entry.name) for entry in node.inputs]
    graph = Graph(node.with_inputs(variables, **changes).outputs, [entry.node for entry in variables])
    with scope(recording=False, training=False, np_shape=is_numpy):
        return evaluate(graph, tensors, torch.device("cpu"))


def _showing_every_layer(document: _File, layers: Mapping[int, Node]) -> _File:
    """Keep some of a file's layers, by their numbers, and make all their results outputs."""
    nodes: list[_Node] = []
    numbers: dict[int, int] = {}
    heads, version = [], document["heads"][0][2:]  # which the oldest files do not have

    def renumbered(number: int, *rest: int) -> list[int]:
        if number not in numbers:
            numbers[number] = len(nodes)
            nodes.append(document["nodes"][number])
        return [numbers[number], *rest]

    for number, layer in layers.items():
        node = document["nodes"][number]
        inputs = [renumbered(*each) for each in node["inputs"][: len(read_by(layer))]]
        if len(inputs) < len(node["inputs"]):
            inputs.append([len(nodes), 0, *version])
            nodes.append({"op": "null", "name": f"{layer.name}_unused_label", "inputs": []})
        node["inputs"] = inputs
        heads += [renumbered(number, slot, *version) for slot in range(len(layer.outputs))]
    variables = [number for number, node in enumerate(nodes) if node["op"] == "null"]
    kept: _File = {"nodes": nodes, "arg_nodes": variables, "heads": heads}
    return {**kept, "attrs": document["attrs"]} if "attrs" in document else kept


def plan(model: MXNetModel, feed: Mapping[str, Tensor]) -> Plan:
    """Lay out the layers that the model's outputs need."""
    needed = {record.outputs[0].node for record in model.prediction.layers}
    numbered = ((number, record.outputs[0].node) for number, record in enumerate(model.records))
    layers = {number: node for number, node in numbered if node in needed}
    keys = {entry: f"{number}_{entry.slot}" for number, node in layers.items() for entry in node.outputs}
    is_numpy = any(model.records[number].op.startswith("_np") for number in layers)

    def key(entry: Entry) -> str:
        return keys.get(entry) or f"given {entry.name}"

    steps = []
    for number, node in layers.items():
        reads = list(map(key, read_by(node)))
        run = partial(_run, node, is_numpy)
        steps.append(Step(node.name, model.records[number].op, reads, list(map(key, node.outputs)), run))
    # MXNet's reader knows no \u escapes.
    graph = json.dumps(_showing_every_layer(json.loads(model.text(), strict=False), layers), ensure_ascii=False)
    job: Job = {
        "weights": str(model.weights_file or ""),
        "numpy": is_numpy,
        "results": list(keys.values()),
    }
    given = {f"given {name}": x for name, x in {**model.weights, **feed}.items()}
    outputs = {key(entry): entry.name for entry in model.prediction.outputs}
    return Plan(steps, given, outputs, {"graph.json": graph.encode()}, job, {**model.joined, **feed})
