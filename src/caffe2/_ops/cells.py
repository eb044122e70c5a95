"""The gates of recurrent cells, for one step, and a whole LSTM for inference."""

from collections.abc import Sequence

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.registry import MANY, define, translate
from caffe2._ops.symbols import Value, call, calls


def _gates(gates: Value, hidden: Value, count: int) -> Sequence[Value]:
    if gates.ndim != 3 or gates.shape[2] != count * hidden.shape[-1] or gates.numel() != count * hidden.numel():
        raise ValueError(f"the gates must have shape (1, batch, {count} * width), for a state of (1, batch, width)")
    return calls("SliceChannel", gates, num_outputs=count, axis=2)


def _running(clock: Sequence[Value], sequence_lengths: bool) -> Value | None:
    """Tell which sequences have not ended, from their lengths and the step's number."""
    if len(clock) != 1 + sequence_lengths:
        raise ValueError("it takes the sequences' lengths with sequence_lengths=1, and only then")
    return call("_npi_less", clock[1], clock[0]).reshape((1, -1, 1)) if sequence_lengths else None


def _or_ended(running: Value | None, new: Value, old: Value, drop_states: bool) -> Value:
    return new if running is None else call("_npi_where", running, new, call("zeros_like", old) if drop_states else old)


def _lstm_gradient(w: Writer) -> None:
    w.follow("I* O0 O1 G* > D0 D1 D2")


@translate("LSTMUnit", inputs=(4, 5), outputs=(2, 2), grad=_lstm_gradient)
def _lstm_unit(
    hidden: Value,
    cell: Value,
    gates: Value,
    *clock: Value,
    forget_bias: float = 0.0,
    sequence_lengths: bool = True,
    drop_states: bool = False,
) -> list[Value]:
    """The gates are those for input, forgetting and output, and then the candidate.

    A sequence that has ended keeps its states, or with ``drop_states`` gets zeros.
    """
    running, (enter, keep, show, candidate) = _running(clock, sequence_lengths), _gates(gates, cell, 4)
    keep = keep + forget_bias if forget_bias else keep
    new_cell = call("sigmoid", keep) * cell + call("sigmoid", enter) * call("tanh", candidate)
    new_hidden = call("sigmoid", show) * call("tanh", new_cell)
    return [_or_ended(running, new_hidden, hidden, drop_states), _or_ended(running, new_cell, cell, drop_states)]


@define("LSTMUnitGradient", inputs=(8, 9), outputs=(3, 3))
def _lstm_unit_gradient(
    *inputs: Tensor, forget_bias: float = 0.0, sequence_lengths: bool = True, drop_states: bool = False
) -> list[Tensor]:
    _, old_cell, gates, *clock, _, cell, d_hidden, d_cell = inputs
    enter, keep, show, candidate = gates.chunk(4, 2)
    enter, keep, show, candidate = enter.sigmoid(), (keep + forget_bias).sigmoid(), show.sigmoid(), candidate.tanh()
    shown = cell.tanh()
    total = d_cell + d_hidden * show * (1 - shown * shown)
    parts = [total * candidate * enter * (1 - enter), total * old_cell * keep * (1 - keep)]
    parts += [d_hidden * shown * show * (1 - show), total * enter * (1 - candidate * candidate)]
    grads = [torch.zeros_like(d_hidden), total * keep, torch.cat(parts, 2)]
    if not isinstance(running := _running(clock, sequence_lengths), Tensor):
        return grads
    ended = [0.0] * 3 if drop_states else [d_hidden, d_cell, 0.0]
    return [torch.where(running, *pair) for pair in zip(grads, ended)]  # type: ignore[call-overload]


@translate("GRUUnit", inputs=(3, 4), derive="I* O0 G0 > D0 D1")
def _gru_unit(
    hidden: Value,
    gates: Value,
    *clock: Value,
    sequence_lengths: bool = True,
    drop_states: bool = False,
    forget_bias: float = 0.0,  # which gru_cell passes, and Caffe2 never read
) -> Value:
    """The gates are those for reset, which has been applied already, and update, and then the candidate."""
    running, (_, update, candidate) = _running(clock, sequence_lengths), _gates(gates, hidden, 3)
    update = call("sigmoid", update)
    return _or_ended(running, hidden * update + call("tanh", candidate) * (1 - update), hidden, drop_states)


@define("InferenceLSTM", inputs=(5, MANY), outputs=(3, 3), grad="")
def _inference_lstm(
    x: Tensor,
    hidden: Tensor,
    cell: Tensor,
    *weights: Tensor,
    num_layers: int = 1,
    has_biases: bool = True,
    batch_first: bool = False,
    bidirectional: bool = False,
) -> Sequence[Tensor]:
    """The weights are those of ``torch.nn.LSTM``, in its order."""
    if len(weights) != (needed := num_layers * (1 + bidirectional) * (2 + 2 * has_biases)):
        raise ValueError(f"these settings need {needed} weights and biases, not {len(weights)}")
    return torch.lstm(x, (hidden, cell), weights, has_biases, num_layers, 0.0, False, bidirectional, batch_first)
