"""Softmax and its relatives."""

import math
from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Types, first_type, like_data, like_first
from mixtape.ops.operands import normalize_axis, resized


def _scaled(data: Tensor, temperature: float | None, dtype: torch.dtype | None = None) -> Tensor:
    if dtype is not None:
        data = data.to(torch.promote_types(data.dtype, dtype))
    return data if temperature is None or temperature == 1 else data / temperature


def _masked(function: Callable[[Tensor, int], Tensor], data: Tensor, kept: Tensor, axis: int, fill: float) -> Tensor:
    """Leave out what is not ``kept``. The lowest number stands for it, as infinity makes NaN of an empty row."""
    kept = kept.expand_as(data)
    return function(data.where(kept, torch.finfo(data.dtype).min), axis).where(kept, fill)


def _within(data: Tensor, length: Tensor, axis: int) -> Tensor:
    axis = normalize_axis(axis, data.ndim)
    rows = data.shape[:axis] + data.shape[axis + 1 :]
    if length.shape not in (rows, rows or (1,)):
        raise ValueError(f"length must have shape {tuple(rows)}, not {tuple(length.shape)}")
    kept = torch.arange(data.shape[axis], device=data.device) < length.reshape(*rows, 1).long()
    return _masked(torch.softmax, data, kept.movedim(-1, axis), axis, 0)


@like_data
def _length_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    return [resized(data, attrs.axis)] if others and len(data) > 1 else [], []


def _first_only(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    """A length or a mask has a type of its own."""
    return first_type(inputs[:1], outputs, attrs)


@operator("softmax", "_npx_softmax", shapes=_length_shapes, types=_first_only, along="axis", wide=True)
def softmax(
    data: Tensor,
    length: Tensor | None = None,
    *,
    axis: int = -1,
    temperature: float | None = None,
    dtype: torch.dtype | None = None,
    use_length: bool | None = False,
) -> Tensor:
    """``exp(x / temperature)``, scaled to sum to 1 along ``axis``. Positions from ``length`` on get 0.

    Args:
        length: For each line along ``axis``, how many positions count.

    Example:
        >>> mx.nd.softmax(mx.nd.array([[0, 0], [1000, 0]])).asnumpy().tolist()
        [[0.5, 0.5], [1.0, 0.0]]
    """
    if use_length and length is None:
        raise ValueError("use_length needs the input length")
    data = _scaled(data, temperature, dtype)
    result = data.softmax(axis) if length is None else _within(data, length, axis)
    return result if dtype is None else result.to(dtype)


@operator("log_softmax", "_npx_log_softmax", extends=softmax, shapes=like_first, along="axis", wide=True)
def log_softmax(data: Tensor, *, axis: int = -1, dtype: torch.dtype | None = None, **attrs: float) -> Tensor:
    """The logarithm of ``softmax``, computed without overflow."""
    if attrs.get("use_length"):
        raise ValueError("use_length needs the input length")
    result = _scaled(data, attrs.get("temperature"), dtype).log_softmax(axis)
    return result if dtype is None else result.to(dtype)


@operator("softmin", extends=softmax, shapes=like_first, wide=True)
def softmin(data: Tensor, **attrs: object) -> Tensor:
    """``softmax`` of ``-data``."""
    return softmax.dense(-data, **attrs)


def _define_masked(name: str, fill: float, shown: str) -> None:
    doc = f"``{name}`` over the positions where ``mask``, which broadcasts, is true. The others get {shown}."

    @operator(f"masked_{name}", f"_npx_masked_{name}", doc=doc, shapes=like_first, types=_first_only, wide=True)
    def kernel(
        data: Tensor, mask: Tensor, *, axis: int = -1, temperature: float | None = None, normalize: bool | None = True
    ) -> Tensor:
        return _masked(getattr(torch, name), _scaled(data, temperature), mask.bool(), axis, fill)


_define_masked("softmax", 0, "0")
_define_masked("log_softmax", -math.inf, "``-inf``")


@operator("SoftmaxActivation", shapes=like_first, wide=True)
def softmax_activation(data: Tensor, *, mode: Literal["instance", "channel"] = "instance") -> Tensor:
    """``softmax`` over the last axis, or over the channels at each position.

    Args:
        mode: Which of the two.
    """
    return data.softmax(1 if mode == "channel" else -1)


def _cross_entropy_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data, label = inputs
    return [label and (label[0], -1), data and data[:1]], [(1,)]


@operator("softmax_cross_entropy", shapes=_cross_entropy_shapes, wide=True)
def softmax_cross_entropy(data: Tensor, label: Tensor) -> Tensor:
    """The sum over the rows of ``-log_softmax(data)`` at each row's ``label``."""
    if data.ndim != 2 or label.shape != data.shape[:1]:
        raise ValueError("data must be a matrix, with a label for each row")
    return -data.log_softmax(1).gather(1, label.long()[:, None]).sum(0)
