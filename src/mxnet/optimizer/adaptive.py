"""Optimizers that give each element its own rate, from the history of its gradient."""

import math
from collections.abc import Sequence
from typing import Any

from mixtape.core.errors import ArgumentError
from mixtape.kernels.updates import rules
from mixtape.kernels.updates.step import Step
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer.builtin import Builtin, arguments, optional, zeros_like
from mxnet.optimizer.optimizer import Index

_ADAM = {"learning_rate": 0.001, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}
_LAMB = {**_ADAM, "epsilon": 1e-6, "lower_bound": None, "upper_bound": None}


class _TwoMoments(Builtin):
    beta1: float
    beta2: float
    epsilon: float
    correct_bias = True
    _state_count = 2

    def _corrected(self, lr: float, t: int) -> float:
        return lr * math.sqrt(1 - self.beta2**t) / (1 - self.beta1**t) if self.correct_bias else lr


@arguments({**_ADAM, "lazy_update": True}, {**_ADAM, "lazy_update": False})
class Adam(_TwoMoments):
    """Steps by the gradient's running mean over its running root mean square (Kingma and Ba, 2015).

    With ``lazy_update``, a ``row_sparse`` gradient changes only its own rows of the weight and of both averages.
    """

    def _update_rule(self, time: int, step: Step) -> None:
        rules.adam(
            step._replace(lr=self._corrected(step.lr, time)), self.beta1, self.beta2, self.epsilon, self._revised
        )


@arguments({**_ADAM, "epsilon": 1e-6, "correct_bias": True})
class AdamW(_TwoMoments):
    """Adam whose weight decay bypasses the averages (Loshchilov and Hutter, 2019)."""

    def _update_rule(self, time: int, step: Step) -> None:
        rules.adamw(step._replace(lr=1), self.beta1, self.beta2, self.epsilon, self._corrected(step.lr, time))


@arguments({**_ADAM, "epsilon": 1e-6, "correct_bias": True})
class AdaBelief(_TwoMoments):
    """Adam that divides by how much the gradient strays from its mean (Zhuang et al., 2020)."""

    def _update_rule(self, time: int, step: Step) -> None:
        rules.adabelief(step._replace(lr=1), self.beta1, self.beta2, self.epsilon, self._corrected(step.lr, time))


@arguments({**_ADAM, "learning_rate": 0.002, "epsilon": 0}, {**_ADAM, "learning_rate": 0.002})
class Adamax(_TwoMoments):
    """Adam that divides by a decaying maximum of the gradient's size (Kingma and Ba, 2015)."""

    epsilon = 0

    def _update_rule(self, time: int, step: Step) -> None:
        step = step._replace(lr=step.lr / (1 - self.beta1**time))
        rules.adamax(step, self.beta1, self.beta2, self.epsilon, self._revised)


@arguments({**_ADAM, "schedule_decay": 0.004})
class Nadam(_TwoMoments):
    """Adam with Nesterov's momentum, which grows at the pace of ``schedule_decay`` (Dozat, 2016)."""

    schedule_decay: float
    m_schedule = 1.0

    def _history_of_weights(self, indices: Sequence[Index]) -> list[Any]:
        times = []
        for t in super()._history_of_weights(indices):
            now, later = (self.beta1 * (1 - 0.96 ** (n * self.schedule_decay) / 2) for n in (t, t + 1))
            self.m_schedule *= now  # once for each weight, not for each step, as in MXNet
            times.append((t, ((1 - now) / (1 - self.m_schedule), later / (1 - self.m_schedule * later))))
        return times

    def _update_rule(self, time: tuple[int, Sequence[float]], step: Step) -> None:
        rules.nadam(step, self.beta1, self.beta2, self.epsilon, *time, self._revised)


@arguments({**_LAMB, "bias_correction": True})
class LAMB(_TwoMoments):
    """Adam's direction, at the learning rate times the weight's norm, held within the bounds (You et al., 2020)."""

    lower_bound: float | None
    upper_bound: float | None
    bias_correction: bool
    _calls_update_impl = True
    _last_in_2_0 = ("aggregate_num", "use_fused_step")

    def _update_rule(self, time: int, step: Step) -> None:
        bounds = optional(self.lower_bound), optional(self.upper_bound)
        rules.lamb(step, self.beta1, self.beta2, self.epsilon, time, self.bias_correction, *bounds)


@arguments(_LAMB)
class LANS(_TwoMoments):
    """LAMB with normalized gradients and Nesterov's momentum (Zheng et al., 2020)."""

    lower_bound: float | None
    upper_bound: float | None
    _last_in_2_0 = ("aggregate_num", "use_fused_step")

    def _update_rule(self, time: int, step: Step) -> None:
        bounds = optional(self.lower_bound), optional(self.upper_bound)
        rules.lans(step, self.beta1, self.beta2, self.epsilon, time, *bounds)


@arguments(
    {"beta1": 0.6, "beta2": 0.999, "epsilon": 1e-8},
    {"learning_rate": 0.0025, "beta1": 0.6, "beta2": 0.999, "epsilon": 1e-8},
)
class FTML(_TwoMoments):
    """Follow the moving leader (Zheng and Kwok, 2017)."""

    _state_count = 3

    def _update_rule(self, time: int, step: Step) -> None:
        if step.lr:
            rules.ftml(step, self.beta1, self.beta2, self.epsilon, time, self._revised)


@arguments({"lamda1": 0.01, "learning_rate": 0.1, "beta": 1}, {"learning_rate": 0.1, "lamda1": 0.01, "beta": 1.0})
class Ftrl(Builtin):
    """Follow the regularized leader, whose L1 penalty ``lamda1`` gives exact zeros (McMahan et al., 2013).

    If the weight is ``row_sparse`` too, such a gradient changes only its own rows.
    """

    lamda1: float
    beta: float
    _state_count = 2

    def _is_lazy(self, sparse_weight: bool, has_master: bool) -> bool:
        return sparse_weight and self.use_fused_step

    def _update_rule(self, time: int, step: Step) -> None:
        if step.lr:
            rules.ftrl(step, self.lamda1, self.beta)


@arguments({"epsilon": 1e-7}, {"learning_rate": 0.01, "epsilon": 1e-6}, eps="epsilon", float_stable_eps="epsilon")
class AdaGrad(Builtin):
    """Divides by the root of the sum of all squared gradients (Duchi et al., 2011).

    A ``row_sparse`` gradient changes only its own rows.
    """

    epsilon: float
    lazy_update = True
    _state_count = 1

    def _is_lazy(self, sparse_weight: bool, has_master: bool) -> bool:
        return self.lazy_update and self.use_fused_step

    def _update_rule(self, time: int, step: Step) -> None:
        rules.adagrad(step, self.epsilon, self._revised)


@arguments({"epsilon": 1e-5}, {"learning_rate": 0.01, "epsilon": 1e-6}, eps="epsilon", float_stable_eps="epsilon")
class GroupAdaGrad(Builtin):
    """AdaGrad with one sum for each row of a matrix, as suits embeddings. It has no weight decay."""

    epsilon: float
    lazy_update = True
    _states_by_row = True

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make a column of zeros."""
        if weight.ndim != 2:
            raise ValueError(f"GroupAdaGrad updates matrices, but weight {index} has shape {weight.shape}")
        return zeros_like(weight, (len(weight), 1))

    def _update_rule(self, time: int, step: Step) -> None:
        if step.wd:
            raise ArgumentError(f"wd must be 0, not {step.wd}")
        rules.group_adagrad(step, self.epsilon, self._revised)


@arguments({"rho": 0.9, "epsilon": 1e-5}, {"learning_rate": 1.0, "rho": 0.9, "epsilon": 1e-6})
class AdaDelta(Builtin):
    """Scales by recent moves over recent gradients (Zeiler, 2012). MXNet 1.9's rule has no learning rate."""

    rho: float
    epsilon: float
    _state_count = 2

    def _update_rule(self, time: int, step: Step) -> None:
        rules.adadelta(step, self.rho, self.epsilon, self._revised)


@arguments(
    {"learning_rate": 0.001, "rho": 0.9, "momentum": 0.9, "epsilon": 1e-8, "centered": False, "clip_weights": None},
    gamma1="rho",
    gamma2="momentum",
)
class RMSProp(Builtin):
    """Divides by the gradient's running root mean square (Tieleman and Hinton, 2012).

    If ``centered``, by its deviation instead, and only then with ``momentum`` (Graves, 2013). MXNet 1.9 calls ``rho``
    and ``momentum`` ``gamma1`` and ``gamma2``.
    """

    rho: float
    momentum: float
    epsilon: float
    centered: bool
    clip_weights: float | None

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make the mean square and, if ``centered``, the mean and the velocity."""
        states = tuple(zeros_like(weight) for _ in range(3 if self.centered else 1))
        return states[0] if self._revised and not self.centered else states

    def _update_rule(self, time: int, step: Step) -> None:
        rules.rmsprop(step, self.rho, self.momentum, self.epsilon, optional(self.clip_weights), self._revised)
