"""Give each quantized layer weights that are rounded and packed once, and spare it the work that nothing reads."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from mixtape.compile.passes.hoist_weights import fixed_nodes
from mixtape.compile.passes.matching import Call, Opaque
from mixtape.core.attributes import Shape
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels import int8
from mixtape.kernels.int8 import Operand, Quantized
from mixtape.ops import fused
from mixtape.ops.quantized import LAYERS, OUTPUTS, dequantize, quantize_v2, requantize, stored_layer
from mixtape.ops.windows import CHANNELS_LAST, geometry

_FUSED = fused.fused_convolution, fused.fused_fully_connected
INT8_LAYERS = *_FUSED, *LAYERS
Readers = dict[Node, list[tuple[Node | None, int]]]  # each with the position at which it reads; None is the caller


def _roles(node: Node) -> Sequence[str]:
    assert node.op is not None
    return node.op.input_names(node.attrs, len(node.inputs))


def _pack(*weights: Tensor, call: Call, stride: Shape | None = None, high: float | None = None) -> int8.Layer:
    given = dict(zip([role for role in _roles(call) if fused.is_weight(role)], weights))
    if call.op in LAYERS:
        weight = Operand.of(given["weight"], given["min_weight"], given["max_weight"])
        bias = int8.real(given["bias"], given["min_bias"], given["max_bias"]) if "bias" in given else None
        layer = stored_layer(LAYERS[call.op], call.settings, weight, bias)
    else:
        layer = fused.fused_layer(call.settings, given, stride)
    return layer if high is None else replace(layer, dtype=torch.int8, high=high)


def _run(
    layer: Opaque[int8.Layer], *values: Tensor, gives_range: bool, addend_stride: Shape = (), reuse_addend: bool = False
) -> Tensor | Quantized:
    addend = values[3:]
    if addend and addend_stride:
        steps = addend_stride[max(len(addend_stride) - addend[0].ndim, 0) :]
        steps = (1,) * (addend[0].ndim - len(steps)) + steps
        addend = addend[0][tuple(slice(None, None, step) for step in steps)], *addend[1:]
    return layer(values[:3], addend, reuse_addend)


PACK = Operator(_pack, ["pack_int8"], count=None)
RUN = Operator(_run, ["int8_layer"], outputs=lambda attrs: OUTPUTS if attrs.gives_range else OUTPUTS[:1], count=None)


def _window(node: Node) -> tuple[Shape, Shape, Shape]:
    """The kernel, the stride and the padding of a fused convolution."""
    attrs = fused.Chain.of(node.subgraphs[0]).layer.settings
    return attrs.kernel, *geometry(attrs.kernel, attrs.stride, attrs.pad, ())[:2]


def _unread_strides(graph: Graph, readers: Readers) -> dict[Node, Shape]:
    """Find the convolutions of whose results only every n-th pixel is read, with those steps.

    That is so before each strided stage of the first ResNets, where it saves three quarters of two layers. The range
    must be calibrated, since the unread pixels would otherwise have a part in it.
    """
    steps: dict[Node, Shape] = {}

    def wanted_by(reader: Node | None, position: int) -> Shape | None:
        if reader is None or reader.op is not fused.fused_convolution or not _is_settled(reader):
            return None
        (kernel, stride, pad), role = _window(reader), _roles(reader)[position]
        own = steps.get(reader, (1,) * len(kernel))
        is_pointwise = max(kernel) == 1 and not any(pad) and fused.operand_roles(reader.settings).count("data") == 1
        return tuple(m * n for m, n in zip(stride, own)) if is_pointwise and role.startswith("data") else None

    for node in reversed(graph.schedule):
        if node.op is fused.fused_convolution and _is_settled(node) and len(node.outputs) > 1:
            wanted = {wanted_by(*reader) for reader in readers[node]}
            if len(wanted) == 1 and (step := wanted.pop()) and max(step) > 1 and len(step) == len(_window(node)[0]):
                steps[node] = step
    return steps


def _is_settled(node: Node) -> bool:
    """Tell whether a layer's result has a type and a range that its values have no part in."""
    return node.op in _FUSED and fused.result_type(node.settings) is not torch.int32 and not node.has_own_mode


def pack_int8(graph: Graph, weights: Collection[Node]) -> Graph:
    """Split each layer into the packing of its weights, which can be hoisted, and a call of the 8-bit kernels.

    A layer that gives ``int32`` is done together with the operator that alone rounds or dequantizes that.
    """
    if not graph.calls(*INT8_LAYERS):
        return graph
    readers: Readers = defaultdict(list)
    for reader, entries in ((None, graph.outputs), *[(node, node.inputs) for node in graph.nodes]):
        for position, entry in enumerate(entries):
            readers[entry.node].append((reader, position))
    steps = _unread_strides(graph, readers)
    operands: dict[Node, dict[str, Entry]] = {}

    def call(layer: Node, high: float | None = None) -> list[Entry]:
        given, running = operands[layer], {}
        packing: dict[str, object] = {"high": high}
        if layer.op in LAYERS:
            values = [given[role] for role in ("data", "min_data", "max_data")]
        else:
            values = [given[role] for role in fused.operand_roles(layer.settings)]
        if layer.op is fused.fused_convolution:
            stride = _window(layer)[1]
            own, done = (steps.get(node, (1,) * len(stride)) for node in (layer, layer.inputs[0].node))
            packing["stride"] = tuple(s * m // n for s, m, n in zip(stride, own, done))
            running = {"addend_stride": own} if layer in steps else {}
        own_weights = [entry for role, entry in given.items() if fused.is_weight(role)]
        packed = Entry(layer.stand_in(PACK, own_weights, call=layer, **packing))
        gives_range = high is not None or (_is_settled(layer) and len(layer.outputs) > 1)
        result = layer.stand_in(RUN, [packed, *values], gives_range=gives_range, **running)
        result.types = [None] * len(result.outputs) if layer in steps else ()
        return result.outputs

    def split(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.kind in INT8_LAYERS and vars(node.settings).get("layout") not in CHANNELS_LAST:
            operands[node] = dict(zip(_roles(node), inputs))
            return call(node) if _is_settled(node) else None
        layer = node.inputs[0].node if node.kind in (requantize, dequantize) else None
        if layer not in operands or layer is None or _is_settled(layer) or list(node.inputs) != layer.outputs:
            return None
        if any(reader is not node for reader, _ in readers[layer]):
            return None
        if node.kind is dequantize:
            return call(layer)
        attrs = node.settings
        if attrs.out_type == "int8" and None not in (attrs.min_calib_range, attrs.max_calib_range):
            return call(layer, max(abs(attrs.min_calib_range), abs(attrs.max_calib_range)))
        return node.stand_in(quantize_v2, call(layer), **node.attrs).outputs

    return _reuse_addends(graph.rewrite(split), weights)


def _reuse_addends(graph: Graph, weights: Collection[Node]) -> Graph:
    """Let a layer add into its addend, where that is a fresh result that only layers read, and this one last."""
    fixed, remaining = fixed_nodes(graph, weights), graph.uses.copy()

    def mark(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is not RUN:
            return None
        remaining.subtract(node.inputs)
        addend = node.inputs[4] if len(node.inputs) > 4 else None
        if addend is None or addend.node.op is not RUN or addend.node in fixed or addend == node.inputs[1]:
            return None
        return None if remaining[addend] else node.with_inputs(inputs, reuse_addend=True).outputs

    return graph.rewrite(mark)
