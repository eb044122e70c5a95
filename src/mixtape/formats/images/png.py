"""What Pillow's PNG codec lacks: patience with optional chunks, and colour in 16 bits."""

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_SRGB_GAMMA = 0.45455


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
        self._depth, self._colors, _, _, self._interlaced = first[b"IHDR"][8:]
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


def encode_deep(pixels: np.ndarray, level: int) -> bytes:
    """Write 1, 3 or 4 channels of 16 bits."""
    height, width, channels = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 16, {1: _GREY, 3: _RGB, 4: _RGBA}[channels], 0, 0, 0)
    rows = np.ascontiguousarray(pixels, ">u2").reshape(height, -1).view(np.uint8)
    steps = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))  # filter 2: each row less the one above
    packed = zlib.compress(np.insert(steps, 0, 2, axis=1).tobytes(), level)
    return SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", packed) + _chunk(b"IEND", b"")
