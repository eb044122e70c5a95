"""Steps that change an image of height x width x channels, and the usual sequence of them."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import numpy.typing as npt

from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError
from mixtape.ops.image_color import EIGENVALUES, EIGENVECTORS, LUMINANCE
from mixtape.ops.image_geometry import Size
from mxnet._calls.operators import call
from mxnet._types import ArrayLike
from mxnet.image import image
from mxnet.image.image import Image, Pixels, Range, beside, floating
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import host

__all__ = [
    "Augmenter", "BrightnessJitterAug", "CastAug", "CenterCropAug", "ColorJitterAug", "ColorNormalizeAug",
    "ContrastJitterAug", "CreateAugmenter", "ForceResizeAug", "HorizontalFlipAug", "HueJitterAug", "LightingAug",
    "RandomCropAug", "RandomGrayAug", "RandomOrderAug", "RandomSizedCropAug", "ResizeAug", "SaturationJitterAug",
    "SequentialAug",
]  # fmt: skip

IMAGENET_MEAN, IMAGENET_STD = (123.68, 116.28, 103.53), (58.395, 57.12, 57.375)
_TO_YIQ = np.array([LUMINANCE, (0.596, -0.274, -0.321), (0.211, -0.523, 0.311)])
_FROM_YIQ = np.array([(1, 0.956, 0.621), (1, -0.272, -0.647), (1, -1.107, 1.705)])

Statistic = ArrayLike | None  # a mean or a spread for each channel


class Described:
    """Keeps its arguments, to describe itself."""

    def __init__(self, **kwargs: object) -> None:
        self._kwargs = {k: host(v).tolist() if isinstance(v, NDArray | np.ndarray) else v for k, v in kwargs.items()}

    def dumps(self) -> Any:
        """Describe the step, as JSON."""
        return json.dumps([type(self).__name__.lower(), self._kwargs])

    def __post_init__(self) -> None:
        """The arguments of a step that is a dataclass are its fields."""
        Described.__init__(self, **{each.name: getattr(self, each.name) for each in fields(self)})  # type: ignore[arg-type]


class Augmenter(Described):
    """The base of steps: called with an image, one returns an image."""

    size: Any

    def __call__(self, src: Any) -> Any:  # users' own steps each take their own kind of array
        raise NotImplementedError


class SequentialAug(Augmenter):
    """Several steps in order."""

    def __init__(self, ts: Sequence[Any]) -> None:
        super().__init__()
        self.ts = list(ts)

    def dumps(self) -> list[object]:
        return [type(self).__name__.lower(), [step.dumps() for step in self.ts]]

    def __call__(self, src: Pixels) -> Pixels:
        for step in tuple(self.ts):
            src = step(src)
        return src


class RandomOrderAug(SequentialAug):
    """Several steps in random order."""

    def __call__(self, src: Pixels) -> Pixels:
        self.ts = _shuffled(self.ts)
        return super().__call__(src)


def _shuffled(steps: Sequence[Augmenter]) -> list[Augmenter]:
    """Shuffle a copy, as another thread may be going through the list."""
    random.shuffle(steps := list(steps))
    return steps


class _Sized(Augmenter):
    def __init__(self, size: int | Sequence[int], interp: int = 2) -> None:
        super().__init__(size=size, interp=interp)
        self.size, self.interp = size, interp


class ResizeAug(_Sized):
    """Makes the shorter side ``size``."""

    def __call__(self, src: Image) -> Image:
        return image.resize_short(src, self.size, self.interp)


class ForceResizeAug(_Sized):
    """Resizes to (width, height), whatever the proportions."""

    def __call__(self, src: Image) -> Image:
        return image.resized(src, self.size, self.interp)


class RandomCropAug(_Sized):
    """Cuts out (width, height) anywhere."""

    def __call__(self, src: Image) -> Image:
        return image.random_crop(src, self.size, self.interp)[0]


class CenterCropAug(_Sized):
    """Cuts out (width, height) at the centre."""

    def __call__(self, src: Image) -> Image:
        return image.center_crop(src, self.size, self.interp)[0]


class RandomSizedCropAug(Augmenter):
    """Applies ``random_size_crop``."""

    def __init__(
        self, size: Size, area: Range, ratio: Sequence[float], interp: int = 2, *, min_area: float | None = None
    ) -> None:
        self.size, self.area, self.ratio, self.interp = size, area if min_area is None else min_area, ratio, interp
        super().__init__(size=size, area=self.area, ratio=ratio, interp=interp)

    def __call__(self, src: Image) -> Image:
        return image.random_size_crop(src, self.size, self.area, self.ratio, self.interp)[0]


def _jittered(quality: str, src: Image, reach: float) -> Image:
    factor = 1 + random.uniform(-reach, reach)
    return call(f"_image_random_{quality}", floating(src), factor, factor)


def _mixed(src: Image, matrix: npt.ArrayLike) -> Image:
    """Make each channel a mixture of the old ones, with a row of weights for each."""
    return call("dot", floating(src), beside(src, np.transpose(matrix)))


@dataclass(eq=False, repr=False)
class BrightnessJitterAug(Augmenter):
    """Scales the brightness by up to ``brightness`` either way."""

    brightness: float

    def __call__(self, src: Image) -> Image:
        return floating(src) * (1 + random.uniform(-self.brightness, self.brightness))


@dataclass(eq=False, repr=False)
class ContrastJitterAug(Augmenter):
    """Scales the contrast by up to ``contrast`` either way."""

    contrast: float

    def __call__(self, src: Image) -> Image:
        return _jittered("contrast", src, self.contrast)


@dataclass(eq=False, repr=False)
class SaturationJitterAug(Augmenter):
    """Scales the saturation by up to ``saturation`` either way."""

    saturation: float

    def __call__(self, src: Image) -> Image:
        return _jittered("saturation", src, self.saturation)


@dataclass(eq=False, repr=False)
class HueJitterAug(Augmenter):
    """Turns the hue, in YIQ space, by up to ``hue`` half turns either way."""

    hue: float

    def __call__(self, src: Image) -> Image:
        angle = np.pi * random.uniform(-self.hue, self.hue)
        turn = [(1, 0, 0), (0, np.cos(angle), -np.sin(angle)), (0, np.sin(angle), np.cos(angle))]
        return _mixed(src, _FROM_YIQ @ turn @ _TO_YIQ)


class ColorJitterAug(RandomOrderAug):
    """Changes brightness, contrast and saturation, in random order."""

    def __init__(self, brightness: float, contrast: float, saturation: float) -> None:
        reaches = {BrightnessJitterAug: brightness, ContrastJitterAug: contrast, SaturationJitterAug: saturation}
        super().__init__([step(reach) for step, reach in reaches.items() if reach > 0])


@dataclass(eq=False, repr=False)
class LightingAug(Augmenter):
    """Adds the colours' principal components, each times its eigenvalue and a normal draw of spread ``alphastd``."""

    alphastd: float
    eigval: ArrayLike
    eigvec: ArrayLike

    def __call__(self, src: Image) -> Image:
        shift = host(self.eigvec) * np.random.normal(0, self.alphastd, 3) @ host(self.eigval)
        return image.color_normalize(src, -shift)


@dataclass(eq=False, repr=False)
class ColorNormalizeAug(Augmenter):
    """Applies ``color_normalize``."""

    mean: Statistic
    std: Statistic

    def __call__(self, src: Pixels) -> Pixels:
        return image.color_normalize(src, self.mean, self.std)


@dataclass(eq=False, repr=False)
class _ByChance(Augmenter):
    p: float


class RandomGrayAug(_ByChance):
    """With probability ``p``, gives all three channels the luminance."""

    def __call__(self, src: Image) -> Image:
        return _mixed(src, [(0.21, 0.72, 0.07)] * 3) if random.random() < self.p else src


class HorizontalFlipAug(_ByChance):
    """With probability ``p``, mirrors from left to right."""

    def __call__(self, src: Image) -> Image:
        return image.mirrored(src) if random.random() < self.p else src


class CastAug(Augmenter):
    """Converts the pixels' type."""

    def __init__(self, typ: DTypeLike = "float32") -> None:
        super().__init__(type=typ)
        self.typ = typ

    def __call__(self, src: Any) -> Any:
        return src.astype(self.typ)


def statistics(mean: Statistic, std: Statistic) -> list[np.ndarray | None]:
    """Read a mean and a spread, where True stands for ImageNet's."""
    given = ((mean, IMAGENET_MEAN), (std, IMAGENET_STD))
    return [None if x is None or x is False else host(usual if x is True else x) for x, usual in given]


def color_steps(
    mean: Statistic, std: Statistic, jitter: tuple[float, float, float], hue: float, pca_noise: float, rand_gray: float
) -> list[Augmenter]:
    """List the steps that follow the geometric ones."""
    mean, std = statistics(mean, std)
    for name, values in (("mean", mean), ("std", std)):
        if values is not None and values.ndim == 1 and len(values) not in (1, 3):
            raise ArgumentError(f"{name} must have 1 or 3 values, not {len(values)}")
    wanted = [
        (True, CastAug()),
        (any(jitter), ColorJitterAug(*jitter)),
        (hue, HueJitterAug(hue)),
        (pca_noise > 0, LightingAug(pca_noise, np.array(EIGENVALUES), np.array(EIGENVECTORS))),
        (rand_gray > 0, RandomGrayAug(rand_gray)),
        (mean is not None or std is not None, ColorNormalizeAug(mean, std)),
    ]
    return [step for used, step in wanted if used]


def CreateAugmenter(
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
) -> list[Augmenter]:
    """List steps that resize, crop to (channels, height, width), mirror, recolour and normalize.

    True as ``mean`` or ``std`` stands for ImageNet's.
    """
    if rand_resize and not rand_crop:
        raise ArgumentError("rand_resize needs rand_crop")
    size = data_shape[2], data_shape[1]
    steps: list[Augmenter] = [ResizeAug(resize, inter_method)] if resize > 0 else []
    if rand_resize:
        steps.append(RandomSizedCropAug(size, 0.08, (3 / 4, 4 / 3), inter_method))
    else:
        steps.append((RandomCropAug if rand_crop else CenterCropAug)(size, inter_method))
    if rand_mirror:
        steps.append(HorizontalFlipAug(0.5))
    return steps + color_steps(mean, std, (brightness, contrast, saturation), hue, pca_noise, rand_gray)
