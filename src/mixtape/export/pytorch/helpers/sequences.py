"""Sequences of different lengths, and recurrent layers that PyTorch's lack."""

import math
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def time_steps(x: Tensor, lengths: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """Lay the steps along ``dim``, and the lengths along the batch, as ``x`` has it."""
    steps = torch.arange(x.shape[dim], device=x.device).unsqueeze(1 - dim)
    rest = (..., *[None] * (x.ndim - 2))
    return steps[rest], lengths.long().unsqueeze(dim)[rest]


def sequence_mask(x: Tensor, lengths: Tensor, dim: int, value: float = 0) -> Tensor:
    """Replace the steps past each sequence's length."""
    steps, lengths = time_steps(x, lengths, dim)
    return x.masked_fill(steps >= lengths, value)


def sequence_last(x: Tensor, lengths: Tensor, dim: int) -> Tensor:
    """Take the last step of each sequence."""
    last = time_steps(x, lengths, dim)[1].clamp(1, x.shape[dim]) - 1
    return x.gather(dim, last.expand_as(x.narrow(dim, 0, 1))).squeeze(dim)


def sequence_reverse(x: Tensor, lengths: Tensor, dim: int) -> Tensor:
    """Reverse each sequence, and leave the steps past its length in place."""
    steps, lengths = time_steps(x, lengths.clamp(max=x.shape[dim]), dim)
    sources = torch.where(steps < lengths, lengths - 1 - steps, steps)
    return x.gather(dim, sources.expand_as(x))


def rnn_weights(
    flat: Tensor, shapes: list[list[tuple[int, ...]]]
) -> list[list[Tensor]]:
    """Cut the weights of each cell from a vector of all matrices, then all biases."""
    cells: list[dict[int, Tensor]] = [{} for _ in shapes]
    start = 0
    for ndim in (2, 1):
        for cell, own in zip(cells, shapes):
            for place, shape in enumerate(own):
                if len(shape) == ndim:
                    cell[place] = flat[start : start + math.prod(shape)].view(shape)
                    start += math.prod(shape)
    return [[cell[place] for place in sorted(cell)] for cell in cells]


def rnn_step(
    kind: str,
    x: Tensor,
    states: list[Tensor],
    weights: list[Tensor],
    clip: tuple[float, float] | None,
) -> list[Tensor]:
    """Advance one cell by one step. Its weights are in the order of ``all_weights``."""
    new = F.linear(x, weights[0], weights[2])
    old = F.linear(states[0], weights[1], weights[3])
    if kind == "gru":
        reset, update, _ = (new + old).sigmoid().chunk(3, 1)
        candidate = (new.chunk(3, 1)[2] + reset * old.chunk(3, 1)[2]).tanh()
        return [candidate + update * (states[0] - candidate)]
    if kind != "lstm":
        return [(new + old).tanh() if kind == "rnn_tanh" else (new + old).relu()]
    enter, keep, candidate, emit = (new + old).chunk(4, 1)
    memory = keep.sigmoid() * states[1] + enter.sigmoid() * candidate.tanh()
    memory = memory.clamp(*clip) if clip else memory
    hidden = emit.sigmoid() * memory.tanh()
    return [F.linear(hidden, weights[4]) if len(weights) > 4 else hidden, memory]


def needs_steps(cells: Sequence[Sequence[Tensor]]) -> bool:
    """``vmap`` takes no fused recurrent layer, and ONNX none with a projection."""
    projects = len(cells[0]) > 4 and torch.onnx.is_in_onnx_export()
    return projects or torch._C._are_functorch_transforms_active()


def rnn(
    kind: str,
    x: Tensor,
    states: list[Tensor],
    cells: list[list[Tensor]],
    directions: int = 1,
    p: float = 0.0,
    training: bool = False,
    lengths: Tensor | None = None,
    clip: tuple[float, float] | None = None,
) -> list[Tensor]:
    """Run a stack of recurrent cells, and return the outputs and the last states.

    Each sequence stops at its length, and ``clip`` bounds the memory of an LSTM.
    """
    if lengths is None and clip is None and not needs_steps(cells):
        weights = [weight for cell in cells for weight in cell]
        options = len(cells) // directions, p, training, directions == 2, False
        first = states if kind == "lstm" else states[0]
        return list(getattr(torch, kind)(x, first, weights, True, *options))
    finals = []
    for layer in range(0, len(cells), directions):
        x, halves = F.dropout(x, p, training and layer > 0), []
        for cell in range(layer, layer + directions):
            carried, outputs = [state[cell] for state in states], {}
            for step in range(x.shape[0])[:: 1 if cell == layer else -1]:
                new = rnn_step(kind, x[step], carried, cells[cell], clip)
                outputs[step] = new[0]
                if lengths is not None:
                    active = (step < lengths.long())[:, None]
                    outputs[step] = new[0].where(active, 0)
                    new = [a.where(active, b) for a, b in zip(new, carried)]
                carried = new
            halves.append(torch.stack([outputs[step] for step in sorted(outputs)]))
            finals.append(carried)
        x = torch.cat(halves, 2)
    return [x, *map(torch.stack, zip(*finals))]


def recur(
    layer: nn.Module, x: Tensor, state: Tensor | tuple[Tensor, ...] | None = None
) -> tuple[Tensor, Tensor | tuple[Tensor, ...]]:
    """``layer(x, state)``, but step by step under the tools that need that."""
    if not (isinstance(layer, nn.RNNBase) and needs_steps(layer.all_weights)):
        return layer(x) if state is None else layer(x, state)
    kind, cells, axis = layer.mode.lower(), layer.all_weights, int(layer.batch_first)
    x, widths = x.transpose(0, axis), [layer.proj_size or layer.hidden_size]
    widths += [layer.hidden_size] if kind == "lstm" else []
    if state is None:
        state = tuple(x.new_zeros(len(cells), x.shape[1], width) for width in widths)
    states = list(state) if isinstance(state, tuple) else [state]
    options = 1 + layer.bidirectional, layer.dropout, layer.training
    x, *states = rnn(kind, x, states, cells, *options)  # type: ignore[arg-type]
    return x.transpose(0, axis), tuple(states) if kind == "lstm" else states[0]


def ctc_loss(
    scores: Tensor,
    labels: Tensor,
    blank_last: bool = False,
    steps: Tensor | None = None,
    lengths: Tensor | None = None,
) -> Tensor:
    """The CTC loss of each sample. Labels end at 0, or at -1 if the blank is last."""
    blank, padding = (scores.shape[2] - 1, -1) if blank_last else (0, 0)
    lengths = (labels != padding).cumprod(1).sum(1) if lengths is None else lengths
    steps = torch.full_like(lengths, scores.shape[0]) if steps is None else steps
    given = scores.log_softmax(2), labels.long().clamp(min=0), steps.long()
    return F.ctc_loss(*given, lengths.long(), blank, "none", zero_infinity=True)
