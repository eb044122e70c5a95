"""The optimizers' rules as operators. Each returns the new weight and updates its states in place."""

import functools
import inspect
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Choice
from mixtape.core.registry import Operator, operator
from mixtape.core.rules import ShapeRule, Shapes, like_first, same_shape
from mixtape.kernels.updates import rules
from mixtape.kernels.updates.step import Rule, Step, holds_all_rows, update, with_masters


def own_copy(weight: Tensor) -> Tensor:
    """Copy a weight for a rule to write to."""
    return weight.detach().clone() if weight.is_sparse else weight.detach().clone(memory_format=torch.contiguous_format)


def _shapes_but(scalars: Sequence[int]) -> ShapeRule:
    def rule(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
        shapes = same_shape([None if i in scalars else shape for i, shape in enumerate(inputs)], outputs, attrs)
        return [None if i in scalars else shape for i, shape in enumerate(shapes[0])], shapes[1]

    return rule


def _updates(
    *names: str, reads: Sequence[str] = (), shapes: ShapeRule | None = None
) -> Callable[[Callable[..., None]], Operator[..., Tensor]]:
    """Define an operator by a function that changes the weight. ``reads`` names later inputs that are not states."""

    def define(change: Callable[..., None]) -> Operator[..., Tensor]:
        @functools.wraps(change)
        def kernel(weight: Tensor, *others: Tensor, **attrs: Any) -> Tensor:
            weight = own_copy(weight)
            change(weight, *[x.detach() if x.requires_grad else x for x in others], **attrs)
            return weight

        def in_place(weight: Tensor, *others: Tensor, **attrs: Any) -> bool:
            if possible := holds_all_rows(weight):  # else the array needs a new buffer
                change(weight, *others, **attrs)
            return possible

        inputs = [p.name for p in inspect.signature(change).parameters.values() if p.kind is not p.KEYWORD_ONLY]
        scalars = [inputs.index(name) for name in reads]
        states = [position for position in range(2, len(inputs)) if position not in scalars]
        op = operator(
            *names, shapes=shapes or _shapes_but(scalars), mutates=states, reads_values="rescale_grad" in reads
        )(kernel)
        op.sparse(kernel)
        op.in_place(in_place)
        return op

    return define


def apply(rule: Rule, tensors: Sequence[Tensor], *settings: float, **options: bool) -> None:
    """Apply a rule to a weight, its gradient and its states. The settings are the rest of a ``Step``."""
    weight, grad, *states = tensors
    update(rule, Step([weight], [grad], [[state] for state in states], *settings), **options)


def scale_of(rescale_grad: Tensor) -> float | None:
    """Read a loss scale. None says that it overflowed, or is 0, and that the update is to be skipped."""
    scale = float(rescale_grad)
    return scale if scale and math.isfinite(scale) else None


# fmt: off

@_updates("sgd_update", "_sparse_sgd_update")
def sgd_update(
    weight: Tensor, grad: Tensor, *,
    lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> None:
    """``weight - lr * (grad + wd * weight)``; with ``lazy_update``, only in a ``row_sparse`` gradient's rows."""
    apply(rules.sgd, (weight, grad), lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("sgd_mom_update", "_sparse_sgd_mom_update")
def sgd_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *, lr: float, momentum: float = 0,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> None:
    """``weight + mom``, after ``mom = momentum * mom - lr * (grad + wd * weight)``."""
    rule = partial(rules.sgd, momentum=momentum)
    apply(rule, (weight, grad, mom), lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("mp_sgd_update")
def mp_sgd_update(
    weight: Tensor, grad: Tensor, weight32: Tensor, *,
    lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> None:
    """``sgd_update`` on ``weight32``, rounded to the weight's type."""
    apply(with_masters(rules.sgd), (weight, grad, weight32), lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("mp_sgd_mom_update")
def mp_sgd_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, weight32: Tensor, *, lr: float, momentum: float = 0,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
) -> None:
    """``sgd_mom_update`` on ``weight32``, rounded to the weight's type."""
    rule = with_masters(partial(rules.sgd, momentum=momentum))
    apply(rule, (weight, grad, mom, weight32), lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


@_updates("nag_mom_update")
def nag_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *,
    lr: float, momentum: float = 0, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
    revised_optimizers: Choice = False,
) -> None:
    """A step of gradient descent with Nesterov's momentum."""
    rule = partial(rules.nag, momentum=momentum, revised=revised_optimizers or weight.is_sparse)
    apply(rule, (weight, grad, mom), lr, wd, rescale_grad, clip_gradient)


@_updates("mp_nag_mom_update")
def mp_nag_mom_update(
    weight: Tensor, grad: Tensor, mom: Tensor, weight32: Tensor, *,
    lr: float, momentum: float = 0, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
    revised_optimizers: Choice = False,
) -> None:
    """``nag_mom_update`` on ``weight32``, rounded to the weight's type."""
    rule = with_masters(partial(rules.nag, momentum=momentum, revised=revised_optimizers))
    apply(rule, (weight, grad, mom, weight32), lr, wd, rescale_grad, clip_gradient)


@_updates("signsgd_update")
def signsgd_update(
    weight: Tensor, grad: Tensor, *, lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1
) -> None:
    """``weight - lr * (sign(grad) + wd * weight)``."""
    apply(rules.signum, (weight, grad), lr, wd, rescale_grad, clip_gradient)


@_updates("signum_update")
def signum_update(
    weight: Tensor, grad: Tensor, mom: Tensor, *, lr: float, momentum: float = 0,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, wd_lh: float = 0,
) -> None:
    """A step by the sign of the averaged gradient. ``wd`` goes into the average, and ``wd_lh`` does not."""
    rule = partial(rules.signum, momentum=momentum, wd_lh=wd_lh)
    apply(rule, (weight, grad, mom), lr, wd, rescale_grad, clip_gradient)


@_updates("adam_update", "_sparse_adam_update")
def adam_update(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, *,
    lr: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, lazy_update: bool = True,
    revised_optimizers: Choice = False,
) -> None:
    """``weight - lr * mean / (sqrt(var) + epsilon)``, after both averages take the gradient in."""
    rule = partial(rules.adam, beta1=beta1, beta2=beta2, epsilon=epsilon, revised=revised_optimizers)
    apply(rule, (weight, grad, mean, var), lr, wd, rescale_grad, clip_gradient, lazy=lazy_update)


def _define_scaled(name: str, rule: Callable[..., None], summary: str) -> None:
    def plain(
        weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, rescale_grad: Tensor, *, lr: float,
        beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8, wd: float = 0, eta: float,
        clip_gradient: float = -1,
    ) -> None:
        if scale := scale_of(rescale_grad):
            bound = partial(rule, beta1=beta1, beta2=beta2, epsilon=epsilon, eta=eta)
            apply(bound, (weight, grad, mean, var), lr, wd, scale, clip_gradient)

    def mixed(
        weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, weight32: Tensor, rescale_grad: Tensor, *, lr: float,
        beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8, wd: float = 0, eta: float,
        clip_gradient: float = -1,
    ) -> None:
        if scale := scale_of(rescale_grad):
            bound = with_masters(partial(rule, beta1=beta1, beta2=beta2, epsilon=epsilon, eta=eta))
            apply(bound, (weight, grad, mean, var, weight32), lr, wd, scale, clip_gradient)

    plain.__doc__ = f"{summary} Nothing changes if ``rescale_grad`` is 0 or is not finite."
    mixed.__doc__ = f"``{name}_update`` on ``weight32``, rounded to the weight's type."
    _updates(f"_{name}_update", reads=["rescale_grad"])(plain)
    _updates(f"_mp_{name}_update", reads=["rescale_grad"])(mixed)


_define_scaled("adamw", rules.adamw, "``weight - eta * (lr * mean / (sqrt(var) + epsilon) + wd * weight)``.")
_define_scaled("adabelief", rules.adabelief, "A step of AdaBelief, at the rate ``eta * lr``.")


@_updates("ftml_update")
def ftml_update(
    weight: Tensor, grad: Tensor, d: Tensor, v: Tensor, z: Tensor, *,
    lr: float, beta1: float = 0.6, beta2: float = 0.999, epsilon: float = 1e-8, t: int,
    wd: float = 0, rescale_grad: float = 1, clip_grad: float = -1, revised_optimizers: Choice = False,
) -> None:
    """Step ``t`` of follow the moving leader."""
    rule = partial(rules.ftml, beta1=beta1, beta2=beta2, epsilon=epsilon, t=t, revised=revised_optimizers)
    apply(rule, (weight, grad, d, v, z), lr, wd, rescale_grad, clip_grad)


@_updates("ftrl_update", "_sparse_ftrl_update")
def ftrl_update(
    weight: Tensor, grad: Tensor, z: Tensor, n: Tensor, *,
    lr: float, lamda1: float = 0.01, beta: float = 1, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
) -> None:
    """A step of follow the regularized leader; for a ``row_sparse`` weight, only in such a gradient's rows."""
    rule = partial(rules.ftrl, lamda1=lamda1, beta=beta)
    apply(rule, (weight, grad, z, n), lr, wd, rescale_grad, clip_gradient, lazy=weight.is_sparse)


@_updates("_sparse_adagrad_update")
def adagrad_update(
    weight: Tensor, grad: Tensor, history: Tensor, *,
    lr: float, epsilon: float = 1e-7, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1,
    revised_optimizers: Choice = False,
) -> None:
    """A step of AdaGrad, only in a ``row_sparse`` gradient's rows. ``history`` sums the squared gradients."""
    rule = partial(rules.adagrad, epsilon=epsilon, revised=revised_optimizers)
    apply(rule, (weight, grad, history), lr, wd, rescale_grad, clip_gradient, lazy=True)


@_updates("_contrib_group_adagrad_update", shapes=like_first)
def group_adagrad_update(
    weight: Tensor, grad: Tensor, history: Tensor, *,
    lr: float, rescale_grad: float = 1, clip_gradient: float = -1, epsilon: float = 1e-5,
    revised_optimizers: Choice = False,
) -> None:
    """A step of AdaGrad on a matrix, with one number in ``history`` for each row."""
    rule = partial(rules.group_adagrad, epsilon=epsilon, revised=revised_optimizers)
    apply(rule, (weight, grad, history), lr, 0, rescale_grad, clip_gradient, lazy=True, states_by_row=True)


def _rmsprop(rho: float, momentum: float, epsilon: float, clip_weights: float, revised: bool) -> Rule:
    return lambda step: rules.rmsprop(step, rho, momentum, epsilon, clip_weights, revised)


@_updates("rmsprop_update")
def rmsprop_update(
    weight: Tensor, grad: Tensor, n: Tensor, *, lr: float, gamma1: float = 0.95, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, clip_weights: float = -1,
    rho: float | None = None, revised_optimizers: Choice = False,
) -> None:
    """A step of RMSProp, where ``n`` is the mean square. ``rho`` is MXNet 2.0's name for ``gamma1``."""
    rule = _rmsprop(gamma1 if rho is None else rho, 0, epsilon, clip_weights, revised_optimizers)
    apply(rule, (weight, grad, n), lr, wd, rescale_grad, clip_gradient)


@_updates("rmspropalex_update")
def rmspropalex_update(
    weight: Tensor, grad: Tensor, n: Tensor, g: Tensor, delta: Tensor, *,
    lr: float, gamma1: float = 0.95, gamma2: float = 0.9, epsilon: float = 1e-8,
    wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, clip_weights: float = -1,
    rho: float | None = None, momentum: float | None = None, revised_optimizers: Choice = False,
) -> None:
    """A step of centered RMSProp, where ``n`` is the mean square and ``g`` the mean; MXNet 2.0 swaps the two.

    ``rho`` and ``momentum`` are its names for ``gamma1`` and ``gamma2``.
    """
    rho, momentum = gamma1 if rho is None else rho, gamma2 if momentum is None else momentum
    rule = _rmsprop(rho, momentum, epsilon, clip_weights, revised_optimizers)
    apply(rule, (weight, grad, n, g, delta), lr, wd, rescale_grad, clip_gradient)


def _lamb_directions(tensors: Sequence[Tensor], constants: Sequence[Any], *settings: float) -> Tensor:
    weight, grad, mean, var = (x.detach() if x.requires_grad else x for x in tensors)
    step = Step([weight], [grad.to(weight.dtype)], [[mean], [var]], 0, *settings)
    return rules.lamb_directions(step, *constants)[0]


@operator("lamb_update_phase1", shapes=same_shape, mutates=(2, 3))
def lamb_update_phase1(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, *,
    beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-6, t: int, bias_correction: bool = True,
    wd: float, rescale_grad: float = 1, clip_gradient: float = -1,
) -> Tensor:
    """Update LAMB's averages for step ``t``, and return the direction in which to move."""
    constants = beta1, beta2, epsilon, t, bias_correction
    return _lamb_directions((weight, grad, mean, var), constants, wd, rescale_grad, clip_gradient)


@operator("mp_lamb_update_phase1", shapes=same_shape, types=lambda ins, outs, attrs: ([], ins[4:]), mutates=(2, 3))
def mp_lamb_update_phase1(
    weight: Tensor, grad: Tensor, mean: Tensor, var: Tensor, weight32: Tensor, *,
    beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-6, t: int, bias_correction: bool = True,
    wd: float, rescale_grad: float = 1, clip_gradient: float = -1,
) -> Tensor:
    """``lamb_update_phase1`` on ``weight32``."""
    constants = beta1, beta2, epsilon, t, bias_correction
    return _lamb_directions((weight32, grad, mean, var), constants, wd, rescale_grad, clip_gradient)


def _lamb_move(r1: Tensor, r2: Tensor, lower: float, upper: float) -> Rule:
    return lambda step: rules.trusted_move(step, step.grads, r1.reshape(1), r2.reshape(1), lower, upper)


@_updates("lamb_update_phase2", reads=["r1", "r2"])
def lamb_update_phase2(
    weight: Tensor, g: Tensor, r1: Tensor, r2: Tensor, *, lr: float, lower_bound: float = -1, upper_bound: float = -1
) -> None:
    """``weight - lr * r1 / r2 * g``, where ``r1`` is the weight's norm, held within the bounds, and ``r2`` is g's."""
    apply(_lamb_move(r1, r2, lower_bound, upper_bound), (weight, g), lr, 0)


@_updates("mp_lamb_update_phase2", reads=["r1", "r2"])
def mp_lamb_update_phase2(
    weight: Tensor, g: Tensor, r1: Tensor, r2: Tensor, weight32: Tensor, *,
    lr: float, lower_bound: float = -1, upper_bound: float = -1,
) -> None:
    """``lamb_update_phase2`` on ``weight32``, rounded to the weight's type."""
    apply(with_masters(_lamb_move(r1, r2, lower_bound, upper_bound)), (weight, g, weight32), lr, 0)
