"""Resizing, cropping, padding and flipping images, by OpenCV's conventions.

An image is height x width x channels, and a batch has one more axis in front. Sizes are (width, height).
"""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Floats, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import same_shape
from mixtape.kernels.quick_forms import replaceable

NEAREST, LINEAR, CUBIC, AREA, LANCZOS, AUTOMATIC, RANDOM = 0, 1, 2, 3, 4, 9, 10
WARP_MODES = {NEAREST: "nearest", CUBIC: "bicubic", LANCZOS: "bicubic"}  # the others are bilinear
Size = tuple[int, int]
Box = tuple[int, int, int, int]
Uniform = Callable[[float, float], float]


def names(name: str) -> tuple[str, str]:
    """Name an operator for both ``mx.nd.image`` and ``mx.npx.image``."""
    return f"_image_{name}", f"_npx__image_{name}"


def uniform(low: float, high: float) -> float:
    """Draw one number from the generator that ``mx.random.seed`` sets."""
    return low + (high - low) * torch.rand((), dtype=torch.float64).item()


def size_of(data: Tensor) -> Size:
    """Return an image's or a batch's width and height."""
    if data.ndim not in (3, 4):
        raise ValueError(f"an image is height x width x channels, or a batch of those, not {tuple(data.shape)}")
    return data.shape[-2], data.shape[-3]


def as_float(data: Tensor) -> Tensor:
    """Convert to a type in which pixels can be mixed."""
    return data if data.dtype is torch.float64 else data.float()


def saturated(values: Tensor, dtype: torch.dtype) -> Tensor:
    """Convert back, clipping to an integer type's range."""
    if not dtype.is_floating_point:
        values = values.clamp(torch.iinfo(dtype).min, torch.iinfo(dtype).max)
    return narrowed(values, dtype)


def narrowed(values: Tensor, dtype: torch.dtype) -> Tensor:
    """Convert values that the type can hold."""
    return (values.short() if dtype is torch.uint8 else values).to(dtype)  # only by that way is it vectorized


def automatic_method(old: Size, new: Size) -> int:
    """Choose cubic to enlarge, area to shrink, and linear for a mixture."""
    if new[0] > old[0] and new[1] > old[1]:
        return CUBIC
    return AREA if new[0] < old[0] and new[1] < old[1] else LINEAR


def taps(old: int, new: int, method: int, shrinking: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each new pixel along an axis, return the old ones that it mixes, in order, and their weights."""
    scale, steps = old / new, np.arange(new, dtype=np.float64)[:, None]
    edges = steps * scale
    if method == NEAREST:
        places, weights = np.floor(steps * (1 / (new / old))), np.ones_like(steps)
    elif method != AREA:
        centres, reach = edges + (scale - 1) / 2, {LINEAR: 1, CUBIC: 2, LANCZOS: 4}[method]
        centres = centres.clip(0, old - 1) if method == LINEAR else centres
        places = np.floor(centres) + np.arange(1 - reach, 1 + reach)
        far = abs(places - centres)
        if method == CUBIC:
            weights = np.where(far <= 1, (1.25 * far - 2.25) * far**2 + 1, -0.75 * (far - 1) * (far - 2) ** 2)
        else:
            weights = 1 - far if method == LINEAR else np.sinc(far) * np.sinc(far / 4)
    elif shrinking:  # how much of each old pixel is covered
        places = np.floor(edges) + np.arange(math.ceil(scale) + 1)
        weights = (np.minimum(places + 1, edges + scale) - np.maximum(places, edges)).clip(min=0)
    else:  # OpenCV mixes two. Its rounding decides which, where a new pixel starts on the edge of an old one.
        places = np.floor(steps * (1 / (new / old))) + np.arange(2)
        beyond = (steps + 1 - places[:, 1:] * (new / old)).astype(np.float32).clip(min=0) % 1
        weights = np.concatenate((1 - beyond, beyond), 1)
    return np.minimum(np.maximum(places, 0), old - 1).astype(np.int64), weights / weights.sum(1, keepdims=True)


def resized(data: Tensor, size: Size, method: int, box: Box | None = None, is_mirrored: bool = False) -> Tensor:
    """Resample to a size. Then keep only ``box``, which must lie within that, and mirror it if asked to."""
    old = size_of(data)
    if method not in range(LANCZOS + 1) and method != AUTOMATIC:
        raise ValueError(f"interp must be 0 (nearest), 1 (linear), 2 (cubic), 3 (area), 4 (Lanczos) or 9, not {method}")
    if min(*size, *old) < 1:
        raise ValueError(f"cannot resize {old[0]} x {old[1]} pixels to {size[0]} x {size[1]}")
    box = box or (0, 0, *size)
    if old == size:
        return _part(data, box, is_mirrored)
    return resampled(data, size, automatic_method(old, size) if method == AUTOMATIC else method, box, is_mirrored)


def _part(data: Tensor, box: Box, is_mirrored: bool) -> Tensor:
    x, y, width, height = box
    data = data if box[2:] == size_of(data) else data[..., y : y + height, x : x + width, :]
    return mirrored(data) if is_mirrored else data


@replaceable
def mirrored(data: Tensor) -> Tensor:
    """Flip from left to right."""
    return data.flip(-2)


@replaceable
def resampled(data: Tensor, size: Size, method: int, box: Box, is_mirrored: bool) -> Tensor:
    """Do the work of ``resized``, whose arguments are checked and settled."""
    return _part(_interpolated(data, size, method), box, is_mirrored)


def _interpolated(data: Tensor, size: Size, method: int) -> Tensor:
    old, (width, height) = size_of(data), size
    axes, shrinking = ((-3, old[1], height), (-2, old[0], width)), width <= old[0] and height <= old[1]
    if method == NEAREST:
        for axis, before, after in axes:
            places = torch.tensor(taps(before, after, method, shrinking)[0][:, 0])
            data = data.index_select(axis, places.to(data.device))
        return data
    values = data if method == LINEAR and data.dtype is torch.uint8 and data.is_cpu else as_float(data)
    if method in (LINEAR, CUBIC):
        planes = values.reshape(math.prod(data.shape[:-3]), *data.shape[-3:]).permute(0, 3, 1, 2)
        planes = functional.interpolate(planes, (height, width), mode="bilinear" if method == LINEAR else "bicubic")
        values = planes.permute(0, 2, 3, 1).reshape(*data.shape[:-3], height, width, data.shape[-1])
    else:
        for axis, before, after in axes:
            places, weights = map(torch.tensor, taps(before, after, method, shrinking))
            rows, weights = values.movedim(axis, 0).contiguous(), weights.to(values)
            mixed = functional.embedding_bag(places.to(data.device), rows.flatten(1), per_sample_weights=weights,
                                             mode="sum")  # fmt: skip
            values = mixed.view(after, *rows.shape[1:]).movedim(0, axis)
    if values.dtype is data.dtype:
        return values
    return saturated(values if data.dtype.is_floating_point else values.round(), data.dtype)


@replaceable
def warped(data: Tensor, matrix: np.ndarray, fill: float, method: int, box: Box) -> Tensor:
    """Compute a box of a new image of integers. ``matrix @ (x, y, 1)`` is where each pixel lies in the old one."""
    x, y, width, height = box
    places = np.stack(np.meshgrid(np.arange(x, x + width), np.arange(y, y + height)), -1) @ matrix[:, :2].T
    grid = torch.from_numpy(((2 * (places + matrix[:, 2]) + 1) / size_of(data) - 1).astype(np.float32))
    planes = data.permute(2, 0, 1)[None].float() - fill
    planes = functional.grid_sample(planes, grid[None], WARP_MODES.get(method, "bilinear"), "zeros", False)
    return saturated((planes[0].permute(1, 2, 0) + fill).round(), data.dtype)


def short_side_to(old: Size, length: int) -> Size:
    """Return the size of the same proportions whose shorter side has this length."""
    return old[0] * length // min(old), old[1] * length // min(old)


def fitted(bounds: Size, size: Size) -> Size:
    """Shrink a size, keeping its proportions, until it lies within bounds."""
    width, height = map(float, size)
    if bounds[1] < height:
        width, height = width * bounds[1] / height, bounds[1]
    if bounds[0] < width:
        width, height = bounds[0], height * bounds[0] / width
    return int(width), int(height)


def draw_crop_size(old: Size, area: Floats, ratio: Floats, draw: Uniform, trials: int = 10) -> Size | None:
    """Draw a size that fits, with a share of the area and a ratio of width to height within these ranges."""
    for _ in range(trials):
        pixels = draw(area[0], area[1]) * old[0] * old[1]
        aspect = math.exp(draw(math.log(ratio[0]), math.log(ratio[1])))
        width, height = round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))
        if 0 < width <= old[0] and 0 < height <= old[1]:
            return width, height
    return None


@operator("_cvimresize", "_npi_cvimresize", view=True)
def imresize(src: Tensor, *, w: int, h: int, interp: int = 1) -> Tensor:
    """Resize an image: nearest (0), linear (1), cubic (2), by area (3), Lanczos (4) or whichever suits (9)."""
    return resized(src[..., None], (w, h), interp)[..., 0] if src.ndim == 2 else resized(src, (w, h), interp)


@operator(*names("resize"), view=True)
def resize(data: Tensor, *, size: Shape = (), keep_ratio: bool = False, interp: int = 1) -> Tensor:
    """Resize to (width, height), or to a square. With ``keep_ratio``, a single size is the shorter side's.

    Args:
        size: One number, or (width, height).
    """
    if len(size) not in (1, 2):
        raise ValueError(f"size must be one number or (width, height), not {size}")
    keeps = keep_ratio and len(size) == 1
    return resized(data, short_side_to(size_of(data), size[0]) if keeps else (size[0], size[-1]), interp)


def check_box(box: Box, old: Size) -> None:
    """Refuse a rectangle that does not lie within an image."""
    x, y, width, height = box
    if not (0 <= x < x + width <= old[0] and 0 <= y < y + height <= old[1]):
        raise ValueError(f"{width} x {height} pixels at ({x}, {y}) do not lie within {old[0]} x {old[1]}")


@operator(*names("crop"), view=True)
def crop(data: Tensor, *, x: int, y: int, width: int, height: int) -> Tensor:
    """Cut out a rectangle, whose top left corner is at (x, y).

    Args:
        x, y: The rectangle's left column and top row.
    """
    check_box((x, y, width, height), size_of(data))
    return data[..., y : y + height, x : x + width, :]


def box_at(old: Size, size: Size, across: float, down: float, anywhere: bool = False) -> Box:
    """Place a size, at shares of the room that there is to move it. ``anywhere`` spreads them over all places."""
    room = old[0] - size[0], old[1] - size[1]
    x, y = (min(int(share * (spare + anywhere)), spare) for share, spare in zip((across, down), room))
    return x, y, *size


def _crop_at(data: Tensor, size: Size, across: float, down: float, anywhere: bool) -> Tensor:
    x, y, width, height = box_at(size_of(data), size, across, down, anywhere)
    return crop(data, x=x, y=y, width=width, height=height)


def _settled(method: int) -> int:
    return int(uniform(0, LANCZOS + 1)) if method == RANDOM else method


@operator(*names("random_crop"), random=True, view=True)
def random_crop(
    data: Tensor, *, xrange: Floats = (0, 1), yrange: Floats = (0, 1), width: int, height: int, interp: int = 1
) -> Tensor:
    """Cut out a size at a place drawn from two ranges within [0, 1]. Too small an image is cut and then enlarged.

    Args:
        xrange, yrange: How far across, and down, the room for the cut it may lie.
    """
    if any(len(span) != 2 or not 0 <= span[0] <= span[1] <= 1 for span in (xrange, yrange)):
        raise ValueError(f"xrange and yrange must be rising pairs within [0, 1], not {xrange} and {yrange}")
    size, fixed = fitted(size_of(data), (width, height)), xrange[0] == xrange[1] and yrange[0] == yrange[1]
    place = (xrange[0], yrange[0]) if fixed else (uniform(*xrange), uniform(*yrange))
    return resized(_crop_at(data, size, *place, anywhere=not fixed), (width, height), _settled(interp))


@operator(*names("random_resized_crop"), random=True, view=True)
def random_resized_crop(
    data: Tensor,
    *,
    width: int,
    height: int,
    area: Floats = (0.08, 1),
    ratio: Floats = (3 / 4, 4 / 3),
    interp: int = 1,
    max_trial: int = 10,
) -> Tensor:
    """Cut out a random share of the area in random proportions, or the centre if none fits, and resize it.

    Args:
        area: The range of the share of the area.
        ratio: The range of width over height.
        max_trial: How many draws to make before taking the centre.
    """
    size = draw_crop_size(size_of(data), area if len(area) > 1 else (area[0], 1), ratio, uniform, max_trial)
    if size is None:
        return random_crop(data, xrange=(0.5, 0.5), yrange=(0.5, 0.5), width=width, height=height, interp=interp)
    return resized(_crop_at(data, size, uniform(0, 1), uniform(0, 1), anywhere=True), (width, height), _settled(interp))


def _extended(length: int, before: int, after: int, kind: int) -> Tensor:
    places = torch.arange(-before, length + after)
    if kind in (1, 3):
        return places.clamp(0, length - 1) if kind == 1 else places % length
    period = max(2 * length - 2 * (kind == 4), 1)
    return torch.minimum(places % period, period - (kind == 2) - places % period)


@operator("_cvcopyMakeBorder")
def make_border(
    src: Tensor,
    *,
    top: int,
    bot: int,
    left: int,
    right: int,
    type: Literal[0, 1, 2, 3, 4] = 0,
    value: float = 0,
    values: Floats = (),
) -> Tensor:
    """Add a border: constant (0), the edge repeated (1), mirrored (2), wrapped (3), or mirrored without the edge (4).

    The constant is ``values``, by channel, or else ``value``.
    """
    width, height = size_of(src)
    if min(top, bot, left, right) < 0:
        raise ValueError("a margin cannot be negative")
    if type:
        src = src.index_select(-3, _extended(height, top, bot, type).to(src.device))
        return src.index_select(-2, _extended(width, left, right, type).to(src.device))
    channels = src.shape[-1]
    fill = (*values, *[0 if values else value] * channels)[:channels]
    return framed(src, (left + width + right, top + height + bot), left, top, fill)


@replaceable
def framed(data: Tensor, size: Size, x: int, y: int, fill: Floats) -> Tensor:
    """Put an image at (x, y) on a ground of this size and colour."""
    (width, height), color = size_of(data), torch.tensor(fill, dtype=torch.float64)
    color = saturated(color if data.dtype.is_floating_point else color.round(), data.dtype).to(data.device)
    row = color.expand(size[0], -1).contiguous()  # as whole rows are much quicker to copy
    result = row.expand(*data.shape[:-3], size[1], -1, -1).clone()
    result[..., y : y + height, x : x + width, :] = data
    return result


def _define_flips(name: str, flipped: Callable[[Tensor], Tensor], direction: str) -> None:
    def flip(data: Tensor) -> Tensor:
        size_of(data)
        return flipped(data)

    def random_flip(data: Tensor, *, p: float = 0.5) -> Tensor:
        size_of(data)
        return flipped(data) if uniform(0, 1) < p else data

    operator(*names(name), shapes=same_shape, doc=f"Mirror an image {direction}.")(flip)
    doc = f"Mirror an image {direction}, with probability ``p``."
    operator(*names(f"random_{name}"), shapes=same_shape, random=True, view=True, doc=doc)(random_flip)


_define_flips("flip_left_right", mirrored, "from left to right")
_define_flips("flip_top_bottom", lambda data: data.flip(-3), "from top to bottom")
