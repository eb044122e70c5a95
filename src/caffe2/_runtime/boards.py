"""Deciding which of a created net's operators become circuits, by watching them run."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby

from torch import Tensor

from caffe2._base.blob import Blob
from caffe2._base.deferred import Deferred
from caffe2._base.protos import CPU
from caffe2._ops.registry import Run
from caffe2._runtime.circuit import Circuit, is_plain
from caffe2._runtime.linking import Linker, native_form
from caffe2._runtime.operators import Bound
from mixtape.compile.backends import native
from mixtape.core import amp
from mixtape.core.gradient import is_transformed
from mixtape.core.locks import new_lock
from mixtape.system import profiling

# Wiring waits until Python has run this many operators, and for a few runs in any case. Some elements count as one.
HOT_OPERATORS, FEWEST_RUNS, _ELEMENTS_A_CALL = 600, 8, 4096
_MOST_CIRCUITS, _MOST_FAILURES, _FIRST_REST, _GREATEST_LEAD = 4, 8, 16, 64
# The bytes of all results, and of any input, by whether the net trains. Beyond those, a program's passes gain more.
_MOST_WRITTEN, _LARGEST_READ = {True: 64 << 20, False: 4 << 20}, {True: 16 << 20, False: 4 << 20}
Steps = Callable[[Sequence[Bound]], Sequence[Run]]  # runs operators with no circuit


def may_be_wired(each: Bound) -> bool:
    """Tell whether an operator can be part of a circuit, as far as its definition says."""
    operation = each.operation
    return operation.device is CPU and bool(
        native_form(each) or (operation.is_pure and "moves" not in operation.options)
    )


def _tensors_in(blobs: Iterable[Blob]) -> dict[Blob, Tensor]:
    """Leave alone what a graph has deferred, which takes a run to compute."""
    return {blob: x for blob in blobs if type(blob.content) is not Deferred and is_plain(x := blob.value)}


class Board:
    """Operators that may be wired. They run one by one while they are watched, and then as a circuit or in parts."""

    def __init__(self, operators: Sequence[Bound], general: Steps, trains: bool) -> None:
        self.operators, self._make_general, self._trains = operators, general, trains
        self.parts: Sequence[Run] = ()
        self.circuits: list[Circuit] = []
        self._general: Sequence[Run] = ()
        self._lock, self._failures = new_lock(), Counter[int]()
        self._rest = self._rests = self._lead = 0  # the last is by how many runs the circuits are ahead
        self._watch_anew()

    def _watch_anew(self) -> None:
        self._watched = self._work = 0
        self._shapes: list[object] = [None] * len(self.operators)
        self._changes = Counter[int]()  # how often each operator's inputs had other shapes than before
        self._steady: dict[Blob, tuple[Tensor, int]] = {}  # the would-be weights that have stayed as they were

    def __call__(self) -> None:
        if not self.parts:
            with self._lock:
                if not (amp.active or profiling.active or is_transformed() or self.parts) and self._run():
                    return
        for step in self.parts or self._general_steps():
            step()

    def _general_steps(self) -> Sequence[Run]:
        self._general = self._general or self._make_general(self.operators)
        return self._general

    def _run(self) -> bool:
        """Run, or leave that to the parts or the general steps."""
        for circuit in self.circuits:
            if (done := circuit.run()) is not None:
                self._lead = min(self._lead + 1, _GREATEST_LEAD)
                if done < len(self.operators):
                    self._take_over(circuit, done)
                return True
        self._lead = max(self._lead - 1, 0)
        if self._rest or len(self.circuits) >= _MOST_CIRCUITS:
            self._rest -= self._rest > 0
            return False
        if not native.is_on():
            return False
        if self._is_large():
            # A Gather is better off in the graph around it, until the number of its ids changes.
            self._leave_out([at for at, x in enumerate(self.operators) if not native_form(x) or x.type == "Gather"])
            return False
        often = max(self._watched // 4, 3)  # which an epoch's short last batch is not
        if varying := [
            at for at, count in self._changes.items() if count > often and not native_form(self.operators[at])
        ]:
            self._leave_out(varying)
            return False
        if self._watched < FEWEST_RUNS or self._work < HOT_OPERATORS:
            self._watch()
            return True
        self._link()
        self._take_a_rest()
        return True

    def _is_large(self) -> bool:
        """Judge by what the blobs hold, before the first run that is watched and after it."""
        if self._watched > 1:
            return False
        graphed = [each for each in self.operators if not native_form(each)]
        read = _tensors_in({blob for each in graphed for blob in each.inputs}).values()
        made = _tensors_in({blob for each in graphed for blob in each.outputs}).values() if self._watched else ()
        is_large = any(x.ndim > 3 or x.nbytes > _LARGEST_READ[self._trains] for x in (*read, *made))
        return is_large or sum(x.nbytes for x in made) > _MOST_WRITTEN[self._trains]

    def _leave_out(self, positions: Collection[int]) -> None:
        """Do without some operators, unless a circuit with them has been serving most runs."""
        if not self._lead:
            self._split(positions)
        self._take_a_rest()

    def _take_a_rest(self) -> None:
        """Each further circuit takes twice the evidence."""
        self._rest, self._rests = _FIRST_REST << self._rests, self._rests + 1
        self._watch_anew()

    def _take_over(self, circuit: Circuit, done: int) -> None:
        """Run the operators from a failed check on. If they keep raising no error, native code does not suit them."""
        for each in self.operators[done:]:
            each.run()
        self._failures[done] += 1
        if self._failures[done] >= _MOST_FAILURES:
            self._split(range(done, min(mark.operators for mark in circuit.marks if mark.operators > done)))

    def _watch(self) -> None:
        weights: dict[Blob, tuple[Tensor, int]] = {}
        for at, each in enumerate(self.operators):
            read = _tensors_in(each.inputs)
            each.run()
            shapes = [x.shape for x in read.values()]
            self._changes[at] += shapes != self._shapes[at]
            self._shapes[at] = shapes
            self._work += 1 + sum(x.numel() for x in read.values()) // _ELEMENTS_A_CALL
            if not (self._trains or native_form(each)):
                weights |= {b: (x, x._version) for b, x in read.items() if x.ndim == 2 and b is not each.inputs[0]}
        if self._watched:
            before = self._steady
            weights = {
                b: x for b, x in weights.items() if b in before and before[b][0] is x[0] and before[b][1] == x[1]
            }
        self._steady, self._watched = weights, self._watched + 1

    def _link(self) -> None:
        written = {blob for each in self.operators for blob in each.outputs}
        weights = self._steady.keys() - written
        parts: list[Run] = []
        rest = self.operators
        while rest:
            circuit, done = Linker(weights).link(rest)
            if circuit and done == len(self.operators):
                self.circuits.append(circuit)
                return
            if circuit:
                parts.append(board := Board(rest[:done], self._make_general, self._trains))
                board.circuits, board._rest = [circuit], _FIRST_REST
            for each in rest[done : done + 1]:
                each.run()
                parts.append(each.run)
            rest = rest[done + 1 :]
        if not self.circuits:
            self.parts = parts

    def _split(self, left_out: Collection[int]) -> None:
        parts: list[Run] = []
        for is_left_out, group in groupby(enumerate(self.operators), lambda pair: pair[0] in left_out):
            members = [each for _, each in group]
            parts += self._make_general(members) if is_left_out else [Board(members, self._make_general, self._trains)]
        self.parts, self.circuits, self._general = parts, [], ()
