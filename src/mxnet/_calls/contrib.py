"""Functions of ``contrib`` that are more than one operator."""

import math
from typing import Any

from mixtape.core.context import Context
from mxnet._calls import random
from mxnet._calls.control_flow import cond, foreach, while_loop
from mxnet._calls.operators import call
from mxnet._types import Operand, OperandT

__all__ = ["cond", "foreach", "isfinite", "isinf", "isnan", "rand_zipfian", "while_loop"]


def isnan(data: OperandT) -> OperandT:
    """1 where the input is NaN, and 0 elsewhere."""
    return data != data


def isinf(data: OperandT) -> OperandT:
    """1 where the input is infinite, and 0 elsewhere."""
    return isnan(data - data) - isnan(data)


def isfinite(data: OperandT) -> OperandT:
    """1 where the input is neither infinite nor NaN, and 0 elsewhere."""
    return data - data == 0


def rand_zipfian(
    true_classes: Any, num_sampled: int, range_max: int, ctx: Context | None = None, *, device: Context | None = None
) -> tuple[Operand, Operand, Operand]:
    """Draw classes below ``range_max``, with replacement, each about as often as the inverse of its rank.

    Returns them, and how often each of ``true_classes`` and each drawn class is expected in such a draw.
    """
    span, ctx = math.log(range_max + 1), ctx or device

    def expected(classes: Operand) -> Operand:
        return (1 / (classes.astype("float64") + 1)).log1p() * (num_sampled / span)

    exponents = random.uniform(0, span, shape=num_sampled, dtype="float64", ctx=ctx)
    drawn = call("clip", exponents.expm1(), 0, range_max - 1).astype("int64")
    return drawn, expected(true_classes.as_in_context(ctx) if ctx else true_classes), expected(drawn)
