"""Reading and writing strided vectors four at a time, where they lie side by side, by transposing in registers."""

from collections.abc import Sequence

from mixtape.compile.backends.native.llvm import Pointer, Vector


def _fours(offsets: Sequence[int], width: int, stride: int) -> list[int]:
    """Give the starts of groups of four that cover the offsets, or none if there is no gain. The last may overlap."""
    first, count = min(offsets), len(offsets)
    if stride in (0, 1) or width % 4 or width & (width - 1) or count < 4:
        return []
    is_run = sorted(offsets) == list(range(first, first + count))
    return [first + min(at, count - 4) for at in range(0, count, 4)] * is_run


def _transposed(rows: Sequence[Vector]) -> list[Vector]:
    """Transpose each block of four elements of four vectors. Every processor has these shuffles."""
    width = rows[0].width

    def mixed(a: Vector, b: Vector, *pattern: int) -> Vector:
        return a.part([block + at for block in range(0, width, 4) for at in pattern], b)

    low, high = ([mixed(rows[i], rows[i + 1], at, width + at, at + 1, width + at + 1) for i in (0, 2)] for at in (0, 2))
    return [mixed(a, b, at, at + 1, width + at, width + at + 1) for a, b in (low, high) for at in (0, 2)]


def _concatenated(parts: Sequence[Vector]) -> Vector:
    while len(parts) > 1:
        parts = [a.part(range(2 * a.width), b) for a, b in zip(parts[::2], parts[1::2])]
    return parts[0]


def load_each(pointer: Pointer, offsets: Sequence[int], width: int, stride: int) -> list[Vector]:
    """Read a vector at each offset."""
    found: dict[int, Vector] = {}
    for start in _fours(offsets, width, stride):
        pieces = [pointer.at(start + lane * stride).load(4) for lane in range(width)]
        found |= zip(range(start, start + 4), _transposed([_concatenated(pieces[at::4]) for at in range(4)]))
    for offset in offsets:
        if offset not in found:
            found[offset] = pointer.at(offset).load(width, stride)
    return [found[offset] for offset in offsets]


def store_each(pointer: Pointer, offsets: Sequence[int], values: Sequence[Vector], stride: int) -> None:
    """Write a vector at each offset."""
    width, by_offset = values[0].width, dict(zip(offsets, values))
    starts = _fours(offsets, width, stride)
    groups = [_transposed([by_offset[start + at] for at in range(4)]) for start in starts]
    for lane in range(width):
        for start, rows in zip(starts, groups):
            pointer.at(start + lane * stride).store(rows[lane % 4].part(range(lane - lane % 4, lane - lane % 4 + 4)))
    for offset, value in () if starts else zip(offsets, values):
        pointer.at(offset).store(value, stride)
