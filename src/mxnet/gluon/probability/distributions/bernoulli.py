"""``Bernoulli``."""

from mxnet.gluon.probability._constraints import Boolean
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import ByChance
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Bernoulli"]


class Bernoulli(ByChance, ExponentialFamily):
    """1 with probability ``prob``, or with log-odds ``logit``, and otherwise 0."""

    support = Boolean()

    def __init__(
        self, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._define_by("bernoulli", prob, logit, validate_args)
