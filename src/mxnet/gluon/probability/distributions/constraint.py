"""MXNet's module for the constraints, which transformations use too."""

from mxnet.gluon.probability._constraints import *  # noqa: F403
from mxnet.gluon.probability._constraints import __all__ as __all__
