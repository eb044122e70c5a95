"""The Elman cell and the GRU, forwards and backwards through time, with gradients written by hand.

Each step does only what depends on the step before. All else, the gradients of the weights above all, is done for the
whole sequence at once, and nothing is put on the tape step by step.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

# Each takes (factor, result), and gives the factor times the slope of the function where it had that result.
_sigmoid_slope, _tanh_slope = torch.ops.aten.sigmoid_backward, torch.ops.aten.tanh_backward


class Gradients(NamedTuple):
    """What a backward sweep finds: the gradients of ``i2h``, of ``h2h`` and of the first state."""

    driven: Tensor
    fed_back: Tensor
    state: Tensor


class Sweeps(NamedTuple):
    """A cell's two directions.

    ``forward(driven, state, h2h_weight, h2h_bias)`` overwrites ``driven``, the ``i2h`` of every step. It returns the
    state's history, the first value included, and then whatever else ``backward`` needs.
    ``backward(kept, h2h_weight, hidden)`` gets that list, and the history's gradient, which it overwrites.
    """

    forward: Callable[[Tensor, Tensor, Tensor, Tensor], list[Tensor]]
    backward: Callable[[Sequence[Tensor], Tensor, Tensor], Gradients]


def _history(first: Tensor, steps: int) -> Tensor:
    history = first.new_empty((steps + 1, *first.shape))
    history[0] = first
    return history


def _steps(*sequences: Tensor) -> list[tuple[Tensor, ...]]:
    return list(zip(*[sequence.unbind() for sequence in sequences]))


def _elman_forward(relu: bool, driven: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> list[Tensor]:
    hidden, weight = _history(state, len(driven)), weight.t()
    torch.add(driven, bias, out=hidden[1:])
    activate, rows = Tensor.relu_ if relu else Tensor.tanh_, hidden.unbind()
    for before, after in pairwise(rows):
        activate(after.addmm_(before, weight))
    return [hidden]


def _elman_backward(relu: bool, kept: Sequence[Tensor], weight: Tensor, hidden: Tensor) -> Gradients:
    results = kept[0][1:]
    slopes = results.clone() if relu else 1 - results.square()
    for slope, before, after in reversed(_steps(slopes, hidden[:-1], hidden[1:])):
        before.addmm_(slope.copy_(torch.where(slope <= 0, 0, after)) if relu else slope.mul_(after), weight)
    return Gradients(slopes, slopes, hidden[0])


def _gru_forward(driven: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> list[Tensor]:
    hidden, weight, size = _history(state, len(driven)), weight.t(), state.shape[1]
    # The first two gates need only the sum of both products; the third keeps them apart.
    gates, candidates = driven, driven[..., 2 * size :].clone(memory_format=torch.contiguous_format)
    gates[..., 2 * size :] = 0
    gates += bias
    before = state
    parts = gates, gates[..., : 2 * size], *gates.chunk(3, 2), candidates, hidden[1:]
    for whole, both, reset, update, recalled, candidate, after in _steps(*parts):
        whole.addmm_(before, weight)
        both.sigmoid_()
        before = torch.lerp(candidate.addcmul_(reset, recalled).tanh_(), before, update, out=after)
    return [hidden, gates, candidates]


def _gru_backward(kept: Sequence[Tensor], weight: Tensor, hidden: Tensor) -> Gradients:
    history, gates, candidates = kept
    reset, update, recalled = gates.chunk(3, 2)
    # What a unit of gradient of the new state gives to each part of h2h.
    slopes = torch.empty_like(gates)
    to_reset, to_update, to_recalled = slopes.chunk(3, 2)
    to_candidate = _tanh_slope(1 - update, candidates)
    _sigmoid_slope(to_candidate * recalled, reset, grad_input=to_reset)
    _sigmoid_slope(history[:-1] - candidates, update, grad_input=to_update)
    torch.mul(to_candidate, reset, out=to_recalled)
    parts = slopes, slopes.unflatten(2, (3, -1)).transpose(1, 2), update, hidden[:-1], hidden[1:]
    for whole, by_gate, carried, before, after in reversed(_steps(*parts)):
        by_gate.mul_(after)
        before.addcmul_(after, carried).addmm_(whole, weight)
    return Gradients(torch.cat((to_reset, to_update, to_candidate.mul_(hidden[1:])), 2), slopes, hidden[0])


SWEEPS = {
    "rnn_relu": Sweeps(partial(_elman_forward, True), partial(_elman_backward, True)),
    "rnn_tanh": Sweeps(partial(_elman_forward, False), partial(_elman_backward, False)),
    "gru": Sweeps(_gru_forward, _gru_backward),
}
