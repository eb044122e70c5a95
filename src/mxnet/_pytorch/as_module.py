"""``to_torch``."""

import os
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from mixtape.core import tape
from mixtape.core.array import is_exposed, wrap
from mixtape.core.context import context_of
from mixtape.core.errors import MXNetError, MXTypeError, MXValueError
from mixtape.core.locks import new_lock
from mixtape.core.mode import mode, scope
from mixtape.core.registry import find
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Entry, Graph, Node
from mxnet._calls import trees
from mxnet._calls.compose import SymbolBase, symbol
from mxnet.base import _as_list
from mxnet.gluon import Block, Parameter, SymbolBlock
from mxnet.gluon.block.capture import Call, Example, NoGraph
from mxnet.gluon.block.sizes import for_any_size
from mxnet.gluon.parameter import saving
from mxnet.symbol.symbol import load, var

_lending = new_lock()
_PLAIN_HEADS = {
    "LogisticRegressionOutput": "sigmoid",
    **dict.fromkeys(("LinearRegressionOutput", "MAERegressionOutput", "SVMOutput", "MakeLoss", "make_loss"), "_copy"),
}


def _named_parameters(block: Block) -> dict[Parameter, str]:
    """Name each parameter once: by its path of attributes if it has one, and in a graph as the graph does."""
    names: dict[Parameter, str] = {}
    for path, owner in block._walk():
        attributes = {} if isinstance(owner, SymbolBlock) else owner._reg_params
        for name, param in (*attributes.items(), *owner.params.items()):
            names.setdefault(param, path + name)
    return names


def _array(tensor: Tensor, numpy: bool, step: tape.Step) -> Any:
    tensor = tensor.clone() if tensor.is_inference() else tensor
    tensor = tensor.coalesce() if tensor.is_sparse else tensor.contiguous()
    array = wrap(tensor.detach() if tensor.is_sparse else tensor.data, context_of(tensor), numpy)
    if tensor.requires_grad:
        tape.link(array, tensor, (step, 0))
    return array


class GluonModule(nn.Module):
    """A module that calls ``block``. Parameters with ``grad_req='null'``, such as running means, are its buffers."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        names = _named_parameters(block)
        self._block, self._numpy = block, next((param._arrays()[0]._is_numpy for param in names), mode.np_array)
        self._paths = {param: self._register(name, param) for param, name in names.items()}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._block!r})"

    def _register(self, name: str, param: Parameter) -> list[str]:
        if param._stype != "default":
            raise MXValueError(f"to_torch: {name} is stored as {param._stype}; only dense weights can be shared")
        tensor, path = param._arrays()[0]._exposed().data, []
        owner: nn.Module = self
        *parents, last = name.split(".")
        for part in parents:
            path.append(_free_name(owner, part, owner._modules))
            if path[-1] not in owner._modules:
                owner.add_module(path[-1], nn.Module())
            owner = getattr(owner, path[-1])
        path.append(_free_name(owner, last))
        if param.grad_req == "null":
            owner.register_buffer(path[-1], tensor)
        else:
            owner.register_parameter(path[-1], nn.Parameter(tensor, tensor.is_floating_point()))
        return path

    @contextmanager
    def _lent(self, step: tape.Step) -> Iterator[None]:
        """Have the block compute with this module's tensors, which ``to`` or ``functional_call`` may have replaced."""
        with _lending:
            before = [(param, param._data, param._ctx_list) for param in self._paths]
            try:
                for param, path in self._paths.items():
                    array = _array(reduce(getattr, path, self), self._numpy, step)  # type: ignore[arg-type]
                    if not is_exposed(array._tensor):
                        array._exposed()
                    param._data, param._ctx_list = [array], [array._ctx]
                yield
            finally:
                for param, data, contexts in before:
                    param._data, param._ctx_list = data, contexts

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """Call the block, with arrays in the place of tensors."""
        if torch.jit.is_tracing():
            return self._traced(args, kwargs)
        recording, step = torch.is_grad_enabled(), tape.Step(None, None, [])
        tensors, given = trees.flatten((args, kwargs), Tensor)
        with torch.inference_mode(False), scope(recording=recording, training=self.training), self._lent(step):
            args, kwargs = trees.rebuild(given, [_array(tensor, self._numpy, step) for tensor in tensors])
            outputs, returned = trees.flatten(self._block(*args, **kwargs))
        return trees.rebuild(returned, [x._taped if recording and tape.is_taped(x) else x._tensor for x in outputs])

    def _traced(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """PyTorch's tracer follows tensors and not arrays, so the block's graph runs on the tensors themselves."""
        step, (tensors, given) = tape.Step(None, None, []), trees.flatten((args, kwargs), Tensor)
        with _tracer_paused(), self._lent(step):
            arrays, structure = trees.flatten(trees.rebuild(given, [_array(x, self._numpy, step) for x in tensors]))
            example = Example(Call(arrays, structure, arrays[0]._ctx), training=self.training)
            try:
                captured = example.rehearse(self._block, example.shapes)[1]
            except NoGraph as error:
                raise MXNetError(f"PyTorch cannot trace {type(self._block).__name__}: {error}") from None
            graph = for_any_size(type(self._block).__name__, captured, self._block)
        _check_traceable(graph)
        inputs: list[Any] = [
            tensors[source] if isinstance(source, int) else
            reduce(getattr, self._paths[source], self) if isinstance(source, Parameter) else source._tensor
            for source in captured.sources
        ]  # fmt: skip
        with scope(recording=False, training=self.training):
            outputs = evaluate(Graph(graph.outputs, captured.program.graph.inputs), inputs, tensors[0].device)
        return trees.rebuild(captured.structure, outputs)


@contextmanager
def _tracer_paused() -> Iterator[None]:
    state = torch._C._get_tracing_state()
    torch._C._set_tracing_state(None)  # type: ignore[attr-defined]
    try:
        yield
    finally:
        torch._C._set_tracing_state(state)  # type: ignore[attr-defined]


def _check_traceable(graph: Graph) -> None:
    for node in graph.nodes:
        if node.op and (node.op.calls_python or node.has("reads_values")):
            raise MXNetError(
                f"PyTorch's tracer would keep what {node.op.name} ({node.name}) decides in Python for this one input; "
                "export the model with mx.onnx.export_model"
            )
        for subgraph in node.subgraphs:
            _check_traceable(subgraph)


def _free_name(owner: nn.Module, name: str, reusable: Container[str] = ()) -> str:
    while not name or (hasattr(owner, name) and name not in reusable):
        name += "_"
    return name


def _plain_head(node: Node, inputs: list[Entry]) -> list[Entry] | None:
    """Replace an output layer, whose gradient is that of its own loss whatever PyTorch hands it."""
    name, attrs = node.op.name if node.op else "", node.attrs
    if name in _PLAIN_HEADS:
        return Node(find(_PLAIN_HEADS[name]), node.name, inputs[:1]).outputs
    if name != "SoftmaxOutput":
        return None
    if attrs.get("preserve_shape") and not attrs.get("multi_output"):
        return Node(find("softmax"), node.name, inputs[:1]).outputs
    kind = "channel" if attrs.get("multi_output") else "instance"
    return Node(find("SoftmaxActivation"), node.name, inputs[:1], {"mode": kind}).outputs


def _files(path: str, epoch: int | None) -> tuple[str, str]:
    if saved := re.fullmatch(r"(.*)-(\d+)\.params", path):
        if epoch not in (None, int(saved[2])):
            raise MXValueError(f"to_torch: {path} is not of epoch {epoch}")
        return f"{saved[1]}-symbol.json", path
    if path.endswith(".params"):
        raise MXValueError(f"to_torch: {path} is not named PREFIX-EPOCH.params; pass (symbol file, params file)")
    prefix = path.removesuffix("-symbol.json")
    if epoch is None:
        pattern = re.escape(os.path.basename(prefix)) + r"-(\d{4,})\.params"
        found = [re.fullmatch(pattern, file.name) for file in Path(f"{prefix}-").parent.glob("*.params")]
        epoch = max((int(match[1]) for match in found if match), default=0)
    return f"{prefix}-symbol.json", f"{prefix}-{epoch:04d}.params"


def _imported(
    sym: Any, values: Mapping[str, Any], input_names: str | Sequence[str] | None, source: str | None
) -> Block:
    sym = symbol(sym._graph.rewrite(_plain_head).outputs)
    if input_names is None:
        input_names = [name for name in sym.list_inputs() if name not in values]
        if all(re.fullmatch(r"data\d+", name) for name in input_names):  # as ``export`` numbers them
            input_names.sort(key=lambda name: int(name[4:]))
    block = SymbolBlock(sym, [var(name) for name in _as_list(input_names)])
    saving.assign(block.params._params, dict(values), source, None, False, True, True, "saved")
    return block


def to_torch(model: Any, epoch: int | None = None, input_names: str | Sequence[str] | None = None) -> nn.Module:
    """Make a PyTorch module that runs a Gluon block and shares its weights, or that runs a checkpoint.

    A checkpoint is ``(symbol, arg_params, aux_params)``, its two files, either of them, or their prefix. ``epoch`` is
    by default the latest, and ``input_names`` are those without saved values. Its output layers, such as SoftmaxOutput,
    give the same values but take no label, so that a PyTorch loss gets its true gradient.
    """
    if isinstance(model, str | os.PathLike):
        model, epoch = _files(os.fspath(model), epoch), None
    if epoch is not None or (input_names is not None and isinstance(model, Block)):
        raise MXValueError("to_torch: epoch is only for a checkpoint's prefix, and input_names only for a checkpoint")
    if isinstance(model, tuple | list) and [isinstance(part, str | os.PathLike) for part in model] == [True, True]:
        graph, weights = map(os.fspath, model)
        return GluonModule(_imported(load(graph), saving.without_roles(saving.load(weights)), input_names, weights))
    if isinstance(model, tuple | list) and len(model) == 3 and isinstance(model[0], SymbolBase):
        return GluonModule(_imported(model[0], {**model[1], **model[2]}, input_names, None))
    if not isinstance(model, Block):
        raise MXTypeError(f"to_torch takes a Block, a checkpoint or the path of one, not {type(model).__name__}")
    return GluonModule(model)
