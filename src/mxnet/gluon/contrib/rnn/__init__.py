"""The cells that MXNet 1.9 kept apart from ``gluon.rnn``, which has them too."""

from mxnet.gluon.contrib.rnn import conv_rnn_cell, rnn_cell
from mxnet.gluon.contrib.rnn.conv_rnn_cell import *
from mxnet.gluon.contrib.rnn.rnn_cell import *
