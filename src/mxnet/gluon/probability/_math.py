"""Functions of values, which are ``mx.np`` arrays, symbols or plain numbers."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, cast

import numpy as onp
import torch

from mixtape.core.mode import unobserved
from mxnet import numpy as np
from mxnet._calls.operators import call
from mxnet._types import Operand
from mxnet.numpy._calls import as_number, operands, run

# A symbol stands wherever an array does. Numbers alone give a number; as in ``mx.np``, results are typed as arrays.
Value: TypeAlias = np.ndarray | float


def as_result(value: Value) -> np.ndarray:
    """Type a value as the array that it is unless all inputs were numbers."""
    return cast(np.ndarray, value)


def as_value(given: object) -> Value:
    """Leave a number or None, and give anything else NumPy's semantics."""
    if given is None or as_number(given) is not None:
        return as_number(given)
    return operands(given)[0].as_np_ndarray()


def of_number(function: Callable[[Value], np.ndarray], number: Value) -> np.ndarray:
    """Apply a function of arrays to a number, in float64 and outside any graph. The result is a number too."""
    with unobserved():
        return function(call("_npi_full", value=number, dtype=torch.float64, ctx="cpu")).item()


def special(name: str) -> Callable[[Value], np.ndarray]:
    """Return the elementwise function of ``npx`` that has this name, for numbers too."""

    def function(value: Value) -> np.ndarray:
        return run(f"_npx_{name}", value) if as_number(value) is None else of_number(function, value)

    return function


sigmoid = special("sigmoid")


def compute(operator: str, values: Sequence[Value], **attrs: object) -> np.ndarray:
    """Call one of the distributions' operators. Numbers alone give a number, unless it draws samples."""
    values = list(map(as_value, values))
    arrays = [value for value in values if isinstance(value, Operand)]
    if arrays or "size" in attrs:
        return run(operator, *arrays, numbers=tuple(map(as_number, values)), **attrs)
    return of_number(lambda last: compute(operator, [*values[:-1], last], **attrs), values[-1])


def require(condition: Value, message: str) -> Value:
    """Raise a ValueError unless every element is true. Multiply by the result, so that a graph keeps the check."""
    if isinstance(condition, Operand):
        return run("_npx_constraint_check", condition, msg=message)
    if not onp.all(condition):
        raise ValueError(message)
    return 1


def sum_right_most(x: Value, ndim: int) -> np.ndarray:
    """Sum over the last ``ndim`` axes."""
    return np.sum(x, tuple(range(-ndim, 0))) if ndim else as_result(x)


def inside_unit_interval(prob: Value) -> Value:
    """Keep probabilities one rounding error away from 0 and 1, where their logarithms are not finite."""
    eps = onp.finfo("float64" if getattr(prob, "dtype", None) == "float64" else "float32").eps.item()
    return np.clip(prob, eps, 1 - eps)


def prob2logit(prob: Value, binary: bool = True) -> Value:
    """Turn probabilities into log-odds, or if they are not ``binary`` into logarithms."""
    prob = inside_unit_interval(prob)
    return np.log(prob) - np.log1p(-prob) if binary else np.log(prob)


def logit2prob(logit: Value, binary: bool = True) -> Value:
    """Turn log-odds into probabilities, or if they are not ``binary`` take the softmax along the last axis."""
    return sigmoid(logit) if binary else run("_npx_softmax", logit, axis=-1)
