"""The values and steps of an ONNX graph in the making, with the vocabulary that translators write in."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.dtypes import constant
from mixtape.core.rules import ValueType
from mixtape.export.translation import Unsupported

Known = ValueType | torch.dtype  # of a value: its element type alone, if even its rank is unknown
END = 2**63 - 1
_TESTS = {"Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "IsNaN", "IsInf"}
_POSITIONS = {"Shape", "Size", "ArgMax", "ArgMin", "NonZero", "NonMaxSuppression"}
# For an operator, the opset since which translators' use of it holds, and what spells it for earlier ones.
OLDER: dict[str, tuple[int, Callable[..., Value | None]]] = {}


class Step(NamedTuple):
    """An ONNX node."""

    kind: str
    inputs: list[str]
    outputs: list[str]
    attrs: dict[str, object]


@dataclass
class Body:
    """An ONNX graph."""

    inputs: list[Value] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    outputs: list[Value] = field(default_factory=list)


def _infix(kind: str, reflected: bool = False) -> Callable[[Value, Value | float], Value]:
    return lambda self, other: op(kind, other, self) if reflected else op(kind, self, other)


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor in the graph. Shapes are known for a translator's inputs, and not for what it computes from them."""

    builder: Builder
    name: str
    type: Known
    tensor: Tensor | None = None  # if it is a constant

    __add__, __radd__ = _infix("Add"), _infix("Add", True)
    __sub__, __rsub__ = _infix("Sub"), _infix("Sub", True)
    __mul__, __rmul__ = _infix("Mul"), _infix("Mul", True)
    __truediv__, __rtruediv__ = _infix("Div"), _infix("Div", True)
    __floordiv__ = _infix("Div")  # for sizes, which are integers and not negative
    __lt__, __le__ = _infix("Less"), _infix("LessOrEqual")
    __gt__, __ge__ = _infix("Greater"), _infix("GreaterOrEqual")
    __and__, __or__ = _infix("And"), _infix("Or")

    def __neg__(self) -> Value:
        return op("Neg", self)

    def __invert__(self) -> Value:
        return op("Not", self)

    @property
    def dtype(self) -> torch.dtype:
        return self.type.dtype if isinstance(self.type, ValueType) else self.type

    @property
    def shape(self) -> Shape | None:
        return self.type.shape if isinstance(self.type, ValueType) else None

    @property
    def example(self) -> Shape:
        """The shape in the example, for the rank and for sizes that weights are tied to."""
        if not isinstance(self.type, ValueType):
            raise Unsupported("an input whose number of dimensions depends on the data")
        return self.type.example

    @property
    def ndim(self) -> int:
        return len(self.example)

    def size(self, axis: int) -> Size:
        """Return a dimension: as a number if it is fixed, and otherwise as a vector of one element."""
        if self.shape is not None and self.shape[axis] >= 0:
            return self.shape[axis]
        return op("Shape", self, start=axis, end=axis + 1 or None)

    def sizes(self) -> list[Size]:
        return [self.size(axis) for axis in range(self.ndim)]

    def to(self, dtype: torch.dtype) -> Value:
        if dtype is self.dtype:
            return self
        result = op("Cast", self, to=dtype)
        return replace(result, type=self.type._replace(dtype=dtype)) if isinstance(self.type, ValueType) else result

    def reshape(self, *sizes: Size) -> Value:
        return op("Reshape", self, self.builder.vector(sizes), allowzero=int(-1 not in sizes))

    def reshape_as(self, other: Value) -> Value:
        return op("Reshape", self, op("Shape", other), allowzero=1)

    def expand(self, *sizes: Size) -> Value:
        return op("Expand", self, self.builder.vector(sizes))

    def permute(self, *order: int) -> Value:
        return self if list(order) == sorted(order) else op("Transpose", self, perm=order)

    def move(self, source: int, target: int, ndim: int) -> Value:
        """Move one axis of ``ndim``."""
        order = [axis for axis in range(ndim) if axis != source % ndim]
        order.insert(target % ndim, source % ndim)
        return self.permute(*order)

    def unsqueeze(self, *axes: int) -> Value:
        return op("Unsqueeze", self, axes) if axes else self

    def squeeze(self, *axes: int) -> Value:
        return op("Squeeze", self, axes) if axes else self

    def cut(self, axis: int, begin: Size | None, end: Size | None, step: int = 1) -> Value:
        """Slice one axis as Python does."""
        if begin is None and end is None and step == 1:
            return self
        first, last = (0, END) if step > 0 else (END, -END)
        return op("Slice", self, [first if begin is None else begin], [last if end is None else end], [axis], [step])

    def reduce(self, kind: str, axes: Sequence[int], keepdims: bool = True) -> Value:
        if not axes:
            return self
        if kind == "Sum" or self.builder.opset >= 18:
            return op(f"Reduce{kind}", self, list(axes), keepdims=int(keepdims))
        return op(f"Reduce{kind}", self, axes=list(axes), keepdims=int(keepdims))


Size = int | Value
Operand = Value | float | Sequence[Size] | None


class Builder:
    """Collects the steps of an opset, under names that are distinct in the whole model."""

    def __init__(self, opset: int) -> None:
        self.opset = opset
        self.needs: dict[str, int] = {}  # the later opsets that some settings call for
        self.uses: dict[tuple[str, tuple[torch.dtype | None, ...]], str] = {}  # where each operator first gets types
        self.body = Body()
        self.constants: dict[str, Tensor] = {}  # those that a step reads
        self.stem = ""
        self._names: dict[str, int] = {"": 0}
        self._small: dict[str, Value] = {}

    @property
    def kinds(self) -> set[str]:
        """The operators of the steps in every body."""
        return {kind for kind, _ in self.uses}

    def require(self, opset: int, what: str) -> None:
        self.needs.setdefault(f"{what} (at {self.stem})", opset)

    def fresh(self, wish: str) -> str:
        name = wish
        while name in self._names:
            self._names[wish] += 1
            name = f"{wish}_{self._names[wish]}"
        self._names[name] = 0
        return name

    def value(self, wish: str, known: Known) -> Value:
        return Value(self, self.fresh(wish), known)

    def constant(self, tensor: Tensor, wish: str = "") -> Value:
        shape = tuple(tensor.shape)
        return Value(self, self.fresh(wish or f"{self.stem}/constant"), ValueType(tensor.dtype, shape, shape), tensor)

    def number(self, number: float | list[int], dtype: torch.dtype) -> Value:
        key = f"{number!r} {dtype}"
        if key not in self._small:
            tensor = torch.tensor(number, dtype=dtype) if isinstance(number, list) else constant(number, dtype)
            self._small[key] = self.constant(tensor, "constant")
        return self._small[key]

    def vector(self, sizes: Sequence[Size]) -> Value:
        """Join sizes into a vector of int64."""
        if not any(isinstance(size, Value) for size in sizes):
            return self.number([size for size in sizes if not isinstance(size, Value)], torch.int64)
        parts = [size if isinstance(size, Value) else self.vector([size]) for size in sizes]
        return op("Concat", *parts, axis=0) if len(parts) > 1 else parts[0]

    def full(self, sizes: Sequence[Size], number: float, dtype: torch.dtype) -> Value:
        return self.number(number, dtype).expand(*sizes)

    def count(self, size: Size) -> Value:
        """0, 1, ... up to ``size``."""
        return op("Range", 0, self.vector([size]).squeeze(0), 1)

    def emit(self, kind: str, inputs: Sequence[Value | None], outputs: Sequence[Value], **attrs: object) -> list[Value]:
        self.constants |= {x.name: x.tensor for x in inputs if x is not None and x.tensor is not None}
        attrs = {name: value for name, value in attrs.items() if value is not None}
        self.uses.setdefault((kind, tuple(x.dtype if x else None for x in inputs)), self.stem)
        self.body.steps.append(Step(kind, [x.name if x else "" for x in inputs], [x.name for x in outputs], attrs))
        return list(outputs)

    def many(self, kind: str, inputs: Sequence[Operand], types: Sequence[torch.dtype], **attrs: object) -> list[Value]:
        """Add a step. A list among its inputs holds sizes, and a number takes the type of the first value."""
        dtype = next(x.dtype for x in inputs if isinstance(x, Value))
        joined = [self.vector(x) if isinstance(x, Sequence) else x for x in inputs]
        values = [self.number(x, dtype) if isinstance(x, int | float) else x for x in joined]
        return self.emit(kind, values, [self.value(f"{self.stem}/{kind}", each) for each in types], **attrs)

    def nested(self, types: Sequence[Known], write: Callable[..., Sequence[Value]]) -> Body:
        """Make the body of a loop or a branch, in which all earlier values can be read."""
        outer, stem = self.body, self.stem
        body = self.body = Body([self.value(f"{stem}/input", known) for known in types])
        try:
            body.outputs = [replace(op("Identity", x), type=x.type) for x in write(*body.inputs)]
        finally:
            self.body, self.stem = outer, stem
        return body


def op(kind: str, *inputs: Operand, **attrs: object) -> Value:
    """Add a step with one output."""
    first = next(x for x in inputs if isinstance(x, Value))
    since, respell = OLDER.get(kind, (0, None))
    if respell and first.builder.opset < since and (result := respell(*inputs, **attrs)):
        return result
    dtype = torch.bool if kind in _TESTS else torch.int64 if kind in _POSITIONS else first.dtype
    return first.builder.many(kind, inputs, [to if isinstance(to := attrs.get("to"), torch.dtype) else dtype], **attrs)[
        0
    ]


def where(condition: Value, x: Value | float, y: Value | float) -> Value:
    """Choose between two values, of which one may be a number."""
    builder, dtype = condition.builder, next(each.dtype for each in (x, y) if isinstance(each, Value))
    left, right = (each if isinstance(each, Value) else builder.number(each, dtype) for each in (x, y))
    if dtype is torch.bool:  # which ONNX Runtime's Where does not take
        return (condition & left) | (~condition & right)
    return builder.many("Where", [condition, left, right], [dtype])[0]


def product(sizes: Sequence[Size]) -> Size:
    """Multiply sizes."""
    fixed: Size = math.prod(size for size in sizes if isinstance(size, int))
    varying = [size for size in sizes if isinstance(size, Value)]
    return reduce(lambda total, size: size if total == 1 else size * total, varying, fixed)
