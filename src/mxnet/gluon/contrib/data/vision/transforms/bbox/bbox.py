"""Blocks that take an image of height x width x channels and its boxes, and return both."""

import random
from collections.abc import Sequence

import numpy as np

from mixtape.ops.image_geometry import Size
from mxnet._calls.operators import call
from mxnet._types import ArrayLike
from mxnet.gluon.block import Block
from mxnet.gluon.contrib.data.vision.transforms.bbox import utils
from mxnet.image.image import Range, copyMakeBorder, fixed_crop, resized
from mxnet.ndarray._feeding import from_values, host
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "ImageBboxCrop", "ImageBboxRandomCropWithConstraints", "ImageBboxRandomExpand", "ImageBboxRandomFlipLeftRight",
    "ImageBboxResize",
]  # fmt: skip

Boxed = tuple[NDArray, np.ndarray]


class _WithBoxes(Block):
    p: float = 1

    def forward(self, img: NDArray, bbox: ArrayLike) -> tuple[NDArray, ArrayLike]:
        if random.random() >= self.p:
            return img, bbox
        img, moved = self._changed(img, host(bbox), (img.shape[1], img.shape[0]))
        return img, from_values(moved, "float32")

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        raise NotImplementedError


class ImageBboxRandomFlipLeftRight(_WithBoxes):
    """Mirrors from left to right, with probability ``p``."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        return call("_image_flip_left_right", img), utils.bbox_flip(bbox, size, flip_x=True)


class ImageBboxCrop(_WithBoxes):
    """Cuts out (x, y, width, height). An image that does not hold that rectangle stays as it is."""

    def __init__(self, crop: Sequence[int], allow_outside_center: bool = False) -> None:
        super().__init__()
        if len(crop) != 4 or min(crop[:2]) < 0 or min(crop[2:]) < 1:
            raise ValueError(f"crop must be (x, y, width, height), not {crop}")
        self._crop, self._allow_outside_center = crop, allow_outside_center

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        x, y, width, height = self._crop
        if x + width > size[0] or y + height > size[1]:
            return img, bbox
        return fixed_crop(img, x, y, width, height), utils.bbox_crop(bbox, self._crop, self._allow_outside_center)


class ImageBboxRandomCropWithConstraints(_WithBoxes):
    """With probability ``p``, cuts out what ``bbox_random_crop_with_constraints`` draws."""

    def __init__(
        self,
        p: float = 0.5,
        min_scale: float = 0.3,
        max_scale: float = 1,
        max_aspect_ratio: float = 2,
        constraints: Sequence[tuple[float | None, float | None]] | None = None,
        max_trial: int = 50,
    ) -> None:
        super().__init__()
        self.p, self._args = p, (min_scale, max_scale, max_aspect_ratio, constraints, max_trial)

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        kept, crop = utils.bbox_random_crop_with_constraints(bbox, size, *self._args)
        return fixed_crop(img, *crop), kept


class ImageBboxRandomExpand(_WithBoxes):
    """With probability ``p``, puts the image on a ground of colour ``fill``, up to ``max_ratio`` times as long."""

    def __init__(self, p: float = 0.5, max_ratio: float = 4, fill: Range = 0, keep_ratio: bool = True) -> None:
        super().__init__()
        self.p, self._max_ratio, self._fill, self._keep_ratio = p, max(max_ratio, 1), fill, keep_ratio

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        ratios = [random.uniform(1, self._max_ratio) for _ in range(1 if self._keep_ratio else 2)]
        across, down = int(size[0] * ratios[0]) - size[0], int(size[1] * ratios[-1]) - size[1]
        x, y = random.randint(0, across), random.randint(0, down)
        fill = np.broadcast_to(self._fill, img.shape[2])
        return copyMakeBorder(img, y, down - y, x, across - x, values=fill), utils.bbox_translate(bbox, x, y)


class ImageBboxResize(_WithBoxes):
    """Resizes. An ``interp`` of -1 chooses at random."""

    def __init__(self, width: int, height: int, interp: int = 1) -> None:
        super().__init__()
        self._size, self._interp = (width, height), 10 if interp == -1 else interp

    def _changed(self, img: NDArray, bbox: np.ndarray, size: Size) -> Boxed:
        return resized(img, self._size, self._interp), utils.bbox_resize(bbox, size, self._size)
