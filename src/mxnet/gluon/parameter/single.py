"""``Parameter`` and ``Constant``."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, cast

import torch
from torch import Tensor

from mixtape.core import dispatch, dtypes, storage, tape
from mixtape.core.array import wrap
from mixtape.core.attributes import Shape
from mixtape.core.context import CPU, Context, current_context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import ArgumentError, MXNetError, warn
from mixtape.core.locks import new_lock
from mixtape.core.mode import mode, scope, unobserved
from mixtape.graph.ir import Entry, Node
from mxnet import initializer
from mxnet._calls.compose import symbol
from mxnet._calls.operators import call
from mxnet._calls.placement import adopt
from mxnet._dialect import dialect
from mxnet._types import ArrayLike
from mxnet.base import _as_list, mx_real_t
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.utils import array
from mxnet.symbol.symbol import Symbol, declared_shape, var

Contexts = Context | Sequence[Context] | None
# Two threads may make a block's first call at once.
_initializing = new_lock()
# What to do, once, when a parameter gets its first values from an initializer.
after_initializing: weakref.WeakKeyDictionary[Parameter, Callable[[Parameter], None]] = weakref.WeakKeyDictionary()


class DeferredInitializationError(MXNetError):
    """A parameter was read before the first call of its block settled its shape."""


class ParameterError(ArgumentError):
    """Values do not fit a parameter."""


def clear(grad: NDArray) -> None:
    """Set a gradient to zero, whatever is being recorded."""
    old = grad._tensor
    if old.is_sparse:
        tape.rebind(grad, storage.zeros(grad.stype, old.shape, old.dtype, old.device))
    else:
        old.zero_()


class ParameterNode(Node):
    """The variable that stands for a parameter in graphs."""

    __slots__ = ("parameter",)
    parameter: weakref.ref[Parameter]


class Parameter:
    """A weight and its gradient, with a copy in each context that it was initialized on.

    A dimension of 0 or -1 is unknown. With ``allow_deferred_init``, ``initialize`` then waits for the block's first
    call. ``stype`` and ``grad_stype`` are the storage types of the weight and of its gradient.

    Example:
        >>> weight = mx.gluon.Parameter("weight", shape=(2,), init=mx.init.Constant(3))
        >>> weight.initialize()
        >>> with mx.autograd.record():
        ...     loss = (weight.data() ** 2).sum()
        >>> loss.backward()
        >>> weight.grad().asnumpy().tolist()
        [6.0, 6.0]
    """

    _var: Symbol | None = None  # a symbol that a library has put in the parameter's place
    _trainer: Callable[[], object] | None = None  # a weak reference
    _rebindings: ClassVar[int] = 0  # how often any parameter has got other arrays, or another way to read them

    def __init__(
        self,
        name: str = "weight",
        grad_req: str = "write",
        shape: int | Sequence[int] | None = None,
        dtype: DTypeLike | None = mx_real_t,
        lr_mult: float = 1.0,
        wd_mult: float = 1.0,
        init: InitializerLike | None = None,
        allow_deferred_init: bool = False,
        differentiable: bool = True,
        stype: str = "default",
        grad_stype: str = "default",
    ) -> None:
        if not {stype, grad_stype} <= set(storage.STYPES):
            raise ParameterError(f"Parameter {name!r}: stype and grad_stype must be among {', '.join(storage.STYPES)}")
        self.name, self.lr_mult, self.wd_mult, self.init = name, lr_mult, wd_mult, init
        self._shape: Shape | None = None if shape is None else declared_shape(name, shape)
        self._dtype, self._stype, self._grad_stype = dtypes.given_or(dtype, mx_real_t), stype, grad_stype
        self._allow_deferred_init, self._differentiable = allow_deferred_init, differentiable
        self._data: list[NDArray] | None = None
        self._grad: list[NDArray] | None = None
        self._ctx_list: list[Context] = []
        self._deferred_init: tuple[Any, ...] = ()  # initializer, contexts, default initializer, values
        self._node: ParameterNode | None = None
        self._in_dict = False
        self._name_is_unique = not dialect.structural_names  # where every layer has a "weight"
        self._grad_req = "null"
        self.grad_req = grad_req

    def __repr__(self) -> str:
        name = "" if dialect.structural_names else f"{self.name} "
        return f"{type(self).__name__} {name}(shape={self.shape}, dtype={self.dtype})"

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_node": None, "_trainer": None}

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in ("_data", "data"):
            Parameter._rebindings += 1

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        for data, grad in zip(self._data or (), self._grad or ()):
            tape.mark_variable(data, grad, self._grad_req, dialect.attach_grad_cuts_graph)

    # What it is.

    @property
    def grad_req(self) -> str:
        """Whether backward passes ``write`` the gradient, ``add`` to it, or (``null``) skip it."""
        return self._grad_req

    @grad_req.setter
    def grad_req(self, req: str) -> None:
        if req not in tape.GRAD_REQS:
            raise ParameterError(f"Parameter {self.name!r}: grad_req must be one of {tape.GRAD_REQS}, not {req!r}")
        req = req if self._differentiable else "null"
        if req != self._grad_req:
            self._grad_req = req
            self._init_grad()

    @property
    def dtype(self) -> Any:
        """The element type. Setting it casts."""
        return self._dtype

    @dtype.setter
    def dtype(self, dtype: DTypeLike) -> None:
        self.cast(dtype)

    @property
    def shape(self) -> Shape | Any:  # None only if no shape was given, so callers need not check
        """The shape. Setting it can only fill in unknown dimensions."""
        if self._shape is None or self._data is not None:
            return self._shape
        unknown = -1 if mode.np_shape else dialect.unknown_dim
        return tuple(size if size > 0 else unknown for size in self._shape)

    @shape.setter
    def shape(self, shape: Sequence[int] | None) -> None:
        if shape is not None:
            self._shape = self._merged_shape(declared_shape(self.name, shape))

    def _merged_shape(self, new: Shape) -> Shape:
        old = new if self._shape is None else self._shape
        if len(old) != len(new) or any(a != b and min(a, b) > 0 for a, b in zip(old, new)):
            raise ParameterError(f"Parameter {self.name!r} has shape {self.shape}, which is incompatible with {new}")
        return tuple(map(max, old, new))

    @property
    def _shape_is_known(self) -> bool:
        return self._shape is not None and all(size > 0 for size in self._shape)

    def var(self) -> Symbol:
        """Return the symbol that stands for this parameter."""
        if self._var is not None:
            return self._var
        declared = var(
            self.name, None, self.shape, self.lr_mult, self.wd_mult, self.dtype, self.init, self._stype
        )._entries[0]
        if self._node is None:
            self._node = ParameterNode(None, self.name)
            self._node.parameter = weakref.ref(self)
            if not self._name_is_unique:
                self._node.name += str(self._node.serial)
        self._node.notes |= declared.node.notes
        return symbol([Entry(self._node)], self._data[0]._is_numpy if self._data else mode.np_array)

    def _set_trainer(self, trainer: object) -> None:
        """Note which trainer updates it, or with None that none does. A sparse weight has one at a time."""
        held = self._trainer and self._trainer()
        if self._stype != "default" and trainer is not None and held is not None and held is not trainer:
            raise RuntimeError(f"Parameter {self.name!r} is stored as {self._stype}, and has a Trainer already")
        self._trainer = None if trainer is None else weakref.ref(trainer)

    # Making its arrays.

    def initialize(
        self,
        init: InitializerLike | None = None,
        ctx: Contexts = None,
        default_init: InitializerLike | None = None,
        force_reinit: bool = False,
        *,
        device: Contexts = None,
    ) -> None:
        """Fill the parameter by ``init``, or else by its own initializer, or else by ``default_init``."""
        if self._data is not None and not force_reinit:
            warn(f"Parameter {self.name!r} is already initialized, and stays so; pass force_reinit=True to start anew")
            return
        if not self._shape_is_known and not self._allow_deferred_init:
            raise ValueError(f"cannot initialize Parameter {self.name!r}: its shape {self.shape} is not fully known")
        default_init = initializer.Uniform() if default_init is None else default_init
        init = next(choice for choice in (init, self.init, default_init) if choice is not None)
        self._data = self._grad = None
        self._deferred_init = (init, list(_as_list(ctx or device or current_context())), default_init, None)
        if self._shape_is_known:
            self._finish_deferred_init()

    def _finish_deferred_init(self) -> None:
        with _initializing, unobserved():
            if not self._deferred_init:
                return
            init, contexts, default_init, values = self._deferred_init
            if self._shape is None or not self._shape_is_known:
                raise ParameterError(
                    f"cannot initialize Parameter {self.name!r}: its shape {self.shape} is not fully known; "
                    "give the layer in_units, in_channels or the like"
                )
            if values is None:
                values = wrap(torch.zeros(self._shape, dtype=dtypes.to_torch(self._dtype)), CPU, mode.np_array)
                initializer.create(default_init)(initializer.InitDesc(self.name, {"__init__": init}), values)
            self._start_from(values, contexts)
            if hook := after_initializing.pop(self, None):
                hook(self)

    def _start_from(self, values: NDArray, contexts: Sequence[Context], numpy: bool | None = None) -> None:
        if type(self)._init_impl is Parameter._init_impl and "_init_impl" not in self.__dict__:
            self._allocate(values._tensor, contexts, numpy)
            return
        with unobserved():
            own = storage.convert(values._tensor, self._stype).to(dtypes.to_torch(self._dtype), copy=True)
            self._init_impl(adopt(own, values._ctx, mode.np_array if numpy is None else numpy), list(contexts))
        self._deferred_init = ()

    def _init_impl(self, data: NDArray, ctx_list: list[Context]) -> None:
        self.shape = data.shape
        self._allocate(data._tensor, ctx_list)

    def _allocate(self, values: Tensor, contexts: Sequence[Context], numpy: bool | None = None) -> None:
        values = storage.convert(values, self._stype).to(dtypes.to_torch(self._dtype))
        numpy = mode.np_array if numpy is None else numpy
        arrays = [adopt(values.to(ctx.torch_device, copy=True), ctx, numpy) for ctx in contexts]
        self._init_grad(arrays)
        self._ctx_list, self._data, self._deferred_init = list(contexts), arrays, ()

    def _init_grad(self, arrays: list[NDArray] | None = None) -> None:
        arrays = arrays or self._data
        if arrays is None or self._grad_req == "null":
            self._grad = None
            for data in arrays or ():
                data._taped = None
            return
        with unobserved():
            for data in arrays:
                data.attach_grad(self._grad_req, self._grad_stype)
        self._grad = [data.grad for data in arrays]

    def _check_fits(self, data: NDArray, cast_dtype: bool = False, contexts: Contexts = None) -> None:
        self._merged_shape(data.shape)
        own, saved = dtypes.to_torch(self._dtype), data._tensor.dtype
        if own is not saved and not cast_dtype:
            raise ParameterError(
                f"Parameter {self.name!r} has dtype {dtypes.NAMES[own]}, which is incompatible with the saved "
                f"{dtypes.NAMES[saved]}; pass cast_dtype=True to convert"
            )
        if contexts and (self._data or self._deferred_init) and set(_as_list(contexts)) != set(self.list_ctx()):
            raise ParameterError(f"Parameter {self.name!r} is initialized on {self.list_ctx()}, not on {contexts}")

    def _load_init(
        self, data: NDArray, ctx: Contexts = None, cast_dtype: bool = False, dtype_source: str = "current"
    ) -> None:
        """Take loaded values, whether or not the parameter is initialized."""
        if cast_dtype and dtype_source not in ("current", "saved"):
            raise ParameterError(f"dtype_source must be 'current' or 'saved', not {dtype_source!r}")
        self._check_fits(data, cast_dtype, ctx)
        self._shape = data.shape
        if cast_dtype and dtype_source == "saved" and dtypes.to_torch(self._dtype) is not data._tensor.dtype:
            self.cast(dtypes.scalar_type(data._tensor.dtype))
        if self._data is not None:
            self.set_data(data)
        else:
            self._start_from(data, self._deferred_init[1] if self._deferred_init else _as_list(ctx or CPU))

    def set_data(self, data: ArrayLike) -> None:
        """Write values to the copy in every context.

        Example:
            >>> weight = mx.gluon.Parameter("weight", shape=(2,))
            >>> weight.initialize()
            >>> weight.set_data(mx.nd.array([1, 2]))
            >>> weight.data().asnumpy().tolist()
            [1.0, 2.0]
        """
        if mode.tracer is not None:
            mode.tracer.give_up("sets a parameter")
        with unobserved():
            values = data if isinstance(data, NDArray) else array(data, CPU, self._dtype)
            self.shape = values.shape
            if self._data is None:
                if not self._deferred_init:
                    raise ParameterError(f"Parameter {self.name!r} has not been initialized")
                self._deferred_init = (*self._deferred_init[:3], values.copy())
            for own in self._data or ():
                dispatch.overwrite(own, values)
        if notify := getattr(self._trainer and self._trainer(), "_weight_was_set", None):
            notify()

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move the parameter to other contexts.

        Example:
            >>> weight = mx.gluon.Parameter("weight", shape=(2,))
            >>> weight.initialize()
            >>> weight.reset_ctx(mx.cpu(1))
            >>> weight.data().context
            cpu(1)
        """
        contexts = list(_as_list(ctx or current_context()))
        if self._data is not None:
            self._start_from(self._reduce(), contexts, self._data[0]._is_numpy)
        elif self._deferred_init:
            self._deferred_init = (self._deferred_init[0], contexts, *self._deferred_init[2:])
        else:
            raise ValueError(f"cannot move Parameter {self.name!r}: it has not been initialized")

    def reset_device(self, device: Contexts) -> None:
        """The same as ``reset_ctx``."""
        self.reset_ctx(device)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert the weight and its gradient to another element type."""
        element = dtypes.to_torch(dtype)
        self._dtype = dtype
        if self._data is not None:
            old = self._grad
            self._data = [wrap(x._tensor.to(element, copy=True), x._ctx, x._is_numpy) for x in self._data]
            self._init_grad()
            with unobserved():
                for before, after in zip(old or (), self._grad or ()):
                    dispatch.overwrite(after, before)

    # Reading it.

    def _arrays(self) -> list[NDArray]:
        if self._data is not None:
            return self._data
        if self._deferred_init:
            raise DeferredInitializationError(
                f"Parameter {self.name!r} has not been initialized yet: that was deferred until the first call of "
                "its block settles its shape. Pass a batch through the network first"
            )
        raise RuntimeError(f"Parameter {self.name!r} has not been initialized; call initialize() on its block")

    def _position_of_context(self, ctx: Context | None) -> int:
        arrays = self._arrays()
        if ctx is None and len(arrays) == 1:
            return 0
        ctx = ctx or current_context()
        for wanted in (ctx, ctx.plain):
            if wanted in self._ctx_list:
                return self._ctx_list.index(wanted)
        raise MXNetError(f"Parameter {self.name!r} was not initialized on context {ctx}, only on {self._ctx_list}")

    def _require_stype(self, stype: str, alternative: str) -> None:
        if self._stype != stype:
            raise RuntimeError(f"Parameter {self.name!r} is stored as {self._stype}; read it with {alternative}()")

    def _array_at(self, position: int) -> NDArray:
        data = self._arrays()[position]
        if mode.tracer is not None:
            mode.tracer.owners[id(data)] = self
        return data

    def _check_and_get(self, arrays: list[NDArray] | None, ctx: Context | type[list] | None) -> Any:
        """Pick a context's member of ``_data`` or ``_grad``, or all for ``list``. Subclasses build ``data`` on it."""
        if ctx is list:
            return [self._check_and_get(arrays, each) for each in self.list_ctx()]
        position = self._position_of_context(cast(Context | None, ctx))
        return self._array_at(position) if arrays is self._data else self.list_grad()[position]

    def data(self, ctx: Context | None = None, *, device: Context | None = None) -> Any:
        """Return the weight in a context: by default the only one, or else the current one."""
        arrays = self._data
        if (
            arrays
            and self._stype == "default"
            and mode.tracer is None
            and (arrays[0]._ctx is ctx or arrays[0]._ctx == ctx)
        ):
            return arrays[0]
        self._require_stype("default", "row_sparse_data")
        return self._array_at(self._position_of_context(ctx or device))

    def list_data(self) -> list[Any]:
        """Return the weight in every context."""
        self._require_stype("default", "list_row_sparse_data")
        return [self._array_at(position) for position in range(len(self._arrays()))]

    def _with_rows(self, position: int, row_id: NDArray) -> NDArray:
        self._require_stype("row_sparse", "data")
        if not isinstance(row_id, NDArray):
            raise TypeError(f"row_id must be an NDArray, not {type(row_id).__name__}")
        data = self._array_at(position)
        rows = row_id._read().reshape(-1).long().unique().to(data._tensor.device)
        with scope(recording=True):  # the rows stand for the weight itself, also in a recording that starts later
            return call("_sparse_retain", data, wrap(rows, data._ctx, False))

    def row_sparse_data(self, row_id: NDArray) -> NDArray:
        """Return the rows ``row_id`` of a ``row_sparse`` weight, in ``row_id``'s context."""
        return self._with_rows(self._position_of_context(getattr(row_id, "context", None)), row_id)

    def list_row_sparse_data(self, row_id: NDArray) -> list[NDArray]:
        """Return the rows ``row_id`` of a ``row_sparse`` weight, in every context."""
        return [self._with_rows(position, row_id) for position in range(len(self._arrays()))]

    def list_grad(self) -> list[Any]:
        """Return the gradient in every context."""
        self._arrays()
        if self._grad is None:
            raise RuntimeError(f"Parameter {self.name!r} has no gradient, because grad_req='null'")
        return list(self._grad)

    def grad(self, ctx: Context | None = None, *, device: Context | None = None) -> Any:
        """Return the gradient in a context: by default the only one, or else the current one."""
        return self.list_grad()[self._position_of_context(ctx or device)]

    def list_ctx(self) -> list[Context]:
        """Return the contexts that it is, or will be, initialized on.

        Example:
            >>> weight = mx.gluon.Parameter("weight", shape=(2,))
            >>> weight.initialize(ctx=[mx.cpu(0), mx.cpu(1)])
            >>> weight.list_ctx()
            [cpu(0), cpu(1)]
        """
        if self._deferred_init:
            return list(self._deferred_init[1])
        self._arrays()
        return list(self._ctx_list)

    list_device = list_ctx

    def zero_grad(self) -> None:
        """Set the gradient to zero in every context."""
        for grad in self._grad or ():
            clear(grad)

    def _reduce(self) -> NDArray:
        """Return a copy on the CPU: the mean over the contexts, since each keeps its own BatchNorm statistics."""
        first, *others = [data._tensor.cpu() for data in self._arrays()]
        if others and first.is_floating_point() and not first.is_sparse:
            first = first + torch.stack([other - first for other in others]).sum(0) / (len(others) + 1)
        return wrap(first.clone(), CPU, self._arrays()[0]._is_numpy)


class Constant(Parameter):
    """A parameter that always has one value and no gradient: ``Constant(name, value)`` or ``Constant(value)``."""

    def __init__(self, name: ArrayLike | None = None, value: ArrayLike | None = None) -> None:
        if not isinstance(name, str):
            name, value = "const", value if name is None else name
        with unobserved():
            self.value = value if isinstance(value, NDArray) else array(value)
            self.value = self.value.as_np_ndarray() if mode.np_array and self.value.stype == "default" else self.value
        dtype = dtypes.scalar_type(self.value._tensor.dtype)
        super().__init__(name, "null", self.value.shape, dtype, differentiable=False)

    def initialize(
        self,
        init: InitializerLike | None = None,
        ctx: Contexts = None,
        default_init: InitializerLike | None = None,
        force_reinit: bool = False,
        *,
        device: Contexts = None,
    ) -> None:
        """Put the value in each context. No initializer has a say in it."""
        if self._data is None or force_reinit:
            self._start_from(self.value, _as_list(ctx or device or current_context()))
