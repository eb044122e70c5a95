"""Arrays made from attributes alone. The front end settles the default float, so that a graph holds the type."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from mixtape.core.attributes import Scalar, Shape
from mixtape.core.dtypes import constant
from mixtape.core.registry import operator
from mixtape.core.rules import fixed_type, given_shape, same_shape
from mixtape.ops import create


def _filled(shape: Shape, value: float, dtype: torch.dtype, device: torch.device) -> Tensor:
    if min(shape, default=0) < 0:
        raise ValueError(f"shape {shape} has a negative dimension")
    return torch.empty(shape, dtype=dtype, device=device).fill_(constant(value, dtype))


def _constant(name: str, value: int) -> None:
    @operator(f"_npi_{name}", doc=f"An array of {name}.", shapes=given_shape)
    def kernel(*, shape: Shape = (), dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
        return _filled(shape, value, dtype, device)


_constant("zeros", 0)
_constant("ones", 1)


@operator("_npi_full", shapes=given_shape)
def full(
    *,
    shape: Shape = (),
    dtype: torch.dtype = torch.float32,
    value: Scalar | None = None,
    double_value: float = 0.0,
    int_value: int = 0,
    uint_value: int = 0,
    value_type: int = 2,
    device: torch.device,
) -> Tensor:
    """An array in which every element is ``value``. MXNet 2.0's files hold three, and ``value_type`` chooses."""
    return _filled(shape, (int_value, uint_value, double_value)[value_type] if value is None else value, dtype, device)


@operator("_npi_full_like", shapes=same_shape)
def full_like(a: Tensor, *, fill_value: Scalar, dtype: torch.dtype | None = None, device: torch.device) -> Tensor:
    """An array with the input's shape, in which every element is ``fill_value``."""
    return _filled(a.shape, fill_value, dtype or a.dtype, device)


@operator("_npi_arange")
def arange(
    *,
    start: Scalar,
    stop: Scalar | None = None,
    step: Scalar = 1,
    dtype: torch.dtype = torch.float32,
    device: torch.device,
) -> Tensor:
    """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart."""
    first, end = (0, start) if stop is None else (start, stop)
    if step and all(isinstance(number, int) for number in (first, end, step)):  # exact beyond 2**53
        return (torch.arange(max(0, -((first - end) // step)), device=device) * step + first).to(dtype)
    return create.arange(start=start, stop=stop, step=step, dtype=dtype, device=device)


def _spaced(start: float, stop: float, num: int, endpoint: bool, device: torch.device) -> Tensor:
    if num < 0:
        raise ValueError(f"num must not be negative, and is {num}")
    return create.linspace(start=start, stop=stop, num=num, endpoint=endpoint, dtype=torch.float64, device=device)


@operator("_npi_linspace")
def linspace(
    *,
    start: float | None = None,
    stop: float | None = None,
    num: int,
    endpoint: bool = True,
    dtype: torch.dtype = torch.float32,
    start_double: float = 0.0,
    stop_double: float = 0.0,
    start_int: int = 0,
    stop_int: int = 0,
    start_uint: int = 0,
    stop_uint: int = 0,
    value_type: int = 2,
    device: torch.device,
) -> Tensor:
    """``num`` evenly spaced numbers. MXNet 2.0's files hold three pairs of ends, and ``value_type`` chooses."""
    if start is None or stop is None:
        start, stop = ((start_int, stop_int), (start_uint, stop_uint), (start_double, stop_double))[value_type]
    values = _spaced(start, stop, num, endpoint, device)
    return (values if dtype.is_floating_point else values.floor()).to(dtype)


@operator("_npi_logspace", extends=create.linspace, omits=["dtype", "device"])
def logspace(*, base: float = 10.0, dtype: torch.dtype = torch.float32, device: torch.device, **span: float) -> Tensor:
    """``base`` to the power of ``num`` evenly spaced numbers."""
    given = logspace.view(span)
    return (base ** _spaced(given.start, given.stop, given.num, given.endpoint, device)).to(dtype)


def _band(name: str, test: Callable[[Tensor, Tensor], Tensor], doc: str) -> None:
    @operator(f"_npi_{name}", doc=f"An ``N`` by ``M`` matrix with ones {doc} diagonal ``k``.")
    def kernel(
        *, N: int, M: int | None = None, k: int = 0, dtype: torch.dtype = torch.float32, device: torch.device
    ) -> Tensor:
        if min(N, M or 0) < 0:
            raise ValueError("a dimension must not be negative")
        rows, columns = (torch.arange(size, device=device) for size in (N, N if M is None else M))
        return test(columns, rows[:, None] + k).to(dtype)


_band("eye", torch.eq, "on")
_band("tri", torch.le, "on and below")


@operator("_npi_identity")
def identity(*, shape: Shape, dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
    """The identity matrix."""
    return torch.eye(shape[0], shape[1], device=device).to(dtype)


@operator("_npi_indices")
def indices(*, dimensions: Shape, dtype: torch.dtype = torch.int64, device: torch.device) -> Tensor:
    """For each axis of a grid, every point's index along it."""
    if not dimensions:
        return torch.zeros(0, dtype=dtype, device=device)
    ranges = [torch.arange(size, device=device) for size in dimensions]
    return torch.stack(torch.meshgrid(ranges, indexing="ij")).to(dtype)


@operator("_npi_tril_indices", outputs=2, types=fixed_type(torch.int64, torch.int64))
def tril_indices(*, n: int, k: int = 0, m: int, device: torch.device) -> tuple[Tensor, ...]:
    """The rows and the columns of an ``n`` by ``m`` matrix's elements on and below diagonal ``k``."""
    return torch.tril_indices(n, m, k, device=device).unbind()


def _window(name: str, *weights: float) -> None:
    @operator(f"_npi_{name}", doc=f"The {name.title()} window of ``M`` points.")
    def kernel(*, M: int, dtype: torch.dtype = torch.float32, device: torch.device) -> Tensor:
        if M < 2:
            return torch.ones(max(M, 0), dtype=dtype, device=device)
        angles = _spaced(-math.pi, math.pi, M, True, device)
        return torch.stack([weight * (angles * n).cos() for n, weight in enumerate(weights)]).sum(0).to(dtype)


_window("hanning", 0.5, 0.5)
_window("hamming", 0.54, 0.46)
_window("blackman", 0.42, 0.5, 0.08)
