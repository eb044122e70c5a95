"""``Cauchy``."""

from mxnet import numpy as np
from mxnet.gluon.probability._constraints import Positive, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["Cauchy"]


class Cauchy(Family):
    """Cauchy's distribution, with median ``loc`` and quartiles ``scale`` from it. Its moments are NaN."""

    has_grad = True
    support = Real()
    arg_constraints = {"loc": Real(), "scale": Positive()}
    loc: Value
    scale: Value

    def __init__(self, loc: Value = 0.0, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("cauchy", validate_args, loc=loc, scale=scale)

    @property
    def variance(self) -> np.ndarray:
        return self.mean
