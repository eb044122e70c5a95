"""Hints for MXNet's asynchronous engine. Operators here run when they are called, so these change nothing."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_hints = threading.local()


def set_bulk_size(size: int) -> int:
    """Note how many operators to run as one, and return the earlier number."""
    previous, _hints.bulk_size = getattr(_hints, "bulk_size", 0), int(size)
    return previous


@contextmanager
def bulk(size: int) -> Iterator[None]:
    """``set_bulk_size`` for the length of a ``with`` block."""
    previous = set_bulk_size(size)
    try:
        yield
    finally:
        set_bulk_size(previous)
