"""Running a net's operators: in order, or on several threads as their dependencies allow."""

from __future__ import annotations

import heapq
import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import groupby
from operator import or_
from typing import TYPE_CHECKING

from caffe2._base.protos import nested
from caffe2._base.threads import GRACE_SECONDS, Effort, Pool, current
from caffe2._runtime.boards import Board, may_be_wired
from caffe2._runtime.graphs import as_steps, grouped
from caffe2._runtime.observers import Observer
from caffe2._runtime.operators import Bound, bind, share_tapes
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from mixtape.core.errors import MXNetError

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

_PROMPT = {"Iter", "AtomicIter", "Python", "PythonGradient"}  # which have effects, but cannot be cancelled


class Net:
    """A net bound to a workspace, which runs its steps in turn. Unless it runs ``once``, a step may be a graph."""

    def __init__(self, proto: NetDef, workspace: Workspace, once: bool = False) -> None:
        self.name: str = proto.name
        known = {*proto.external_input, *(name for op in proto.op for name in op.output)}
        for name in proto.external_output:
            if name not in known and not workspace.has_blob(name):
                raise MXNetError(f"net {proto.name!r} declares the output {name!r}, which no operator produces")
        self.operators = [bind(op, workspace, proto.device_option) for op in proto.op]
        self.observers: list[Observer] = []
        self._efforts: set[Effort] = set()
        self._may_wait = any(each.operation.has_effects and each.type not in _PROMPT for each in self.operators)
        share_tapes(proto.op, [each.operation for each in self.operators])
        self.steps, self.step_of = [each.run for each in self.operators], list(range(len(proto.op)))
        if not once:
            results, trains = map(workspace.find, proto.external_output), any(op.is_gradient_op for op in proto.op)
            readers = Counter([*filter(None, results), *(blob for each in self.operators for blob in each.inputs)])
            general, groups = partial(as_steps, readers=readers, trains=trains), self._groups(trains)
            self.steps = [Board(x, general, trains) if all(map(may_be_wired, x)) else general(x)[0] for x in groups]
            self.step_of = [number for number, each in enumerate(groups) for _ in each]

    def _groups(self, trains: bool) -> list[list[Bound]]:
        """Cut the operators into steps."""
        runs = [(is_wired, list(members)) for is_wired, members in groupby(self.operators, may_be_wired)]
        return [each for is_wired, x in runs for each in ([x] if is_wired else grouped(x, [0] * len(x), trains))]

    def run(self) -> bool:
        """Run the net once."""
        if not (self._may_wait or self.observers):
            self._run()
            return True
        effort, start = Effort(), time.perf_counter()
        current.effort = effort
        self._efforts.add(effort)
        try:
            self._run()
        finally:
            current.effort = effort.outer
            self._efforts.discard(effort)
        for observer in self.observers:
            observer._note(time.perf_counter() - start)
        return True

    def _run(self) -> None:
        for step in self.steps:
            step()

    def cancel(self) -> None:
        """Make the runs that are under way raise an error, where they loop or wait on a queue."""
        for effort in self._efforts.copy():
            effort.fail(MXNetError(f"net {self.name!r} was cancelled"))


def dependencies(ops: Sequence[OperatorDef]) -> list[set[int]]:
    """For each operator, find the earlier ones that write what it uses, or read what it writes."""
    writer: dict[str, int] = {}
    readers: dict[str, list[int]] = defaultdict(list)
    aliases: dict[str, str] = {}  # names of one buffer count as one name
    for op in ops:
        if op.type == "Alias":
            kept, merged = (aliases.get(name, name) for name in (op.input[0], op.output[0]))
            aliases = {name: kept if root == merged else root for name, root in aliases.items()} | {merged: kept}
    found = []
    for position, op in enumerate(ops):
        parts = list(nested(op, within=("If", "While")))  # whose nets run among the same blobs
        reads = {aliases.get(name, name) for part in parts for name in (*part.input, *part.control_input)}
        writes = {aliases.get(name, name) for part in parts for name in part.output}
        earlier = {writer[name] for name in reads | writes if name in writer}
        for name in writes:
            earlier.update(readers.pop(name, ()))
            writer[name] = position
        for name in reads - writes:
            readers[name].append(position)
        found.append(earlier)
    return found


class DagNet(Net):
    """A net whose independent operators run at once, on the caller's thread and ``num_workers - 1`` others."""

    def __init__(self, proto: NetDef, workspace: Workspace, once: bool = False) -> None:
        self._earlier = dependencies(proto.op)
        super().__init__(proto, workspace, once)
        self.helpers: int = (proto.num_workers if proto.num_workers > 0 else os.cpu_count() or 1) - 1
        self.pool = Pool(self.helpers, f"caffe2 {proto.name}")
        earlier: list[set[int]] = [set() for _ in self.steps]
        for step, parents in zip(self.step_of, self._earlier):
            earlier[step] |= {self.step_of[parent] for parent in parents} - {step}
        self.is_chain = all(position - 1 in earlier[position] for position in range(1, len(earlier)))
        self.waits = [len(parents) for parents in earlier]
        self.children: list[list[int]] = [[] for _ in earlier]
        for position, parents in enumerate(earlier):
            for parent in parents:
                self.children[parent].append(position)

    def _groups(self, trains: bool) -> list[list[Bound]]:
        """Operators share a step only if they wait for the same impure ones, any of which may be slow or blocked."""
        gates: list[int] = []
        for parents in self._earlier:
            awaited = [gates[at] | (not self.operators[at].operation.is_pure) << at for at in parents]
            gates.append(reduce(or_, awaited, 0))
        return grouped(self.operators, gates, trains)

    def _run(self) -> None:
        """After an error nothing more starts, and what has started ends before it is raised."""
        if self.is_chain or not self.helpers:
            return super()._run()
        run = _Run(self)
        try:
            run.lead()
        except BaseException as interruption:
            run.interrupt(interruption)
            raise
        if run.error is not None:
            try:
                raise run.error
            finally:
                run.error = MXNetError()  # or the traceback would keep itself, and the blobs, alive


class _Run(Effort):
    """One run of a DagNet.

    The caller never waits for a helper to start. It runs the operators in their order, keeping no books, until one
    arrives. So a net of tiny operators is over before threads can cost much, while a slow or blocked operator finds
    the others being taken up.
    """

    def __init__(self, net: DagNet) -> None:
        super().__init__()
        self.net, self.lock = net, threading.Lock()
        self.alone, self.started, self.helpers = True, 0, 1

    def lead(self) -> None:
        """Do the caller's part."""
        self.net.pool.submit(self._help)
        lock, current.effort = self.lock, self
        try:
            for step in self.net.steps:
                with lock:
                    if not self.alone:
                        break
                    self.started += 1
                step()
        except Exception as error:
            with lock:
                self.fail(error)
        finally:
            current.effort = self.outer
        if not self.alone:
            self._work(self.started - 1 if self.started else None, caller=True)

    def interrupt(self, interruption: BaseException) -> None:
        """Stop the helpers, and wait a moment for them."""
        with self.lock:
            self.fail(interruption)
            if not self.alone:
                self.changed.wait_for(lambda: not self.helpers, GRACE_SECONDS)

    def _help(self) -> None:
        with self.lock:
            if self.alone:
                if self.error is not None or self.started == len(self.net.steps):
                    return
                self._open_books()
        self._work(None, caller=False)

    def _open_books(self) -> None:
        """Of the operators that the caller has started, all but the last have ended."""
        self.changed, self.caller_waits = threading.Condition(self.lock), False
        self.waits, self.running = self.net.waits.copy(), min(self.started, 1)
        for position in range(self.started - 1):
            for child in self.net.children[position]:
                self.waits[child] -= 1
        self.ready = [position for position in range(self.started, len(self.waits)) if not self.waits[position]]
        self.alone = False

    def _work(self, position: int | None, caller: bool) -> None:
        """Run operators as they become ready, after the one at ``position``, which has just ended."""
        before, current.effort = current.effort, self
        try:
            while True:
                with self.lock:
                    if position is not None:
                        self._finish(position)
                    position = self._take(caller)
                if position is None:
                    return
                try:
                    self.net.steps[position]()
                except BaseException as error:
                    if caller and not isinstance(error, Exception):
                        raise
                    self.fail(error)
        finally:
            current.effort = before

    def _finish(self, position: int) -> None:
        self.running -= 1
        for child in self.net.children[position]:
            self.waits[child] -= 1
            if not self.waits[child]:
                heapq.heappush(self.ready, child)

    def _take(self, caller: bool) -> int | None:
        while self.error is not None or not self.ready:
            if not caller:
                self.helpers -= 1
                self.changed.notify()
            if not (caller and self.running):
                return None
            self.caller_waits = True
            self.changed.wait(0.1)  # a signal that comes just before a wait does not end it
            self.caller_waits = False
        position = heapq.heappop(self.ready)
        self.running += 1
        if self.ready and self.caller_waits:
            self.changed.notify()
        while self.helpers < self.net.helpers and self.helpers + 1 - self.running < len(self.ready):
            self.helpers += 1
            self.net.pool.submit(self._help)
        return position


_EXECUTORS: dict[str, type[Net]] = dict.fromkeys(("", "simple", "simple_refcount", "async_simple"), Net)
_EXECUTORS |= dict.fromkeys(("dag", "async_scheduling", "async_dag", "async_polling", "prof_dag", "parallel"), DagNet)


def create_net(proto: NetDef, workspace: Workspace, once: bool = False) -> Net:
    """Bind a net with the executor that its type names."""
    if proto.type not in _EXECUTORS:
        raise MXNetError(f"net {proto.name!r} has the type {proto.type!r}; there are simple, dag and async_scheduling")
    return _EXECUTORS[proto.type](proto, workspace, once)
