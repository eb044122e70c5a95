"""Every cell but the convolutional ones, under the module name that MXNet gives them."""

from collections.abc import Iterable
from contextlib import nullcontext
from types import ModuleType
from typing import Any

from mxnet import ndarray, symbol
from mxnet._calls.operators import is_symbolic
from mxnet._calls.trees import flatten
from mxnet._types import Namespace, Operand
from mxnet.gluon.rnn import sequences
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo, dynamic_unroll
from mxnet.gluon.rnn.composite import BidirectionalCell, HybridSequentialRNNCell, SequentialRNNCell
from mxnet.gluon.rnn.dense_cells import GRUCell, LSTMCell, LSTMPCell, RNNCell
from mxnet.gluon.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, VariationalDropoutCell, ZoneoutCell
from mxnet.gluon.rnn.sequences import Steps

__all__ = [
    "BidirectionalCell", "DropoutCell", "GRUCell", "HybridRecurrentCell", "HybridSequentialRNNCell", "LSTMCell",
    "LSTMPCell", "ModifierCell", "RNNCell", "RecurrentCell", "ResidualCell", "SequentialRNNCell",
    "VariationalDropoutCell", "ZoneoutCell", "dynamic_unroll",
]  # fmt: skip


# MXNet's private helpers, with which users' own cells write ``unroll``.


def _format_sequence(
    length: int, inputs: Steps, layout: str, merge: bool | None, in_layout: str | None = None
) -> tuple[Any, int, ModuleType, int]:
    """Return the sequence in ``layout``, its time axis, ``mx.nd`` or ``mx.sym``, and the batch size if it is known."""
    axis, given_axis = sequences.time_axis(layout), sequences.time_axis(in_layout or layout)
    first, merged = flatten(inputs)[0][0], sequences.is_merged(inputs)
    F, batch_size = (symbol, 0) if is_symbolic(first) else (ndarray, first.shape[1 - given_axis if merged else 0])
    if merged and axis != given_axis:
        inputs = F.swapaxes(inputs, dim1=0, dim2=1)
    return sequences.formatted(inputs, length, axis, merge), axis, F, batch_size


def _get_begin_state(
    cell: RecurrentCell, F: Namespace, begin_state: Steps | None, inputs: Steps, batch_size: int
) -> Any:
    if begin_state is not None:
        return begin_state
    with getattr(flatten(inputs)[0][0], "_ctx", nullcontext()):
        return cell.begin_state(func=F.zeros, batch_size=batch_size)


def _mask_sequence_variable_length(
    F: Namespace, data: Steps, length: int, valid_length: Operand | None, time_axis: int, merge: bool | None
) -> Any:
    return sequences.formatted(sequences.masked(data, length, time_axis, valid_length), length, time_axis, bool(merge))


def _cells_state_info(cells: Iterable[RecurrentCell], batch_size: int) -> StateInfo:
    return [info for cell in cells for info in cell.state_info(batch_size)]


def _cells_begin_state(cells: Iterable[RecurrentCell], **kwargs: Any) -> list[Any]:
    return [state for cell in cells for state in cell.begin_state(**kwargs)]
