"""Running a graph node by node, as eager code would. Every faster way must give what this gives."""

from collections.abc import Callable, Sequence
from typing import NoReturn

import torch
from torch import Tensor

from mixtape.core import amp, integers
from mixtape.core.dispatch import explain, owned, with_shadows
from mixtape.core.gradient import untaped
from mixtape.core.mode import mode, scope
from mixtape.core.registry import AnyKernel, Values
from mixtape.graph.ir import PAUSED_NOTE, TRAINING_NOTE, Entry, Graph, Node

# Takes a tensor for each of a graph's inputs, and the device for what it makes from nothing. It may give views.
Runner = Callable[[Sequence[Tensor], torch.device], list[Tensor]]


def _is_taped(tensor: Tensor) -> bool:
    return tensor.requires_grad or hasattr(tensor, "shadow")


def in_own_mode(kernel: AnyKernel, node: Node) -> AnyKernel:
    """Run a kernel under the autograd switches that its node notes."""
    training, paused = node.notes.get(TRAINING_NOTE), PAUSED_NOTE in node.notes

    def run(*inputs: Tensor | None, **attrs: object) -> Tensor | Sequence[Tensor]:
        with scope(training=mode.training if training is None else training == "True"):
            return kernel(*[untaped(x) if paused and x is not None and _is_taped(x) else x for x in inputs], **attrs)

    return run if node.has_own_mode else kernel


def as_if_eager(kernel: AnyKernel, node: Node) -> AnyKernel:
    """Have writes reach what they reach in eager code: only views share memory, and no backward pass fails."""
    if node.is_view:
        return lambda data, **attrs: kernel(data, **attrs).contiguous()
    writes = node.op is not None and node.op.writes

    def run(*inputs: Tensor | None, **attrs: object) -> Tensor | Sequence[Tensor]:
        kept = writes or not mode.recording
        handles = [untaped(x) if isinstance(x, Tensor) and not (kept or _is_taped(x)) else x for x in inputs]
        result, tensors = kernel(*handles, **attrs), [x for x in inputs if isinstance(x, Tensor)]
        return owned([result], tensors)[0] if isinstance(result, Tensor) else owned(result, tensors)

    return run


def _keywords(node: Node, device: torch.device) -> Values:
    return {**node.attrs, "device": device} if node.op is not None and node.op.takes_device else node.attrs


def call_node(
    node: Node, inputs: Sequence[Tensor], device: torch.device | None = None, kernel: AnyKernel | None = None
) -> Sequence[Tensor]:
    """Run a node's kernel, or one in its place, on a tensor for each input."""
    assert node.op is not None
    attrs = _keywords(node, device or inputs[0].device) if node.op.takes_device else node.attrs
    result = (kernel or node.op.run)(*node.op.arrange(inputs, node.attrs), **attrs)
    return [result] if isinstance(result, Tensor) else result


def evaluate(graph: Graph, inputs: Sequence[Tensor], device: torch.device) -> list[Tensor]:
    """Run a graph once, with nothing to set up."""
    values = dict(zip(map(Entry, graph.inputs), inputs))
    remaining = graph.uses.copy()
    for node in graph.schedule:
        if node.op is None:
            continue
        tensors = [values[entry] for entry in node.inputs]
        try:
            operands = amp.active.cast(node.op, node.attrs, tensors) if amp.active else tensors
            kernel = as_if_eager(in_own_mode(node.op.run, node), node)
            results = list(call_node(node, operands, device, kernel))
            if mode.recording and (node.op.converts or integers.in_use) and PAUSED_NOTE not in node.notes:
                results = with_shadows(node.op, tensors, _keywords(node, device), results)
            values.update(zip(node.outputs, results))
        except Exception as error:
            raise_explained(node, tensors, error)
        remaining.subtract(node.inputs)
        for entry in {entry for entry in node.inputs if not remaining[entry]}:
            del values[entry]
    return [values[entry] for entry in graph.outputs]


def raise_explained(node: Node, inputs: Sequence[Tensor], error: Exception) -> NoReturn:
    """Report a node's failure in the terms of the user's own node."""
    own = node.origin or node
    assert own.op is not None
    failure = explain(own.op, inputs, own.attrs, error, own.name)
    if own.site.lines:
        failure.add_note(str(own.site))
    if failure is error:
        raise error
    raise failure from error
