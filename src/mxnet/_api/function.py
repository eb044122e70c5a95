"""``autograd.Function``."""

from typing import Any

from mixtape.core import dispatch
from mixtape.core.array import Array
from mixtape.graph.trace import NeedsArrays
from mixtape.ops.function import FUNCTION, Invocation
from mxnet._api.compose import SymbolBase


class Function:
    """A computation with a gradient of its own: define ``forward`` and ``backward``. Call an instance once.

    A ``backward`` that is written in array operations can itself be differentiated.
    """

    __module__ = "mxnet.autograd"

    saved_tensors: tuple[Any, ...] = ()
    _used = False

    def save_for_backward(self, *args: Any) -> None:
        """Keep values for ``backward``, as ``saved_tensors``."""
        self.saved_tensors = args

    def forward(self, *inputs: Any) -> Any:
        """Return an array, or a tuple of them. Nothing is recorded in here."""
        raise NotImplementedError("a Function must define forward")

    def backward(self, *output_grads: Any) -> Any:
        """Given a gradient for each output, return one for each array input."""
        raise NotImplementedError("a Function must define backward")

    def __call__(self, *inputs: Any) -> Any:
        if any(isinstance(value, SymbolBase) for value in inputs):
            raise NeedsArrays(f"Function {type(self).__name__} takes arrays, not symbols; write it as a CustomOp")
        if self._used:
            raise AssertionError(f"an instance of {type(self).__name__} can be called only once; make a new one")
        self._used = True
        invocation = Invocation(self, inputs)
        arrays = [value for value in inputs if isinstance(value, Array)]
        results = dispatch.invoke(FUNCTION, arrays, {"invocation": invocation}, any(invocation.kinds))
        outputs = [x if x._is_numpy == k else dispatch.alias(x, k) for x, k in zip(results, invocation.output_kinds)]
        return invocation.container(outputs) if invocation.container else outputs[0]
