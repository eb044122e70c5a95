"""Nets, steps, tasks and jobs as text, and a check that they define what they read."""

from collections.abc import Iterable, Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from caffe2._base import protos
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from caffe2.python import core
from caffe2.python.checkpoint import Job
from caffe2.python.task import Task, TaskGroup, WorkspaceType

_GROUPS = "init_group", "epoch_group", "download_group", "exit_group"


class _Style(NamedTuple):
    c2_syntax: bool
    factor_prefixes: bool

    def joined(self, names: Sequence[str]) -> list[str]:
        start = commonprefix(list(names)) if self.factor_prefixes and len(names) > 1 else ""  # noqa: RUF071
        return [f"{start}[{', '.join(name.removeprefix(start) for name in names)}]"] if start else list(names)


def _parts(step: core.ExecutionStep) -> list[core.Net | core.ExecutionStep]:
    return [*map(step.get_net, step.Proto().network), *step.Substeps()]


def _within(header: str, items: Iterable[object], style: _Style) -> Iterator[str]:
    yield f"with {header}:"
    yield from (f"    {line}" for item in items for line in _lines(item, style))


def _operator_lines(op: OperatorDef, net: str, style: _Style) -> Iterator[str]:
    args = protos.arguments(op)
    shown = [
        f"{name}={getattr(x, 'tolist', lambda x=x: x)()!r}" for name, x in args.items() if not isinstance(x, NetDef)
    ]
    if style.c2_syntax:
        yield f"{net}.{op.type}({', '.join([str(list(op.input)), str(list(op.output)), *shown])})"
    else:
        results, given = ", ".join(style.joined(op.output)), ", ".join([*style.joined(op.input), *shown])
        yield f"{results}{' = ' * bool(results)}{op.type}({given})"
    for name, inner in args.items():
        yield from _within(f"arg({name!r})", [inner], style) if isinstance(inner, NetDef) else ()


def _step_header(step: core.ExecutionStep) -> str | None:
    proto = step.Proto()
    headers = {
        f"run_every({proto.run_every_ms})": proto.HasField("run_every_ms"),
        f"{'stop_guard' if proto.only_once else 'loop'}(until={proto.should_stop_blob!r})": proto.should_stop_blob,
        f"loop({proto.num_iter})": proto.num_iter > 1,
        f"parallel({proto.num_concurrent_instances})": proto.num_concurrent_instances > 1,
        "parallel()": proto.concurrent_substeps and len(proto.substep) > 1,
    }
    return ", ".join(header for header, applies in headers.items() if applies) or None


def _lines(obj: object, style: _Style) -> Iterator[str]:
    if isinstance(obj, core.Net | NetDef):
        proto = protos.parse(NetDef, obj, "the net")
        name = proto.name.replace("/", "_")
        yield f"{name} = core.Net({proto.name!r})" if style.c2_syntax else f"# net: {proto.name}"
        yield from (line for op in proto.op for line in _operator_lines(op, name, style))
    elif isinstance(obj, OperatorDef):
        yield from _operator_lines(obj, "net", style)
    elif isinstance(obj, core.ExecutionStep) and (header := _step_header(obj)):
        yield from _within(header, _parts(obj), style)
    elif isinstance(obj, core.ExecutionStep | core.Plan):
        parts = obj.Steps() if isinstance(obj, core.Plan) else _parts(obj)
        yield from (line for part in parts for line in _lines(part, style))
    elif isinstance(obj, Task):
        yield from _within(f"Task(node={obj.node!r}, name={obj.name!r})", [obj.get_step()], style)
    elif isinstance(obj, TaskGroup):
        yield from _within("TaskGroup()", obj.tasks_by_node().tasks(), style)
    elif isinstance(obj, Job):
        yield from (x for name in _GROUPS for x in _within(f"Job.current().{name}", [getattr(obj, name)], style))
    else:
        raise TypeError(f"a {type(obj).__name__} cannot be printed")


def to_string(obj: object, c2_syntax: bool = True, factor_prefixes: bool = False) -> str:
    """Write each operator as the call that adds it, or without ``c2_syntax`` as an assignment.

    In an assignment, ``factor_prefixes`` writes the start that several names share only once: ``a/[x, y]``.
    """
    return "\n".join(_lines(obj, _Style(c2_syntax, factor_prefixes)))


def debug_net(net: core.Net) -> core.Net:
    """Copy a net, with each operator's text printed before it runs."""
    talking = core.Net(net.Name())
    for op in net.Proto().op:
        talking.LogInfo(to_string(op))
        talking.extend_ops([op])
    return talking


def _define(obj: core.Net | core.ExecutionStep, known: set[str]) -> None:
    if isinstance(obj, core.Net):
        for op in obj.Proto().op:
            for name in (name for name in op.input if name not in known):
                raise AssertionError(f"Blob undefined: {name}, which {op.type} reads in net {obj}")
            known.update(op.output)
        return
    known, made = set(known) if obj.Proto().create_workspace else known, set[str]()
    at_once = obj.Proto().concurrent_substeps
    for part in sorted(
        _parts(obj), key=lambda part: isinstance(part, core.ExecutionStep) and part.Proto().run_every_ms > 0
    ):
        _define(part, own := set(known) if at_once else known)
        if twice := made & (own - known):
            raise AssertionError(f"Blobs created by multiple parallel steps: {sorted(twice)}")
        made |= own - known
    known |= made


def analyze(
    obj: Job | TaskGroup | Task | core.ExecutionStep | core.Net, _known: dict[str, set[str]] | None = None
) -> None:
    """Refuse a job, a group, a task, a step or a net that reads a blob before anything on its node makes it."""
    known = {} if _known is None else _known
    if isinstance(obj, Job | TaskGroup):
        for part in [getattr(obj, name) for name in _GROUPS] if isinstance(obj, Job) else obj.tasks_by_node().tasks():
            analyze(part, known)
    elif isinstance(obj, Task):
        names = known.setdefault(obj.node, set())
        _define(obj.get_step(), names if obj.workspace_type() == WorkspaceType.GLOBAL else set(names))
    else:
        _define(obj, set())
