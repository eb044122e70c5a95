"""A bridge from Gluon's DataLoader to the iterators that a Module takes."""

from collections.abc import Iterable, Sequence

import numpy as np

from mixtape.core.dtypes import DTypeLike
from mxnet.io import DataBatch, DataDesc
from mxnet.io.io import BatchRelay
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_values, host


class DataLoaderIter(BatchRelay):
    """A DataIter over a loader of (data, label). A short batch is filled up with zeros, and says so in ``pad``."""

    def __init__(
        self,
        loader: Iterable[Sequence[NDArray]],
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: DTypeLike | None = "float32",
    ) -> None:
        data, label = next(iter(loader))
        super().__init__(len(data))
        self._loader, self.dtype = loader, dtype
        self.provide_data = [DataDesc(data_name, data.shape, dtype)]
        self.provide_label = [DataDesc(label_name, label.shape, dtype)]
        self.reset()

    def reset(self) -> None:
        self._iter = iter(self._loader)

    def iter_next(self) -> bool:
        if (batch := next(self._iter, None)) is None:
            return False
        pad = self.batch_size - len(batch[0])
        data, label = (from_values(np.pad(host(x), [(0, pad)] + [(0, 0)] * (x.ndim - 1)), self.dtype) for x in batch)
        self.current_batch = DataBatch([data], [label], pad)
        return True
