"""``Beta``."""

from mxnet.gluon.probability._constraints import Positive, UnitInterval
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Beta"]


class Beta(Family, ExponentialFamily):
    """The distribution of a probability, whose mean is ``alpha / (alpha + beta)``."""

    has_grad = True
    support = UnitInterval()
    arg_constraints = {"alpha": Positive(), "beta": Positive()}
    alpha: Value
    beta: Value

    def __init__(self, alpha: Value, beta: Value, validate_args: bool | None = None) -> None:
        self._define("beta", validate_args, alpha=alpha, beta=beta)
