"""``HalfCauchy``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.cauchy import Cauchy
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import AbsTransform

__all__ = ["HalfCauchy"]


class HalfCauchy(Family, TransformedDistribution):
    """The magnitude of a Cauchy variable about 0. Its median is ``scale``."""

    has_grad = True
    support = Positive()
    arg_constraints = {"scale": Positive()}
    scale: Value

    def __init__(self, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("half_cauchy", validate_args, scale=scale)
        self._base_dist, self._transforms = Cauchy(0, self.scale), [AbsTransform()]
