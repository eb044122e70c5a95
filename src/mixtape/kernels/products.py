"""Matrix products. On a CPU, large ones go to oneDNN, as MKL's kernels leave a third of an AMD processor unused."""

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.gradient import Backward, attach, is_transformed, wants_gradient
from mixtape.core.threads import sparing
from mixtape.kernels import onednn

# oneDNN compiles a kernel for each new shape, which takes about as long as this many multiplications.
MIN_MULTIPLICATIONS = 2**26
# With fewer rows or columns, the time goes into reading the other operand.
MIN_SIDE = 32
# Of a matrix times a vector, which MKL shares out though it takes microseconds, and then waits for any busy core.
_NOT_WORTH_THREADS = range(2**13, 2**18)


def _is_large(rows: Tensor, weight: Tensor) -> bool:
    if rows.numel() * weight.shape[0] < MIN_MULTIPLICATIONS or not (rows.is_cpu and weight.is_cpu):
        return False
    if torch.jit.is_tracing() or torch._C._len_torch_dispatch_stack():  # neither could see into oneDNN
        return False
    fits = rows.dtype is weight.dtype is torch.float32 and rows.shape[-1] == weight.shape[1]
    return fits and min(rows.numel() // weight.shape[1], *weight.shape) >= MIN_SIDE and onednn.multiplies()


def _gradient(backward: Backward) -> list[Tensor | None]:
    (rows, weight, _), (head,), needed = backward.inputs, backward.grads, backward.needed
    head = head.flatten(0, -2)
    return [
        product(head, weight).reshape(rows.shape) if needed[0] else None,
        product(head.t(), rows.flatten(0, -2)) if needed[1] else None,
        head.sum(0) if needed[2] else None,
    ]


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """``rows @ weight.T + bias``."""
    if weight.shape[0] == 1 and not is_transformed() and rows.numel() in _NOT_WORTH_THREADS:
        return sparing(0, functional.linear, rows, weight, bias)
    if not _is_large(rows, weight) or (bias is not None and (bias.dtype is not rows.dtype or not bias.is_cpu)):
        return functional.linear(rows, weight, bias)
    result = onednn.linear(rows.detach(), weight.detach(), bias if bias is None else bias.detach())
    inputs = [rows, weight, bias]
    return attach([result], inputs, _gradient, unread=(2, 3))[0] if wants_gradient(inputs) else result


def product(lhs: Tensor, rhs: Tensor) -> Tensor:
    """``lhs @ rhs``, of two matrices."""
    if not _is_large(lhs, rhs.t()):
        return torch.mm(lhs, rhs)
    # oneDNN copies a transposed left operand, so the smaller of the two takes that place.
    if not lhs.is_contiguous() and rhs.numel() < lhs.numel():
        return linear(rhs.t(), lhs).t()
    return linear(lhs, rhs.t())
