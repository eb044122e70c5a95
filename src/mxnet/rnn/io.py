"""Sentences as numbers, in batches of similar length."""

import bisect
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from mixtape.core.errors import MXValueError, warn
from mxnet import ndarray
from mxnet.io import DataBatch, DataDesc, DataIter

__all__ = ["BucketSentenceIter", "encode_sentences"]


def encode_sentences(
    sentences: Iterable[Iterable[Hashable]],
    vocab: dict[Any, int] | None = None,
    invalid_label: int = -1,
    invalid_key: Hashable = "\n",
    start_label: int = 0,
    unknown_token: Hashable | None = None,
) -> tuple[list[list[int]], dict[Any, int]]:
    """Turn lists of tokens into lists of numbers, and return those with the vocabulary.

    A new vocabulary numbers tokens from ``start_label`` as they appear. A token that a given one lacks counts as
    ``unknown_token``, which gets the first free number if it has none.
    """
    known = {invalid_key: invalid_label} if vocab is None else vocab
    taken = {invalid_label, *known.values()}
    free = (number for number in itertools.count(start_label) if number not in taken)

    def number_of(token: Hashable) -> int:
        if vocab is not None and token not in known:
            if not unknown_token:
                raise AssertionError(f"the vocabulary has no token {token!r}; give an unknown_token")
            token = unknown_token
        if token not in known:
            known[token] = next(free)
        return known[token]

    return [list(map(number_of, sentence)) for sentence in sentences], known


class BucketSentenceIter(DataIter):
    """Shuffled batches for a language model: each label is the next token.

    A sentence is padded with ``invalid_label`` to the shortest of ``buckets`` that holds it. By default every
    length with a whole batch of sentences is a bucket. Batches that would be incomplete are left out.
    """

    def __init__(
        self,
        sentences: Sequence[Sequence[int]],
        batch_size: int,
        buckets: Sequence[int] | None = None,
        invalid_label: int = -1,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: DTypeLike | None = "float32",
        layout: str = "NT",
    ) -> None:
        super().__init__(batch_size)
        if layout not in ("NT", "TN", "NTC", "TNC"):
            raise MXValueError(f"layout must be NT (batch first) or TN (time first), not {layout!r}")
        self.invalid_label, self.data_name, self.label_name = invalid_label, data_name, label_name
        self.dtype, self.layout, self.major_axis = dtype, layout, layout.index("N")
        counts = Counter(map(len, sentences))
        lengths = sorted(buckets or [length for length, count in counts.items() if length and count >= batch_size])
        members = defaultdict(list)
        for sentence in sentences:
            members[bisect.bisect_left(lengths, len(sentence))].append(sentence)
        too_long = members.pop(len(lengths), [])
        if not members:
            raise MXValueError(f"none of the {len(sentences)} sentences fits the buckets {lengths}")
        if too_long:
            warn(f"{len(too_long)} sentences are longer than the largest bucket, and are left out")
        self.buckets = [lengths[position] for position in sorted(members)]
        self.data = [self._padded(members[position], lengths[position]) for position in sorted(members)]
        self.default_bucket_key = self.buckets[-1]
        shape = (self.default_bucket_key, batch_size) if self.major_axis else (batch_size, self.default_bucket_key)
        self.provide_data, self.provide_label = self._described_as(shape, shape)
        self.idx = [
            (bucket, start)
            for bucket, rows in enumerate(self.data)
            for start in range(0, len(rows) - batch_size + 1, batch_size)
        ]
        self.reset()

    def _padded(self, sentences: Sequence[Sequence[int]], length: int) -> np.ndarray:
        rows = np.full((len(sentences), length), self.invalid_label, self.dtype)
        for row, sentence in zip(rows, sentences):
            row[: len(sentence)] = sentence
        return rows

    def _described_as(self, *shapes: Sequence[int]) -> list[list[DataDesc]]:
        names = self.data_name, self.label_name
        return [[DataDesc(name, shape, layout=self.layout)] for name, shape in zip(names, shapes)]

    def reset(self) -> None:
        """Shuffle the batches, and the sentences in each bucket."""
        self.curr_idx = 0
        random.shuffle(self.idx)
        for rows in self.data:
            np.random.shuffle(rows)
        self._make_bucket_arrays()

    def _make_bucket_arrays(self) -> None:
        """Subclasses put their own in these two lists, such as a label for each token."""
        following = [np.pad(x[:, 1:], ((0, 0), (0, 1)), constant_values=self.invalid_label) for x in self.data]
        self.nddata, self.ndlabel = ([ndarray.array(x, dtype=self.dtype) for x in xs] for xs in (self.data, following))

    def next(self) -> DataBatch:
        """Return the next batch, with its length as ``bucket_key``."""
        if self.curr_idx == len(self.idx):
            raise StopIteration
        bucket, start = self.idx[self.curr_idx]
        self.curr_idx += 1
        parts = [arrays[bucket][start : start + self.batch_size] for arrays in (self.nddata, self.ndlabel)]
        data, label = ([x.T if self.major_axis else x] for x in parts)
        return DataBatch(data, label, 0, None, self.buckets[bucket], *self._described_as(data[0].shape, label[0].shape))
