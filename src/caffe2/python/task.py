"""Tasks: steps with their setup and their outputs, in groups that run at once. A session runs them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Self

from caffe2._compose.fields import Field, from_blob_list
from caffe2._compose.references import BlobName, listed
from caffe2._compose.steps import StepLike
from caffe2.python import context, core
from caffe2.python.net_builder import LOCAL_SETUP, REPORT_STEP, TASK_INSTANCE_SETUP, TASK_SETUP, NetBuilder

Fetched = BlobName | Field | list[BlobName]  # what an output is made of


class Cluster(context.DefaultManaged):
    """Collects the nodes that are made within it."""

    def __init__(self) -> None:
        self._nodes: dict[str, dict[str, object]] = {}

    def add_node(self, node: Node) -> None:
        """Note a node, and its settings."""
        self._nodes.setdefault(str(node), {}).update(node.kwargs())

    def nodes(self) -> list[str]:
        """Name the nodes."""
        return list(self._nodes)

    def node_kwargs(self) -> dict[str, dict[str, object]]:
        """Give each node's settings."""
        return self._nodes

    def __repr__(self) -> str:
        return f"Cluster(nodes={self.nodes()}, node_kwargs={self.node_kwargs()})"


class Node(context.DefaultManaged):
    """Names the machine for the tasks within it. The keywords are settings for a session."""

    def __init__(self, node: object = "local", **kwargs: object) -> None:
        self._name, self._kwargs = str(node), kwargs
        Cluster.current().add_node(self)

    def kwargs(self) -> dict[str, object]:
        """Give the settings."""
        return self._kwargs

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"Node(name={self._name}, kwargs={self._kwargs})"


class WorkspaceType:
    """Whether a task's new blobs end with it, or stay in the session's workspace."""

    PRIVATE, GLOBAL = "private", "global"


def get_setup_nets(
    key: str, steps_or_nets: Iterable[core.Net | core.ExecutionStep], target: object
) -> tuple[list[StepLike], list[StepLike]]:
    """Ask the objects attached under ``key`` for what runs before and after. Each answers once.

    They have ``setup(net)`` or ``exit(net)``, which add to that net or return others.
    """
    attached = [x.get_attributes(key) if isinstance(x, core.Net) else x.get_all_attributes(key) for x in steps_or_nets]
    own, found = [core.Net(f"{key}/{kind}") for kind in ("init", "exit")], (list[StepLike](), list[StepLike]())
    for each in (each for objects in attached for each in objects):
        if not getattr(each, "_setup_used", False) and getattr(each, "_setup_target", target) is target:
            each._setup_used = True
            for method, net, nets in zip(("setup", "exit"), own, found):
                nets += listed(getattr(each, method)(net)) if hasattr(each, method) else []
    before, after = ([*[net] * bool(net.Proto().op), *nets] for net, nets in zip(own, found))
    return before, after


def add_setup_steps(
    step: core.ExecutionStep, init_nets: Sequence[StepLike], exit_nets: Sequence[StepLike], name: str
) -> core.ExecutionStep:
    """Put nets before and after a step."""
    if not (init_nets or exit_nets):
        return step
    before, after = (
        core.execution_step(f"{name}:{kind}", list(x)) for kind, x in (("init", init_nets), ("exit", exit_nets))
    )
    return core.execution_step(name, [before, step, after])


class SetupNets:
    """Nets to run before and after a task, to be attached to one of its nets."""

    def __init__(self, init_nets: StepLike = None, exit_nets: StepLike = None) -> None:
        self.init_nets, self.exit_nets = init_nets, exit_nets

    def setup(self, init_net: core.Net) -> StepLike:
        """Give the nets that run before."""
        return self.init_nets

    def exit(self, exit_net: core.Net) -> StepLike:
        """Give the nets that run after."""
        return self.exit_nets


class TaskOutput:
    """A blob, a list of blobs or a record that can be fetched once its task has run."""

    def __init__(self, names: Fetched) -> None:
        self._schema = names if isinstance(names, Field) else None
        self._is_scalar = not isinstance(names, Field | list | tuple)
        self.names = names.field_blobs() if isinstance(names, Field) else listed(names)
        self._values: Sequence[object] | None = None

    def set(self, values: Sequence[object], _fetch_func: Callable[..., Any] | None = None) -> None:
        """Take a session's handle for each blob, and its function that fetches one."""
        self._values, self._fetch = values, _fetch_func

    def _shaped(self, change: Callable[..., Any] | None) -> Any:
        if self._values is None or change is None:
            raise AssertionError("this output has no value, as its task has not run")
        values = list(map(change, self._values))
        return (
            values[0] if self._is_scalar else values if self._schema is None else from_blob_list(self._schema, values)
        )

    def get(self) -> Any:
        """Give the handles."""
        return self._shaped(lambda handle: handle)

    def fetch(self) -> Any:
        """Give the values."""
        return self._shaped(getattr(self, "_fetch", None))

    def __repr__(self) -> str:
        return f"TaskOutput(names={self.names}, values={self._values})"


def final_output(blob_or_record: Fetched) -> TaskOutput:
    """Make an output of the current task, or else of a new one."""
    return (Task.current(required=False) or Task()).add_output(blob_or_record)


class TaskOutputList:
    """Several outputs, as one list of blobs."""

    def __init__(self, outputs: Sequence[TaskOutput] | None = None) -> None:
        self.outputs = outputs or []

    def names(self) -> list[BlobName]:
        """List the blobs."""
        return [name for output in self.outputs for name in output.names]

    def set_values(self, values: Sequence[object], _fetch_func: Callable[..., Any] | None = None) -> None:
        """Deal a handle for each blob out to the outputs."""
        if len(values) != len(self.names()):
            raise AssertionError(f"the outputs have {len(self.names())} blobs, not {len(values)}")
        handles = iter(values)
        for output in self.outputs:
            output.set([next(handles) for _ in output.names], _fetch_func)


class Task(context.Managed):
    """A ``step``, or the operators of its ``with`` block, of which ``num_instances`` run at once on a ``node``.

    It joins ``group``, or else the current one.
    """

    TASK_SETUP, TASK_INSTANCE_SETUP, REPORT_STEP = TASK_SETUP, TASK_INSTANCE_SETUP, REPORT_STEP

    def __init__(
        self,
        step: StepLike = None,
        outputs: Fetched | Sequence[Fetched | TaskOutput] | None = None,
        workspace_type: str | None = None,
        group: TaskGroup | None = None,
        node: object = None,
        name: str | None = None,
        num_instances: int | None = None,
    ) -> None:
        self.node, self.group = str(Node.current() if node is None else node), TaskGroup.current(group, required=False)
        base = f"{self.node}/{name or (step.Name() if isinstance(step, core.ExecutionStep) else 'task')}"
        taken = {task.name for task in self.group._waiting} if self.group else set()
        self.name: str = next(x for number in count() if (x := f"{base}:{number}" if number else base) not in taken)
        self._workspace_type, self._num_instances, self._already_used = workspace_type, num_instances, False
        self._step: core.ExecutionStep | None = None if step is None else core.to_execution_step(step)
        self._whole: core.ExecutionStep | None = None
        self._outputs: list[TaskOutput] = []
        if outputs is not None:
            self.add_outputs(outputs)
        if self.group is not None:
            self.group._waiting.append(self)

    def __enter__(self) -> Self:
        self._check_unused()
        if self._step is not None:
            raise AssertionError("this task already has a step")
        if self.group is not None:  # until its block has ended well
            self.group._waiting.remove(self)
        self._builder = NetBuilder(_fullname=self.name).__enter__()
        return super().__enter__()

    def __exit__(self, kind: object = None, *rest: object) -> None:
        super().__exit__(kind, *rest)
        self._builder.__exit__(kind, *rest)
        if kind is None:
            self.set_step(self._builder)
            if self.group is not None:
                self.group._waiting.append(self)

    def _check_unused(self) -> None:
        if self._already_used:
            raise AssertionError("a task cannot change once it has been used")

    def workspace_type(self) -> str | None:
        """Tell where the task's new blobs live."""
        return self._workspace_type

    def add_output(self, output: Fetched | TaskOutput) -> TaskOutput:
        """Make an output of a blob, a list of them or a record."""
        self._check_unused()
        self._outputs.append(output if isinstance(output, TaskOutput) else TaskOutput(output))
        return self._outputs[-1]

    def add_outputs(self, outputs: Fetched | Sequence[Fetched | TaskOutput]) -> TaskOutput | list[TaskOutput]:
        """Make an output of each in a list, or of one."""
        return (
            self.add_output(outputs)
            if isinstance(outputs, BlobName | Field | TaskOutput)
            else list(map(self.add_output, outputs))
        )

    def outputs(self) -> list[TaskOutput]:
        """List the outputs."""
        return self._outputs

    def output_list(self) -> TaskOutputList:
        """Give the outputs as one."""
        return TaskOutputList(self._outputs)

    def set_step(self, step: StepLike) -> None:
        """Replace the step."""
        self._check_unused()
        self._step = core.to_execution_step(step)

    def get_step(self) -> core.ExecutionStep:
        """Make the step that runs all: the setup, the instances with theirs, and the reports."""
        if self._whole is None:
            step = self._step or core.execution_step(self.name, [])
            reports = [x for x in step.get_all_attributes(REPORT_STEP) if not hasattr(x, "_report_step_used")]
            for report in reports:
                report._report_step_used = True
                report.Proto().run_every_ms = report.Proto().run_every_ms or 1000
            once, each = (get_setup_nets(key, [step, *reports], self) for key in (TASK_SETUP, TASK_INSTANCE_SETUP))
            step = core.execution_step(f"{self.name}:body", [*reports, step]) if reports else step
            step = add_setup_steps(step, *each, f"{self.name}:instance")
            if (self._num_instances or 1) > 1:
                step = core.execution_step(f"{self.name}:instance", step, create_workspace=True)
                step = core.execution_step(f"{self.name}:parallel", step, num_concurrent_instances=self._num_instances)
            self._whole = add_setup_steps(step, *once, self.name)
        return self._whole

    def __repr__(self) -> str:
        return f"Task(name={self.name}, node={self.node}, outputs={self.outputs()})"


class TaskGroup(context.Managed):
    """The tasks that are made within it, which run at once. By default, their new blobs end with them."""

    LOCAL_SETUP = LOCAL_SETUP

    def __init__(self, workspace_type: str | None = None) -> None:
        self._workspace_type, self._already_used = workspace_type, False
        self._tasks: list[Task] = []
        self._waiting: list[Task] = []
        self._reports: list[tuple[str, core.ExecutionStep]] = []
        self._remote_nets: list[core.Net] = []
        self._by_node: tuple[TaskGroup, dict[str, str]] | None = None

    def add_remote_net(self, net: core.Net) -> None:
        """Keep a net for a session that spans machines."""
        self._remote_nets.append(net)

    def remote_nets(self) -> list[core.Net]:
        """List the nets from ``add_remote_net``."""
        return self._remote_nets

    def add(self, task: Task) -> None:
        """Add a task, which can then no longer change."""
        if self._already_used:
            raise AssertionError("no task can join a group that has been used")
        if len({self._workspace_type, task._workspace_type} - {None}) > 1:
            raise AssertionError("a task must have the workspace_type of its group")
        self._workspace_type = task._workspace_type = (
            task._workspace_type or self._workspace_type or WorkspaceType.PRIVATE
        )
        task.get_step()
        task._already_used = True
        self._tasks.append(task)

    def tasks(self) -> list[Task]:
        """List the tasks. No more can join."""
        while self._waiting:
            self.add(self._waiting.pop(0))
        self._already_used = True
        return self._tasks

    def num_registered_tasks(self) -> int:
        """Count the tasks."""
        return len(self._tasks) + len(self._waiting)

    def used_nodes(self) -> list[str]:
        """Name the tasks' nodes."""
        return list(dict.fromkeys(task.node for task in (*self._tasks, *self._waiting)))

    def workspace_type(self) -> str | None:
        """Tell where the tasks' new blobs live."""
        return self._workspace_type

    def report_step(self, step: StepLike = None, node: object = None, interval_ms: int = 1000) -> None:
        """Run a step at an interval while a node's tasks run, and once when they end."""
        step = core.to_execution_step(step)
        step.RunEveryMillis(interval_ms)
        self._reports.append((str(node or Node.current()), step))

    def report_net(self, net: core.Net | None = None, node: object = None, report_interval: int = 5) -> core.Net:
        """As ``report_step`` for a net, by default a new one, every so many seconds. Returns the net."""
        self.report_step(net := net or core.Net(f"{node or Node.current()}/reporter"), node, 1000 * report_interval)
        return net

    def _joined(self, node: str, tasks: Sequence[Task], reports: list[core.ExecutionStep], group: TaskGroup) -> None:
        steps = [task.get_step() for task in tasks]
        setup = get_setup_nets(LOCAL_SETUP, [*steps, *reports], self)
        if self._workspace_type == WorkspaceType.PRIVATE:
            steps = [core.execution_step(step.Name(), step, create_workspace=True) for step in steps]
        body = core.execution_step(f"{node}:body", [*reports, *steps], concurrent_substeps=True)
        outputs = [output for task in tasks for output in task.outputs()]
        Task(add_setup_steps(body, *setup, node), outputs, self._workspace_type, group, node, "grouped_by_node")

    def tasks_by_node(self, node_remap: Callable[[str], str] | None = None) -> TaskGroup:
        """Make a group with one task for each node, after renaming the nodes. That is done only once."""
        nodes = {task.node: node_remap(task.node) if node_remap else task.node for task in self.tasks()}
        if self._by_node is None:
            by_node: Mapping[str, list[Task]] = defaultdict(list)
            for task in self.tasks():
                by_node[nodes[task.node]].append(task)
            self._by_node = TaskGroup(), nodes
            for node, tasks in by_node.items():
                reports = [
                    step for where, step in self._reports if nodes.get(where, node_remap and node_remap(where)) == node
                ]
                self._joined(node, tasks, reports, self._by_node[0])
        if self._by_node[1] != nodes:
            raise AssertionError("this group has already been divided among other nodes")
        return self._by_node[0]

    def to_task(self, node: object = None) -> Task:
        """Join all tasks into one, on a node."""
        name = str(Node.current() if node is None else node)
        return next(iter(self.tasks_by_node(lambda _: name).tasks()), None) or Task(group=TaskGroup())

    def as_step(self, name: str | None = None) -> core.ExecutionStep:
        """Make the step that runs all tasks here."""
        return self.to_task().get_step()

    def __repr__(self) -> str:
        return f"TaskGroup(tasks={[*self._tasks, *self._waiting]}, workspace_type={self._workspace_type})"
