"""Image files, through Pillow, with the pixels that OpenCV gives."""

import io
from typing import Any

import numpy as np

from mixtape.errors import MXValueError, warn
from mixtape.formats import files

UNCHANGED, GREY, COLOR = -1, 0, 1
# Not all that Pillow knows: it would hand PostScript to an interpreter.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF", "JPEG2000", "SUN")


def _opened(content: bytes, flag: int, source: str) -> Any:
    from PIL import Image

    image = Image.open(io.BytesIO(content), formats=_FORMATS)
    if flag == GREY:
        image.draft("L", None)  # a JPEG's own brightness channel
    try:
        image.load()
    except OSError:
        if image.format != "JPEG" or content.endswith(b"\xff\xd9"):
            raise
        image = _opened(content + b"\xff\xd9", flag, source)
        warn(f"{source} is a truncated JPEG; its missing part is grey")
    return image


def _pixels(image: Any, flag: int) -> np.ndarray:
    if image.mode.startswith("I"):
        deep = np.asarray(image).astype(np.uint16)[..., None]
        return deep if flag == UNCHANGED else (deep >> 8).astype(np.uint8)
    if image.mode == "CMYK":
        inks = np.asarray(image).astype(np.uint16)
        light = 255 - inks[..., 3:]
        return (light - (inks[..., :3] * light >> 8)).astype(np.uint8)
    if flag == UNCHANGED and image.has_transparency_data:
        return np.array(image.convert("RGBA"))
    if image.mode in ("1", "L", "LA"):
        return np.array(image.convert("L"))[..., None]
    if image.mode != "RGB":
        image = (image.convert("RGBA") if image.mode == "P" else image).convert("RGB")
    return np.array(image)


def decode(content: bytes, flag: int = COLOR, source: str = "the image", upright: bool = False) -> np.ndarray:
    """Return height x width x channels: RGB, one grey channel, or for ``UNCHANGED`` what is stored.

    Only ``upright`` applies an EXIF rotation; MXNet's own readers never do.
    """
    from PIL import ImageOps, UnidentifiedImageError

    try:
        image = _opened(content, flag, source)
        pixels = _pixels(ImageOps.exif_transpose(image) if upright else image, flag)
    except Warning:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds
        cause = f"it is none of {', '.join(_FORMATS)}" if isinstance(error, UnidentifiedImageError) else error
        raise MXValueError(f"cannot decode {source}: {files.impostor(content) or cause}") from None
    if flag == GREY and pixels.shape[2] == 3:
        rounding = 0 if image.format == "PNG" else 1 << 14  # libpng rounds down
        return ((pixels @ np.array([[9797], [19234], [3737]], np.int32) + rounding) >> 15).astype(np.uint8)
    return pixels.repeat(3, 2) if flag > GREY and pixels.shape[2] == 1 else pixels


def encode(pixels: np.ndarray, extension: str, quality: int) -> bytes:
    """Write grey, RGB or RGBA pixels. For PNG, ``quality`` is the level of compression, up to 9."""
    from PIL import Image

    name = Image.registered_extensions().get(extension.lower())
    if name not in _FORMATS:
        raise MXValueError(f"cannot write images as {extension!r}; use an extension such as '.jpg' or '.png'")
    if pixels.dtype != np.uint8 and (pixels.dtype != np.uint16 or name != "PNG"):
        pixels = pixels.round().clip(0, 255).astype(np.uint8)
    if pixels.ndim == 3:
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., : 3 if name == "JPEG" else 4]
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, name, quality=quality, compress_level=min(quality, 9))
    return file.getvalue()


def swap_red_and_blue(pixels: np.ndarray) -> np.ndarray:
    """Turn RGB or RGBA into OpenCV's order, or back. Grey stays as it is."""
    colored = pixels.ndim == 3 and pixels.shape[2] > 2
    return np.ascontiguousarray(pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]) if colored else pixels
