"""The standard cells, forwards and backwards through time, with gradients written by hand.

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
    """What a backward sweep finds: the gradients of ``i2h``, of ``h2h`` and of the first states."""

    driven: Tensor
    fed_back: Tensor
    states: Sequence[Tensor]


class Sweeps(NamedTuple):
    """A cell's two directions.

    ``forward(driven, states, h2h_weight, h2h_bias)`` overwrites ``driven``, the ``i2h`` of every step. It returns the
    history of each state, the first value included, and then whatever else ``backward`` needs.
    ``backward(kept, h2h_weight, hidden, *others)`` gets the gradient of the first state's history, which it overwrites,
    and that of any other state's last value.
    """

    forward: Callable[[Tensor, Sequence[Tensor], Tensor, Tensor], list[Tensor]]
    backward: Callable[..., Gradients]


def _history(first: Tensor, steps: int) -> Tensor:
    history = first.new_empty((steps + 1, *first.shape))
    history[0] = first
    return history


def _steps(*sequences: Tensor) -> list[tuple[Tensor, ...]]:
    return list(zip(*[sequence.unbind() for sequence in sequences]))


def _elman_forward(relu: bool, driven: Tensor, states: Sequence[Tensor], weight: Tensor, bias: Tensor) -> list[Tensor]:
    hidden, weight = _history(states[0], len(driven)), weight.t()
    torch.add(driven, bias, out=hidden[1:])
    activate, rows = Tensor.relu_ if relu else Tensor.tanh_, hidden.unbind()
    for before, after in pairwise(rows):
        activate(after.addmm_(before, weight))
    return [hidden]


def _elman_backward(relu: bool, kept: Sequence[Tensor], weight: Tensor, hidden: Tensor) -> Gradients:
    results = kept[0][1:]
    slopes = results.sign() if relu else 1 - results.square()
    for slope, before, after in reversed(_steps(slopes, hidden[:-1], hidden[1:])):
        before.addmm_(slope.mul_(after), weight)
    return Gradients(slopes, slopes, [hidden[0]])


def _gru_forward(driven: Tensor, states: Sequence[Tensor], weight: Tensor, bias: Tensor) -> list[Tensor]:
    hidden, weight, size = _history(states[0], len(driven)), weight.t(), states[0].shape[1]
    # The first two gates need only the sum of both products; the third keeps them apart.
    gates, candidates = driven, driven[..., 2 * size :].clone(memory_format=torch.contiguous_format)
    gates[..., 2 * size :] = 0
    gates += bias
    before = states[0]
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
    return Gradients(torch.cat((to_reset, to_update, to_candidate.mul_(hidden[1:])), 2), slopes, [hidden[0]])


def _lstm_forward(driven: Tensor, states: Sequence[Tensor], weight: Tensor, bias: Tensor) -> list[Tensor]:
    (hidden, memories), weight = (_history(state, len(driven)) for state in states), weight.t()
    gates, (output, memory) = driven.add_(bias), states
    candidates, squashed = torch.empty_like(hidden[1:]), torch.empty_like(hidden[1:])
    parts = gates, *gates.chunk(4, 2), candidates, squashed, hidden[1:], memories[1:]
    for whole, enter, keep, offered, emit, candidate, bounded, new_output, new_memory in _steps(*parts):
        whole.addmm_(output, weight)
        candidate.copy_(offered).tanh_()
        whole.sigmoid_()  # one pass over all four is quicker than three strided ones
        memory = torch.mul(keep, memory, out=new_memory).addcmul_(enter, candidate)
        output = torch.mul(emit, torch.tanh(memory, out=bounded), out=new_output)
    return [hidden, memories, gates, candidates, squashed]


def _lstm_backward(kept: Sequence[Tensor], weight: Tensor, hidden: Tensor, memory: Tensor) -> Gradients:
    _, memories, gates, candidates, squashed = kept
    enter, keep, _, emit = gates.chunk(4, 2)
    # What a unit of gradient of the new memory gives to the first three gates, and one of the output to the last.
    slopes = torch.empty_like(gates)
    to_enter, to_keep, to_candidate, to_emit = slopes.chunk(4, 2)
    _sigmoid_slope(candidates, enter, grad_input=to_enter)
    _sigmoid_slope(memories[:-1], keep, grad_input=to_keep)
    _tanh_slope(enter, candidates, grad_input=to_candidate)
    _sigmoid_slope(squashed, emit, grad_input=to_emit)
    memory, first_three = memory.clone(), slopes.unflatten(2, (4, -1)).transpose(1, 2)[:, :3]
    parts = slopes, first_three, to_emit, _tanh_slope(emit, squashed), keep, hidden[:-1], hidden[1:]
    for whole, of_memory, of_output, to_memory, carried, before, after in reversed(_steps(*parts)):
        of_memory.mul_(memory.addcmul_(after, to_memory))
        of_output.mul_(after)
        memory.mul_(carried)
        before.addmm_(whole, weight)
    return Gradients(slopes, slopes, [hidden[0], memory])


SWEEPS = {
    "rnn_relu": Sweeps(partial(_elman_forward, True), partial(_elman_backward, True)),
    "rnn_tanh": Sweeps(partial(_elman_forward, False), partial(_elman_backward, False)),
    "gru": Sweeps(_gru_forward, _gru_backward),
    "lstm": Sweeps(_lstm_forward, _lstm_backward),
}
