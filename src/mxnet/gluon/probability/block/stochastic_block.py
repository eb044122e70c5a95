"""``StochasticBlock`` and ``StochasticSequential``."""

import functools
from collections.abc import Callable
from typing import Any

from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._containers import _Stack

__all__ = ["StochasticBlock", "StochasticSequential"]


class StochasticBlock(HybridBlock):
    """A block that also gives losses, such as a KL term. Decorate ``forward`` with ``collectLoss``."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._losses: list[Any] = []
        self._added: list[Any] = []
        self._collects = False

    def add_loss(self, loss: Any) -> None:
        """Within ``forward``, add an array, or a list of them, to this call's ``losses``."""
        self._added.append(loss)

    @staticmethod
    def collectLoss(func: Callable[..., Any]) -> Callable[..., Any]:
        """Make ``forward`` return its losses after its result, so that they are outputs of the graph."""

        @functools.wraps(func)
        def collecting(self: StochasticBlock, *args: object, **kwargs: object) -> tuple[Any, list[Any]]:
            self._collects, outer, self._added = True, self._added, []
            try:
                return func(self, *args, **kwargs), self._added
            finally:
                self._added = outer

        return collecting

    def _keeps_forward_in_python(self) -> bool:
        return False  # only MXNet 2.0 has this class

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        outputs = super().__call__(*args, **kwargs)
        if not self._collects:
            raise ValueError(f"{type(self).__name__}.forward must be decorated with StochasticBlock.collectLoss")
        result, self._losses = outputs
        return result

    @property
    def losses(self) -> list[Any]:
        """What the latest call gave to ``add_loss``."""
        return self._losses


class StochasticSequential(_Stack, StochasticBlock):
    """Blocks that run one after another. ``losses`` has a list for each StochasticBlock among them."""

    @StochasticBlock.collectLoss
    def forward(self, x: Any, *args: Any) -> Any:
        outputs: Any = (x, *args)
        for block in self:
            outputs = block(*outputs)
            outputs = tuple(outputs) if isinstance(outputs, list | tuple) else (outputs,)
            if isinstance(block, StochasticBlock):
                self.add_loss(block.losses)
        return outputs[0] if len(outputs) == 1 else outputs
