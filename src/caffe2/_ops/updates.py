"""The common update rules.

Unlike the engine's rules, most of these add the step, so that the learning rate is given as a negative number.
"""

import sys
from functools import partial
from math import sqrt
from typing import Literal

import torch
from torch import Tensor
from torch.autograd.graph import increment_version

from caffe2._ops.operands import alike, as_rows, number
from caffe2._ops.registry import define
from caffe2._ops.rows import as_floats, by_rows, define_sparse
from caffe2._ops.segments import row_products, spread
from mixtape.compile.backends import native
from mixtape.compile.backends.native.updates import fused_update
from mixtape.core.gradient import is_transformed
from mixtape.kernels.norms import norm
from mixtape.kernels.updates import each
from mixtape.kernels.updates.step import Step
from mixtape.ops.unlisted import gather

_LARGE_WEIGHT = 2**18  # elements


@define("MomentumSGD", outputs=(2, 2))
def _momentum(
    grad: Tensor, moment: Tensor, lr: Tensor, *, momentum: float = 0.0, nesterov: bool = False
) -> list[Tensor]:
    (moment,) = alike(grad, moment)
    moved = (moment * momentum).addcmul_(grad, lr.reshape(()))
    return [moved.lerp(moment, -momentum) if nesterov else moved, moved]


def _momentum_rule(momentum: float, nesterov: bool, step: Step) -> None:
    (moments,) = step.states
    each.mul_(step.grads, step.lr)
    each.mul_(moments, momentum)
    each.add_(moments, step.grads)
    if nesterov:
        each.add_(step.grads, moments, alpha=momentum)
    else:
        each.copy_(step.grads, moments)
    each.sub_(step.weights, step.grads)


def _updated_in_one_pass(
    grad: Tensor, moment: Tensor, lr: Tensor, param: Tensor, momentum: float, nesterov: bool
) -> bool:
    """Update a large weight in native code. The net around it may never be compiled, if its images vary in size."""
    tensors = [param, grad, moment]
    if param.numel() < _LARGE_WEIGHT or not all(
        x.is_cpu and x.is_contiguous() and not x.requires_grad for x in tensors
    ):
        return False
    if is_transformed() or not native.is_on():
        return False
    step = Step([param], [grad], [[moment]], float(lr), 0)
    increment_version(tensors)
    return fused_update(sys.maxsize, partial(_momentum_rule, momentum, nesterov), step)


@define("MomentumSGDUpdate", outputs=(3, 3), overwrites={0: 0, 1: 1, 3: 2})
def _momentum_update(
    grad: Tensor,
    moment: Tensor,
    lr: Tensor,
    param: Tensor,
    *,
    momentum: float = 0.0,
    nesterov: bool = False,
    in_place: bool = False,
) -> list[Tensor]:
    grad, moment = alike(param, grad, moment)
    if in_place and len({id(grad), id(moment), id(param)}) == 3 and grad.dtype == moment.dtype == param.dtype:
        if _updated_in_one_pass(grad, moment, lr, param, momentum, nesterov):
            return [grad, moment, param]
        moment.mul_(momentum).add_(grad.mul_(lr.reshape(())))
        step = grad.add_(moment, alpha=momentum) if nesterov else grad.copy_(moment)
        return [step, moment, param.sub_(step)]
    step, moment = _momentum(grad, moment, lr, momentum=momentum, nesterov=nesterov)
    return [step, moment, param - step]


@define("FP16MomentumSGDUpdate", "FP32MomentumSGDUpdate", outputs=(3, 3), grad="")
def _momentum_with_decay(
    grad: Tensor,
    moment: Tensor,
    lr: Tensor,
    param: Tensor,
    *,
    momentum: float = 0.0,
    nesterov: bool = False,
    weight_decay: float = 0.0,
    fp32_update: bool = False,
) -> list[Tensor]:
    """MomentumSGDUpdate with ``weight_decay``. It computes in float32, with or without ``fp32_update``."""
    decayed = grad.float().add(param, alpha=weight_decay)
    results = _momentum_update(decayed, moment.float(), lr, param.float(), momentum=momentum, nesterov=nesterov)
    return [result.to(like.dtype) for result, like in zip(results, (grad, moment, param))]


@define("SparseMomentumSGDUpdate", inputs=(5, 5), outputs=(3, 3), updates={1: 1, 3: 2}, arguments_of=_momentum)
def _sparse_momentum(
    grad: Tensor, moment: Tensor, lr: Tensor, param: Tensor, at: Tensor, **attrs: bool
) -> list[Tensor]:
    def rule(param: Tensor, moment: Tensor, grad: Tensor) -> list[Tensor]:
        return _momentum_update(grad, moment, lr, param, **attrs)[::-1]

    return by_rows(rule, [param, moment], at, grad)[::-1]


@define("Adagrad", outputs=(2, 4), arithmetic=True)
def _adagrad(
    param: Tensor,
    moment: Tensor,
    grad: Tensor,
    lr: Tensor,
    *,
    epsilon: float = 1e-5,
    decay: float = 1.0,
    weight_decay: float = 0.0,
    outputs: int = 2,
) -> list[Tensor]:
    moment, grad = alike(param, moment, grad)
    grad = grad.add(param, alpha=weight_decay) if weight_decay else grad
    moment = torch.addcmul(as_floats(moment, grad) if decay == 1 else moment * decay, grad, grad)
    rate = lr.reshape(()) / moment.sqrt().add_(epsilon)
    return [torch.addcmul(param, rate, grad), moment, rate, *([rate * grad] if outputs == 4 else [])]


@define("SparseAdagrad", outputs=(2, 2), updates={0: 0, 1: 1}, grad="")
def _sparse_adagrad(
    param: Tensor,
    moment: Tensor,
    indices: Tensor,
    grad: Tensor,
    lr: Tensor,
    *,
    epsilon: float = 1e-5,
    decay: float = 1.0,
    weight_decay: float = 0.0,
) -> list[Tensor]:
    states = [param, as_floats(moment, grad)]
    settings = {"epsilon": epsilon, "decay": decay, "weight_decay": weight_decay}
    return by_rows(lambda w, h, g: _adagrad(w, h, g, lr, **settings)[:2], states, indices, grad)[:2]  # type: ignore[arg-type]


def _row_wise_adagrad(
    param: Tensor, moment: Tensor, grad: Tensor, lr: Tensor, *, epsilon: float = 1e-5, weight_decay: float = 0.0
) -> list[Tensor]:
    grad = grad.add(param, alpha=weight_decay) if weight_decay else grad
    moment = moment + grad.square().reshape(len(grad), -1).mean(1).reshape(moment.shape)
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
    enableRAdam: bool = False,
) -> list[Tensor]:
    mean, square, grad = alike(param, mean, square, grad)
    t, mean, square = number(iteration) + 1, as_floats(mean, grad), as_floats(square, grad)
    mean, square = mean.lerp(grad, 1 - beta1), (square * beta2).addcmul_(grad, grad, value=1 - beta2)
    if enableRAdam:
        direction = _rectified(mean / (1 - beta1**t), square, int(t), beta2, epsilon)
    else:
        direction = mean.div(square.sqrt().add_(epsilon)).mul_((1 - beta2**t) ** 0.5 / (1 - beta1**t))
    return [param.addcmul(direction, lr.reshape(())), mean, square, direction]


def _rectified(mean: Tensor, square: Tensor, t: int, beta2: float, epsilon: float) -> Tensor:
    """RAdam trusts the mean of squares by how many steps it is worth, and below five not at all."""
    most = 2 / (1 - beta2) - 1
    if (worth := most - 2 * t * beta2**t / (1 - beta2**t)) < 5:
        return mean
    trust = sqrt((worth - 4) * (worth - 2) * most / ((most - 4) * (most - 2) * worth))
    return mean * (trust * sqrt(1 - beta2**t)) / (square.sqrt() + epsilon)


def _row_wise_adam(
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
) -> list[Tensor]:
    t, mean = int(iteration) + 1, mean.lerp(grad, 1 - beta1)
    square = square.lerp(grad.square().reshape(len(grad), -1).mean(1), 1 - beta2)
    direction = mean * as_rows(sqrt(1 - beta2**t) / (1 - beta1**t) / (square.sqrt() + epsilon), mean)
    return [param.add(direction, alpha=lr.item()), mean, square, direction]


define_sparse("RowWiseSparseAdagrad", _row_wise_adagrad, states=2, settings=1, most_outputs=2)
define_sparse("SparseAdam", _adam, states=3, settings=2, most_outputs=4)
define_sparse("RowWiseSparseAdam", _row_wise_adam, states=3, settings=2, most_outputs=4)


def _define_fused(prefix: str, kind: str) -> None:
    name, weighted = f"{prefix}SparseAdagradFusedWithSparseLengths{kind}Gradient", kind == "WeightedSum"
    rule, counts = (
        _row_wise_adagrad if prefix else _adagrad,
        {"inputs": (6 + weighted,) * 2, "outputs": (2 + weighted,) * 2},
    )

    @define(name, f"{name}Approx", updates={0: 0, 1: 1}, grad="", **counts)  # type: ignore[arg-type]
    def kernel(
        param: Tensor,
        moment: Tensor,
        *rest: Tensor,
        epsilon: float = 1e-5,
        weight_decay: float = 0.0,
        decay: Literal[1] = 1,
        round_option: int = 0,  # which is for float16 on a GPU
    ) -> list[Tensor]:
        """Update a table from the gradient of its bags. The inputs end in indices, that, the rate and lengths."""
        *weights, indices, dy, lr, lengths = rest
        rows = spread(dy, lengths, indices, mean=kind == "Mean")
        further = [row_products(rows, gather(param, indices)) for _ in weights]
        rows, settings = (
            rows * as_rows(weights[0], rows) if weighted else rows,
            {"epsilon": epsilon, "weight_decay": weight_decay},
        )
        return by_rows(lambda w, h, g: rule(w, h, g, lr, **settings)[:2], [param, moment], indices, rows)[:2] + further


for _kind in ("Sum", "Mean", "WeightedSum"):
    _define_fused("", _kind)
    _define_fused("RowWise", _kind)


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
    square, moment = alike(grad, square, moment)
    square = square.lerp(grad.square(), 1 - decay)
    moment = (moment * momentum).addcmul_(grad / (square + epsilon).sqrt_(), lr.reshape(()))
    return [moment, square, moment]


@define("Lars", grad="")
def _lars(
    param: Tensor, grad: Tensor, wd: Tensor, trust: Tensor, lr_max: Tensor, *, offset: float = 0.5, lr_min: float = 0.02
) -> Tensor:
    size = norm(param)
    return torch.where(size > 0, trust / (norm(grad) / size + wd + offset), 1).minimum(lr_max).clamp(min=lr_min)
