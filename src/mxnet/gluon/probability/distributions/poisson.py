"""``Poisson``."""

from mxnet.gluon.probability._constraints import NonNegativeInteger, Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Poisson"]


class Poisson(Family, ExponentialFamily):
    """Counts of events that come ``rate`` times on average."""

    support = NonNegativeInteger()
    arg_constraints = {"rate": Positive()}
    rate: Value

    def __init__(self, rate: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("poisson", validate_args, rate=rate)
