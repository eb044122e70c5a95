"""A graph in native code, for one set of shapes and one mode, with its backward passes."""

import ctypes
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, compress, repeat
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from mixtape.compile.backends.native import arenas, tables
from mixtape.compile.backends.native.gradients import Gradients
from mixtape.compile.backends.native.instructions import (
    COPY,
    Block,
    Buffer,
    Check,
    Factor,
    Host,
    Indexed,
    Ref,
    Transform,
    Unlowerable,
    calls_in,
    elementwise,
    finite_check,
    refs_in,
)
from mixtape.compile.backends.native.leases import Lease, allocator, lessor
from mixtape.compile.backends.native.lowering import Lowering, Value
from mixtape.compile.backends.native.optimizer import optimize
from mixtape.compile.backends.native.tables import CLOCKS, Kernels, Table
from mixtape.core.array import is_unshared
from mixtape.core.gradient import NO_BUFFERS, Buffers
from mixtape.core.locks import writing
from mixtape.graph.ir import Graph, Node
from mixtape.system import memory, profiling

MOST_ARENA_BYTES = 8 << 30
_described = attrgetter("dtype", "shape", "is_cpu", "layout")
Pattern = tuple[bool, ...]  # which of the outputs a backward pass brings a gradient for


class _Pass:
    """A block, with the buffers that its caller brings. ``results`` are those of them that it fills."""

    def __init__(self, block: Block, given: Sequence[Ref], results: Sequence[Ref | None]) -> None:
        self.block, self.results = block, [ref and ref.layout for ref in results]
        self.described = [x and (x.dtype, x.shape, True, torch.strided) for x in self.results]
        self.allocators = [x and allocator(x) for x in self.results]
        self._given, self._results = [ref.buffer for ref in given], [ref.buffer for ref in results if ref]
        self.is_used: list[bool] = []  # for each that is given: most weights are read only ahead
        self.tables: dict[bool, Table] = {}

    def assemble(self, arenas: Sequence[Buffer], code: Kernels) -> None:
        """Write the tables, and let the instructions go."""
        used = {ref.buffer.root for ref in refs_in(self.block)}
        self.is_used = list(map(used.__contains__, self._given))
        externals = [*arenas, *compress(self._given, self.is_used), *self._results]
        self.tables = {timed: Table(self.block, externals, code, timed) for timed in (False, True)}
        self.block, self._given, self._results = [], [], []


class Executable:
    """Raises ``Obstacle`` or ``Unlowerable`` if the graph has no native form for inputs like these.

    Images leave with their channels last, for the next region, unless the graph ``is_last``.
    """

    def __init__(
        self,
        graph: Graph,
        weights: Collection[Node],
        inputs: Sequence[Tensor],
        patterns: Collection[Pattern],
        is_last: bool = False,
    ) -> None:
        if not all(tensor.numel() and not tensor.is_sparse for tensor in inputs):
            raise Unlowerable("an input is empty or sparse")
        memory.release_freed()  # what the calls in Python took
        records = any(tensor.requires_grad for tensor in inputs)
        refs = [Ref.new(tensor.dtype, tensor.shape, external=True) for tensor in inputs]
        # Images that come with their channels last, as from another region, are taken so.
        self.images = [
            at for at, x in enumerate(inputs) if x.ndim == 4 and x.stride(1) == 1 < x.stride(3) and not records
        ]
        for at in self.images:
            refs[at] = Ref.new(inputs[at].dtype, inputs[at].movedim(1, 3).shape, external=True).permute(0, 3, 1, 2)
        # The examples really run, and must not move the states.
        examples = [x.detach().clone() if node in graph.aux else x.detach() for node, x in zip(graph.inputs, inputs)]
        lowering = Lowering(records)
        outputs = lowering.graph(graph, [Value(ref, x.requires_grad, y) for ref, x, y in zip(refs, inputs, examples)])
        results = [_result(lowering.block, value.ref, records, is_last) for value in outputs]
        self.differentiable: Pattern = tuple(value.is_wanted for value in outputs)
        self._graph, self._forward = graph, _Pass(lowering.block, refs, results)
        wanted = {self.differentiable, *[tuple(map(bool.__and__, each, self.differentiable)) for each in patterns]}
        self._backwards = {each: _backward_pass(lowering, refs, outputs, each) for each in sorted(wanted) if any(each)}
        self.constants = [position for position, has in enumerate(self.differentiable) if not has]
        self.written = [position for position, ref in enumerate(refs) if ref.buffer in lowering.written]
        blocks = [each.block for each in self._backwards.values()]
        fixed = [ref.buffer for ref, node in zip(refs, graph.inputs) if node in weights and not records]
        ahead = optimize(self._forward.block, blocks, fixed)
        # What is made of the weights lasts from call to call, in the arena that a backward pass would use.
        self._ahead = _Pass(ahead, refs, []) if ahead else None
        passes = [*filter(None, [self._ahead]), self._forward, *self._backwards.values()]
        blocks = [each.block for each in passes]
        self._arenas = arenas.place(blocks[0], blocks[1:])
        if sum(arena.size for arena in self._arenas) > MOST_ARENA_BYTES:
            raise Unlowerable("it would take too much memory")
        self._scratch, self._saved = map(lessor, ("scratch", "saved"), [arena.size for arena in self._arenas])
        del lowering, outputs
        memory.release_freed()  # what the examples took
        self._code = Kernels(blocks)
        kernels = [call.kernel for call in calls_in(self._forward.block)]
        self.draws = any(isinstance(kernel, Host) and kernel.draws for kernel in kernels)
        self._can_fail = any(isinstance(kernel, Host | Indexed | Check | Transform | Factor) for kernel in kernels)
        kernels = [call.kernel for block in blocks for call in calls_in(block)]
        hosts = sorted({kernel.name for kernel in kernels if isinstance(kernel, Host)})
        self.summary = (
            f"{len(kernels)} calls of {len(self._code.heads)} kernels"
            + f", and of PyTorch's {', '.join(hosts)}" * bool(hosts)
        )
        for each in passes:
            each.assemble(self._arenas, self._code)

    def _run(
        self, work: _Pass, saved: int, given: Sequence[Tensor], buffers: Iterable[Tensor | None] = repeat(None)
    ) -> list[Any] | None:
        """Run a pass, and return its results, or None if it fails. A result goes to its buffer, if that suits it."""
        results: list[Any] = []
        written = []
        for allocate, wanted, result in zip(work.allocators, work.described, buffers):
            if allocate is None:
                result = None
            elif result is not None and _described(result) == wanted and is_unshared(result):
                written.append(result)
            else:
                result = allocate()
            results.append(result)
        if written:
            increment_version(written)
        recorder, scratch = profiling.active, self._scratch()
        table = work.tables[recorder is not None]
        tensors = chain(compress(given, work.is_used), compress(results, work.results))
        addresses = [scratch.address, saved, *map(Tensor.data_ptr, tensors)]
        bases = tables.bases(table.size, table.constants_address, addresses)
        if recorder is not None:
            clocks, start = (ctypes.c_int64 * (len(table.owners) + 1))(), profiling.now()
            bases[CLOCKS] = ctypes.addressof(clocks)
        has_ended = table.run(bases)
        if recorder is not None:
            recorder.add_native(start, {owner: clocks[at] / 1000 for owner, at in table.owners.items() if owner})
        return results if has_ended else None

    def laid_out(self, tensors: Sequence[Tensor]) -> list[Tensor]:
        """Copy those inputs that do not lie in memory as the code expects."""
        if not self.images:
            return list(map(Tensor.contiguous, tensors))
        return [
            x.contiguous(memory_format=torch.channels_last) if at in self.images else x.contiguous()
            for at, x in enumerate(tensors)
        ]

    def forward(self, inputs: Sequence[Tensor], made: dict[object, Any]) -> tuple[list[Tensor] | None, Lease]:
        """Run on ``laid_out`` inputs. Returns the results, or None with the states unchanged, and what is saved.

        ``made`` keeps what is made of this version of the weights.
        """
        if self._ahead is None:
            saved = self._saved()
        elif (saved := made.get(self)) is None:  # type: ignore[assignment]
            if self._run(self._ahead, (saved := self._saved()).address, inputs) is None:
                return None, saved
            made[self] = saved
        if not self.written:
            return self._run(self._forward, saved.address, inputs), saved
        states = [inputs[position] for position in self.written]
        with writing:
            before = [state.clone() for state in states] if self._can_fail else []
            results = self._run(self._forward, saved.address, inputs)
            for state, old in zip(states, before) if results is None else ():
                state.copy_(old)
        increment_version(states)
        return results, saved

    def backward(
        self, saved: Lease, inputs: Sequence[Tensor], grads: Sequence[Tensor | None], buffers: Buffers = NO_BUFFERS
    ) -> list[Tensor | None] | None:
        """Return the inputs' gradients, or None if the pass fails or none was compiled for these outputs."""
        work = self._backwards.get(tuple([grad is not None for grad in grads]))
        heads = [(grad.to_dense() if grad.is_sparse else grad).contiguous() for grad in grads if grad is not None]
        if work is None:
            return None
        if not (buffers and writing.acquire(blocking=False)):  # as another thread may be writing to the same
            return self._run(work, saved.address, [*inputs, *heads])
        try:
            return self._run(work, saved.address, [*inputs, *heads], map(buffers.get, map(id, inputs)))
        finally:
            writing.release()

    def backward_with_zeros(
        self, saved: Lease, inputs: Sequence[Tensor], grads: Sequence[Tensor | None]
    ) -> list[Tensor | None] | None:
        """Run the pass for all outputs, with zeros for those that have no gradient, unless those may have made NaN."""
        filled = [
            torch.zeros(layout.shape, dtype=layout.dtype) if grad is None and is_wanted and layout else grad
            for grad, is_wanted, layout in zip(grads, self.differentiable, self._forward.results)
        ]
        found = self.backward(saved, inputs, filled)
        if found is None or any(grad is not None and grad.isnan().any() for grad in found):
            return None
        reached = set(Graph([entry for entry, grad in zip(self._graph.outputs, grads) if grad is not None]).nodes)
        return [grad if node in reached else None for node, grad in zip(self._graph.inputs, found)]


def _result(block: Block, ref: Ref, records: bool, is_last: bool) -> Ref:
    """Put an output in a buffer that the caller brings. A backward pass has no such buffer, and needs a copy.

    An image may keep its channels last.
    """
    is_image = not is_last and len(ref.layout.shape) == 4 and ref.permute(0, 2, 3, 1).is_whole
    if not records and (ref.is_whole or is_image):
        ref.buffer.is_external = True
        return ref
    result = Ref.new(*ref.layout[:2], external=True)
    block.append(elementwise(COPY, [ref, result]))
    return result


def _backward_pass(lowering: Lowering, inputs: Sequence[Ref], outputs: Sequence[Value], pattern: Pattern) -> _Pass:
    gradients = Gradients()
    reached = [value.ref for value, has_gradient in zip(outputs, pattern) if has_gradient]
    heads = [Ref.new(*ref.layout[:2], external=True) for ref in reached]
    for ref, head in zip(reached, heads):
        gradients.add(ref, head)
    gradients.run(lowering.tape)
    results = list(map(gradients.delivered, inputs))
    if gradients.may_skip:
        # A branch that was not taken sends back zeros where eager code sends nothing, and those may have become NaN.
        gradients.emit([call for ref in results if ref for call in finite_check(ref)])
    return _Pass(gradients.blocks[None], [*inputs, *heads], results)
