"""What Pillow's PNG codec lacks: patience with optional chunks, colour in 16 bits, and OpenCV's very bytes."""

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_SRGB_GAMMA = 0.45455
_CHUNK_BYTES, _LOOKAHEAD = 8192, 262
_SMALL_PIXELS = 2**14


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))


def _chunks(content: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Yield each sound chunk's name, and the whole of it. A damaged one is left out if it is optional."""
    view, start = memoryview(content), len(SIGNATURE)
    while start + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, start)
        chunk = view[start : (start := start + 12 + length)]
        if kind == b"IEND":
            return
        if len(chunk) == 12 + length and zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:]):
            yield kind, chunk
        elif kind in (b"IHDR", b"IDAT"):
            raise ValueError(f"its {kind.decode()} chunk is {'truncated' if start > len(content) else 'damaged'}")


class Png:
    """A PNG file. ``plain`` is the file with only the chunks that make its pixels."""

    def __init__(self, content: bytes) -> None:
        chunks = list(_chunks(content))
        first = {kind: chunk[8:-4] for kind, chunk in reversed(chunks)}
        if len(first.get(b"IHDR", b"")) != 13 or b"IDAT" not in first:
            raise ValueError("it is a PNG that is truncated or damaged, with no header or no pixels")
        self._size = struct.unpack_from(">II", first[b"IHDR"])
        self._depth, self._colors, _, self._filtering, self._interlaced = first[b"IHDR"][8:]
        if self._colors == _PALETTE and b"PLTE" not in first:
            raise ValueError("its palette is missing or damaged")
        self.exif = bytes(first.get(b"eXIf", b""))
        stated = int.from_bytes(first[b"gAMA"]) / 1e5 if len(first.get(b"gAMA", b"")) == 4 else 0
        self.gamma = _SRGB_GAMMA if b"sRGB" in first else stated if 0 < stated <= 6250 else 1
        clear = bytes(first.get(b"tRNS", b""))
        sizes = range(len(first[b"PLTE"]) // 3 + 1) if self._colors == _PALETTE else [6] * (self._colors == _RGB)
        self._clear = clear if len(clear) in sizes else b""
        parts = [SIGNATURE, _chunk(b"IHDR", bytes(first[b"IHDR"]))]
        parts += [_chunk(b"PLTE", bytes(first[b"PLTE"]))] if self._colors == _PALETTE else []
        parts += [_chunk(b"tRNS", self._clear)] if self._clear else []
        self._data = [chunk for kind, chunk in chunks if kind == b"IDAT"]
        self.plain = b"".join([*parts, *self._data, _chunk(b"IEND", b"")])

    def _unpacked(self, layout: str) -> np.ndarray:
        from PIL import Image

        image = Image.open(io.BytesIO(self.plain), formats=["PNG"])
        packed = b"".join(chunk[8:-4] for chunk in self._data)
        return np.asarray(Image.frombytes(image.mode, image.size, packed, "zip", layout, self._interlaced))

    def plain_bytes(self) -> np.ndarray | None:
        """Decode a small, sound file of grey or RGB bytes. Pillow takes longer to open it than to decode it."""
        from PIL import Image

        (width, height), mode = self._size, {_GREY: "L", _RGB: "RGB"}.get(self._colors)
        if not mode or self._depth != 8 or self._clear or self._filtering or self._interlaced:
            return None
        if not 0 < width * height <= _SMALL_PIXELS:
            return None
        try:
            image = Image.frombytes(mode, self._size, b"".join([chunk[8:-4] for chunk in self._data]), "zip", mode)
        except ValueError:
            return None
        return np.ndarray((height, width, len(mode)), np.uint8, bytearray(image.tobytes()))

    def deep_colors(self) -> np.ndarray | None:
        """Return RGB or RGBA in 16 bits, if that is what the file holds."""
        if self._depth != 16 or self._colors == _GREY:
            return None
        if self._colors == _GREY_ALPHA:
            return self._unpacked("RGBA").view(">u2")[..., [0, 0, 0, 1]].astype(np.uint16)
        # Pillow keeps each value's high byte. Told that the other byte is the high one, it keeps that.
        high, low = (self._unpacked(f"{'RGB' if self._colors == _RGB else 'RGBA'};16{order}") for order in "BL")
        pixels = high.astype(np.uint16) << 8 | low
        if not self._clear:
            return pixels
        opaque = (pixels != np.frombuffer(self._clear, ">u2")).any(2)
        return np.dstack((pixels, opaque * np.uint16(65535)))


def _filtered(rows: np.ndarray, step: int) -> np.ndarray:
    """Predict each row of bytes in the way that leaves the least, whose number then comes first in it."""
    padded = np.pad(rows, ((1, 0), (step, 0))).astype(np.int16)
    left, above, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    to_left, to_above, to_corner = abs(above - corner), abs(left - corner), abs(left + above - 2 * corner)
    nearest = np.where(
        (to_left <= to_above) & (to_left <= to_corner), left, np.where(to_above <= to_corner, above, corner)
    )
    rests = np.stack([(rows - guess).astype(np.uint8) for guess in (0, left, above, (left + above) >> 1, nearest)])
    costs = abs(rests.view(np.int8)).view(np.uint8).sum(2, np.float64)
    costs[[2, 3, 4] * (len(rows) == 1) + [1, 3, 4] * (rows.shape[1] == step)] = np.inf
    ways = costs.argmin(0)
    return np.column_stack((ways.astype(np.uint8), rests[ways, np.arange(len(rows))]))


def _compressed(data: bytes, level: int) -> bytes:
    """Deflate with a window no larger than the data needs, and say in the header how little of that it can use."""
    used, needed = ((len(data) + margin - 1).bit_length() for margin in (0, _LOOKAHEAD))
    packer = zlib.compressobj(level, wbits=min(needed, 15))
    packed = packer.compress(data) + packer.flush()
    header = (min(max(used, 8), 15) - 8 << 4 | 8) << 8 | packed[1] & 0xE0
    return (header + 31 - header % 31).to_bytes(2) + packed[2:]


def encode(pixels: np.ndarray, level: int) -> bytes:
    """Write 1, 3 or 4 channels of 8 or 16 bits. The choices are libpng's, so that the file is the one OpenCV writes."""
    (height, width, channels), size = pixels.shape, pixels.itemsize
    header = struct.pack(">IIBBBBB", width, height, 8 * size, {1: _GREY, 3: _RGB, 4: _RGBA}[channels], 0, 0, 0)
    rows = np.ascontiguousarray(pixels, f">u{size}").reshape(height, -1).view(np.uint8)
    packed = _compressed(_filtered(rows, channels * size).tobytes(), level)
    parts = [_chunk(b"IDAT", packed[start : start + _CHUNK_BYTES]) for start in range(0, len(packed), _CHUNK_BYTES)]
    return b"".join([SIGNATURE, _chunk(b"IHDR", header), *parts, _chunk(b"IEND", b"")])
