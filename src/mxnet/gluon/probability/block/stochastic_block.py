"""``StochasticBlock`` and ``StochasticSequential``."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, Unpack

from mxnet._types import Operand
from mxnet.base import _as_list
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.nn._containers import _Stack

__all__ = ["StochasticBlock", "StochasticSequential"]
Loss = Operand | Sequence["Loss"]


class StochasticBlock(HybridBlock):
    """A block that also gives losses, such as a KL term. Decorate ``forward`` with ``collectLoss``."""

    def __init__(self, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._losses: list[Loss] = []
        self._added: list[Loss] = []
        self._collects = False

    def add_loss(self, loss: Loss) -> None:
        """Within ``forward``, add an array, or a list of them, to this call's ``losses``."""
        self._added.append(loss)

    @staticmethod
    def collectLoss(func: Callable[..., object]) -> Callable[..., Any]:
        """Make ``forward`` return its losses after its result, so that they are outputs of the graph."""

        @functools.wraps(func)
        def collecting(self: StochasticBlock, *args: object, **kwargs: object) -> tuple[object, list[Loss]]:
            self._collects, outer, self._added = True, self._added, []
            try:
                return func(self, *args, **kwargs), self._added
            finally:
                self._added = outer

        return collecting

    def _keeps_forward_in_python(self) -> bool:
        return False  # only MXNet 2.0 has this class

    def __call__(self, *args: object, **kwargs: object) -> Any:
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
        outputs = (x, *args)
        for block in self:
            outputs = tuple(_as_list(block(*outputs)))
            if isinstance(block, StochasticBlock):
                self.add_loss(block.losses)
        return outputs[0] if len(outputs) == 1 else outputs
