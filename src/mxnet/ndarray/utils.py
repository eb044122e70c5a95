"""Making arrays from other data, and saving and loading them."""

import sys
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes, storage
from mixtape.core.array import wrap
from mixtape.core.attributes import Shape, parser_for
from mixtape.core.context import CPU, Context, context_of
from mixtape.core.dtypes import DTypeLike
from mixtape.core.gpus import synchronize
from mixtape.core.mode import mode, scope
from mixtape.formats import params
from mixtape.formats.files import PathLike
from mixtape.ops.operands import legacy_scalar, normalize_axis
from mxnet._calls import functions
from mxnet._calls.operators import call, unknown_shape
from mxnet._calls.placement import adopt, chosen_context
from mxnet._types import ShapeLike
from mxnet.base import _as_list
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "array", "concatenate", "empty", "from_dlpack", "from_numpy", "load", "load_frombuffer", "moveaxis", "save",
    "to_dlpack_for_read", "to_dlpack_for_write", "waitall", "zeros",
]  # fmt: skip


if TYPE_CHECKING:
    from scipy.sparse import spmatrix


class Placing(TypedDict, total=False):
    """The further keywords of ``zeros`` and ``empty``."""

    device: Context | None
    out: NDArray | None
    name: str | None
    __layout__: str  # from a cell's ``state_info``


def _from_scipy(matrix: "spmatrix", dtype: DTypeLike | None) -> Tensor:
    csr = matrix.tocsr(copy=True)
    csr.check_format()
    csr.sum_duplicates()
    values = dtypes.tensor_from(csr.data, None if dtype is None else dtypes.to_torch(dtype))
    return storage.checked_csr(values, dtypes.tensor_from(csr.indices), dtypes.tensor_from(csr.indptr), csr.shape)


def array(
    source_array: object, ctx: Context | None = None, dtype: DTypeLike | None = None, *, device: Context | None = None
) -> NDArray:
    """Copy data into a new array. It is float32 unless ``dtype`` or a source NDArray or SciPy matrix says otherwise.

    Example:
        >>> x = mx.nd.array([[1, 2, 3]])
        >>> x.shape, x.dtype.__name__
        ((1, 3), 'float32')
    """
    ctx = chosen_context(ctx, device)
    if isinstance(source_array, NDArray):
        source = source_array.as_nd_ndarray()
        return source.astype(dtypes.given_or(dtype, source.dtype), copy=False).copyto(ctx)
    # SciPy is slow to import, and whoever has one of its matrices has done that.
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(source_array):
        return adopt(_from_scipy(source_array, dtype), ctx)
    return adopt(legacy_scalar(dtypes.tensor_from(source_array, dtypes.to_torch(dtypes.given_or(dtype)))), ctx)


def zeros(
    shape: ShapeLike,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    stype: str | None = None,
    **kwargs: Unpack[Placing],
) -> NDArray:
    """Zeros, float32 by default, in any storage type.

    Example:
        >>> mx.nd.zeros((1, 2), dtype="int32").asnumpy().tolist()
        [[0, 0]]
    """
    if stype in (None, "default"):
        return cast(NDArray, functions.zeros(shape, ctx, dtype, **kwargs))
    ctx, out = chosen_context(ctx, kwargs.pop("device", None)), kwargs.pop("out", None)
    if kwargs:
        raise TypeError(f"zeros: a sparse array takes no argument {min(kwargs)!r}")
    sizes, element = parser_for(Shape)(shape), dtypes.to_torch(dtypes.given_or(dtype))
    if 0 in sizes and not mode.np_shape:
        raise unknown_shape("zeros", sizes)
    result = adopt(storage.zeros(str(stype), sizes, element, ctx.torch_device), ctx)
    return result if out is None else result.copyto(out)


def empty(
    shape: ShapeLike,
    ctx: Context | None = None,
    dtype: DTypeLike | None = None,
    stype: str | None = None,
    **kwargs: Unpack[Placing],
) -> NDArray:
    """An array whose values are not specified.

    Example:
        >>> x = mx.nd.empty((1, 2))
        >>> x[:] = 7
        >>> x.asnumpy().tolist()
        [[7.0, 7.0]]
    """
    with scope(np_shape=True):  # here 0 is a size, whatever the switch says
        return zeros(shape, ctx, dtype, stype, **kwargs)


def _writable_view(values: np.ndarray) -> np.ndarray | None:
    """See an array's memory as writable, whatever its flags say, unless a write would crash the process."""
    if values.flags.writeable:
        return values
    owner = values
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    if not (owner.flags.owndata or owner.flags.writeable):
        return None
    interface = values.__array_interface__ | {"data": (values.ctypes.data, False)}
    return np.asarray(SimpleNamespace(__array_interface__=interface, keeps_alive=values))


def from_numpy(ndarray: np.ndarray, zero_copy: bool = True, array_cls: type[NDArray] = NDArray) -> NDArray:
    """Make an array with a NumPy array's dtype, of ``array_cls``: ``NDArray`` or ``mx.np.ndarray``.

    With ``zero_copy`` the two share their memory, and the NumPy array becomes read-only. Memory that nothing may write
    to, such as that of ``bytes`` or of a file mapped for reading, is copied.
    """
    if array_cls._is_numpy:
        return from_numpy(ndarray, zero_copy).as_np_ndarray()
    if not zero_copy:
        return adopt(dtypes.tensor_from(ndarray), CPU)
    if not ndarray.flags.c_contiguous:
        raise ValueError("only a C-contiguous array can be shared; pass zero_copy=False")
    shared = _writable_view(ndarray)
    result = adopt(dtypes.tensor_from(ndarray) if shared is None else torch.from_numpy(shared), CPU)
    result._exposed()
    ndarray.flags.writeable = False
    return result


def from_dlpack(dlpack: object) -> NDArray:
    """Make an array that shares the memory of a DLPack capsule, or of an object with ``__dlpack__``."""
    if isinstance(dlpack, np.ndarray) and not dlpack.flags.writeable:
        raise ValueError("from_dlpack: read-only memory cannot be shared, as every array can be written to")
    is_reversed = min(getattr(dlpack, "strides", None) or [0]) < 0  # on which PyTorch aborts the process
    if is_reversed or not (tensor := torch.from_dlpack(dlpack)).is_contiguous():
        raise ValueError("from_dlpack: only contiguous memory can be shared")
    result = wrap(tensor, context_of(tensor), False)
    result._exposed()
    return result


def to_dlpack_for_write(data: NDArray) -> object:
    """Return a DLPack capsule that shares the array's memory."""
    return data.to_dlpack_for_write()


to_dlpack_for_read = to_dlpack_for_write


def concatenate(arrays: Sequence[NDArray], axis: int = 0, always_copy: bool = True) -> NDArray:
    """Join a list of arrays. Without ``always_copy``, a single array is returned itself."""
    return arrays[0] if len(arrays) == 1 and not always_copy else call("Concat", *arrays, dim=axis)


def moveaxis(tensor: NDArray, source: ShapeLike, destination: ShapeLike) -> NDArray:
    """Move axes to new positions, and keep the others in order."""
    try:
        moved, places = ([normalize_axis(n, tensor.ndim) for n in parser_for(Shape)(x)] for x in (source, destination))
    except IndexError as error:
        raise getattr(np, "exceptions", np).AxisError(f"moveaxis: {error}") from None  # moved in NumPy 1.25
    if not len(moved) == len(set(moved)) == len(places) == len(set(places)):
        raise ValueError(f"moveaxis: {source} and {destination} must name as many distinct axes")
    order = [axis for axis in range(tensor.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved)):
        order.insert(place, axis)
    return call("transpose", tensor, axes=order)


def waitall() -> None:
    """Wait for the GPUs. On a CPU, work is done and errors are raised when a call returns.

    Call it before reading a clock. It is ``mx.npx.waitall`` too.

    Example:
        >>> y = mx.nd.ones(2) * 3
        >>> mx.nd.waitall()
        >>> y.asnumpy().tolist()
        [3.0, 3.0]
    """
    synchronize()


def save(fname: PathLike, data: NDArray | Sequence[NDArray] | Mapping[str, NDArray]) -> None:
    """Save an array, a list of arrays, or a dict of them by name. An earlier file stays whole if this fails.

    Example:
        >>> mx.nd.save("arrays", {"weight": mx.nd.array([1, 2])})
        >>> mx.nd.load("arrays")["weight"].asnumpy().tolist()
        [1.0, 2.0]
    """
    names = list(data) if isinstance(data, Mapping) else []
    arrays = list(data.values()) if isinstance(data, Mapping) else _as_list(data)
    if not all(isinstance(value, NDArray) for value in arrays) or not all(isinstance(name, str) for name in names):
        raise TypeError("save takes an NDArray, a list of them, or a dict of them with strings for keys")
    params.save(fname, [value._read() for value in arrays], names)


def _loaded(tensors: Sequence[Tensor], names: Sequence[str]) -> dict[str, NDArray] | list[NDArray]:
    arrays = [adopt(tensor, CPU) for tensor in tensors]
    return dict(zip(names, arrays)) if names else arrays


def load(fname: PathLike) -> Any:
    """Load a list or a dict of arrays onto the CPU.

    Example:
        >>> mx.nd.save("arrays", [mx.nd.ones(2), mx.nd.ones(3)])
        >>> [x.shape for x in mx.nd.load("arrays")]
        [(2,), (3,)]
    """
    return _loaded(*params.load(fname))


def load_frombuffer(buf: bytes) -> Any:
    """Like ``load``, from a file's content."""
    if not isinstance(buf, bytes | bytearray | memoryview):
        raise TypeError(f"load_frombuffer takes bytes, not {type(buf).__name__}")
    return _loaded(*params.decode(bytes(buf), "the buffer"))
