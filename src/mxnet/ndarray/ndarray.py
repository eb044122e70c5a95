"""``NDArray``."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, overload

import numpy as np
import torch

from mixtape.core import dispatch, dtypes, gpus, storage, tape
from mixtape.core.array import Array, wrap
from mixtape.core.attributes import Shape, parser_for
from mixtape.core.context import CPU, Context, num_gpus
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentTypeError, MXValueError
from mixtape.core.mode import mode, scope
from mixtape.core.registry import find
from mixtape.formats import params
from mixtape.ops import identity
from mixtape.ops.reshape import reshape
from mxnet._calls import subscripts
from mxnet._calls.methods import Methods
from mxnet._calls.operators import call
from mxnet._calls.placement import place
from mxnet._compat.forwarding import forward_to_package
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, AxesLike, ShapeLike
from mxnet.ndarray.fast_paths import install_arithmetic

if TYPE_CHECKING:
    from mxnet.ndarray.sparse import CSRNDArray, RowSparseNDArray

Bounds = Sequence[int | None]
py_slice = slice
_STORAGE_TYPE_STR_TO_ID = {"undefined": -1} | {stype: code for code, stype in enumerate(storage.STYPES)}
_STORAGE_TYPE_ID_TO_STR = {code: stype for stype, code in _STORAGE_TYPE_STR_TO_ID.items()}
_DTYPE_NP_TO_MX = {None: -1} | {dtypes.scalar_type(dtype): code for dtype, code in dtypes.CODES.items()}
_DTYPE_MX_TO_NP = {code: dtype for dtype, code in _DTYPE_NP_TO_MX.items()}

_lent: weakref.WeakValueDictionary[int | None, NDArray] = weakref.WeakValueDictionary()


class NDArray(Array, Methods, kind="default"):
    """A dense array with MXNet's semantics. Make one with ``mx.nd.array``, ``mx.nd.zeros`` and the like.

    Arithmetic broadcasts, and comparisons give ones and zeros in the operands' type. Indexing with integers, or with
    slices that keep the memory in one piece, gives a view. Most operators of ``mx.nd`` are methods too.

    Example:
        >>> x = mx.nd.array([[1, 2], [3, 4]])
        >>> x[0] = 0
        >>> (x + 1).sum(axis=1).asnumpy().tolist(), x.shape, x.context
        ([2.0, 9.0], (2, 2), cpu(0))
    """

    __slots__ = ()

    def __init__(self, handle: Array | ctypes.c_void_p | None, writable: bool = True) -> None:
        if isinstance(handle, ctypes.c_void_p):
            handle, writable = _lent[handle.value] if writable else _lent[handle.value].copy(), True
        if not writable:
            raise NotImplementedError("writable=False is not supported: every array can be written to")
        self._tensor, self._ctx = (torch.zeros(0), CPU) if handle is None else (handle._tensor, handle._ctx)
        self._taped, self._is_mask = None, False

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        """A monitor's callback for MXNet 1.9 casts what it gets to a pointer, and hands that to the constructor."""
        _lent[id(self)] = self
        return ctypes.c_void_p(id(self))

    # What it is.

    @property
    def handle(self) -> NDArray:
        """What the constructor takes to make another array over the same memory."""
        return self

    @property
    def writable(self) -> bool:
        """Always true."""
        return True

    @property
    def shape(self) -> Shape:
        """The size of each dimension."""
        if mode.tracer is not None:
            mode.tracer.measure(self)
        return tuple(self._tensor.shape)

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return self._tensor.ndim

    @property
    def size(self) -> int:
        """The number of elements."""
        if mode.tracer is not None:
            mode.tracer.measure(self)
        return self._tensor.numel()

    @property
    def dtype(self) -> Any:
        """The element type, as a class such as ``numpy.float32``."""
        return dtypes.scalar_type(self._tensor.dtype)

    @property
    def __numpy_dtype__(self) -> np.dtype:
        return dtypes.TO_NUMPY[self._tensor.dtype]

    @property
    def stype(self) -> str:
        """The storage type: ``default``, ``csr`` or ``row_sparse``."""
        return storage.stype_of(self._tensor)

    @property
    def context(self) -> Context:
        """Where the array lives."""
        return self._ctx

    ctx = device = context

    def __len__(self) -> int:
        if not self._tensor.ndim:
            raise TypeError("len() of an array with no dimensions")
        if mode.tracer is not None:
            mode.tracer.measure(self)
        return self._tensor.shape[0]

    def __repr__(self) -> str:
        return f"\n{self._shown()}\n<{type(self).__name__} {'x'.join(map(str, self._tensor.shape))} @{self._ctx}>"

    def _shown(self) -> np.ndarray:
        """Read the values to print them. Nothing is computed from that, so a trace goes on."""
        with scope(tracer=None):
            return self._numpy()

    # Its values, in Python.

    def asnumpy(self) -> np.ndarray:
        """Copy the values into a NumPy array.

        It has the same shape and type, and shares no memory. A hybridized block that calls this runs eagerly.

        Example:
            >>> mx.nd.array([1, 2]).asnumpy()
            array([1., 2.], dtype=float32)
        """
        values = self._numpy()
        return values.copy() if self._tensor.is_cpu and not self._tensor.is_sparse else values

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("an NDArray becomes a NumPy array by a copy; use DLPack to share memory")
        return np.array(self._numpy(), dtype=dtype)

    def asscalar(self) -> Any:
        """Return the only element, as a NumPy scalar.

        Example:
            >>> float(mx.nd.array([1, 2]).sum().asscalar())
            3.0
        """
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not a scalar")
        return self._numpy().flat[0]

    def item(self, *args: Any) -> Any:
        """Return the only element, or the one at an index, as a Python number."""
        return self._numpy().item(*args)

    def __bool__(self) -> bool:
        if self.size > 1:
            raise ValueError("the truth value of an array with several elements is ambiguous")
        return bool(self.size and self.asscalar())

    def __float__(self) -> float:
        return float(self.asscalar())

    def __int__(self) -> int:
        return int(self.asscalar())

    def wait_to_read(self) -> None:
        """Wait until the values are computed, which on a CPU they already are.

        Call it before reading a clock, to time work on a GPU.

        Example:
            >>> y = mx.nd.dot(mx.nd.ones((2, 3)), mx.nd.ones((3, 1)))
            >>> y.wait_to_read()
            >>> y.asnumpy().tolist()
            [[3.0], [3.0]]
        """
        if not self._tensor.is_cpu:
            gpus.synchronize(self._tensor.device)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (None,), self.__getstate__()

    def __getstate__(self) -> dict[str, bytes]:
        return {"handle": params.encode_array(self._read(), self._ctx)}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        tensor, ctx = params.decode_array(state["handle"])
        self._ctx = CPU if ctx.device_type == "gpu" and not 0 <= ctx.device_id < num_gpus() else ctx.plain
        self._tensor, self._taped = tensor.to(self._ctx.torch_device), None

    def __dlpack__(self, **options: Any) -> Any:
        if self._tensor.is_cpu and type(stream := options.get("stream")) is int and stream != -1:
            raise MXValueError(f"__dlpack__: an array on a CPU has no stream {stream}")
        return self._exposed().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._tensor.__dlpack_device__()

    def to_dlpack_for_write(self) -> object:
        """Return a DLPack capsule that shares the array's memory."""
        return torch.utils.dlpack.to_dlpack(self._exposed())

    to_dlpack_for_read = to_dlpack_for_write

    # Copies and views.

    def copy(self) -> Self:
        """Return a copy in the same context."""
        return self.copyto(self._ctx)

    def copyto(self, other: NDArray | Context) -> Any:
        """Copy the values into an array, or into a new one in a context, and return that array."""
        if isinstance(other, Context):
            same_device = other.torch_device == self._tensor.device
            op, attrs = (identity.copy, {}) if same_device else (identity.move, {"to": other})
            return place(dispatch.invoke(op, [self], attrs, self._is_numpy, other)[0])
        if not isinstance(other, NDArray):
            raise TypeError(f"copyto takes an NDArray or a Context, not {type(other).__name__}")
        if other is not self:
            dispatch.overwrite(other, self)
        return other

    def as_in_context(self, context: Context) -> Self:
        """Return the array itself if it lives in ``context``, and otherwise a copy that does.

        Example:
            >>> x = mx.nd.ones(2)
            >>> x.as_in_context(mx.cpu(0)) is x, x.as_in_context(mx.cpu(1)).context
            (True, cpu(1))
        """
        return self if context == self._ctx else self.copyto(context)

    def as_in_ctx(self, ctx: Context) -> Self:
        """The same as ``as_in_context``."""
        return self.as_in_context(ctx)

    def to_device(self, device: Context) -> Self:
        """The same as ``as_in_context``."""
        return self.as_in_context(device)

    def astype(self, dtype: DTypeLike, copy: bool = True) -> Self:
        """Convert the elements. Without ``copy``, an array that has the type already is returned itself."""
        dtype = dtypes.to_torch("float32" if dtype is None else dtype)
        return self if not copy and dtype is self._tensor.dtype else call("Cast", self, dtype=dtype)

    @overload
    def tostype(self, stype: Literal["csr"]) -> CSRNDArray: ...
    @overload
    def tostype(self, stype: Literal["row_sparse"]) -> RowSparseNDArray: ...
    @overload
    def tostype(self, stype: str) -> NDArray: ...
    def tostype(self, stype: str) -> NDArray:
        """Return a copy in another storage type."""
        return call("cast_storage", self, stype=stype)

    def as_np_ndarray(self) -> Any:
        """See the same memory and gradient as an ``mxnet.numpy.ndarray``."""
        if self._tensor.is_sparse:
            raise ValueError(f"a {self.stype} array cannot be an mxnet.numpy.ndarray; use tostype('default') first")
        return self if self._is_numpy else dispatch.alias(self, True)

    def as_nd_ndarray(self) -> NDArray:
        """See the same memory and gradient as an ``NDArray``."""
        return dispatch.alias(self, False) if self._is_numpy else self

    def reshape(self, *shape: ShapeLike, **kwargs: object) -> Self:
        """See the same memory in another shape, which may have the codes of ``mx.nd.reshape``."""
        if shape:
            kwargs["shape"] = shape[0] if len(shape) == 1 else shape
        if "shape" not in kwargs:
            raise ArgumentTypeError("reshape needs a shape")
        return dispatch.view(reshape, self, reshape.parse(kwargs), self._is_numpy)

    def _reshaped(self, name: str, inplace: bool, **attrs: object) -> Self:
        op = find(name)
        return dispatch.view(op, self, op.parse(attrs), self._is_numpy) if inplace else call(name, self, **attrs)

    def expand_dims(self, axis: int, inplace: bool = False) -> Self:  # type: ignore[override]
        """Insert a dimension of 1. With ``inplace``, the result shares this array's memory."""
        return self._reshaped("expand_dims", inplace, axis=axis)

    def squeeze(self, axis: AxesLike = None, inplace: bool = False) -> Self:  # type: ignore[override]
        """Drop dimensions of 1. With ``inplace``, the result shares this array's memory."""
        return self._reshaped("squeeze", inplace, axis=axis)

    def flatten(self, inplace: bool = False) -> Self:  # type: ignore[override]
        """Merge all dimensions after the first. With ``inplace``, the result shares this array's memory."""
        return self._reshaped("Flatten", inplace)

    def broadcast_to(self, shape: Sequence[int]) -> Self:  # type: ignore[override]
        """Repeat the array to ``shape``, which may have more dimensions."""
        shape = parser_for(Shape)(shape)
        padded = self.reshape((1,) * (len(shape) - self.ndim) + self.shape) if len(shape) > self.ndim else self
        sizes = zip(padded._tensor.shape, shape)
        if padded.ndim > len(shape) or any(have != 1 and want not in (have, 0, -1) for have, want in sizes):
            raise MXValueError(f"broadcast_to: shape {self.shape} cannot be broadcast to {shape}")
        return call("broadcast_to", padded, shape=shape)

    @property
    def T(self) -> Self:
        """A copy with the dimensions reversed; a vector is returned itself."""
        return self if self.ndim < 2 else self.transpose()

    def __getitem__(self, key: object) -> Self:
        return subscripts.get(self, key)

    def __setitem__(self, key: object, value: object) -> None:
        subscripts.assign(self, key, value)

    def _at(self, idx: int) -> Self:
        return self[idx]

    def _slice(self, start: int | None, stop: int | None) -> Self:
        return self[start:stop]

    def _sync_copyfrom(self, source_array: np.ndarray) -> None:
        if (shape := np.shape(source_array)) != self.shape:
            raise ValueError(f"an array of shape {self.shape} cannot take values of shape {shape}")
        self[...] = source_array

    def __iter__(self) -> Iterator[Self]:
        return (self[row] for row in range(len(self)))

    def slice_assign(self, rhs: ArrayLike, begin: Bounds, end: Bounds, step: Bounds) -> Self:
        """Write ``rhs`` to the slice from ``begin`` to ``end``, and return this array."""
        self[tuple(map(slice, begin, end, step or [None] * len(begin)))] = rhs
        return self

    def slice_assign_scalar(self, value: float, begin: Bounds, end: Bounds, step: Bounds) -> Self:
        """Fill the slice from ``begin`` to ``end``, and return this array."""
        return self.slice_assign(value, begin, end, step)

    # Gradients.

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        """Give the array a ``grad`` of zeros, which backward passes ``write`` or ``add`` to.

        What it was computed from is forgotten, so gradients stop here.

        Example:
            >>> x = mx.nd.array([1, 2])
            >>> x.attach_grad("add")
            >>> for _ in range(2):
            ...     with mx.autograd.record():
            ...         y = 3 * x
            ...     y.backward()
            >>> x.grad.asnumpy().tolist()
            [6.0, 6.0]
        """
        tensor = self._tensor
        zeros = storage.zeros(stype or self.stype, tensor.shape, tensor.dtype, tensor.device)
        tape.mark_variable(self, wrap(zeros, self._ctx, self._is_numpy), grad_req, dialect.attach_grad_cuts_graph)

    @property
    def grad(self) -> Self | Any:  # and not None, which every use would have to rule out
        """The array that holds the gradient, or None if there is none."""
        variable = tape.variable_of(self)
        grad = None if variable is None else variable.grad
        return grad if grad is None or grad._is_numpy == self._is_numpy else dispatch.alias(grad, self._is_numpy)

    def drop_grad(self) -> None:
        """Undo ``attach_grad``."""
        if variable := tape.variable_of(self):
            variable.grad, variable.req = None, "null"

    @property
    def _fresh_grad(self) -> bool:
        variable = tape.variable_of(self)
        return variable is not None and variable.fresh

    @_fresh_grad.setter
    def _fresh_grad(self, fresh: bool) -> None:
        if variable := tape.variable_of(self):
            variable.fresh = bool(fresh)

    def detach(self) -> Self:
        """See the same memory as an array through which no gradient flows."""
        result = wrap(self._tensor, self._ctx, self._is_numpy)
        if mode.tracer is not None:
            mode.tracer.add(identity.block_grad, [self], {}, [result], None)
            mode.tracer.share(self, result)
        return result

    def backward(self, out_grad: NDArray | None = None, retain_graph: bool = False, train_mode: bool = True) -> None:
        """Deliver this array's gradient to the variables that it was computed from."""
        with scope(training=train_mode, recording=False):
            tape.backward([self], [out_grad], retain_graph)


install_arithmetic(NDArray)
forward_to_package(globals())
