"""PyTorch's functions of lists of tensors, as the rules call them. On stand-ins for tensors, a call is only noted."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor


class StandIn:
    """Stands for each tensor of a list."""

    __slots__ = ()

    @abstractmethod
    def note(self, name: str, in_place: bool, *arguments: object) -> list[Tensor]:
        """Take note of a call, and return a list with a stand-in for its results."""


def _of_lists(name: str) -> Callable[..., Sequence[Tensor]]:
    function, formula, in_place = getattr(torch, f"_foreach_{name}"), name.rstrip("_"), name.endswith("_")

    def call(first: Sequence[Tensor], *others: object, **options: float) -> Sequence[Tensor]:
        if isinstance(stand_in := first[0], StandIn):
            return stand_in.note(formula, in_place, first, *others, *options.values())
        return function(first, *others, **options)

    return call


add, add_, sub, sub_, neg = map(_of_lists, ("add", "add_", "sub", "sub_", "neg"))
mul, mul_, div, div_, lerp_ = map(_of_lists, ("mul", "mul_", "div", "div_", "lerp_"))
addcmul, addcmul_, addcdiv_, copy_ = map(_of_lists, ("addcmul", "addcmul_", "addcdiv_", "copy_"))
clamp_min, clamp_min_, clamp_max_, maximum_ = map(_of_lists, ("clamp_min", "clamp_min_", "clamp_max_", "maximum_"))
absolute, sign, sqrt, sqrt_ = map(_of_lists, ("abs", "sign", "sqrt", "sqrt_"))


@cache
def _forever(device: torch.device) -> Tensor:
    """A step count after which the fused kernel corrects no bias: MXNet does that in the learning rate."""
    return torch.tensor(1e30, dtype=torch.float32, device=device)


def adam_(columns: Sequence[list[Tensor]], lr: float, wd: float, beta1: float, beta2: float, epsilon: float) -> None:
    """Adam without its bias correction, on weights, gradients, and the means of those and of their squares."""
    weights, grads, means, squares = columns
    if isinstance(stand_in := weights[0], StandIn):
        grads = stand_in.note("add", False, grads, weights, wd) if wd else grads
        stand_in.note("lerp", True, means, grads, 1 - beta1)
        stand_in.note("average_square", True, squares, grads, beta2, 1 - beta2)
        stand_in.note("step_by_root", True, weights, means, squares, epsilon, -lr)
        return
    torch._fused_adam_(
        weights, grads, means, squares, [], [_forever(grads[0].device)] * len(grads),
        lr=lr, beta1=beta1, beta2=beta2, weight_decay=wd, eps=epsilon, amsgrad=False, maximize=False,
    )  # fmt: skip
