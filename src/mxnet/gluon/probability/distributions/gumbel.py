"""``Gumbel``."""

from mxnet.gluon.probability._constraints import Positive, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["Gumbel"]


class Gumbel(Family):
    """The distribution of maxima, with its mode at ``loc`` and a spread of ``scale``."""

    has_grad = True
    support = Real()
    arg_constraints = {"loc": Real(), "scale": Positive()}
    loc: Value
    scale: Value

    def __init__(self, loc: Value, scale: Value = 1, validate_args: bool | None = None) -> None:
        self._define("gumbel", validate_args, loc=loc, scale=scale)
