"""Comparing arrays, with tolerances that suit their types."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import torch
from numpy.typing import DTypeLike

from mixtape.core.dtypes import BFLOAT16
from mxnet._types import ArrayLike, AxesLike
from mxnet.base import _as_list
from mxnet.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

__all__ = [
    "almost_equal", "assert_allclose", "assert_almost_equal", "assert_almost_equal_ignore_nan",
    "assert_almost_equal_with_err", "checkShapes", "collapse_sum_like", "compare_ndarray_tuple", "default_atols",
    "default_numeric_eps", "default_rtols", "effective_dtype", "get_atol", "get_etol", "get_rtol", "get_tolerance",
    "get_tols", "locationError", "np_reduce", "same", "same_array", "same_symbol_structure",
]  # fmt: skip

# A number, numbers by dtype, or None for the default.
Tolerance = float | Mapping[Any, float] | None
State: TypeAlias = "ArrayLike | tuple[State, ...] | None"  # an optimizer's
_EXACT = dict.fromkeys(map(np.dtype, ("bool", "int8", "uint8", "int32", "uint32", "int64", "uint64")), 0)


def as_numpy(value: ArrayLike) -> np.ndarray:
    """Read any kind of array, a list or a number."""
    return value.asnumpy() if isinstance(value, NDArray) else np.asarray(value)


def _by_float(half: float, single: float, double: float) -> dict[np.dtype, float]:
    return {np.dtype("float16"): half, np.dtype("float32"): single, np.dtype("float64"): double}


def default_rtols() -> dict[np.dtype, float]:
    """Return the relative tolerance of each type."""
    return _by_float(1e-2, 1e-4, 1e-5) | _EXACT


def default_atols() -> dict[np.dtype, float]:
    """Return the absolute tolerance of each type."""
    return _by_float(1e-1, 1e-3, 1e-20) | _EXACT


def default_numeric_eps() -> dict[np.dtype, float]:
    """Return the step of finite differences in each type."""
    return _by_float(2**-6, 2**-9, 2**-14)


def effective_dtype(dat: ArrayLike) -> np.dtype:
    """Return the type whose tolerances suit ``dat``. That is float16 where a GPU may round float32 to TF32."""
    dtype = np.dtype(dat.dtype) if hasattr(dat, "dtype") else np.asarray(dat).dtype
    has_tf32 = (
        isinstance(dat, NDArray)
        and dat._tensor.is_cuda
        and torch.cuda.get_device_capability(dat.context.device_id)[0] >= 8
    )
    rounds = has_tf32 and dtype == np.float32 and os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"
    return np.dtype("float16") if rounds or dtype == BFLOAT16 else dtype


def get_tolerance(dat: ArrayLike, tol: Tolerance, default_tol: Mapping[Any, float]) -> float:
    """Settle one tolerance for ``dat``."""
    if tol is not None and not isinstance(tol, Mapping):
        return tol
    given = {np.dtype(dtype): value for dtype, value in (tol or {}).items()}
    return {**default_tol, **given}.get(effective_dtype(dat), 0)


def get_tols(x: ArrayLike, y: ArrayLike, rtol: Tolerance, atol: Tolerance) -> tuple[float, float]:
    """Settle ``rtol`` and ``atol`` for comparing two arrays: those of the less precise one."""
    return (
        max(get_tolerance(dat, rtol, default_rtols()) for dat in (x, y)),
        max(get_tolerance(dat, atol, default_atols()) for dat in (x, y)),
    )


def get_atol(atol: float | None = None, dtype: DTypeLike | None = np.dtype("float64")) -> float:
    """Return ``atol``, or the type's default."""
    return default_atols()[np.dtype(dtype)] if atol is None else atol


def get_rtol(rtol: float | None = None, dtype: DTypeLike | None = np.dtype("float64")) -> float:
    """Return ``rtol``, or the type's default."""
    return default_rtols()[np.dtype(dtype)] if rtol is None else rtol


def get_etol(etol: float | None = None) -> float:
    """Return ``etol``, the share of elements that may differ, or 0."""
    return etol or 0


def same(a: ArrayLike, b: ArrayLike) -> bool:
    """Tell whether two arrays have equal shapes and values."""
    return np.array_equal(as_numpy(a), as_numpy(b))


def same_array(array1: NDArray, array2: NDArray) -> bool:
    """Tell whether two arrays are the same memory in the same shape."""
    first, second = (x._values() if x.is_sparse else x for x in (array1._tensor, array2._tensor))
    return array1.shape == array2.shape and first.data_ptr() == second.data_ptr()


def same_symbol_structure(sym1: Symbol, sym2: Symbol) -> bool:
    """Tell whether two graphs have the same operators in the same order."""
    first, second = ([node["op"] for node in json.loads(sym.tojson())["nodes"]] for sym in (sym1, sym2))
    return first == second


def checkShapes(a: NDArray | np.ndarray, b: NDArray | np.ndarray) -> None:
    """Assert that two arrays have one shape."""
    if tuple(a.shape) != tuple(b.shape):
        raise AssertionError(f"Items are not equal: a.shape = {a.shape} and b.shape = {b.shape} are not equal")


def almost_equal(
    a: ArrayLike,
    b: ArrayLike,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    use_broadcast: bool = True,
) -> bool:
    """Tell whether ``abs(a - b) <= atol + rtol * abs(b)`` throughout. The tolerances default to float64's."""
    a, b = as_numpy(a), as_numpy(b)
    if not use_broadcast:
        checkShapes(a, b)
    return np.allclose(a, b, get_rtol(rtol), get_atol(atol), equal_nan)


def locationError(
    a: np.ndarray, b: np.ndarray, index: Sequence[int], names: Sequence[str], maxError: bool = False
) -> str:
    """Describe the two values at one position."""
    index = tuple(map(int, index))
    values = ", ".join(f"{name}={float(array[index]):.8f}" for name, array in zip(names, (a, b)))
    return f"Location of {'maximum ' * maxError}error: {index}, {values}"


def _report(
    a: np.ndarray, b: np.ndarray, wrong: np.ndarray, rtol: float, atol: float, names: Sequence[str], count: int
) -> str:
    a, b = np.broadcast_arrays(a, b)
    with np.errstate(all="ignore"):
        errors = np.abs(a.astype(float) - b) / (atol + rtol * np.abs(b.astype(float)))
    errors = np.where(wrong, np.where(np.isnan(errors), np.inf, errors), -1)
    ranked = np.argsort(-errors, axis=None, kind="stable")[: max(1, min(count, int(wrong.sum())))]
    worst = [locationError(a, b, np.unravel_index(at, a.shape), names, not rank) for rank, at in enumerate(ranked)]
    summary = f"Error {errors.max():f} exceeds tolerance rtol={rtol:e}, atol={atol:e} (mismatch {wrong.mean():%})."
    with np.printoptions(threshold=100):
        return "\n".join(["", "Items are not equal:", summary, *worst, f" ACTUAL: {a!r}", f" DESIRED: {b!r}"])


def assert_almost_equal_with_err(
    a: ArrayLike,
    b: ArrayLike,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    etol: float | None = None,
    names: Sequence[str] = ("a", "b"),
    equal_nan: bool = False,
    mismatches: Sequence[int] = (10, 10),
) -> None:
    """Like ``assert_almost_equal``, but a share ``etol`` of the elements may differ."""
    rtol, atol = get_tols(a, b, rtol, atol)
    a, b = as_numpy(a), as_numpy(b)
    try:
        wrong = np.asarray(~np.isclose(a, b, rtol, atol, equal_nan))
    except ValueError:
        checkShapes(a, b)
        raise
    if wrong.sum() > get_etol(etol) * wrong.size:
        raise AssertionError(_report(a, b, wrong, rtol, atol, names, min(mismatches)))


def assert_almost_equal(
    a: ArrayLike,
    b: ArrayLike,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    names: Sequence[str] = ("a", "b"),
    equal_nan: bool = False,
    use_broadcast: bool = True,
    mismatches: Sequence[int] = (10, 10),
) -> None:
    """Assert that ``abs(a - b) <= atol + rtol * abs(b)`` throughout, for arrays of any kind.

    The tolerances default to those of the less precise type. A failure lists the worst ``min(mismatches)`` elements.
    """
    if not use_broadcast:
        checkShapes(as_numpy(a), as_numpy(b))
    assert_almost_equal_with_err(a, b, rtol, atol, 0, names, equal_nan, mismatches)


def assert_allclose(
    a: ArrayLike, b: ArrayLike, rtol: Tolerance = 1e-07, atol: Tolerance = 0, equal_nan: bool = True
) -> None:
    """``assert_almost_equal`` with the defaults of NumPy's ``assert_allclose``."""
    assert_almost_equal(a, b, rtol, atol, equal_nan=equal_nan)


def assert_almost_equal_ignore_nan(
    a: ArrayLike, b: ArrayLike, rtol: Tolerance = None, atol: Tolerance = None, names: Sequence[str] = ("a", "b")
) -> None:
    """``assert_almost_equal`` wherever neither array is NaN."""
    rtol, atol = get_tols(a, b, rtol, atol)
    a, b = as_numpy(a), as_numpy(b)
    skipped = np.isnan(a) | np.isnan(b)
    assert_almost_equal(np.where(skipped, 0, a), np.where(skipped, 0, b), rtol, atol, names)


def compare_ndarray_tuple(t1: State, t2: State, rtol: Tolerance = None, atol: Tolerance = None) -> None:
    """``assert_almost_equal`` through nested tuples, passing over None."""
    if t1 is None or t2 is None:
        return
    if isinstance(t1, tuple):
        for first, second in zip(t1, _as_list(t2)):
            compare_ndarray_tuple(first, second, rtol, atol)
    else:
        assert_almost_equal(t1, t2, rtol, atol)


def np_reduce(
    dat: np.ndarray, axis: AxesLike, keepdims: bool, numpy_reduce_func: Callable[..., np.ndarray]
) -> np.ndarray:
    """Reduce over several axes, one at a time, with a function such as ``numpy.sum``."""
    axes = range(dat.ndim) if axis is None else sorted(int(each) % dat.ndim for each in np.ravel(axis))
    for each in reversed(axes):
        dat = numpy_reduce_func(dat, axis=each)
    return np.expand_dims(dat, tuple(axes)) if keepdims else dat


def collapse_sum_like(a: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """Sum ``a`` down to a shape that broadcasts to it."""
    padded = (1,) * (a.ndim - len(shape)) + tuple(shape)
    return a.sum(tuple(axis for axis, size in enumerate(padded) if size != a.shape[axis])).reshape(shape)
