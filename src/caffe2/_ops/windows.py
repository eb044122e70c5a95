"""The arguments that convolutions, pooling and padding share."""

import itertools
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Literal, NamedTuple

from caffe2._ops.operands import Order
from caffe2._ops.registry import Given
from caffe2._ops.symbols import V, Value, call, fixed_shape
from mixtape.core.attributes import Shape
from mixtape.ops.unlisted import pad_same, same_margins

_VALID, _SAME, _CAFFE = 1, 2, 3


class Window(NamedTuple):
    """A sliding window. A setting with one number holds for every axis."""

    kernel: Shape
    stride: Shape
    dilation: Shape
    pads: Shape  # before each axis, then after each
    adj: Shape
    legacy_pad: int
    order: Order

    def over(self, x: Value, kernel: Sequence[int] = ()) -> "Window":
        """Settle every setting for data in NCHW. ``kernel`` is the weight's, if there is one.

        ``legacy_pad`` stays only where the padding depends on sizes that may vary.
        """
        dims, legacy_pad = x.ndim - 2, 0

        def spread(name: str, values: Shape, count: int = dims) -> Shape:
            if len(values) not in (1, count):
                raise ValueError(f"{name} has {len(values)} numbers, but the data has {dims} spatial axes")
            return values * (count // len(values))

        size = spread("kernel", self.kernel or tuple(kernel))
        if kernel and size != tuple(kernel):
            raise ValueError(f"the kernel is {size}, but the weight's is {tuple(kernel)}")
        stride, pads = spread("stride", self.stride), spread("pads", self.pads, 2 * dims)
        if self.legacy_pad == _SAME:
            pads = same_margins(x.shape[2:], size, stride)
            legacy_pad = _SAME * (max(stride) > 1 and -1 in fixed_shape(x)[2:])
        elif self.legacy_pad == _CAFFE:
            pads = (*pads[:dims], *map(_caffe_tail, size, stride, pads))
        dilation, adj = spread("dilation", self.dilation), spread("adj", self.adj)
        return Window(size, stride, dilation, pads, adj, legacy_pad, self.order)

    @property
    def margin(self) -> Shape | None:
        """The padding of each axis, if it is always the same at both ends."""
        before = self.pads[: len(self.kernel)]
        return before if before == self.pads[len(before) :] and not self.legacy_pad else None

    def cells(self, counts: Sequence[int]) -> Iterator[tuple[Shape, tuple[EllipsisType | slice, ...]]]:
        """Yield each position in the kernel, with the index of the padded data that it meets in ``counts`` windows."""
        for offsets in itertools.product(*map(range, self.kernel)):
            axes = zip(offsets, self.dilation, counts, self.stride)
            yield offsets, (..., *[slice(i * gap, i * gap + (n - 1) * step + 1, step) for i, gap, n, step in axes])

    def padded(self, x: V, value: float = 0.0, mode: str = "constant", sign: int = 1) -> V:
        """Pad data in NCHW, or with a ``sign`` of -1 cut the padding off. A negative pad cuts too."""
        if self.legacy_pad:
            return call(pad_same, x, kernel=self.kernel, stride=self.stride, value=value)
        sides = [0, 0, 0, 0, *(sign * side for axis in range(x.ndim - 2) for side in self.pads[axis :: x.ndim - 2])]
        if max(sides) > 0:
            x = call("Pad", x, mode=mode, pad_width=tuple(max(side, 0) for side in sides), constant_value=value)
        if min(sides) < 0:
            begin, end = tuple(max(-n, 0) for n in sides[::2]), tuple(min(n, 0) or None for n in sides[1::2])
            x = call("slice", x, begin=begin, end=end)
        return x


Sliding = Given[Window]


def _caffe_tail(width: int, step: int, head: int) -> int:
    """Caffe keeps a last window that sticks out, unless it starts in the padding. This does that for any size."""
    return max(head, min(head + step, width) - 1) if head else step - 1


def _setting(name: str, default: int, one: int | None, each: Shape, *named: int | None) -> Shape:
    by_name = tuple(default if value is None else value for value in named) if set(named) != {None} else ()
    values = each or (by_name if one is None else (one,))
    if name != "pad" and min(values, default=default) < default:  # PadImage crops by a negative pad
        raise ValueError(f"{name} must be at least {default}, not {min(values)}")
    return values


def window(
    *,
    kernel: int | None = None,
    kernel_h: int | None = None,
    kernel_w: int | None = None,
    kernels: Shape = (),
    stride: int | None = None,
    stride_h: int | None = None,
    stride_w: int | None = None,
    strides: Shape = (),
    dilation: int | None = None,
    dilation_h: int | None = None,
    dilation_w: int | None = None,
    dilations: Shape = (),
    pad: int | None = None,
    pad_t: int | None = None,
    pad_l: int | None = None,
    pad_b: int | None = None,
    pad_r: int | None = None,
    pads: Shape = (),
    adj: int | None = None,
    adj_h: int | None = None,
    adj_w: int | None = None,
    adjs: Shape = (),
    legacy_pad: Literal[0, 1, 2, 3] = 0,
    order: Order = "NCHW",
) -> Window:
    """Read each setting in any of its three spellings."""
    margins = _setting("pad", 0, pad, pads, pad_t, pad_l, pad_b, pad_r) or (0,)
    if legacy_pad in (_VALID, _SAME) and any(margins):
        raise ValueError("legacy_pad VALID and SAME choose the padding themselves")
    return Window(
        _setting("kernel", 0, kernel or None, kernels, kernel_h, kernel_w),
        _setting("stride", 1, stride, strides, stride_h, stride_w) or (1,),
        _setting("dilation", 1, dilation, dilations, dilation_h, dilation_w) or (1,),
        margins,
        _setting("adj", 0, adj, adjs, adj_h, adj_w) or (0,),
        legacy_pad,
        order,
    )
