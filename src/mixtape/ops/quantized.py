"""Integer arithmetic for models that were quantized elsewhere. It gives the integers' results, not their speed.

A quantized value is an integer array with its range, as two arrays of one float. ``uint8`` spreads over the whole
range, and signed types are centred on zero.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import AnyOperator, Definer, Options, operator
from mixtape.core.rules import ShapeRule, Shapes, TypeRule, Types, like_first, same_shape
from mixtape.ops.conv import convolution
from mixtape.ops.dense import USES_BIAS, embedding, fully_connected
from mixtape.ops.numpy.shape import reshape_by_codes, transpose
from mixtape.ops.operands import contrib
from mixtape.ops.pool import pooling

Quantized = tuple[Tensor, Tensor, Tensor]
Narrow = Literal["auto", "int8", "uint8"]
_OUTPUTS = "output", "min_output", "max_output"


def _step(dtype: torch.dtype, low: Tensor, high: Tensor) -> Tensor:
    """The real distance between two neighbouring integers."""
    if dtype not in (torch.uint8, torch.int8, torch.int32):
        raise TypeError(f"a quantized array is uint8, int8 or int32, not {str(dtype).removeprefix('torch.')}")
    extent = high - low if dtype is torch.uint8 else torch.maximum(low.abs(), high.abs())
    return extent.double().reshape(()) / torch.iinfo(dtype).max


def _real(data: Tensor, low: Tensor, high: Tensor) -> Tensor:
    values = data.double() * _step(data.dtype, low, high)
    return values + low.reshape(()) if data.dtype is torch.uint8 else values


def _quantized(values: Tensor, dtype: torch.dtype, low: Tensor, high: Tensor) -> Quantized:
    step, top = _step(dtype, low, high), torch.iinfo(dtype).max
    if dtype is not torch.uint8:
        high = torch.maximum(low.abs(), high.abs())
        low = -high
    levels = ((values.double() - (low.reshape(()) if dtype is torch.uint8 else 0)) / step).nan_to_num(0)
    levels = (levels.sign() * (levels.abs() + 0.5).floor()).clamp(0 if dtype is torch.uint8 else -top, top)
    return levels.to(dtype), low.float().reshape(1), high.float().reshape(1)


def _narrow_type(attrs: Attrs) -> torch.dtype:
    """What ``out_type`` stands for: "auto" is ``uint8`` if the calibrated range has no negative part."""
    low = vars(attrs).get("min_calib_range")
    unsigned = attrs.out_type == "uint8" or (attrs.out_type == "auto" and low is not None and low >= 0)
    return torch.uint8 if unsigned else torch.int8


def _summed(values: Tensor, *factors: Quantized) -> Quantized:
    """Give sums of products as ``int32``, in steps that are the product of the factors' steps."""
    first, second = (_step(data.dtype, low, high) for data, low, high in factors)
    high = first * second * torch.iinfo(torch.int32).max
    return _quantized(values, torch.int32, -high, high)


def _shapes(rule: ShapeRule | None, arrays: int = 1) -> ShapeRule:
    """The first ``arrays`` inputs, less an absent bias, follow the float operator's rule; the rest are ranges."""

    def shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
        count = arrays - bool(vars(attrs).get("no_bias"))
        given, results = rule(inputs[:count], outputs[:1], attrs) if rule else ([], [])
        padded = [*given, *[None] * count][:count]
        return padded + [(1,)] * (len(inputs) - count), [*(results or [None]), (1,), (1,)][: len(outputs)]

    return shapes


def _types(result: torch.dtype | int | Callable[[Attrs], torch.dtype], *arrays: torch.dtype) -> TypeRule:
    """``arrays`` are the first inputs' usual types. The result's is fixed, an input's by position, or by attributes."""

    def types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
        usual = [*arrays[: len(arrays) - bool(vars(attrs).get("no_bias"))], *[torch.float32] * len(inputs)]
        settled = [given or default for given, default in zip(inputs, usual)]
        first = settled[result] if isinstance(result, int) else result(attrs) if callable(result) else result
        return settled, [first, torch.float32, torch.float32][: len(outputs)]

    return types


_INT8 = torch.int8
_LIKE_DATA = _shapes(like_first)
_PAIR = _shapes(same_shape, 2)
_rearranging = partial(operator, outputs=_OUTPUTS, types=_types(0, _INT8))
_narrowing = partial(operator, outputs=_OUTPUTS, shapes=_LIKE_DATA)


def _define(name: str, **options: Unpack[Options]) -> Definer:
    options.setdefault("outputs", _OUTPUTS)
    return operator(*contrib(f"quantized_{name}"), **options)


@_narrowing("_contrib_quantize", "_npx_contrib_quantize", types=_types(_narrow_type))
def quantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["int8", "uint8"] = "uint8"
) -> Quantized:
    """Round floats in a given range to 8 bits, and return them with the range that they stand for."""
    return _quantized(data, getattr(torch, out_type), min_range, max_range)


@_narrowing("_contrib_quantize_v2", "_npx_contrib_quantize_v2", types=_types(_narrow_type))
def quantize_v2(
    data: Tensor,
    *,
    out_type: Narrow = "int8",
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """Round floats to 8 bits, over a calibrated range or their own."""
    if not data.is_floating_point():
        raise TypeError("data must be floats")
    low, high = min_calib_range, max_calib_range
    if (low is None) != (high is None):
        raise ValueError("give both min_calib_range and max_calib_range, or neither")
    bounds = (data.min(), data.max()) if low is None else data.new_tensor([low, high])
    return _quantized(data, _narrow_type(Attrs({"out_type": out_type, "min_calib_range": low})), *bounds)


@_narrowing(*contrib("requantize"), extends=quantize_v2, types=_types(_narrow_type, torch.int32))
def requantize(data: Tensor, min_range: Tensor, max_range: Tensor, **attrs: object) -> Quantized:
    """Round quantized sums to 8 bits, over a calibrated range or their own."""
    return quantize_v2.dense(_real(data, min_range, max_range), **attrs)


@operator("_contrib_dequantize", shapes=_LIKE_DATA, types=_types(torch.float32, _INT8))
def dequantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["float32"] = "float32"
) -> Tensor:
    """The floats that a quantized array stands for."""
    return _real(data, min_range, max_range).float()


@_rearranging(*contrib("quantized_act"), shapes=_LIKE_DATA)
def quantized_act(data: Tensor, min_data: Tensor, max_data: Tensor, *, act_type: Literal["relu"]) -> Quantized:
    """ReLU, in the same range."""
    return _quantized(_real(data, min_data, max_data).relu(), data.dtype, min_data, max_data)[0], min_data, max_data


@_rearranging(*contrib("quantized_flatten"), view=True)
def quantized_flatten(data: Tensor, min_data: Tensor, max_data: Tensor) -> Quantized:
    """``Flatten``, in the same range."""
    return data.reshape(len(data), -1), min_data, max_data


@_rearranging("_npx_quantized_reshape", extends=reshape_by_codes, view=True)
def quantized_reshape(data: Tensor, min_data: Tensor, max_data: Tensor, **attrs: object) -> Quantized:
    """``npx.reshape``, in the same range."""
    return reshape_by_codes.dense(data, **attrs), min_data, max_data


@_rearranging(*contrib("quantized_transpose"), "quantized_transpose", view=True)
def quantized_transpose(data: Tensor, min_data: Tensor, max_data: Tensor, *, axes: Shape | None = None) -> Quantized:
    """``transpose``, in the same range."""
    return transpose(data, axes=axes or None), min_data, max_data


@_rearranging(*contrib("quantized_pooling"), extends=pooling, shapes=_shapes(pooling.shape_rule))
def quantized_pooling(
    data: Tensor, min_data: Tensor, max_data: Tensor, *, pool_type: Literal["max", "avg"] = "max", **attrs: object
) -> Quantized:
    """``Pooling`` of the integers, in the same range."""
    return pooling.dense(data.double(), pool_type=pool_type, **attrs).round().to(data.dtype), min_data, max_data


@_define("embedding", extends=embedding, shapes=_shapes(embedding.shape_rule, 2), types=_types(1, torch.float32, _INT8))
def quantized_embedding(
    data: Tensor, weight: Tensor, min_weight: Tensor, max_weight: Tensor, *, dtype: str = "float32", **attrs: object
) -> Quantized:
    """Rows of a quantized table, in its range. ``dtype`` and ``sparse_grad`` describe the table that it came from."""
    return embedding.dense(data, weight.detach(), **attrs), min_weight, max_weight


def _sum_type(attrs: Attrs) -> torch.dtype:
    return torch.int32 if attrs.min_calib_range is None else torch.uint8 if attrs.min_calib_range >= 0 else _INT8


@_define("elemwise_add", extends=quantize_v2, omits=["out_type"], shapes=_PAIR, types=_types(_sum_type, _INT8, _INT8))
def quantized_elemwise_add(
    lhs: Tensor, rhs: Tensor, lhs_min: Tensor, lhs_max: Tensor, rhs_min: Tensor, rhs_max: Tensor, **calibration: float
) -> Quantized:
    """The sum: in 8 bits over a calibrated range, and otherwise as ``int32`` over any that it could have."""
    total = _real(lhs, lhs_min, lhs_max) + _real(rhs, rhs_min, rhs_max)
    if any(bound is not None for bound in calibration.values()):
        return quantize_v2.dense(total, out_type="auto", **calibration)
    high = torch.maximum(lhs_min.abs(), lhs_max.abs()) + torch.maximum(rhs_min.abs(), rhs_max.abs())
    return _quantized(total, torch.int32, -high, high)


def _product_type(attrs: Attrs) -> torch.dtype:
    return torch.float32 if attrs.enable_float_output else torch.int32 if attrs.min_calib_range is None else _INT8


@_define(
    "elemwise_mul",
    extends=quantized_elemwise_add,
    outputs=lambda attrs: _OUTPUTS[:1] if attrs.enable_float_output else _OUTPUTS,
    shapes=_PAIR,
    types=_types(_product_type, _INT8, _INT8),
)
def quantized_elemwise_mul(
    *inputs: Tensor, enable_float_output: bool = False, **calibration: float
) -> Quantized | Tensor:
    """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``."""
    lhs, rhs, lhs_min, lhs_max, rhs_min, rhs_max = inputs
    factors = (lhs, lhs_min, lhs_max), (rhs, rhs_min, rhs_max)
    product = _real(*factors[0]) * _real(*factors[1])
    if enable_float_output:
        return product.float()
    is_calibrated = any(bound is not None for bound in calibration.values())
    return quantize_v2.dense(product, **calibration) if is_calibrated else _summed(product, *factors)


def _define_layer(name: str, layer: AnyOperator) -> None:
    @_define(
        name,
        doc=f"``{layer.name}`` on 8 bits, giving ``int32``.",
        extends=layer,
        shapes=_shapes(layer.shape_rule, 3),
        types=_types(torch.int32, _INT8, _INT8, _INT8),
        uses=dict.fromkeys(("bias", "min_bias", "max_bias"), USES_BIAS["bias"]),
    )
    def kernel(
        data: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        min_data: Tensor,
        max_data: Tensor,
        min_weight: Tensor,
        max_weight: Tensor,
        min_bias: Tensor,
        max_bias: Tensor,
        **attrs: object,
    ) -> Quantized:
        factors = (data, min_data, max_data), (weight, min_weight, max_weight)
        offset = None if bias is None else _real(bias, min_bias, max_bias)
        return _summed(layer(_real(*factors[0]), _real(*factors[1]), offset, **attrs), *factors)


_define_layer("fully_connected", fully_connected)
_define_layer("conv", convolution)
