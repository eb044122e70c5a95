"""Where MXNet 1.9 keeps ``IntervalSampler``."""

from mxnet.gluon.data.sampler import IntervalSampler

__all__ = ["IntervalSampler"]
