"""The first autograd interface, in which one switch is both recording and training mode."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeVar

from mixtape.core.errors import ArgumentTypeError
from mxnet import autograd
from mxnet.autograd import mark_variables
from mxnet.ndarray import zeros_like
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "NDArray", "TrainingStateScope", "backward", "compute_gradient", "grad", "grad_and_loss", "mark_variables",
    "set_is_training", "test_section", "train_section", "zeros_like",
]  # fmt: skip

Heads = TypeVar("Heads", bound=NDArray | Sequence[NDArray])


def set_is_training(is_train: bool) -> bool:
    """Switch recording and training mode together, and return whether it was training."""
    autograd.set_recording(is_train)
    return autograd.set_training(is_train)


class TrainingStateScope:
    """Holds both recording and training mode at ``enter_state`` for a ``with`` block."""

    def __init__(self, enter_state: bool) -> None:
        self._scope = autograd.record() if enter_state else autograd.pause()

    def __enter__(self) -> None:
        self._scope.__enter__()

    def __exit__(self, *exception: object) -> None:
        self._scope.__exit__(*exception)


def train_section() -> TrainingStateScope:
    """In a ``with`` block, record in training mode."""
    return TrainingStateScope(True)


def test_section() -> TrainingStateScope:
    """In a ``with`` block, record nothing, in predict mode."""
    return TrainingStateScope(False)


test_section.__test__ = False  # type: ignore[attr-defined]  # for pytest, in test files that import it


def backward(
    outputs: Sequence[NDArray], out_grads: NDArray | Sequence[NDArray | None] | None = None, retain_graph: bool = False
) -> None:
    """Deliver the gradient of a list of outputs to the marked variables."""
    autograd.backward(outputs, out_grads, retain_graph)


def compute_gradient(outputs: Sequence[NDArray]) -> None:
    """``backward`` with a gradient of ones for each output."""
    backward(outputs)


def grad_and_loss(
    func: Callable[..., Heads], argnum: int | Sequence[int] | None = None
) -> Callable[..., tuple[list[NDArray], Heads]]:
    """Make a function that returns the gradients of ``func`` for the arguments ``argnum`` (or all), and its value."""

    @functools.wraps(func)
    def with_gradients(*args: NDArray) -> tuple[list[NDArray], Heads]:
        positions = range(len(args)) if argnum is None else [argnum] if isinstance(argnum, int) else argnum
        variables = [args[position] for position in positions]
        if not all(isinstance(variable, NDArray) for variable in variables):
            raise ArgumentTypeError("gradients are taken for NDArrays only")
        for variable in variables:
            variable.attach_grad()
        with train_section():
            outputs = func(*args)
        autograd.backward(outputs)
        return [variable.grad for variable in variables], outputs

    return with_gradients


def grad(func: Callable[..., Heads], argnum: int | Sequence[int] | None = None) -> Callable[..., list[NDArray]]:
    """Make a function that returns the gradients of ``func`` for the arguments ``argnum``, or for all."""
    both = grad_and_loss(func, argnum)
    return functools.wraps(func)(lambda *args: both(*args)[0])
