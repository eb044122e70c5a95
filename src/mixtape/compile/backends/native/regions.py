"""Cutting a graph into runs of nodes that go native, each one node of the graph that Python runs between them."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, groupby
from math import prod
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor

from mixtape.compile import pipeline
from mixtape.compile.backends import Job
from mixtape.compile.backends.native.calling import call, watched
from mixtape.compile.backends.native.executable import Executable, Pattern
from mixtape.compile.backends.native.instructions import Unlowerable
from mixtape.compile.backends.native.llvm import TYPES
from mixtape.compile.backends.native.lowering import Obstacle, obstacle, small_steps
from mixtape.compile.backends.python import PythonBackend
from mixtape.compile.passes.matching import Opaque
from mixtape.core.gradient import is_transformed
from mixtape.core.locks import new_lock
from mixtape.core.registry import Operator, T
from mixtape.graph.evaluate import Runner, evaluate
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels.products import MIN_MULTIPLICATIONS

# Going into native code and back costs about as much as this many operators do in Python.
FEWEST_NODES = 3
_LARGE_WEIGHT = 2**20  # elements, which no core's cache holds
_LONGEST_SIDE = 2048
_MOST_SIGNATURES, _MOST_PATTERNS, _MOST_FAILURES = 3, 4, 8
_signature = attrgetter("dtype", "shape", "requires_grad", "is_sparse")
Reasons = dict[Hashable, str]  # for nodes like one that lowering has failed on


def _likeness(node: Node) -> Hashable:
    return node.op, node.name * bool(node.subgraphs), *[entry.type and entry.type.example for entry in node.inputs]


def why_not(graph: Graph, node: Node) -> str | None:
    """Say why a node stays in Python, as far as its traits and types tell."""
    types = [entry.type for entry in (*node.inputs, *node.outputs) if entry.type]
    sizes = [prod(entry.type.example) for entry in node.outputs if entry.type]
    is_beside_python = graph.calls_python and not node.calls_python
    values = [*node.outputs, *[entry for entry in node.inputs if entry.node not in graph.aux]]
    if is_beside_python and not graph.volatile.isdisjoint(values):
        return "a Python operator may write to its values"
    if reason := obstacle(graph, node):
        return reason
    if unknown := {each.dtype for each in types} - TYPES.keys():
        return f"it has a value of type {unknown.pop()}"
    tables = [
        entry.type.example
        for entry in node.inputs[1:]
        if entry.type and len(entry.type.shape) == 2 and not entry.node.op
    ]
    is_large = node.has("product") and sizes and tables and sizes[0] * tables[0][-1] >= MIN_MULTIPLICATIONS
    # Our products take an inner axis whole, where oneDNN's cut a long one into runs that stay in the cache.
    is_large = is_large and max(*tables[0], sizes[0] // tables[0][0]) > _LONGEST_SIDE
    return "it is large" if is_large or max(map(prod, tables), default=0) > 4 * _LARGE_WEIGHT else None


def weight_of(nodes: Collection[Node]) -> int:
    """Count the operators that Python would call, taking a loop for a few dozen rounds."""
    return sum(
        1 + 4 * small_steps(node) + 32 * sum(weight_of(x.nodes) for x in node.subgraphs) for node in nodes if node.op
    )


def repeats_a_large_product(graph: Graph) -> bool:
    """Tell whether steps multiply by a weight that no cache holds. The passes then gain more, by joining the steps."""
    weights = Counter(node.inputs[1] for node in graph.nodes if node.has("product"))
    repeated = [entry for entry, uses in weights.items() if uses > 3]
    repeated += [entry for node in graph.nodes if node.subgraphs for entry in node.inputs]
    return any(x.type and len(x.type.shape) == 2 and prod(x.type.example) >= _LARGE_WEIGHT for x in repeated)


def runs_of(graph: Graph, known: Reasons) -> Iterator[tuple[list[Node], Counter[str]]]:
    """Yield the runs of nodes in their order. One that stays in Python comes with its reasons."""
    verdicts = [(node, known.get(_likeness(node)) or why_not(graph, node)) for node in graph.schedule if node.op]
    for is_native, group in groupby(verdicts, key=lambda verdict: verdict[1] is None):
        nodes, reasons = zip(*group)
        if not is_native or weight_of(nodes) < FEWEST_NODES:
            named = [
                f"{(node.origin or node).op.name}: {why or 'too few of its neighbours can go'}"
                for node, why in zip(nodes, reasons)
            ]
            yield list(nodes), Counter(named)
        else:
            yield list(nodes), Counter()


class _Running(threading.local):
    made: dict[object, Any] = {}  # by the regions, of the version of the weights that this thread's call has


_running = _Running()


def _with_made(made: dict[object, Any], function: Callable[..., T], *arguments: object) -> T:
    outer, _running.made = _running.made, made
    try:
        return function(*arguments)
    finally:
        _running.made = outer


class Partition:
    """A graph with regions, and the generated Python that calls them."""

    def __init__(self, job: Job, known: Reasons | None = None) -> None:
        graph, self.regions, self._left_out = job.graph, list[Region](), Counter[str]()
        runs = list(runs_of(graph, known or {}))
        self._python: PythonBackend | None = None
        if len(runs) == 1 and not runs[0][1]:
            self.regions.append(Region(job, known or {}, is_last=not job.any_layout))
            return
        current = {Entry(node): Entry(node) for node in graph.inputs}
        for nodes, reasons in runs:
            self._left_out += reasons
            for node in nodes if reasons else ():
                current.update(zip(node.outputs, node.with_inputs([current[x] for x in node.inputs]).outputs))
            if not reasons:
                inner, sources, results = _cut_out(graph, nodes)
                weights = {node for node, source in zip(inner.inputs, sources) if source.node in job.weights}
                self.regions.append(Region(replace(job, graph=inner, weights=weights), known or {}))
                node = Node(REGION, nodes[0].name, [current[x] for x in sources], {"region": self.regions[-1]})
                node.types = [entry.type for entry in results]
                current.update(zip(results, node.outputs))
        self._python = PythonBackend(replace(job, graph=graph.with_outputs(current[x] for x in graph.outputs)))

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        """Make the runner. ``fallback`` runs the whole graph without native code."""
        made: dict[object, Any] = {}
        if self._python is None:
            return lambda tensors, device: self.regions[0].run(tensors, made, fallback)
        return partial(_with_made, made, _with_made(made, self._python.load, tensors, fallback))

    def describe(self) -> list[str]:
        """List the regions, and what kept each other node out."""
        lines = [line for region in self.regions for line in region.describe()]
        return lines + [f"not native: {f'{count} of ' * (count > 1)}{why}" for why, count in self._left_out.items()]

    @property
    def source(self) -> str | None:
        return self._python.describe("") if self._python else None


def _cut_out(graph: Graph, nodes: Sequence[Node]) -> tuple[Graph, list[Entry], list[Entry]]:
    """Make a graph of some nodes. Returns it with the values that it takes, and those that it gives."""
    inside, own_uses = set(nodes), Counter(entry for node in nodes for entry in node.inputs)
    copies = {entry: entry.as_variable() for entry in own_uses if entry.node not in inside}
    sources = list(copies)
    for node in nodes:
        copies.update(zip(node.outputs, node.with_inputs([copies[entry] for entry in node.inputs]).outputs))
    results = [entry for node in nodes for entry in node.outputs if graph.uses[entry] > own_uses[entry]]
    return Graph([copies[entry] for entry in results], [copies[entry].node for entry in sources]), sources, results


class Region:
    """Nodes that run as native code, which is compiled on the values of a call. What that cannot do, Python does."""

    def __init__(self, job: Job, known: Reasons, is_last: bool = False) -> None:
        self.graph, self._job, self._known, self._is_last = job.graph, job, known, is_last
        self._executables: dict[Hashable, Executable | None] = {}
        self._is_weight = [job.predicting and node in job.weights for node in job.graph.inputs]
        self._is_fed = [not each for each in self._is_weight]
        self._kinds_of_weights: dict[Hashable, object] = {}  # a short key for each, as there are hundreds of weights
        self._patterns: set[Pattern] = set()
        self._is_watched = False  # once a call has shown which outputs get gradients
        self._failures, self._refusal = 0, ""
        self._smaller: Partition | None = None
        self._plan: PythonBackend | None = None
        self._lock = new_lock()

    def describe(self) -> list[str]:
        if self._smaller is not None:
            return self._smaller.describe()
        count = sum(node.op is not None for node in self.graph.nodes)
        summaries = [each.summary for each in self._executables.values() if each]
        if self._refusal:
            return [f"not native: {count} nodes: {self._refusal}"]
        return [f"native region of {count} nodes: {'; '.join(summaries) or 'compiled at its next call'}"]

    def _in_python(self, made: dict[object, Any], tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        plan = self._plan = self._plan or PythonBackend(self._job)
        if plan not in made:
            made[plan] = plan.load(tensors, partial(evaluate, self.graph))
        return made[plan](tensors, device)

    def run(self, tensors: Sequence[Tensor], made: dict[object, Any], fallback: Runner | None = None) -> list[Tensor]:
        """Run on a tensor for each input. ``fallback`` does the same in Python, if the caller has that at hand.

        ``made`` keeps what is made of this version of the weights.
        """
        python, device = fallback or partial(self._in_python, made), self._job.device
        if (smaller := self._smaller) is not None:
            if smaller.regions and smaller not in made:
                made[smaller] = smaller.load(tensors, fallback or partial(self._in_python, {}))
            return made.get(smaller, python)(tensors, device)
        if (fixed := made.get(self)) is None:
            described = tuple(map(_signature, compress(tensors, self._is_weight)))
            fixed = made[self] = self._kinds_of_weights.setdefault(described, object())
        key = fixed, *map(_signature, compress(tensors, self._is_fed))
        if is_transformed():
            return python(tensors, device)
        if key not in self._executables:
            if not self._is_watched and len(self.graph.outputs) > 1 and any(x.requires_grad for x in tensors):
                self._is_watched = True  # so that the results in use get a backward pass of their own
                return watched(python(tensors, device), self._patterns.add)
            self._compile(key, tensors)
        if executable := self._executables.get(key):
            if (results := call(executable, tensors, made, python, self._missed)) is not None:
                return results
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                self._executables, self._refusal = dict.fromkeys(self._executables), "its checks of values keep failing"
        return python(tensors, device)

    def _missed(self, pattern: Pattern) -> None:
        if pattern not in self._patterns and len(self._patterns) < _MOST_PATTERNS:
            self._patterns, self._executables = {*self._patterns, pattern}, {}

    def _compile(self, key: Hashable, tensors: Sequence[Tensor]) -> None:
        with self._lock:
            if key in self._executables or len(self._executables) >= _MOST_SIGNATURES:
                return
            executable = None
            try:
                executable = Executable(self.graph, self._job.weights, tensors, self._patterns, self._is_last)
            except Obstacle as error:
                self._smaller = Partition(self._job, self._known | {_likeness(error.node): error.reason})
            except Unlowerable as error:
                self._refusal = str(error)
            except Exception as error:  # a fault of ours, which need not stop a program that Python can run
                if pipeline.linting:
                    raise
                self._refusal = f"compiling failed: {error!r}"
            self._executables[key] = executable


def _region(*inputs: Tensor, region: Opaque[Region]) -> Sequence[Tensor]:
    return region.run(inputs, _running.made)


REGION = Operator(
    _region,
    ["native_region"],
    outputs=lambda attrs: len(attrs.region.graph.outputs),
    pure=lambda attrs: attrs.region.graph.is_pure,
    mutates=lambda attrs: [at for at, node in enumerate(attrs.region.graph.inputs) if node in attrs.region.graph.aux],
)
