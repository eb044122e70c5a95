"""What was recorded, and how gradients reach their variables.

PyTorch computes the gradients. Beside its graph we keep a light one of steps, which answers what PyTorch's cannot:
which variables a result depends on even where the gradient is zero, what is spent, and which operators ran.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor

from mixtape.core import integers, lockstep, small, storage
from mixtape.core.array import Array, is_exposed, is_unshared, wrap
from mixtape.core.errors import ArgumentError, MXNetError, MXValueError, error_like
from mixtape.core.gradient import NO_BUFFERS, Buffers, differentiate, untaped
from mixtape.core.locks import writing
from mixtape.core.mode import mode

_WORTH_MOVING = 2**14  # elements of a gradient, from which handing it over is quicker than copying it
_WORTH_JOINING = 3  # variables, from which one call copies their small gradients
_taped, _losses, _refresh = map(attrgetter, ("_taped", "losses", "refresh"))
GRAD_REQS = ("null", "write", "add")
_GRADIENT = object()  # in the place of the attributes of the step that makes differentiable gradients
_SPENT = "the graph, or a part that it shares, is spent by an earlier backward pass; give that one retain_graph=True"


class Step:
    """One recorded call. ``sources`` holds an origin for each taped input and the array itself for any other.

    It is None once a backward pass has spent the step, which makes its results constants. ``watched`` are the
    results that became variables and stayed in the graph: what was recorded from them earlier names only this step.
    ``refresh`` runs before a backward pass. ``losses`` are the results of loss heads, which send back their own
    gradients even where none reaches them, as behind ``BlockGrad``.
    """

    __slots__ = ("op", "attrs", "sources", "watched", "refresh", "losses")

    def __init__(self, op: Any, attrs: Any, sources: list[Origin | Array] | None) -> None:
        self.op, self.attrs, self.sources = op, attrs, sources
        self.watched: tuple[weakref.ref[Array], ...] = ()
        self.refresh: Callable[[], None] | None = None
        self.losses: Sequence[Tensor] = ()


Origin = tuple[Step, int]


class Variable(Step):
    """An array that asked for its gradient. ``fresh`` is set on delivery, and cleared by whoever uses it."""

    __slots__ = ("tensor", "grad", "req", "fresh")

    def __init__(self, tensor: Tensor, grad: Array | None, req: str, sources: list[Origin | Array]) -> None:
        super().__init__(None, None, sources)
        self.tensor, self.grad, self.req, self.fresh = tensor, grad, req, False


def is_taped(array: Array) -> bool:
    """Tell whether the array is a variable, or a recorded result that is not spent."""
    return array._taped is not None and array._origin[0].sources is not None


def variable_of(array: Array) -> Variable | None:
    """Return the array's variable, if it is one."""
    step = array._origin[0] if array._taped is not None else None
    return step if isinstance(step, Variable) else None


def _leaf(tensor: Tensor, grad: Array | None, req: str) -> Tensor:
    leaf = untaped(tensor).requires_grad_(req != "null" and tensor.is_floating_point())
    if req != "null" and not leaf.requires_grad:
        integers.start(leaf)
    # Python operators are told how their input's gradient is stored.
    leaf.destination = (req, storage.stype_of(leaf if grad is None else grad._tensor))  # type: ignore[attr-defined]
    return leaf


def destination_of(tensor: Tensor) -> tuple[str, str]:
    """Return the ``req`` and storage type with which a taped tensor's gradient will be stored."""
    return getattr(tensor, "destination", ("write", "undefined"))


def mark_variable(array: Array, grad: Array | None, req: str, cuts_graph: bool) -> None:
    """Have backward passes write or add the array's gradient to ``grad``, and with ``cuts_graph`` stop there."""
    if req not in GRAD_REQS:
        raise MXValueError(f"grad_req must be one of {', '.join(GRAD_REQS)}, not {req!r}")
    if grad is not None and grad._tensor.shape != array._tensor.shape:
        shapes = tuple(array._tensor.shape), tuple(grad._tensor.shape)
        raise MXValueError("an array of shape {} cannot have a gradient of shape {}".format(*shapes))
    if mode.tracer is not None:
        mode.tracer.give_up("attaches a gradient")
    taped = array._taped
    if not cuts_graph and is_taped(array) and taped is not None and taped.grad_fn is not None:
        array._origin[0].watched += (weakref.ref(array),)
        link(array, taped, (Variable(taped, grad, req, [array._origin]), 0))
    else:
        _become_leaf(array, grad, req)


def _become_leaf(array: Array, grad: Array | None, req: str) -> Variable:
    variable = Variable(_leaf(array._tensor, grad, req), grad, req, [])
    link(array, variable.tensor, (variable, 0))
    return variable


def rebind(array: Array, tensor: Tensor) -> None:
    """Give an array another buffer, as a sparse one needs whenever its structure changes. A variable stays one."""
    array._tensor = tensor
    variable = variable_of(array)
    if variable is None:
        array._taped = None
    else:
        array._taped = variable.tensor = _leaf(tensor, variable.grad, variable.req)


def watch(inputs: Sequence[Array]) -> tuple[list[Tensor], list[Origin | Array] | None]:
    """Choose the handles for a recorded call. The sources are None if no input is taped."""
    tensors: list[Tensor] = []
    sources: list[Origin | Array] = []
    any_taped = False
    for array in inputs:
        taped = array._taped
        if taped is not None and (origin := array._origin)[0].sources is not None:
            tensors.append(taped)
            sources.append(origin)
            any_taped = True
        else:
            # With a version counter of its own, as writing to what backward will read is legal.
            tensors.append(untaped(array._tensor))
            sources.append(array)
    return tensors, sources if any_taped else None


def may_change(tensor: Tensor) -> bool:
    """Tell whether a recorded call's input could be written to before the backward pass, as a weight or a batch is."""
    return mode.recording and (tensor if tensor._base is None else tensor._base).grad_fn is None


def stands_for(copy: Tensor, source: Tensor) -> None:
    """Say that a graph holds a copy where eager code holds ``source``, whose later values the backward pass reads."""
    if mode.copies is not None and may_change(source):
        mode.copies.append((copy.data, source.data))


def refresher(inputs: Sequence[Tensor], copies: Sequence[tuple[Tensor, Tensor]]) -> Callable[[], None]:
    """Make the function that brings such copies up to date, if any of the graph's inputs was written to."""
    versions = [tensor._version for tensor in inputs]

    def refresh() -> None:
        if versions != [tensor._version for tensor in inputs]:
            for copy, source in copies:
                copy.copy_(source)

    return refresh


def link(array: Array, taped: Tensor, origin: Origin) -> None:
    """Put an array on the tape."""
    array._taped, array._origin = taped, origin


def history(heads: Iterable[Array]) -> list[Step]:
    """Collect the steps, variables included, that the heads depend on.

    A result that was spent before a step read it is a constant there. One that was spent later would take a part of the
    gradient with it, and is refused.
    """
    steps, seen = [], set()
    for head in heads:
        if head._origin[0] not in seen:
            seen.add(head._origin[0])
            steps.append(head._origin[0])
    for step in steps:
        if sources := step.sources:
            for source in sources:
                if type(source) is tuple and (earlier := source[0]) not in seen:
                    seen.add(earlier)
                    steps.append(earlier)
        elif sources is None:
            raise MXNetError(f"Cannot differentiate: {_SPENT}")
        if step.watched:
            found = {variable for _, variable in _watched(step)} - seen
            seen |= found
            steps += found
    return steps


def _watched(step: Step) -> list[tuple[Array, Variable]]:
    arrays = [array for reference in step.watched if (array := reference()) is not None]
    return [(array, variable) for array in arrays if (variable := variable_of(array))]


def _seed(head: Tensor, given: Array | None) -> Tensor:
    if given is None:
        ones = small.filled(head.shape, 1.0) if head.dtype is torch.float32 and head.is_cpu else None
        return torch.ones(size=head.shape, dtype=head.dtype, device=head.device) if ones is None else ones
    seed = watch([given])[0][0] if mode.recording else given._tensor
    if seed.shape != head.shape:
        if seed.numel() != head.numel() or seed.is_sparse:
            raise MXValueError(f"backward: a head of shape {tuple(head.shape)} got a gradient of {tuple(seed.shape)}")
        seed = seed.reshape(head.shape)
    if seed.is_sparse and storage.stype_of(seed) != storage.stype_of(head):
        seed = seed.to_dense()
    return seed.to(head.device, head.dtype)


def _unreached_losses(steps: Sequence[Step], roots: Sequence[Tensor]) -> list[Tensor]:
    losses = [loss for step in steps for loss in step.losses if not any(loss is root for root in roots)]
    # A gradient is no loss, though the heads that it came from are in its history.
    return [] if losses and any(step.attrs is _GRADIENT for step in steps) else losses


def _run(
    steps: Sequence[Step],
    heads: Sequence[Array],
    head_grads: Sequence[Array | None],
    tensors: Sequence[Tensor],
    retain_graph: bool,
    create_graph: bool,
    buffers: Buffers = NO_BUFFERS,
) -> list[Tensor | None]:
    roots, wanted = list(map(_taped, heads)), tensors
    if integers.in_use:
        roots, wanted = list(map(integers.shadow_of, roots)), list(map(integers.shadow_of, tensors))
    seeds = list(map(_seed, roots, head_grads))
    for loss in _unreached_losses(steps, roots) if any(map(_losses, steps)) else ():
        roots.append(loss)
        seeds.append(torch.zeros(loss.shape, dtype=loss.dtype, device=loss.device))
    try:
        grads = differentiate(
            roots, seeds, wanted, retain_graph=retain_graph, create_graph=create_graph, buffers=buffers
        )
        return list(map(integers.as_integers, grads, tensors)) if integers.in_use else grads
    except MXNetError:
        raise
    except (RuntimeError, ValueError) as error:
        cause = _SPENT if "second time" in str(error) else str(error)
        raise error_like(error, f"backward: {cause}") from error


def _spend(steps: Sequence[Step]) -> None:
    for step in steps:
        if type(step) is Step:
            step.sources, step.refresh, step.losses = None, None, ()
            if step.watched:
                for array, old in _watched(step):
                    _become_leaf(array, old.grad, old.req).fresh = old.fresh
        elif isinstance(step, Variable) and step.req == "null":
            step.grad = None  # as in MXNet, where programs test for that


def _checked_history(heads: Sequence[Array], head_grads: Sequence[Array | None]) -> list[Step]:
    if mode.tracer is not None:
        mode.tracer.give_up("computes a gradient")
    if len(heads) != len(head_grads):
        raise ArgumentError(f"backward: {len(heads)} heads got {len(head_grads)} head gradients")
    for head in heads:
        if head._taped is None:
            raise MXNetError(
                "Cannot differentiate an array that is not in a computational graph: compute it under "
                "autograd.record(), from at least one array that called attach_grad()"
            )
    steps = history(heads)
    for refresh in filter(None, map(_refresh, steps)):
        refresh()
    return steps


def _is_sole_owner(tensor: Tensor) -> bool:
    """Tell whether a tensor is all of its memory, and nothing else sees that."""
    return is_unshared(tensor) and tensor.untyped_storage().nbytes() == tensor.nbytes and not is_exposed(tensor)


def _deliver(variable: Variable, buffer: Array, grad: Tensor | None) -> None:
    target = buffer._tensor
    kernel = "broadcast_add" if variable.req == "add" else "copy"
    if not (grad is None or grad.is_sparse or target.is_sparse or small.update(kernel, target, grad) is None):
        return
    if grad is not None and not (grad.is_cpu and target.is_cpu):
        grad = grad.to(target.device)
    if grad is None and target.is_sparse:
        grad = storage.zeros(storage.stype_of(target), target.shape, target.dtype, target.device)
    if grad is None:
        if variable.req == "write":
            target.zero_()
    elif target.is_sparse:
        sparse = storage.convert(grad.detach().to(target.dtype), storage.stype_of(target))
        # A gradient that only passed through may be the caller's own head gradient.
        rebind(buffer, storage.add(target, sparse) if variable.req == "add" else sparse.clone())
    elif variable.req == "add":
        target.add_(grad)
    elif grad.is_sparse:
        target.zero_().add_(grad)
    elif (
        grad.numel() >= _WORTH_MOVING and grad.dtype is target.dtype and _is_sole_owner(grad) and _is_sole_owner(target)
    ):
        target.set_(grad.untyped_storage(), 0, grad.shape, grad.stride())
    else:
        target.copy_(grad)


def _are_dense_on_a_cpu(first: Tensor, second: Tensor) -> bool:
    return first.is_cpu and second.is_cpu and not (first.is_sparse or second.is_sparse)


def _apart_from(variables: Sequence[Variable], given: Array) -> Array:
    """Copy a head gradient that lies in a variable's buffer, which may be written before others have theirs."""
    whole = given._tensor if given._tensor._base is None else given._tensor._base
    if any(variable.grad is not None and variable.grad._tensor is whole for variable in variables):
        return wrap(given._tensor.clone(), given._ctx, given._is_numpy)
    return given


@lockstep.backward_pass
def backward(heads: Sequence[Array], head_grads: Sequence[Array | None], retain_graph: bool) -> None:
    """Deliver the gradient of the heads to every variable that they depend on."""
    steps = _checked_history(heads, head_grads)
    variables, tensors, buffers = [], [], {}
    for step in steps:
        if type(step) is Variable and step.req != "null":
            variables.append(step)
            tensors.append(step.tensor)
            if step.req == "write" and step.grad is not None:
                buffers[id(step.tensor)] = step.grad._tensor
    if len(head_grads) != 1 or head_grads[0] is not None:
        head_grads = [given if given is None else _apart_from(variables, given) for given in head_grads]
    try:
        grads = _run(steps, heads, head_grads, tensors, retain_graph, False, buffers)
        waiting: list[tuple[Variable, Tensor | None]] = []
        targets, sources, are_many = [], [], len(tensors) >= _WORTH_JOINING
        for variable, grad, target in zip(variables, grads, map(buffers.get, map(id, tensors))):
            variable.fresh = variable.grad is not None
            if grad is None:
                waiting.append((variable, grad))
            elif grad is target:
                continue
            elif grad.numel() >= _WORTH_MOVING:
                # A handle of our own, so that anyone who still holds a gradient counts as an owner of its memory.
                waiting.append((variable, untaped(grad)))
            elif are_many and target is not None and _are_dense_on_a_cpu(grad, target):
                targets.append(target)
                sources.append(grad)
            else:
                waiting.append((variable, grad))
        del grads
        with writing:
            if targets:
                torch._foreach_copy_(targets, sources)
            for variable, grad in waiting:
                if variable.grad is not None:
                    _deliver(variable, variable.grad, grad)
    finally:
        if not retain_graph:
            _spend(steps)


@lockstep.backward_pass
def gradients(
    heads: Sequence[Array],
    head_grads: Sequence[Array | None],
    variables: Sequence[Array],
    retain_graph: bool,
    create_graph: bool,
) -> list[Array]:
    """Return the gradient of the heads for these arrays, on the tape if ``create_graph``."""
    steps = _checked_history(heads, head_grads)
    reached = set(steps)
    for position, array in enumerate(variables):
        if not is_taped(array):
            raise MXNetError(f"grad: variable {position} is not marked; call attach_grad() on it before recording")
        if array._origin[0] not in reached:
            raise MXNetError(f"grad: variable {position} is unreachable from the heads")
    # A new graph leans on the old one, which must then outlive this call whatever the caller said.
    keep = retain_graph or create_graph
    try:
        grads = _run(steps, heads, head_grads, watch(variables)[0], keep, create_graph)
    finally:
        if not keep:
            _spend(steps)
    step = Step(None, _GRADIENT, watch([*heads, *[given for given in head_grads if given is not None]])[1])
    results = []
    for position, (array, grad) in enumerate(zip(variables, grads)):
        like = array._tensor
        if grad is None:
            grad = storage.zeros("default", like.shape, like.dtype, like.device)
        if grad.is_sparse and not (create_graph or array._is_numpy):
            grad = grad.coalesce().clone()
        else:
            grad = storage.convert(grad, "default").clone(memory_format=torch.contiguous_format)
        results.append(wrap(untaped(grad), array._ctx, array._is_numpy))
        if create_graph:
            link(results[-1], grad, (step, position))
    return results
