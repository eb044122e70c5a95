"""The vocabulary of shape, type and canonical rules, and the rules that many operators share.

A rule gets what is known of a node's inputs and outputs, and returns what it can conclude about both.
None is an unknown shape or type, and -1 an unknown dimension. Either list that it returns may stop short.
Inference merges the conclusions with what it knew, reports conflicts, and repeats until nothing changes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, TypeGuard

import torch

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.mode import mode

Shapes = Sequence[Shape | None]
Types = Sequence[torch.dtype | None]
Inferred = tuple[Shapes, Shapes]
ShapeRule = Callable[[Shapes, Shapes, Attrs], Inferred]
TypeRule = Callable[[Types, Types, Attrs], tuple[Types, Types]]


class ValueType(NamedTuple):
    """A dense value's type. ``shape`` holds on every call, with -1 for what may vary; ``example`` is one call's."""

    dtype: torch.dtype
    shape: Shape
    example: Shape

    @classmethod
    def of(cls, dtype: torch.dtype, example: Shape, fixed: Shape | None) -> "ValueType":
        """Take as certain those of an example's sizes that ``fixed`` has too."""
        return cls(dtype, tuple(n if n == m else -1 for n, m in zip(example, fixed or [-1] * len(example))), example)


# Given a call's attributes and its inputs' types, names an operator and attributes that give the same, or declines.
Spelling = tuple[str, Mapping[str, object]]
CanonicalRule = Callable[[Attrs, Sequence[ValueType]], Spelling | None]


def is_known(shape: Shape | None) -> TypeGuard[Shape]:
    """Tell whether every dimension is known."""
    return shape is not None and -1 not in shape


def merge(first: Shape | None, second: Shape | None) -> Shape | None:
    """Combine two descriptions of one shape."""
    if first is None or second is None or first == second:
        return second if first is None else first
    if len(first) != len(second) or any(a != b and a >= 0 and b >= 0 for a, b in zip(first, second)):
        raise ValueError(f"shapes {tuple(first)} and {tuple(second)} do not match")
    return tuple(map(max, first, second))


def forward(rule: Callable[..., Shape | list[Shape] | None]) -> ShapeRule:
    """Once every input has a rank, ``rule(attrs, *shapes)`` gives the outputs' shape, or a list."""

    def infer(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
        found = None if None in inputs else rule(attrs, *inputs)
        return [], [] if found is None else found if isinstance(found, list) else [found] * len(outputs)

    return infer


def from_data(rule: Callable[[Attrs, Shape, Shapes, Shapes], Inferred]) -> ShapeRule:
    """Once the first input has a rank, ``rule(attrs, its shape, further inputs, outputs)`` concludes."""
    return lambda ins, outs, attrs: ([], []) if ins[0] is None else rule(attrs, ins[0], ins[1:], outs)


def like_data(rule: Callable[[Attrs, Shape, Shapes], Inferred]) -> ShapeRule:
    """The first input and output have one shape. ``rule(attrs, that, further inputs)`` gives the further ones'."""

    def infer(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> Inferred:
        data = merge(inputs[0], outputs[0])
        further, results = ([], []) if data is None else rule(attrs, data, inputs[1:])
        return [data, *further][: len(inputs)], [data, *results][: len(outputs)]

    return infer


def same_shape(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """All inputs and outputs have one shape."""
    shape = reduce(merge, (*inputs, *outputs), None)
    return [shape] * len(inputs), [shape] * len(outputs)


def like_first(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """The first output has the first input's shape."""
    return outputs[:1], inputs[:1]


def broadcast(*shapes: Shape) -> Shape:
    """Find the shape to which these broadcast."""
    ndim = max(map(len, shapes), default=0)
    result = []
    for sizes in zip(*[(1,) * (ndim - len(shape)) + shape for shape in shapes]):
        wide = set(sizes) - {1, -1}
        if len(wide) > 1:
            raise ValueError(f"shapes {' and '.join(map(str, shapes))} cannot be broadcast together")
        result.append(wide.pop() if wide else min(sizes))
    return tuple(result)


broadcast_shape = forward(lambda attrs, *shapes: broadcast(*shapes))


def given_shape(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """The output has the ``shape`` attribute."""
    return [], [attrs.shape]


def open_shape(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    """The output has the ``shape`` attribute, whose unknown dimensions a graph fills in from the consumers."""
    if mode.np_shape:
        return [], [attrs.shape]
    return [], [tuple(size or -1 for size in attrs.shape) or None]


def first_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """The default: outputs have the ``dtype`` attribute's type, or else the first input's, as do unknown inputs."""
    asked = vars(attrs).get("dtype")
    hints = (*inputs, *(outputs if asked is None else ()))
    shared = next((dtype for dtype in hints if dtype is not None), None)
    return [dtype or shared for dtype in inputs], [asked or shared] * len(outputs)


def one_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """Like ``first_type``, for an operator that refuses inputs of several types."""
    inputs, outputs = first_type(inputs, outputs, attrs)
    return [inputs[0]] * len(inputs), outputs


def fixed_type(*dtypes: torch.dtype) -> TypeRule:
    """The outputs have these types, whatever the inputs have."""
    return lambda inputs, outputs, attrs: ([], dtypes[: len(outputs)])


@dataclass
class Promoting:
    """The type rule of an operator on mixed types. ``rule(attrs, *types)`` gives the outputs' type, or a list."""

    rule: Callable[..., torch.dtype | list[torch.dtype]]

    def __call__(self, inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
        guess = next((dtype for dtype in inputs if dtype and dtype.is_floating_point), None)
        inputs = [dtype or guess for dtype in inputs]
        if None in inputs:
            return [], []
        result = self.rule(attrs, *inputs)
        return inputs, result if isinstance(result, list) else [result] * len(outputs)


def on_floats(name: str | Callable[[Attrs], str | None] | None, *kept: str) -> CanonicalRule:
    """On inputs of one floating type, the operator is ``name`` with the attributes ``kept``."""

    def rule(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
        target = name(attrs) if callable(name) else name
        if target is None or not all(x.dtype is inputs[0].dtype and x.dtype.is_floating_point for x in inputs):
            return None
        return target, {key: getattr(attrs, key) for key in kept}

    return rule
