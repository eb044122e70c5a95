"""Rows that are cut into consecutive segments, given by a vector of their lengths."""

import torch
from torch import Tensor


def checked_lengths(lengths: Tensor, total: int | None = None) -> Tensor:
    """Return lengths as int64. They must add up to ``total``, if that is given."""
    if lengths.ndim != 1 or lengths.is_floating_point() or bool((lengths < 0).any()):
        raise ValueError("the lengths must be a vector of integers, none of them negative")
    if total is not None and int(lengths.sum()) != total:
        raise ValueError(f"the lengths add up to {int(lengths.sum())}, but there are {total} rows")
    return lengths.long()


def starts_of(lengths: Tensor) -> Tensor:
    """Give each segment's first row."""
    return lengths.cumsum(0) - lengths


def places(lengths: Tensor, total: int | None = None) -> tuple[Tensor, Tensor]:
    """Give each row's segment, and its position in that."""
    lengths = checked_lengths(lengths, total)
    segments = torch.repeat_interleave(lengths)
    return segments, torch.arange(len(segments), device=lengths.device) - starts_of(lengths)[segments]


def spans(starts: Tensor, lengths: Tensor, size: int) -> Tensor:
    """List the rows of some ranges, one range after another. All must be within ``size`` rows."""
    segments, positions = places(lengths)
    rows = starts.long()[segments] + positions
    if len(rows) and not 0 <= rows.min() <= rows.max() < size:
        raise IndexError(f"a range reaches outside the {size} rows")
    return rows


def counts(segments: Tensor, count: int) -> Tensor:
    """Give the lengths of ``count`` segments, from each row's segment."""
    return segments.bincount(minlength=count).int()


def longest(lengths: Tensor) -> int:
    """Give the greatest length, or 0."""
    return int(lengths.max()) if lengths.numel() else 0


def filled(like: Tensor, *sizes: int, value: float = 0) -> Tensor:
    """Make a tensor with these sizes in place of the first axis of ``like``."""
    return like.new_full((*sizes, *like.shape[1:]), value)
