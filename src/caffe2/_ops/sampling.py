"""Drawing by weights, and keeping samples or the latest rows of a stream."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor

from caffe2._base.blob import Blob
from caffe2._base.carrying import joined
from caffe2._base.tensors import Elements
from caffe2._ops.lookups import Map
from caffe2._ops.registry import MANY, Generator, Run, Site, define
from caffe2._ops.state import Mutex
from mixtape.ops.random import draw_positions


@define("WeightedSample", outputs=(1, 2), grad="", random=True)
def _weighted_sample(weights: Tensor, values: Tensor | None = None, *, generator: Generator) -> list[Tensor]:
    """Draw a column for each row, and give its entry of ``values`` too."""
    if not weights.numel():
        return [weights.new_empty(0, dtype=torch.int32), weights.new_empty(0)]
    columns = draw_positions(weights.cumsum(1), 1, generator)
    return [columns.int(), *([] if values is None else [values.gather(1, columns)])]


@define("WeightedMultiSampling", grad="", random=True)
def _weighted_samples(
    totals: Tensor, like: Tensor | None = None, *, num_samples: int = 0, generator: Generator
) -> Tensor:
    """Draw ``num_samples`` positions, or one for each element of a second input, from running totals of weights."""
    if like is not None and num_samples:
        raise ValueError("give either a second input or num_samples")
    drawn = draw_positions(totals, num_samples if like is None else like.numel(), generator).int()
    return drawn if like is None else drawn.view(like.shape)


def _slot(seen: int, size: int, generator: torch.Generator | None) -> int:
    """Say where the next item goes, so that each so far is equally likely to be among ``size``. It may be beyond."""
    return seen if seen < size else int(torch.randint(seen + 1, (), generator=generator))


def _placed(store: Elements, rows: Elements, places: dict[int, int]) -> Elements:
    """Copy a store, with the rows that ``places`` gives for its positions, old and new."""
    size = len(store) if getattr(store, "ndim", 0) else 0
    sources = [size + places[at] if at in places else at for at in range(max(size, max(places, default=-1) + 1))]
    return (joined([store, rows]) if size else rows)[sources]


def _locked(inputs: Sequence[Blob], position: int) -> AbstractContextManager[object]:
    return Mutex.of(inputs[position].value).lock if len(inputs) > position else nullcontext()


@define("LastNWindowCollector", binds=True, inputs=(3, 5), outputs=(2, 3), grad="")
def _last_rows(site: Site, *, num_to_collect: int) -> Run:
    """Keep the last rows in a ring. The inputs are that, its next position, new rows, a mutex and a count of rows."""
    store, cursor, new = site.inputs[:3]

    def run() -> None:
        with _locked(site.inputs, 3):
            has_rows, count = store.is_tensor() and len(store.value) > 0, len(new.value)
            start = int(cursor.numbers()) * has_rows
            places = {(start + row) % num_to_collect: row for row in range(max(count - num_to_collect, 0), count)}
            site.outputs[0].value = _placed(store.value, new.value, places)
            site.outputs[1].value = torch.full_like(cursor.numbers(), (start + count) % num_to_collect)
            for source, target in zip(site.inputs[4:], site.outputs[2:]):
                target.value = source.numbers() * has_rows + count

    return run


@define("ReservoirSampling", binds=True, inputs=(4, 7), outputs=(2, 4), grad="", random=True)
def _reservoir(site: Site, *, num_to_collect: int, generator: Generator) -> Run:
    """Keep a uniform sample of all rows so far. The inputs are that, their count, new rows and a mutex.

    With the rows' ids, a map from ids to positions and its inverse, a row that is there already is passed over.
    """
    store, visited, new, _, *identities = site.inputs

    def run() -> None:
        with _locked(site.inputs, 3):
            size, places = len(store.value), {}
            ids = identities[0].numbers().tolist() if identities else range(len(new.value))
            owners: list[int] = identities[2].numbers().tolist()[:size] if identities else [-1] * size
            seen, held = int(visited.numbers()) if size else 0, set(owners)
            for row, key in enumerate(ids):
                if key in held:
                    continue
                at = len(owners) if len(owners) < num_to_collect else _slot(seen, num_to_collect, generator)
                if at < num_to_collect:
                    places[at], owners[at : at + 1] = row, [key]
                held.add(key)
                seen += 1
            site.outputs[0].value = _placed(store.value, new.value, places)
            site.outputs[1].value = torch.full_like(visited.numbers(), seen)
            if identities:
                site.outputs[2].value = Map(torch.int64, torch.int32, {key: at for at, key in enumerate(owners)})
                site.outputs[3].value = torch.tensor(owners, dtype=torch.int64)

    return run


class _Tensors:
    """A list of tensors in a blob, and how many it has been offered."""

    def __init__(self) -> None:
        self.items: list[Elements] = []
        self.seen = 0


define("CreateTensorVector", grad="", stateful=True)(lambda: _Tensors())
define("TensorVectorSize", grad="", stateful=True)(lambda held: torch.tensor(len(held.items), dtype=torch.int32))
define("ConcatTensorVector", grad="", stateful=True)(lambda held: joined(held.items))


@define("CollectTensor", inputs=(2, MANY), outputs=(1, MANY), grad="", stateful=True, random=True)
def _collect(*inputs: Any, num_to_collect: int, generator: Generator) -> Sequence[_Tensors]:
    """The inputs are lists, and then a tensor for each. They keep a uniform sample, all of the same runs."""
    lists, values = inputs[: len(inputs) // 2], inputs[len(inputs) // 2 :]
    at = _slot(lists[0].seen, num_to_collect, generator)
    for held, value in zip(lists, values, strict=True):
        held.seen += 1
        if at < num_to_collect:
            held.items[at : at + 1] = [joined([value], stack=True)[0]]
    return lists
