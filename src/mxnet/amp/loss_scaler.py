"""``LossScaler``."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from mixtape.core.array import Array
from mixtape.kernels import norms
from mxnet.gluon.parameter import Parameter


class LossScaler:
    """A factor for the loss that keeps small gradients from vanishing in float16.

    It starts at 2**16, halves at each overflow, and doubles after 2,000 steps without one, up to 2**24.
    """

    def __init__(self) -> None:
        self._loss_scale, self._max_loss_scale = 2.0**16, 2.0**24
        self._scale_seq_len, self._unskipped = 2000, 0

    @property
    def loss_scale(self) -> float:
        """The current factor."""
        return self._loss_scale

    def has_overflow(self, params: Iterable[Parameter]) -> bool:
        """Tell whether any of the parameters' gradients is infinite or NaN, and adapt the factor to that."""
        return self._adapt([grad for param in params for grad in param._grad or ()])

    def _state(self) -> dict[str, float]:
        return {"scale": self._loss_scale, "steps_without_overflow": self._unskipped}

    def _resume(self, state: Mapping[str, float]) -> None:
        self._loss_scale, self._unskipped = state["scale"], int(state["steps_without_overflow"])

    def _adapt(self, grads: Iterable[Array]) -> bool:
        groups = defaultdict(list)
        for grad in grads:
            tensor = grad._read()
            groups[tensor.device, tensor.dtype].append(tensor._values() if tensor.is_sparse else tensor)
        checks = list(map(norms.all_finite, groups.values()))  # all queued before one waits
        overflow = not all(checks)
        self._unskipped = 0 if overflow else self._unskipped + 1
        if overflow:
            self._loss_scale = max(self._loss_scale / 2, 2.0**-14)  # lasting NaNs must not wear it down to 0
        elif self._unskipped >= self._scale_seq_len:
            self._loss_scale, self._unskipped = min(self._loss_scale * 2, self._max_loss_scale), 0
        return overflow
