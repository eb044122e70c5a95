"""Running a created net's pure operators as graphs, which get the engine's passes and back ends."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import compress, count, groupby, repeat
from operator import attrgetter, is_not, ne
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor

from caffe2._base import deferred
from caffe2._base.blob import Blob
from caffe2._base.deferred import Deferred, Demand
from caffe2._base.protos import CPU
from caffe2._ops.registry import Run
from caffe2._ops.symbols import Symbol, UnknownType, Value
from caffe2._runtime.descent import as_descent, descent_key
from caffe2._runtime.lowering import Lowering
from caffe2._runtime.operators import Bound, Operation, Owners, owners_of, store
from mixtape.compile.program import Program
from mixtape.core import amp
from mixtape.core.array import is_exposed
from mixtape.core.errors import MXNetError
from mixtape.core.locks import new_lock
from mixtape.graph.ir import Entry, Graph

_MAX_PLANS, _MAX_SEEN = 4, 64
# Native code waits this much longer for each shape past the first, as writing a detector's takes as long as 10 runs.
# It pays sooner, in proportion, where the average result has more elements than this.
_RUNS_FOR_EACH_SHAPE, _USUAL_RESULT = 48, 2**19
# A graph's results all exist beside those of the run before. In training, that is every activation.
_LONGEST_IN_TRAINING = 32
_READ_SIZES = {"Split", "Reshape"}
_CONVOLUTION_GRADIENTS = {f"Conv{kind}Gradient" for kind in ("", "1D", "2D", "3D")}
_described, _version = attrgetter("dtype", "shape", "device"), attrgetter("_version")
Described = tuple[torch.dtype, torch.Size, torch.device]
Key = tuple[frozenset[int], tuple[Described, ...], tuple[str, ...]]  # the restless inputs, all, and the values of sizes
Call = tuple[Operation, list[int], list[int]]  # with the ``id`` of each blob that it reads and writes


class _Plan(NamedTuple):
    """A graph for inputs of one description."""

    program: Program
    constants: list[Tensor]
    outputs: list[Blob]
    deferred: list[Blob]
    saved_bytes: int
    owners: Owners  # of the constants, which are no blob's


class _Survey(NamedTuple):
    """What is known of a segment's inputs. Most are weights, and the same tensors at each run."""

    tensors: Sequence[Tensor | None]
    described: list[Described]
    addresses: list[int]  # of their buffers
    exposed: frozenset[int] = frozenset()  # positions
    exposures: int = -1

    def updated(self, tensors: Sequence[Tensor], weights: Iterable[int]) -> "_Survey":
        """Look again at those that are new, or that Python code may have changed. Only ``weights`` are kept alive."""
        new = compress(count(), map(is_not, tensors, self.tensors))
        stale = {*new, *self.exposed} if self.exposures == deferred.exposures else range(len(tensors))
        described, addresses, exposures = self.described.copy(), self.addresses.copy(), deferred.exposures
        for at in stale:
            described[at], addresses[at] = _described(tensors[at]), tensors[at].untyped_storage().data_ptr()
        kept: list[Tensor | None] = [None] * len(tensors)
        for at in weights:
            kept[at] = tensors[at]
        return _Survey(kept, described, addresses, frozenset(at for at in stale if is_exposed(tensors[at])), exposures)


class Lowered(NamedTuple):
    """Operators as nodes."""

    lowering: Lowering
    inputs: list[Symbol]
    values: dict[Blob, Value]  # what is left in each blob that they write
    unread: list[Entry]  # the net's results, which are computed even if overwritten, for the sake of their errors

    def graph(self, outputs: Iterable[Blob]) -> Graph:
        """Make the graph of the inputs and then the constants, whose first results are these blobs."""
        entries = [self.lowering.symbol(self.values[blob]).entry for blob in outputs]
        entries += [entry for entry in self.unread if entry not in entries]
        return Graph(entries, [x.entry.node for x in (*self.inputs, *self.lowering.constants.values())])


def inputs_of(operators: Sequence[Bound]) -> list[Blob]:
    """List the blobs that are read before they are written."""
    inputs: dict[Blob, None] = {}
    written: set[Blob] = set()
    for each in operators:
        inputs |= {blob: None for blob in each.inputs if blob not in written}
        written.update(each.outputs)
    return list(inputs)


def sizes_in(operators: Sequence[Bound], inputs: Sequence[Blob]) -> list[int]:
    """Find the sizes that a Concat or a Reshape left for its gradient. A graph may be made for their values."""
    readers = [each for each in operators if each.operation.definition.name in _READ_SIZES]
    return [at for at, blob in enumerate(inputs) if any(blob in each.inputs[1:] for each in readers)]


def lowered(
    operators: Sequence[Bound],
    blobs: Sequence[Blob],
    tensors: Sequence[Tensor],
    sizes: Sequence[int],
    lowering: Lowering,
) -> Lowered | int:
    """Lower operators for these values of their inputs, or return the position of one that prevents it."""
    values: dict[Blob, Value] = {}  # the lowering, which is cyclic, must not hold the blobs
    inputs = [lowering.input(blob.name, x.dtype, x.shape) for blob, x in zip(blobs, tensors)]
    lowering.values.update(zip(map(id, blobs), inputs))
    lowering.values.update({id(blobs[at]): tensors[at].clone() for at in sizes})
    firsts = []
    for position, each in enumerate(operators):
        try:
            results = lowering.add(each.operation, map(id, each.inputs), map(id, each.outputs))
        except (UnknownType, MXNetError):
            return position
        if not all(isinstance(result, Tensor | Symbol) for result in results):
            return position
        firsts += [results[0].entry] if isinstance(results[0], Symbol) else []
        values.update(zip(each.outputs, results))
    read = {entry for node in Graph(firsts).nodes for entry in node.inputs}
    return Lowered(lowering, inputs, values, [entry for entry in firsts if entry not in read])


def _spare_gradients(operators: Sequence[Bound], readers: Counter[Blob]) -> dict[Blob, Bound]:
    """Find the gradients of images that nothing reads, and that can be made later from what their layers read."""
    found: dict[Blob, Bound] = {}
    written: set[Blob] = set()
    for each in reversed(operators):
        is_last = written.isdisjoint(each.outputs[-1:])
        written.update(each.outputs)
        has_one = each.type in _CONVOLUTION_GRADIENTS and len(each.outputs) > 2 - each.operation.attrs.get("no_bias", 0)
        if has_one and is_last and not readers[each.outputs[-1]] and written.isdisjoint(each.inputs):
            found[each.outputs[-1]] = each
    return found


def _call(each: Bound) -> Call:
    return each.operation, [*map(id, each.inputs)], [*map(id, each.outputs)]


def _replay(calls: Sequence[Call], inputs: Sequence[int], tensors: Sequence[Tensor]) -> Mapping[int, object]:
    blobs: dict[int, Blob] = defaultdict(Blob)
    for key, tensor in zip(inputs, tensors):
        blobs[key].content = tensor
    for operation, reads, writes in calls:
        operation.run([blobs[key] for key in reads], [blobs[key] for key in writes])
    return {key: blob.content for key, blob in blobs.items()}


class _Segment:
    """Pure operators that follow each other, on one device. ``readers`` counts the uses of each blob in their net."""

    def __init__(self, operators: Sequence[Bound], readers: Counter[Blob], trains: bool) -> None:
        self.operators, self._readers, self._trains = operators, readers, trains
        self._device, self._lock, self._demand = operators[0].operation.device, new_lock(), Demand()
        inputs = self._inputs = inputs_of(operators)
        inner_reads: Counter[Blob] = Counter()  # of the blobs that have been written here
        for each in operators:
            inner_reads.update([blob for blob in each.inputs if blob in inner_reads])
            inner_reads.update(dict.fromkeys(each.outputs, 0))
        self._spare = _spare_gradients(operators, readers) if trains else {}
        self._wanted = {id(blob) for blob, reads in inner_reads.items() if trains or readers[blob] > reads}
        self._wanted -= {*map(id, self._spare)}
        self._sizes = sizes_in(operators, inputs) if trains else []
        data = {blob for each in operators for blob in each.inputs[:1]}
        self._weights = [at for at, blob in enumerate(inputs) if not (trains or blob in data)]
        self._before: tuple[list[Tensor], list[int], frozenset[int]] = [], [], frozenset()
        self._survey = _Survey([None] * len(inputs), [(torch.bool, torch.Size(), CPU)] * len(inputs), [0] * len(inputs))
        self._seen: Counter[Key] = Counter()
        self._plans: dict[Hashable, _Plan | None] = {}  # None where the graph failed and its operators did not
        self._shapes: set[int] = set()  # their hashes
        self._made = self._delay = 0

    @cached_property
    def _calls(self) -> list[Call]:
        return list(map(_call, self.operators))

    def run(self) -> "list[Bound | _Segment] | None":
        """Run once. If an operator turns out not to belong in a graph, return the parts to run from now on."""
        tensors = [blob.value for blob in self._inputs]
        try:
            survey = self._survey = self._survey.updated(tensors, self._weights)
            key: Key = (
                self._restless(tensors),
                tuple(survey.described),
                tuple([str(tensors[at].tolist()) for at in self._sizes]),
            )
        except (AttributeError, RuntimeError):  # an input is no tensor, or has no version
            return self._one_by_one()
        cut = None
        if ((plan := self._plans.get(key)) is None and key not in self._plans) or self._demand.is_steady:
            with self._lock:
                cut, plan = self._consider(key, tensors), self._plans.get(key)
        if plan is None or amp.active:
            return self._one_by_one(cut)
        try:
            self._run_plan(plan, tensors, survey)
        except MXNetError:  # nothing has been stored, so Caffe2's own error and blobs can follow
            self._one_by_one()
            self._plans[key] = None
        return None

    def _one_by_one(self, cut: int | None = None) -> "list[Bound | _Segment] | None":
        for each in self.operators:
            each.run()
        if cut is None:
            return None
        before, after = self.operators[:cut], self.operators[cut + 1 :]
        part = partial(_part, readers=self._readers, trains=self._trains)
        return [*part(before), self.operators[cut], *part(after)]

    def _restless(self, tensors: Sequence[Tensor]) -> frozenset[int]:
        """Find the would-be weights that have changed for this run and for the last, as labels do."""
        weights = [tensors[position] for position in self._weights]
        versions, (old, old_versions, changed_before) = list(map(_version, weights)), self._before
        replaced, written = map(is_not, weights, old), map(ne, versions, old_versions)
        changed = frozenset((*compress(self._weights, replaced), *compress(self._weights, written)))
        self._before = weights, versions, changed if old else frozenset(self._weights)
        return changed & changed_before

    def _consider(self, key: Key, tensors: Sequence[Tensor]) -> int | None:
        """Count a run, and make its plan if that is due. Return the position of an operator that prevents it."""
        if self._demand.is_steady:
            every = (key for _, _, writes in self._calls for key in writes)
            self._wanted.update(every if self._demand.for_all else self._demand.blobs)
            self._demand, self._plans, self._made = Demand(), {}, 0
        if key not in self._seen and len(self._seen) >= _MAX_SEEN:
            del self._seen[next(iter(self._seen))]
        self._seen[key] += 1
        if self._seen[key] == 1 and len(self._shapes) < _MAX_SEEN:
            self._meet(key[1])
        if (reader := self._ragged_reader(key[1])) is not None:
            return reader
        # Each further plan takes twice the evidence, so a net that is fed many shapes makes few.
        due = 2 ** max(self._made, 1) + self._delay * self._trains  # training gains only from native code
        if self._seen[key] < due or key in self._plans:
            return None
        if not all(isinstance(x, Tensor) and (x.is_cpu or self._device is not CPU) for x in tensors):
            return None
        plan = self._lowered(tensors, key[0])
        if isinstance(plan, int):
            return plan
        plan.program.delay = 0 if self._trains else self._delay
        self._plans, self._made = dict([*self._plans.items(), (key, plan)][-_MAX_PLANS:]), self._made + 1
        return None

    def _meet(self, shapes: tuple[Described, ...]) -> None:
        """Put native code off, if these shapes are new."""
        self._shapes.add(hash(shapes))
        results = [blob.content for each in self.operators for blob in each.outputs]
        sizes = [x.numel() for x in results if isinstance(x, Tensor)] or [0]
        self._delay = int(_RUNS_FOR_EACH_SHAPE * (len(self._shapes) - 1) / max(fmean(sizes) / _USUAL_RESULT, 1))
        for plan in () if self._trains else filter(None, self._plans.values()):
            plan.program.delay = self._delay

    def _ragged_reader(self, now: Sequence[Described]) -> int | None:
        """Find the first operator that reads ids whose number alone has changed. No graph would be used again."""
        before = next(iter(self._seen))[1]
        changed = [at for at, pair in enumerate(zip(before, now)) if pair[0] != pair[1]]
        ids = {self._inputs[at] for at in changed if len(now[at][1]) == 1 and now[at][0] in (torch.int32, torch.int64)}
        if not ids or any(len(now[at][1]) > 1 for at in changed):
            return None
        return next(at for at, each in enumerate(self.operators) if not ids.isdisjoint(each.inputs))

    def _lowered(self, tensors: Sequence[Tensor], restless: frozenset[int]) -> _Plan | int:
        lowering = Lowering()
        lowering.trains = self._trains and self._device is CPU
        if isinstance(found := lowered(self.operators, self._inputs, tensors, self._sizes, lowering), int):
            return found
        values, unread = found.values, found.unread
        for blob, each in self._spare.items():  # to wait, it needs a copy of the weight
            if found.lowering.values[id(each.inputs[1])].numel() > values[blob].numel():
                self._wanted.add(id(blob))
        skipped = {b: x for b, x in values.items() if not (id(b) in self._wanted or getattr(x, "entry", 0) in unread)}
        outputs = [blob for blob in values if blob not in skipped]
        graph = found.graph(outputs)
        weights = [*(graph.inputs[at] for at in self._weights if at not in restless), *graph.inputs[len(tensors) :]]
        constants = [x.to(self._device) for x in found.lowering.constants]
        saved = sum(x.numel() * x.dtype.itemsize for x in skipped.values())
        program = Program(graph, weights, any_layout=True)  # most blobs are read only by other operators
        return _Plan(program, constants, outputs, [*skipped], saved, owners_of(repeat(None), constants))

    def _run_plan(self, plan: _Plan, tensors: list[Tensor], survey: _Survey) -> None:
        inputs = [*(tensors if self._device is CPU else [x.to(self._device) for x in tensors]), *plan.constants]
        results = plan.program.run(inputs, self._device)
        if plan.deferred and not self._trains:
            demand, kept = self._demand, tensors.copy()
            for at in survey.exposed:
                kept[at] = kept[at].clone()
            demand.score *= 0.9
            if sum(kept[at].nbytes for at in survey.exposed) > plan.saved_bytes:
                demand.score, demand.for_all = demand.score + 1, True
            run = Deferred(partial(_replay, self._calls, [*map(id, self._inputs)]), kept, demand)
            for blob in plan.deferred:
                blob.content = run
        owners: Owners = dict(zip(survey.addresses, self._inputs))
        if self._device is not CPU:
            owners |= owners_of(self._inputs, inputs)
        store(plan.outputs, results, owners | plan.owners)
        if plan.deferred and self._trains:
            self._defer_gradients(plan.deferred)

    def _defer_gradients(self, blobs: Sequence[Blob]) -> None:
        """Keep what each one's operator read. The weight is copied, as its update is about to follow."""
        self._demand.score *= 0.9
        for blob in blobs:
            values = [source.value for source in self._spare[blob].inputs]
            kept = [x.clone() if at == 1 or is_exposed(x) else x for at, x in enumerate(values)]
            call = _call(self._spare[blob])
            blob.content = Deferred(partial(_replay, [call], call[1]), kept, self._demand)


def _part(operators: Sequence[Bound], readers: Counter[Blob], trains: bool) -> Sequence[Bound | _Segment]:
    return [_Segment(operators, readers, trains)] if len(operators) > 1 else operators


class Stretch:
    """One step of a net: a segment, or the parts into which it has been cut."""

    def __init__(self, parts: Sequence[Bound | _Segment]) -> None:
        self.parts = parts

    def __call__(self) -> None:
        for part in self.parts:
            if isinstance(pieces := part.run(), list):
                self.parts = [piece for each in self.parts for piece in (pieces if each is part else [each])]


def grouped(operators: Sequence[Bound], gates: Sequence[int], trains: bool) -> list[list[Bound]]:
    """Join the neighbours that can share a graph or an update, and have equal ``gates``.

    A net that ``trains`` keeps every blob. In any other, a kernel would only keep the back ends from its neighbours.
    """

    def group(position: int) -> object:
        operation = operators[position].operation
        if key := descent_key(operators[position]):
            return key, gates[position]
        joins = operation.is_pure and (trains or operation.translates) and not operation.options.get("moves")
        return (operation.device, gates[position], position // _LONGEST_IN_TRAINING * trains) if joins else position

    return [[operators[at] for at in members] for _, members in groupby(range(len(operators)), group)]


def as_steps(operators: Sequence[Bound], readers: Counter[Blob], trains: bool) -> list[Run]:
    """Make a step of each group."""

    def step(members: Sequence[Bound]) -> Run:
        if len(members) == 1:
            return members[0].run
        return as_descent(members) if descent_key(members[0]) else Stretch(_part(members, readers, trains))

    return list(map(step, grouped(operators, [0] * len(operators), trains)))
