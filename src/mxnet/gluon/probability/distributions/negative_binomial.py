"""``NegativeBinomial``."""

from mxnet.gluon.probability._constraints import NonNegative, NonNegativeInteger
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import ByChance

__all__ = ["NegativeBinomial"]


class NegativeBinomial(ByChance):
    """The failures before ``n`` successes, each of probability ``prob`` or log-odds ``logit``."""

    support = NonNegativeInteger()
    arg_constraints = {"n": NonNegative(), **ByChance.arg_constraints}
    n: Value

    def __init__(
        self, n: Value, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._define_by("negative_binomial", prob, logit, validate_args, n=n)
