"""Converting between the ways to describe segments, and picking, repeating, padding and dealing out segments."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import Order
from caffe2._ops.ragged import checked_lengths, counts, filled, places, spans, starts_of
from caffe2._ops.registry import MANY, Generator, Given, define
from mixtape.core.attributes import Shape
from mixtape.ops.unlisted import checked_indices

define("LengthsToSegmentIds", grad="", sized_by=[0])(lambda lengths: torch.repeat_interleave(lengths.int()))
define("LengthsRangeFill", grad="", sized_by=[0])(lambda lengths: places(lengths)[1].int())
define("LengthsToRanges", grad="")(lambda lengths: _ranges(lengths))


def _ranges(lengths: Tensor) -> Tensor:
    return torch.stack([starts_of(checked_lengths(lengths)), lengths], 1).int()


@define("LengthsToOffsets", grad="")
def _offsets(lengths: Tensor, *, include_last_offset: bool = False) -> Tensor:
    """Give each segment's first row, and with ``include_last_offset`` the number of rows too."""
    return starts_of(checked_lengths(torch.cat([lengths, lengths.new_zeros(int(include_last_offset))]))).int()


@define("LengthsToShape", grad="")
def _lengths_to_shape(lengths: Tensor) -> Tensor:
    """Give the number of segments and their length, which must be the same for all."""
    if len(checked_lengths(lengths).unique()) != 1:
        raise ValueError("all lengths must be equal")
    return lengths.new_tensor([len(lengths), int(lengths[0])], dtype=torch.int32)


@define("LengthsToWeights", grad="", sized_by=[0])
def _lengths_to_weights(lengths: Tensor, *, power: float = 0.5) -> Tensor:
    """Give each row its segment's length, to the ``-power``."""
    return lengths.float().pow(-power)[places(lengths)[0]]


@define("SegmentIdsToLengths", grad="", sized_by=[0])
def _ids_to_lengths(ids: Tensor, like: Tensor | None = None) -> Tensor:
    """Count sorted ids. There is a segment for each row of ``like``, or else up to the last id."""
    ids = ids.flatten().long()
    if bool((ids.diff() < 0).any()):
        raise ValueError("the segment ids must be sorted")
    return counts(ids if like is None else checked_indices(ids, len(like), "segment"), 0 if like is None else len(like))


@define("SegmentIdsToRanges", grad="", sized_by=[0])
def _ids_to_ranges(ids: Tensor, like: Tensor | None = None) -> Tensor:
    """Give each segment's first row and its length. Those after the last id start at 0."""
    ranges = _ranges(_ids_to_lengths(ids, like))
    return ranges.masked_fill(ranges[:, :1] == ids.numel(), 0)


@define("LengthsSplit", grad="", sized_by=[1])
def _lengths_split(lengths: Tensor, count: Tensor | None = None, *, n_split: int = 0) -> Tensor:
    """Cut each segment into ``n_split`` parts, or as many as the second input says, the longer ones first."""
    if (parts := n_split if count is None else int(count)) <= 0:
        raise ValueError("n_split must be positive")
    column = checked_lengths(lengths)[:, None]
    return (column // parts + (torch.arange(parts, device=lengths.device) < column % parts)).flatten().int()


@define("BooleanMaskLengths", grad="")
def _masked_lengths(lengths: Tensor, mask: Tensor) -> Tensor:
    """Count each segment's rows that the mask keeps."""
    return counts(places(lengths, len(mask))[0][mask.bool()], len(lengths)).to(lengths.dtype)


@define("LengthsGather", grad="", sized_by=[1, 2], carries=True)
def _lengths_gather(items: Tensor, lengths: Tensor, indices: Tensor) -> Tensor:
    """Join the segments that ``indices`` name."""
    lengths, chosen = checked_lengths(lengths), checked_indices(indices, len(lengths)).flatten()
    return items[spans(starts_of(lengths)[chosen], lengths[chosen], len(items))]


@define("LengthsTile", grad="LengthsSum G0 I1 > D0", sized_by=[1], carries=True)
def _lengths_tile(x: Tensor, lengths: Tensor) -> Tensor:
    """Repeat each row as often as its length says."""
    if len(lengths) != len(x):
        raise ValueError("there must be a length for each row")
    return x[places(lengths)[0]]


@define("LengthsPad", grad="", carries=True)
def _lengths_pad(x: Tensor, lengths: Tensor, *, target_length: int, padding_value: float = -1.0) -> Tensor:
    """Lengthen each segment to ``target_length`` rows."""
    if bool((lengths > target_length).any()):
        raise ValueError(f"a segment of {int(lengths.max())} rows is longer than target_length")
    padded = filled(x, len(lengths), target_length, value=padding_value)
    return padded.index_put_(places(lengths, len(x)), x).flatten(0, 1)


@define("PadEmptySamples", inputs=(1, MANY), outputs=(1, MANY), grad="", sized_by=[0], carries=True)
def _pad_empty(lengths: Tensor, *features: Tensor) -> list[Tensor]:
    """Give each empty segment one row of zeros."""
    padded, (segments, positions) = lengths.clamp(min=1), places(lengths)
    rows = starts_of(padded)[segments] + positions
    return [padded, *[filled(x, int(padded.sum())).index_put_((rows,), x) for x in features]]


@define("LengthsTopK", outputs=(2, 2), grad="I1 O1 G0 > D0")
def _lengths_top_k(x: Tensor, lengths: Tensor, *, k: int) -> list[Tensor]:
    """Give each segment's ``k`` greatest values and their positions. Missing ones are 0, at -1."""
    if k < 1:
        raise ValueError("k must be positive")
    segments, positions = places(lengths, len(x))
    order = x.argsort(descending=True, stable=True)
    order, kept = order[segments[order].argsort(stable=True)], positions < k
    at, chosen = (segments[kept], positions[kept]), order[kept]
    found = positions.new_full((len(lengths), k), -1).index_put_(at, positions[chosen])
    return [x.new_zeros(len(lengths), k).index_put_(at, x[chosen]), found.int()]


@define("LengthsTopKGradient", sized_by=[0])
def _lengths_top_k_gradient(lengths: Tensor, positions: Tensor, dy: Tensor) -> Tensor:
    rows = (starts_of(lengths)[:, None] + positions)[positions >= 0]
    return dy.new_zeros(int(lengths.sum())).index_put_((rows,), dy[positions >= 0])


def _check_ranges(x: Tensor, ranges: Tensor) -> None:
    if x.ndim != 1 or ranges.ndim != 3 or ranges.shape[2] != 2:
        raise ValueError("the data must be a vector, and the ranges (samples, ranges, 2): a start and a length")


@define("GatherRanges", outputs=(2, 2), grad="", sized_by=[1], carries=True)
def _gather_ranges(x: Tensor, ranges: Tensor) -> list[Tensor]:
    """Join all ranges, and give each sample's length."""
    _check_ranges(x, ranges)
    return [x[spans(ranges[..., 0].flatten(), ranges[..., 1].flatten(), len(x))], ranges[..., 1].sum(1).int()]


@dataclass
class _Tolerance:
    """The shares of empty and of ill-fitting ranges that an operator puts up with, over all its runs."""

    _: KW_ONLY
    min_observation: int = 10000
    max_mismatched_ratio: float = 0.01
    max_empty_ratio: float = 1.0

    def __post_init__(self) -> None:
        self._seen, self._faults = 0, torch.tensor(0)

    def count(self, found: Tensor, wanted: Tensor) -> None:
        self._seen += len(found)
        self._faults = self._faults + torch.stack([(found != wanted) & (found != 0), found == 0]).sum(1).cpu()
        limits = {"of the wrong length": self.max_mismatched_ratio, "empty": self.max_empty_ratio}
        for (kind, ratio), faults in zip(limits.items(), self._faults):
            if faults.max() > max(self._seen, self.min_observation) * ratio:
                raise ValueError(f"{faults.max()} of {self._seen} ranges for output {faults.argmax()} were {kind}")


@define("GatherRangesToDense", outputs=(1, MANY), shared=_Tolerance, grad="", stateful=True, carries=True)
def _ranges_to_dense(
    x: Tensor, ranges: Tensor, keys: Tensor | None = None, *, lengths: Shape, tolerance: Given[_Tolerance]
) -> list[Tensor]:
    """Give a matrix for each range of a sample, sorted by ``keys``. One not as long as in ``lengths`` is zeros."""
    _check_ranges(x, ranges)
    if ranges.shape[1] != len(lengths):
        raise ValueError(f"each sample must have {len(lengths)} ranges")
    tolerance.count(ranges[..., 1], ranges.new_tensor(lengths))
    results = []
    for column, width in zip(ranges.unbind(1), lengths):
        fits = column[:, 1] == width
        rows = spans(column[fits, 0], column[fits, 1], len(x)).reshape(-1, width)
        rows = rows if keys is None else rows.gather(1, keys[rows].argsort(dim=1, stable=True))
        results.append(x.new_zeros(len(ranges), width).index_put_((fits,), x[rows]))
    return results


def _split_gradient(w: Writer) -> None:
    w.follow("Concat G* > D0 _0", use_scaling_lengths=None)


@define("SplitByLengths", outputs=(1, MANY), grad=_split_gradient, sized_by=[1], carries=True)
def _split_by_lengths(
    x: Tensor,
    lengths: Tensor,
    *,
    axis: int | None = None,
    order: Order = "NCHW",
    use_scaling_lengths: bool = False,
    outputs: int,
) -> Sequence[Tensor]:
    """Give each output the same number of segments. With ``use_scaling_lengths``, the lengths are proportions."""
    axis = axis if axis is not None else 1 if order == "NCHW" else 3
    if len(lengths) % outputs:
        raise ValueError(f"{len(lengths)} segments cannot be shared equally among {outputs} outputs")
    sizes = checked_lengths(lengths).reshape(outputs, -1).sum(1)
    sizes = sizes * (x.shape[axis] // max(int(sizes.sum()), 1)) if use_scaling_lengths else sizes
    return x.split(checked_lengths(sizes, x.shape[axis]).tolist(), axis)


@define("MergeIdLists", inputs=(2, MANY), outputs=(2, 2), grad="", sized_by=range(MANY))
def _merge_id_lists(*pairs: Tensor) -> list[Tensor]:
    """From pairs of lengths and ids, give each sample's distinct ids in ascending order."""
    if len(pairs) % 2 or len({len(lengths) for lengths in pairs[::2]}) != 1:
        raise ValueError("the inputs must be pairs of lengths and ids, for one batch")
    samples = torch.cat([places(lengths, len(ids))[0] for lengths, ids in zip(pairs[::2], pairs[1::2])])
    merged = torch.stack([samples, torch.cat(pairs[1::2]).long()], 1)
    merged = merged.unique(dim=0) if len(merged) else merged
    return [counts(merged[:, 0], len(pairs[0])), merged[:, 1].to(pairs[1].dtype)]


@define("SparseDropoutWithReplacement", outputs=(2, 2), grad="", random=True, sized_by=[1])
def _drop_segments(
    ids: Tensor, lengths: Tensor, *, ratio: float = 0.0, replacement_value: int = 0, generator: Generator
) -> list[Tensor]:
    """Replace each segment, with probability ``ratio``, by the one id ``replacement_value``."""
    if not 0 <= ratio <= 1:
        raise ValueError("ratio must be between 0 and 1")
    dropped = torch.rand(len(lengths), generator=generator, device=ids.device) < ratio
    starts = torch.where(dropped, len(ids), starts_of(checked_lengths(lengths, len(ids))))
    lengths = torch.where(dropped, 1, lengths)
    return [torch.cat([ids, ids.new_tensor([replacement_value])])[spans(starts, lengths, len(ids) + 1)], lengths]


def _shards(inputs: Sequence[Tensor], count: int, pack: bool) -> list[tuple[Tensor, list[Tensor]]]:
    """For each remainder of the keys, which are the first input, give its mask and its rows of every input."""
    keys = inputs[0]
    if any(x.shape[: keys.ndim] != keys.shape for x in inputs):
        raise ValueError("each input's shape must start with the keys'")
    columns = [keys // count if pack else keys, *inputs[1:]]
    return [(mask := keys % count == shard, [x[mask] for x in columns]) for shard in range(count)]


def _shard_count(outputs: int, inputs: int) -> int:
    if outputs % inputs:
        raise ValueError("each shard needs an output for each input")
    return outputs // inputs


@define("Partition", inputs=(1, MANY), outputs=(1, MANY), grad="", sized_by=[0], carries=True)
def _partition(*inputs: Tensor, pack_first_input: bool = False, outputs: int) -> list[Tensor]:
    """Deal rows out by the remainder of their keys. With ``pack_first_input``, the keys become their quotients."""
    return [x for _, rows in _shards(inputs, _shard_count(outputs, len(inputs)), pack_first_input) for x in rows]


@define("LengthsPartition", inputs=(2, MANY), outputs=(2, MANY), grad="", sized_by=[1], carries=True)
def _lengths_partition(lengths: Tensor, *inputs: Tensor, pack_first_input: bool = False, outputs: int) -> list[Tensor]:
    """As Partition, with each shard's lengths before its rows."""
    shards = _shards(inputs, _shard_count(outputs, len(inputs) + 1), pack_first_input)
    return [x for mask, rows in shards for x in (_masked_lengths(lengths, mask.flatten()), *rows)]


def _by_key_gradient(w: Writer) -> None:
    outputs = [name for at in range(1, len(w.op.input)) for name in (f"_{w.op.input[at]}_grad_keys", w.result(at))]
    w.add("Partition", [w.input(0), w.grad(0)], outputs, pack_first_input=0)


@define("GatherByKey", inputs=(2, MANY), grad=_by_key_gradient, sized_by=[0], carries=True)
def _gather_by_key(keys: Tensor, *shards: Tensor) -> Tensor:
    """Undo Partition."""
    order, rows = (keys % len(shards)).flatten().argsort(stable=True), torch.cat(shards)
    if counts((keys % len(shards)).flatten(), len(shards)).tolist() != list(map(len, shards)):
        raise ValueError("each shard must have a row for each of its keys")
    return torch.empty_like(rows).index_put_((order,), rows).reshape(*keys.shape, *rows.shape[1:])


@define("KeySplit", outputs=(1, MANY), grad="", sized_by=[0])
def _key_split(keys: Tensor, *, categorical_limit: int) -> list[Tensor]:
    """Give, for each key below ``categorical_limit``, the positions that hold it."""
    keys = checked_indices(keys, categorical_limit, "key").flatten()
    return [(keys == key).nonzero().flatten().int() for key in range(categorical_limit)]
