"""Writing nets and steps as nested ``with`` blocks, in which ``ops.Add(...)`` adds to the current net."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, Self, TypeVar

from caffe2._compose.net import builders
from caffe2._compose.references import BlobName, check_operator, references
from caffe2._compose.subnets import add_if_op, add_while_op
from caffe2.python import core

if TYPE_CHECKING:
    from caffe2.python.task import TaskGroup

T = TypeVar("T")
# The keys under which a net holds what a task, each of its instances, or its whole group must run beside it.
TASK_SETUP, TASK_INSTANCE_SETUP, LOCAL_SETUP = "task_setup", "task_instance_setup", "local_setup"
REPORT_STEP = "report_step"


class NetBuilder:
    """Collects the nets and inner blocks of a ``with`` block. ``core.to_execution_step`` makes a step of it.

    With ``_use_control_ops``, ``ops.IfNet`` and ``ops.WhileNet`` may be used, and ``get()`` gives one net.
    ``initial_scope`` names the blobs from outside that those blocks may write.
    """

    def __init__(
        self,
        name: str | None = None,
        initial_scope: Iterable[BlobName] | None = None,
        _stop_blob_required: bool = False,
        _stop_blob: core.BlobReference | None = None,
        _fullname: str | None = None,
        _use_control_ops: bool = False,
    ) -> None:
        self._parent: NetBuilder | None = self.current(required=False)
        self.name: str = _fullname or "/".join(filter(None, (self._parent and self._parent.name, name)))
        self._children: list[Any] = []
        self._open_net: core.Net | None = None
        self._frozen = False
        self._stop_blob, self._stop_blob_required = _stop_blob, _stop_blob_required
        self._use_control_ops: bool = _use_control_ops or bool(self._parent and self._parent._use_control_ops)
        self._outer_blobs = {*map(str, initial_scope or ()), *(self._parent._visible() if self._parent else ())}
        self._only_once = False

    @classmethod
    def current(cls, value: NetBuilder | None = None, required: bool = True) -> Any:
        """Return ``value``, or else the innermost builder whose block this thread is in."""
        if value is None and required and not builders.stack:
            raise AssertionError("this must be within `with NetBuilder():`")
        return value or (builders.stack[-1] if builders.stack else None)

    def __enter__(self) -> Self:
        builders.stack.append(self)
        return self

    def __exit__(self, etype: object, *args: object) -> None:
        try:
            if etype is None:
                self._close()
        finally:
            builders.stack.pop()
            self.freeze()

    def _close(self) -> None:
        if self._stop_blob_required and self._stop_blob is None:
            raise AssertionError("this loop never ends: it has neither a count, nor stop() or stop_if()")
        if self._use_control_ops and self._children:
            self._children = [self._merged()]

    def __str__(self) -> str:
        return self.name or "Un-named NetBuilder"

    def _visible(self) -> set[str]:
        nets = [child for child in self._children if isinstance(child, core.Net)]
        return self._outer_blobs.union(*[net.UsedBlobNames() for net in nets])

    @staticmethod
    def merge_nets(nets_or_builders: Iterable[core.Net | NetBuilder], outer_blob_names: Iterable[BlobName]) -> core.Net:
        """Join nets, and builders of one net each. Of its results, those in ``outer_blob_names`` stay external."""
        nets = [net for each in nets_or_builders for net in (each.get() if isinstance(each, NetBuilder) else [each])]
        merged, outer = reduce(core.Net.AppendNet, nets), set(map(str, outer_blob_names))
        merged.Proto().external_output[:] = [name for name in merged.Proto().external_output if name in outer]
        return merged

    def _merged(self) -> core.Net:
        if not all(isinstance(child, core.Net) for child in self._children):
            raise AssertionError("with _use_control_ops, use IfNet and WhileNet rather than If and loop")
        first, *rest = self._children or [core.Net("net")]
        for net in rest:
            first.AppendNet(net)
        return first

    def add(self, child: T) -> T:
        """Append a net, a step or a builder, and return it."""
        if self._frozen:
            raise AssertionError(f"the block of {self} has ended, so nothing can be added")
        self._children.append(child)
        self._open_net = child if isinstance(child, core.Net) else None
        return child

    def current_net(self, name: str | None = None) -> core.Net:
        """Return the net that operators go to. A name starts a new one."""
        net = self._open_net
        return net if net is not None and name is None and not self._frozen else self.add(core.Net(name or "net"))

    def stop_blob(self) -> core.BlobReference:
        """Return the blob that ends this block when it becomes true."""
        if self._use_control_ops:
            raise AssertionError("stop blobs cannot be used with _use_control_ops")
        if self._stop_blob is None:
            self._stop_blob = core.BlobReference(core.Net("stop").NextName("stop_blob"))
        return self._stop_blob

    def stop_if(self, blob: BlobName) -> None:
        """Leave this block here if the blob is true."""
        self.current_net().Or([self.stop_blob(), blob], [self.stop_blob()])
        self._open_net = None  # the stop blob is checked between nets

    def freeze(self) -> None:
        """Allow no more additions."""
        self._frozen = True

    def get(self) -> list[Any]:
        """End the builder, and return its nets and inner blocks."""
        self.freeze()
        return self._children

    def as_step(self, name: str | None = None) -> core.ExecutionStep:
        """Make a step. A block with a stop blob repeats, unless it is a branch or a guard."""
        name = name or self.name or "step"
        if self._stop_blob is None:
            return core.execution_step(name, self.get())
        reset = core.Net("reset")
        reset.Const(False, self._stop_blob)
        body = core.execution_step(name, self.get(), should_stop_blob=self._stop_blob, only_once=self._only_once)
        return core.execution_step(name, [reset, body])


class _Guard(NetBuilder):
    """A block that runs once, and that ``stop`` and ``stop_if`` leave."""

    def __init__(self, has_stopped_blob: core.BlobReference | None = None, name: str | None = None) -> None:
        super().__init__(name)
        self._only_once, self._stopped = True, has_stopped_blob

    def __enter__(self) -> Self:
        super().__enter__()
        self._stopped = ops.Const(True, self._stopped)
        return self

    def _close(self) -> None:
        ops.Const(False, self._stopped)

    def has_stopped(self) -> core.BlobReference | None:
        """Return the blob that tells whether the block was left early."""
        return self._stopped


class _Branch(NetBuilder):
    """A block that runs if its condition holds and no earlier branch of its chain ran."""

    def __init__(self, condition: BlobName | None, name: str | None = None, earlier: _Branch | None = None) -> None:
        super().__init__(name)
        self._only_once, self._condition, self._earlier = True, condition, earlier
        self._taken: core.BlobReference | None = None

    def __enter__(self) -> Self:
        super().__enter__()
        holds = ops.Const(True) if self._condition is None else ops.Copy(self._condition)
        before = self._earlier._taken if self._earlier else ops.Const(False)
        self._taken = ops.Or([before, holds])
        self.stop_if(ops.Or([before, ops.Not(holds)]))
        return self

    def Elif(self, cond: BlobName | None, name: str | None = None) -> _Branch:
        """Add a branch for when this one did not run and ``cond`` holds."""
        if self._condition is None:
            raise AssertionError("nothing can follow Else")
        return NetBuilder.current().add(_Branch(cond, name, self))

    def Else(self, name: str | None = None) -> _Branch:
        """Add a branch for when this one did not run."""
        return self.Elif(None, name)


class _Loop(NetBuilder):
    """A block that repeats ``iters`` times, or until it is stopped."""

    def __init__(self, iters: int | core.BlobReference | None = None, name: str | None = None) -> None:
        super().__init__(name, _stop_blob_required=True)
        self._limit = None
        if iters is not None:
            limit = iters if isinstance(iters, core.BlobReference) else ops.Const(int(iters))
            self._limit, self._iter, self._one = ops.Cast(limit, to="INT64"), ops.Const(0), ops.Const(1)

    def iter(self) -> core.BlobReference:
        """Return the blob that counts the rounds, from zero."""
        if self._limit is None:
            raise AssertionError("only a loop with a count has iter()")
        return self._iter

    def __enter__(self) -> Self:
        super().__enter__()
        if self._limit is not None:
            self.stop_if(ops.GE([self._iter, self._limit]))
        return self

    def _close(self) -> None:
        if self._limit is not None:
            ops.Add([self._iter, self._one], self._iter)
        super()._close()


class _Subnet(NetBuilder):
    """A block that becomes one net, for an If or While operator."""

    def __init__(self, name: str | None, finish: Callable[[_Subnet], None]) -> None:
        super().__init__(name, _use_control_ops=True)
        self._finish = finish
        self.condition_net: core.Net | None = None

    def _close(self) -> None:
        self.net = self._merged()
        self._finish(self)


class _Setup(NetBuilder):
    """A block that runs before a task or a group, or with ``at_exit`` after it."""

    def __init__(self, key: str, at_exit: bool, name: str | None = None) -> None:
        ops.net().add_attribute(key, self)
        super().__init__(name)
        self._at_exit = at_exit

    def setup(self, net: core.Net) -> core.ExecutionStep | None:
        return None if self._at_exit else self.as_step()

    def exit(self, net: core.Net) -> core.ExecutionStep | None:
        return self.as_step() if self._at_exit else None


class _Reporter(NetBuilder):
    """A block that becomes a step, which ``register`` has run at an interval."""

    def __init__(self, register: Callable[[core.ExecutionStep], None], interval_ms: int, name: str | None) -> None:
        super().__init__(name)
        self._register, self._interval_ms = register, interval_ms

    def _close(self) -> None:
        step = self.as_step()
        step.RunEveryMillis(self._interval_ms)
        self._register(step)


class Operations:
    """Every operator as a method that adds to the current builder's net, and the blocks of control flow."""

    def net(self, net: core.Net | None = None, name: str | None = None) -> core.Net:
        """Return the current net, after appending ``net`` or starting one called ``name``."""
        return NetBuilder.current().current_net(name) if net is None else NetBuilder.current().add(net)

    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        if not hasattr(core.Net, op_type) or op_type.startswith("_"):
            check_operator(op_type)
        if not builders.stack:
            raise AttributeError(f"ops.{op_type} must be within `with NetBuilder():`")
        return getattr(self.net(), op_type)

    def task_init(self) -> NetBuilder:
        """Run a block once before the task."""
        return _Setup(TASK_SETUP, at_exit=False)

    def task_exit(self) -> NetBuilder:
        """Run a block once after the task."""
        return _Setup(TASK_SETUP, at_exit=True)

    def task_instance_init(self) -> NetBuilder:
        """Run a block before each instance of the task."""
        return _Setup(TASK_INSTANCE_SETUP, at_exit=False)

    def task_instance_exit(self) -> NetBuilder:
        """Run a block after each instance of the task."""
        return _Setup(TASK_INSTANCE_SETUP, at_exit=True)

    def local_init(self) -> NetBuilder:
        """Run a block before all tasks of the group on this node."""
        return _Setup(LOCAL_SETUP, at_exit=False)

    def local_exit(self, name: str | None = None) -> NetBuilder:
        """Run a block after all tasks of the group on this node."""
        return _Setup(LOCAL_SETUP, at_exit=True, name=name)

    def task_reporter(self, interval_ms: int = 1000, name: str | None = None) -> NetBuilder:
        """Run a block at an interval while the task runs, and once at its end."""
        return _Reporter(partial(self.net().add_attribute, REPORT_STEP), interval_ms, name)

    def local_reporter(self, interval_ms: int = 1000, name: str | None = None) -> NetBuilder:
        """Run a block at an interval while any task of the group runs on this node, and once at the end."""
        from caffe2.python.task import TaskGroup  # which builds on this module

        return _Reporter(partial(TaskGroup.current().report_step, interval_ms=interval_ms), interval_ms, name)

    def task_group(self) -> TaskGroup:
        """Run the tasks of a block at once, as a step of the current one."""
        from caffe2.python.task import TaskGroup

        return NetBuilder.current().add(TaskGroup())

    def stop(self) -> None:
        """Leave the current block."""
        self.stop_if(self.Const(True))

    def stop_if(self, blob: BlobName) -> None:
        """Leave the current block if the blob is true."""
        NetBuilder.current().stop_if(blob)

    def loop(self, iters: int | core.BlobReference | None = None, name: str | None = None) -> _Loop:
        """Repeat a block ``iters`` times, a number or a blob, or else until it stops."""
        return NetBuilder.current().add(_Loop(iters, name))

    def stop_guard(self, has_stopped_blob: core.BlobReference | None = None, name: str | None = None) -> _Guard:
        """Run a block once, so that a stop within it goes no further."""
        return NetBuilder.current().add(_Guard(has_stopped_blob, name))

    def If(self, cond: BlobName, name: str | None = None) -> _Branch:
        """Run a block, as a step, if a blob is true. The result has ``Elif`` and ``Else``."""
        return NetBuilder.current().add(_Branch(cond, name))

    def IfNet(self, cond: BlobName, name: str | None = None) -> _Subnet:
        """Run a block, within an If operator, if a blob is true. New blobs stay within the block."""
        parent, (cond,) = NetBuilder.current(), references(cond)

        def finish(block: _Subnet) -> None:
            net = parent.add(core.Net("if_net"))
            add_if_op(net, cond, block._outer_blobs, block.net)
            net.add_attribute("if", (cond, block))
            parent._open_net = None

        return _Subnet(name, finish)

    def Else(self, name: str | None = None) -> _Subnet:
        """Add the other branch to the IfNet that has just ended."""
        parent = NetBuilder.current()
        last = parent._children[-1] if parent._children else None
        if not (isinstance(last, core.Net) and last.get_attributes("if")):
            raise AssertionError("Else must come right after IfNet")
        ((cond, then),) = last.get_attributes("if")

        def finish(block: _Subnet) -> None:
            parent._children[-1] = core.Net("if_else_net")
            add_if_op(parent._children[-1], cond, then._outer_blobs, then.net, block.net)

        block = _Subnet(name, finish)
        block._outer_blobs = then._outer_blobs
        return block

    def WhileNet(self, name: str | None = None) -> _Subnet:
        """Repeat a block within a While operator. It starts with ``with ops.Condition():``."""
        parent = NetBuilder.current()

        def finish(block: _Subnet) -> None:
            if block.condition_net is None:
                raise AssertionError("WhileNet needs a Condition block")
            cond = core.BlobReference(block.condition_net.Proto().op[-1].output[0])
            net = parent.add(core.Net("while_net"))
            if str(cond) not in block._outer_blobs:
                net.Const(False, cond)
            add_while_op(net, cond, block._outer_blobs, block.net, block.condition_net)

        return _Subnet(name, finish)

    @contextmanager
    def Condition(self, name: str | None = None) -> Iterator[_Subnet]:
        """Compute a WhileNet's condition, as the last operator's output."""
        loop = NetBuilder.current()
        if not isinstance(loop, _Subnet) or loop.condition_net is not None or loop._children:
            raise AssertionError("Condition must be the first thing in a WhileNet")
        with _Subnet(name, lambda block: setattr(loop, "condition_net", block.net)) as block:
            yield block


ops = Operations()
