"""Turning one call of a block into a graph: from symbols if its code allows, and otherwise from real arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter, countOf, itemgetter
from typing import Any, NamedTuple

import torch

from mixtape.compile.program import Program
from mixtape.core import dtypes, tape
from mixtape.core.array import Array, wrap
from mixtape.core.attributes import Shape
from mixtape.core.context import Context
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, scope
from mixtape.core.rules import is_known
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.trace import Abandoned, Capture, Tracer
from mxnet._calls import trees
from mxnet._calls.compose import SymbolBase, single_entry, symbol
from mxnet.gluon.parameter.single import Parameter, ParameterNode

Body = Callable[..., object]
_first, _context = itemgetter(0), attrgetter("_ctx")


@dataclass
class Call:
    """The arguments of a call: its arrays, how they nest in ``(args, kwargs)``, and where it runs."""

    arrays: list[Any]
    structure: trees.Structure
    ctx: Context

    def run(self, body: Body, leaves: Sequence[object]) -> object:
        """Call ``body`` with other leaves in the place of the arrays."""
        args, kwargs = trees.rebuild(self.structure, leaves)
        return body(*args, **kwargs)

    def variables(self) -> list[Entry]:
        """Make an input for each array, named as exported models name them."""
        count = len(self.arrays)
        return [variable("data" if count == 1 else f"data{position}") for position in range(count)]


class Example:
    """Enough of a call to make others like it, without keeping its arrays alive."""

    def __init__(self, call: Call, recording: bool = False, training: bool = False) -> None:
        self.shapes: list[Shape] = [array._tensor.shape for array in call.arrays]
        self._kinds = [(array._tensor.dtype, array._is_numpy) for array in call.arrays]
        self._structure, self._ctx = call.structure, call.ctx
        self._mode = {"recording": recording, "training": training}

    def rehearse(self, body: Body, shapes: Sequence[Shape]) -> tuple[Call, Captured]:
        """Trace ``body`` on made-up arrays of these shapes, with no effect on states or on the random generator."""
        try:
            return self._rehearse(body, self.call(shapes, 1))
        except IndexError:  # 1 is a better length or divisor than 0, but not always a position
            return self._rehearse(body, self.call(shapes, 0))

    def call(self, shapes: Sequence[Shape], value: int = 1) -> Call:
        """Make a call like this one, on arrays of these shapes that are filled with ``value``."""
        arrays = [
            wrap(torch.full(shape, value, dtype=dtype, device=self._ctx.torch_device), self._ctx, numpy)
            for shape, (dtype, numpy) in zip(shapes, self._kinds)
        ]
        return Call(arrays, self._structure, self._ctx)

    def _rehearse(self, body: Body, call: Call) -> tuple[Call, Captured]:
        captured = None
        with scope(**self._mode), suppress(Abandoned):
            tracer = Tracer(self._ctx)
            with tracer.rehearsal():
                captured = from_arrays(body, call, tracer)[1]
        if captured is None:
            raise NoGraph(tracer.failure)
        return call, captured


class NoGraph(MXNetError):
    """Code does something that a graph cannot hold."""


class _PlainSources(NamedTuple):
    """Each parameter's arrays, and each input's place among those and then the arguments, if there is nothing else."""

    rebindings: int
    copies: list[Any]
    order: list[int]

    @classmethod
    def of(cls, sources: Sequence[int | Parameter | Array]) -> _PlainSources:
        rebindings, stock = Parameter._rebindings, [x for x in sources if type(x) is Parameter]
        plain = [x for x in stock if x._data and x._stype == "default" and "data" not in vars(x)]
        places = {id(parameter): place for place, parameter in enumerate(plain)}
        order = [len(plain) + x if type(x) is int else places.get(id(x), -1) for x in sources]
        return cls(rebindings, [], []) if -1 in order else cls(rebindings, [x._data for x in plain], order)


@dataclass
class Captured:
    """A graph, with where each of its inputs comes from: an argument's position, a parameter, or an array."""

    program: Program
    sources: list[int | Parameter | Array]
    arguments: list[Entry]
    structure: trees.Structure
    numpy: list[bool]
    depends_on_mode: bool
    # Only for a graph from arrays, which holds for these shapes alone.
    example: Example | None = None
    read_sizes: bool = False
    _plain: _PlainSources | None = None

    def inputs(self, call: Call) -> list[Any]:
        """Fetch the array for each input of the graph."""
        arrays, ctx = call.arrays, call.ctx
        if self._plain is None or self._plain.rebindings != Parameter._rebindings:
            self._plain = _PlainSources.of(self.sources)
        _, copies, order = self._plain
        if order and mode.tracer is None:
            # With no loop in Python, as a large network's weights have left the cache since the last call.
            weights = list(map(_first, copies))
            if countOf(map(_context, weights), ctx) == len(weights):
                return list(map((weights + arrays).__getitem__, order))
        # What a subclass adds in ``data``, such as dropout, is already part of a graph from arrays.
        as_stored = self.example is not None
        return [
            (Parameter.data(source, ctx) if as_stored else source.data(ctx))
            if isinstance(source, Parameter)
            else arrays[source]
            if type(source) is int
            else source
            for source in self.sources
        ]

    def infer_parameters(self, call: Call, types: bool = False) -> None:
        """Settle the shapes, or the types, of the parameters from those of the arguments."""
        graph = self.program.graph
        given = {entry: array._tensor for entry, array in zip(self.arguments, call.arrays)}
        given_types = {entry: tensor.dtype for entry, tensor in given.items()}
        parameters = {
            Entry(n): source for n, source in zip(graph.inputs, self.sources) if isinstance(source, Parameter)
        }
        if types:
            for entry in parameters:
                entry.node.notes.pop("__dtype__", None)
            for entry, dtype in infer.infer_types(graph, given_types).items():
                if entry in parameters:
                    parameters[entry].cast(dtypes.scalar_type(dtype))
            return
        shapes = {entry: tuple(tensor.shape) for entry, tensor in given.items()}
        shapes |= {entry: p._shape for entry, p in parameters.items() if p._shape is not None and p._shape_is_known}
        known = infer.infer_shapes(graph, shapes, given_types, guess=True)
        for entry, parameter in parameters.items():
            if is_known(shape := known.get(entry)):
                parameter.shape = shape


def _captured(
    graph: Graph, sources: dict[Node, Any], arguments: list[Entry], outputs: object, capture: Capture
) -> Captured:
    leaves, structure = trees.flatten(outputs)
    numpy = [leaf._is_numpy for leaf in leaves]
    sources |= {entry.node: position for position, entry in enumerate(arguments)}
    weights = [node for node in graph.inputs if not isinstance(sources[node], int)]
    ordered = [sources[node] for node in graph.inputs]
    return Captured(Program(graph, weights), ordered, arguments, structure, numpy, capture.depends_on_mode)


def check_one_kind(block: object, numpy: Sequence[bool]) -> None:
    """Refuse outputs of which only some have NumPy's semantics."""
    if len(set(numpy)) > 1:
        raise TypeError(f"{type(block).__name__} returns both mxnet.numpy arrays and NDArrays; choose one kind")


def _is_plain(value: object) -> bool:
    return value is None or isinstance(value, int | float | str)


def from_symbols(body: Body, call: Call, named: Callable[[], Mapping[str, Parameter]]) -> Captured:
    """Run ``body`` on symbols. ``named`` collects the parameters by name, for variables that have only a name."""
    arguments, capture = call.variables(), Capture()
    with scope(capture=capture, tracer=None):
        outputs = call.run(body, [symbol([entry], array._is_numpy) for entry, array in zip(arguments, call.arrays)])
    leaves, structure = trees.flatten(outputs)
    if not all(isinstance(leaf, SymbolBase) for leaf in leaves) or not all(map(_is_plain, trees.constants(structure))):
        raise MXNetError("a hybridized block must return symbols when it is given symbols")
    graph = Graph(single_entry(leaf, "the block's output") for leaf in leaves)
    sources: dict[Node, Any] = {}
    for node in set(graph.inputs) - {entry.node for entry in arguments}:
        sources[node] = node.parameter() if isinstance(node, ParameterNode) else dict(named().items()).get(node.name)
        if sources[node] is None:
            raise MXNetError(f"the graph's input {node.name!r} is neither an argument nor a parameter of the block")
    return _captured(graph, sources, arguments, outputs, capture)


def from_arrays(body: Body, call: Call, tracer: Tracer) -> tuple[object, Captured | None]:
    """Run ``body`` on the arrays. Returns its outputs, and the graph unless ``tracer.failure`` says why not."""
    arguments = call.variables()
    # Arrays of our own, since the same one may be given twice or be a parameter too.
    arrays = [wrap(array._tensor, array._ctx, array._is_numpy) for array in call.arrays]
    for array, given, entry in zip(arrays, call.arrays, arguments):
        if given._taped is not None:
            tape.link(array, given._taped, given._origin)
        tracer.bind(array, entry)
    with tracer.active():
        outputs = call.run(body, arrays)
    for array, given in zip(arrays, call.arrays):
        if array._tensor is not given._tensor:  # a sparse argument was written to
            tape.rebind(given, array._tensor)
    leaves, structure = trees.flatten(outputs)
    graph = tracer.graph(leaves)
    if not all(map(_is_plain, trees.constants(structure))):
        tracer.failure = tracer.failure or "it returns something other than arrays, numbers, text and containers"
    if any(leaf._ctx.plain != call.ctx for leaf in leaves):
        tracer.failure = tracer.failure or "it returns an array in another context"
    if not set(graph.inputs) <= {*tracer.captured, *[entry.node for entry in arguments]}:
        tracer.failure = tracer.failure or "it keeps an array from inside a loop body for use outside"
    if tracer.failure:
        return outputs, None
    sources: dict[Node, int | Parameter | Array] = {}
    for node, array in tracer.captured.items():
        owner = tracer.owners.get(id(array))
        sources[node] = owner if owner and owner._stype == "default" and array._ctx == call.ctx else array
    captured = _captured(graph, sources, arguments, outputs, tracer)
    captured.example, captured.read_sizes = Example(call, mode.recording, mode.training), tracer.read_sizes
    return outputs, captured
