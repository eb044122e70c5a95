"""Each update rule, in place over lists of dense tensors. None writes to a gradient.

MXNet 2.0 decays after clipping, and adds epsilon outside the square root. Rules that it changed take ``revised``.
"""

import math
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor

from mixtape.kernels.norms import norms
from mixtape.kernels.updates.step import Step, Tensors


def _clamp(tensors: Tensors, bound: float) -> None:
    if bound >= 0:
        torch._foreach_clamp_min_(tensors, -bound)
        torch._foreach_clamp_max_(tensors, bound)


def _gradients(step: Step, wd: float = 0, clip_decay: bool = False) -> Tensors:
    """Return rescaled and clipped copies, with ``wd * weight`` added after the clipping, or before it."""
    grads = list(torch._foreach_mul(step.grads, step.rescale))
    if not clip_decay:
        _clamp(grads, step.clip)
    if wd:
        torch._foreach_add_(grads, step.weights, alpha=wd)
    if clip_decay:
        _clamp(grads, step.clip)
    return grads


def _shrink(tensors: Tensors, fraction: float) -> None:
    if fraction:
        torch._foreach_add_(tensors, tensors, alpha=-fraction)


def _average_squares(averages: Tensors, values: Sequence[Tensor], keep: float) -> None:
    torch._foreach_mul_(averages, keep)
    torch._foreach_addcmul_(averages, list(values), list(values), 1 - keep)


def _roots(squares: Sequence[Tensor], epsilon: float, outside: bool = True) -> Tensors:
    roots = list(torch._foreach_sqrt(list(squares)) if outside else torch._foreach_add(list(squares), epsilon))
    torch._foreach_add_(roots, epsilon) if outside else torch._foreach_sqrt_(roots)
    return roots


def sgd(step: Step, momentum: float = 0) -> None:
    """Gradient descent. With a state, that is the velocity, and has the learning rate in it."""
    grads, scale = (step.grads, step.rescale) if step.clip < 0 else (_gradients(step), 1)
    if not step.states:
        _shrink(step.weights, step.lr * step.wd)
        torch._foreach_add_(step.weights, grads, alpha=-step.lr * scale)
        return
    velocities = step.states[0]
    _shrink(velocities, 1 - momentum)
    torch._foreach_add_(velocities, grads, alpha=-step.lr * scale)
    if step.wd:
        torch._foreach_add_(velocities, step.weights, alpha=-step.lr * step.wd)
    torch._foreach_add_(step.weights, velocities)


def nag(step: Step, momentum: float, revised: bool) -> None:
    """Nesterov's momentum: a plain step, and another along the new velocity."""
    grads = _gradients(step, step.wd)
    earlier = torch._foreach_mul(step.weights, 1) if step.wd and not revised else None
    torch._foreach_add_(step.weights, grads, alpha=-step.lr)
    for velocities in step.states:
        _shrink(velocities, 1 - momentum)
        torch._foreach_add_(velocities, grads, alpha=-step.lr)
        torch._foreach_add_(step.weights, velocities, alpha=momentum)
        if earlier:  # MXNet 1.9 keeps a velocity whose decay is that of the new weights
            torch._foreach_add_(velocities, torch._foreach_sub(earlier, step.weights), alpha=step.lr * step.wd)


def signum(step: Step, momentum: float = 0, wd_lh: float = 0) -> None:
    """Move by the sign of the gradient or, with a state, of its running average."""
    if step.states:
        directions, decay = step.states[0], wd_lh
        _shrink(directions, 1 - momentum)
        torch._foreach_add_(directions, _gradients(step, step.wd), alpha=momentum - 1)
    else:
        directions, decay = list(torch._foreach_neg(step.grads)), step.wd + wd_lh
    _shrink(step.weights, step.lr * decay)
    torch._foreach_add_(step.weights, torch._foreach_sign(directions), alpha=step.lr)


def sgld(step: Step) -> None:
    """Half a plain step, and Gaussian noise whose variance is the learning rate."""
    sgd(step._replace(lr=step.lr / 2))
    torch._foreach_add_(step.weights, [torch.randn_like(weight) for weight in step.weights], alpha=math.sqrt(step.lr))


def dcasgd(step: Step, momentum: float, lamda: float, revised: bool) -> None:
    """Gradient descent corrected for how far the weights moved since the last state, their earlier values."""
    *velocities, previous = step.states
    grads = _gradients(step, step.wd if revised else 0)
    drifts = torch._foreach_sub(step.weights, previous)
    torch._foreach_mul_(drifts, grads)
    torch._foreach_addcmul_(grads, grads, drifts, lamda)
    torch._foreach_copy_(previous, step.weights)
    sgd(Step(step.weights, grads, velocities, step.lr, 0 if revised else step.wd), momentum)


def lars_rates(
    lrs: Tensor, weight_norms: Tensor, grad_norms: Tensor, wds: Tensor, eta: float, epsilon: float, rescale: float
) -> Tensor:
    """Scale each layer's learning rate by the size of its weight over the size of its step."""
    ratios = eta * weight_norms / (grad_norms * rescale + wds * weight_norms + epsilon)
    return torch.where((weight_norms > 0) & (grad_norms > 0), lrs * ratios, lrs)


@cache
def _forever(device: torch.device) -> Tensor:
    """A step count after which the fused kernel corrects no bias: MXNet does that in the learning rate."""
    return torch.tensor(1e30, dtype=torch.float32, device=device)


def adam(step: Step, beta1: float, beta2: float, epsilon: float, revised: bool) -> None:
    """Adam without its bias correction. The states are the running means of the gradient and of its square."""
    if beta1 >= 1 or beta2 >= 1:
        raise ValueError(f"beta1 and beta2 must be less than 1, not {beta1} and {beta2}")
    grads, wd = step.grads, step.wd
    if step.clip >= 0:
        grads, wd = _gradients(step, wd, not revised), 0
    elif step.rescale != 1:
        grads = _gradients(step)
    means, squares = step.states
    counts = [_forever(grads[0].device)] * len(grads)
    torch._fused_adam_(
        step.weights, grads, means, squares, [], counts,
        lr=step.lr, beta1=beta1, beta2=beta2, weight_decay=wd, eps=epsilon, amsgrad=False, maximize=False,
    )  # fmt: skip


def adamw(step: Step, beta1: float, beta2: float, epsilon: float, eta: float) -> None:
    """Adam with the decay kept out of the averages. ``eta`` scales both the step and the decay."""
    _shrink(step.weights, eta * step.wd)
    adam(step._replace(lr=eta * step.lr, wd=0), beta1, beta2, epsilon, True)


def adabelief(step: Step, beta1: float, beta2: float, epsilon: float, eta: float) -> None:
    """Adam over the gradient's distance from its running mean."""
    means, squares = step.states
    grads = _gradients(step, step.wd, True)
    torch._foreach_lerp_(means, grads, 1 - beta1)
    _average_squares(squares, torch._foreach_sub(grads, means), beta2)
    torch._foreach_add_(squares, epsilon)
    torch._foreach_addcdiv_(step.weights, means, _roots(squares, epsilon), -eta * step.lr)


def adamax(step: Step, beta1: float, beta2: float, epsilon: float, revised: bool) -> None:
    """Adam with a decaying maximum in place of the mean square."""
    means, peaks = step.states
    grads = _gradients(step, step.wd, not revised)
    torch._foreach_lerp_(means, grads, 1 - beta1)
    torch._foreach_mul_(peaks, beta2)
    torch._foreach_maximum_(peaks, torch._foreach_abs(grads))
    # A weight that never had a gradient stays as it is, even with no epsilon.
    floor = epsilon or torch.finfo(peaks[0].dtype).tiny
    torch._foreach_addcdiv_(step.weights, means, torch._foreach_add(peaks, floor), -step.lr)


def _moments(step: Step, grads: Tensors, beta1: float, beta2: float, epsilon: float, t: float) -> Tensors:
    """Update Adam's states, and return its denominators after ``t`` steps."""
    means, squares = step.states
    torch._foreach_lerp_(means, grads, 1 - beta1)
    _average_squares(squares, grads, beta2)
    return _roots(torch._foreach_div(squares, 1 - beta2**t), epsilon)


def nadam(
    step: Step, beta1: float, beta2: float, epsilon: float, t: int, shares: Sequence[float], revised: bool
) -> None:
    """Adam along a blend of the gradient and its running mean, by their two ``shares``."""
    grads = _gradients(step, step.wd, not revised)
    roots = _moments(step, grads, beta1, beta2, epsilon, t)
    for directions, share in zip((grads, step.states[0]), shares):
        torch._foreach_addcdiv_(step.weights, directions, roots, -step.lr * share)


def _directions(step: Step, numerators: Tensors, roots: Tensors, correction: float) -> Tensors:
    directions = list(torch._foreach_mul(step.weights, step.wd))
    torch._foreach_addcdiv_(directions, numerators, roots, 1 / correction)
    return directions


def lamb_directions(step: Step, beta1: float, beta2: float, epsilon: float, t: float, correct_bias: bool) -> Tensors:
    """Update Adam's states, and return the direction in which it would move, decay included."""
    t = t if correct_bias else math.inf
    roots = _moments(step, _gradients(step), beta1, beta2, epsilon, t)
    return _directions(step, step.states[0], roots, 1 - beta1**t)


def trusted_move(
    step: Step, directions: Tensors, weight_norms: Tensor, direction_norms: Tensor, lower: float, upper: float
) -> None:
    """Move each weight by the learning rate times its own norm, which is held within bounds that are not negative."""
    sizes = weight_norms.clamp(max(lower, 0), upper if upper >= 0 else None)
    ratios = torch.where((sizes != 0) & (direction_norms != 0), sizes / direction_norms, 1)
    torch._foreach_addcmul_(step.weights, directions, ratios.unbind(), -step.lr)


def lamb(
    step: Step, beta1: float, beta2: float, epsilon: float, t: int, correct_bias: bool, lower: float, upper: float
) -> None:
    """Adam's direction, at a length in proportion to each weight's."""
    directions = lamb_directions(step, beta1, beta2, epsilon, t, correct_bias)
    trusted_move(step, directions, norms(step.weights), norms(directions), lower, upper)


def lans(step: Step, beta1: float, beta2: float, epsilon: float, t: int, lower: float, upper: float) -> None:
    """LAMB on gradients of unit length, with Nesterov's momentum."""
    lengths = norms(step.grads)
    grads = list(torch._foreach_div(step.grads, torch.where(lengths > 0, lengths, 1).unbind()))
    grads = _gradients(step._replace(grads=grads, rescale=math.copysign(1, step.rescale)))
    roots, sizes = _moments(step, grads, beta1, beta2, epsilon, t), norms(step.weights)
    moves = _directions(step, step.states[0], roots, 1 - beta1**t), _directions(step, grads, roots, 1)
    for directions, share in zip(moves, (beta1, 1 - beta1)):
        trusted_move(step._replace(lr=step.lr * share), directions, sizes, norms(directions), lower, upper)


def adagrad(step: Step, epsilon: float, revised: bool) -> None:
    """Divide the gradient by the root of the sum of all its squares so far."""
    grads = _gradients(step, step.wd if revised else 0)
    torch._foreach_addcmul_(step.states[0], grads, grads)
    _shrink(step.weights, 0 if revised else step.lr * step.wd)
    torch._foreach_addcdiv_(step.weights, grads, _roots(step.states[0], epsilon, revised), -step.lr)


def group_adagrad(step: Step, epsilon: float, revised: bool) -> None:
    """AdaGrad with one sum for each row."""
    grads = _gradients(step)
    histories = [history.view(len(weight), 1) for weight, history in zip(step.weights, step.states[0])]
    torch._foreach_add_(histories, [grad.square().mean(1, keepdim=True) for grad in grads])
    torch._foreach_addcdiv_(step.weights, grads, _roots(histories, epsilon, revised), -step.lr)


def adadelta(step: Step, rho: float, epsilon: float, revised: bool) -> None:
    """Scale the gradient by the size of recent moves over the size of recent gradients."""
    grad_squares, move_squares = step.states
    moves = _gradients(step, step.wd if revised else 0)
    _average_squares(grad_squares, moves, rho)
    torch._foreach_mul_(moves, _roots(move_squares, epsilon, False))
    torch._foreach_div_(moves, _roots(grad_squares, epsilon, False))
    _average_squares(move_squares, moves, rho)
    _shrink(step.weights, 0 if revised else step.wd)
    torch._foreach_add_(step.weights, moves, alpha=-step.lr if revised else -1)


def rmsprop(step: Step, rho: float, momentum: float, epsilon: float, clip_weights: float, revised: bool) -> None:
    """Divide the gradient by its running root mean square; with three states, by its deviation, with momentum."""
    centered = len(step.states) > 1
    squares, means = (step.states[1::-1] if revised else step.states[:2]) if centered else (step.states[0], [])
    grads = _gradients(step, step.wd, not revised)
    _average_squares(squares, grads, rho)
    if centered:
        velocities = step.states[2]
        torch._foreach_lerp_(means, grads, 1 - rho)
        # Rounding can leave the variance of a steady gradient below zero.
        variances = torch._foreach_clamp_min(torch._foreach_addcmul(squares, means, means, -1), 0)
        torch._foreach_mul_(velocities, momentum)
        torch._foreach_addcdiv_(velocities, grads, _roots(variances, epsilon, False), -step.lr)
        torch._foreach_add_(step.weights, velocities)
    else:
        torch._foreach_addcdiv_(step.weights, grads, _roots(squares, epsilon, revised), -step.lr)
    _clamp(step.weights, clip_weights)


def ftrl(step: Step, lamda1: float, beta: float) -> None:
    """Follow the regularized leader: solve for the weights from sums of gradients and of their squares."""
    sums, squares = step.states
    grads, earlier = _gradients(step), torch._foreach_sqrt(squares)
    torch._foreach_addcmul_(squares, grads, grads)
    roots = torch._foreach_sqrt(squares)
    torch._foreach_addcmul_(grads, torch._foreach_sub(earlier, roots), step.weights, 1 / step.lr)
    torch._foreach_add_(sums, grads)
    torch._foreach_add_(roots, beta + step.wd * step.lr)
    for weight, total, root in zip(step.weights, sums, roots):
        excess = torch.nn.functional.softshrink(total, lamda1)
        weight.copy_(torch.where(excess != 0, excess / root * -step.lr, 0))


def ftml(step: Step, beta1: float, beta2: float, epsilon: float, t: int, revised: bool) -> None:
    """Follow the moving leader. The states are the last denominator, the mean square, and the numerator."""
    denominators, squares, numerators = step.states
    grads = _gradients(step, step.wd, not revised)
    _average_squares(squares, grads, beta2)
    latest = _roots(torch._foreach_div(squares, 1 - beta2**t), epsilon)
    torch._foreach_mul_(latest, (1 - beta1**t) / step.lr)
    torch._foreach_lerp_(numerators, grads, 1 - beta1)
    torch._foreach_addcmul_(numerators, torch._foreach_add(latest, denominators, alpha=-beta1), step.weights, -1)
    torch._foreach_copy_(denominators, latest)
    torch._foreach_copy_(step.weights, torch._foreach_div(torch._foreach_neg(numerators), latest))
