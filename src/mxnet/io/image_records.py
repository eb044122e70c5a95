"""``ImageRecordIter`` and its variants: threads that decode and augment the images in RecordIO files."""

from __future__ import annotations

import math
import os
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXValueError
from mixtape.formats import files, images, params, recordio, tables
from mixtape.formats.labels import cast, read_relabelling
from mixtape.ops import image_color as color
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Size
from mixtape.system.workers import OrderedMap
from mxnet.io import _batches
from mxnet.io._pictures import Picture, write_planes
from mxnet.io.sources import FileName, Loaded, Source, iterator

_SMALL_BYTES = 16384  # with smaller records, a batch's images are all decoded before any is augmented
_TINY_BYTES = 4096  # smaller ones take most of their time in Python, where threads only hinder each other
_MOST_KEPT_BYTES = 2**28  # of small images, so that they are decoded only once


class _Example(NamedTuple):
    pixels: np.ndarray
    label: np.ndarray
    key: int


def _between(rng: Generator, low: float, high: float) -> float:
    return low + (high - low) * rng.random()  # Generator.uniform takes ten times as long


@dataclass(kw_only=True)
class ImageRecords(Source):
    """What classification and detection share. Subclasses define ``augmented``."""

    path_imgrec: FileName
    data_shape: Shape
    path_imgidx: FileName = ""
    path_imglist: FileName = ""
    label_width: int = 1
    shuffle: bool = False
    seed: int = 0
    seed_aug: int | None = None
    shuffle_chunk_seed: int = 0
    preprocess_threads: int = 4
    resize: int = -1
    inter_method: Literal[0, 1, 2, 3, 4, 9, 10] = 1
    mean_img: FileName = ""
    mean_r: float = 0
    mean_g: float = 0
    mean_b: float = 0
    mean_a: float = 0
    std_r: float = 1
    std_g: float = 1
    std_b: float = 1
    std_a: float = 1
    scale: float = 1
    # Tuning hints: a shuffle always covers the whole file.
    shuffle_chunk_size: int = 0
    device_id: int = 0
    verbose: bool = True

    def open(self) -> tuple[int, str]:
        if len(self.data_shape) != 3 or self.data_shape[0] not in (1, 3, 4):
            raise MXValueError(f"data_shape must be (1, 3 or 4 channels, height, width), not {self.data_shape}")
        self.size = self.data_shape[2], self.data_shape[1]
        readers = [recordio.Reader(path) for path in tables.members(self.path_imgrec) if path.suffix != ".idx"]
        if self.path_imgidx and len(readers) == 1:
            self.places = [(readers[0], offset) for _, offset in tables.read_record_index(self.path_imgidx)]
        else:
            self.places = [(reader, offset) for reader in readers for offset in reader.offsets()]
        stored = max((offset for _, offset in self.places), default=0) * len(readers)
        self._is_small = stored < _SMALL_BYTES * len(self.places) and math.prod(self.size) <= _batches.MOST_PIXELS
        is_tiny = self._is_small and stored < _TINY_BYTES * len(self.places)
        self._kept: dict[int, _Example] = {}
        self._threads = 1 if is_tiny else max(min(self.preprocess_threads, os.cpu_count() or 1), 1)
        self._listed = read_relabelling(self.path_imglist, self.label_width) if self.path_imglist else None
        self._shuffler = np.random.default_rng([self.seed % 2**32, self.shuffle_chunk_seed % 2**32])
        self._seeds = np.random.SeedSequence((self.seed if self.seed_aug is None else self.seed_aug) % 2**32)
        channels = self.data_shape[0]
        self._mean = [self.mean_r, self.mean_g, self.mean_b, self.mean_a][:channels]
        self._std = [std or 1 for std in (self.std_r, self.std_g, self.std_b, self.std_a)][:channels]
        self._mean_planes: np.ndarray | None = None
        self._dropped: deque[np.ndarray] = deque(maxlen=6)
        self.prepare()
        if self.mean_img and self.places:
            self._mean, self._mean_planes = [0] * channels, self._mean_image()
        return len(self.places), self.path_imgrec

    def prepare(self) -> None:
        """Look over the records before the first is decoded."""

    def _mean_image(self) -> np.ndarray:
        """Load the file, after making it if there is none."""
        if not os.path.exists(files.local(self.mean_img)):
            rng, total = np.random.default_rng(0), np.zeros(self.data_shape)
            for row in range(len(self.places)):
                pixels = self._picture(row, self._example(row), rng)[0].pixels().numpy().transpose(2, 0, 1)
                total[:, : pixels.shape[1], : pixels.shape[2]] += pixels
            params.save(self.mean_img, [torch.from_numpy(total / len(self.places)).float()], ["mean_img"])
        tensors = params.load(self.mean_img)[0]
        if [tensor.shape for tensor in tensors] != [self.data_shape]:
            raise MXValueError(f"{self.mean_img} must hold one array of shape {self.data_shape}")
        return tensors[0].float().numpy()

    def order(self) -> np.ndarray:
        return self._shuffler.permutation(self.rows) if self.shuffle else self.rows

    def resized(self, image: Picture, size: Size, rng: Generator) -> Picture:
        """Resample by ``inter_method``."""
        method = int(rng.integers(5)) if self.inter_method == geometry.RANDOM else self.inter_method
        return image.resized(size, method)

    def augmented(self, image: Picture, label: np.ndarray, rng: Generator) -> tuple[Picture, np.ndarray]:
        """Bring an image to at most ``data_shape``, and its label to the width that all have."""
        raise NotImplementedError

    def augmented_together(self, examples: Sequence[_Example], rng: Generator) -> Tensor | None:
        """Bring a batch's images to ``data_shape`` at once, or decline. Labels and ``lighting`` must need no work."""
        return None

    def lighting(self, rng: Generator) -> tuple[float, float]:
        """Draw a factor and an offset for an image whose mean is gone."""
        return 1, 0

    def record(self, row: int) -> tuple[np.ndarray, int, bytes]:
        """Read an example's label, id and encoded image."""
        reader, offset = self.places[row]
        _, label, key, _, content = recordio.unpack(reader.record_at(offset))
        if self._listed is None:
            return np.array(label, np.float32, ndmin=1), key, content
        if key not in self._listed:
            raise MXValueError(f"{self.path_imglist} has no line for its id, {key}")
        remedy = f"read {self.path_imglist} with image.ImageIter and dtype='int64'"
        return cast(self._listed[key][0], np.float32, remedy), key, content

    def _refusal(self, row: int, error: ValueError) -> MXValueError:
        return MXValueError(f"{self.places[row][0].path}, record at byte {self.places[row][1]}: {error}")

    def _example(self, row: int) -> _Example:
        if row in self._kept:
            return self._kept[row]
        try:
            label, key, content = self.record(row)
            channels = self.data_shape[0]
            flag = {1: images.GREY, 3: images.COLOR, 4: images.UNCHANGED}[channels]
            pixels = images.decode(content, flag, f"image {key}")
            if pixels.shape[2] != channels:
                raise ValueError(f"its image has {pixels.shape[2]} channels, not {channels}")
        except ValueError as error:
            raise self._refusal(row, error) from None
        example = _Example(pixels, label, key)
        # Each may take an equal share of the room, Python's objects included.
        if self._is_small and (pixels.nbytes + label.nbytes + 512) * len(self.places) <= _MOST_KEPT_BYTES:
            self._kept[row] = example
        return example

    def _picture(self, row: int, example: _Example, rng: Generator) -> tuple[Picture, np.ndarray]:
        try:
            image = Picture.of(torch.from_numpy(example.pixels))
            if self.resize > 0:
                image = self.resized(image, geometry.short_side_to(image.size, self.resize), rng)
            return self.augmented(image, example.label, rng)
        except ValueError as error:
            raise self._refusal(row, error) from None

    def _statistics(self, rng: Generator) -> tuple[list[float], list[float]]:
        """Draw what an example's channels lose, and what they are then divided by."""
        if self.dtype in (torch.uint8, torch.int8):
            return [math.floor(x + 0.5) * (self.dtype is torch.int8) for x in self._mean], [1] * len(self._mean)
        contrast, offset = self.lighting(rng)
        std = [x / (self.scale * contrast) if self.scale else math.inf for x in self._std]
        return [x - offset / contrast for x in self._mean], std

    def _write(self, image: Picture | Tensor, slot: Tensor, rng: Generator) -> None:
        """Finish one picture, or a whole batch."""
        mean, std = self._statistics(rng)
        if isinstance(image, Picture):
            image.write_planes(slot, mean, std)
        else:
            write_planes(image, slot, mean, std)
        if self._mean_planes is not None and self.dtype is not torch.uint8:
            planes = np.floor(self._mean_planes + 0.5) if self.dtype is torch.int8 else self._mean_planes
            width, height = image.size if isinstance(image, Picture) else self.size
            area = np.s_[..., :height, :width]
            slot.numpy()[area] -= planes[area] / np.array(std, np.float32)[:, None, None]

    def _empty(self, count: int, dtype: type) -> np.ndarray:
        """Take the memory of a batch that was dropped, as clearing fresh pages costs as much as filling them."""
        try:
            memory = self._dropped.pop()
        except IndexError:
            memory = np.empty((self.batch_size, *self.data_shape), dtype)
        weakref.finalize(batch := memory[:count], self._dropped.append, memory)
        return batch

    def _batch(self, job: tuple[np.ndarray, np.random.SeedSequence]) -> Loaded:
        rng, dtype = np.random.default_rng(job[1]), self.dtype or torch.float32
        batch = torch.from_numpy(self._empty(len(job[0]), np.uint8 if dtype is torch.uint8 else np.float32))
        rows = job[0].tolist()
        examples = list(map(self._example, rows)) if self._is_small else []
        if examples and (together := self.augmented_together(examples, rng)) is not None:
            self._write(together, batch, rng)
            labels, keys = [x.label for x in examples], [x.key for x in examples]
        else:
            labels, keys = [], []
            for slot, row, example in zip(batch, rows, examples or map(self._example, rows)):
                image, label = self._picture(row, example, rng)
                self._write(image, slot, rng)
                labels.append(label)
                keys.append(example.key)
        batch = batch if batch.dtype is dtype else geometry.saturated(batch, dtype)
        return batch, torch.from_numpy(np.array(labels)), np.array(keys, np.uint64)

    def load(self, batches: Sequence[np.ndarray]) -> Iterator[Loaded]:
        # A seed for each batch, so that the result does not depend on the number of threads.
        jobs = zip(batches, self._seeds.spawn(len(batches)))
        return OrderedMap(self._batch, jobs, self._threads, ahead=max(min(self.prefetch_buffer, 4), self._threads))


@dataclass(kw_only=True)
class _Classification(ImageRecords):
    """Batches of RGB images, channels first, from RecordIO files.

    An image is resized, warped, padded, cropped to ``data_shape``, recoloured, mirrored, and at last becomes
    ``(x - mean) * scale / std``. As uint8 it skips that step, and as int8 it only loses its mean.

    Example:
        >>> records = mx.recordio.MXRecordIO("images.rec", "w")
        >>> pixels = mx.nd.zeros((8, 8, 3), dtype="uint8").asnumpy()
        >>> records.write(mx.recordio.pack_img(mx.recordio.IRHeader(0, 7, 0, 0), pixels))
        >>> records.close()
        >>> batch = next(mx.io.ImageRecordIter(path_imgrec="images.rec", data_shape=(3, 4, 4), batch_size=1))
        >>> batch.data[0].shape, batch.label[0].asnumpy().tolist()
        ((1, 3, 4, 4), [7.0])
    """

    aug_seq: Literal["aug_default"] = "aug_default"
    rand_crop: bool = False
    random_resized_crop: bool = False
    max_rotate_angle: float = 0
    rotate: float = -1
    rotate_list: str = ""
    max_aspect_ratio: float = 0
    min_aspect_ratio: float | None = None
    max_shear_ratio: float = 0
    max_crop_size: int = -1
    min_crop_size: int = -1
    max_random_scale: float = 1
    min_random_scale: float = 1
    max_random_area: float = 1
    min_random_area: float = 1
    max_img_size: float = 1e10
    min_img_size: float = 0
    pad: int = 0
    fill_value: int = 255
    brightness: float = 0
    contrast: float = 0
    saturation: float = 0
    pca_noise: float = 0
    random_h: float = 0
    random_s: float = 0
    random_l: float = 0
    mirror: bool = False
    rand_mirror: bool = False
    max_random_contrast: float = 0
    max_random_illumination: float = 0

    def _aspect_range(self) -> tuple[float, float]:
        if self.min_aspect_ratio is None:
            return 1 - self.max_aspect_ratio, 1 + self.max_aspect_ratio
        return self.min_aspect_ratio, self.max_aspect_ratio

    def _warped(self, image: Picture, rng: Generator) -> Picture:
        angle = self.rotate if self.rotate > 0 else _between(rng, -self.max_rotate_angle, self.max_rotate_angle)
        if self.rotate_list:
            angle = rng.choice([float(text) for text in self.rotate_list.split(",")])
        shear, zoom, aspect = _between(rng, -self.max_shear_ratio, self.max_shear_ratio), 1.0, 1.0
        if not self.random_resized_crop:
            zoom = _between(rng, self.min_random_scale, self.max_random_scale)
            aspect = _between(rng, *self._aspect_range())
        old = image.size
        width, height = new = tuple(int(min(max(side * zoom, self.min_img_size), self.max_img_size)) for side in old)
        if not angle and not shear and zoom == aspect == 1 and new == old:
            return image
        cos, sin, wide = math.cos(math.radians(angle)), math.sin(math.radians(angle)), 2 * zoom / (1 + aspect)
        forward = [[1, shear], [0, 1]] @ np.diag([wide, wide * aspect]) @ [[cos, sin], [-sin, cos]]
        back = np.linalg.inv(forward)  # from each new pixel to an old one, about the centres
        warp = np.column_stack((back, (old - back @ new) / 2)), self.fill_value
        return Picture(image.pixels(), (width, height), (0, 0, width, height), self.inter_method, warp=warp)

    def _crop_size(self, old: Size, rng: Generator) -> Size | None:
        """Draw the size of a crop that is then resized, if the options ask for one."""
        if not self.random_resized_crop:
            sides = [side for side in (self.min_crop_size, self.max_crop_size) if side > 0]
            return (int(rng.integers(sides[0], sides[-1] + 1)),) * 2 if sides else None
        area, aspect = (self.min_random_area, self.max_random_area), self._aspect_range()
        return None if area == aspect == (1, 1) else geometry.draw_crop_size(old, area, aspect, partial(_between, rng))

    def _cropped(self, image: Picture, rng: Generator) -> Picture:
        size = self._crop_size(image.size, rng)
        anywhere = self.rand_crop or (self.random_resized_crop and size is not None)
        if size is None:
            width, height = image.size
            if height < self.size[1]:
                width, height = width * self.size[1] // height, self.size[1]
                image = self.resized(image, (width, height), rng)
            if width < self.size[0]:
                image = self.resized(image, (self.size[0], height * self.size[0] // width), rng)
        across, down = (rng.random(), rng.random()) if anywhere else (0.5, 0.5)
        box = geometry.box_at(image.size, size or self.size, across, down, anywhere)
        return self.resized(image.cropped(box), self.size, rng)

    @cached_property
    def _recolors(self) -> bool:
        is_jittered = max(self.brightness, self.contrast, self.saturation) > 0
        return any((is_jittered, self.random_h, self.random_s, self.random_l, self.pca_noise))

    def _recolored(self, pixels: Tensor, rng: Generator) -> Tensor:
        adjustments: list[color.Adjustment] = [color.with_brightness, color.with_contrast, color.with_saturation]
        jitters = [x for x in zip(adjustments, (self.brightness, self.contrast, self.saturation)) if x[1] > 0]
        has_alpha = pixels.shape[2] > 3
        values = pixels[..., :3] if has_alpha else pixels
        for step in rng.permutation(len(jitters)) if jitters else ():
            adjust, reach = jitters[step]
            values = adjust(values, 1 + _between(rng, -reach, reach), color.TO_NEAREST)
        if self.random_h or self.random_s or self.random_l:
            reaches = self.random_h / 180, self.random_s, self.random_l  # OpenCV's hues run to 180
            turns, saturation, lightness = (_between(rng, -reach, reach) for reach in reaches)
            values = color.shift_hsl(values, turns, color.TO_NEAREST, saturation, lightness)
        if self.pca_noise:
            values = color.with_lighting(values, tuple(rng.normal(0, self.pca_noise, 3)), color.TO_NEAREST)
        return torch.cat((values, pixels[..., 3:]), -1) if has_alpha else values

    def _padded(self, pixels: Tensor) -> Tensor:
        margin = self.pad
        return geometry.make_border(pixels, top=margin, bot=margin, left=margin, right=margin, value=self.fill_value)

    def augmented(self, image: Picture, label: np.ndarray, rng: Generator) -> tuple[Picture, np.ndarray]:
        if len(label) != self.label_width:
            raise ValueError(f"it has {len(label)} label(s), but label_width is {self.label_width}")
        image = self._warped(image, rng)
        image = self._cropped(Picture.of(self._padded(image.pixels())) if self.pad > 0 else image, rng)
        image = Picture.of(self._recolored(image.pixels(), rng)) if self._recolors else image
        is_mirrored = self.mirror or (self.rand_mirror and rng.random() < 0.5)
        return image._replace(is_mirrored=True) if is_mirrored else image, label

    def _needs_no_resampling(self, old: Size) -> bool:
        is_turned = self.rotate > 0 or self.rotate_list or self.max_rotate_angle or self.max_shear_ratio
        is_zoomed = (self.min_random_scale, self.max_random_scale, *self._aspect_range()) != (1, 1, 1, 1)
        is_resized = 0 < self.resize != min(old) or min(old) < self.min_img_size or max(old) > self.max_img_size
        draws_size = self.random_resized_crop or max(self.min_crop_size, self.max_crop_size) > 0
        is_enlarged = any(side + 2 * max(self.pad, 0) < wanted for side, wanted in zip(old, self.size))
        return not (is_turned or is_zoomed or is_resized or draws_size or is_enlarged)

    def augmented_together(self, examples: Sequence[_Example], rng: Generator) -> Tensor | None:
        count, shape = len(examples), examples[0].pixels.shape
        if (
            self.max_random_contrast
            or self.max_random_illumination
            or not self._needs_no_resampling((shape[1], shape[0]))
        ):
            return None
        if {(x.pixels.shape, len(x.label)) for x in examples} != {(shape, self.label_width)}:
            return None
        batch = torch.from_numpy(np.array([x.pixels for x in examples]))
        batch = self._padded(batch) if self.pad > 0 else batch
        if geometry.size_of(batch) != self.size:
            across, down = rng.random((2, count)) if self.rand_crop else np.full((2, count), 0.5)
            batch = _batches.cropped(batch, self.size, across, down, self.rand_crop)
        if self._recolors:
            batch = torch.stack([self._recolored(image, rng) for image in batch])
        if self.mirror or self.rand_mirror:
            batch = _batches.replaced(batch, geometry.mirrored(batch), self.mirror | (rng.random(count) < 0.5))
        return batch

    def lighting(self, rng: Generator) -> tuple[float, float]:
        contrast, illumination = self.max_random_contrast, self.max_random_illumination
        return 1 + _between(rng, -contrast, contrast), _between(rng, -illumination, illumination)


ImageRecordIter = ImageRecordIter_v1 = iterator("ImageRecordIter", _Classification)
ImageRecordUInt8Iter = ImageRecordUInt8Iter_v1 = iterator("ImageRecordUInt8Iter", _Classification, dtype=torch.uint8)
ImageRecordInt8Iter = iterator("ImageRecordInt8Iter", _Classification, dtype=torch.int8)
