"""Scaling by rows, by channels and by gates, and the sums that batch norm needs over several devices."""

from collections.abc import Sequence

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import Order, as_rows, channels_first, matrix, merged_from, per_channel, shaped_like
from caffe2._ops.registry import MANY, define, translate
from caffe2._ops.symbols import Value, call, calls


def _row_product_gradient(w: Writer) -> None:
    w.add("RowMul", [w.grad(0), w.input(1)], [w.result(0)])
    products = w.add("Mul", [w.grad(0), w.input(0)], [f"{w.result(1)}before_aggregate"])
    w.add("ReduceTailSum", [products], [w.result(1)])


@translate("RowMul", grad=_row_product_gradient)
def _row_product(x: Value, factors: Value) -> Value:
    """Multiply each row by its factor."""
    if factors.numel() != len(x):
        raise ValueError(f"there are {factors.numel()} factors for {len(x)} rows")
    return x * as_rows(factors, x)


translate("ReduceTailSum")(lambda x: call("_np_sum", matrix(x, 1), axis=1))


@translate("SquareRootDivide", grad="SquareRootDivide G0 I1 > D0")
def _square_root_divide(x: Value, counts: Value) -> Value:
    """Divide each row by the root of its count, unless that is zero."""
    counts = counts.to(x.dtype)
    return _row_product(x, call("rsqrt", call("_npi_where_rscalar", counts, counts, scalar=1)))


@translate("ScaleBlobs", inputs=(1, MANY), outputs=(1, MANY))
def _scale_blobs(*inputs: Value, scale: float = 1.0) -> list[Value]:
    """``Scale`` for several tensors."""
    return [x * scale for x in inputs]


@translate("Glu", derive="I0 G0 > D0")
def _gated_linear_unit(x: Value, *, dim: int = -1) -> Value:
    """The first half along ``dim``, times the sigmoid of the second."""
    values, gates = calls("SliceChannel", x, num_outputs=2, axis=dim)
    return values * call("sigmoid", gates)


@translate("NormalizePlanarYUV")
def _normalize_planes(x: Value, mean: Value, std: Value) -> Value:
    """Standardize each channel."""
    return (x - per_channel(mean, x, "NCHW")) / per_channel(std, x, "NCHW")


@translate("RMSNorm", outputs=(2, 2), grad="G0 I0 I1 O1 > D0 D1 D2")
def _rms_norm(x: Value, scale: Value, bias: Value, *, axis: int = 1, eps: float = 0.0) -> list[Value]:
    """Divide by the root mean square over the axes from ``axis`` on, scale and shift. Its inverse is a result too."""
    rows = merged_from(x, axis)
    factors = call("rsqrt", call("_npi_mean", rows * rows, axis=-1) + eps)
    return [shaped_like(rows * factors.unsqueeze(-1) * scale.flatten() + bias.flatten(), x), factors]


@define("RMSNormGradient", outputs=(3, 3))
def _rms_norm_gradient(dy: Tensor, x: Tensor, scale: Tensor, factors: Tensor, *, axis: int = 1) -> list[Tensor]:
    dy, factors = matrix(dy, axis), factors.reshape(-1, 1)
    normal, slope = matrix(x, axis) * factors, dy * scale.flatten()
    dx = (slope - normal * (slope * normal).mean(1, keepdim=True)) * factors
    return [dx.reshape(x.shape), (dy * normal).sum(0).reshape(scale.shape), dy.sum(0).reshape(scale.shape)]


def _by_channel(reduction: str, terms: Sequence[Value], order: Order) -> list[Value]:
    return [call(reduction, channels_first(x, order), axis=(0, *range(2, x.ndim))) for x in terms]


@translate("ChannelStats", outputs=(2, 2), grad="")
def _channel_stats(x: Value, *, order: Order = "NCHW") -> list[Value]:
    """Each channel's sum, and its sum of squares."""
    return _by_channel("_np_sum", [x, x * x], order)


@translate("ChannelBackpropStats", outputs=(2, 2), grad="")
def _channel_backprop_stats(
    x: Value, mean: Value, inverse_std: Value, dy: Value, *, order: Order = "NCHW"
) -> list[Value]:
    """The gradients of a batch norm's scale and bias."""
    normal = (x - per_channel(mean, x, order)) * per_channel(inverse_std, x, order)
    return _by_channel("_np_sum", [dy * normal, dy], order)


@translate("BatchMoments", outputs=(2, 2), grad="G* I0 > D0")
def _batch_moments(x: Value, *, order: Order = "NCHW") -> list[Value]:
    """Each channel's mean, and its mean square."""
    return _by_channel("_npi_mean", [x, x * x], order)


@define("BatchMomentsGradient")
def _batch_moments_gradient(d_mean: Tensor, d_square: Tensor, x: Tensor, *, order: Order = "NCHW") -> Tensor:
    return (per_channel(d_mean, x, order) + 2 * x * per_channel(d_square, x, order)) * (len(d_mean) / max(x.numel(), 1))


@define("SinusoidPositionEncoding", grad="")
def _position_encoding(
    positions: Tensor, *, embedding_size: int = 100, alpha: float = 10000.0, amplitude: float = 1.0
) -> Tensor:
    """Sines and cosines in turn of each position, at frequencies that fall from 1 towards ``1 / alpha``."""
    steps = torch.arange(embedding_size, device=positions.device)
    angles = positions[..., None] / alpha ** (steps / embedding_size)
    return torch.where(steps % 2 == 0, angles.sin(), angles.cos()) * amplitude
