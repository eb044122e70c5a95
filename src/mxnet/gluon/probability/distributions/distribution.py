"""The base of all distributions."""

from typing import Any

from mxnet import numpy as np
from mxnet._types import AxesLike, ShapeLike
from mxnet.gluon.probability._constraints import is_dependent
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions.utils import sample_n_shape_converter

__all__ = ["Distribution"]


class Distribution:
    """A batch of distributions, over values whose last ``event_dim`` axes are one event.

    With ``validate_args``, it checks the parameters against ``arg_constraints``, and values against ``support``.
    ``has_grad`` says whether gradients pass from samples to the parameters.
    """

    has_grad = False
    has_enumerate_support = False
    _validate_args = False

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Say whether distributions validate when they are not told."""
        if value not in (True, False):
            raise ValueError(f"set_default_validate_args takes True or False, not {value!r}")
        Distribution._validate_args = value

    def __init__(self, event_dim: int | None = None, validate_args: bool | None = None) -> None:
        self.event_dim: Any = event_dim
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            for name, constraint in self.arg_constraints.items():
                derived = name not in vars(self) and hasattr(type(self), name)
                if not derived and not is_dependent(constraint):
                    setattr(self, name, constraint.check(getattr(self, name)))

    def _missing(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} has no {what}")

    def _validate_samples(self, value: Value) -> Value:
        return self.support.check(value)

    def _checked(self, value: Value) -> Value:
        return self._validate_samples(value) if self._validate_args else value

    @property
    def arg_constraints(self) -> Any:
        """The constraint on each parameter, by its name."""
        raise self._missing("arg_constraints")

    @property
    def support(self) -> Any:
        """The constraint that samples meet."""
        raise self._missing("support")

    def log_prob(self, value: Value) -> np.ndarray:
        """The logarithm of the density, or of the probability, at ``value``."""
        raise self._missing("log_prob")

    def pdf(self, value: Value) -> np.ndarray:
        """The density, or the probability, at ``value``."""
        return np.exp(self.log_prob(value))

    def cdf(self, value: Value) -> np.ndarray:
        """The probability of ``value`` or less."""
        raise self._missing("cdf")

    def icdf(self, value: Value) -> np.ndarray:
        """The quantile at which ``cdf`` is ``value``."""
        raise self._missing("icdf")

    def sample(self, size: AxesLike = None) -> np.ndarray:
        """Draw a batch of shape ``size``, to which the parameters must broadcast; by default, of their own shape."""
        raise self._missing("sample")

    def sample_n(self, size: AxesLike = None) -> np.ndarray:
        """Draw ``size`` samples from each distribution of the batch. Those axes come first."""
        return self.sample(sample_n_shape_converter(size))

    def broadcast_to(self, batch_shape: ShapeLike) -> "Distribution":
        """Return the distribution with its parameters repeated to a batch of this shape."""
        raise self._missing("broadcast_to")

    def enumerate_support(self) -> np.ndarray:
        """Every value that a sample can have, along a new first axis."""
        raise self._missing("enumerate_support")

    @property
    def mean(self) -> np.ndarray:
        """The expected value."""
        raise self._missing("mean")

    @property
    def variance(self) -> np.ndarray:
        """The variance of each element."""
        raise self._missing("variance")

    @property
    def stddev(self) -> np.ndarray:
        """The standard deviation of each element."""
        return np.sqrt(self.variance)

    def entropy(self) -> np.ndarray:
        """The entropy, in nats."""
        raise self._missing("entropy")

    def perplexity(self) -> np.ndarray:
        """``exp(entropy)``."""
        return np.exp(self.entropy())

    def __repr__(self) -> str:
        def shown(value: object) -> str:
            return f"shape {value.shape}" if isinstance(value, np.ndarray) else repr(value)

        parts = [f"{name}: {shown(value)}" for name, value in vars(self).items() if not name.startswith("_")]
        return f"{type(self).__name__}({', '.join(parts)})"
