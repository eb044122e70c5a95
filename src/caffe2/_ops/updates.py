"""Learning rates and update rules.

Unlike the engine's rules, most of these add the step, so that the learning rate is given as a negative number.
"""

from collections.abc import Callable, Iterator, Sequence
from math import cos, floor, log, pi, sqrt
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.operands import as_rows, check_same_shape
from caffe2._ops.registry import define
from mixtape.core.registry import AnyKernel
from mixtape.kernels.norms import norm
from mixtape.ops.unlisted import checked_indices

Policy = Literal["fixed", "step", "exp", "inv", "poly", "gate", "hill", "alter", "cosine", "cyclical"]
Warmup = Literal["linearWarmup", "constantWarmup"]
_NEEDS = {"step": "stepsize gamma", "exp": "gamma", "inv": "gamma power", "poly": "max_iter power", "cosine": "period"}
_NEEDS |= {"hill": "num_iter gamma power", "alter": "active_period inactive_period", "cyclical": "stepsize"}


@define("LearningRate", grad="")
def _learning_rate(
    iteration: Tensor,
    *,
    base_lr: float,
    policy: Policy | Warmup,
    stepsize: int = 0,
    gamma: float = 0.0,
    power: float = 0.0,
    max_iter: int = 0,
    num_iter: int = 0,
    start_multiplier: float = 0.0,
    end_multiplier: float = 0.0,
    multiplier: float = 0.5,
    multiplier_1: float = 1.0,
    multiplier_2: float = 1.0,
    active_first: bool = True,
    active_period: int = 0,
    inactive_period: int = 0,
    min_lr: float = 0.1,
    max_lr: float | None = None,
    period: int = 50,
    t_mult: float = 1.0,
    lr_shrink: float = 0.99,
    decay: float = 1.0,
    device: torch.device,
) -> Tensor:
    for name in _NEEDS.get(policy, "").split():
        if locals()[name] <= 0:
            raise ValueError(f"policy {policy!r} needs a positive {name}")
    t, factor = int(iteration), 1.0
    match policy:
        case "step":
            factor = gamma ** (t // stepsize)
        case "exp":
            factor = gamma**t
        case "inv":
            factor = (1 + gamma * t) ** -power
        case "poly":
            factor = max(1 - t / max_iter, 0) ** power
        case "linearWarmup" | "hill" if t < num_iter:
            factor = start_multiplier + (1 - start_multiplier) * t / num_iter
        case "hill":
            factor = max(end_multiplier, (1 + gamma * (t - num_iter)) ** -power)
        case "constantWarmup" if t < num_iter:
            factor = multiplier
        case "gate":
            factor = multiplier_1 if t < num_iter else multiplier_2
        case "alter":
            first_period = active_period if active_first else inactive_period
            factor = float((t % (active_period + inactive_period) < first_period) == active_first)
        case "cosine":  # with restarts: each period is t_mult times the last
            done = t // period if t_mult == 1 else floor(log(1 - t / period * (1 - t_mult), t_mult))
            start = period * (done if t_mult == 1 else (1 - t_mult**done) / (1 - t_mult))
            height = (1 + cos(pi * (t - start) / (period * t_mult**done))) / 2
            factor = lr_shrink**done * (min_lr + ((0.5 if max_lr is None else max_lr) - min_lr) * height)
        case "cyclical":
            height = 1 - abs(t % (2 * stepsize) / stepsize - 1)
            peak = abs((0.005 if max_lr is None else max_lr) / base_lr)
            factor = 1 + (peak - 1) * height * decay ** (t // (2 * stepsize))
    return torch.full((), base_lr * factor, device=device)


def _as_floats(state: Tensor, like: Tensor) -> Tensor:
    """Programs feed ``np.full(shape, 0)`` for a sum, and Caffe2 takes it for floats."""
    return state if state.is_floating_point() else state.to(like.dtype)


def _rounds(indices: Tensor) -> Iterator[Tensor]:
    """Split positions into groups without a repeated index, so that repeats take effect one after another."""
    values, order = indices.sort(stable=True)
    repeats = torch.arange(len(values), device=values.device) - torch.searchsorted(values, values)
    yield from order[repeats.argsort(stable=True)].split(repeats.bincount().tolist()) if len(values) else ()


def _by_rows(
    rule: Callable[..., Sequence[Tensor]], states: Sequence[Tensor], indices: Tensor, grad: Tensor
) -> list[Tensor]:
    """Update rows in place by ``rule(*states, grad)``. A result beyond the states replaces the gradient's rows."""
    indices = checked_indices(indices, len(states[0])).reshape(-1)
    rows = grad.reshape(len(indices), *states[0].shape[1:]).clone()
    for positions in _rounds(indices):
        chosen = indices[positions]
        results = rule(*[state[chosen] for state in states], rows[positions])
        for target, where, result in zip([*states, rows], [*[chosen] * len(states), positions], results):
            target[where] = result
    return [*states, rows.reshape(grad.shape)]


@define("MomentumSGD", outputs=(2, 2))
def _momentum(
    grad: Tensor, moment: Tensor, lr: Tensor, *, momentum: float = 0.0, nesterov: bool = False
) -> list[Tensor]:
    check_same_shape(grad, moment)
    moved = (moment * momentum).add_(grad, alpha=lr.item())
    return [moved.lerp(moment, -momentum) if nesterov else moved, moved]


@define("MomentumSGDUpdate", outputs=(3, 3))
def _momentum_update(
    grad: Tensor, moment: Tensor, lr: Tensor, param: Tensor, *, momentum: float = 0.0, nesterov: bool = False
) -> list[Tensor]:
    check_same_shape(grad, param)
    step, moment = _momentum(grad, moment, lr, momentum=momentum, nesterov=nesterov)
    return [step, moment, param - step]


@define("SparseMomentumSGDUpdate", inputs=(5, 5), outputs=(3, 3), updates={1: 1, 3: 2}, arguments_of=_momentum)
def _sparse_momentum(
    grad: Tensor, moment: Tensor, lr: Tensor, param: Tensor, at: Tensor, **attrs: bool
) -> list[Tensor]:
    def rule(param: Tensor, moment: Tensor, grad: Tensor) -> list[Tensor]:
        return _momentum_update(grad, moment, lr, param, **attrs)[::-1]

    return _by_rows(rule, [param, moment], at, grad)[::-1]


def _define_sparse(name: str, rule: AnyKernel, states: int, settings: int, most_outputs: int) -> None:
    """The inputs are the states, the indices, the gradient's rows, and settings such as the learning rate."""
    count, updates = states + 2 + settings, {state: state for state in range(states)}

    @define(name, inputs=(count, count), outputs=(states, most_outputs), updates=updates, arguments_of=rule)
    def kernel(*inputs: Tensor, **attrs: object) -> list[Tensor]:
        indices, grad, *rest = inputs[states:]
        held = [_as_floats(state, grad) for state in inputs[:states]]
        return _by_rows(lambda *rows: rule(*rows, *rest, **attrs)[:most_outputs], held, indices, grad)


@define("Adagrad", outputs=(2, 4))
def _adagrad(
    param: Tensor,
    moment: Tensor,
    grad: Tensor,
    lr: Tensor,
    *,
    epsilon: float = 1e-5,
    decay: float = 1.0,
    weight_decay: float = 0.0,
) -> list[Tensor]:
    check_same_shape(param, moment, grad)
    grad = grad.add(param, alpha=weight_decay) if weight_decay else grad
    moment = (_as_floats(moment, grad) * decay).addcmul_(grad, grad)
    rate = lr.item() / moment.sqrt().add_(epsilon)
    step = rate * grad
    return [param + step, moment, rate, step]


def _row_wise_adagrad(
    param: Tensor, moment: Tensor, grad: Tensor, lr: Tensor, *, epsilon: float = 1e-5, weight_decay: float = 0.0
) -> list[Tensor]:
    grad = grad.add(param, alpha=weight_decay)
    moment = moment + grad.square().reshape(len(grad), -1).mean(1)
    return [param + grad * as_rows(lr.item() / (moment.sqrt() + epsilon), grad), moment]


@define("Adam", outputs=(3, 4))
def _adam(
    param: Tensor,
    mean: Tensor,
    square: Tensor,
    grad: Tensor,
    lr: Tensor,
    iteration: Tensor,
    *,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-5,
    enableRAdam: Literal[0] = 0,
) -> list[Tensor]:
    check_same_shape(param, mean, square, grad)
    t, mean, square = int(iteration) + 1, _as_floats(mean, grad), _as_floats(square, grad)
    mean, square = mean.lerp(grad, 1 - beta1), (square * beta2).addcmul_(grad, grad, value=1 - beta2)
    direction = mean.div(square.sqrt().add_(epsilon)).mul_(sqrt(1 - beta2**t) / (1 - beta1**t))
    return [param.add(direction, alpha=lr.item()), mean, square, direction]


_define_sparse("SparseAdagrad", _adagrad, states=2, settings=1, most_outputs=2)
_define_sparse("RowWiseSparseAdagrad", _row_wise_adagrad, states=2, settings=1, most_outputs=2)
_define_sparse("SparseAdam", _adam, states=3, settings=2, most_outputs=4)


@define("RmsProp", outputs=(3, 3))
def _rms_prop(
    grad: Tensor,
    square: Tensor,
    moment: Tensor,
    lr: Tensor,
    *,
    decay: float = 0.9,
    momentum: float = 0.0,
    epsilon: float = 1e-5,
) -> list[Tensor]:
    check_same_shape(grad, square, moment)
    square = square.lerp(grad.square(), 1 - decay)
    moment = (moment * momentum).addcdiv_(grad, (square + epsilon).sqrt_(), value=lr.item())
    return [moment, square, moment]


@define("Lars", grad="")
def _lars(
    param: Tensor, grad: Tensor, wd: Tensor, trust: Tensor, lr_max: Tensor, *, offset: float = 0.5, lr_min: float = 0.02
) -> Tensor:
    size = norm(param)
    return torch.where(size > 0, trust / (norm(grad) / size + wd + offset), 1).minimum(lr_max).clamp(min=lr_min)
