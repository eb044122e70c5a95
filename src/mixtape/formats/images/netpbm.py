"""Binary PGM, PPM and PFM files with their values as stored, where Pillow would rescale or refuse them."""

import re

import numpy as np

_HEADER = re.compile(rb"P([56fF])" + rb"(?:\s|#[^\n]*\n)+([-+.\de]+)" * 3 + rb"\s")


def pixels(content: bytes) -> np.ndarray | None:
    """Return the stored values, if the file is of this kind."""
    if not (header := _HEADER.match(content)):
        return None
    kind, width, height, top = header[1], int(header[2]), int(header[3]), float(header[4])
    floating, channels = kind in b"fF", 3 if kind in b"6F" else 1
    dtype = np.dtype(("<f4" if top < 0 else ">f4") if floating else ">u2" if top > 255 else "u1")
    if min(width, height) < 1 or not top or len(content) < header.end() + width * height * channels * dtype.itemsize:
        raise ValueError(f"it is truncated or damaged, and holds no {width} x {height} pixels")
    values = np.frombuffer(content, dtype, width * height * channels, header.end()).reshape(height, width, channels)
    return values[::-1] / np.float32(abs(top)) if floating else values.astype(dtype.newbyteorder("="))


def encode_deep(values: np.ndarray) -> bytes:
    """Write 1 or 3 channels of uint16, or of float32 as PFM."""
    height, width, channels = values.shape
    if values.dtype == np.uint16:
        return b"P%d\n%d %d\n65535\n" % (5 if channels == 1 else 6, width, height) + values.astype(">u2").tobytes()
    return b"P%s\n%d %d\n-1\n" % (b"f" if channels == 1 else b"F", width, height) + values[::-1].astype("<f4").tobytes()
