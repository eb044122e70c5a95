"""What the built-in distributions share: each is a family of the engine's operators, and names its parameters."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Self

from mixtape.ops.numpy.distributions import FAMILIES
from mxnet import numpy as np
from mxnet._types import AxesLike, ShapeLike
from mxnet.gluon.probability._constraints import Real, Simplex, UnitInterval
from mxnet.gluon.probability._math import Value, as_value, compute, logit2prob, prob2logit
from mxnet.gluon.probability.distributions.distribution import Distribution
from mxnet.gluon.probability.distributions.utils import as_shape
from mxnet.numpy._calls import dtype_or_default

KEEP = -2  # in a shape to broadcast to: the size that the array has there


def _broadcast(value: Value, shape: Sequence[int]) -> Value:
    if KEEP in shape:
        new = len(shape) - np.ndim(value)
        shape = [1 if size == KEEP and axis < new else size for axis, size in enumerate(shape)]
    return np.broadcast_to(value, shape)


class Family(Distribution):
    """A distribution that the operators compute."""

    _family: str
    _names: tuple[str, ...]  # of the attributes that hold the parameters, in the family's order

    def _define(self, family: str, validate_args: bool | None, **parameters: Value | None) -> None:
        self._family, self._names = family, tuple(parameters)
        vars(self).update({name: as_value(value) for name, value in parameters.items()})
        Distribution.__init__(self, FAMILIES[family].event_rank, validate_args)

    @property
    def _parameters(self) -> list[Value]:
        return [getattr(self, name) for name in self._names]

    def _quantity(self, quantity: str, *value: Value) -> np.ndarray:
        return compute("_npi_distribution", [*self._parameters, *value], family=self._family, quantity=quantity)

    def log_prob(self, value: Value) -> np.ndarray:
        return self._quantity("log_prob", self._checked(value))

    def cdf(self, value: Value) -> np.ndarray:
        return self._quantity("cdf", self._checked(value))

    def icdf(self, value: Value) -> np.ndarray:
        return self._quantity("icdf", value)

    @property
    def mean(self) -> np.ndarray:
        return self._quantity("mean")

    @property
    def variance(self) -> np.ndarray:
        return self._quantity("variance")

    def entropy(self) -> np.ndarray:
        return self._quantity("entropy")

    def sample(self, size: AxesLike = None) -> np.ndarray:
        attrs = {"family": self._family, "size": as_shape(size) or None, "dtype": dtype_or_default(None)}
        return compute("_npi_distribution_sample", self._parameters, **attrs)

    sample_n = Distribution.sample_n  # and not a TransformedDistribution's, for the families that are one too

    def broadcast_to(self, batch_shape: ShapeLike) -> Self:
        result = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(result, name)
        for name, rank in zip(self._names, FAMILIES[self._family].ranks):
            value = getattr(self, name)
            if name not in ("T", "total_count"):  # which the whole batch shares
                value = _broadcast(value, as_shape(batch_shape) + (KEEP,) * rank)
            setattr(result, name, value)
        return result


class ByChance(Family):
    """A family that takes either ``prob`` or ``logit``, and derives the other."""

    arg_constraints: dict[str, object] = {"prob": UnitInterval(), "logit": Real()}
    _binary = True

    def _define_by(
        self, family: str, prob: Value | None, logit: Value | None, validate_args: bool | None, **leading: Value
    ) -> None:
        if (prob is None) == (logit is None):
            raise ValueError(f"{type(self).__name__} takes either prob or logit, and not both")
        if logit is None:
            self._define(family, validate_args, **leading, prob=prob)
        else:
            self._define(f"{family}_logit", validate_args, **leading, logit=logit)

    @cached_property
    def prob(self) -> Value:
        """The probabilities."""
        return logit2prob(self.logit, self._binary)

    @cached_property
    def logit(self) -> Value:
        """The log-odds of a success, or the categories' log-probabilities but for a constant."""
        return prob2logit(self.prob, self._binary)


class OfCategories(ByChance):
    """A family with a probability for each of ``num_events`` categories, along the last axis."""

    arg_constraints = {"prob": Simplex(), "logit": Real()}
    _binary = False

    def _count(self, num_events: int) -> None:
        if num_events < 1:
            raise ValueError(f"{type(self).__name__}: num_events must be positive, not {num_events}")
        self.num_events = int(num_events)
