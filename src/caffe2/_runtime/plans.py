"""Running a plan's steps."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from caffe2._base.threads import GRACE_SECONDS, Effort, current
from caffe2._ops.operands import truth
from caffe2._runtime.executors import Net
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

Action = Callable[[], object]


def run_plan(plan: caffe2_pb2.PlanDef, workspace: Workspace) -> None:
    """Run each step in turn. The first error, on any thread, stops every step and is raised here."""
    run = _PlanRun(plan)
    nets: dict[str, Net] = {}
    for step in plan.execution_step:
        run.guarded(run.prepare(step, workspace, nets))
        if run.error is not None:
            raise run.error


class _PlanRun(Effort):
    def __init__(self, plan: caffe2_pb2.PlanDef) -> None:
        super().__init__()
        self.definitions = {net.name: net for net in plan.network}
        if len(self.definitions) < len(plan.network):
            raise MXNetError(f"plan {plan.name!r} has two nets with one name")

    def guarded(self, action: Action) -> None:
        before, current.effort = current.effort, self
        try:
            action()
        except BaseException as error:
            self.fail(error)
        finally:
            current.effort = before

    def prepare(self, step: caffe2_pb2.ExecutionStep, workspace: Workspace, nets: dict[str, Net]) -> Action:
        if step.create_workspace:
            return lambda: self._compile(step, workspace.child(), {})()
        return self._compile(step, workspace, nets)

    def _compile(self, step: caffe2_pb2.ExecutionStep, workspace: Workspace, nets: dict[str, Net]) -> Action:
        def net(name: str) -> Action:
            if name not in self.definitions:
                raise MXNetError(f"step {step.name!r} runs the net {name!r}, which the plan lacks")
            if name not in nets:
                nets[name] = workspace.create_net(self.definitions[name], overwrite=True)
            return nets[name].run

        _check(step)
        actions = [net(name) for name in step.network]
        reporters = [(net(step.report_net), step.report_interval)] if step.report_net else []
        for substep in step.substep:
            if substep.HasField("run_every_ms"):
                reporters.append((self.prepare(substep, workspace, nets), substep.run_every_ms / 1000))
            else:
                actions.append(self.prepare(substep, workspace, nets))
        instances = max(step.num_concurrent_instances, 1)
        if step.substep and (step.concurrent_substeps or instances > 1):
            actions = [partial(self._together, actions * instances)]
        stop = workspace.blob(step.should_stop_blob) if step.should_stop_blob else None
        count = step.num_iter if step.HasField("num_iter") else 1

        def run() -> None:
            with self._reporting(reporters):
                for _ in itertools.count() if stop and actions and not step.only_once else range(count):
                    for action in actions:
                        if self.error is not None:
                            return
                        action()
                        if stop and stop.value is not None and truth(stop.value, stop.name):
                            return

        return run

    def _start(self, action: Action) -> threading.Thread:
        thread = threading.Thread(target=self.guarded, args=(action,), daemon=True)
        thread.start()
        return thread

    def _together(self, actions: Sequence[Action]) -> None:
        self._join([self._start(action) for action in actions])

    def _join(self, threads: Sequence[threading.Thread]) -> None:
        try:
            for thread in threads:
                while thread.is_alive():
                    thread.join(0.1)  # a signal that comes just before a wait does not end it
        except BaseException as interruption:
            self.fail(interruption)
            deadline = time.monotonic() + GRACE_SECONDS
            for thread in threads:
                thread.join(deadline - time.monotonic())

    @contextmanager
    def _reporting(self, reporters: Sequence[tuple[Action, float]]) -> Iterator[None]:
        """Run each reporter at its interval during the block, and once more at its end."""
        if not reporters:
            yield
            return
        done = threading.Event()

        def report(action: Action, seconds: float) -> None:
            while not done.wait(seconds):
                action()
            action()

        threads = [self._start(partial(report, *reporter)) for reporter in reporters]
        try:
            yield
        except BaseException as error:
            self.fail(error)
        finally:
            done.set()
            self._join(threads)


def _check(step: caffe2_pb2.ExecutionStep) -> None:
    for wrong, cause in [
        (step.substep and step.network, "has both nets and substeps"),
        (step.should_stop_blob and step.HasField("num_iter"), "has both num_iter and should_stop_blob"),
        (step.criteria_network, "has a criteria_network, which is not supported; use should_stop_blob"),
        (step.report_net and step.report_interval <= 0, "has a report_net but no report_interval"),
    ]:
        if wrong:
            raise MXNetError(f"step {step.name!r} {cause}")
