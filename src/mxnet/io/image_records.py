"""``ImageRecordIter`` and its variants: threads that decode and augment the images in RecordIO files."""

from __future__ import annotations

import math
import os
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from mixtape.compile.backends import native
from mixtape.compile.backends.native.pictures import Picture
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXValueError
from mixtape.formats import files, images, params, recordio, tables
from mixtape.formats.labels import cast, read_relabelling
from mixtape.ops import image_color as color
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Size
from mixtape.system.workers import OrderedMap
from mxnet.io.sources import FileName, Loaded, Source, iterator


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
        self._listed = read_relabelling(self.path_imglist, self.label_width) if self.path_imglist else None
        self._shuffler = np.random.default_rng([self.seed % 2**32, self.shuffle_chunk_seed % 2**32])
        self._seeds = np.random.SeedSequence((self.seed if self.seed_aug is None else self.seed_aug) % 2**32)
        channels = slice(self.data_shape[0])
        self._mean = np.array([self.mean_r, self.mean_g, self.mean_b, self.mean_a], np.float32)[channels, None, None]
        spread = np.array([std or 1 for std in (self.std_r, self.std_g, self.std_b, self.std_a)], np.float32)
        self._factor = self.scale / spread[channels, None, None]
        self._dropped: deque[np.ndarray] = deque(maxlen=6)
        self.prepare()
        if self.mean_img and self.places:
            self._mean = self._mean_image()
        return len(self.places), self.path_imgrec

    def prepare(self) -> None:
        """Look over the records before the first is decoded."""

    def _mean_image(self) -> np.ndarray:
        """Load the file, after making it if there is none."""
        if not os.path.exists(files.local(self.mean_img)):
            rng, total = np.random.default_rng(0), np.zeros(self.data_shape)
            for row in range(len(self.places)):
                pixels = self._example(row, rng)[0].pixels().numpy().transpose(2, 0, 1)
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

    def lighting(self, rng: Generator) -> tuple[float, float]:
        """Draw a factor and an offset for an image whose mean is gone."""
        return 1, 0

    def record(self, row: int) -> tuple[np.ndarray, int, bytes]:
        """Read an example's label, id and encoded image."""
        reader, offset = self.places[row]
        _, label, key, _, content = recordio.unpack(reader.record_at(offset))
        if self._listed is None:
            return np.atleast_1d(np.float32(label)), key, content
        if key not in self._listed:
            raise MXValueError(f"{self.path_imglist} has no line for its id, {key}")
        remedy = f"read {self.path_imglist} with image.ImageIter and dtype='int64'"
        return cast(self._listed[key][0], np.float32, remedy), key, content

    def _example(self, row: int, rng: Generator) -> tuple[Picture, np.ndarray, int]:
        try:
            label, key, content = self.record(row)
            channels = self.data_shape[0]
            flag = {1: images.GREY, 3: images.COLOR, 4: images.UNCHANGED}[channels]
            pixels = images.decode(content, flag, f"image {key}")
            if pixels.shape[2] != channels:
                raise ValueError(f"its image has {pixels.shape[2]} channels, not {channels}")
            image = Picture.of(torch.from_numpy(pixels))
            if self.resize > 0:
                image = self.resized(image, geometry.short_side_to(image.size, self.resize), rng)
            image, label = self.augmented(image, label, rng)
        except ValueError as error:
            raise MXValueError(f"{self.places[row][0].path}, record at byte {self.places[row][1]}: {error}") from None
        return image, label, key

    def _write(self, image: Picture, slot: np.ndarray, rng: Generator, is_native: bool) -> None:
        shift, factor = self._mean, self._factor
        if self.dtype is torch.int8:
            shift, factor = np.floor(shift + 0.5), np.ones_like(factor)
        elif self.dtype is not torch.uint8 and (light := self.lighting(rng)) != (1, 0):
            shift, factor = shift - light[1] / light[0], factor * light[0]
        if not (is_native and shift.shape == factor.shape and image.write_planes(slot, shift, factor)):
            area = np.s_[:, : image.size[1], : image.size[0]]
            if image.size != self.size:
                slot.fill(0)
            slot[area] = image.pixels().numpy().transpose(2, 0, 1)
            if self.dtype is not torch.uint8:
                slot[area] -= shift[area]
                slot[area] *= factor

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
        data = self._empty(len(job[0]), np.uint8 if dtype is torch.uint8 else np.float32)
        labels, keys, is_native = [], [], native.is_on()
        for slot, row in zip(data, job[0]):
            image, label, key = self._example(row, rng)
            self._write(image, slot, rng, is_native)
            labels.append(label)
            keys.append(key)
        batch = torch.from_numpy(data)
        batch = batch if batch.dtype is dtype else geometry.saturated(batch, dtype)
        return batch, torch.from_numpy(np.stack(labels)), np.array(keys, np.uint64)

    def load(self, batches: Sequence[np.ndarray]) -> Iterator[Loaded]:
        # A seed for each batch, so that the result does not depend on the number of threads.
        jobs, threads = zip(batches, self._seeds.spawn(len(batches))), max(self.preprocess_threads, 1)
        threads = min(threads, os.cpu_count() or 1)
        return OrderedMap(self._batch, jobs, threads, ahead=max(min(self.prefetch_buffer, 4), threads))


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
        new = [int(min(max(side * zoom, self.min_img_size), self.max_img_size)) for side in old]
        if not angle and not shear and zoom == aspect == 1 and tuple(new) == old:
            return image
        cos, sin, wide = math.cos(math.radians(angle)), math.sin(math.radians(angle)), 2 * zoom / (1 + aspect)
        forward = [[1, shear], [0, 1]] @ np.diag([wide, wide * aspect]) @ [[cos, sin], [-sin, cos]]
        # From each new pixel back to an old one, about the centres, in grid_sample's units.
        rows, columns = (np.arange(size) - size / 2 for size in new[::-1])
        places = np.stack(np.meshgrid(columns, rows), -1) @ np.linalg.inv(forward).T
        grid = torch.from_numpy(((2 * places + 1) / old).astype(np.float32))
        planes = image.pixels().permute(2, 0, 1)[None].float() - self.fill_value
        method = {geometry.NEAREST: "nearest", geometry.CUBIC: "bicubic", geometry.LANCZOS: "bicubic"}
        planes = functional.grid_sample(planes, grid[None], method.get(self.inter_method, "bilinear"), "zeros", False)
        return Picture.of(
            geometry.saturated((planes[0].permute(1, 2, 0) + self.fill_value).round(), image.source.dtype)
        )

    def _crop_size(self, old: Size, rng: Generator) -> Size | None:
        """Draw the size of a crop that is then resized, if the options ask for one."""
        if not self.random_resized_crop:
            sides = [side for side in (self.min_crop_size, self.max_crop_size) if side > 0]
            return (int(rng.integers(sides[0], sides[-1] + 1)),) * 2 if sides else None
        area, aspect = (self.min_random_area, self.max_random_area), self._aspect_range()
        return None if area == aspect == (1, 1) else geometry.draw_crop_size(old, area, aspect, rng.uniform)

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

    def _recolored(self, image: Picture, rng: Generator) -> Picture:
        jitters: list[tuple[color.Adjustment, float]] = [
            (color.with_brightness, self.brightness),
            (color.with_contrast, self.contrast),
        ]
        jitters = [jitter for jitter in (*jitters, (color.with_saturation, self.saturation)) if jitter[1] > 0]
        if not (jitters or self.random_h or self.random_s or self.random_l or self.pca_noise):
            return image
        reaches = np.array([self.random_h / 180, self.random_s, self.random_l])  # OpenCV's hues run to 180
        pixels = image.pixels()
        values = pixels[..., :3].float()
        for step in rng.permutation(len(jitters)):
            adjust, reach = jitters[step]
            values = adjust(values, 1 + rng.uniform(-reach, reach), color.MARGIN).clamp_(0, 255)
        if reaches.any():
            values = color.shift_hsl(values, *rng.uniform(-reaches, reaches).tolist())
        if self.pca_noise:
            values = color.adjust_lighting(values, alpha=tuple(rng.normal(0, self.pca_noise, 3)))
        values = geometry.saturated(values.round(), pixels.dtype)
        return Picture.of(torch.cat((values, pixels[..., 3:]), -1) if pixels.shape[2] > 3 else values)

    def augmented(self, image: Picture, label: np.ndarray, rng: Generator) -> tuple[Picture, np.ndarray]:
        if len(label) != self.label_width:
            raise ValueError(f"it has {len(label)} label(s), but label_width is {self.label_width}")
        image = self._warped(image, rng)
        if margin := max(self.pad, 0):
            image = Picture.of(
                geometry.make_border(
                    image.pixels(), top=margin, bot=margin, left=margin, right=margin, value=self.fill_value
                )
            )
        image = self._recolored(self._cropped(image, rng), rng)
        return image._replace(is_mirrored=self.mirror or (self.rand_mirror and rng.random() < 0.5)), label

    def lighting(self, rng: Generator) -> tuple[float, float]:
        contrast, illumination = self.max_random_contrast, self.max_random_illumination
        return 1 + _between(rng, -contrast, contrast), _between(rng, -illumination, illumination)


ImageRecordIter = ImageRecordIter_v1 = iterator("ImageRecordIter", _Classification)
ImageRecordUInt8Iter = ImageRecordUInt8Iter_v1 = iterator("ImageRecordUInt8Iter", _Classification, dtype=torch.uint8)
ImageRecordInt8Iter = iterator("ImageRecordInt8Iter", _Classification, dtype=torch.int8)
