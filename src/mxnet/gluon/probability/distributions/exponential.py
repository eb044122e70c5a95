"""``Exponential``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Exponential"]


class Exponential(Family, ExponentialFamily):
    """Waiting times with a mean of ``scale``."""

    has_grad = True
    support = Positive()
    arg_constraints = {"scale": Positive()}
    scale: Value

    def __init__(self, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("exponential", validate_args, scale=scale)

    @property
    def rate(self) -> Value:
        """``1 / scale``."""
        return 1 / self.scale
