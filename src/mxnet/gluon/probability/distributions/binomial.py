"""``Binomial``."""

from mxnet.gluon.probability._constraints import NonNegativeInteger
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import ByChance

__all__ = ["Binomial"]


class Binomial(ByChance):
    """The successes in ``n`` trials, each of probability ``prob`` or log-odds ``logit``."""

    support = NonNegativeInteger()
    arg_constraints = {"n": NonNegativeInteger(), **ByChance.arg_constraints}
    n: Value

    def __init__(
        self, n: Value = 1, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        if isinstance(n, int | float) and (n < 0 or n % 1):
            raise ValueError(f"Binomial: n must be a whole number, 0 or more, not {n}")
        self._define_by("binomial", prob, logit, validate_args, n=n)
