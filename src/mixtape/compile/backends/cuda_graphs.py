"""The back end for hot graphs on a GPU: the generated Python is captured once, and its kernels replayed in one launch.

A replay reads and writes the addresses of the capture. So weights are used where they are, other inputs are copied in,
and results are copied out. What the backward pass needs exists once: a call that finds it taken runs in Python.
"""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from mixtape.compile.backends import Backend, Job
from mixtape.compile.backends.native.calling import pattern_of
from mixtape.compile.backends.python import PythonBackend
from mixtape.core import gpus, tape
from mixtape.core.gradient import Backward, Grads, differentiate, link, recomputed, untaped
from mixtape.core.mode import mode, scope
from mixtape.graph.evaluate import Runner
from mixtape.graph.ir import Graph
from mixtape.ops.control import FOREACH
from mixtape.system import profiling

_FEWEST_NODES, _MOST_CAPTURES = 4, 3
_NEEDS_THE_HOST = "reads_values", "sized_by_values", "makes_sparse"


def _is_replayable(graph: Graph) -> bool:
    return not graph.calls_python and all(
        all(map(_is_replayable, node.subgraphs))
        if node.op is FOREACH
        else not (node.subgraphs or any(map(node.has, _NEEDS_THE_HOST)))
        for node in graph.nodes
    )


def _copies(tensors: Grads) -> Grads:
    present = [x for x in tensors if x is not None]
    copies = [torch.empty_like(x, memory_format=torch.contiguous_format) for x in present]
    if present:
        torch._foreach_copy_(copies, present)
    remaining = iter(copies)
    return [None if x is None else next(remaining) for x in tensors]


class _Capture:
    """A forward pass, and a backward pass for each set of outputs that has got gradients."""

    def __init__(self, run: Runner, tensors: Sequence[Tensor], fed: set[int], device: torch.device) -> None:
        self.fed = sorted(fed)
        self.buffers = [untaped(x).clone() if at in fed else untaped(x) for at, x in enumerate(tensors)]
        self._leaves = [untaped(buffer).requires_grad_(x.requires_grad) for buffer, x in zip(self.buffers, tensors)]
        self._stream, self._forward = torch.cuda.Stream(device), torch.cuda.CUDAGraph()
        self._backwards: dict[tuple[bool, ...], tuple[torch.cuda.CUDAGraph, list[Tensor], Grads] | None] = {}
        self.borrower: Callable[[], object] = lambda: None  # the gradient of the call that ran last, while it lives
        state, self._stand_ins = torch.get_rng_state(), list[tuple[Tensor, Tensor]]()
        with scope(copies=self._stand_ins), self._capturing(self._forward):
            self.results = run(self._leaves, device)
        if not torch.equal(state, torch.get_rng_state()):
            torch.set_rng_state(state)
            raise RuntimeError("a part of it happens on the host")

    @contextmanager
    def _capturing(self, graph: torch.cuda.CUDAGraph) -> Iterator[None]:
        """Unlike ``torch.cuda.graph``, this leaves the stream even if the capture fails, and empties no cache."""
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):  # one for all, as a gradient runs on the stream of its forward kernel
            graph.capture_begin(capture_error_mode="thread_local")
            try:
                yield
            finally:
                graph.capture_end()

    def moved(self, tensors: Sequence[Tensor]) -> set[int]:
        """Find the inputs that are not where the capture reads them."""
        return {at for at, (x, y) in enumerate(zip(tensors, self.buffers)) if x.data_ptr() != y.data_ptr()} - {
            *self.fed
        }

    def forward(self, tensors: Sequence[Tensor]) -> Grads:
        """Replay on these inputs."""
        for at in self.fed:
            self.buffers[at].copy_(untaped(tensors[at]))
            tape.stands_for(self.buffers[at], tensors[at])
        if mode.copies is not None:  # after the buffers, from which they are refreshed
            mode.copies += self._stand_ins
        self._forward.replay()
        return _copies(list(map(untaped, self.results)))

    def backward(self, grads: Grads) -> Grads | None:
        """Replay the backward pass of the latest forward one, or return None if it cannot be captured."""
        pattern, given = pattern_of(grads), [grad.to_dense() for grad in grads if grad is not None]
        if pattern not in self._backwards:
            graph, heads = torch.cuda.CUDAGraph(), list(_copies(given))
            reached = [result for result, has_gradient in zip(self.results, pattern) if has_gradient]
            self._backwards[pattern] = None
            try:
                with self._capturing(graph):
                    found: Grads = differentiate(reached, heads, self._leaves, retain_graph=True)
            except RuntimeError:
                return None
            if not any(grad is not None and grad.is_sparse for grad in found):
                self._backwards[pattern] = graph, heads, found
        if (captured := self._backwards[pattern]) is None:
            return None
        graph, heads, found = captured
        if heads:
            torch._foreach_copy_(heads, given)
        graph.replay()
        return _copies(found)


class _Replayer:
    """Runs the calls with one version of the weights. The first, in Python, shows which inputs stay where they are."""

    def __init__(self, job: Job, python: Runner) -> None:
        self._python, self._device = python, job.device
        self._written = {at for at, node in enumerate(job.graph.inputs) if node in job.graph.aux}
        self._draws = not job.graph.is_pure
        self._first: Sequence[Tensor] | None = None
        self._wanted: list[bool] = []
        self._capture: _Capture | None = None
        self._captures, self._lock, self.refusal = 0, threading.Lock(), ""

    @property
    def is_captured(self) -> bool:
        return self._capture is not None

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        is_traced = torch.jit.is_tracing() or torch._C._are_functorch_transforms_active()
        is_watched = profiling.active or is_traced or torch.cuda.is_current_stream_capturing()
        if not (self.refusal or is_watched) and self._lock.acquire(blocking=False):
            try:
                with torch.cuda.device(device):
                    if capture := self._capture_for(tensors):
                        return self._replay(capture, tensors)
            finally:
                self._lock.release()
        return self._python(tensors, device)

    def _capture_for(self, tensors: Sequence[Tensor]) -> _Capture | None:
        if not all(x.device == self._device and x.is_contiguous() for x in tensors):
            return None
        wanted, capture = [x.requires_grad for x in tensors], self._capture
        if self._first is None:
            self._first = list(map(untaped, tensors))  # held, so that no other tensor can come to have their addresses
            return None
        if capture is None:
            fed = {at for at, (x, y) in enumerate(zip(tensors, self._first)) if x.data_ptr() != y.data_ptr()}
        elif (moved := capture.moved(tensors)) or wanted != self._wanted:
            fed = moved | {*capture.fed}
        else:
            return capture if capture.borrower() is None else None
        self._first, self._wanted, self._capture, self._captures = (), wanted, None, self._captures + 1
        if self._captures > _MOST_CAPTURES:
            self.refusal = "its inputs keep moving"
            return None
        try:
            self._capture = _Capture(self._python, tensors, fed - self._written, self._device)
        except RuntimeError as error:  # something waits for the GPU, or the inputs are at fault and Python will say so
            self.refusal = str(error).partition("\n")[0]
        return self._capture

    def _replay(self, capture: _Capture, tensors: Sequence[Tensor]) -> list[Tensor]:
        device, records = self._device, any(result.requires_grad for result in capture.results)
        state = torch.cuda.get_rng_state(device) if records and self._draws else None
        results = capture.forward(tensors)
        torch.autograd.graph.increment_version([tensors[at] for at in self._written])
        if not records:
            return list(results)
        training, np_shape = mode.training, mode.np_shape

        def again(*inputs: Tensor) -> list[Tensor]:
            own = [x.clone() if at in self._written else x for at, x in enumerate(inputs)]
            with gpus.same_random_states([device]), scope(recording=True, training=training, np_shape=np_shape):
                if state is not None:
                    torch.cuda.set_rng_state(state, device)
                return self._python(own, device)

        def gradient(grads: Grads) -> Grads:
            with torch.cuda.device(device):
                found = None if torch.is_grad_enabled() else capture.backward(grads)
            return found or recomputed(again, Backward(grads, tensors, (), [x.requires_grad for x in tensors]))

        capture.borrower = weakref.ref(gradient)
        constants = [copy for copy, result in zip(results, capture.results) if not result.requires_grad]
        return list(link(results, tensors, gradient, constants))


class CudaGraphs(Backend):
    """Replays a hot graph of fixed shape. It is on only with ``MIXTAPE_PASSES=+cuda_graphs``."""

    name, earliest, most_loaded = "cuda_graphs", 3, 4
    calls_for_each_shape = 48

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._python = PythonBackend(job)  # of its own, as no prepared weight may be freed under a capture
        self._replayer: Callable[[], _Replayer | None] = lambda: None

    @classmethod
    def suits(cls, job: Job) -> bool:
        nodes = job.graph.nodes
        is_long = sum(node.op is not None for node in nodes) >= _FEWEST_NODES or any(node.subgraphs for node in nodes)
        return job.device.type == "cuda" and is_long and _is_replayable(job.graph)

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        replayer = _Replayer(self.job, self._python.load(tensors, fallback))
        self._replayer = weakref.ref(replayer)
        return replayer

    def describe(self, source: str) -> str:
        replayer = self._replayer()
        verdict = "as a CUDA graph" if replayer and replayer.is_captured else "no CUDA graph yet"
        verdict = f"no CUDA graph: {replayer.refusal}" if replayer and replayer.refusal else verdict
        return f"# {verdict}\n{self._python.describe('')}"
