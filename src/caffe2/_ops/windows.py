"""The arguments that convolutions, pooling and padding share."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from torch import Tensor
from torch.nn import functional

from caffe2._ops.operands import Order
from mixtape.core.attributes import Shape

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

    def over(self, space: Shape, kernel: Shape = ()) -> "Window":
        """Settle every setting for data of this spatial shape. ``kernel`` is the weight's, if there is one."""
        dims = len(space)

        def spread(name: str, values: Shape, count: int = dims) -> Shape:
            if len(values) not in (1, count):
                raise ValueError(f"{name} has {len(values)} numbers, but the data has {dims} spatial axes")
            return values * (count // len(values))

        size = spread("kernel", self.kernel or kernel)
        if kernel and size != kernel:
            raise ValueError(f"the kernel is {size}, but the weight's is {kernel}")
        stride, pads = spread("stride", self.stride), spread("pads", self.pads, 2 * dims)
        if self.legacy_pad == _SAME:
            needed = [max((-(-n // step) - 1) * step + width - n, 0) for n, width, step in zip(space, size, stride)]
            pads = (*(total // 2 for total in needed), *(total - total // 2 for total in needed))
        elif self.legacy_pad == _CAFFE:
            pads = (*pads[:dims], *map(_caffe_tail, space, size, stride, pads))
        return Window(size, stride, spread("dilation", self.dilation), pads, spread("adj", self.adj), 0, self.order)

    @property
    def margin(self) -> Shape | None:
        """The padding of each axis, if it is the same at both ends."""
        before = self.pads[: len(self.kernel)]
        return before if before == self.pads[len(before) :] else None

    def cells(self, counts: Sequence[int]) -> Iterator[tuple[Shape, Any]]:
        """Yield each position in the kernel, with the index of the padded data that it meets in ``counts`` windows."""
        for offsets in itertools.product(*map(range, self.kernel)):
            axes = zip(offsets, self.dilation, counts, self.stride)
            yield offsets, (..., *[slice(i * gap, i * gap + (n - 1) * step + 1, step) for i, gap, n, step in axes])

    def padded(self, x: Tensor, value: float | None = None, mode: str = "constant", sign: int = 1) -> Tensor:
        """Pad an NCHW tensor, or with a ``sign`` of -1 cut the padding off."""
        if not any(self.pads):
            return x
        dims = len(self.pads) // 2
        sides = [sign * side for axis in reversed(range(dims)) for side in self.pads[axis::dims]]
        return functional.pad(x, sides, mode, value)


def _caffe_tail(size: int, width: int, step: int, head: int) -> int:
    """Caffe keeps a last window that sticks out, unless it starts in the padding."""
    whole, rest = divmod(size + 2 * head - width, step)
    return head + step * (rest > 0 and not (head and (whole + 1) * step >= size + head))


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
