"""The arguments that convolutions, pooling and padding share."""

import itertools
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import Literal, NamedTuple

from torch import Tensor

from caffe2._ops.operands import Order
from caffe2._ops.registry import Given, ignored
from caffe2._ops.symbols import V, Value, call, fixed_shape
from mixtape.core.attributes import Shape, with_parameters
from mixtape.core.registry import Values
from mixtape.ops.unlisted import pad_same, same_margins

_VALID, _SAME, _CAFFE = 1, 2, 3
# A setting is given as one number (``pad``), as a list (``pads``), or by its sides (``pad_t``).
_SIDES = {"kernel": "hw", "stride": "hw", "dilation": "hw", "pad": "tlbr", "adj": "hw"}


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
        dilation, adj = spread("dilation", self.dilation), spread("adj", self.adj)
        if self.legacy_pad == _SAME:
            pads = same_margins(x.shape[2:], _spans(size, dilation), stride)
            legacy_pad = _SAME * (max(stride) > 1 and -1 in fixed_shape(x)[2:])
        elif self.legacy_pad == _CAFFE:
            pads = (*pads[:dims], *map(_caffe_tail, size, stride, pads))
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

    def unfolded(self, x: Tensor) -> Tensor:
        """See padded data in NCHW as (batch, channels, the windows' axes, the kernel's axes)."""
        for axis, (span, step, gap) in enumerate(
            zip(_spans(self.kernel, self.dilation), self.stride, self.dilation), 2
        ):
            x = x.unfold(axis, span, step)[..., ::gap]
        return x

    def padded(self, x: V, value: float = 0.0, mode: str = "constant", sign: int = 1) -> V:
        """Pad data in NCHW, or with a ``sign`` of -1 cut the padding off. A negative pad cuts too."""
        if self.legacy_pad:
            return call(pad_same, x, kernel=_spans(self.kernel, self.dilation), stride=self.stride, value=value)
        sides = [0, 0, 0, 0, *(sign * side for axis in range(x.ndim - 2) for side in self.pads[axis :: x.ndim - 2])]
        if max(sides) > 0:
            x = call("Pad", x, mode=mode, pad_width=tuple(max(side, 0) for side in sides), constant_value=value)
        if min(sides) < 0:
            begin, end = tuple(max(-n, 0) for n in sides[::2]), tuple(min(n, 0) or None for n in sides[1::2])
            x = call("slice", x, begin=begin, end=end)
        return x


Sliding = Given[Window]


def _spans(kernel: Shape, dilation: Shape) -> Shape:
    return tuple((size - 1) * gap + 1 for size, gap in zip(kernel, dilation))


def _caffe_tail(width: int, step: int, head: int) -> int:
    """Caffe keeps a last window that sticks out, unless it starts in the padding. This does that for any size."""
    return max(head, min(head + step, width) - 1) if head else step - 1


def _setting(given: Values, name: str, default: int) -> Shape:
    one, named = given.get(name), [given.get(f"{name}_{side}") for side in _SIDES[name]]
    if None in named and set(named) != {None}:
        ignored(f"{name} needs all its sides ({', '.join(f'{name}_{side}' for side in _SIDES[name])}) or none")
    values = given.get(f"{name}s") or ((one,) if one is not None else () if None in named else tuple(named))
    if name != "pad" and min(values, default=default) < default:  # PadImage crops by a negative pad
        raise ValueError(f"{name} must be at least {default}, not {min(values)}")
    return values


def window(
    *,
    kernel: int | None = None,
    legacy_pad: Literal[0, 1, 2, 3] = 0,
    order: Order = "NCHW",
    **given: int | Shape | None,
) -> Window:
    """Read each setting in any of its three spellings."""
    pads = _setting(given, "pad", 0) or (0,)
    if legacy_pad in (_VALID, _SAME) and any(pads):
        raise ValueError("legacy_pad VALID and SAME choose the padding themselves")
    size = _setting(given | {"kernel": kernel or None}, "kernel", 0)
    stride, dilation = _setting(given, "stride", 1) or (1,), _setting(given, "dilation", 1) or (1,)
    return Window(size, stride, dilation, pads, _setting(given, "adj", 0) or (0,), legacy_pad, order)


def _window(*, kernel: int | None = None, order: Order = "NCHW", **given: int | Shape | None) -> Window:
    """Read the settings of an operator that takes single sides. The others have the one number, or the default."""
    given["kernel"] = kernel
    for name, sides in _SIDES.items():
        keys = [f"{name}_{side}" for side in sides]
        if any(given.get(key) is not None for key in keys):
            rest = given.pop(name, None) or int(name in ("stride", "dilation"))
            given |= {key: rest for key in keys if given.get(key) is None}
    return window(order=order, **given)  # type: ignore[arg-type]


window_by_sides = _window  # whose name is that of the parameter which gets it
_NUMBERS = ["stride", "dilation", "pad", "adj", *(f"{name}_{side}" for name, sides in _SIDES.items() for side in sides)]
for _f in (window, window_by_sides):
    with_parameters(_f, (), **dict.fromkeys(_NUMBERS, (int | None, None)), **{f"{x}s": (Shape, ()) for x in _SIDES})
