"""``RelaxedOneHotCategorical``."""

from mxnet.gluon.probability._constraints import Real, Simplex
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import OfCategories
from mxnet.gluon.probability.distributions.transformed_distribution import TransformedDistribution
from mxnet.gluon.probability.transformation.transformation import ExpTransform

__all__ = ["RelaxedOneHotCategorical"]


class _LogRelaxedOneHotCategorical(OfCategories):
    """The logarithms of a RelaxedOneHotCategorical's samples."""

    has_grad = True
    support = Real()
    T: Value

    def __init__(
        self,
        T: Value,
        num_events: int,
        prob: Value | None = None,
        logit: Value | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._count(num_events)
        self._define_by("log_relaxed_categorical", prob, logit, validate_args, T=T)


class RelaxedOneHotCategorical(TransformedDistribution):
    """The Gumbel-softmax: vectors that tend to a ``OneHotCategorical`` as the temperature ``T`` falls."""

    has_grad = True
    support = Simplex()
    arg_constraints = OfCategories.arg_constraints
    _base_dist: _LogRelaxedOneHotCategorical

    def __init__(
        self,
        T: Value,
        num_events: int,
        prob: Value | None = None,
        logit: Value | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(
            _LogRelaxedOneHotCategorical(T, num_events, prob, logit, validate_args), ExpTransform(), validate_args
        )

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
