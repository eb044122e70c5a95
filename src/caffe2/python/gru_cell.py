"""Gated recurrent units. ``GRU`` takes the arguments of ``rnn_cell.LSTM``, and has one state."""

from caffe2._compose.cells.gated import GRUCell
from caffe2.python import rnn_cell

GRU = rnn_cell._layers_of(GRUCell, f"{__name__}.GRU")
