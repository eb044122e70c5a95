"""A Caffe2 predict net with its init net. Operators with effects of their own, such as Python and Save, never run."""

import copy
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from google.protobuf import text_format
from torch import Tensor

from caffe2._base import protos
from caffe2._compose import ssa
from caffe2._ops import DEFINITIONS
from caffe2._ops.symbols import Symbol, UnknownType
from caffe2._runtime.exporting import for_onnx, graph_of
from caffe2._runtime.lowering import Lowering, apply
from caffe2._runtime.operators import Operation
from caffe2._runtime.whole import NETS, WholeLowering, declare_blobs, follow
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.export import onnx
from mixtape.export.pytorch import Network, NoTranslation
from mixtape.formats import files, safetensors
from mixtape_cli.model import Hint, Inputs, Layer, Model, graph_text
from mixtape_cli.prediction import no_such_output

_STYLIZER = "PackedInt8BGRANHWCToNCHWCStylizerPreprocess"
_LOOKUPS = ("Gather", "SparseLengths")
_RECURRENT = "RecurrentNetwork"
# Each compares a prediction, its first input, with a label.
_LOSSES = """Accuracy CrossEntropy LabelCrossEntropy MultiClassAccuracy SigmoidCrossEntropyWithLogits SoftmaxWithLoss
    SpatialSoftmaxWithLoss WeightedSigmoidCrossEntropyWithLogits""".split()  # noqa: SIM905
_WEIGHTED = ("Conv", "FC", "SpatialBN", "InstanceNorm", "GroupNorm", "LayerNorm", "PRelu", "AffineChannel", _STYLIZER)


def read_net(path: Path) -> NetDef:
    """Read a net, binary or in text."""
    content = graph_text(path)
    if cause := files.impostor(content):
        raise MXNetError(f"cannot read {path}: {cause}")
    if path.suffix.lower() == ".pb":
        net = protos.parse(NetDef, content, str(path))
    else:
        try:
            net = text_format.Parse(content.decode("utf-8-sig"), NetDef())
        except (text_format.ParseError, UnicodeDecodeError) as error:
            raise MXNetError(f"cannot read {path} as a Caffe2 net in UTF-8 text: {error}") from None
    if not net.op:
        raise MXNetError(f"cannot read {path}: it is not a Caffe2 net, or has no operators")
    return net


def _cut(net: NetDef, outputs: Sequence[str]) -> NetDef:
    """Keep the operators that some blobs need. An operator's name stands for its first result."""
    steps, versions = ssa.get_ssa(net)
    known = {op.name: op.output[0] for op in net.op if op.name and op.output}
    known |= {name: name for op in net.op for name in op.output}
    for name in (name for name in outputs if name not in known):
        raise no_such_output(name, known)
    blobs = [known[name] for name in outputs]
    ops = [net.op[at] for at in ssa.get_op_ids_in_path(steps, versions, [], blobs)]
    return NetDef(name=net.name, op=ops, external_output=blobs)


def _without_labels(net: NetDef, given: Collection[str]) -> tuple[list[str], list[str]]:
    """Find the labels that a net is fed, and the blobs at which its prediction then ends."""
    steps = ssa.get_ssa(net)[0]
    fed = ssa.get_undefined_blobs(steps).difference(given)
    labels = list(dict.fromkeys(name for op in net.op if op.type in _LOSSES for name in op.input[1:2] if name in fed))
    tainted, compared = set(labels), []
    for op in (op for op in net.op if not tainted.isdisjoint(op.input)):
        compared += [name for name in op.input[:1] if op.type in _LOSSES and name not in tainted]
        tainted.update(op.output)
    return labels, list(dict.fromkeys([*[name for name in net.external_output if name not in tainted], *compared]))


def _problem(op: OperatorDef) -> str | None:
    if op.type not in DEFINITIONS:
        return op.type
    if op.type.startswith("Int8Given"):
        return f"{op.type}: quantized weights are exported by caffe2.python.onnx.frontend, and not from here"
    try:
        if not (op.type.startswith("GivenTensor") or DEFINITIONS[op.type].options.get("binds")):
            Operation(op)
    except MXNetError as error:
        return f"{op.type}: {str(error).partition('): ')[2]}"
    return None


def run_operators(ops: Sequence[OperatorDef], given: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Run operators on the CPU, one by one, and return the tensors. Those on objects, such as a mutex, are left out."""
    values = dict(given)
    _run_on(ops, values)
    return {name: value for name, value in values.items() if isinstance(value, Tensor)}


def _run_on(ops: Sequence[OperatorDef], values: dict[str, Tensor]) -> None:
    for op in ops:
        try:
            if follow(op, values, _run_on):
                continue
        except UnknownType as part:
            raise MXNetError(f"{op.type} with {part} is not run from the command line") from None
        operation = Operation(op)
        if missing := [name for name in op.input if name not in values]:
            raise MXNetError(f"{operation.label}: Encountered a non-existing input blob: {missing[0]}")
        try:
            values.update(zip(op.output, apply(operation, [values[name] for name in op.input])))
        except UnknownType:
            if not operation.options.get("stateful"):
                raise MXNetError(f"the operator {op.type} is not run from the command line") from None


class Caffe2Model(Model):
    """The two nets. The blobs in ``named`` are inputs, even if the init net fills them.

    It ends at the blobs in ``outputs``, if there are any. A net that is ``loaded`` is its text, with the weights.
    """

    framework = "Caffe2"

    def __init__(
        self,
        graph_file: Path,
        weights_file: Path | None,
        named: Collection[str],
        outputs: Sequence[str] = (),
        loaded: tuple[str, Mapping[str, Tensor]] | None = None,
    ) -> None:
        super().__init__(graph_file, weights_file)
        net, arrays = (text_format.Parse(loaded[0], NetDef()), loaded[1]) if loaded else (read_net(graph_file), None)
        if weights_file and safetensors.is_one(weights_file):
            arrays = safetensors.load(weights_file)
        fills = list(read_net(weights_file).op) if weights_file and arrays is None else []
        declare_blobs(net, [*(arrays or ()), *[name for op in fills for name in op.output]])
        labels, predictions = _without_labels(net, named)
        if labels and predictions and not outputs:
            self.note_labels(labels, outputs := predictions)
        self._net = _cut(net, outputs) if outputs else net
        inner = [each for outer in self._net.op for each in protos.nested(outer)]
        # These blobs hold the workspaces of inner nets, and no arrays.
        self.scopes = {name for op in inner if op.type in ("CreateScope", _RECURRENT) for name in op.output[-1:]}
        self._lengths = {name for op in inner if op.type in ("LSTMUnit", "GRUUnit") for name in op.input[-2:-1]}
        self._is_recurrent = any(op.type == _RECURRENT for op in self._net.op)
        self.batch_axes = (0, 1) if self._is_recurrent else (0,)
        for op in (*fills, *inner):
            if problem := _problem(op):
                self.unsupported.setdefault(problem, []).append(next(iter(op.output), op.type))
        filled = dict(sorted(run_operators([op for op in fills if not _problem(op)], arrays or {}).items()))

        self._ssa, self._versions = ssa.get_ssa(self._net)
        self._first_use: dict[str, tuple[OperatorDef, int]] = {}
        for op, (reads, _) in zip(self._net.op, self._ssa):
            for position, (name, version) in enumerate(reads):
                if not version:
                    self._first_use.setdefault(name, (op, position))
        data = [name for name in self._first_use if name in named or not self._is_weight(name)]
        # An exporter gives each input a placeholder in the init net.
        placeholders = {op.output[0] for op in fills if op.type == "ConstantFill" and op.output}
        self.input_names = [name for name in data if name in named or name not in filled]
        self.input_names = self.input_names or [name for name in data if name in placeholders] or data[:1]
        self.weights = {name: tensor for name, tensor in filled.items() if name not in self.input_names}
        self.missing_weights = [name for name in self._first_use if name not in (*self.input_names, *filled)]
        self.takes_images = any(op.type.startswith("Conv") for op in self._net.op)
        self._filled = {name: tuple(filled[name].shape) for name in self.input_names if name in filled}

    def _is_weight(self, name: str) -> bool:
        op, position = self._first_use[name]
        return not position if op.type.startswith(_LOOKUPS) else position > 0 and op.type.startswith(_WEIGHTED)

    def outputs(self) -> list[str]:
        """The declared outputs, or else each first result that nothing reads."""
        unread: dict[str, None] = {}
        for op in self._net.op:
            unread = {name: None for name in unread if name not in op.input} | dict.fromkeys(op.output[:1])
        return [name for name in self._net.external_output if name not in self.scopes] or [
            name for name in unread if name not in self.scopes
        ]

    def needed(self) -> list[OperatorDef]:
        """The operators that the outputs depend on."""
        outputs = self._versions.keys() & self.outputs()
        return [self._net.op[at] for at in ssa.get_op_ids_in_path(self._ssa, self._versions, [], outputs)]

    def text(self) -> str:
        return text_format.MessageToString(self._net)

    def first_weights(self) -> Sequence[Shape]:
        return [tuple(self.weights[name].shape) for name in self._first_use if name in self.weights]

    def hint(self, name: str) -> Hint:
        op, position = self._first_use[name]
        shape = self._filled[name] if len(self._filled.get(name, ())) > 1 else None
        if op.type in NETS and not position:
            return Hint((1,), torch.bool)
        if name in self._lengths:
            return Hint(shape, torch.int32, (1, 3))
        if op.type.startswith(_LOOKUPS) and position and op.input[0] in self.weights:
            is_length = op.type != "Gather" and position == len(op.input) - 1
            if "Weighted" not in op.type or position > 1:
                return Hint(shape, torch.int32, (1, 2) if is_length else (0, len(self.weights[op.input[0]])))
        return Hint(shape, torch.uint8 if op.type == _STYLIZER else torch.float32)

    def _lowering(self, inputs: Inputs, kind: type[Lowering] = Lowering) -> Lowering:
        lowering = kind()
        lowering.values.update(self.weights)
        lowering.values.update({name: lowering.input(name, x.dtype, x.shape, x.free) for name, x in inputs.items()})
        return lowering

    def _shapes(self, inputs: Inputs) -> list[list[Shape | None]]:
        """List the shapes of each operator's results."""
        fixed, shapes = {name: each._replace(free=()) for name, each in inputs.items()}, []
        lowering = self._lowering(fixed, WholeLowering if self._is_recurrent else Lowering)
        for op in self._net.op:
            found: list[Shape | None] = [None] * len(op.output)
            with suppress(MXNetError if _problem(op) else UnknownType):
                results: Sequence[object] = lowering.attempt(op)[: len(found)] or [
                    lowering.values.get(x) for x in op.output
                ]
                found[: len(results)] = [tuple(x.shape) if isinstance(x, Tensor | Symbol) else None for x in results]
            shapes.append(found)
        return shapes

    def complete(self, inputs: Inputs) -> dict[str, Shape]:
        if unknown := [name for name in self.input_names if name not in inputs]:
            raise MXValueError(f"the shape of {unknown[0]} is unknown")
        self._shapes(inputs)
        return {name: each.shape for name, each in inputs.items()}

    def layers(self, inputs: Inputs) -> list[Layer]:
        places: dict[str, int | str] = {name: name for name in self.input_names}
        sizes = {name: tuple(weight.shape) for name, weight in self.weights.items()}
        layers: list[Layer] = []
        for op, shapes in zip(self._net.op, self._shapes(inputs)):
            weights = {name: sizes.get(name) for name in op.input if name not in places}
            reads = [places[name] for name in op.input if name in places]
            places |= dict.fromkeys(op.output, len(layers))
            layers.append(Layer(op.name or next(iter(op.output), op.type), op.type, reads, shapes, weights))
        return layers

    def run(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        values = run_operators(self.needed(), {**weights, **feed})
        return [values[name] for name in self.outputs()]

    def to_onnx(self, inputs: Inputs, opset: int | None = None) -> bytes:
        return onnx.encode_batched(
            *for_onnx(self.needed(), inputs, self.weights, self.outputs(), self.batch_axes), opset=opset
        )

    def network(self, inputs: Mapping[str, onnx.Input | None]) -> Network:
        if unknown := [name for name, each in inputs.items() if each is None]:
            raise MXValueError(f"no common shape fits the input {unknown[0]}; give one in input_shapes")
        known = {name: each for name, each in inputs.items() if each}
        lowering = self._lowering(known, WholeLowering)
        fed = {lowering.symbol(lowering.values[name]).entry.node: (x.shape, x.dtype) for name, x in known.items()}
        # As symbols, weights are not computed with beforehand, and so can still train.
        symbols = {name: lowering.symbol(weight, name) for name, weight in self.weights.items()}
        lowering.values.update({name: x for name, x in symbols.items() if x.is_floating_point()})
        for op in self.needed():
            read = {name: lowering.values[name] for name in op.input if name in lowering.values}
            try:
                try:
                    lowering.attempt(op)
                except UnknownType:  # one of them is a setting, such as a scale
                    settings = {x: self.weights[x] for x, value in read.items() if value is symbols.get(x)}
                    lowering.values.update({**read, **settings})
                    lowering.attempt(op)
            except UnknownType as part:
                raise NoTranslation(
                    f"there is no PyTorch source for {op.type} with {part} (at {op.output[0]})"
                ) from None
        graph, named = graph_of(lowering, self.outputs()), {x.entry.node for x in symbols.values()}
        weights = {x.entry.node: held for held, x in lowering.constants.items()}
        constants = [node for node in weights if node not in named]
        for number, node in enumerate(constants):
            node.name += str(number or "")
        return Network(graph, fed, weights, constants)

    def shared_weights(self) -> set[str]:
        reads = Counter(name for op in self._net.op for name in op.input)
        return {name for name in self.weights if reads[name] > 1}

    def without_noise(self) -> Model:
        if not any(op.type == _STYLIZER and Operation(op).attrs.get("noise_std") != 0 for op in self._net.op):
            return self
        quiet = copy.copy(self)
        quiet._net = copy.deepcopy(self._net)
        for op in quiet._net.op:
            if op.type == _STYLIZER:
                noise = next((argument for argument in op.arg if argument.name == "noise_std"), None)
                (noise or op.arg.add(name="noise_std")).f = 0
        return quiet
