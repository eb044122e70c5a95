"""What translators write in the newest operators, spelled for an opset from before those."""

import math
from collections.abc import Callable

import torch

from mixtape.export.onnx.builder import OLDER, Operand, Value, op, where

Spelling = Callable[..., Value | None]


def _before(opset: int, *kinds: str) -> Callable[[Spelling], Spelling]:
    """Register a function of a step's inputs and attributes. It returns None if the step can stay as it is."""

    def register(function: Spelling) -> Spelling:
        OLDER.update(dict.fromkeys(kinds, (opset, function)))
        return function

    return register


@_before(14, "Reshape")
def _reshape(x: Value, sizes: Operand, allowzero: int | None = None) -> Value | None:
    """A computed size of 0 then copies the input's, which matters only to an empty array."""
    if allowzero and isinstance(sizes, Value) and sizes.tensor is not None and not sizes.tensor.all():
        x.builder.require(14, "a reshape to an empty array")
    return None if allowzero is None else op("Reshape", x, sizes)


@_before(14, "Trilu")
def _triangle(x: Value, k: Value, upper: int) -> Value:
    rows, columns = (x.builder.count(op("Shape", x, start=axis, end=axis + 1 or None)) for axis in (-2, -1))
    distance = columns - rows.unsqueeze(1)
    return where(distance >= k if upper else distance <= k, x, 0)


@_before(15, "Shape")
def _shape(x: Value, start: int | None = None, end: int | None = None) -> Value | None:
    return None if start is None and end is None else op("Shape", x).cut(0, start, end)


@_before(16, "RoiAlign")
def _roi_align(*inputs: Value, coordinate_transformation_mode: str = "", **attrs: object) -> Value | None:
    if coordinate_transformation_mode == "half_pixel":
        inputs[0].builder.require(16, "RoiAlign with aligned pixels")
    return op("RoiAlign", *inputs, **attrs) if coordinate_transformation_mode else None


@_before(17, "LayerNormalization")
def _layer_norm(x: Value, gamma: Value, beta: Value, epsilon: float) -> Value:
    """In the steps that runtimes recognize and fuse."""
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    centred = wide - wide.reduce("Mean", [-1])
    return (centred / op("Sqrt", op("Pow", centred, 2).reduce("Mean", [-1]) + epsilon)).to(x.dtype) * gamma + beta


@_before(18, "Mish")
def _mish(x: Value) -> Value:
    return x * op("Tanh", op("Softplus", x))


@_before(19, "Pad")
def _pad(x: Value, *settings: object, mode: str = "constant") -> None:
    if mode == "wrap":
        x.builder.require(19, "Pad with mode='wrap'")


@_before(20, "Gelu")
def _gelu(x: Value, approximate: str) -> Value:
    if approximate == "tanh":
        return x * 0.5 * (op("Tanh", (x + x * x * x * 0.044715) * math.sqrt(2 / math.pi)) + 1)
    return x * (op("Erf", x / math.sqrt(2)) + 1) * 0.5


@_before(20, "IsInf")
def _is_infinite(x: Value, **attrs: int) -> Value | None:
    return op("IsInf", x.to(torch.float32), **attrs) if x.dtype.itemsize < 4 else None
