"""An ONNX file as a symbol and its parameters."""

from mixtape.core.context import CPU
from mixtape.core.errors import MXNetError, error_like
from mixtape.core.registry import find
from mixtape.formats import files, onnx
from mixtape.graph.ir import Entry, Node
from mxnet import gluon, ndarray, symbol
from mxnet._checkpoints import Params
from mxnet.context import current_context
from mxnet.gluon.parameter.single import Contexts
from mxnet.name import NameManager


def get_model_metadata(model_file: files.PathLike) -> dict[str, list[tuple[str, tuple[int, ...]]]]:
    """List the names and shapes of a model's inputs and outputs. A free dimension is 0."""
    return {
        key: [(name, tuple(max(size, 0) for size in shape or ())) for name, shape in shapes.items()]
        for key, shapes in zip(("input_tensor_data", "output_tensor_data"), onnx.interface(onnx.load(model_file)))
    }


def _at_least_a_vector(output: Entry) -> Entry:
    vector = Node(find("_np_atleast_1d"), f"{output.node.name}_vector", output.node.inputs)
    return Entry(output.node.with_inputs([Entry(vector)]))


def import_model(model_file: files.PathLike) -> tuple[symbol.Symbol, Params, Params]:
    """Read an ONNX file as ``(symbol, arg_params, aux_params)``. What cannot be imported is refused by name."""
    model = onnx.load(model_file)
    try:
        graph, _, described, weights = onnx.import_model(model, NameManager.current.get)
    except (MXNetError, ValueError) as error:
        raise error_like(error, f"cannot import {model_file}: {error}") from error
    outputs = symbol.Symbol([x if described[x.node.name].shape else _at_least_a_vector(x) for x in graph.outputs])

    def arrays(names: list[str]) -> Params:
        stored = {name: ndarray.NDArray._wrap(weights[name], CPU) for name in names if name in weights}
        return {name: array.as_in_context(current_context()) for name, array in stored.items()}

    return outputs, arrays(outputs.list_arguments()), arrays(outputs.list_auxiliary_states())


def import_to_gluon(model_file: files.PathLike, ctx: Contexts) -> gluon.SymbolBlock:
    """Read an ONNX file as a ``SymbolBlock`` whose parameters are in ``ctx``."""
    outputs, args, states = import_model(model_file)
    inputs = [symbol.var(name) for name, _ in get_model_metadata(model_file)["input_tensor_data"]]
    block = gluon.SymbolBlock(outputs, inputs)
    block.load_dict(args | states, ctx=ctx, cast_dtype=True, dtype_source="saved")
    return block
