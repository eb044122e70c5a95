"""A block as a PyTorch module: a tree with a module for each block within it, which shares the weights.

A plain call runs the block's own code. Under a transform, each module runs the source that is written for its part.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import TypeVar, cast

import torch
from torch import Tensor, nn
from torch.fx import Proxy
from torch.fx.proxy import TraceError
from torch.utils._pytree import TreeSpec

from mixtape.core import tape
from mixtape.core.array import Array, is_exposed, wrap
from mixtape.core.context import context_of
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.locks import new_lock
from mixtape.core.mode import mode, scope
from mixtape.export.pytorch import Network, live
from mixtape.graph.ir import Node
from mxnet._calls import trees
from mxnet._pytorch import graphs
from mxnet.gluon import Block, HybridBlock, Parameter, SymbolBlock
from mxnet.gluon.block.capture import NoGraph
from mxnet.ndarray.ndarray import NDArray

T = TypeVar("T")
Path = tuple[str, ...]
Homes = dict[Parameter, live.Home]
Maker = Callable[[Block, Homes, set[Block]], "GluonModule"]

_lending = new_lock()
_HOOKS = "_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks"
_MOST_PLANS = 16


def _array(tensor: Tensor, numpy: bool, step: tape.Step) -> Array:
    tensor = tensor.clone() if tensor.is_inference() else tensor
    tensor = tensor.coalesce() if tensor.is_sparse else tensor.contiguous()
    array = wrap(tensor.detach() if tensor.is_sparse else tensor.data, context_of(tensor), numpy)
    if tensor.requires_grad:
        tape.link(array, tensor, (step, 0))
    return array


def _tensors(nest: T) -> T:
    arrays, structure = trees.flatten(nest)
    return trees.rebuild(structure, [x._taped if mode.recording and tape.is_taped(x) else x._tensor for x in arrays])


def _arrays(nest: T, numpy: bool, step: tape.Step) -> T:
    tensors, structure = trees.flatten(nest, Tensor)
    return trees.rebuild(structure, [_array(tensor, numpy, step) for tensor in tensors])


def has_own_call(block: Block) -> bool:
    """Tell whether a block's class has replaced ``__call__``."""
    return type(block).__call__ is not Block.__call__ and not type(block).__call__.__module__.startswith("mxnet.")


class GluonModule(live.LiveModule):
    """A module that calls ``block``. Parameters with ``grad_req='null'``, such as running means, are its buffers."""

    def __init__(self, block: Block, homes: Homes, made: set[Block], make: Maker) -> None:
        super().__init__()
        self._block, self._homes = block, homes
        self._parameters_within = list(graphs.named_parameters(block))
        self._numpy = next((param._arrays()[0]._is_numpy for param in self._parameters_within), mode.np_array)
        self._layers: dict[Path, GluonModule] = {}  # all within it, as they were before any was replaced
        self._plans: dict[object, tuple[live.Plan, trees.Structure]] = {}
        self._latest: tuple[list[live.Example | None], trees.Structure] | None = None
        for name, param in (pair for pair in graphs.own_parameters(block) if pair[1] not in self._homes):
            if param._stype != "default":
                raise MXValueError(f"to_torch: {name} is stored as {param._stype}; only dense weights can be shared")
            self._homes[param] = self._register(name, param._arrays()[0]._exposed().data, param.grad_req != "null")
        for name, child in (pair for pair in block._child_table.items() if pair[1] not in made):
            made.add(child)
            self.add_module(name := live.free_name(self, name.replace(".", "_")), layer := make(child, homes, made))
            self._layers |= {(name,): layer} | {(name, *path): inner for path, inner in layer._layers.items()}
        names, required, takes_more = graphs.argument_names(block)
        named = [] if takes_more and isinstance(block, SymbolBlock) else names
        self._take_signature(type(block).__name__, named, takes_more, max(len(named) - required, 0))
        self._required = required

    def extra_repr(self) -> str:
        return "" if self._block._child_table else repr(self._block).partition("(")[2].removesuffix(")").strip()

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_plans": {}, "_latest": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        super().__setstate__(state)
        if "_paths" in state:  # version 1 had plain modules below the root, which only held the tensors
            tensors = {param: reduce(getattr, path, self) for param, path in vars(self).pop("_paths").items()}
            GluonModule.__init__(self, self._block, {}, set(), _plain_module)
            for param, tensor in tensors.items():
                setattr(*self._homes[param], tensor)
            self.train(bool(state["training"]))

    def _layer_at(self, path: Path) -> Callable[..., object]:
        try:
            return reduce(getattr, path, self)
        except AttributeError:
            name = type(self._block).__name__
            raise MXNetError(
                f"{name} calls {'.'.join(path)} itself, so what replaces its container needs one too"
            ) from None

    def _forward(self, named: tuple[object, ...], args: Sequence[object], kwargs: dict[str, object]) -> object:
        if isinstance(args, Proxy):  # torch.fx cannot know how many there are
            count = self._latest[1].spec.child(0).num_children if self._latest else max(self._required, 1)
            live.opaque(_check_count)(count, named[count:], len(named), args, kwargs)
            named, args, kwargs = (
                named[:count],
                [cast(Sequence[object], args)[at] for at in range(count - len(named))],
                {},
            )
        while not args and len(named) > self._required and named[-1] is None:
            named = named[:-1]
        call = (*named, *args), kwargs
        if torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(self._run_block)(*call)
        tensors, given = trees.flatten(call, Tensor | Proxy)  # type: ignore[arg-type]
        if not live.is_transformed(tensors):
            self._latest = list(map(live.example_of, tensors)), given
            if not self._needs_source():
                return self._run_block(*call)
        try:
            return self._run_source(tensors, given)
        except (NoGraph, TraceError) as error:
            if not live.is_followed(tensors):
                raise MXNetError(f"PyTorch cannot trace {type(self._block).__name__}: {error}") from None
            return live.opaque(live.unfollowed(self))(*call[0], **call[1])

    # Running the block's own code.

    def _needs_source(self) -> bool:
        return isinstance(self._block, SymbolBlock) and bool(live.saving_hooks())

    def _has_own_weights(self) -> bool:
        """Tell whether the layers still have the weights with which the block would run whole."""
        return True

    def _is_as_made(self) -> bool:
        """Tell whether nothing would notice if the block ran its layers itself, as one graph if it has one."""
        # A graph may change its back end between a checkpointed call and the one that must repeat it.
        if live.saving_hooks() or any(getattr(nn.modules.module, f"_global{hooks}") for hooks in _HOOKS):
            return False
        return self._has_own_weights() and all(
            (self._layers[path[:-1]] if path[1:] else self)._modules.get(path[-1]) is layer
            and layer.training == self.training
            and not any(map(vars(layer).get, (*_HOOKS, "forward")))
            and layer._has_own_weights()
            for path, layer in self._layers.items()
        )

    @contextmanager
    def _lent(self, tensors: dict[Parameter, Array]) -> Iterator[None]:
        """Have the block compute with other arrays."""
        before = [(param, param._data, param._ctx_list) for param in tensors]
        try:
            for param, array in tensors.items():
                if not is_exposed(array._tensor):
                    array._exposed()
                param._data, param._ctx_list = [cast(NDArray, array)], [array._ctx]
            yield
        finally:
            for param, data, contexts in before:
                param._data, param._ctx_list = data, contexts

    def _through_module(
        self, path: Path, step: tape.Step, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> object:
        block, arrays = self._layers[path]._block, trees.flatten((args, kwargs))[0]
        is_plain = mode.capture is None and mode.training == self.training and all(isinstance(x, Array) for x in arrays)
        if not (arrays and is_plain):  # the caller makes a graph of it, or has set another mode
            return type(block)._run_unhooked(block, args, kwargs)
        with torch.set_grad_enabled(mode.recording):
            args, kwargs = _tensors((args, kwargs))
            return _arrays(self._layer_at(path)(*args, **kwargs), arrays[0]._is_numpy, step)

    def _run_block(self, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        block, step, is_whole = self._block, tape.Step(None, None, []), self._is_as_made()
        routes: dict[Block, graphs.Run | None] = {block: None}
        for path, layer in self._layers.items():
            routes[layer._block] = None if is_whole else partial(self._through_module, path, step)
        with _lending, scope(recording=torch.is_grad_enabled(), training=self.training), torch.inference_mode(False):
            # These may be others than the block's, after ``to`` or within ``functional_call``.
            weights = {p: _array(getattr(*self._homes[p]), self._numpy, step) for p in self._parameters_within}
            is_entered, was_active = "_run_unhooked" in vars(block), getattr(block, "_active", False)
            with self._lent(weights), graphs.rerouted(routes), live.uninterrupted():
                args, kwargs = _arrays((args, kwargs), self._numpy, step)
                vars(block).update({"_active": is_whole} if was_active else {})
                try:
                    return _tensors(block._run_unhooked(args, kwargs) if is_entered else block(*args, **kwargs))
                finally:
                    vars(block).update({"_active": True} if was_active else {})

    # Running source that PyTorch can follow.

    def _foreign(self, node: Node) -> live.Foreign:
        if node.op is not graphs.LAYER_CALL:
            return live.engine_kernel(node)
        path, given, returned = node.attrs["call"]

        def call(module: GluonModule, like: Tensor, *inputs: Tensor) -> Sequence[Tensor]:
            args, kwargs = trees.rebuild(given, inputs)
            result = module._layer_at(path)(*args, **kwargs)
            return _leaves(result, returned.spec, iter(returned.slots))

        return call

    def _note_call(self, arrays: list[Array], given: trees.Structure) -> None:
        self._latest = [(tuple(x._tensor.shape), x._tensor.dtype) for x in arrays], given

    def _written(self, network: Network, parameters: Mapping[Node, Parameter]) -> live.Plan:
        def reader(node: Node) -> live.Reader:
            home, constant = self._homes.get(parameters.get(node)), network.weights[node]  # type: ignore[arg-type]
            return lambda module, like: getattr(*home) if home else live.opaque(live.placed)(constant, like)

        return live.plan(network, reader, self._foreign)

    def _plan(
        self, examples: Sequence[live.Example | None], given: trees.Structure, recording: bool, is_whole: bool
    ) -> tuple[live.Plan, trees.Structure]:
        # The block's own weights are real even when the module's are not, but may be of another type.
        recast: dict[Parameter, Array] = {}
        for param in self._parameters_within:
            own, held = param._arrays()[0], live.held(*self._homes[param])
            if held is not None and held.dtype is not own._tensor.dtype:
                recast[param] = wrap(own._tensor.to(held.dtype), own._ctx, self._numpy)
        with scope(recording=recording, training=self.training), self._lent(recast):
            routes: dict[Block, graphs.Run | None] = {self._block: None}
            for path, layer in self._layers.items():
                routes[layer._block] = (
                    None if has_own_call(layer._block) else graphs.as_node(layer._block, path, layer._note_call)
                )
            with graphs.rerouted(routes):
                traced = graphs.trace(self._block, examples, given, self._numpy)
            if is_whole and live.branches(traced.network.graph):  # an exported branch cannot call a block's module
                with graphs.rerouted(dict.fromkeys(routes)):
                    traced = graphs.trace(self._block, examples, given, self._numpy)
        return self._written(traced.network, traced.parameters), traced.returned

    def _examples(self, tensors: Sequence[Tensor], given: trees.Structure) -> list[live.Example | None]:
        examples = list(map(live.example_of, tensors))
        return self._latest[0] if None in examples and self._latest and self._latest[1] == given else examples

    def _run_source(self, tensors: list[Tensor], given: trees.Structure) -> object:
        examples, recording, is_whole = self._examples(tensors, given), torch.is_grad_enabled(), self._is_as_made()
        key = tuple(examples), given, self.training, recording, is_whole, Block._edits
        # A plain block's code may compute something else each time.
        repeats = isinstance(self._block, HybridBlock) or type(self._block).__module__.startswith("mxnet.")
        if not (repeats and key in self._plans):
            with _lending:
                self._plans[key] = live.apart(lambda: self._plan(examples, given, recording, is_whole))
            self._plans = dict(list(self._plans.items())[-_MOST_PLANS:])
        plan, returned = self._plans[key]
        return trees.rebuild(returned, plan(self, tensors))


def _plain_module(block: Block, homes: Homes, made: set[Block]) -> GluonModule:
    return GluonModule(block, homes, made, _plain_module)


def _check_count(count: int, left_out: Sequence[object], named: int, args: Sequence[object], kwargs: object) -> None:
    if kwargs or len(args) > max(count - named, 0) or any(x is not None for x in left_out):
        raise MXNetError(
            f"this was traced for {count} arguments; call the module once with all of them, and trace it again"
        )


def _leaves(result: object, spec: TreeSpec, slots: Iterator[object]) -> list[Tensor]:
    """Take a result apart as it nested when it was traced, which a proxy of ``torch.fx`` cannot say itself."""
    if spec.is_leaf():
        return [cast(Tensor, result)] if next(slots) is None else []
    keys = spec.context if spec.type is dict else range(spec.num_children)
    members = cast(Mapping[object, object], result)
    return [leaf for key, child in zip(keys, spec.children()) for leaf in _leaves(members[key], child, slots)]
