"""Transforms of an image of height x width x channels, or a batch. Sizes are one number or (width, height)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mixtape.core import dispatch
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values, find
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, Namespace, Operand
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.nn._arguments import Sizes
from mxnet.image.image import Range, imrotate, random_rotate
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "CenterCrop", "CropResize", "Normalize", "RandomBrightness", "RandomColorJitter", "RandomContrast", "RandomCrop",
    "RandomFlipLeftRight", "RandomFlipTopBottom", "RandomGray", "RandomHue", "RandomLighting", "RandomResizedCrop",
    "RandomRotation", "RandomSaturation", "Resize", "Rotate", "ToTensor",
]  # fmt: skip


def joined(first: object, *rest: object) -> object:
    """Return a sample's fields: a tuple, unless there is just one."""
    return (first, *rest) if rest else first


def _sized(size: Any) -> dict[str, int]:
    width, height = size if np.ndim(size) else (size, size)
    return {"width": width, "height": height}


class _Operators(HybridBlock):
    """Runs the image through operators, each with fixed attributes."""

    def __init__(self, name: str, **attrs: object) -> None:
        super().__init__()
        self._steps = [(name, attrs)]

    @cached_property
    def _parsed(self) -> list[tuple[AnyOperator, Values]]:
        """Parsing takes longer than most of these operators do."""
        return [(find(name), find(name).parse(attrs)) for name, attrs in self._steps]

    def hybrid_forward(self, F: Namespace, x: Operand, *args: object) -> Any:
        if isinstance(x, NDArray) and not mode.symbolic:
            for op, attrs in self._parsed:
                (x,) = dispatch.invoke(op, [x], attrs, x._is_numpy)
        else:
            for name, attrs in self._steps:
                x = call(name, x, **attrs)
        return joined(x, *args)


class ToTensor(_Operators):
    """Gives float32 channels x height x width, divided by 255.

    Example:
        >>> x = mx.gluon.data.vision.transforms.ToTensor()(mx.nd.full((4, 6, 3), 255, dtype="uint8"))
        >>> x.shape, x.max().asnumpy().tolist()
        ((3, 4, 6), [1.0])
    """

    def __init__(self) -> None:
        super().__init__("_image_to_tensor")


class Normalize(_Operators):
    """``(x - mean) / std`` on channels x height x width, with one number or one for each channel.

    Example:
        >>> normalize = mx.gluon.data.vision.transforms.Normalize(mean=(0, 1, 2), std=0.5)
        >>> normalize(mx.nd.ones((3, 1, 1))).reshape(-1).asnumpy().tolist()
        [2.0, 0.0, -2.0]
    """

    def __init__(self, mean: ArrayLike | None = 0.0, std: ArrayLike | None = 1.0) -> None:
        super().__init__("_image_normalize", mean=mean, std=std)


class Resize(_Operators):
    """Resizes. With ``keep_ratio``, a single size is the shorter side's. ``interpolation`` is as in ``imresize``.

    It takes an image of shape (height, width, channels), or a batch of them.

    Args:
        keep_ratio: Whether the proportions stay.

    Example:
        >>> mx.gluon.data.vision.transforms.Resize(4, keep_ratio=True)(mx.nd.ones((8, 12, 3))).shape
        (4, 6, 3)
    """

    def __init__(self, size: Sizes, keep_ratio: bool = False, interpolation: int = 1) -> None:
        super().__init__("_image_resize", size=size, keep_ratio=keep_ratio, interp=interpolation)


class CropResize(_Operators):
    """Cuts out a rectangle, and resizes it if ``size`` is given."""

    def __init__(
        self, x: int, y: int, width: int, height: int, size: Sizes | None = None, interpolation: int | None = None
    ) -> None:
        super().__init__("_image_crop", x=x, y=y, width=width, height=height)
        if size:
            self._steps.append(("_image_resize", {"size": size, "interp": interpolation}))


class CenterCrop(_Operators):
    """Cuts out the centre, enlarging too small an image."""

    def __init__(self, size: Sizes, interpolation: int = 1) -> None:
        super().__init__(
            "_image_random_crop", xrange=(0.5, 0.5), yrange=(0.5, 0.5), interp=interpolation, **_sized(size)
        )


class RandomCrop(_Operators):
    """Cuts out ``size`` anywhere, after adding a border of ``pad``: a number, or (before, after) for each axis."""

    def __init__(
        self, size: Sizes, pad: Sizes | Sequence[Sizes] | None = None, pad_value: float = 0, interpolation: int = 1
    ) -> None:
        super().__init__("_image_random_crop", interp=interpolation, **_sized(size))
        if pad:
            margins = np.ravel(pad).tolist()
            margins = margins * (4 // len(margins)) if len(margins) < 3 else margins
            if len(margins) not in (4, 6) or any(margins[4:]):
                raise ValueError(f"pad must be a number or ((top, bottom), (left, right)), not {pad}")
            border = dict(zip(("top", "bot", "left", "right"), margins), value=pad_value)
            self._steps.insert(0, ("_cvcopyMakeBorder", border))


class RandomResizedCrop(_Operators):
    """Cuts out a share of the area within ``scale``, in proportions within ``ratio``, and resizes it."""

    def __init__(
        self, size: Sizes, scale: Range = (0.08, 1.0), ratio: Range = (3 / 4, 4 / 3), interpolation: int = 1
    ) -> None:
        super().__init__("_image_random_resized_crop", area=scale, ratio=ratio, interp=interpolation, **_sized(size))


class RandomFlipLeftRight(_Operators):
    """Mirrors from left to right, with probability ``p``."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__("_image_random_flip_left_right", p=p)


class RandomFlipTopBottom(_Operators):
    """Mirrors from top to bottom, with probability ``p``."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__("_image_random_flip_top_bottom", p=p)


def _factors(reach: float) -> dict[str, float]:
    return {"min_factor": max(0, 1 - reach), "max_factor": 1 + reach}


class RandomBrightness(_Operators):
    """Scales the brightness by up to ``brightness`` either way."""

    def __init__(self, brightness: float) -> None:
        super().__init__("_image_random_brightness", **_factors(brightness))


class RandomContrast(_Operators):
    """Scales the contrast by up to ``contrast`` either way."""

    def __init__(self, contrast: float) -> None:
        super().__init__("_image_random_contrast", **_factors(contrast))


class RandomSaturation(_Operators):
    """Scales the saturation by up to ``saturation`` either way."""

    def __init__(self, saturation: float) -> None:
        super().__init__("_image_random_saturation", **_factors(saturation))


class RandomHue(_Operators):
    """Turns the hue by up to ``hue`` full turns either way."""

    def __init__(self, hue: float) -> None:
        super().__init__("_image_random_hue", **_factors(hue))


class RandomColorJitter(_Operators):
    """Changes brightness, contrast, saturation and hue, in random order."""

    def __init__(self, brightness: float = 0, contrast: float = 0, saturation: float = 0, hue: float = 0) -> None:
        reaches = {"brightness": brightness, "contrast": contrast, "saturation": saturation, "hue": hue}
        super().__init__("_image_random_color_jitter", **reaches)


class RandomLighting(_Operators):
    """Adds AlexNet's noise along the principal components of colour, with spread ``alpha``."""

    def __init__(self, alpha: float) -> None:
        super().__init__("_image_random_lighting", alpha_std=alpha)


class RandomGray(_Operators):
    """Gives float32, and with probability ``p`` makes all three channels the luminance."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__("_grey_by_chance", p=p)


class Rotate(Block):
    """Applies ``mx.image.imrotate`` to float32 channels x height x width, or a batch."""

    def __init__(self, rotation_degrees: ArrayLike, zoom_in: bool = False, zoom_out: bool = False) -> None:
        super().__init__()
        self._args = rotation_degrees, zoom_in, zoom_out

    def forward(self, x: NDArray, *args: object) -> Any:
        return joined(imrotate(x, *self._args), *args)


class RandomRotation(Block):
    """Like Rotate, by an angle between two limits, with probability ``rotate_with_proba``."""

    def __init__(
        self,
        angle_limits: Sequence[float],
        zoom_in: bool = False,
        zoom_out: bool = False,
        rotate_with_proba: float = 1.0,
    ) -> None:
        super().__init__()
        if angle_limits[0] >= angle_limits[1] or not 0 <= rotate_with_proba <= 1:
            raise ValueError("angle_limits must rise, and rotate_with_proba must lie between 0 and 1")
        self._args, self._rotate_with_proba = (angle_limits, zoom_in, zoom_out), rotate_with_proba

    def forward(self, x: NDArray, *args: object) -> Any:
        return joined(random_rotate(x, *self._args) if np.random.random() < self._rotate_with_proba else x, *args)
