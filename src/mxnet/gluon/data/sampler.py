"""The orders in which a dataset is read."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np

from mixtape.core.errors import ArgumentError

__all__ = ["BatchSampler", "FilterSampler", "IntervalSampler", "RandomSampler", "Sampler", "SequentialSampler"]


class Indexed(Protocol):
    """A dataset, a list, an array, or anything else with a length and indices."""

    def __getitem__(self, idx: Any, /) -> Any: ...
    def __len__(self) -> int: ...


class Sampler:
    """An iterable of indices. Subclasses define ``__iter__`` and ``__len__``."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError


class SequentialSampler(Sampler):
    """``length`` indices in order, from ``start``."""

    def __init__(self, length: int, start: int = 0) -> None:
        self._length, self._start = length, start

    def __iter__(self) -> Iterator[int]:
        return iter(range(self._start, self._start + self._length))

    def __len__(self) -> int:
        return self._length


class RandomSampler(Sampler):
    """Each index below ``length`` once, in an order that ``numpy.random`` draws anew for every pass."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __iter__(self) -> Iterator[int]:
        return iter(np.random.permutation(self._length).tolist())

    def __len__(self) -> int:
        return self._length


class FilterSampler(Sampler):
    """The indices of the samples that ``fn`` accepts."""

    def __init__(self, fn: Callable[[Any], object], dataset: Indexed) -> None:
        self._indices = [index for index in range(len(dataset)) if fn(dataset[index])]

    def __iter__(self) -> Iterator[int]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)


class IntervalSampler(Sampler):
    """Every ``interval``-th index from 0; with ``rollover``, then every one from 1, and so on."""

    def __init__(self, length: int, interval: int, rollover: bool = True) -> None:
        if not 0 < interval <= length:
            raise ArgumentError(f"interval must lie between 1 and the length, {length}, not {interval}")
        self._runs = [range(start, length, interval) for start in range(interval if rollover else 1)]

    def __iter__(self) -> Iterator[int]:
        return (index for run in self._runs for index in run)

    def __len__(self) -> int:
        return sum(map(len, self._runs))


class BatchSampler(Sampler):
    """Lists of a sampler's indices. ``last_batch`` says to ``keep`` or ``discard`` a short one, or ``rollover``."""

    def __init__(self, sampler: Any, batch_size: int, last_batch: str = "keep") -> None:
        if last_batch not in ("keep", "discard", "rollover"):
            raise ValueError(f"last_batch must be 'keep', 'discard' or 'rollover', not {last_batch!r}")
        if batch_size < 1:
            raise ValueError(f"batch_size must be positive, not {batch_size}")
        self._sampler, self._batch_size, self._last_batch = sampler, batch_size, last_batch
        self._prev: list[int] = []

    def __iter__(self) -> Iterator[list[int]]:
        batch, self._prev = self._prev, []
        for index in self._sampler:
            batch.append(index)
            if len(batch) >= self._batch_size:
                yield batch
                batch = []
        if self._last_batch == "rollover":
            self._prev = batch
        elif batch and self._last_batch == "keep":
            yield batch

    def __len__(self) -> int:
        extra = self._batch_size - 1 if self._last_batch == "keep" else len(self._prev)
        return int((len(self._sampler) + extra) // self._batch_size)
