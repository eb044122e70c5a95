"""Caffe2's operators as ONNX's. The net runs once beside the translation, which gives every rank and type."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from caffe2._ops import DEFINITIONS
from caffe2._runtime import protos
from mixtape.core.rules import ValueType
from mixtape.export.onnx.builder import Builder, Unsupported, Value, op, product, where
from mixtape.export.onnx.elementwise import absolute, sqrt
from mixtape.export.onnx.model import serialize
from mixtape.export.onnx.writer import finish
from mixtape_cli.model import Inputs

# Gets the arguments (as the net has them under ``unparsed``) and the inputs. Its results are cast as needed.
Translator = Callable[..., Value | Sequence[Value]]
_SAME, _CAFFE = 2, 3  # kinds of legacy_pad


def arguments(operator: Any) -> dict[str, Any]:
    """Parse an operator's arguments, and add the defaults."""
    definition = DEFINITIONS[operator.type]
    supplied = {"device": protos.CPU, "outputs": len(operator.output), "generator": None, "in_place": False}
    defaults = {name: each.default for name, each in inspect.signature(definition.kernel).parameters.items()}
    return defaults | definition.parse(protos.arguments(operator), supplied, inherited=operator.is_gradient_op)


def _ordered(layer: Translator, weights: int = 0) -> Translator:
    """Let a layer written for NCHW take NHWC too, in the data and that many weights."""

    def translator(a: Any, *inputs: Value) -> Any:
        if (a.window.order if hasattr(a, "window") else a.order) == "NCHW":
            return layer(a, *inputs)
        ndim = inputs[0].ndim

        def moved(x: Value) -> Value:
            example = (x.example[0], x.example[-1], *x.example[1:-1])
            return replace(x.move(-1, 1, ndim), type=ValueType.of(x.dtype, example, None))

        result: Any = layer(a, *map(moved, inputs[: 1 + weights]), *inputs[1 + weights :])
        return result.move(1, -1, ndim)

    return translator


def _window(window: Any, x: Value, kernel: Sequence[int] = ()) -> dict[str, Any]:
    """Describe a window in terms that hold for any size of the input."""
    at = window._replace(legacy_pad=0).over(x.example[2:], tuple(kernel))
    common = {"kernel_shape": at.kernel, "strides": at.stride}
    if window.legacy_pad == _SAME:
        return common | {"auto_pad": "SAME_UPPER"}
    if window.legacy_pad == _CAFFE and not kernel:
        return common | {"pads": at.pads[: x.ndim - 2] * 2, "ceil_mode": 1}
    if window.legacy_pad == _CAFFE:
        raise Unsupported("legacy_pad=3")
    return common | {"pads": at.pads}


def _dilations(a: Any, x: Value) -> Sequence[int]:
    if a.window.legacy_pad == _SAME and set(a.window.dilation) != {1}:
        raise Unsupported("both dilation and legacy_pad=2")
    return a.window.dilation * ((x.ndim - 2) // len(a.window.dilation))


def _conv(a: Any, x: Value, weight: Value, *bias: Value) -> Value:
    return op(
        "Conv", x, weight, *bias, group=a.group, dilations=_dilations(a, x), **_window(a.window, x, weight.example[2:])
    )


def _conv_transpose(a: Any, x: Value, weight: Value, *bias: Value) -> Value:
    at = a.window._replace(legacy_pad=0).over(x.example[2:], weight.example[2:])
    settings = {"strides": at.stride, "pads": at.pads, "dilations": at.dilation, "output_padding": at.adj}
    return op("ConvTranspose", x, weight, *bias, group=a.group, **settings)


def _pool(kind: str, a: Any, x: Value) -> Value:
    if a.global_pooling:
        return op(f"Global{kind}", x)
    whole = getattr(a, "count_include_pad", False)
    if whole and a.window.legacy_pad == _CAFFE:
        raise Unsupported("both count_include_pad and legacy_pad=3")
    return op(kind, x, count_include_pad=1 if whole else None, **_window(a.window, x))


def _pad_image(a: Any, x: Value) -> Value:
    dims = x.ndim - 2
    pads = a.window.over(x.example[2:], (1,) * dims).pads
    return op("Pad", x, [0, 0, *pads[:dims], 0, 0, *pads[dims:]], a.value, mode=a.mode)


def _resize_nearest(a: Any, x: Value, scales: Value | None = None) -> Value:
    factors = _known(scales) if scales else [a.height_scale, a.width_scale]
    how = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    return op("Resize", x, None, x.builder.constant(torch.tensor([1.0, 1.0, *factors])), **how)


def _channel_shuffle(a: Any, x: Value) -> Value:
    return op("Reshape", x, [0, a.group, x.example[1] // a.group, -1]).permute(0, 2, 1, 3).reshape_as(x)


def _per_channel(vector: Value, x: Value) -> Value:
    return vector.reshape(-1, *[1] * (x.ndim - 2))


def _spatial_bn(a: Any, *inputs: Value) -> Value:
    if not a.is_test:
        raise Unsupported("is_test=0")
    return op("BatchNormalization", *inputs, epsilon=a.epsilon)


def _dropout(a: Any, x: Value) -> Value:
    if a.ratio and not a.is_test:
        raise Unsupported("is_test=0")
    return x


def _standardized(x: Value, epsilon: float) -> Value:
    centred = x - x.reduce("Mean", [-1])
    return centred / sqrt((centred * centred).reduce("Mean", [-1]) + epsilon)


def _group_norm(a: Any, x: Value, scale: Value, bias: Value) -> Value:
    result = _standardized(op("Reshape", x, [0, a.group, -1]), a.epsilon).reshape_as(x)
    return result * _per_channel(scale, x) + _per_channel(bias, x)


def _layer_norm(a: Any, x: Value, *affine: Value) -> Value:
    rows = _standardized(_matrix(x, a.axis), a.epsilon)
    return (rows * affine[0].reshape(-1) + affine[1].reshape(-1) if affine else rows).reshape_as(x)


def _matrix(x: Value, axis: int) -> Value:
    return x if x.ndim == 2 and axis == 1 else op("Flatten", x, axis=axis)


def _fc(a: Any, x: Value, weight: Value, bias: Value, transposed: bool = False) -> Value:
    result = op("Gemm", _matrix(x, a.axis), _matrix(weight, a.axis_w), bias.reshape(-1), transB=int(not transposed))
    return result if a.axis == 1 else result.reshape(*x.sizes()[: a.axis], math.prod(bias.example))


def _mat_mul(a: Any, x: Value, y: Value, like: Value | None = None) -> Value:
    result = op("Gemm", _matrix(x, a.axis_a), _matrix(y, a.axis_b), transA=int(a.trans_a), transB=int(a.trans_b))
    return result.reshape_as(like) if like else result


def _batch_mat_mul(a: Any, x: Value, y: Value) -> Value:
    sides = [z.move(-1, -2, z.ndim) if turned and z.ndim > 1 else z for z, turned in ((x, a.trans_a), (y, a.trans_b))]
    return op("MatMul", *sides).unsqueeze(*[0] * (x.ndim == y.ndim == 1))


def _binary(kind: str, a: Any, x: Value, y: Value) -> Value:
    """The legacy broadcast starts at an axis, and takes a tensor of one element as a number."""
    if a.unparsed.get("broadcast"):
        axis = (
            a.unparsed.get("order", "NCHW").index(a.unparsed["axis_str"])
            if a.unparsed.get("axis_str")
            else a.unparsed.get("axis", -1)
        )
        y = (
            y.reshape()
            if y.ndim + max(axis, 0) > x.ndim
            else y
            if axis < 0
            else y.unsqueeze(*range(y.ndim, x.ndim - axis))
        )
    return op(kind, x, y)


def _known(x: Value) -> Any:
    if x.tensor is None:
        raise Unsupported("settings that are computed from the input")
    return x.tensor.tolist()


def _axis(a: Any) -> int:
    return a.axis if a.axis is not None else 1 if a.order == "NCHW" else 3


def _concat(a: Any, *parts: Value) -> Value:
    return op("Concat", *[x.unsqueeze(_axis(a)) if a.add_axis else x for x in parts], axis=_axis(a))


def _split(a: Any, x: Value, sizes: Value | None = None) -> list[Value]:
    lengths = sizes.to(torch.int64) if sizes else a.split or None
    count = None if lengths else a.outputs
    parts = x.builder.many("Split", [x, lengths], [x.dtype] * a.outputs, axis=_axis(a), num_outputs=count)
    return [part.squeeze(_axis(a)) if a.add_axis else part for part in parts]


def _slice(a: Any, x: Value, *bounds: Value) -> Value:
    """A negative bound counts from one past the end."""
    starts, ends = map(_known, bounds) if bounds else (a.starts, a.ends)
    for axis, (start, end) in enumerate(zip(starts, ends)):
        x = x.cut(axis, start if start >= 0 else start + 1 or 2**62, end if end >= 0 else end + 1 or None)
    return x


def _reshape(a: Any, x: Value, sizes: Value | None = None) -> list[Value]:
    if 0 in x.example:
        raise Unsupported("an empty input")
    return [op("Reshape", x, sizes.to(torch.int64) if sizes else a.shape), op("Shape", x)]


def _tile(a: Any, x: Value, *given: Value) -> Value:
    tiles, axis = [int(torch.tensor(_known(each))) for each in given] + [a.tiles, a.axis][len(given) :]
    return op("Tile", x, [tiles if other == axis % x.ndim else 1 for other in range(x.ndim)])


def _reduce_end(kind: str, back: bool, a: Any, x: Value, lengths: Value | None = None) -> Value:
    if lengths:
        raise Unsupported("lengths")
    return x.reduce(kind, range(x.ndim - a.num_reduce_dim, x.ndim) if back else range(a.num_reduce_dim), False)


def _top_k(a: Any, x: Value, given: Value | None = None) -> list[Value]:
    count = int(torch.tensor(_known(given))) if given else a.k
    if count > x.example[a.axis]:
        raise Unsupported("a k that exceeds the axis")
    return x.builder.many("TopK", [x, [count]], [x.dtype, torch.int64], axis=a.axis)


def _gather(a: Any, x: Value, indices: Value, axis: int) -> Value:
    if a.match_outer and axis:
        return op("GatherND", x, indices.to(torch.int64).unsqueeze(-1), batch_dims=axis)
    return op("Gather", x, indices, axis=axis)


def _bags(mean: bool, table: Value, indices: Value, lengths: Value, weights: Value | None = None) -> Value:
    """Each bag is the difference of two running sums, which are in float64 so that nothing cancels."""
    builder, tail = table.builder, range(1, table.ndim)
    rows = op("Gather", table, indices).to(torch.float64)
    rows = rows * weights.to(torch.float64).unsqueeze(*tail) if weights else rows
    zero, lengths = builder.number(0, torch.int64), lengths.to(torch.int64)
    totals = op("CumSum", op("Pad", rows, [1, *[0] * (2 * table.ndim - 1)]), zero)
    ends = op("CumSum", lengths, zero)
    sums = op("Gather", totals, ends) - op("Gather", totals, ends - lengths)
    return sums / op("Max", lengths, 1).to(torch.float64).unsqueeze(*tail) if mean else sums


def _from_bgra(a: Any, image: Value, mean: Value) -> Value:
    x = (image.cut(-1, 0, 3).to(torch.float32) - mean.reshape(3)).permute(0, 3, 1, 2)
    return x + op("RandomNormalLike", x, scale=a.noise_std) if a.noise_std else x


def _to_bgra(a: Any, x: Value, mean: Value) -> Value:
    return op("Pad", op("Clip", x.permute(0, 2, 3, 1) + mean.reshape(3), 0, 255), [0] * 7 + [1], 255)


def _plain(kind: str, *names: str) -> Translator:
    return lambda a, *inputs: op(kind, *inputs, **{name: getattr(a, name) for name in names})


def _with_dims(name: str) -> str:
    return f"{name} {name}1D {name}2D {name}3D"


_ALIKE = """Abs Acos Asin Atan Ceil Cos Cosh Erf Exp Floor IsNaN Log Max Mean Min Mish Not Reciprocal Relu Sigmoid Sign
Sin Sinh Softplus Softsign Sqrt Sum Tan Tanh"""
_COMPARISONS = {"EQ": "Equal", "LT": "Less", "LE": "LessOrEqual", "GT": "Greater", "GE": "GreaterOrEqual"}
_TABLE: dict[str, Translator] = {
    **{name: _plain(name) for name in _ALIKE.split()},
    **{name: _plain(name, "alpha") for name in ("Elu", "LeakyRelu", "ThresholdedRelu")},
    **{name: partial(_binary, name) for name in ("Add", "Sub", "Mul", "Div", "And", "Or", "Xor")},
    **{name: partial(_binary, kind) for name, kind in _COMPARISONS.items()},
    **{_with_dims(name): _ordered(partial(_pool, name)) for name in ("MaxPool", "AveragePool")},
    **{
        f"Reduce{kind}": lambda a, x, kind=kind: x.reduce(kind, a.axes or range(x.ndim), a.keepdims)
        for kind in ("Sum", "Mean", "Max", "Min", "L1", "L2")
    },
    **{
        f"Reduce{end}{kind}": partial(_reduce_end, kind, end == "Back")
        for end in ("Front", "Back")
        for kind in ("Sum", "Mean", "Max")
    },
    "Alias Cast Copy CopyCPUToGPU CopyGPUToCPU CopyFromCPUInput EnsureCPUOutput EnsureDense FloatToHalf HalfToFloat "
    "StopGradient": lambda a, x: x,
    "NE": lambda a, x, y: ~_binary("Equal", a, x, y),
    "Pow": lambda a, x, y=None: _binary("Pow", a, x, y) if y else op("Pow", x, a.exponent),
    "Negative": _plain("Neg"),
    "Sqr": lambda a, x: x * x,
    "Rsqrt": lambda a, x: 1 / sqrt(x),
    "Swish": lambda a, x: x * op("Sigmoid", x),
    "Scale": lambda a, x: x * a.scale if x.dtype.is_floating_point else x.to(torch.float32) * a.scale,
    "Gelu": lambda a, x: op("Gelu", x, approximate="tanh" if a.fast_gelu else "none"),
    "Selu": lambda a, x: op("Selu", x, alpha=a.alpha, gamma=a.scale),
    "HardSigmoid": _plain("HardSigmoid", "alpha", "beta"),
    "Clip": lambda a, x: op("Clip", x, a.min, a.max),
    "ReluN": lambda a, x: op("Clip", x, 0, a.n),
    "ReplaceNaN": lambda a, x: where(op("IsNaN", x), a.value, x),
    "WeightedSum": lambda a, *xs: reduce(Value.__add__, [x * w.reshape() for x, w in zip(xs[::2], xs[1::2])]),
    "PRelu": _ordered(lambda a, x, slope: op("PRelu", x, _per_channel(slope, x))),
    "Softmax": lambda a, x: op("Softmax", _matrix(x, a.axis), axis=1).reshape_as(x),
    "Dropout": _dropout,
    _with_dims("Conv"): _ordered(_conv, 1),
    "ConvRelu": _ordered(lambda a, *inputs: op("Relu", _conv(a, *inputs)), 1),
    "ConvTranspose": _ordered(_conv_transpose, 1),
    "PadImage": _ordered(_pad_image),
    "ResizeNearest": _ordered(_resize_nearest),
    "ChannelShuffle": _ordered(_channel_shuffle),
    "SpatialBN": _ordered(_spatial_bn),
    "InstanceNorm": _ordered(_plain("InstanceNormalization", "epsilon")),
    "GroupNorm": _ordered(_group_norm),
    "LayerNorm": _layer_norm,
    "AffineChannel": _ordered(lambda a, x, scale, bias: x * _per_channel(scale, x) + _per_channel(bias, x)),
    "LRN": _ordered(_plain("LRN", "size", "alpha", "beta", "bias")),
    "Normalize": lambda a, x: x / op("Max", x.reduce("L2", [a.axis]), 1e-12),
    "NormalizeL1": lambda a, x: x / op("Max", absolute(x).reduce("Sum", [a.axis]), 1e-12),
    "FC": _fc,
    "FCTransposed": partial(_fc, transposed=True),
    "MatMul": _mat_mul,
    "BatchMatMul": _batch_mat_mul,
    "ElementwiseLinear": lambda a, x, weight, bias: (_matrix(x, a.axis) * weight + bias).reshape_as(x),
    "DotProduct": lambda a, x, y: op("Flatten", x * y, axis=min(x.ndim, 1)).reduce("Sum", [1], False),
    "ArgMax": lambda a, x: op("ArgMax", x, axis=a.axis, keepdims=int(a.keepdims)),
    "ArgMin": lambda a, x: op("ArgMin", x, axis=a.axis, keepdims=int(a.keepdims)),
    "TopK": _top_k,
    "Reshape": _reshape,
    "Shape": lambda a, x: x.builder.vector([x.size(axis) for axis in a.axes or range(x.ndim)]),
    "ResizeLike": lambda a, x, like: x.reshape_as(like),
    "Flatten": lambda a, x: _matrix(x, a.axis),
    "FlattenToVec": lambda a, x: x.reshape(-1),
    "MergeDim": lambda a, x: x.reshape(product(x.sizes()[:2]), *x.sizes()[2:]),
    "PrependDim": lambda a, x: x.reshape(a.dim_size, -1, *x.sizes()[1:]),
    "ExpandDims": lambda a, x: x.unsqueeze(*sorted(set(a.dims))),
    "Squeeze": lambda a, x: x.squeeze(*set(a.dims)),
    "Transpose": lambda a, x: x.permute(*a.axes or reversed(range(x.ndim))),
    "NCHW2NHWC": lambda a, x: x.move(1, -1, x.ndim),
    "NHWC2NCHW": lambda a, x: x.move(-1, 1, x.ndim),
    "Concat DepthConcat": _concat,
    "Split DepthSplit": _split,
    "Slice": _slice,
    "Tile": _tile,
    "Gather": lambda a, x, indices: _gather(a, x, indices, a.axis % x.ndim),
    "BatchGather": lambda a, x, indices: _gather(a, x, indices, 1),
    "SparseLengthsSum": lambda a, *inputs: _bags(False, *inputs),
    "SparseLengthsMean": lambda a, *inputs: _bags(True, *inputs),
    "SparseLengthsWeightedSum": lambda a, table, weights, indices, lengths: _bags(
        False, table, indices, lengths, weights
    ),
    "PackedInt8BGRANHWCToNCHWCStylizerPreprocess": _from_bgra,
    "BRGNCHWCToPackedInt8BGRAStylizerDeprocess": _to_bgra,
}
TRANSLATORS = {name: translator for names, translator in _TABLE.items() for name in names.split()}


def _is_constant(operator: Any, sources: Sequence[Value | None]) -> bool:
    definition = DEFINITIONS[operator.type]
    repeats = not (definition.binds or definition.updates or definition.takes("generator"))
    return repeats and all(x is not None and x.tensor is not None for x in sources)


def encode(
    operators: Sequence[Any],
    inputs: Inputs,
    weights: Mapping[str, Tensor],
    outputs: Sequence[str],
    run: Callable[[Any], list[Any]],
) -> bytes:
    """Write operators as an ONNX model. ``run`` runs each in its turn on an example, and returns the results."""
    builder = Builder()
    values = {
        name: builder.value(
            name, ValueType(dtype, tuple(-1 if axis in free else n for axis, n in enumerate(shape)), shape)
        )
        for name, (shape, dtype, free) in inputs.items()
    }
    builder.body.inputs = list(values.values())
    names = [builder.fresh(name) for name in outputs]
    values |= {name: builder.constant(tensor, name) for name, tensor in weights.items()}
    refused: dict[str, list[str]] = {}
    for number, operator in enumerate(operators):
        kind, builder.stem = operator.type, operator.output[0]
        sources: list[Any] = [values.get(name) for name in operator.input]
        for name in operator.output:
            values.pop(name, None)
        try:
            if _is_constant(operator, sources):
                for name, result in zip(operator.output, run(operator)):
                    if not isinstance(result, Tensor):
                        raise Unsupported("a result that is no tensor of numbers")
                    values[name] = builder.constant(result.clone(), name)
            elif kind not in TRANSLATORS:
                raise Unsupported("Python code" if kind.startswith("Python") else "")
            elif not refused:  # after a refusal, nothing more can run
                examples = run(operator)
                made = TRANSLATORS[kind](
                    SimpleNamespace(**arguments(operator), unparsed=protos.arguments(operator)), *sources
                )
                for name, value, x in zip(operator.output, [made] if isinstance(made, Value) else made, examples):
                    known = ValueType.of(x.dtype, tuple(x.shape), None)
                    values[name] = replace(value.to(x.dtype), type=known)
                _check_extra_outputs(operator, values, operators[number + 1 :], outputs)
        except Unsupported as part:
            refused.setdefault(f"{kind} with {part}" if str(part) else kind, []).append(builder.stem)
    return serialize(finish(builder, names, [] if refused else [values[name] for name in outputs], refused))


def _check_extra_outputs(
    operator: Any, values: Mapping[str, Value], later: Sequence[Any], outputs: Sequence[str]
) -> None:
    """Masks and saved statistics serve the gradient, and are not written."""
    for name in operator.output:
        if name not in values:
            user = next((each for each in later if name in each.input or name in each.output), None)
            if name in (user.input if user else outputs):
                raise Unsupported(f"a use of its output {name!r}")
