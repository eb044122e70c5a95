"""The ways to run a layer.

Each takes data of shape (steps, batch, features), states of shape (directions, batch, size), and for each direction the
weights in the order of ``PARTS``. It returns the output and the last states.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.gradient import Backward, attach, differentiate, is_recorded, recomputed, untaped, wants_gradient
from mixtape.kernels.products import linear, product
from mixtape.kernels.recurrence.sweeps import SWEEPS

GATES = {"rnn_relu": 1, "rnn_tanh": 1, "lstm": 4, "gru": 3}
# A cell's parts, in the order in which PyTorch's kernels take them.
PARTS = ("i2h_weight", "h2h_weight", "i2h_bias", "h2h_bias", "h2r_weight")
# Over fewer steps, setting a kernel up costs more than it saves.
_FEWEST_STEPS = 3


def fast_layer(mode: str, data: Tensor, states: Sequence[Tensor], weights: Sequence[Tensor]) -> Sequence[Tensor]:
    """Run one layer in the fastest way that there is for it."""
    sides = len(states[0])
    if torch.jit.is_tracing():  # which takes a whole layer for any length, and would unroll a loop
        return _torch_layer(mode, data, states, weights)
    if not data.is_cpu:
        return _cudnn_layer(mode, data, states, weights)
    # Whatever watches PyTorch's calls, as the maker of native code does, gets the plain steps.
    if (
        torch._C._len_torch_dispatch_stack()
        or len(weights) > 4 * sides
        or len(data) < _FEWEST_STEPS
        or not data.numel()
    ):
        return stepped_layer(mode, data, states, weights)
    if mode == "lstm":  # the one cell for which PyTorch has oneDNN's kernel
        return _torch_layer(mode, data, states, weights)
    onward = _swept(mode, data, states[0][:1], *weights[:4])
    if sides == 1:
        return onward
    output, last = _swept(mode, data.flip(0), states[0][1:], *weights[4:])
    return [torch.cat((onward[0], output.flip(0)), 2), torch.cat((onward[1], last))]


def _step(
    mode: str,
    driven: Tensor,
    fed_back: Tensor,
    states: Sequence[Tensor],
    cell: Sequence[Tensor],
    clip: Callable[[Tensor], Tensor] | None,
) -> list[Tensor]:
    """``fed_back`` is the sum of both products, but for a GRU's candidate, whose part from the data is ``driven``."""
    if mode == "gru":
        gates, recalled = fed_back.split(2 * states[0].shape[1], 1)
        reset, update = gates.sigmoid().chunk(2, 1)
        candidate = (driven + reset * recalled).tanh()
        return [candidate + update * (states[0] - candidate)]
    if mode != "lstm":
        return [fed_back.tanh() if mode == "rnn_tanh" else fed_back.relu()]
    enter, keep, candidate, emit = fed_back.chunk(4, 1)
    memory = keep.sigmoid() * states[1] + enter.sigmoid() * candidate.tanh()
    memory = clip(memory) if clip else memory
    hidden = emit.sigmoid() * memory.tanh()
    return [functional.linear(hidden, cell[4]) if len(cell) > 4 else hidden, memory]


def _ahead(mode: str, data: Tensor, cell: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Give what is ``driven`` at each step, and what is added to its product with the state."""
    if mode != "gru":
        return (driven := functional.linear(data, cell[0], cell[2] + cell[3])), driven
    weight, bias, own_bias = (cell[at].split(len(cell[0]) // 3 * 2) for at in (0, 2, 3))
    gates, driven = (
        functional.linear(data, weight[0], bias[0] + own_bias[0]),
        functional.linear(data, weight[1], bias[1]),
    )
    return driven, torch.cat((gates, own_bias[1].expand_as(driven)), 2)


def _with_one_product(addends: Tensor, weight: Tensor, states: Mapping[int, Tensor]) -> Tensor:
    """Let what is added to each step's product with ``weight`` find that weight's gradient, for all steps at once."""

    def gradient(backward: Backward) -> Sequence[Tensor]:
        (head,) = backward.grads
        return head, head.flatten(0, 1).t() @ torch.cat([states[time] for time in range(len(head))])

    return attach([addends], [addends, weight], gradient, unread=(0, 1, 2))[0]


def stepped_layer(
    mode: str,
    data: Tensor,
    states: Sequence[Tensor],
    weights: Sequence[Tensor],
    valid: Tensor | None = None,
    clip: Callable[[Tensor], Tensor] | None = None,
) -> list[Tensor]:
    """Run one layer step by step, for what the fast kernels lack."""
    sides = len(states[0])
    outputs, finals = [], []
    for side in range(sides):
        cell = weights[side * len(weights) // sides : (side + 1) * len(weights) // sides]
        (driven, addends), weight, before = _ahead(mode, data, cell), cell[1], dict[int, Tensor]()
        if is_recorded() and wants_gradient([weight]):
            addends, weight = _with_one_product(addends, weight, before), weight.detach()
        carried, steps, rows = [state[side] for state in states], [], [*zip(driven.unbind(), addends.unbind())]
        for time in reversed(range(len(data))) if side else range(len(data)):
            before[time] = carried[0].detach()
            new = _step(mode, rows[time][0], torch.addmm(rows[time][1], carried[0], weight.t()), carried, cell, clip)
            carried = new if valid is None else [torch.where(valid[time], a, b) for a, b in zip(new, carried)]
            steps.append(carried[0])
        outputs.append(torch.stack(steps[::-1] if side else steps))
        finals.append(carried)
    output = torch.cat(outputs, 2)
    return [output if valid is None else output.masked_fill(~valid, 0), *map(torch.stack, zip(*finals))]


def _differentiable_gradient(mode: str, backward: Backward, states: int) -> Sequence[Tensor | None]:
    """Neither cuDNN nor a sweep has a second derivative, so a gradient that needs one comes from the stepped layer."""
    return recomputed(lambda data, *xs: stepped_layer(mode, data, xs[:states], xs[states:]), backward)


def _swept(mode: str, *inputs: Tensor) -> Sequence[Tensor]:
    """The inputs are the data, the state, and the four weights."""
    sequence, state, i2h, h2h, i2h_bias, h2h_bias = map(untaped, inputs)
    kept = SWEEPS[mode].forward(linear(sequence, i2h, i2h_bias), state[0], h2h, h2h_bias)
    results, count = [kept[0][1:], kept[0][-1:].clone()], len(inputs)

    def gradient(backward: Backward) -> Sequence[Tensor | None]:
        if torch.is_grad_enabled():
            return _differentiable_gradient(mode, backward._replace(inputs=backward.inputs[:count]), 1)
        (sequence, _, i2h, h2h, _, _, *saved), (of_output, of_last) = backward.inputs, backward.grads
        hidden = torch.cat((torch.zeros_like(of_last), of_output))
        hidden[-1:] += of_last
        found = SWEEPS[mode].backward(saved, h2h, hidden)
        driven, fed_back = found.driven.flatten(0, 1), found.fed_back.flatten(0, 1)
        return [
            product(driven, i2h).reshape(sequence.shape) if backward.needed[0] else None,
            found.state[None],
            product(driven.t(), sequence.flatten(0, 1)) if backward.needed[2] else None,
            product(fed_back.t(), saved[0][:-1].flatten(0, 1)) if backward.needed[3] else None,
            driven.sum(0),
            fed_back.sum(0),
        ]

    # As inputs, the buffers are freed by the backward pass; in the closure they would live as long as the results.
    return attach(results, [*inputs, *kept], gradient) if wants_gradient(inputs) else results


def _torch_layer(mode: str, data: Tensor, states: Sequence[Tensor], weights: Sequence[Tensor]) -> Sequence[Tensor]:
    firsts = [state.contiguous() for state in states]
    settings = True, 1, 0.0, wants_gradient([data, *states, *weights]), len(states[0]) == 2, False
    return getattr(torch, mode)(data, firsts if mode == "lstm" else firsts[0], weights, *settings)


def _cudnn_layer(mode: str, data: Tensor, states: Sequence[Tensor], weights: Sequence[Tensor]) -> Sequence[Tensor]:
    inputs, count = [data, *states, *weights], len(states)
    own = [x.detach().requires_grad_(x.requires_grad) for x in inputs]
    with warnings.catch_warnings(action="ignore"):  # that cuDNN lays its weights out in another order than MXNet
        results = _torch_layer(mode, own[0], own[1 : 1 + count], own[1 + count :])
    if not wants_gradient(inputs):
        return results
    # Saved with the inputs, cuDNN's graph is freed by the backward pass; in the closure it would outlive that.
    carrier: Any = torch.empty(0)
    carrier.graph = results, own

    def gradient(backward: Backward) -> Sequence[Tensor | None]:
        saved: Any = backward.inputs
        if torch.is_grad_enabled():
            return _differentiable_gradient(mode, backward._replace(inputs=saved[:-1]), count)
        heads, variables = saved[-1].graph
        return differentiate(heads, [grad.contiguous() for grad in backward.grads], variables, retain_graph=True)

    return attach(results, [*inputs, carrier], gradient)
