"""The methods and Python operators that ``ndarray`` and ``_Symbol`` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Self, cast

import numpy as onp

from mixtape.core import dtypes
from mixtape.core.dtypes import DTypeLike
from mxnet._calls.methods import OPERANDS, Methods, dunder
from mxnet._calls.operators import call
from mxnet._types import ArrayLike, AxesLike, Operand, ShapeLike
from mxnet.numpy import products, reductions, searching, shapes, ufuncs
from mxnet.numpy._calls import Out, c_order, dtype_or_default, named

if TYPE_CHECKING:
    from mxnet._stubs.operand import NumpyOperand
else:
    NumpyOperand = Operand

# fmt: off
ARITHMETIC = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "true_divide", "floordiv": "floor_divide",
    "mod": "mod", "pow": "power", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift", "matmul": "matmul", "divmod": "divmod",
}
COMPARISONS = {
    "eq": "equal", "ne": "not_equal", "gt": "greater", "ge": "greater_equal", "lt": "less", "le": "less_equal",
}
# fmt: on
_UNARY = {"neg": "negative", "pos": "positive", "abs": "absolute", "invert": "invert"}
_UNARY |= {"round": "around", "ceil": "ceil", "floor": "floor", "trunc": "trunc"}
FUNCTIONS = {
    name: getattr(module, name)
    for module in (products, reductions, searching, shapes, ufuncs)
    for name in module.__all__
}


class NumpyMethods(NumpyOperand):
    """``x.sum(axis=1)`` for ``np.sum(x, axis=1)``, and Python's operators."""

    __slots__ = ()
    dtype: onp.dtype

    @property
    def T(self) -> Self:
        """A copy with the axes reversed."""
        return cast(Self, shapes.transpose(self))

    @property
    def mT(self) -> Self:
        """A copy with the last two axes exchanged."""
        return cast(Self, shapes.swapaxes(self, -1, -2))

    def reshape(self, *shape: ShapeLike, **kwargs: object) -> Self:
        """A copy in another shape, given as a tuple or as separate numbers."""
        return cast(Self, shapes.reshape(self, *([shape] if len(shape) > 1 else shape), **kwargs))

    def transpose(self, *axes: AxesLike, **kwargs: Any) -> Self:
        """A copy with the axes reordered; by default, reversed."""
        return cast(Self, shapes.transpose(self, *([axes] if len(axes) > 1 else axes), **kwargs))

    def flatten(self, order: str = "C") -> Self:  # type: ignore[override]
        """A copy as a vector."""
        return cast(Self, shapes.ravel(self, order))

    def clip(self, min: ArrayLike | None = None, max: ArrayLike | None = None, out: Out = None) -> Self:  # type: ignore[override]
        """Limit the values."""
        return cast(Self, ufuncs.clip(self, min, max, out))

    def copy(self, order: str = "C") -> Self:
        """A copy, through which the gradient flows."""
        c_order("copy", order)
        return call("_np_copy", self)

    def astype(  # type: ignore[override]
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Self:
        """Convert the elements. Without ``copy``, an array that has the type already is returned itself."""
        c_order("astype", order)
        dtype = dtype_or_default(dtype)
        if casting != "unsafe" and not onp.can_cast(self.dtype, dtypes.TO_NUMPY[dtype], casting):
            raise TypeError(f"astype: {self.dtype} cannot become {dtypes.NAMES[dtype]} with casting={casting!r}")
        if not copy and hasattr(self, "_tensor") and self._tensor.dtype is dtype:
            return self
        return call("Cast", self, dtype=dtype)


def _dunder(function: Callable[..., object], reflected: bool = False) -> Callable[..., object]:
    return named(dunder(function, (*OPERANDS, list, tuple), reflected), function.__name__, function.__doc__ or "")


# Beside these, each of mx.nd's methods that mx.np has a function for takes that function's meaning.
FLUENT = {*"all any cumprod cumsum diagonal dot nonzero ptp ravel searchsorted std trace var".split()}  # noqa: SIM905
FLUENT |= vars(Methods).keys() & FUNCTIONS.keys() - vars(NumpyMethods).keys()
for _name in FLUENT:
    setattr(NumpyMethods, _name, FUNCTIONS[_name])
for _short, _name in _UNARY.items():
    setattr(NumpyMethods, f"__{_short}__", FUNCTIONS[_name])
for _short, _name in (ARITHMETIC | COMPARISONS).items():
    setattr(NumpyMethods, f"__{_short}__", _dunder(FUNCTIONS[_name]))
for _short, _name in ARITHMETIC.items():
    setattr(NumpyMethods, f"__r{_short}__", _dunder(FUNCTIONS[_name], reflected=True))
