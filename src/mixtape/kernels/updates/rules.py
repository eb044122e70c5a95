"""Each update rule, in place over lists of dense tensors. None writes to a gradient.

MXNet 2.0 decays after clipping, and adds epsilon outside the square root. Rules that it changed take ``revised``.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.kernels.norms import norms
from mixtape.kernels.updates import each
from mixtape.kernels.updates.step import Step, Tensors


def _clamp(tensors: Tensors, bound: float) -> None:
    if bound >= 0:
        each.clamp_min_(tensors, -bound)
        each.clamp_max_(tensors, bound)


def _gradients(step: Step, wd: float = 0, clip_decay: bool = False) -> Tensors:
    """Return rescaled and clipped copies, with ``wd * weight`` added after the clipping, or before it."""
    grads = list(each.mul(step.grads, step.rescale))
    if not clip_decay:
        _clamp(grads, step.clip)
    if wd:
        each.add_(grads, step.weights, alpha=wd)
    if clip_decay:
        _clamp(grads, step.clip)
    return grads


def _shrink(tensors: Tensors, fraction: float) -> None:
    if fraction:
        each.add_(tensors, tensors, alpha=-fraction)


def _average_squares(averages: Tensors, values: Sequence[Tensor], keep: float) -> None:
    each.mul_(averages, keep)
    each.addcmul_(averages, list(values), list(values), 1 - keep)


def _roots(squares: Sequence[Tensor], epsilon: float, outside: bool = True) -> Tensors:
    roots = list(each.sqrt(list(squares)) if outside else each.add(list(squares), epsilon))
    each.add_(roots, epsilon) if outside else each.sqrt_(roots)
    return roots


def sgd(step: Step, momentum: float = 0) -> None:
    """Gradient descent. With a state, that is the velocity, and has the learning rate in it."""
    grads, scale = (step.grads, step.rescale) if step.clip < 0 else (_gradients(step), 1)
    if not step.states:
        _shrink(step.weights, step.lr * step.wd)
        each.add_(step.weights, grads, alpha=-step.lr * scale)
        return
    velocities = step.states[0]
    _shrink(velocities, 1 - momentum)
    each.add_(velocities, grads, alpha=-step.lr * scale)
    if step.wd:
        each.add_(velocities, step.weights, alpha=-step.lr * step.wd)
    each.add_(step.weights, velocities)


def nag(step: Step, momentum: float, revised: bool) -> None:
    """Nesterov's momentum: a plain step, and another along the new velocity."""
    grads = _gradients(step, step.wd)
    earlier = each.mul(step.weights, 1) if step.wd and not revised else None
    each.add_(step.weights, grads, alpha=-step.lr)
    for velocities in step.states:
        _shrink(velocities, 1 - momentum)
        each.add_(velocities, grads, alpha=-step.lr)
        each.add_(step.weights, velocities, alpha=momentum)
        if earlier:  # MXNet 1.9 keeps a velocity whose decay is that of the new weights
            each.add_(velocities, each.sub(earlier, step.weights), alpha=step.lr * step.wd)


def signum(step: Step, momentum: float = 0, wd_lh: float = 0) -> None:
    """Move by the sign of the gradient or, with a state, of its running average."""
    if step.states:
        directions, decay = step.states[0], wd_lh
        _shrink(directions, 1 - momentum)
        each.add_(directions, _gradients(step, step.wd), alpha=momentum - 1)
    else:
        directions, decay = list(each.neg(step.grads)), step.wd + wd_lh
    _shrink(step.weights, step.lr * decay)
    each.add_(step.weights, each.sign(directions), alpha=step.lr)


def sgld(step: Step) -> None:
    """Half a plain step, and Gaussian noise whose variance is the learning rate."""
    sgd(step._replace(lr=step.lr / 2))
    each.add_(step.weights, [torch.randn_like(weight) for weight in step.weights], alpha=math.sqrt(step.lr))


def dcasgd(step: Step, momentum: float, lamda: float, revised: bool) -> None:
    """Gradient descent corrected for how far the weights moved since the last state, their earlier values."""
    *velocities, previous = step.states
    grads = _gradients(step, step.wd if revised else 0)
    drifts = each.sub(step.weights, previous)
    each.mul_(drifts, grads)
    each.addcmul_(grads, grads, drifts, lamda)
    each.copy_(previous, step.weights)
    sgd(Step(step.weights, grads, velocities, step.lr, 0 if revised else step.wd), momentum)


def lars_rates(
    lrs: Tensor, weight_norms: Tensor, grad_norms: Tensor, wds: Tensor, eta: float, epsilon: float, rescale: float
) -> Tensor:
    """Scale each layer's learning rate by the size of its weight over the size of its step."""
    ratios = eta * weight_norms / (grad_norms * rescale + wds * weight_norms + epsilon)
    return torch.where((weight_norms > 0) & (grad_norms > 0), lrs * ratios, lrs)


def adam(step: Step, beta1: float, beta2: float, epsilon: float, revised: bool) -> None:
    """Adam without its bias correction. The states are the running means of the gradient and of its square."""
    if beta1 >= 1 or beta2 >= 1:
        raise ValueError(f"beta1 and beta2 must be less than 1, not {beta1} and {beta2}")
    grads, wd = step.grads, step.wd
    if step.clip >= 0:
        grads, wd = _gradients(step, wd, not revised), 0
    elif step.rescale != 1:
        grads = _gradients(step)
    each.adam_([step.weights, grads, *step.states], step.lr, wd, beta1, beta2, epsilon)


def adamw(step: Step, beta1: float, beta2: float, epsilon: float, eta: float) -> None:
    """Adam with the decay kept out of the averages. ``eta`` scales both the step and the decay."""
    _shrink(step.weights, eta * step.wd)
    adam(step._replace(lr=eta * step.lr, wd=0), beta1, beta2, epsilon, True)


def adabelief(step: Step, beta1: float, beta2: float, epsilon: float, eta: float) -> None:
    """Adam over the gradient's distance from its running mean."""
    means, squares = step.states
    grads = _gradients(step, step.wd, True)
    each.lerp_(means, grads, 1 - beta1)
    _average_squares(squares, each.sub(grads, means), beta2)
    each.add_(squares, epsilon)
    each.addcdiv_(step.weights, means, _roots(squares, epsilon), -eta * step.lr)


def adamax(step: Step, beta1: float, beta2: float, epsilon: float, revised: bool) -> None:
    """Adam with a decaying maximum in place of the mean square."""
    means, peaks = step.states
    grads = _gradients(step, step.wd, not revised)
    each.lerp_(means, grads, 1 - beta1)
    each.mul_(peaks, beta2)
    each.maximum_(peaks, each.absolute(grads))
    # A weight that never had a gradient stays as it is, even with no epsilon.
    floor = epsilon or torch.finfo(peaks[0].dtype).tiny
    each.addcdiv_(step.weights, means, each.add(peaks, floor), -step.lr)


def _moments(step: Step, grads: Tensors, beta1: float, beta2: float, epsilon: float, t: float) -> Tensors:
    """Update Adam's states, and return its denominators after ``t`` steps."""
    means, squares = step.states
    each.lerp_(means, grads, 1 - beta1)
    _average_squares(squares, grads, beta2)
    return _roots(each.div(squares, 1 - beta2**t), epsilon)


def nadam(
    step: Step, beta1: float, beta2: float, epsilon: float, t: int, shares: Sequence[float], revised: bool
) -> None:
    """Adam along a blend of the gradient and its running mean, by their two ``shares``."""
    grads = _gradients(step, step.wd, not revised)
    roots = _moments(step, grads, beta1, beta2, epsilon, t)
    for directions, share in zip((grads, step.states[0]), shares):
        each.addcdiv_(step.weights, directions, roots, -step.lr * share)


def _directions(step: Step, numerators: Tensors, roots: Tensors, correction: float) -> Tensors:
    directions = list(each.mul(step.weights, step.wd))
    each.addcdiv_(directions, numerators, roots, 1 / correction)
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
    each.addcmul_(step.weights, directions, ratios.unbind(), -step.lr)


def lamb(
    step: Step, beta1: float, beta2: float, epsilon: float, t: int, correct_bias: bool, lower: float, upper: float
) -> None:
    """Adam's direction, at a length in proportion to each weight's."""
    directions = lamb_directions(step, beta1, beta2, epsilon, t, correct_bias)
    trusted_move(step, directions, norms(step.weights), norms(directions), lower, upper)


def lans(step: Step, beta1: float, beta2: float, epsilon: float, t: int, lower: float, upper: float) -> None:
    """LAMB on gradients of unit length, with Nesterov's momentum."""
    lengths = norms(step.grads)
    grads = list(each.div(step.grads, torch.where(lengths > 0, lengths, 1).unbind()))
    grads = _gradients(step._replace(grads=grads, rescale=math.copysign(1, step.rescale)))
    roots, sizes = _moments(step, grads, beta1, beta2, epsilon, t), norms(step.weights)
    moves = _directions(step, step.states[0], roots, 1 - beta1**t), _directions(step, grads, roots, 1)
    for directions, share in zip(moves, (beta1, 1 - beta1)):
        trusted_move(step._replace(lr=step.lr * share), directions, sizes, norms(directions), lower, upper)


def adagrad(step: Step, epsilon: float, revised: bool) -> None:
    """Divide the gradient by the root of the sum of all its squares so far."""
    grads = _gradients(step, step.wd if revised else 0)
    each.addcmul_(step.states[0], grads, grads)
    _shrink(step.weights, 0 if revised else step.lr * step.wd)
    each.addcdiv_(step.weights, grads, _roots(step.states[0], epsilon, revised), -step.lr)


def group_adagrad(step: Step, epsilon: float, revised: bool) -> None:
    """AdaGrad with one sum for each row."""
    grads = _gradients(step)
    histories = [history.view(len(weight), 1) for weight, history in zip(step.weights, step.states[0])]
    each.add_(histories, [grad.square().mean(1, keepdim=True) for grad in grads])
    each.addcdiv_(step.weights, grads, _roots(histories, epsilon, revised), -step.lr)


def adadelta(step: Step, rho: float, epsilon: float, revised: bool) -> None:
    """Scale the gradient by the size of recent moves over the size of recent gradients."""
    grad_squares, move_squares = step.states
    moves = _gradients(step, step.wd if revised else 0)
    _average_squares(grad_squares, moves, rho)
    each.mul_(moves, _roots(move_squares, epsilon, False))
    each.div_(moves, _roots(grad_squares, epsilon, False))
    _average_squares(move_squares, moves, rho)
    _shrink(step.weights, 0 if revised else step.wd)
    each.add_(step.weights, moves, alpha=-step.lr if revised else -1)


def rmsprop(step: Step, rho: float, momentum: float, epsilon: float, clip_weights: float, revised: bool) -> None:
    """Divide the gradient by its running root mean square; with three states, by its deviation, with momentum."""
    centered = len(step.states) > 1
    squares, means = (step.states[1::-1] if revised else step.states[:2]) if centered else (step.states[0], [])
    grads = _gradients(step, step.wd, not revised)
    _average_squares(squares, grads, rho)
    if centered:
        velocities = step.states[2]
        each.lerp_(means, grads, 1 - rho)
        # Rounding can leave the variance of a steady gradient below zero.
        variances = each.clamp_min(each.addcmul(squares, means, means, -1), 0)
        each.mul_(velocities, momentum)
        each.addcdiv_(velocities, grads, _roots(variances, epsilon, False), -step.lr)
        each.add_(step.weights, velocities)
    else:
        each.addcdiv_(step.weights, grads, _roots(squares, epsilon, revised), -step.lr)
    _clamp(step.weights, clip_weights)


def ftrl(step: Step, lamda1: float, beta: float) -> None:
    """Follow the regularized leader: solve for the weights from sums of gradients and of their squares."""
    sums, squares = step.states
    grads, earlier = _gradients(step), each.sqrt(squares)
    each.addcmul_(squares, grads, grads)
    roots = each.sqrt(squares)
    each.addcmul_(grads, each.sub(earlier, roots), step.weights, 1 / step.lr)
    each.add_(sums, grads)
    each.add_(roots, beta + step.wd * step.lr)
    for weight, total, root in zip(step.weights, sums, roots):
        excess = torch.nn.functional.softshrink(total, lamda1)
        weight.copy_(torch.where(excess != 0, excess / root * -step.lr, 0))


def ftml(step: Step, beta1: float, beta2: float, epsilon: float, t: int, revised: bool) -> None:
    """Follow the moving leader. The states are the last denominator, the mean square, and the numerator."""
    denominators, squares, numerators = step.states
    grads = _gradients(step, step.wd, not revised)
    _average_squares(squares, grads, beta2)
    latest = _roots(each.div(squares, 1 - beta2**t), epsilon)
    each.mul_(latest, (1 - beta1**t) / step.lr)
    each.lerp_(numerators, grads, 1 - beta1)
    each.addcmul_(numerators, each.add(latest, denominators, alpha=-beta1), step.weights, -1)
    each.copy_(denominators, latest)
    each.copy_(step.weights, each.div(each.neg(numerators), latest))
