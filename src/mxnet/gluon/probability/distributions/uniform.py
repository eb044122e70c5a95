"""``Uniform``."""

from mxnet.gluon.probability._constraints import Constraint, Interval, Real, dependent_property
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["Uniform"]


class Uniform(Family):
    """Equally likely values from ``low`` to ``high``."""

    has_grad = True
    arg_constraints = {"low": Real(), "high": Real()}
    low: Value
    high: Value

    def __init__(self, low: Value = 0.0, high: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("uniform", validate_args, low=low, high=high)

    def _checked(self, value: Value) -> Value:
        return value  # as in MXNet, one outside the range has a density of 0 even under validation

    @dependent_property
    def support(self) -> Constraint:
        return Interval(self.low, self.high)
