"""Gradients for the operators that ``derive`` cannot serve, as their gradient operator lacks a forward input."""

from collections.abc import Callable

import torch
from torch import Tensor

from caffe2._ops.symbols import Value, concrete
from mixtape.core.gradient import differentiate


def pulled_back(function: Callable[..., Value], dy: Tensor, *inputs: Tensor) -> list[Tensor]:
    """Give each input its gradient, where ``dy`` is that of ``function(*inputs)``."""
    with torch.inference_mode(False), torch.enable_grad():
        variables = [x.clone().requires_grad_() for x in inputs]
        y = concrete(function(*variables))
    if dy.numel() != y.numel():
        raise ValueError(f"the gradient has shape {tuple(dy.shape)}, but the output {tuple(y.shape)}")
    found = differentiate([y], [dy.reshape(y.shape)], variables)
    return [torch.zeros_like(x) if grad is None else grad.contiguous() for grad, x in zip(found, inputs)]
