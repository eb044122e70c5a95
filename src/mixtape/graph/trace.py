"""Making a graph from running code.

A trace is a real, eager run that also writes down its operators. If the code does something that a graph cannot
repeat, the trace gives up, and the run goes on to its right result.
"""

import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.dispatch import alias, invoke, view
from mixtape.core.errors import MXNetError, user_frame
from mixtape.core.mode import mode, scope
from mixtape.core.registry import Operator, Values
from mixtape.core.sites import current_site
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import PAUSED_NOTE, TRAINING_NOTE, VIEW_NOTE, Entry, Graph, Node, next_serial, variable


class NeedsArrays(MXNetError):
    """Code that was given symbols can only be traced on real arrays."""


class Abandoned(BaseException):
    """Ends a rehearsal after the trace gave up. No ``except Exception`` in the user's code may stop it."""


def _at_users_line(reason: str) -> str:
    frame = user_frame()[0]
    return f"it {reason} at {frame.f_code.co_filename}:{frame.f_lineno}"


class Capture:
    """What making a graph from symbols and from arrays share: the autograd switches at the start."""

    def __init__(self) -> None:
        self._recording, self._training = mode.recording, mode.training
        # Set when the code asks about those switches or moves them, so that the graph holds for them alone.
        self.depends_on_mode = False
        self.caller = id(user_frame()[0])  # of the block, above which no line says more
        self.loop_depth = 0  # of the loop bodies and branches being captured
        self.scratch: dict[int, Any] = {}  # by an object's id, what it keeps for the length of this capture

    def notes(self, op: Operator[..., Any], attrs: Values) -> dict[str, str]:
        """Return the notes for a node made now."""
        notes = {}
        if self._recording and not mode.recording:
            notes[PAUSED_NOTE] = "True"
        if self._training != mode.training and not op.is_pure(attrs):
            notes[TRAINING_NOTE] = str(mode.training)
        return notes


class Tracer(Capture):
    """Maps arrays to values of a graph. An array that it has not seen becomes an input, held by reference."""

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self.failure: str | None = None
        self.read_sizes = False  # if so, the graph may hold them as numbers
        self.rehearsing = False
        self.captured: dict[Node, Array] = {}
        self.owners: dict[int, Any] = {}  # by an array's id, the parameter that it came from
        self._device = ctx.torch_device
        self._entries: dict[int, tuple[weakref.ref[Array], Entry]] = {}
        self._shared: set[Entry] = set()
        self._sized_by_values: set[Entry] = set()
        self._effects: list[Node] = []
        self._counts: Counter[str] = Counter()
        self._rehearsed: dict[Entry, Array] = {}
        self._rehearsal_start = -1

    def give_up(self, reason: str) -> None:
        """Note why the code cannot become a graph, with the user's line."""
        if self.failure is None:
            self.failure = _at_users_line(reason)
        if self.rehearsing:
            raise Abandoned

    def measure(self, array: Array) -> None:
        """Note that Python reads an array's size, which the graph will hold as a number."""
        self.read_sizes = True
        reference, entry = self._entries.get(id(array), (None, None))
        if entry in self._sized_by_values and reference and reference() is array:
            self.give_up("reads a shape that depends on values")

    def bind(self, array: Array, entry: Entry) -> None:
        """Say which value of the graph an array holds."""
        self._entries[id(array)] = weakref.ref(array), entry

    def entry_of(self, array: Array) -> Entry:
        """Return the value of the graph that an array holds."""
        reference, entry = self._entries.get(id(array), (None, None))
        if reference is None or entry is None or reference() is not array:
            entry = variable(f"constant{len(self.captured)}")
            self.captured[entry.node] = array
            self.bind(array, entry)
        if self.rehearsing:
            self._rehearsed[entry] = array
        return entry

    def array_of(self, entry: Entry) -> Array:
        """Return the array through which a rehearsal read a value."""
        return self._rehearsed[entry]

    def add(
        self, op: Operator[..., Any], inputs: Sequence[Array], attrs: Values, outputs: Sequence[Array], name: str | None
    ) -> None:
        """Write down a call."""
        if op.takes_device and any(array._tensor.device != self._device for array in outputs):
            self.give_up("makes an array on another device")
        if mode.recording and not self._recording:
            self.give_up("starts recording")
        if name is None:
            hint = op.name.lower()
            name = f"{hint}{self._counts[hint]}"
            self._counts[hint] += 1
        node = Node(
            op,
            name,
            [self.entry_of(array) for array in inputs],
            attrs,
            self.notes(op, attrs),
            current_site(self.caller),
        )
        written = [node.inputs[position] for position in op.written_positions(attrs, len(inputs))] if op.writes else []
        if any(entry.node.op is not None for entry in written):
            self.give_up(f"has {op.name} update an intermediate array")
        if not self.rehearsing and (written or op.calls_python):
            self._effects.append(node)
        sized = op.options.get("sized_by_values", False)
        varies = sized([array._tensor for array in inputs]) if callable(sized) else sized
        varies = varies or not self._sized_by_values.isdisjoint(node.inputs)
        for slot, array in enumerate(outputs):
            self.bind(array, Entry(node, slot))
            if varies and array._tensor.ndim:
                self._sized_by_values.add(Entry(node, slot))

    def share(self, source: Array, view: Array) -> None:
        """Note that two arrays have one buffer, so that a write to either would change both."""
        self.entry_of(view).node.notes[VIEW_NOTE] = "True"
        self._shared |= {self.entry_of(source), self.entry_of(view)}

    def alias(self, source: Array, other: Array) -> None:
        """Note that two arrays are one value."""
        self.bind(other, self.entry_of(source))
        self._shared.add(self.entry_of(source))

    def overwrite(self, target: Array, source: Array) -> None:
        """Write down ``target[:] = source``, which a graph can hold if nothing else sees the target's buffer."""
        entry, old, new = self.entry_of(target), target._tensor, source._tensor
        private = entry.node.op is not None and entry not in self._shared and entry.node.serial > self._rehearsal_start
        if not private or (old.shape, old.dtype, old.layout, old.device) != (
            new.shape,
            new.dtype,
            new.layout,
            new.device,
        ):
            self.give_up("writes to an array in place")
        self.bind(target, self.entry_of(source))

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Run code only for its graph: states and the random generator stay as they are, and custom operators rest."""
        outer = self.rehearsing, self._rehearsal_start
        self.rehearsing, self._rehearsal_start = True, next_serial()
        try:
            yield
        finally:
            self.rehearsing, self._rehearsal_start = outer

    def active(self) -> scope:
        """Trace this thread for the length of a ``with`` block."""
        return scope(capture=self, tracer=self, symbolic=False)

    def graph(self, outputs: Sequence[Array]) -> Graph:
        """End the trace. Check ``failure`` afterwards."""
        graph = Graph(map(self.entry_of, outputs))
        reached = set(graph.nodes)
        for node in self._effects:
            if node not in reached and not _only_keeps_statistics(node, reached):
                self.failure = self.failure or f"no output depends on {node.name}, which has an effect of its own"
        return graph


def _only_keeps_statistics(node: Node, reached: set[Node]) -> bool:
    """Tell whether a node's one effect is on auxiliary states that the rest of the graph does not read."""
    if node.op is None or node.op.calls_python or "mutates" in node.op.options:
        return False
    states = node.op.aux_positions(node.attrs, len(node.inputs))
    return all(node.inputs[position].node not in reached for position in states)


def current_tracer() -> Tracer | None:
    """Return the trace that this thread is making."""
    return mode.tracer if isinstance(mode.tracer, Tracer) else None


def replay(graph: Graph, inputs: Sequence[Array], ctx: Context, numpy: Sequence[bool]) -> list[Array]:
    """Run a graph on arrays, node by node, so that a trace sees each."""
    graph = close_shapes(graph, [array._tensor for array in inputs])
    values = {Entry(node): array for node, array in zip(graph.inputs, inputs)}
    for node in graph.schedule:
        if node.op is not None:
            training = node.notes.get(TRAINING_NOTE, str(mode.training)) == "True"
            with scope(training=training, recording=mode.recording and PAUSED_NOTE not in node.notes):
                arguments = [values[entry] for entry in node.inputs]
                if node.is_view:
                    values[Entry(node)] = view(node.op, arguments[0], node.attrs, False, node.name)
                else:
                    values.update(zip(node.outputs, invoke(node.op, arguments, node.attrs, False, ctx, node.name)))
            if node.has_own_mode and mode.capture is not None:
                mode.capture.depends_on_mode = True
    return [alias(values[entry], kind) for entry, kind in zip(graph.outputs, numpy)]
