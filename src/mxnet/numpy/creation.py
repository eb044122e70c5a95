"""Making arrays. ``device=`` may also be given as ``ctx=``, and ``dtype=None`` is the default float."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as onp
import torch

from mixtape.core import dispatch, dtypes
from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXTypeError
from mixtape.core.examples import example
from mixtape.core.mode import mode
from mixtape.ops.numpy.promotion import default_float
from mxnet._calls.operators import call
from mxnet._calls.placement import adopt, chosen_context
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, Number, Operand, ShapeLike
from mxnet.ndarray import utils as nd_utils
from mxnet.numpy._calls import (
    NpArray,
    Out,
    arrays_only,
    as_number,
    c_order,
    dtype_from_number,
    dtype_or_default,
    named,
    operands,
    public,
    run,
    takes_ctx,
)

Device = Context | None


def _float_is_default(dtype: DTypeLike | None) -> torch.dtype:
    """In a few of MXNet 2.0's functions Python's ``float`` is the default float, and not float64."""
    return dtype_or_default(None if dtype is float and not dialect.np_array_keeps_dtype else dtype)


@takes_ctx
def array(object: ArrayLike, dtype: DTypeLike | None = None, device: Device = None) -> NpArray:
    """Copy data into a new array. Lists and numbers give the default float, and an ``ndarray`` keeps its type.

    Example:
        >>> x = mx.np.array([[1, 2, 3]])
        >>> x.shape, x.dtype
        ((1, 3), dtype('float32'))
    """
    arrays_only("array", object)
    if isinstance(object, Array):
        source: Any = object
        source = source.as_np_ndarray()
        return source.astype(source.dtype if dtype is None else dtype, copy=False).copyto(chosen_context(device))
    keeps = dialect.np_array_keeps_dtype or mode.np_default_dtype
    if dtype is None and isinstance(object, onp.ndarray | onp.generic) and (keeps or isinstance(object, onp.generic)):
        dtype = object.dtype
    return adopt(dtypes.tensor_from(object, _float_is_default(dtype)), device, numpy=True)


@takes_ctx
def asarray(obj: ArrayLike, dtype: DTypeLike | None = None, device: Device = None, copy: bool | None = None) -> NpArray:
    """Like ``array``, but an array that needs no conversion is returned itself, and a lone number keeps its kind."""
    if not isinstance(obj, Operand):
        return array(obj, dtype_from_number(obj) if dtype is None and as_number(obj) is not None else dtype, device)
    source: Any = obj
    source = source.as_np_ndarray()
    result = source if dtype is None else source.astype(dtype, copy=False)
    result = result if device is None else result.to_device(device)
    if copy is False and result is not source:
        raise ValueError("asarray: another dtype or device needs a copy, which copy=False forbids")
    return result.copy() if copy and result is source else result


def from_dlpack(x: object) -> NpArray:
    """Make an array that shares the memory of a DLPack capsule, or of an object with ``__dlpack__``."""
    return dispatch.alias(nd_utils.from_dlpack(x), True)


def copy(a: ArrayLike, out: Out = None) -> NpArray:
    """A copy, through which the gradient flows."""
    return run("_np_copy", a, out=out)


def _new_order(name: str, order: str) -> None:
    """Orders A and K follow an existing array's, and there is none."""
    if order != "C":
        raise NotImplementedError(f"{name}: order={order!r} is not supported; arrays are stored in C order")


def _constant(
    name: str, operator: str, doc: str, element: Callable[..., torch.dtype] = dtype_or_default
) -> Callable[..., NpArray]:
    def make(shape: ShapeLike, dtype: DTypeLike | None = None, order: str = "C", device: Device = None) -> NpArray:
        _new_order(name, order)
        return call(operator, shape=shape, dtype=element(dtype), ctx=device)

    return takes_ctx(named(make, name, doc))


zeros = _constant("zeros", "_npi_zeros", "An array of zeros." + example("mx.np.zeros((1, 2)).tolist()", [[0.0, 0.0]]))
ones = _constant("ones", "_npi_ones", "An array of ones." + example("mx.np.ones((1, 2)).tolist()", [[1.0, 1.0]]))
empty = _constant("empty", "_npi_zeros", "An array whose values are not specified.", _float_is_default)


@takes_ctx
def full(
    shape: ShapeLike,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    device: Device = None,
    out: Out = None,
) -> NpArray:
    """An array in which every element is ``fill_value``, which may itself be an array to broadcast."""
    c_order("full", order)
    if (number := as_number(fill_value)) is None:
        source = asarray(*operands(fill_value), dtype, device)
        return call("_npi_broadcast_to", source, shape=shape, out=out)
    if dtype is None and (dialect.np_full_keeps_integers or isinstance(number, bool)):
        dtype = dtype_from_number(fill_value)
    dtype = dtype_or_default(dtype)
    if not dialect.npi_graph_names:
        return call("_npi_full", shape=shape, value=number, dtype=dtype, ctx=device, out=out)
    whole = int(number) if isinstance(number, int) else 0
    values = {"int_value": whole if whole < 2**63 else 0, "uint_value": max(whole, 0), "double_value": number}
    chosen = 2 if isinstance(number, float) else int(whole >= 2**63)
    return call("_npi_full", shape=shape, **values, value_type=chosen, dtype=dtype, ctx=device, out=out)


@takes_ctx
def full_like(
    a: ArrayLike,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    device: Device = None,
    out: Out = None,
) -> NpArray:
    """An array with the shape of ``a``, and by default its type, in which every element is ``fill_value``."""
    c_order("full_like", order)
    if (number := as_number(fill_value)) is None:
        arrays_only("full_like", a)
        (a,) = operands(a)
        return full(a.shape, fill_value, a.dtype if dtype is None else dtype, order, device or a.device, out)
    dtype = None if dtype is None else dtype_or_default(dtype)
    return run("_npi_full_like", a, fill_value=+number, dtype=dtype, ctx=device, out=out)


def _like(name: str, value: int) -> Callable[..., NpArray]:
    def make(
        a: ArrayLike, dtype: DTypeLike | None = None, order: str = "C", device: Device = None, out: Out = None
    ) -> NpArray:
        return full_like(a, value, dtype, order, device, out)

    return takes_ctx(
        named(make, f"{name}_like", f"An array of {name} with the shape of ``a``, and by default its type.")
    )


zeros_like, ones_like = _like("zeros", 0), _like("ones", 1)


@takes_ctx
def empty_like(
    prototype: NpArray,
    dtype: DTypeLike | None = None,
    device: Any = None,
    order: str = "C",
    subok: bool = False,
    shape: ShapeLike | None = None,
) -> NpArray:
    """An array like ``prototype`` whose values are not specified."""
    if isinstance(device, str) and len(device) == 1:  # MXNet 1.9 has ``order`` in this place
        device, order = None, device
    if subok:
        raise NotImplementedError("empty_like: subok=True is not supported")
    if shape is None:
        return zeros_like(prototype, dtype, order, device)
    c_order("empty_like", order)
    return zeros(shape, prototype.dtype if dtype is None else dtype, device=device or prototype.device)


@takes_ctx
def arange(
    start: Number | NpArray,
    stop: Number | NpArray | None = None,
    step: Number | NpArray = 1,
    dtype: DTypeLike | None = None,
    device: Device = None,
) -> NpArray:
    """Numbers from ``start`` up to ``stop`` (or from 0 up to ``start``), ``step`` apart.

    The result is a vector, by default of floats even if the arguments are integers.

    Args:
        step: The distance between the numbers.

    Example:
        >>> mx.np.arange(1, 7, 2).tolist()
        [1.0, 3.0, 5.0]
    """
    bounds = [x.item() if isinstance(x, NpArray) else x for x in (start, stop, step)]
    if bounds[2] == 0:
        raise ZeroDivisionError("arange: step must not be 0")
    if dtype is None and default_float() is torch.float64 and not any(isinstance(x, float) for x in bounds):
        dtype = torch.int64
    return run(
        "_npi_arange", start=bounds[0], stop=bounds[1], step=bounds[2], dtype=dtype_or_default(dtype), ctx=device
    )


def _check_count(what: str, num: object) -> None:
    if not isinstance(num, numbers.Integral):
        raise MXTypeError(f"{what}: num must be an integer, not {num!r}")


@takes_ctx
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    device: Device = None,
) -> NpArray | Any:
    """``num`` evenly spaced numbers, along ``axis`` if the ends are arrays. ``retstep`` adds the spacing."""
    _check_count("linspace", num)
    if as_number(start) is None or as_number(stop) is None:
        start, stop = operands(start, stop)
        shares = linspace(0, 1, num, endpoint, dtype="float64", device=device or start.device)
        values = (start + call("_npi_tensordot_int_axes", shares, stop - start, axes=0)).astype(dtype_or_default(dtype))
        values = call("_np_moveaxis", values, source=0, destination=axis)
    else:
        ends = {"start": start, "stop": stop}
        if dialect.npi_graph_names:
            ends = {f"{end}_{kind}": 0 for end in ends for kind in ("int", "uint")}
            ends |= {"start_double": start, "stop_double": stop, "value_type": 2}
        values = call("_npi_linspace", **ends, num=num, endpoint=endpoint, dtype=dtype_or_default(dtype), ctx=device)
    return (values, (stop - start) / (num - endpoint) if num > endpoint else float("nan")) if retstep else values


@takes_ctx
def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    device: Device = None,
) -> NpArray:
    """``base`` to the power of ``num`` evenly spaced numbers."""
    _check_count("logspace", num)
    dtype = dtype_or_default(dtype)
    if as_number(start) is None or as_number(stop) is None:
        return (base ** linspace(start, stop, num, endpoint, False, "float64", axis, device)).astype(dtype)
    return call("_npi_logspace", start=start, stop=stop, num=num, endpoint=endpoint, base=base, dtype=dtype, ctx=device)


def _band(name: str, doc: str, element: Callable[..., torch.dtype]) -> Callable[..., NpArray]:
    def make(
        N: int,
        M: int | None = None,
        k: int = 0,
        dtype: DTypeLike | None = None,
        device: Device = None,
        order: str = "C",
    ) -> NpArray:
        c_order(name, order)
        return call(f"_npi_{name}", N=N, M=M, k=k, dtype=element(dtype), ctx=device)

    return takes_ctx(named(make, name, f"An ``N`` by ``M`` matrix with ones {doc} diagonal ``k``."))


eye, tri = _band("eye", "on", _float_is_default), _band("tri", "on and below", dtype_or_default)


@takes_ctx
def identity(n: int, dtype: DTypeLike | None = None, device: Device = None) -> NpArray:
    """The identity matrix."""
    return eye(n, None, 0, dtype_or_default(dtype), device)


def _window(name: str) -> Callable[..., NpArray]:
    def make(M: int, dtype: DTypeLike | None = None, device: Device = None) -> NpArray:
        return call(f"_npi_{name}", M=M, dtype=dtype_or_default(dtype), ctx=device)

    return takes_ctx(named(make, name, f"The {name.title()} window of ``M`` points."))


hanning, hamming, blackman = map(_window, ("hanning", "hamming", "blackman"))


@takes_ctx
def indices(dimensions: Sequence[int], dtype: DTypeLike | None = None, device: Device = None) -> NpArray:
    """For each axis of a grid, every point's index along it."""
    return call("_npi_indices", dimensions=dimensions, dtype="int64" if dtype is None else dtype, ctx=device)


@takes_ctx
def tril_indices(n: int, k: int = 0, m: int | None = None, device: Device = None) -> tuple[NpArray, ...]:
    """The rows and the columns of an ``n`` by ``m`` matrix's elements on and below diagonal ``k``."""
    return tuple(call("_npi_tril_indices", n=n, k=k, m=n if m is None else m, ctx=device))


@takes_ctx
def triu_indices(n: int, k: int = 0, m: int | None = None, device: Device = None) -> tuple[NpArray, ...]:
    """The rows and the columns of an ``n`` by ``m`` matrix's elements on and above diagonal ``k``."""
    return (~tri(n, m, k - 1, "bool", device)).nonzero()


def tril_indices_from(arr: NpArray, k: int = 0) -> tuple[NpArray, ...]:
    """``tril_indices`` for a matrix's shape."""
    rows, columns = arr.shape
    return tril_indices(rows, k, columns, arr.device)


def triu_indices_from(arr: NpArray, k: int = 0) -> tuple[NpArray, ...]:
    """``triu_indices`` for a matrix's shape."""
    rows, columns = arr.shape
    return triu_indices(rows, k, columns, arr.device)


__all__ = public(globals())
