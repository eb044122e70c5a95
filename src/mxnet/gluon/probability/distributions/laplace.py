"""``Laplace``."""

from mxnet.gluon.probability._constraints import Positive, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["Laplace"]


class Laplace(Family):
    """The double exponential about ``loc``, whose mean distance from it is ``scale``."""

    has_grad = True
    support = Real()
    arg_constraints = {"loc": Real(), "scale": Positive()}
    loc: Value
    scale: Value

    def __init__(self, loc: Value = 0.0, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("laplace", validate_args, loc=loc, scale=scale)
