"""``HybridBlock``: a block that can run as a graph."""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from mixtape.core import sites
from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import warn_of_stray
from mixtape.core.mode import mode, unobserved
from mixtape.formats.files import PathLike
from mixtape.graph.trace import NeedsArrays
from mxnet import ndarray, symbol
from mxnet._calls import kinds, trees
from mxnet._calls.compose import SymbolBase
from mxnet._dialect import dialect
from mxnet.gluon import hooks
from mxnet.gluon.block import capture, export, mistakes
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.cache import GraphCache
from mxnet.gluon.block.capture import Call, Example
from mxnet.gluon.block.sizes import for_any_size
from mxnet.gluon.parameter import DeferredInitializationError, Parameter, Shared
from mxnet.symbol.symbol import check_backend

# Hints about memory planning and partitioning, which generated code has no use for.
_TUNING_HINTS = (
    "static_alloc", "static_shape", "inline_limit", "forward_bulk_size", "backward_bulk_size", "partition_if_dynamic",
    "clear", "dedup_subgraph", "skip_infer",
)  # fmt: skip
sites.layer_at = functools.partial(mistakes.layer_at, Block.__call__.__code__)
_ARRAYS = itertools.repeat(Array)
_ONE_ARRAY = trees.flatten_call((ndarray.NDArray(None),), {})[1]


class _MixedInputsError(ValueError, TypeError):
    """MXNet 1.9 raises the one, and 2.0 the other."""


class _ForwardNeedsArrays(NeedsArrays):
    """Symbols have reached a block that defines only ``forward``."""

    reached: object = ()


def _depth_of(kind: type, method: str) -> int:
    """Find how far up the bases a method was written. ``use_np`` wraps inherited methods too, and does not count."""
    written = inspect.unwrap(getattr(kind, method))
    owners = [(depth, base) for depth, base in enumerate(kind.__mro__) if method in vars(base)]
    return max(depth for depth, base in owners if inspect.unwrap(getattr(base, method)) is written)


@functools.lru_cache(maxsize=1024)
def _methods_of(kind: type) -> tuple[bool, bool]:
    """Tell whether a class's ``forward`` is newer than its ``hybrid_forward``, and whether it lacks the latter."""
    hybrid = _depth_of(kind, "hybrid_forward")
    return _depth_of(kind, "forward") < hybrid, kind.__mro__[hybrid] is HybridBlock


@functools.lru_cache(maxsize=1024)
def _keywords_of(hybrid_forward: Callable[..., object]) -> frozenset[str] | None:
    """List the names that a method takes, or give None if it takes any."""
    arguments = inspect.signature(hybrid_forward).parameters
    return None if any(each.kind is each.VAR_KEYWORD for each in arguments.values()) else frozenset(arguments)


class HybridBlock(Block):
    """A block that ``hybridize`` turns into a graph.

    Define either ``hybrid_forward(self, F, x, ...)``, which gets its parameters as keyword arguments, or ``forward``.

    The graph gives the eager block's values and gradients, runs without the Python code, and can be exported.

    Example:
        >>> class Gate(mx.gluon.HybridBlock):
        ...     def hybrid_forward(self, F, x):
        ...         return x * F.sigmoid(x)
        >>> gate = Gate()
        >>> gate.hybridize()
        >>> gate(mx.nd.array([0, 100])).asnumpy().tolist()
        [0.0, 100.0]
    """

    _runs_eagerly = True  # unless hybridized
    _first_forward = True

    def __init__(self, prefix: str | None = None, params: Shared = None) -> None:
        super().__init__(prefix, params)
        self._active = False
        self._graph_cache = GraphCache()

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Make a HybridBlock a child without assigning it to an attribute."""
        if not isinstance(block, HybridBlock):
            raise ValueError(
                f"the children of a HybridBlock must be HybridBlocks, and {type(block).__name__} is not; "
                "for a Sequential, use HybridSequential"
            )
        super().register_child(block, name)
        self._clear_cached_op()

    def _clear_cached_op(self) -> None:
        old, self._graph_cache = self._graph_cache, GraphCache()
        self._graph_cache.monitor, self._graph_cache.on_onnx_runtime = old.monitor, old.on_onnx_runtime

    def hybridize(self, active: bool = True, *flags: object, **kwargs: Any) -> None:
        """Run as a graph from the next call on, or with ``active=False`` eagerly. Any earlier graph is dropped.

        ``static_alloc``, ``static_shape`` and MXNet's other tuning flags are accepted, and make no difference. With
        ``backend="onnxruntime"``, calls in predict mode run there; MXNet's own backends are the default one here.

        The block's Python code then runs only while a graph is made, so the numbers and flags that it reads are fixed
        until this is called again. Code that reads an array's values, as ``if x.sum() > 0`` does, gets an
        ``EagerFallbackWarning`` and stays eager. Use ``F.contrib.cond``, ``foreach`` and ``while_loop`` to keep
        decisions in the graph.

        Args:
            *flags: The backend and the tuning flags, by position.
            **kwargs: ``backend``, and the tuning flags.

        Example:
            >>> class Twice(mx.gluon.HybridBlock):
            ...     def hybrid_forward(self, F, x):
            ...         print("making the graph")
            ...         return 2 * x
            >>> net = Twice()
            >>> net.hybridize()
            >>> net(mx.nd.array([1])).asnumpy().tolist()
            making the graph
            [2.0]
            >>> net(mx.nd.array([5])).asnumpy().tolist()
            [10.0]
        """
        if flags and isinstance(flags[0], str):  # by position, all else is a hint
            kwargs["backend"] = flags[0]
        if (backend := kwargs.get("backend")) is not None:
            check_backend(backend, "onnxruntime")
        if kwargs.get("backend_opts"):
            raise NotImplementedError("no backend takes backend_opts")
        for flag in sorted(kwargs.keys() - {*_TUNING_HINTS, "backend", "backend_opts"}):
            warn_of_stray("hybridize", flag, _TUNING_HINTS)
        self._active = bool(active)
        self._clear_cached_op()
        self._graph_cache.on_onnx_runtime = self._active and backend == "onnxruntime"
        super().hybridize(active, **kwargs)

    def optimize_for(self, x: object, *args: object, **kwargs: Any) -> None:
        """Hybridize, and make the graph for these inputs at once. It takes ``hybridize``'s flags.

        Args:
            x, *args: The inputs of a call.
            **kwargs: The flags of ``hybridize``, such as ``backend``.

        Example:
            >>> net = mx.gluon.nn.Dense(2)
            >>> net.initialize()
            >>> net.optimize_for(mx.nd.ones((1, 3)))
            >>> net.export("net")[0]
            'net-symbol.json'
        """
        self.hybridize(**kwargs)
        self(x, *args)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert every parameter to another element type."""
        self._clear_cached_op()
        super().cast(dtype)

    def register_op_hook(self, callback: Callable[..., object], monitor_all: bool = False) -> None:
        """Have ``callback(name, operator, array)`` see the outputs, or all values, of each operator in the graph."""
        self._graph_cache.monitor = callback, monitor_all
        super().register_op_hook(callback, monitor_all)

    # Calling.

    def _traces_forward(self) -> bool:
        """Tell whether the graph is made of ``forward``, rather than of ``hybrid_forward``."""
        kind: type = type(self)
        overrides_forward, lacks_hybrid_forward = _methods_of(kind)
        if overrides_forward and lacks_hybrid_forward:
            return "hybrid_forward" not in vars(self)
        return overrides_forward and dialect.traces_overridden_forward

    def _call_of(self, args: tuple[object, ...], kwargs: dict[str, object]) -> Call | None:
        """Describe a call on arrays. Returns None for one on symbols."""
        if len(args) == 1 and not kwargs and isinstance(args[0], Array):
            return Call([args[0]], _ONE_ARRAY, args[0]._ctx.plain)
        leaves, structure = trees.flatten_call(args, kwargs)
        if leaves and all(map(isinstance, leaves, _ARRAYS)):
            if leaves[0]._is_numpy and ndarray.NDArray in map(type, leaves) and self._wants_one_kind():
                kinds.refuse_for_block(self, "got")
            return Call(leaves, structure, leaves[0]._ctx.plain)
        symbolic = [isinstance(leaf, SymbolBase) for leaf in leaves]
        if not leaves:
            raise ValueError(f"{type(self).__name__} needs an NDArray or a Symbol as an input")
        if len(set(symbolic)) != 1:
            raise _MixedInputsError(f"{type(self).__name__} cannot take both NDArrays and Symbols")
        return None

    def _wants_one_kind(self) -> bool:
        """MXNet 2.0 checks the inputs of every block. In 1.9, the operators of its own blocks do."""
        return mode.np_array and (dialect.numpy_at_import or type(self).__module__.startswith("mxnet."))

    def _dispatch_call(
        self, call: Call, body: capture.Body, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> object:
        if self._runs_eagerly and (not self._active or mode.capture is not None):
            outputs = body(*args, **kwargs)
            if mode.np_array and isinstance(outputs, list | tuple):
                capture.check_one_kind(self, [leaf._is_numpy for leaf in trees.flatten(outputs)[0]])
            return outputs
        if len(call.arrays) > 1 and len(contexts := {array._ctx.plain for array in call.arrays}) > 1:
            raise ValueError(f"hybridized, {type(self).__name__} takes inputs in one context, not in {contexts}")
        return self._graph_cache.run(self, call, body)

    def _run_unhooked(self, args: tuple[object, ...], kwargs: dict[str, object]) -> Any:
        if not (_methods_of(type(self))[0] and self._traces_forward()):  # type: ignore[arg-type]
            return self.forward(*args, **kwargs)
        if self._keeps_forward_in_python() and mode.capture is None:
            return self._run_in_python(args, kwargs)
        call = self._call_of(args, kwargs)
        if call is None:
            return self._forward_on_symbols(args, kwargs)
        return self._dispatch_call(call, self._forward_once_ready, args, kwargs)

    def _forward_on_symbols(self, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        """Only shapes may come of this, as in MXNet 1.9: the code may do otherwise for symbols than for arrays."""
        if hooks.is_inferring.get() and not dialect.traces_overridden_forward:
            with suppress(Exception):
                return self.forward(*args, **kwargs)
        error = _ForwardNeedsArrays(f"{type(self).__name__} defines forward, which takes arrays and not symbols")
        error.reached = trees.flatten_call(args, kwargs)[0]
        raise error

    def _keeps_forward_in_python(self) -> bool:
        """MXNet 1.9 makes graphs of the children, and runs ``forward`` itself on every call."""
        return not dialect.traces_overridden_forward and not self._graph_cache.on_onnx_runtime

    def _run_in_python(self, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        arrays, structure = trees.flatten_call(args, kwargs)
        if not (arrays and all(isinstance(array, Array) for array in arrays)):
            return self.forward(*args, **kwargs)
        if self._active:
            self._graph_cache.untraced = Example(Call(arrays, structure, arrays[0]._ctx.plain))
        return self._forward_once_ready(*args, **kwargs)

    def _forward_once_ready(self, *args: object, **kwargs: object) -> object:
        if any(parameter._deferred_init for parameter in self._reg_params.values()):
            self._finish_deferred_init(args or tuple(kwargs.values()))
        if self._first_forward:
            self._show_first_inputs(args or tuple(kwargs.values()))
        return self.forward(*args, **kwargs)

    def _show_first_inputs(self, args: tuple[object, ...]) -> None:
        """MXNet 2.0 calls ``infer_shape`` once even if no parameter waits, and users keep sizes of their own in it."""
        if dialect.traces_overridden_forward and not type(self).infer_shape.__module__.startswith("mxnet."):
            with unobserved():
                self._deferred_infer_shape(*args)
        self._first_forward = False

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """Run ``hybrid_forward``, on arrays or on symbols. Override this to write the block in MXNet 2.0's way."""
        is_eager = self._runs_eagerly and not (self._active or mode.np_array or kwargs)
        if is_eager and args and all(map(isinstance, args, _ARRAYS)):
            return self.hybrid_forward(
                ndarray, *args, **self._own_arrays(args[0]._ctx, args) if self._reg_params else {}
            )
        call = self._call_of(args, kwargs)
        if call is None or self._traces_forward():
            return self._hybrid_body(*args, **kwargs)
        return self._dispatch_call(call, self._hybrid_body, args, kwargs)

    def _hybrid_body(self, *args: object, **kwargs: object) -> object:
        first = args[0] if args and isinstance(args[0], Array | SymbolBase) else trees.flatten_call(args, kwargs)[0][0]
        if isinstance(first, SymbolBase):
            params = {name: parameter.var() for name, parameter in self._keyword_params().items()}
            with self.name_scope():
                return self.hybrid_forward(symbol, *args, **kwargs, **params)
        return self.hybrid_forward(ndarray, *args, **kwargs, **self._own_arrays(first._ctx, args or (first,)))

    def _keyword_params(self) -> dict[str, Parameter]:
        """Leave out the parameters that a subclass adds for its own ``forward``, which then calls ours."""
        kind = type(self)
        if kind.forward is HybridBlock.forward or (taken := _keywords_of(kind.hybrid_forward)) is None:
            return self._reg_params
        return {name: parameter for name, parameter in self._reg_params.items() if name in taken}

    def _own_arrays(self, ctx: Context, args: tuple[object, ...]) -> dict[str, ndarray.NDArray]:
        params = self._keyword_params()
        try:
            return {name: parameter.data(ctx) for name, parameter in params.items()}
        except DeferredInitializationError:
            self._finish_deferred_init(args)
            return {name: parameter.data(ctx) for name, parameter in params.items()}

    def _finish_deferred_init(self, args: tuple[object, ...]) -> None:
        waiting = [parameter for parameter in self._reg_params.values() if parameter._deferred_init]
        with unobserved():
            if not all(parameter._shape_is_known for parameter in waiting):
                self._deferred_infer_shape(*args)
            for parameter in waiting:
                parameter._finish_deferred_init()

    def _deferred_infer_shape(self, *args: object) -> None:
        self.infer_shape(*args)
        self._first_forward = False

    def hybrid_forward(self, F: Any, *args: Any, **kwargs: Any) -> Any:
        """Compute the outputs with ``F``, which is ``mx.nd`` or ``mx.sym``.

        Use what arrays and symbols both have. Code that reads ``x.shape`` works too, but then each shape gets its own
        graph.

        Args:
            *args: The inputs of the call.
            **kwargs: The block's own parameters, by the names of their attributes.

        Example:
            >>> class Scale(mx.gluon.HybridBlock):
            ...     def __init__(self):
            ...         super().__init__()
            ...         self.factor = self.params.get("factor", shape=(1,), init=mx.init.Constant(3))
            ...     def hybrid_forward(self, F, x, factor):
            ...         return F.broadcast_mul(x, factor)
            >>> net = Scale()
            >>> net.initialize()
            >>> net(mx.nd.array([1, 2])).asnumpy().tolist()
            [3.0, 6.0]
        """
        raise NotImplementedError(f"{type(self).__name__} must define hybrid_forward or forward")

    def _infer_on_symbols(self, args: tuple[object, ...], types: bool) -> None:
        call = self._call_of(args, {})
        if call is None:
            raise ValueError("shapes and types are inferred from arrays, not from symbols")
        if self._runs_eagerly and _methods_of(cast(type, type(self)))[1]:
            if unknown := [name for name, parameter in self._reg_params.items() if not parameter._shape_is_known]:
                raise RuntimeError(f"{type(self).__name__} must define infer_shape, to set the shape of {unknown[0]}")
            return

        def as_far_as_symbols_go(*inputs: object) -> object:
            try:
                return self._hybrid_body(*inputs)
            except _ForwardNeedsArrays as error:
                return error.reached

        with hooks.inferring():
            captured = capture.from_symbols(as_far_as_symbols_go, call, self.collect_params)
        captured.infer_parameters(call, types)

    def infer_shape(self, *args: Any) -> None:
        """Settle the parameters' unknown shapes from inputs. A block that defines ``forward`` overrides this.

        Example:
            >>> net = mx.gluon.nn.Dense(2)
            >>> net.infer_shape(mx.nd.ones((1, 5)))
            >>> net.weight.shape
            (2, 5)
        """
        self._infer_on_symbols(args, types=False)

    def infer_type(self, *args: object) -> None:
        """Give the parameters the types that follow from those of inputs."""
        self._infer_on_symbols(args, types=True)

    # The graph.

    @property
    def _body_of_graph(self) -> capture.Body:
        return self._forward_once_ready if self._traces_forward() else self._hybrid_body

    def _latest_graph(self) -> capture.Captured:
        name, failure = type(self).__name__, self._graph_cache.failure
        if example := self._graph_cache.untraced:
            try:
                return example.rehearse(self._body_of_graph, example.shapes)[1]
            except capture.NoGraph as error:
                failure = str(error)
        if failure:
            raise capture.NoGraph(f"{name} cannot become a graph: {failure}")
        if self._graph_cache.latest is None:
            raise capture.NoGraph(f"{name} has no graph yet: call hybridize(), and then run it at least once")
        return self._graph_cache.latest

    def debug_str(self, *args: object, **kwargs: object) -> str:
        """Call the hybridized block on these inputs, and return the optimized source that ran in the current mode.

        Example:
            >>> net = mx.gluon.nn.Activation("relu")
            >>> net.hybridize()
            >>> net.debug_str(mx.nd.ones(2)).splitlines()[0]
            'def run(inputs, device):'
        """
        self(*args, **kwargs)
        captured, call = self._latest_graph(), self._call_of(args, kwargs)
        if call is None:
            raise ValueError("debug_str takes arrays, not symbols")
        return captured.program.source([array._tensor for array in captured.inputs(call)], call.ctx.torch_device)

    def export(self, path: PathLike | None, epoch: int = 0, remove_amp_cast: bool = True) -> tuple[Any, Any]:
        """Save the graph and its parameters as ``path-symbol.json`` and ``path-0000.params``, and return those names.

        With no path, return the symbol and the parameters themselves.

        The block must have been hybridized and called. ``SymbolBlock.imports`` loads the files, without the block's
        code.

        Args:
            path: What the files' paths start with, or None.

        Example:
            >>> net = mx.gluon.nn.Dense(2)
            >>> net.initialize()
            >>> net.hybridize()
            >>> _ = net(mx.nd.ones((1, 3)))
            >>> net.export("net", epoch=5)
            ('net-symbol.json', 'net-0005.params')
        """
        return export.export(self, self._latest_graph(), self._body_of_graph, path, epoch, remove_amp_cast)

    def _get_graph(self, *args: object) -> tuple[list[symbol.Symbol], symbol.Symbol]:
        """Return the input symbols and the output symbol of the graph for these arrays."""
        self._graph_cache.prepare(self, self._call_on_arrays(args), self._body_of_graph)
        return self._as_symbols()

    def _call_on_arrays(self, args: tuple[object, ...]) -> Call:
        if (call := self._call_of(args, {})) is None:
            raise ValueError("a block's graph is made for arrays; for symbols, call the block on them")
        return call

    def _as_symbols(self) -> tuple[list[symbol.Symbol], symbol.Symbol]:
        captured = self._latest_graph()
        graph = for_any_size(type(self).__name__, captured, self._body_of_graph)
        return [symbol.Symbol([entry]) for entry in captured.arguments], symbol.Symbol(graph.outputs)

    @property
    def _cached_graph(self) -> tuple[object, ...]:
        try:
            return self._as_symbols()
        except capture.NoGraph:
            return ()

    @property
    def _in_format(self) -> object:
        return self._graph_cache.in_format

    @property
    def _out_format(self) -> object:
        return self._graph_cache.latest and trees.outline(self._graph_cache.latest.structure)
