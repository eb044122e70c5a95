"""Running nets, steps, tasks and groups of tasks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeAlias
from weakref import WeakKeyDictionary

from caffe2._compose.steps import StepLike
from caffe2.python import core, workspace
from caffe2.python.task import Task, TaskGroup, TaskOutput, WorkspaceType

Runnable: TypeAlias = "StepLike | core.Plan | Task"


class CompiledRunnable(NamedTuple):
    """What a class of sessions has made of something to run."""

    obj: object
    session_class: type


class Session:
    """A place where things run. A subclass defines ``_compile_task_group``, ``_run_compiled`` and ``_fetch_output``."""

    _compiled: WeakKeyDictionary[object, dict[type, CompiledRunnable]] = WeakKeyDictionary()

    def __init__(self) -> None:
        self._open = True

    def is_open(self) -> bool:
        """Tell whether the session has not been closed."""
        return self._open

    @classmethod
    def compile(
        cls,
        runnable: Runnable | CompiledRunnable,
        workspace_type: str | None = None,
        setup_net_list: Sequence[core.Net] | None = None,
    ) -> CompiledRunnable:
        """Prepare something, once. Unless it or ``workspace_type`` says otherwise, a lone task's blobs are global."""
        if isinstance(runnable, CompiledRunnable):
            if runnable.session_class is not cls:
                raise AssertionError(f"this was compiled for a {runnable.session_class.__name__}")
            return runnable
        known = {} if isinstance(runnable, list) else cls._compiled.setdefault(runnable, {})
        if cls not in known:
            known[cls] = CompiledRunnable(
                cls._compile_task_group(_as_group(runnable, workspace_type), setup_net_list), cls
            )
        return known[cls]

    def run(
        self,
        runnable: Runnable | CompiledRunnable,
        workspace_type: str | None = None,
        setup_net_list: Sequence[core.Net] | None = None,
    ) -> None:
        """Run something, after the nets of ``setup_net_list``."""
        if not self.is_open():
            raise AssertionError("the session is closed")
        self._run_compiled(self.compile(runnable, workspace_type, setup_net_list).obj)

    def fetch_output(self, output: TaskOutput) -> Any:
        """Fetch the value of a task's output."""
        return output.fetch()

    def close(self) -> None:
        """End the session."""
        if self._open:
            self._do_close()
        self._open = False

    @classmethod
    def _compile_task_group(cls, task_group: TaskGroup, setup_net_list: Sequence[core.Net] | None = None) -> object:
        return task_group

    def _run_compiled(self, compiled: object) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _run_compiled")

    def _do_close(self) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _as_group(runnable: Runnable, workspace_type: str | None) -> TaskGroup:
    if isinstance(runnable, TaskGroup):
        if len({runnable.workspace_type(), workspace_type} - {None}) > 1:
            raise AssertionError("the group has another workspace_type")
        runnable._workspace_type = runnable.workspace_type() or workspace_type
        return runnable
    own = runnable.workspace_type() if isinstance(runnable, Task) else None
    group = TaskGroup(workspace_type or own or WorkspaceType.GLOBAL)
    if isinstance(runnable, Task):
        group.add(runnable)
    else:
        Task(runnable.Steps() if isinstance(runnable, core.Plan) else runnable, group=group)
    return group


class LocalSession(Session):
    """Runs the tasks of all nodes in this process, in the workspace ``ws`` or else the current one."""

    def __init__(self, ws: workspace.C.Workspace | None = None) -> None:
        super().__init__()
        self._ws = ws or workspace.C.Workspace.current

    @classmethod
    def _compile_task_group(cls, task_group: TaskGroup, setup_net_list: Sequence[core.Net] | None = None) -> object:
        task, plan = task_group.to_task(), core.Plan("task_group_plan")
        for step in (core.execution_step("setup", list(setup_net_list or ())), task.get_step()):
            plan.AddStep(step)
        return plan, task.output_list(), task.workspace_type()

    def _run_compiled(self, compiled: Any) -> None:
        plan, outputs, workspace_type = compiled
        for name in outputs.names():
            self._ws.create_blob(name)  # here, so that it outlives a private workspace
        outputs.set_values(list(map(core.BlobReference, outputs.names())), self._ws.fetch_blob)
        (self._ws.child() if workspace_type == WorkspaceType.PRIVATE else self._ws).run(plan)
