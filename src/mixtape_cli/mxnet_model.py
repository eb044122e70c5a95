"""An MXNet checkpoint. Where an operator is unsupported, the rest of the graph can still be described."""

import copy
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.mode import scope
from mixtape.core.registry import find
from mixtape.core.rules import is_known
from mixtape.export import onnx
from mixtape.export.pytorch import Network
from mixtape.formats import params, safetensors, symbol_json
from mixtape.formats.symbol_json import Record
from mixtape.graph import infer
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Entry, Graph, Node, variable, walk
from mixtape_cli import gates
from mixtape_cli.model import Hint, Inputs, Layer, Model, graph_text
from mixtape_cli.prediction import Flow, Prediction
from mxnet._dialect import CHOICES

_GLUON_CONSTANT = re.compile(r"\W*constant_", re.IGNORECASE)
_WEIGHT_NAME = re.compile(r"(^|[_.])(weight|bias|gamma|beta|parameters|rnn_param|(moving|running)_(mean|var))$")


def load_weights(path: Path) -> dict[str, Tensor]:
    """Read arrays under their names in the graph, or under their positions if they have none."""
    if safetensors.is_one(path):
        return safetensors.load(path)
    tensors, names = params.load(path)
    names = names or list(map(str, range(len(tensors))))
    return {name.removeprefix("arg:").removeprefix("aux:"): tensor for name, tensor in zip(names, tensors)}


def _served_shapes(graph_file: Path) -> dict[str, Shape]:
    """Read the inputs' shapes from the ``PREFIX-shapes.json`` that SageMaker saves, if there is a good one."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        listed = json.loads(graph_file.with_name(graph_file.name.replace("-symbol.", "-shapes.")).read_bytes())
        return {each["name"]: tuple(map(int, each["shape"])) for each in listed}
    return {}


def _without_targets(node: Node, inputs: list[Entry]) -> list[Entry] | None:
    """Give an output layer a plain label, where training computed one."""
    if not node.has("loss") or all(entry.node.op is None for entry in inputs[1:]):
        return None
    return node.with_inputs([inputs[0], *[variable(f"{node.name}_label") for _ in inputs[1:]]]).outputs


def _is_draw(node: Node) -> bool:
    """Dropout draws only in training, or else has no form in ONNX."""
    return node.op is not None and node.op.options.get("random") is True and node.op.name != "Dropout"


def _ones_for_draws(node: Node, inputs: list[Entry]) -> list[Entry] | None:
    if not _is_draw(node):
        return None
    return [Entry(Node(find("ones_like"), node.name, [drawn])) for drawn in node.with_inputs(inputs).outputs]


def _problems(records: Iterable[Record]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for record in records:
        if record.problem:
            found.setdefault(record.problem, []).append(record.name)
    return found


class MXNetModel(Model):
    """A ``-symbol.json`` file with its ``.params``, or a graph and weights that are ``loaded`` already.

    The variables in ``named`` are inputs, whatever they look like. ``graph`` gives the ``outputs``, which by default
    are the predictions.
    """

    framework = "MXNet"

    def __init__(
        self,
        graph_file: Path,
        weights_file: Path | None,
        named: Collection[str],
        outputs: Sequence[str] = (),
        loaded: tuple[Graph, Mapping[str, Tensor]] | None = None,
    ) -> None:
        super().__init__(graph_file, weights_file)
        if loaded:
            (saved, arrays), self._content, self._served = loaded, b"", {}
            nodes = saved.schedule
            self.records = [Record(n.name, n.op.name if n.op else "null", list(n.inputs), n.outputs) for n in nodes]
        else:
            self._content, self._served = graph_text(graph_file), _served_shapes(graph_file)
            saved, self.records = symbol_json.salvage(self._content, str(graph_file), CHOICES)
            arrays = load_weights(weights_file) if weights_file else {}
        # With a layer cut out, what leads up to it is no longer among the graph's nodes.
        self._whole = Graph(entry for record in self.records for entry in record.outputs)
        stand_ins = {entry.node for record in self.records if record.problem for entry in record.outputs}
        self._variables = [node for node in self._whole.inputs if node not in stand_ins]
        self.weights = {name: tensor for name, tensor in arrays.items() if name not in named}
        self.joined = gates.joined(self._whole, self.weights)

        def is_weight(node: Node) -> bool:
            looks_so = node in self._whole.aux or "__lr_mult__" in node.notes or _WEIGHT_NAME.search(node.name)
            return node.name in self.weights or (node.name not in (*named, "data") and bool(looks_so))

        self._weights = set(filter(is_weight, self._variables))
        flow = Flow(self.records, self._weights)
        chosen = [entry for name in outputs for entry in flow.named(name)]
        wanted = Prediction(chosen, flow.layers(chosen), []) if chosen else flow.prediction(saved.outputs, named)
        self.prediction = wanted
        self.graph = Graph(wanted.outputs).rewrite(_without_targets)
        self.unsupported, self.obstacles = _problems(self.records), _problems(wanted.layers)
        self._needed = self._whole if self.obstacles else self.graph
        if wanted.labels:
            self.note_labels([node.name for node in wanted.labels], [x.node.name for x in wanted.outputs])
        read = flow.variables(wanted.outputs)
        needed = [node for node in (self._variables if self.obstacles else self.graph.inputs) if node in read]
        self._inputs = [node for node in needed if node not in self._weights]
        self.input_names = list(dict.fromkeys(node.name for node in self._inputs))
        if all(re.fullmatch(r"data\d+", name) for name in self.input_names):  # as ``export`` numbers them
            self.input_names.sort(key=lambda name: int(name[4:]))
        self.missing_weights = [n.name for n in needed if n in self._weights and n.name not in self.weights]
        self.takes_images = any(
            record.op == "Convolution" or (record.op == "Flatten" and record.inputs[0].node in self._inputs)
            for record in self.records
        )
        self.batch_axes = onnx.batch_axes(self.graph)

    def text(self) -> str:
        return self._content.decode("utf-8-sig") if self._content else symbol_json.dumps(self.graph)

    def prediction_text(self) -> str:
        return symbol_json.dumps(self.graph)

    def first_weights(self) -> Sequence[Shape]:
        shapes = self._weight_shapes()
        return [shape for node in self._variables if node in self._weights and (shape := shapes.get(Entry(node)))]

    def counts(self) -> list[int]:
        named = [
            node.attrs.get(key, ()) for node in self._needed.nodes for key in ("num_outputs", "shape", "target_shape")
        ]
        return list(dict.fromkeys(n for x in named for n in (x if isinstance(x, tuple) else [x]) if n and n > 1))

    def _weight_shapes(self) -> dict[Entry, Shape]:
        declared = {Entry(node): shape for node in self._weights if is_known(shape := infer.declared_shape(node))}
        return declared | {Entry(n): tuple(self.weights[n.name].shape) for n in self._weights if n.name in self.weights}

    def hint(self, name: str) -> Hint:
        node, bounds = next(node for node in self._inputs if node.name == name), None
        for user in self._needed.nodes:
            roles = user.op.input_names(user.attrs, len(user.inputs)) if user.op else ()
            for role, entry in zip(roles, user.inputs):
                is_index = role == "data" and "input_dim" in user.attrs
                if (is_index or role.endswith("length")) and node in walk([entry], self._has_no_weights):
                    bounds = (0, user.attrs["input_dim"]) if is_index else bounds or (1, 2)
        types = {Entry(n): self.weights[n.name].dtype for n in self._weights if n.name in self.weights}
        dtype, shape = infer.declared_type(node), self._served.get(name) or infer.declared_shape(node)
        with suppress(MXNetError):
            dtype = dtype or infer.infer_types(self._whole, types).get(Entry(node))
        shape = shape and (max(shape[0], 1), *shape[1:])
        return Hint(shape if is_known(shape) else None, dtype or torch.float32, bounds)

    def _has_no_weights(self, node: Node) -> bool:
        return self._weights.isdisjoint(entry.node for entry in node.inputs)

    def _shapes(self, inputs: Inputs, graph: Graph) -> dict[Entry, Shape]:
        fed = {Entry(node): inputs[node.name] for node in self._inputs if node.name in inputs}
        shapes = self._weight_shapes() | {entry: each.shape for entry, each in fed.items()}
        return infer.infer_shapes(graph, shapes, {entry: each.dtype for entry, each in fed.items()}, guess=True)

    def complete(self, inputs: Inputs) -> dict[str, Shape]:
        shapes = self._shapes(inputs, self._needed)
        if unknown := [node.name for node in self._inputs if not is_known(shapes.get(Entry(node)))]:
            raise MXValueError(f"the shape of {unknown[0]} is unknown")
        return {node.name: shapes[Entry(node)] for node in self._inputs}

    def layers(self, inputs: Inputs) -> list[Layer]:
        found = self._shapes(inputs, self._whole) if inputs else self._weight_shapes()
        shapes = {entry: shape for entry, shape in found.items() if is_known(shape)}
        places: dict[Node, int | str] = {node: node.name for node in self._inputs}
        layers: list[Layer] = []
        for name, op, sources, outputs, _ in self.records:
            if op != "null":
                reads = [places[entry.node] for entry in sources if entry.node in places]
                weights = {e.node.name: shapes.get(e) for e in sources if e.node in self._weights}
                places |= {entry.node: len(layers) for entry in outputs}
                layers.append(Layer(name, op, reads, list(map(shapes.get, outputs)), weights))
        return layers

    def run(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        values = {**weights, **feed}
        shapes = self._shapes({name: onnx.Input(tuple(x.shape), x.dtype) for name, x in feed.items()}, self.graph)
        tensors = [  # what has no value is a label
            values[node.name] if node.name in values else torch.zeros(shapes.get(Entry(node), (1,)))
            for node in self.graph.inputs
        ]
        with scope(recording=False, training=False):
            return evaluate(infer.close_shapes(self.graph, tensors), tensors, torch.device("cpu"))

    def _merged(self) -> tuple[Graph, dict[str, Node], dict[Node, Tensor]]:
        """Return the graph with one variable for each name, those variables, and the weights."""
        first = {node.name: node for node in reversed(self.graph.inputs)}
        graph = self.graph.substitute({n: Entry(first[n.name]) for n in self.graph.inputs if first[n.name] is not n})
        return graph, first, {node: self.weights[node.name] for node in graph.inputs if node.name in self.weights}

    def to_onnx(self, inputs: Inputs, opset: int | None = None) -> bytes:
        graph, nodes, weights = self._merged()
        return onnx.encode_batched(graph, {nodes[name]: each for name, each in inputs.items()}, weights, opset=opset)

    def network(self, inputs: Mapping[str, onnx.Input | None]) -> Network:
        graph, nodes, weights = self._merged()
        fed = {nodes.get(name) or variable(name).node: x and (x.shape, x.dtype) for name, x in inputs.items()}
        constants = [node for node in weights if _GLUON_CONSTANT.match(node.notes.get("__init__", ""))]
        return Network(graph, fed, {node: x.to_dense() for node, x in weights.items()}, constants)

    def without_draws(self) -> Model:
        if not any(map(_is_draw, self.graph.nodes)):
            return self
        quiet = copy.copy(self)
        quiet.graph = self.graph.rewrite(_ones_for_draws)
        return quiet

    def shared_weights(self) -> set[str]:
        graph, _, weights = self._merged()
        return {node.name for node in weights if graph.uses[Entry(node)] > 1}
