"""Convolution and its transpose."""

import torch
from torch import Tensor

from caffe2._ops.gradients import Maker, Writer
from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call
from caffe2._ops.windows import Sliding, Window, window
from mixtape.core.gradient import is_recorded
from mixtape.ops.operands import widened

_NAMES = ("Conv", "Conv1D", "Conv2D", "Conv3D")
_backward = torch.ops.aten.convolution_backward.default


def gradient_of(recipe: str, inputs_without_bias: int) -> Maker:
    """Make the gradient of a layer with filters, from the recipe for all but its image."""

    def write(w: Writer) -> None:
        wanted = recipe + ("" if w.args.get("no_gradient_to_input") else " D0")
        w.follow(wanted, **({"no_bias": 1} if len(w.op.input) == inputs_without_bias else {}))

    return write


def _prepared(x: V, weight: V, window: Window, group: int, transposed: bool = False) -> tuple[V, V, Window]:
    """Bring both to NCHW, and pad the data if the kernels, which pad both ends alike, cannot."""
    if x.ndim != weight.ndim or x.ndim < 3:
        raise ValueError("the data and the weight must have the same number of dimensions, at least 3")
    x, weight = channels_first(x, window.order), channels_first(weight, window.order)
    if group < 1 or x.shape[1] != (len(weight) if transposed else weight.shape[1] * group) or len(weight) % group:
        raise ValueError(f"{x.shape[1]} channels in {group} groups do not suit the weight")
    if transposed:  # VALID and SAME pad nothing
        return x, weight, window._replace(legacy_pad=0).over(x, weight.shape[2:])
    window = window.over(x, weight.shape[2:])
    if isinstance(x, Tensor) and isinstance(weight, Tensor) and x.ndim == 4 and not is_recorded():  # graphs see to it
        weight = weight.to(memory_format=torch.channels_last)  # which is faster, and which the results keep
    return x if window.margin else window.padded(x), weight, window


def _define(names: tuple[str, ...], transposed: bool) -> None:
    @translate(*names, shared=window, grad=gradient_of("I0 I1 G0 > D1 D2", 2))
    def convolve(
        x: Value,
        weight: Value,
        bias: Value | None = None,
        *,
        group: int = 1,
        no_bias: bool = False,
        no_gradient_to_input: bool = False,
        window: Sliding,
    ) -> Value:
        x, weight, at = _prepared(x, weight, window, group, transposed)
        shape = {"kernel": at.kernel, "stride": at.stride, "dilate": at.dilation, "pad": at.margin or ()}
        attrs = {**shape, "num_group": group, "no_bias": bias is None}
        if not transposed:
            return in_order(call("Convolution", x, weight, bias, num_filter=len(weight), **attrs), at.order)
        y = call("Deconvolution", x, weight, bias, num_filter=weight.shape[1] * group, adj=at.adj, **attrs)
        return in_order(y if at.margin else at.padded(y, sign=-1), at.order)

    if not transposed:
        fused = translate("ConvRelu", shared=window, arguments_of=convolve)
        fused(lambda *inputs, **attrs: call("relu", convolve(*inputs, **attrs)))

    @define(*[f"{name}Gradient" for name in names], shared=window, outputs=(1, 3))
    def gradient(
        x: Tensor, weight: Tensor, dy: Tensor, *, group: int = 1, no_bias: bool = False, window: Sliding, outputs: int
    ) -> list[Tensor]:
        x, weight, at = _prepared(x, weight, window, group, transposed)
        dy, zeros, wants_dx = channels_first(dy, at.order), (0,) * len(at.kernel), outputs > 2 - no_bias
        dy = at.padded(dy) if transposed and not at.margin else dy
        thin = wants_dx and not transposed and x.is_cpu and x.ndim == 4 and group == 1 and x.shape[1] <= 3
        thin = thin and not is_recorded()
        settings = (at.stride, at.margin or zeros, at.dilation, transposed, at.adj if transposed else zeros, group)
        dx, dw, db = _backward(dy, x, weight, [dy.shape[1]], *settings, [wants_dx and not thin, True, not no_bias])
        grads = [in_order(dw, at.order).contiguous(), *([] if no_bias else [db])]
        if not wants_dx:
            return grads
        dx = _image_gradient(x, weight, dy, at) if thin else dx
        return [*grads, in_order(dx if transposed or (at.margin and not thin) else at.padded(dx, sign=-1), at.order)]


def _image_gradient(x: Tensor, weight: Tensor, dy: Tensor, at: Window) -> Tensor:
    """The padded data's gradient, as one product. With an image's few channels, oneDNN takes 2 to 4 times as long."""
    parts = widened(torch.bmm, weight.flatten(1).t().expand(len(dy), -1, -1), dy.flatten(2))
    parts = parts.view(len(dy), *weight.shape[1:], *dy.shape[2:])
    dx = x.new_zeros(*x.shape[:2], *[size + 2 * pad for size, pad in zip(x.shape[2:], at.margin or (0, 0))])
    for offsets, cells in at.cells(dy.shape[2:]):
        dx[cells].add_(parts[:, :, offsets[0], offsets[1]])
    return dx


_define(_NAMES, transposed=False)
_define(("ConvTranspose",), transposed=True)
