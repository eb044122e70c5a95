"""The one way in which a hand-written gradient joins PyTorch's backward pass.

Built-in operators with a gradient rule, sparse kernels and all Python operators go through ``attach``.
"""

from collections.abc import Callable, Container, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mixtape.core import storage


class Backward(NamedTuple):
    """What a gradient is computed from. For a higher derivative, these tensors are differentiable."""

    grads: Sequence[Tensor]  # of the outputs, with zeros for any that went unused
    inputs: Sequence[Tensor]  # None stands where an optional input is absent
    outputs: Sequence[Tensor]
    needed: Sequence[bool]  # for each input, whether its gradient is wanted


_AS_IT_IS = nullcontext()

Gradient = Callable[[Backward], Sequence[Tensor | None]]


def untaped(tensor: Tensor) -> Tensor:
    """Return a handle on the same buffer that has no history and, if dense, its own version counter."""
    return tensor.detach() if tensor.is_sparse or torch._C._is_tracing() else tensor.data


def _receives(source: Tensor | None) -> str:
    """Name the sparse gradient that a value can take: its own kind, rows for a variable, and none for a formula."""
    if source is None or not source.is_sparse:
        return "row_sparse" if source is not None and source.grad_fn is None else "default"
    return storage.stype_of(source)


def _deliverable(grad: Tensor | None, stype: str) -> Tensor | None:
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
        ctx.receives = list(map(_receives, inputs))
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
        return None, *[
            _deliverable(g, stype) if want else None for g, stype, want in zip(results, ctx.receives, wanted)
        ]


# Past the wrapper that serves torch.func, which costs as much as all the rest.
_apply = super(torch.autograd.Function, _Attached).apply


def wants_gradient(inputs: Sequence[Tensor | None]) -> bool:
    """Tell whether a backward pass could reach any of these. PyTorch's tracer cannot follow a gradient of ours."""
    for tensor in inputs:
        if tensor is not None and tensor.requires_grad:
            return not torch._C._is_tracing()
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
) -> list[Tensor | None]:
    """Run the backward engine. A variable that no gradient reaches gets None."""
    seeds = [(head, grad) for head, grad in zip(heads, head_grads) if head.requires_grad]
    wanted = tuple([variable for variable in variables if variable.requires_grad])
    if not seeds or not wanted:
        return [None] * len(variables)
    roots, grads = zip(*seeds)
    # Called directly, as torch.autograd.grad imports sympy to compare the head gradients' shapes.
    run = torch.autograd.Variable._execution_engine.run_backward
    # On this thread, where the user's switches are. Only a GPU would have one of its own.
    with torch.autograd.set_multithreading_enabled(False) if torch.cuda.is_initialized() else _AS_IT_IS:
        found = iter(run(roots, grads, retain_graph, create_graph, wanted, True, False))
    return [next(found) if variable.requires_grad else None for variable in variables]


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
