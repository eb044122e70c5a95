"""Convolution and its transpose."""

from math import prod
from operator import floordiv, gt, lt, mod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import Maker, Writer
from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.registry import define, ignored, translate
from caffe2._ops.symbols import V, Value, call, concrete
from caffe2._ops.windows import Sliding, Window, window
from mixtape.core.attributes import Shape
from mixtape.core.gradient import is_recorded
from mixtape.core.registry import Values
from mixtape.ops.operands import widened

_NAMES = ("Conv", "Conv1D", "Conv2D", "Conv3D")
_MANY_WEIGHTS = 2**16
_backward = torch.ops.aten.convolution_backward.default


def gradient_of(recipe: str, inputs_without_bias: int) -> Maker:
    """Make the gradient of a layer with filters, from the recipe for all but its image."""

    def write(w: Writer) -> None:
        wanted = recipe + ("" if w.args.get("no_gradient_to_input") else " D0")
        w.follow(wanted, **({"no_bias": 1} if len(w.op.input) == inputs_without_bias else {}))

    return write


def _is_mostly_weights(x: Value, weight: Value, at: Window, group: int) -> bool:
    """Tell whether the images are so small that laying the weight out for oneDNN would take most of the time."""
    if x.ndim != 4 or group != 1 or x.dtype is not torch.float32 or weight.numel() < _MANY_WEIGHTS or not x.numel():
        return False
    pixels = len(x) * prod(x.shape[2:]) // prod(at.stride)
    return pixels <= len(weight) and getattr(x, "is_cpu", True) and at.order == "NCHW"


def _goes_by_rows(at: Window) -> bool:
    """PyTorch moves the rows of an image's planes 3 to 7 times as fast as the taps of its windows."""
    return prod(at.kernel) > 1 and not is_recorded()


def _patches(x: Tensor, at: Window) -> tuple[Tensor, Shape]:
    """Give a row of what each window sees, by channel and place in the kernel, and the windows' grid in all images."""
    by_rows = _goes_by_rows(at)
    (top, left), x = at.margin or (0, 0), x.contiguous() if by_rows else x
    x = functional.pad(x, (left, left, top, top)) if top or left else x
    x = at.unfolded(x)
    grid, x = (len(x), *x.shape[2:4]), x.movedim(1, 3)
    return (x.permute(3, 4, 5, 0, 1, 2).reshape(-1, prod(grid)).t() if by_rows else x.reshape(prod(grid), -1)), grid


def _gradients_by_products(x: Tensor, weight: Tensor, dy: Tensor, at: Window, wants_dx: bool) -> list[Tensor]:
    """The gradients of the weight and of the data, if that is wanted."""
    (patches, grid), rows = _patches(x, at), dy.movedim(1, 3).flatten(0, 2)
    if dy.shape != (len(x), len(weight), *grid[1:]):
        raise ValueError(f"the gradient's shape, {tuple(dy.shape)}, is not the output's")
    dw = (rows.t() @ patches).view(weight.shape)
    if not wants_dx:
        return [dw]
    if by_rows := _goes_by_rows(at):
        parts = (weight.flatten(1).t() @ rows.t()).view(*weight.shape[1:], *grid).permute(3, 0, 4, 5, 1, 2)
    else:
        parts = (rows @ weight.flatten(1)).view(*grid, *weight.shape[1:]).movedim(3, 1)
    if at.kernel == at.stride == (1, 1) and not any(at.margin or ()):
        return [dw, parts[..., 0, 0]]
    (top, left), (height, width) = at.margin or (0, 0), x.shape[2:]
    sides = height + 2 * top, width + 2 * left
    dx = x.new_zeros(*x.shape[:2], *sides) if by_rows else x.new_zeros(len(x), *sides, x.shape[1]).movedim(3, 1)
    for offsets, cells in at.cells(dy.shape[2:]):
        dx[cells].add_(parts[..., offsets[0], offsets[1]])
    return [dw, dx[..., top : top + height, left : left + width].contiguous(memory_format=torch.channels_last)]


def _with_whole_step(x: V, weight: V, at: Window) -> tuple[V, V, Window]:
    """An ``adj`` as large as the stride, which the kernels refuse, is one more row of zeros."""
    if any(map(gt, at.adj, at.stride)):
        raise ValueError(f"adj {at.adj} cannot exceed stride {at.stride}")
    rows = at._replace(pads=(*[0] * len(at.adj), *map(floordiv, at.adj, at.stride)))
    return rows.padded(x), weight, at._replace(adj=tuple(map(mod, at.adj, at.stride)))


def _prepared(x: V, weight: V, window: Window, group: int, transposed: bool = False) -> tuple[V, V, Window]:
    """Bring both to NCHW, and pad the data if the kernels, which pad both ends alike, cannot."""
    if x.ndim != weight.ndim or x.ndim < 3:
        raise ValueError("the data and the weight must have the same number of dimensions, at least 3")
    x, weight = channels_first(x, window.order), channels_first(weight, window.order)
    if group < 1 or x.shape[1] != (len(weight) if transposed else weight.shape[1] * group) or len(weight) % group:
        raise ValueError(f"{x.shape[1]} channels in {group} groups do not suit the weight")
    if transposed:  # VALID and SAME pad nothing
        if max(window.dilation) > 1:
            ignored("ConvTranspose has no dilation")
        at = window._replace(legacy_pad=0, dilation=(1,)).over(x, weight.shape[2:])
        return (x, weight, at) if all(map(lt, at.adj, at.stride)) else _with_whole_step(x, weight, at)
    window = window.over(x, weight.shape[2:])
    is_eager = isinstance(x, Tensor) and isinstance(weight, Tensor) and not is_recorded()  # graphs see to layouts
    if is_eager and x.ndim == 4 and not _is_mostly_weights(x, weight, window, group):
        weight = concrete(weight).to(memory_format=torch.channels_last)  # which is faster, and which the results keep
    return x if window.margin else window.padded(x), weight, window


def _gradient_shapes(attrs: Values, x: Shape, weight: Shape, dy: Shape) -> list[Shape]:
    return [weight, x] if attrs.get("no_bias") else [weight, (dy[1 if attrs["window"].order == "NCHW" else -1],), x]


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
        is_anew = isinstance(x, Tensor) or x.builder.trains  # a graph that predicts lays its weights out once
        if is_anew and not transposed and _is_mostly_weights(x, weight, at, group):
            patches, grid = _patches(concrete(x, "small images"), at)
            filters, shift = concrete(weight, "small images").flatten(1), None if bias is None else concrete(bias)
            return functional.linear(patches, filters, shift).unflatten(0, grid).movedim(3, 1)
        shape = {"kernel": at.kernel, "stride": at.stride, "dilate": at.dilation, "pad": at.margin or ()}
        attrs = {**shape, "num_group": group, "no_bias": bias is None}
        if not transposed:
            return in_order(call("Convolution", x, weight, bias, num_filter=len(weight), **attrs), at.order)
        y = call("Deconvolution", x, weight, bias, num_filter=weight.shape[1] * group, adj=at.adj, **attrs)
        return in_order(y if at.margin else at.padded(y, sign=-1), at.order)

    if not transposed:
        fused = translate("ConvRelu", shared=window, arguments_of=convolve)
        fused(lambda *inputs, **attrs: call("relu", convolve(*inputs, **attrs)))

    @define(*[f"{name}Gradient" for name in names], shared=window, outputs=(1, 3), shapes=_gradient_shapes)
    def gradient(
        x: Tensor, weight: Tensor, dy: Tensor, *, group: int = 1, no_bias: bool = False, window: Sliding, outputs: int
    ) -> list[Tensor]:
        given = channels_first(x, window.order).shape
        x, weight, at = _prepared(x, weight, window, group, transposed)
        dy, zeros, wants_dx = channels_first(dy, at.order), (0,) * len(at.kernel), outputs > 2 - no_bias
        dy = at.padded(dy) if transposed and not at.margin else dy
        if not transposed and _is_mostly_weights(x, weight, at, group):
            dw, *found = _gradients_by_products(x, weight, dy, at, wants_dx)
            return [
                dw,
                *([] if no_bias else [dy.sum((0, 2, 3))]),
                *[y if at.margin else at.padded(y, sign=-1) for y in found],
            ]
        thin = wants_dx and not transposed and x.is_cpu and x.ndim == 4 and group == 1 and x.shape[1] <= 3
        thin = thin and not is_recorded()
        settings = (at.stride, at.margin or zeros, at.dilation, transposed, at.adj if transposed else zeros, group)
        dx, dw, db = _backward(dy, x, weight, [dy.shape[1]], *settings, [wants_dx and not thin, True, not no_bias])
        grads = [in_order(dw, at.order).contiguous(), *([] if no_bias else [db])]
        if not wants_dx:
            return grads
        dx = _image_gradient(x, weight, dy, at) if thin else dx[tuple(map(slice, given))] if transposed else dx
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
