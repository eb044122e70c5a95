"""Recurrent layers, which run a whole sequence in fused kernels, and cells, which take one step."""

from mxnet.gluon.rnn import conv_rnn_cell, rnn_cell, rnn_layer
from mxnet.gluon.rnn.conv_rnn_cell import *
from mxnet.gluon.rnn.rnn_cell import *
from mxnet.gluon.rnn.rnn_layer import *
