"""``HalfNormal``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.normal import Normal
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import AbsTransform

__all__ = ["HalfNormal"]


class HalfNormal(Family, TransformedDistribution):
    """The magnitude of a normal variable with mean 0 and standard deviation ``scale``."""

    has_grad = True
    support = Positive()
    arg_constraints = {"scale": Positive()}
    scale: Value

    def __init__(self, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("half_normal", validate_args, scale=scale)
        self._base_dist, self._transforms = Normal(0, self.scale), [AbsTransform()]
        self.loc = 0
