"""Watching the range, the mean and the deviation of blobs."""

from caffe2.python.core import BlobReference, Net
from caffe2.python.modeling.net_modifier import BlobWatcher


class ComputeStatisticsForBlobs(BlobWatcher):
    """Computes Summarize of each blob."""

    _suffix = "_summary"

    def _compute(self, net: Net, blob: BlobReference, result: BlobReference) -> None:
        net.Summarize(net.Cast(blob, to="float"), result)
