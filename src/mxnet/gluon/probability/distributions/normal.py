"""``Normal``."""

import math

from mxnet import numpy as np
from mxnet._types import AxesLike
from mxnet.gluon.probability._constraints import Positive, Real
from mxnet.gluon.probability._math import Value, as_result, special
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily
from mxnet.gluon.probability.distributions.utils import as_shape

__all__ = ["Normal"]


class Normal(Family, ExponentialFamily):
    """The Gaussian with mean ``loc`` and standard deviation ``scale``.

    It is written in ``mx.np``'s operators, so that a model with it also exports to MXNet and ONNX.
    """

    has_grad = True
    support = Real()
    arg_constraints = {"loc": Real(), "scale": Positive()}
    loc: Value
    scale: Value

    def __init__(self, loc: Value = 0.0, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("normal", validate_args, loc=loc, scale=scale)

    def log_prob(self, value: Value) -> np.ndarray:
        score = (self._checked(value) - self.loc) / self.scale
        return -(score * score + math.log(2 * math.pi)) / 2 - np.log(self.scale)

    def sample(self, size: AxesLike = None) -> np.ndarray:
        types = [value.dtype for value in self._parameters if isinstance(value, np.ndarray) and value.dtype.kind == "f"]
        return np.random.normal(self.loc, self.scale, as_shape(size) or None, np.result_type(*types) if types else None)

    def cdf(self, value: Value) -> np.ndarray:
        return (1 + special("erf")((self._checked(value) - self.loc) / self.scale / math.sqrt(2))) / 2

    def icdf(self, value: Value) -> np.ndarray:
        return self.loc + self.scale * math.sqrt(2) * special("erfinv")(2 * value - 1)

    @property
    def mean(self) -> np.ndarray:
        return as_result(self.loc)

    @property
    def stddev(self) -> np.ndarray:
        return as_result(self.scale)

    @property
    def variance(self) -> np.ndarray:
        return as_result(self.scale * self.scale)

    def entropy(self) -> np.ndarray:
        # Adding nothing gives the batch's shape, over which an Independent sums.
        return np.log(self.scale) + math.log(2 * math.pi * math.e) / 2 + 0 * self.loc
