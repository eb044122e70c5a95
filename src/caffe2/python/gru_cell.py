"""Gated recurrent units. ``GRU`` takes the arguments of ``rnn_cell.LSTM``, and has one state."""

from functools import partial

from caffe2._compose.cells.gated import GRUCell
from caffe2.python import rnn_cell

GRU = partial(rnn_cell._LSTM, GRUCell)
