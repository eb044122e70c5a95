"""An ONNX file as a symbol and its parameters."""

from typing import Any

import numpy as np

from mixtape.core.errors import MXNetError, MXNotImplementedError, error_like
from mixtape.formats import files
from mixtape.system.extras import require
from mxnet import gluon, ndarray, symbol
from mxnet._checkpoints import Params
from mxnet.contrib.onnx._operators import OPERATORS, Refused, Site
from mxnet.gluon.parameter.single import Contexts


def _load(path: files.PathLike) -> Any:
    from google.protobuf.message import DecodeError

    onnx, content = require("onnx", "onnx"), files.read(path)
    cause = files.impostor(content)
    try:
        if not cause and (model := onnx.load_from_string(content)).graph.output:
            return model
    except DecodeError:
        pass
    raise MXNetError(f"cannot load {path}: {cause or 'it is truncated, or not an ONNX model'}")


def _shape(value: Any) -> tuple[int, ...]:
    return tuple(dim.dim_value for dim in value.type.tensor_type.shape.dim)


def get_model_metadata(model_file: files.PathLike) -> dict[str, list[tuple[str, tuple[int, ...]]]]:
    """List the names and shapes of a model's inputs and outputs. A free dimension is 0."""
    graph = _load(model_file).graph
    stored = {tensor.name for tensor in graph.initializer}
    return {
        "input_tensor_data": [(value.name, _shape(value)) for value in graph.input if value.name not in stored],
        "output_tensor_data": [(value.name, _shape(value)) for value in graph.output],
    }


def _array(tensor: Any) -> np.ndarray:
    if tensor.external_data:
        raise MXNotImplementedError(f"{tensor.name} lies in another file; save the model as one file")
    return require("onnx", "onnx").numpy_helper.to_array(tensor)


def _attribute(attribute: Any) -> object:
    value = require("onnx", "onnx").helper.get_attribute_value(attribute)
    return _array(value) if attribute.HasField("t") else value.decode() if isinstance(value, bytes) else value


def _read(model: Any) -> tuple[symbol.Symbol, dict[str, np.ndarray]]:
    onnx = require("onnx", "onnx")
    opset = max((each.version for each in model.opset_import if each.domain in ("", "ai.onnx")), default=1)
    graph = onnx.shape_inference.infer_shapes(model).graph
    constants = {tensor.name: _array(tensor) for tensor in graph.initializer}
    described = (*graph.input, *graph.value_info, *graph.output)
    shapes = {value.name: _shape(value) for value in described if value.type.tensor_type.HasField("shape")}
    types = {
        value.name: onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type or 1) for value in graph.input
    }
    values = {
        value.name: symbol.var(value.name, dtype=types[value.name])
        for value in graph.input
        if value.name not in constants
    }
    unknown = [
        node.op_type for node in graph.node if node.op_type not in OPERATORS or node.domain not in ("", "ai.onnx")
    ]
    if unknown:
        raise MXNotImplementedError(f"these operators cannot be imported: {', '.join(dict.fromkeys(unknown))}")
    read = {name for node in graph.node for name in node.input} | {value.name for value in graph.output}
    site = Site(opset, constants, values, shapes)
    for node in graph.node:
        site.enter(node.input, node.output, {each.name: _attribute(each) for each in node.attribute})
        try:
            made = OPERATORS[node.op_type](site)
            results = made if isinstance(made, list) else [made]
            if unread := [*site.attrs, *[f"the output {name}" for name in node.output[len(results) :] if name in read]]:
                raise Refused(", ".join(unread))
        except Refused as part:
            raise MXNotImplementedError(
                f"{node.op_type} with {part} (at {node.output[0]}) cannot be imported"
            ) from None
        for name, result in zip(node.output, results):
            if isinstance(result, np.ndarray):
                constants[name] = result
            else:
                values[name] = result
    outputs = [symbol.identity(site.symbol(value.name), name=value.name) for value in graph.output]
    return symbol.Group(outputs), constants


def import_model(model_file: files.PathLike) -> tuple[symbol.Symbol, Params, Params]:
    """Read an ONNX file as ``(symbol, arg_params, aux_params)``. What cannot be imported is refused by name."""
    model = _load(model_file)
    try:
        outputs, constants = _read(model)
    except (MXNetError, ValueError, KeyError, IndexError) as error:
        raise error_like(error, f"cannot import {model_file}: {error}") from error

    def arrays(names: list[str]) -> Params:
        return {
            name: ndarray.array(np.atleast_1d(constants[name]), dtype=constants[name].dtype)
            for name in names
            if name in constants
        }

    return outputs, arrays(outputs.list_arguments()), arrays(outputs.list_auxiliary_states())


def import_to_gluon(model_file: files.PathLike, ctx: Contexts) -> gluon.SymbolBlock:
    """Read an ONNX file as a ``SymbolBlock`` whose parameters are in ``ctx``."""
    outputs, args, states = import_model(model_file)
    inputs = [symbol.var(name) for name, _ in get_model_metadata(model_file)["input_tensor_data"]]
    block = gluon.SymbolBlock(outputs, inputs)
    block.load_dict(args | states, ctx=ctx, cast_dtype=True, dtype_source="saved")
    return block
