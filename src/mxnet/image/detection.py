"""Steps that change an image with its objects: rows of (class, left, top, right, bottom, ...) as shares of it."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from mixtape.ops.image_geometry import Size
from mxnet.base import _as_list
from mxnet.image.augmenters import Augmenter, Described, ForceResizeAug, ResizeAug, Statistic, color_steps
from mxnet.image.image import Image, Range, copyMakeBorder, fixed_crop, mirrored
from mxnet.io import _boxes as boxes

__all__ = [
    "CreateDetAugmenter", "CreateMultiRandCropAugmenter", "DetAugmenter", "DetBorrowAug", "DetHorizontalFlipAug",
    "DetRandomCropAug", "DetRandomPadAug", "DetRandomSelectAug",
]  # fmt: skip

Labelled = tuple[Image, np.ndarray]


class DetAugmenter(Described):
    """The base of steps: called with an image and its objects, one returns both."""

    def __call__(self, src: Any, label: np.ndarray) -> tuple[Any, np.ndarray]:
        raise NotImplementedError


class DetBorrowAug(DetAugmenter):
    """An ``Augmenter`` that leaves the objects where they are."""

    def __init__(self, augmenter: Augmenter) -> None:
        if not isinstance(augmenter, Augmenter):
            raise TypeError(f"DetBorrowAug takes an Augmenter, not {type(augmenter).__name__}")
        super().__init__()
        self.augmenter = augmenter

    def dumps(self) -> list[object]:
        return [type(self).__name__.lower(), self.augmenter.dumps()]

    def __call__(self, src: Image, label: np.ndarray) -> Labelled[Image]:
        return self.augmenter(src), label


class DetRandomSelectAug(DetAugmenter):
    """One of several steps, or with probability ``skip_prob`` none."""

    def __init__(self, aug_list: DetAugmenter | Sequence[DetAugmenter], skip_prob: float = 0) -> None:
        super().__init__()
        self.aug_list = list(_as_list(aug_list))
        self.skip_prob = skip_prob if self.aug_list else 1
        if not all(isinstance(step, DetAugmenter) for step in self.aug_list):
            raise ValueError("DetRandomSelectAug takes DetAugmenters; wrap an Augmenter in DetBorrowAug")

    def dumps(self) -> list[object]:
        return [type(self).__name__.lower(), [step.dumps() for step in self.aug_list]]

    def __call__(self, src: Image, label: np.ndarray) -> Labelled[Image]:
        return (src, label) if random.random() < self.skip_prob else random.choice(self.aug_list)(src, label)


@dataclass(eq=False, repr=False)
class DetHorizontalFlipAug(DetAugmenter):
    """With probability ``p``, mirrors from left to right."""

    p: float

    def __call__(self, src: Image, label: np.ndarray) -> Labelled[Image]:
        if random.random() < self.p:
            src, label = mirrored(src), label.copy()
            self._flip_label(label)
        return src, label

    def _flip_label(self, label: np.ndarray) -> None:
        label[:] = boxes.mirrored(label)


def _range(value: Any) -> Sequence[float]:
    return value if np.ndim(value) else (value, value)


def _window(box: Sequence[int], height: int, width: int) -> np.ndarray:
    """Turn (x, y, width, height) in pixels into corners, as shares of the image."""
    return np.array([box[0], box[1], box[0] + box[2], box[1] + box[3]]) / (width, height, width, height)


def _shares_inside(label: np.ndarray, window: np.ndarray) -> np.ndarray:
    return boxes.share(boxes.areas(boxes.clipped(label[:, 1:5], window)), boxes.areas(label[:, 1:5]))


class _Reframing(DetAugmenter):
    aspect_ratio_range: Range
    area_range: Range

    def __post_init__(self) -> None:
        self.aspect_ratio_range, self.area_range = _range(self.aspect_ratio_range), _range(self.area_range)
        super().__post_init__()

    def _draw_size(self, old: Size, inside: bool) -> Size | None:
        """Draw a size within the ranges that lies inside the image, or else around it."""
        ratios, shares = cast("list[Sequence[float]]", [self.aspect_ratio_range, self.area_range])
        ratio, pixels = random.uniform(*ratios), old[0] * old[1]
        if ratio <= 0:
            return None
        low, high = (math.sqrt(max(share, 0) * pixels / ratio) for share in shares)
        if inside:
            low, high = max(low, 1), min(high, old[1], old[0] / ratio)
        else:
            low = max(low, old[1], old[0] / ratio)
        if math.ceil(low) > high:
            return None
        height = random.randint(math.ceil(low), int(high))
        return max(round(height * ratio), 1), height


@dataclass(eq=False, repr=False)
class DetRandomCropAug(_Reframing):
    """Crops at random, keeping more than ``min_object_covered`` of each object that the crop touches.

    Objects with at most ``min_eject_coverage`` left are dropped. After ``max_attempts`` the image stays as it is.
    """

    min_object_covered: float = 0.1
    aspect_ratio_range: Range = (0.75, 1.33)
    area_range: Range = (0.05, 1.0)
    min_eject_coverage: float = 0.3
    max_attempts: int = 50

    def __call__(self, src: Image, label: np.ndarray) -> Labelled[Image]:
        old = src.shape[1], src.shape[0]
        for _ in range(self.max_attempts):
            if size := self._draw_size(old, inside=True):
                x, y = (random.randint(0, outer - inner) for outer, inner in zip(old, size))
                kept = _shares_inside(label, _window((x, y, *size), old[1], old[0]))
                if kept.any() and kept[kept > 0].min() > self.min_object_covered:
                    objects = self._update_labels(label, (x, y, *size), old[1], old[0])
                    if objects is not None:
                        return fixed_crop(src, x, y, *size), objects
        return src, label

    def _update_labels(self, label: np.ndarray, crop_box: Sequence[int], height: int, width: int) -> np.ndarray | None:
        window = _window(crop_box, height, width)
        stay = _shares_inside(label, window) > max(self.min_eject_coverage, 0)
        return boxes.reframed(label[stay], window) if stay.any() else None


@dataclass(eq=False, repr=False)
class DetRandomPadAug(_Reframing):
    """Puts the image anywhere on a larger ground of colour ``pad_val``."""

    aspect_ratio_range: Range = (0.75, 1.33)
    area_range: Range = (1.0, 3.0)
    max_attempts: int = 50
    pad_val: Range = (128, 128, 128)

    def __post_init__(self) -> None:
        self.pad_val = self.pad_val if np.ndim(self.pad_val) else (cast(float, self.pad_val),) * 3
        super().__post_init__()

    def __call__(self, src: Image, label: np.ndarray) -> Labelled[Image]:
        old = src.shape[1], src.shape[0]
        for _ in range(self.max_attempts):
            if size := self._draw_size(old, inside=False):
                x, y = (random.randint(0, outer - inner) for outer, inner in zip(size, old))
                padded = copyMakeBorder(src, y, size[1] - old[1] - y, x, size[0] - old[0] - x, values=self.pad_val)
                return padded, self._update_labels(label, (x, y, *size), old[1], old[0])
        return src, label

    def _update_labels(self, label: np.ndarray, pad_box: Sequence[int], height: int, width: int) -> np.ndarray:
        return boxes.reframed(label, _window((-pad_box[0], -pad_box[1], *pad_box[2:]), height, width))


def CreateMultiRandCropAugmenter(
    min_object_covered: Range = 0.1,
    aspect_ratio_range: Range | Sequence[Range] = (0.75, 1.33),
    area_range: Range | Sequence[Range] = (0.05, 1.0),
    min_eject_coverage: Range = 0.3,
    max_attempts: int | list[int] = 50,
    skip_prob: float = 0,
) -> DetRandomSelectAug:
    """Choose among several ``DetRandomCropAug``. Each argument is one value for all, or a list with one for each."""
    given = (min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts)
    columns = [value if isinstance(value, list) else [value] for value in given]
    count = max(map(len, columns))
    rows = zip(*[column * count if len(column) == 1 else column for column in columns], strict=True)
    return DetRandomSelectAug([DetRandomCropAug(*row) for row in rows], skip_prob)


def CreateDetAugmenter(
    data_shape: Sequence[int],
    resize: int = 0,
    rand_crop: float = 0,
    rand_pad: float = 0,
    rand_gray: float = 0,
    rand_mirror: bool = False,
    mean: Statistic = None,
    std: Statistic = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    pca_noise: float = 0,
    hue: float = 0,
    inter_method: int = 2,
    min_object_covered: Range = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 3.0),
    min_eject_coverage: Range = 0.3,
    max_attempts: Any = 50,
    pad_val: Range = (127, 127, 127),
) -> list[DetAugmenter]:
    """Like ``CreateAugmenter``, for detection. ``rand_crop`` and ``rand_pad`` are probabilities."""
    steps: list[DetAugmenter] = [DetBorrowAug(ResizeAug(resize, inter_method))] if resize > 0 else []
    if rand_crop > 0:
        limits = (min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts)
        steps.append(CreateMultiRandCropAugmenter(*limits, skip_prob=1 - rand_crop))
    if rand_mirror:
        steps.append(DetHorizontalFlipAug(0.5))
    if rand_pad > 0:
        padding = DetRandomPadAug(aspect_ratio_range, (1.0, area_range[1]), max_attempts, pad_val)
        steps.append(DetRandomSelectAug([padding], 1 - rand_pad))
    rest = color_steps(mean, std, (brightness, contrast, saturation), hue, pca_noise, rand_gray)
    return steps + [DetBorrowAug(x) for x in (ForceResizeAug((data_shape[2], data_shape[1]), inter_method), *rest)]
