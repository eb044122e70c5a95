"""A symbol and its parameters as an ONNX file. The translators are imported on first use, to keep ``import`` quick."""

import logging
import os
from collections.abc import Mapping, Sequence

import numpy as np
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.array import Array
from mixtape.core.attributes import Shape, parser_for
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXTypeError, MXValueError
from mixtape.formats import files, symbol_json
from mixtape.formats.params import load as load_arrays
from mixtape.graph.ir import Graph
from mxnet._calls.compose import SymbolBase
from mxnet._dialect import CHOICES
from mxnet._types import ArrayLike
from mxnet.base import _as_list

Weights = files.PathLike | Mapping[str, ArrayLike] | Sequence[Mapping[str, ArrayLike]]


def _graph_of(sym: SymbolBase | files.PathLike) -> Graph:
    if isinstance(sym, str | os.PathLike):
        return symbol_json.load(sym, CHOICES)
    if not isinstance(sym, SymbolBase):
        raise MXValueError(f"sym must be a Symbol or a graph file, not {type(sym).__name__}; export() a block first")
    return Graph(sym._entries)


def _weights_of(params: Weights) -> dict[str, Tensor]:
    if isinstance(params, str | os.PathLike):
        tensors, names = load_arrays(params)
        params = dict(zip(names, tensors))
    tables = _as_list(params)
    if not all(isinstance(table, Mapping) for table in tables):
        raise MXValueError("params must be a file, a dict of arrays, or [arg_params, aux_params]")

    def tensor(value: object) -> Tensor:
        if isinstance(value, Array):
            return value._read()
        return value if isinstance(value, Tensor) else dtypes.tensor_from(value)

    return {name.removeprefix("arg:").removeprefix("aux:"): tensor(x) for table in tables for name, x in table.items()}


def _free_axes(shape: Shape, pattern: Sequence[int | None] | None) -> list[int]:
    if pattern is None:
        return list(range(len(shape)))
    if len(pattern) != len(shape) or any(size not in (None, given) for size, given in zip(pattern, shape)):
        raise MXValueError(f"dynamic_input_shapes has {tuple(pattern)}, which does not fit the shape {shape}")
    return [axis for axis, size in enumerate(pattern) if size is None]


def export_model(
    sym: SymbolBase | files.PathLike,
    params: Weights,
    in_shapes: Sequence[Sequence[int]] | None = None,
    in_types: DTypeLike | Sequence[DTypeLike] = np.float32,
    onnx_file_path: files.PathLike = "model.onnx",
    verbose: bool = False,
    dynamic: bool = False,
    dynamic_input_shapes: Sequence[Sequence[int | None]] | None = None,
    run_shape_inference: bool = False,
    input_type: DTypeLike | Sequence[DTypeLike] | None = None,
    input_shape: Sequence[Sequence[int]] | None = None,
    large_model: bool = False,
    opset_version: int | None = None,
) -> files.PathLike:
    """Write what a model computes in predict mode to an ONNX file, and return its path.

    ``sym`` and ``params`` are files or objects. ``in_shapes`` and ``in_types`` (once ``input_shape`` and
    ``input_type``) describe the inputs that are no parameters, in the order of ``list_inputs()``. The batch may then
    have any size; with ``dynamic`` every axis may, or those that are None in ``dynamic_input_shapes``.
    ``run_shape_inference`` records the shapes of the inner values, and ``verbose`` logs each operator.
    ``opset_version`` is from 13 to 23, and by default the lowest that can hold the model. Whatever ``large_model``
    says, the result is one file, and so holds less than 2 GiB.
    """
    from mixtape.export import onnx

    graph, values = _graph_of(sym), _weights_of(params)
    given = in_shapes if input_shape is None else input_shape
    if given is None or not all(np.iterable(shape) for shape in given):
        raise MXTypeError("in_shapes must be a list with a shape for each input, such as [(1, 3, 224, 224)]")
    shapes: list[Shape] = list(map(parser_for(Shape), given))
    if any(size < 1 for shape in shapes for size in shape):
        raise MXValueError(f"in_shapes must be known, not {shapes}; dynamic_input_shapes says which sizes may vary")
    types = in_types if input_type is None else input_type
    types = types if isinstance(types, list | tuple) else [types] * len(shapes)
    patterns: Sequence[Sequence[int | None] | None] = (
        [None] * len(shapes) if dynamic_input_shapes is None else dynamic_input_shapes
    )
    if not len(shapes) == len(types) == len(patterns):
        raise MXValueError(
            f"in_types and dynamic_input_shapes must each describe {len(shapes)} inputs, as in_shapes does"
        )

    needed = [node for node in onnx.needed_inputs(graph) if node.name not in values]
    with_labels = [node for node in graph.inputs if node.name not in values]
    fed = with_labels if len(with_labels) == len(shapes) else needed
    if len(fed) != len(shapes):
        names = ", ".join(node.name for node in needed) or "none"
        raise MXValueError(f"in_shapes has {len(shapes)} shapes, and the inputs that params lacks are: {names}")
    chosen = dynamic or dynamic_input_shapes is not None
    inputs = {
        node: onnx.Input(shape, dtypes.to_torch(dtype), _free_axes(shape, pattern) if chosen else ())
        for node, shape, dtype, pattern in zip(fed, shapes, types, patterns)
        if node in needed
    }
    weights = {node: values[node.name] for node in graph.inputs if node.name in values}
    if verbose:
        for node in graph.nodes:
            if node.op:
                logging.info("Converting %s (%s)", node.name, node.op.name)
    encode = onnx.encode if chosen else onnx.encode_batched
    files.write(onnx_file_path, encode(graph, inputs, weights, run_shape_inference, opset_version))
    return onnx_file_path


def get_operator_support(opset_version: int | None = None) -> list[str]:
    """List the operators that have an ONNX form, at ``opset_version`` or at any, under each of their names."""
    from mixtape.export import onnx

    opset = onnx.OPSETS[-1] if opset_version is None else min(opset_version, onnx.OPSETS[-1])
    onnx.check_opset(opset)
    return sorted(name for op, since in onnx.SINCE.items() if since <= opset for name in op.names)
