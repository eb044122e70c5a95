"""An ONNX model as a graph of our operators."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import torch
from torch import Tensor

import mixtape.ops  # noqa: F401  (fills the registry and the table)
from mixtape.core import dtypes
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXNotImplementedError, MXValueError
from mixtape.core.mode import scope
from mixtape.core.registry import find
from mixtape.formats.onnx import reading
from mixtape.formats.onnx.sizes import Sizes
from mixtape.graph.ir import Entry, Graph, Node, next_serial, variable, walk
from mixtape.graph.subgraph import cut_out
from mixtape.ops.onnx import calls
from mixtape.ops.onnx.calls import Body, Described
from mixtape.ops.onnx.deferred import onnx_node
from mixtape.ops.onnx.table import FAILURES, TRANSLATIONS, Scope, Site, located, translation
from mixtape.ops.onnx.values import Deferred, Value

Namer = Callable[[str | None, str], str]
_MOST_LITERALS = 256  # elements of a constant that a deferred node holds itself


class Imported(NamedTuple):
    """A model's graph. Its variables are named in ``inputs``, which has them in the model's order, or in ``weights``.

    An input with no dimensions may be fed as a vector of one element, and such a weight is stored as one.
    """

    graph: Graph
    inputs: dict[str, Described]
    outputs: dict[str, Described]
    weights: dict[str, Tensor]


def _counting_namer() -> Namer:
    counts: dict[str, itertools.count[int]] = defaultdict(itertools.count)
    return lambda name, hint: name or f"{hint}{next(counts[hint])}"


class _Importer(Scope):
    """Makes nodes of whatever depends on the inputs or on learned weights, and computes the rest."""

    is_running = False

    def __init__(self, opset: int, namer: Namer) -> None:
        super().__init__(opset, torch.device("cpu"))
        self.weights: dict[str, Tensor] = {}
        self._namer, self._sizes, self._place = namer, Sizes(self), ""
        self._taken: set[str] = set()
        self._stored: set[Value] = set()
        self._shapes: dict[Entry, Shape | None] = {}

    def stored(self, name: str, tensor: Tensor) -> Value:
        self._stored.add(value := self.constant(tensor))
        value.name, value.learned = name, tensor.is_floating_point() and tensor.ndim > 0 and tensor.numel() > 0
        return value

    def variable(self, name: str, dtype: torch.dtype, shape: Shape | None, **notes: str) -> Entry:
        entry = variable(name, {"__dtype__": str(dtypes.CODES[dtype]), **notes})
        self._taken.add(name)
        self._shapes[entry] = (1,) if shape == () else shape
        return self._scalar(entry) if shape == () else entry

    def _filled(self, tensor: Tensor) -> Entry | None:
        """Make a constant that is one number throughout, so that it need not be a parameter."""
        first = tensor[(0,) * tensor.ndim] if tensor.numel() else None
        if first is None or not bool((tensor == first).all()) or float(first) != first.item():
            return None
        attrs = {"shape": tuple(tensor.shape) or (1,), "dtype": tensor.dtype, "value": float(first)}
        entry = Entry(Node(find("_full"), self._namer(None, "full"), (), attrs))
        return entry if tensor.ndim else self._scalar(entry)

    def _scalar(self, vector: Entry) -> Entry:
        """``mx.nd`` has no arrays without dimensions."""
        entry = Entry(Node(find("_np_reshape"), f"{vector.node.name}_scalar", [vector], {"newshape": ()}))
        self._shapes[entry] = ()
        return entry

    def entry(self, value: Value) -> Entry:
        if value.entry is None and value not in self._stored:
            value.entry = self._filled(value.data)
        if value.entry is None:
            assert value.tensor is not None
            wish = value.name or f"{self._place}_constant"
            names = itertools.chain([wish], (f"{wish}{number}" for number in itertools.count(1)))
            name = next(each for each in names if each not in self._taken)
            self.weights[name] = torch.atleast_1d(value.tensor).contiguous()
            notes = {"__shape__": str(tuple(self.weights[name].shape))}
            notes |= {} if value.learned else {"__lr_mult__": "0", "__wd_mult__": "0"}
            value.entry = self.variable(name, value.dtype, value.shape, **notes)
        self._shapes.setdefault(value.entry, value.shape)
        return value.entry

    def apply(self, site: Site, described: Mapping[str, Described]) -> list[Value]:
        call, start = site.call, next_serial()
        for name in (name for name in call.reads if name not in site.values):
            raise ValueError(f"it reads {name}, which nothing before it makes")
        self._place, known = call.place, [described.get(name, Described()) for name in call.outputs]
        try:
            if any(site.values[name].shape is None for name in call.inputs if name):
                raise Deferred
            results = super().apply(self._sizes.resolved(site), described)
        except Deferred:
            results = self._deferred(site, known)
        made = [x.entry for x, name in zip(results, call.outputs) if x.entry and name]
        new = sorted(walk(made, lambda node: node.serial > start and not node.name), key=lambda node: node.serial)
        for node in new:
            assert node.op is not None
            node.name = self._namer(call.name if node is new[-1] else None, node.op.name.strip("_").lower())
        for result, name, each in zip(results, call.outputs, known):
            result.name = result.name or name
            if name and result.entry and result.entry.node in new:
                result.shape = self._settled(result, each.shape, start)
        self._sizes.follow(site, results)
        return results

    def _settled(self, result: Value, declared: Shape | None, start: int) -> Shape | None:
        """Take a shape from our rules, from ONNX's, or else from the kernels on zeros."""
        assert result.entry is not None
        shape = result.shape
        if shape is not None and declared is not None and len(shape) == len(declared):
            return tuple(size if size >= 0 else other for size, other in zip(shape, declared))
        if shape is not None or declared is not None:
            return declared if shape is None else shape
        if result.entry.node.op is onnx_node and result.entry.node.attrs["sized_by_values"]:
            return None
        subgraph, outer = cut_out([result.entry], [], start)
        with suppress(MXNetError):
            return subgraph.shapes([self._shapes.get(entry) for entry in outer])[1][0]
        return None

    def _deferred(self, site: Site, known: Sequence[Described]) -> list[Value]:
        call, rule = site.call, translation(site.call.kind, self.opset)
        read = {name: site.values[name] for name in call.reads}
        settings = {name for position, name in enumerate(call.inputs) if position in rule.settings and name}
        literals = {
            name: x.tensor
            for name, x in read.items()
            if x.tensor is not None and (name in settings or (x.is_fixed and x.tensor.numel() <= _MOST_LITERALS))
        }
        fed = [name for name in read if name not in literals]
        sized = rule.sized_by_values or any(name in settings or read[name].shape is None for name in fed)
        usual = next(iter(read.values())).dtype
        first = read[fed[0]].dtype if fed else None  # results of its type follow it if the model is cast
        types = [None if (each.dtype or usual) is first else each.dtype or usual for each in known]
        wanted = {name: Described(dtype, each.shape) for name, dtype, each in zip(call.outputs, types, known) if name}
        text = calls.dumps(Body(fed, literals, [call], list(wanted), wanted))
        attrs = {"body": text, "opset": self.opset, "sized_by_values": sized}
        entries = dict(zip(wanted, Node(onnx_node, "", [self.entry(read[name]) for name in fed], attrs).outputs))
        return [
            Value(self, each.dtype or usual, None, entry=entries.get(name)) for name, each in zip(call.outputs, known)
        ]


def _check(body: Body, opset: int) -> None:
    if unknown := [call.kind for call in body.all_calls if call.kind not in TRANSLATIONS]:
        raise MXNotImplementedError(f"these operators cannot be imported: {', '.join(dict.fromkeys(unknown))}")
    for name in body.captured:
        raise MXValueError(f"the model reads {name}, which nothing in it makes")
    for call in body.all_calls:
        try:
            translation(call.kind, opset).check(call)
        except FAILURES as error:
            raise located(call, error) from None


def import_model(model: Any, namer: Namer | None = None) -> Imported:
    """Translate a ``ModelProto``. What cannot be imported is refused by name, in a ``NotImplementedError``.

    ``namer(name, hint)`` names each new node, given ONNX's name for it if it has one, and its operator's in lower case.
    Each output is a node with the model's name for it.
    """
    body, opset = reading.read(model)
    _check(body, opset)
    importer = _Importer(opset, namer or _counting_namer())
    inputs = {
        name: Described(body.described[name].dtype or torch.float32, body.described[name].shape) for name in body.inputs
    }
    values = []
    for name, (dtype, shape) in inputs.items():
        assert dtype is not None
        values.append(Value(importer, dtype, shape, entry=importer.variable(name, dtype, shape)))
    with scope(np_shape=True):  # in which a rule takes no size of 0 for an unknown one
        results = importer.run(body, values)
    graph = Graph(Entry(Node(find("_copy"), name, [importer.entry(x)])) for name, x in zip(body.outputs, results))
    weights = {node.name: importer.weights[node.name] for node in graph.inputs if node.name in importer.weights}
    return Imported(
        graph, inputs, {name: Described(x.dtype, x.shape) for name, x in zip(body.outputs, results)}, weights
    )
