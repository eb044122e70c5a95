"""The array API's forms of ``unique``."""

from typing import Any, NamedTuple

from mxnet._calls.operators import call
from mxnet.numpy._calls import NpArray
from mxnet.numpy.searching import unique

__all__ = ["unique_all", "unique_counts", "unique_inverse", "unique_values"]


class UniqueAll(NamedTuple):
    """What ``unique_all`` returns."""

    values: Any
    indices: Any
    inverse_indices: Any
    counts: Any


class UniqueInverse(NamedTuple):
    """What ``unique_inverse`` returns."""

    values: Any
    inverse_indices: Any


class UniqueCounts(NamedTuple):
    """What ``unique_counts`` returns."""

    values: Any
    counts: Any


def unique_all(x: Any) -> UniqueAll:
    """The different elements, where each first comes, which of them each input is, and how often each comes."""
    values, indices, inverse, counts = unique(x, True, True, True)
    return UniqueAll(values, indices, call("reshape_like", inverse, x), counts)


def unique_inverse(x: Any) -> UniqueInverse:
    """The different elements, and which of them each input is."""
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_counts(x: Any) -> UniqueCounts:
    """The different elements, and how often each comes."""
    return UniqueCounts(*unique(x, return_counts=True))


def unique_values(x: Any) -> NpArray:
    """The different elements, sorted."""
    return unique(x)
