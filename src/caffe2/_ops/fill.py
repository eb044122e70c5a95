"""Operators that make a tensor: constant, given or random."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from math import prod, sqrt

import numpy as np
import torch
from torch import Tensor

from caffe2._base.protos import raw
from caffe2._base.tensors import dtype_of
from caffe2._ops.registry import Given, define
from caffe2.proto.caffe2_pb2 import TensorProto
from mixtape.core import dtypes
from mixtape.core.attributes import Attrs, Scalar, Shape
from mixtape.core.registry import Kernel


@dataclass
class _Fill:
    """A fill's shape is an argument, or else comes from an input: its shape, or with ``input_as_shape`` its values."""

    device: torch.device
    generator: torch.Generator | None
    _: KW_ONLY
    shape: Shape = ()
    extra_shape: Shape = ()
    input_as_shape: bool = False

    def size(self, inputs: Sequence[Tensor]) -> Shape:
        if not inputs:
            if self.extra_shape or self.input_as_shape:
                raise ValueError("extra_shape and input_as_shape need an input")
            return self.shape
        if self.shape:
            raise ValueError("give either an input or the argument shape")
        return *(inputs[0].tolist() if self.input_as_shape else inputs[0].shape), *self.extra_shape

    def empty(self, inputs: Sequence[Tensor]) -> Tensor:
        return torch.empty(self.size(inputs), device=self.device)


Fill = Given[_Fill]


def _filler(name: str, inputs: int = 1, random: bool = False) -> Callable[[Kernel], Kernel]:
    def sized_by(attrs: Attrs) -> list[int]:
        return [0] * attrs.fill.input_as_shape + [1, 2] * (name == "UniformIntFill")

    return define(
        name,
        inputs=(0, inputs),
        shared=_Fill,
        grad="",
        random=random,
        sized_by=sized_by,
        arithmetic=name == "ConstantFill",
    )


def _is_string(dtype: int | str | None) -> bool:
    return str(dtype).upper() in ("STRING", str(TensorProto.STRING))


@_filler("ConstantFill", inputs=2)
def _constant_fill(
    *inputs: Tensor,
    value: Given[float | str | None] = None,
    dtype: int | str | None = None,
    same_type: bool = False,
    fill: Fill,
) -> Tensor | np.ndarray:
    """A second input gives the value. ``same_type`` is ours, for the zero gradient of an unused output."""
    if isinstance(value, str) or _is_string(dtype):
        return np.full(fill.size(inputs), raw(str(value or "")), object)
    kind = dtype_of(dtype) if dtype is not None else torch.int64 if isinstance(value, int) else torch.float32
    kind, value = inputs[0].dtype if same_type and inputs else kind, inputs[1].item() if inputs[1:] else value
    return torch.full(fill.size(inputs), value or 0, dtype=kind, device=fill.device)


@_filler("DiagonalFill")
def _diagonal_fill(*like: Tensor, value: Scalar = 0.0, dtype: int | str | None = None, fill: Fill) -> Tensor:
    """Put ``value`` where all indices are equal, and zeros elsewhere. In a tall matrix, the diagonal starts again."""
    kind = dtype_of(dtype) if dtype is not None else torch.int64 if isinstance(value, int) else torch.float32
    if len(shape := fill.size(like)) < 2 or (len(shape) > 2 and len(set(shape)) > 1):
        raise ValueError("the shape must be a matrix's, or else have equal sizes")
    return torch.zeros(shape, dtype=kind, device=fill.device).fill_diagonal_(value, wrap=True)


@_filler("Float16ConstantFill", inputs=0)
def _half_constant_fill(*, value: float = 0.0, fill: Fill) -> Tensor:
    return fill.empty(()).fill_(value).half()


def _define_given(name: str, default: torch.dtype) -> None:
    @_filler(name)
    def kernel(
        *like: Tensor, values: Given[Sequence[float]] = (), dtype: int | str | None = None, fill: Fill
    ) -> Tensor | np.ndarray:
        if _is_string(dtype):
            return _string_fill(*like, values=tuple(map(str, values)), fill=fill)
        tensor = dtypes.tensor_from(values, default if dtype is None else dtype_of(dtype))
        if tensor.numel() != prod(shape := fill.size(like)):
            raise ValueError(f"{tensor.numel()} values do not fill the shape {shape}")
        return tensor.reshape(shape).to(fill.device)


for _kind, _dtype in {"": "float32", "Double": "float64", "Int": "int32"}.items():
    _define_given(f"GivenTensor{_kind}Fill", dtypes.BY_NAME[_dtype])
for _kind in ("Bool", "Int16", "Int64"):
    _define_given(f"GivenTensor{_kind}Fill", dtypes.BY_NAME[_kind.lower()])


@_filler("GivenTensorStringFill")
def _string_fill(*like: Tensor, values: tuple[str, ...] = (), fill: Fill) -> np.ndarray:
    return np.array([raw(value) for value in values], object).reshape(fill.size(like))


@_filler("GivenTensorByteStringToUInt8Fill")
def _byte_fill(*like: Tensor, values: tuple[str, ...], fill: Fill) -> Tensor:
    content = np.frombuffer(b"".join(map(raw, values)), np.uint8)
    return dtypes.tensor_from(content).reshape(fill.size(like)).to(fill.device)


@_filler("RangeFill")
def _range_fill(*like: Tensor, fill: Fill) -> Tensor:
    return torch.arange(prod(fill.size(like)), dtype=torch.float32, device=fill.device).reshape(fill.size(like))


@define("Range", inputs=(1, 3), grad="", sized_by=[0, 1, 2])
def _range(*limits: Tensor) -> Tensor:
    given = [x.reshape(()) for x in limits]
    zero, one = given[0].new_zeros(()), given[0].new_ones(())
    start, stop, step = (zero, given[0], one) if len(given) == 1 else (*given, one)[:3]
    if not step:
        raise ValueError("the step cannot be zero")
    # Counted in the limits' type: float32's 0.3 is a little more than three of its 0.1, but their quotient is 3.
    count = ((stop - start) / step).ceil() if stop.is_floating_point() else -((start - stop) // step)
    return torch.arange(max(int(count), 0), dtype=stop.dtype, device=stop.device) * step + start


@_filler("UniformFill", inputs=3, random=True)
def _uniform_fill(*inputs: Tensor, min: float = 0.0, max: float = 1.0, fill: Fill) -> Tensor:
    low, high = [*map(float, inputs[1:]), *(min, max)[len(inputs[1:]) :]]
    return fill.empty(inputs).uniform_(low, high, generator=fill.generator)


@_filler("UniformIntFill", inputs=3, random=True)
def _uniform_int_fill(*inputs: Tensor, min: int = 0, max: int = 1, fill: Fill) -> Tensor:
    low, high = *map(int, inputs[1:]), *(min, max)[len(inputs[1:]) :]
    if low > high and len(inputs) == 3:  # an empty range, given by blobs, has no rows
        return fill.empty(inputs)[:0].int()
    return torch.randint(low, high + 1, fill.size(inputs), generator=fill.generator, device=fill.device).int()


@_filler("Float16UniformFill", inputs=0, random=True)
def _half_uniform_fill(*, min: float = 0.0, max: float = 1.0, fill: Fill) -> Tensor:
    return _uniform_fill(min=min, max=max, fill=fill).half()


@_filler("UniqueUniformFill", inputs=2, random=True)
def _unique_fill(*inputs: Tensor, min: int, max: int, dtype: int | str = "int32", fill: Fill) -> Tensor:
    """Draw distinct integers from ``min`` to ``max``, none of which is in a second input."""
    taken = dict.fromkeys(x for avoided in inputs[1:] for x in avoided.flatten().tolist() if min <= x <= max)
    avoided, shape = len(taken), fill.size(inputs)
    if (needed := avoided + prod(shape)) > max - min + 1:
        raise ValueError(f"there are fewer than {prod(shape)} integers to draw from")
    while len(taken) < needed:
        draws = torch.randint(min, max + 1, (needed,), generator=fill.generator, device=fill.device)
        taken |= dict.fromkeys(draws.tolist())
    return torch.tensor(list(taken)[avoided:needed], dtype=dtype_of(dtype), device=fill.device).reshape(shape)


@_filler("GaussianFill", random=True)
def _gaussian_fill(*like: Tensor, mean: float = 0.0, std: float = 1.0, fill: Fill) -> Tensor:
    return fill.empty(like).normal_(mean, std, generator=fill.generator)


@_filler("XavierFill", random=True)
def _xavier_fill(*like: Tensor, fill: Fill) -> Tensor:
    limit = sqrt(3 / max(prod(fill.size(like)[1:]), 1))
    return _uniform_fill(*like, min=-limit, max=limit, fill=fill)


@_filler("MSRAFill", random=True)
def _msra_fill(*like: Tensor, fill: Fill) -> Tensor:
    shape = fill.size(like)
    return _gaussian_fill(*like, std=sqrt(2 / max(shape[0] * prod(shape[2:]), 1)), fill=fill)
