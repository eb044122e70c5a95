"""Convolution, pooling, dense layers, normalization, softmax and resizing."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

import torch

from mixtape.core.attributes import Shape
from mixtape.export.onnx.builder import Size, Value, op, where
from mixtape.export.onnx.elementwise import absolute, sign, sqrt
from mixtape.export.onnx.reductions import rescaled
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.ops.windows import CHANNELS_LAST, geometry, per_axis


def _channels_first(a: Site, layer: Callable[..., Value], *inputs: Value) -> Value:
    if a.attrs.get("layout") not in CHANNELS_LAST:
        return layer(*inputs)
    ndim = inputs[0].ndim
    return layer(*[x.move(-1, 1, ndim) for x in inputs]).move(1, -1, ndim)


def _window(a: Site) -> dict[str, object]:
    stride, pad, dilate = geometry(a.kernel, a.stride, a.pad, a.dilate)
    return {"kernel_shape": a.kernel, "strides": stride, "pads": pad * 2, "dilations": dilate, "group": a.num_group}


@translates("Convolution")
def _convolution(a: Site, data: Value, weight: Value, bias: Value | None = None) -> Value:
    return _channels_first(a, lambda x, w: op("Conv", x, w, *[bias] if bias else [], **_window(a)), data, weight)


@translates("Deconvolution")
def _deconvolution(a: Site, data: Value, weight: Value, bias: Value | None = None) -> Value:
    margins = {"pads": None} if any(a.target_shape) else {"output_padding": per_axis("adj", a.adj, 0, len(a.kernel))}

    def layer(x: Value, w: Value) -> Value:
        result = op("ConvTranspose", x, w, *[bias] if bias else [], **{**_window(a), **margins})
        for axis, size in enumerate(a.target_shape if any(a.target_shape) else (), 2):
            begin = (result.size(axis) - size + 1) // 2
            result = result.cut(axis, begin, begin + size)
        return result

    return _channels_first(a, layer, data, weight)


@translates("_contrib_ModulatedDeformableConvolution", since=16)
def _deformable(a: Site, x: Value, offset: Value, mask: Value, weight: Value, bias: Value | None = None) -> Value:
    """Before opset 19, it samples each place of the kernel on a grid. Most runtimes lack DeformConv anyway."""
    if a.builder.opset >= 19:
        return op("DeformConv", x, weight, offset, bias, mask, offset_group=a.num_deformable_group, **_window(a))
    (stride, pad, dilate), taps = geometry(a.kernel, a.stride, a.pad, a.dilate), math.prod(a.kernel)
    rows, columns, width = offset.size(2), offset.size(3), x.size(1) // a.num_deformable_group
    moves, places = offset.reshape(-1, taps, 2, rows, columns), []
    for axis, steps in enumerate(torch.cartesian_prod(*map(torch.arange, a.kernel)).T):
        starts = a.builder.count(offset.size(axis + 2)).to(x.dtype).unsqueeze(1 - axis) * stride[axis]
        within = a.builder.constant((steps * dilate[axis] - pad[axis]).to(x.dtype).reshape(-1, 1, 1))
        pixels = moves.cut(2, axis, axis + 1).squeeze(2) + (starts + within)
        places.append(((pixels * 2 + 1) / a.builder.vector([x.size(axis + 2)]).to(x.dtype) - 1).unsqueeze(4))
    grid = op("Concat", *places[::-1], axis=4).reshape(-1, taps * rows, columns, 2)
    samples = op("GridSample", x.reshape(-1, width, x.size(2), x.size(3)), grid)
    samples = samples * mask.reshape(-1, 1, taps * rows, columns)
    patches, filters = samples.reshape(x.size(0), -1, rows, columns), weight.reshape(a.num_filter, -1, 1, 1)
    return op("Conv", patches, filters, *[bias] if bias else [], group=a.num_group)


def _padded(x: Value, before: Shape, after: Shape, fill: float = 0) -> Value:
    """The Concat keeps ONNX Runtime from merging this into a pooling, which treats its own margins otherwise."""
    return op("Concat", op("Pad", x, [0, 0, *before, 0, 0, *after], fill), axis=0) if any(before + after) else x


def _slide(a: Site, x: Value, kind: str, pad: Shape) -> Value:
    """Every convention is a floor after some more padding at the far end, whatever the input's size."""
    kernel, stride, none = a.kernel, geometry(a.kernel, a.stride, (), ())[0], (0,) * len(a.kernel)
    extra = tuple(n - 1 for n in {"valid": (1,) * len(kernel), "full": stride, "same": kernel}[a.pooling_convention])
    after = tuple(map(sum, zip(pad, extra)))
    window = {"kernel_shape": kernel, "strides": stride}
    native = all(margin < width for margin, width in zip(after, kernel))
    counts_pad = a.attrs.get("count_include_pad") is not False
    if kind == "max" and native:
        return op("MaxPool", x, pads=pad + after, **window)
    if kind == "max":
        lowest = (torch.finfo if x.dtype.is_floating_point else torch.iinfo)(x.dtype).min
        return op("MaxPool", _padded(x, pad, after, lowest), **window)
    if kind == "avg" and native and not (counts_pad and any(pad) and any(extra)):
        return op("AveragePool", x, pads=pad + after, count_include_pad=int(counts_pad and any(pad)), **window)

    def sums(values: Value, before: Shape, after: Shape) -> Value:
        return op("AveragePool", _padded(values, before, after), **window) * math.prod(kernel)

    if kind == "sum":
        return sums(x, pad, after)
    ones = a.builder.full([1, 1, op("Shape", x, start=2)], 1, x.dtype)
    counted = sums(_padded(ones, pad, pad, 1), none, extra) if counts_pad else sums(ones, pad, after)
    return sums(x, pad, after) / op("Max", counted, 1)


def _adaptive(a: Site, x: Value, kind: str, output_size: Shape, dims: int) -> Value:
    sizes = output_size if len(output_size) == dims else (output_size or (1,)) * dims
    if set(sizes) == {1}:
        return op("GlobalMaxPool" if kind == "max" else "GlobalAveragePool", x)
    for axis, count in enumerate(sizes, 2):
        size, cells = x.size(axis), a.builder.count(x.size(axis)).unsqueeze(1)
        windows = a.builder.count(count)
        inside = (cells >= windows * size // count) & (cells < ((windows + 1) * size + (count - 1)) // count)
        x = x.move(axis, -1, dims + 2)
        if kind == "max":
            x = where(inside, x.unsqueeze(-1), -math.inf).reduce("Max", [-2], False)
        else:
            x = op("MatMul", x, inside.to(x.dtype) / inside.to(x.dtype).reduce("Sum", [0]))
        x = x.move(-1, axis, dims + 2)
    return x


@translates("Pooling", "Pooling_v1")
def _pooling(a: Site, data: Value) -> Value:
    power, dims = a.p_value if a.pool_type == "lp" else 1, data.ndim - 2
    kind = "sum" if a.pool_type == "lp" else a.pool_type

    def layer(x: Value) -> Value:
        x = op("Pow", x, power) if power > 1 else x
        if a.global_pool:
            x = x.reduce("Sum", range(2, 2 + dims)) if kind == "sum" else _adaptive(a, x, kind, (), dims)
        elif a.attrs.get("output_size") is not None:
            x = _adaptive(a, x, kind, a.output_size, dims)
        elif "layout" in a.attrs:
            x = _slide(a, x, kind, per_axis("pad", a.pad, 0, dims))
        else:  # in the first Pooling, the padding takes part
            pad = per_axis("pad", a.pad, 0, dims)
            x = _slide(a, _padded(x, pad, pad), "max" if kind == "max" else "sum", (0,) * dims)
            x = x / math.prod(a.kernel) if kind == "avg" else x
        return sign(x) * op("Pow", absolute(x), 1 / power) if power > 1 else x

    return _channels_first(a, layer, data)


@translates("FullyConnected")
def _fully_connected(a: Site, x: Value, weight: Value, bias: Value | None = None) -> Value:
    bias = bias.squeeze(1) if bias and bias.ndim == 2 else bias
    if a.flatten or x.ndim == 2:
        return op("Gemm", x if x.ndim == 2 else op("Flatten", x, axis=1), weight, *[bias] if bias else [], transB=1)
    result = op("MatMul", x, weight.permute(1, 0))
    return result + bias if bias else result


@translates("BatchNorm", "BatchNorm_v1", "_contrib_SyncBatchNorm", "_contrib_BatchNormWithReLU")
def _batch_norm(a: Site, x: Value, gamma: Value, beta: Value, mean: Value, var: Value) -> list[Value]:
    axis, ndim = a.attrs.get("axis", 1), x.ndim
    if a.fix_gamma:
        gamma = a.builder.constant(torch.ones(gamma.example, dtype=gamma.dtype))
    values = (x.move(axis, 1, ndim) if ndim > 1 else x.unsqueeze(0)).to(gamma.dtype)
    result = op("BatchNormalization", values, gamma, beta, mean, var, epsilon=a.eps)
    result = result.move(1, axis, ndim) if ndim > 1 else result.squeeze(0)
    result = op("Relu", result) if a.op.name.endswith("ReLU") else result
    return [result, mean, 1 / sqrt(var + a.eps) if "axis" in a.attrs else var] if a.output_mean_var else [result]


def _moments(x: Value, axis: int, eps: float) -> tuple[Value, Value]:
    mean = x.reduce("Mean", [axis])
    centred = x - mean
    return mean, sqrt((centred * centred).reduce("Mean", [axis]) + eps)


@translates("LayerNorm")
def _layer_norm(a: Site, x: Value, gamma: Value, beta: Value) -> list[Value]:
    result = op("LayerNormalization", x.move(a.axis, -1, x.ndim), gamma, beta, epsilon=a.eps).move(-1, a.axis, x.ndim)
    return [result, *(_moments(x, a.axis, a.eps) if a.output_mean_var else ())]


@translates("GroupNorm")
def _group_norm(a: Site, x: Value, gamma: Value, beta: Value) -> list[Value]:
    groups = op("Reshape", x, [0, a.num_groups, -1])
    mean, spread = _moments(groups, 2, a.eps)
    result = op("Reshape", (groups - mean) / spread, [0, gamma.example[0], -1])
    result = (result * gamma.unsqueeze(1) + beta.unsqueeze(1)).reshape_as(x)
    return [result, mean.squeeze(2), spread.squeeze(2)] if a.output_mean_var else [result]


@translates("L2Normalization")
def _l2_normalization(a: Site, x: Value) -> Value:
    axes = [1] if a.mode == "channel" else range(1 if a.mode == "instance" else 2, x.ndim)
    scaled, scale = rescaled(x, axes, math.sqrt(a.eps))
    floor = math.sqrt(a.eps) / scale
    return scaled / sqrt((scaled * scaled).reduce("Sum", axes) + floor * floor)


@translates("LRN")
def _local_response_norm(a: Site, x: Value) -> Value:
    images = x if x.ndim == 4 else op("Reshape", x, [0, 0, -1, 1])
    result = op("LRN", images, alpha=a.alpha, beta=a.beta, bias=a.knorm, size=a.nsize)
    return result if x.ndim == 4 else result.reshape_as(x)


def _softmax(a: Site, kind: str, x: Value, kept: Value | None = None, fill: float = 0) -> Value:
    x = x.to(torch.promote_types(x.dtype, a.result.dtype))
    x = x if a.temperature in (None, 1) else x / a.temperature
    if kept is None:
        return op(kind, x, axis=a.axis)
    kept = kept.to(torch.bool)
    return where(kept, op(kind, where(kept, x, torch.finfo(x.dtype).min), axis=a.axis), fill)


@translates("softmax")
def _softmax_within(a: Site, x: Value, length: Value | None = None) -> Value:
    if length is None:
        return _softmax(a, "Softmax", x)
    kept = a.builder.count(x.size(a.axis)) < (length.unsqueeze(-1) if x.ndim > 1 else length).to(torch.int64)
    return _softmax(a, "Softmax", x, kept.move(-1, a.axis, x.ndim))


@translates("SoftmaxOutput")
def _softmax_output(a: Site, x: Value) -> Value:
    if a.multi_output or a.preserve_shape or x.ndim == 2:
        return op("Softmax", x, axis=1 if a.multi_output else -1)
    return op("Softmax", op("Flatten", x, axis=1), axis=1).reshape_as(x)


def _resize(x: Value, sizes: Sequence[Size], **how: str) -> Value:
    return op("Resize", x, None, None, [x.size(0), x.size(1), *sizes], **how)


@translates("UpSampling")
def _upsampling(a: Site, x: Value, *others: Value) -> Value:
    if a.sample_type == "bilinear":
        return op("ConvTranspose", x, *others, strides=[a.scale] * 2, pads=[a.scale // 2] * 4, group=x.example[1])
    how = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    first = op("Resize", x, None, a.builder.constant(torch.tensor([1.0, 1.0, a.scale, a.scale])), **how)
    rest = [_resize(other, [op("Shape", first, start=2)], **how) for other in others]
    joins = rest and a.multi_input_mode == "concat"
    return op("Concat", first, *rest, axis=1) if joins else reduce(Value.__add__, rest, first)


@translates("_contrib_BilinearResize2D")
def _bilinear_resize(a: Site, x: Value, like: Value | None = None) -> Value:
    def resized(axis: int, given: int, scale: float | None) -> Size:
        if like is not None or (scale is None and not a.mode.startswith("to_")):
            return like.size(axis) if like else given
        size = a.builder.vector([x.size(axis)])
        odd = op("Mod", size, 2)
        if scale is None or a.mode.startswith("to_"):
            return size + (odd if "even" in a.mode else 1 - odd) * (1 if a.mode.endswith("up") else -1)
        kept = odd * int(a.mode == "odd_scale")
        return ((size - kept).to(torch.float32) * scale).to(torch.int64) + kept

    sizes = resized(-2, a.height, a.scale_height), resized(-1, a.width, a.scale_width)
    corners = "align_corners" if a.align_corners else "half_pixel"
    return _resize(x, sizes, mode="linear", coordinate_transformation_mode=corners)


@translates("Crop")
def _crop(a: Site, x: Value, like: Value | None = None) -> Value:
    result = x
    for axis in (2, 3):
        size = like.size(axis) if like else a.h_w[axis - 2]
        begin = (x.size(axis) - size) // 2 if a.center_crop else a.offset[axis - 2]
        result = result.cut(axis, begin, begin + size)
    return result


@translates("GridGenerator")
def _affine_grid(a: Site, coefficients: Value) -> Value:
    """Sampling positions as (batch, 2, height, width)."""
    a.only(transform_type="affine")
    height, width = a.target_shape
    across, down = torch.meshgrid(torch.linspace(-1, 1, width), torch.linspace(-1, 1, height), indexing="xy")
    cells = torch.stack([across, down, torch.ones_like(down)]).flatten(1).to(coefficients.dtype)
    return op("MatMul", coefficients.reshape(-1, 2, 3), a.builder.constant(cells)).reshape(-1, 2, height, width)


@translates("BilinearSampler", since=16)
def _sample(a: Site, x: Value, grid: Value) -> Value:
    return op("GridSample", x, grid.permute(0, 2, 3, 1), align_corners=1)


@translates("_image_normalize")
def _normalize_image(a: Site, x: Value) -> Value:
    if not x.dtype.is_floating_point:
        raise Unsupported("integer data")
    mean, std = (a.builder.constant(torch.tensor(each, dtype=x.dtype).reshape(-1, 1, 1)) for each in (a.mean, a.std))
    return (x - mean) / std


translates("_contrib_AdaptiveAvgPooling2D")(lambda a, x: _adaptive(a, x, "avg", a.output_size or (), 2))
translates("InstanceNorm")(lambda a, *inputs: op("InstanceNormalization", *inputs, epsilon=a.eps))
translates("log_softmax")(lambda a, x: _softmax(a, "LogSoftmax", x))
translates("softmin")(lambda a, x: _softmax(a, "Softmax", -x))
translates("masked_softmax")(lambda a, x, mask: _softmax(a, "Softmax", x, mask))
translates("masked_log_softmax")(lambda a, x, mask: _softmax(a, "LogSoftmax", x, mask, -math.inf))
translates("SoftmaxActivation")(lambda a, x: op("Softmax", x, axis=1 if a.mode == "channel" else -1))
translates("SpatialTransformer", since=16)(lambda a, x, coefficients: _sample(a, x, _affine_grid(a, coefficients)))
translates("_image_crop")(lambda a, x: x.cut(-3, a.y, a.y + a.height).cut(-2, a.x, a.x + a.width))
translates("_image_to_tensor")(lambda a, x: x.to(torch.float32).move(-1, -3, x.ndim) / 255)
