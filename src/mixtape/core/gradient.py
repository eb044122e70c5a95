"""How a hand-written gradient joins PyTorch's backward pass.

Built-in operators with a gradient rule and sparse kernels go through ``attach``, and Python operators and compiled
graphs through ``link``.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from itertools import compress, repeat
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import _get_current_dispatch_mode

from mixtape.core import gpus, storage
from mixtape.core.mode import mode


class Backward(NamedTuple):
    """What a gradient is computed from. For a higher derivative, these tensors are differentiable."""

    grads: Sequence[Tensor]  # of the outputs, with zeros for any that went unused
    inputs: Sequence[Tensor]  # None stands where an optional input is absent
    outputs: Sequence[Tensor]
    needed: Sequence[bool]  # for each input, whether its gradient is wanted


_is_tracing, _keeps_graph = torch._C._is_tracing, torch._C._autograd._get_current_graph_task_keep_graph
_is_leaf, _requires_grad = attrgetter("is_leaf"), attrgetter("requires_grad")
_LONGEST_CHAIN, _second, _NONES = 4, itemgetter(1), repeat(None)
Grads = Sequence[Any]  # a tensor, or None where no gradient has come

Gradient = Callable[[Backward], Sequence[Tensor | None]]
Buffers = Mapping[int, Tensor]  # by the ``id`` of a variable: where its gradient is going
NO_BUFFERS: Buffers = {}


class Writing:
    """A gradient for ``link`` that can write to a variable's buffer, and then returns that very tensor."""

    __slots__ = ()

    def __call__(self, grads: Grads, buffers: Buffers = NO_BUFFERS) -> Grads:
        raise NotImplementedError


def is_recorded() -> bool:
    """Tell whether PyTorch's calls are being watched to make native code of them, and of their first derivative."""
    return hasattr(_get_current_dispatch_mode(), "makes_native_code")


def is_transformed() -> bool:
    """Tell whether PyTorch is following the calls, as its tracers do. They would not see into native code."""
    return bool(
        torch._C._is_tracing() or torch._C._len_torch_dispatch_stack() or torch._C._are_functorch_transforms_active()
    )


def untaped(tensor: Tensor) -> Tensor:
    """Return a handle on the same buffer that has no history and, if dense, its own version counter."""
    return tensor.detach() if tensor.is_sparse or _is_tracing() else tensor.data


def receives(source: Tensor | None) -> str:
    """Name the sparse gradient that a value can take: its own kind, rows for a variable, and none for a formula."""
    if source is None or not source.is_sparse:
        return "row_sparse" if source is not None and source.grad_fn is None else "default"
    return storage.stype_of(source)


def deliverable(grad: Tensor | None, stype: str) -> Tensor | None:
    """Make a gradient dense unless it is of the storage type that its input ``receives``."""
    if grad is None or not grad.is_sparse:
        return grad
    # PyTorch cannot sum two kinds of sparse gradient, nor on a CPU two in half precision.
    summable = storage.stype_of(grad) == stype and not (grad.is_cpu and grad.element_size() < 4)
    return grad if summable else grad.to_dense()


class _Attached(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, job: tuple[Sequence[Tensor], Gradient, Container[int]], *inputs: Tensor) -> Sequence[Tensor]:
        results, ctx.gradient, unread = job
        outputs = tuple(map(untaped, results))
        ctx.receives = list(map(receives, inputs))
        ctx.layouts = [(output.shape, output.dtype, output.device) for output in outputs]
        ctx.set_materialize_grads(False)
        saved = inputs + outputs
        ctx.save_for_backward(*([None if i in unread else x for i, x in enumerate(saved)] if unread else saved))
        return outputs

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> tuple[Tensor | None, ...]:
        saved, count = ctx.saved_tensors, len(ctx.receives)
        filled = [
            storage.zeros("default", *layout) if grad is None else (grad.coalesce() if grad.is_sparse else grad)
            for grad, layout in zip(grads, ctx.layouts)
        ]
        wanted = ctx.needs_input_grad[1:]
        results = [*ctx.gradient(Backward(filled, saved[:count], saved[count:], wanted)), *[None] * count]
        return None, *[deliverable(g, stype) if want else None for g, stype, want in zip(results, ctx.receives, wanted)]


class _Linked(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, job: tuple[Sequence[Tensor], Callable[[Grads], Grads], Grads], *inputs: Tensor) -> Grads:
        results, ctx.gradient, constants = job
        ctx.width, ctx.materialize_grads = len(results), False
        if constants:
            ctx.mark_non_differentiable(*constants)
        return tuple(results)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor | None) -> Grads:
        return None, *_pass_back(ctx, grads, _keeps_graph())


def _pass_back(node: Any, grads: Grads, keeps_graph: bool, buffers: Buffers = NO_BUFFERS) -> Grads:
    gradient = node.gradient
    if gradient is None:
        raise RuntimeError("trying to backward through the graph a second time")
    if not keeps_graph:
        node.gradient = None  # which frees all that it holds
    return gradient(grads, buffers) if isinstance(gradient, Writing) else gradient(grads)


# Past the wrapper that serves torch.func, which costs as much as all the rest.
_apply, _link = super(torch.autograd.Function, _Attached).apply, super(torch.autograd.Function, _Linked).apply
_LINKED_NODE, _LEAF_NODE = _Linked._backward_cls, vars(torch._C._functions)["AccumulateGrad"]


def link(
    results: Sequence[Tensor], inputs: Sequence[Tensor], gradient: Callable[[Grads], Grads], constants: Grads = ()
) -> tuple[Tensor, ...]:
    """A lean ``attach``, which saves nothing and fills in no zeros. The results themselves join the tape.

    ``gradient`` gives None, or a gradient of exactly its shape and type, for each input. ``constants`` are results
    that have none.
    """
    return _link((results, gradient, constants), *inputs)


def wants_gradient(inputs: Sequence[Tensor | None]) -> bool:
    """Tell whether a backward pass could reach any of these. PyTorch's tracer cannot follow a gradient of ours."""
    for tensor in inputs:
        if tensor is not None and tensor.requires_grad:
            return not _is_tracing()
    return False


def attach(
    outputs: Sequence[Tensor], inputs: Sequence[Tensor | None], gradient: Gradient, unread: Container[int] = ()
) -> tuple[Tensor, ...]:
    """Return ``outputs``, which were computed off the tape, linked to ``inputs`` by ``gradient``.

    ``gradient`` may leave out trailing inputs. It must not hold the returned tensors, or they are never freed.
    ``unread`` are positions in ``(*inputs, *outputs)`` that need not be kept for it, and reach it as None.
    """
    return _apply((outputs, gradient, unread), *inputs)


def densify(tensor: Tensor) -> Tensor:
    """Make a tensor dense. Unlike ``to_dense``, the gradient covers the entries that were not stored."""
    if not tensor.is_sparse:
        return tensor
    dense = tensor.detach().to_dense()
    return attach([dense], [tensor], lambda backward: backward.grads)[0] if tensor.requires_grad else dense


def differentiate(
    heads: Sequence[Tensor],
    head_grads: Sequence[Tensor],
    variables: Sequence[Tensor],
    *,
    retain_graph: bool = False,
    create_graph: bool = False,
    buffers: Buffers = NO_BUFFERS,
) -> list[Tensor | None]:
    """Run the backward engine. A variable that no gradient reaches gets None, and one in ``buffers`` may get that."""
    is_plain = len(heads) == 1 and not (create_graph or mode.observed)  # a profiler's hooks need the engine
    if is_plain and (chain := _chain(heads[0])) and all(map(_is_leaf, variables)):
        return _walk(chain, heads[0].output_nr, head_grads[0], variables, retain_graph, buffers)
    wanted, has_gradient = tuple(filter(_requires_grad, variables)), list(map(_requires_grad, heads))
    if not (wanted and any(has_gradient)):
        return [None] * len(variables)
    job = tuple(compress(heads, has_gradient)), tuple(compress(head_grads, has_gradient)), retain_graph, create_graph
    # Called directly, as torch.autograd.grad imports sympy to compare the head gradients' shapes.
    run = torch.autograd.Variable._execution_engine.run_backward
    if gpus.are_in_use():
        with torch.autograd.set_multithreading_enabled(False):  # on this thread, where the user's switches are
            found = run(*job, wanted, True, False)
    else:
        found = run(*job, wanted, True, False)
    if len(found) == len(variables):
        return list(found)
    remaining = iter(found)
    return [next(remaining) if variable.requires_grad else None for variable in variables]


_Edges = list[tuple[int, int]]  # an input's position, and the id of its leaf or the number of the earlier node's output


def _chain(head: Tensor) -> list[tuple[Any, _Edges]] | None:
    """List the nodes behind a head, with their edges, if they are a few of ``link``'s in a row.

    Most hybridized training is that. Starting PyTorch's engine would cost more than all their bookkeeping.
    """
    chain: list[tuple[Any, _Edges]] = []
    node: Any = head.grad_fn
    while type(node) is _LINKED_NODE and len(chain) < _LONGEST_CHAIN:
        edges: _Edges = []
        earlier = None
        chain.append((node, edges))
        sources: Sequence[tuple[Any, int]] = node.next_functions
        for position, (source, output) in enumerate(sources):
            if type(source) is _LEAF_NODE:
                edges.append((position, id(source.variable)))
            elif source is not None:
                if earlier is not None and source is not earlier:
                    return None
                earlier = source
                edges.append((position, output))
        if earlier is None:
            return chain
        node = earlier
    return None


def _walk(
    chain: list[tuple[Any, _Edges]],
    output: int,
    grad: Tensor,
    variables: Sequence[Tensor],
    keeps: bool,
    buffers: Buffers,
) -> list[Tensor | None]:
    sums, wanted = {output: grad}, list(map(id, variables))
    while chain and set(wanted).isdisjoint(map(_second, chain[-1][1])):
        chain.pop()
    may_write = False
    for node, _ in chain:
        may_write = may_write or isinstance(node.gradient, Writing)
    if buffers and may_write:  # which will not do for a sum, nor for two variables, nor if the pass reads one
        leaves = [key for _, edges in chain for _, key in edges if key in buffers]
        is_plain = len({id(grad), *map(id, map(buffers.get, leaves))}) > len(leaves)
        buffers = buffers if is_plain else NO_BUFFERS
    was_enabled = torch.is_grad_enabled()
    torch._C._set_grad_enabled(False)
    try:
        for node, edges in chain:
            found = _pass_back(node, list(map(sums.pop, range(node.width), _NONES)), keeps, buffers)
            for position, key in edges:
                if (each := found[position]) is not None:
                    sums[key] = storage.add(sums[key], each) if key in sums else each
    finally:
        torch._C._set_grad_enabled(was_enabled)
    return list(map(sums.get, wanted))


def recomputed(function: Callable[..., Tensor | Sequence[Tensor]], backward: Backward) -> list[Tensor | None]:
    """Get a gradient by running the dense, differentiable ``function`` again."""
    higher = torch.is_grad_enabled()
    with torch.enable_grad():
        sources = [None if x is None else densify(x if higher else x.detach()) for x in backward.inputs]
        # A view of its own for each, or an array given twice would get both gradients twice.
        variables = {
            i: x.view_as(x) if x.requires_grad else x.requires_grad_()
            for i, x in enumerate(sources)
            if x is not None and backward.needed[i]
        }
        result = function(*[variables.get(i, x) for i, x in enumerate(sources)])
        results = [result] if isinstance(result, Tensor) else result
        heads = [head for head, grad in zip(results, backward.grads) if grad is not None]
        grads = [densify(grad) for grad in backward.grads if grad is not None]
        found = differentiate(heads, grads, list(variables.values()), retain_graph=higher, create_graph=higher)
    by_position = dict(zip(variables, found))
    return [by_position.get(i) for i in range(len(sources))]


def twice_differentiable(fused: Callable[..., Tensor], plain: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
    """Run a kernel that has only a first derivative, taking higher ones from a slower function of the same value."""
    if not wants_gradient(inputs):
        return fused(*inputs)
    result = fused(*map(untaped, inputs))
    return attach([result], inputs, lambda b: recomputed(plain if torch.is_grad_enabled() else fused, b))[0]
