"""OpenCV's bilinear resize of bytes, bit for bit. It is for files that must be the same; the operators are faster."""

import numpy as np

_ONE = 2048  # in the weights' fixed point


def _neighbours(old: int, new: int, flat_edges: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each new position, the two old ones around it, and their shares."""
    places = ((np.arange(new) + 0.5) * (1 / (new / old)) - 0.5).astype(np.float32)
    before = np.floor(places)
    share = np.where(flat_edges & ((before < 0) | (before >= old - 1)), 0, places - before).astype(np.float32)
    return np.clip([before, before + 1], 0, old - 1).astype(np.intp), np.stack([1 - share, share])


def resize_exactly(pixels: np.ndarray, height: int, width: int) -> np.ndarray:
    """Resize height x width x channels. Types other than ``uint8`` may differ from OpenCV's in their rounding."""
    (rows, down), (columns, across) = _neighbours(len(pixels), height, False), _neighbours(pixels.shape[1], width, True)
    if pixels.dtype != np.uint8:
        wide = sum(pixels[:, at] * share[:, None] for at, share in zip(columns, across))
        result = np.add(*[np.asarray(wide)[at] * share[:, None, None] for at, share in zip(rows, down)])
        return (result if pixels.dtype.kind == "f" else result.round()).astype(pixels.dtype)
    down, across = (np.rint(shares * _ONE).astype(np.int32) for shares in (down, across))
    wide = np.add(*[pixels[:, at] * share[:, None] for at, share in zip(columns, across)]) >> 4
    return (np.add(*[wide[at] * share[:, None, None] >> 16 for at, share in zip(rows, down)]) + 2 >> 2).astype(np.uint8)
