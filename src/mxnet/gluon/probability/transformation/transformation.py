"""Functions with an inverse and the logarithm of their Jacobian's determinant."""

import math
from collections.abc import Sequence

from mxnet import numpy as np
from mxnet.gluon.block import HybridBlock, Shared
from mxnet.gluon.probability._math import (
    Value,
    as_result,
    as_value,
    inside_unit_interval,
    logit2prob,
    prob2logit,
    sigmoid,
    sum_right_most,
)

__all__ = [
    "AbsTransform", "AffineTransform", "ComposeTransform", "ExpTransform", "PowerTransform", "SigmoidTransform",
    "SoftmaxTransform", "TransformBlock", "Transformation",
]  # fmt: skip


class Transformation:
    """Define ``_forward_compute``, ``_inverse_compute`` and ``log_det_jacobian``, and for a CDF ``sign``.

    ``event_dim`` counts the last axes that it treats as one value.
    """

    bijective = False
    event_dim = 0

    @property
    def sign(self) -> Value:
        """1 where it increases, and -1 where it decreases."""
        raise NotImplementedError(f"{type(self).__name__} has no sign")

    @property
    def inv(self) -> "Transformation":
        """The inverse."""
        return _InverseTransformation(self)

    def __call__(self, x: Value) -> np.ndarray:
        return as_result(self._forward_compute(x))

    def _inv_call(self, y: Value) -> Value:
        return self._inverse_compute(y)

    def _forward_compute(self, x: Value) -> Value:
        raise NotImplementedError(f"{type(self).__name__} must define _forward_compute")

    def _inverse_compute(self, y: Value) -> Value:
        raise NotImplementedError(f"{type(self).__name__} must define _inverse_compute")

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        """``log |dy/dx|``, where ``y`` is the image of ``x``."""
        raise NotImplementedError(f"{type(self).__name__} has no log_det_jacobian")


class _InverseTransformation(Transformation):
    def __init__(self, forward_transformation: Transformation) -> None:
        self._forward = forward_transformation
        self.bijective, self.event_dim = forward_transformation.bijective, forward_transformation.event_dim

    @property
    def sign(self) -> Value:
        return self._forward.sign

    @property
    def inv(self) -> Transformation:
        return self._forward

    def _forward_compute(self, x: Value) -> Value:
        return self._forward._inv_call(x)

    def _inverse_compute(self, y: Value) -> Value:
        return self._forward(y)

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        return -self._forward.log_det_jacobian(y, x)


class TransformBlock(Transformation, HybridBlock):
    """A transformation with parameters and children that it learns, as in a normalizing flow."""

    def __init__(self, prefix: str | None = None, params: Shared = None) -> None:
        HybridBlock.__init__(self, prefix, params)


class ComposeTransform(Transformation):
    """The transformations ``parts``, one after another."""

    def __init__(self, parts: Sequence[Transformation]) -> None:
        self._parts = list(parts)
        self.bijective = all(part.bijective for part in self._parts)
        self.event_dim = max((part.event_dim for part in self._parts), default=0)

    @property
    def sign(self) -> Value:
        return math.prod(part.sign for part in self._parts)

    def _forward_compute(self, x: Value) -> Value:
        for part in self._parts:
            x = part(x)
        return x

    def _inverse_compute(self, y: Value) -> Value:
        for part in reversed(self._parts):
            y = part.inv(y)
        return y

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        total: Value = 0 if self._parts else _zeros_like(x)
        for position, part in enumerate(self._parts, 1):
            image = y if position == len(self._parts) else part(x)
            total = total + sum_right_most(part.log_det_jacobian(x, image), self.event_dim - part.event_dim)
            x = image
        return total


def _zeros_like(x: Value) -> Value:
    return 0.0 if isinstance(as_value(x), int | float) else np.zeros_like(x)


class ExpTransform(Transformation):
    """``y = exp(x)``."""

    bijective, sign = True, 1

    def _forward_compute(self, x: Value) -> Value:
        return np.exp(x)

    def _inverse_compute(self, y: Value) -> Value:
        return np.log(y)

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        return x


class AffineTransform(Transformation):
    """``y = loc + scale * x``, of values that have ``event_dim`` axes."""

    bijective = True

    def __init__(self, loc: Value, scale: Value, event_dim: int = 0) -> None:
        self._loc, self._scale, self.event_dim = as_value(loc), as_value(scale), event_dim

    @property
    def sign(self) -> Value:
        return np.sign(self._scale)

    def _forward_compute(self, x: Value) -> Value:
        return self._loc + self._scale * x

    def _inverse_compute(self, y: Value) -> Value:
        return (y - self._loc) / self._scale

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        return sum_right_most(_zeros_like(x) + np.log(abs(self._scale)), self.event_dim)


class PowerTransform(Transformation):
    """``y = x ** exponent``, of positive numbers."""

    bijective = True

    def __init__(self, exponent: Value) -> None:
        self._exponent = as_value(exponent)

    @property
    def sign(self) -> Value:
        return np.sign(self._exponent)

    def _forward_compute(self, x: Value) -> Value:
        return x**self._exponent

    def _inverse_compute(self, y: Value) -> Value:
        return y ** (1 / self._exponent)

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        return np.log(abs(self._exponent * y / x))


class SigmoidTransform(Transformation):
    """``y = 1 / (1 + exp(-x))``, kept one rounding error away from 0 and 1."""

    bijective, sign = True, 1

    def _forward_compute(self, x: Value) -> Value:
        return inside_unit_interval(sigmoid(x))

    def _inverse_compute(self, y: Value) -> Value:
        return prob2logit(y)

    def log_det_jacobian(self, x: Value, y: Value) -> Value:
        return -np.abs(x) - 2 * np.log1p(np.exp(-np.abs(x)))


class SoftmaxTransform(Transformation):
    """The softmax along the last axis. It is not one to one, and ``inv`` gives logarithms."""

    event_dim = 1

    def _forward_compute(self, x: Value) -> Value:
        return logit2prob(x, binary=False)

    def _inverse_compute(self, y: Value) -> Value:
        return np.log(y)


class AbsTransform(Transformation):
    """``y = |x|``. It is not one to one, and ``inv`` changes nothing."""

    def _forward_compute(self, x: Value) -> Value:
        return np.abs(x)

    def _inverse_compute(self, y: Value) -> Value:
        return y
