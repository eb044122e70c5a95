"""``Pareto``."""

from mxnet.gluon.probability._constraints import Constraint, GreaterThanEq, Positive, dependent_property
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exponential import Exponential
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import AffineTransform, ExpTransform

__all__ = ["Pareto"]


class Pareto(Family, TransformedDistribution):
    """Values from ``scale`` up, which exceed ``x`` with probability ``(scale / x) ** alpha``."""

    has_grad = True
    arg_constraints = {"alpha": Positive(), "scale": Positive()}
    alpha: Value
    scale: Value

    def __init__(self, alpha: Value, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("pareto", validate_args, alpha=alpha, scale=scale)
        self._base_dist, self._transforms = (
            Exponential(1 / self.alpha),
            [ExpTransform(), AffineTransform(0, self.scale)],
        )

    @dependent_property
    def support(self) -> Constraint:
        return GreaterThanEq(self.scale)
