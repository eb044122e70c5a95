"""Recurrent cells that build symbols, for Module. Gluon has its own in ``gluon.rnn``."""

from mxnet.rnn import io, rnn, rnn_cell
from mxnet.rnn.io import *
from mxnet.rnn.rnn import *
from mxnet.rnn.rnn_cell import *
