"""A graph as straight-line Python.

Only names from the registry and numbers are written into the source. All text from a user or a file reaches the
code as a value in its globals.
"""

import itertools
import linecache
import math
import re
import weakref
from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.core import amp, tape
from mixtape.core.dispatch import explain, owned
from mixtape.core.gradient import untaped
from mixtape.core.mode import mode, scope
from mixtape.graph.ir import PAUSED_NOTE, TRAINING_NOTE, Entry, Graph, Node
from mixtape.system import profiling

_file_numbers = itertools.count()
_HEADER_LINES = 2


def _is_literal(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_literal, value))
    return value is None or type(value) in (int, bool) or (type(value) is float and math.isfinite(value))


def _in_own_mode(kernel: Callable[..., Any], node: Node) -> Callable[..., Any]:
    training, paused = node.notes.get(TRAINING_NOTE), PAUSED_NOTE in node.notes

    def run(*inputs: Tensor | None, **attrs: Any) -> Any:
        with scope(training=mode.training if training is None else training == "True"):
            return kernel(*[untaped(x) if paused and x is not None and x.requires_grad else x for x in inputs], **attrs)

    return run


def _as_if_eager(kernel: Callable[..., Any], writes: bool) -> Callable[..., Any]:
    """Keep a write to one of the kernel's inputs or results from reaching the others, or failing the backward pass."""

    def run(*inputs: Any, **attrs: Any) -> Any:
        handles = [untaped(x) if isinstance(x, Tensor) and not (writes or x.requires_grad) else x for x in inputs]
        result, tensors = kernel(*handles, **attrs), [x for x in inputs if isinstance(x, Tensor)]
        return owned([result], tensors)[0] if isinstance(result, Tensor) else owned(result, tensors)

    return run


def _sharing(kernel: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Give a view where eager code does: wherever that is contiguous."""
    return lambda data, **attrs: kernel(data, **attrs).contiguous()


def _copying(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a later write to the first input from reaching the backward pass."""
    copying = _as_if_eager(kernel, writes=True)
    return lambda data, *others, **attrs: (copying if tape.may_change(data) else kernel)(data, *others, **attrs)


class _Writer:
    """Writes one line a node, and reuses the name of each value after its last use, which frees it."""

    def __init__(self, graph: Graph, inputs: Sequence[Node], sparse: Collection[Node]) -> None:
        self.globals: dict[str, Any] = {}
        self.kernels: dict[str, str] = {}  # the globals that are kernels, with their operators' names
        self._global_names: dict[int, str] = {}
        self._graph, self._remaining = graph, graph.uses.copy()
        self._sparse = set(sparse)
        self._free: list[str] = []
        self._fresh = (f"v{number}" for number in itertools.count())
        self.names = {Entry(node): f"x{number}" for number, node in enumerate(inputs)}

    def _global(self, value: Any, hint: str) -> str:
        if id(value) not in self._global_names:
            name = self._global_names[id(value)] = f"{re.sub(r'[^A-Za-z0-9_]', '_', hint)}_{len(self.globals)}"
            self.globals[name] = value
        return self._global_names[id(value)]

    def line(self, node: Node) -> str:
        op = node.op
        assert op is not None
        kernel = op.run if amp.active and op in amp.active.operators else op.dense
        if op.makes_sparse(node.attrs) or any(source in self._sparse for source, _ in node.inputs):
            self._sparse.add(node)
            kernel = op.run
        if node.has_own_mode:
            kernel = _in_own_mode(kernel, node)
        keeps_states_apart = op.writes and not node.calls_python and self._graph.volatile.isdisjoint(node.outputs)
        if self._graph.meets_writes(node) and not keeps_states_apart:
            kernel = _sharing(kernel) if node.is_view else _as_if_eager(kernel, op.writes)
        elif self._graph.copies_an_input(node):
            kernel = _copying(kernel)
        arguments = [name or "None" for name in op.arrange([self.names[entry] for entry in node.inputs], node.attrs)]
        for name in filter(node.attrs.__contains__, op.attributes):
            value = node.attrs[name]
            arguments.append(f"{name}={repr(value) if _is_literal(value) else self._global(value, name)}")
        if op.takes_device:
            arguments.append("device=device")

        self._remaining.subtract(node.inputs)
        dead = [self.names[e] for e in dict.fromkeys(node.inputs) if not self._remaining[e] and e.node.op]
        outputs = node.outputs
        for entry in outputs:
            self.names[entry] = (dead or self._free).pop() if dead or self._free else next(self._fresh)
        dead += [self.names[entry] for entry in outputs if not self._remaining[entry]]
        self._free += dead

        self.kernels[self._global(kernel, op.name)] = op.name
        call = f"{self._global(kernel, op.name)}({', '.join(arguments)})"
        if len(outputs) == 1 and "outputs" in op.options:
            call = f"{self._global(_only, 'only')}({call})"
        targets = ", ".join(self.names[entry] for entry in outputs)
        return f"    {targets} = {call}" + (f"; del {', '.join(dead)}" if dead else "")


def _only(result: Tensor | Sequence[Tensor]) -> Tensor:
    return result if isinstance(result, Tensor) else result[0]


class Code:
    """A graph's generated function. ``sparse`` are the inputs that may be sparse."""

    def __init__(self, graph: Graph, inputs: Sequence[Node], sparse: Collection[Node] = ()) -> None:
        writer = _Writer(graph, inputs, sparse)
        self._calls = [node for node in graph.schedule if node.op]
        self._names, self._kernels = writer.names, writer.kernels
        lines = [
            "def run(inputs, device):",
            f"    [{', '.join(writer.names[Entry(node)] for node in inputs)}] = inputs",
            *map(writer.line, self._calls),
            f"    return [{', '.join(writer.names[entry] for entry in graph.outputs)}]",
        ]
        source = "\n".join(lines) + "\n"
        nested = [f"\n# {name}\n{value.source}" for name, value in writer.globals.items() if isinstance(value, Code)]
        self.source: str = source + "".join(nested)
        filename = f"<mixtape graph {next(_file_numbers)}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        weakref.finalize(self, linecache.cache.pop, filename, None)
        exec(compile(source, filename, "exec"), writer.globals)
        self._run = writer.globals.pop("run")

    def __call__(self, inputs: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        try:
            return (profiling.timed_graph(self._run, self._kernels) if profiling.active else self._run)(inputs, device)
        except Exception as error:
            inside = error.__traceback__ and error.__traceback__.tb_next
            if inside is None or inside.tb_lineno <= _HEADER_LINES:
                raise
            node = self._calls[inside.tb_lineno - _HEADER_LINES - 1]
            values = inside.tb_frame.f_locals
            tensors = [values.get(self._names[entry]) for entry in node.inputs]
            node = node.attrs.get("call", node)  # the user's own, if a pass put another in its place
            assert node.op is not None
            failure = explain(node.op, [x for x in tensors if isinstance(x, Tensor)], node.attrs, error, node.name)
            if failure is error:
                raise
            raise failure from error
