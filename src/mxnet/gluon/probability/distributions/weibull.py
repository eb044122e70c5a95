"""``Weibull``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exponential import Exponential
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import AffineTransform, PowerTransform

__all__ = ["Weibull"]


class Weibull(Family, TransformedDistribution):
    """Lifetimes, which exceed ``x`` with probability ``exp(-(x / scale) ** concentration)``."""

    has_grad = True
    support = Positive()
    arg_constraints = {"concentration": Positive(), "scale": Positive()}
    concentration: Value
    scale: Value

    def __init__(self, concentration: Value, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("weibull", validate_args, concentration=concentration, scale=scale)
        self._base_dist, self._transforms = (
            Exponential(),
            [PowerTransform(1 / self.concentration), AffineTransform(0, self.scale)],
        )
