"""Running a node of a loop's body for all steps at once, by joining the steps to the batch."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.compile.passes.matching import Call
from mixtape.core.attributes import Shape
from mixtape.core.registry import Operator
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import Node
from mixtape.ops.dense import embedding


def is_rowwise(node: Node, varying: Sequence[int]) -> bool:
    """Tell whether a node may be able to take the steps as more samples, if these of its inputs differ by step."""
    assert node.op is not None
    if node.has("per_sample"):
        return list(varying) == [0]
    if node.has("along"):
        return node.op.variadic or len(node.inputs) == 1  # a softmax's lengths are not broadcast
    return node.has("elementwise")


def _joined(call: Node, inputs: Sequence[Tensor], varying: Shape) -> list[Tensor] | None:
    """Give each input the steps as more samples, if that means the same for these shapes."""
    assert call.op is not None
    first, axis, has_weights = inputs[varying[0]], call.op.options.get("along"), call.op.options.get("per_sample")
    if first.ndim < (2 if call.op is embedding else 3) or not first.numel():
        return None
    (steps, batch), rank = first.shape[:2], first.ndim - 1
    if axis and getattr(call.settings, axis) in (None, 0, -rank):
        return None
    joined = []
    for position, x in enumerate(inputs):
        if position in varying:
            if x.ndim != first.ndim or x.shape[1] != batch:
                return None
            x = x.flatten(0, 1)
        elif not has_weights and x.ndim == rank and len(x) == batch:
            x = x.expand(steps, *x.shape).flatten(0, 1)
        elif not has_weights and (x.ndim > rank or (x.ndim == rank and len(x) != 1)):
            return None
        joined.append(x)
    return joined


def _over_steps(*inputs: Tensor, call: Call, varying: Shape) -> Sequence[Tensor]:
    run = partial(call_node, call)
    sizes = inputs[varying[0]].shape[:2]
    if joined := _joined(call, inputs, varying):
        return [result.unflatten(0, sizes) for result in run(joined)]
    columns = [x.unbind() if position in varying else [x] * sizes[0] for position, x in enumerate(inputs)]
    return [torch.stack(column) for column in zip(*map(run, zip(*columns)))]


OVER_STEPS = Operator(_over_steps, ["over_steps"], outputs=lambda attrs: len(attrs.call.outputs))
