"""An ONNX file, or its protocol buffer, as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.errors import MXNetError, MXNotImplementedError
from mixtape.formats import files
from mixtape.ops.onnx.calls import TYPES, Body, Call, Described
from mixtape.system.extras import require

if TYPE_CHECKING:
    from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto

_OWN_DOMAINS = "", "ai.onnx"
_NEWEST_OPSET = 29  # a later one may give an operator another meaning


def load(path: files.PathLike) -> ModelProto:
    """Read a file."""
    from google.protobuf.message import DecodeError

    onnx, content = require("onnx", "onnx"), files.read(path)
    cause = files.impostor(content)
    try:
        if not cause and (model := onnx.load_from_string(content)).graph.output:
            return model
    except DecodeError:
        pass
    raise MXNetError(f"cannot load {path}: {cause or 'it is truncated, or not an ONNX model'}")


def _dtype(code: int | str, holder: str) -> torch.dtype:
    names = require("onnx", "onnx").TensorProto.DataType
    number = names.Value(code.upper()) if isinstance(code, str) else code  # the first opsets name it
    if number not in TYPES:
        raise MXNotImplementedError(f"the type {names.Name(number)} (of {holder}) cannot be imported")
    return TYPES[number]


def _shape(value: ValueInfoProto) -> tuple[int, ...] | None:
    tensor = value.type.tensor_type
    sizes = (max(dim.dim_value, -1) if dim.HasField("dim_value") else -1 for dim in tensor.shape.dim)
    return tuple(sizes) if tensor.HasField("shape") else None


def _described(value: ValueInfoProto) -> Described:
    if (kind := value.type.WhichOneof("value")) not in (None, "tensor_type"):
        raise MXNotImplementedError(f"{value.name} is no tensor, and its {kind.replace('_', ' ')} cannot be imported")
    code = value.type.tensor_type.elem_type
    return Described(_dtype(code, value.name) if code else None, _shape(value))


def interface(model: ModelProto) -> tuple[dict[str, tuple[int, ...] | None], dict[str, tuple[int, ...] | None]]:
    """Return the shapes of the inputs that are no weights, and of the outputs. A free size is -1."""
    stored = {tensor.name for tensor in model.graph.initializer}
    inputs = {value.name: _shape(value) for value in model.graph.input if value.name not in stored}
    return inputs, {value.name: _shape(value) for value in model.graph.output}


def _tensor(proto: TensorProto, holder: str) -> Tensor:
    if proto.external_data:
        raise MXNotImplementedError(f"{holder} lies in another file; save the model as one file")
    dtype, array = _dtype(proto.data_type, holder), require("onnx", "onnx").numpy_helper.to_array(proto)
    return dtypes.tensor_from(array.astype("float32") if dtype is torch.bfloat16 else array, dtype)


def _attribute(attribute: AttributeProto, holder: str) -> object:
    if attribute.HasField("t"):
        return _tensor(attribute.t, holder)
    if attribute.HasField("g"):
        return _body(attribute.g)
    value: Any
    # The oldest files do not say which field is meant.
    for field in ("f", "i", "s"):
        if attribute.HasField(field):
            value = getattr(attribute, field)
            break
    else:
        value = [*attribute.floats, *attribute.ints, *attribute.strings]
        value = value or (require("onnx", "onnx").helper.get_attribute_value(attribute) if attribute.type else [])
    value = [_text(each) for each in value] if isinstance(value, list) else _text(value)
    return _dtype(value, holder) if attribute.name in ("to", "dtype") else value


def _text(value: Any) -> Any:
    return value.decode() if isinstance(value, bytes) else value


def _call(node: NodeProto) -> Call:
    kind = node.op_type if node.domain in _OWN_DOMAINS else f"{node.domain}.{node.op_type}"
    inputs, holder = list(node.input), node.name or next(iter(node.output), kind)
    while inputs and not inputs[-1]:
        inputs.pop()
    return Call(kind, node.name, inputs, list(node.output), {x.name: _attribute(x, holder) for x in node.attribute})


def _needed(calls: Iterable[Call], outputs: Iterable[str]) -> list[Call]:
    """Drop the calls, and blank the outputs, that nothing reads."""
    read, kept = set(outputs), []
    for call in reversed(list(calls)):
        if not read.isdisjoint(call.outputs):
            kept.append(call._replace(outputs=[name if name in read else "" for name in call.outputs]))
            read.update(call.reads)
    return kept[::-1]


def _body(graph: GraphProto) -> Body:
    for sparse in graph.sparse_initializer:
        raise MXNotImplementedError(f"the sparse weight {sparse.values.name} cannot be imported")
    constants = {tensor.name: _tensor(tensor, tensor.name) for tensor in graph.initializer}
    inputs = [value.name for value in graph.input if value.name not in constants]
    outputs = [value.name for value in graph.output]
    described = {value.name: _described(value) for value in (*graph.value_info, *graph.output, *graph.input)}
    return Body(inputs, constants, _needed(map(_call, graph.node), outputs), outputs, described)


def read(model: ModelProto) -> tuple[Body, int]:
    """Return a model's graph, with such types and shapes as ONNX infers, and its opset."""
    onnx = require("onnx", "onnx")
    if model.functions:
        model = require("onnx.inliner", "onnx").inline_local_functions(model)
    opset = max((each.version for each in model.opset_import if each.domain in _OWN_DOMAINS), default=1)
    # This fails for the oldest files, which name no opset. Our own inference then stands in.
    with suppress(onnx.shape_inference.InferenceError, onnx.checker.ValidationError):
        model = onnx.shape_inference.infer_shapes(model)
    body = _body(model.graph)
    for kind in {call.kind for call in body.all_calls if opset > _NEWEST_OPSET and onnx.defs.has(call.kind)}:
        if (version := onnx.defs.get_schema(kind, opset).since_version) > _NEWEST_OPSET:
            raise MXNotImplementedError(f"{kind} as opset {version} defines it cannot be imported")
    return body, opset
