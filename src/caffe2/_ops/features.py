"""Sparse features: to and from dense ones, merged into maps, hashed, and put into buckets."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from math import prod

import numpy as np
import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.ragged import checked_lengths, counts, filled, places, spans, starts_of
from caffe2._ops.registry import MANY, Given, define
from mixtape.core.attributes import Shape
from mixtape.ops.unlisted import checked_indices

_ALL = range(MANY)


def _cells(lengths: Tensor, indices: Tensor, width: int) -> tuple[Tensor, Tensor]:
    return places(lengths, len(indices))[0], checked_indices(indices, width)


@define("BatchSparseToDense", grad="BatchDenseToSparse I0 I1 G0 > D2")
def _batch_to_dense(
    lengths: Tensor,
    indices: Tensor,
    values: Tensor,
    like: Tensor | None = None,
    *,
    dense_last_dim: int = -1,
    default_value: float = 0.0,
) -> Tensor:
    """Give each segment a row, of the width ``dense_last_dim`` or that of a fourth input."""
    width = dense_last_dim if like is None else like.shape[1]
    if width < 0 or dense_last_dim not in (-1, width):
        raise ValueError("dense_last_dim or a fourth input must give the width, and they must agree")
    return values.new_full((len(lengths), width), default_value).index_put_(_cells(lengths, indices, width), values)


@define("BatchDenseToSparse", grad="BatchSparseToDense I0 I1 G0 S2 > D2")
def _batch_to_sparse(lengths: Tensor, indices: Tensor, dense: Tensor) -> Tensor:
    """Pick each segment's columns from its row."""
    return dense[_cells(lengths, indices, dense.shape[1])]


@define("SegmentOneHot", grad="", sized_by=[0, 2])
def _segment_one_hot(lengths: Tensor, indices: Tensor, size: Tensor) -> Tensor:
    """Give each segment a row of ``size``, with ones at its indices."""
    return _batch_to_dense(lengths, indices, torch.ones(len(indices), device=size.device), dense_last_dim=int(size))


@define("DenseVectorToIdList", outputs=(2, 2), grad="", sized_by=[0])
def _to_id_list(x: Tensor) -> list[Tensor]:
    """Give the lengths and the columns of what is not zero in each row."""
    rows, columns = x.nonzero().unbind(1)
    return [counts(rows, len(x)), columns.int()]


@dataclass
class _Columns:
    """The ids that get a column each. Rows with a negative id are counted, up to ``max_skipped_indices``."""

    _: KW_ONLY
    mask: Shape
    max_skipped_indices: int = 50
    return_presence_mask: bool = False

    def __post_init__(self) -> None:
        if len(set(self.mask)) < len(self.mask) or min(self.mask, default=0) < 0:
            raise ValueError("the ids in mask must be distinct, and not negative")
        self._sorted, self._skipped = torch.tensor(self.mask, dtype=torch.int64).sort(), 0

    def sources(self, ids: Tensor, lengths: Tensor | None) -> Tensor:
        """Give, for each segment and column, the last row that has its id, or -1."""
        rows = torch.arange(len(ids), device=ids.device)
        segments = torch.zeros_like(rows) if lengths is None else places(lengths, len(ids))[0]
        self._skipped += len(segments[(ids < 0) | (ids >= torch.iinfo(ids.dtype).max)].unique())
        if self._skipped and self._skipped >= self.max_skipped_indices:
            raise ValueError(f"too many rows with negative ids were skipped: {self._skipped}")
        wanted, columns = (x.to(ids.device) for x in self._sorted)
        found = torch.isin(ids, wanted)
        cells = segments[found] * len(wanted) + columns[torch.searchsorted(wanted, ids[found].long())]
        shape = *([] if lengths is None else [len(lengths)]), len(wanted)
        return rows.new_full([prod(shape)], -1).scatter_reduce_(0, cells, rows[found], "amax").reshape(shape)


@define("SparseToDenseMask", outputs=(1, 2), shared=_Columns, grad="I0 G0 I3 > D1", sized_by=[0], carries=True)
def _to_dense_mask(
    ids: Tensor, values: Tensor, default: Tensor, lengths: Tensor | None = None, *, columns: Given[_Columns]
) -> list[Tensor]:
    """Give each segment's value for each id in ``mask``, or else ``default``, and which are present."""
    if len(values) != len(ids) or values.shape[1:] != default.shape:
        raise ValueError("there must be a value for each id, of the default's shape")
    sources = columns.sources(ids, lengths)
    return [torch.cat([values, default[None]])[sources], sources >= 0]


@define("SparseToDenseMaskGradient", shared=_Columns, sized_by=[0])
def _to_dense_mask_gradient(
    ids: Tensor, dy: Tensor, lengths: Tensor | None = None, *, columns: Given[_Columns]
) -> Tensor:
    sources = columns.sources(ids, lengths)
    return filled(rows := dy[sources >= 0], len(ids)).index_put_((sources[sources >= 0],), rows)


# Several features as one map from ids to scalars, lists or maps. A "Single" feature has a mask of the samples that have
# it, and a "Multi" one is such a map itself.


def _entry_order(lengths: Sequence[Tensor]) -> Tensor:
    """Order the entries of several maps, listed map by map, by sample."""
    return torch.cat([places(each)[0] for each in lengths]).argsort(stable=True)


def _item_order(order: Tensor, sizes: Sequence[Tensor]) -> Tensor:
    joined = torch.cat(list(sizes)).long()
    return spans(starts_of(joined)[order], joined[order], int(joined.sum()))


def _merged(maps: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    """Join maps: each is lengths, keys, and either scalars or the lengths and the columns of lists."""
    lengths, keys, values, *columns = zip(*maps)
    order = _entry_order(lengths)
    items = _item_order(order, values) if columns else order
    entries = [torch.cat(keys)[order], torch.cat(values)[order]]
    return [torch.stack(lengths).sum(0).int(), *entries, *[torch.cat(column)[items] for column in columns]]


def _unmerged(grad: Tensor, lengths: Sequence[Tensor], sizes: Sequence[Tensor]) -> Sequence[Tensor]:
    order = _item_order(_entry_order(lengths), sizes) if sizes else _entry_order(lengths)
    return torch.empty_like(grad).index_put_((order,), grad).split([int(x.sum()) for x in sizes or lengths])


def _grouped(inputs: Sequence[Tensor], size: int) -> list[Sequence[Tensor]]:
    if len(inputs) % size:
        raise ValueError(f"each feature takes {size} inputs")
    return [inputs[start : start + size] for start in range(0, len(inputs), size)]


def _define_merge(kind: str, columns: int, single: bool) -> None:
    name, size = f"Merge{'Single' if single else 'Multi'}{kind}FeatureTensors", columns + (2 if single else 3)
    # Of each feature's inputs, those that say where its values go, and the values.
    layout, values = ([0, size - 1][not columns :], size - 2) if single else ([0, 2][: 1 + bool(columns)], size - 1)

    def gradient(w: Writer) -> None:
        starts = range(0, len(w.op.input), size)
        inputs = [*[w.input(start + at) for start in starts for at in layout], w.grad(len(w.op.output) - 1)]
        w.add(f"{name}Gradient", inputs, [w.result(start + values) for start in starts])

    @define(name, inputs=(size, MANY), outputs=(3 + columns,) * 2, grad=gradient, sized_by=_ALL, carries=True)
    def merge(*inputs: Tensor, feature_ids: Shape = ()) -> list[Tensor]:
        features = _grouped(inputs, size)
        if not single:
            return _merged(features)
        if len(feature_ids) != len(features):
            raise ValueError("feature_ids must have an id for each feature")
        maps = []
        for key, (first, *rest, present) in zip(feature_ids, features):
            keys = torch.full([int(present.sum())], key, device=first.device)
            maps.append([present.int(), keys, first[present], *[x[: int(first[present].sum())] for x in rest]])
        return _merged(maps)

    @define(f"{name}Gradient", inputs=(2, MANY), outputs=(1, MANY), sized_by=_ALL)
    def backward(*inputs: Tensor) -> Sequence[Tensor]:
        first, *second = zip(*_grouped(inputs[:-1], len(layout)))
        if not single:
            return _unmerged(inputs[-1], first, second[0] if columns else ())
        masks = second[0] if columns else first
        sizes = [x[mask] for x, mask in zip(first, masks) if columns]
        parts = _unmerged(inputs[-1], [mask.int() for mask in masks], sizes)
        return parts if columns else [filled(x, len(mask)).index_put_((mask,), x) for x, mask in zip(parts, masks)]


for _columns, _kind in enumerate(("Scalar", "List", "Map")):
    _define_merge(_kind, _columns, single=True)
    _define_merge(_kind, _columns, single=False)


@define("MergeDenseFeatureTensors", outputs=(3, 3), sized_by=[1], carries=True)
def _merge_dense(x: Tensor, present: Tensor, *, feature_ids: Shape) -> list[Tensor]:
    """Make a map of a matrix with a column for each of ``feature_ids``, and its mask."""
    return [present.sum(1).int(), torch.tensor(feature_ids, device=x.device).expand(x.shape)[present], x[present]]


@define("IndexHash", grad="")
def _index_hash(ids: Tensor, *, modulo: int, seed: int = 0) -> Tensor:
    """Scatter ids over ``range(modulo)``, by a hash of their bytes that ``seed`` varies."""
    if ids.dtype not in (torch.int32, torch.int64) or not 0 < modulo <= torch.iinfo(ids.dtype).max:
        raise ValueError("the ids must be int32 or int64, and modulo a positive number of that type")
    start = int(np.array(seed * 0xDEADBEEF % 2**64, np.uint64).astype(f"i{ids.element_size()}"))
    hashed = torch.full_like(ids, start)
    for byte in ids[..., None].contiguous().view(torch.int8).unbind(-1):
        hashed = hashed * 65537 + byte
    return hashed % modulo


@define("NGramFromCategorical", grad="")
def _ngram(x: Tensor, *, col_ids: Shape, categorical_limits: Shape, vals: Shape) -> Tensor:
    """Number each row's combination of the columns ``col_ids``. Each knows its share of ``vals``; others count as 0."""
    if len(col_ids) != len(categorical_limits) or sum(categorical_limits) != len(vals):
        raise ValueError("each of col_ids needs a limit, and the limits must add up to the number of vals")
    total, base = x.new_zeros(len(x), dtype=torch.int64), 1
    for column, known in zip(col_ids, torch.tensor(vals, device=x.device).split(list(categorical_limits))):
        total += (x.flatten(1)[:, column, None].long() == known).byte().argmax(1) * base
        base *= len(known)
    return total


def _by_column(x: Tensor, lengths: Tensor, values: Tensor) -> list[tuple[Tensor, Tensor]]:
    if x.ndim != 2 or x.shape[1] != len(lengths):
        raise ValueError("the input must be a matrix, with a length for each column")
    parts = values.split(checked_lengths(lengths, len(values)).tolist())
    return list(zip(x.T.contiguous(), parts))


@define("BatchOneHot", grad="", sized_by=[1])
def _batch_one_hot(x: Tensor, lengths: Tensor, values: Tensor) -> Tensor:
    """Compare each column with its segment of ``values``."""
    return torch.cat([column[:, None] == known for column, known in _by_column(x, lengths, values)], 1).to(x.dtype)


@define("BatchBucketOneHot", grad="", sized_by=[1])
def _bucket_one_hot(x: Tensor, lengths: Tensor, boundaries: Tensor) -> Tensor:
    """Mark each value's bucket among its column's boundaries. One that equals several takes the middle one."""
    parts = []
    for column, limits in _by_column(x, lengths, boundaries):
        bucket = (torch.searchsorted(limits, column) + torch.searchsorted(limits, column, right=True)) // 2
        parts.append(bucket[:, None] == torch.arange(len(limits) + 1, device=x.device))
    return torch.cat(parts, 1).to(x.dtype)


@define("BatchBucketize", grad="", sized_by=[3])
def _batch_bucketize(x: Tensor, columns: Tensor, boundaries: Tensor, lengths: Tensor) -> Tensor:
    """Count, for each of ``columns``, how many of its boundaries lie below each value."""
    pairs = _by_column(x[:, checked_indices(columns, x.shape[1])], lengths, boundaries)
    return torch.stack([torch.searchsorted(limits, column) for column, limits in pairs], 1).int()
