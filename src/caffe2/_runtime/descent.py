"""Plain SGD's updates, which are a WeightedSum for each parameter, as one call."""

from collections.abc import Hashable, Sequence
from operator import attrgetter

import torch
from torch import Tensor

from caffe2._base.deferred import before_write
from caffe2._ops.registry import Run
from caffe2._runtime.operators import Bound

_layout = attrgetter("dtype", "shape", "device")


def descent_key(each: Bound) -> Hashable | None:
    """Give what is equal for updates that can be joined, or None for any other operator."""
    is_update = each.operation.definition.name == "WeightedSum" and each.operation.writes and len(each.inputs) == 4
    return (each.operation.device, *each.inputs[1::2]) if is_update else None


def as_descent(operators: Sequence[Bound]) -> Run:
    """Join updates of one key. Whatever is unusual at a run is left to the operators themselves."""
    params, ones, grads, rates = zip(*[each.inputs for each in operators])
    device = operators[0].operation.device
    are_apart = len({*params, *grads, ones[0], rates[0]}) == 2 * len(operators) + 2

    def run() -> None:
        targets, terms, one, rate = [x.value for x in params], [x.value for x in grads], ones[0].value, rates[0].value
        is_usual = are_apart and all(type(x) is Tensor for x in (*targets, *terms, one, rate))
        is_usual = is_usual and list(map(_layout, targets)) == list(map(_layout, terms))
        if not (
            is_usual and all(x.device == device for x in targets) and rate.numel() == one.numel() == 1 == one.item()
        ):
            for each in operators:
                each.run()
            return
        for target in targets:
            before_write(target)
        torch._foreach_add_(targets, terms, alpha=rate.item())

    return run
