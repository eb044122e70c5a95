"""``mx.nd``'s and ``mx.sym``'s functions of two operands, either of which may be a number."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from mixtape.core.array import Array
from mixtape.core.examples import on_values
from mixtape.core.mode import mode
from mxnet._calls.operators import call, call_as
from mxnet._types import Number, Operand
from mxnet.base import numeric_types


class Binary(NamedTuple):
    """The operators behind one function."""

    on_numbers: Callable[[Any, Any], float]
    broadcast: str
    equal: str
    scalar: str
    reflected: str

    def __call__(self, lhs: object, rhs: object, **kwargs: object) -> Any:
        if isinstance(lhs, Operand) and isinstance(rhs, Operand):
            if isinstance(lhs, Array):
                return call(self.broadcast, lhs, rhs, **kwargs)
            if mode.capture is None:
                return call(self.equal, lhs, rhs, **kwargs)
            # A hybridized block must broadcast as it does eagerly; the node keeps its usual name.
            return call_as(self.broadcast, self.equal.lower(), lhs, rhs, **kwargs)
        if isinstance(lhs, Operand) and isinstance(rhs, numeric_types):
            return call(self.scalar, lhs, scalar=rhs, **kwargs)
        if isinstance(rhs, Operand) and isinstance(lhs, numeric_types):
            return call(self.reflected, rhs, scalar=lhs, **kwargs)
        if isinstance(lhs, numeric_types) and isinstance(rhs, numeric_types):
            return self.on_numbers(lhs, rhs)
        raise TypeError(f"{self.broadcast}: operands of type {type(lhs)} and {type(rhs)} are not supported")


def _test(name: str, mirrored: str, function: Callable[[Any, Any], float]) -> Binary:
    return Binary(
        lambda a, b: int(function(a, b)), f"broadcast_{name}", f"_{name}", f"_{name}_scalar", f"_{mirrored}_scalar"
    )


BINARY = {
    "add": Binary(operator.add, "broadcast_add", "_Plus", "_PlusScalar", "_PlusScalar"),
    "subtract": Binary(operator.sub, "broadcast_sub", "_Minus", "_MinusScalar", "_RMinusScalar"),
    "multiply": Binary(operator.mul, "broadcast_mul", "_Mul", "_MulScalar", "_MulScalar"),
    "divide": Binary(operator.truediv, "broadcast_div", "_Div", "_DivScalar", "_RDivScalar"),
    "modulo": Binary(operator.mod, "broadcast_mod", "_Mod", "_ModScalar", "_RModScalar"),
    "power": Binary(operator.pow, "broadcast_power", "_Power", "_PowerScalar", "_RPowerScalar"),
    "maximum": Binary(max, "broadcast_maximum", "_Maximum", "_MaximumScalar", "_MaximumScalar"),
    "minimum": Binary(min, "broadcast_minimum", "_Minimum", "_MinimumScalar", "_MinimumScalar"),
    "hypot": Binary(math.hypot, "broadcast_hypot", "_Hypot", "_HypotScalar", "_HypotScalar"),
    "equal": _test("equal", "equal", operator.eq),
    "not_equal": _test("not_equal", "not_equal", operator.ne),
    "greater": _test("greater", "lesser", operator.gt),
    "greater_equal": _test("greater_equal", "lesser_equal", operator.ge),
    "lesser": _test("lesser", "greater", operator.lt),
    "lesser_equal": _test("lesser_equal", "greater_equal", operator.le),
    "logical_and": _test("logical_and", "logical_and", lambda a, b: bool(a and b)),
    "logical_or": _test("logical_or", "logical_or", lambda a, b: bool(a or b)),
    "logical_xor": _test("logical_xor", "logical_xor", lambda a, b: bool(a) != bool(b)),
}
BINARY |= {"true_divide": BINARY["divide"], "pow": BINARY["power"]}

# Python's operators: those that reflect and update in place, and the comparisons.
ARITHMETIC = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "mod": "modulo", "pow": "power"}
COMPARISONS = {"eq": "equal", "ne": "not_equal", "gt": "greater", "ge": "greater_equal", "lt": "lesser"}
COMPARISONS["le"] = "lesser_equal"
# MXNet's names for the two operands vary.
_OPERAND_NAMES = (("lhs", "left", "base"), ("rhs", "right", "exp"))
_EXAMPLES = {"maximum": [2.0, 3.0], "minimum": [1.0, 2.0], "power": [1.0, 9.0]}


def _public(name: str, binary: Binary) -> Callable[..., Operand]:
    def function(*operands: Operand | Number, **kwargs: object) -> Operand:
        by_name = [kwargs.pop(key) for keys in _OPERAND_NAMES for key in keys if key in kwargs]
        return binary(*operands, *by_name, **kwargs)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"``{name}(lhs, rhs)``, elementwise. Either operand may be a number, and arrays broadcast."
    if name in _EXAMPLES:
        function.__doc__ += on_values(f"nd.{name}", [1, 3], options="2", gives=_EXAMPLES[name])
    return function


FUNCTIONS = {name: _public(name, binary) for name, binary in BINARY.items()}
