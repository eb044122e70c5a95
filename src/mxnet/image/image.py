"""Functions on images of height x width x channels. Sizes are (width, height), and Python's ``random`` draws."""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from mixtape.compile.backends.native.pixels import standardized
from mixtape.core.errors import MXTypeError, MXValueError
from mixtape.core.mode import mode
from mixtape.formats import files, images
from mixtape.ops import image_geometry as geometry
from mixtape.ops.image_geometry import Box, Size
from mxnet._calls.operators import call
from mxnet._calls.placement import adopt
from mxnet._types import ArrayLike
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_tensor, host

__all__ = [
    "center_crop", "color_normalize", "copyMakeBorder", "fixed_crop", "imdecode", "imread", "imresize", "imrotate",
    "random_crop", "random_rotate", "random_size_crop", "resize_short", "scale_down",
]  # fmt: skip

Image = TypeVar("Image", bound=NDArray)  # a result is of its argument's kind, mx.nd's or mx.np's
Pixels = TypeVar("Pixels", bound=NDArray | np.ndarray)
Range = float | Sequence[float]


def beside(src: Image, values: ArrayLike) -> Image:
    """Make floating constants that can be combined with an image."""
    dtype = src._tensor.dtype if src._tensor.is_floating_point() else torch.float32
    return adopt(torch.tensor(host(values), dtype=dtype), src._ctx.plain, src._is_numpy)


def floating(src: Image) -> Image:
    """Convert integer pixels to float32."""
    return src if src._tensor.is_floating_point() else src.astype("float32")


def mirrored(src: Image) -> Image:
    """Flip an image, which may have no axis of channels, from left to right."""
    return call("_image_flip_left_right", src) if src.ndim == 3 else call("reverse", src, axis=1)


def in_one_pass(src: Image, mean: ArrayLike | None, std: ArrayLike | None, to_planes: bool = False) -> Image | None:
    """Give ``(src - mean) / std`` as float32, if native code can. Broadcasting over three channels is slow."""
    shift, spread = host(0 if mean is None else mean), host(1 if std is None else std)
    if mode.observed or mode.symbolic or shift.ndim > 1 or spread.ndim > 1:
        return None
    result = standardized(src._tensor, shift.ravel().tolist(), spread.ravel().tolist(), (False, to_planes))
    return None if result is None else adopt(result, src._ctx.plain, src._is_numpy)


def decoded(content: bytes, source: str, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> Any:
    """Decode an image, and name ``source`` in any error."""
    if flag not in (0, 1):
        raise MXValueError(f"flag must be 0 for grey or 1 for colour, not {flag!r}")
    pixels = images.decode(content, flag, source, images.Upright.CAMERA_JPEG)
    result = from_tensor(torch.from_numpy(pixels if to_rgb else images.swap_red_and_blue(pixels)))
    return result if out is None else result.copyto(out)


def imdecode(
    buf: bytes | bytearray | memoryview | np.ndarray | NDArray,
    flag: int = 1,
    to_rgb: bool = True,
    out: NDArray | None = None,
) -> Any:
    """Decode an image file's bytes to uint8: grey if ``flag`` is 0, else RGB, or BGR without ``to_rgb``.

    The result has the shape (height, width, channels).

    Example:
        >>> import io, PIL.Image
        >>> PIL.Image.new("RGB", (1, 1), "red").save(file := io.BytesIO(), "PNG")
        >>> mx.image.imdecode(file.getvalue()).asnumpy().tolist()
        [[[255, 0, 0]]]
    """
    if not isinstance(buf, bytes | bytearray | memoryview | np.ndarray | NDArray):
        raise ValueError(f"imdecode takes bytes or an array of them, not {type(buf).__name__}")
    return decoded(host(buf).tobytes() if isinstance(buf, NDArray) else bytes(buf), "the image", flag, to_rgb, out)


def imread(filename: files.PathLike, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> Any:
    """Like ``imdecode``, from a file.

    The result is uint8, of shape (height, width, channels).

    Example:
        >>> import PIL.Image
        >>> PIL.Image.new("RGB", (6, 4)).save("black.png")
        >>> mx.image.imread("black.png").shape
        (4, 6, 3)
    """
    return decoded(files.read(filename), str(filename), flag, to_rgb, out)


def imresize(src: Image, w: int, h: int, *args: object, **kwargs: object) -> Image:
    """Resize. ``interp`` is nearest (0), linear (1, the default), cubic (2), by area (3) or Lanczos (4).

    Example:
        >>> mx.image.imresize(mx.nd.ones((8, 8, 3)), 6, 4).shape
        (4, 6, 3)
    """
    return call("_cvimresize", src, w, h, *args, **kwargs)


def copyMakeBorder(src: Image, top: int, bot: int, left: int, right: int, *args: object, **kwargs: object) -> Image:
    """Add a border of OpenCV's ``type``; the default is a constant, ``value`` or by channel ``values``."""
    return call("_cvcopyMakeBorder", src, top, bot, left, right, *args, **kwargs)


def scale_down(src_size: Size, size: Size) -> Size:
    """Shrink ``size``, keeping its proportions, until it fits in ``src_size``."""
    return geometry.fitted(src_size, size)


def _get_interp_method(interp: int, sizes: Sequence[int] = ()) -> int:
    """Settle 9 (whichever suits the old height and width and the new ones) and 10 (any)."""
    if interp == geometry.AUTOMATIC:
        return geometry.automatic_method((sizes[0], sizes[1]), (sizes[2], sizes[3])) if sizes else geometry.CUBIC
    if interp == geometry.RANDOM:
        return random.randint(0, 4)
    if interp not in range(5):
        raise ValueError(f"interp must be 0 to 4, 9 or 10, not {interp}")
    return interp


def resized(src: Image, size: Size, interp: int) -> Image:
    """Resize by any method, 9 and 10 included."""
    return imresize(src, *size, _get_interp_method(interp, (*src.shape[:2], size[1], size[0])))


def _size(src: NDArray) -> Size:
    return src.shape[1], src.shape[0]


def resize_short(src: Image, size: int, interp: int = 2) -> Image:
    """Resize, keeping the proportions, so that the shorter side is ``size``.

    Example:
        >>> mx.image.resize_short(mx.nd.ones((8, 12, 3)), 4).shape
        (4, 6, 3)
    """
    return resized(src, geometry.short_side_to(_size(src), size), interp)


def fixed_crop(src: Image, x0: int, y0: int, w: int, h: int, size: Size | None = None, interp: int = 2) -> Image:
    """Cut out a rectangle, and resize it if ``size`` is given."""
    if min(w, h) < 1 or x0 < 0 <= x0 + w or y0 < 0 <= y0 + h:
        raise MXValueError(f"fixed_crop: there are no pixels in {w} x {h} at ({x0}, {y0})")
    part = src[y0 : y0 + h, x0 : x0 + w]
    return part if size is None or tuple(size) == (w, h) else resized(part, size, interp)


def _crop_anywhere(src: Image, cut: Size, size: Size, interp: int) -> tuple[Image, Box]:
    x0, y0 = (random.randint(0, old - new) for old, new in zip(_size(src), cut))
    return fixed_crop(src, x0, y0, *cut, size, interp), (x0, y0, *cut)


def random_crop(src: Image, size: Size, interp: int = 2) -> tuple[Image, Box]:
    """Cut out ``size`` anywhere, enlarging too small an image. Returns the crop and its (x, y, width, height)."""
    return _crop_anywhere(src, scale_down(_size(src), size), size, interp)


def center_crop(src: Image, size: Size, interp: int = 2) -> tuple[Image, Box]:
    """Like ``random_crop``, at the centre."""
    cut = scale_down(_size(src), size)
    x0, y0 = ((old - new) // 2 for old, new in zip(_size(src), cut))
    return fixed_crop(src, x0, y0, *cut, size, interp), (x0, y0, *cut)


def random_size_crop(
    src: Image, size: Size, area: Any, ratio: Sequence[float], interp: int = 2, *, min_area: float | None = None
) -> tuple[Image, Box]:
    """Like ``random_crop``, with a share of the area (a range, or its least) and proportions drawn at random."""
    area = area if min_area is None else min_area
    cut = geometry.draw_crop_size(_size(src), area if np.ndim(area) else (area, 1), tuple(ratio), random.uniform)
    return center_crop(src, size, interp) if cut is None else _crop_anywhere(src, cut, size, interp)


def color_normalize(src: Any, mean: Any, std: Any = None) -> Any:
    """Return ``(src - mean) / std``; either may be None."""
    if isinstance(src, NDArray):
        if (result := in_one_pass(src, mean, std)) is not None:
            return result
        src, mean, std = floating(src), *[None if x is None else beside(src, x) for x in (mean, std)]
    src = src if mean is None else src - mean
    return src if std is None else src / std


def imrotate(src: Image, rotation_degrees: ArrayLike, zoom_in: bool = False, zoom_out: bool = False) -> Image:
    """Rotate float32 channels x height x width, or a batch with one angle or an angle each.

    ``zoom_in`` leaves no empty corners, and ``zoom_out`` loses nothing of the image.
    """
    if zoom_in and zoom_out:
        raise ValueError("choose zoom_in or zoom_out, not both")
    if src.dtype != np.float32:
        raise MXTypeError("only float32 images can be rotated")
    if src.ndim not in (3, 4):
        raise ValueError(f"imrotate takes channels x height x width, or a batch, not {src.shape}")
    angles = np.radians(host(rotation_degrees))
    if src.ndim == 3 and angles.ndim:
        raise TypeError("a single image takes a single number as its angle")
    batch = src if src.ndim == 4 else src[None]
    if angles.ndim and angles.shape != batch.shape[:1]:
        raise ValueError(f"{len(batch)} images need as many angles, not {angles.shape}")
    height, width = src.shape[-2:]
    cos, sin = (np.broadcast_to(wave(angles), len(batch))[:, None, None] for wave in (np.cos, np.sin))
    reach = np.maximum(abs(cos) + abs(sin) * height / width, abs(cos) + abs(sin) * width / height)
    zoom = reach if zoom_out else 1 / reach if zoom_in else 1
    x, y = np.arange(width) - (width - 1) / 2, np.arange(height)[:, None] - (height - 1) / 2
    grid = [(x * cos - y * sin) * zoom * 2 / max(width - 1, 1), (x * sin + y * cos) * zoom * 2 / max(height - 1, 1)]
    turned = call("BilinearSampler", batch, beside(src, np.stack(grid, 1)))
    return turned if src.ndim == 4 else turned[0]


def random_rotate(src: Image, angle_limits: Sequence[float], zoom_in: bool = False, zoom_out: bool = False) -> Image:
    """``imrotate``, by an angle between the limits that ``numpy.random`` draws for each image."""
    angles = np.random.uniform(angle_limits[0], angle_limits[1], len(src) if src.ndim == 4 else None)
    return imrotate(src, angles, zoom_in, zoom_out)
