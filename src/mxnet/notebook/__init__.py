"""Following a training run from a notebook."""

from mxnet.notebook import callback
