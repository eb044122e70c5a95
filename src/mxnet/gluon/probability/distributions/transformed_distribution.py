"""``TransformedDistribution``."""

import copy
from collections.abc import Sequence

from mxnet import numpy as np
from mxnet._types import AxesLike, ShapeLike
from mxnet.gluon.probability._math import Value, as_result, sum_right_most
from mxnet.gluon.probability.distributions.distribution import Distribution
from mxnet.gluon.probability.transformation.transformation import ComposeTransform, Transformation

__all__ = ["TransformedDistribution"]


class TransformedDistribution(Distribution):
    """The distribution of ``base_dist``'s samples after ``transforms``: one transformation, or several in turn."""

    arg_constraints: dict[str, object] = {}

    def __init__(
        self,
        base_dist: Distribution,
        transforms: Transformation | Sequence[Transformation],
        validate_args: bool | None = None,
    ) -> None:
        self._base_dist = base_dist
        self._transforms = [transforms] if isinstance(transforms, Transformation) else list(transforms)
        self.has_grad = base_dist.has_grad
        super().__init__(max(base_dist.event_dim or 0, self._whole.event_dim), validate_args)

    @property
    def _whole(self) -> ComposeTransform:
        return ComposeTransform(self._transforms)

    def sample(self, size: AxesLike = None) -> np.ndarray:
        return self._whole(self._base_dist.sample(size))

    def sample_n(self, size: AxesLike = None) -> np.ndarray:
        return self._whole(self._base_dist.sample_n(size))

    def broadcast_to(self, batch_shape: ShapeLike) -> Distribution:
        result = copy.copy(self)
        result._base_dist = self._base_dist.broadcast_to(batch_shape)
        return result

    def log_prob(self, value: Value) -> np.ndarray:
        stretch: Value = 0
        for transform in reversed(self._transforms):
            source = transform.inv(value)
            jacobian = transform.log_det_jacobian(source, value)
            stretch, value = stretch + sum_right_most(jacobian, self.event_dim - transform.event_dim), source
        base = self._base_dist
        return sum_right_most(base.log_prob(value), self.event_dim - (base.event_dim or 0)) - stretch

    def _turned(self, share: Value) -> np.ndarray:
        """Where the transformations decrease, what lay below a value lies above its image."""
        sign = self._whole.sign
        return as_result(sign * share + (1 - sign) / 2)

    def cdf(self, value: Value) -> np.ndarray:
        return self._turned(self._base_dist.cdf(self._whole.inv(value)))

    def icdf(self, value: Value) -> np.ndarray:
        return self._whole(self._base_dist.icdf(self._turned(value)))
