"""Convolution and its transpose."""

from typing import Any

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer, pullback
from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.registry import Unparsed, define
from caffe2._ops.windows import Window, window
from mixtape.ops import conv
from mixtape.ops.operands import widened

_NAMES = ("Conv", "Conv1D", "Conv2D", "Conv3D")


def _gradient(w: Writer) -> None:
    recipe = "I0 I1 G0 > D1 D2" + ("" if w.args.get("no_gradient_to_input") else " D0")
    w.follow(recipe, **({"no_bias": 1} if len(w.op.input) == 2 else {}))


def _prepared(x: Tensor, weight: Tensor, window: Window, group: int) -> tuple[Tensor, Tensor, Window]:
    """Bring both to NCHW, and pad the data if the kernels, which pad both ends alike, cannot."""
    if x.ndim != weight.ndim or x.ndim < 3:
        raise ValueError("the data and the weight must have the same number of dimensions, at least 3")
    x, weight = channels_first(x, window.order), channels_first(weight, window.order)
    if group < 1 or x.shape[1] != weight.shape[1] * group or len(weight) % group:
        raise ValueError(f"{x.shape[1]} channels in {group} groups do not suit the weight")
    window = window.over(tuple(x.shape[2:]), tuple(weight.shape[2:]))
    x = x if window.margin else window.padded(x)
    # Convolutions and pooling are faster with the channels last in memory, which their results keep.
    return x, weight.to(memory_format=torch.channels_last) if x.ndim == 4 else weight, window


@define(*_NAMES, shared=window, grad=_gradient)
def _conv(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    no_bias: bool = False,
    no_gradient_to_input: bool = False,
    window: Unparsed,
) -> Tensor:
    x, weight, at = _prepared(x, weight, window, group)
    shape: dict[str, Any] = {"kernel": at.kernel, "stride": at.stride, "dilate": at.dilation, "pad": at.margin or ()}
    return in_order(
        conv.convolution.kernel(x, weight, bias, num_filter=len(weight), num_group=group, **shape), at.order
    )


@define("ConvRelu", shared=window)
def _conv_relu(x: Tensor, weight: Tensor, bias: Tensor | None = None, *, group: int = 1, window: Unparsed) -> Tensor:
    return _conv(x, weight, bias, group=group, window=window).relu_()


@define(*[f"{name}Gradient" for name in _NAMES], shared=window, outputs=(1, 3))
def _conv_gradient(
    x: Tensor, weight: Tensor, dy: Tensor, *, group: int = 1, no_bias: bool = False, window: Unparsed, outputs: int
) -> list[Tensor]:
    x, weight, at = _prepared(x, weight, window, group)
    dy, zeros, wants_dx = channels_first(dy, at.order), (0,) * len(at.kernel), outputs > 2 - no_bias
    thin = wants_dx and x.is_cpu and x.ndim == 4 and group == 1 and x.shape[1] <= 3
    settings = ([len(weight)], at.stride, at.margin or zeros, at.dilation, False, zeros, group)
    wanted = [wants_dx and not thin, True, not no_bias]
    dx, dw, db = torch.ops.aten.convolution_backward.default(dy, x, weight, *settings, wanted)
    grads = [in_order(dw, at.order).contiguous(), *([] if no_bias else [db])]
    if not wants_dx:
        return grads
    dx = _image_gradient(x, weight, dy, at) if thin else dx
    return [*grads, in_order(dx if at.margin and not thin else at.padded(dx, sign=-1), at.order)]


def _image_gradient(x: Tensor, weight: Tensor, dy: Tensor, at: Window) -> Tensor:
    """The padded data's gradient, as one product. With an image's few channels, oneDNN takes 2 to 4 times as long."""
    parts = widened(torch.mm, weight.flatten(1).t(), dy.movedim(1, -1).reshape(-1, len(weight)).t())
    parts = parts.view(*weight.shape[1:], len(dy), *dy.shape[2:])
    dx = x.new_zeros(x.shape[1], len(x), *[size + 2 * pad for size, pad in zip(x.shape[2:], at.margin or (0, 0))])
    for offsets, cells in at.cells(dy.shape[2:]):
        dx[cells].add_(parts[:, offsets[0], offsets[1]])
    return dx.transpose(0, 1)


@define("ConvTranspose", shared=window, grad=_gradient)
def _conv_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    no_bias: bool = False,
    no_gradient_to_input: bool = False,
    window: Unparsed,
) -> Tensor:
    x, weight = channels_first(x, window.order), channels_first(weight, window.order)
    if x.ndim != weight.ndim or x.shape[1] != len(weight):
        raise ValueError(f"{x.shape[1]} channels do not suit the weight")
    at = window._replace(legacy_pad=0).over(tuple(x.shape[2:]), tuple(weight.shape[2:]))  # VALID and SAME pad nothing
    shape: dict[str, Any] = {
        "kernel": at.kernel,
        "stride": at.stride,
        "dilate": at.dilation,
        "adj": at.adj,
        "pad": at.margin or (),
    }
    y = conv.deconvolution.kernel(x, weight, bias, num_filter=weight.shape[1] * group, num_group=group, **shape)
    return in_order(y if at.margin else at.padded(y, sign=-1), at.order)


@define("ConvTransposeGradient", shared=window, outputs=(1, 3))
def _conv_transpose_gradient(
    x: Tensor, weight: Tensor, dy: Tensor, *, group: int = 1, no_bias: bool = False, window: Unparsed
) -> list[Tensor]:
    dx, dw = pullback(lambda x, weight: _conv_transpose(x, weight, group=group, window=window), dy, x, weight)
    return [dw, dx] if no_bias else [dw, channels_first(dy, window.order).sum((0, *range(2, dy.ndim))), dx]
