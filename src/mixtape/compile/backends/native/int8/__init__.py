"""Quantized layers, and the rounding and pooling around them, as x86 code.

PyTorch has oneDNN plan its 8-bit kernel anew for every call, which takes a fifth of a network's time. These kernels
read their sizes from memory, so a process compiles only a few. They run from a graph's first call, and so it always
rounds alike. ``code`` writes them, and ``calls`` lays out their operands.
"""

from dataclasses import replace

import torch
from torch import Tensor

from mixtape.compile.backends.native import is_on
from mixtape.compile.backends.native.int8 import calls
from mixtape.compile.backends.native.int8.code import instructions
from mixtape.compile.passes.matching import Call, Opaque
from mixtape.compile.passes.pack_int8 import PACK
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels.int8 import Layer, Quantized
from mixtape.ops.quantized import OUTPUTS, quantize_v2, quantized_pooling


def _pack(*weights: Tensor, call: Call) -> Layer:
    layer: Layer = PACK.dense(*weights, **call.attrs)
    return replace(layer, filters=calls.NativeFilters.instead_of(layer.filters))


def _round(data: Tensor, *, call: Call, model: Opaque[Quantized]) -> Quantized:
    levels = calls.rounded(data, model)
    return quantize_v2.dense(data, **call.attrs) if levels is None else (levels, *model[1:])


def _pool(data: Tensor, low: Tensor, high: Tensor, *, call: Call, window: Opaque[calls.Window]) -> Quantized:
    levels = calls.pooled(data, window)
    return quantized_pooling.dense(data, low, high, **call.attrs) if levels is None else (levels, low, high)


_PACK = Operator(_pack, ["pack_native_int8"], count=None)
_ROUND = Operator(_round, ["native_quantize"], outputs=OUTPUTS)
_POOL = Operator(_pool, ["native_int8_pooling"], outputs=OUTPUTS)


def use_native_int8(graph: Graph) -> Graph:
    """Give a graph whose quantized layers are packed the kernels of this package, where the processor has them."""
    if not (graph.calls(PACK) and is_on() and instructions()):
        return graph

    def replaced(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        attrs = node.settings
        if node.op is PACK:
            return node.stand_in(_PACK, inputs, call=node).outputs
        if node.kind is quantize_v2 and None not in (attrs.min_calib_range, attrs.max_calib_range):
            model = quantize_v2.dense(torch.zeros(0), **node.attrs)
            return node.stand_in(_ROUND, inputs, call=node, model=model).outputs
        if node.kind is quantized_pooling and (window := calls.Window.of(attrs)):
            return node.stand_in(_POOL, inputs, call=node, window=window).outputs
        return None

    return graph.rewrite(replaced)
