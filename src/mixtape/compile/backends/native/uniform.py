"""The very numbers that ``Tensor.uniform_`` would draw, from PyTorch's Mersenne Twister, a vector at a time."""

import ctypes
from functools import cache

import numpy as np
import torch
from torch import Tensor

from mixtape.compile.backends.native.llvm import Carried, Function, Library, Vector, lanes
from mixtape.core.locks import new_lock

_WORDS, _MIDDLE = 624, 397
_CHUNK, _FEWEST = 48 * _WORDS, 4096  # numbers
# Of ``Generator.get_state``. ``left`` is one more than the words that have not been used.
_STATE = np.dtype([("seed", "u8"), ("left", "i4"), ("seeded", "i4"), ("next", "u8"), ("words", "u8", _WORDS)])
_KERNEL = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)
_drawing = new_lock()


def _shifted(x: Vector, bits: int) -> Vector:
    return x >> bits & (1 << 32 - bits) - 1


@cache
def _kernel() -> Library:
    """Continue the words by ``first`` more, and turn ``last`` of them, from the second operand on, into numbers."""
    f, width = Function("draw", [torch.int32, torch.int32, torch.float32]), lanes(torch.int32)
    words, unused, target = f.operands

    def twist(index: str | int, carried: Carried) -> None:
        old, following, middle = (words.at(index, width).at(at).load(width) for at in (0, 1, _MIDDLE))
        joined = old & 0x80000000 | following & 0x7FFFFFFF
        words.at(index, width).at(_WORDS).store(middle ^ _shifted(joined, 1) ^ -(joined & 1) & 0x9908B0DF)

    def temper(index: str | int, count: int) -> None:
        x = unused.at(index, count).load(count)
        x = x ^ _shifted(x, 11)
        x = x ^ x << 7 & 0x9D2C5680
        x = x ^ x << 15 & 0xEFC60000
        target.at(index, count).store(((x ^ _shifted(x, 18)) & 2**24 - 1).to(torch.float32) * 2**-24)

    start, whole = f.line("add i64 0, 0"), f.line(f"udiv i64 %last, {width}")
    f.loop(start, f.line(f"udiv i64 %first, {width}"), twist)
    f.loop(start, whole, lambda index, _: temper(index, width))
    f.loop(f.line(f"mul i64 {whole}, {width}"), "%last", lambda index, _: temper(index, 1))
    return Library.of([f])


def _state_after(state: Tensor, target: Tensor) -> Tensor:
    """Fill a contiguous target from a generator's state, and return the next one."""
    fields = (after := state.clone()).numpy()[: _STATE.itemsize].view(_STATE)[0]
    words, unused = np.empty(_WORDS + _CHUNK, np.uint32), int(fields["left"]) - 1
    words[:_WORDS] = fields["words"]
    code = _kernel()  # held, as another thread's may take its place in the cache
    kernel, address = _KERNEL(code.address("draw")), words.ctypes.data
    for done in range(0, len(target), _CHUNK):
        count = min(_CHUNK, len(target) - done)
        more = -(-max(count - unused, 0) // _WORDS) * _WORDS
        row = (ctypes.c_int64 * 8)(
            0, 0, 0, address, 0, address + 4 * (_WORDS - unused), 0, target.data_ptr() + 4 * done
        )
        kernel((ctypes.c_int64 * 1)(), row, more, count)
        words[:_WORDS], unused = words[more : more + _WORDS], unused + more - count
    fields["words"], fields["left"], fields["next"] = words[:_WORDS], unused + 1, _WORDS - unused
    return after


@cache
def _agrees() -> bool:
    """Check that this release of PyTorch still draws so, and keeps its state so."""
    generator, ours = torch.Generator().manual_seed(1), torch.empty(1000)
    torch.rand(3, generator=generator)
    state = generator.get_state()
    if len(state) < _STATE.itemsize or state.numpy()[: _STATE.itemsize].view(_STATE)[0]["left"] != _WORDS - 2:
        return False
    after = _state_after(state, ours)
    return ours.equal(torch.rand(1000, generator=generator)) and after.equal(generator.get_state())


def draw(target: Tensor) -> None:
    """Fill a contiguous vector of float32 from [0, 1)."""
    if len(target) >= _FEWEST and _agrees():
        with _drawing:
            after = _state_after(before := torch.default_generator.get_state(), target)
            if before.equal(torch.default_generator.get_state()):  # or another thread has drawn meanwhile
                torch.default_generator.set_state(after)
                return
    target.uniform_()
