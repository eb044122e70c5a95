"""Nodes and graphs. No walk over them recurses, so a graph may be as deep as memory allows."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import torch

from mixtape.core.attributes import Attrs
from mixtape.core.registry import AnyOperator, Values
from mixtape.core.rules import ValueType, is_known, open_shape
from mixtape.core.sites import NOWHERE, Site

_serials = itertools.count()

# Notes on a node that was made under other autograd switches than the rest of its graph.
TRAINING_NOTE, PAUSED_NOTE = "__training__", "__paused__"
# On a node whose result, in eager code, shares its input's memory.
VIEW_NOTE = "__view__"


def next_serial() -> int:
    """Return a number above the ``serial`` of every node so far, and below that of every later one."""
    return next(_serials)


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or value is ... or isinstance(value, str | int | float | slice | torch.dtype)


class Node:
    """A call of ``op``, or a variable if that is None. ``notes`` are text that no kernel sees.

    In a graph that is being compiled, ``types`` has what is known of each output, and ``origin`` is the user's node
    that this one stands for, in whose terms errors and times are reported.
    """

    __slots__ = ("op", "name", "attrs", "inputs", "notes", "serial", "types", "origin", "site")

    def __init__(
        self,
        op: AnyOperator | None,
        name: str,
        inputs: Sequence[Entry] = (),
        attrs: Values | None = None,
        notes: Mapping[str, str] | None = None,
        site: Site = NOWHERE,
    ) -> None:
        self.op, self.name, self.inputs, self.site = op, name, tuple(inputs), site
        self.attrs: Values = attrs or {}
        self.notes = dict(notes or {})
        self.serial = next_serial()
        self.types: Sequence[ValueType | None] = ()
        self.origin: Node | None = None

    def __repr__(self) -> str:
        return f"<{self.op.name if self.op else 'variable'} {self.name}>"

    @property
    def outputs(self) -> list[Entry]:
        return [Entry(self, slot) for slot in range(len(self.op.output_names(self.attrs)) if self.op else 1)]

    @property
    def layer(self) -> str:
        """What a profile knows the node by: the block that made it, or else its own name."""
        own = self.origin or self
        return own.site.layer or own.name

    @property
    def kind(self) -> AnyOperator | None:
        """The operator that patterns see here. They see none at a variable, or under other autograd switches."""
        return None if self.op is None or self.has_own_mode else self.op.kind

    @property
    def settings(self) -> Attrs:
        """The attributes, with their defaults."""
        return self.op.view(self.attrs) if self.op else Attrs({})

    def has(self, trait: str) -> bool:
        """Tell whether the node's operator has a trait."""
        return self.op is not None and self.op.has(trait, self.attrs)

    @property
    def has_open_shape(self) -> bool:
        """Whether the node leaves a dimension to its consumers, as ``zeros((0, 4))`` does."""
        if self.op is None or self.op.shape_rule is not open_shape:
            return False
        return not is_known(self.op.infer_shapes([], [None], self.attrs)[1][0])

    @property
    def has_plain_attrs(self) -> bool:
        """Whether ``repr`` says all about the attributes. Unlike ``==``, it tells 1 from 1.0 and 0.0 from -0.0."""
        return _is_plain(tuple(self.attrs.values()))

    @property
    def subgraphs(self) -> Sequence[Graph]:
        return self.attrs.get("subgraphs", ())

    @property
    def calls_python(self) -> bool:
        """Whether the user's code runs here, or in a subgraph."""
        return self.op is not None and (self.op.calls_python or any(graph.calls_python for graph in self.subgraphs))

    @property
    def written(self) -> Sequence[Entry]:
        """The inputs that the node may write to, as Python code may to any that it gets."""
        if self.op is None or self.calls_python:
            return self.inputs
        positions = self.op.written_positions(self.attrs, len(self.inputs)) if self.op.writes else ()
        return [self.inputs[position] for position in positions]

    @property
    def has_own_mode(self) -> bool:
        """Whether the node runs under autograd switches of its own."""
        return TRAINING_NOTE in self.notes or PAUSED_NOTE in self.notes

    @property
    def is_view(self) -> bool:
        """Whether a write to the result or to the input reaches the other."""
        return VIEW_NOTE in self.notes and self.op is not None and len(self.inputs) == 1 == len(self.outputs)

    def with_inputs(self, inputs: Sequence[Entry], **changes: object) -> Node:
        """Copy the node onto other inputs of the same types, with any changes to its attributes."""
        copy = Node(self.op, self.name, inputs, {**self.attrs, **changes} if changes else self.attrs, self.notes)
        copy.types, copy.origin, copy.site = self.types, self.origin, self.site
        return copy

    def stand_in(self, op: AnyOperator, inputs: Sequence[Entry], **attrs: object) -> Node:
        """Make a node of another operator that does this one's work, or a part of it."""
        node = Node(op, self.name, inputs, attrs)
        node.origin = self.origin or self
        return node

    def text_attrs(self) -> dict[str, str]:
        """Write attributes and notes as graph files hold them."""
        notes = {key: text for key, text in self.notes.items() if key != VIEW_NOTE}
        return {**(self.op.unparse(self.attrs, len(self.inputs)) if self.op else {}), **notes}


class Entry(NamedTuple):
    """One output of a node."""

    node: Node
    slot: int = 0

    @property
    def name(self) -> str:
        op = self.node.op
        return f"{self.node.name}_{op.output_names(self.node.attrs)[self.slot]}" if op else self.node.name

    @property
    def type(self) -> ValueType | None:
        return self.node.types[self.slot] if self.node.types else None

    def as_variable(self) -> Entry:
        """Make an input that can stand for this value."""
        stand_in = variable(self.name)
        stand_in.node.types = [self.type]
        return stand_in


def variable(name: str, notes: Mapping[str, str] | None = None) -> Entry:
    """Make an input."""
    return Entry(Node(None, name, notes=notes))


def walk(outputs: Iterable[Entry], enters: Callable[[Node], bool] | None = None) -> list[Node]:
    """List nodes depth first, inputs before their users: the order of arguments in MXNet."""
    order: list[Node] = []
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Entry]]] = [(None, iter(outputs))]
    while stack:
        owner, pending = stack[-1]
        for node, _ in pending:
            if node not in seen and (enters is None or enters(node)):
                seen.add(node)
                stack.append((node, iter(node.inputs)))
                break
        else:
            stack.pop()
            if owner is not None:
                order.append(owner)
    return order


# Gets a node and its new inputs; returns what replaces its outputs, or None to keep the node.
Rewriter = Callable[[Node, list[Entry]], Sequence[Entry] | None]


class Graph:
    """All that some outputs depend on. It does not change once made.

    Its inputs are the variables that it reads, in MXNet's order, unless ``inputs`` lists them and any unread ones.
    """

    def __init__(self, outputs: Iterable[Entry], inputs: Iterable[Node] | None = None) -> None:
        self.outputs = tuple(outputs)
        self._listed = None if inputs is None else list(inputs)

    def with_outputs(self, outputs: Iterable[Entry]) -> Graph:
        """Make a graph that is called as this one is, and computes other values."""
        return Graph(outputs, self._listed)

    @cached_property
    def nodes(self) -> list[Node]:
        return walk(self.outputs)

    @cached_property
    def schedule(self) -> list[Node]:
        """The nodes in the order in which they were made: as eager code draws its random numbers and updates states."""
        return sorted(self.nodes, key=attrgetter("serial"))

    def runs_alike_in(self, order: Sequence[Node]) -> bool:
        """Tell whether another order of the nodes would keep the random draws, and what writes and readers see."""

        def effects(nodes: Sequence[Node]) -> dict[Entry | None, list[Node]]:
            by_state = defaultdict(list)
            for node in nodes:
                draws = node.has("random") or node.calls_python
                for state in [*self.volatile.intersection(node.inputs), *[None] * draws]:
                    by_state[state].append(node)
            return by_state

        return effects(order) == effects(self.schedule)

    @cached_property
    def inputs(self) -> list[Node]:
        return [node for node in self.nodes if node.op is None] if self._listed is None else self._listed

    @cached_property
    def aux(self) -> set[Node]:
        """The inputs that are auxiliary states."""
        return {
            node.inputs[position].node
            for node in self.nodes
            if node.op and node.op.writes
            for position in node.op.written_positions(node.attrs, len(node.inputs))
            if node.inputs[position].node.op is None
        }

    @cached_property
    def volatile(self) -> set[Entry]:
        """The values that some node may write to, directly or through a view."""
        written = {self._bases.get(entry, entry) for node in self.nodes for entry in node.written}
        return written | {view for view, base in self._bases.items() if base in written}

    @cached_property
    def _bases(self) -> dict[Entry, Entry]:
        bases: dict[Entry, Entry] = {}
        for node in self.nodes:
            if node.is_view:
                bases[Entry(node)] = bases.get(node.inputs[0], node.inputs[0])
        return bases

    def copies_an_input(self, node: Node) -> bool:
        """Tell whether eager code gets a copy here where the kernel may give a view of one of the graph's inputs."""
        if node.is_view or not node.has("view"):
            return False
        return self._bases.get(node.inputs[0], node.inputs[0]).node.op is None

    def meets_writes(self, node: Node) -> bool:
        """Tell whether the node reads or makes a volatile value."""
        return bool(self.volatile) and not self.volatile.isdisjoint((*node.inputs, *node.outputs))

    @cached_property
    def uses(self) -> Counter[Entry]:
        """How often each value is read, by nodes or as an output."""
        return Counter(itertools.chain(self.outputs, *(node.inputs for node in self.nodes)))

    @cached_property
    def is_pure(self) -> bool:
        return all(node.op is None or node.op.is_pure(node.attrs) for node in self.nodes)

    @cached_property
    def calls_python(self) -> bool:
        return any(node.calls_python for node in self.nodes)

    @cached_property
    def _kinds(self) -> set[AnyOperator | None]:
        return {node.kind for node in self.nodes}

    def calls(self, *kinds: AnyOperator) -> bool:
        """Tell whether a node, outside any subgraph, is of one of these kinds."""
        return not self._kinds.isdisjoint(kinds)

    def rewrite(self, rewriter: Rewriter) -> Graph:
        """Make a graph with some nodes replaced. A new value takes the type of the one that it replaces."""
        replaced: dict[Node, Sequence[Entry]] = {}

        def current(entry: Entry) -> Entry:
            return replaced[entry.node][entry.slot] if entry.node in replaced else entry

        for node in self.schedule:
            inputs = list(map(current, node.inputs))
            outputs = rewriter(node, inputs)
            # After the first change even an unchanged node is copied, to keep its place in the schedule.
            if outputs is None and replaced and node.op is not None:
                outputs = node.with_inputs(inputs).outputs
            if outputs is not None:
                replaced[node] = outputs
                if node.types and not outputs[0].node.types and outputs == outputs[0].node.outputs:
                    outputs[0].node.types = node.types
        listed = self._listed and [current(Entry(node)).node for node in self._listed]
        return Graph(map(current, self.outputs), listed) if replaced else self

    def substitute(self, inputs: Mapping[Node, Entry]) -> Graph:
        """Put other values in the place of variables."""
        return self.rewrite(lambda node, _: [inputs[node]] if node in inputs else None)

    def copy(self) -> Graph:
        """Make a graph that shares no node with this one."""
        return self.rewrite(lambda node, inputs: node.with_inputs(inputs).outputs)

    def structure(self) -> tuple[Any, ...]:
        """Describe the computation without its names: graphs with equal descriptions can share code."""
        numbers = {node: number for number, node in enumerate(self.nodes)}

        def located(entries: Iterable[Entry]) -> tuple[tuple[int, int], ...]:
            return tuple((numbers[node], slot) for node, slot in entries)

        def described(node: Node) -> tuple[Any, ...]:
            attrs = {**node.attrs, "subgraphs": [subgraph.structure() for subgraph in node.subgraphs]}
            kinds = [type(value) for value in attrs.values()]  # since 1 == 1.0
            return node.op, attrs, kinds, node.has_own_mode and node.notes, node.is_view, located(node.inputs)

        return *map(described, self.nodes), located(self.outputs)
