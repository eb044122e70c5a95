"""An MXNet checkpoint. Where an operator is unsupported, the rest of the graph can still be described."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor

from mixtape.compile.program import Program
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.rules import is_known
from mixtape.export import onnx
from mixtape.formats import files, params, symbol_json
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node, walk
from mixtape_cli.model import Hint, Inputs, Layer, Model
from mxnet._dialect import CHOICES

_WEIGHT_NAME = re.compile(r"(^|[_.])(weight|bias|gamma|beta|parameters|rnn_param|(moving|running)_(mean|var))$")


def load_weights(path: Path) -> dict[str, Tensor]:
    """Read arrays under their names in the graph, or under their positions if they have none."""
    tensors, names = params.load(path)
    names = names or list(map(str, range(len(tensors))))
    return {name.removeprefix("arg:").removeprefix("aux:"): tensor for name, tensor in zip(names, tensors)}


class MXNetModel(Model):
    """A ``-symbol.json`` file with its ``.params``. The variables in ``named`` are inputs, whatever they look like."""

    framework = "MXNet"

    def __init__(self, graph_file: Path, weights_file: Path | None, named: Collection[str]) -> None:
        super().__init__(graph_file, weights_file)
        self._content = files.read(graph_file)
        self.graph, self._records = symbol_json.salvage(self._content, str(graph_file), CHOICES)
        for record in self._records:
            if record.problem:
                self.unsupported.setdefault(record.problem, []).append(record.name)
        # With a layer cut out, what leads up to it is no longer among the graph's nodes.
        self._whole = Graph(entry for record in self._records for entry in record.outputs)
        stand_ins = {entry.node for record in self._records if record.problem for entry in record.outputs}
        self._variables = [node for node in self._whole.inputs if node not in stand_ins]
        stored = load_weights(weights_file) if weights_file else {}
        self.weights = {name: tensor for name, tensor in stored.items() if name not in named}

        def is_weight(node: Node) -> bool:
            looks_so = node in self._whole.aux or "__lr_mult__" in node.notes or _WEIGHT_NAME.search(node.name)
            return node.name in self.weights or (node.name not in (*named, "data") and bool(looks_so))

        self._weights = set(filter(is_weight, self._variables))
        needed = onnx.needed_inputs(self.graph)
        if self.unsupported:
            needed = [node for node in self._variables if not node.name.endswith("label")]
        self._inputs = [node for node in needed if node not in self._weights]
        self.input_names = list(dict.fromkeys(node.name for node in self._inputs))
        self.missing_weights = [n.name for n in needed if n in self._weights and n.name not in self.weights]
        self.takes_images = any(
            record.op == "Convolution" or (record.op == "Flatten" and record.inputs[0].node in self._inputs)
            for record in self._records
        )
        self.batch_axes = onnx.batch_axes(self.graph)

    def text(self) -> str:
        return self._content.decode("utf-8-sig")

    def first_weights(self) -> Sequence[Shape]:
        shapes = self._weight_shapes()
        return [shape for node in self._variables if node in self._weights and (shape := shapes.get(Entry(node)))]

    def _weight_shapes(self) -> dict[Entry, Shape]:
        declared = {Entry(node): shape for node in self._weights if is_known(shape := infer.declared_shape(node))}
        return declared | {Entry(n): tuple(self.weights[n.name].shape) for n in self._weights if n.name in self.weights}

    def hint(self, name: str) -> Hint:
        node, bounds = next(node for node in self._inputs if node.name == name), None
        for user in self._whole.nodes:
            roles = user.op.input_names(user.attrs, len(user.inputs)) if user.op else ()
            for role, entry in zip(roles, user.inputs):
                is_index = role == "data" and "input_dim" in user.attrs
                if (is_index or role.endswith("length")) and node in walk([entry], self._has_no_weights):
                    bounds = (0, user.attrs["input_dim"]) if is_index else bounds or (1, 2)
        stored = {Entry(n): self.weights[n.name].dtype for n in self._weights if n.name in self.weights}
        dtype, shape = infer.declared_type(node), infer.declared_shape(node)
        with suppress(MXNetError):
            dtype = dtype or infer.infer_types(self._whole, stored).get(Entry(node))
        shape = shape and (max(shape[0], 1), *shape[1:])
        return Hint(shape if is_known(shape) else None, dtype or torch.float32, bounds)

    def _has_no_weights(self, node: Node) -> bool:
        return self._weights.isdisjoint(entry.node for entry in node.inputs)

    def _shapes(self, inputs: Inputs) -> dict[Entry, Shape]:
        fed = {Entry(node): inputs[node.name] for node in self._inputs if node.name in inputs}
        shapes = self._weight_shapes() | {entry: each.shape for entry, each in fed.items()}
        return infer.infer_shapes(self._whole, shapes, {entry: each.dtype for entry, each in fed.items()}, guess=True)

    def complete(self, inputs: Inputs) -> dict[str, Shape]:
        shapes = self._shapes(inputs)
        if unknown := [node.name for node in self._inputs if not is_known(shapes.get(Entry(node)))]:
            raise MXValueError(f"the shape of {unknown[0]} is unknown")
        return {node.name: shapes[Entry(node)] for node in self._inputs}

    def layers(self, inputs: Inputs) -> list[Layer]:
        found = self._shapes(inputs) if inputs else self._weight_shapes()
        shapes = {entry: shape for entry, shape in found.items() if is_known(shape)}
        places: dict[Node, int | str] = {node: node.name for node in self._inputs}
        layers: list[Layer] = []
        for name, op, sources, outputs, _ in self._records:
            if op != "null":
                reads = [places[entry.node] for entry in sources if entry.node in places]
                weights = {e.node.name: shapes.get(e) for e in sources if e.node in self._weights}
                places |= {entry.node: len(layers) for entry in outputs}
                layers.append(Layer(name, op, reads, list(map(shapes.get, outputs)), weights))
        return layers

    def run(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        values = {**weights, **feed}
        shapes = self._shapes({name: onnx.Input(tuple(x.shape), x.dtype) for name, x in feed.items()})
        tensors = [  # what has no value is a label
            values[node.name] if node.name in values else torch.zeros(shapes.get(Entry(node), (1,)))
            for node in self.graph.inputs
        ]
        return Program(self.graph).run(tensors, torch.device("cpu"))

    def to_onnx(self, inputs: Inputs) -> bytes:
        first = {node.name: node for node in reversed(self._inputs)}  # variables of one name are one input
        graph = self.graph.substitute({n: Entry(first[n.name]) for n in self._inputs if first[n.name] is not n})
        weights = {node: self.weights[node.name] for node in graph.inputs if node.name in self.weights}
        return onnx.encode_batched(graph, {first[name]: each for name, each in inputs.items()}, weights)
