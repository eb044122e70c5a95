"""Run each 2-D convolution with fixed weights prepacked, together with the addition and activation after it."""

from collections.abc import Collection
from typing import Any

from torch import Tensor

from mixtape.compile.passes.fold_batch_norm import is_channels_first_convolution
from mixtape.compile.passes.hoist_weights import fixed_nodes
from mixtape.compile.passes.matching import ADDITIONS, Call, Opaque, name_of, run_call
from mixtape.core.attributes import Floats, Shape
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels import onednn

# How far back a residual block's other branch is followed.
_LONGEST_BRANCH = 8


def _pack(
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Shape,
    pad: Shape,
    stride: Shape,
    dilate: Shape,
    num_filter: int,
    num_group: int,
    activation: str = "none",
    scalars: Floats = (),
) -> onednn.Convolution:
    if (weight.shape[:1], weight.shape[2:]) != ((num_filter,), kernel) or num_filter % num_group:
        raise ValueError("the weights do not suit the convolution")
    if bias is not None and bias.shape != (num_filter,):
        raise ValueError("the bias does not suit the convolution")
    geometry = pad or (0, 0), stride or (1, 1), dilate or (1, 1), num_group
    return onednn.Convolution(weight.contiguous(), bias, geometry, activation, scalars)


def _convolve(
    packed: Any,
    data: Tensor,
    addend: Tensor | None = None,
    *,
    call: Call,
    addition: Opaque = None,
    reuse_addend: bool = False,
) -> Tensor:
    shape = packed.result_shape(data)
    if shape and (addend is None or (addend.dtype is data.dtype and addend.shape == shape)):
        return packed(data, addend, reuse_addend)
    result = run_call(call, [data, *packed.parameters])
    return packed.activate(result if addend is None else run_call(addition, [result, addend]))


PACK = Operator(_pack, ["pack_convolution"])
CONVOLVE = Operator(_convolve, ["fused_convolution"])


def _activation(node: Node) -> dict[str, Any] | None:
    assert node.op is not None
    attrs = node.op.view(node.attrs)
    name = attrs.act_type if node.op.name in ("Activation", "LeakyReLU") else name_of(node)
    if name == "clip" and attrs.a_min <= attrs.a_max:
        return {"activation": name, "scalars": (attrs.a_min, attrs.a_max)}
    if name == "leaky":
        return {"activation": name, "scalars": (attrs.slope,)}
    return {"activation": name} if name in ("relu", "sigmoid", "tanh") else None


def fuse_convolution(graph: Graph, weights: Collection[Node]) -> Graph:
    """Grow each convolution over the addition and the activation that alone read its result."""
    if not weights or not graph.calls("Convolution"):
        return graph
    fixed = fixed_nodes(graph, weights)

    def is_open(old: Entry, new: Entry) -> bool:
        """Whether the value is a convolution that nothing else reads, with no activation yet."""
        return new.node.op is CONVOLVE and graph.uses[old] == 1 and "activation" not in new.node.inputs[0].node.attrs

    def fuse(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or node in fixed:
            return None
        if is_channels_first_convolution(node):
            attrs = node.op.view(node.attrs)
            if len(attrs.kernel) != 2 or any(entry.node not in fixed for entry in node.inputs[1:]):
                return None
            if node.inputs[0] in graph.volatile:
                return None  # fusing runs it later
            settings = {name: getattr(attrs, name) for name in PACK.required_attributes}
            packed = Entry(Node(PACK, node.name, inputs[1:], settings))
            return Node(CONVOLVE, node.name, [packed, inputs[0]], {"call": node}).outputs
        if name_of(node) in ADDITIONS:
            for own, other in ((0, 1), (1, 0)):
                convolution = inputs[own].node
                if is_open(node.inputs[own], inputs[own]) and len(convolution.inputs) == 2:
                    settings = {**convolution.attrs, "addition": node}
                    return Node(CONVOLVE, convolution.name, [*convolution.inputs, inputs[other]], settings).outputs
        elif len(inputs) == 1 and is_open(node.inputs[0], inputs[0]) and (activation := _activation(node)):
            convolution = inputs[0].node
            pack = convolution.inputs[0].node
            activated = Entry(Node(PACK, pack.name, pack.inputs, {**pack.attrs, **activation}))
            return convolution.with_inputs([activated, *convolution.inputs[1:]]).outputs
        return None

    return _reuse_addends(graph.rewrite(fuse))


def _reuse_addends(graph: Graph) -> Graph:
    """Let a convolution add into its addend, where that is a convolution's result that is never read again.

    That holds if every other reader is a convolution that this one depends on, as in a residual block.
    """
    readers: dict[Entry, list[Node]] = {}
    for node in graph.nodes:
        for entry in node.inputs:
            readers.setdefault(entry, []).append(node)

    def is_dead_after(addend: Entry, node: Node) -> bool:
        if addend.node.op is not CONVOLVE or addend in graph.outputs or node.inputs[1] == addend:
            return False
        branch = [node]
        while len(branch) <= _LONGEST_BRANCH and branch[-1].inputs[1].node.op is CONVOLVE:
            branch.append(branch[-1].inputs[1].node)
        return all(reader in branch for reader in readers[addend])

    def mark(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is CONVOLVE and len(inputs) == 3 and is_dead_after(node.inputs[2], node):
            return Node(CONVOLVE, node.name, inputs, {**node.attrs, "reuse_addend": True}).outputs
        return None

    return graph.rewrite(mark)
