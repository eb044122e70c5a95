"""Every cell but the convolutional ones, under the module name that MXNet gives them."""

from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, dynamic_unroll
from mxnet.gluon.rnn.composite import BidirectionalCell, HybridSequentialRNNCell, SequentialRNNCell
from mxnet.gluon.rnn.dense_cells import GRUCell, LSTMCell, LSTMPCell, RNNCell
from mxnet.gluon.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, VariationalDropoutCell, ZoneoutCell

__all__ = [
    "BidirectionalCell", "DropoutCell", "GRUCell", "HybridRecurrentCell", "HybridSequentialRNNCell", "LSTMCell",
    "LSTMPCell", "ModifierCell", "RNNCell", "RecurrentCell", "ResidualCell", "SequentialRNNCell",
    "VariationalDropoutCell", "ZoneoutCell", "dynamic_unroll",
]  # fmt: skip

for _name in __all__:
    globals()[_name].__module__ = __name__  # pickles name it
