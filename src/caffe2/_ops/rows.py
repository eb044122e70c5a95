"""Applying an update rule to the rows that a sparse gradient names."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from caffe2._ops.registry import define
from mixtape.core.registry import AnyKernel
from mixtape.ops.unlisted import checked_indices


def as_floats(state: Tensor, like: Tensor) -> Tensor:
    """Programs feed ``np.full(shape, 0)`` for a sum, and Caffe2 takes it for floats."""
    return state if state.is_floating_point() else state.to(like.dtype)


def _rounds(indices: Tensor) -> Iterator[Tensor]:
    """Split positions into groups without a repeated index, so that repeats take effect one after another."""
    values, order = indices.sort(stable=True)
    repeats = torch.arange(len(values), device=values.device) - torch.searchsorted(values, values)
    yield from order[repeats.argsort(stable=True)].split(repeats.bincount().tolist())


def are_distinct_rows(indices: Tensor, size: int) -> bool:
    """Tell whether a vector of integers names some of ``size`` rows, none of them twice."""
    values = np.sort(indices.cpu().numpy())
    return bool(values.size and values[0] >= 0 and values[-1] < size and (values[1:] != values[:-1]).all())


def by_rows(
    rule: Callable[..., Sequence[Tensor]], states: Sequence[Tensor], indices: Tensor, grad: Tensor | None
) -> list[Tensor]:
    """Update rows in place by ``rule(*states, grad)``. A result beyond the states replaces the gradient's rows."""
    indices = checked_indices(indices, len(states[0])).reshape(-1)
    rows = indices if grad is None else grad.reshape(len(indices), *states[0].shape[1:])

    def update(chosen: Tensor, rows: Tensor) -> Tensor:
        results = rule(*[state.index_select(0, chosen) for state in states], rows)
        for state, result in zip(states, results):
            state.index_copy_(0, chosen, result.to(state.dtype))
        return [*results, rows][len(states)]

    if are_distinct_rows(indices, len(states[0])):
        rows = update(indices, rows)
    elif len(indices):
        rows = rows.clone()
        for positions in _rounds(indices):
            rows[positions] = update(indices[positions], rows[positions])
    return [*states, rows if grad is None else rows.reshape(grad.shape)]


def define_sparse(name: str, rule: AnyKernel, states: int, settings: int, most_outputs: int) -> None:
    """The inputs are the states, the indices, the gradient's rows, and settings such as the learning rate."""
    count, updates = states + 2 + settings, {state: state for state in range(states)}

    @define(name, inputs=(count, count), outputs=(states, most_outputs), updates=updates, arguments_of=rule, grad="")
    def kernel(*inputs: Tensor, **attrs: object) -> list[Tensor]:
        indices, grad, *rest = inputs[states:]
        held = [as_floats(state, grad) for state in inputs[:states]]
        return by_rows(lambda *rows: rule(*rows, *rest, **attrs)[:most_outputs], held, indices, grad)
