"""The values that a translation works on: tensors, on which it computes at once, or symbols, to which it adds nodes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from math import prod
from typing import TypeVar

import torch
from torch import Tensor

import mixtape.ops  # noqa: F401  (fills the registry)
from mixtape.core.attributes import Shape
from mixtape.core.registry import OPERATORS, AnyOperator, Values
from mixtape.core.rules import ValueType
from mixtape.graph.infer import result_types
from mixtape.graph.ir import Entry, Node, variable
from mixtape.ops.operands import normalize_axis


class NoTranslation(Exception):
    """The engine's operators cannot express what the message names, so the whole operator becomes one node."""


class UnknownType(Exception):
    """Not even the shapes of an operator's results follow from what is known of its inputs."""


class Builder:
    """Makes a graph's nodes, under the current ``name``. A tensor that meets a symbol becomes one of ``constants``."""

    def __init__(self) -> None:
        self.name = ""
        self.trains = False  # whether it is for the CPU, and weights that change from run to run
        self.constants: dict[Tensor, Symbol] = {}

    def input(self, name: str, dtype: torch.dtype, shape: Sequence[int], free: Collection[int] = ()) -> Symbol:
        """Make an input, whose axes ``free`` may have any size."""
        entry, fixed = variable(name), tuple(-1 if axis in free else size for axis, size in enumerate(shape))
        entry.node.types = [ValueType(dtype, fixed, tuple(shape))]
        return Symbol(self, entry)

    def symbol(self, x: Value, name: str = "") -> Symbol:
        """Return the symbol that stands for a value."""
        if isinstance(x, Tensor) and x not in self.constants:
            self.constants[x] = self.input(name or f"{self.name}/constant", x.dtype, x.shape)
        return self.constants[x] if isinstance(x, Tensor) else x

    def node(self, op: AnyOperator, inputs: Sequence[Value], attrs: Values) -> list[Symbol]:
        """Add a call. It raises if the call would."""
        node = Node(op, self.name, [self.symbol(x).entry for x in inputs], attrs)
        node.types = result_types(node, [entry.type for entry in node.inputs])
        return [Symbol(self, entry) for entry in node.outputs]


def _infix(on_values: str, on_number: str, reflected: bool = False) -> Callable[[Symbol, Value | float], Value]:
    def method(self: Symbol, other: Value | float) -> Value:
        if not self.is_floating_point() or getattr(other, "dtype", self.dtype) is not self.dtype:
            raise NoTranslation("integers or mixed types")  # which PyTorch promotes by rules of its own
        if isinstance(other, Tensor | Symbol):
            return call(on_values, *([other, self] if reflected else [self, other]))
        return call(on_number, self, scalar=other)

    return method


class Symbol:
    """A value in a graph, with those of a tensor's methods that translations use. None of them fixes a size."""

    def __init__(self, builder: Builder, entry: Entry) -> None:
        if entry.type is None:
            raise UnknownType
        self.builder, self.entry = builder, entry
        self.dtype, self.fixed, self.shape = entry.type  # ``shape`` is an example's, for checks
        self.ndim = len(self.shape)
        self.example: Tensor | None = None  # its value in that example, if that follows from shapes alone

    __add__, __radd__ = _infix("broadcast_add", "_plus_scalar"), _infix("broadcast_add", "_plus_scalar", True)
    __sub__, __rsub__ = _infix("broadcast_sub", "_minus_scalar"), _infix("broadcast_sub", "_rminus_scalar", True)
    __mul__, __rmul__ = _infix("broadcast_mul", "_mul_scalar"), _infix("broadcast_mul", "_mul_scalar", True)
    __truediv__, __pow__ = _infix("broadcast_div", "_div_scalar"), _infix("_npi_power", "_npi_power_scalar")
    __rtruediv__ = _infix("broadcast_div", "_rdiv_scalar", True)

    def __neg__(self) -> Value:
        return call("negative", self)

    def __len__(self) -> int:
        return self.shape[0]

    def numel(self) -> int:
        return prod(self.shape)

    def is_floating_point(self) -> bool:
        return self.dtype.is_floating_point

    def new_ones(self, size: int) -> Tensor:
        return torch.ones(size, dtype=self.dtype)

    def to(self, dtype: torch.dtype) -> Value:
        return self if dtype is self.dtype else call("Cast", self, dtype=dtype)

    def reshape(self, shape: Sequence[int]) -> Value:
        return call("_np_reshape", self, newshape=tuple(shape)) if 0 in shape else self._by_codes(0, *shape)

    def reshape_as(self, other: Value) -> Value:
        return call("reshape_like", self, other)

    def _by_codes(self, kept: int, *codes: int) -> Value:
        return call("Reshape", self, shape=(0,) * kept + codes)

    def flatten(self, start: int = 0, end: int = -1) -> Value:
        if not self.ndim:
            return self.reshape((1,))
        start, end = normalize_axis(start, self.ndim), normalize_axis(end, self.ndim)
        if start == 1 < end == self.ndim - 1:
            return call("Flatten", self)
        return self if start == end else self._by_codes(start, -3, -2).flatten(start, end - 1)

    def unflatten(self, axis: int, sizes: Shape) -> Value:
        return self._by_codes(normalize_axis(axis, self.ndim), -4, *sizes, -2)

    def unsqueeze(self, axis: int) -> Value:
        return call("expand_dims", self, axis=axis)

    def squeeze(self, axes: int | Shape) -> Value:
        return self if axes == () else call("_np_squeeze", self, axis=axes)

    def permute(self, axes: Sequence[int]) -> Value:
        return self if list(axes) == list(range(self.ndim)) else call("transpose", self, axes=tuple(axes))

    def movedim(self, source: int, target: int) -> Value:
        axes = list(range(self.ndim))
        axes.insert(normalize_axis(target, self.ndim), axes.pop(source))
        return self.permute(axes)


Value = Tensor | Symbol
V = TypeVar("V", Tensor, Value)  # for what gives tensors if it gets only tensors


def calls(op: str | AnyOperator, *inputs: Value | None, **attrs: object) -> Sequence[Value]:
    """Apply one of the engine's operators, and return its results. None stands for a last input that is absent."""
    op = OPERATORS[op] if isinstance(op, str) else op
    for x in inputs:
        if type(x) is Symbol:
            return x.builder.node(op, [x for x in inputs if x is not None], attrs)
    results = op.dense(*inputs, **attrs)
    return (results,) if isinstance(results, Tensor) else results


def call(op: str | AnyOperator, *inputs: V | None, **attrs: object) -> V:
    """Apply an operator with one result."""
    return calls(op, *inputs, **attrs)[0]  # type: ignore[return-value]


def concrete(x: Value, why: str = "") -> Tensor:
    """Go on with PyTorch's kernels, for a case that ``why`` names."""
    if isinstance(x, Symbol):
        raise NoTranslation(why)
    return x


def known(x: Value) -> Tensor:
    """Read an input whose values decide the results' shapes. This comes before any ``concrete``."""
    if isinstance(x, Symbol):
        raise UnknownType("settings that are computed from the input")
    return x


def fixed_shape(x: Value) -> Sequence[int]:
    """Give the shape, with -1 for each size that may vary."""
    return x.fixed if isinstance(x, Symbol) else x.shape


def sizes_of(places: Sequence[tuple[Value, int]]) -> Value:
    """Make a vector of int64 with the size of each value's axis."""
    sizes = [fixed_shape(x)[axis] for x, axis in places]
    if -1 not in sizes:
        return torch.tensor(sizes, dtype=torch.int64)
    parts = [call("slice", call("shape_array", x), begin=(axis,), end=(axis + 1 or None,)) for x, axis in places]
    vector = call("Concat", *parts, dim=0)
    if isinstance(vector, Symbol):
        vector.example = torch.tensor([x.shape[axis] for x, axis in places])
    return vector
