"""``to_torch`` and ``to_torch_source``."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from torch import nn
from torch.utils._pytree import tree_leaves, tree_map

from mixtape.core.array import Array
from mixtape.core.errors import MXNetError, MXNotImplementedError, MXTypeError, MXValueError, warn
from mixtape.core.mode import scope
from mixtape.export.onnx import Input
from mixtape.export.pytorch import Network
from mixtape.export.pytorch.text.names import Names
from mixtape.formats.files import PathLike
from mixtape.graph.ir import Entry, Node, variable
from mixtape_cli import archives, locate
from mixtape_cli.inputs import Choice, settle
from mixtape_cli.model import Model
from mixtape_cli.mxnet_model import MXNetModel
from mixtape_cli.pytorch import folder as folders
from mixtape_cli.pytorch.checkpoint import module_of
from mxnet._calls import trees
from mxnet._calls.compose import SymbolBase
from mxnet._dialect import dialect
from mxnet._pytorch import graphs, symbol_module
from mxnet.base import _as_list
from mxnet.gluon import Block, Parameter
from mxnet.gluon.block.capture import NoGraph

Saved = PathLike | Sequence[PathLike] | tuple[SymbolBase, Mapping[str, Array], Mapping[str, Array]]


def _read(path: Path, weights: Path | None, epoch: int | None, named: Sequence[str], outputs: Sequence[str]) -> Model:
    if (saved := re.fullmatch(r".*-(\d+)\.params", path.name)) and epoch not in (None, int(saved[1])):
        raise MXValueError(f"to_torch: {path} is not of epoch {epoch}")
    with archives.unpacked(path) as inside:
        graph, weights = locate.model_files(locate.main_file(inside), weights)
        if graph and epoch is not None and not saved:
            weights = graph.with_name(f"{locate.stem_of(graph)}-{epoch:04d}.params")
        if graph:
            return locate.read_model(graph, weights, named, outputs)
        if weights and (model := locate.read_weights(weights, named, outputs)):
            return model
    raise MXValueError(f"to_torch: {path} has no graph beside it; pass (symbol file, params file)")


def _opened(source: Saved, epoch: int | None, named: Sequence[str], outputs: Sequence[str]) -> Model:
    match source:
        case str() | os.PathLike():
            return _read(Path(source), None, epoch, named, outputs)
        case [str() | os.PathLike() as graph, str() | os.PathLike() as weights]:
            return _read(Path(graph), Path(weights), None, named, outputs)
        case [SymbolBase() as symbol, Mapping() as args, Mapping() as states]:
            arrays = {name: x._read().to_dense().to("cpu", copy=True) for name, x in {**args, **states}.items()}
            return MXNetModel(Path("the symbol"), None, named, outputs, loaded=(symbol._graph, arrays))
    raise MXTypeError(f"to_torch takes a Block, a checkpoint or the path of one, not {type(source).__name__}")


def to_torch(
    model: Block | Saved,
    epoch: int | None = None,
    input_names: str | Sequence[str] | None = None,
    output_names: str | Sequence[str] | None = None,
    input_shapes: Mapping[str, Sequence[int]] | None = None,
) -> nn.Module:
    """Make a PyTorch module that runs a Gluon block and shares its weights, or that runs a saved model.

    A saved model is ``(symbol, arg_params, aux_params)``, a pair of files, or any path that ``mixtape convert`` takes,
    Caffe2's nets included. Its module starts in ``eval()``, and gives the predictions, or the layers in
    ``output_names``. ``epoch`` is by default the latest. ``input_names`` sets the inputs and their order, and
    ``input_shapes`` gives an example's shapes by name, for a Caffe2 net that no common shape fits.
    """
    if epoch is not None and not isinstance(model, str | os.PathLike):
        raise MXValueError("to_torch: epoch is only for a checkpoint's prefix")
    if isinstance(model, Block):
        if (input_names, output_names, input_shapes) != (None, None, None):
            raise MXValueError("to_torch: input_names, output_names and input_shapes are only for a saved model")
        return symbol_module.module_of(model, {}, set())
    named, outputs = (list(_as_list(names or [])) for names in (input_names, output_names))
    shapes = [(name, tuple(shape)) for name, shape in (input_shapes or {}).items()]
    opened = _opened(model, epoch, [*named, *dict(shapes)], outputs)
    if opened.obstacles:
        raise MXNotImplementedError(f"to_torch: {opened.why_not()}")
    if missing := [name for name in opened.input_names if named and name not in named]:
        raise MXValueError(f"to_torch: {', '.join(missing)} has no saved value, and is missing from input_names")
    for note in (note for note in opened.notes if note.startswith("Left out")):
        warn(note.replace("--output", "output_names"))
    usual = settle(opened, shapes).inputs
    return module_of(opened, named or opened.input_names, {name: (x.shape, x.dtype) for name, x in usual.items()})


class _BlockModel(MXNetModel):
    """A block's graph, whose module takes and returns tensors as the block nests them."""

    def __init__(self, block: Block, arguments: Sequence[object]) -> None:
        arrays, given = trees.flatten((tuple(arguments), {}))
        examples = [(tuple(x._tensor.shape), x._tensor.dtype) for x in arrays]
        network, parameters, self._returned = graphs.trace(block, examples, given, arrays[0]._is_numpy)
        nests, taken = trees.rebuild(given, network.inputs)[0], Names()
        spelled = [*graphs.argument_names(block)[0], *["data"] * len(nests)]
        renamed: dict[Node, Entry] = {}
        self._arguments: dict[str, object] = {}
        for name, nest in zip(spelled, nests):
            if nodes := [leaf for leaf in tree_leaves(nest) if isinstance(leaf, Node)]:  # anything else is built in
                if len(nodes) < len(tree_leaves(nest)):
                    raise MXValueError(f"to_torch_source: the argument {name} mixes arrays with other values")
                renamed |= {node: variable(taken.fresh(name, "input")) for node in nodes}
                self._arguments[renamed[nodes[0]].name] = tree_map(
                    {node: renamed[node].name for node in nodes}.get, nest
                )
        self.samples = {renamed[node].name: x._tensor.cpu() for node, x in zip(network.inputs, arrays)}
        paths, keys = graphs.named_parameters(block), dict[object, Entry]()
        for node in network.weights:
            name = _weight_name(parameters[node], paths) if node in parameters else "constant"
            name = name if name not in [*self.samples, *(x.name for x in keys.values())] else f"{name}_{len(keys)}"
            renamed[node] = keys.setdefault(parameters.get(node, node), variable(name))
        weights = {renamed[node].name: tensor.cpu() for node, tensor in network.weights.items()}
        super().__init__(Path("the block"), None, self.samples, loaded=(network.graph.substitute(renamed), weights))
        self._frozen, self.input_names = {renamed[node].name for node in network.frozen}, list(self.samples)

    def network(self, inputs: Mapping[str, Input | None]) -> Network:
        network = super().network(inputs)
        nodes = {node.name: node for node in network.inputs}
        return network._replace(
            frozen=[node for node in network.weights if node.name in self._frozen],
            arguments=tree_map(nodes.__getitem__, self._arguments),
            nest=lambda results: trees.rebuild(self._returned, results),
        )


def _weight_name(parameter: Parameter, paths: dict[Parameter, str]) -> str:
    """Take the path, unless that only numbers the layer where it has a name."""
    path = paths.get(parameter, parameter.name)
    return parameter.name if path.split(".")[-2:][0].isdigit() and not dialect.structural_names else path


def to_torch_source(block: Block, folder: PathLike, *inputs: object, tolerance: float | None = None) -> Path:
    """Write a block, as it predicts, to ``model.py`` and its weights in ``folder``, and return the path of the first.

    ``inputs`` are an example of its arguments. The result is first run on them, and at other sizes, in a process
    without mixtape. If an output differs by more than ``tolerance`` times its largest value, nothing is written.
    """
    if not isinstance(block, Block):
        raise MXTypeError(f"to_torch_source takes a Block, not {type(block).__name__}; use `mixtape convert` for files")
    arrays = trees.flatten(inputs)[0]
    if not arrays or not all(isinstance(x, Array) for x in arrays):
        raise MXTypeError("to_torch_source needs an example of the block's arguments, as MXNet's arrays")
    folders.refuse_to_replace_work(Path(folder))
    with scope(recording=False, training=False):
        if any(parameter._deferred_init for parameter in graphs.named_parameters(block)):
            block(*inputs)
        try:
            model = _BlockModel(block, inputs)
        except NoGraph as error:
            raise MXNetError(f"{type(block).__name__} cannot become a graph: {error}") from None
    choice = Choice({name: Input(tuple(x.shape), x.dtype) for name, x in model.samples.items()}, False, model.samples)
    with tempfile.TemporaryDirectory() as scratch:
        notes: list[str] = []
        results = folders.draft(model, choice, Path(scratch, "draft"), tolerance, notes)
        if wrong := [line for data, line in results if not data["matches"]]:
            raise MXNetError(" ".join([f"to_torch_source wrote nothing. For {wrong[0]}.", *notes]))
        folders.publish_folder(Path(scratch, "draft"), Path(folder))
    return Path(folder, folders.MODULE_FILE)
