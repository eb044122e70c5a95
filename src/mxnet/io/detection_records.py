"""``ImageDetRecordIter``: images with boxes, augmented as for SSD."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator
from torch import Tensor

from mixtape.core.attributes import Floats, Shape
from mixtape.core.errors import MXValueError
from mixtape.ops import image_color as color
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import size_of
from mxnet.io import _boxes as boxes
from mxnet.io._pictures import Picture
from mxnet.io.image_records import ImageRecords
from mxnet.io.sources import iterator


@dataclass(kw_only=True)
class _Detection(ImageRecords):
    """Batches of images and their boxes from RecordIO files.

    A row of labels is (channels, height, width, length), then the record's label of that length with its boxes moved
    as the image was, then ``label_pad_value``. Each tuple of crop limits has one entry, or one for each sampler.
    """

    aug_seq: Literal["det_aug_default"] = "det_aug_default"
    label_width: int = -1
    label_pad_width: int = 0
    label_pad_value: float = -1
    rand_crop_prob: float = 0
    num_crop_sampler: int = 1
    min_crop_scales: Floats = (0,)
    max_crop_scales: Floats = (1,)
    min_crop_aspect_ratios: Floats = (1,)
    max_crop_aspect_ratios: Floats = (1,)
    min_crop_overlaps: Floats = (0,)
    max_crop_overlaps: Floats = (1,)
    min_crop_sample_coverages: Floats = (0,)
    max_crop_sample_coverages: Floats = (1,)
    min_crop_object_coverages: Floats = (0,)
    max_crop_object_coverages: Floats = (1,)
    max_crop_trials: Shape = (25,)
    crop_emit_mode: Literal["center", "overlap"] = "center"
    emit_overlap_thresh: float = 0.3
    rand_pad_prob: float = 0
    max_pad_scale: float = 1
    fill_value: int = 127
    max_random_hue: float = 0
    random_hue_prob: float = 0
    max_random_saturation: float = 0
    random_saturation_prob: float = 0
    max_random_illumination: float = 0
    random_illumination_prob: float = 0
    max_random_contrast: float = 0
    random_contrast_prob: float = 0
    rand_mirror_prob: float = 0
    resize_mode: Literal["force", "shrink", "fit"] = "force"

    def prepare(self) -> None:
        for name, value in vars(self).items():
            if "_crop_" in name and isinstance(value, tuple) and len(value) not in (1, self.num_crop_sampler):
                raise MXValueError(f"{name} needs 1 entry or num_crop_sampler, {self.num_crop_sampler}, not {value}")
        longest = max((len(self.record(row)[0]) for row in range(len(self.places))), default=0)
        if 0 < self.label_pad_width < longest:
            raise MXValueError(f"label_pad_width is too small: {self.path_imgrec} has a label of {longest} numbers")
        self._label_room = max(self.label_pad_width, longest)

    def _limits(self, name: str, sampler: int) -> tuple[float, float]:
        lows, highs = getattr(self, f"min_crop_{name}"), getattr(self, f"max_crop_{name}")
        return lows[sampler % len(lows)], highs[sampler % len(highs)]

    def _try_crop(
        self, sampler: int, objects: np.ndarray, aspect: float, rng: Generator
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """Draw a window. If it suits some object, return it with the objects that stay."""
        scale = rng.uniform(*self._limits("scales", sampler)) + 1e-12
        low, high = np.divide(self._limits("aspect_ratios", sampler), aspect)
        low, high = max(low, scale**2), min(high, scale**-2)
        stretch = math.sqrt(low + (high - low) * rng.random())
        size = np.minimum([scale * stretch, scale / stretch], 1)
        corner = rng.random(2) * (1 - size)
        window, found = np.concatenate((corner, corner + size)), objects[:, 1:5]
        common = boxes.areas(boxes.clipped(found, window))
        measures = {
            "overlaps": boxes.overlaps(found, window),
            "sample_coverages": boxes.share(common, boxes.areas(window)),
            "object_coverages": boxes.share(common, boxes.areas(found)),
        }
        suits = np.ones(len(found), bool)
        for name, measure in measures.items():
            low, high = self._limits(name, sampler)
            suits &= (low <= measure) & (measure <= high + 1e-6)
        by_centre = self.crop_emit_mode == "center"
        stay = boxes.centred_in(found, window) if by_centre else measures["object_coverages"] > self.emit_overlap_thresh
        return (window, objects[stay]) if not len(found) or (suits.any() and stay.any()) else None

    def _cropped(self, image: Tensor, objects: np.ndarray, rng: Generator) -> tuple[Tensor, np.ndarray]:
        width, height = size_of(image)
        for sampler in rng.permutation(self.num_crop_sampler):
            for _ in range(self.max_crop_trials[sampler % len(self.max_crop_trials)]):
                if found := self._try_crop(sampler, objects, width / height, rng):
                    left, top, right, bottom = edges = (found[0] * (width, height, width, height)).astype(int)
                    if left < right and top < bottom:
                        window = edges / (width, height, width, height)
                        return image[top:bottom, left:right], boxes.reframed(found[1], window)
        return image, objects

    def _padded(self, image: Tensor, objects: np.ndarray, rng: Generator) -> tuple[Tensor, np.ndarray]:
        size = np.array(size_of(image))
        room = (size * (rng.uniform(1, max(self.max_pad_scale, 1)) - 1)).astype(int)
        before = rng.integers(room + 1)
        (left, top), (right, bot) = before.tolist(), (room - before).tolist()
        image = geometry.make_border(image, top=top, bot=bot, left=left, right=right, value=self.fill_value)
        return image, boxes.reframed(objects, np.concatenate((-before / size, 1 + (room - before) / size)))

    def _recolored(self, image: Tensor, rng: Generator) -> Tensor:
        hue, saturation, lightness, contrast = (
            rng.uniform(-1, 1)
            * getattr(self, f"max_random_{name}")
            * (rng.random() < getattr(self, f"random_{name}_prob"))
            for name in ("hue", "saturation", "illumination", "contrast")
        )
        if hue or saturation or lightness:
            image = color.shift_hsl(image, hue / 180, color.TO_NEAREST, saturation, lightness)
        return color.with_brightness(image, 1 + contrast, color.TO_NEAREST) if contrast else image

    def augmented(self, picture: Picture, label: np.ndarray, rng: Generator) -> tuple[Picture, np.ndarray]:
        if 0 < self.label_width != len(label):
            raise ValueError(f"it has {len(label)} labels, but label_width is {self.label_width}")
        header, objects = boxes.split_label(label)
        image = self._recolored(picture.pixels(), rng)
        if rng.random() < self.rand_mirror_prob:
            image, objects = geometry.mirrored(image), boxes.mirrored(objects)
        if rng.random() < self.rand_pad_prob:
            image, objects = self._padded(image, objects, rng)
        if rng.random() < self.rand_crop_prob:
            image, objects = self._cropped(image, objects, rng)
        size, old = self.size, size_of(image)
        if self.resize_mode != "force":
            zoom = min(size[0] / old[0], size[1] / old[1], 1 if self.resize_mode == "shrink" else math.inf)
            size = max(int(old[0] * zoom + 1e-6), 1), max(int(old[1] * zoom + 1e-6), 1)
        row = np.full(4 + self._label_room, self.label_pad_value, np.float32)
        length = header.size + objects.size
        row[: 4 + length] = np.concatenate(([image.shape[2], size[1], size[0], length], header, objects.ravel()))
        return self.resized(Picture.of(image), size, rng), row


ImageDetRecordIter = iterator("ImageDetRecordIter", _Detection)
