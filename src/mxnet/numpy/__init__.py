"""Arrays and functions with NumPy's semantics, which are differentiable and traceable."""

from mxnet.numpy.multiarray import ndarray
