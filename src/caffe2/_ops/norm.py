"""Normalization and dropout."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import Writer, pass_through, pullback
from caffe2._ops.operands import Order, channels_first, in_order, matrix, per_channel
from caffe2._ops.registry import Generator, define
from mixtape.kernels import norms
from mixtape.ops import norm


def _batch_norm_gradient(w: Writer) -> None:
    w.follow("I0 I1 G0 I3 I4 > D0 D1 D2" if w.args.get("is_test") else "I0 I1 G0 O3 O4 > D0 D1 D2")


@define("SpatialBN", outputs=(1, 5), grad=_batch_norm_gradient)
def _spatial_bn(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    var: Tensor,
    *,
    is_test: bool = False,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    order: Order = "NCHW",
    spatial: bool = True,
    outputs: int,
) -> list[Tensor]:
    if not (is_test or outputs == 5) or not spatial:
        raise ValueError("it needs five outputs unless is_test=1, and is always spatial")
    x = channels_first(x, order)
    if is_test:
        y: Any = norm.batch_norm(x, scale, bias, mean, var, eps=epsilon, fix_gamma=False, use_global_stats=True)
        return [in_order(y, order)]
    if not x.shape[1:2] == scale.shape == bias.shape == mean.shape == var.shape:
        raise ValueError(f"the scale, bias, mean and variance must each have shape ({x.shape[1]},)")
    if not x.numel():
        return [in_order(x, order), mean, var, torch.zeros_like(mean), torch.zeros_like(var)]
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
    *,
    is_test: bool = False,
    epsilon: float = 1e-5,
    order: Order = "NCHW",
) -> list[Tensor]:
    x, dy = channels_first(x, order), channels_first(dy, order)
    if dy.shape != x.shape or not x.shape[1:2] == scale.shape == mean.shape == spread.shape:
        raise ValueError("the inputs' shapes do not go together")
    if not x.numel():
        return [in_order(dy, order), torch.zeros_like(scale), torch.zeros_like(scale)]
    moments = (mean, spread, mean, (spread + epsilon).rsqrt()) if is_test else (None, None, mean, spread)
    dx, *rest = torch.ops.aten.native_batch_norm_backward(dy, x, scale, *moments, not is_test, epsilon, [True] * 3)
    return [in_order(dx, order), *rest]


def _grouped(x: Tensor, scale: Tensor, bias: Tensor, groups: int | None, epsilon: float, order: Order) -> list[Tensor]:
    x = channels_first(x, order)
    groups = groups or x.shape[1]
    y, mean, std = norm.group_norm(x, scale, bias, num_groups=groups, eps=epsilon, output_mean_var=True)
    return [in_order(y, order), mean, std.reciprocal()]


@define("InstanceNorm", outputs=(1, 3), grad="I0 I1 I2 G0 O1 O2 > D0 D1 D2")
def _instance_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    epsilon: float = 1e-5,
    order: Order = "NCHW",
    is_test: bool = False,
    outputs: int,
) -> list[Tensor]:
    if outputs == 1:
        return [in_order(norm.instance_norm(channels_first(x, order), scale, bias, eps=epsilon), order)]
    return _grouped(x, scale, bias, None, epsilon, order)


@define("InstanceNormGradient", outputs=(3, 3))
def _instance_norm_gradient(
    x: Tensor, scale: Tensor, bias: Tensor, dy: Tensor, *saved: Tensor, epsilon: float = 1e-5, order: Order = "NCHW"
) -> list[Tensor]:
    return pullback(lambda *xs: _instance_norm(*xs, epsilon=epsilon, order=order, outputs=1), dy, x, scale, bias)


@define("GroupNorm", outputs=(1, 3), grad="G0 I0 I1 I2 O1 O2 > D0 D1 D2")
def _group_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    group: int = 32,
    epsilon: float = 1e-5,
    order: Order = "NCHW",
    is_test: bool = False,
) -> list[Tensor]:
    return _grouped(x, scale, bias, group, epsilon, order)


@define("GroupNormGradient", inputs=(4, 6), outputs=(3, 3))
def _group_norm_gradient(
    dy: Tensor, *inputs: Tensor, group: int = 32, epsilon: float = 1e-5, order: Order = "NCHW"
) -> list[Tensor]:
    return pullback(lambda x, scale, bias: _grouped(x, scale, bias, group, epsilon, order), dy, *inputs[:3])


@define("LayerNorm", outputs=(1, 3), grad="G0 O0 O1 O2 I0 I1 > D0 D1 D2")
def _layer_norm(
    x: Tensor,
    scale: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    axis: int = 1,
    epsilon: float = 1e-5,
    elementwise_affine: bool = False,
) -> list[Tensor]:
    if elementwise_affine != (bias is not None):
        raise ValueError("it takes a scale and a bias with elementwise_affine=1, and only then")
    rows = matrix(x, axis)
    scale = rows.new_ones(rows.shape[1]) if scale is None else scale.reshape(-1)
    bias = rows.new_zeros(rows.shape[1]) if bias is None else bias.reshape(-1)
    y, *moments = norm.layer_norm(rows, scale, bias, eps=epsilon, output_mean_var=True)
    return [y.reshape(x.shape), *[moment.reshape(*x.shape[:axis], 1) for moment in moments]]


@define("LayerNormGradient", outputs=(1, 3))
def _layer_norm_gradient(
    dy: Tensor, y: Tensor, mean: Tensor, std: Tensor, x: Tensor, *scale: Tensor, axis: int = 1, epsilon: float = 1e-5
) -> list[Tensor]:
    def forward(*inputs: Tensor) -> list[Tensor]:
        return _layer_norm(*inputs, axis=axis, epsilon=epsilon, elementwise_affine=bool(scale))

    return pullback(forward, dy, x, *scale, *map(torch.zeros_like, scale))


def _affine_gradient(w: Writer) -> None:
    w.follow("G0 I0 I1 > D0 D1 D2" if w.args.get("is_learnable") else "G0 I1 > D0")


@define("AffineChannel", grad=_affine_gradient)
def _affine_channel(
    x: Tensor, scale: Tensor, bias: Tensor, *, order: Order = "NCHW", is_learnable: bool = False
) -> Tensor:
    return torch.addcmul(per_channel(bias, x, order), x, per_channel(scale, x, order))


@define("AffineChannelGradient", inputs=(2, 3), outputs=(1, 3))
def _affine_channel_gradient(
    dy: Tensor, *inputs: Tensor, order: Order = "NCHW", is_learnable: bool = False
) -> list[Tensor]:
    if not is_learnable:
        return [dy * per_channel(inputs[0], dy, order)]
    return pullback(lambda *xs: _affine_channel(*xs, order=order), dy, *inputs, inputs[1])


@define("LRN", outputs=(1, 2), grad="derive I0 O0 G0 > D0")
def _lrn(
    x: Tensor,
    *,
    size: int,
    alpha: float = 0.0,
    beta: float = 0.0,
    bias: float = 1.0,
    order: Order = "NCHW",
    outputs: int = 1,
) -> list[Tensor]:
    x = channels_first(x, order)
    results = [norm.local_response_norm(x, alpha=alpha, beta=beta, knorm=bias, nsize=size)]
    if outputs == 2:
        squares = functional.pad(x.square(), [0, 0] * (x.ndim - 2) + [size // 2] * 2)
        results.append(sum(squares[:, i : i + x.shape[1]] for i in range(size)) * x.new_tensor(alpha / size) + bias)
    return [in_order(result, order) for result in results]


@define("Normalize", grad="derive I0 G0 > D0")
def _normalize(x: Tensor, *, axis: int = -1) -> Tensor:
    return x / norms.norm(x, 2, (axis,), True).clamp_min(1e-12)


@define("NormalizeL1", grad="derive I0 G0 > D0")
def _normalize_l1(x: Tensor, *, axis: int = -1) -> Tensor:
    return functional.normalize(x, 1, axis)


def _dropout_gradient(w: Writer) -> None:
    pass_through(w) if w.args.get("is_test") else w.follow("DropoutGrad G0 O1 > D0")


@define("Dropout", outputs=(1, 2), grad=_dropout_gradient)
def _dropout(
    x: Tensor, *, ratio: float = 0.5, is_test: bool = False, generator: Generator, outputs: int
) -> list[Tensor]:
    if not 0 <= ratio < 1:
        raise ValueError(f"ratio must be at least 0 and less than 1, not {ratio}")
    if is_test:
        return [x, *[torch.ones_like(x, dtype=torch.bool) for _ in range(outputs - 1)]]
    mask = torch.rand(x.shape, generator=generator, device=x.device) >= ratio
    return [_dropped(x, mask, ratio=ratio), mask]


@define("DropoutGrad")
def _dropped(x: Tensor, mask: Tensor | None = None, *, ratio: float = 0.5, is_test: bool = False) -> Tensor:
    if mask is None and not is_test:
        raise ValueError("training needs the mask, Dropout's second output")
    return x if is_test or mask is None else (x * mask).mul_(1 / (1 - ratio))
