"""Learning rates as functions of the iteration."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from itertools import accumulate
from math import cos, floor, log, pi
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.registry import Given, define
from mixtape.core.attributes import Shape
from mixtape.core.errors import warn
from mixtape.core.registry import Operator

Plain = Literal["fixed", "step", "exp", "inv", "poly", "gate", "hill", "alter", "slope", "cosine", "cyclical"]
Warmup = Literal["linearWarmup", "constantWarmup", "pieceWarmup", "constantThenLinearWarmup"]
Composite = Literal["composite", "compositeCyclical", "compositeCosine"]
_DIVISORS = {"step": "stepsize", "poly": "max_iter", "cosine": "period", "cyclical": "stepsize"}
# A policy runs without these, but hardly as it was meant to.
_WANTS = {"step": "gamma", "exp": "gamma", "inv": "gamma power", "poly": "power", "hill": "gamma power"}


@cache
def _report_zero(policy: str, name: str) -> None:
    warn(f"the learning rate's policy {policy!r} has a {name} of 0.")


@dataclass
class _Schedule:
    """The factor of the base rate at each iteration. Each policy reads the settings that its case names."""

    _: KW_ONLY
    policy: Plain | Warmup | Composite
    lr_scale: float = 1.0  # of a composite's part
    stepsize: int = 0
    gamma: float = 0.0
    power: float = 0.0
    max_iter: int = 0
    num_iter: int = 0
    start_multiplier: float = 0.0
    end_multiplier: float = 0.0
    multiplier: float = 0.5
    multiplier_1: float | None = None
    multiplier_2: float | None = None
    num_iter_1: int = 0
    num_iter_2: int = 0
    m1: float = 0.5
    n1: int = 0
    m2: float = 0.5
    n2: int = 0
    m3: float = 0.5
    active_first: bool = True
    active_period: int = 0
    inactive_period: int = 0
    min_lr: float = 0.1
    max_lr: float | None = None
    period: int = 50
    t_mult: float = 1.0
    lr_shrink: float = 0.99
    decay: float = 1.0
    start_warmup_multiplier: float = 0.1
    constant_warmup_num_iter: int = 10_000_000
    linear_warmup_num_iter: int = 10_000_000
    cyclical_max_lr: float = 0.05
    cyclical_step_size: int = 1_000_000
    cyclical_decay: float = 1.0
    cosine_min_lr: float = 0.1
    cosine_max_lr: float = 0.5
    cosine_period: int = 50
    cosine_t_mult: float = 1.0
    cosine_lr_shrink: float = 0.99

    def __post_init__(self) -> None:
        if (divisor := _DIVISORS.get(self.policy)) and getattr(self, divisor) <= 0:
            raise ValueError(f"policy {self.policy!r} needs a positive {divisor}")
        if self.policy == "alter" and self.active_period + self.inactive_period <= 0:
            raise ValueError("policy 'alter' needs a positive active_period or inactive_period")
        for name in _WANTS.get(self.policy, "").split():
            if not getattr(self, name):
                _report_zero(self.policy, name)

    def _after_warmup(self, t: int, base_lr: float) -> float:
        if self.policy == "compositeCyclical":
            wave = {"stepsize": self.cyclical_step_size, "max_lr": self.cyclical_max_lr, "decay": self.cyclical_decay}
            return replace(self, policy="cyclical", **wave).factor(t, base_lr)  # type: ignore[arg-type]
        wave = {name: getattr(self, f"cosine_{name}") for name in ("min_lr", "max_lr", "period", "t_mult", "lr_shrink")}
        return replace(self, policy="cosine", **wave).factor(t, base_lr) if "Cosine" in self.policy else 1.0  # type: ignore[arg-type]

    def _cosine(self, t: int) -> float:
        """Fall from ``max_lr`` to ``min_lr`` and restart, each period ``t_mult`` times as long as the last."""
        period, growth = self.period, self.t_mult
        done = t // period if growth == 1 else floor(log(1 - t / period * (1 - growth), growth))
        start = period * (done if growth == 1 else (1 - growth**done) / (1 - growth))
        height = (1 + cos(pi * (t - start) / (period * growth**done))) / 2
        peak = 0.5 if self.max_lr is None else self.max_lr
        return self.lr_shrink**done * (self.min_lr + (peak - self.min_lr) * height)

    def factor(self, t: int, base_lr: float) -> float:
        match self.policy:
            case "step":
                return self.gamma ** (t // self.stepsize)
            case "exp":
                return self.gamma**t
            case "inv":
                return (1 + self.gamma * t) ** -self.power
            case "poly":
                return max(1 - t / self.max_iter, 0) ** self.power
            case "linearWarmup" | "hill" if t < self.num_iter:
                return self.start_multiplier + (1 - self.start_multiplier) * t / self.num_iter
            case "hill":
                return max(self.end_multiplier, (1 + self.gamma * (t - self.num_iter)) ** -self.power)
            case "constantWarmup" if t < self.num_iter:
                return self.multiplier
            case "pieceWarmup":
                return self.m1 if t < self.n1 else self.m2 if t < self.n2 else self.m3
            case "gate":
                factor = self.multiplier_1 if t < self.num_iter else self.multiplier_2
                return 1.0 if factor is None else factor
            case "slope":
                done = min(max((t - self.num_iter_1) / max(self.num_iter_2 - self.num_iter_1, 1), 0), 1)
                return (self.multiplier_1 or 0.0) * (1 - done) + (self.multiplier_2 or 0.0) * done
            case "alter":
                first_period = self.active_period if self.active_first else self.inactive_period
                return float((t % (self.active_period + self.inactive_period) < first_period) == self.active_first)
            case "cosine":
                return self._cosine(t)
            case "cyclical":
                height = 1 - abs(t % (2 * self.stepsize) / self.stepsize - 1)
                peak = abs((0.005 if self.max_lr is None else self.max_lr) / base_lr)
                return 1 + (peak - 1) * height * self.decay ** (t // (2 * self.stepsize))
            case "constantThenLinearWarmup" | "compositeCyclical" | "compositeCosine":
                t, start = t - self.constant_warmup_num_iter, self.start_warmup_multiplier
                if t >= self.linear_warmup_num_iter:
                    return self._after_warmup(t - self.linear_warmup_num_iter, base_lr)
                return start + (1 - start) * t / self.linear_warmup_num_iter if t > 0 else start
        return 1.0


_POLICY = Operator(_Schedule, ["LearningRate"])


def _parts(settings: Mapping[str, object], lengths: Shape) -> Callable[[int], _Schedule]:
    """Make what finds a composite's part for an iteration. The last has no end, and each sees the whole count."""
    if not lengths or min(lengths) <= 0:
        raise ValueError("policy 'composite' needs sub_policy_num_iters, all positive")
    parts, ends = [], list(accumulate(lengths[:-1], initial=1))[1:]
    for prefix in (f"{number}_" for number in range(len(lengths))):
        own = {name.removeprefix(prefix): x for name, x in settings.items() if name.startswith(prefix)}
        parts.append(_Schedule(**_POLICY.parse({name: x for name, x in own.items() if name in _POLICY.attributes})))
        if parts[-1].policy == "composite":
            raise ValueError("a composite policy cannot be part of another")
    return lambda t: parts[bisect_right(ends, t)]


def rate_at(base_lr: float, schedule: _Schedule, parts: Mapping[str, object], t: int) -> float:
    """Give the rate at an iteration."""
    if schedule.policy != "composite":
        return base_lr * schedule.factor(t, base_lr)
    part = _parts(parts, tuple(parts.get("num_iters", ())))(t)  # type: ignore[arg-type]
    return base_lr * part.lr_scale * part.factor(t, base_lr)


@define("LearningRate", grad="", shared=_Schedule, gathers="sub_policy_")
def _learning_rate(
    iteration: Tensor,
    *,
    base_lr: float,
    schedule: Given[_Schedule],
    sub_policy_: Given[Mapping[str, object]],
    device: torch.device,
) -> Tensor:
    """Give ``base_lr`` times the policy's factor. A composite's parts have the settings ``sub_policy_<number>_...``."""
    return torch.full((), rate_at(base_lr, schedule, sub_policy_, int(iteration)), device=device)


@define("LearningRateAdaption", grad="")
def _adapt(
    lr: Tensor, grad: Tensor, last_step: Tensor, *, lr_alpha: float = 0.01, normalized_lr_adaption: bool = True
) -> Tensor:
    """Move the rate by how well the gradient agrees with the last step: by their product, or by their cosine."""
    agreement = grad.flatten() @ last_step.flatten()
    if not normalized_lr_adaption:
        return lr - lr_alpha * agreement
    lengths = [x.square().sum().clamp(min=1e-12).sqrt() for x in (grad, last_step)]
    return lr * (1 - lr_alpha * agreement / (lengths[0] * lengths[1]))
