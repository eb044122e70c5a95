"""Iterators over images in RecordIO files or in folders, made of methods that a subclass can replace."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike

from mixtape.core.errors import ArgumentError, MXNetError, MXNotImplementedError, MXValueError, warn
from mixtape.formats import files, labels
from mixtape.formats.files import PathLike
from mxnet._calls.operators import call
from mxnet._types import ArrayLike
from mxnet.image.augmenters import CreateAugmenter, Statistic, statistics
from mxnet.image.detection import CreateDetAugmenter
from mxnet.image.image import decoded, in_one_pass
from mxnet.io import DataBatch, DataIter
from mxnet.io import _boxes as boxes
from mxnet.io.utils import rewinding
from mxnet.ndarray._feeding import from_tensor, from_values, host
from mxnet.ndarray.ndarray import NDArray
from mxnet.recordio import _Examples, _SeekingRecordIO, unpack

Steps = Sequence[Callable[..., Any]]  # augmenters, or functions that are called as they are


class _LeftOut(Exception):
    """The user's code has turned an example down."""


class ImageIter(DataIter):
    """Batches of images, channels first, from a ``.rec`` file, a ``.lst`` file, or ``imglist`` of [label, path].

    Without ``aug_list``, further arguments go to ``CreateAugmenter``. A short last batch is treated as in NDArrayIter.
    """

    def __init__(
        self,
        batch_size: int,
        data_shape: Sequence[int],
        label_width: int = 1,
        path_imgrec: PathLike | None = None,
        path_imglist: PathLike | None = None,
        path_root: PathLike | None = None,
        path_imgidx: PathLike | None = None,
        shuffle: bool = False,
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: Steps | None = None,
        imglist: Sequence[Sequence[Any]] | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: DTypeLike | None = "float32",
        last_batch_handle: str = "pad",
        **kwargs: object,
    ) -> None:
        super().__init__(batch_size)
        self.check_data_shape(data_shape)
        if last_batch_handle not in ("pad", "discard", "roll_over") or not 0 <= part_index < num_parts:
            raise ArgumentError("last_batch_handle must be pad, discard or roll_over, and part_index below num_parts")
        self.imgrec: Any = None
        self.imglist: Any = None
        self.imgidx = None
        if path_imgrec and path_imgidx:
            self.imgrec = _Examples(path_imgidx, path_imgrec, "r")
            self.imgidx = list(self.imgrec.keys)
        elif path_imgrec:
            self.imgrec = _SeekingRecordIO(path_imgrec, "r")
        if path_imglist and path_imgrec:
            self.imglist = labels.read_relabelling(path_imglist, label_width if self._labels_have_one_width else 0)
        elif path_imglist:
            self.imglist = dict(labels.distinct(labels.read_list(path_imglist)))
        elif imglist is not None:
            self.imglist = {str(n): (np.ravel(row[:-1]), row[-1]) for n, row in enumerate(imglist, 1)}
        elif not path_imgrec:
            raise ArgumentError("give path_imgrec, path_imglist or imglist")
        # The keys of the examples, in order; without an index, the records' offsets serve.
        keys = self.imgidx or (self.imgrec._reader.offsets() if path_imgrec else self.imglist)
        self.seq = list(keys)
        share = len(self.seq) // num_parts
        self.seq = self.seq[part_index * share : (part_index + 1) * share]
        self.num_image, self.shuffle, self.last_batch_handle = len(self.seq), shuffle, last_batch_handle
        self.path_root, self.data_shape, self.label_width = path_root, tuple(data_shape), label_width
        self.provide_data = [(data_name, (batch_size, *data_shape))]
        self.provide_label = [(label_name, (batch_size, label_width) if label_width > 1 else (batch_size,))]
        self.auglist = self._create_augmenters(data_shape, **kwargs) if aug_list is None else aug_list
        if aug_list is not None and kwargs:
            warn(f"with aug_list, {', '.join(kwargs)} have no effect")
        self._dtype_of_labels, self._current_image_name = dtype, "the image"
        self._left_over: list[tuple[np.ndarray, np.ndarray]] = []
        self._rewind_to_start()
        self.reset()  # in which subclasses set up a pass

    _create_augmenters: Callable[..., Steps] = staticmethod(CreateAugmenter)
    _labels_have_one_width = True
    _pads_this_pass = False  # for one pass, in place of rolling over

    def reset(self) -> None:
        if self.shuffle:
            random.shuffle(self.seq)
        self._rewind_to_start()
        self._pads_this_pass = rewinding.get() and self.last_batch_handle == "roll_over"
        if self._pads_this_pass:
            self._left_over = []

    def _rewind_to_start(self) -> None:
        self.cur, self._pass_is_finished = 0, False

    def hard_reset(self) -> None:
        """Start again, and forget the examples that would roll over."""
        self._left_over = []
        ImageIter.reset(self)

    def next_sample(self) -> tuple[Any, bytes]:
        """Return the next label and encoded image, or raise StopIteration."""
        if self._pass_is_finished or self.cur >= len(self.seq):
            if not self._pass_is_finished and self.last_batch_handle != "discard":
                self.cur = 0
            raise StopIteration
        key = self.seq[self.cur]
        self.cur += 1
        if self.imgrec is None:
            label, self._current_image_name = self.imglist[key]
            return self._listed_label(label), self.read_image(self._current_image_name)
        header, content = unpack(self.imgrec.read_idx(key) if self.imgidx else self.imgrec._reader.record_at(key))
        self._current_image_name = f"image {header.id} of {self.imgrec.uri}"
        if self.imglist is None:
            return header.label, content
        number = header.id if not self.imgidx else key[0] if isinstance(key, tuple) else key
        if number not in self.imglist:
            raise MXValueError(f"the list of labels has no line {number}, for {self._current_image_name}")
        return self._listed_label(self.imglist[number][0]), content

    def _listed_label(self, label: ArrayLike) -> NDArray:
        return from_values(self._typed(host(label)), self._dtype_of_labels)

    def _typed(self, label: np.ndarray) -> np.ndarray:
        return labels.cast(
            label, self._dtype_of_labels or np.float32, f"{self._current_image_name} needs ImageIter with dtype='int64'"
        )

    def _augmented_example(self, image: NDArray, label: ArrayLike) -> tuple[NDArray, np.ndarray]:
        """Augment an image, and give its label the batch's shape."""
        try:
            self.check_valid_image(image)
        except RuntimeError as error:
            raise _LeftOut(error) from error
        if np.size(label := host(label)) not in (1, self.label_width):
            raise MXValueError(
                f"{self._current_image_name} has {label.size} labels, but label_width is {self.label_width}"
            )
        return self.augmentation_transform(image), np.resize(self._typed(label), self.provide_label[0][1][1:])

    def _fill_with_examples(self, examples: list[tuple[np.ndarray, np.ndarray]]) -> None:
        """Add examples until there is a batch of them, or the pass ends."""
        while len(examples) < self.batch_size:
            try:
                label, content = self.next_sample()
            except StopIteration:
                return
            try:
                image, label = self._augmented_example(self.imdecode(content), label)
            except _LeftOut as reason:
                warn(f"{self._current_image_name} is left out: {reason}")
                continue
            pixels = host(self.postprocess_data(image))
            if pixels.shape != self.data_shape:
                raise MXValueError(
                    f"{self._current_image_name} was augmented to {pixels.shape}, not to {self.data_shape}"
                )
            examples.append((pixels, label))

    def next(self) -> DataBatch:
        examples, self._left_over = self._left_over, []
        pad = -len(examples) % self.batch_size  # MXNet counts what joins the examples that rolled over
        self._fill_with_examples(examples)
        if len(examples) < self.batch_size:
            if not examples or not (self._pads_this_pass or self.last_batch_handle == "pad"):
                self._left_over = examples if self.last_batch_handle == "roll_over" else []
                raise StopIteration
            pad = self.batch_size - len(examples)
            self._fill_with_examples(examples)
            examples, self._pass_is_finished = (examples * self.batch_size)[: self.batch_size], True
        data, targets = zip(*examples)
        batch = torch.from_numpy(np.stack(data).astype(np.float32, copy=False))
        return DataBatch([from_tensor(batch)], [from_values(np.stack(targets), self._dtype_of_labels)], pad)

    def check_data_shape(self, data_shape: Sequence[int]) -> None:
        """Refuse a shape that is not (3, height, width)."""
        if len(data_shape) != 3 or data_shape[0] != 3:
            raise ValueError(f"data_shape must be (3, height, width), not {data_shape}")

    def check_valid_image(self, data: NDArray | Sequence[NDArray]) -> None:
        """Raise RuntimeError to leave out the image, which ``ImageDetIter`` gives in a list."""
        if not (data if isinstance(data, NDArray) else data[0]).shape:
            raise RuntimeError("it has no pixels")

    def imdecode(self, s: bytes) -> Any:
        """Decode an image."""
        return decoded(s, str(self._current_image_name))

    def read_image(self, fname: PathLike) -> bytes:
        """Read a file under ``path_root``."""
        return files.read(os.path.join(self.path_root or "", fname))

    def augmentation_transform(self, data: Any) -> Any:
        """Apply the augmenters."""
        for step in self.auglist:
            data = step(data)
        return data

    def postprocess_data(self, datum: Any) -> Any:
        """Put the channels first."""
        is_single = isinstance(datum, NDArray) and datum._tensor.dtype is torch.float32
        if is_single and (planes := in_one_pass(datum, None, None, to_planes=True)) is not None:
            return planes
        return call("transpose", datum, axes=(2, 0, 1))


class ImageDetIter(ImageIter):
    """Like ImageIter, with a row of (class, left, top, right, bottom, ...) for each object, padded with -1.

    A stored label is flat: the header's width, an object's width, the rest of the header, and then the objects.
    An augmenter can leave an image out by raising RuntimeError.
    """

    _create_augmenters = staticmethod(CreateDetAugmenter)
    _labels_have_one_width = False

    def __init__(
        self,
        batch_size: int,
        data_shape: Sequence[int],
        path_imgrec: PathLike | None = None,
        path_imglist: PathLike | None = None,
        path_root: PathLike | None = None,
        path_imgidx: PathLike | None = None,
        shuffle: bool = False,
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: Steps | None = None,
        imglist: Sequence[Sequence[Any]] | None = None,
        data_name: str = "data",
        label_name: str = "label",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        sources = (path_imgrec, path_imglist, path_root, path_imgidx, shuffle, part_index, num_parts, aug_list, imglist)
        kwargs.pop("label_width", None)  # tutorials pass it; the labels state their own width
        super().__init__(
            batch_size, data_shape, 1, *sources, data_name, label_name, "float32", last_batch_handle, **kwargs
        )
        self.label_shape = tuple(self._estimate_label_shape())
        self.reshape(label_shape=self.label_shape)

    def _estimate_label_shape(self) -> Sequence[int]:
        """Read every label. Subclasses that know the shape override this by name, to save the time."""
        shapes = [self._parse_label(self.next_sample()[0]).shape for _ in self.seq]
        self.reset()
        return np.max([(1, 5), *shapes], axis=0).tolist()

    def _check_valid_label(self, label: np.ndarray) -> None:
        """A subclass raises RuntimeError here to leave out the image that has these objects."""

    def _parse_label(self, label: ArrayLike) -> np.ndarray:
        try:
            objects = boxes.split_label(host(label))[1]
        except MXNetError as error:
            raise MXValueError(f"{self._current_image_name}: {error}") from None
        return objects[boxes.areas(objects[:, 1:5]) > 0]

    def _augmented_example(self, image: NDArray, label: ArrayLike) -> tuple[NDArray, np.ndarray]:
        try:
            self.check_valid_image([image])
            image, objects = self.augmentation_transform(image, self._parse_label(label))
            self._check_valid_label(objects)
        except MXNetError:
            raise
        except RuntimeError as error:
            raise _LeftOut(error) from error
        padded = np.full(self.label_shape, -1, np.float32)
        padded[: len(objects)] = objects
        return image, padded

    def augmentation_transform(self, data: Any, label: Any) -> Any:  # type: ignore[override]
        """Apply the augmenters to an image and its objects."""
        for step in self.auglist:
            data, label = step(data, label)
        return data, label

    def check_label_shape(self, label_shape: Sequence[int]) -> None:
        """Refuse a shape that cannot hold every label."""
        if len(label_shape) != 2 or label_shape[0] < self.label_shape[0] or label_shape[1] != self.label_shape[1]:
            rows, width = self.label_shape
            raise ValueError(f"label_shape must be ({rows} or more objects, {width}), not {label_shape}")

    def reshape(self, data_shape: Sequence[int] | None = None, label_shape: Sequence[int] | None = None) -> None:
        """Change the shape of an image or of a label. The augmenters must give the new image shape."""
        if data_shape is not None:
            self.check_data_shape(data_shape)
            self.data_shape = tuple(data_shape)
        if label_shape is not None:
            self.check_label_shape(label_shape)
            self.label_shape = tuple(label_shape)
        self.provide_data = [(self.provide_data[0][0], (self.batch_size, *self.data_shape))]
        self.provide_label = [(self.provide_label[0][0], (self.batch_size, *self.label_shape))]

    def sync_label_shape(self, it: ImageDetIter, verbose: bool = False) -> ImageDetIter:
        """Give both iterators the larger label shape, and return the other."""
        shape = max(self.label_shape[0], it.label_shape[0]), self.label_shape[1]
        for iterator in (it, self):
            iterator.reshape(label_shape=shape)
        if verbose:
            print(f"both iterators now have labels of shape {shape}")
        return it

    def draw_next(
        self,
        color: Sequence[int] | None = None,
        thickness: int = 2,
        mean: Statistic = None,
        std: Statistic = None,
        clip: bool = True,
        waitKey: int | None = None,
        window_name: str = "draw_next",
        id2labels: Mapping[int, str] | None = None,
    ) -> Iterator[np.ndarray]:
        """Yield the remaining images, augmented, with ``mean`` and ``std`` undone and their boxes drawn, as BGR."""
        from PIL import Image, ImageDraw

        if waitKey is not None:
            raise MXNotImplementedError("waitKey is not supported: show the images that draw_next yields yourself")
        mean, std = statistics(mean, std)
        while not self._pass_is_finished and self.cur < len(self.seq):
            label, content = self.next_sample()
            image, objects = self.augmentation_transform(self.imdecode(content), self._parse_label(label))
            pixels = host(image) * (1 if std is None else std) + (0 if mean is None else mean)
            canvas = Image.fromarray((pixels.clip(0, 255) if clip else pixels).astype(np.uint8)[..., ::-1])
            pen = ImageDraw.Draw(canvas)
            for row in objects:
                ink = tuple(map(int, np.random.rand(3) * 255 if color is None else color))
                box = (row[1:5] * np.tile(canvas.size, 2)).tolist()
                pen.rectangle(box, outline=ink, width=thickness)
                if id2labels and int(row[0]) in id2labels:
                    pen.text((box[0] + thickness + 1, box[1] + thickness), str(id2labels[int(row[0])]), fill=ink)
            yield np.array(canvas)
