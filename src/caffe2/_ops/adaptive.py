"""The update rules beyond SGD, Adagrad, Adam and RMSProp. Each adds its step, so its rate is a negative number."""

from math import log, sqrt

import torch
from torch import Tensor

from caffe2._ops.operands import alike
from caffe2._ops.registry import define
from caffe2._ops.rows import by_rows, define_sparse
from mixtape.ops.unlisted import checked_indices


@define("Adadelta", outputs=(3, 3), grad="")
def _adadelta(
    param: Tensor,
    square: Tensor,
    delta: Tensor,
    grad: Tensor,
    lr: Tensor,
    *,
    epsilon: float = 1e-5,
    decay: float = 0.95,
) -> list[Tensor]:
    """The states are running means of the squares of the gradient and of the step."""
    square, delta, grad = alike(param, square, delta, grad)
    square = square.lerp(grad * grad, 1 - decay)
    step = (delta + epsilon).sqrt() / (square + epsilon).sqrt() * grad
    return [param.addcmul(step, lr.reshape(())), square, delta.lerp(step * step, 1 - decay)]


define_sparse("SparseAdadelta", _adadelta, states=3, settings=1, most_outputs=3)


@define("Wngrad", outputs=(2, 4), grad="")
def _wngrad(param: Tensor, bound: Tensor, grad: Tensor, lr: Tensor, *, epsilon: float = 1e-5) -> list[Tensor]:
    """The state is one number, by which the rate is divided. Further outputs are that rate and the step."""
    (grad,) = alike(param, grad)
    rate = lr.item() / (bound + epsilon)
    step = grad * rate.reshape(())
    return [param + step, bound + grad.square().sum() / (bound + epsilon), rate, step]


@define("SparseWngrad", outputs=(2, 2), updates={0: 0}, grad="")
def _sparse_wngrad(
    param: Tensor, bound: Tensor, indices: Tensor, grad: Tensor, lr: Tensor, *, epsilon: float = 1e-5
) -> list[Tensor]:
    _, bound, _, step = _wngrad(grad, bound, grad, lr, epsilon=epsilon)
    indices = checked_indices(indices, len(param)).flatten()
    return [param.index_add_(0, indices, step.reshape(len(indices), *param.shape[1:])), bound]


def _storm_step(param: Tensor, moment: Tensor, grad: Tensor, rate: float, momentum: float) -> list[Tensor]:
    moment = grad + (1 - momentum * rate * rate) * (moment - grad)
    return [param.add(moment, alpha=rate), moment]


@define("Storm", outputs=(3, 3), grad="")
def _storm(
    param: Tensor, moment: Tensor, total: Tensor, grad: Tensor, lr: Tensor, *, momentum: float = 10.0, beta: float = 0.1
) -> list[Tensor]:
    """The rate falls with the cube root of ``beta`` plus the ``total`` of all squared gradients."""
    moment, grad = alike(param, moment, grad)
    total = total + grad.square().sum()
    return [*_storm_step(param, moment, grad, lr.item() * (beta + total.item()) ** (-1 / 3), momentum), total]


@define("SparseStorm", inputs=(6, 6), outputs=(3, 3), updates={0: 0, 1: 1}, grad="")
def _sparse_storm(*inputs: Tensor, momentum: float = 10.0, beta: float = 0.1) -> list[Tensor]:
    param, moment, total, grad, indices, lr = inputs
    total = total + grad.square().sum()
    rate = lr.item() * (beta + total.item()) ** (-1 / 3)
    return [*by_rows(lambda w, m, g: _storm_step(w, m, g, rate, momentum), [param, moment], indices, grad)[:2], total]


def _ftrl_sums(param: Tensor, sums: Tensor, grad: Tensor, alpha: float) -> tuple[Tensor, Tensor]:
    """Advance the sums of squares and of adjusted gradients, which alternate in ``sums``."""
    (grad,) = alike(param, grad)
    squares, linear = sums.reshape(*param.shape, 2).unbind(-1)
    total = squares + grad * grad
    return total, linear + grad - (total.sqrt() - squares.sqrt()) / alpha * param


def _define_ftrl(name: str, grouped: bool) -> None:
    @define(name, outputs=(2, 2), grad="")
    def rule(
        param: Tensor,
        sums: Tensor,
        grad: Tensor,
        rate: Tensor | None = None,
        *,
        alpha: float = 0.005,
        beta: float = 1.0,
        lambda1: float = 0.001,
        lambda2: float = 0.001,
    ) -> list[Tensor]:
        """Follow the regularized leader. In the grouped form, each column is zero or not as a whole."""
        alpha = alpha if rate is None else rate.item()
        squares, linear = _ftrl_sums(param, sums, grad, alpha)
        size, limit = (
            (linear.square().sum(0).sqrt(), lambda1 * sqrt(len(param))) if grouped else (linear.abs(), lambda1)
        )
        shrunk = linear * (limit / size - 1) / ((beta + squares.sqrt()) / alpha + lambda2)
        return [torch.where(size > limit, shrunk, 0), torch.stack([squares, linear], -1).reshape(sums.shape)]

    if not grouped:

        @define(f"Sparse{name}", inputs=(4, 5), outputs=(2, 2), updates={0: 0, 1: 1}, arguments_of=rule, grad="")
        def sparse(
            param: Tensor, sums: Tensor, at: Tensor, grad: Tensor, *rate: Tensor, **attrs: float
        ) -> list[Tensor]:
            by_rows(
                lambda w, n, g: rule(w, n, g, rate[0] if rate else None, **attrs),
                [param, sums.view(len(param), -1)],
                at,
                grad,
            )
            return [param, sums]


_define_ftrl("Ftrl", grouped=False)
_define_ftrl("GFtrl", grouped=True)


def _tuned(low: float, high: float, distance: float, variance: float) -> tuple[float, float]:
    """Choose YellowFin's momentum and rate, from the range of curvatures, the distance left and the noise."""
    ratio, p = sqrt(high / low), (distance * low) ** 2 / (2 * variance) if variance > 0 else torch.inf
    w = -(((sqrt(p * p + 4 / 27 * p**3) + p) / 2) ** (1 / 3))
    root = w - p / (3 * w) + 1 if 0 < p < torch.inf else float(not p)  # of the cubic that the best momentum solves
    momentum = max(root, (ratio - 1) / (ratio + 1)) ** 2
    return momentum, (1 - sqrt(momentum)) ** 2 / low


@define("YellowFin", inputs=(10, 10), outputs=(8, 8), grad="")
def _yellow_fin(
    *inputs: Tensor,
    beta: float = 0.999,
    curv_win_width: int = 20,
    epsilon: float = 1e-6,
    nesterov: bool = False,
    zero_debias: bool = True,
) -> list[Tensor]:
    """Subtract a step with momentum, and then tune the rate and the momentum from running means with weight ``beta``.

    The inputs are the parameter, its moment, the rate, the momentum, the recent curvatures, the means of the gradient
    and of its square, five means of numbers, the gradient and the iteration.
    """
    param, moment, lr, mu, window, mean, square, memory, grad, iteration = inputs
    t, moved = int(iteration), mu * moment + lr * grad
    param = param - ((1 + mu) * moved - mu * moment if nesterov else moved)
    unbias, size = 1 / (1 - beta**t) if zero_debias else 1.0, max(float(grad.square().sum()), epsilon)
    mean, square, window = mean.lerp(grad, 1 - beta), square.lerp(grad * grad, 1 - beta), window.clone()
    window[(t - 1) % curv_win_width] = log(size)
    means = memory[:4].lerp(memory.new_tensor([sqrt(size), size, *map(float, window[:t].aminmax())]), 1 - beta)
    memory = torch.cat([means, memory[4:].lerp(means[:1] / means[1], 1 - beta)])
    if t > 1:
        low, high = (memory[2:4] * unbias).exp().clamp(min=epsilon).tolist()
        variance = float(memory[1] * unbias - (mean * unbias).square().sum())
        best = _tuned(low, high, float(memory[4]) * unbias, variance)
        mu, lr = (beta * old + (1 - beta) * new for old, new in zip((mu, lr), best))
    return [param, moved, lr, mu, window, mean, square, memory]


@define("RowWiseCounter", outputs=(2, 2), updates={0: 0, 1: 1}, grad="")
def _count_rows(
    last: Tensor, counts: Tensor, indices: Tensor, iteration: Tensor, *, counter_halflife: int = -1
) -> list[Tensor]:
    """Count each row's updates, halving the count every ``counter_halflife`` iterations, and note its last one."""

    def rule(last: Tensor, counts: Tensor, _: Tensor) -> list[Tensor]:
        waited = (int(iteration) - last).clamp(min=0)
        return [last + waited, 1 + 0.5 ** (waited.double() / counter_halflife) * counts]

    return by_rows(rule, [last, counts], indices, None)[:2] if counter_halflife > 0 else [last, counts]
