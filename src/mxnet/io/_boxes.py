"""Arithmetic on NumPy rows of (left, top, right, bottom), for the augmentations of detection."""

import numpy as np

from mixtape.core.errors import MXValueError


def areas(boxes: np.ndarray) -> np.ndarray:
    """Measure boxes; one that is inside out has no area."""
    return (boxes[..., 2:4] - boxes[..., :2]).clip(min=0).prod(-1)


def clipped(boxes: np.ndarray, window: np.ndarray) -> np.ndarray:
    """Cut boxes down to a window."""
    return np.concatenate(
        (np.maximum(boxes[..., :2], window[..., :2]), np.minimum(boxes[..., 2:4], window[..., 2:4])), -1
    )


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Divide areas, with 0 where there is no whole."""
    return part / np.where(whole > 0, whole, np.inf)


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return intersection over union."""
    common = areas(clipped(boxes, others))
    return share(common, areas(boxes) + areas(others) - common)


def centred_in(boxes: np.ndarray, window: np.ndarray) -> np.ndarray:
    """Tell which boxes have their centre in a window."""
    centres = (boxes[:, :2] + boxes[:, 2:4]) / 2
    return ((window[:2] <= centres) & (centres < window[2:])).all(1)


def reframed(objects: np.ndarray, window: np.ndarray) -> np.ndarray:
    """Restate rows of (class, box, ...) as shares of a window, which was given in the same units."""
    result = objects.copy()
    result[:, 1:5] = ((objects[:, 1:5] - np.tile(window[:2], 2)) / np.tile(window[2:] - window[:2], 2)).clip(0, 1)
    return result


def mirrored(objects: np.ndarray) -> np.ndarray:
    """Flip rows of (class, box, ...), which are shares of the image, from left to right."""
    result = objects.copy()
    result[:, [1, 3]] = 1 - objects[:, [3, 1]]
    return result


def split_label(label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split a flat label into its header and a row for each object. It starts with the widths of those two."""
    flat = label.ravel()
    header, width = map(int, flat[:2]) if flat.size > 1 and np.isfinite(flat[:2]).all() else (0, 0)
    if not 2 <= header <= flat.size or width < 5 or (flat.size - header) % width:
        raise MXValueError(
            f"a detection label is (header width, object width, ...) and then (class, left, top, right, bottom, ...) "
            f"for each object; {flat.size} numbers that start with {flat[:2].tolist()} are not"
        )
    return flat[:header], flat[header:].reshape(-1, width)
