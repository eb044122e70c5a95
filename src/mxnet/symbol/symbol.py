"""``Symbol``: a graph, as users compose, inspect, save and bind it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn, Self

from mixtape.compile.quantization import fusion
from mixtape.core import dtypes
from mixtape.core.attributes import Shape, as_text, parser_for
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXNetError, MXNotImplementedError, warn_once
from mixtape.core.mode import mode
from mixtape.core.storage import STYPES
from mixtape.formats import files, symbol_json
from mixtape.graph.infer import NUMPY_SHAPE_NOTE
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.trace import NeedsArrays
from mxnet._calls.compose import SymbolBase, as_view, scoped_notes, single_entry, symbol
from mxnet._calls.methods import Methods
from mxnet._calls.operators import call
from mxnet._compat.forwarding import forward_to_package
from mxnet._dialect import CHOICES, dialect
from mxnet._types import ShapeLike
from mxnet.base import NotImplementedForSymbol
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol import _inference as inference
from mxnet.symbol._binding import Binding

__all__ = ["Group", "Symbol", "Variable", "fromjson", "load", "load_json", "var"]
# The originals' names for their fused paths. Every graph here is fused when it runs.
_BACKENDS = "default", "MKLDNN", "ONEDNN", "DNNL", "MKLDNN_QUANTIZE", "ONEDNN_QUANTIZE"


def check_backend(backend: str, *others: str) -> None:
    """Refuse a backend on which nothing would run."""
    if backend not in (*_BACKENDS, *others):
        hint = " For TensorRT, export the model to ONNX." if backend == "TensorRT" else ""
        hint = " It takes a block, such as a SymbolBlock." if backend == "onnxruntime" else hint
        raise MXNotImplementedError(
            f"there is no backend {backend!r} here, only {', '.join(_BACKENDS + others)}.{hint}"
        )


class NoValues(NotImplementedForSymbol, NeedsArrays):
    """A symbol was asked for what only an array has. A hybridized block answers by tracing on arrays."""


def _arrays_only(name: str) -> Callable[..., NoReturn]:
    def method(self: Symbol, *args: object, **kwargs: object) -> NoReturn:
        raise NoValues(method, name)

    method.__doc__ = "Only an array has this."
    return method


class Symbol(SymbolBase, Methods, Binding, numpy=False):
    """One or more outputs of a graph.

    Start from ``mx.sym.var``, and apply the operators of ``mx.sym``. Nothing is computed until arrays are bound, by
    ``eval``, ``bind``, a ``Module`` or a ``SymbolBlock``. Python's arithmetic does not broadcast here;
    ``broadcast_add`` and its kin do.

    Example:
        >>> y = 2 * mx.sym.var("a") + mx.sym.var("b")
        >>> y.list_arguments(), y.eval(a=mx.nd.array([1]), b=mx.nd.array([10]))[0].asnumpy().tolist()
        (['a', 'b'], [12.0])
    """

    asnumpy = _arrays_only("asnumpy")
    asscalar = _arrays_only("asscalar")
    as_in_context = _arrays_only("as_in_context")
    backward = _arrays_only("backward")
    wait_to_read = _arrays_only("wait_to_read")
    __bool__ = _arrays_only("bool")

    @property
    def handle(self) -> tuple[Entry, ...]:
        """What the constructor takes to make another symbol for the same outputs."""
        return self._entries

    @property
    def _node(self) -> Node | None:
        nodes = {entry.node for entry in self._entries}
        return nodes.pop() if len(nodes) == 1 else None

    @property
    def name(self) -> str | None:
        """The node's name, or None for a group."""
        return self._node.name if self._node else None

    def __repr__(self) -> str:
        name = self.name or f"group [{', '.join(entry.node.name for entry in self._entries)}]"
        return f"<{type(self).__name__} {name}>"

    def _like(self, entries: Sequence[Entry]) -> Self:
        return symbol(entries, self._is_numpy)

    def __len__(self) -> int:
        return len(self._entries)

    def _check_is_group(self) -> None:
        """Subscripts choose a symbol's outputs but an array's rows, and a hybridized block must do as arrays do."""
        op = self._entries[0].node.op if len(self._entries) == 1 else None
        if mode.capture is not None and len(self._entries) == 1 and not (op and "outputs" in op.options):
            raise NeedsArrays("a symbol with one output cannot be indexed by row")

    def __iter__(self) -> Iterator[Self]:
        self._check_is_group()
        return (self._like([entry]) for entry in self._entries)

    def __getitem__(self, index: int | str | slice) -> Self:
        if not isinstance(index, str):
            self._check_is_group()
        if isinstance(index, slice):
            return self._like(self._entries[index])
        if isinstance(index, str):
            matches = [entry for entry in self._entries if entry.name == index]
            if len(matches) != 1:
                raise ValueError(f"{len(matches) or 'no'} outputs are named {index!r}")
            return self._like(matches)
        return self._like([self._entries[index]])

    def __copy__(self) -> Self:
        return self._like(self._graph.copy().outputs)

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (None,), {"handle": self.tojson()}

    def __setstate__(self, state: Mapping[str, str]) -> None:
        self._entries = symbol_json.loads(state["handle"], choices=CHOICES).outputs

    def __call__(self, *args: Symbol, name: str | None = None, **kwargs: Symbol) -> Self:
        """Return a copy of the graph with symbols in the place of its variables, by position or by name."""
        if args and kwargs:
            raise TypeError("give the inputs either by position or by name")
        graph = self._graph.copy()
        arguments = [node for node in graph.inputs if node not in graph.aux]
        inference.check_names(kwargs, graph.inputs, len(args) - len(arguments))
        given = dict(zip(arguments, args)) | {node: kwargs[node.name] for node in graph.inputs if node.name in kwargs}
        result = self._like(graph.substitute({n: single_entry(s, "compose") for n, s in given.items()}).outputs)
        if name and result._node:
            result._node.name = name
        return result

    def as_np_ndarray(self) -> Any:
        """Return the same outputs with NumPy's semantics."""
        return symbol(self._entries, True)

    def as_nd_ndarray(self) -> Symbol:
        """Return the same outputs with MXNet's own semantics."""
        return symbol(self._entries, False)

    def astype(self, dtype: DTypeLike | None = None, copy: bool = True, **kwargs: object) -> Self:
        """Convert the elements."""
        return call("Cast", self, dtype=dtypes.given_or(dtype), **kwargs)

    def copy(self) -> Self:
        """Return a symbol for a copy of the value."""
        return call("_copy", self)

    def detach(self) -> Self:
        """Return a symbol for the same value, through which no gradient flows."""
        return as_view(call("BlockGrad", self))

    def reshape(self, *shape: ShapeLike, **kwargs: object) -> Self:
        """``reshape`` with this as its first argument."""
        if shape:
            kwargs["shape"] = shape[0] if len(shape) == 1 else shape
        return as_view(call("reshape", self, **kwargs))

    # The graph's parts.

    def list_inputs(self) -> list[str]:
        """Name the arguments and auxiliary states."""
        return [node.name for node in self._graph.inputs]

    def list_arguments(self) -> list[str]:
        """Name the inputs that are not auxiliary states.

        Example:
            >>> mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, name="fc").list_arguments()
            ['data', 'fc_weight', 'fc_bias']
        """
        return [node.name for node in self._graph.inputs if node not in self._graph.aux]

    def list_auxiliary_states(self) -> list[str]:
        """Name the inputs that operators update, such as BatchNorm's moving statistics.

        Example:
            >>> mx.sym.BatchNorm(mx.sym.var("data"), name="bn").list_auxiliary_states()
            ['bn_moving_mean', 'bn_moving_var']
        """
        return [node.name for node in self._graph.inputs if node in self._graph.aux]

    def list_outputs(self) -> list[str]:
        """Name the outputs.

        Example:
            >>> mx.sym.split(mx.sym.var("data"), num_outputs=2, name="halves").list_outputs()
            ['halves_output0', 'halves_output1']
        """
        return [entry.name for entry in self._entries]

    def get_inputs(self) -> Self:
        """Group the variables."""
        return self._like([Entry(node) for node in self._graph.inputs])

    def get_internals(self) -> Symbol:
        """Group every value in the graph.

        Index the group by an output's name to cut a network short.

        Example:
            >>> net = mx.sym.relu(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4, name="fc"))
            >>> net.get_internals()["fc_output"].infer_shape(data=(2, 3))[1]
            [(2, 4)]
        """
        return Symbol([entry for node in self._graph.nodes for entry in node.outputs])

    def get_children(self) -> Symbol | None:
        """Group the direct inputs of the outputs' nodes, or return None if there are none."""
        nodes = dict.fromkeys(entry.node for entry in self._entries)
        children = [entry for node in nodes for entry in node.inputs]
        return Symbol(children) if children else None

    def attr(self, key: str) -> str | None:
        """Return one of the node's attributes as text, or None. Every node has a ``name`` and an ``op_name``."""
        if (node := self._node) is None:
            return None
        attrs = node.text_attrs() | {"name": node.name, "op_name": node.op.name if node.op else "null"}
        return attrs.get(symbol_json.as_note(key) or key)

    def list_attr(self, recursive: bool = False) -> dict[str, str]:
        """Return the node's attributes as text."""
        if recursive:
            raise DeprecationWarning("list_attr(recursive=True) is gone; use attr_dict()")
        return _with_bare_notes(self._entries[0].node.text_attrs())

    def attr_dict(self) -> dict[str, dict[str, str]]:
        """Return the attributes of every node that has any, by its name."""
        return {node.name: _with_bare_notes(attrs) for node in self._graph.nodes if (attrs := node.text_attrs())}

    def _set_attr(self, **kwargs: str) -> None:
        if not all(isinstance(value, str) for value in kwargs.values()):
            raise ValueError("attributes must be strings")
        if self._node is None:
            raise MXNetError("a group has no attributes of its own")
        node = self._node
        own = {key: kwargs.pop(key) for key in list(kwargs) if node.op and key in node.op.attributes}
        if node.op and own:
            node.attrs = node.op.parse({**node.attrs, **own})
        node.notes.update({symbol_json.as_note(key) or key: value for key, value in kwargs.items()})

    def debug_str(self) -> str:
        """Describe each node with its inputs and attributes, in MXNet's words."""
        lines = ["Symbol Outputs:"]
        lines += [f"\toutput[{i}]={node.name}({slot})" for i, (node, slot) in enumerate(self._entries)]
        for node in self._graph.nodes:
            if node.op is None:
                lines.append(f"Variable:{node.name}")
                continue
            lines += ["-" * 20, f"Op:{node.op.name}, Name={node.name}", "Inputs:"]
            for i, (source, slot) in enumerate(node.inputs):
                lines.append(f"\targ[{i}]={source.name}({slot})" + ("" if source.op else " version=0"))
            if attrs := node.text_attrs():
                lines += ["Attrs:", *[f"\t{key}={attrs[key]}" for key in sorted(attrs)]]
        return "\n".join(lines) + "\n"

    # Inference.

    def infer_shape(self, *args: Shape | None, **kwargs: Shape | None) -> inference.Answer:
        """Return the shapes of the arguments, outputs and auxiliary states, or three Nones if any stays unknown."""
        return inference.shapes(self._graph, args, kwargs, partial=False)

    def infer_shape_partial(self, *args: Shape | None, **kwargs: Shape | None) -> inference.Answer:
        """Like ``infer_shape``, but returns what is known."""
        return inference.shapes(self._graph, args, kwargs, partial=True)

    def infer_type(self, *args: DTypeLike | None, **kwargs: DTypeLike | None) -> inference.Answer:
        """Return the types of the arguments, outputs and auxiliary states, or three Nones if any stays unknown."""
        return inference.types(self._graph, args, kwargs, partial=False)

    def infer_type_partial(self, *args: DTypeLike | None, **kwargs: DTypeLike | None) -> inference.Answer:
        """Like ``infer_type``, but returns what is known."""
        return inference.types(self._graph, args, kwargs, partial=True)

    def has_dynamic_shape_op(self) -> bool:
        """Tell whether the values of some operator's inputs decide the shape of its result."""
        return inference.is_sized_by_values(self._graph)

    # Saving and running.

    def tojson(self, remove_amp_cast: bool = True) -> str:
        """Write the graph as JSON, by default without the casts that mixed precision added.

        Example:
            >>> text = mx.sym.relu(mx.sym.var("data"), name="act").tojson()
            >>> mx.sym.load_json(text).list_outputs()
            ['act_output']
        """
        graph = _without_amp_casts(self._graph) if remove_amp_cast else self._graph
        return symbol_json.dumps(graph, dialect.version, dialect.npi_graph_names)

    def save(self, fname: files.PathLike, remove_amp_cast: bool = True) -> None:
        """Save the graph as JSON. An earlier file stays whole if this fails."""
        files.write(fname, self.tojson(remove_amp_cast).encode())

    def get_backend_symbol(self, backend: str) -> Self:
        """Return a copy. What MXNet's oneDNN backends fuse, every float graph here has fused when it runs.

        Those backends also have ``contrib.quantization`` fuse the layers, and finish a graph that it has converted.
        """
        check_backend(backend)
        if backend == "default":
            return self.__copy__()
        library = "mkldnn" if backend.startswith("MKLDNN") else "onednn"
        return self._like(fusion.merge_rounding(fusion.marked(self._graph, library), library).outputs)

    def optimize_for(
        self, backend: str, args: object = None, aux: object = None, ctx: object = None, *more: object, **hints: object
    ) -> Self:
        """``get_backend_symbol``. The other arguments describe the inputs, which a graph here is tuned to when run."""
        return self.get_backend_symbol(backend)

    def gradient(self, wrt: Sequence[str]) -> NoReturn:
        """Not supported, as in MXNet."""
        raise NotImplementedError("Symbol.gradient is not supported: use an executor's backward, or autograd")

    def eval(self, ctx: Context | None = None, **kwargs: NDArray) -> list[NDArray]:
        """Compute the outputs from arrays given by name."""
        ctx = ctx or next((array.context for array in kwargs.values() if isinstance(array, NDArray)), None)
        return self._bind(ctx, kwargs, None, "null", kwargs).forward()


def _with_bare_notes(attrs: dict[str, str]) -> dict[str, str]:
    return attrs | {key: attrs[f"__{key}__"] for key in symbol_json.BARE_NOTES if f"__{key}__" in attrs}


def _without_amp_casts(graph: Graph) -> Graph:
    casts = ("amp_cast", "amp_multicast")
    if not any(node.op and node.op.name in casts for node in graph.nodes):
        return graph
    return graph.rewrite(lambda node, inputs: inputs if node.op and node.op.name in casts else None)


def declared_shape(name: str, shape: object) -> Shape:
    """Read the shape of a variable or a parameter, in which MXNet lets None pass."""
    if isinstance(shape, list | tuple) and any(size is None for size in shape):
        warn_once(f"{name}: None in a shape is taken for an unknown size, which is written 0 or -1")
        shape = [-int(mode.np_shape) if size is None else size for size in shape]
    return parser_for(Shape)(shape)


def var(
    name: str,
    attr: Mapping[str, str] | None = None,
    shape: Sequence[int] | None = None,
    lr_mult: float | None = None,
    wd_mult: float | None = None,
    dtype: DTypeLike | None = None,
    init: Any = None,
    stype: str | None = None,
    profiler_scope: str | None = None,
    **kwargs: object,
) -> Symbol:
    """Make an input. Further keyword arguments are attributes, with names of the form ``__layout__``.

    Args:
        name: The name by which it gets its array.
        attr: Attributes, as a dict of text.
        shape: Its shape, where inference cannot find that; 0 is an unknown size.
        init: Its own initializer, which overrules the model's.
        profiler_scope: A label for the profiler.
        **kwargs: Further attributes.

    Example:
        >>> weight = mx.sym.Variable("weight", shape=(3, 4))
        >>> mx.sym.dot(mx.sym.Variable("data"), weight).infer_shape(data=(2, 3))[1]
        [(2, 4)]
    """
    if not isinstance(name, str):
        raise TypeError(f"a variable's name must be a string, not {type(name).__name__}")
    if bad := [key for key in kwargs if not (key.startswith("__") and key.endswith("__"))]:
        raise ValueError(f"attribute {bad[0]!r} must start and end with two underscores")
    if stype not in (None, *STYPES):
        raise ValueError(f"unknown storage type {stype!r}; there are {', '.join(STYPES)}")
    sizes = None if shape is None else declared_shape(name, shape)
    is_ambiguous = sizes is not None and (0 in sizes or not sizes)
    declared = {
        "__shape__": sizes,
        NUMPY_SHAPE_NOTE: True if is_ambiguous and mode.np_shape else None,
        "__lr_mult__": lr_mult,
        "__wd_mult__": wd_mult,
        "__dtype__": None if dtype is None else dtypes.CODES[dtypes.to_torch(dtype)],
        "__init__": init if init is None or isinstance(init, str) else init.dumps(),
        "__storage_type__": None if stype is None else STYPES.index(stype),
        "__profiler_scope__": profiler_scope,
    }
    notes = {key: as_text(value) for key, value in (declared | kwargs).items() if value is not None}
    return Symbol([variable(name, scoped_notes(attr) | notes)])


Variable = var


def Group(symbols: Sequence[Symbol], create_fn: type[Symbol] = Symbol) -> Symbol:
    """Join the outputs of several symbols.

    Example:
        >>> x = mx.sym.var("x")
        >>> [y.asnumpy().tolist() for y in mx.sym.Group([x + 1, x * 2]).eval(x=mx.nd.array([5]))]
        [[6.0], [10.0]]
    """
    symbols = list(symbols)
    if not symbols or not all(isinstance(member, Symbol) for member in symbols):
        raise TypeError("Group takes a list of one or more symbols")
    return create_fn([entry for member in symbols for entry in member._entries])


def load(fname: files.PathLike) -> Symbol:
    """Load a graph file."""
    return Symbol(symbol_json.load(fname, CHOICES).outputs)


def load_json(json_str: str) -> Symbol:
    """Read a graph from JSON."""
    if not isinstance(json_str, str):
        raise TypeError(f"load_json takes a string, not {type(json_str).__name__}")
    return Symbol(symbol_json.loads(json_str, choices=CHOICES).outputs)


fromjson = load_json
forward_to_package(globals())
