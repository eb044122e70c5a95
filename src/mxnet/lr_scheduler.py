"""Learning rates that change with the number of updates."""

import logging
import math
from collections.abc import Sequence
from itertools import pairwise

from mixtape.core.errors import ArgumentError

__all__ = ["LRScheduler", "FactorScheduler", "MultiFactorScheduler", "PolyScheduler", "CosineScheduler"]


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ArgumentError(message)


class LRScheduler:
    """The base class: a subclass's ``__call__(num_update)`` returns the learning rate.

    For the first ``warmup_steps`` updates the rate starts at ``warmup_begin_lr``, and either stays ``constant`` or
    rises in a ``linear`` way to ``base_lr``.
    """

    def __init__(
        self, base_lr: float = 0.01, warmup_steps: int = 0, warmup_begin_lr: float = 0, warmup_mode: str = "linear"
    ) -> None:
        _require(warmup_begin_lr <= base_lr, f"warmup_begin_lr {warmup_begin_lr} is above base_lr {base_lr}")
        _require(warmup_steps >= 0, f"warmup_steps cannot be negative, but is {warmup_steps}")
        _require(warmup_mode in ("linear", "constant"), f"warmup_mode must be linear or constant, not {warmup_mode!r}")
        self.base_lr = self.warmup_final_lr = base_lr
        self.warmup_steps, self.warmup_begin_lr, self.warmup_mode = warmup_steps, warmup_begin_lr, warmup_mode

    def get_warmup_lr(self, num_update: int) -> float:
        """Return the rate during the warm-up."""
        _require(num_update < self.warmup_steps, f"update {num_update} is past the {self.warmup_steps} warm-up steps")
        progress = num_update / self.warmup_steps if self.warmup_mode == "linear" else 0
        return self.warmup_begin_lr + (self.warmup_final_lr - self.warmup_begin_lr) * progress

    def __call__(self, num_update: int) -> float:
        """Return the rate for an update, counted from 1."""
        if num_update < self.warmup_steps:
            return self.get_warmup_lr(num_update)
        self._advance_schedule(num_update)
        return self.base_lr

    def _change_base_lr(self, rate: float, num_update: int) -> None:
        if rate != self.base_lr:  # in MXNet's words, which people's tools look for in logs
            logging.info("Update[%d]: Change learning rate to %0.5e", num_update, rate)
        self.base_lr = rate

    def _advance_schedule(self, num_update: int) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define __call__(num_update)")


class FactorScheduler(LRScheduler):
    """Multiply the rate by ``factor`` after every ``step`` updates, down to ``stop_factor_lr``.

    Args:
        step, factor: The number of updates between changes, and what each multiplies the rate by.
        stop_factor_lr: The least rate.

    Example:
        >>> schedule = mx.lr_scheduler.FactorScheduler(step=10, factor=0.5, base_lr=1.0)
        >>> [schedule(update) for update in (10, 11, 21)]
        [1.0, 0.5, 0.25]
    """

    def __init__(
        self,
        step: int,
        factor: float = 1,
        stop_factor_lr: float = 1e-8,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        _require(step >= 1, f"step must be at least 1, not {step}")
        _require(factor <= 1, f"factor must be at most 1, not {factor}")
        self.step, self.factor, self.stop_factor_lr, self.count = step, factor, stop_factor_lr, 0

    def _advance_schedule(self, num_update: int) -> None:
        due = math.ceil((num_update - self.count) / self.step) - 1
        if due > 0:
            self.count += due * self.step
            self._change_base_lr(max(self.base_lr * self.factor**due, self.stop_factor_lr), num_update)


class MultiFactorScheduler(LRScheduler):
    """Multiply the rate by ``factor`` after each of the updates in ``step``.

    Args:
        step: A rising list of numbers of updates.
        factor: What each change multiplies the rate by.

    Example:
        >>> schedule = mx.lr_scheduler.MultiFactorScheduler(step=[10, 50], factor=0.5, base_lr=1.0)
        >>> [schedule(update) for update in (10, 11, 51)]
        [1.0, 0.5, 0.25]
    """

    def __init__(
        self,
        step: Sequence[int],
        factor: float = 1,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        rising = len(step) > 0 and step[0] >= 1 and all(a < b for a, b in pairwise(step))
        _require(rising, f"step must be an increasing list of positive numbers, not {step}")
        _require(factor <= 1, f"factor must be at most 1, not {factor}")
        self.step, self.factor, self.cur_step_ind, self.count = list(step), factor, 0, 0

    def _advance_schedule(self, num_update: int) -> None:
        for passed in [step for step in self.step[self.cur_step_ind :] if step < num_update]:
            self.cur_step_ind, self.count = self.cur_step_ind + 1, passed
            self._change_base_lr(self.base_lr * self.factor, num_update)


class _Annealing(LRScheduler):
    """Falls from ``base_lr``, at the end of the warm-up, to ``final_lr`` at ``max_update``."""

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        _require(max_update >= 1, f"max_update must be at least 1, not {max_update}")
        self.base_lr_orig, self.final_lr = base_lr, final_lr
        self.max_update, self.max_steps = max_update, max_update - warmup_steps

    def _advance_schedule(self, num_update: int) -> None:
        progress = (num_update - self.warmup_steps) / self.max_steps if num_update < self.max_update else 1
        self.base_lr = self.final_lr + (self.base_lr_orig - self.final_lr) * self._remaining(progress)

    def _remaining(self, progress: float) -> float:
        raise NotImplementedError


class PolyScheduler(_Annealing):
    """Fall to ``final_lr`` at ``max_update``, as the share of the updates that is left to the power ``pwr``."""

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        pwr: float = 2,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(max_update, base_lr, final_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self.power = pwr

    def _remaining(self, progress: float) -> float:
        return (1 - progress) ** self.power


class CosineScheduler(_Annealing):
    """Fall to ``final_lr`` at ``max_update``, along half a period of a cosine."""

    def _remaining(self, progress: float) -> float:
        return (1 + math.cos(math.pi * progress)) / 2
