"""The native code behind ``core/copies.py``."""

import ctypes
from functools import cache, lru_cache

import torch

from mixtape.compile.backends.native import tables
from mixtape.compile.backends.native.llvm import Function, Library, Pointer
from mixtape.core.copies import Piece

_SHORT_WIDTHS = 1, 2, 4, 8  # which are not worth a call of memcpy
_Bases = ctypes.c_int64 * (tables.FIRST_EXTERNAL + 5)


def _kernel(width: int) -> Function:
    """Each task is a row. The external bases are a piece, and a width of 0 stands for any."""
    f = Function(f"rows{width}", [])
    piece = Pointer(f, "%bases", torch.int64).at(tables.FIRST_EXTERNAL)
    target, down, source, along, length = (piece.at(at).load(1).element(0) for at in range(5))

    def row(index: str | int, carried: object) -> None:
        places = [
            f.line(f"inttoptr i64 {f.line(f'add i64 {start}, ' + f.line(f'mul i64 {index}, {stride}'))} to ptr")
            for start, stride in ((target, down), (source, along))
        ]
        arguments = [*[f"ptr {place}" for place in places], f"i64 {width or length}", "i1 false"]
        f.say(f.call("void", "llvm.memcpy.p0.p0.i64", arguments))

    f.loop("%first", "%last", row)
    return f


@cache
def _library() -> Library:
    return Library.of(list(map(_kernel, (0, *_SHORT_WIDTHS))))


@lru_cache(maxsize=64)
def _table(count: int, width: int) -> tuple[object, Library]:
    """Give the rows with their code. If threads each compile that, the cache keeps only the last."""
    code = _library()
    words = [*tables.shared(0), code.address(f"rows{width}"), count, tables.driver().address("finish"), 0]
    return (ctypes.c_int64 * len(words))(*words), code


def copy_rows(count: int, piece: Piece) -> None:
    """Copy a piece's rows, with all threads."""
    rows, _code = _table(count, piece[4] if piece[4] in _SHORT_WIDTHS else 0)
    tables.run(_Bases(1, tables.threads(), 0, 0, *piece), rows)
