"""Watching the norms of blobs."""

from collections.abc import Iterable

from caffe2._compose.references import BlobName
from caffe2.python.core import BlobReference, Net
from caffe2.python.modeling.net_modifier import BlobWatcher


class ComputeNormForBlobs(BlobWatcher):
    """Computes LpNorm of each blob, or of its row ``row_index``, and with ``compute_averaged_norm`` its average."""

    def __init__(
        self,
        blobs: Iterable[BlobName],
        logging_frequency: int,
        p: int = 2,
        compute_averaged_norm: bool = False,
        row_index: int | None = None,
    ) -> None:
        super().__init__(blobs, logging_frequency)
        self._settings, self._row = {"p": p, "average": compute_averaged_norm}, row_index
        self._suffix = (
            f"{'' if row_index is None else f'_row_{row_index}'}{'_averaged' * compute_averaged_norm}_l{p}_norm"
        )

    def _compute(self, net: Net, blob: BlobReference, result: BlobReference) -> None:
        part = blob if self._row is None else net.Slice(blob, starts=[self._row, 0], ends=[self._row + 1, -1])
        net.LpNorm(net.Cast(part, to="float"), result, **self._settings)
