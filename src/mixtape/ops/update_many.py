"""Updates of many weights in one call, and the norms that go with them.

The inputs come weight by weight: each is followed by its gradient, its states and, for ``mp``, its float32 copy.
"""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import Definer, T, operator
from mixtape.core.rules import fixed_type, same_shape
from mixtape.kernels.updates import rules
from mixtape.kernels.updates.step import Rule
from mixtape.ops.update import Update, own_copy, scale_of


class _Layout:
    """How one operator's inputs divide among the weights. ``extra`` inputs follow the last weight's."""

    def __init__(self, states: int, mixed: bool, extra: int = 0, count: str = "num_weights") -> None:
        self.width, self.mixed, self.extra, self.count = 2 + states + mixed, mixed, extra, count

    def define(self, name: str, summary: str) -> Definer:
        def weights(attrs: Attrs) -> int:
            return getattr(attrs, self.count)

        def like_weights(inputs: Sequence[T], outputs: Sequence[T], attrs: Attrs) -> tuple[Sequence[T], Sequence[T]]:
            return [], inputs[:: self.width][: len(outputs)]

        return operator(
            name.format(mp="mp_" * self.mixed),
            doc=summary + " Each weight follows its float32 copy." * self.mixed,
            count=None,
            reads_values=self.extra > 0,
            outputs=weights,
            shapes=like_weights,
            types=like_weights,
            mutates=lambda attrs: [i for i in range(weights(attrs) * self.width) if i % self.width > 1],
        )

    def run(
        self,
        data: Sequence[Tensor],
        count: int,
        each: Sequence[Rule],
        lrs: Sequence[float],
        wds: Sequence[float],
        rescale: float | None,
        clip: float,
    ) -> list[Tensor]:
        if len(data) != count * self.width + self.extra:
            raise ValueError(f"{count} weights need {count * self.width + self.extra} inputs, not {len(data)}")
        if {len(each), len(lrs), len(wds)} != {count}:
            raise ValueError(f"each list of settings must have one entry for each of the {count} weights")
        results = []
        for position, rule in enumerate(each):
            weight, grad, *states = data[position * self.width :][: self.width]
            results.append(own_copy(weight))
            if rescale is not None:
                step = Update(rule, lrs[position], wds[position], rescale, clip)
                step.apply((results[-1], grad.detach(), *states), self.mixed)
        return results


# fmt: off

def _define_sgd(mixed: bool) -> None:
    plain, moving = _Layout(0, mixed), _Layout(1, mixed)
    preloaded, preloaded_moving = _Layout(0, mixed, 2), _Layout(1, mixed, 2)

    @plain.define("multi_{mp}sgd_update", "``sgd_update`` for several weights.")
    def _(
        *data: Tensor, lrs: Floats, wds: Floats, rescale_grad: float = 1, clip_gradient: float = -1,
        num_weights: int = 1,
    ) -> list[Tensor]:
        return plain.run(data, num_weights, [rules.sgd] * len(lrs), lrs, wds, rescale_grad, clip_gradient)

    @moving.define("multi_{mp}sgd_mom_update", "``sgd_mom_update`` for several weights.")
    def _(
        *data: Tensor, lrs: Floats, wds: Floats, momentum: float = 0, rescale_grad: float = 1,
        clip_gradient: float = -1, num_weights: int = 1,
    ) -> list[Tensor]:
        each = [partial(rules.sgd, momentum=momentum)] * len(lrs)
        return moving.run(data, num_weights, each, lrs, wds, rescale_grad, clip_gradient)

    @preloaded.define("preloaded_multi_{mp}sgd_update", "``multi_sgd_update``, with lrs and wds as the last inputs.")
    def _(*data: Tensor, rescale_grad: float = 1, clip_gradient: float = -1, num_weights: int = 1) -> list[Tensor]:
        lrs, wds = (vector.flatten().tolist() for vector in data[-2:])
        return preloaded.run(data, num_weights, [rules.sgd] * len(lrs), lrs, wds, rescale_grad, clip_gradient)

    @preloaded_moving.define(
        "preloaded_multi_{mp}sgd_mom_update", "``multi_sgd_mom_update``, with lrs and wds as the last inputs."
    )
    def _(
        *data: Tensor, momentum: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, num_weights: int = 1
    ) -> list[Tensor]:
        lrs, wds = (vector.flatten().tolist() for vector in data[-2:])
        each = [partial(rules.sgd, momentum=momentum)] * len(lrs)
        return preloaded_moving.run(data, num_weights, each, lrs, wds, rescale_grad, clip_gradient)


def _define_scaled(name: str, rule: Callable[..., None], mixed: bool) -> None:
    layout = _Layout(2, mixed, 1)

    @layout.define(f"_multi_{{mp}}{name}_update", f"``{name}_update`` for several weights; rescale_grad comes last.")
    def _(
        *data: Tensor, lrs: Floats, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8,
        wds: Floats, etas: Floats, clip_gradient: float = -1, num_weights: int = 1,
    ) -> list[Tensor]:
        each = [partial(rule, beta1=beta1, beta2=beta2, epsilon=epsilon, eta=eta) for eta in etas]
        return layout.run(data, num_weights, each, lrs, wds, scale_of(data[-1].detach()), clip_gradient)


def _define_layerwise(mixed: bool) -> None:
    layout = _Layout(2, mixed, count="num_tensors")

    @layout.define("_multi_{mp}lamb_update", "A step of LAMB for several weights.")
    def _(
        *data: Tensor, learning_rates: Floats, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-6,
        wds: Floats, rescale_grad: float = 1, lower_bound: float = -1, upper_bound: float = -1,
        clip_gradient: float = -1, bias_correction: bool = True, step_count: Shape, num_tensors: int = 1,
    ) -> list[Tensor]:
        rule = partial(rules.lamb, beta1=beta1, beta2=beta2, epsilon=epsilon, lower=lower_bound, upper=upper_bound)
        each = [partial(rule, t=t, correct_bias=bias_correction) for t in step_count]
        return layout.run(data, num_tensors, each, learning_rates, wds, rescale_grad, clip_gradient)

    @layout.define("_multi_{mp}lans_update", "A step of LANS for several weights.")
    def _(
        *data: Tensor, learning_rates: Floats, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-6,
        wds: Floats, rescale_grad: float = 1, lower_bound: float = -1, upper_bound: float = -1,
        clip_gradient: float = -1, step_count: Shape, num_tensors: int = 1,
    ) -> list[Tensor]:
        rule = partial(rules.lans, beta1=beta1, beta2=beta2, epsilon=epsilon, lower=lower_bound, upper=upper_bound)
        each = [partial(rule, t=t) for t in step_count]
        return layout.run(data, num_tensors, each, learning_rates, wds, rescale_grad, clip_gradient)

# fmt: on


for _mixed in (False, True):
    _define_sgd(_mixed)
    _define_scaled("adamw", rules.adamw, _mixed)
    _define_scaled("adabelief", rules.adabelief, _mixed)
    _define_layerwise(_mixed)


@operator("multi_lars", shapes=same_shape)
def multi_lars(
    lrs: Tensor,
    weights_sum_sq: Tensor,
    grads_sum_sq: Tensor,
    wds: Tensor,
    *,
    eta: float,
    eps: float,
    rescale_grad: float = 1,
) -> Tensor:
    """LARS's learning rate for each layer, from the sums of squares of its weight and of its gradient.

    Args:
        weights_sum_sq, grads_sum_sq: Those sums, as vectors with an element for each layer.
    """
    return rules.lars_rates(lrs, weights_sum_sq.sqrt(), grads_sum_sq.sqrt(), wds, eta, eps, rescale_grad).detach()


_FLOAT32 = fixed_type(torch.float32)


@operator(
    "multi_sum_sq", count="num_arrays", types=_FLOAT32, shapes=lambda ins, outs, attrs: ([], [(len(ins),)]), wide=True
)
def multi_sum_sq(*data: Tensor, scale: float = 1) -> Tensor:
    """A float32 vector of each input's sum of squares, after it is multiplied by ``scale``.

    Args:
        *args: The arrays.
    """
    return (rules.norms([x.detach() for x in data]) * scale).square().float()
