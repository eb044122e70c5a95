"""Showing images and filters with ``matplotlib``, which the extra ``draw`` installs."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, isqrt, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from mixtape.system.extras import require

if TYPE_CHECKING:
    from matplotlib.colors import Colormap


def ChannelFirst(arr: np.ndarray) -> np.ndarray:
    """Turn the last three axes from HWC to CHW."""
    return np.moveaxis(arr, -1, -3)


def ChannelLast(arr: np.ndarray) -> np.ndarray:
    """Turn the last three axes from CHW to HWC."""
    return np.moveaxis(arr, -3, -1)


class PatchVisualizer:
    """Shows patches in HWC, with ``gap`` pixels between them. Each method also returns the image that it shows."""

    def __init__(self, gap: int = 1) -> None:
        self.gap = gap

    def get_patch_shape(self, patch: np.ndarray) -> tuple[int, ...]:
        """Find the square, in grey or in colour, that a vector's elements fill."""
        for channels in ((), (3,)):
            side = isqrt(patch.size // sum(channels, 0 if channels else 1))
            if np.prod((side, side, *channels)) == patch.size:
                return side, side, *channels
        raise ValueError(f"{patch.size} elements make no square image")

    def _shown(self, image: np.ndarray, cmap: str | Colormap | None, **options: object) -> np.ndarray:
        pyplot = require("matplotlib.pyplot", "draw")
        pyplot.imshow(image, cmap=cmap or ("gray" if image.ndim == 2 else None), **options)
        return image

    def _shaped(self, patch: np.ndarray) -> np.ndarray:
        patch = patch.reshape(self.get_patch_shape(patch)) if patch.ndim == 1 else patch
        if patch.ndim == 3 and patch.shape[2] not in (1, 3):
            raise ValueError(f"a patch of shape {patch.shape} is neither grey nor in colour")
        return patch[..., 0] if patch.shape[2:] == (1,) else patch

    def ShowSingle(self, patch: np.ndarray, cmap: str | Colormap | None = None) -> np.ndarray:
        """Show one patch, with this colour map if it is grey."""
        return self._shown(self._shaped(patch), cmap)

    def ShowMultiple(
        self,
        patches: np.ndarray,
        ncols: int | None = None,
        cmap: str | Colormap | None = None,
        bg_func: Callable[[np.ndarray], float] = np.mean,
    ) -> np.ndarray:
        """Show patches in a grid of ``ncols`` columns, on a background of ``bg_func(patches)``."""
        tiles, ncols = [self._shaped(patch) for patch in patches], ncols or ceil(sqrt(len(patches)))
        height, width, *channels = tiles[0].shape
        down, across = height + self.gap, width + self.gap
        image = np.full(
            (ceil(len(tiles) / ncols) * down - self.gap, ncols * across - self.gap, *channels), bg_func(patches), float
        )
        for number, tile in enumerate(tiles):
            top, left = number // ncols * down, number % ncols * across
            image[top : top + height, left : left + width] = tile
        self._shown(image, cmap, interpolation="nearest")
        require("matplotlib.pyplot", "draw").axis("off")
        return image

    def ShowImages(self, patches: np.ndarray, *args: Any, **kwargs: Any) -> np.ndarray:
        """As ``ShowMultiple``, after scaling all to between 0 and 1."""
        patches = patches - patches.min()
        return self.ShowMultiple(patches / (patches.max() + np.finfo(float).eps), *args, **kwargs)

    def ShowChannels(
        self, patch: np.ndarray, cmap: str | Colormap | None = None, bg_func: Callable[[np.ndarray], float] = np.mean
    ) -> np.ndarray:
        """Show each channel of one patch in grey."""
        if patch.ndim != 3:
            raise ValueError(f"a patch of shape {patch.shape} has no channels")
        return self.ShowMultiple(ChannelFirst(patch), cmap=cmap, bg_func=bg_func)


class _Ordered:
    """PatchVisualizer's methods, for one order of axes."""

    def __init__(self, to_hwc: Callable[[np.ndarray], np.ndarray]) -> None:
        self._to_hwc = to_hwc

    def __getattr__(self, name: str) -> Callable[..., np.ndarray]:
        show = getattr(PatchVisualizer(), name)
        return lambda patches, *args, **kwargs: show(self._to_hwc(patches), *args, **kwargs)


NHWC, NCHW = _Ordered(np.asarray), _Ordered(ChannelLast)
