"""Making a circuit of operators while they run, so that native code is written on real values."""

from collections.abc import Collection, Sequence
from itertools import compress
from operator import is_

from torch import Tensor

from caffe2._base.blob import Blob
from caffe2._base.cells import Cell
from caffe2._ops.shortcuts import Form, form_of
from caffe2._ops.wiring import Call, Count, Memory, Slot, Unusual, Wiring, require
from caffe2._runtime.circuit import Circuit, Mark, is_plain
from caffe2._runtime.graphs import inputs_of, lowered, sizes_in
from caffe2._runtime.lowering import Lowering
from caffe2._runtime.operators import Bound
from mixtape.compile import pipeline
from mixtape.compile.backends.native import rows
from mixtape.compile.backends.native.bare import Bare
from mixtape.compile.backends.native.instructions import Unlowerable
from mixtape.compile.backends.native.llvm import TYPES
from mixtape.compile.backends.native.lowering import Obstacle
from mixtape.core.array import is_exposed, unseen_writes, watch_for_writes
from mixtape.core.errors import MXNetError

_LONGEST_GRAPH = 128


def native_form(each: Bound) -> Form | None:
    """Find the form of an operator that needs no graph."""
    return form_of(each.type, each.operation.attrs)


class Linker:
    """Runs operators, and wires them for as long as it can. ``weights`` are the blobs that seldom change."""

    def __init__(self, weights: Collection[Blob]) -> None:
        self._wiring, self._weights = Wiring(), weights
        self._inputs: dict[Blob, Slot] = {}
        self._written: dict[Blob, Slot] = {}
        self._marks = [Mark(0, 0, {})]

    def link(self, operators: Sequence[Bound]) -> tuple[Circuit | None, int]:
        """Return the circuit and the number of its operators. Those have run, and the next one cannot be wired."""
        done, end = 0, len(operators)
        while done < end:
            form, stop = native_form(operators[done]), done + 1
            while not form and stop < min(end, done + _LONGEST_GRAPH) and not native_form(operators[stop]):
                stop += 1
            wiring, inputs = self._wiring, dict(self._inputs)
            stages, results = len(wiring.stages), len(wiring.results)
            try:
                obstacle = self._wire_form(form, operators[done]) if form else self._wire_graph(operators[done:stop])
            except Unusual:
                obstacle = 0
            if obstacle is not None:
                del wiring.stages[stages:], wiring.results[results:]
                self._inputs, end = inputs, done + obstacle
                continue
            for each in operators[done:stop]:
                each.run()
            self._note_counts(operators[done:stop])
            done = stop
            self._marks.append(Mark(len(wiring.stages), done, dict(self._written)))
        return Circuit(self._wiring, self._inputs, self._marks) if done else None, done

    def _note_counts(self, operators: Sequence[Bound]) -> None:
        for blob in (blob for each in operators for blob in each.outputs if blob in self._written):
            if (count := self._written[blob].rows) and count.bound:
                self._wiring.words[count.word] = len(blob.value)

    def _slot(self, blob: Blob) -> Slot:
        if blob not in self._written and blob not in self._inputs:
            x, word = blob.value, self._wiring.word
            require(is_plain(x) and x.dtype in TYPES)
            self._inputs[blob] = Slot(word(), x.dtype, Count(word(len(x))) if x.ndim else None, tuple(x.shape[1:]))
        return self._written.get(blob) or self._inputs[blob]

    def _wire_form(self, form: Form, each: Bound) -> int | None:
        mutexes = each.inputs[: each.type == "AtomicIter"]
        slots, updated = (
            list(map(self._slot, each.inputs[len(mutexes) :])),
            [each.inputs[at] for at in each.operation.writes],
        )
        require(all(each.inputs.count(blob) == 1 and blob.value.is_contiguous() for blob in updated))
        results = form(self._wiring, each.operation.attrs, *mutexes, *slots)
        self._wiring.updated.update(map(self._slot, updated))
        self._written.update(zip(each.outputs, results))
        return None

    def _wire_graph(self, operators: Sequence[Bound]) -> int | None:
        """Add operators as one graph, or return the position of one that prevents it."""
        wiring, blobs = self._wiring, inputs_of(operators)
        if unfit := {b for b in blobs if not (is_plain(x := b.value) and x.dtype in TYPES and x.numel())}:
            return next(at for at, each in enumerate(operators) if not unfit.isdisjoint(each.inputs))
        tensors, sizes = [blob.value for blob in blobs], sizes_in(operators, blobs)
        if isinstance(found := lowered(operators, blobs, tensors, sizes, Lowering(is_for_native=True)), int):
            return found
        graph, constants = found.graph(found.values), list(found.lowering.constants)
        if not all(x.dtype in TYPES for x in constants):
            return len(operators) // 2
        weights = [at for at, blob in enumerate(blobs) if blob in self._weights]
        try:
            code = Bare(graph, weights, [x.contiguous() for x in (*tensors, *constants)])
        except Obstacle as error:
            names = [each.operation.name for each in operators]
            name = (error.node.origin or error.node).name
            return len(names) - 1 - names[::-1].index(name) if name in names else 0
        except Exception as error:  # even a fault of ours need not stop a net that Python can run
            if pipeline.linting and not isinstance(error, Unlowerable | MXNetError | IndexError):
                raise
            return len(operators) // 2
        slots = list(map(self._slot, blobs))
        for slot in slots:
            wiring.fix(slot)
        for at in sizes:
            wiring.expect(slots[at], tensors[at].numpy())
        words = [*[slot.word for slot in slots], *map(wiring.constant, constants)]
        if weights:
            wiring.stages.append(_Preparation(code, words, [[*self._inputs].index(blobs[at]) for at in weights]).stage)
        results = [wiring.result(x.dtype, *self._axes(x.shape)) for x in code.results]
        words = list(compress(words, code.is_used))
        wiring.call(
            rows.copy_words(), wiring.word(code.place), wiring.word(len(words) + len(results)), *words, *results
        )
        wiring.stages.append(lambda memory: code.run)
        self._written.update(zip(found.values, results))
        return None

    def _axes(self, shape: Sequence[int]) -> tuple[Count | None, Sequence[int]]:
        return self._wiring.fixed_count(shape[0]) if shape else None, shape[1:]


class _Preparation:
    """The work on a graph's weights, which are among a circuit's inputs. It is done again if they may have changed."""

    def __init__(self, code: Bare, words: Sequence[int], positions: Sequence[int]) -> None:
        self._code, self._words, self._positions = code, words, positions
        self._weights: list[Tensor] = []
        self._versions: list[int] = []

    def stage(self, memory: Memory) -> Call:
        def prepare() -> bool:
            held = [memory.contents[at] for at in self._positions]
            weights: list[Tensor] = [x.value() if isinstance(x, Cell) else x for x in held]  # type: ignore[misc]
            versions = [unseen_writes._version, *[x._version for x in weights]]
            if versions == self._versions and all(map(is_, weights, self._weights)):
                return True
            for weight in weights:
                watch_for_writes(weight)
            is_done = self._code.prepare([memory.words[word] for word in self._words])
            self._weights, self._versions = weights, versions if is_done and not any(map(is_exposed, weights)) else []
            return is_done

        return prepare
