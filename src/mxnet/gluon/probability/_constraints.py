"""Sets of values, such as a parameter's range or a distribution's support."""

import itertools
import operator
from collections.abc import Callable, Sequence

from mxnet import numpy as np
from mxnet.gluon.probability._math import Value, as_result, as_value, require

__all__ = [
    "Boolean", "Cat", "Constraint", "GreaterThan", "GreaterThanEq", "HalfOpenInterval", "IntegerGreaterThan",
    "IntegerGreaterThanEq", "IntegerHalfOpenInterval", "IntegerInterval", "IntegerLessThan", "IntegerLessThanEq",
    "IntegerOpenInterval", "Interval", "LessThan", "LessThanEq", "LowerCholesky", "LowerTriangular", "NonNegative",
    "NonNegativeInteger", "OpenInterval", "Positive", "PositiveDefinite", "PositiveInteger", "Real", "Simplex", "Stack",
    "UnitInterval", "dependent_property", "is_dependent",
]  # fmt: skip

_COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    ">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le,
}  # fmt: skip


class Constraint:
    """A set of values. Define ``check`` for one of your own."""

    def check(self, value: Value) -> Value:
        """Return ``value``, or raise a ValueError if it is outside. A graph that uses the result checks too."""
        value = as_value(value)
        return value * require(self._holds(value), f"Constraint violated: the value must be {self._describe()}")

    def _holds(self, value: Value) -> Value:
        raise NotImplementedError(f"{type(self).__name__} must define check")

    def _describe(self) -> str:
        return f"in {self!r}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _Dependent(Constraint):
    """Stands for a constraint that only an instance's parameters settle."""

    def check(self, value: Value) -> Value:
        raise ValueError("a dependent constraint cannot be checked; take it from an instance of the distribution")


class dependent_property(property, _Dependent):
    """A property that gives a constraint, and on the class counts as a dependent one."""


def is_dependent(constraint: object) -> bool:
    """Tell whether a constraint depends on a distribution's parameters."""
    return isinstance(constraint, _Dependent)


class Real(Constraint):
    """Anything but NaN."""

    def _holds(self, value: Value) -> Value:
        return value == value

    def _describe(self) -> str:
        return "a real number"


class Boolean(Constraint):
    """0 and 1."""

    def _holds(self, value: Value) -> Value:
        return np.logical_or(value == 0, value == 1)

    def _describe(self) -> str:
        return "0 or 1"


class _Bounded(Constraint):
    """Numbers that compare with a lower bound, an upper one or both, as ``_above`` and ``_below`` say."""

    _above = _below = ""
    _whole = False
    _lower_bound: Value = -np.inf
    _upper_bound: Value = np.inf

    def _tests(self) -> list[tuple[str, Value]]:
        return [test for test in ((self._above, self._lower_bound), (self._below, self._upper_bound)) if test[0]]

    def _holds(self, value: Value) -> Value:
        holds = value % 1 == 0 if self._whole else True
        for sign, bound in self._tests():
            holds = np.logical_and(holds, _COMPARISONS[sign](value, bound))
        return holds

    def _describe(self) -> str:
        # An array's values stay out of the message, since reading them would end a trace.
        tests = [f"{sign} {bound if isinstance(bound, int | float) else 'its bound'}" for sign, bound in self._tests()]
        return "an integer " * self._whole + " and ".join(tests)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._describe()})"


class _Between(_Bounded):
    def __init__(self, lower_bound: Value, upper_bound: Value) -> None:
        self._lower_bound, self._upper_bound = as_value(lower_bound), as_value(upper_bound)


class _From(_Bounded):
    def __init__(self, lower_bound: Value) -> None:
        self._lower_bound = as_value(lower_bound)


class _UpTo(_Bounded):
    def __init__(self, upper_bound: Value) -> None:
        self._upper_bound = as_value(upper_bound)


class Interval(_Between):
    """``lower_bound <= x <= upper_bound``."""

    _above, _below = ">=", "<="


class OpenInterval(_Between):
    """``lower_bound < x < upper_bound``."""

    _above, _below = ">", "<"


class HalfOpenInterval(_Between):
    """``lower_bound <= x < upper_bound``."""

    _above, _below = ">=", "<"


class IntegerInterval(_Between):
    """The integers with ``lower_bound <= x <= upper_bound``."""

    _above, _below, _whole = ">=", "<=", True


class IntegerOpenInterval(_Between):
    """The integers with ``lower_bound < x < upper_bound``."""

    _above, _below, _whole = ">", "<", True


class IntegerHalfOpenInterval(_Between):
    """The integers with ``lower_bound <= x < upper_bound``."""

    _above, _below, _whole = ">=", "<", True


class GreaterThan(_From):
    """``x > lower_bound``."""

    _above = ">"


class GreaterThanEq(_From):
    """``x >= lower_bound``."""

    _above = ">="


class IntegerGreaterThan(_From):
    """The integers with ``x > lower_bound``."""

    _above, _whole = ">", True


class IntegerGreaterThanEq(_From):
    """The integers with ``x >= lower_bound``."""

    _above, _whole = ">=", True


class LessThan(_UpTo):
    """``x < upper_bound``."""

    _below = "<"


class LessThanEq(_UpTo):
    """``x <= upper_bound``."""

    _below = "<="


class IntegerLessThan(_UpTo):
    """The integers with ``x < upper_bound``."""

    _below, _whole = "<", True


class IntegerLessThanEq(_UpTo):
    """The integers with ``x <= upper_bound``."""

    _below, _whole = "<=", True


class UnitInterval(Interval):
    """``0 <= x <= 1``."""

    def __init__(self) -> None:
        super().__init__(0, 1)


class Positive(GreaterThan):
    """``x > 0``."""

    def __init__(self) -> None:
        super().__init__(0)


class NonNegative(GreaterThanEq):
    """``x >= 0``."""

    def __init__(self) -> None:
        super().__init__(0)


class PositiveInteger(IntegerGreaterThan):
    """1, 2, 3 and so on."""

    def __init__(self) -> None:
        super().__init__(0)


class NonNegativeInteger(IntegerGreaterThanEq):
    """0, 1, 2 and so on."""

    def __init__(self) -> None:
        super().__init__(0)


class Simplex(Constraint):
    """Vectors of probabilities along the last axis."""

    def _holds(self, value: Value) -> Value:
        return np.logical_and(np.all(value >= 0, -1), abs(np.sum(value, -1) - 1) < 5e-6)

    def _describe(self) -> str:
        return "probabilities that add up to 1 along the last axis"


class LowerTriangular(Constraint):
    """Matrices with zeros above the diagonal."""

    def _holds(self, value: Value) -> Value:
        return np.tril(value) == value

    def _describe(self) -> str:
        return "lower triangular"


class LowerCholesky(Constraint):
    """Lower triangular matrices with a positive diagonal."""

    def _holds(self, value: Value) -> Value:
        return np.logical_and(np.all(np.tril(value) == value, -1), np.diagonal(value, 0, -2, -1) > 0)

    def _describe(self) -> str:
        return "lower triangular, with a positive diagonal"


class PositiveDefinite(Constraint):
    """Matrices that are symmetric, rounding aside, and have only positive eigenvalues."""

    def _holds(self, value: Value) -> Value:
        value = as_result(value).detach()
        symmetric = abs(value - value.mT) <= 1e-5 + 1e-4 * np.max(abs(value), (-2, -1), keepdims=True)
        return np.logical_and(np.all(symmetric, -1), np.linalg.eigvalsh(value) > 0)

    def _describe(self) -> str:
        return "symmetric and positive definite"


class Cat(Constraint):
    """One constraint for each stretch of ``axis``. The stretches have ``lengths``, by default 1."""

    def __init__(
        self, constraint_seq: Sequence[Constraint], axis: int = 0, lengths: Sequence[int] | None = None
    ) -> None:
        self._constraint_seq, self._axis = list(constraint_seq), axis
        self._lengths = [1] * len(self._constraint_seq) if lengths is None else list(lengths)
        if len(self._lengths) != len(self._constraint_seq):
            raise ValueError(f"there are {len(self._constraint_seq)} constraints, but {len(self._lengths)} lengths")

    def check(self, value: Value) -> Value:
        *parts, rest = np.split(value, list(itertools.accumulate(self._lengths)), self._axis)
        checked = [constraint.check(part) for constraint, part in zip(self._constraint_seq, parts)]
        return np.concatenate([*checked, rest], self._axis)


class Stack(Constraint):
    """One constraint for each slice along ``axis``."""

    def __init__(self, constraint_seq: Sequence[Constraint], axis: int = 0) -> None:
        self._constraint_seq, self._axis = list(constraint_seq), axis

    def check(self, value: Value) -> Value:
        parts = [np.squeeze(part, self._axis) for part in np.split(value, len(self._constraint_seq), self._axis)]
        return np.stack([constraint.check(part) for constraint, part in zip(self._constraint_seq, parts)], self._axis)
