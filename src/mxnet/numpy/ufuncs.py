"""Elementwise functions."""

import builtins
import math
from collections.abc import Callable
from typing import Any

import numpy as onp

from mixtape.core.examples import example, on_values
from mixtape.core.registry import find
from mixtape.ops.numpy import elementwise
from mxnet._calls.keywords import check_ufunc_options
from mxnet._calls.operators import call, function
from mxnet._types import ArrayLike, Operand
from mxnet.numpy._calls import NpArray, Out, as_number, named, operands, public, run, written

# fmt: off
_ALIASES = {
    "absolute": "abs fabs", "bitwise_not": "invert bitwise_invert", "degrees": "rad2deg", "radians": "deg2rad",
    "true_divide": "divide", "mod": "remainder", "power": "pow", "arctan2": "atan2",
    "bitwise_left_shift": "left_shift", "bitwise_right_shift": "right_shift",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
# fmt: on


_EXAMPLES = {
    "exp": example("mx.np.exp(mx.np.array([0, 3])).round().tolist()", [1.0, 20.0]),
    "log": example("mx.np.log(mx.np.array([1, 20])).round().tolist()", [0.0, 3.0]),
    "sin": example("mx.np.sin(mx.np.array([0, mx.np.pi / 2])).round(3).tolist()", [0.0, 1.0]),
    "sqrt": on_values("np.sqrt", [4, 9], gives=[2.0, 3.0]),
    "square": on_values("np.square", [-2, 3], gives=[4.0, 9.0]),
}


def _unary(name: str) -> Callable[..., NpArray]:
    operator = function(f"_npi_{name}")

    def ufunc(x: ArrayLike, out: Out = None, **kwargs: object) -> NpArray:
        if kwargs:
            check_ufunc_options(name, kwargs)
        if isinstance(x, Operand):
            return operator(x) if out is None else operator(x, out=out)
        if out is None and as_number(x) is not None:
            return getattr(onp, name)(x)
        return operator(*operands(x), out=out)

    doc = find(f"_npi_{name}").doc + " It applies to each element, and the shape stays."
    return named(ufunc, name, doc + _EXAMPLES.get(name, ""))


def _binary(name: str) -> Callable[..., NpArray]:
    on_arrays, on_number = function(f"_npi_{name}"), function(f"_npi_{name}_scalar")
    from_number = function(elementwise.BINARY[name].reflected)

    def ufunc(x1: ArrayLike, x2: ArrayLike, out: Out = None, **kwargs: object) -> NpArray:
        if kwargs:
            check_ufunc_options(name, kwargs)
        if not (isinstance(x1, Operand) and isinstance(x2, Operand)):
            left, right = as_number(x1), as_number(x2)
            if left is not None and right is not None and out is None:
                return getattr(onp, name)(x1, x2)
            if right is not None:
                return on_number(*operands(x1), scalar=right, is_int=isinstance(right, int), out=out)
            if left is not None:
                return from_number(*operands(x2), scalar=left, is_int=isinstance(left, int), out=out)
            x1, x2 = operands(x1, x2)
        return on_arrays(x1, x2) if out is None else on_arrays(x1, x2, out=out)

    return named(ufunc, name, f"{find(f'_npi_{name}').doc} Either operand may be a number, and arrays broadcast.")


UFUNCS = {name: _unary(name) for name in elementwise.UNARY} | {name: _binary(name) for name in elementwise.BINARY}
UFUNCS |= {alias: UFUNCS[name] for name, aliases in _ALIASES.items() for alias in aliases.split()}
globals().update(UFUNCS)


def positive(x: Any, out: Out = None, **kwargs: object) -> NpArray:
    """``+x``, which is a copy."""
    check_ufunc_options("positive", kwargs)
    return x if out is None and as_number(x) is not None else run("_np_copy", x, out=out)


def real(val: ArrayLike) -> NpArray:
    """The real part, which is a copy, as there are no complex arrays."""
    return positive(val)


def around(x: Any, decimals: int = 0, out: Out = None) -> NpArray:
    """Round to a number of decimal places; ties go to the even digit."""
    if out is None and as_number(x) is not None:
        return onp.around(x, decimals)
    return run("_npi_around", x, decimals=decimals, out=out)


round = round_ = around


def clip(a: Any, a_min: Any = None, a_max: Any = None, out: Out = None) -> NpArray:
    """Limit the values. A limit may be an array, a number, or None."""
    if a_min is None and a_max is None:
        raise ValueError("clip: give a_min, a_max or both")
    low, high = -math.inf if a_min is None else a_min, math.inf if a_max is None else a_max
    if as_number(low) is None or as_number(high) is None:
        raised = a if a_min is None else UFUNCS["maximum"](a, low)
        return written(raised, out) if a_max is None else UFUNCS["minimum"](raised, high, out)
    if out is None and as_number(a) is not None:
        return onp.clip(a, a_min, a_max)
    return run("_npi_clip", a, a_min=low, a_max=high, out=out)


def nan_to_num(
    x: Any, copy: bool = True, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> NpArray:
    """Replace NaN and the infinities, by default with zero and the extreme numbers; without ``copy``, in place."""
    if as_number(x) is not None:
        return onp.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)
    return run("_npi_nan_to_num", x, nan=nan, posinf=posinf, neginf=neginf, out=None if copy else x)


def where(condition: ArrayLike, x: ArrayLike | None = None, y: ArrayLike | None = None) -> NpArray | Any:
    """``x`` where the condition is not zero, and ``y`` elsewhere. With neither, ``nonzero(condition)``."""
    if x is None and y is None:
        return operands(condition)[0].nonzero()
    if x is None or y is None:
        raise ValueError("where: give both x and y, or neither")
    if as_number(condition) is not None:
        return x if condition else y
    left, right = as_number(x), as_number(y)
    if left is not None and right is not None:
        return run("_npi_where_scalar2", condition, x=left, y=right)
    if left is not None:
        return run("_npi_where_lscalar", condition, y, scalar=left)
    if right is not None:
        return run("_npi_where_rscalar", condition, x, scalar=right)
    return run("_npi_where", condition, x, y)


def divmod(x1: ArrayLike, x2: ArrayLike) -> tuple[NpArray, NpArray]:
    """``(x1 // x2, x1 % x2)``."""
    return UFUNCS["floor_divide"](x1, x2), UFUNCS["mod"](x1, x2)


def modf(x: ArrayLike) -> tuple[NpArray, NpArray]:
    """The fractional and the whole part, both with the sign of ``x``."""
    x = UFUNCS["true_divide"](x, 1)
    whole = UFUNCS["trunc"](x)
    return UFUNCS["copysign"](where(UFUNCS["isinf"](x), 0.0, x - whole), x), whole


def float_power(x1: ArrayLike, x2: ArrayLike, out: Out = None) -> NpArray:
    """``x1 ** x2`` in float64."""
    wide = [x if as_number(x) is not None else call("_npx_cast", *operands(x), dtype="float64") for x in (x1, x2)]
    return UFUNCS["power"](*[float(x) if isinstance(x, int) else x for x in wide], out)


def isclose(a: ArrayLike, b: ArrayLike, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False) -> NpArray:
    """True where ``abs(a - b) <= atol + rtol * abs(b)``, or the two are the same infinity."""
    a, b = (UFUNCS["true_divide"](x, 1) for x in (a, b))
    close = ((builtins.abs(a - b) <= atol + rtol * builtins.abs(b)) & UFUNCS["isfinite"](b)) | (a == b)
    return close | ((a != a) & (b != b)) if equal_nan else close


__all__ = public(globals())
