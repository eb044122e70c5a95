"""Recording computations, and differentiating them."""

from collections.abc import Sequence
from typing import Any

from mixtape.core import dispatch, tape
from mixtape.core.errors import ArgumentError, ArgumentTypeError
from mixtape.core.mode import mode, scope, switch
from mixtape.graph.recorded import recorded_graph
from mixtape.graph.trace import NeedsArrays
from mixtape.ops.function import FUNCTION, Invocation
from mxnet._calls.compose import symbol
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

# Programs count on `from mxnet.autograd import *` for NDArray and Symbol too.
__all__ = [
    "Function", "NDArray", "Symbol", "backward", "get_symbol", "grad", "is_recording", "is_training",
    "mark_variables", "pause", "predict_mode", "record", "set_recording", "set_training", "train_mode",
]  # fmt: skip

Arrays = NDArray | Sequence[NDArray]
HeadGrads = NDArray | Sequence[NDArray | None] | None


def _consulted() -> None:
    """A graph made from code that reads or moves the switches holds only for the mode that it was made in."""
    if mode.capture is not None:
        mode.capture.depends_on_mode = True


def _scope(**changes: bool) -> scope:
    _consulted()
    return scope(**changes)


def record(train_mode: bool = True) -> scope:
    """In a ``with`` block, record operators for ``backward``, by default in training mode.

    Gradients reach the arrays on which ``attach_grad`` was called, and the parameters of blocks.

    Example:
        >>> x = mx.nd.array([1, 2])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     y = (x * x).sum()
        >>> y.backward()
        >>> x.grad.asnumpy().tolist()
        [2.0, 4.0]
    """
    return _scope(recording=True, training=bool(train_mode))


def pause(train_mode: bool = False) -> scope:
    """In a ``with`` block, record nothing, by default in predict mode.

    What is computed there is a constant to ``backward``.

    Example:
        >>> x = mx.nd.array([3])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     with mx.autograd.pause():
        ...         factor = x * 2
        ...     y = x * factor
        >>> y.backward()
        >>> x.grad.asnumpy().tolist()
        [6.0]
    """
    return _scope(recording=False, training=bool(train_mode))


def train_mode() -> scope:
    """In a ``with`` block, have Dropout, BatchNorm and the like behave as in training."""
    return _scope(training=True)


def predict_mode() -> scope:
    """In a ``with`` block, have Dropout, BatchNorm and the like behave as in prediction."""
    return _scope(training=False)


def is_recording() -> bool:
    """Tell whether this thread is recording."""
    _consulted()
    return mode.recording


def is_training() -> bool:
    """Tell whether this thread is in training mode.

    Example:
        >>> with mx.autograd.record():
        ...     inside = mx.autograd.is_training()
        >>> inside, mx.autograd.is_training()
        (True, False)
    """
    _consulted()
    return mode.training


def set_recording(is_recording: bool) -> bool:
    """Start or stop recording, and return whether it was on."""
    _consulted()
    return switch(recording=bool(is_recording))["recording"]


def set_training(train_mode: bool) -> bool:
    """Choose training or predict mode, and return whether it was training."""
    _consulted()
    return switch(training=bool(train_mode))["training"]


def mark_variables(variables: Arrays, gradients: Arrays, grad_reqs: str | Sequence[str] = "write") -> None:
    """Have backward passes deliver each variable's gradient to the matching array of ``gradients``."""
    arrays = _as_list(variables)
    reqs = [grad_reqs] * len(arrays) if isinstance(grad_reqs, str) else grad_reqs
    for array, gradient, req in zip(arrays, _as_list(gradients), reqs, strict=True):
        tape.mark_variable(array, gradient, req, dialect.attach_grad_cuts_graph)


def _heads(heads: Arrays, head_grads: HeadGrads) -> tuple[list[NDArray], list[NDArray | None]]:
    arrays = list(_as_list(heads))
    if not arrays:
        raise ArgumentError("there is nothing to differentiate: the list of heads is empty")
    for head in arrays:
        if not isinstance(head, NDArray):
            raise ArgumentTypeError(f"a head must be an array, not a {type(head).__name__}")
    return arrays, [None] * len(arrays) if head_grads is None else list(_as_list(head_grads))


def backward(heads: Arrays, head_grads: HeadGrads = None, retain_graph: bool = False, train_mode: bool = True) -> None:
    """Deliver the heads' gradient to the variables that they were computed from. A head's own defaults to ones.

    Example:
        >>> x = mx.nd.array([1, 2])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     heads = [x * x, 10 * x]
        >>> mx.autograd.backward(heads)
        >>> x.grad.asnumpy().tolist()
        [12.0, 14.0]
    """
    with scope(training=bool(train_mode), recording=False):
        tape.backward(*_heads(heads, head_grads), retain_graph)


def grad(
    heads: Arrays,
    variables: Arrays,
    head_grads: HeadGrads = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    train_mode: bool = True,
) -> list[Any]:
    """Return the heads' gradient for each variable, as a list, and leave every ``.grad`` alone.

    With ``create_graph`` the results are recorded, and can be differentiated in turn.
    """
    if not _as_list(variables):
        raise ArgumentError("grad needs at least one variable")
    with scope(training=bool(train_mode), recording=bool(create_graph)):
        return tape.gradients(*_heads(heads, head_grads), _as_list(variables), bool(retain_graph), bool(create_graph))


def get_symbol(x: NDArray) -> Any:
    """Return the recorded computation of ``x`` as a symbol, whose variables are the arrays that entered it."""
    if not isinstance(x, NDArray):
        raise ArgumentTypeError(f"get_symbol takes an array, not a {type(x).__name__}")
    return symbol(recorded_graph(x).outputs, x._is_numpy)


class Function:
    """A computation with a gradient of its own: define ``forward`` and ``backward``. Call an instance once.

    A ``backward`` that is written in array operations can itself be differentiated.

    It works on arrays, also in a hybridized block. To use symbols, or to export the block, write a ``CustomOp``.

    Example:
        >>> class RoundThrough(mx.autograd.Function):
        ...     def forward(self, x):
        ...         return x.round()
        ...     def backward(self, dy):
        ...         return dy  # as if nothing had been rounded
        >>> x = mx.nd.array([0.25, 1.75])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     y = RoundThrough()(x)
        >>> y.backward()
        >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
        ([0.0, 2.0], [1.0, 1.0])
    """

    saved_tensors: tuple[Any, ...] = ()
    _used = False

    def save_for_backward(self, *args: Any) -> None:
        """Keep values for ``backward``, as ``saved_tensors``.

        Args:
            *args: The values, which ``saved_tensors`` then holds as a tuple.

        Example:
            >>> class Square(mx.autograd.Function):
            ...     def forward(self, x):
            ...         self.save_for_backward(x)
            ...         return x * x
            ...     def backward(self, dy):
            ...         (x,) = self.saved_tensors
            ...         return 2 * x * dy
            >>> x = mx.nd.array([3])
            >>> x.attach_grad()
            >>> with mx.autograd.record():
            ...     y = Square()(x)
            >>> y.backward()
            >>> x.grad.asnumpy().tolist()
            [6.0]
        """
        self.saved_tensors = args

    def forward(self, *inputs: Any) -> Any:
        """Return an array, or a tuple of them. Nothing is recorded in here.

        Args:
            *inputs: What the instance was called with.

        Example:
            >>> class Both(mx.autograd.Function):
            ...     def forward(self, a, b):
            ...         return a + b, a - b
            >>> [y.asnumpy().tolist() for y in Both()(mx.nd.array([3]), mx.nd.array([1]))]
            [[4.0], [2.0]]
        """
        raise NotImplementedError("a Function must define forward")

    def backward(self, *output_grads: Any) -> Any:
        """Given a gradient for each output, return one for each array input.

        Each has the shape of its input.

        Args:
            *output_grads: The gradient of the final result with respect to each output, in that output's shape.

        Example:
            >>> class Reversed(mx.autograd.Function):
            ...     def forward(self, x):
            ...         return x.copy()
            ...     def backward(self, dy):
            ...         return -dy
            >>> x = mx.nd.array([3])
            >>> x.attach_grad()
            >>> with mx.autograd.record():
            ...     y = Reversed()(x)
            >>> y.backward()
            >>> x.grad.asnumpy().tolist()
            [-1.0]
        """
        raise NotImplementedError("a Function must define backward")

    def __call__(self, *inputs: Any) -> Any:
        if any(isinstance(value, Symbol) for value in inputs):
            raise NeedsArrays(f"Function {type(self).__name__} takes arrays, not symbols; write it as a CustomOp")
        if self._used:
            raise AssertionError(f"an instance of {type(self).__name__} can be called only once; make a new one")
        self._used = True
        invocation = Invocation(self, inputs)
        arrays = [value for value in inputs if isinstance(value, NDArray)]
        results = dispatch.invoke(FUNCTION, arrays, {"invocation": invocation}, any(invocation.kinds))
        outputs = [x if x._is_numpy == k else dispatch.alias(x, k) for x, k in zip(results, invocation.output_kinds)]
        return invocation.container(outputs) if invocation.container else outputs[0]
