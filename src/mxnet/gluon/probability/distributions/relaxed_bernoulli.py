"""``RelaxedBernoulli``."""

from mxnet.gluon.probability._constraints import OpenInterval, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import ByChance
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import SigmoidTransform

__all__ = ["RelaxedBernoulli"]


class _LogitRelaxedBernoulli(ByChance):
    """The log-odds of a RelaxedBernoulli's samples."""

    has_grad = True
    support = Real()
    T: Value

    def __init__(
        self, T: Value, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._define_by("logit_relaxed_bernoulli", prob, logit, validate_args, T=T)


class RelaxedBernoulli(TransformedDistribution):
    """Values between 0 and 1 that have gradients, and tend to a ``Bernoulli`` as the temperature ``T`` falls."""

    has_grad = True
    support = OpenInterval(0, 1)
    arg_constraints = ByChance.arg_constraints
    _base_dist: _LogitRelaxedBernoulli

    def __init__(
        self, T: Value, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        super().__init__(_LogitRelaxedBernoulli(T, prob, logit, validate_args), SigmoidTransform(), validate_args)

    @property
    def T(self) -> Value:
        """The temperature."""
        return self._base_dist.T

    @property
    def prob(self) -> Value:
        """The probabilities of the discrete distribution."""
        return self._base_dist.prob

    @property
    def logit(self) -> Value:
        """The logits of the discrete distribution."""
        return self._base_dist.logit
