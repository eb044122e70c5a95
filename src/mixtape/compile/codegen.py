"""A graph as straight-line Python.

Only names from the registry and numbers are written into the source. All text from a user or a file reaches the
code as a value in its globals.
"""

import itertools
import linecache
import math
import re
import weakref
from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.core import tape
from mixtape.core.registry import OPERATORS, AnyKernel
from mixtape.graph.evaluate import as_if_eager, in_own_mode, raise_explained
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.system import profiling

_file_numbers = itertools.count()
_HEADER_LINES = 2


def _is_literal(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_literal, value))
    return value is None or type(value) in (int, bool) or (type(value) is float and math.isfinite(value))


def _copying(kernel: AnyKernel, node: Node) -> AnyKernel:
    """Keep a later write to the first input from reaching the backward pass."""
    copying = as_if_eager(kernel, node)
    return lambda data, *others, **attrs: (copying if tape.may_change(data) else kernel)(data, *others, **attrs)


class _Writer:
    """Writes one line a node, and reuses the name of each value after its last use, which frees it."""

    def __init__(self, graph: Graph, sparse: Collection[Node]) -> None:
        self.globals: dict[str, Any] = {}
        self.kernels: dict[str, str] = {}  # the globals that are kernels, with their operators' names
        self._global_names: dict[tuple[int, str], str] = {}
        self._graph, self._remaining = graph, graph.uses.copy()
        self._sparse = set(sparse)
        self._free: list[str] = []
        self._fresh = (f"v{number}" for number in itertools.count())
        self.names = {Entry(node): f"x{number}" for number, node in enumerate(graph.inputs)}

    def _global(self, value: object, hint: str) -> str:
        if (id(value), hint) not in self._global_names:
            name = self._global_names[id(value), hint] = f"{re.sub(r'[^A-Za-z0-9_]', '_', hint)}_{len(self.globals)}"
            self.globals[name] = value
        return self._global_names[id(value), hint]

    def line(self, node: Node) -> str:
        op = node.op
        assert op is not None
        kernel = op.dense
        if node.has("makes_sparse") or any(source in self._sparse for source, _ in node.inputs):
            self._sparse.add(node)
            kernel = op.run
        kernel = in_own_mode(kernel, node)
        keeps_states_apart = op.writes and not node.calls_python and self._graph.volatile.isdisjoint(node.outputs)
        if self._graph.meets_writes(node) and not keeps_states_apart:
            kernel = as_if_eager(kernel, node)
        elif self._graph.copies_an_input(node):
            kernel = _copying(kernel, node)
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

        own = (node.origin or node).op or op
        function = self._global(kernel, own.name if op.name in OPERATORS else op.name)
        self.kernels[function] = own.name
        call = f"{function}({', '.join(arguments)})"
        if len(outputs) == 1 and "outputs" in op.options:
            call = f"{self._global(_only, 'only')}({call})"
        targets = ", ".join(self.names[entry] for entry in outputs)
        return f"    {targets} = {call}" + (f"; del {', '.join(dead)}" if dead else "")


def _only(result: Tensor | Sequence[Tensor]) -> Tensor:
    return result if isinstance(result, Tensor) else result[0]


class Code:
    """A graph's generated function. ``sparse`` are the inputs that may be sparse."""

    def __init__(self, graph: Graph, sparse: Collection[Node] = ()) -> None:
        writer = _Writer(graph, sparse)
        self._calls = [node for node in graph.schedule if node.op]
        self._names, self._kernels = writer.names, writer.kernels
        lines = [
            "def run(inputs, device):",
            f"    [{', '.join(writer.names[Entry(node)] for node in graph.inputs)}] = inputs",
            *map(writer.line, self._calls),
            f"    return [{', '.join(writer.names[entry] for entry in graph.outputs)}]",
        ]
        source = self._source = "\n".join(lines) + "\n"
        filename = f"<mixtape graph {next(_file_numbers)}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        weakref.finalize(self, linecache.cache.pop, filename, None)
        writer.globals[profiling.LAYERS] = [""] * (_HEADER_LINES + 1) + [node.layer for node in self._calls]
        exec(compile(source, filename, "exec"), writer.globals)
        self._run = writer.globals.pop("run")

    @property
    def source(self) -> str:
        """The function, and then those of the subgraphs that have run."""
        bodies = [
            (node.op.name, getattr(body, "source", "")) for node in self._calls for body in node.subgraphs if node.op
        ]
        return self._source + "".join(f"\n# in {name}\n{source}" for name, source in bodies if source)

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
            raise_explained(node, [x for x in tensors if isinstance(x, Tensor)], error)
