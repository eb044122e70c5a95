"""Resizing, cropping, mirroring and normalizing an image in one pass, which reads only the pixels that are kept."""

from __future__ import annotations

import ctypes
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends.native.llvm import Carried, Function, Library, Vector, lanes
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Box, Size

_KERNEL = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)


class Picture(NamedTuple):
    """The ``box`` of what ``source`` becomes when it is resized to ``scaled``. Nothing is computed until it is read."""

    source: Tensor
    scaled: Size
    box: Box
    method: int = geometry.LINEAR
    is_mirrored: bool = False

    @classmethod
    def of(cls, pixels: Tensor) -> Picture:
        """Start from height x width x channels."""
        size = geometry.size_of(pixels)
        return cls(pixels, size, (0, 0, *size))

    @property
    def size(self) -> Size:
        """Width and height."""
        return self.box[2:]

    def resized(self, size: Size, method: int) -> Picture:
        """Resample to a size."""
        return self if size == self.size else Picture(self.pixels(), size, (0, 0, *size), method)

    def cropped(self, box: Box) -> Picture:
        """Cut out a rectangle, before any mirroring."""
        geometry.check_box(box, self.size)
        return self._replace(box=(self.box[0] + box[0], self.box[1] + box[1], *box[2:]))

    def pixels(self) -> Tensor:
        """Compute height x width x channels."""
        x, y, width, height = self.box
        pixels = geometry.resized(self.source, self.scaled, self.method)[y : y + height, x : x + width]
        return pixels.flip(1) if self.is_mirrored else pixels

    def write_planes(self, planes: np.ndarray, shifts: np.ndarray, factors: np.ndarray) -> bool:
        """Set each channel's float32 plane to ``(pixel - shift) * factor``, or say that there is no kernel for that."""
        source, (x, y, width, height) = self.source.numpy(), self.box
        is_packed = source.dtype == np.uint8 and source.shape[2] == 3 and source.strides[1:] == (3, 1)
        if not is_packed or self.method != geometry.LINEAR or planes.shape != (3, height, width):
            return False
        if min(*source.shape[:2], *self.scaled) < 2 or not planes.flags.c_contiguous or planes.dtype != np.float32:
            return False
        across, down = _taps(source.shape[1], self.scaled[0]), _taps(source.shape[0], self.scaled[1])
        columns = across[:, x : x + width][:, :: -1 if self.is_mirrored else 1]
        numbers = np.concatenate((shifts, factors, columns, down[:, y : y + height]), None, dtype=np.float32)
        row = (ctypes.c_int64 * 8)(0, 0, 0, self.source.data_ptr(), 0, _address(planes), 0, _address(numbers))
        library = _sampler(width, height)
        _KERNEL(library.address("sample"))((ctypes.c_int64 * 1)(), row, 0, source.strides[0])
        return True


def _address(array: np.ndarray) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(array.data))


@lru_cache(maxsize=512)
def _taps(old: int, new: int) -> np.ndarray:
    """For each new pixel along an axis, give the first of the two old ones that it mixes, and the second's share."""
    places = ((np.arange(new) + 0.5) * (old / new) - 0.5).clip(0, old - 1)
    first = np.minimum(places // 1, old - 2)
    return np.array([first, places - first], np.float32)


@lru_cache(maxsize=16)
def _sampler(width: int, height: int) -> Library:
    """In place of a last task, the kernel is given the bytes from one row of the source to the next."""
    f = Function("sample", [torch.uint8, torch.float32, torch.float32])
    source, planes, numbers = f.operands
    columns, rows = numbers.at(6), numbers.at(6 + 2 * width)

    def mixed(first: Vector, second: Vector, share: Vector) -> Vector:
        return (second - first).call("fmuladd", share, first)

    def row(y: str | int, carried: Carried) -> None:
        top = rows.at(y).load(1).to(torch.int64).element(0)
        upper = source.at(f.line(f"mul i64 {top}, %last"))

        def tile(number: str | int, count: int) -> None:
            place = columns.at(number, lanes(torch.float32))
            offsets = [(place.at(lane).load(1).to(torch.int64) * 3).element(0) for lane in range(count)]
            # A word from each end of the two pixels' six bytes, so that nothing is read past the image.
            words = [
                f.joined([f.line(f"load i32, ptr {start.at(at).name}, align 1") for at in offsets], torch.int32)
                for start in (upper, upper.at(2), upper.at("%last"), upper.at("%last").at(2))
            ]
            across, down = place.at(width).load(count), rows.at(height).at(y).load(count, 0)
            for channel in range(3):
                a, b, c, d = ((x >> 8 * (channel + at % 2) & 255).to(torch.float32) for at, x in enumerate(words))
                value = mixed(mixed(a, b, across), mixed(c, d, across), down)
                value = (value + 0.5).to(torch.int32).to(torch.float32) - numbers.at(channel).load(count, 0)
                target = planes.at(channel, height * width).at(y, width).at(number, lanes(torch.float32))
                target.store(value * numbers.at(3 + channel).load(count, 0))

        f.tiles(width, lanes(torch.float32), tile)

    f.loop(0, height, row)
    return Library.of([f])
