"""The optimizers' rules as operators. Each returns the new weight and updates its states in place."""

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Unpack

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Choice, with_parameters
from mixtape.core.registry import Options, Values, operator
from mixtape.core.rules import Inferred, Shapes, like_first, same_shape
from mixtape.kernels.updates import rules
from mixtape.kernels.updates.step import Rule, Step, holds_all_rows, update, with_masters


def own_copy(weight: Tensor) -> Tensor:
    """Copy a weight for a rule to write to."""
    return weight.detach().clone() if weight.is_sparse else weight.detach().clone(memory_format=torch.contiguous_format)


def _shapes_but(scalars: Sequence[int], inputs: Shapes, outputs: Shapes, attrs: Attrs) -> Inferred:
    shapes = same_shape([None if i in scalars else shape for i, shape in enumerate(inputs)], outputs, attrs)
    return [None if i in scalars else shape for i, shape in enumerate(shapes[0])], shapes[1]


@dataclass(slots=True)
class Update:
    """A rule with its settings."""

    rule: Rule
    lr: float
    wd: float = 0
    rescale: float = 1
    clip: float = -1
    lazy: bool = False
    states_by_row: bool = False

    def apply(self, tensors: Sequence[Tensor], mixed: bool) -> None:
        """Change a weight, given with its gradient, its states and, if ``mixed``, its float32 copy."""
        weight, grad, *states = tensors
        step = Step([weight], [grad], [[state] for state in states], self.lr, self.wd, self.rescale, self.clip)
        update(with_masters(self.rule) if mixed else self.rule, step, lazy=self.lazy, states_by_row=self.states_by_row)


Describe = Callable[..., Update | None]


def _define(
    describe: Describe, names: Sequence[str], inputs: list[str], reads: Sequence[str], **options: Unpack[Options]
) -> None:
    stepped, mixed = [name not in reads for name in inputs], "weight32" in inputs
    described = [name != "weight32" for name in inputs]

    def change(tensors: Sequence[Tensor], attrs: Values) -> None:
        if found := describe(*compress(tensors, described) if mixed else tensors, **attrs):
            found.apply(list(compress(tensors, stepped)) if reads else tensors, mixed)

    @functools.wraps(describe)
    def kernel(weight: Tensor, *others: Tensor, **attrs: object) -> Tensor:
        weight = own_copy(weight)
        change([weight, *[x.detach() if x.requires_grad else x for x in others]], attrs)
        return weight

    def in_place(*tensors: Tensor, **attrs: object) -> bool:
        if possible := holds_all_rows(tensors[0]):  # else the array needs a new buffer
            change(tensors, attrs)
        return possible

    options.setdefault("shapes", partial(_shapes_but, [inputs.index(name) for name in reads]))
    options["mutates"] = [position for position in range(2, len(inputs)) if stepped[position]]
    options["reads_values"] = "rescale_grad" in reads
    op = operator(*names, **options)(with_parameters(kernel, inputs))
    op.sparse(kernel)
    op.in_place(in_place)


def _updates(
    *names: str, reads: Sequence[str] = (), master_at: int = 0, **options: Unpack[Options]
) -> Callable[[Describe], None]:
    """Define an operator by a function that describes its step. ``reads`` names later inputs that are not states.

    With ``master_at``, there is also an ``mp`` form, which takes ``weight32`` at that position.
    """

    def define(describe: Describe) -> None:
        inputs = [p.name for p in inspect.signature(describe).parameters.values() if p.kind is not p.KEYWORD_ONLY]
        _define(describe, names, inputs, reads, **options)
        if master_at:
            plain = names[0].lstrip("_")
            doc = f"``{plain}`` on ``weight32``, rounded to the weight's type."
            inputs = [*inputs[:master_at], "weight32", *inputs[master_at:]]
            _define(describe, [names[0].replace(plain, f"mp_{plain}")], inputs, reads, doc=doc)

    return define


def scale_of(rescale_grad: Tensor) -> float | None:
    """Read a loss scale. None says that it overflowed, or is 0, and that the update is to be skipped."""
    scale = float(rescale_grad)
    return scale if scale and math.isfinite(scale) else None


# fmt: off

@_updates("sgd_update", "_sparse_sgd_update", master_at=2)
def sgd_update(
    weight: Tensor, grad: Tensor, *,
    lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> Update:
    """``weight - lr * (grad + wd * weight)``; with ``lazy_update``, only in a ``row_sparse`` gradient's rows."""
    return Update(rules.sgd, lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("sgd_mom_update", "_sparse_sgd_mom_update", master_at=3)
def sgd_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *, lr: float, momentum: float = 0,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> Update:
    """``weight + mom``, after ``mom = momentum * mom - lr * (grad + wd * weight)``."""
    rule = partial(rules.sgd, momentum=momentum)
    return Update(rule, lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("nag_mom_update", master_at=3)
def nag_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *,
    lr: float, momentum: float = 0, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
    revised_optimizers: Choice = False,
) -> Update:
    """A step of gradient descent with Nesterov's momentum."""
    rule = partial(rules.nag, momentum=momentum, revised=revised_optimizers or weight.is_sparse)
    return Update(rule, lr, wd, rescale_grad, clip_gradient)


@_updates("signsgd_update")
def signsgd_update(
    weight: Tensor, grad: Tensor, *, lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1
) -> Update:
    """``weight - lr * (sign(grad) + wd * weight)``."""
    return Update(rules.signum, lr, wd, rescale_grad, clip_gradient)


@_updates("signum_update")
def signum_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *, lr: float, momentum: float = 0,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, wd_lh: float = 0,
) -> Update:
    """A step by the sign of the averaged gradient. ``wd`` goes into the average, and ``wd_lh`` does not."""
    rule = partial(rules.signum, momentum=momentum, wd_lh=wd_lh)
    return Update(rule, lr, wd, rescale_grad, clip_gradient)


@_updates("adam_update", "_sparse_adam_update")
def adam_update(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, *,
    lr: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
    revised_optimizers: Choice = False,
) -> Update:
    """``weight - lr * mean / (sqrt(var) + epsilon)``, after both averages take the gradient in."""
    rule = partial(rules.adam, beta1=beta1, beta2=beta2, epsilon=epsilon, revised=revised_optimizers)
    return Update(rule, lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


def _define_scaled(name: str, rule: Callable[..., None], summary: str) -> None:
    def describe(
        weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, rescale_grad: Tensor, *, lr: float,
        beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8, wd: float = 0, eta: float,
        clip_gradient: float = -1,
    ) -> Update | None:
        bound = partial(rule, beta1=beta1, beta2=beta2, epsilon=epsilon, eta=eta)
        return Update(bound, lr, wd, scale, clip_gradient) if (scale := scale_of(rescale_grad)) else None

    doc = f"{summary} Nothing changes if ``rescale_grad`` is 0 or is not finite."
    _updates(f"_{name}_update", reads=["rescale_grad"], master_at=4, doc=doc)(describe)


_define_scaled("adamw", rules.adamw, "``weight - eta * (lr * mean / (sqrt(var) + epsilon) + wd * weight)``.")
_define_scaled("adabelief", rules.adabelief, "A step of AdaBelief, at the rate ``eta * lr``.")


@_updates("ftml_update")
def ftml_update(
    weight: Tensor, grad: Tensor, d: Tensor, v: Tensor, z: Tensor, *,
    lr: float, beta1: float = 0.6, beta2: float = 0.999, epsilon: float = 1e-8, t: int,
    wd: float = 0, rescale_grad: float = 1, clip_grad: float = -1, revised_optimizers: Choice = False,
) -> Update:
    """Step ``t`` of follow the moving leader."""
    rule = partial(rules.ftml, beta1=beta1, beta2=beta2, epsilon=epsilon, t=t, revised=revised_optimizers)
    return Update(rule, lr, wd, rescale_grad, clip_grad)


@_updates("ftrl_update", "_sparse_ftrl_update")
def ftrl_update(
    weight: Tensor, grad: Tensor, z: Tensor, n: Tensor, *,
    lr: float, lamda1: float = 0.01, beta: float = 1, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
) -> Update:
    """A step of follow the regularized leader; for a ``row_sparse`` weight, only in such a gradient's rows.

    Args:
        lamda1: The weight of the L1 penalty.
        beta: What is added to the root of ``n``, which slows the first steps.
    """
    rule = partial(rules.ftrl, lamda1=lamda1, beta=beta)
    return Update(rule, lr, wd, rescale_grad, clip_gradient, lazy=weight.is_sparse)


@_updates("_sparse_adagrad_update")
def adagrad_update(
    weight: Tensor, grad: Tensor, history: Tensor, *,
    lr: float, epsilon: float = 1e-7, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
    revised_optimizers: Choice = False,
) -> Update:
    """A step of AdaGrad, only in a ``row_sparse`` gradient's rows. ``history`` sums the squared gradients."""
    rule = partial(rules.adagrad, epsilon=epsilon, revised=revised_optimizers)
    return Update(rule, lr, wd, rescale_grad, clip_gradient, lazy=True)


@_updates("_contrib_group_adagrad_update", shapes=like_first)
def group_adagrad_update(
    weight: Tensor, grad: Tensor, history: Tensor, *,
    lr: float, rescale_grad: float = 1, clip_gradient: float = -1, epsilon: float = 1e-5,
    revised_optimizers: Choice = False,
) -> Update:
    """A step of AdaGrad on a matrix, with one number in ``history`` for each row."""
    rule = partial(rules.group_adagrad, epsilon=epsilon, revised=revised_optimizers)
    return Update(rule, lr, 0, rescale_grad, clip_gradient, lazy=True, states_by_row=True)


@_updates("rmsprop_update")
def rmsprop_update(
    weight: Tensor, grad: Tensor, n: Tensor, *, lr: float, gamma1: float = 0.95, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, clip_weights: float = -1,
    rho: float | None = None, revised_optimizers: Choice = False,
) -> Update:
    """A step of RMSProp, where ``n`` is the mean square. ``rho`` is MXNet 2.0's name for ``gamma1``."""
    settings = gamma1 if rho is None else rho, 0, epsilon, clip_weights, revised_optimizers
    return Update(lambda step: rules.rmsprop(step, *settings), lr, wd, rescale_grad, clip_gradient)


@_updates("rmspropalex_update")
def rmspropalex_update(
    weight: Tensor, grad: Tensor, n: Tensor, g: Tensor, delta: Tensor, *,
    lr: float, gamma1: float = 0.95, gamma2: float = 0.9, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, clip_weights: float = -1,
    rho: float | None = None, momentum: float | None = None, revised_optimizers: Choice = False,
) -> Update:
    """A step of centered RMSProp, where ``n`` is the mean square and ``g`` the mean; MXNet 2.0 swaps the two.

    ``rho`` and ``momentum`` are its names for ``gamma1`` and ``gamma2``.
    """
    rho, momentum = gamma1 if rho is None else rho, gamma2 if momentum is None else momentum
    settings = rho, momentum, epsilon, clip_weights, revised_optimizers
    return Update(lambda step: rules.rmsprop(step, *settings), lr, wd, rescale_grad, clip_gradient)


@operator("lamb_update_phase1", shapes=same_shape, mutates=(2, 3))
def lamb_update_phase1(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, *,
    beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-6, t: int, bias_correction: bool = True,
    wd: float, rescale_grad: float = 1, clip_gradient: float = -1,
) -> Tensor:
    """Update LAMB's averages for step ``t``, and return the direction in which to move."""
    if not weight.shape == grad.shape == mean.shape == var.shape:
        raise ValueError("the weight, its gradient and its states must have one shape")
    weight, grad, mean, var = (x.detach() if x.requires_grad else x for x in (weight, grad, mean, var))
    step = Step([weight], [grad.to(weight.dtype)], [[mean], [var]], 0, wd, rescale_grad, clip_gradient)
    return rules.lamb_directions(step, beta1, beta2, epsilon, t, bias_correction)[0]


@operator(
    "mp_lamb_update_phase1", extends=lamb_update_phase1,
    shapes=same_shape, types=lambda ins, outs, attrs: ([], ins[4:]), mutates=(2, 3),
)
def mp_lamb_update_phase1(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, weight32: Tensor, **attrs: object
) -> Tensor:
    """``lamb_update_phase1`` on ``weight32``."""
    return lamb_update_phase1.dense(weight32, grad, mean, var, **attrs)


@_updates("lamb_update_phase2", reads=["r1", "r2"], master_at=4)
def lamb_update_phase2(
    weight: Tensor, g: Tensor, r1: Tensor, r2: Tensor, *, lr: float, lower_bound: float = -1, upper_bound: float = -1
) -> Update:
    """``weight - lr * r1 / r2 * g``, where ``r1`` is the weight's norm, held within the bounds, and ``r2`` is g's."""
    norms = r1.reshape(1), r2.reshape(1)
    return Update(lambda step: rules.trusted_move(step, step.grads, *norms, lower_bound, upper_bound), lr)
