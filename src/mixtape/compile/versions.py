"""Telling whether weights are still what something was prepared from."""

from collections.abc import Sequence
from operator import is_

from torch import Tensor

from mixtape.core.array import unseen_writes, watch_for_writes


def _numbers(weights: Sequence[Tensor]) -> list[int]:
    return [unseen_writes._version, *[weight._version for weight in weights]]


class Versions:
    """The buffers of some weights, and how often each had been written to."""

    def __init__(self, weights: Sequence[Tensor]) -> None:
        for weight in weights:
            watch_for_writes(weight)
        self._weights, self._numbers = weights, _numbers(weights)

    def hold_for(self, weights: Sequence[Tensor]) -> bool:
        """Tell whether these are the same weights, unchanged."""
        return _numbers(weights) == self._numbers and all(map(is_, weights, self._weights))
