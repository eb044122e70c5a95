"""Normalization over the batch, the features, groups of channels, or neighbours."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import torch
from torch import Tensor
from torch.autograd.graph import increment_version
from torch.nn import functional

from mixtape.core import lockstep
from mixtape.core.attributes import Attrs, Choice, Shape
from mixtape.core.dtypes import constant
from mixtape.core.gradient import is_transformed, untaped
from mixtape.core.locks import writing
from mixtape.core.mode import mode
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Types, like_data, like_first
from mixtape.kernels import norms
from mixtape.ops.operands import at_least_float32, normalize_axis, resized
from mixtape.system import distributed

_FEW_VALUES = 2**16

Results = Tensor | tuple[Tensor, Tensor, Tensor]
_normalization = partial(operator, wide=True)


def _outputs(spread: str) -> Callable[[Attrs], Sequence[str]]:
    return lambda attrs: ("output", "mean", spread) if attrs.output_mean_var else ("output",)


@like_data
def _channel_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    """All else has an element for each position along ``axis``."""
    vector = (data[normalize_axis(getattr(attrs, "axis", 1), len(data))],)
    return [vector] * len(others), [vector] * 2


def _batch_norm_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    data = inputs[0] or outputs[0]
    wide = torch.float32 if data in (torch.float16, torch.bfloat16) else data
    return [data, *[dtype or wide for dtype in inputs[1:]]], [data, inputs[2] or wide, inputs[2] or wide]


_batch_norm = partial(
    operator,
    shapes=_channel_shapes,
    types=_batch_norm_types,
    outputs=_outputs("var"),
    aux=("moving_mean", "moving_var"),
    init={"moving_mean": '["zero", {}]', "moving_var": '["one", {}]'},
    pure=False,
)


def _normalized(
    values: Tensor, scale: Tensor, shift: Tensor, mean: Tensor | None, var: Tensor | None, eps: float, cudnn_off: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the result and, if no statistics are given, the batch's mean and ``1 / sqrt(var + eps)``."""
    arguments = values, scale, shift, mean, var, mean is None, 0.0, eps
    if cudnn_off or not values.is_cuda:
        return torch.native_batch_norm(*arguments)
    # This is torch.batch_norm, which takes cuDNN wherever that can serve, but it also returns the statistics.
    return torch._batch_norm_impl_index(*arguments, True)[:3]


def _move(states: Sequence[Tensor], found: Sequence[Tensor], momentum: float) -> None:
    with writing:
        for state, value in zip(states, found):
            state.mul_(momentum).add_(value, alpha=1 - momentum)  # lerp would make an infinity NaN


def _training(
    values: Tensor,
    scale: Tensor,
    shift: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    momentum: float,
    eps: float,
    cudnn_off: bool,
) -> tuple[Tensor, Tensor, Tensor]:
    """Normalize by the batch's statistics, and move the running ones."""
    count, dtype = values.numel() // values.shape[1], values.dtype
    is_plain = dtype is scale.dtype is shift.dtype is moving_mean.dtype is moving_var.dtype is torch.float32
    is_plain = is_plain and values.is_cpu and scale.is_cpu
    if is_plain and not is_transformed() and count > 1 and values.numel() <= _FEW_VALUES and 0 < momentum < 1:
        # Two calls in place of many. The kernel moves towards the unbiased variance, so it gets an unbiased one.
        unbiased, states = constant(count / (count - 1), dtype), (moving_mean.data, moving_var.data)
        with writing:
            moving_var.mul_(unbiased)
            results = torch.native_batch_norm(values, scale, shift, *states, True, 1 - momentum, eps)
            moving_var.div_(unbiased)
        increment_version(moving_mean)
        return results
    result, mean, inverse = _normalized(values, scale, shift, None, None, eps, cudnn_off)
    var = inverse.pow(-2).sub_(constant(eps, inverse.dtype)).relu_()
    _move((moving_mean, moving_var), (mean, var), momentum)
    return result, mean, inverse


@_batch_norm("BatchNorm", "_npx_batch_norm", "CuDNNBatchNorm")
def batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: float = 1e-3,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    axis: int = 1,
    cudnn_off: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Results:
    """``gamma * (data - mean) / sqrt(var + eps) + beta``, for each position along ``axis``.

    Training uses the batch's mean and biased variance, and moves ``moving_mean`` and ``moving_var`` towards them,
    keeping the share ``momentum``. Prediction and ``use_global_stats`` use the moving ones. ``fix_gamma`` takes gamma
    as 1. ``output_mean_var`` adds the mean and ``1 / sqrt(var + eps)`` as outputs, which have no gradient.

    The result has the input's shape. The other four inputs are vectors, with an element for each channel.

    Example:
        >>> x, ones, zeros = mx.nd.array([[1], [5]]), mx.nd.ones(1), mx.nd.zeros(1)
        >>> with mx.autograd.train_mode():
        ...     mx.nd.BatchNorm(x, ones, zeros, zeros.copy(), ones.copy()).round().asnumpy().tolist()
        [[-1.0], [1.0]]
    """
    values = data
    if moved := axis != 1 or data.ndim < 2:
        axis = normalize_axis(axis, data.ndim)
        values = data.movedim(axis, 1) if data.ndim > 1 else data[None]
    # PyTorch's kernel would read past the end of a short vector.
    if not values.shape[1:2] == gamma.shape == beta.shape == moving_mean.shape == moving_var.shape:
        raise ValueError(f"gamma, beta, moving_mean and moving_var must each have shape ({values.shape[1]},)")
    scale = torch.ones_like(gamma) if fix_gamma else gamma
    if mode.training and not use_global_stats and values.numel():
        result, mean, inverse = _training(values, scale, beta, moving_mean, moving_var, momentum, eps, cudnn_off)
    else:
        mean, var = untaped(moving_mean), untaped(moving_var)
        if values.numel():
            result = _normalized(values, scale, beta, mean, var, eps, cudnn_off)[0]
        else:  # the kernel's gradient would divide by zero, which ends the process
            result = values + (scale + beta).sum().to(values.dtype)
        inverse = (var + eps).rsqrt() if output_mean_var else var
    if moved:
        result = result.movedim(1, axis) if data.ndim > 1 else result[0]
    return (result, mean.to(beta.dtype), inverse.to(beta.dtype)) if output_mean_var else result


@_batch_norm("_contrib_BatchNormWithReLU", "_npx_batch_norm_with_relu", extends=batch_norm)
def batch_norm_with_relu(*inputs: Tensor, **attrs: object) -> Results:
    """``BatchNorm``, and then ``relu``."""
    result = batch_norm.dense(*inputs, **attrs)
    return result.relu() if isinstance(result, Tensor) else (result[0].relu(), *result[1:])


@_batch_norm("BatchNorm_v1", extends=batch_norm, omits=["axis", "cudnn_off", "min_calib_range", "max_calib_range"])
def batch_norm_v1(*inputs: Tensor, **attrs: object) -> Results:
    """``BatchNorm`` along axis 1, whose third output is the variance itself."""
    result = batch_norm.dense(*inputs, **attrs)
    return result if isinstance(result, Tensor) else (*result[:2], result[2].pow(-2) - batch_norm.view(attrs).eps)


def _over_devices(ndev: int, key: str, context: int, moments: Tensor) -> Tensor:
    """Sum over the workers, and over as many contexts of each as there are devices for."""
    workers = distributed.size()
    if ndev <= workers:
        return distributed.total("SyncBatchNorm", moments)
    if ndev % workers:
        raise ValueError(f"{workers} workers cannot have equal shares of ndev={ndev} devices")
    if not key:
        raise ValueError("over several contexts of one process it needs a key, which no other layer has")
    beyond = partial(distributed.total, f"SyncBatchNorm {key}") if workers > 1 else None
    return lockstep.total(key, context, ndev // workers, moments, beyond)


def _joint_batch_norm(
    data: Tensor, gamma: Tensor, beta: Tensor, eps: float, total: Callable[[Tensor], Tensor]
) -> tuple[Tensor, Tensor, Tensor]:
    _check_channels(data, 2)
    if not data.shape[1:2] == gamma.shape == beta.shape:
        raise ValueError(f"gamma and beta must each have shape ({data.shape[1]},)")
    values = at_least_float32(data[..., None].flatten(2))
    count = len(values) * values.shape[2]
    centre = values.sum((0, 2)) / max(count, 1)
    spread = (values - centre[:, None]).square().sum((0, 2))
    # In float64, where the mean square less the squared mean keeps its digits.
    own = centre.double()
    moments = torch.stack((torch.full_like(own, count), own * count, spread + own.square() * count))
    counts, sums, squares = total(moments)
    mean, var = (x.to(values.dtype) for x in (sums / counts, (squares / counts - (sums / counts).square()).clamp(0)))
    result = (values - mean[:, None]) * (gamma * (var + eps).rsqrt())[:, None] + beta[:, None]
    return result.reshape(data.shape).to(data.dtype), mean.detach(), var.detach()


@_batch_norm("_contrib_SyncBatchNorm", "_npx_sync_batch_norm", extends=batch_norm_v1, library=True)
def sync_batch_norm(*inputs: Tensor, ndev: int = 1, key: str = "", **attrs: object) -> Results:
    """``BatchNorm_v1``, with the statistics of all workers' batches together, or of those of ``ndev`` devices.

    The contexts of one process know the layer by its ``key``, and each other by their copies of ``moving_mean``.

    Args:
        ndev: The number of devices that share the statistics.
        key: A name for this layer, the same on all of them.

    Example:
        >>> x, ones, zeros = mx.nd.array([[1], [5]]), mx.nd.ones(1), mx.nd.zeros(1)
        >>> with mx.autograd.train_mode():
        ...     y = mx.nd.contrib.SyncBatchNorm(x, ones, zeros, zeros.copy(), ones.copy(), key="bn")
        >>> y.round().asnumpy().tolist()
        [[-1.0], [1.0]]
    """
    given, (data, gamma, beta, moving_mean, moving_var) = batch_norm_v1.view(attrs), inputs
    # A rehearsal's values do not count, and another worker may have its graph already.
    is_real = not (mode.tracer is not None and mode.tracer.rehearsing)
    if mode.training and not given.use_global_stats and max(ndev, distributed.size()) > 1 and is_real:
        scale = torch.ones_like(gamma) if given.fix_gamma else gamma
        total = partial(_over_devices, ndev, key, moving_mean.data_ptr())
        result, mean, var = _joint_batch_norm(data, scale, beta, given.eps, total)
        _move((moving_mean, moving_var), (mean, var), given.momentum)
        return (result, mean.to(beta.dtype), var.to(beta.dtype)) if given.output_mean_var else result
    return batch_norm_v1.dense(*inputs, **attrs)


@like_data
def _layer_norm_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    return [(data[normalize_axis(attrs.axis, len(data))],)] * 2, [resized(data, attrs.axis, 1)] * 2


@_normalization(
    "LayerNorm", "_npx_layer_norm", shapes=_layer_norm_shapes, outputs=_outputs("std"), per_sample=True, along="axis"
)
def layer_norm(
    data: Tensor, gamma: Tensor, beta: Tensor, *, axis: int = -1, eps: float = 1e-5, output_mean_var: bool = False
) -> Results:
    """``gamma * (data - mean) / sqrt(var + eps) + beta``, with the mean and variance taken along ``axis``.

    ``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient.
    """
    values = data if axis == -1 else data.movedim(normalize_axis(axis, data.ndim), -1)
    result, mean, inverse = torch.native_layer_norm(values, values.shape[-1:], gamma, beta, eps)
    result = result if axis == -1 else result.movedim(-1, axis)
    if not output_mean_var:
        return result
    return result, mean.movedim(-1, axis).to(data.dtype), inverse.reciprocal().movedim(-1, axis).to(data.dtype)


def _check_channels(data: Tensor, least: int) -> None:
    if data.ndim < least:
        raise ValueError(f"data must have at least {least} dimensions")


@_normalization("InstanceNorm", "_npx_instance_norm", shapes=_channel_shapes)
def instance_norm(data: Tensor, gamma: Tensor, beta: Tensor, *, eps: float = 1e-3) -> Tensor:
    """Normalize each channel of each sample over space, then scale by ``gamma`` and shift by ``beta``."""
    _check_channels(data, 3)
    return torch.group_norm(data, data.shape[1], gamma, beta, eps)


@like_data
def _group_norm_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    if len(data) < 2:
        return [], []
    sizes: Shape = (data[1], attrs.num_groups) if attrs.group_norm_per_channel else (attrs.num_groups, data[1])
    vector = next((shape for shape in others if shape and shape[0] in sizes and shape[0] > 0), sizes[:1])
    return [vector] * 2, [(data[0], attrs.num_groups)] * 2


@operator("GroupNorm", "_npx_group_norm", shapes=_group_norm_shapes, outputs=_outputs("std"), wide=True)
def group_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    *,
    num_groups: int = 1,
    eps: float = 1e-5,
    output_mean_var: bool = False,
    group_norm_per_channel: Choice = False,
) -> Results:
    """Normalize each group of channels of each sample. ``gamma`` and ``beta`` are for each group or each channel.

    ``output_mean_var`` adds the mean and ``sqrt(var + eps)`` as outputs, which have no gradient.

    Args:
        num_groups: The number of groups, which must divide the channels.
    """
    _check_channels(data, 2)
    channels = data.shape[1]
    if num_groups < 1 or channels % num_groups:
        raise ValueError(f"{channels} channels cannot form {num_groups} groups")
    if gamma.shape == beta.shape == (num_groups,):
        gamma, beta = gamma.repeat_interleave(channels // num_groups), beta.repeat_interleave(channels // num_groups)
    result = torch.group_norm(data, num_groups, gamma, beta, eps)
    if not output_mean_var:
        return result
    var, mean = torch.var_mean(data.detach().reshape(len(data), num_groups, -1), 2, correction=0)
    return result, mean, (var + eps).sqrt()


@_normalization("L2Normalization", shapes=like_first)
def l2_normalization(
    data: Tensor, *, eps: float = 1e-10, mode: Literal["instance", "channel", "spatial"] = "instance"
) -> Tensor:
    """Divide by ``sqrt(sum(data ** 2) + eps)``, summing over each sample, over the channels, or over space.

    Args:
        mode: What is summed over: all but axis 0, axis 1, or all but axes 0 and 1.

    Example:
        >>> (mx.nd.L2Normalization(mx.nd.array([[3, 4]])) * 10).round().asnumpy().tolist()
        [[6.0, 8.0]]
    """
    _check_channels(data, {"instance": 1, "channel": 2, "spatial": 3}[mode])
    # An extra axis, as PyTorch takes an empty list of axes to mean all of them.
    values = at_least_float32(data[..., None])
    axes = (1,) if mode == "channel" else tuple(range(1 if mode == "instance" else 2, values.ndim))
    if data.is_cpu:
        inverse = (values.square().sum(axes, keepdim=True) + eps).rsqrt()
        if norms.are_safe(inverse):
            return (values * inverse)[..., 0].to(data.dtype)
    length = norms.norm(values, 2, axes, True)
    return (values / length.hypot(length.new_tensor(eps).sqrt()))[..., 0].to(data.dtype)


@_normalization("LRN", shapes=like_first)
def local_response_norm(
    data: Tensor, *, alpha: float = 1e-4, beta: float = 0.75, knorm: float = 2.0, nsize: int
) -> Tensor:
    """Divide by ``(knorm + alpha * m) ** beta``, where m is the mean square of the ``nsize`` nearest channels."""
    _check_channels(data, 2)
    if nsize < 1 or nsize % 2 == 0:
        raise ValueError(f"nsize must be odd and positive, not {nsize}")
    squares = functional.pad(data.square(), [0, 0] * (data.ndim - 2) + [nsize // 2] * 2)
    total = sum((squares[:, i : i + data.shape[1]] for i in range(1, nsize)), squares[:, : data.shape[1]])
    base = total * (alpha / nsize) + knorm
    # Each is several times faster than a power.
    return data * ((root := base.rsqrt()) / root.rsqrt() if beta == 0.75 else (base.log() * -beta).exp())
