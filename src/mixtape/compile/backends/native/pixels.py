"""The quick forms of the image operators' functions: native code, for an image of bytes or float32 on a CPU."""

import ctypes
import mmap
import os
import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends import native
from mixtape.compile.backends.native import pixel_code as code
from mixtape.compile.backends.native.llvm import Function, Library
from mixtape.compile.backends.native.pixel_code import NARROWEST, Layout
from mixtape.core.attributes import Floats
from mixtape.core.gradient import is_transformed
from mixtape.kernels.quick_forms import quick_form
from mixtape.ops import image_color as color
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Box, Size

_TYPES = torch.uint8, torch.float32
_LAYOUTS = [Layout(*pair) for pair in product(_TYPES, (False, True))]
_VARIANTS: list[tuple[Callable[..., Function], tuple[object, ...]]] = [
    *product([code.mapper], product((code.quotient, code.line, code.mixture, code.hsl), _LAYOUTS, _LAYOUTS)),
    *product([code.resampler], product(_TYPES, range(1, 5), (1, 2, None), (False, True))),
    *product([code.adder], product(_TYPES)),
    (code.warper, ()),
]
# Forked workers share these marks, so their parent learns what they had to compile, and the next ones inherit it.
_needed = mmap.mmap(-1, len(_VARIANTS))
_ADJACENT_TAPS = {geometry.NEAREST: 1, geometry.LINEAR: 2}
_SHORT_PIXELS = 4096  # fewer take less time than it does to hand Python's lock to another thread
Kernel = Callable[[bytes, bytes], object]
Numbers = Sequence[float]


@cache
def _compiled(write: Callable[..., Function], options: tuple[object, ...]) -> tuple[Kernel, Kernel, Library]:
    library = Library.of([write(*options)])
    _needed[_VARIANTS.index((write, options))] = 1
    holding, releasing = (
        kind(None, ctypes.c_char_p, ctypes.c_char_p) for kind in (ctypes.PYFUNCTYPE, ctypes.CFUNCTYPE)
    )
    return holding(library.address("kernel")), releasing(library.address("kernel")), library


def _compile_for_workers() -> None:
    for variant, is_needed in zip(_VARIANTS, _needed[:]):
        if is_needed:
            _compiled(*variant)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_compile_for_workers)


def _run(
    write: Callable[..., Function], options: tuple[object, ...], pixels: int, numbers: Numbers, words: Sequence[int]
) -> None:
    holding, releasing, _ = _compiled(write, options)
    floats = (ctypes.c_float * len(numbers))(*numbers)  # unlike struct, it takes what is too large for a float
    (releasing if pixels > _SHORT_PIXELS else holding)(bytes(floats), struct.pack(f"{len(words)}q", *words))


def _suits(image: Tensor, in_planes: bool = False, channels: Sequence[int] = (3,), or_batch: bool = False) -> bool:
    """Tell whether a kernel can read an image, and whether nothing would miss PyTorch's calls."""
    if (
        type(image) is not Tensor
        or is_transformed()
        or not 3 <= image.ndim <= 3 + or_batch
        or image.dtype not in _TYPES
    ):
        return False
    shape, strides = image.shape, image.stride()
    depth, width = (shape[-3], shape[-1]) if in_planes else (shape[-1], shape[-2])
    is_packed = strides[-1] == 1 if in_planes else strides[-2] == depth and (strides[-1] == 1 or depth == 1)
    is_plain = image.is_cpu and not image.requires_grad
    return is_packed and depth in channels and 0 not in shape and width >= NARROWEST and is_plain and native.is_on()


def _mapped(
    formula: code.Formula, numbers: Numbers, source: Tensor, target: Tensor, planar: tuple[bool, bool] = (False, False)
) -> Tensor:
    count, first, second, third = (1, *source.shape)[-4:]
    height, width = (second, third) if planar[0] else (first, second)
    words = [source.data_ptr(), target.data_ptr(), count, height, width]
    for image, in_planes in zip((source, target), planar):
        to_next, outer, inner, _ = (0, *image.stride())[-4:]
        words += (to_next, inner, outer) if in_planes else (to_next, outer, 0)
    options = formula, Layout(source.dtype, planar[0]), Layout(target.dtype, planar[1])
    _run(code.mapper, options, count * height * width, numbers, words)
    return target


def standardized(
    image: Tensor, mean: Numbers, std: Numbers, planar: tuple[bool, bool], target: Tensor | None = None
) -> Tensor | None:
    """Give ``(x - mean) / std`` of an image or a batch, by default as float32, or decline.

    ``planar`` says whether the source and the result have their channels before their rows.
    """
    if not (_suits(image, planar[0], or_batch=True) and len(mean) in (1, 3) and len(std) in (1, 3)):
        return None
    *count, first, second, third = image.shape
    area = (second, third) if planar[0] else (first, second)
    shape = (*count, 3, *area) if planar[1] else (*count, *area, 3)
    if target is None:
        target = image.new_empty(shape, dtype=torch.float32)
    elif target.shape != shape or not target.is_contiguous() or target.dtype not in _TYPES:
        return None
    return _mapped(code.quotient, _in_turn(mean, std), image, target, planar)


def _in_turn(mean: Numbers, std: Numbers) -> Numbers:
    return mean[0], std[0], mean[len(mean) // 2], std[len(std) // 2], mean[-1], std[-1]


@quick_form(color.to_tensor.kernel)
def _to_tensor(data: Tensor) -> Tensor | None:
    return standardized(data, (0,), (255,), (False, True))


@quick_form(color.normalize.kernel)
def _normalize(data: Tensor, *, mean: Floats = (0,), std: Floats = (1,)) -> Tensor | None:
    return standardized(data, mean, std, (True, True)) if data.dtype is torch.float32 else None


def _recolored(formula: code.Formula, numbers: Numbers, data: Tensor) -> Tensor | None:
    return _mapped(formula, numbers, data, data.new_empty(data.shape)) if _suits(data, or_batch=True) else None


def _lift_for(data: Tensor, lift: float) -> float:
    return lift if data.dtype is torch.uint8 else 0


@quick_form(color.rescaled)
def _rescaled(data: Tensor, factor: float, offsets: Floats, lift: float) -> Tensor | None:
    return _recolored(code.line, (factor, *[offset + _lift_for(data, lift) for offset in offsets]), data)


@quick_form(color.with_contrast)
def _with_contrast(data: Tensor, factor: float, lift: float) -> Tensor | None:
    if not _suits(data):
        return None
    (height, width, _), totals = data.shape, np.empty(data.shape[1:], np.float32)
    words = data.data_ptr(), totals.ctypes.data, height, width, data.stride(0)
    _run(code.adder, (data.dtype,), height * width, (), words)
    mean = float((totals @ color.LUMINANCE).sum()) / (height * width)
    return _rescaled(data, factor, (mean * (1 - factor),) * 3, lift)


@quick_form(color.mixed)
def _mixed(data: Tensor, rows: Sequence[Floats], lift: float) -> Tensor | None:
    return _recolored(code.mixture, (_lift_for(data, lift), *chain(*rows)), data)


@quick_form(color.shift_hsl)
def _shift_hsl(data: Tensor, turns: float, lift: float, saturation: float = 0, lightness: float = 0) -> Tensor | None:
    return _recolored(code.hsl, (turns, saturation, lightness, _lift_for(data, lift)), data)


class _Taps(NamedTuple):
    """``geometry.taps`` with a row for each tap. Places count elements."""

    places: np.ndarray
    weights: np.ndarray
    addresses: tuple[int, int]

    def words(self, first: int) -> tuple[int, ...]:
        return self.addresses[0] + 4 * first, self.addresses[1] + 4 * first, *self.places.shape


@lru_cache(maxsize=2048)
def _taps(old: int, new: int, method: int, shrinking: bool, channels: int = 1, is_mirrored: bool = False) -> _Taps:
    places, weights = (table[:: -1 if is_mirrored else 1].T for table in geometry.taps(old, new, method, shrinking))
    places, weights = np.array(places * channels, np.int32, order="C"), np.array(weights, np.float32, order="C")
    return _Taps(places, weights, (places.ctypes.data, weights.ctypes.data))


def _resample(
    data: Tensor, size: Size, method: int, box: Box, is_mirrored: bool, target: Tensor, numbers: Numbers
) -> None:
    """Write pixels; or planes, if there are ``numbers`` for ``quotient``."""
    (x, y, width, height), (rows, columns, channels) = box, data.shape
    shrinking, x = size[0] <= columns and size[1] <= rows, size[0] - x - width if is_mirrored else x
    down = _taps(rows, size[1], method, shrinking)
    across = _taps(columns, size[0], method, shrinking, channels, is_mirrored)
    left, right = (x + width - 1, x) if is_mirrored else (x, x + width - 1)
    first, last = across.places.item(0, left) // channels, across.places.item(-1, right) // channels
    span = max(last + 1 - first, NARROWEST)
    row = ctypes.c_char.from_buffer(bytearray(4 * (columns * channels + 4)))  # the last pixel's lanes pass the end
    words = data.data_ptr(), target.data_ptr(), ctypes.addressof(row), height, width, data.stride(0)
    tables = min(first, columns - span), span, *down.words(y), *across.words(x)
    options = data.dtype, channels, _ADJACENT_TAPS.get(method), bool(numbers)
    _run(code.resampler, options, height * span, numbers, (*words, *tables))


@quick_form(geometry.resampled)
def _resampled(data: Tensor, size: Size, method: int, box: Box, is_mirrored: bool) -> Tensor | None:
    if box[2] < NARROWEST or not _suits(data, channels=range(1, 5)):
        return None
    _resample(data, size, method, box, is_mirrored, result := data.new_empty((box[3], box[2], data.shape[2])), ())
    return result


def resample_to_planes(
    data: Tensor, size: Size, method: int, box: Box, is_mirrored: bool, mean: Numbers, std: Numbers, planes: Tensor
) -> bool:
    """Write ``(resampled(...) - mean) / std`` of RGB bytes to float32 planes in one pass, or decline."""
    fits = planes.shape == (3, box[3], box[2]) and planes.dtype is torch.float32 and planes.is_contiguous()
    if not (fits and box[2] >= NARROWEST and _suits(data) and data.dtype is torch.uint8):
        return False
    method = geometry.NEAREST if geometry.size_of(data) == size else method
    _resample(data, size, method, box, is_mirrored, planes, _in_turn(mean, std))
    return True


@quick_form(geometry.mirrored)
def _mirrored(data: Tensor) -> Tensor | None:
    """A batch counts as one tall image."""
    if not _suits(data, channels=range(1, 5), or_batch=True):
        return None
    size, result = geometry.size_of(tall := data.flatten(0, -3)), data.new_empty(data.shape)
    _resample(tall, size, geometry.NEAREST, (0, 0, *size), True, result, ())
    return result


@quick_form(geometry.framed)
def _framed(data: Tensor, size: Size, x: int, y: int, fill: Floats) -> Tensor | None:
    """This needs no kernel, only fewer calls."""
    if not (_suits(data) and data.dtype is torch.uint8 and all(0 <= value <= 255 for value in fill)):
        return None
    ground = np.empty((size[1], size[0], 3), np.uint8)
    ground[:] = np.frombuffer(bytes(map(round, fill)) * size[0], np.uint8).reshape(-1, 3)
    ground[y : y + data.shape[0], x : x + data.shape[1]] = data.numpy()
    return torch.from_numpy(ground)


@quick_form(geometry.warped)
def _warped(data: Tensor, matrix: np.ndarray, fill: float, method: int, box: Box) -> Tensor | None:
    x, y, width, height = box
    is_linear = geometry.WARP_MODES.get(method) is None
    if not (is_linear and width >= NARROWEST and _suits(data) and data.dtype is torch.uint8 and 0 <= fill <= 255):
        return None
    framed = geometry.make_border(data, top=1, bot=2, left=1, right=2, value=fill)
    if max(framed.shape) >= 2**24 or framed.numel() >= 2**31:  # places are float32, and offsets int32
        return None
    limits = [side + 1 for side in geometry.size_of(data)]
    numbers = [n for (a, b, c), limit in zip(matrix.tolist(), limits) for n in (a, b, a * x + b * y + c + 1, limit)]
    result = data.new_empty((height, width, 3))
    _run(
        code.warper,
        (),
        height * width,
        numbers,
        (framed.data_ptr(), result.data_ptr(), height, width, framed.stride(0)),
    )
    return result
