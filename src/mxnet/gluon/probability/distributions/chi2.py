"""``Chi2``."""

from mxnet import numpy as np
from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions.gamma import Gamma

__all__ = ["Chi2"]


class Chi2(Gamma):
    """The sum of the squares of ``df`` standard normal variables."""

    arg_constraints = {"df": Positive()}

    def __init__(self, df: Value, validate_args: bool | None = None) -> None:
        super().__init__(np.true_divide(df, 2), 2, validate_args)
        if self._validate_args:
            self.shape = Positive().check(self.shape)

    @property
    def df(self) -> Value:
        """The degrees of freedom."""
        return 2 * self.shape
