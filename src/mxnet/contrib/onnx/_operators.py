"""ONNX's operators as symbols. A setting is an attribute in older opsets, and a constant input in newer ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from mixtape.core.attributes import Shape
from mixtape.system.extras import require
from mxnet import symbol
from mxnet.symbol.symbol import Symbol

sym: Any = symbol  # whose functions are generated
_REQUIRED = object()


class Refused(Exception):
    """A node cannot be imported. The message says which part."""


class Site:
    """The node being imported, among the values so far. An attribute that nothing reads stays in ``attrs``."""

    def __init__(
        self, opset: int, constants: dict[str, np.ndarray], values: dict[str, Symbol], shapes: Mapping[str, Shape]
    ) -> None:
        self.opset, self.constants, self._values, self._shapes = opset, constants, values, shapes

    def enter(self, inputs: Sequence[str], outputs: Sequence[str], attrs: dict[str, object]) -> None:
        self.inputs, self.outputs, self.attrs = inputs, outputs, attrs
        attrs.pop("consumed_inputs", None)  # a hint about memory

    def symbol(self, name: str) -> Symbol:
        if name not in self._values:
            constant = self.constants[name]
            self._values[name] = sym.var(name, shape=constant.shape or (1,), dtype=constant.dtype)
        return self._values[name]

    def __getitem__(self, position: int) -> Symbol:
        return self.symbol(self.inputs[position])

    def has(self, position: int) -> bool:
        return position < len(self.inputs) and bool(self.inputs[position])

    def all(self) -> list[Symbol]:
        return [self.symbol(name) for name in self.inputs if name]

    def shape(self, position: int = 0) -> Shape:
        """Return an input's shape, with 0 for a free dimension."""
        name = self.inputs[position]
        if name not in self.constants and name not in self._shapes:
            raise Refused("an input whose number of dimensions is unknown")
        return self.constants[name].shape if name in self.constants else self._shapes[name]

    def ndim(self, position: int = 0) -> int:
        return len(self.shape(position))

    def get(self, name: str, default: object = _REQUIRED, position: int | None = None) -> Any:
        """Read a setting, from an attribute or from the input at ``position``."""
        if position is not None and self.has(position):
            if self.inputs[position] not in self.constants:
                raise Refused(f"{name} computed when the model runs")
            return self.constants[self.inputs[position]].tolist()
        if default is _REQUIRED and name not in self.attrs:
            raise ValueError(f"the node that makes {self.outputs[0]} lacks {name}")
        return self.attrs.pop(name, default)

    def only(self, **allowed: object) -> None:
        """Refuse any other value of these attributes."""
        for name, value in allowed.items():
            if (given := self.get(name, value)) != value:
                raise Refused(f"{name}={given!r}")


def _constant(a: Site) -> np.ndarray:
    name = next(iter(a.attrs))
    return np.asarray(a.get(name), np.float32 if "float" in name else None)


def _binary(name: str, a: Site) -> Symbol:
    left, right = a.all()
    a.get("broadcast", 0)
    if (axis := a.get("axis", None)) is not None:
        right = sym.reshape(right, (-2, *[1] * (a.ndim() - a.ndim(1) - axis)))
    return getattr(sym, f"broadcast_{name}")(left, right)


def _pads(a: Site, kernel: Shape, stride: Shape, dilate: Shape) -> tuple[Shape, Shape]:
    mode, dims = a.get("auto_pad", "NOTSET"), len(kernel)
    pads = a.get("pads", [0] * 2 * dims)
    if not mode.startswith("SAME"):
        return tuple(pads[:dims]), tuple(pads[dims:])
    sizes = a.shape()[2:]
    if any(step > 1 and not size for size, step in zip(sizes, stride)):
        raise Refused(f"{mode} and a stride over a free dimension")
    total = [max((k - 1) * d + 1 - (n % s or s), 0) for n, k, s, d in zip(sizes, kernel, stride, dilate)]
    halves = tuple(each // 2 for each in total), tuple(each - each // 2 for each in total)
    return halves if mode == "SAME_UPPER" else (halves[1], halves[0])


def _padded(x: Symbol, before: Shape, after: Shape, value: float = 0, mode: str = "constant") -> Symbol:
    """Pad the axes after the channels. The operator wants two or three of them."""
    if len(before) == 1:
        return sym.squeeze(_padded(sym.expand_dims(x, 3), (*before, 0), (*after, 0), value, mode), 3)
    widths = [0, 0, 0, 0, *[side for pair in zip(before, after) for side in pair]]
    return sym.pad(x, mode=mode, pad_width=widths, constant_value=value)


def _geometry(a: Site, kernel: Shape) -> tuple[Shape, Shape, Shape]:
    ones = (1,) * len(kernel)
    return tuple(a.get("kernel_shape", kernel)), tuple(a.get("strides", ones)), tuple(a.get("dilations", ones))


def _conv(a: Site) -> Symbol:
    kernel, stride, dilate = _geometry(a, a.shape(1)[2:])
    (x, *weights), (before, after) = a.all(), _pads(a, kernel, stride, dilate)
    x, pad = (x, before) if before == after else (_padded(x, before, after), ())
    settings = {"num_filter": a.shape(1)[0], "num_group": a.get("group", 1), "no_bias": not a.has(2)}
    return sym.Convolution(x, *weights, kernel=kernel, stride=stride, dilate=dilate, pad=pad, **settings)


def _conv_transpose(a: Site) -> Symbol:
    a.only(auto_pad="NOTSET")
    kernel, stride, dilate = _geometry(a, a.shape(1)[2:])
    (before, after), group = _pads(a, kernel, stride, dilate), a.get("group", 1)
    settings = {"num_filter": a.shape(1)[1] * group, "num_group": group, "no_bias": not a.has(2)}
    settings |= {"adj": a.get("output_padding", ()), "pad": before if before == after else ()}
    y = sym.Deconvolution(*a.all(), kernel=kernel, stride=stride, dilate=dilate, **settings)
    return y if before == after else sym.slice(y, (None, None, *before), (None, None, *[-n or None for n in after]))


def _pool(kind: str, a: Site) -> Symbol:
    kernel, stride, dilate = _geometry(a, tuple(a.get("kernel_shape")))
    a.only(storage_order=0)
    if set(dilate) != {1}:
        raise Refused("dilations")
    (before, after), whole = _pads(a, kernel, stride, dilate), bool(a.get("count_include_pad", 0))
    if a.get("ceil_mode", 0):
        if whole and any(before + after):
            raise Refused("both ceil_mode and count_include_pad")
        # A last window may stick out, if it starts before the padding.
        after, whole = tuple(min(n + step - 1, width - 1) for n, step, width in zip(after, stride, kernel)), False
    pool = partial(sym.Pooling, kernel=kernel, stride=stride, pool_type=kind)
    if before == after:
        return pool(a[0], pad=before, count_include_pad=whole)
    result = pool(_padded(a[0], before, after, -math.inf if kind == "max" else 0))
    return result if kind == "max" or whole else result / pool(_padded(sym.ones_like(a[0]), before, after))


def _batch_norm(a: Site) -> Symbol:
    a.only(spatial=1, training_mode=0)
    a.get("is_test", 1)
    return sym.BatchNorm(*a.all(), eps=a.get("epsilon", 1e-5), momentum=a.get("momentum", 0.9), fix_gamma=False)


def _layer_norm(a: Site) -> Symbol:
    a.only(stash_type=1)
    if a.get("axis", -1) % a.ndim() != a.ndim() - 1:
        raise Refused("several axes")
    return sym.LayerNorm(a[0], a[1], a[2] if a.has(2) else sym.zeros_like(a[1]), eps=a.get("epsilon", 1e-5))


def _flatten(x: Symbol, axis: int, ndim: int) -> Symbol:
    for _ in range(axis % ndim - 1 if axis < ndim else axis - 1):
        x = sym.reshape(x, (-3, -2))
    return sym.reshape(x, (0, -1) if axis not in (0, -ndim) else (1, -1))


def _gemm(a: Site) -> Symbol:
    a.get("broadcast", 0)
    alpha, beta, left, right = a.get("alpha", 1), a.get("beta", 1), a.get("transA", 0), a.get("transB", 0)
    x = a[0] if a.ndim() == 2 else sym.flatten(a[0])  # the first exporters relied on this
    if (alpha, beta, left, right) == (1, 1, 0, 1) and a.has(2) and a.shape(2) == a.shape(1)[:1]:
        return sym.FullyConnected(x, a[1], a[2], num_hidden=a.shape(1)[0])
    result = sym.dot(x, a[1], transpose_a=bool(left), transpose_b=bool(right)) * alpha
    return sym.broadcast_add(result, a[2] * beta) if a.has(2) else result


def _softmax(function: Callable[..., Symbol], a: Site) -> Symbol:
    if a.opset >= 13:
        return function(a[0], axis=a.get("axis", -1))
    return sym.reshape_like(function(_flatten(a[0], a.get("axis", 1), a.ndim())), a[0])


def _reduce(function: Callable[..., Symbol], a: Site) -> Symbol:
    axes, keepdims, skips = a.get("axes", (), 1), bool(a.get("keepdims", 1)), a.get("noop_with_empty_axes", 0)
    if skips and not axes:
        raise Refused("no axes")
    return function(a[0], axis=tuple(axes) or None, keepdims=keepdims)


def _search(function: Callable[..., Symbol], a: Site) -> Symbol:
    a.only(select_last_index=0)
    return sym.cast(function(a[0], axis=a.get("axis", 0), keepdims=bool(a.get("keepdims", 1))), "int64")


def _reshape(a: Site) -> Symbol:
    shape = a.get("shape", position=1)
    if a.get("allowzero", 0) and 0 in shape:
        raise Refused("an empty result")
    return sym.reshape(a[0], shape or (1,))


def _unsqueeze(a: Site) -> Symbol:
    axes = a.get("axes", position=1)
    placed = sorted(axis % (a.ndim() + len(axes)) for axis in axes)
    return reduce(sym.expand_dims, placed[not a.ndim() :], a[0])  # a number is a vector already


def _slice(a: Site) -> Symbol:
    starts, ends = a.get("starts", position=1), a.get("ends", position=2)
    cuts = [slice(None)] * a.ndim()
    for axis, *cut in zip(a.get("axes", range(len(starts)), 3), starts, ends, a.get("steps", [1] * len(starts), 4)):
        cuts[axis] = slice(*[None if abs(n) >= 2**31 - 1 else n for n in cut])
    return sym.slice(a[0], *[[getattr(cut, part) for cut in cuts] for part in ("start", "stop", "step")])


def _split(a: Site) -> list[Symbol]:
    axis, sizes = a.get("axis", 0), a.get("split", None, 1)
    a.get("num_outputs", None)
    if not sizes:
        return list(sym.split(a[0], len(a.outputs), axis))
    ends = np.cumsum(sizes).tolist()
    return [sym.slice_axis(a[0], axis, end - size, end) for size, end in zip(sizes, ends)]


def _pad(a: Site) -> Symbol:
    pads, mode = a.get("paddings", None) or a.get("pads", position=1), a.get("mode", "constant")
    before, after = pads[: len(pads) // 2], pads[len(pads) // 2 :]
    if a.has(3) or mode == "wrap" or not 3 <= len(before) <= 5 or any(before[:2] + after[:2]) or min(pads) < 0:
        raise Refused("anything but margins around images")
    return _padded(a[0], before[2:], after[2:], float(np.squeeze(a.get("value", 0, 2))), mode)


def _resize(a: Site, old: bool = False) -> Symbol:
    """Enlarge by whole factors, or interpolate linearly."""
    old = old or a.opset < 11
    scales, sizes = a.get("scales", None, 1 if old else 2), None if old else a.get("sizes", None, 3)
    mode = a.get("mode", "nearest")
    rule = a.get("coordinate_transformation_mode", "asymmetric" if old else "half_pixel")
    rounding = a.get("nearest_mode", "floor" if old else "round_prefer_floor")
    a.get("cubic_coeff_a", None)
    a.only(exclude_outside=0, extrapolation_value=0, antialias=0, keep_aspect_ratio_policy="stretch")
    factors = scales or [size / had if had else math.nan for size, had in zip(sizes or (), a.shape())]
    repeats = (rule, rounding) in (("asymmetric", "floor"), ("half_pixel", "round_prefer_floor"))
    if a.ndim() == 4 and (not scales or scales[:2] == [1, 1]):
        whole = all(float(factor).is_integer() for factor in factors[2:])
        if mode == "nearest" and repeats and whole:
            return sym.repeat(sym.repeat(a[0], int(factors[2]), 2), int(factors[3]), 3)
        if mode == "linear" and rule in ("align_corners", "half_pixel", "pytorch_half_pixel") and (sizes or whole):
            names = ("height", "width") if sizes else ("scale_height", "scale_width")
            size = dict(zip(names, (sizes or factors)[2:]))
            return sym.contrib.BilinearResize2D(a[0], align_corners=rule == "align_corners", **size)
    raise Refused(f"mode={mode!r} and {rule!r} at these sizes")


def _gather(a: Site) -> Symbol:
    axis = a.get("axis", 0)
    result = sym.take(a[0], a[1], axis=axis, mode="wrap")
    return result if a.ndim(1) or a.ndim() == 1 else sym.squeeze(result, axis)


def _clip(a: Site) -> Symbol:
    return sym.clip(
        a[0], *[float(np.squeeze(a.get(*limit))) for limit in (("min", -math.inf, 1), ("max", math.inf, 2))]
    )


def _dropout(a: Site) -> Symbol:
    a.get("is_test", 1)
    a.get("seed", None)
    return sym.Dropout(a[0], p=a.get("ratio", 0.5, 1), mode="always" if a.get("training", False, 2) else "training")


def _prelu(a: Site) -> Symbol:
    if a.opset < 7 and a.ndim(1) == 1:
        return sym.LeakyReLU(a[0], a[1], act_type="prelu")
    return sym.relu(a[0]) + sym.broadcast_mul(sym.minimum(a[0], 0), a[1])


def _depth_to_space(a: Site) -> Symbol:
    a.only(mode="DCR")
    return sym.depth_to_space(a[0], a.get("blocksize"))


def _leaky(kind: str, alpha: float, a: Site) -> Symbol:
    return sym.LeakyReLU(a[0], act_type=kind, slope=a.get("alpha", alpha))


def _cast(a: Site) -> Symbol:
    a.get("saturate", 1)
    return sym.cast(a[0], require("onnx", "onnx").helper.tensor_dtype_to_np_dtype(a.get("to")))


_UNARY = {name: name.lower() for name in "Abs Ceil Cos Cosh Erf Exp Floor Log Reciprocal Relu Sigmoid Sign".split()}  # noqa: SIM905
_UNARY |= {name: name.lower() for name in ("Sin", "Sinh", "Softsign", "Sqrt", "Tan", "Tanh")}
_UNARY |= {"Acos": "arccos", "Asin": "arcsin", "Atan": "arctan", "Neg": "negative", "Not": "logical_not"}
_BINARY = {"Add": "add", "Sub": "sub", "Mul": "mul", "Div": "div", "Pow": "power"}
_BINARY |= {"And": "logical_and", "Or": "logical_or", "Xor": "logical_xor"}
_TESTS = {"Equal": "equal", "Less": "lesser", "Greater": "greater"}
_TESTS |= {"LessOrEqual": "lesser_equal", "GreaterOrEqual": "greater_equal"}
_REDUCERS: dict[str, Callable[..., Symbol]] = {
    **{name: getattr(sym, name.lower()) for name in ("Sum", "Mean", "Max", "Min", "Prod")},
    "L1": lambda x, **axes: sym.sum(sym.abs(x), **axes),
    "L2": lambda x, **axes: sym.sqrt(sym.sum(sym.square(x), **axes)),
    "SumSquare": lambda x, **axes: sym.sum(sym.square(x), **axes),
    "LogSum": lambda x, **axes: sym.log(sym.sum(x, **axes)),
}

OPERATORS: dict[str, Callable[..., Symbol | list[Symbol] | np.ndarray]] = {
    **{name: lambda a, ours=ours: getattr(sym, ours)(a[0]) for name, ours in _UNARY.items()},
    **{name: partial(_binary, ours) for name, ours in _BINARY.items()},
    **{name: lambda a, ours=ours: sym.cast(_binary(ours, a), "bool") for name, ours in _TESTS.items()},
    **{f"Reduce{name}": partial(_reduce, function) for name, function in _REDUCERS.items()},
    "Constant": _constant,
    "Identity": lambda a: a.constants[a.inputs[0]] if a.inputs[0] in a.constants else a[0],
    "Sum": lambda a: reduce(sym.broadcast_add, a.all()),
    "Mean": lambda a: reduce(sym.broadcast_add, a.all()) / len(a.inputs),
    "Max": lambda a: reduce(sym.broadcast_maximum, a.all()),
    "Min": lambda a: reduce(sym.broadcast_minimum, a.all()),
    "Softplus": lambda a: sym.Activation(a[0], "softrelu"),
    "HardSigmoid": lambda a: sym.hard_sigmoid(a[0], a.get("alpha", 0.2), a.get("beta", 0.5)),
    "HardSwish": lambda a: a[0] * sym.hard_sigmoid(a[0], 1 / 6, 0.5),
    "LeakyRelu": partial(_leaky, "leaky", 0.01),
    "Elu": partial(_leaky, "elu", 1),
    "Selu": lambda a: _leaky("elu", 1.6732632423543772, a) * a.get("gamma", 1.0507009873554805),
    "Gelu": lambda a: sym.LeakyReLU(a[0], act_type="gelu_tanh" if a.get("approximate", "") == "tanh" else "gelu"),
    "PRelu": _prelu,
    "Clip": _clip,
    "Cast": _cast,
    "Dropout": _dropout,
    "Softmax": partial(_softmax, sym.softmax),
    "LogSoftmax": partial(_softmax, sym.log_softmax),
    "Conv": _conv,
    "ConvTranspose": _conv_transpose,
    "MaxPool": partial(_pool, "max"),
    "AveragePool": partial(_pool, "avg"),
    "GlobalMaxPool": lambda a: sym.Pooling(a[0], pool_type="max", global_pool=True),
    "GlobalAveragePool": lambda a: sym.Pooling(a[0], pool_type="avg", global_pool=True),
    "BatchNormalization": _batch_norm,
    "InstanceNormalization": lambda a: sym.InstanceNorm(*a.all(), eps=a.get("epsilon", 1e-5)),
    "LayerNormalization": _layer_norm,
    "LRN": lambda a: sym.LRN(a[0], a.get("alpha", 1e-4), a.get("beta", 0.75), a.get("bias", 1), a.get("size")),
    "Gemm": _gemm,
    "MatMul": lambda a: sym._internal._npi_matmul(a[0], a[1]).as_nd_ndarray(),
    "ArgMax": partial(_search, sym.argmax),
    "ArgMin": partial(_search, sym.argmin),
    "Reshape": _reshape,
    "Flatten": lambda a: _flatten(a[0], a.get("axis", 1), a.ndim()),
    "Transpose": lambda a: sym.transpose(a[0], a.get("perm", ())),
    "Squeeze": lambda a: sym.squeeze(a[0], a.get("axes", None, 1)),
    "Unsqueeze": _unsqueeze,
    "Concat": lambda a: sym.concat(*a.all(), dim=a.get("axis", 1)),
    "Split": _split,
    "Slice": _slice,
    "Pad": _pad,
    "Tile": lambda a: sym.tile(a[0], a.get("repeats", position=1)),
    "Gather": _gather,
    "Resize": _resize,
    "Upsample": partial(_resize, old=True),
    "DepthToSpace": _depth_to_space,
    "SpaceToDepth": lambda a: sym.space_to_depth(a[0], a.get("blocksize")),
}
