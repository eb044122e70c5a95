"""Computing the parts of a concatenation in their places, which saves the copies."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from mixtape.compile.backends.native.instructions import COPY, Block, Buffer, Call, Ref, calls_in


def _are_apart(writes: Sequence[Ref]) -> bool:
    spans = sorted((ref.offset, ref.offset + ref.layout.extent * ref.layout.dtype.itemsize) for ref in writes)
    is_plain = all(ref.buffer.parent is None and min(ref.layout.strides, default=0) >= 0 for ref in writes)
    return is_plain and all(first[1] <= second[0] for first, second in pairwise(spans))


def assemble_in_place(blocks: Sequence[Block]) -> None:
    """Make a buffer a part of the one that it is copied into, if nothing changes either part after that."""
    writes: dict[Buffer, list[Ref]] = defaultdict(list)
    last_writers: dict[Buffer, int] = {}
    places = {}
    for at, call in enumerate(call for block in blocks for call in calls_in(block)):
        places[id(call)] = at
        for ref in call.written:
            writes[ref.buffer.root].append(ref)
            last_writers[ref.buffer.root] = at
    wholes = {root for root, refs in writes.items() if len(refs) > 1 and not root.is_external and _are_apart(refs)}

    def is_placed(call: object) -> bool:
        if type(call) is not Call or call.kernel != COPY or call.adds:
            return False
        source, target = call.operands
        fits = source.is_whole and source.layout == target.layout and target.buffer.scope is None
        if not (fits and target.buffer in wholes and last_writers.get(source.buffer, len(places)) < places[id(call)]):
            return False
        source.buffer.within(target.buffer, target.offset)
        return True

    for block in blocks:
        block[:] = [instruction for instruction in block if not is_placed(instruction)]
