"""The layers and weights of the module that is being written."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.text.expressions import Expr, Variable, attribute, self_
from mixtape.export.pytorch.text.names import Names
from mixtape.export.translation import Unsupported
from mixtape.graph.ir import Graph, Node

MODULE_ATTRIBUTES = frozenset(dir(torch.nn.Module()))


class Network(NamedTuple):
    """A graph with all that it takes to write it.

    Of each input there is an example's shape and type, if known; only the number of dimensions is kept to. Weights
    that are ``frozen`` do not train. ``arguments`` has the inputs by name, nested as ``forward`` takes them, and
    ``nest`` nests the results.
    """

    graph: Graph
    inputs: Mapping[Node, tuple[Shape, torch.dtype] | None]
    weights: Mapping[Node, Tensor]
    frozen: Collection[Node] = ()
    arguments: Mapping[str, object] | None = None
    nest: Callable[[Sequence[Value]], object] | None = None


class Stored(NamedTuple):
    """What a layer can hold: some ``sources`` among the weights, ``as_saved`` or rearranged, or else a constant."""

    tensor: Tensor
    sources: tuple[Node, ...] = ()
    as_saved: bool = False


class Value(Variable):
    """A tensor in the source, with what is known of it."""

    def __init__(self, hint: str, kind: torch.dtype | None = None, rank: int | None = None) -> None:
        super().__init__(hint)
        self.kind, self.known_rank = kind, rank
        self.stored: Stored | None = None
        self.is_movable = False  # a weight that no other kind of layer reads, which may so be stored in another layout
        self.is_loose = False  # it has as many dimensions as the input that the user gives
        self.is_zero = False
        self.outline: Value = self  # the first value of its shape, for what needs no more than that
        self.swapped: Value | None = None  # what it is with the first two axes exchanged
        self.exact: Value | None = None  # the booleans or indices that it is a cast of

    @property
    def rank(self) -> int:
        """The number of dimensions, for a translator that cannot do without."""
        if self.known_rank is None:
            raise Unsupported("an input whose dimensions cannot be counted")
        return self.known_rank

    @property
    def is_float(self) -> bool:
        """Whether the elements are floating, as those of unknown type are taken to be."""
        return self.kind is None or self.kind.is_floating_point


@dataclass
class Layer:
    """A submodule: how it is made, and what it holds under each attribute."""

    name: str
    constructor: Expr
    held: dict[str, Stored]


@dataclass
class Members:
    """Names the layers, and finds each weight a home.

    For a module that runs here, ``shared`` writes how a weight is read, and none is rearranged. It
    finds a layer by ``_layer(name)``. ``foreign`` writes a function that runs a node which has no form.
    Without ``makes_layers`` there are only functions.
    """

    shared: Callable[[Node], Expr] | None = None
    foreign: Callable[[Node], Expr] | None = None
    makes_layers: bool = True
    names: Names = field(default_factory=lambda: Names(MODULE_ATTRIBUTES))
    layers: list[Layer] = field(default_factory=list)
    values: dict[Node, Value] = field(default_factory=dict)
    _stateless: dict[tuple[str, str], str] = field(default_factory=dict)
    _homes: dict[Node, Layer] = field(default_factory=dict)

    def add_weight(self, node: Node, tensor: Tensor) -> Value:
        """Make the value that stands for a weight."""
        value = self.values[node] = Value(node.name, tensor.dtype, tensor.ndim)
        value.stored = Stored(tensor, (node,), as_saved=True)
        value.stand_in = self.shared(node) if self.shared else None
        return value

    def layer(self, name: str, constructor: Expr, held: dict[str, Stored]) -> Expr | None:
        """Return the layer that holds some weights. There is none if another kind of layer holds one of them."""
        sources = [node for stored in held.values() for node in stored.sources]
        if not self.makes_layers or (self.shared and any(x.sources and not x.as_saved for x in held.values())):
            return None
        if earlier := next((self._homes[node] for node in sources if node in self._homes), None):
            is_same = [node for stored in earlier.held.values() for node in stored.sources] == sources
            return self._written(earlier.name) if is_same and str(earlier.constructor) == str(constructor) else None
        if len({x.sources for x in held.values() if x.as_saved}) < sum(x.as_saved for x in held.values()):
            return None  # one weight in two roles
        if (key := (name, str(constructor))) in self._stateless and not held:  # as in each step of an unrolled loop
            return self._written(self._stateless[key])
        self.layers.append(layer := Layer(self.names.fresh(name), constructor, held))
        self._stateless |= {} if held else {key: layer.name}
        self._homes |= dict.fromkeys(sources, layer)
        for role, stored in held.items():
            if stored.as_saved and not self.shared:
                self.values[stored.sources[0]].stand_in = attribute(attribute(self_, layer.name), role)
        return self._written(layer.name)

    def _written(self, name: str) -> Expr:
        return self_._layer(name) if self.shared else attribute(self_, name)
