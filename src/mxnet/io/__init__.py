"""Iterators that feed batches to a Module or a training loop."""

from mxnet.io import io, utils
from mxnet.io.io import *
