"""Elementwise functions of two operands, with ``mx.nd``'s semantics: the result has the operands' one type.

Each comes in three forms: broadcasting, for equal shapes, and with a number for one operand.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar
from mixtape.core.dtypes import constant
from mixtape.core.examples import on_values
from mixtape.core.registry import Operator, Options, operator
from mixtape.core.rules import (
    CanonicalRule,
    Spelling,
    Types,
    ValueType,
    broadcast_shape,
    first_type,
    one_type,
    same_shape,
)
from mixtape.ops.operands import check_same_dtype

Binary = Callable[[Tensor, Tensor], Tensor]

# By the broadcasting operator's name: the bare function, which arrays call directly when nothing is observing.
FUNCTIONS: dict[str, Binary] = {}
# For the help: what each gives for the column [[2], [8]] and the row [[2, 4]].
_EXAMPLES = {
    "broadcast_add": [[4.0, 6.0], [10.0, 12.0]],
    "broadcast_sub": [[0.0, -2.0], [6.0, 4.0]],
    "broadcast_mul": [[4.0, 8.0], [16.0, 32.0]],
    "broadcast_div": [[1.0, 0.5], [4.0, 2.0]],
    "broadcast_maximum": [[2.0, 4.0], [8.0, 8.0]],
    "broadcast_minimum": [[2.0, 2.0], [2.0, 4.0]],
    "broadcast_greater": [[0.0, 0.0], [1.0, 1.0]],
    "broadcast_lesser": [[0.0, 1.0], [0.0, 0.0]],
}
_OTHER_EXAMPLES = {
    "broadcast_logical_or": on_values("nd.broadcast_logical_or", [0, 5], [0], gives=[0.0, 1.0]),
    "elemwise_add": on_values("nd.elemwise_add", [1, 2], [10, 20], gives=[11.0, 22.0]),
    "elemwise_mul": on_values("nd.elemwise_mul", [1, 2], [10, 20], gives=[10.0, 40.0]),
}
_BROADCASTING = """

The shapes are lined up from the right, and an axis of size 1 is repeated to match the other operand's. Both operands
have one type, which is the result's too; true and false are 1 and 0."""


def _example(names: str) -> str:
    name = names.split()[0]
    if name in _EXAMPLES:
        return on_values(f"nd.{name}", [[2], [8]], [[2, 4]], gives=_EXAMPLES[name])
    return _OTHER_EXAMPLES.get(name, "")


def _with_float(names: str) -> CanonicalRule:
    """Beside floating values, it makes no difference whether a number is an integer."""

    def rule(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
        return (names.split()[0], {"scalar": float(attrs.scalar)}) if inputs[0].dtype.is_floating_point else None

    return rule


def _counting(dtype: torch.dtype, scalar: float) -> torch.dtype:
    """Beside a number, booleans are ones and zeros."""
    return dtype if dtype is not torch.bool else torch.float32 if scalar % 1 else torch.int64


def _scalar_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    if inputs[0] is torch.bool:
        return [], [_counting(torch.bool, attrs.scalar)]
    return first_type(inputs, outputs, attrs)


def _define(
    function: Binary, formula: str, broadcast: str, equal: str, scalar: str, swapped: str = "", **rest: Unpack[Options]
) -> Operator[[Tensor, Tensor], Tensor]:
    FUNCTIONS[broadcast.split()[0]] = function
    elementwise = partial(operator, **rest | {"elementwise": True})
    on_arrays = partial(elementwise, types=one_type)

    def doc(left: str, right: str, detail: str = "") -> str:
        return f"``{formula.format(left, right)}``, elementwise{detail}."

    broadcast_doc = doc("lhs", "rhs", ", with broadcasting") + _BROADCASTING + _example(broadcast)

    @on_arrays(*broadcast.split(), doc=broadcast_doc, shapes=broadcast_shape)
    def broadcasting(lhs: Tensor, rhs: Tensor) -> Tensor:
        if lhs.dtype is not rhs.dtype:
            check_same_dtype(lhs, rhs)
        return function(lhs, rhs)

    equal_doc = doc("lhs", "rhs", ", for arrays of one shape") + _example(equal)

    @on_arrays(*equal.split(), doc=equal_doc, shapes=same_shape, checked_form_of=broadcasting.name)
    def same_shaped(lhs: Tensor, rhs: Tensor) -> Tensor:
        if lhs.shape != rhs.shape:
            raise ValueError(f"the shapes must be equal; {broadcasting.name} broadcasts")
        return broadcasting.kernel(lhs, rhs)

    def beside(data: Tensor, scalar: float) -> tuple[Tensor, Tensor]:
        if data.dtype is torch.bool and not rest.get("predicate"):
            data = data.to(_counting(data.dtype, scalar))
        return data, constant(scalar, data.dtype)

    elementwise = partial(elementwise, types=first_type if rest.get("predicate") else _scalar_types)

    # Files say in ``is_int`` whether the number was an integer, which only ``mx.np``'s promotion cares about.
    @elementwise(*scalar.split(), doc=doc("data", "scalar"), shapes=same_shape, canonical=_with_float(scalar))
    def with_number(data: Tensor, *, scalar: Scalar = 1, is_int: bool = True) -> Tensor:
        return function(*beside(data, scalar))

    if swapped:
        elementwise = partial(elementwise, wide=rest.get("wide") or function is _divide)  # a reciprocal's range is wide

        @elementwise(*swapped.split(), doc=doc("scalar", "data"), shapes=same_shape, canonical=_with_float(swapped))
        def from_number(data: Tensor, *, scalar: Scalar = 1, is_int: bool = True) -> Tensor:
            return function(*beside(data, scalar)[::-1])

    return broadcasting


def _divide(lhs: Tensor, rhs: Tensor) -> Tensor:
    return lhs / rhs if lhs.is_floating_point() else lhs.div(rhs, rounding_mode="trunc")


def _modulo(lhs: Tensor, rhs: Tensor) -> Tensor:
    rhs = rhs.to(lhs.device) if lhs.ndim else rhs
    undefined = rhs == 0
    return torch.remainder(lhs, rhs.masked_fill(undefined, 1)).masked_fill(undefined, 0)


def larger(lhs: Tensor, rhs: Tensor) -> Tensor:
    """The larger of each pair. At a tie the left one gets the whole gradient, and NaN wins."""
    if lhs.requires_grad or rhs.requires_grad:
        return torch.where((lhs >= rhs) | (lhs != lhs), lhs, rhs)
    return torch.maximum(lhs, rhs)


def smaller(lhs: Tensor, rhs: Tensor) -> Tensor:
    """The smaller of each pair. At a tie the left one gets the whole gradient, and NaN wins."""
    if lhs.requires_grad or rhs.requires_grad:
        return torch.where((lhs <= rhs) | (lhs != lhs), lhs, rhs)
    return torch.minimum(lhs, rhs)


def _hypot(lhs: Tensor, rhs: Tensor) -> Tensor:
    return torch.hypot(lhs, rhs) if lhs.is_floating_point() else torch.hypot(lhs.double(), rhs.double()).to(lhs.dtype)


def _define_test(function: Binary, formula: str, broadcast: str, equal: str, scalar: str) -> None:
    _define(lambda lhs, rhs: function(lhs, rhs).to(lhs.dtype), formula, broadcast, equal, scalar, predicate=True)


# fmt: off
add = _define(Tensor.add, "{} + {}", "broadcast_add broadcast_plus", "elemwise_add _Plus _plus _add _grad_add",
        "_plus_scalar _PlusScalar", exact=True)
subtract = _define(Tensor.sub, "{} - {}", "broadcast_sub broadcast_minus", "elemwise_sub _Minus _minus _sub",
        "_minus_scalar _MinusScalar", "_rminus_scalar _RMinusScalar", exact=True)
multiply = _define(Tensor.mul, "{} * {}", "broadcast_mul", "elemwise_mul _Mul _mul",
        "_mul_scalar _MulScalar", exact=True)
_define(_divide, "{} / {}", "broadcast_div", "elemwise_div _Div _div", "_div_scalar _DivScalar",
        "_rdiv_scalar _RDivScalar", exact=True)
_define(_modulo, "{} % {}", "broadcast_mod", "_mod _Mod", "_mod_scalar _ModScalar", "_rmod_scalar _RModScalar")
_define(torch.pow, "{} ** {}", "broadcast_power", "_power _Power", "_power_scalar _PowerScalar",
        "_rpower_scalar _RPowerScalar", wide=True)
_define(larger, "max({}, {})", "broadcast_maximum", "_maximum _Maximum", "_maximum_scalar _MaximumScalar")
_define(smaller, "min({}, {})", "broadcast_minimum", "_minimum _Minimum", "_minimum_scalar _MinimumScalar")
_define(_hypot, "sqrt({}**2 + {}**2)", "broadcast_hypot", "_hypot _Hypot", "_hypot_scalar _HypotScalar")
_define_test(torch.eq, "{} == {}", "broadcast_equal", "_equal _Equal", "_equal_scalar _EqualScalar")
_define_test(torch.ne, "{} != {}", "broadcast_not_equal", "_not_equal _Not_Equal",
             "_not_equal_scalar _NotEqualScalar")
_define_test(torch.gt, "{} > {}", "broadcast_greater _npx_broadcast_greater", "_greater _Greater",
             "_greater_scalar _GreaterScalar")
_define_test(torch.ge, "{} >= {}", "broadcast_greater_equal", "_greater_equal _Greater_Equal",
             "_greater_equal_scalar _GreaterEqualScalar")
_define_test(torch.lt, "{} < {}", "broadcast_lesser", "_lesser _Lesser", "_lesser_scalar _LesserScalar")
_define_test(torch.le, "{} <= {}", "broadcast_lesser_equal", "_lesser_equal _Lesser_Equal",
             "_lesser_equal_scalar _LesserEqualScalar")
_define_test(lambda a, b: (a != 0) & (b != 0), "{} and {}", "broadcast_logical_and", "_logical_and _Logical_And",
             "_logical_and_scalar _LogicalAndScalar")
_define_test(lambda a, b: (a != 0) | (b != 0), "{} or {}", "broadcast_logical_or", "_logical_or _Logical_Or",
             "_logical_or_scalar _LogicalOrScalar")
_define_test(lambda a, b: (a != 0) ^ (b != 0), "bool({}) != bool({})", "broadcast_logical_xor",
             "_logical_xor _Logical_Xor", "_logical_xor_scalar _LogicalXorScalar")
# fmt: on
multiply.options["idle"] = ["axis"]  # which GluonTS passes


def _as_addition(attrs: Attrs, inputs: Sequence[ValueType]) -> Spelling | None:
    return ("elemwise_add", {}) if len(inputs) == 2 else None


@operator("add_n", "ElementWiseSum", "_npx_add_n", shapes=same_shape, types=one_type, canonical=_as_addition)
def add_n(*args: Tensor) -> Tensor:
    """Add any number of arrays of one shape.

    Example:
        >>> mx.nd.add_n(mx.nd.array([1, 2]), mx.nd.array([10, 20]), mx.nd.array([100, 200])).asnumpy().tolist()
        [111.0, 222.0]
    """
    if not args or any(array.shape != args[0].shape for array in args):
        raise ValueError("it needs one or more arrays of equal shape")
    check_same_dtype(*args)
    return reduce(torch.add, args) if len(args) > 1 else args[0].clone()
