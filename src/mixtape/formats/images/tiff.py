"""TIFF files of any numeric type, of which Pillow has only a few, and the orientation in Exif, which is TIFF too."""

import io
import struct
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

SIGNATURES = (b"II*\0", b"MM\0*")
_WIDTH, _HEIGHT, _BITS, _COMPRESSION, _COLORS, _STRIPS, _ORIENTATION, _CHANNELS = 256, 257, 258, 259, 262, 273, 274, 277
_STRIP_ROWS, _STRIP_SIZES, _PLANES, _PREDICTOR, _EXTRA_CHANNELS, _NUMBERS = 278, 279, 284, 317, 338, 339
_GREY, _RGB = 1, 2
_KINDS = {1: "u", 2: "i", 3: "f"}
# None, LZW, Deflate (twice), PackBits, LZMA and Zstandard, which pack bytes whatever those mean.
_BYTEWISE = (1, 5, 8, 32946, 32773, 34925, 50000)


def _byte_order(content: bytes) -> str:
    return "<" if content.startswith(b"II") else ">"


def orientation(content: bytes) -> int:
    """Find the orientation, from 1 to 8, in a TIFF file or an Exif block. If it is missing or damaged, it is 1."""
    order = _byte_order(content)
    with suppress(struct.error):
        mark, start = struct.unpack_from(order + "HI", content, 2)
        for entry in range(struct.unpack_from(order + "H", content, start)[0] if mark == 42 else 0):
            tag, value = struct.unpack_from(order + "H6xH", content, start + 2 + 12 * entry)
            if tag == _ORIENTATION:
                return value if 1 <= value <= 8 else 1
    return 1


def _file(tags: dict[int, Any], strips: Sequence[bytes]) -> bytes:
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    directory, sizes = ImageFileDirectory_v2(), [len(strip) for strip in strips]
    # Pillow adds the directory's own end to these offsets.
    directory.update(tags | {_STRIPS: tuple(np.cumsum([0, *sizes[:-1]]).tolist()), _STRIP_SIZES: tuple(sizes)})
    return b"".join([b"II*\0\x08\0\0\0", directory.tobytes(8), *strips])


def encode_deep(pixels: np.ndarray) -> bytes:
    """Write 1, 3 or 4 channels of any numeric type, uncompressed."""
    height, width, channels = pixels.shape
    kind = next(code for code, letter in _KINDS.items() if letter == pixels.dtype.kind)
    tags = {_WIDTH: width, _HEIGHT: height, _STRIP_ROWS: height, _CHANNELS: channels, _COMPRESSION: 1}
    formats = {_BITS: (8 * pixels.itemsize,) * channels, _NUMBERS: (kind,) * channels}
    colors = {_COLORS: _GREY if channels == 1 else _RGB} | ({_EXTRA_CHANNELS: 2} if channels == 4 else {})
    return _file(tags | formats | colors, [pixels.astype(pixels.dtype.newbyteorder("<")).tobytes()])


def deep_pixels(content: bytes) -> np.ndarray | None:
    """Return the stored values, unless they are plain bytes or laid out in a way that is left to Pillow."""
    from PIL import Image
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    tags, file = ImageFileDirectory_v2(content[:8]), io.BytesIO(content)
    file.seek(tags.next)
    tags.load(file)
    bits, kind, channels = tags.get(_BITS, (1,))[0], _KINDS.get(tags.get(_NUMBERS, (1,))[0]), tags.get(_CHANNELS, 1)
    if bits not in (8, 16, 32, 64) or not kind or (bits, kind) == (8, "u"):
        return None
    if (tags.get(_COLORS), channels) not in ((_GREY, 1), (_RGB, 3), (_RGB, 4)) or _STRIPS not in tags:
        return None
    if (compression := tags.get(_COMPRESSION, 1)) not in _BYTEWISE or (channels > 1 and tags.get(_PLANES, 1) != 1):
        return None
    # Pillow unpacks the strips, as those of a grey image with a pixel for each byte.
    height, width, size, order = tags[_HEIGHT], tags[_WIDTH], bits // 8, _byte_order(content)
    strips = [content[start : start + length] for start, length in zip(tags[_STRIPS], tags[_STRIP_SIZES])]
    grey = {_WIDTH: width * channels * size, _HEIGHT: height, _BITS: 8, _COLORS: _GREY, _COMPRESSION: compression}
    grey[_STRIP_ROWS] = min(tags.get(_STRIP_ROWS, height), height)
    rows = np.array(Image.open(io.BytesIO(_file(grey, strips)), formats=["TIFF"]))
    predictor = tags.get(_PREDICTOR, 1) if compression not in (1, 32773) else 1
    if predictor == 3:  # differences of bytes, with all the most significant ones of a row first
        rows = rows.reshape(height, -1, channels).cumsum(1, np.uint8).reshape(height, size, -1)
        rows, order = np.ascontiguousarray(rows.swapaxes(1, 2)), ">"
    values = rows.view(f"{order}u{size}").astype(f"u{size}").reshape(height, width, channels)
    return (values.cumsum(1, values.dtype) if predictor == 2 else values).view(f"{kind}{size}")


def is_deep(image: Any) -> bool:
    """Tell whether an opened file has more than 8 bits in a value."""
    return max(image.tag_v2.get(_BITS, (1,))) > 8
