"""Take the gradient of ``pick(log_softmax(scores), labels)`` in one buffer, without the one-hot array between them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.compile.passes.matching import Call, run_call
from mixtape.core.gradient import Backward, attach, is_recorded, recomputed
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.index import pick
from mixtape.ops.softmax import log_softmax

# Below this many scores, a gradient written in Python costs more than it saves.
MIN_SCORES = 100_000


def _picked_log_softmax(scores: Tensor, labels: Tensor, *, call: Call, softmax: Call) -> Tensor:
    def plain(scores: Tensor, *unused: Tensor) -> Tensor:
        return run_call(call, [run_call(softmax, [scores]), labels])

    on_last_axis = {call.attrs.get("axis", -1), softmax.attrs.get("axis", -1)} <= {-1, scores.ndim - 1}
    is_native = is_recorded()  # where a chain of elementwise steps is one pass, and no array of logarithms is made
    if not (scores.requires_grad and on_last_axis and (is_native or scores.numel() >= MIN_SCORES)):
        return plain(scores)
    if is_native:
        top = scores.detach().amax(-1, keepdim=True)
        total = (scores.detach() - top).exp().sum(-1, keepdim=True).log()
        picked = run_call(call, [scores.detach(), labels.detach()])
        picked = picked - top.reshape(picked.shape) - total.reshape(picked.shape)
    else:
        picked = run_call(call, [scores.detach().log_softmax(-1), labels.detach()])
    # The same call on the classes' numbers finds what it picked, however it clips or wraps the labels.
    classes = torch.arange(scores.shape[-1], device=scores.device).expand_as(scores)
    chosen = run_call(call, [classes, labels.detach()]).reshape(*scores.shape[:-1], 1)

    def gradient(backward: Backward) -> Sequence[Tensor | None]:
        if torch.is_grad_enabled():
            return recomputed(plain, backward)
        head = backward.grads[0].reshape(chosen.shape)
        given = backward.inputs[0]
        shares = (given - top - total).exp() * -head if is_native else given.softmax(-1).mul_(-head)
        return [shares.scatter_add_(-1, chosen, head)]

    return attach([picked], [scores], gradient)[0]


PICKED_LOG_SOFTMAX = Operator(_picked_log_softmax, ["picked_log_softmax"])


def fuse_cross_entropy(graph: Graph) -> Graph:
    """Join each plain ``log_softmax`` with the ``pick`` that alone reads it."""

    def fuse(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.kind is not pick or inputs[0].node.kind is not log_softmax or graph.uses[node.inputs[0]] != 1:
            return None
        softmax = inputs[0].node
        if any(softmax.attrs.get(name) for name in ("dtype", "use_length")) or graph.meets_writes(node.inputs[0].node):
            return None
        if softmax.attrs.get("temperature") not in (None, 1):
            return None
        return node.stand_in(PICKED_LOG_SOFTMAX, [softmax.inputs[0], inputs[1]], call=node, softmax=softmax).outputs

    return graph.rewrite(fuse) if graph.calls(log_softmax) else graph
