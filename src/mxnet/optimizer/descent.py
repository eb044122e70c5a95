"""Gradient descent and its variants, which scale all of a weight's elements alike."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from mixtape.core import storage
from mixtape.core.array import Array, wrap
from mixtape.kernels.norms import norms
from mixtape.kernels.updates import each, rules
from mixtape.kernels.updates.step import Rule, Step
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer.builtin import Builtin, arguments, zeros_like
from mxnet.optimizer.optimizer import Index


class _WithMomentum(Builtin):
    momentum: float

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make the velocity, if there is any momentum."""
        return zeros_like(weight) if self.momentum else None

    def _update_rule(self, time: int, step: Step) -> None:
        rules.sgd(step, self.momentum)


class _MasterLast(_WithMomentum):
    _calls_update_impl = True

    def _in_order(self, pair: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(pair if self._revised else reversed(pair))

    def _is_lazy(self, sparse_weight: bool, has_master: bool) -> bool:
        return self.lazy_update and not has_master


@arguments(
    {"momentum": 0.0, "lazy_update": True},
    {"learning_rate": 0.1, "momentum": 0.0, "lazy_update": False, "multi_precision": False},
)
class SGD(_MasterLast):
    """Stochastic gradient descent: ``velocity = momentum * velocity - lr * (grad + wd * weight)`` is added each step.

    With ``lazy_update``, a ``row_sparse`` gradient changes only its own rows of the weight and of the velocity,
    unless the weight follows a float32 copy.

    Example:
        >>> sgd, weight = mx.optimizer.SGD(learning_rate=0.25), mx.nd.array([1])
        >>> sgd.update(0, weight, mx.nd.array([2]), sgd.create_state(0, weight))
        >>> weight.asnumpy().tolist()
        [0.5]
    """


@Builtin.register
class ccSGD(SGD):
    """An old name for ``SGD``."""


@arguments({"momentum": 0.0}, {"learning_rate": 0.1, "momentum": 0.9, "multi_precision": False})
class NAG(_MasterLast):
    """Gradient descent with Nesterov's momentum. Without any, a ``row_sparse`` gradient changes only its own rows."""

    def _is_lazy(self, sparse_weight: bool, has_master: bool) -> bool:
        return not (self.momentum or has_master)

    def _rule_for(self, time: int, sparse_weight: bool) -> Rule:
        # MXNet 1.9 updates a copy of a sparse weight, so its velocity sees the old one, as in 2.0.
        return partial(rules.nag, momentum=self.momentum, revised=self._revised or sparse_weight)


@arguments({"learning_rate": 0.01, "momentum": 0.9, "wd_lh": 0.0})
class Signum(_WithMomentum):
    """Steps by the sign of the averaged gradient (Bernstein et al., 2018). ``wd_lh`` is a decay outside the average."""

    wd_lh: float
    _calls_update_impl = True

    def _update_rule(self, time: int, step: Step) -> None:
        rules.signum(step, self.momentum, self.wd_lh)


@arguments({}, {"learning_rate": 0.1})
class SGLD(Builtin):
    """Stochastic gradient Langevin dynamics, which samples the weights' posterior (Welling and Teh, 2011)."""

    def _may_draw(self) -> bool:
        return True

    def _update_rule(self, time: int, step: Step) -> None:
        rules.sgld(step)


@arguments({"momentum": 0.0, "lamda": 0.04}, {"learning_rate": 0.1, "momentum": 0.0, "lamda": 0.04})
class DCASGD(_WithMomentum):
    """Gradient descent that compensates for delayed gradients, as strongly as ``lamda`` (Zheng et al., 2017)."""

    lamda: float

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make the velocity, if there is any momentum, and a copy of the weight."""
        return super().create_state(index, weight), wrap(weight._tensor.to_dense().clone(), weight._ctx, False)

    def _update_rule(self, time: int, step: Step) -> None:
        rules.dcasgd(step, self.momentum, self.lamda, self._revised)


@arguments(
    {"momentum": 0.0, "lazy_update": True, "eta": 0.001, "epsilon": 0, "momentum_correction": True},
    {
        "learning_rate": 0.1,
        "momentum": 0.0,
        "eta": 0.001,
        "epsilon": 1e-8,
        "lazy_update": False,
        "momentum_correction": False,
    },
    eps="epsilon",
)
class LARS(_MasterLast):
    """SGD whose rate is scaled by ``eta * |weight| / (|grad| + wd * |weight| + epsilon)`` (You et al., 2017).

    Weights that ``param_idx2name`` calls a bias, gamma or beta keep the plain rate. With ``momentum_correction``, the
    velocity follows changes of the learning rate.
    """

    eta: float
    epsilon: float
    momentum_correction = False
    cur_lr: float | None = None
    last_lr: float | None = None
    _decayed_suffixes = ("_weight",)
    _only_in_1_9 = ("momentum_correction",)

    def _rates_of_weights(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray]
    ) -> Sequence[float]:
        lr = self.learning_rate
        self.last_lr, self.cur_lr = lr if self.cur_lr is None else self.cur_lr, lr
        plain = super()._rates_of_weights(indices, weights, grads)
        weight_norms, grad_norms = (norms([x._tensor for x in arrays]).cpu() for arrays in (weights, grads))
        lrs, wds = torch.tensor([plain, self._decays_of_weights(indices)], dtype=torch.float64)
        scaled = rules.lars_rates(lrs, weight_norms, grad_norms, wds, self.eta, self.epsilon, self.rescale_grad)
        exempt = [self.idx2name.get(index, str(index)).endswith(("gamma", "beta", "bias")) for index in indices]
        return [rates[keeps] for *rates, keeps in zip(scaled.tolist(), plain, exempt)]

    def _update_rule(self, time: int, step: Step) -> None:
        change = self.cur_lr / self.last_lr if self.momentum_correction and self.last_lr and self.cur_lr else 1
        rules.sgd(step, self.momentum * change)


@arguments(
    {
        "momentum": 0.0,
        "multi_precision": False,
        "warmup_strategy": "linear",
        "warmup_epochs": 5,
        "batch_scale": 1,
        "updates_per_epoch": 32,
        "begin_epoch": 0,
        "num_epochs": 60,
    }
)
class LBSGD(_WithMomentum):
    """SGD for large batches: one step for the mean of ``batch_scale`` gradients.

    Over ``warmup_epochs`` the rate grows to ``batch_scale`` times its size, by a ``linear``, ``power2`` or ``sqrt``
    ``warmup_strategy``. With ``lars``, the sizes of the weight and its gradient scale it instead.
    ``row_sparse`` gradients change only their own rows.
    """

    warmup_strategy: str
    warmup_epochs: int
    batch_scale: int
    updates_per_epoch: int
    begin_epoch: int
    lazy_update = True
    _POWERS = {"linear": 1, "power2": 2, "sqrt": 0.5}

    def _finish_construction(self) -> None:
        self.init_updates = self.begin_epoch * self.updates_per_epoch
        self.cumgrads: dict[Index, dict[str, Any]] = {}

    def _update_all(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any, masters: bool
    ) -> None:
        for index, weight, grad, state in zip(indices, weights, grads, states):
            tally = self.cumgrads.setdefault(index, {"cum_grad": 0, "num_cums": self.init_updates})
            held, new = tally["cum_grad"], grad._tensor
            summed = storage.add(held._tensor.to(new.device), new) if isinstance(held, Array) else new.clone()
            total: NDArray = wrap(summed, grad._ctx, False)
            tally["num_cums"] += 1
            if tally["num_cums"] % self.batch_scale:
                tally["cum_grad"] = total
                self._update_count(index)
            else:
                tally["cum_grad"] = 0
                super()._update_all([index], [weight], [total / self.batch_scale], [state], masters)

    def _rates_of_weights(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray]
    ) -> Sequence[float]:
        (index,), warmup = indices, self.warmup_epochs * self.updates_per_epoch
        count, power = self.cumgrads[index]["num_cums"], self._POWERS.get(self.warmup_strategy)
        if self.warmup_strategy == "lars":
            weight, grad = norms([weights[0]._tensor, grads[0]._tensor]).cpu().double().square().tolist()
            growth = min(max(math.sqrt(weight / (grad + self._get_wd(index) * weight + 1e-18)), 0.01), 100)
        elif count >= warmup:
            growth = self.batch_scale
        else:
            growth = 1 + (self.batch_scale - 1) * (count / warmup) ** power if power else 1
        return [self._get_lr(index) * growth]


@arguments({})
class Test(Builtin):
    """For checking plumbing. In MXNet 1.9 it adds the rescaled gradient to the weight; in 2.0 it is plain descent."""

    __test__ = False  # for pytest
    _state_count = 1

    def _update_rule(self, time: int, step: Step) -> None:
        lr, wd = (step.lr, step.wd) if self._revised else (-1, 0)
        rules.sgd(Step(step.weights, step.grads, (), lr, wd, step.rescale))
        if not self._revised:
            each.copy_(step.states[0], step.weights)
