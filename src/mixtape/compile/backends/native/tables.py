"""Instructions as tables for the driver, with the machine code of each distinct kernel."""

import ctypes
from collections.abc import Callable, Generator, Sequence
from functools import cache, partial
from importlib import resources
from itertools import groupby
from math import prod
from typing import Any

import numpy as np
import torch

from mixtape.compile.backends.native import bands, kernels, triangles, windows
from mixtape.compile.backends.native.arenas import ALIGNMENT
from mixtape.compile.backends.native.instructions import (
    Block,
    Buffer,
    Call,
    Check,
    Factor,
    Host,
    Indexed,
    Layout,
    LeaveUnless,
    Loop,
    Map,
    Product,
    Solve,
    Stencil,
    Steps,
    Transform,
    calls_in,
    own_refs,
)
from mixtape.compile.backends.native.llvm import Function, Library
from mixtape.compile.backends.native.products import write_product
from mixtape.core.threads import team

# The first bases, before those of the external buffers. ``driver.ll`` says what the first three are.
STATE, TEAM, CLOCKS, CONSTANTS, FIRST_EXTERNAL = range(5)
# A kernel of this many multiplications, some 20 microseconds, is shared out among up to four threads. For less, moving
# the operands between the cores' caches costs more than it saves.
_SHARED_WORK = 2**20
_WRITERS: dict[type, Callable[..., None]] = {
    Map: kernels.write_map,
    Product: write_product,
    Stencil: windows.write_stencil,
    Transform: windows.write_transform,
    Indexed: kernels.write_indexed,
    Solve: triangles.write_solve,
    Factor: triangles.write_factor,
    Check: kernels.write_check,
}
_ROWS = "finish", "jump", "jump_unless", "enter_loop", "next_round", "window", "host", "tick", "share_out", "in_bands"
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64)
_drivers: dict[None, Library] = {}


def driver() -> Library:
    """Compile ``driver.ll``. Tables hold its addresses, so if threads each compile one, all take the first."""
    if not _drivers:
        _drivers.setdefault(None, Library(resources.files(__package__).joinpath("driver.ll").read_text()))
    return _drivers[None]


@cache
def _runner() -> Callable[[object, object], None]:
    return ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(driver().address("run"))


def threads() -> int:
    """Give the address of the team, or 0 if this thread works alone."""
    return ctypes.addressof(team) if team.GOMP_parallel and torch.get_num_threads() > 1 else 0


def bases(count: int, constants: int, externals: list[Any]) -> "ctypes.Array[ctypes.c_int64]":
    """Make the bases for one run of a table."""
    made = (ctypes.c_int64 * count)(1, threads(), 0, constants)
    made[FIRST_EXTERNAL : FIRST_EXTERNAL + len(externals)] = externals
    return made


def run(bases: object, rows: object) -> None:
    """Walk a table, while other Python threads go on."""
    _runner()(bases, rows)


def shared(operands: int) -> list[int]:
    """Make the row that has threads share the kernel in the next one."""
    return [driver().address("share_out"), 2 + 2 * operands]


def _key(call: Call) -> tuple[Any, ...]:
    return (
        type(call.kernel),
        call.kernel,
        call.adds,
        call.band and call.band.count,
        *[ref.layout for ref in call.operands],
    )


def _work(kernel: object, layouts: Sequence[Layout]) -> int:
    if isinstance(kernel, Product):
        return prod(layouts[0].shape) * layouts[-1].shape[-1]
    return kernels.cost_of(kernel, layouts) if isinstance(kernel, Map) else 16 * prod(layouts[-1].shape)


def _write_banded(count: int, f: Function, kernel: Map, layouts: Sequence[Layout], adds: bool) -> None:
    """Each task is a band."""
    (parts, strides), whole = bands.cut(layouts, count), f.operands

    def band(index: str | int, carried: object) -> None:
        f.operands = [pointer.at(index, stride) for pointer, stride in zip(whole, strides)]
        kernels.write_map(f, kernel, parts, adds)

    f.loop("%first", "%last", band)
    f.tasks = count


class Kernels:
    """The machine code for some blocks. ``heads`` has the start of each distinct kernel's row."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        least = _SHARED_WORK * max(torch.get_num_threads() // 4, 1)
        for block in blocks:
            # A run of elementwise calls mostly waits for what an earlier pass saved, which two caches fetch sooner.
            bands.form_bands(block, least // 2, torch.get_num_threads())
        keys = dict.fromkeys(
            _key(call) for block in blocks for call in calls_in(block) if type(call.kernel) is not Host
        )
        functions = []
        for number, (kind, kernel, adds, count, *layouts) in enumerate(keys):
            is_shared = not count and _work(kernel, layouts) >= least
            functions.append(Function(f"kernel{number}", [x.dtype for x in layouts], is_shared))
            write = partial(_write_banded, count) if count else _WRITERS[kind]
            write(functions[-1], kernel, layouts, adds)
        self._library = Library.of(functions)
        self.heads: dict[tuple[object, ...], list[int]] = {
            key: [*shared(len(f.operands)) * (f.tasks > 1), self._library.address(f"kernel{number}"), f.tasks]
            for number, (key, f) in enumerate(zip(keys, functions))
        }


class Table:
    """One pass. A call gives the addresses of ``externals``. With ``timed``, each operator's time goes to its clock."""

    def __init__(self, block: Block, externals: Sequence[Buffer], code: Kernels, timed: bool = False) -> None:
        self._code, self._timed = code, timed
        self._bases: dict[Buffer | Steps, int] = {x: FIRST_EXTERNAL + at for at, x in enumerate(externals)}
        self.size = FIRST_EXTERNAL + len(externals)  # of the bases
        self.owners: dict[str, int] = {"": 1}  # the clocks
        self.hosts: list[_HostCall] = []
        self._callback_base = 0
        self._constants: dict[bytes, int] = {}
        self._content = bytearray()
        self._rows = {name: driver().address(name) for name in _ROWS}
        self._words: list[int] = [self._rows["tick"], 1] * timed
        self._block(block, [])
        self.words = np.array([*self._words, self._rows["finish"], 0], np.int64)
        self.constants = torch.from_numpy(np.frombuffer(self._content + b"\0", np.uint8)).clone()
        self.address, self.constants_address = self.words.ctypes.data, self.constants.data_ptr()
        del self._words, self._bases, self._constants, self._content

    def run(self, bases: "ctypes.Array[ctypes.c_int64]") -> bool:
        """Walk the table, and tell whether it got to its end."""
        if not self._callback_base:
            run(bases, self.address)
            return not bases[STATE]
        interruptions: list[BaseException] = []
        next(server := _serve(self.hosts, bases, interruptions))
        callback = _Callback(server.send)
        bases[self._callback_base] = ctypes.c_int64.from_buffer(callback).value
        run(bases, self.address)
        if interruptions:
            raise interruptions.pop()
        return not bases[STATE]

    def _new_base(self, owner: Buffer | Steps, count: int = 1) -> int:
        if owner not in self._bases:
            self._bases[owner], self.size = self.size, self.size + count
        return self._bases[owner]

    def _place(self, buffer: Buffer, offset: int) -> tuple[int, int]:
        """Return a base and an offset."""
        while buffer.parent is not None and buffer.steps is None:
            buffer, offset = buffer.parent, offset + buffer.offset
        if buffer.content is None:
            return self._bases[buffer], offset
        if buffer.content not in self._constants:
            self._constants[buffer.content] = len(self._content)
            self._content += buffer.content + bytes(-len(buffer.content) % ALIGNMENT)
        return CONSTANTS, self._constants[buffer.content] + offset

    def _host(self, number: int) -> list[int]:
        if not self._callback_base:
            self._callback_base, self.size = self.size, self.size + 1
        return [self._rows["host"], number, self._callback_base]

    def _block(self, block: Block, exits: list[int]) -> None:
        """Write a block's rows. ``exits`` collects those that leave its loop."""
        words = self._words
        for band, instructions in groupby(block, key=lambda each: not self._timed and getattr(each, "band", None)):
            start = len(words)
            if band:
                words += [self._rows["share_out"], 0, self._rows["in_bands"], band.count, 0]
            for instruction in instructions:
                if isinstance(instruction, Loop):
                    self._loop(instruction)
                elif isinstance(instruction, LeaveUnless):
                    exits.append(len(words))
                    words += [self._rows["jump_unless"], 0, *self._place(*instruction.condition[:2])]
                else:
                    self._call(instruction, is_in_bands=bool(band))
            if band:
                words[start + 1] = words[start + 4] = len(words) - start - 2

    def _call(self, call: Call, is_in_bands: bool) -> None:
        words, places = self._words, [self._place(buffer, offset) for buffer, offset, _ in call.operands]
        if isinstance(call.kernel, Host):
            words += self._host(len(self.hosts))
            self.hosts.append(_HostCall(call, places))
        else:
            words += self._code.heads[_key(call)][-2 if is_in_bands else 0 :]
            for place in places:
                words += place
        if self._timed:
            words += [self._rows["tick"], self.owners.setdefault(call.owner, len(self.owners) + 1)]

    def _loop(self, loop: Loop) -> None:
        words, counter, direction = self._words, self._new_base(loop.steps, 2), -1 if loop.backwards else 1
        count, start = self._place(*loop.count[:2]), self._place(*loop.start[:2])
        words += [self._rows["enter_loop"], counter, *count, *start, loop.skipped, loop.most, direction]
        exits = [len(words)]
        words += [self._rows["next_round"], 0, counter, direction, *self._host(-1)]
        for window in _windows(loop.body, loop.steps):
            assert window.parent is not None
            first = self._place(window.parent, window.offset)
            words += [self._rows["window"], self._new_base(window), *first, counter + 1, window.stride]
        self._block(loop.body, exits)
        words += [self._rows["jump"], exits[0] - len(words)]
        for row in exits:
            words[row + 1] = len(words) - row


def _windows(block: Block, steps: Steps) -> dict[Buffer, None]:
    """Find the buffers of a block that move with these steps."""
    found: dict[Buffer, None] = {}
    for instruction in block:
        for buffer, _, _ in own_refs(instruction):
            while buffer.parent is not None:
                if buffer.steps is steps:
                    found[buffer] = None
                buffer = buffer.parent
        if isinstance(instruction, Loop):
            found |= _windows(instruction.body, steps)
    return found


def _tensor_at(address: int, layout: Layout) -> torch.Tensor:
    memory = (ctypes.c_char * (layout.extent * layout.dtype.itemsize)).from_address(address)
    return torch.frombuffer(memory, dtype=layout.dtype).as_strided(layout.shape, layout.strides)


class _HostCall:
    """A call of PyTorch. Its operands are mostly where they were the last time, and then have their tensors."""

    def __init__(self, call: Call, places: list[tuple[int, int]]) -> None:
        assert isinstance(call.kernel, Host)
        self._function, self._places, self._layouts = call.kernel.function, places, [x.layout for x in call.operands]
        self._last: tuple[list[int], list[torch.Tensor]] = [], []

    def __call__(self, bases: Any) -> None:
        addresses, (old, tensors) = [bases[base] + offset for base, offset in self._places], self._last
        if addresses != old:
            tensors = list(map(_tensor_at, addresses, self._layouts))
            self._last = addresses, tensors
        self._function(*tensors)


def _serve(hosts: Sequence[_HostCall], bases: Any, interruptions: list[BaseException]) -> Generator[None, int, None]:
    """Make a table's calls of PyTorch. The number -1 only lets Python handle signals.

    Unlike a function, a generator is entered inside its ``try``, so that ctypes never drops a signal's exception.
    """
    while True:
        try:
            while True:
                if (number := (yield)) >= 0:
                    hosts[number](bases)
                bases[STATE] = 2
        except (RuntimeError, IndexError, ValueError):
            pass  # the call is made again without native code, which explains it
        except GeneratorExit:
            return
        except BaseException as interruption:
            bases[STATE] = 1
            interruptions.append(interruption)
