"""Steps and plans under construction."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias, runtime_checkable

from caffe2._base.protos import text
from caffe2._compose.net import Net
from caffe2._compose.references import BlobReference, ScopedName, listed
from caffe2.proto import caffe2_pb2


def get_net_name(netlike: object) -> str:
    """Name a net, a NetDef or a name."""
    return netlike.name if isinstance(netlike, caffe2_pb2.NetDef) else text(netlike)


def _require(condition: object, message: str) -> None:
    if not condition:
        raise AssertionError(message)


class _HasNets:
    _nets: dict[str, Net]

    def Nets(self) -> list[Net]:
        """List the nets, those of steps within too."""
        return list(self._nets.values())

    def get_all_attributes(self, name: str) -> list[Any]:
        """Collect what is attached to the nets under a name."""
        return [item for net in self.Nets() for item in net.get_attributes(name)]


class ExecutionStep(_HasNets):
    """Runs its nets, or else its substeps: ``num_iter`` times, or until its stop blob is true."""

    def __init__(self, name: str, nets: Net | Iterable[Net] | None = None, num_iter: int | None = None) -> None:
        self._step = caffe2_pb2.ExecutionStep(name=name or "exec_step", num_iter=num_iter)
        self._nets = {}
        self._substeps: list[ExecutionStep] = []
        self._is_used = False
        for net in listed(nets):
            self.AddNet(net)

    def _changing(self) -> caffe2_pb2.ExecutionStep:
        _require(not self._is_used, f"step {self.Name()!r} cannot change, as it was added to a plan or a step")
        return self._step

    def Name(self) -> str:
        """Return the step's name."""
        return self._step.name

    __str__ = Name

    def Proto(self) -> caffe2_pb2.ExecutionStep:
        """Return the message itself."""
        return self._step

    def HasNets(self) -> bool:
        """Tell whether the step runs nets."""
        return bool(self._step.network)

    def HasSubsteps(self) -> bool:
        """Tell whether the step runs substeps."""
        return bool(self._step.substep)

    def get_net(self, name: str) -> Net:
        """Look up one of ``Nets()``."""
        return self._nets[name]

    def Substeps(self) -> list[ExecutionStep]:
        """List the substeps."""
        return self._substeps

    def SetIter(self, num_iter: int) -> None:
        """Set how often the step repeats."""
        self._changing().num_iter = num_iter

    def SetCreateWorkspace(self, create_workspace: bool) -> None:
        """Run the step in a new child workspace each time."""
        self._changing().create_workspace = create_workspace

    def SetNumConcurrentInstances(self, num_concurrent_instances: int) -> None:
        """Run this many copies of the substeps at once."""
        self._changing().num_concurrent_instances = num_concurrent_instances

    def SetOnlyOnce(self, only_once: bool) -> None:
        """Let the stop blob cut the step short without making it a loop."""
        self._changing().only_once = only_once

    def SetShouldStopBlob(self, should_stop_blob: BlobReference) -> None:
        """Repeat until this blob is true, which is checked after each net or substep."""
        self._changing().should_stop_blob = text(should_stop_blob)

    def RunEveryMillis(self, interval: int) -> None:
        """Run this step at an interval, beside its siblings, and once when they end."""
        self._changing().run_every_ms = interval

    def SetReportNet(self, report_net: Net, report_interval: int) -> None:
        """Run a net every so many seconds during the step, and once at its end."""
        self._changing().MergeFrom(type(self._step)(report_net=report_net.Name(), report_interval=report_interval))
        self._nets[report_net.Name()] = report_net

    def SetConcurrentSubsteps(self, concurrent_substeps: bool) -> None:
        """Run the substeps at once, each on its own thread."""
        _require(not self.HasNets(), "a step cannot have both nets and substeps")
        self._changing().concurrent_substeps = concurrent_substeps

    def AddSubstep(self, substep: ExecutionStep | caffe2_pb2.ExecutionStep) -> ExecutionStep:
        """Append a substep, which can no longer change."""
        _require(not self.HasNets(), "a step cannot have both nets and substeps")
        if isinstance(substep, ExecutionStep):
            substep._is_used = True
            if not (substep.HasNets() or substep.HasSubsteps()):
                return self
            self._nets |= substep._nets
            self._substeps.append(substep)
            substep = substep.Proto()
        self._changing().substep.append(substep)
        return self

    def AddNet(self, net: Net) -> ExecutionStep:
        """Append a net."""
        _require(not self.HasSubsteps(), "a step cannot have both nets and substeps")
        _require(isinstance(net, Net), f"a step runs Nets, not {type(net).__name__}")
        self._changing().network.append(net.Name())
        self._nets[net.Name()] = net
        return self

    def as_plan(self) -> Plan:
        """Make a plan of this step alone."""
        return Plan(self)

    @classmethod
    def create_from_proto(
        cls,
        step_proto: caffe2_pb2.ExecutionStep,
        net_obj_dict: dict[str, Net],
        net_proto_dict: dict[str, caffe2_pb2.NetDef],
    ) -> ExecutionStep:
        """Rebuild a step. Its nets are taken from ``net_obj_dict``, or made from ``net_proto_dict`` and put there."""

        def net(name: str) -> Net:
            net_obj_dict[name] = net_obj_dict.get(name) or Net(net_proto_dict[name])
            return net_obj_dict[name]

        step = cls(step_proto.name)
        step._step = copy.deepcopy(step_proto)
        del step._step.network[:], step._step.substep[:]
        for name in step_proto.network:
            step.AddNet(net(name))
        for substep in step_proto.substep:
            step.AddSubstep(cls.create_from_proto(substep, net_obj_dict, net_proto_dict))
        if step_proto.report_net:
            step.SetReportNet(net(step_proto.report_net), step_proto.report_interval)
        return step


class Plan(_HasNets):
    """Steps to run in turn, with a copy of each net as it was when its step was added."""

    def __init__(self, name_or_step: str | ExecutionStep) -> None:
        if not isinstance(name_or_step, str | ExecutionStep):
            raise ValueError(f"a plan is made from a name or an ExecutionStep, not {type(name_or_step).__name__}")
        self._plan = caffe2_pb2.PlanDef(name=str(name_or_step))
        self._nets = {}
        self._steps: list[ExecutionStep] = []
        if isinstance(name_or_step, ExecutionStep):
            self.AddStep(name_or_step)

    def __str__(self) -> str:
        return self._plan.name

    def Proto(self) -> caffe2_pb2.PlanDef:
        """Return the message itself."""
        return self._plan

    def AddNets(self, nets: Iterable[Net]) -> None:
        """Store the nets that the plan does not have yet."""
        for net in nets:
            if net.Name() not in self._nets:
                self._nets[net.Name()] = net
                self._plan.network.append(net.Proto())

    def AddStep(self, step: ExecutionStep) -> None:
        """Append a step, which can no longer change."""
        _require(isinstance(step, ExecutionStep), f"a plan runs ExecutionSteps, not {type(step).__name__}")
        step._is_used = True
        if step.HasNets() or step.HasSubsteps():
            self._plan.execution_step.append(step.Proto())
            self._steps.append(step)
            self.AddNets(step.Nets())

    def Steps(self) -> list[ExecutionStep]:
        """List the steps."""
        return self._steps

    @classmethod
    def create_from_proto(cls, plan_proto: caffe2_pb2.PlanDef) -> Plan:
        """Rebuild a plan."""
        plan, definitions = cls(plan_proto.name), {net.name: net for net in plan_proto.network}
        nets: dict[str, Net] = {}
        for step in plan_proto.execution_step:
            plan.AddStep(ExecutionStep.create_from_proto(step, nets, definitions))
        return plan


@runtime_checkable
class _MakesStep(Protocol):
    """A NetBuilder or a group of tasks."""

    def as_step(self, name: str | None = None) -> ExecutionStep: ...


StepLike: TypeAlias = "ExecutionStep | Net | _MakesStep | Sequence[StepLike] | None"


def to_execution_step(step_or_nets: StepLike, default_name: str | None = None) -> ExecutionStep:
    """Make a step of a step, a net, a NetBuilder, or a list of these."""
    if isinstance(step_or_nets, ExecutionStep):
        return step_or_nets
    if not isinstance(step_or_nets, Net) and isinstance(step_or_nets, _MakesStep):  # a net would look for an operator
        return step_or_nets.as_step(default_name)
    return execution_step(default_name or "step", step_or_nets)


def execution_step(
    default_name: str,
    steps_or_nets: StepLike,
    num_iter: int | None = None,
    report_net: Net | None = None,
    report_interval: int | None = None,
    concurrent_substeps: bool | None = None,
    should_stop_blob: BlobReference | None = None,
    only_once: bool | None = None,
    num_concurrent_instances: int | None = None,
    create_workspace: bool = False,
    run_every_ms: int | None = None,
) -> ExecutionStep:
    """Make a step of a net, a step, or a list of these, with the settings of ExecutionStep's methods."""
    _require(should_stop_blob is None or num_iter is None, "a step cannot have both num_iter and should_stop_blob")
    step = ExecutionStep(default_name, num_iter=1 if should_stop_blob is None and num_iter is None else num_iter)
    settings = caffe2_pb2.ExecutionStep(
        should_stop_blob=None if should_stop_blob is None else text(should_stop_blob),
        concurrent_substeps=concurrent_substeps,
        only_once=only_once,
        num_concurrent_instances=num_concurrent_instances,
        create_workspace=create_workspace or None,
        run_every_ms=run_every_ms,
    )
    step.Proto().MergeFrom(settings)
    if report_net is not None:
        _require(report_interval is not None, "a report_net needs a report_interval")
        step.SetReportNet(report_net, report_interval or 0)
    items = steps_or_nets if isinstance(steps_or_nets, list | tuple) else [steps_or_nets] if steps_or_nets else []
    as_nets = all(isinstance(item, Net) for item in items) and not (concurrent_substeps or num_concurrent_instances)
    for item in items:
        if not isinstance(item, Net | ExecutionStep | list | _MakesStep):
            raise ValueError(f"a step is made of nets and steps, not of {type(item).__name__}")
        step.AddNet(item) if as_nets and isinstance(item, Net) else step.AddSubstep(to_execution_step(item))
    return step


def scoped_execution_step(name: str, *args: Any, **kwargs: Any) -> ExecutionStep:
    """Do as ``execution_step``, with the name in the current name scope."""
    return execution_step(ScopedName(name) if name else name, *args, **kwargs)
