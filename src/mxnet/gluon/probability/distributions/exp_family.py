"""``ExponentialFamily``."""

from mxnet.gluon.probability.distributions.distribution import Distribution

__all__ = ["ExponentialFamily"]


class ExponentialFamily(Distribution):
    """Marks the distributions whose log-density is linear in some statistics of the value."""
