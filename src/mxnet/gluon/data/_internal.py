"""The datasets and batch functions that MXNet 2.0 has in C++, as thin layers over the ones in Python."""

from collections.abc import Callable, Sequence
from typing import Any

from mixtape.core import dtypes
from mixtape.formats.files import PathLike
from mxnet.base import _as_list
from mxnet.gluon.data import batchify, dataset
from mxnet.gluon.data.dataset import Dataset, SimpleDataset
from mxnet.image import imdecode, imread
from mxnet.ndarray.ndarray import NDArray
from mxnet.recordio import MXIndexedRecordIO, unpack

MXDataset = Dataset


def NDArrayDataset(arr: NDArray) -> Dataset:
    """The rows of an array."""
    return SimpleDataset(arr)


def GroupDataset(datasets: Sequence[Dataset]) -> Dataset:
    """Datasets of one length, side by side."""
    return dataset.ArrayDataset(*datasets)


def IndexedDataset(base: Dataset, indices: Sequence[int]) -> Dataset:
    """The samples of ``base`` at ``indices``."""
    return dataset._SampledDataset(base, indices)


def RecordFileDataset(rec_file: PathLike, idx_file: PathLike) -> Dataset:
    """The records of a ``.rec`` file, as bytes, in the order of its index."""
    records = MXIndexedRecordIO(idx_file, rec_file, "r")
    return SimpleDataset(records.keys).transform(records.read_idx)


def ImageRecordFileDataset(rec_file: PathLike, idx_file: PathLike, flag: int = 1) -> Dataset:
    """The images and labels of a ``.rec`` file: in colour, or grey if ``flag`` is 0."""

    def decode(record: bytes) -> tuple[NDArray, Any]:
        header, image = unpack(record)
        return imdecode(image, flag), header.label

    return RecordFileDataset(rec_file, idx_file).transform(decode)


def ImageSequenceDataset(img_list: str, path_sep: str = "|", flag: int = 1) -> Dataset:
    """The images whose paths ``img_list`` joins with ``path_sep``: in colour, or grey if ``flag`` is 0."""
    return SimpleDataset(img_list.split(path_sep)).transform(lambda path: imread(path, flag))


def LazyTransformDataset(
    cached_op: Callable[..., Any],
    dataset: Dataset,
    scalar_outputs: Sequence[int],
    transform_indices: Sequence[int] = (),
) -> Dataset:
    """Apply ``cached_op`` to the fields at ``transform_indices``, or to all. ``scalar_outputs`` marks the numbers."""

    def transform(*given: Any) -> Any:
        if transform_indices:
            results = dict(zip(transform_indices, _as_list(cached_op(*[given[i] for i in transform_indices]))))
            fields = [results.get(position, field) for position, field in enumerate(given)]
        else:
            fields = list(_as_list(cached_op(*given)))
        for position, is_scalar in enumerate(scalar_outputs):
            if is_scalar and isinstance(fields[position], NDArray):
                fields[position] = fields[position].asnumpy().flat[0]
        return tuple(fields) if fields[1:] else fields[0]

    return dataset.transform(transform)


def StackBatchify(use_shared_mem: int = 0) -> batchify.Stack:
    """Stack samples of one shape."""
    return batchify.Stack(bool(use_shared_mem))


def PadBatchify(use_shared_mem: int = 0, pad_val: float = 0, dtype: int = -1, round_to: int = -1) -> batchify.Pad:
    """Pad samples with ``pad_val`` and stack them. ``dtype`` is a type's code, and -1 stands for none in both."""
    kind = None if dtype < 0 else dtypes.scalar_type(dtypes.BY_CODE[dtype])
    return batchify.Pad(pad_val, kind, max(round_to, 1), bool(use_shared_mem))


def GroupBatchify(functions: Sequence[Callable[..., object]]) -> batchify.Group:
    """Apply one function to each field of the samples."""
    return batchify.Group(functions)
