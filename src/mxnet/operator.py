"""Operators written in Python, for ``nd.Custom``, ``sym.Custom`` and ``npx.Custom``."""

import itertools
from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from mixtape.core import dispatch
from mixtape.core.array import Array
from mixtape.core.attributes import Shape, as_text, describe
from mixtape.core.context import Context
from mixtape.core.registry import OPERATORS, Attribute, find
from mixtape.ops.custom import PROPERTIES
from mxnet._calls.operators import call, symbolic
from mxnet.base import mx_real_t
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.utils import array

T = TypeVar("T")
Lists = tuple[Sequence[Any], ...]


def _default(method: T) -> T:
    """Mark a method that the engine need not call unless a subclass replaces it."""
    method.is_default = True  # type: ignore[attr-defined]
    return method


class CustomOp:
    """The computation of a Python operator. An instance may keep values from ``forward`` for ``backward``.

    Define ``forward`` and ``backward``, and register a ``CustomOpProp`` that makes the instance. ``Custom`` then runs
    it, on arrays, on symbols and in hybridized blocks. It runs in the caller's thread, so ``print`` and ``pdb`` work.

    Example:
        >>> class Square(mx.operator.CustomOp):
        ...     def forward(self, is_train, req, in_data, out_data, aux):
        ...         self.assign(out_data[0], req[0], in_data[0] ** 2)
        ...     def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        ...         self.assign(in_grad[0], req[0], 2 * in_data[0] * out_grad[0])
        >>> @mx.operator.register("my_square")
        ... class SquareProp(mx.operator.CustomOpProp):
        ...     def create_operator(self, ctx, shapes, dtypes):
        ...         return Square()
        >>> x = mx.nd.array([1, 3])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     y = mx.nd.Custom(x, op_type="my_square")
        >>> y.backward()
        >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
        ([1.0, 9.0], [2.0, 6.0])
    """

    def forward(
        self, is_train: bool, req: list[str], in_data: list[NDArray], out_data: list[NDArray], aux: list[NDArray]
    ) -> None:
        """Write the results to ``out_data``, with ``assign``. It may update the auxiliary states ``aux``.

        The class's help has an example.

        Args:
            req: For each output, what to pass to ``assign``.
            in_data: The inputs, in the order of ``list_arguments``.
            out_data: An array for each output, of the shape and type that the description inferred.
            aux: The states, in the order of ``list_auxiliary_states``.
        """

    def backward(
        self,
        req: list[str],
        out_grad: list[NDArray],
        in_data: list[NDArray],
        out_data: list[NDArray],
        in_grad: list[NDArray],
        aux: list[NDArray],
    ) -> None:
        """Write the inputs' gradients to ``in_grad``, with ``assign``. Those left alone are zero.

        The class's help has an example.

        Args:
            req: For each input, what to pass to ``assign``; "null" if its gradient is not wanted.
            out_grad: The gradient of the final result with respect to each output.
            in_data, out_data, aux: The inputs, outputs and states of the forward pass.
            in_grad: An array for each input's gradient, in that input's shape.
        """

    def assign(self, dst: NDArray, req: str, src: Any) -> None:
        """Write or add ``src`` to ``dst``, or skip it, as ``req`` says. The two may differ in storage type.

        Args:
            dst: An array of ``out_data`` or of ``in_grad``.
            req: "write" or "inplace" to replace its values, "add" to add to them, or "null" to do nothing.
            src: An array of any kind, or a number, that broadcasts to its shape.

        Example:
            >>> total = mx.nd.array([1, 2])
            >>> mx.operator.CustomOp().assign(total, "add", 10)
            >>> total.asnumpy().tolist()
            [11.0, 12.0]
        """
        if req not in ("write", "null", "inplace", "add"):
            raise ValueError(f"req must be null, write, inplace or add, not {req!r}")
        if req == "null":
            return
        if not isinstance(src, Array) or src._tensor.shape != dst._tensor.shape:
            if hasattr(src, "tocsr"):
                src = array(src, dst.context)
            else:  # a number, a NumPy array, or something to broadcast
                src, values = dst._wrap(dst._tensor, dst.context).tostype("default"), src
                src[...] = values
        if req == "add":
            src = call("elemwise_add", dst, src.as_in_context(dst.context).astype(dst.dtype, copy=False))
        dispatch.overwrite(dst, src)


class CustomOpProp:
    """The description of a Python operator. Its constructor gets the call's keyword arguments, as strings.

    With ``need_top_grad=False`` the operator is a loss, whose ``backward`` does not read ``out_grad``.

    Define ``create_operator``. By default there is one input, ``data``, and one output of its shape and type.

    Args:
        need_top_grad: Whether ``backward`` reads the outputs' gradients.

    Example:
        >>> class RowSum(mx.operator.CustomOp):
        ...     def forward(self, is_train, req, in_data, out_data, aux):
        ...         self.assign(out_data[0], req[0], in_data[0].sum(axis=1))
        >>> @mx.operator.register("row_sum")
        ... class RowSumProp(mx.operator.CustomOpProp):
        ...     def infer_shape(self, in_shape):
        ...         return in_shape, [in_shape[0][:1]], []
        ...     def create_operator(self, ctx, shapes, dtypes):
        ...         return RowSum()
        >>> mx.nd.Custom(mx.nd.ones((2, 3)), op_type="row_sum").asnumpy().tolist()
        [3.0, 3.0]
    """

    need_top_grad_ = True

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    @_default
    def list_arguments(self) -> list[str]:
        """Name the inputs.

        A symbol makes a variable for each one that a call leaves out.

        Example:
            >>> @mx.operator.register("weighted")
            ... class Weighted(mx.operator.CustomOpProp):
            ...     def list_arguments(self):
            ...         return ["data", "weight"]
            >>> mx.sym.Custom(mx.sym.var("x"), op_type="weighted", name="layer").list_arguments()
            ['x', 'layer_weight']
        """
        return ["data"]

    @_default
    def list_outputs(self) -> list[str]:
        """Name the outputs.

        With more than one, a call on arrays returns a list.

        Example:
            >>> @mx.operator.register("bounds")
            ... class Bounds(mx.operator.CustomOpProp):
            ...     def list_outputs(self):
            ...         return ["low", "high"]
            >>> mx.sym.Custom(mx.sym.var("x"), op_type="bounds", name="range").list_outputs()
            ['range_low', 'range_high']
        """
        return ["output"]

    @_default
    def list_auxiliary_states(self) -> list[str]:
        """Name the states that ``forward`` updates in place, and that have no gradient.

        A call gives them after the arguments, and ``infer_shape`` must return their shapes.

        Example:
            >>> @mx.operator.register("counting")
            ... class Counting(mx.operator.CustomOpProp):
            ...     def list_auxiliary_states(self):
            ...         return ["count"]
            >>> mx.sym.Custom(mx.sym.var("x"), op_type="counting", name="calls").list_auxiliary_states()
            ['calls_count']
        """
        return []

    @_default
    def infer_shape(self, in_shape: list[Any]) -> Lists:
        """Return the shapes of the arguments, outputs and states. By default outputs are like the first argument.

        Args:
            in_shape: Each argument's shape. In a graph some may be unknown, and what is returned for those settles
                them.

        Example:
            >>> @mx.operator.register("project")
            ... class Project(mx.operator.CustomOpProp):
            ...     def list_arguments(self):
            ...         return ["data", "weight"]
            ...     def infer_shape(self, in_shape):
            ...         batch, width = in_shape[0]
            ...         return [(batch, width), (width, 4)], [(batch, 4)], []
            >>> mx.sym.Custom(mx.sym.var("x"), op_type="project").infer_shape(x=(2, 3))
            ([(2, 3), (3, 4)], [(2, 4)], [])
        """
        return in_shape, (in_shape[0],) * len(self.list_outputs()), ()

    @_default
    def infer_type(self, in_type: list[Any]) -> Lists:
        """Return the types of the arguments, outputs and states. By default all take the first argument's.

        Args:
            in_type: Each argument's NumPy type.

        Example:
            >>> @mx.operator.register("ranks")
            ... class Ranks(mx.operator.CustomOpProp):
            ...     def infer_type(self, in_type):
            ...         return in_type, ["int32"], []
            >>> mx.sym.Custom(mx.sym.var("x"), op_type="ranks").infer_type(x="float32")[1]
            [<class 'numpy.int32'>]
        """
        first = in_type[0] if in_type else mx_real_t
        return in_type, [first] * len(self.list_outputs()), [first] * len(self.list_auxiliary_states())

    @_default
    def infer_storage_type(self, in_stype: list[str]) -> Lists:
        """Return the storage types of the arguments, outputs and states. By default all must be dense.

        Args:
            in_stype: Each argument's storage type: "default", "csr" or "row_sparse".

        Example:
            >>> class Copy(mx.operator.CustomOp):
            ...     def forward(self, is_train, req, in_data, out_data, aux):
            ...         self.assign(out_data[0], req[0], in_data[0])
            >>> @mx.operator.register("sparse_copy")
            ... class CopyProp(mx.operator.CustomOpProp):
            ...     def infer_storage_type(self, in_stype):
            ...         return in_stype, in_stype, []
            ...     def create_operator(self, ctx, shapes, dtypes):
            ...         return Copy()
            >>> mx.nd.Custom(mx.nd.eye(2).tostype("csr"), op_type="sparse_copy").stype
            'csr'
        """
        _require_dense("infer_storage_type", in_stype)
        return in_stype, ["default"] * len(self.list_outputs()), ["default"] * len(self.list_auxiliary_states())

    @_default
    def infer_storage_type_backward(
        self,
        ograd_stype: list[str],
        in_stype: list[str],
        out_stype: list[str],
        igrad_stype: list[str],
        aux_stype: list[str],
    ) -> Lists:
        """Return the same five lists, with each "undefined" decided. By default all are dense.

        Args:
            ograd_stype, in_stype, out_stype: The storage types of the outputs' gradients, of the inputs, and of the
                outputs.
            igrad_stype, aux_stype: Those of the inputs' gradients, and of the states.

        Example:
            >>> dense = ["default"]
            >>> mx.operator.CustomOpProp().infer_storage_type_backward(dense, dense, dense, ["undefined"], [])[3]
            ['default']
        """
        _require_dense("infer_storage_type_backward", [*ograd_stype, *igrad_stype])
        return tuple(["default"] * len(group) for group in (ograd_stype, in_stype, out_stype, igrad_stype, aux_stype))

    @_default
    def declare_backward_dependency(self, out_grad: list[int], in_data: list[int], out_data: list[int]) -> list[int]:
        """Return the ids, of those given, that ``backward`` reads. Other inputs and outputs are freed, and empty.

        Args:
            out_grad, in_data, out_data: An id for each output's gradient, each input, and each output.

        Example:
            >>> mx.operator.CustomOpProp(need_top_grad=False).declare_backward_dependency([0], [1], [2])
            [1, 2]
        """
        return [*(out_grad if self.need_top_grad_ else ()), *in_data, *out_data]

    def create_operator(self, ctx: Context, in_shapes: list[Any], in_dtypes: list[Any]) -> CustomOp:
        """Make the ``CustomOp`` for inputs like these: the arguments, and then the auxiliary states.

        The class's help has an example.

        Args:
            in_shapes, in_dtypes: The shape and the NumPy type of each.
        """
        return CustomOp()


def _require_dense(method: str, stypes: Sequence[str]) -> None:
    for stype in stypes:
        if stype not in ("default", "undefined"):
            raise AssertionError(f"the default {method} takes no {stype} array; override it to support sparse storage")


def register(reg_name: str) -> Callable[[type[T]], type[T]]:
    """Make a decorator that registers a ``CustomOpProp`` class under ``op_type=reg_name``.

    A graph file holds only that name, so import the module that registers it before running the file.

    Args:
        reg_name: The name. A later class of the same name replaces an earlier one.

    Example:
        >>> @mx.operator.register("nothing_yet")
        ... class Described(mx.operator.CustomOpProp):
        ...     pass
        >>> mx.sym.Custom(mx.sym.var("x"), op_type="nothing_yet", name="op").list_outputs()
        ['op_output']
    """

    def decorate(prop_cls: type[T]) -> type[T]:
        PROPERTIES[reg_name] = prop_cls
        return prop_cls

    return decorate


class OperatorArguments(NamedTuple):
    """The inputs and attributes of a built-in operator."""

    narg: int
    names: list[str]
    types: list[str]


def get_all_registered_operators() -> list[str]:
    """Name the built-in operators."""
    return sorted(OPERATORS)


def get_all_registered_operators_grouped() -> dict[str, list[str]]:
    """For each built-in operator's own name, all its names."""
    return {op.name: list(op.names) for op in OPERATORS.values()}


def _described(attribute: Attribute) -> str:
    """Say what an attribute takes and whether it is required, in MXNet's words."""
    kind, default = attribute.annotation, attribute.default
    if get_origin(kind) is Literal:
        choices = "{" + ", ".join(sorted(repr(str(choice)) for choice in get_args(kind))) + "}"
        return f"{choices}, required" if default is Parameter.empty else f"{choices},optional, default='{default}'"
    words = "boolean" if kind is bool else "Shape(tuple)" if kind == Shape else describe(kind)
    shown = int(default) if isinstance(default, bool) else list(default) if isinstance(default, tuple) else default
    return f"{words}, required" if default is Parameter.empty else f"{words}, optional, default={as_text(shown)}"


def get_operator_arguments(op_name: str) -> OperatorArguments:
    """Describe a built-in operator's arguments."""
    op = find(op_name)
    types = dict.fromkeys(op.parameters, "NDArray-or-Symbol") | ({"args": "NDArray-or-Symbol[]"} if op.variadic else {})
    types |= {name: _described(op.attributes[name]) for name in op.public_attributes}
    return OperatorArguments(len(types), list(types), list(types.values()))


# The interface that came before CustomOp, in which one object is both the description and the computation.

_legacy_numbers = itertools.count()


class PythonOp(CustomOpProp):
    """The base of ``NumpyOp`` and ``NDArrayOp``. Calling an instance on symbols applies it."""

    _on_numpy = False

    def need_top_grad(self) -> bool:
        """Tell whether ``backward`` reads ``out_grad``."""
        return self.need_top_grad_

    def forward(self, in_data: list[Any], out_data: list[Any]) -> None:
        """Write the results to ``out_data``."""
        out_data[0][:] = in_data[0]

    def backward(self, out_grad: list[Any], in_data: list[Any], out_data: list[Any], in_grad: list[Any]) -> None:
        """Write the inputs' gradients to ``in_grad``."""
        in_grad[0][:] = 1.0

    def create_operator(self, ctx: Context, in_shapes: list[Any], in_dtypes: list[Any]) -> CustomOp:
        """Wrap this object as a ``CustomOp``."""
        return _LegacyOp(self)

    def get_symbol(self, *args: object, **kwargs: object) -> Any:
        """Apply the operator to symbols."""
        name = f"{type(self).__name__}{next(_legacy_numbers)}"
        PROPERTIES[name] = lambda: self
        return symbolic(call)("Custom", *args, op_type=name, **kwargs)

    __call__ = get_symbol


class NDArrayOp(PythonOp):
    """An operator on NDArrays, in the style before ``CustomOp``."""


class NumpyOp(PythonOp):
    """An operator on NumPy arrays, in the style before ``CustomOp``.

    Define ``forward`` and ``backward``, and describe it with the methods of ``CustomOpProp``. New code should use
    ``CustomOp``.

    Example:
        >>> class Twice(mx.operator.NumpyOp):
        ...     def forward(self, in_data, out_data):
        ...         out_data[0][:] = 2 * in_data[0]
        >>> Twice()(mx.sym.var("x")).eval(x=mx.nd.array([1, 2]))[0].asnumpy().tolist()
        [2.0, 4.0]
    """

    _on_numpy = True


class _LegacyOp(CustomOp):
    def __init__(self, op: PythonOp) -> None:
        self._op = op

    def _call(self, method: Callable[..., None], *groups: list[Any]) -> None:
        """Call a method that writes to the last of its lists."""
        given = [[x.asnumpy() for x in group] for group in groups] if self._op._on_numpy else groups
        method(*given)
        for target, values in zip(groups[-1], given[-1]):
            target[:] = values

    def forward(
        self, is_train: bool, req: list[str], in_data: list[NDArray], out_data: list[NDArray], aux: list[NDArray]
    ) -> None:
        self._call(self._op.forward, in_data, out_data)

    def backward(self, req: list[str], *groups: list[NDArray]) -> None:
        self._call(self._op.backward, *groups[:4])
