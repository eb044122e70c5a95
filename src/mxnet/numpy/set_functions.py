"""The array API's forms of ``unique``."""

from typing import NamedTuple

from mxnet._types import ArrayLike
from mxnet.numpy._calls import NpArray
from mxnet.numpy.searching import unique

__all__ = ["unique_all", "unique_counts", "unique_inverse", "unique_values"]


class UniqueAll(NamedTuple):
    """What ``unique_all`` returns."""

    values: NpArray
    indices: NpArray
    inverse_indices: NpArray
    counts: NpArray


class UniqueInverse(NamedTuple):
    """What ``unique_inverse`` returns."""

    values: NpArray
    inverse_indices: NpArray


class UniqueCounts(NamedTuple):
    """What ``unique_counts`` returns."""

    values: NpArray
    counts: NpArray


def unique_all(x: ArrayLike) -> UniqueAll:
    """The different elements, where each first comes, which of them each flat input is, and how often each comes."""
    return UniqueAll(*unique(x, True, True, True))


def unique_inverse(x: ArrayLike) -> UniqueInverse:
    """The different elements, and which of them each element of the flat input is."""
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_counts(x: ArrayLike) -> UniqueCounts:
    """The different elements, and how often each comes."""
    return UniqueCounts(*unique(x, return_counts=True))


def unique_values(x: ArrayLike) -> NpArray:
    """The different elements, sorted."""
    return unique(x)
