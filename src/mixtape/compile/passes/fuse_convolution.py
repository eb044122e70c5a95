"""Run each 2-D convolution with fixed weights prepacked, together with the addition and activation after it."""

from collections.abc import Collection

from torch import Tensor

from mixtape.compile.passes.hoist_weights import fixed_nodes
from mixtape.compile.passes.matching import Call, Opaque, are_float32, is_channels_first_convolution, run_call
from mixtape.core.attributes import Floats, Shape
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels import onednn
from mixtape.ops.activation import leaky_relu
from mixtape.ops.binary import add
from mixtape.ops.conv import convolution
from mixtape.ops.unary import clip, relu, sigmoid, tanh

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
    packed: onednn.Convolution,
    data: Tensor,
    addend: Tensor | None = None,
    *,
    call: Call,
    addition: Opaque[Node | None] = None,
    reuse_addend: bool = False,
) -> Tensor:
    shape = packed.result_shape(data)
    if shape and (addend is None or (addend.dtype is data.dtype and addend.shape == shape)):
        return packed(data, addend, reuse_addend)
    result = run_call(call, [data, *packed.parameters])
    return packed.activate(result if addend is None or addition is None else run_call(addition, [result, addend]))


PACK = Operator(_pack, ["pack_convolution"])
CONVOLVE = Operator(_convolve, ["fused_convolution"])


_PLAIN_ACTIVATIONS = {relu: "relu", sigmoid: "sigmoid", tanh: "tanh"}


def _activation(node: Node) -> dict[str, object] | None:
    attrs = node.settings
    if node.kind is clip and attrs.a_min <= attrs.a_max:
        return {"activation": "clip", "scalars": (attrs.a_min, attrs.a_max)}
    if node.kind is leaky_relu and attrs.act_type == "leaky":
        return {"activation": "leaky", "scalars": (attrs.slope,)}
    return {"activation": _PLAIN_ACTIVATIONS[node.kind]} if node.kind in _PLAIN_ACTIVATIONS else None


def fuse_convolution(graph: Graph, weights: Collection[Node]) -> Graph:
    """Grow each convolution over the addition and the activation that alone read its result."""
    if not weights or not graph.calls(convolution):
        return graph
    fixed = fixed_nodes(graph, weights)

    def is_open(old: Entry, new: Entry) -> bool:
        """Whether the value is a convolution that nothing else reads, with no activation yet."""
        return new.node.op is CONVOLVE and graph.uses[old] == 1 and "activation" not in new.node.inputs[0].node.attrs

    def fuse(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None or node in fixed:
            return None
        if is_channels_first_convolution(node):
            attrs = node.settings
            if len(attrs.kernel) != 2 or any(entry.node not in fixed for entry in node.inputs[1:]):
                return None
            if node.inputs[0] in graph.volatile or not are_float32(node.inputs[1:]):  # fusing runs it later
                return None
            settings = {name: getattr(attrs, name) for name in PACK.required_attributes}
            packed = Entry(node.stand_in(PACK, inputs[1:], **settings))
            return node.stand_in(CONVOLVE, [packed, inputs[0]], call=node).outputs
        if node.kind is add:
            for own, other in ((0, 1), (1, 0)):
                layer = inputs[own].node
                if is_open(node.inputs[own], inputs[own]) and len(layer.inputs) == 2:
                    return layer.stand_in(
                        CONVOLVE, [*layer.inputs, inputs[other]], **layer.attrs, addition=node
                    ).outputs
        elif len(inputs) == 1 and is_open(node.inputs[0], inputs[0]) and (activation := _activation(node)):
            layer = inputs[0].node
            pack = layer.inputs[0].node
            return layer.with_inputs([Entry(pack.with_inputs(pack.inputs, **activation)), *layer.inputs[1:]]).outputs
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
            return node.with_inputs(inputs, reuse_addend=True).outputs
        return None

    return graph.rewrite(mark)
