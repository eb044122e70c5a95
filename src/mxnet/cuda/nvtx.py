"""Named ranges on Nsight's timeline. ``color`` is a hint that PyTorch does not pass on."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def range_push(name: str, color: int | None = None) -> None:
    """Open a range."""
    if torch.cuda.is_available():
        torch.cuda.nvtx.range_push(name)


def range_pop() -> None:
    """Close the innermost range."""
    if torch.cuda.is_available():
        torch.cuda.nvtx.range_pop()


@contextmanager
def range(name: str, color: int | None = None) -> Iterator[None]:
    """Make a range of a ``with`` block."""
    range_push(name, color)
    try:
        yield
    finally:
        range_pop()
