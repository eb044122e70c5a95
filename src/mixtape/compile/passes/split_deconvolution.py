"""Run a thin transposed convolution as a plain one, with filters for each phase of the stride, and a shuffle.

The last layers of a generator have a few channels and many pixels, where PyTorch's kernel takes ten times as long.
"""

from collections.abc import Collection

from torch import Tensor
from torch.nn import functional

from mixtape.compile.passes.choose_layout import MIN_FILTERS
from mixtape.compile.passes.hoist_weights import fixed_nodes
from mixtape.compile.passes.matching import are_float32
from mixtape.core.attributes import Shape
from mixtape.core.registry import AnyOperator, Operator
from mixtape.graph.infer import with_types
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.conv import convolution, deconvolution
from mixtape.ops.windows import geometry


def _phase_filters(weight: Tensor, *, taps: Shape, stride: Shape) -> Tensor:
    (rows, columns), (down, across) = taps, stride
    whole = functional.pad(weight, (0, columns * across - weight.shape[3], 0, rows * down - weight.shape[2]))
    phases = whole.reshape(*weight.shape[:2], rows, down, columns, across).flip(2, 4)
    return phases.permute(3, 5, 1, 0, 2, 4).flatten(0, 2).contiguous()


def _interleave(phases: Tensor, *, stride: Shape, before: Shape, after: Shape) -> Tensor:
    pixels = phases.unflatten(1, (*stride, -1)).permute(0, 4, 1, 5, 2, 3).flatten(3, 4).flatten(1, 2)
    return pixels[:, before[0] : -after[0] or None, before[1] : -after[1] or None].permute(0, 3, 1, 2)


PHASE_FILTERS = Operator(_phase_filters, ["phase_filters"])
PHASE_BIAS = Operator(lambda bias, like: bias.expand(len(like) // len(bias), -1).flatten(), ["phase_bias"])
INTERLEAVE = Operator(_interleave, ["interleave_phases"], view=True, per_sample=True)


def split_deconvolution(graph: Graph, weights: Collection[Node]) -> Graph:
    """Rewrite each 2-D ``Deconvolution`` with fixed weights and fewer filters than fill a vector."""
    if not weights or not graph.calls(deconvolution):
        return graph
    fixed = fixed_nodes(graph, weights)

    def split(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.kind is not deconvolution or not are_float32([*node.inputs, *node.outputs]) or graph.meets_writes(node):
            return None
        attrs = node.settings
        is_plain = len(attrs.kernel) == 2 and attrs.layout in (None, "NCHW") and not any(attrs.target_shape)
        is_thin = attrs.num_group == 1 and attrs.num_filter < MIN_FILTERS and set(attrs.dilate) <= {1}
        if not (is_plain and is_thin) or any(entry.node not in fixed for entry in node.inputs[1:]):
            return None
        stride, before, _ = geometry(attrs.kernel, attrs.stride, attrs.pad, attrs.dilate)
        taps = tuple(-(-size // step) for size, step in zip(attrs.kernel, stride))
        axes = zip(taps, stride, attrs.kernel, before, (*attrs.adj, *attrs.adj, 0, 0))
        after = tuple(count * step - size + margin - extra for count, step, size, margin, extra in axes)
        if min(after) < 0:
            return None

        def made(op: AnyOperator, *operands: Entry, **settings: object) -> Entry:
            return Entry(with_types(node.stand_in(op, operands, **settings)))

        filters = made(PHASE_FILTERS, inputs[1], taps=taps, stride=stride)
        layer = [inputs[0], filters, *[made(PHASE_BIAS, bias, filters) for bias in inputs[2:]]]
        window = {"kernel": taps, "pad": tuple(count - 1 for count in taps), "no_bias": attrs.no_bias}
        phases = made(convolution, *layer, num_filter=attrs.num_filter * stride[0] * stride[1], **window)
        result = node.stand_in(INTERLEAVE, [phases], stride=stride, before=before, after=after)
        result.types = node.types
        return result.outputs

    return graph.rewrite(split)
