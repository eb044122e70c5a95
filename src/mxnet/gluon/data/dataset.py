"""Collections of samples that can be indexed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Any

from torch.utils.data._utils import collate

from mixtape.core import dtypes
from mixtape.core.errors import ArgumentError
from mixtape.formats.files import PathLike
from mxnet.gluon.data.sampler import FilterSampler, Indexed
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_tensor
from mxnet.recordio import _Examples

__all__ = ["ArrayDataset", "Dataset", "RecordFileDataset", "SimpleDataset"]


def _collate(batch: list[NDArray], **options: Any) -> object:
    return collate.collate_tensor_fn([array._read().to_dense() for array in batch], **options)


# PyTorch's DataLoader makes a tensor of a batch of arrays. This table is its documented way to learn a type.
collate.default_collate_fn_map[NDArray] = _collate


def _as_arrays(*fields: Any) -> object:
    arrays = [x if isinstance(x, NDArray) else from_tensor(dtypes.tensor_from(_readable(x))) for x in fields]
    return tuple(arrays) if len(arrays) > 1 else arrays[0]


def _readable(field: Any) -> object:
    return memoryview(field).cast("b") if isinstance(field, bytes) else field


class Dataset:
    """The base of datasets. Subclasses define ``__getitem__`` and ``__len__``.

    Example:
        >>> class Squares(mx.gluon.data.Dataset):
        ...     def __len__(self):
        ...         return 4
        ...     def __getitem__(self, i):
        ...         return i * i
        >>> Squares().transform(str)[3]
        '9'
    """

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __mx_handle__(self) -> Dataset:
        """Return what MXNet 2.0's native twin of a dataset gives: the samples, with every number in an array."""
        return _LazyTransformDataset(self, _as_arrays)

    def filter(self, fn: Callable[[Any], object]) -> Dataset:
        """Keep the samples that ``fn`` accepts."""
        return _SampledDataset(self, FilterSampler(fn, self))

    def shard(self, num_shards: int, index: int) -> Dataset:
        """Keep one of ``num_shards`` consecutive parts, whose lengths differ by at most one."""
        if not 0 <= index < num_shards:
            raise ArgumentError(f"there is no shard {index} among {num_shards}")
        size, longer = divmod(len(self), num_shards)
        return _SampledDataset(self, range(*[size * part + min(part, longer) for part in (index, index + 1)]))

    def take(self, count: int | None) -> Dataset:
        """Keep at most the first ``count`` samples."""
        return _SampledDataset(self, range(len(self) if count is None else min(count, len(self))))

    def sample(self, sampler: Iterable[int]) -> Dataset:
        """Keep the samples that one pass of ``sampler`` names."""
        return _SampledDataset(self, sampler)

    def transform(self, fn: Callable[..., object], lazy: bool = True) -> Dataset:
        """Pass each sample's fields to ``fn``: whenever it is read if ``lazy``, and otherwise once, now."""
        transformed = _LazyTransformDataset(self, fn)
        return transformed if lazy else SimpleDataset([transformed[index] for index in range(len(self))])

    def transform_first(self, fn: Callable[[Any], object], lazy: bool = True) -> Dataset:
        """Like ``transform``, for the first field alone."""
        return self.transform(_TransformFirstClosure(fn), lazy)


class SimpleDataset(Dataset):
    """The items of a list, or of anything else with a length and indices.

    Example:
        >>> mx.gluon.data.SimpleDataset([1, 2, 3]).transform(lambda x: 10 * x)[2]
        30
    """

    def __init__(self, data: Indexed) -> None:
        self._data = data

    def __getitem__(self, idx: Any) -> Any:
        return self._data[idx]

    def __len__(self) -> int:
        return len(self._data)


class _LazyTransformDataset(SimpleDataset):
    def __init__(self, data: Indexed, fn: Callable[..., object]) -> None:
        self._data, self._fn = data, fn

    def __getitem__(self, idx: Any) -> Any:
        sample = self._data[idx]
        return self._fn(*sample) if isinstance(sample, tuple) else self._fn(sample)


class _TransformFirstClosure:
    def __init__(self, fn: Callable[[Any], object]) -> None:
        self._fn = fn

    def __call__(self, first: object, *rest: object) -> object:
        return (self._fn(first), *rest) if rest else self._fn(first)


class _SampledDataset(Dataset):
    def __init__(self, dataset: Dataset, sampler: Iterable[int]) -> None:
        self._dataset, self._indices = dataset, list(iter(sampler))

    def __getitem__(self, idx: int) -> Any:
        return self._dataset[self._indices[idx]]

    def __len__(self) -> int:
        return len(self._indices)


class ArrayDataset(Dataset):
    """Arrays, lists or datasets of one length, side by side: sample ``i`` holds item ``i`` of each.

    Example:
        >>> dataset = mx.gluon.data.ArrayDataset(["a", "b"], [0, 1])
        >>> len(dataset), dataset[1]
        (2, ('b', 1))
    """

    def __init__(self, *args: Indexed) -> None:
        lengths = [len(column) for column in args]
        if len(set(lengths)) != 1:
            raise ArgumentError(f"ArrayDataset needs one or more arrays of the same length, not lengths {lengths}")
        self._length = lengths[0]
        # So that a vector's items are numbers, and a batch of them is a vector again.
        self._data = [x.asnumpy() if isinstance(x, NDArray) and x.ndim == 1 else x for x in args]

    def __getitem__(self, idx: Any) -> Any:
        return tuple([column[idx] for column in self._data]) if len(self._data) > 1 else self._data[0][idx]

    def __len__(self) -> int:
        return self._length


class RecordFileDataset(Dataset):
    """The records of a ``.rec`` file, as bytes, in the order of the ``.idx`` file beside it."""

    def __init__(self, filename: PathLike) -> None:
        self.filename = os.fspath(filename)
        self.idx_file = os.path.splitext(self.filename)[0] + ".idx"
        self._record = _Examples(self.idx_file, self.filename, "r")

    def __getitem__(self, idx: Any) -> Any:
        return self._record.read_idx(self._record.keys[idx])

    def __len__(self) -> int:
        return len(self._record.keys)


class _DownloadedDataset(Dataset):
    """The base of datasets whose ``_get_data`` fills ``_data`` and ``_label`` from files under ``root``."""

    def __init__(self, root: PathLike, transform: Callable[[Any, Any], object] | None) -> None:
        self._root, self._transform = os.path.expanduser(root), transform
        self._data: Any = None
        self._label: Any = None
        os.makedirs(self._root, exist_ok=True)
        self._get_data()

    def _get_data(self) -> None:
        raise NotImplementedError

    def __getitem__(self, idx: Any) -> Any:
        sample = self._data[idx], self._label[idx]
        return sample if self._transform is None else self._transform(*sample)

    def __len__(self) -> int:
        return len(self._label)
