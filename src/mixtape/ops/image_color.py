"""Changing the colours of RGB images, and preparing images for a network. Integer pixels saturate."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from mixtape.core.attributes import Floats
from mixtape.core.registry import operator
from mixtape.core.rules import fixed_type, same_shape
from mixtape.kernels.quick_forms import replaceable
from mixtape.ops.image_geometry import as_float, names, saturated, size_of, uniform

LUMINANCE = (0.299, 0.587, 0.114)
# The principal components of ImageNet's colours (Krizhevsky, Sutskever and Hinton, 2012).
EIGENVALUES = (55.46, 4.794, 1.148)
EIGENVECTORS = ((-0.5675, 0.7192, 0.4009), (-0.5808, -0.0045, -0.8140), (-0.5836, -0.6948, 0.4203))


@operator(*names("to_tensor"), types=fixed_type(torch.float32))
@replaceable
def to_tensor(data: Tensor) -> Tensor:
    """Move the channels in front of height and width, and divide by 255.

    The result is float32.

    Example:
        >>> x = mx.nd.image.to_tensor(mx.nd.full((4, 6, 3), 255, dtype="uint8"))
        >>> x.shape, x.max().asnumpy().tolist()
        ((3, 4, 6), [1.0])
    """
    size_of(data)
    return data.movedim(-1, -3).contiguous().to(torch.float32, copy=True).div_(255)


@operator(*names("normalize"), shapes=same_shape)
@replaceable
def normalize(data: Tensor, *, mean: Floats = (0,), std: Floats = (1,)) -> Tensor:
    """``(x - mean) / std`` on channels x height x width, or a batch, with one number or one for each channel.

    Args:
        data: Floats of shape (channels, height, width), or a batch of them.
        mean, std: What each channel loses, and what it is then divided by.

    Example:
        >>> mx.nd.image.normalize(mx.nd.ones((3, 1, 1)), mean=(0, 1, 2), std=0.5).reshape(-1).asnumpy().tolist()
        [2.0, 0.0, -2.0]
    """
    if data.ndim not in (3, 4) or not {len(mean), len(std)} <= {1, data.shape[-3]}:
        raise ValueError(f"mean {mean} and std {std} do not suit channels x height x width of {tuple(data.shape)}")
    values = as_float(data)
    shift, scale = (x[0] if len(x) == 1 else values.new_tensor(x).view(-1, 1, 1) for x in (mean, std))
    return saturated((values - shift).div_(scale), data.dtype)


def _is_grey(data: Tensor) -> bool:
    size_of(data)
    if data.shape[-1] not in (1, 3):
        raise ValueError(f"the last axis must hold 1 or 3 channels, not {data.shape[-1]}")
    return data.shape[-1] == 1


def _luminance(values: Tensor) -> Tensor:
    return values if _is_grey(values) else values @ values.new_tensor(LUMINANCE)[:, None]


# These keep their input's type. Integers round down, after ``lift`` is added to them.
Adjustment = Callable[[Tensor, float, float], Tensor]
MARGIN, TO_NEAREST = 1e-3, 0.5  # lifts; the first keeps a value that should be whole from losing 1


def _as_type(values: Tensor, dtype: torch.dtype, lift: float) -> Tensor:
    return saturated(values if dtype.is_floating_point else values + lift, dtype)


@replaceable
def rescaled(data: Tensor, factor: float, offsets: Floats, lift: float) -> Tensor:
    """Multiply RGB pixels, and add an offset to each channel."""
    values = as_float(data)
    return _as_type(torch.add(values.new_tensor(offsets[: data.shape[-1]]), values, alpha=factor), data.dtype, lift)


@replaceable
def mixed(data: Tensor, rows: Sequence[Floats], lift: float) -> Tensor:
    """Make each of red, green and blue a mixture of the old three, with a row of weights for each."""
    values = as_float(data)
    return _as_type(values @ values.new_tensor(rows).T, data.dtype, lift)


def with_brightness(data: Tensor, factor: float, lift: float) -> Tensor:
    """Move pixels away from black."""
    _is_grey(data)
    return rescaled(data, factor, (0, 0, 0), lift)


@replaceable
def with_contrast(data: Tensor, factor: float, lift: float) -> Tensor:
    """Move pixels away from the image's mean luminance."""
    values = as_float(data)
    mean = _luminance(values.mean(-3, keepdim=True)).mean(-2, keepdim=True)
    return _as_type(torch.add(mean * (1 - factor), values, alpha=factor), data.dtype, lift)


def with_saturation(data: Tensor, factor: float, lift: float) -> Tensor:
    """Move pixels away from their own luminance."""
    red, green, blue = (share * (1 - factor) for share in LUMINANCE)
    rows = (red + factor, green, blue), (red, green + factor, blue), (red, green, blue + factor)
    return data if _is_grey(data) else mixed(data, rows, lift)


def with_lighting(data: Tensor, alpha: Floats, lift: float) -> Tensor:
    """Add the principal components of colour, each times its eigenvalue and its ``alpha``."""
    if _is_grey(data):
        return data
    return rescaled(data, 1, (np.multiply(EIGENVECTORS, alpha) @ EIGENVALUES).tolist(), lift)


@replaceable
def shift_hsl(data: Tensor, turns: float, lift: float, saturation: float = 0, lightness: float = 0) -> Tensor:
    """Turn the hue, and add to the HSL saturation and lightness, which run to 255."""
    values = as_float(data)
    if _is_grey(values):
        return _as_type((values + lightness).clamp(0, 255), data.dtype, lift) if lightness else data
    (high, strongest), low = values.max(-1, keepdim=True), values.amin(-1, keepdim=True)
    chroma, light = high - low, (high + low) / 2
    lead = values.gather(-1, (strongest + 1) % 3) - values.gather(-1, (strongest + 2) % 3)
    sixths = 2 * strongest + lead / chroma.clamp(min=1e-6) + 6 * turns
    if saturation or lightness:
        share = (chroma / (255 - (2 * light - 255).abs()).clamp(min=1e-6) + saturation / 255).clamp(0, 1)
        light = (light + lightness).clamp(0, 255)
        chroma = share * (255 - (2 * light - 255).abs())
    distance = ((sixths - values.new_tensor((0, 2, 4)) + 3) % 6 - 3).abs()  # from each channel's own hue
    return _as_type(light + chroma * ((2 - distance).clamp(0, 1) - 0.5), data.dtype, lift)


def _define_jitter(quality: str, adjust: Adjustment, meaning: str) -> None:
    def jitter(data: Tensor, *, min_factor: float, max_factor: float) -> Tensor:
        if quality != "hue" and min(min_factor, max_factor) < 0:
            raise ValueError("min_factor and max_factor must not be negative")
        return adjust(data, uniform(min_factor, max_factor), MARGIN)

    doc = f"Change an image's {quality} by {meaning} drawn between ``min_factor`` and ``max_factor``."
    operator(*names(f"random_{quality}"), shapes=same_shape, random=True, doc=doc)(jitter)


_define_jitter("brightness", with_brightness, "a factor")
_define_jitter("contrast", with_contrast, "a factor")
_define_jitter("saturation", with_saturation, "a factor")
_define_jitter("hue", shift_hsl, "a share of a full turn")


@operator(*names("random_color_jitter"), shapes=same_shape, random=True)
def random_color_jitter(data: Tensor, *, brightness: float, contrast: float, saturation: float, hue: float) -> Tensor:
    """Change brightness, contrast, saturation and hue in random order, each by up to its amount either way.

    Args:
        brightness, contrast, saturation, hue: The largest change of each, as a share.
    """
    steps: list[tuple[Adjustment, float, float]] = [
        (with_brightness, 1, brightness),
        (with_contrast, 1, contrast),
        (with_saturation, 1, saturation),
        (shift_hsl, 0, hue),
    ]
    for step in torch.randperm(len(steps)).tolist():
        adjust, neutral, reach = steps[step]
        if reach > 0:
            data = adjust(data, neutral + uniform(-reach, reach), MARGIN)
    return data


@operator(*names("adjust_lighting"), shapes=same_shape)
def adjust_lighting(data: Tensor, *, alpha: Floats) -> Tensor:
    """Add the three principal components of ImageNet's colours, each times its eigenvalue and its ``alpha``."""
    if len(alpha) != 3:
        raise ValueError(f"alpha must be three numbers, not {alpha}")
    return with_lighting(data, alpha, 0)


@operator(*names("random_lighting"), shapes=same_shape, random=True)
def random_lighting(data: Tensor, *, alpha_std: float = 0.05) -> Tensor:
    """``adjust_lighting``, with alphas drawn from a normal distribution.

    Args:
        alpha_std: That distribution's standard deviation.
    """
    return adjust_lighting(data, alpha=tuple((torch.randn(3) * alpha_std).tolist()))


@operator("_grey_by_chance", shapes=same_shape, types=fixed_type(torch.float32), random=True)
def grey_by_chance(data: Tensor, *, p: float = 0.5) -> Tensor:
    """Convert an image to float32, and with probability ``p`` give each channel its luminance."""
    return with_saturation(data.float(), 0, 0) if uniform(0, 1) < p else data.float()
