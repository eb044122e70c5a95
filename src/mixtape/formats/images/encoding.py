"""From pixels to an image file's bytes."""

import io

import numpy as np

from mixtape.core.errors import MXValueError
from mixtape.formats.images import netpbm, png, tiff
from mixtape.formats.images.decoding import FORMATS


def _bytes(pixels: np.ndarray, extension: str) -> np.ndarray:
    """Round and clip, as OpenCV does, unless the values are plainly on another scale than 0 to 255."""
    if pixels.dtype == np.uint8:
        return pixels
    low, high = pixels.min(), pixels.max()
    overshoot = 0 if pixels.dtype.kind == "u" else 255  # which filters and jitter leave
    fractions = pixels.dtype.kind == "f" and -1 <= low <= high <= 1 and (pixels % 1).any()
    if fractions or not -overshoot <= low <= high <= 255 + overshoot:
        raise MXValueError(
            f"{extension!r} would lose {pixels.dtype} pixels that run from {low:g} to {high:g}: scale them to between "
            "0 and 255, or use '.png' for uint16 and '.tiff' for any type"
        )
    return pixels.astype(np.float32).round().clip(0, 255).astype(np.uint8)


def encode(pixels: np.ndarray, extension: str, quality: int) -> bytes:
    """Write grey, RGB or RGBA pixels. For PNG, ``quality`` is the level of compression, up to 9."""
    from PIL import Image

    name = Image.registered_extensions().get(extension.lower())
    if name not in FORMATS:
        raise MXValueError(f"cannot write images as {extension!r}; use an extension such as '.jpg' or '.png'")
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    channels = (1, 3) if name == "PPM" else (1, 3, 4)
    if pixels.ndim != 3 or pixels.shape[2] not in channels or not pixels.size:
        raise MXValueError(f"{extension!r} takes height x width x channels in {channels}, not {pixels.shape}")
    pixels = pixels.astype(np.uint8 if pixels.dtype == bool else pixels.dtype.newbyteorder("="), copy=False)
    words = pixels.dtype == np.uint16
    if name == "TIFF" and pixels.dtype != np.uint8:
        return tiff.encode_deep(pixels)
    if name == "PNG":
        return png.encode(pixels if words else _bytes(pixels, extension), min(max(quality, 0), 9))
    if extension.lower() == ".pfm" or (name == "PPM" and words):
        return netpbm.encode_deep(pixels.astype(np.float32) if extension.lower() == ".pfm" else pixels)
    if not (name == "JPEG2000" and words and pixels.shape[2] == 1):
        pixels = _bytes(pixels, extension)
    pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., : 3 if name == "JPEG" else 4]
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, name, quality=quality)
    return file.getvalue()


def swap_red_and_blue(pixels: np.ndarray) -> np.ndarray:
    """Turn RGB or RGBA into OpenCV's order, or back. Anything else stays as it is."""
    colored = pixels.ndim == 3 and pixels.shape[2] in (3, 4)
    return np.ascontiguousarray(pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]) if colored else pixels
