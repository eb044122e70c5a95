"""A block's graph, for PyTorch source: whole, or with each call of a layer within it as one node."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Annotated, NamedTuple, TypeVar, cast

import torch
from torch import Tensor

from mixtape.core.array import Array, wrap
from mixtape.core.attributes import Attrs
from mixtape.core.context import CPU
from mixtape.core.mode import mode
from mixtape.core.registry import Operator
from mixtape.export.pytorch import Network
from mixtape.export.pytorch.live import Example
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.trace import current_tracer
from mxnet._calls import trees
from mxnet._calls.compose import symbol
from mxnet.gluon import Block, HybridBlock, Parameter, SymbolBlock
from mxnet.gluon.block import capture
from mxnet.gluon.block.hybrid import _methods_of
from mxnet.gluon.block.sizes import for_any_size

T = TypeVar("T")
Run = Callable[[tuple[object, ...], dict[str, object]], object]


class LayerCall(NamedTuple):
    """Where a layer is within a block, and how the arguments and the results of a call nest."""

    path: tuple[str, ...]
    given: trees.Structure
    returned: trees.Structure


def _layer_call(*inputs: Tensor, call: Annotated[LayerCall, lambda call: call], values_read: int) -> Sequence[Tensor]:
    """The arguments are followed by the results that the layer's own operators give, which say what types to expect."""
    return inputs[values_read:]


def _passed_on(inputs: Sequence[T], outputs: Sequence[T], attrs: Attrs) -> tuple[Sequence[T], Sequence[T]]:
    return [*inputs[: attrs.values_read], *outputs], inputs[attrs.values_read :]


LAYER_CALL = Operator(
    _layer_call,
    ["layer"],
    shapes=_passed_on,
    types=_passed_on,
    outputs=lambda attrs: attrs.call.returned.slots.count(None),
)


def layer_call(call: LayerCall, arguments: Sequence[Entry], results: Sequence[Entry]) -> Node:
    """Make the node that stands for a layer's call."""
    return Node(LAYER_CALL, call.path[-1], [*arguments, *results], {"call": call, "values_read": len(arguments)})


def named_parameters(block: Block) -> dict[Parameter, str]:
    """Name each parameter once: by its path of attributes if it has one, and in a graph as the graph does."""
    names: dict[Parameter, str] = {}
    for path, owner in block._walk_blocks():
        for name, param in own_parameters(owner):
            names.setdefault(param, path + name)
    return names


def own_parameters(block: Block) -> list[tuple[str, Parameter]]:
    """List the names of the parameters that are not the children's, the better ones first."""
    return [*({} if isinstance(block, SymbolBlock) else block._reg_params).items(), *block.params.items()]


def argument_names(block: Block) -> tuple[list[str], int, bool]:
    """Name the first arguments, which are required or default to None. Also count those, and say if more may come."""
    if isinstance(block, SymbolBlock):
        return block._input_names, len(block._input_names), len(block._input_names) > 1  # which may come nested
    is_hybrid = isinstance(block, HybridBlock) and not (
        block._traces_forward() or _methods_of(cast(type, type(block)))[1]
    )
    function = block.__call__ if type(block).__call__ is not Block.__call__ else block.forward
    function, skipped = (block.hybrid_forward, 1) if is_hybrid and function == block.forward else (function, 0)  # type: ignore[attr-defined]
    listed = [
        p for p in inspect.signature(function).parameters.values() if not (skipped and p.name in block._reg_params)
    ]
    positional = [p for p in listed[skipped:] if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if not positional and any(p.kind is p.VAR_POSITIONAL for p in listed):
        return ["data"], 1, True
    required = sum(p.default is p.empty for p in positional)
    plain = takewhile(lambda p: p.default is p.empty or p.default is None, positional)
    return [p.name for p in plain], required, len(listed) - skipped > required


@contextmanager
def rerouted(routes: Mapping[Block, Run | None]) -> Iterator[None]:
    """Have the calls of some blocks go elsewhere, or with None to their own code, whatever was set before."""

    def install(table: Mapping[Block, Run | None]) -> None:
        for block, run in table.items():
            vars(block).pop("_run_unhooked", None)
            vars(block).update({"_run_unhooked": run} if run else {})

    before = {block: vars(block).get("_run_unhooked") for block in routes}
    install(routes)
    try:
        yield
    finally:
        install(before)


def as_node(block: Block, path: tuple[str, ...], seen: Callable[[list[Array], trees.Structure], None]) -> Run:
    """Mark a layer's calls in the graph that is being made. ``seen`` is told of the arguments that are arrays."""
    switches = mode.training, mode.recording

    def run(args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        result = type(block)._run_unhooked(block, args, kwargs)
        (inputs, given), (outputs, returned) = trees.flatten((args, kwargs)), trees.flatten(result)
        if switches != (mode.training, mode.recording) or not (inputs and outputs):
            return result  # its operators note the switches that the caller set
        call = LayerCall(path, given, returned)
        if tracer := current_tracer():
            if not hasattr(outputs[0], "_tensor"):
                return result
            seen(inputs, given)
            marked = [wrap(x._tensor, x._ctx, x._is_numpy) for x in outputs]
            tracer.add(LAYER_CALL, [*inputs, *outputs], {"call": call, "values_read": len(inputs)}, marked, path[-1])
        else:
            node = layer_call(call, [x._entries[0] for x in inputs], [x._entries[0] for x in outputs])
            marked = [symbol([entry], x._is_numpy) for entry, x in zip(node.outputs, outputs)]
        return trees.rebuild(returned, marked)

    return run


class Traced(NamedTuple):
    """A block's network, with the parameter behind each weight that is one, and how the results nest."""

    network: Network
    parameters: dict[Node, Parameter]
    returned: trees.Structure


def trace(block: Block, examples: Sequence[Example | None], given: trees.Structure, numpy: bool) -> Traced:
    """Follow a call in the current mode: on symbols if the code allows, and else on arrays like the ``examples``.

    Each is a shape and a type, or None where those are not known.
    """
    described = [example or ((1,), torch.float32) for example in examples]
    ctx = next((param._arrays()[0]._ctx for param in named_parameters(block)), CPU).plain
    arrays = [wrap(torch.empty((), dtype=dtype).expand(shape), ctx, numpy) for shape, dtype in described]
    call = capture.Call(arrays, given, ctx)
    try:
        captured = capture.from_symbols(block, call, block.collect_params)
        graph = captured.program.graph
    except Exception:  # code that needs arrays may refuse symbols in any way
        if None in examples:
            raise capture.NoGraph("its code needs arrays, and their shapes are not known") from None
        example = capture.Example(call, mode.recording, mode.training)
        captured = example.rehearse(block, example.shapes)[1]
        graph = for_any_size(type(block).__name__, captured, block)
    sources = dict(zip(captured.program.graph.inputs, captured.sources))
    parameters = {node: source for node, source in sources.items() if isinstance(source, Parameter)}
    weights = {
        node: (source._arrays()[0] if isinstance(source, Parameter) else source)._tensor
        for node, source in sources.items()
        if not isinstance(source, int)
    }
    inputs = {entry.node: example for entry, example in zip(captured.arguments, examples)}
    frozen = [node for node in weights if node not in parameters or parameters[node].grad_req == "null"]
    return Traced(Network(Graph(graph.outputs), inputs, weights, frozen, nest=list), parameters, captured.structure)
