"""The deformable convolutions, where MXNet 1.9 kept them."""

from mxnet.gluon.contrib.cnn import conv_layers
from mxnet.gluon.contrib.cnn.conv_layers import *
