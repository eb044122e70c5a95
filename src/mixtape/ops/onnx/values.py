"""The values that a translation works on: tensors, on which it computes at once, or parts of a graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.registry import find
from mixtape.graph.ir import Entry, Node


class Deferred(Exception):
    """The translation cannot go on before the model runs."""


class Refused(NotImplementedError):
    """A node cannot be imported. The message says which part."""


class Maker:
    """What a translation's values share. This one computes everything at once, on ``device``."""

    is_running = True

    def __init__(self, device: torch.device) -> None:
        self.device = device

    def constant(self, numbers: object, dtype: torch.dtype | None = None) -> Value:
        """Make a value of a tensor, or of Python's numbers."""
        tensor = torch.as_tensor(numbers, dtype=dtype, device=self.device)
        return Value(self, tensor.dtype, tuple(tensor.shape), tensor)

    def entry(self, value: Value) -> Entry:
        """Return what stands for a value in the graph."""
        raise NotImplementedError


def _infix(on_floats: str, on_others: str, on_number: str) -> Callable[[Value, Value | float], Value]:
    def method(self: Value, other: Value | float) -> Value:
        if isinstance(other, Value):
            return call(on_floats if self.is_float else on_others, self, other)
        return call(on_number, self, scalar=other) if self.is_float else method(self, self.like(other))

    return method


@dataclass(eq=False)
class Value:
    """A tensor, a part of the graph, or both. A ``learned`` tensor stays a parameter, and is never folded."""

    maker: Maker
    dtype: torch.dtype
    shape: Shape | None
    tensor: Tensor | None = None
    entry: Entry | None = None
    learned: bool = False
    name: str = ""

    __add__ = _infix("broadcast_add", "_npi_add", "_plus_scalar")
    __sub__ = _infix("broadcast_sub", "_npi_subtract", "_minus_scalar")
    __mul__ = _infix("broadcast_mul", "_npi_multiply", "_mul_scalar")
    __truediv__ = _infix("broadcast_div", "broadcast_div", "_div_scalar")
    __pow__ = _infix("broadcast_power", "_npi_power", "_power_scalar")
    maximum = _infix("broadcast_maximum", "_npi_maximum", "_maximum_scalar")
    minimum = _infix("broadcast_minimum", "_npi_minimum", "_minimum_scalar")

    @property
    def is_float(self) -> bool:
        return self.dtype.is_floating_point

    @property
    def is_fixed(self) -> bool:
        return self.tensor is not None and not self.learned

    @property
    def data(self) -> Tensor:
        """The tensor, to go on with PyTorch's kernels."""
        if self.tensor is None or self.learned:
            raise Deferred
        return self.tensor

    @property
    def ndim(self) -> int:
        if self.shape is None:
            raise Deferred
        return len(self.shape)

    def axis(self, axis: int, more: int = 0) -> int:
        """Count an axis from the front, once the value has ``more`` of them."""
        if not -self.ndim - more <= axis < self.ndim + more:
            raise IndexError(f"axis {axis} is out of range for {self.ndim + more} dimensions")
        return axis % (self.ndim + more)

    def size(self, axis: int) -> int:
        if self.shape is None or self.shape[axis] < 0:
            raise Deferred
        return self.shape[axis]

    def sizes(self, start: int = 0) -> Shape:
        return tuple(self.size(axis) for axis in range(start, self.ndim))

    def like(self, numbers: object) -> Value:
        """Make a constant of this one's type."""
        return self.maker.constant(numbers, self.dtype)

    def to(self, dtype: torch.dtype) -> Value:
        return self if dtype is self.dtype else call("Cast", self, dtype=dtype)

    def widened(self) -> Value:
        """Convert 16-bit floats, in which sums and squares overflow."""
        return self.to(torch.promote_types(self.dtype, torch.float32)) if self.is_float else self

    def reshape(self, *codes: int) -> Value:
        """Reshape by MXNet's codes."""
        return call("Reshape", self, shape=codes) if codes else call("_np_reshape", self, newshape=())

    def permute(self, *order: int) -> Value:
        return self if list(order) == sorted(order) else call("transpose", self, axes=order)

    def unsqueeze(self, axis: int) -> Value:
        return call("expand_dims", self, axis=axis)

    def squeeze(self, *axes: int) -> Value:
        """MXNet's first ``squeeze`` always leaves a dimension."""
        keeps_one = self.shape is not None and len(self.shape) > len(axes)
        return call("squeeze" if keeps_one else "_np_squeeze", self, axis=axes) if axes else self

    def cut(self, axis: int, begin: int | None, end: int | None) -> Value:
        """Slice one axis, counted from the front, as Python does."""
        return call("slice", self, begin=(*[None] * axis, begin), end=(*[None] * axis, end))


def calls(name: str, *given: Value | None, **settings: Any) -> list[Value]:
    """Apply one of our operators, at once if that can be. None stands for an input that is absent."""
    op, inputs = find(name), [x for x in given if x is not None]
    maker, attrs = inputs[0].maker, op.parse(settings)
    if maker.is_running or (all(x.is_fixed for x in inputs) and op.is_pure(attrs)):
        attrs |= {"device": maker.device} if op.takes_device else {}
        results = op.dense(*op.arrange([x.data for x in inputs], attrs), **attrs)
        return [maker.constant(x) for x in ([results] if isinstance(results, Tensor) else results)]
    node = Node(op, "", [maker.entry(x) for x in inputs], attrs)
    unknown = [None] * len(node.outputs)
    types: Sequence[torch.dtype | None] = [*op.infer_types([x.dtype for x in inputs], unknown, attrs)[1], *unknown]
    shapes = [*op.infer_shapes([x.shape for x in inputs], unknown, attrs)[1], *unknown]
    described = zip(node.outputs, types, shapes)
    return [Value(maker, dtype or inputs[0].dtype, shape, entry=entry) for entry, dtype, shape in described]


def call(name: str, *inputs: Value | None, **settings: Any) -> Value:
    """Apply an operator with one result."""
    return calls(name, *inputs, **settings)[0]


def join(parts: Sequence[Value], axis: int) -> Value:
    """Concatenate."""
    return call("Concat", *parts, dim=axis) if len(parts) > 1 else parts[0]
