"""``Gamma``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Gamma"]


class Gamma(Family, ExponentialFamily):
    """The gamma distribution, whose mean is ``shape * scale``."""

    has_grad = True
    support = Positive()
    arg_constraints = {"shape": Positive(), "scale": Positive()}
    shape: Value
    scale: Value

    def __init__(self, shape: Value, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("gamma", validate_args, shape=shape, scale=scale)
