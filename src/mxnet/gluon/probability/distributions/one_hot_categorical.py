"""``OneHotCategorical``."""

from mxnet import numpy as np
from mxnet.gluon.probability._constraints import Simplex
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import OfCategories

__all__ = ["OneHotCategorical"]


class OneHotCategorical(OfCategories):
    """A ``Categorical`` whose samples are vectors of ``num_events``, with a 1 for the category."""

    support = Simplex()
    has_enumerate_support = True

    def __init__(
        self, num_events: int, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._count(num_events)
        self._define_by("one_hot_categorical", prob, logit, validate_args)

    def enumerate_support(self) -> np.ndarray:
        return self._quantity("enumerate_support")
