"""``Dirichlet``."""

from mxnet.gluon.probability._constraints import Positive, Simplex
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.exp_family import ExponentialFamily

__all__ = ["Dirichlet"]


class Dirichlet(Family, ExponentialFamily):
    """Vectors of probabilities, whose mean is proportional to the last axis of ``alpha``."""

    has_grad = True
    support = Simplex()
    arg_constraints = {"alpha": Positive()}
    alpha: Value

    def __init__(self, alpha: Value, validate_args: bool | None = None) -> None:
        self._define("dirichlet", validate_args, alpha=alpha)
