"""``Geometric``."""

from mxnet.gluon.probability._constraints import NonNegativeInteger
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import ByChance

__all__ = ["Geometric"]


class Geometric(ByChance):
    """The failures before the first success, which has probability ``prob`` or log-odds ``logit``."""

    support = NonNegativeInteger()

    def __init__(
        self, prob: Value | None = None, logit: Value | None = None, validate_args: bool | None = None
    ) -> None:
        self._define_by("geometric", prob, logit, validate_args)
