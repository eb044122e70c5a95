"""Convolution and pooling."""

import math
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.ops.onnx.shapes import pad
from mixtape.ops.onnx.table import Ints, Site, imports
from mixtape.ops.onnx.values import Refused, Value, call

AutoPad = Literal["", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"]


def _halves(totals: Ints, auto_pad: AutoPad) -> tuple[Shape, Shape]:
    less, more = tuple(total // 2 for total in totals), tuple(total - total // 2 for total in totals)
    return (less, more) if auto_pad == "SAME_UPPER" else (more, less)


class Window(NamedTuple):
    """A kernel's geometry, with the margins around the input."""

    kernel: Shape
    stride: Shape
    dilate: Shape
    before: Shape
    after: Shape

    @classmethod
    def of(cls, kernel: Ints, strides: Ints, dilations: Ints, pads: Ints) -> "Window":
        dims = len(kernel)
        margins = tuple(pads) or (0,) * 2 * dims
        if len(margins) != 2 * dims:
            raise ValueError(f"pads must hold {2 * dims} numbers, not {len(margins)}")
        ones = (1,) * dims
        return cls(tuple(kernel), tuple(strides) or ones, tuple(dilations) or ones, margins[:dims], margins[dims:])

    @property
    def spans(self) -> list[int]:
        return [(width - 1) * gap + 1 for width, gap in zip(self.kernel, self.dilate)]

    @property
    def settings(self) -> dict[str, Shape]:
        return {"kernel": self.kernel, "stride": self.stride, "dilate": self.dilate}

    def fitted(self, x: Value, auto_pad: AutoPad) -> "Window":
        """With SAME, pad so that there is a window for each stride."""
        if not auto_pad.startswith("SAME"):
            return self
        covered = [step if step == 1 else x.size(axis) % step or step for axis, step in enumerate(self.stride, 2)]
        before, after = _halves([max(span - size, 0) for span, size in zip(self.spans, covered)], auto_pad)
        return self._replace(before=before, after=after)

    def overhang(self) -> Shape:
        """The further margin with which a last window may stick out, if it starts before the padding."""
        return tuple(max(min(s - 1, span - 1 - n), 0) for n, s, span in zip(self.after, self.stride, self.spans))

    def cut(self, x: Tensor) -> Tensor:
        """Give each window of padded data as a last axis."""
        for axis, (span, step, gap) in enumerate(zip(self.spans, self.stride, self.dilate), 2):
            x = x.unfold(axis, span, step)[..., ::gap]
        return x.flatten(-len(self.kernel))


@imports("Conv")
def _convolution(
    x: Value,
    weight: Value,
    bias: Value | None = None,
    *,
    auto_pad: AutoPad = "",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Value:
    window = Window.of(kernel_shape or weight.sizes(2), strides, dilations, pads).fitted(x, auto_pad)
    x, margins = (x, window.before) if window.before == window.after else (pad(x, window.before, window.after), ())
    settings = {"num_filter": weight.size(0), "num_group": group, "no_bias": bias is None}
    return call("Convolution", x, weight, bias, pad=margins, **window.settings, **settings)


@imports("ConvTranspose")
def _transposed_convolution(
    x: Value,
    weight: Value,
    bias: Value | None = None,
    *,
    auto_pad: AutoPad = "",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    output_padding: Ints = (),
    output_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Value:
    window = Window.of(kernel_shape or weight.sizes(2), strides, dilations, pads)
    dims, before, after = len(window.kernel), window.before, window.after
    extra = output_padding or [0] * dims
    if output_shape or auto_pad.startswith("SAME"):
        totals = [more + span - step for more, span, step in zip(extra, window.spans, window.stride)]
        if output_shape:
            sizes = zip(totals, x.sizes(2), window.stride, output_shape[-dims:])
            totals = [total + size * step - wanted for total, size, step, wanted in sizes]
        before, after = _halves([max(total, 0) for total in totals], auto_pad)
        extra = [more + max(-total, 0) for more, total in zip(extra, totals)]
    settings = {"num_filter": weight.size(1) * group, "num_group": group, "no_bias": bias is None, "adj": extra}
    result = call(
        "Deconvolution", x, weight, bias, pad=before if before == after else (), **window.settings, **settings
    )
    return result if before == after else pad(result, [-n for n in before], [-n for n in after])


@imports("DeformConv")
def _deformable(
    x: Value,
    weight: Value,
    offset: Value,
    bias: Value | None = None,
    mask: Value | None = None,
    *,
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    offset_group: int = 1,
    pads: Ints = (),
    strides: Ints = (),
) -> Value:
    window = Window.of(kernel_shape or weight.sizes(2), strides, dilations, pads)
    settings = {"num_filter": weight.size(0), "num_group": group, "num_deformable_group": offset_group}
    name, x = "_contrib_ModulatedDeformableConvolution", pad(x, window.before, window.after)
    # The one without a mask has other rules at the border.
    mask = mask or call("ones_like", call("slice", offset, begin=(None, None), end=(None, None), step=(1, 2)))
    return call(name, x, offset, mask, weight, bias, no_bias=bias is None, **window.settings, **settings)


def _slide(kind: str, x: Value, window: Window, overhang: Shape) -> Value:
    """The maximum or the sum of each window."""
    fill = 0 if kind == "sum" else -math.inf if x.is_float else torch.iinfo(x.dtype).min
    margins = window.before
    if any(overhang) or window.before != window.after or set(window.dilate) != {1} or not x.is_float:
        x, margins = pad(x, window.before, [a + b for a, b in zip(window.after, overhang)], fill), ()
    if set(window.dilate) == {1} and x.is_float:
        return call("Pooling", x, pool_type=kind, kernel=window.kernel, stride=window.stride, pad=margins)
    return x.maker.constant(window.cut(x.data).amax(-1) if kind == "max" else window.cut(x.data).sum(-1))


def _places_of_maxima(x: Value, window: Window, overhang: Shape, by_columns: bool) -> Tensor:
    data, after = x.data, [a + b for a, b in zip(window.after, overhang)]
    places = torch.arange(data.numel(), device=data.device)
    if by_columns:
        places = places.reshape(*data.shape[:2], *data.shape[:1:-1]).permute(0, 1, *range(data.ndim - 1, 1, -1))
    values = window.cut(pad(x.to(torch.float64), window.before, after, -math.inf).data)
    places = window.cut(pad(x.maker.constant(places.reshape(data.shape)), window.before, after, -1).data)
    is_best = (values == values.amax(-1, keepdim=True)) & (places >= 0)
    return places.gather(-1, is_best.byte().argmax(-1, keepdim=True))[..., 0]


@imports("MaxPool", outputs=2)
@imports("AveragePool LpPool")
def _pool(
    x: Value,
    *,
    kernel_shape: Ints,
    auto_pad: AutoPad = "",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Ints = (),
    p: float = 2,
    pads: Ints = (),
    storage_order: int = 0,
    strides: Ints = (),
    site: Site,
) -> list[Value | Tensor]:
    window = Window.of(kernel_shape, strides, dilations, pads).fitted(x, auto_pad)
    none = (0,) * len(kernel_shape)
    overhang = window.overhang() if ceil_mode and auto_pad in ("", "NOTSET") else none
    if site.call.kind == "MaxPool":
        places = [_places_of_maxima(x, window, overhang, bool(storage_order))] if site.wants(1) else []
        return [_slide("max", x, window, overhang), *places]
    if site.call.kind == "LpPool":
        return [(_slide("sum", call("abs", x.widened()) ** p, window, overhang) ** (1 / p)).to(x.dtype)]
    if count_include_pad and any(overhang) and set(window.dilate) != {1}:
        # ONNX's reference counts what sticks out, and ONNX Runtime does not. Without dilations, PyTorch settles it.
        raise Refused("ceil_mode, count_include_pad and dilations together")
    if window.before == window.after and overhang == none and set(window.dilate) == {1}:
        settings = {"kernel": window.kernel, "stride": window.stride, "pad": window.before}
        return [call("Pooling", x, pool_type="avg", count_include_pad=bool(count_include_pad), **settings)]
    counted = pad(call("ones_like", x), window.before, window.after, count_include_pad)
    return [
        _slide("sum", x, window, overhang) / _slide("sum", counted, window._replace(before=none, after=none), overhang)
    ]


def _global(kind: str, x: Value) -> Value:
    return call("Pooling", x, pool_type=kind, global_pool=True, kernel=(1,) * (x.ndim - 2))


imports("GlobalMaxPool")(lambda x: _global("max", x))
imports("GlobalAveragePool")(lambda x: _global("avg", x))
imports("GlobalLpPool")(lambda x, *, p=2: (_global("sum", call("abs", x.widened()) ** p) ** (1 / p)).to(x.dtype))
