"""Normalization and dropout."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import Writer, pass_through
from caffe2._ops.operands import Order, channels_first, in_order, matrix, merged_from, per_channel, shaped_like
from caffe2._ops.registry import Generator, define, translate
from caffe2._ops.symbols import Value, call, calls, concrete, fixed_shape


def _batch_norm_gradient(w: Writer) -> None:
    sums = " D1 D2" if w.args.get("num_batches", 1) > 1 else ""  # which have been added up over the batches by then
    w.follow("I0 I1 G0 I3 I4 > D0 D1 D2" if w.args.get("is_test") else f"I0 I1 G0 O3 O4{sums} > D0 D1 D2")


def _over_batches(x: Tensor, vectors: Sequence[Tensor], batches: int, epsilon: float, momentum: float) -> list[Tensor]:
    """Normalize by the sums, and the sums of squares, of several batches of this one's size."""
    scale, bias, running_mean, running_var, sums, squares = vectors
    count = batches * x.numel() // len(scale)
    mean = sums / count
    var = (squares / count - mean * mean).clamp_(min=0)
    y = functional.batch_norm(x, mean, var, scale, bias, eps=epsilon)
    running = running_mean.lerp(mean, 1 - momentum), running_var.lerp(var * count / max(count - 1, 1), 1 - momentum)
    return [y, *running, mean, (var + epsilon).rsqrt()]


@translate("SpatialBN", inputs=(5, 7), outputs=(1, 5), grad=_batch_norm_gradient)
def _spatial_bn(
    x: Value,
    *vectors: Value,
    is_test: bool = False,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    order: Order = "NCHW",
    spatial: bool = True,
    num_batches: int = 1,
    outputs: int,
) -> list[Value]:
    """The vectors are the scale, the bias, the running mean and variance, and for several batches their sums."""
    needed = 6 if num_batches > 1 and not is_test else 4
    if len(vectors := vectors[:needed]) != needed:
        raise ValueError("it takes five inputs, or seven to train with num_batches above 1")
    if not (is_test or outputs == 5) or not spatial:
        raise ValueError("it needs five outputs unless is_test=1, and is always spatial")
    x = channels_first(x, order)
    if any(vector.shape != x.shape[1:2] for vector in vectors):
        raise ValueError(f"the scale, bias, mean and variance must each have shape ({x.shape[1]},)")
    if is_test:
        return [in_order(call("BatchNorm", x, *vectors, eps=epsilon, fix_gamma=False, use_global_stats=True), order)]
    x, scale, bias, mean, var, *sums = (concrete(each, "is_test=0") for each in (x, *vectors))
    if not x.numel():
        return [in_order(x, order), mean, var, torch.zeros_like(mean), torch.zeros_like(var)]
    if sums:
        y, *moments = _over_batches(x, [scale, bias, mean, var, *sums], num_batches, epsilon, momentum)
        return [in_order(y, order), *moments]
    mean, var = mean.clone(), var.clone()  # unlike the engine's, the running variance is unbiased
    y, *saved = torch.native_batch_norm(x, scale, bias, mean, var, True, 1 - momentum, epsilon)
    return [in_order(y, order), mean, var, *saved]


@define("SpatialBNGradient", outputs=(3, 3))
def _spatial_bn_gradient(
    x: Tensor,
    scale: Tensor,
    dy: Tensor,
    mean: Tensor,
    spread: Tensor,
    *sums: Tensor,
    num_batches: int = 1,
    is_test: bool = False,
    epsilon: float = 1e-5,
    order: Order = "NCHW",
) -> list[Tensor]:
    x, dy = channels_first(x, order), channels_first(dy, order)
    if dy.shape != x.shape or not x.shape[1:2] == scale.shape == mean.shape == spread.shape:
        raise ValueError("the inputs' shapes do not go together")
    if not x.numel():
        return [in_order(dy, order), torch.zeros_like(scale), torch.zeros_like(scale)]
    if sums and num_batches > 1:
        d_scale, d_bias = (total / num_batches for total in sums)
        scale, mean, spread, slope, shift = (per_channel(v, x, "NCHW") for v in (scale, mean, spread, d_scale, d_bias))
        dx = (dy - ((x - mean) * spread * slope + shift) * (len(scale) / x.numel())) * (scale * spread)
        return [in_order(dx, order), d_scale, d_bias]
    moments = (mean, spread, mean, (spread + epsilon).rsqrt()) if is_test else (None, None, mean, spread)
    dx, *rest = torch.ops.aten.native_batch_norm_backward(dy, x, scale, *moments, not is_test, epsilon, [True] * 3)
    return [in_order(dx, order), *rest]


def _moments(x: Value, groups: int, epsilon: float) -> list[Value]:
    """The mean and the inverse deviation of each sample's groups of channels."""
    mean, var = calls("moments", merged_from(x.unflatten(1, (groups, -1)), 2), axes=(2,))
    return [mean, call("rsqrt", var + epsilon)]


@translate("InstanceNorm", outputs=(1, 3), derive="I0 I1 I2 G0 O1 O2 > D0 D1 D2")
def _instance_norm(
    x: Value, scale: Value, bias: Value, *, epsilon: float = 1e-5, order: Order = "NCHW", outputs: int = 1
) -> list[Value]:
    x = channels_first(x, order)
    y = call("InstanceNorm", x if x.ndim > 2 else x.unsqueeze(2), scale, bias, eps=epsilon)
    y = in_order(y if x.ndim > 2 else y.squeeze(2), order)
    return [y, *(_moments(x, len(scale), epsilon) if outputs > 1 else ())]


@translate("GroupNorm", outputs=(1, 3), derive="G0 I0 I1 I2 O1 O2 > D0 D1 D2")
def _group_norm(
    x: Value, scale: Value, bias: Value, *, group: int = 32, epsilon: float = 1e-5, order: Order = "NCHW"
) -> list[Value]:
    x, groups = channels_first(x, order), group or len(scale)
    if not len(x):
        moments = concrete(x, "an empty batch").new_zeros(0, groups)
        return [in_order(x * per_channel(scale, x, "NCHW") + per_channel(bias, x, "NCHW"), order), moments, moments]
    y, mean, std = calls("GroupNorm", x, scale, bias, num_groups=groups, eps=epsilon, output_mean_var=True)
    return [in_order(y, order), mean, 1 / std]


@translate("LayerNorm", inputs=(1, 3), outputs=(1, 3), grad="G0 O0 O1 O2 I0 I1 > D0 D1 D2")
def _layer_norm(
    x: Value, *affine: Value, axis: int = 1, epsilon: float = 1e-5, elementwise_affine: bool = False
) -> list[Value]:
    if len(affine) != 2 * elementwise_affine:
        raise ValueError("it takes a scale and a bias with elementwise_affine=1, and only then")
    rows, vectors = merged_from(x, axis), [vector.flatten() for vector in affine]
    if not affine:
        width = fixed_shape(rows)[-1]
        ones = rows.new_ones(width) if width >= 0 else call("ones_like", call("_np_sum", matrix(x, axis), axis=0))
        vectors = [ones, call("zeros_like", ones)]
    y, *moments = calls("LayerNorm", rows, *vectors, eps=epsilon, output_mean_var=True)
    return [shaped_like(y, x), *moments]


@define("LayerNormGradient", inputs=(5, 6), outputs=(1, 3))
def _layer_norm_gradient(
    dy: Tensor, y: Tensor, mean: Tensor, std: Tensor, x: Tensor, *scale: Tensor, axis: int = 1, epsilon: float = 1e-5
) -> list[Tensor]:
    rows, gamma = matrix(x, axis), scale[0].flatten() if scale else None
    moments, wanted = [each.reshape(len(rows), 1) for each in (mean, 1 / std)], [True, bool(scale), bool(scale)]
    dy, backward = dy.reshape(rows.shape), torch.ops.aten.native_layer_norm_backward
    grads = backward(dy, rows, rows.shape[1:], *moments, gamma, gamma, wanted)
    return [grad.reshape(like.shape) for grad, like in zip(grads, (x, *scale, *scale))]


def _affine_gradient(w: Writer) -> None:
    w.follow("G0 I0 I1 > D0 D1 D2" if w.args.get("is_learnable") else "G0 I1 > D0")


@translate("AffineChannel", grad=_affine_gradient)
def _affine_channel(x: Value, scale: Value, bias: Value, *, order: Order = "NCHW", is_learnable: bool = False) -> Value:
    if order == "NCHW" and x.ndim > 2 and x.numel() and scale.shape == bias.shape == x.shape[1:2]:
        # As a batch norm it takes one pass, or none once it is folded into a convolution.
        moments = call("zeros_like", scale), call("ones_like", scale)
        return call("BatchNorm", x, scale, bias, *moments, eps=1e-30, fix_gamma=False, use_global_stats=True)
    return x * per_channel(scale, x, order) + per_channel(bias, x, order)


@define("AffineChannelGradient", inputs=(2, 3), outputs=(1, 3), arguments_of=_affine_channel)
def _affine_backward(dy: Tensor, *inputs: Tensor, order: Order = "NCHW", is_learnable: bool = False) -> list[Tensor]:
    scale = per_channel(inputs[-1], dy, order)
    terms = [dy * inputs[0], dy] if is_learnable else []
    return [dy * scale, *[term.sum_to_size(scale.shape).reshape(inputs[-1].shape) for term in terms]]


@translate("LRN", outputs=(1, 2), derive="I0 O0 G0 > D0")
def _lrn(
    x: Value, *, size: int, alpha: float = 0, beta: float = 0, bias: float = 1, order: Order = "NCHW", outputs: int = 1
) -> list[Value]:
    x = channels_first(x, order)
    results = [call("LRN", x, alpha=float(alpha), beta=float(beta), knorm=float(bias), nsize=size)]
    if outputs == 2:
        squares = merged_from(x * x, 2).unsqueeze(1)
        sums = call("Pooling", squares, kernel=(size, 1), pad=(size // 2, 0), pool_type="sum")
        results.append(shaped_like(sums * (alpha / size) + bias, x))
    return [in_order(result, order) for result in results]


def _define_normalization(name: str, power: int) -> None:
    @translate(name, derive="I0 G0 > D0")
    def normalize(x: Value, *, axis: int = -1) -> Value:
        return x / call("clip", call("norm", x, ord=power, axis=(axis,), keepdims=True), a_min=1e-12, a_max=torch.inf)


_define_normalization("Normalize", 2)
_define_normalization("NormalizeL1", 1)


def _dropout_gradient(w: Writer) -> None:
    pass_through(w) if w.args.get("is_test") else w.follow("DropoutGrad G0 O1 > D0")


@translate("Dropout", outputs=(1, 2), grad=_dropout_gradient, random=lambda attrs: attrs.ratio and not attrs.is_test)
def _dropout(x: Value, *, ratio: float = 0.5, is_test: bool = False, generator: Generator, outputs: int) -> list[Value]:
    if not 0 <= ratio < 1:
        raise ValueError(f"ratio must be at least 0 and less than 1, not {ratio}")
    if is_test or not ratio:
        return [x, *[call("ones_like", x, dtype=torch.bool) for _ in range(outputs - 1)]]
    x = concrete(x, "is_test=0")
    mask = torch.rand(x.shape, generator=generator, device=x.device) >= ratio
    return [_dropped(x, mask, ratio=ratio), mask]


@define("DropoutGrad")
def _dropped(x: Tensor, mask: Tensor | None = None, *, ratio: float = 0.5, is_test: bool = False) -> Tensor:
    if mask is None and not is_test:
        raise ValueError("training needs the mask, Dropout's second output")
    return x if is_test or mask is None else (x * mask).mul_(1 / (1 - ratio))
