"""``Multinomial``."""

from mxnet.gluon.probability._constraints import Constraint, IntegerInterval, dependent_property
from mxnet.gluon.probability._math import Value, as_value
from mxnet.gluon.probability.distributions._family import OfCategories

__all__ = ["Multinomial"]


class Multinomial(OfCategories):
    """How often each of ``num_events`` categories comes in ``total_count`` draws from a ``Categorical``."""

    total_count: int

    def __init__(
        self,
        num_events: int,
        prob: Value | None = None,
        logit: Value | None = None,
        total_count: int = 1,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(as_value(total_count), int | float):
            raise ValueError("Multinomial: total_count must be one number")
        self._count(num_events)
        self._define_by("multinomial", prob, logit, validate_args, total_count=total_count)

    @dependent_property
    def support(self) -> Constraint:
        return IntegerInterval(0, self.total_count)
