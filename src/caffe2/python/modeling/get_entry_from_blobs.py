"""Watching single elements of blobs."""

from collections.abc import Iterable

import numpy as np

from caffe2._compose.references import BlobName
from caffe2.python.core import BlobReference, Net
from caffe2.python.modeling.net_modifier import BlobWatcher


class GetEntryFromBlobs(BlobWatcher):
    """Takes the element in row ``i1`` and column ``i2`` of each blob, or for -1 the whole row."""

    _dtype = np.dtype(np.float64)

    def __init__(self, blobs: Iterable[BlobName], logging_frequency: int, i1: int = 0, i2: int = 0) -> None:
        super().__init__(blobs, logging_frequency)
        if i1 < 0 or i2 < -1:
            raise ValueError("i1 cannot be negative, nor i2 below -1")
        self._bounds = {"starts": [i1, max(i2, 0)], "ends": [i1 + 1, i2 + 1 or -1]}
        self._suffix = f"_{i1}_{'all' if i2 < 0 else i2}"

    def _compute(self, net: Net, blob: BlobReference, result: BlobReference) -> None:
        net.Slice(blob, result, **self._bounds)
