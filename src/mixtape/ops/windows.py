"""The geometry of sliding windows, which convolutions and pooling share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.rules import CanonicalRule, Spelling, ValueType

Layout = Literal["NCW", "NCHW", "NCDHW", "NWC", "NHWC", "NDHWC"] | None
CHANNELS_LAST = frozenset(("NWC", "NHWC", "NDHWC"))


def per_axis(name: str, values: Shape, default: int, dims: int) -> Shape:
    """Give an attribute such as ``stride`` a value for each spatial axis. The default is also the least value."""
    if not values:
        return (default,) * dims
    if len(values) != dims or min(values) < default:
        raise ValueError(f"{name} must hold {dims} numbers of at least {default}, not {values}")
    return values


def check_window(kernel: Shape, layout: Layout, ndim: int) -> None:
    """Refuse a kernel, a layout and a number of dimensions that do not go together."""
    if not 1 <= len(kernel) <= 3:
        raise ValueError(f"kernel {kernel} is {len(kernel)}D, but only 1D, 2D and 3D are possible")
    if min(kernel) < 1:
        raise ValueError(f"kernel {kernel} must be positive")
    if ndim != len(kernel) + 2:
        raise ValueError(f"with kernel {kernel}, data must have {len(kernel) + 2} dimensions, not {ndim}")
    if layout and len(layout) != ndim:
        raise ValueError(f"layout {layout} does not suit data with {ndim} dimensions")


def split_shape(shape: Shape, layout: Layout) -> tuple[int, int, Shape]:
    """Return the batch size, the channels and the spatial sizes."""
    return (shape[0], shape[-1], shape[1:-1]) if layout in CHANNELS_LAST else (shape[0], shape[1], shape[2:])


def join_shape(batch: int, channels: int, space: Iterable[int], layout: Layout) -> Shape:
    """Undo ``split_shape``."""
    return (batch, *space, channels) if layout in CHANNELS_LAST else (batch, channels, *space)


def window_count(size: int, kernel: int, stride: int, pad: int, dilate: int = 1) -> int:
    """Count the windows that fit along one axis."""
    room = size + 2 * pad - dilate * (kernel - 1) - 1
    if room < 0:
        raise ValueError(f"a kernel of {dilate * (kernel - 1) + 1} exceeds the padded size, {size + 2 * pad}")
    return room // stride + 1


def where_known(function: Callable[..., int], sizes: Shape, *settings: Shape) -> Shape:
    """Apply ``function`` to each known size and that axis's settings."""
    return tuple(-1 if size < 0 else function(size, *rest) for size, *rest in zip(sizes, *settings))


def geometry(kernel: Shape, stride: Shape, pad: Shape, dilate: Shape) -> tuple[Shape, Shape, Shape]:
    """Check ``stride``, ``pad`` and ``dilate``, and fill in their defaults."""
    dims = len(kernel)
    return per_axis("stride", stride, 1, dims), per_axis("pad", pad, 0, dims), per_axis("dilate", dilate, 1, dims)


def spelled_out(name: str, *settings: str) -> CanonicalRule:
    """Give each of a window's settings a number for each axis, and leave the default layout unsaid."""

    def rule(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling:
        given, dims = vars(attrs), len(attrs.kernel)
        full = {key: given[key] or (int(key != "pad"),) * dims for key in settings}
        layout = None if attrs.layout == ("NCW", "NCHW", "NCDHW")[dims - 1] else attrs.layout
        return name, given | full | {"layout": layout}

    return rule
