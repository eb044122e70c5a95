"""The methods that ``NDArray`` and ``Symbol`` share."""

from collections.abc import Callable
from typing import Self

import numpy as np

from mxnet._calls import arithmetic, functions
from mxnet._calls.operators import call
from mxnet._types import Operand
from mxnet.base import numeric_types

FLUENT = """
    abs arccos arccosh arcsin arcsinh arctan arctanh argmax argmax_channel argmin argsort broadcast_axes
    broadcast_like broadcast_to cbrt ceil clip cos cosh degrees depth_to_space diag exp expand_dims expm1 fix flatten
    flip floor log log10 log1p log2 log_sigmoid log_softmax max mean min mish nanprod nansum norm one_hot ones_like
    pad pick prod radians rcbrt reciprocal relu repeat reshape reshape_like rint round rsqrt shape_array sigmoid sign
    sin sinh size_array slice slice_axis slice_like softmax softmin sort space_to_depth split sqrt square squeeze sum
    swapaxes take tan tanh tile topk transpose trunc zeros_like
""".split()  # noqa: SIM905


class Methods(Operand):
    """``x.sum(axis=1)`` for ``sum(x, axis=1)``, and Python's operators."""

    __slots__ = ()
    __array_priority__ = 1000.0

    def __hash__(self) -> int:
        return id(self) >> 4

    def __neg__(self) -> Self:
        return arithmetic.BINARY["multiply"](self, -1.0)

    def __pos__(self) -> Self:
        return self

    def __abs__(self) -> Self:
        return self.abs()


def _fluent(name: str) -> Callable[..., Operand]:
    def method(self: Methods, *args: object, **kwargs: object) -> Operand:
        return call(name, self, *args, **kwargs)

    method.__name__ = method.__qualname__ = name
    method.__doc__ = f"``{name}`` with this as its first argument."
    return method


def dunder(function: Callable[..., object], others: tuple[type, ...], reflected: bool = False) -> Callable[..., object]:
    """Make a Python operator of a function of two operands. It declines a partner that is not one of ``others``."""

    def method(self: Operand, other: object) -> object:
        if not isinstance(other, others):
            return NotImplemented
        return function(other, self) if reflected else function(self, other)

    return method


# A NumPy array goes on to be refused, or NumPy would silently take the operation over.
OPERANDS = Operand, *numeric_types, np.ndarray
Methods.split_v2 = functions.split_v2  # type: ignore[method-assign, assignment]
for _name in FLUENT:
    setattr(Methods, _name, _fluent(_name))
for _short, _name in (arithmetic.ARITHMETIC | arithmetic.COMPARISONS).items():
    setattr(Methods, f"__{_short}__", dunder(arithmetic.BINARY[_name].__call__, OPERANDS))
for _short, _name in arithmetic.ARITHMETIC.items():
    setattr(Methods, f"__r{_short}__", dunder(arithmetic.BINARY[_name].__call__, OPERANDS, reflected=True))
