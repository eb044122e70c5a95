"""Laying out the operands of the 8-bit kernels, and calling them. Images have their channels last."""

import ctypes
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import gcd, prod
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.compile.backends.native import tables
from mixtape.compile.backends.native.int8 import code
from mixtape.compile.backends.native.int8.code import PIECES_A_TASK, QUAD
from mixtape.compile.backends.native.llvm import Library
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.gradient import is_transformed
from mixtape.kernels import int8
from mixtape.kernels.int8 import Filters, Geometry, Kernel, Operand, Quantized, Result
from mixtape.ops.pool import Convention, window_counts
from mixtape.ops.windows import geometry

_TILES_A_TASK, _FEW_CHANNELS = 16, 16
_SHARED_PRODUCTS, _SHARED_BYTES = 2**23, 2**16  # some 20 microseconds
_LAST = torch.channels_last


class _Call:
    """A kernel with its constants. It is called with the operands that come before those."""

    def __init__(self, kernel: Library, tasks: int, is_shared: bool, given: int, constants: Sequence[Tensor]) -> None:
        words = tables.shared(given + len(constants)) if is_shared and tasks > 1 else []
        words += [kernel.address("kernel"), tasks]
        words += [word for at in range(given) for word in (tables.FIRST_EXTERNAL + at, 0)]
        words += [word for x in constants for word in (tables.CONSTANTS, x.data_ptr())]
        words += [tables.driver().address("finish"), 0]
        self._table = (ctypes.c_int64 * len(words))(*words)
        self._held = kernel, constants  # of which the table has only addresses

    def __call__(self, *operands: Tensor) -> None:
        tables.run(
            tables.bases(tables.FIRST_EXTERNAL + len(operands), 0, [x.data_ptr() for x in operands]), self._table
        )


def _pieces(count: int, length: int) -> int:
    return -(-count // length)


def _images(shape: Sequence[int], dtype: torch.dtype) -> Tensor:
    return torch.empty(shape, dtype=dtype, memory_format=_LAST)


@lru_cache(maxsize=64)
def _taps(size: Shape, window: Shape, moves: Geometry, result: Shape, extra: int = 0) -> Tensor:
    """For each tap and pixel, where it starts in an image of a height, a width and a depth, and for extra pixels."""
    (height, width, depth), pixel = size, torch.arange(prod(result) + extra)
    places = pixel // result[1] % result[0], pixel % result[1]
    down, across = (
        at * stride - pad + torch.arange(count)[:, None] * dilate
        for at, count, stride, pad, dilate in zip(places, window, *moves[:3])
    )
    image, down = pixel // prod(result), down[:, None]
    is_inside = (down >= 0) & (down < height) & (across >= 0) & (across < width)
    return (((image * height + down) * width + across) * depth).where(is_inside, code.OUTSIDE).contiguous()


class NativeFilters(Filters):
    """The filters of a 2-D convolution with one group, for ``code.layer``."""

    def __init__(self, filters: Filters, instructions: code.Instructions) -> None:
        super().__init__(filters.levels, filters.steps, filters.geometry)
        self._instructions, (count, channels) = instructions, filters.levels.shape[:2]
        self._by_rows = channels % QUAD != 0 or channels < _FEW_CHANNELS
        # A block fills as many registers as leave room for some pixels. The last may be filled up with zeros.
        choices = (4, 3, 2) if instructions.lanes == 16 else (2,)
        self._vectors = min(choices, key=lambda vectors: -count % (vectors * instructions.lanes))
        self._spare = -count % (self._vectors * instructions.lanes)

    @classmethod
    def instead_of(cls, filters: Filters) -> Filters:
        """Return the same filters with native code, if that can run them."""
        instructions = code.instructions()
        if not (instructions and filters.suit_kernels and filters.levels.ndim == 4 and filters.geometry.groups == 1):
            return filters
        native = cls(filters, instructions)
        return filters if native._by_rows and filters.geometry.dilate[1] > 1 else native

    @cached_property
    def _blocks(self) -> Tensor:
        """The weights by block, tap, quad, filter and byte."""
        taps = self.levels.permute(0, 2, 3, 1)
        taps = taps.flatten(2) if self._by_rows else taps.flatten(1, 2)
        quads = functional.pad(taps, (0, -taps.shape[2] % QUAD, 0, 0, 0, self._spare)).unflatten(2, (-1, QUAD))
        return quads.unflatten(0, (-1, self._instructions.lanes * self._vectors)).permute(0, 2, 3, 1, 4).contiguous()

    @cached_property
    def _adds_fours(self) -> bool:
        is_possible = not (self._instructions.has_vnni or self._by_rows or self.levels.shape[1] % (2 * QUAD))
        return is_possible and int(int8.largest_fours(self.levels.short()).max()) <= int8.SAFE_PAIR

    def _tile(self, pixels: int, result: Result, addend: Operand | None) -> code.Tile:
        lanes, has_vnni = self._instructions
        most = (6 if self._vectors == 4 else 8) if lanes == 16 else 5 + has_vnni
        most = 4 if self._adds_fours else most
        rows = min((most, most - 1), key=lambda count: _pieces(pixels, count) * (count + 0.5))
        quads = gcd(self._blocks.shape[2], 2)
        return code.Tile(
            self._instructions,
            rows,
            self._vectors,
            quads,
            self._adds_fours,
            result.dtype,
            addend.levels.dtype if addend else None,
        )

    def _call(self, data: Operand, size: Shape, bias: Tensor | None, result: Result, addend: Operand | None) -> _Call:
        """Lay out a call on images of a height, a width and a depth."""
        (batch, count, *space), (blocks, taps, quads) = self.result_shape(data.levels), self._blocks.shape[:3]
        window, moves, filters = tuple(self.levels.shape[2:]), self.geometry, count + self._spare
        if self._by_rows:
            window, moves = (window[0], 1), moves._replace(pad=(moves.pad[0], 0))
        pixels, (least, most), lanes = batch * prod(space), result.limits, self._instructions.lanes
        tile = self._tile(pixels, result, addend)
        chunks = _pieces(tiles := _pieces(pixels, tile.pixels), _TILES_A_TASK)
        images = pixels, prod(space), batch * prod(size), prod(size)
        sizes = code.Sizes(*images, filters, blocks, taps, quads, tiles, _pieces(tiles, chunks), least, data.zero)
        factors, starts = torch.zeros(lanes + 2 * filters, dtype=torch.float32), torch.zeros(filters, dtype=torch.int32)
        factors[0], factors[1] = most, addend.step / result.step if addend else 0
        factors[lanes:][:count] = self.steps * (data.step / result.step)
        factors[lanes + filters :][:count] = 0 if bias is None else bias / result.step
        if data.zero:
            starts[:count] = self.levels.sum((1, 2, 3)) * -data.zero
        table = _taps(size, window, moves, tuple(space), tile.pixels)
        padding = torch.full((quads * QUAD,), data.zero, dtype=torch.uint8)
        constants = torch.tensor(sizes), table, padding, self._blocks, starts, factors
        return _Call(code.layer(tile), chunks * blocks, pixels * self.levels.numel() >= _SHARED_PRODUCTS, 3, constants)

    def kernel(self, data: Operand, bias: Tensor | None, result: Result, addend: Operand | None = None) -> Kernel:
        if is_transformed() or (self._spare and (result.dtype in int8.NARROW or self._spare > len(self.levels))):
            return super().kernel(data, bias, result, addend)
        (batch, channels, height, width), (_, count, *space) = data.levels.shape, self.result_shape(data.levels)
        by_rows, margin, zero, dtype, spare = self._by_rows, self.geometry.pad[1], data.zero, result.dtype, self._spare
        size = height, width + by_rows * (2 * margin + QUAD), channels  # rows are copied, with room for a whole quad
        call, shape = self._call(data, size, bias, result, addend), (batch, count + spare, *space)

        def run(levels: Tensor, other: Tensor | None = None, reuse: bool = False) -> Tensor:
            if by_rows:
                rows = torch.full((batch, *size), zero, dtype=torch.uint8)
                torch.bitwise_xor(
                    levels.view(torch.uint8).permute(0, 2, 3, 1), zero, out=rows[:, :, margin:][:, :, :width]
                )
            else:
                rows = int8.unsigned(levels)
            if other is None:
                total = own = _images(shape, dtype)
            else:
                own = other.contiguous(memory_format=_LAST)
                total = _images(shape, dtype) if own is other and not reuse else own
            call(rows, total, own)
            return total[:, :count] if spare else total if total.dtype is dtype else total.view(dtype)

        return run


class Window(NamedTuple):
    """How a 2-D pooling finds its maxima. One with no kernel takes the average of each image."""

    kernel: Shape = ()
    moves: Geometry = Geometry((1, 1), (0, 0), (1, 1))
    convention: Convention = "valid"

    @classmethod
    def of(cls, attrs: Attrs) -> "Window | None":
        """Read the attributes of a pooling, if it is such a one."""
        if attrs.output_size is not None or attrs.layout not in (None, "NCHW"):
            return None
        if attrs.global_pool:
            return cls() if attrs.pool_type == "avg" else None
        if attrs.pool_type != "max" or len(attrs.kernel) != 2:
            return None
        moves = Geometry(*geometry(attrs.kernel, attrs.stride, attrs.pad, ()))
        return cls(attrs.kernel, moves, attrs.pooling_convention)


@lru_cache(maxsize=32)
def _pooling(shape: Shape, dtype: torch.dtype, window: Window) -> tuple[Shape, _Call]:
    (batch, channels, *space), (kernel, moves, convention) = shape, window
    averages, kernel = not kernel, kernel or tuple(space)
    counts = window_counts(tuple(space), kernel, moves.stride, moves.pad, convention)
    sizes = torch.tensor([batch * prod(counts), prod(counts), prod(shape[1:]), channels, prod(kernel)])
    table, padding = (
        _taps((*space, channels), kernel, moves, counts),
        torch.full((channels,), torch.iinfo(dtype).min, dtype=dtype),
    )
    tasks, is_shared = _pieces(batch * prod(counts), PIECES_A_TASK), prod(shape) >= 8 * _SHARED_BYTES
    return (batch, channels, *counts), _Call(
        code.pooling(dtype, averages), tasks, is_shared, 2, (sizes, table, padding)
    )


def pooled(data: Tensor, window: Window) -> Tensor | None:
    """Pool bytes, or return None for data that the kernel does not take."""
    is_image = data.ndim == 4 and data.shape[1] >= code.POOLED_BYTES and data.is_contiguous(memory_format=_LAST)
    if not (is_image and data.is_cpu and data.dtype in int8.NARROW and data.numel()) or is_transformed():
        return None
    shape, call = _pooling(data.shape, data.dtype, window)
    call(data, result := _images(shape, data.dtype))
    return result


@lru_cache(maxsize=64)
def _rounding(batch: int, channels: int, pixels: int, dtype: torch.dtype, low: float, high: float) -> _Call:
    pieces, step = (
        _pieces(pixels, code.ROUNDED_PIXELS),
        int8.step_of(dtype, *torch.tensor([low, high], dtype=torch.float32)),
    )
    constants = torch.tensor([batch * pieces, pieces, pixels]), torch.tensor([float(step), low], dtype=torch.float32)
    is_shared = batch * channels * pixels >= _SHARED_BYTES
    return _Call(code.rounding(dtype, channels), _pieces(batch * pieces, PIECES_A_TASK), is_shared, 2, constants)


def rounded(data: Tensor, model: Quantized) -> Tensor | None:
    """Round floats to the type and the range of a model, or return None for data that the kernel does not take."""
    is_dense = data.is_contiguous() or data.is_contiguous(memory_format=_LAST)
    if not (data.dtype is torch.float32 and data.is_cpu and is_dense) or data.numel() < 256 or is_transformed():
        return None
    dtype = model[0].dtype
    if (
        data.ndim == 4
        and data.is_contiguous()
        and data.shape[1] <= QUAD
        and prod(data.shape[2:]) >= code.ROUNDED_PIXELS
    ):
        sizes, result = (len(data), data.shape[1], prod(data.shape[2:])), _images(data.shape, dtype)
    else:
        sizes, result = (1, 1, data.numel()), torch.empty_like(data, dtype=dtype)
    _rounding(*sizes, dtype, model[1].item(), model[2].item())(data, result)
    return result
