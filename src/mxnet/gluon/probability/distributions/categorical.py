"""``Categorical``."""

from mxnet import numpy as np
from mxnet.gluon.probability._constraints import Constraint, IntegerInterval, dependent_property
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import OfCategories
from mxnet.gluon.probability.distributions.distribution import Distribution

__all__ = ["Categorical"]


class Categorical(OfCategories):
    """An int64 below ``num_events``, by the weights ``prob`` or ``exp(logit)`` along the last axis."""

    has_enumerate_support = True
    mean, variance = Distribution.mean, Distribution.variance  # categories have none

    def __init__(
        self, num_events: int, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._count(num_events)
        self._define_by("categorical", prob, logit, validate_args)

    @dependent_property
    def support(self) -> Constraint:
        return IntegerInterval(0, self.num_events - 1)

    def enumerate_support(self) -> np.ndarray:
        return self._quantity("enumerate_support")
