"""A translated graph as the bytes of an ONNX file."""

from collections.abc import Mapping
from types import ModuleType
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from mixtape import __version__
from mixtape.core.errors import warn
from mixtape.export.onnx.builder import Body, Builder, Value
from mixtape.export.onnx.opsets import OPSETS, check_opset, needs, type_name
from mixtape.export.onnx.writer import Input, batch_axes, translate
from mixtape.export.translation import NoTranslation
from mixtape.formats.params import bytes_of
from mixtape.graph.ir import Graph, Node
from mixtape.system.extras import require

if TYPE_CHECKING:
    from onnx import TensorProto

Chunk = bytes | memoryview
RANDOM = {"Multinomial", "RandomNormalLike", "RandomUniformLike"}
MAX_BYTES = 2**31 - 2**24  # of a protocol buffer, less room for the nodes


def _code(onnx: ModuleType, dtype: torch.dtype) -> int:
    return getattr(onnx.TensorProto, type_name(dtype).upper())


def _graph(onnx: ModuleType, body: Body, name: str, top: bool = False) -> object:
    def described(value: Value, stem: str | None = None) -> object:
        shape, written = value.shape, None
        if shape is not None:
            # Only the user knows which free axes of the inputs go together, so each has a name of its own.
            lone = stem and value is body.inputs[0] and shape[:1] == (-1,) and shape[1:2] != (-1,)
            names = ["batch" if lone and not axis else stem and f"{stem}_{axis}" for axis in range(len(shape))]
            written = [size if size >= 0 else name for size, name in zip(shape, names)]
        return onnx.helper.make_tensor_value_info(value.name, _code(onnx, value.dtype), written)

    def attribute(value: object, stem: str) -> object:
        if isinstance(value, Body):
            return _graph(onnx, value, stem)
        return _code(onnx, value) if isinstance(value, torch.dtype) else value

    nodes = [
        onnx.helper.make_node(kind, ins, outs, outs[0], **{k: attribute(v, f"{outs[0]}/{k}") for k, v in attrs.items()})
        for kind, ins, outs, attrs in body.steps
    ]
    inputs = [described(value, value.name if top else None) for value in body.inputs]
    return onnx.helper.make_graph(nodes, name, inputs, [described(value) for value in body.outputs])


def encode(
    graph: Graph,
    inputs: Mapping[Node, Input],
    weights: Mapping[Node, Tensor],
    with_shapes: bool = False,
    opset: int | None = None,
) -> bytes:
    """Write what a graph computes in predict mode, at ``opset`` or else at the lowest that can hold it.

    ``with_shapes`` records the shapes of the inner values too.
    """
    check_opset(opset)
    builder = translate(graph, inputs, weights, int(opset or OPSETS[0]))
    if later := needs(builder):
        if opset is not None:
            listed = "; ".join(f"{what} needs opset {first}" for what, first in later.items())
            raise NoTranslation(f"the model cannot be written at opset {opset}: {listed}")
        builder = translate(graph, inputs, weights, max(later.values()))
    return serialize(builder, with_shapes)


def encode_batched(
    graph: Graph,
    inputs: Mapping[Node, Input],
    weights: Mapping[Node, Tensor],
    with_shapes: bool = False,
    opset: int | None = None,
) -> bytes:
    """``encode``, with the batch free too. If only fixed shapes can be written, write those and warn."""
    axes = batch_axes(graph)
    freed = {node: each._replace(free={*each.free, *axes}) for node, each in inputs.items()}
    try:
        return encode(graph, freed, weights, with_shapes, opset)
    except NoTranslation as error:
        fixed = {node: each._replace(free=()) for node, each in inputs.items()}
        model = encode(graph, fixed, weights, with_shapes, opset)
        warn(f"the model takes only the given shapes. With a free batch, {error}")
        return model


def serialize(builder: Builder, with_shapes: bool = False) -> bytes:
    """Check the types of what was built, and write it."""
    onnx = require("onnx", "onnx")
    if (size := sum(tensor.nbytes for tensor in builder.constants.values())) > MAX_BYTES:
        raise NoTranslation(f"the weights take {size / 2**30:.1f} GiB, and an ONNX file holds less than 2")
    opset = onnx.helper.make_opsetid("", builder.opset)
    version = onnx.helper.find_min_ir_version_for([opset])
    about = {"ir_version": version, "producer_name": "mixtape", "producer_version": __version__}
    model = onnx.helper.make_model(_graph(onnx, builder.body, "model", top=True), opset_imports=[opset], **about)
    # The check of the types runs before the weights go in, as it copies the model several times.
    large = {name: tensor for name, tensor in builder.constants.items() if tensor.numel() > 64}

    def header(name: str, tensor: Tensor) -> "TensorProto":
        return onnx.TensorProto(name=name, data_type=_code(onnx, tensor.dtype), dims=tensor.shape)

    for name, tensor in (pair for pair in builder.constants.items() if pair[0] not in large):
        model.graph.initializer.append(header(name, tensor))
        model.graph.initializer[-1].raw_data = bytes_of(tensor).tobytes()
    for name, x in large.items():
        model.graph.input.append(onnx.helper.make_tensor_value_info(name, _code(onnx, x.dtype), x.shape))
    try:
        model = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
    except onnx.shape_inference.InferenceError as error:
        raise NoTranslation(f"ONNX has no form for these types or shapes: {str(error).strip()}") from None
    if not with_shapes:
        del model.graph.value_info[:]
    del model.graph.input[len(builder.body.inputs) :]
    # The weights are framed by hand, since protobuf would hold two more copies of them.
    graph: list[Chunk] = [model.graph.SerializeToString()]
    for name, tensor in large.items():
        data = _field(onnx.TensorProto.RAW_DATA_FIELD_NUMBER, [bytes_of(tensor).data])
        graph += _field(onnx.GraphProto.INITIALIZER_FIELD_NUMBER, [header(name, tensor).SerializeToString(), *data])
    model.ClearField("graph")
    return b"".join([model.SerializeToString(), *_field(onnx.ModelProto.GRAPH_FIELD_NUMBER, graph)])


def _field(number: int, chunks: list[Chunk]) -> list[Chunk]:
    """Put the tag of a protocol buffer's field, and the length as a varint, before some bytes."""
    head, length = bytearray([number << 3 | 2]), sum(map(len, chunks))
    while length > 127:
        head.append(length & 127 | 128)
        length >>= 7
    return [bytes([*head, length]), *chunks]
