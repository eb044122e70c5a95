"""Watching how the values of blobs are spread."""

from collections.abc import Iterable

import numpy as np

from caffe2._compose.references import BlobName
from caffe2.python.core import BlobReference, Net
from caffe2.python.modeling.net_modifier import BlobWatcher


class ComputeHistogramForBlobs(BlobWatcher):
    """Computes the shares below the bounds, in ``num_buckets`` between, and above; with ``accumulate``, of all runs."""

    def __init__(
        self,
        blobs: Iterable[BlobName],
        logging_frequency: int,
        num_buckets: int = 30,
        lower_bound: float = 0.0,
        upper_bound: float = 1.0,
        accumulate: bool = False,
    ) -> None:
        super().__init__(blobs, logging_frequency)
        self._settings = {
            "num_buckets": num_buckets,
            "lower_bound": float(lower_bound),
            "upper_bound": float(upper_bound),
        }
        self._accumulate, self._dtype = accumulate, np.dtype((np.float32, (num_buckets + 2,)))
        self._suffix = f"_{'acc' if accumulate else 'curr'}_normalized_hist"

    def _compute(self, net: Net, blob: BlobReference, result: BlobReference) -> None:
        counts = net.AccumulateHistogram(net.Cast(blob, to="float"), 2, **self._settings)[self._accumulate]
        net.NormalizeL1(net.Cast(counts, to="float"), result)
