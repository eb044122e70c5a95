"""Finding the transformation from unconstrained numbers onto a constraint."""

import functools
from collections.abc import Callable
from typing import Any

from mxnet.gluon.probability import _constraints as sets
from mxnet.gluon.probability.transformation.transformation import (
    AffineTransform,
    ComposeTransform,
    ExpTransform,
    SigmoidTransform,
    SoftmaxTransform,
    Transformation,
)

__all__ = ["biject_to", "domain_map", "transform_to"]

Factory = Callable[[Any], Transformation]


class domain_map:
    """Call it with a constraint, for the transformation that is registered for its class or the nearest base."""

    def __init__(self) -> None:
        self._storage: dict[type, Factory] = {}

    def register(self, constraint: sets.Constraint | type, factory: Factory | None = None) -> Any:
        """Have ``factory(constraint)`` make the transformation for a class of constraints. It is a decorator too."""
        if factory is None:
            return functools.partial(self.register, constraint)
        kind = constraint if isinstance(constraint, type) else type(constraint)
        if not issubclass(kind, sets.Constraint):
            raise TypeError(f"register takes a Constraint or a class of them, not {constraint!r}")
        self._storage[kind] = factory
        return factory

    def __call__(self, constraint: sets.Constraint) -> Transformation:
        for kind in type(constraint).__mro__:
            if kind in self._storage:
                return self._storage[kind](constraint)
        raise NotImplementedError(f"no transformation is registered for {type(constraint).__name__}")


def _above(constraint: sets.GreaterThan) -> Transformation:
    return ComposeTransform([ExpTransform(), AffineTransform(constraint._lower_bound, 1)])


def _below(constraint: sets.LessThan) -> Transformation:
    return ComposeTransform([ExpTransform(), AffineTransform(constraint._upper_bound, -1)])


def _between(constraint: sets.Interval) -> Transformation:
    low, high = constraint._lower_bound, constraint._upper_bound
    if isinstance(low, int | float) and isinstance(high, int | float) and (low, high) == (0, 1):
        return SigmoidTransform()
    return ComposeTransform([SigmoidTransform(), AffineTransform(low, high - low)])


_BIJECTIONS: dict[type, Factory] = {
    sets.Real: lambda constraint: ComposeTransform([]),
    sets.Positive: lambda constraint: ExpTransform(),
    **dict.fromkeys([sets.GreaterThan, sets.GreaterThanEq], _above),
    **dict.fromkeys([sets.LessThan, sets.LessThanEq], _below),
    **dict.fromkeys([sets.Interval, sets.OpenInterval, sets.HalfOpenInterval], _between),
}

# The first gives one-to-one maps, which have a Jacobian. The second gives any map, for optimizing under a constraint.
biject_to, transform_to = domain_map(), domain_map()
biject_to._storage |= _BIJECTIONS
transform_to._storage |= {**_BIJECTIONS, sets.Simplex: lambda constraint: SoftmaxTransform()}
