"""Inputs for tests. The random ones follow ``numpy.random.seed``."""

import math
import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from mixtape.core.context import Context
from mixtape.core.errors import ArgumentError
from mxnet import ndarray as nd
from mxnet._types import Number
from mxnet.ndarray.ndarray import NDArray
from mxnet.numpy._calls import NpArray

__all__ = [
    "assign_each", "assign_each2", "create_2d_np_tensor", "create_2d_tensor", "create_sparse_array",
    "create_sparse_array_zd", "create_vector", "get_identity_mat", "get_identity_mat_batch",
    "new_matrix_with_real_eigvals_2d", "new_matrix_with_real_eigvals_nd", "new_orthonormal_matrix_2d",
    "new_sym_matrix_with_real_eigvals_2d", "new_sym_matrix_with_real_eigvals_nd", "rand_coord_2d", "rand_ndarray",
    "rand_shape_2d", "rand_shape_3d", "rand_shape_nd", "rand_sparse_ndarray", "random_arrays", "random_sample",
    "random_uniform_arrays", "shuffle_csr_column_indices",
]  # fmt: skip

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

T = TypeVar("T")
Modifier = Callable[..., Number] | None


def rand_shape_nd(num_dim: int, dim: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """Draw a shape whose sizes are at most ``dim``."""
    return tuple(np.random.randint(not allow_zero_size, dim + 1, num_dim).tolist())


def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """Draw a shape of at most ``(dim0, dim1)``."""
    return rand_shape_nd(1, dim0, allow_zero_size) + rand_shape_nd(1, dim1, allow_zero_size)


def rand_shape_3d(dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """Draw a shape of at most ``(dim0, dim1, dim2)``."""
    return rand_shape_2d(dim0, dim1, allow_zero_size) + rand_shape_nd(1, dim2, allow_zero_size)


def rand_coord_2d(x_low: int, x_high: int, y_low: int, y_high: int) -> tuple[int, int]:
    """Draw a point, below the high bounds."""
    return np.random.randint(x_low, x_high), np.random.randint(y_low, y_high)


def random_arrays(*shapes: Sequence[int]) -> Any:
    """Draw a standard normal float32 NumPy array for each shape. A single one comes without a list."""
    arrays = [np.random.standard_normal(shape).astype(np.float32) for shape in shapes]
    return arrays[0] if len(arrays) == 1 else arrays


def random_uniform_arrays(
    *shapes: Sequence[int], low: float = 0.0, high: float = 1.0, dtype: DTypeLike | None = np.float32
) -> list[np.ndarray]:
    """Draw a uniform NumPy array for each shape."""
    return [np.random.uniform(low, high, shape).astype(dtype) for shape in shapes]


def random_sample(population: Sequence[T], k: int) -> list[T]:
    """Choose ``k`` elements, each at most once."""
    return random.sample(list(population), k)


def assign_each(the_input: np.ndarray, function: Modifier) -> np.ndarray:
    """Call ``function`` on each element, for a float64 array. None gives a copy."""
    return np.array(the_input) if function is None else np.vectorize(function, [float])(the_input)


def assign_each2(input1: np.ndarray, input2: np.ndarray, function: Modifier) -> np.ndarray:
    """Call ``function`` on each pair of elements, for a float64 array. None gives a copy of ``input1``."""
    return np.array(input1) if function is None else np.vectorize(function, [float])(input1, input2)


def create_vector(size: int, dtype: DTypeLike | None = np.int64) -> NDArray:
    """Make ``0, 1, ..., size - 1``."""
    return nd.arange(size, dtype=dtype)


def create_2d_tensor(rows: int, columns: int, dtype: DTypeLike | None = np.int64) -> NDArray:
    """Make a matrix in which each row holds its own number."""
    return create_vector(rows, dtype).reshape(rows, 1).broadcast_to((rows, columns))


def create_2d_np_tensor(rows: int, columns: int, dtype: DTypeLike | None = np.int64) -> NpArray:
    """``create_2d_tensor``, as an ``mxnet.numpy.ndarray``."""
    return create_2d_tensor(rows, columns, dtype).as_np_ndarray()


def get_identity_mat(size: int) -> NDArray:
    """Make an identity matrix."""
    return nd.eye(size)


def get_identity_mat_batch(size: int) -> NDArray:
    """Make a batch of two identity matrices."""
    return nd.array([np.eye(size)] * 2)


def new_orthonormal_matrix_2d(n: int) -> np.ndarray:
    """Draw an orthonormal matrix."""
    return np.linalg.qr(np.random.standard_normal((n, n)))[0]


def new_sym_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """Draw a symmetric matrix with eigenvalues between -10 and 10."""
    basis = new_orthonormal_matrix_2d(n)
    matrix = basis * np.random.uniform(-10, 10, n) @ basis.T
    return (matrix + matrix.T) / 2


def new_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """Draw a matrix with real eigenvalues between -10 and 10, and well-conditioned eigenvectors."""
    vectors = new_orthonormal_matrix_2d(n) * np.random.uniform(1, 2, n) @ new_orthonormal_matrix_2d(n)
    return vectors * np.random.uniform(-10, 10, n) @ np.linalg.inv(vectors)


def _batch(draw: Callable[[int], np.ndarray], shape: Sequence[int]) -> np.ndarray:
    return np.reshape([draw(shape[-1]) for _ in range(math.prod(shape[:-2]))], shape)


def new_matrix_with_real_eigvals_nd(shape: Sequence[int]) -> np.ndarray:
    """Draw a batch of ``new_matrix_with_real_eigvals_2d``."""
    return _batch(new_matrix_with_real_eigvals_2d, shape)


def new_sym_matrix_with_real_eigvals_nd(shape: Sequence[int]) -> np.ndarray:
    """Draw a batch of ``new_sym_matrix_with_real_eigvals_2d``."""
    return _batch(new_sym_matrix_with_real_eigvals_2d, shape)


def shuffle_csr_column_indices(csr: "csr_matrix") -> None:
    """Shuffle the column numbers within each row of a SciPy matrix."""
    for start, end in zip(csr.indptr[:-1], csr.indptr[1:]):
        np.random.shuffle(csr.indices[start:end])
    csr.has_sorted_indices = csr.has_canonical_format = False


def _scattered(rows: int, columns: int, density: float) -> tuple[np.ndarray, np.ndarray]:
    # A Generator, as the global one would shuffle all rows * columns positions to choose a few.
    generator = np.random.default_rng(np.random.randint(2**31 - 1))
    return np.divmod(generator.choice(rows * columns, round(density * rows * columns), replace=False), max(columns, 1))


def _doubling(rows: int, columns: int, density: float) -> tuple[np.ndarray, np.ndarray]:
    """Give every row one value, and spend the rest on the first rows, each twice as full as the one before."""
    total = int(rows * columns * density)
    if total < 2 * rows:
        raise ValueError(f"a powerlaw matrix needs two values a row; a density of {density} gives {total} in all")
    wanted = np.minimum(2 ** np.minimum(np.arange(1, rows + 1), 62), columns) - 1
    lengths = 1 + np.diff(np.minimum(wanted.cumsum(), total - rows), prepend=0)
    return np.repeat(np.arange(rows), lengths), np.concatenate([np.arange(length) for length in lengths])


def _filled(
    values: np.ndarray, dtype: DTypeLike | None, data_init: float | None, modifier_func: Modifier
) -> np.ndarray:
    if data_init is not None:
        values = np.full_like(values, data_init)
    return assign_each(values.astype(dtype), modifier_func).astype(dtype)


def rand_sparse_ndarray(
    shape: Sequence[int],
    stype: str,
    density: float | None = None,
    dtype: DTypeLike | None = None,
    distribution: str | None = None,
    data_init: float | None = None,
    rsp_indices: Sequence[int] | np.ndarray | None = None,
    modifier_func: Modifier = None,
    shuffle_csr_indices: bool = False,
    ctx: Context | None = None,
) -> tuple[Any, tuple[Any, ...]]:
    """Draw a sparse array, and return it with its parts.

    The parts are NumPy's ``(data, indices)`` for ``row_sparse``, and ``(indptr, indices, data)`` as NDArrays for
    ``csr``. A random ``density`` is the default. The values are uniform in [0, 1), or all ``data_init``, and then pass
    through ``modifier_func``. ``rsp_indices`` chooses the rows. A ``csr`` array's ``distribution`` is ``uniform`` or
    ``powerlaw``; ``shuffle_csr_indices`` permutes each row's values, since its columns are always stored in order.
    """
    density, dtype = np.random.rand() if density is None else density, dtype or np.float32
    if not 0 <= density <= 1:
        raise ValueError(f"density must lie between 0 and 1, not {density}")
    if (stype, distribution or "uniform") not in (("row_sparse", "uniform"), ("csr", "uniform"), ("csr", "powerlaw")):
        raise ArgumentError(f"cannot draw a sparse array of stype {stype!r} and distribution {distribution!r}")
    if stype == "row_sparse":
        rows = np.flatnonzero(np.random.rand(shape[0]) < density) if rsp_indices is None else np.asarray(rsp_indices)
        values = _filled(np.random.rand(len(rows), *shape[1:]), dtype, data_init, modifier_func)
        return nd.sparse.row_sparse_array((values, rows), shape, ctx), (values, rows)
    rows, columns = (_doubling if distribution == "powerlaw" else _scattered)(shape[0], shape[1], density)
    values = np.random.uniform(*((1, 3) if distribution == "powerlaw" else (0, 1)), len(rows))
    csr = nd.sparse.csr_matrix((_filled(values, dtype, data_init, modifier_func), (rows, columns)), shape, ctx)
    if shuffle_csr_indices:
        matrix = csr.astype("float64").asscipy()
        shuffle_csr_column_indices(matrix)
        csr = nd.sparse.csr_matrix(matrix, shape, ctx, dtype)
    return csr, (csr.indptr, csr.indices, csr.data)


def rand_ndarray(
    shape: Sequence[int],
    stype: str = "default",
    density: float | None = None,
    dtype: DTypeLike | None = None,
    modifier_func: Modifier = None,
    shuffle_csr_indices: bool = False,
    distribution: str | None = None,
    ctx: Context | None = None,
) -> Any:
    """Draw an array: a standard normal one if it is dense, and otherwise as ``rand_sparse_ndarray`` does."""
    if stype == "default":
        return nd.array(assign_each(random_arrays(shape), modifier_func), ctx, dtype)
    return rand_sparse_ndarray(
        shape, stype, density, dtype, distribution, None, None, modifier_func, shuffle_csr_indices, ctx
    )[0]


def create_sparse_array(
    shape: Sequence[int],
    stype: str,
    data_init: float | None = None,
    rsp_indices: Sequence[int] | np.ndarray | None = None,
    dtype: DTypeLike | None = None,
    modifier_func: Modifier = None,
    density: float = 0.5,
    shuffle_csr_indices: bool = False,
) -> Any:
    """``rand_sparse_ndarray``'s array alone. ``rsp_indices`` may be in any order."""
    rows = None if rsp_indices is None else np.sort(rsp_indices)
    drawn = rand_sparse_ndarray(shape, stype, density, dtype, None, data_init, rows, modifier_func, shuffle_csr_indices)
    return drawn[0]


def create_sparse_array_zd(
    shape: Sequence[int],
    stype: str,
    density: float,
    data_init: float | None = None,
    rsp_indices: Sequence[int] | np.ndarray | None = None,
    dtype: DTypeLike | None = None,
    modifier_func: Modifier = None,
    shuffle_csr_indices: bool = False,
) -> Any:
    """Like ``create_sparse_array``, but a ``row_sparse`` array has the rows in ``rsp_indices`` and no others."""
    density = 0.0 if stype == "row_sparse" else density
    return create_sparse_array(shape, stype, data_init, rsp_indices, dtype, modifier_func, density, shuffle_csr_indices)
