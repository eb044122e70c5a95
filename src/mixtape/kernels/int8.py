"""Quantized values, and layers on oneDNN's 8-bit kernels, whose entry points in PyTorch only this file knows.

A quantized value is an integer array with its range, as two arrays of one float. ``uint8`` spreads over the whole
range, and signed types are centred on zero.

Without VNNI, an x86 processor adds the products of two neighbouring channels in 16 bits, which saturate. Two weights
whose sum is within ±128 cannot reach that limit, so there the kernels get no others.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from mixtape.core.attributes import Shape

Quantized = tuple[Tensor, Tensor, Tensor]
NARROW = torch.uint8, torch.int8
SAFE_PAIR, _ANY_PAIR, _SIGN_BIT = 128, 256, 128
_SMALL = 2**15
_LAYOUTS = {4: torch.channels_last, 5: torch.channels_last_3d}


def _top(dtype: torch.dtype) -> int:
    if dtype not in (*NARROW, torch.int32):
        raise TypeError(f"a quantized array is uint8, int8 or int32, not {str(dtype).removeprefix('torch.')}")
    return torch.iinfo(dtype).max


def reach(low: Tensor, high: Tensor) -> Tensor:
    """The largest magnitude in a range."""
    return torch.maximum(low.abs(), high.abs())


def step_of(dtype: torch.dtype, low: Tensor, high: Tensor) -> Tensor:
    """The real distance between two neighbouring integers."""
    return (high - low if dtype is torch.uint8 else reach(low, high)).double().reshape(()) / _top(dtype)


def real(data: Tensor, low: Tensor, high: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """The floats that a quantized array stands for."""
    step = step_of(data.dtype, low, high)
    values = data.to(dtype).mul_(step)
    return values.add_(low.reshape(())) if data.dtype is torch.uint8 else values


def rounded(values: Tensor, dtype: torch.dtype, low: Tensor, high: Tensor) -> Quantized:
    """Round floats to integers over a range, halves away from zero, and return them with the range that they span."""
    step, top = step_of(dtype, low, high), _top(dtype)
    values = values.detach().to(torch.promote_types(values.dtype, torch.float32 if dtype in NARROW else torch.float64))
    if dtype is torch.uint8:
        levels = (values - low.reshape(())).div_(step).add_(0.5).clamp_(0, top)
    else:
        high = reach(low, high)
        low, levels = -high, (values / step).add_(values.sign(), alpha=0.5).clamp_(-top, top)
    return levels.nan_to_num_(0).to(dtype), low.float().reshape(1), high.float().reshape(1)


def over_own_range(values: Tensor, dtype: torch.dtype) -> Quantized:
    """Round floats over the range from the least of them to the greatest."""
    return rounded(values, dtype, *(values.detach() if values.numel() else values.new_zeros(1)).aminmax())


class Geometry(NamedTuple):
    """How a convolution's window moves."""

    stride: Shape
    pad: Shape
    dilate: Shape
    groups: int = 1


_POINTWISE = Geometry((1, 1), (0, 0), (1, 1))


class Operand(NamedTuple):
    """Integers that stand for ``levels * step + offset``."""

    levels: Tensor
    step: float
    offset: float = 0.0

    @classmethod
    def of(cls, levels: Tensor, low: Tensor, high: Tensor) -> "Operand":
        """Read a quantized value's range."""
        least, most, top = float(low), float(high), _top(levels.dtype)
        if levels.dtype is torch.uint8:
            return cls(levels, (most - least) / top, least)
        return cls(levels, max(abs(least), abs(most)) / top)

    @property
    def suits_kernels(self) -> bool:
        """Whether it has 8 bits, among them a level for the padding's zero."""
        return self.levels.dtype in NARROW and not self.offset and self.levels.is_cpu

    def floats(self) -> Tensor:
        """What it stands for."""
        values = self.levels.float().mul_(self.step)
        return values.add_(self.offset) if self.offset else values

    @property
    def zero(self) -> int:
        """The level of zero, once the levels are ``unsigned``."""
        return _SIGN_BIT * self.levels.dtype.is_signed


def unsigned(levels: Tensor) -> Tensor:
    """Give ``uint8`` with the channels last, as oneDNN takes it."""
    levels = levels.view(torch.uint8) ^ _SIGN_BIT if levels.dtype is torch.int8 else levels
    return levels.contiguous(memory_format=_LAYOUTS.get(levels.ndim, torch.contiguous_format))


class Result(NamedTuple):
    """What a kernel gives: a type, its step and, for 8 bits, the least and the greatest level."""

    dtype: torch.dtype = torch.float32
    step: float = 1.0
    limits: tuple[int, int] = (0, 0)


class Kernel(Protocol):
    """A layer as a function of levels. With ``reuse``, it may write over the addend's."""

    def __call__(self, levels: Tensor, other: Tensor | None = None, reuse: bool = False) -> Tensor: ...


class Filters:
    """A convolution's weights as integers, with a step for each filter. They are packed when they are first used."""

    def __init__(self, levels: Tensor, steps: Tensor, geometry: Geometry) -> None:
        self.levels, self.steps, self.geometry = levels.contiguous(), steps, geometry
        self._zeros = torch.zeros(len(levels), dtype=torch.int64)
        self._packed: dict[int, Tensor] = {}  # by the data's level of zero, for which they hold a correction
        self._floats: Tensor | None = None

    def takes(self, data: Operand) -> bool:
        """Tell whether the 8-bit kernels give the right sums for this data."""
        shape, (_, channels, *kernel), (_, pad, dilate, groups) = data.levels.shape, self.levels.shape, self.geometry
        return (
            data.suits_kernels
            and len(shape) == len(kernel) + 2
            and shape[1] == channels * groups
            and all(n + 2 * p > d * (k - 1) for n, k, p, d in zip(shape[2:], kernel, pad, dilate))
            and 0 not in shape
            and self.suit_kernels
        )

    @cached_property
    def suit_kernels(self) -> bool:
        """Whether the kernels work here, and cannot saturate on these weights."""
        levels = self.levels
        if levels.dtype is not torch.int8 or not levels.is_cpu or not levels.numel() or len(levels) % self.geometry[3]:
            return False
        limit = pair_limit()
        return limit is not None and (limit == _ANY_PAIR or int(_largest_pairs(levels.short()).max()) <= limit)

    def floats(self, data: Operand, bias: Tensor | None) -> Tensor:
        """Convolve, to float32. Where the kernels cannot, float32 holds the integers and their sums as well."""
        if self.takes(data):
            return self._float_kernel(data, bias)(data.levels)
        if self._floats is None:
            layout = _LAYOUTS.get(self.levels.ndim, torch.contiguous_format)
            self._floats = self.levels.float().contiguous(memory_format=layout)
        values, step = (data.floats(), 1.0) if data.offset else (data.levels.float(), data.step)
        stride, pad, dilate, groups = self.geometry
        sums = torch.convolution(values, self._floats, None, stride, pad, dilate, False, [0] * len(pad), groups)
        across = -1, *[1] * len(pad)
        sums.mul_((self.steps * step).view(across))
        return sums if bias is None else sums.add_(bias.view(across))

    def _float_kernel(self, data: Operand, bias: Tensor | None) -> Kernel:
        return Filters.kernel(self, data, bias, Result())  # a subclass's would take too long to make for one call

    def result_shape(self, data: Tensor) -> Shape:
        """Find the shape of the result, for data that it ``takes``."""
        spans = zip(data.shape[2:], self.levels.shape[2:], *self.geometry[:3])
        return len(data), len(self.levels), *[(n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, s, p, d in spans]

    def kernel(self, data: Operand, bias: Tensor | None, result: Result, addend: Operand | None = None) -> Kernel:
        """Make a kernel for data like this, which it ``takes``, and any ``addend`` of a 2-D result's shape."""
        if data.zero not in self._packed:
            packing = self.levels, self.steps, 1.0, data.zero, *self.geometry, list(data.levels.shape)
            self._packed[data.zero] = torch.ops.onednn.qconv_prepack(*packing)
        factors, (dtype, step, limits) = (
            (data.step, data.zero, self._packed[data.zero], self.steps, self._zeros),
            result,
        )
        clips = dtype in NARROW and limits != (torch.iinfo(dtype).min, torch.iinfo(dtype).max)
        alone, summing = torch.ops.onednn.qconv_pointwise.default, torch.ops.onednn.qconv2d_pointwise.binary
        ending: tuple[object, ...] = step, 0, dtype
        if addend is not None:
            ending = step, _SIGN_BIT * dtype.is_signed, torch.uint8, addend.step, addend.zero, "sum", 1.0
        rest = bias, *self.geometry, *ending, "none", (), ""

        def run(levels: Tensor, other: Tensor | None = None, reuse: bool = False) -> Tensor:
            if other is None:
                total = alone(unsigned(levels), *factors, *rest)
            else:
                total = unsigned(other)
                total = total.clone() if total is other and not reuse else total
                summing(unsigned(levels), *factors, total, *rest)
                total = total.bitwise_xor_(_SIGN_BIT).view(dtype) if dtype.is_signed else total
            return total.clamp_(*limits) if clips else total

        return run


def _are_right(pattern: Sequence[int]) -> bool:
    """Try the kernels on large data, with weights that repeat a pattern along the channels."""
    generator = torch.Generator().manual_seed(0)
    data = torch.randint(200, 256, (1, 32, 3, 3), generator=generator, dtype=torch.uint8)
    addend = torch.randint(-128, 128, (1, 16, 3, 3), generator=generator, dtype=torch.int8)
    for size, levels in itertools.product((1, 3), (data, (data - _SIGN_BIT).to(torch.int8))):
        weight = torch.tensor(pattern, dtype=torch.int8).view(1, -1, 1, 1).repeat(16, 32 // len(pattern), size, size)
        filters = Filters(weight, torch.ones(16), Geometry((1, 1), (size // 2,) * 2, (1, 1)))
        sums, operand = torch.conv2d(levels.float(), weight.float(), padding=size // 2), Operand(levels, 1.0)
        step = float(sums.abs().max()) / 60
        total = filters.kernel(operand, None, Result(torch.int8, step, (-128, 127)), Operand(addend, step / 2))(
            levels, addend
        )
        found = filters.kernel(operand, None, Result())(levels)
        if not torch.equal(found, sums) or (total - sums / step - addend / 2).abs().max() > 0.51:
            return False
    return True


@cache
def pair_limit() -> int | None:
    """Find by trial how large a sum two neighbouring weights may have here. None if the kernels do not work."""
    try:
        return _ANY_PAIR if _are_right([127]) else SAFE_PAIR if _are_right([127, 1, 1, 127]) else None
    except (AttributeError, RuntimeError, TypeError):
        return None


def _largest_pairs(weight: Tensor) -> Tensor:
    """For each filter, the largest sum of two weights that meet. Of an odd number of channels, any two may."""
    pairs = weight * 2 if weight.shape[1] % 2 else weight[:, ::2] + weight[:, 1::2]
    return pairs.abs_().flatten(1).amax(1)


def largest_fours(weight: Tensor) -> Tensor:
    """For each filter, the largest sum of weights of one sign among two neighbours and the two 4 channels on."""
    fours = weight.unflatten(1, (-1, 2, 2, 2))
    sums = [(side.select(2, 0) + side.select(2, 1)).sum(3) for side in (fours.clamp(min=0), -fours.clamp(max=0))]
    return torch.maximum(*sums).flatten(1).amax(1)


def rounded_filters(weight: Tensor, geometry: Geometry) -> Filters:
    """Round float weights, each filter over its own range, as finely as the kernels here can take."""
    steps = weight.abs().flatten(1).amax(1) / 127
    if weight.is_cpu and pair_limit() == SAFE_PAIR:
        steps = steps.maximum(_largest_pairs(weight) / (SAFE_PAIR - 1))  # rounding may add one
        if weight.ndim == 4 and geometry.groups == 1 and weight.shape[1] % 8 == 0 and weight.shape[1] > 8:
            steps = steps.maximum(largest_fours(weight) / (SAFE_PAIR - 2))  # which native code adds in 16 bits
    levels = (weight / steps.view(-1, *[1] * (weight.ndim - 1))).nan_to_num_(0).round_()
    return Filters(levels.to(torch.int8), steps, geometry)


def as_filters(matrix: Tensor) -> tuple[Tensor, Geometry]:
    """Describe a dense layer as a convolution, of an image that has a pixel for each row."""
    return matrix[:, :, None, None], _POINTWISE


@dataclass
class Layer:
    """A convolution or a dense layer on quantized data, with what follows it.

    That is an addend and ``limits``, which the kernels take in, or any ``epilogue`` of floats. The result is float32,
    or else has 8 bits over a range from zero that ends at ``high``.
    """

    filters: Filters
    bias: Tensor | None
    flatten: bool | None = None  # of a dense layer
    is_exact: bool = False  # it rounds the bias to a step of the sums, and avoids -128, as separate operators would
    dtype: torch.dtype = torch.float32
    high: float = 0.0
    limits: tuple[float, float] = (-math.inf, math.inf)
    epilogue: Callable[[Tensor, Tensor | None], Tensor] | None = None
    _latest: tuple[object, Kernel | None] = field(default=(None, None), init=False)

    @cached_property
    def _range(self) -> tuple[Tensor, Tensor]:
        high = self.filters.steps.new_full((1,), self.high)
        return -high if self.dtype.is_signed else torch.zeros_like(high), high

    def _as_image(self, levels: Tensor) -> Tensor:
        if self.flatten is None:
            return levels
        rows = levels[..., None].flatten(1) if self.flatten else levels[None].flatten(0, -2)
        return rows[None, None].permute(0, 3, 1, 2)

    def _like(self, levels: Tensor, image: Tensor) -> Tensor:
        if self.flatten is None:
            return image
        return image[0, :, 0].t().reshape(*levels.shape[: 1 if self.flatten else -1], image.shape[1])

    def _bias_for(self, data: Operand) -> Tensor | None:
        if self.bias is None or not self.is_exact:
            return self.bias
        steps = self.filters.steps * data.step
        in_steps = (self.bias / steps).round_().mul_(steps)
        return in_steps.where(in_steps.isfinite(), self.bias)  # zeros, as data or as weights, have no step

    def floats(self, data: Operand) -> Tensor:
        """The layer alone, in float32."""
        image = data._replace(levels=self._as_image(data.levels))
        return self._like(data.levels, self.filters.floats(image, self._bias_for(data)))

    def _kernel(self, data: Operand, addend: Operand | None = None) -> Kernel | None:
        """Make a function of levels like these that does it all, if the kernels can."""
        image, filters, dtype = data._replace(levels=self._as_image(data.levels)), self.filters, self.dtype
        if self.epilogue is not None or not filters.takes(image):
            return None
        if dtype not in NARROW:
            is_bare = addend is None and not any(map(math.isfinite, self.limits))
            return filters.kernel(image, self._bias_for(data), Result()) if is_bare else None
        if addend is not None:
            is_image = addend.suits_kernels and addend.levels.ndim == 4 and self.flatten is None
            if not is_image or addend.levels.shape != filters.result_shape(image.levels):
                return None
        ends, step = torch.iinfo(dtype), self.high / _top(dtype) or 1.0
        lowest = max(ends.min, -ends.max) if self.is_exact else ends.min
        least, most = (round(min(max(limit / step, lowest), ends.max)) for limit in self.limits)
        return filters.kernel(image, self._bias_for(data), Result(dtype, step, (least, most)), addend)

    def __call__(
        self, data: Sequence[Tensor], addend: Sequence[Tensor] = (), reuse: bool = False
    ) -> Tensor | Quantized:
        """Run on integers with their range. With ``reuse``, the addend may be written over."""
        levels, operands = data[0], (data, addend) if addend else (data,)
        key = [(x.shape, x.dtype, low.item(), high.item()) for x, low, high in operands]
        seen, kernel = self._latest
        if key != seen:
            self._latest = key, (kernel := self._kernel(*[Operand.of(*operand) for operand in operands]))
        if kernel is not None and addend:
            return kernel(levels, addend[0], reuse), *self._range
        if kernel is not None:
            values = self._like(levels, kernel(self._as_image(levels)))
            if self.dtype in NARROW:
                return values, *self._range
            # A graph's result that is a view is compared with every weight, which takes longer than a small copy.
            return values.clone() if self.flatten is not None and values.numel() <= _SMALL else values
        values, other = self.floats(Operand.of(*data)), Operand.of(*addend).floats() if addend else None
        if self.epilogue is not None:
            values = self.epilogue(values, other)
        else:
            values = values if other is None else values + other
            values = values.clamp_(*self.limits) if any(map(math.isfinite, self.limits)) else values
        return rounded(values, self.dtype, *self._range) if self.dtype in NARROW else values
