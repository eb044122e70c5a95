"""``Independent``."""

from mxnet import numpy as np
from mxnet._types import AxesLike, ShapeLike
from mxnet.gluon.probability._constraints import dependent_property
from mxnet.gluon.probability._math import Value, sum_right_most
from mxnet.gluon.probability.distributions._family import KEEP
from mxnet.gluon.probability.distributions.constraint import Constraint
from mxnet.gluon.probability.distributions.distribution import Distribution
from mxnet.gluon.probability.distributions.utils import as_shape

__all__ = ["Independent"]


class Independent(Distribution):
    """``base_distribution``, with the last ``reinterpreted_batch_ndims`` axes of its batch taken as one event.

    As in MXNet, the ``size`` of ``sample`` includes those axes, and the shape for ``broadcast_to`` does not.
    """

    arg_constraints: dict[str, object] = {}

    def __init__(
        self, base_distribution: Distribution, reinterpreted_batch_ndims: int, validate_args: bool | None = None
    ) -> None:
        self.base_dist, self.reinterpreted_batch_ndims = base_distribution, reinterpreted_batch_ndims
        self.has_grad = base_distribution.has_grad
        self.has_enumerate_support = base_distribution.has_enumerate_support and not reinterpreted_batch_ndims
        super().__init__(reinterpreted_batch_ndims + (base_distribution.event_dim or 0), validate_args)

    @dependent_property
    def support(self) -> Constraint:
        return self.base_dist.support

    @property
    def mean(self) -> np.ndarray:
        return self.base_dist.mean

    @property
    def variance(self) -> np.ndarray:
        return self.base_dist.variance

    def sample(self, size: AxesLike = None) -> np.ndarray:
        return self.base_dist.sample(size)

    def sample_n(self, size: AxesLike = None) -> np.ndarray:
        return self.base_dist.sample_n(size)

    def broadcast_to(self, batch_shape: ShapeLike) -> Distribution:
        base = self.base_dist.broadcast_to(as_shape(batch_shape) + (KEEP,) * self.reinterpreted_batch_ndims)
        return Independent(base, self.reinterpreted_batch_ndims, self._validate_args)

    def log_prob(self, value: Value) -> np.ndarray:
        return sum_right_most(self.base_dist.log_prob(self._checked(value)), self.reinterpreted_batch_ndims)

    def entropy(self) -> np.ndarray:
        return sum_right_most(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def enumerate_support(self) -> np.ndarray:
        if self.reinterpreted_batch_ndims:
            raise self._missing("enumerate_support over several axes of a batch")
        return self.base_dist.enumerate_support()
