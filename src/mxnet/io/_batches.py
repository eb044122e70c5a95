"""Augmenting small images a batch at a time, since a call for each would cost more than its pixels do.

A batch is images x height x width x channels, on the CPU, and each image has its own random numbers.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor

from mixtape.ops.image_geometry import Size, size_of

MOST_PIXELS = 64 * 64  # of a small image


def cropped(batch: Tensor, size: Size, across: np.ndarray, down: np.ndarray, anywhere: bool) -> Tensor:
    """Cut a size that fits out of each image, where ``geometry.box_at`` would place it."""
    (count, height, _, channels), rooms = batch.shape, np.subtract(size_of(batch), size)
    x, y = (np.minimum((share * (room + anywhere)).astype(int), room) for share, room in zip((across, down), rooms))
    windows = sliding_window_view(batch.numpy().reshape(count, height, -1), (size[1], size[0] * channels), (1, 2))
    return torch.from_numpy(windows[np.arange(count), y, x * channels].reshape(count, size[1], size[0], channels))


def replaced(batch: Tensor, others: Tensor, chosen: np.ndarray) -> Tensor:
    """Take the chosen images from ``others``, which is overwritten, and the rest from the batch."""
    others.numpy()[~chosen] = batch.numpy()[~chosen]
    return others
