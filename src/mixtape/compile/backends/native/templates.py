"""An operator's instructions for one set of attributes and layouts: recorded once, and used for every such node."""

from collections.abc import Sequence
from math import prod

import torch
from torch import Tensor

from mixtape.compile.backends.native.instructions import Buffer, Call, Host, Layout, Ref, Steps, Unlowerable
from mixtape.compile.backends.native.recorder import Recorder
from mixtape.core.gradient import differentiate
from mixtape.graph.evaluate import call_node, in_own_mode
from mixtape.graph.ir import Node

_MOST_COPIED = 2**23  # elements of a result of PyTorch's, which has to be copied into its place
# For each of a template's buffers, the real one, and the offset in it.
Binding = dict[Buffer, tuple[Buffer, int]]


def bound(ref: Ref, binding: Binding, scope: Steps | None) -> Ref:
    """Find the real view for one of a template's. A buffer that is met for the first time is made."""
    buffer, offset, layout = ref
    if buffer not in binding:
        binding[buffer] = (Buffer(buffer.size, scope) if buffer.content is None else buffer), 0
    real, start = binding[buffer]
    return Ref(real, start + offset, layout)


def instantiated(calls: Sequence[Call], binding: Binding, scope: Steps | None, owner: str) -> list[Call]:
    """Copy a template's calls onto real buffers."""
    return [
        Call(call.kernel, [bound(ref, binding, scope) for ref in call.operands], call.adds, owner) for call in calls
    ]


class Gradient:
    """The calls that find the inputs' gradients, given some of the outputs' in these layouts."""

    def __init__(self, template: "Template", layouts: Sequence[Layout | None]) -> None:
        recorder = template.recorder
        given = [layout and recorder.given(layout) for layout in layouts]
        self.heads = [each and each[1] for each in given]
        pairs = [(result, each[0]) for result, each in zip(template.results, given) if each]
        with recorder.recording() as self.calls:
            found = differentiate([x for x, _ in pairs], [x for _, x in pairs], template.tensors, retain_graph=True)
        if any(grad is not None and grad.is_sparse for grad in found):
            raise Unlowerable("its gradient is sparse")
        self.results = [None if grad is None else recorder.ref(grad) for grad in found]


class Template:
    """The calls of a node's forward pass, from ``inputs`` to ``outputs``, and of its backward passes."""

    def __init__(
        self, node: Node, layouts: Sequence[Layout], wanted: Sequence[bool], examples: Sequence[Tensor]
    ) -> None:
        assert node.op is not None
        self.recorder = Recorder()
        given = [self.recorder.given(layout, example) for layout, example in zip(layouts, examples)]
        self.tensors = [tensor.requires_grad_(want) for (tensor, _), want in zip(given, wanted)]
        self.inputs = [buffer for _, buffer in given]
        with torch.enable_grad(), self.recorder.recording() as self.calls:
            self.results = call_node(node, self.tensors, torch.device("cpu"), in_own_mode(node.op.dense, node))
        if not all(isinstance(x, Tensor) and not x.is_sparse and x.numel() for x in self.results):
            raise Unlowerable("it has an empty or sparse result")
        if any(
            prod(ref.layout.shape) > _MOST_COPIED
            for call in self.calls
            if type(call.kernel) is Host and not call.kernel.draws
            for ref in call.written
        ):
            raise Unlowerable("it is large")
        self.outputs = list(map(self.recorder.ref, self.results))
        self.differentiable = [result.requires_grad for result in self.results]
        written = {ref.buffer for call in self.calls for ref in call.written}
        self.written = [position for position, buffer in enumerate(self.inputs) if buffer in written]
        # The gradient of a plain view is the same view of its source's gradient, and so takes no call at all.
        is_plain = not self.calls and node.has("view") and node.op.dense is node.op.kernel
        self.is_view = is_plain and all(
            ref.buffer is self.inputs[0] and not ref.layout.overlaps for ref in self.outputs
        )
        self._gradients: dict[tuple[Layout | None, ...], Gradient] = {}

    def gradient(self, layouts: tuple[Layout | None, ...]) -> Gradient:
        """Return the backward pass for gradients of these layouts. None stands for an output that has none."""
        if layouts not in self._gradients:
            self._gradients[layouts] = Gradient(self, layouts)
        return self._gradients[layouts]
