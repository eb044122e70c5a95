"""Running a node of a loop's body for all steps at once, by joining the steps to the batch."""

from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.compile.passes.matching import Call, run_call
from mixtape.core.attributes import Shape
from mixtape.core.registry import Operator
from mixtape.graph.ir import Node

# They treat each sample of their first input alike, and their other inputs are weights.
_LAYERS = ("FullyConnected", "Embedding", "Convolution", "Deconvolution", "Pooling", "Flatten", "LayerNorm")
# They work along the axis that this attribute names, and treat samples alike unless that is the first.
_AXES = dict.fromkeys(("SliceChannel", "_npi_split", "slice_axis", "softmax", "log_softmax", "LayerNorm"), "axis")
_AXES |= {"Concat": "dim", "_npi_concatenate": "axis"}


def is_rowwise(node: Node, varying: Sequence[int]) -> bool:
    """Tell whether a node may be able to take the steps as more samples, if these of its inputs differ by step."""
    assert node.op is not None
    if node.op.name in _LAYERS:
        return list(varying) == [0]
    if node.op.name in _AXES:
        return node.op.variadic or len(node.inputs) == 1  # a softmax's lengths are not broadcast
    return node.op.options.get("elementwise", False)


def _joined(call: Node, inputs: Sequence[Tensor], varying: Shape) -> list[Tensor] | None:
    """Give each input the steps as more samples, if that means the same for these shapes."""
    assert call.op is not None
    name, first = call.op.name, inputs[varying[0]]
    if first.ndim < (2 if name == "Embedding" else 3) or not first.numel():
        return None
    (steps, batch), rank = first.shape[:2], first.ndim - 1
    if name in _AXES and (getattr(call.op.view(call.attrs), _AXES[name]) in (None, 0, -rank) or _has_dim_too(call)):
        return None
    joined = []
    for position, x in enumerate(inputs):
        if position in varying:
            if x.ndim != first.ndim or x.shape[1] != batch:
                return None
            x = x.flatten(0, 1)
        elif name not in _LAYERS and x.ndim == rank and len(x) == batch:
            x = x.expand(steps, *x.shape).flatten(0, 1)
        elif name not in _LAYERS and (x.ndim > rank or (x.ndim == rank and len(x) != 1)):
            return None
        joined.append(x)
    return joined


def _has_dim_too(call: Node) -> bool:
    """MXNet 2.0's files give ``concatenate`` its axis under a second name."""
    return call.op is not None and call.op.name == "_npi_concatenate" and "dim" in call.attrs


def _over_steps(*inputs: Tensor, call: Call, varying: Shape) -> Sequence[Tensor]:
    def run(tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        results = run_call(call, tensors)
        return [results] if isinstance(results, Tensor) else results

    sizes = inputs[varying[0]].shape[:2]
    if joined := _joined(call, inputs, varying):
        return [result.unflatten(0, sizes) for result in run(joined)]
    columns = [x.unbind() if position in varying else [x] * sizes[0] for position, x in enumerate(inputs)]
    return [torch.stack(column) for column in zip(*map(run, zip(*columns)))]


OVER_STEPS = Operator(_over_steps, ["over_steps"], outputs=lambda attrs: len(attrs.call.outputs))
