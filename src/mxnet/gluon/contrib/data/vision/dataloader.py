"""DataLoaders with the arguments of ``mx.image``'s iterators."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mixtape.core.dtypes import DTypeLike
from mixtape.formats.files import PathLike
from mxnet._types import ArrayLike
from mxnet.base import _as_list
from mxnet.gluon.block import Block
from mxnet.gluon.contrib.data.vision.transforms import bbox
from mxnet.gluon.data import DataLoader, batchify
from mxnet.gluon.data.dataset import Dataset
from mxnet.gluon.data.vision import ImageListDataset, ImageRecordDataset, transforms
from mxnet.image.augmenters import Statistic, statistics
from mxnet.image.image import Image, Range
from mxnet.io import _boxes as boxes
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_values, host

__all__ = ["ImageBboxDataLoader", "ImageDataLoader", "create_bbox_augment", "create_image_augment"]


def _finishing(
    mean: Statistic,
    std: Statistic,
    jitter: Sequence[float],
    pca_noise: float,
    rand_gray: float,
    dtype: DTypeLike | None,
) -> list[Block]:
    """List the transforms that follow the geometric ones."""
    # ImageNet's figures are for pixels up to 255, and ToTensor comes first.
    mean, std = (x / 255 if given is True else x for x, given in zip(statistics(mean, std), (mean, std)))
    wanted = [
        (any(jitter), transforms.RandomColorJitter(*jitter)),
        (pca_noise > 0, transforms.RandomLighting(pca_noise)),
        (rand_gray > 0, transforms.RandomGray(rand_gray)),
        (True, transforms.ToTensor()),
        (mean is not None or std is not None, transforms.Normalize(mean, std)),
        (True, transforms.Cast(dtype)),
    ]
    return [block for used, block in wanted if used]


def create_image_augment(
    data_shape: Sequence[int],
    resize: int = 0,
    rand_crop: bool = False,
    rand_resize: bool = False,
    rand_mirror: bool = False,
    mean: Statistic = None,
    std: Statistic = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    hue: float = 0,
    pca_noise: float = 0,
    rand_gray: float = 0,
    inter_method: int = 2,
    dtype: DTypeLike | None = "float32",
) -> Block:
    """Make one block like ``mx.image.CreateAugmenter``'s steps. It normalizes after ToTensor, so on [0, 1]."""
    crop = (
        transforms.RandomResizedCrop if rand_resize else transforms.RandomCrop if rand_crop else transforms.CenterCrop
    )
    method = np.random.randint(5) if inter_method == 10 else inter_method
    steps: list[Block] = [transforms.Resize(resize, interpolation=method)] if resize > 0 else []
    steps.append(crop((data_shape[2], data_shape[1]), interpolation=method))
    if rand_mirror:
        steps.append(transforms.RandomFlipLeftRight())
    rest = _finishing(mean, std, (brightness, contrast, saturation, hue), pca_noise, rand_gray, dtype)
    return transforms.HybridCompose([*steps, transforms.Cast(), *rest])


def create_bbox_augment(
    data_shape: Sequence[int],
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
    max_aspect_ratio: float = 2,
    area_range: Sequence[float] = (0.3, 3.0),
    max_attempts: int = 50,
    pad_val: Range = (127, 127, 127),
    dtype: DTypeLike | None = "float32",
) -> Block:
    """Like ``create_image_augment``, for an image and its boxes. ``rand_crop`` and ``rand_pad`` are probabilities."""
    scales = area_range[0], min(area_range[1], 1)
    return transforms.Compose(
        [
            bbox.ImageBboxRandomCropWithConstraints(rand_crop, *scales, max_aspect_ratio, max_trial=max_attempts),
            bbox.ImageBboxRandomFlipLeftRight(0.5 * rand_mirror),
            bbox.ImageBboxRandomExpand(rand_pad, area_range[1], pad_val),
            bbox.ImageBboxResize(data_shape[2], data_shape[1], inter_method),
            *_finishing(mean, std, (brightness, contrast, saturation, hue), pca_noise, rand_gray, dtype),
        ]
    )


class BboxLabelTransform(Block):
    """Turns ImageDetIter's flat label into rows of (left, top, right, bottom, class, ...), in pixels."""

    def __init__(self, coord_normalized: bool = True) -> None:
        super().__init__()
        self._coord_normalized = coord_normalized

    def forward(self, img: Image, label: ArrayLike) -> tuple[Image, NDArray]:
        objects = boxes.split_label(host(label))[1]
        rows = objects[:, [1, 2, 3, 4, 0, *range(5, objects.shape[1])]].astype(np.float32)
        if self._coord_normalized:
            rows[:, :4] *= (img.shape[1], img.shape[0]) * 2
        return img, from_values(rows[boxes.areas(rows) > 0])


_LOADER_OPTIONS = (
    "shuffle", "sampler", "last_batch", "batch_sampler", "batchify_fn", "num_workers", "pin_memory", "pin_device_id",
    "prefetch", "thread_pool", "timeout", "try_nopython",
)  # fmt: skip


class ImageDataLoader(DataLoader):
    """Augmented images from a ``.rec`` file or a list.

    Further keywords are DataLoader's, or without ``aug_list`` those of ``create_image_augment``.

    Args:
        dtype: It has no effect, as in MXNet, where it names the labels' type. The images are float32.
    """

    def __init__(
        self,
        batch_size: int | None,
        data_shape: Sequence[int],
        path_imgrec: PathLike | None = None,
        path_imglist: PathLike | None = None,
        path_root: PathLike = ".",
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: Block | Sequence[Block] | None = None,
        imglist: Sequence[Sequence[object]] | None = None,
        dtype: DTypeLike | None = "float32",
        **kwargs: Any,
    ) -> None:
        options = {name: kwargs.pop(name) for name in _LOADER_OPTIONS if name in kwargs}
        if aug_list is not None and kwargs:
            raise TypeError(f"with aug_list, there is no argument {min(kwargs)!r}")
        images = (
            ImageRecordDataset(path_imgrec) if path_imgrec else ImageListDataset(path_root, path_imglist or imglist)
        )
        augment = self._usual_augment(data_shape, **kwargs) if aug_list is None else aug_list
        augment = transforms.Compose(_as_list(augment))
        super().__init__(self._augmented(images.shard(num_parts, part_index), augment), batch_size, **options)

    _usual_augment: Callable[..., Block] = staticmethod(create_image_augment)

    def _augmented(self, images: Dataset, augment: Block) -> Dataset:
        return images.transform_first(augment)


class ImageBboxDataLoader(ImageDataLoader):
    """Like ImageDataLoader, with ``create_bbox_augment``. Labels are BboxLabelTransform's rows, padded with -1."""

    _usual_augment = staticmethod(create_bbox_augment)

    def __init__(
        self, *args: Any, coord_normalized: bool = True, batchify_fn: Callable[..., object] | None = None, **kwargs: Any
    ) -> None:
        self._to_rows = BboxLabelTransform(coord_normalized)
        super().__init__(*args, batchify_fn=batchify_fn or batchify.Group(batchify.Stack(), batchify.Pad(-1)), **kwargs)

    def _augmented(self, images: Dataset, augment: Block) -> Dataset:
        return images.transform(self._to_rows).transform(augment)
