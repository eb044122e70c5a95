"""What the functions of ``mx.np`` share. Each is written once, for arrays and symbols, and never reads a shape."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as onp
import torch

from mixtape.core import dispatch, dtypes
from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.dtypes import DTypeLike
from mixtape.core.mode import mode
from mixtape.core.registry import OPERATORS
from mixtape.graph.trace import NeedsArrays
from mixtape.ops.numpy.promotion import default_float
from mxnet._calls.compose import SymbolBase
from mxnet._calls.keywords import renamed
from mxnet._calls.namespaces import public as public
from mxnet._calls.operators import call, is_symbolic
from mxnet._calls.placement import adopt
from mxnet._dialect import CHOICES
from mxnet._types import Operand
from mxnet.base import numeric_types

if TYPE_CHECKING:  # what mx.np's functions return; the stubs of mx.sym.np have symbols in its place
    from mxnet.numpy import ndarray as NpArray
else:
    NpArray = Operand

Out = Operand | None
Result = TypeVar("Result")
takes_ctx = renamed(ctx="device")


def as_number(value: object) -> Any:
    """Return a number, or a 0-d NumPy array's, as Python's; for anything else, None."""
    if isinstance(value, onp.generic) or (isinstance(value, onp.ndarray) and not value.ndim):
        return value.item()
    return value if isinstance(value, numeric_types) else None


def operands(*values: Any) -> Sequence[NpArray]:
    """Make arrays of NumPy's arrays, which keep their type, and of lists and numbers, whose floats get the default."""
    given = [value for value in values if isinstance(value, Operand)]
    if len(given) == len(values):
        return values
    if is_symbolic(*given):
        raise NeedsArrays("a symbol cannot be combined with constant data; make that an input of the graph")
    ctx = next((value._ctx.plain for value in given if isinstance(value, Array)), None)
    return [_converted(value, ctx) for value in values]


def _converted(value: object, ctx: Context | None) -> Any:
    if isinstance(value, Operand):
        return value
    tensor = dtypes.tensor_from(value)
    if tensor.is_floating_point() and not isinstance(value, onp.ndarray):
        tensor = tensor.to(default_float())
    return adopt(tensor, ctx, numpy=True)


def run(name: str, /, *inputs: Any, **attrs: object) -> Any:
    """Call an operator on anything that can be an array. Attributes that are None are left to their defaults."""
    given = {key: value for key, value in attrs.items() if value is not None}
    op = OPERATORS[name]
    if mode.symbolic or "out" in given or op.takes_device or not all(isinstance(value, Array) for value in inputs):
        return call(name, *operands(*inputs), **given)
    results = dispatch.invoke(op, inputs, op.parse(given, CHOICES), True)  # there is nothing for ``call`` to arrange
    return results[0] if len(results) == 1 else results


def several(result: NpArray | Iterable[NpArray]) -> list[NpArray]:
    """List an operator's outputs, however many there are."""
    return [result] if isinstance(result, Array) else list(result)


def dtype_or_default(dtype: DTypeLike | None) -> torch.dtype:
    """Settle ``dtype=None``, which means the default float."""
    return default_float() if dtype is None else dtypes.to_torch(dtype)


def written(result: NpArray, out: Out) -> NpArray:
    """Return a result, or copy it to ``out`` and return that."""
    return result if out is None else call("_np_copy", result, out=out)


def arrays_only(what: str, *values: object) -> None:
    """Refuse symbols, in the way that has a hybridized block traced on arrays instead."""
    if mode.symbolic or any(isinstance(value, SymbolBase) for value in values):
        raise NeedsArrays(f"{what} needs an array's shape or values, which a symbol does not have")


def c_order(what: str, order: str | None) -> None:
    """Refuse a memory layout other than C's."""
    if order not in ("C", "K", "A", None):
        raise NotImplementedError(f"{what}: order={order!r} is not supported; arrays are stored in C order")


def named(function: Callable[..., Result], name: str, doc: str) -> Callable[..., Result]:
    """Give a function made from a table its name and docstring."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


def dtype_from_number(number: object) -> type[onp.generic]:
    """Return the type that ``mxnet.numpy`` gives a lone number."""
    if isinstance(number, float) and not isinstance(number, onp.generic):
        return onp.float64 if mode.np_default_dtype else onp.float32
    return onp.asarray(number).dtype.type
