"""Attaching sparse kernels and gradients to operators by name."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.gradient import Backward, recomputed
from mixtape.core.registry import AnyOperator, Kernel, find

PartialRule = Callable[[Backward, Attrs], Sequence[Tensor | None] | None]


def kernel_of(names: str) -> Callable[[Kernel], Kernel]:
    """Make a function the sparse kernel of these operators."""

    def attach(kernel: Kernel) -> Kernel:
        for name in names.split():
            find(name).sparse(kernel)
        return kernel

    return attach


def _or_dense(op: AnyOperator, rule: PartialRule, backward: Backward, attrs: Attrs) -> Sequence[Tensor | None]:
    grads = None if torch.is_grad_enabled() else rule(backward, attrs)
    return recomputed(partial(op.dense, **vars(attrs)), backward) if grads is None else grads


def gradient_of(names: str) -> Callable[[PartialRule], PartialRule]:
    """Give these operators' sparse kernels a cheaper first derivative.

    The dense kernel's gradient serves for higher derivatives, and whenever the rule returns None.
    """

    def attach(rule: PartialRule) -> PartialRule:
        for op in map(find, names.split()):
            op.sparse_gradient(partial(_or_dense, op, rule))
        return rule

    return attach
