"""Handing weights of any storage type and precision to a rule that knows only dense tensors."""

from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from mixtape.core import storage
from mixtape.core.errors import MXValueError
from mixtape.core.locks import writing
from mixtape.core.threads import sparing
from mixtape.kernels.sparse.pattern import as_items

Tensors = list[Tensor]
_shape = attrgetter("shape")
_CHUNK_BYTES = 1 << 19


class Step(NamedTuple):
    """Weights that share their settings. ``states`` has a list for each kind of state; a negative ``clip`` is none."""

    weights: Tensors
    grads: Tensors
    states: Sequence[Tensors]
    lr: float
    wd: float
    rescale: float = 1
    clip: float = -1


Rule = Callable[[Step], object]
# Applies a rule to contiguous tensors, or to some rows of one weight, in a faster way. It returns False to decline.
Shortcut = Callable[[Rule, Step, Tensor | None], bool]


def with_masters(rule: Rule) -> Rule:
    """Have a rule update float32 copies of the weights, which are the last state, and round them into the weights."""

    def update_masters(step: Step) -> None:
        *states, masters = step.states
        rule(Step(masters, [grad.to(master.dtype) for grad, master in zip(step.grads, masters)], states, *step[3:]))
        torch._foreach_copy_(step.weights, masters)

    return update_masters


def holds_all_rows(tensor: Tensor) -> bool:
    """Tell whether a tensor is dense, or ``row_sparse`` with no row left out."""
    return not tensor.is_sparse or (tensor.sparse_dim() == 1 and tensor._nnz() == len(tensor))


def with_all_rows(tensor: Tensor) -> Tensor:
    """Make of a tensor a ``row_sparse`` one whose structure no update has to change."""
    if tensor.is_sparse and tensor.sparse_dim() != 1:
        raise MXValueError("a weight or an optimizer's state cannot be stored as csr")
    return storage.from_rows(torch.arange(len(tensor), device=tensor.device), tensor.to_dense(), tensor.shape)


def _buffer(tensor: Tensor) -> Tensor:
    if not holds_all_rows(tensor):
        tensor.copy_(with_all_rows(tensor))
    return tensor._values() if tensor.is_sparse else tensor


def _run_one(rule: Rule, step: Step, grad: Tensor, parts: Tensors) -> None:
    rule(Step(parts[:1], [grad.contiguous()], [[part] for part in parts[1:]], *step[3:]))


def _update_rows(rule: Rule, step: Step, grad: Tensor, targets: Tensors, shortcut: Shortcut | None) -> None:
    rows, values = grad._indices()[0], grad._values()
    if not values.numel():
        return
    if not all(target.is_cpu and target.is_contiguous() for target in targets):
        parts = [target.index_select(0, rows) for target in targets]
        _run_one(rule, step, values, parts)
        for target, part in zip(targets, parts):
            target.index_copy_(0, rows, part)
        return
    whole = Step(targets[:1], [values.contiguous()], [[target] for target in targets[1:]], *step[3:])
    if shortcut and shortcut(rule, whole, rows.contiguous()):
        return
    # Few enough rows at a time that they are still in the cache when they are written back.
    count, tables = max(1, _CHUNK_BYTES // values[0].nbytes), list(map(as_items, targets))
    for some, grads in zip(rows.split(count), values.split(count)):
        parts = [target.new_empty((len(some), *target.shape[1:])) for target in targets]
        chosen, buffers = some.numpy(), list(map(as_items, parts))
        for table, buffer in zip(tables, buffers):
            table.take(chosen, out=buffer, mode="clip")  # the default mode copies twice
        _run_one(rule, step, grads, parts)
        for table, buffer in zip(tables, buffers):
            table.put(chosen, buffer)


def _update_one(
    rule: Rule,
    step: Step,
    weight: Tensor,
    grad: Tensor,
    states: Sequence[Tensor],
    lazy: bool,
    shortcut: Shortcut | None,
) -> None:
    targets = [_buffer(tensor) for tensor in (weight, *states)]
    if lazy and grad.sparse_dim() == 1:
        _update_rows(rule, step, grad, targets, shortcut)
        return
    parts = [target.contiguous() for target in targets]
    _run_one(rule, step, grad.to_dense(), parts)
    for target, part in zip(targets, parts):
        if part is not target:
            target.copy_(part)


def _check_shapes(weights: Tensors, others: Sequence[Tensors]) -> None:
    # The fused kernels would write out of bounds.
    shapes = list(map(_shape, weights))
    for position, tensors in enumerate(others):
        others_shapes = list(map(_shape, tensors))
        for shape, found in zip(shapes, others_shapes) if others_shapes != shapes else ():
            if found != shape:
                kind = "state" if position else "gradient"
                raise MXValueError(f"a weight of shape {tuple(shape)} has a {kind} of shape {tuple(found)}")


def update(
    rule: Rule, step: Step, *, lazy: bool = False, states_by_row: bool = False, shortcut: Shortcut | None = None
) -> None:
    """Apply a rule in place.

    If ``lazy``, a ``row_sparse`` gradient updates only its own rows; the rule must then treat each row by itself.
    """
    weights, grads, states = step[:3]
    _check_shapes(weights, [grads] if states_by_row else [grads, *states])
    columns = (weights, grads, *states)
    shortcut = None if states_by_row else shortcut

    def densely(step: Step) -> None:
        if not (shortcut and shortcut(rule, step, None)):
            sparing(max(map(Tensor.numel, step.weights), default=0), rule, step)

    with writing:
        if all(map(Tensor.is_contiguous, chain(*columns))):  # which no sparse tensor is
            densely(step)
        else:
            plain = []
            for tensors in zip(*columns):
                if all(map(Tensor.is_contiguous, tensors)):
                    plain.append(tensors)
                else:
                    _update_one(rule, step, tensors[0], tensors[1], tensors[2:], lazy, shortcut)
            if plain:
                plain_weights, plain_grads, *plain_states = map(list, zip(*plain))
                densely(Step(plain_weights, plain_grads, plain_states, *step[3:]))
    # Fused kernels leave the version alone, and weights that are prepared for inference are keyed on it.
    increment_version(sum(states, weights))
