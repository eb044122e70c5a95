"""``FisherSnedecor``."""

from mxnet.gluon.probability._constraints import Positive
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["FisherSnedecor"]


class FisherSnedecor(Family):
    """The F distribution, with ``df1`` degrees of freedom above the line and ``df2`` below."""

    has_grad = True
    support = Positive()
    arg_constraints = {"df1": Positive(), "df2": Positive()}
    df1: Value
    df2: Value

    def __init__(self, df1: Value, df2: Value, validate_args: bool | None = None) -> None:
        self._define("fisher_snedecor", validate_args, df1=df1, df2=df2)
