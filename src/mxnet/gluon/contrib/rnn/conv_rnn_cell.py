"""MXNet 1.9's place for the convolutional cells."""

from mxnet.gluon.rnn.conv_rnn_cell import *  # noqa: F403
