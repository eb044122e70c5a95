"""Layers under the names that MXNet 1.9 gave them. Most are in ``gluon.nn`` too."""

from mxnet.gluon.contrib.nn import basic_layers
from mxnet.gluon.contrib.nn.basic_layers import *
