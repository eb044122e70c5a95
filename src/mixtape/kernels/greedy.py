"""The greedy choices of detection: ranking, suppression and matching.

Each choice depends on the one before, so they are made on the host, in NumPy, whose small calls are the cheapest.
An operator fetches what they need for its whole batch at once, so a GPU is waited for only a few times.
"""

import heapq
import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

# Given two arrays of positions that broadcast, says of each pair whether the first would suppress the second.
Clashes = Callable[[np.ndarray, np.ndarray], np.ndarray]
_BLOCK, _CHUNK = 96, 512  # the matrix of a block against a chunk stays in the cache
_LATER = ~np.tri(_BLOCK, dtype=bool)


def on_host(tensor: Tensor) -> np.ndarray:
    """Read a tensor, with 16 bits widened. On a CPU the result may share its memory."""
    return (tensor.float() if tensor.itemsize == 2 else tensor).numpy(force=True)


def beside(values: np.ndarray, tensor: Tensor) -> Tensor:
    """Put an array on a tensor's device."""
    return torch.from_numpy(values).to(tensor.device)


def ranked(scores: np.ndarray, limit: int) -> np.ndarray:
    """Order by falling score, keeping ties in order, and stop at a positive ``limit``. No score may be NaN."""
    reach, width = None, 4 * limit
    if 0 < 2 * limit < len(scores):
        # Only those that reach the last place need sorting. That is no lower among all than among some peaks.
        peaks = scores[len(scores) % width :].reshape(-1, width).max(0) if len(scores) > 2 * width else scores
        reach = np.flatnonzero(scores >= np.partition(peaks, -limit)[-limit])
        scores = scores[reach]
    order = len(scores) - 1 - scores[::-1].argsort(kind="stable")[::-1][: limit if limit > 0 else None]
    return order if reach is None else reach[order]


@np.errstate(all="ignore")
def overlapping(corners: np.ndarray, threshold: float, at_equal: bool = False) -> Clashes:
    """Boxes clash if their intersection over union is above ``threshold`` or, ``at_equal``, reaches it."""
    table = np.empty((5, len(corners)), corners.dtype if corners.dtype.kind == "f" else np.float32)
    table[:4] = corners.T
    table[4] = np.maximum(table[2:4] - table[:2], 0).prod(0)

    @np.errstate(all="ignore")
    def clashes(better: np.ndarray, worse: np.ndarray) -> np.ndarray:
        first, second = table.take(better, 1), table.take(worse, 1)
        low, sides = np.maximum(first[:2], second[:2]), np.minimum(first[2:4], second[2:4])
        np.maximum(sides, low, out=sides)
        sides -= low
        shared, union = sides[0] * sides[1], first[4] + second[4]
        union -= shared
        shared /= union
        shares = shared if threshold > 0 else np.nan_to_num(shared)
        return shares >= threshold if at_equal else shares > threshold

    return clashes


def _settled(strikes: np.ndarray) -> np.ndarray:
    """Go through a block in order, and mark each position that no marked one strikes. A set of them is an int."""
    count = len(strikes)
    rows = np.packbits(strikes & _LATER[:count, :count], axis=1, bitorder="little")
    data, width, struck = rows.tobytes(), rows.shape[1], 0
    for position in np.flatnonzero(rows.any(1)).tolist():
        if not struck >> position & 1:
            struck |= int.from_bytes(data[position * width : (position + 1) * width], "little")
    return np.unpackbits(np.frombuffer(struck.to_bytes(width, "little"), np.uint8), count=count, bitorder="little") == 0


def unsuppressed(clashes: Clashes, positions: np.ndarray, limit: float = math.inf) -> np.ndarray:
    """Find those of the positions, given best first, that no better survivor clashes with. It may stop at ``limit``.

    ``clashes`` is always asked about a column against a row.
    """

    def spared(better: np.ndarray, worse: np.ndarray) -> np.ndarray:
        return worse[~clashes(better[:, None], worse[None]).any(0)] if len(worse) else worse

    kept = positions[:0]
    for start in range(0, len(positions), _CHUNK):
        if len(kept) >= limit:
            break
        pending = positions[start : start + _CHUNK]
        for at in range(0, len(kept), _BLOCK):
            pending = spared(kept[at : at + _BLOCK], pending)
        while len(pending) and len(kept) < limit:
            block = pending[:_BLOCK]
            block = block[_settled(clashes(block[:, None], block[None]))]
            kept, pending = np.concatenate((kept, block)), spared(block, pending[_BLOCK:])
    return kept


def unsuppressed_in_groups(clashes: Clashes, groups: np.ndarray) -> np.ndarray:
    """``unsuppressed`` of all positions, where only those with the same number in ``groups`` compete."""
    order = groups.argsort(kind="stable")
    ordered, alive = groups[order], bytearray(b"\1" * len(groups))
    marks = np.frombuffer(alive, bool)
    starts, ends = ordered.searchsorted(ordered), ordered.searchsorted(ordered, "right")
    is_large = ends - starts > _BLOCK
    for start in set(starts[is_large].tolist()):
        marks[members := order[start : ends[start]]] = False
        marks[unsuppressed(clashes, members)] = True
    # Small groups are too many for calls of their own, so each member is listed with every later one.
    small = (~is_large).nonzero()[0]
    for at in range(0, len(small), _CHUNK):
        places = small[at : at + _CHUNK]
        counts = ends[places] - places - 1
        better = order[places].repeat(counts)
        worse = order.take(np.arange(len(better)) + (ends[places] - counts.cumsum()).repeat(counts))
        strikes = clashes(better, worse).nonzero()[0]
        for striker, struck in zip(better[strikes].tolist(), worse[strikes].tolist()):
            if alive[striker]:
                alive[struck] = False
    return marks.nonzero()[0]


def matched(scores: np.ndarray, threshold: float, limit: int = -1, columns_first: bool = False) -> np.ndarray:
    """Pair rows with columns, best score above ``threshold`` first, at most ``limit`` times if that is positive.

    Returns each row's column, or -1. Of equal scores the earliest row goes first, or the earliest column. The cost is
    lowest with few rows. No score may be NaN.
    """
    partners, taken = np.full(len(scores), -1), np.zeros(scores.shape[1], bool)
    floor, room = float(scores.dtype.type(threshold)), min(scores.shape[1], limit if limit > 0 else len(scores))
    wishes = enumerate(scores.argmax(1).tolist() if room else ())
    queue = sorted((-scores.item(row, column), column * columns_first, row, column) for row, column in wishes)
    while room and queue and -queue[0][0] > floor:
        row, column = heapq.heappop(queue)[2:]
        if taken[column]:  # only now does the row need its next best
            left = np.where(taken, -np.inf, scores[row])
            column = int(left.argmax())
            heapq.heappush(queue, (-left.item(column), column * columns_first, row, column))
        else:
            partners[row], taken[column], room = column, True, room - 1
    return partners
