"""Operators that make a tensor: constant, given or random."""

from collections.abc import Callable
from math import prod, sqrt

import numpy as np
import torch
from torch import Tensor

from caffe2._ops.registry import Generator, Unparsed, define
from caffe2._runtime.protos import raw
from caffe2._runtime.tensors import dtype_of
from mixtape.core import dtypes
from mixtape.core.attributes import Scalar, Shape


def size(*, shape: Shape = (), extra_shape: Shape = (), input_as_shape: bool = False) -> Callable[..., Shape]:
    """A fill's shape is an argument, or else comes from an input: its shape, or with ``input_as_shape`` its values."""

    def of(like: Tensor | None) -> Shape:
        if like is None and (extra_shape or input_as_shape):
            raise ValueError("extra_shape and input_as_shape need an input")
        if like is not None and shape:
            raise ValueError("give either an input or the argument shape")
        return shape if like is None else (*(like.tolist() if input_as_shape else like.shape), *extra_shape)

    return of


@define("ConstantFill", shared=size, grad="")
def _constant_fill(
    like: Tensor | None = None,
    given: Tensor | None = None,
    *,
    value: Scalar | None = None,
    dtype: int | str | None = None,
    same_type: bool = False,  # ours, for the zero gradient of an unused output
    size: Unparsed,
    device: torch.device,
) -> Tensor:
    kind = dtype_of(dtype) if dtype is not None else torch.int64 if isinstance(value, int) else torch.float32
    kind = like.dtype if same_type and like is not None else kind
    return torch.full(size(like), (value or 0) if given is None else given.item(), dtype=kind, device=device)


def _define_given(name: str, default: torch.dtype) -> None:
    @define(name, shared=size, grad="")
    def kernel(
        like: Tensor | None = None,
        *,
        values: Unparsed = (),
        dtype: int | str | None = None,
        size: Unparsed,
        device: torch.device,
    ) -> Tensor:
        tensor = dtypes.tensor_from(values, default if dtype is None else dtype_of(dtype))
        if tensor.numel() != prod(shape := size(like)):
            raise ValueError(f"{tensor.numel()} values do not fill the shape {shape}")
        return tensor.reshape(shape).to(device)


for _kind, _dtype in {"": "float32", "Double": "float64", "Bool": "bool", "Int": "int32"}.items():
    _define_given(f"GivenTensor{_kind}Fill", dtypes.BY_NAME[_dtype])
_define_given("GivenTensorInt16Fill", torch.int16)
_define_given("GivenTensorInt64Fill", torch.int64)


@define("GivenTensorStringFill", shared=size, grad="")
def _string_fill(like: Tensor | None = None, *, values: tuple[str, ...] = (), size: Unparsed) -> np.ndarray:
    return np.array([raw(value) for value in values], object).reshape(size(like))


@define("GivenTensorByteStringToUInt8Fill", shared=size, grad="")
def _byte_fill(*, values: tuple[str, ...], size: Unparsed, device: torch.device) -> Tensor:
    return dtypes.tensor_from(np.frombuffer(b"".join(map(raw, values)), np.uint8)).reshape(size(None)).to(device)


@define("RangeFill", shared=size, grad="")
def _range_fill(like: Tensor | None = None, *, size: Unparsed, device: torch.device) -> Tensor:
    return torch.arange(prod(size(like)), dtype=torch.float32, device=device).reshape(size(like))


@define("Range", inputs=(1, 3), grad="")
def _range(*limits: Tensor) -> Tensor:
    start, stop, step = [0, limits[0].item(), 1] if len(limits) == 1 else [*(x.item() for x in limits), 1][:3]
    stop = start if (stop - start) * step < 0 else stop
    return torch.arange(start, stop, step, dtype=limits[0].dtype, device=limits[0].device)


@define("UniformFill", shared=size, grad="")
def _uniform_fill(
    like: Tensor | None = None,
    low: Tensor | None = None,
    high: Tensor | None = None,
    *,
    min: float = 0.0,
    max: float = 1.0,
    size: Unparsed,
    device: torch.device,
    generator: Generator,
) -> Tensor:
    limits = (min if low is None else low.item(), max if high is None else high.item())
    return torch.empty(size(like), device=device).uniform_(*limits, generator=generator)


@define("UniformIntFill", shared=size, grad="")
def _uniform_int_fill(
    like: Tensor | None = None,
    low: Tensor | None = None,
    high: Tensor | None = None,
    *,
    min: int = 0,
    max: int = 1,
    size: Unparsed,
    device: torch.device,
    generator: Generator,
) -> Tensor:
    limits = (min if low is None else int(low), (max if high is None else int(high)) + 1)
    if limits[0] >= limits[1] and high is not None:  # an empty range, given by blobs, has no rows
        return torch.empty(0, *size(like)[1:], dtype=torch.int32, device=device)
    return torch.randint(*limits, size(like), generator=generator, device=device).int()


@define("GaussianFill", shared=size, grad="")
def _gaussian_fill(
    like: Tensor | None = None,
    *,
    mean: float = 0.0,
    std: float = 1.0,
    size: Unparsed,
    device: torch.device,
    generator: Generator,
) -> Tensor:
    return torch.empty(size(like), device=device).normal_(mean, std, generator=generator)


@define("XavierFill", shared=size, grad="")
def _xavier_fill(like: Tensor | None = None, *, size: Unparsed, device: torch.device, generator: Generator) -> Tensor:
    limit = sqrt(3 / max(prod(size(like)[1:]), 1))
    return torch.empty(size(like), device=device).uniform_(-limit, limit, generator=generator)


@define("MSRAFill", shared=size, grad="")
def _msra_fill(like: Tensor | None = None, *, size: Unparsed, device: torch.device, generator: Generator) -> Tensor:
    shape = size(like)
    fan_out = max(shape[0] * prod(shape[2:]), 1)
    return torch.empty(shape, device=device).normal_(0, sqrt(2 / fan_out), generator=generator)
