"""A Caffe2 predict net with its init net. Operators with effects of their own, such as Python and Save, never run."""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from google.protobuf import text_format
from torch import Tensor

from caffe2._ops import DEFINITIONS
from caffe2._runtime import protos
from caffe2._runtime.operators import bind
from caffe2._runtime.workspace import Workspace
from caffe2.proto import caffe2_pb2
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import files
from mixtape_cli import caffe2_onnx
from mixtape_cli.model import Hint, Inputs, Layer, Model

_STYLIZER = "PackedInt8BGRANHWCToNCHWCStylizerPreprocess"
_LOOKUPS = ("Gather", "SparseLengths")
_WEIGHTED = ("Conv", "FC", "SpatialBN", "InstanceNorm", "GroupNorm", "LayerNorm", "PRelu", "AffineChannel", _STYLIZER)


def _read(path: Path) -> Any:
    content = files.read(path)
    if cause := files.impostor(content):
        raise MXNetError(f"cannot read {path}: {cause}")
    if path.suffix.lower() == ".pb":
        net = protos.parse(caffe2_pb2.NetDef, content, str(path))
    else:
        try:
            net = text_format.Parse(content.decode("utf-8-sig"), caffe2_pb2.NetDef())
        except (text_format.ParseError, UnicodeDecodeError) as error:
            raise MXNetError(f"cannot read {path} as a Caffe2 net in UTF-8 text: {error}") from None
    if not net.op:
        raise MXNetError(f"cannot read {path}: it is not a Caffe2 net, or has no operators")
    return net


def _nested(ops: Iterable[Any]) -> Iterator[Any]:
    for op in ops:
        yield op
        for argument in op.arg:
            for net in (argument.n, *argument.nets):
                yield from _nested(net.op)


def _has_effects(op: Any) -> bool:
    return op.type != "Alias" and (DEFINITIONS[op.type].binds or not op.output)


def _step(op: Any, workspace: Workspace) -> list[Any]:
    """Run an operator on the CPU, and return its results."""
    if op.type in DEFINITIONS and _has_effects(op):
        raise MXNetError(f"the operator {op.type} is not run from the command line")
    on_cpu = copy.copy(op) if op.HasField("device_option") else op
    on_cpu.ClearField("device_option")
    bind(on_cpu, workspace)()
    return [workspace.blob(name).value for name in op.output]


def _holding(values: Mapping[str, Tensor]) -> Workspace:
    workspace = Workspace()
    for name, value in values.items():
        workspace.create_blob(name).value = value.clone()
    return workspace


class Caffe2Model(Model):
    """The two nets. The blobs in ``named`` are inputs, even if the init net fills them."""

    framework = "Caffe2"

    def __init__(self, graph_file: Path, weights_file: Path | None, named: Collection[str]) -> None:
        super().__init__(graph_file, weights_file)
        self._net = _read(graph_file)
        fills = list(_read(weights_file).op) if weights_file else []
        for op in _nested([*fills, *self._net.op]):
            if problem := self._problem(op):
                self.unsupported.setdefault(problem, []).append(next(iter(op.output), op.type))
        workspace = Workspace()
        for op in fills:
            if not self._problem(op):
                _step(op, workspace)
        filled = {name: blob.value for name, blob in workspace.blobs.items() if isinstance(blob.value, Tensor)}

        written: set[str] = set()
        self._first_use: dict[str, tuple[Any, int]] = {}
        for op in self._net.op:
            for position, name in enumerate(op.input):
                if name not in written:
                    self._first_use.setdefault(name, (op, position))
            written.update(op.output)
        data = [name for name in self._first_use if name in named or not self._is_weight(name)]
        # An exporter gives each input a placeholder in the init net.
        placeholders = {op.output[0] for op in fills if op.type == "ConstantFill" and op.output}
        self.input_names = [name for name in data if name in named or name not in filled]
        self.input_names = self.input_names or [name for name in data if name in placeholders] or data[:1]
        self.weights = {name: tensor for name, tensor in filled.items() if name not in self.input_names}
        self.missing_weights = [name for name in self._first_use if name not in (*self.input_names, *filled)]
        self.takes_images = any(op.type.startswith("Conv") for op in self._net.op)
        self._filled = {name: tuple(filled[name].shape) for name in self.input_names if name in filled}

    @staticmethod
    def _problem(op: Any) -> str | None:
        if op.type not in DEFINITIONS:
            return op.type
        if op.type.startswith("GivenTensor") or _has_effects(op):
            return None
        try:
            caffe2_onnx.arguments(op)
        except (MXNetError, ValueError, TypeError) as error:
            return f"{op.type}: {str(error).removeprefix(f'{op.type}: ')}"
        return None

    def _is_weight(self, name: str) -> bool:
        op, position = self._first_use[name]
        return not position if op.type.startswith(_LOOKUPS) else position > 0 and op.type.startswith(_WEIGHTED)

    def _outputs(self) -> list[str]:
        """The declared outputs, or else each first result that nothing reads."""
        unread: dict[str, None] = {}
        for op in self._net.op:
            unread = {name: None for name in unread if name not in op.input} | dict.fromkeys(op.output[:1])
        return list(self._net.external_output or unread)

    def _needed(self) -> list[Any]:
        wanted, needed = set(self._outputs()), []
        for op in reversed(self._net.op):
            if wanted.intersection(op.output):
                wanted = wanted.difference(op.output).union(op.input)
                needed.append(op)
        return needed[::-1]

    def text(self) -> str:
        return text_format.MessageToString(self._net)

    def first_weights(self) -> Sequence[Shape]:
        return [tuple(self.weights[name].shape) for name in self._first_use if name in self.weights]

    def hint(self, name: str) -> Hint:
        op, position = self._first_use[name]
        shape = self._filled[name] if len(self._filled.get(name, ())) > 1 else None
        if op.type.startswith(_LOOKUPS) and position and op.input[0] in self.weights:
            is_length = op.type != "Gather" and position == len(op.input) - 1
            if "Weighted" not in op.type or position > 1:
                return Hint(shape, torch.int32, (1, 2) if is_length else (0, len(self.weights[op.input[0]])))
        return Hint(shape, torch.uint8 if op.type == _STYLIZER else torch.float32)

    def _stand_ins(self, inputs: Inputs) -> Workspace:
        workspace = _holding(self.weights)
        for name, (shape, dtype, _) in inputs.items():
            workspace.create_blob(name).value = torch.full(shape, (self.hint(name).bounds or (0,))[0], dtype=dtype)
        return workspace

    def _shapes(self, inputs: Inputs) -> Iterator[list[Shape | None]]:
        """Yield the shapes of each operator's results, by running those that can run."""
        workspace = self._stand_ins(inputs)
        for op in self._net.op:
            if all(map(workspace.has_blob, op.input)) and not self._problem(op) and not _has_effects(op):
                yield [tuple(x.shape) if isinstance(x, Tensor) else None for x in _step(op, workspace)]
            else:
                for name in op.output:
                    workspace.remove_blob(name)
                yield [None] * len(op.output)

    def complete(self, inputs: Inputs) -> dict[str, Shape]:
        if unknown := [name for name in self.input_names if name not in inputs]:
            raise MXValueError(f"the shape of {unknown[0]} is unknown")
        list(self._shapes(inputs))
        return {name: each.shape for name, each in inputs.items()}

    def layers(self, inputs: Inputs) -> list[Layer]:
        places: dict[str, int | str] = {name: name for name in self.input_names}
        layers: list[Layer] = []
        for op, shapes in zip(self._net.op, self._shapes(inputs)):
            weights = {
                x: tuple(self.weights[x].shape) if x in self.weights else None for x in op.input if x not in places
            }
            reads = [places[name] for name in op.input if name in places]
            places |= dict.fromkeys(op.output, len(layers))
            layers.append(Layer(op.name or next(iter(op.output), op.type), op.type, reads, shapes, weights))
        return layers

    def run(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        workspace = _holding({**weights, **feed})
        for op in self._needed():
            _step(op, workspace)
        return [workspace.blob(name).value for name in self._outputs()]

    def to_onnx(self, inputs: Inputs) -> bytes:
        workspace = self._stand_ins(inputs)
        batched = {name: each._replace(free={0, *each.free}) for name, each in inputs.items()}
        return caffe2_onnx.encode(
            self._needed(), batched, self.weights, self._outputs(), lambda op: _step(op, workspace)
        )

    def without_noise(self) -> Model:
        if not any(op.type == _STYLIZER and caffe2_onnx.arguments(op)["noise_std"] for op in self._net.op):
            return self
        quiet = copy.copy(self)
        quiet._net = copy.deepcopy(self._net)
        for op in quiet._net.op:
            if op.type == _STYLIZER:
                noise = next((argument for argument in op.arg if argument.name == "noise_std"), None)
                (noise or op.arg.add(name="noise_std")).f = 0
        return quiet
