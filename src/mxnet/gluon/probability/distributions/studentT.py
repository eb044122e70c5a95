"""``StudentT``."""

from mxnet.gluon.probability._constraints import Positive, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["StudentT"]


class StudentT(Family):
    """Student's t with ``df`` degrees of freedom, stretched by ``scale`` and moved to ``loc``."""

    has_grad = True
    support = Real()
    arg_constraints = {"df": Positive(), "loc": Real(), "scale": Positive()}
    df: Value
    loc: Value
    scale: Value

    def __init__(self, df: Value, loc: Value = 0.0, scale: Value = 1.0, validate_args: bool | None = None) -> None:
        self._define("student_t", validate_args, df=df, loc=loc, scale=scale)
