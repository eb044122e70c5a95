"""From an image file's bytes to pixels."""

import enum
import io
import re
import struct
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import simplejpeg

from mixtape.core.errors import MXValueError, warn
from mixtape.formats import files
from mixtape.formats.images import netpbm, png, tiff

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

# OpenCV's flags. All but the first can be combined.
UNCHANGED, GREY, COLOR, ANY_DEPTH, ANY_COLOR, _IGNORE_ORIENTATION = -1, 0, 1, 2, 4, 128
# Not all that Pillow knows: it would hand PostScript to an interpreter.
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM", "GIF", "JPEG2000", "SUN")
_MOST_PLAIN_PIXELS = 2**26  # past this, Pillow decides whether the file is a bomb
_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)  # a JPEG marker, and its length
_APP1 = re.compile(rb"\xff\xe1")
_BMP_HEADER = struct.Struct("<2s8xIIiiHHI")
_LUMINANCE = np.array([[9797], [19234], [3737]], np.int32)  # in units of 2**-15


class Upright(enum.IntEnum):
    """Which files are turned as their Exif block says. MXNet's readers differ; each level includes those before it."""

    CAMERA_JPEG = 1  # with no JFIF header at its start
    JPEG = 2
    PNG = 3


class _Stored(NamedTuple):
    pixels: np.ndarray
    orientation: int = 1
    png_gamma: float | None = None
    cut_to_bytes: bool = False


def _opened(content: bytes, grey: bool, source: str) -> "Picture":
    from PIL import Image

    image: Picture = Image.open(io.BytesIO(content), formats=FORMATS)
    if grey:
        image.draft("L", None)  # a JPEG's own brightness channel
    try:
        image.load()
    except OSError:
        if image.format != "JPEG" or content.endswith(b"\xff\xd9"):
            raise
        image = _opened(content + b"\xff\xd9", grey, source)
        warn(f"{source} is a truncated JPEG; its missing part is grey")
    return image


def _pixels(image: "Picture", alpha: bool) -> np.ndarray:
    if image.mode[0] in "IF":
        values = np.array(image)[..., None]
        wide = image.format == "TIFF" and image.mode in ("I", "F")
        return values if wide else values.astype(np.uint16)
    if image.mode == "CMYK":
        inks = np.asarray(image).astype(np.uint16)
        light = 255 - inks[..., 3:]
        return (light - (inks[..., :3] * light >> 8)).astype(np.uint8)
    if alpha and image.has_transparency_data:
        return np.array(image.convert("RGBA"))
    if image.mode in ("1", "L", "LA"):
        return np.array(image.convert("L"))[..., None]
    if image.mode != "RGB":
        image = (image.convert("RGBA") if image.mode == "P" else image).convert("RGB")
    return np.array(image)


def _plain_jpeg(content: bytes, grey: bool) -> np.ndarray | None:
    """Decode a sound JPEG of the usual kind straight into an array. Pillow takes twice as long over a small one."""
    with suppress(ValueError, KeyError):
        height, width, space, _ = simplejpeg.decode_jpeg_header(content)
        if space in ("YCbCr", "Gray") and height * width <= _MOST_PLAIN_PIXELS:
            return simplejpeg.decode_jpeg(content, "GRAY" if grey or space == "Gray" else "RGB")
    return None


def _plain_bmp(content: bytes) -> np.ndarray | None:
    """Read a sound, small BMP of 24 bits, whose rows run upwards. Pillow takes longer to open it than to read it."""
    if not (content.startswith(b"BM") and _BMP_HEADER.size <= len(content) < 2**14):
        return None
    _, start, header, width, height, planes, bits, compression = _BMP_HEADER.unpack_from(content)
    stride = 3 * width + width % 4
    if (start, header, planes, bits, compression) != (54, 40, 1, 24, 0) or min(width, height) < 1:
        return None
    if len(content) < start + height * stride:
        return None
    stored = np.ndarray((height, width, 3), np.uint8, content, start, (stride, 3, 1))[::-1]
    pixels = stored.copy()
    pixels[..., 0], pixels[..., 2] = stored[..., 2], stored[..., 0]
    return pixels


def _exif(jpeg: bytes) -> bytes:
    """Find the first APP1 segment, if there is one before the pixels."""
    if len(jpeg) < 8192 and not _APP1.search(jpeg):  # in a short file, that is quicker than the walk
        return b""
    at = 2
    while (marker := _SEGMENT.search(jpeg, at)) and marker[1] != b"\xda":
        at = marker.end(1) + int.from_bytes(marker[2])
        if marker[1] == b"\xe1":
            return jpeg[marker.end() + 6 : at]
    return b""


def _stored(content: bytes, flag: int, source: str, upright: Upright) -> _Stored:
    turns = flag >= 0 and not flag & _IGNORE_ORIENTATION
    grey = flag >= 0 and not flag & (COLOR | ANY_COLOR)
    if content.startswith(b"\xff\xd8"):
        if (pixels := _plain_jpeg(content, grey)) is None:
            pixels = _pixels(_opened(content, grey, source), False)
        turns = turns and (upright >= Upright.JPEG or (content[2:4], content[6:11]) != (b"\xff\xe0", b"JFIF\0"))
        return _Stored(pixels, tiff.orientation(exif) if turns and (exif := _exif(content)) else 1)
    if content.startswith(png.SIGNATURE):
        file = png.Png(content)
        if (pixels := file.plain_bytes()) is None and (pixels := file.deep_colors()) is None:
            pixels = _pixels(_opened(file.plain, False, source), flag < 0)
        return _Stored(pixels, tiff.orientation(file.exif) if turns and upright >= Upright.PNG else 1, file.gamma)
    if content.startswith(tiff.SIGNATURES) and (pixels := tiff.deep_pixels(content)) is not None:
        return _Stored(pixels, tiff.orientation(content))
    if (pixels := _plain_bmp(content)) is not None or (pixels := netpbm.pixels(content)) is not None:
        return _Stored(pixels)
    image = _opened(content, grey, source)
    pixels = _pixels(image, flag < 0)
    if image.format == "JPEG2000" and pixels.dtype == np.uint8:
        bits = content[content.index(b"\xff\x4f\xff\x51") + 42] % 128 + 1
        if bits > 8:  # Pillow would turn the brightest values to 0
            raise ValueError("JPEG 2000 in colour with more than 8 bits is not supported; save it as PNG or TIFF")
    deep = image.format == "TIFF" and tiff.is_deep(image)
    return _Stored(pixels, cut_to_bytes=deep and pixels.dtype == np.uint8)


def _turned(pixels: np.ndarray, orientation: int) -> np.ndarray:
    pixels = pixels.swapaxes(0, 1) if orientation > 4 else pixels
    return np.flip(pixels, [(), (1,), (0, 1), (0,)][(orientation - 1) % 4]).copy()


def _grey(pixels: np.ndarray, png_gamma: float | None) -> np.ndarray:
    if pixels.dtype not in (np.uint8, np.uint16):
        return (pixels @ (_LUMINANCE / 2**15)).astype(pixels.dtype)
    if png_gamma is not None and abs(png_gamma - 1) > 0.05:  # libpng mixes light, and not the stored values
        top = np.iinfo(pixels.dtype).max
        to_light, back = (np.rint(np.linspace(0, 1, top + 1) ** power * top) for power in (1 / png_gamma, png_gamma))
        mixed = back.astype(pixels.dtype)[_grey(to_light.astype(pixels.dtype)[pixels], None)]
        return np.where((pixels == pixels[..., :1]).all(2, keepdims=True), pixels[..., :1], mixed)
    rounding = 0 if png_gamma is not None and pixels.dtype == np.uint8 else 1 << 14  # libpng rounds bytes down
    return ((pixels @ _LUMINANCE + rounding) >> 15).astype(pixels.dtype)


def _bytes(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype == np.uint8:
        return pixels
    if pixels.itemsize > 2 or pixels.dtype.kind == "f" or pixels.min() < 0:
        raise ValueError(f"its {pixels.dtype} values have no 8-bit form; recordio.unpack_img gives them as stored")
    return (pixels >> 8 * (pixels.itemsize - 1)).astype(np.uint8)


def _converted(stored: _Stored, flag: int) -> np.ndarray:
    pixels = stored.pixels if stored.orientation == 1 else _turned(stored.pixels, stored.orientation)
    if stored.cut_to_bytes and (flag < 0 or flag & ANY_DEPTH):
        raise ValueError("a TIFF in tiles or planes, or in CMYK, can be read in colour only as 8 bits")
    if flag < 0:
        return pixels
    pixels = np.ascontiguousarray(pixels[..., :3] if pixels.shape[2] > 3 else pixels)
    if pixels.shape[2] == 3 and not flag & (COLOR | ANY_COLOR):
        pixels = _grey(pixels, stored.png_gamma)
    pixels = pixels if flag & ANY_DEPTH else _bytes(pixels)
    return pixels.repeat(3, 2) if flag & COLOR and pixels.shape[2] == 1 else pixels


def decode(content: bytes, flag: int = COLOR, source: str = "the image", upright: Upright = Upright.JPEG) -> np.ndarray:
    """Return height x width x channels: RGB or one grey channel, in bytes, or for ``UNCHANGED`` what is stored.

    ``UNCHANGED`` ignores an Exif orientation. A TIFF's own orientation always applies.
    """
    if flag > 0 and flag & ~(COLOR | ANY_DEPTH | ANY_COLOR | _IGNORE_ORIENTATION):
        raise MXValueError(f"OpenCV's flag {flag} is not supported; use -1, or a sum of 1, 2, 4 and 128")
    try:
        return _converted(_stored(content, flag, source, upright), flag)
    except Warning:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds
        from PIL import UnidentifiedImageError

        cause = str(error)
        if isinstance(error, UnidentifiedImageError):
            odd_tiff = "it is a TIFF that is damaged or of an unsupported kind, such as LogLuv"
            cause = odd_tiff if content.startswith(tiff.SIGNATURES) else f"it is none of {', '.join(FORMATS)}"
        raise MXValueError(f"cannot decode {source}: {files.impostor(content) or cause}") from None
