"""The learning-rate schedules from before ``mx.lr_scheduler``."""


class LearningRateScheduler:
    """A function from the iteration to a rate, which starts at ``base_lr``."""

    def __init__(self) -> None:
        self.base_lr = 0.01

    def __call__(self, iteration: int) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class FactorScheduler(LearningRateScheduler):
    """Multiplies the rate by ``factor`` every ``step`` iterations."""

    def __init__(self, step: int, factor: float = 0.1) -> None:
        if step < 1 or factor >= 1:
            raise ValueError(f"step must be at least 1 and factor below 1, not {step} and {factor}")
        super().__init__()
        self.step, self.factor = step, factor

    def __call__(self, iteration: int) -> float:
        return self.base_lr * self.factor ** (iteration // self.step)
