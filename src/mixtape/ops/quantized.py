"""Operators on quantized values, each of which is an integer array with its range. See ``kernels/int8.py``."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Literal, Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.mode import scope
from mixtape.core.registry import AnyOperator, Definer, Options, operator
from mixtape.core.rules import ShapeRule, Shapes, TypeRule, Types, like_first, same_shape
from mixtape.kernels import int8
from mixtape.kernels.int8 import NARROW, Operand, Quantized, over_own_range, reach, real, rounded, step_of
from mixtape.ops.conv import convolution
from mixtape.ops.dense import USES_BIAS, embedding, fully_connected
from mixtape.ops.join import concat
from mixtape.ops.norm import batch_norm
from mixtape.ops.numpy.shape import reshape_by_codes, transpose
from mixtape.ops.operands import contrib
from mixtape.ops.pool import pooling
from mixtape.ops.reshape import reshape
from mixtape.ops.rnn import rnn
from mixtape.ops.windows import CHANNELS_LAST, geometry

Narrow = Literal["auto", "int8", "uint8"]
OUTPUTS = "output", "min_output", "max_output"


def _narrow_type(attrs: Attrs) -> torch.dtype:
    """What ``out_type`` stands for: "auto" is ``uint8`` if the calibrated range has no negative part."""
    low = vars(attrs).get("min_calib_range")
    unsigned = attrs.out_type == "uint8" or (attrs.out_type == "auto" and low is not None and low >= 0)
    return torch.uint8 if unsigned else torch.int8


def _range(like: Tensor, low: float, high: float | None) -> tuple[Tensor, Tensor]:
    return like.new_full((1,), low, dtype=torch.float32), like.new_full((1,), high or 0, dtype=torch.float32)


def _summed(values: Tensor, *factors: Quantized) -> Quantized:
    """Give sums of products as ``int32``, in steps that are the product of the factors' steps if they fit so.

    They may not where a factor hardly varies, beside a bias or the start of its range.
    """
    first, second = (step_of(data.dtype, low, high) for data, low, high in factors)
    high = first * second * torch.iinfo(torch.int32).max
    high = high.maximum(reach(*values.detach().aminmax())) if values.numel() else high
    return rounded(values, torch.int32, -high, high)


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
_rearranging = partial(operator, outputs=OUTPUTS, types=_types(0, _INT8))
_narrowing = partial(operator, outputs=OUTPUTS, shapes=_LIKE_DATA)


def _define(name: str, **options: Unpack[Options]) -> Definer:
    options.setdefault("outputs", OUTPUTS)
    return operator(*contrib(f"quantized_{name}"), **options)


@_narrowing("_contrib_quantize", "_npx_contrib_quantize", types=_types(_narrow_type))
def quantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["int8", "uint8"] = "uint8"
) -> Quantized:
    """Round floats in a given range to 8 bits, and return them with the range that they stand for."""
    return rounded(data, getattr(torch, out_type), min_range, max_range)


def _kept_if_narrow(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return _types(0 if inputs[0] in NARROW else _narrow_type)(inputs, outputs, attrs)


@_narrowing("_contrib_quantize_v2", "_npx_contrib_quantize_v2", types=_kept_if_narrow)
def quantize_v2(
    data: Tensor,
    *,
    out_type: Narrow = "int8",
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """Round floats to 8 bits, over a calibrated range or their own. Data that has 8 bits keeps its integers.

    "auto" gives ``uint8`` from zero up if the calibrated range has no negative part, and else ``int8``.
    """
    low, high = min_calib_range, max_calib_range
    if (low is None) != (high is None):
        raise ValueError("give both min_calib_range and max_calib_range, or neither")
    if data.dtype in NARROW:
        ends = (low, high) if low is not None else (-127, 127) if data.dtype is _INT8 else (0, 255)
        return data.clone(), *_range(data, *ends)
    if not data.is_floating_point():
        raise TypeError("data must be floats, or have 8 bits already")
    dtype = _narrow_type(Attrs({"out_type": out_type, "min_calib_range": low}))
    if low is None:
        return over_own_range(data, dtype)
    return rounded(data, dtype, *_range(data, min(low, 0) if out_type == "auto" else low, high))


@_narrowing(*contrib("requantize"), extends=quantize_v2, types=_types(_narrow_type, torch.int32))
def requantize(data: Tensor, min_range: Tensor, max_range: Tensor, **attrs: object) -> Quantized:
    """Round quantized sums to 8 bits, over a calibrated range or their own."""
    return quantize_v2.dense(real(data, min_range, max_range), **attrs)


@operator("_contrib_dequantize", shapes=_LIKE_DATA, types=_types(torch.float32, _INT8))
def dequantize(
    data: Tensor, min_range: Tensor, max_range: Tensor, *, out_type: Literal["float32"] = "float32"
) -> Tensor:
    """The floats that a quantized array stands for."""
    return real(data, min_range, max_range)


@_rearranging(*contrib("quantized_act"), shapes=_LIKE_DATA)
def quantized_act(data: Tensor, min_data: Tensor, max_data: Tensor, *, act_type: Literal["relu"]) -> Quantized:
    """ReLU, in the same range."""
    if data.dtype is not torch.uint8:
        return data.clamp(min=0), min_data, max_data
    return data.clamp(min=rounded(min_data.new_zeros(()), data.dtype, min_data, max_data)[0]), min_data, max_data


@_rearranging(*contrib("quantized_flatten"), view=True)
def quantized_flatten(data: Tensor, min_data: Tensor, max_data: Tensor) -> Quantized:
    """``Flatten``, in the same range."""
    return data.reshape(len(data), -1), min_data, max_data


@_rearranging("_npx_quantized_reshape", extends=reshape_by_codes, view=True)
def quantized_reshape(data: Tensor, min_data: Tensor, max_data: Tensor, **attrs: object) -> Quantized:
    """``npx.reshape``, in the same range."""
    return reshape_by_codes.dense(data, **attrs), min_data, max_data


@_rearranging("_contrib_quantized_reshape", "quantized_reshape", extends=reshape, view=True)
def quantized_classic_reshape(data: Tensor, min_data: Tensor, max_data: Tensor, **attrs: object) -> Quantized:
    """``Reshape``, in the same range."""
    return reshape.dense(data, **attrs), min_data, max_data


@_rearranging(*contrib("quantized_transpose"), "quantized_transpose", view=True)
def quantized_transpose(data: Tensor, min_data: Tensor, max_data: Tensor, *, axes: Shape | None = None) -> Quantized:
    """``transpose``, in the same range."""
    return transpose(data, axes=axes or None), min_data, max_data


@_rearranging(*contrib("quantized_pooling"), extends=pooling, shapes=_shapes(pooling.shape_rule))
def quantized_pooling(
    data: Tensor, min_data: Tensor, max_data: Tensor, *, pool_type: Literal["max", "avg"] = "max", **attrs: object
) -> Quantized:
    """``Pooling`` of the integers, in the same range. For an average with padding, that grows to hold zero."""
    if pool_type == "max" and data.dtype in NARROW and not (attrs.get("global_pool") or attrs.get("output_size")):
        return pooling.dense(data, pool_type=pool_type, **attrs), min_data, max_data
    values = data.float() if data.dtype in NARROW else data.double()
    if data.dtype is torch.uint8 and pool_type == "avg" and any(pooling.view(attrs).pad):
        # The padding is zero, which the level 0 need not be.
        low, high = min_data.clamp(max=0), max_data.clamp(min=0)
        step = step_of(data.dtype, low, high)
        values.mul_(step_of(data.dtype, min_data, max_data) / step).add_(min_data.reshape(()) / step)
        means = pooling.dense(values, pool_type=pool_type, **attrs).sub_(low.reshape(()) / step)
        return means.nan_to_num_(0).round_().to(data.dtype), low, high
    return pooling.dense(values, pool_type=pool_type, **attrs).round_().to(data.dtype), min_data, max_data


def _concat_inputs(attrs: Attrs) -> list[str]:
    names = [f"arg{i}" for i in range(attrs.num_args)]
    return [*names, *[f"{name}_{end}" for name in names for end in ("min", "max")]]


def _concat_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    return _shapes(concat.shape_rule, attrs.num_args)(inputs, outputs, attrs)


def _concat_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    parts = inputs[: attrs.num_args]
    result = None if None in parts else _INT8 if _INT8 in parts else torch.uint8
    return [*parts, *[torch.float32] * 2 * len(parts)], [result, torch.float32, torch.float32]


@operator(
    "_contrib_quantized_concat",
    outputs=OUTPUTS,
    shapes=_concat_shapes,
    types=_concat_types,
    variadic_names=_concat_inputs,
    count=None,
    reads_values=True,
)
def quantized_concat(*data: Tensor, num_args: int, dim: int = 1) -> Quantized:
    """``Concat`` of ``num_args`` arrays, which the least and the greatest value of each follow, over all their ranges.

    The result is ``uint8`` if all are, and else ``int8``.
    """
    if num_args < 1 or len(data) != 3 * num_args:
        raise ValueError(f"{num_args} arrays with their ranges are {3 * num_args} inputs, not {len(data)}")
    parts = list(zip(data[:num_args], data[num_args::2], data[num_args + 1 :: 2]))
    dtype = torch.uint8 if all(part[0].dtype is torch.uint8 for part in parts) else _INT8
    low, high = reduce(torch.minimum, data[num_args::2]), reduce(torch.maximum, data[num_args + 1 :: 2])
    empty, low, high = rounded(low.new_zeros(0), dtype, low, high)
    grid = Operand.of(empty, low, high)[1:]
    levels = [
        part[0]
        if part[0].dtype is dtype and Operand.of(*part)[1:] == grid
        else rounded(real(*part), dtype, low, high)[0]
        for part in parts
    ]
    return torch.cat(levels, dim), low, high


@operator(
    "_contrib_quantized_batch_norm",
    outputs=OUTPUTS,
    extends=batch_norm,
    shapes=_shapes(batch_norm.shape_rule, 5),
    types=_types(_INT8, _INT8),
    aux=batch_norm.options["aux"],
)
def quantized_batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    min_data: Tensor,
    max_data: Tensor,
    *,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    output_mean_var: bool = False,
    **attrs: object,
) -> Quantized:
    """``BatchNorm`` by the moving statistics, as ``int8`` over a calibrated range or its own."""
    if output_mean_var:
        raise ValueError("output_mean_var is not possible on quantized data")
    with scope(training=False):
        values = batch_norm.dense(real(data, min_data, max_data), gamma, beta, moving_mean, moving_var, **attrs)
    return quantize_v2(values, min_calib_range=min_calib_range, max_calib_range=max_calib_range)


@operator("_contrib_quantize_asym", outputs=("output", "scale", "shift"), shapes=_LIKE_DATA, types=_types(torch.uint8))
def quantize_asym(
    data: Tensor, *, min_calib_range: float | None = None, max_calib_range: float | None = None
) -> Quantized:
    """Round ``data * scale + shift`` to ``uint8``, which then spans a calibrated range or the data's own.

    Returns it with the scale and the shift. Data that has 8 bits is only shifted, if it has a sign.
    """
    if data.dtype in NARROW:
        shift = 128 * data.dtype.is_signed
        return data.view(torch.uint8) ^ shift, *_range(data, 1, shift)
    calibration = {"min_calib_range": min_calib_range, "max_calib_range": max_calib_range}
    levels, low, high = quantize_v2.dense(data, out_type="uint8", **calibration)
    scale = (255 / (high - low)).nan_to_num(1, 1)
    return levels, scale, -low * scale


def _rnn_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    given, results = rnn.infer_shapes(inputs[:4], outputs, vars(attrs))
    return [*[*given, *[None] * 4][:4], (1,), (1,)], results


def _rnn_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [inputs[0] or torch.uint8, *[torch.float32] * 5], [torch.float32] * len(outputs)


@operator("_contrib_quantized_rnn", extends=rnn, outputs=rnn.options["outputs"], shapes=_rnn_shapes, types=_rnn_types)
def quantized_rnn(
    data: Tensor,
    parameters: Tensor,
    state: Tensor,
    state_cell: Tensor,
    data_scale: Tensor,
    data_shift: Tensor,
    *,
    quantized: bool = True,
    **attrs: object,
) -> Sequence[Tensor]:
    """An LSTM for prediction, in float32, on what ``quantize_asym`` gave. ``quantized`` is a mark that files have."""
    if attrs["mode"] != "lstm" or attrs.get("use_sequence_length"):
        raise ValueError("mode must be 'lstm', with no use_sequence_length")
    with scope(training=False):
        return rnn.dense((data - data_shift) / data_scale, parameters, state, state_cell, **attrs)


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
    is_calibrated = any(bound is not None for bound in calibration.values())
    wide = torch.float32 if is_calibrated else torch.float64
    total = real(lhs, lhs_min, lhs_max, wide) + real(rhs, rhs_min, rhs_max, wide)
    if is_calibrated:
        return quantize_v2.dense(total, out_type="auto", **calibration)
    high = reach(lhs_min, lhs_max) + reach(rhs_min, rhs_max)
    return rounded(total, torch.int32, -high, high)


def _product_type(attrs: Attrs) -> torch.dtype:
    return torch.float32 if attrs.enable_float_output else torch.int32 if attrs.min_calib_range is None else _INT8


@_define(
    "elemwise_mul",
    extends=quantized_elemwise_add,
    outputs=lambda attrs: OUTPUTS[:1] if attrs.enable_float_output else OUTPUTS,
    shapes=_PAIR,
    types=_types(_product_type, _INT8, _INT8),
)
def quantized_elemwise_mul(
    *inputs: Tensor, enable_float_output: bool = False, **calibration: float
) -> Quantized | Tensor:
    """The product: as floats if asked, as ``int8`` over a calibrated range, and otherwise as ``int32``."""
    lhs, rhs, lhs_min, lhs_max, rhs_min, rhs_max = inputs
    factors = (lhs, lhs_min, lhs_max), (rhs, rhs_min, rhs_max)
    product = real(*factors[0]) * real(*factors[1])
    if enable_float_output:
        return product
    is_calibrated = any(bound is not None for bound in calibration.values())
    return quantize_v2.dense(product, **calibration) if is_calibrated else _summed(product, *factors)


def check_weights(layer: AnyOperator, attrs: Attrs, weight: Tensor, bias: Tensor | None) -> None:
    """Refuse weights that are not those of a convolution or a dense layer with these attributes."""
    count, rest = (attrs.num_filter, attrs.kernel) if layer is convolution else (attrs.num_hidden, ())
    if weight.ndim != 2 + len(rest) or (len(weight), weight.shape[2:]) != (count, rest):
        raise ValueError(f"weight must have shape {(count, 'inputs', *rest)}, not {tuple(weight.shape)}")
    if bias is not None and bias.shape != (count,):
        raise ValueError(f"bias must have shape {(count,)}, not {tuple(bias.shape)}")


def as_filters(layer: AnyOperator, attrs: Attrs, weight: Tensor) -> tuple[Tensor, int8.Geometry]:
    """Describe a dense layer, or a convolution with its channels first, as the 8-bit kernels take it."""
    if layer is fully_connected:
        return int8.as_filters(weight)
    return weight, int8.Geometry(*geometry(attrs.kernel, attrs.stride, attrs.pad, attrs.dilate), attrs.num_group)


def stored_layer(layer: AnyOperator, attrs: Attrs, weight: Operand, bias: Tensor | None) -> int8.Layer:
    """Make a layer that multiplies by exactly these integers."""
    check_weights(layer, attrs, weight.levels, bias)
    levels, step = (weight.floats(), 1.0) if weight.offset else weight[:2]
    levels, window = as_filters(layer, attrs, levels)
    filters = int8.Filters(levels, levels.new_full(levels.shape[:1], step, dtype=torch.float32), window)
    return int8.Layer(filters, bias, vars(attrs).get("flatten"), is_exact=True)


def _in_steps(levels: Tensor, low: Tensor, high: Tensor) -> tuple[Operand, Tensor | float]:
    """Count in a value's own steps, so that sums of products are whole numbers. Returns the step too."""
    _, step, offset = Operand.of(levels, low, high)
    if not step:  # the range is one number
        return Operand(torch.ones_like(levels), 1.0), offset
    return Operand(levels, 1.0, offset / step), step_of(levels.dtype, low, high)


def _define_layer(name: str, layer: AnyOperator) -> AnyOperator:
    @_define(
        name,
        doc=f"``{layer.name}`` on 8 bits, giving ``int32``.",
        extends=layer,
        shapes=_shapes(layer.shape_rule, 3),
        types=_types(torch.int32, _INT8, _INT8, _INT8),
        uses=dict.fromkeys(("bias", "min_bias", "max_bias"), USES_BIAS["bias"]),
        reads_values=True,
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
        if last := attrs.get("layout") in CHANNELS_LAST:
            data, weight = data.movedim(-1, 1), weight.movedim(-1, 1)
        settings, factors = layer.view(attrs), ((data, min_data, max_data), (weight, min_weight, max_weight))
        check_weights(layer, settings, weight, bias)
        (left, left_step), (right, right_step) = (_in_steps(*factor) for factor in factors)
        values = stored_layer(layer, settings, right, None).floats(left).double() * (left_step * right_step)
        if bias is not None:
            values += real(bias, min_bias, max_bias, torch.float64).view(-1, *[1] * (weight.ndim - 2))
        return _summed(values.movedim(1, -1) if last else values, *factors)

    return kernel


# With the operator that each is the quantized form of.
LAYERS: dict[AnyOperator, AnyOperator] = {
    _define_layer("fully_connected", fully_connected): fully_connected,
    _define_layer("conv", convolution): convolution,
}
