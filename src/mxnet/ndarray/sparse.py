"""Sparse arrays, and the operators that have sparse kernels."""

from __future__ import annotations

import builtins
import numbers
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Unpack

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dispatch, dtypes, storage
from mixtape.core.attributes import Shape, parser_for
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, MXNotImplementedError, MXValueError, SubscriptError
from mixtape.kernels.sparse import pattern
from mixtape.ops.subscript import Key, subscript
from mxnet._calls import arithmetic, namespaces, subscripts
from mxnet._calls.operators import call
from mxnet._calls.placement import adopt, chosen_context
from mxnet._types import Number, ShapeLike
from mxnet.base import NotSupportedForSparseNDArray
from mxnet.ndarray import utils
from mxnet.ndarray.ndarray import NDArray

if TYPE_CHECKING:
    import scipy.sparse

    from mxnet._stubs.ndarray_sparse import *  # noqa: F403
    from mxnet._stubs.operand import SparseMethods  # whose results may be dense
else:
    SparseMethods = NDArray

_STORAGE_AUX_NAMES = {"row_sparse": ["indices"], "csr": ["indptr", "indices"]}
_STORAGE_AUX_TYPES = {stype: [np.int64] * len(names) for stype, names in _STORAGE_AUX_NAMES.items()}


def _not_settable(name: str) -> NoReturn:
    raise MXNotImplementedError(f"{name} is a copy, and cannot be set; make a new array from its parts")


class BaseSparseNDArray(SparseMethods):
    """What ``CSRNDArray`` and ``RowSparseNDArray`` share."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self._ctx}>"

    def _part(self, tensor: Tensor) -> NDArray:
        return NDArray._wrap(tensor.clone(memory_format=torch.contiguous_format), self._ctx)

    @property
    def data(self) -> NDArray:
        """A copy of the stored values."""
        return self._part(self._read()._values())

    @data.setter
    def data(self, _: NDArray) -> None:
        _not_settable("data")

    @property
    def indices(self) -> NDArray:
        """A copy of each stored value's column, or of each stored row's number."""
        return self._part(self._read()._indices()[-1])

    @indices.setter
    def indices(self, _: NDArray) -> None:
        _not_settable("indices")

    # MXNet's private view of the same parts, which operators on sparse arrays use.

    def _data(self) -> NDArray:
        return self.data

    def _aux_data(self, i: int) -> NDArray:
        return getattr(self, _STORAGE_AUX_NAMES[self.stype][i])

    @property
    def _aux_types(self) -> list[type]:
        return list(_STORAGE_AUX_TYPES[self.stype])

    def _aux_type(self, i: int) -> type:
        return self._aux_types[i]

    @property
    def _num_aux(self) -> int:
        return len(self._aux_types)

    def check_format(self, full_check: bool = True) -> None:
        """Raise if the structure is malformed, or if its indices were given out of order and had to be sorted.

        Without ``full_check``, only the parts' sizes are looked at.
        """
        tensor = self._read()
        values, indices = tensor._values(), tensor._indices()[-1]
        if not full_check:
            if len(values) != len(indices):
                raise MXValueError(f"{self.stype}: there are {len(values)} values, but {len(indices)} indices")
        elif storage.came_unsorted(self._tensor):
            raise MXValueError(f"{self.stype}: the indices were not given in ascending order")
        elif self.stype == "csr":
            storage.checked_csr(values, indices, storage.row_offsets(tensor), tensor.shape)
        else:
            storage.checked_row_sparse(values, indices, tensor.shape)

    def reshape(self, *shape: ShapeLike, **kwargs: object) -> NoReturn:
        """Refuse: a sparse array has no memory to see in another shape."""
        raise NotSupportedForSparseNDArray(self.reshape)

    def _exposed(self) -> Tensor:
        raise NotImplementedError(f"a {self.stype} array cannot share its memory; use tostype('default') first")

    def __getitem__(self, key: object) -> NDArray:  # type: ignore[override]
        """Slice without becoming dense. An integer keeps its axis, and ``x[:]`` is the array itself."""
        parts, indices = subscripts.split_key(key, self._ctx.plain)
        if len(indices) == len(parts) == 1 and indices[0].dtype is not np.bool_:
            return call("take", self, indices[0], mode="raise")
        if len(parts) > self.ndim:
            raise IndexError(f"{len(parts)} indices are too many for an array of shape {self.shape}")
        slices = Key(map(_as_slice, parts, self.shape))
        if all(part == builtins.slice(None) for part in slices):
            return self
        return dispatch.invoke(subscript, [self], {"key": slices, "legacy": True}, False)[0]

    def __setitem__(self, key: object, value: Any) -> None:
        """Replace all values, with ``x[:] = value``."""
        if key is not ... and not (isinstance(key, builtins.slice) and key == builtins.slice(None)):
            raise SubscriptError(f"a {self.stype} array can only be assigned to as a whole, with [:]")
        if _is_scipy(value):
            value = utils.array(value, self._ctx)
        elif isinstance(value, numbers.Number) and value == 0:
            value = empty(self.stype, self.shape, self._ctx, self.dtype)
        elif not isinstance(value, NDArray):
            dense = utils.empty(self.shape, self._ctx, self.dtype)
            dense[:] = value
            value = dense
        value.copyto(self)


def _as_slice(part: object, size: int) -> builtins.slice:
    if isinstance(part, builtins.slice):
        return part
    if not isinstance(part, int):
        raise ValueError("a sparse array is indexed by integers and slices, or by one array of row numbers")
    if not -size <= part < size:
        raise IndexError(f"index {part} is out of range for a dimension of {size}")
    return builtins.slice(part % size, part % size + 1)


class CSRNDArray(BaseSparseNDArray, kind="csr"):
    """A matrix in compressed sparse row form. Row ``i`` has ``data[indptr[i]:indptr[i + 1]]`` at its ``indices``."""

    __slots__ = ()

    @property
    def indptr(self) -> NDArray:
        """Where each row's values start, and where the last row's end."""
        return self._part(storage.row_offsets(self._read()))

    @indptr.setter
    def indptr(self, _: NDArray) -> None:
        _not_settable("indptr")

    def asscipy(self) -> scipy.sparse.csr_matrix:
        """Copy the array into a ``scipy.sparse.csr_matrix``."""
        import scipy.sparse

        parts = self.data._numpy(), self.indices._numpy(), self.indptr._numpy()
        return scipy.sparse.csr_matrix(parts, shape=self.shape)


class RowSparseNDArray(BaseSparseNDArray, kind="row_sparse"):
    """An array that stores only some rows: row ``indices[i]`` is ``data[i]``, and the others are zero."""

    __slots__ = ()

    def retain(self, *args: NDArray, **kwargs: object) -> RowSparseNDArray:
        """``retain`` with this as its first argument."""
        return call("_sparse_retain", self, *args, **kwargs)


def _is_scipy(source: object) -> bool:
    return hasattr(source, "tocsr")


def _values(source: object, dtype: DTypeLike | None) -> Tensor:
    """Copy data. Without ``dtype``, an array keeps its type and a list becomes float32."""
    element = dtypes.to_torch(dtypes.given_or(dtype, getattr(source, "dtype", "float32")))
    if isinstance(source, NDArray):
        return source._read().to_dense().to("cpu", element, copy=True)
    return dtypes.tensor_from(source, element)


def _positions(name: str, source: object) -> Tensor:
    if isinstance(source, NDArray):
        source = source._numpy()
    given = np.asarray(source)
    if given.dtype.kind not in "iu" and not (np.isfinite(given) & (given == np.floor(given))).all():
        raise MXValueError(f"{name} must hold whole numbers")
    return dtypes.tensor_from(given, torch.int64)


def _extent(stype: str, indices: Tensor) -> int:
    if not indices.numel():
        raise ValueError(f"{stype}: the shape does not follow from empty indices; give shape")
    return int(indices.max()) + 1


def _from_entries(values: Tensor, rows: Tensor, columns: Tensor, shape: Shape | None) -> Tensor:
    shape = shape or (_extent("csr", rows), _extent("csr", columns))
    if len(shape) != 2 or values.ndim != 1:
        raise MXValueError(f"csr: needs a 2-D shape and 1-D data, got {shape} and {tuple(values.shape)}")
    for name, indices, bound in zip(("csr rows", "csr columns"), (rows, columns), shape):
        storage.check_indices(name, indices, len(values), bound)
    return pattern.summed(torch.stack((rows, columns)), values, shape)


def _csr_from_parts(parts: Sequence[Any], shape: Shape | None, dtype: DTypeLike | None) -> Tensor:
    if len(parts) == 2 and len(parts[1]) == 2:
        rows, columns = _positions("row", parts[1][0]), _positions("col", parts[1][1])
        values = parts[0] if hasattr(parts[0], "dtype") else np.asarray(parts[0])  # as in SciPy, which MXNet calls
        return _from_entries(_values(values, dtype), rows, columns, shape)
    if len(parts) != 3:
        raise ValueError("csr_matrix takes (data, indices, indptr), (data, (row, col)), a shape or a matrix")
    indices, indptr = _positions("indices", parts[1]), _positions("indptr", parts[2])
    shape = shape or (indptr.numel() - 1, _extent("csr", indices))
    return storage.checked_csr(_values(parts[0], dtype), indices, indptr, shape, sort=True)


def _row_sparse_from_parts(parts: Sequence[Any], shape: Shape | None, dtype: DTypeLike | None) -> Tensor:
    if len(parts) != 2:
        raise ValueError("row_sparse_array takes (data, indices), a shape or an array")
    values, indices = _values(parts[0], dtype), _positions("indices", parts[1])
    shape = shape or (_extent("row_sparse", indices), *values.shape[1:])
    if not values.numel() and not indices.numel():
        values = values.reshape(0, *shape[1:])
    return storage.checked_row_sparse(values, indices, shape, sort=True)


def _build(stype: str, source: object, shape: ShapeLike | None, ctx: Context, dtype: DTypeLike | None) -> Any:
    shape = None if shape is None else parser_for(Shape)(shape)
    if isinstance(source, tuple) and all(isinstance(size, numbers.Integral) for size in source):
        result = empty(stype, source, ctx, dtype)
    elif isinstance(source, tuple):
        built = (_csr_from_parts if stype == "csr" else _row_sparse_from_parts)(source, shape, dtype)
        result = adopt(built, ctx)
        result._tensor.came_unsorted = storage.came_unsorted(built)
    elif isinstance(source, NDArray) or _is_scipy(source):
        result = utils.array(source, ctx, dtype)
        result = result if result.stype == stype else result.tostype(stype)
    else:
        result = adopt(storage.convert(_values(source, dtype), stype), ctx)
    if shape is not None and result.shape != shape:
        raise ValueError(f"{stype}: the source has shape {result.shape}, but shape is {shape}")
    return result


def csr_matrix(
    arg1: object,
    shape: ShapeLike | None = None,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    *,
    device: Context | None = None,
) -> CSRNDArray:
    """Make a ``CSRNDArray``. Indices are sorted, and other malformed structure is refused.

    ``arg1`` is ``(data, indices, indptr)``, ``(data, (row, col))`` whose repeated entries are added, a shape for
    zeros, or a dense, sparse or SciPy matrix. Without ``dtype``, an array keeps its type and a list becomes float32,
    except that one with ``(row, col)`` takes the type that NumPy gives it.
    """
    return _build("csr", arg1, shape, chosen_context(ctx, device), dtype)


def row_sparse_array(
    arg1: object,
    shape: ShapeLike | None = None,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    *,
    device: Context | None = None,
) -> RowSparseNDArray:
    """Make a ``RowSparseNDArray`` from ``(data, indices)``, a shape for zeros, or an array. See ``csr_matrix``."""
    return _build("row_sparse", arg1, shape, chosen_context(ctx, device), dtype)


def zeros(
    stype: str,
    shape: ShapeLike,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    **kwargs: Unpack[utils.Placing],
) -> NDArray:
    """Zeros in any storage type, float32 by default."""
    return utils.zeros(shape, ctx, dtype, stype, **kwargs)


def empty(
    stype: str,
    shape: ShapeLike,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    **kwargs: Unpack[utils.Placing],
) -> NDArray:
    """An array in any storage type whose values are not specified."""
    return utils.empty(shape, ctx, dtype, stype, **kwargs)


def array(
    source_array: object, ctx: Context | None = None, dtype: DTypeLike | None = None, *, device: Context | None = None
) -> NDArray:
    """Copy a sparse array or a SciPy matrix."""
    if not isinstance(source_array, BaseSparseNDArray) and not _is_scipy(source_array):
        raise ArgumentError(f"sparse.array takes a sparse source, not a {type(source_array).__name__}; use tostype")
    return utils.array(source_array, ctx, dtype, device=device)


def _arithmetic(name: str) -> Callable[..., NDArray]:
    binary = arithmetic.BINARY[name]

    def function(lhs: NDArray | Number, rhs: NDArray | Number) -> NDArray:
        equal = isinstance(lhs, NDArray) and isinstance(rhs, NDArray) and lhs.shape == rhs.shape
        return call(binary.equal, lhs, rhs) if equal else binary(lhs, rhs)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"``{name}(lhs, rhs)``, elementwise, with a sparse result where the operands allow it."
    return function


add, subtract, multiply, divide = map(_arithmetic, ("add", "subtract", "multiply", "divide"))

namespaces.fill(globals(), "_sparse_")
