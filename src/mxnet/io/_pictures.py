"""An image on its way through an iterator's augmentations, of which only the pixels that are kept are computed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from torch import Tensor

from mixtape.compile.backends.native.pixels import Numbers, resample_to_planes, standardized
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Box, Size


class Picture(NamedTuple):
    """The ``box`` of what ``source`` becomes at the size ``scaled``. Nothing is computed until it is read.

    It is resized to that, or else warped: ``warp`` holds the matrix and the fill that ``geometry.warped`` takes.
    """

    source: Tensor
    scaled: Size
    box: Box
    method: int = geometry.LINEAR
    is_mirrored: bool = False
    warp: tuple[np.ndarray, float] | None = None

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
        method = geometry.automatic_method(self.size, size) if method == geometry.AUTOMATIC else method
        return self if size == self.size else Picture(self.pixels(), size, (0, 0, *size), method)

    def cropped(self, box: Box) -> Picture:
        """Cut out a rectangle, before any mirroring."""
        geometry.check_box(box, self.size)
        return Picture(self.source, self.scaled, (self.box[0] + box[0], self.box[1] + box[1], *box[2:]), *self[3:])

    def pixels(self) -> Tensor:
        """Compute height x width x channels."""
        if self.warp is None:
            return geometry.resized(self.source, self.scaled, self.method, self.box, self.is_mirrored)
        pixels = geometry.warped(self.source, *self.warp, self.method, self.box)
        return geometry.mirrored(pixels) if self.is_mirrored else pixels

    def write_planes(self, planes: Tensor, mean: Numbers, std: Numbers) -> None:
        """Set each channel's plane to ``(pixel - mean) / std``. What the picture does not cover becomes zero."""
        source, scaled, box, method, is_mirrored, warp = self
        is_resampled = warp is None and (is_mirrored or scaled != geometry.size_of(source))
        if is_resampled and resample_to_planes(source, scaled, method, box, is_mirrored, mean, std, planes):
            return
        write_planes(self.pixels(), planes, mean, std)


def write_planes(pixels: Tensor, planes: Tensor, mean: Numbers, std: Numbers) -> None:
    """Do the same for an image that is computed, or a batch."""
    if standardized(pixels, mean, std, (False, True), planes) is None:
        (width, height), (shift, spread) = geometry.size_of(pixels), np.array([mean, std], np.float32)[..., None, None]
        planes.zero_().numpy()[..., :height, :width] = (pixels.movedim(-1, -3).numpy() - shift) / spread
