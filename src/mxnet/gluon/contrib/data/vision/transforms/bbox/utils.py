"""Functions on NumPy rows of (left, top, right, bottom, ...). Sizes are (width, height); none changes its input."""

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mixtape.ops.image_geometry import Box, Size
from mxnet.io import _boxes as boxes


def _copy(bbox: np.ndarray) -> np.ndarray:
    if bbox.ndim != 2 or bbox.shape[1] < 4:
        raise ValueError(f"boxes must have shape (count, 4 or more), not {bbox.shape}")
    return bbox.copy()


def bbox_crop(
    bbox: np.ndarray, crop_box: Sequence[float | None] | np.ndarray | None = None, allow_outside_center: bool = True
) -> np.ndarray:
    """Cut boxes to (x, y, width, height), where None is no limit, and drop those that vanish."""
    if crop_box is None:
        return _copy(bbox)
    x, y, width, height = crop_box
    window = np.array([x or 0, y or 0, (x or 0) + (width or np.inf), (y or 0) + (height or np.inf)])
    result = _copy(bbox)
    result[:, :4] = boxes.clipped(bbox, window) - np.tile(window[:2], 2)
    return result[(boxes.areas(result) > 0) & (allow_outside_center | boxes.centred_in(bbox, window))]


def bbox_flip(bbox: np.ndarray, size: Size, flip_x: bool = False, flip_y: bool = False) -> np.ndarray:
    """Mirror boxes in an image of this size."""
    result = _copy(bbox)
    for axis in np.flatnonzero([flip_x, flip_y]):
        result[:, [axis, axis + 2]] = size[axis] - bbox[:, [axis + 2, axis]]
    return result


def bbox_resize(bbox: np.ndarray, in_size: Size, out_size: Size) -> np.ndarray:
    """Scale boxes along with their image."""
    result = _copy(bbox).astype(float)
    result[:, :4] *= np.tile(np.divide(out_size, in_size), 2)
    return result


def bbox_translate(bbox: np.ndarray, x_offset: float = 0, y_offset: float = 0) -> np.ndarray:
    """Move boxes."""
    result = _copy(bbox)
    result[:, :4] += (x_offset, y_offset) * 2
    return result


def bbox_iou(bbox_a: np.ndarray, bbox_b: np.ndarray, offset: float = 0) -> np.ndarray:
    """Return intersection over union for every pair. ``offset`` is added to each width and height."""
    first, second = (_copy(bbox)[:, :4] + (0, 0, offset, offset) for bbox in (bbox_a, bbox_b))
    return boxes.overlaps(first[:, None], second)


def _like(given: object, values: np.ndarray) -> Any:
    return values if isinstance(given, np.ndarray) else tuple(values.tolist())


def _fours(values: Sequence[float] | np.ndarray) -> np.ndarray:
    if np.shape(values)[-1:] != (4,):
        raise IndexError(f"a box is four numbers, and these have shape {np.shape(values)}")
    return np.asarray(values)


def bbox_xywh_to_xyxy(xywh: Sequence[float] | np.ndarray) -> Any:
    """Turn (x, y, width, height) into the first and last pixels inside."""
    box = _fours(xywh)
    return _like(xywh, np.concatenate((box[..., :2], box[..., :2] + np.maximum(box[..., 2:] - 1, 0)), -1))


def bbox_xyxy_to_xywh(xyxy: Sequence[float] | np.ndarray) -> Any:
    """Undo ``bbox_xywh_to_xyxy``."""
    box = _fours(xyxy)
    return _like(xyxy, np.concatenate((box[..., :2], box[..., 2:] - box[..., :2] + 1), -1))


def bbox_clip_xyxy(xyxy: Sequence[float] | np.ndarray, width: int, height: int) -> Any:
    """Move each corner to the nearest pixel of the image."""
    return _like(xyxy, _fours(xyxy).clip(0, (width - 1, height - 1) * 2))


def bbox_random_crop_with_constraints(
    bbox: np.ndarray,
    size: Size,
    min_scale: float = 0.3,
    max_scale: float = 1,
    max_aspect_ratio: float = 2,
    constraints: Sequence[tuple[float | None, float | None]] | None = None,
    max_trial: int = 50,
) -> tuple[np.ndarray, Box]:
    """Draw SSD's crop: the whole image, or one whose overlap with all boxes meets a (least, most) of ``constraints``.

    Returns the boxes that have their centre in it, and its (x, y, width, height).
    """
    if constraints is None:
        constraints = [*[(least, None) for least in (0.1, 0.3, 0.5, 0.7, 0.9)], (None, 1)]
    candidates = [(0, 0, *size)]
    for least, most in constraints:
        for _ in range(max_trial):
            scale = random.uniform(min_scale, max_scale)
            ratio = random.uniform(max(1 / max_aspect_ratio, scale**2), min(max_aspect_ratio, scale**-2))
            width = max(int(size[0] * scale * math.sqrt(ratio)), 1)
            height = max(int(size[1] * scale / math.sqrt(ratio)), 1)
            x, y = random.randint(0, size[0] - width), random.randint(0, size[1] - height)
            if not len(bbox):
                return bbox, (x, y, width, height)
            overlap = boxes.overlaps(bbox[:, :4], np.array([x, y, x + width, y + height]))
            if (least or 0) <= overlap.min() and overlap.max() <= (1 if most is None else most):
                candidates.append((x, y, width, height))
                break
    for crop in random.sample(candidates, len(candidates)):
        if len(kept := bbox_crop(bbox, crop, allow_outside_center=False)):
            return kept, crop
    return bbox, candidates[0]
