"""Loops and branches as execution steps.

A condition is a blob, or a net that computes it as its last external output or else its last output.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeVar

from caffe2._base.protos import UniqueNames
from caffe2._compose.references import BlobName, listed
from caffe2.python import core

A = TypeVar("A")
B = TypeVar("B")
Pairs = tuple[A, B] | list[tuple[A, B]]
Condition = core.Net | BlobName
Item = core.Net | core.ExecutionStep
Body = Item | list[Item] | None
_names = UniqueNames()


def _step(kind: str, name: str, items: Sequence[Item], **settings: Any) -> core.ExecutionStep:
    return core.scoped_execution_step(_names.claim(f"{name}/{kind}"), list(items), **settings)


def _unpacked(arguments: Sequence[object]) -> list[Any]:
    if not arguments:
        raise ValueError("there must be at least one argument")
    return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], list) else list(arguments)


def GetConditionBlobFromNet(condition_net: core.Net) -> core.BlobReference:
    """Find the blob that a condition net computes."""
    proto = condition_net.Proto()
    return core.BlobReference((proto.external_output or proto.op[-1].output)[-1])


def _condition(condition: Condition) -> tuple[list[core.Net], BlobName]:
    """Return the nets to run first, and the blob."""
    return ([condition], GetConditionBlobFromNet(condition)) if isinstance(condition, core.Net) else ([], condition)


def BoolNet(*blobs_with_bool_value: Pairs[BlobName, object]) -> core.Net:
    """Make a net that sets blobs, from pairs of a blob and its value."""
    net = core.Net("bool_net")
    for blob, value in _unpacked(blobs_with_bool_value):
        net.AddExternalOutput(net.ConstantFill([], [blob], shape=[], value=bool(value), dtype="BOOL"))
    return net


def NotNet(condition_blob_or_net: Condition) -> tuple[core.Net, core.BlobReference]:
    """Make a net that negates a condition; return it and its result."""
    net = core.Net("not_net")
    result = net.Not(_condition(condition_blob_or_net)[1])
    net.AddExternalOutput(result)
    return net, result


def _combine(net: core.Net, condition_nets: Sequence[core.Net], relation: str) -> core.Net:
    result = reduce(lambda *pair: getattr(net, relation)(pair), map(GetConditionBlobFromNet, condition_nets))
    net.Proto().external_output[:] = [str(result)]
    return net


def MergeConditionNets(name: str, condition_nets: core.Net | list[core.Net], relation: str) -> core.Net | None:
    """Join condition nets into one that runs them all and relates them by "And" or "Or"."""
    if not isinstance(condition_nets, list) or len(condition_nets) < 2:
        return next(iter(listed(condition_nets)), None)
    return _combine(reduce(core.Net.AppendNet, condition_nets, core.Net(name)), condition_nets, relation)


def CombineConditions(name: str, condition_nets: Sequence[core.Net], relation: str) -> core.Net | None:
    """Make a net that relates the results of condition nets, without running them, by "And" or "Or"."""
    if not condition_nets:
        return None
    net = core.Net(name)
    net.AddExternalInput(*dict.fromkeys(map(GetConditionBlobFromNet, condition_nets)))
    return _combine(net, condition_nets, relation)


def Do(name: str, *nets_or_steps: Item | Sequence[Item] | None) -> core.ExecutionStep:
    """Run nets and steps in turn."""
    return _step("Do", name, _unpacked(nets_or_steps))


def DoParallel(name: str, *nets_or_steps: Item | Sequence[Item] | None) -> core.ExecutionStep:
    """Run nets and steps at once."""
    return _step("DoParallel", name, _unpacked(nets_or_steps), concurrent_substeps=True)


def For(name: str, nets_or_steps: Body, iter_num: int) -> core.ExecutionStep:
    """Run ``iter_num`` times."""
    return _step("For", name, listed(nets_or_steps), num_iter=iter_num)


def _guarded(
    kind: str, name: str, condition: Condition, body: Body, stop_when: bool, body_first: bool = False, **settings: Any
) -> core.ExecutionStep:
    """Make a step that stops once the condition is ``stop_when``, with a stop blob of its own that starts false."""
    nets, blob = _condition(condition)
    check = core.Net("check")
    stop = check.Copy(blob) if stop_when else check.Not(blob)
    items = [*listed(body), *nets, check] if body_first else [*nets, check, *listed(body)]
    return Do(name, BoolNet((stop, False)), _step(kind, name, items, should_stop_blob=stop, **settings))


def While(name: str, condition_blob_or_net: Condition, nets_or_steps: Body) -> core.ExecutionStep:
    """Check the condition, and run as long as it holds."""
    return _guarded("While", name, condition_blob_or_net, nets_or_steps, False)


def Until(name: str, condition_blob_or_net: Condition, nets_or_steps: Body) -> core.ExecutionStep:
    """Check the condition, and run until it holds."""
    return _guarded("Until", name, condition_blob_or_net, nets_or_steps, True)


def DoWhile(name: str, condition_blob_or_net: Condition, nets_or_steps: Body) -> core.ExecutionStep:
    """Run, and again as long as the condition holds."""
    return _guarded("DoWhile", name, condition_blob_or_net, nets_or_steps, False, body_first=True)


def DoUntil(name: str, condition_blob_or_net: Condition, nets_or_steps: Body) -> core.ExecutionStep:
    """Run, and again until the condition holds."""
    return _guarded("DoUntil", name, condition_blob_or_net, nets_or_steps, True, body_first=True)


def _cases(kind: str, name: str, cases: Sequence[Pairs[Condition, Body]], skip_when: bool) -> core.ExecutionStep:
    return Do(name, [_guarded(kind, name, test, body, skip_when, only_once=True) for test, body in _unpacked(cases)])


def Switch(name: str, *conditions: Pairs[Condition, Body]) -> core.ExecutionStep:
    """For each pair of a condition and nets or steps, run these if it holds."""
    return _cases("Switch", name, conditions, False)


def SwitchNot(name: str, *conditions: Pairs[Condition, Body]) -> core.ExecutionStep:
    """For each pair of a condition and nets or steps, run these unless it holds."""
    return _cases("SwitchNot", name, conditions, True)


def _branch(name: str, condition: Condition, if_true: Body, if_false: Body) -> core.ExecutionStep:
    nets, blob = _condition(condition)
    decide = core.Net("decide")
    decision = decide.Copy(blob)  # the first branch may change the condition
    return Do(name, *nets, decide, Switch(name, (decision, if_true)), SwitchNot(name, (decision, if_false)))


def If(
    name: str, condition_blob_or_net: Condition, true_nets_or_steps: Body, false_nets_or_steps: Body = None
) -> core.ExecutionStep:
    """Run the first nets or steps if the condition holds, and else the second."""
    return _branch(name, condition_blob_or_net, true_nets_or_steps, false_nets_or_steps)


def IfNot(
    name: str, condition_blob_or_net: Condition, true_nets_or_steps: Body, false_nets_or_steps: Body = None
) -> core.ExecutionStep:
    """Run the first nets or steps unless the condition holds, and else the second."""
    return _branch(name, condition_blob_or_net, false_nets_or_steps, true_nets_or_steps)
