"""A graph, ready to be called. Symbols, executors, hybridized blocks and Caffe2's nets all run through here."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from operator import attrgetter, is_
from typing import Any, TypeVar

import torch
from torch import Tensor

from mixtape.compile import pipeline
from mixtape.compile.backends import Backend, Job
from mixtape.compile.backends.cuda_graphs import CudaGraphs
from mixtape.compile.backends.native import Native
from mixtape.compile.backends.native.int8 import use_native_int8
from mixtape.compile.backends.python import PythonBackend
from mixtape.compile.integer_paths import Path, has_casts_to_integers, output_paths
from mixtape.core import amp, integers, tape
from mixtape.core.array import Array, is_exposed, unseen_writes, watch_for_writes
from mixtape.core.context import Context, context_of, current_context
from mixtape.core.dispatch import invoke, owned, wrap_results
from mixtape.core.errors import MXNetError
from mixtape.core.gradient import untaped
from mixtape.core.locks import new_lock
from mixtape.core.mode import mode
from mixtape.core.rules import ValueType
from mixtape.graph.evaluate import Runner, evaluate
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.graph.subgraph import Subgraph
from mixtape.graph.trace import replay
from mixtape.ops.identity import copy
from mixtape.system import memory, profiling

T = TypeVar("T")
# Those that may take over from the Python back end, the best first.
BACKENDS: Sequence[type[Backend]] = Native, CudaGraphs
MAX_PLANS, MAX_SLOTS = 32, 256
_described, _version = attrgetter("dtype", "shape", "is_sparse"), attrgetter("_version")
_gradient_and_type, _tensor = attrgetter("requires_grad", "dtype"), attrgetter("_tensor")


def _keep(cache: dict[Hashable, T], key: Hashable, value: T, limit: int) -> T:
    if len(cache) >= limit:
        del cache[next(iter(cache))]
    cache[key] = value
    return value


@dataclass
class _Slot:
    """What runs the calls of one mode and one set of shapes."""

    backends: list[Backend]  # the first, and then any that has taken over
    due: float = inf  # the call at which the others are looked at next
    calls: int = 0
    run: Runner | None = None  # for the weights at hand


@dataclass
class _Weights:
    """The weights as they were last seen, and all that was made of their values."""

    tensors: Sequence[Tensor] = ()
    versions: list[int] = field(default_factory=list)
    held: frozenset[int] = frozenset()  # the positions of those that cannot change unseen
    runners: dict[Backend, Runner] = field(default_factory=dict)
    slots: dict[Hashable, _Slot] = field(default_factory=dict)
    calls_at_newest: int = 0  # of all slots, when the last of them was made

    def calls(self) -> int:
        return sum(slot.calls for slot in list(self.slots.values()))


class Program:
    """Compiles a graph as it is needed, and picks a back end from the graph, the shapes and a count of calls.

    ``weights`` are the inputs that seldom change. In predict mode, work on them is done once for each version, and
    with a ``backend``, all calls go to that. With ``any_layout``, no time is spent on making results contiguous.
    """

    def __init__(
        self,
        graph: Graph,
        weights: Collection[Node] = (),
        backend: type[Backend] | None = None,
        any_layout: bool = False,
    ) -> None:
        self.graph, self.backend, self._any_layout = graph, backend, any_layout
        self.delay = 0  # calls, for which an owner that knows of other shapes puts the other back ends off
        weights = set(weights)
        self._weights = [position for position, node in enumerate(graph.inputs) if node in weights]
        self._fed = [position for position, node in enumerate(graph.inputs) if node not in weights]
        self._written = [position for position, node in enumerate(graph.inputs) if node in graph.aux]
        self._is_open = any(node.has_open_shape for node in graph.nodes)
        self._plans: dict[Hashable, PythonBackend] = {}
        self._predicting, self._training = _Weights(), _Weights()
        self._heap = memory.Heap() if "keep_freed_buffers" in pipeline.enabled() else None
        self._lock = new_lock()
        heads = [node for node in graph.nodes if node.op and node.op.may_be_loss and node.op.is_loss(node.attrs)]
        losses = [entry for node in heads for entry in node.outputs]
        self._losses = [position for position, entry in enumerate(graph.outputs) if entry in losses]
        # A backward pass starts from every loss head, so a recorded call runs a graph that has all as outputs.
        hidden = [entry for entry in losses if entry not in graph.outputs]
        self._with_losses = Program(Graph([*graph.outputs, *hidden]), weights) if hidden else None
        self._casts_to_integers = has_casts_to_integers(graph)
        self._runs_eagerly: dict[Hashable, bool] = {}  # by the inputs' types, and which of them have gradients

    def __call__(self, inputs: Sequence[Array], ctx: Context, numpy: Sequence[bool]) -> list[Any]:
        """Run on an array for each of ``graph.inputs``. ``numpy`` chooses the class of each result."""
        if mode.tracer is not None:
            return replay(self.graph, inputs, ctx, numpy)
        if self.graph.calls_python and ctx != current_context():
            with ctx:
                return self(inputs, ctx, numpy)
        if not mode.recording:
            tensors = list(map(_tensor, inputs))
            return wrap_results(owned(self.run(tensors, ctx.torch_device), tensors), ctx, numpy, None)
        if self._with_losses is not None:
            count, whole = len(self.graph.outputs), self._with_losses
            return whole(inputs, ctx, [*numpy, *[False] * (len(whole.graph.outputs) - count)])[:count]
        tensors, sources = tape.watch(inputs)
        if self._casts_to_integers or (integers.in_use and integers.shadowed(tensors)):
            if (outputs := self._through_integers(inputs, tensors, ctx, numpy)) is not None:
                # A backward pass may start from any output of a graph, even one that follows from no variable.
                for position, array in enumerate(outputs):
                    if not tape.is_taped(array):
                        tape.link(array, untaped(array._tensor), (tape.Step(self.graph, None, sources), position))
                return outputs
            tensors = [untaped(tensor) if hasattr(tensor, "shadow") else tensor for tensor in tensors]
        for position in self._written:
            tensors[position] = inputs[position]._tensor
        step = None if sources is None else tape.Step(self.graph, None, sources)
        copies: list[tuple[Tensor, Tensor]] = []
        outer, mode.copies = mode.copies, copies
        try:
            results = self.run(tensors, ctx.torch_device)
        finally:
            mode.copies = outer
        if step is not None and copies:
            step.refresh = tape.refresher([array._tensor for array in inputs], copies)
        results = owned(results, tensors)
        if step is not None and self._losses:
            step.losses = [results[position] for position in self._losses]
        return wrap_results(results, ctx, numpy, step)

    def _through_integers(
        self, inputs: Sequence[Array], tensors: Sequence[Tensor], ctx: Context, numpy: Sequence[bool]
    ) -> list[Any] | None:
        """Run as eager code does if a gradient may pass through integers, which only it can do. Else give None."""
        shadowed = integers.shadowed(tensors)
        key = *shadowed, *map(_gradient_and_type, tensors)
        if (is_eager := self._runs_eagerly.get(key)) is None:
            paths = [Path.INTEGERS if at in shadowed else Path(x.requires_grad) for at, x in enumerate(tensors)]
            is_eager = Path.INTEGERS in output_paths(self.graph, paths, [tensor.dtype for tensor in tensors])
            _keep(self._runs_eagerly, key, is_eager, MAX_PLANS)
        if not is_eager:
            return None
        before = integers.crossings
        outputs = [invoke(copy, [array], {}, array._is_numpy)[0] for array in replay(self.graph, inputs, ctx, numpy)]
        # One run settles a doubt, unless another may take another branch or more steps.
        if integers.crossings == before and not integers.shadowed(tape.watch(outputs)[0]):
            self._runs_eagerly[key] = any(node.subgraphs for node in self.graph.nodes)
        return outputs

    def run(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        """Run on a tensor for each input, in the current mode. The results may be views, of the inputs too."""
        run = self._runner(tensors, device)
        try:
            results = run(tensors, device)
        except MXNetError:
            if self.graph.calls_python:
                raise
            results = self._run_again(tensors, device)
        if self._heap is not None:
            self._heap.after_call()
        return results

    def source(self, tensors: Sequence[Tensor], device: torch.device) -> str:
        """Describe what runs a call with these inputs in the current mode."""
        source = ""
        for backend in self._slot(tensors, device)[1].backends:
            source = backend.describe(source)
        return source

    def _run_again(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        """Repeat a failed call on the graph as the user wrote it, for an error in the user's own terms."""
        # The failed call has moved the states and the generator as far as eager code would. This one must not.
        with context_of(torch.empty(0, device=device)).same_random_state():
            self._evaluate([x.clone() if at in self._written else x for at, x in enumerate(tensors)], device)
        return self._evaluate(tensors, device)

    def _evaluate(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        return evaluate(close_shapes(self.graph, tensors), tensors, device)

    # Finding what runs a call.

    def _runner(self, tensors: Sequence[Tensor], device: torch.device) -> Runner:
        made, slot = self._slot(tensors, device)
        slot.calls += 1
        if slot.calls >= slot.due and not profiling.active:
            self._specialize(made, slot, tensors)
        if (run := slot.run) is None:
            first, last = slot.backends[0], slot.backends[-1]
            general = partial(_run_loaded, made.runners, first, self._evaluate)
            with self._lock:
                if isinstance(last, PythonBackend):
                    run = slot.run = general
                else:
                    run = slot.run = last.load(tensors, self._evaluate if last is first else general)
        return run

    def _slot(self, tensors: Sequence[Tensor], device: torch.device) -> tuple[_Weights, _Slot]:
        if mode.recording or mode.training:
            made, varying = self._training, tensors
        else:
            made, varying = self._fresh(tensors), [tensors[position] for position in self._fed]
        switches = mode.recording, mode.training, mode.np_shape, mode.np_default_dtype, amp.active, device
        key = switches, *map(_described, varying)
        slot = made.slots.get(key)
        if slot is None:
            with self._lock:
                slot = _keep(made.slots, key, self._new_slot(made, tensors, device), MAX_SLOTS)
                made.calls_at_newest = made.calls()
        return made, slot

    def _fresh(self, tensors: Sequence[Tensor]) -> _Weights:
        """Return what was made of the weights, or start anew if a buffer or its version has changed."""
        made, weights = self._predicting, list(map(tensors.__getitem__, self._weights))
        versions = [unseen_writes._version, *map(_version, weights)]
        if versions != made.versions or not all(map(is_, weights, made.tensors)):
            for weight in weights:
                watch_for_writes(weight)
            held = frozenset(at for at in self._weights if not (tensors[at].is_sparse or is_exposed(tensors[at])))
            before, made = made, _Weights(weights, versions, held)
            if held == before.held and [*map(_described, weights)] == [*map(_described, before.tensors)]:
                made.slots = {key: replace(slot, run=None) for key, slot in list(before.slots.items())}
                made.calls_at_newest = before.calls_at_newest
            self._predicting = made
        return made

    def _types(self, tensors: Sequence[Tensor], exact: bool) -> list[ValueType | None]:
        """Describe the inputs. Unless ``exact``, one plan serves the data of every size."""
        fed = () if exact or self._is_open else self._fed
        shapes = [tuple(tensor.shape) for tensor in tensors]
        types = [ValueType(x.dtype, shape, shape) for x, shape in zip(tensors, shapes)]
        for position in fed:
            types[position] = types[position]._replace(shape=(-1,) * len(shapes[position]))
        return [None if tensor.is_sparse else each for tensor, each in zip(tensors, types)]

    def _job(self, tensors: Sequence[Tensor], device: torch.device, held: Collection[int], exact: bool) -> Job:
        graph = pipeline.prepare(close_shapes(self.graph, tensors), self._types(tensors, exact))
        sparse = [node for node, tensor in zip(graph.inputs, tensors) if tensor.is_sparse]
        is_dense = not sparse and not any(node.has("makes_sparse") for node in graph.nodes)
        passes = pipeline.enabled() if is_dense else frozenset()  # which know only dense values
        weights = {graph.inputs[position] for position in held}
        predicting, own_kernels = (
            not (mode.recording or mode.training),
            use_native_int8 if device.type == "cpu" else None,
        )
        return Job(graph, device, predicting, weights, sparse, passes, with_bodies, own_kernels, self._any_layout)

    def _new_slot(self, made: _Weights, tensors: Sequence[Tensor], device: torch.device) -> _Slot:
        predicting = made is not self._training
        if predicting and self.backend is not None:
            while len(made.slots) >= self.backend.most_loaded:
                del made.slots[next(iter(made.slots))]
            return _Slot([self.backend(self._job(tensors, device, made.held, exact=True))])
        types = [each and each[:2] for each in self._types(tensors, exact=False)]
        key = predicting, mode.np_shape, mode.np_default_dtype, amp.active, device, made.held, *types
        plan = self._plans.get(key)
        if plan is None:
            plan = _keep(self._plans, key, PythonBackend(self._job(tensors, device, made.held, False)), MAX_PLANS)
            for dropped in made.runners.keys() - self._plans.values():
                del made.runners[dropped]
        return _Slot([plan], due=0)

    def _specialize(self, made: _Weights, slot: _Slot, tensors: Sequence[Tensor]) -> None:
        """Offer a call to the other back ends, and note when to do so again."""
        with self._lock:
            general, slot.due = slot.backends[0].job, inf
            loaded = [type(other.backends[-1]) for other in made.slots.values()]
            for kind in BACKENDS if len(slot.backends) == 1 else ():
                due = self.delay + kind.earliest + kind.calls_for_each_shape * max(len(made.slots) - 2, 0)
                if slot.calls < due and general.predicting and 2 < len(made.slots) <= kind.most_loaded:
                    # A few shapes that take turns, as a pyramid's do, need not wait once no new one comes.
                    is_settled = made.calls() - made.calls_at_newest > len(made.slots)
                    due = max(kind.earliest, slot.calls + (not is_settled))
                if (
                    kind.name not in general.passes
                    or loaded.count(kind) >= kind.most_loaded
                    or (due <= slot.calls and not kind.suits(general))
                ):
                    continue
                if due <= slot.calls:
                    backend = kind(self._job(tensors, general.device, made.held, exact=True))
                    if (due := backend.calls_needed()) <= slot.calls:
                        made.runners.pop(slot.backends[0], None)  # with its copy of the weights
                        slot.backends, slot.due, slot.run = [*slot.backends, backend], inf, None
                        return
                slot.due = min(slot.due, due)


def _run_loaded(
    runners: dict[Backend, Runner], plan: Backend, fallback: Runner, tensors: Sequence[Tensor], device: torch.device
) -> list[Tensor]:
    return (runners.get(plan) or runners.setdefault(plan, plan.load(tensors, fallback)))(tensors, device)


class _Body(Subgraph):
    """A subgraph with a program of its own."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.outputs, graph.inputs)
        self._program = Program(self)

    def runner(self, inputs: Sequence[Tensor], device: torch.device) -> Runner:
        return self._program._runner(inputs, device)

    @property
    def source(self) -> str:
        """The source that was generated last, if any was."""
        return "".join(plan.describe("") for plan in list(self._program._plans.values())[-1:])


def with_bodies(graph: Graph) -> Graph:
    """Have each loop and branch compile its subgraphs, when it first runs them."""

    def compiled(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        return node.with_inputs(inputs, subgraphs=tuple(map(_Body, node.subgraphs))).outputs if node.subgraphs else None

    return graph.rewrite(compiled)
