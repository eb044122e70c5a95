"""Products of ``int8`` matrices with one scale each. A prepared weight keeps its layout here, unlike MXNet's."""

from functools import partial
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, fixed_type, like_first
from mixtape.ops.dense import USES_BIAS, fully_connected
from mixtape.ops.operands import contrib

_preparation = partial(operator, shapes=like_first, types=fixed_type(torch.int8))
_USES = USES_BIAS | {"scaling": lambda attrs: attrs.out_type == "float32"}


def _to_int8(data: Tensor, maxabs: Tensor) -> Tensor:
    return (data * (127 / maxabs.reshape(()))).nan_to_num(0).round().clamp(-127, 127).to(torch.int8)


@operator(*contrib("intgemm_maxabsolute"))
def intgemm_maxabsolute(data: Tensor) -> Tensor:
    """The largest magnitude."""
    return data.abs().amax().reshape(1)


@_preparation(*contrib("intgemm_prepare_data"))
def intgemm_prepare_data(data: Tensor, maxabs: Tensor) -> Tensor:
    """Round to ``int8``, with ``maxabs`` becoming 127."""
    return _to_int8(data, maxabs)


@_preparation(*contrib("intgemm_prepare_weight"), uses={"maxabs": lambda attrs: not attrs.already_quantized}, view=True)
def intgemm_prepare_weight(weight: Tensor, maxabs: Tensor | None = None, *, already_quantized: bool = False) -> Tensor:
    """Make a weight for ``intgemm_fully_connected``, of floats or of what ``intgemm_prepare_data`` gave.

    Args:
        maxabs: The magnitude that becomes 127.
        already_quantized: Whether the weight is ``int8`` already.
    """
    if (weight.dtype is torch.int8) != already_quantized:
        raise TypeError("weight must be int8 with already_quantized, and floats without it")
    return weight if maxabs is None else _to_int8(weight, maxabs)


@operator(*contrib("intgemm_take_weight"), types=fixed_type(torch.int8))
def intgemm_take_weight(weight: Tensor, indices: Tensor) -> Tensor:
    """Keep some of a prepared weight's output units.

    Args:
        indices: The units to keep.
    """
    return weight.index_select(0, indices.long())


def _shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    given, results = fully_connected.infer_shapes(inputs[:2], outputs, vars(attrs))
    return [*given[:2], *[(1,)] * (attrs.out_type == "float32"), *given[2:]] if given else [], results


def _types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    result = getattr(torch, attrs.out_type)
    return [inputs[0] or torch.float32, torch.int8, *[dtype or result for dtype in inputs[2:]]], [result]


@operator(*contrib("intgemm_fully_connected"), shapes=_shapes, types=_types, uses=_USES, extends=fully_connected)
def intgemm_fully_connected(
    data: Tensor,
    weight: Tensor,
    scaling: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    out_type: Literal["float32", "int32"] = "float32",
    **attrs: object,
) -> Tensor:
    """``data @ weight.T * scaling + bias``. Float data is first rounded to ``int8`` by its own largest magnitude.

    Args:
        out_type: The result's element type.
    """
    if data.is_floating_point():
        if scaling is None:
            raise TypeError("an int32 result needs int8 data")
        maxabs = data.abs().amax()
        data, scaling = _to_int8(data, maxabs), scaling * maxabs / 127
    result = fully_connected.dense(data.double(), weight.double(), **attrs)
    result = result if scaling is None else result * scaling.reshape(())
    return (result if bias is None else result + bias).to(getattr(torch, out_type))
