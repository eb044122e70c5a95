"""Norms that are right even where the squares of the values overflow or vanish.

A CPU takes the plain norm, and scales the values only if that may be wrong. A GPU would have to wait for that test,
and native code would stop at every vector of zeros.
"""

import math
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from mixtape.core.gradient import is_recorded


@cache
def smallest_safe(dtype: torch.dtype, order: float = 2) -> float:
    """Return a size between which and its inverse the powers in a norm lose nothing."""
    limits = torch.finfo(torch.promote_types(dtype, torch.float32))
    return (limits.tiny / limits.eps) ** (1 / abs(order))


def are_safe(norms: Tensor, order: float = 2) -> bool:
    """Tell whether norms on a CPU, taken from plain powers, can be trusted."""
    if not (count := norms.numel()):
        return True
    if is_recorded():  # native code can check one truth, but read no number
        return bool(((norms >= (least := smallest_safe(norms.dtype, order))) & (norms * least <= 1)).all())
    low, high = [norms.item()] * 2 if count == 1 else map(Tensor.item, norms.detach().aminmax())
    return smallest_safe(norms.dtype, order) <= low and high * smallest_safe(norms.dtype, order) <= 1


def norm(data: Tensor, order: float = 2, axes: Sequence[int] | None = None, keepdims: bool = False) -> Tensor:
    """The norm along ``axes``, by default of all elements."""
    has_powers = order not in (0, 1, math.inf, -math.inf) and data.numel()
    if (data.is_cpu and not is_recorded()) or not has_powers:
        plain = torch.linalg.vector_norm(data, order, axes, keepdims)
        if not has_powers or are_safe(plain, order):
            return plain
    values = data.to(torch.promote_types(data.dtype, torch.float32))
    scale = torch.linalg.vector_norm(values.detach(), math.copysign(math.inf, order), axes, True)
    scale = scale.where((scale > 0) & scale.isfinite(), 1)
    scaled = torch.linalg.vector_norm(values / scale, order, axes, keepdims)
    return (scaled * scale.reshape(scaled.shape)).to(data.dtype)


def norms(tensors: Sequence[Tensor]) -> Tensor:
    """Return a vector of the Euclidean norms of tensors on one device, in at least single precision."""
    values = [tensor._values() if tensor.is_sparse else tensor for tensor in tensors]
    values = [x.float() if x.itemsize < 4 else x for x in values]
    if values[0].is_mps:  # which has no float64
        return torch.stack([norm(x) for x in values])
    if not values[0].is_cpu:  # in one call for all, where float64 holds any square of a float32
        return torch.stack(torch._foreach_norm(values, 2, torch.float64)).to(values[0].dtype)
    plain = torch._foreach_norm(values)
    if are_safe(found := torch.stack(plain)):
        return found
    return torch.stack([length if are_safe(length) else norm(x) for x, length in zip(values, plain)])


def all_finite(tensors: Sequence[Tensor]) -> Tensor:
    """Tell, in a tensor on their one device, whether no element is infinite or NaN."""
    if all(x.is_cuda and x.is_floating_point() and x.dtype is tensors[0].dtype and x.itemsize < 8 for x in tensors):
        # One call for all, whose sums cannot overflow.
        return torch.stack(torch._foreach_norm(list(tensors), 1, torch.float64)).isfinite().all()
    return torch.stack([x.isfinite().all() for x in tensors]).all()
