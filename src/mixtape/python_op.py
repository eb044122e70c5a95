"""The one mechanism behind CustomOp, ``autograd.Function`` and Caffe2's Python operators."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NoReturn, TypeVar

import torch
from torch import Tensor

from mixtape import tape
from mixtape.array import Array, note_unseen_write, wrap
from mixtape.context import Context, context_of, current_context
from mixtape.errors import UserCodeError
from mixtape.gradient import Backward, attach, untaped, wants_gradient
from mixtape.mode import mode, scope

T = TypeVar("T")


@lru_cache(maxsize=256)
def _error_type(cause: type[Exception]) -> type[UserCodeError]:
    """Find an MXNetError that ``except`` clauses written for the user's own exception also catch."""
    if issubclass(cause, UserCodeError):
        return cause
    builtin = next(kind for kind in cause.__mro__ if kind.__module__ == "builtins")
    if builtin is StopIteration or issubclass(UserCodeError, cause):
        return UserCodeError
    for parent in (cause, builtin):
        try:
            kind = type("MXNetError", (UserCodeError, parent), {"__init__": BaseException.__init__})
            kind("")
        except TypeError:
            continue
        return kind
    return UserCodeError


def user_error(description: str, error: Exception) -> UserCodeError:
    """Restate an exception from the user's code, with ``description`` in front."""
    kind: type = type(error)
    return _error_type(kind)(f"{description} raised {kind.__name__}: {error}")


def call_user(description: str, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
    """Run the user's code. Its exception reaches the caller with ``description`` in front, and its traceback."""
    try:
        return function(*args, **kwargs)
    except Exception as error:
        raise user_error(description, error) from error


class PythonCall(ABC):
    """One call of a Python operator. Subclasses speak the user's protocol; ``run`` does the rest."""

    name: str  # for errors
    numpy: bool  # whether the user's code gets ``mxnet.numpy`` arrays
    instance: Any  # the user's object, whose attributes carry values from forward to backward
    unread: Collection[int] = ()  # positions in (*inputs, *outputs) that backward says it does not need

    @abstractmethod
    def forward(self, inputs: list[Array], ctx: Context) -> list[Array]:
        """Compute the outputs."""

    @abstractmethod
    def replay(self, instance: Any, inputs: list[Array]) -> None:
        """Run forward again on a copy of the user's object, with no effect on anything else."""

    @abstractmethod
    def backward(
        self, grads: list[Array], inputs: list[Array], outputs: list[Array], needed: Sequence[bool]
    ) -> Sequence[Array | None]:
        """Compute the inputs' gradients."""

    def fail(self, problem: str) -> NoReturn:
        """Report a breach of the protocol."""
        raise UserCodeError(f"{self.name}: {problem}")

    def run(self, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
        """Run forward, and link the results to backward if a gradient may be wanted."""
        ctx = context_of(tensors[0]) if tensors else current_context()
        inputs = [self._array(tensor.detach() if tensor.requires_grad else tensor, ctx) for tensor in tensors]
        versions = [array._tensor._version for array in inputs]
        with _user_scope(ctx, recording=False):
            outputs = self.forward(list(inputs), ctx)
        for array, version in zip(inputs, versions):
            if array._tensor._version != version:
                note_unseen_write(array._tensor)
        results = [array._tensor for array in outputs]
        if not results or not wants_gradient(tensors):
            return results
        self._ctx, self._training = ctx, mode.training
        self._layouts = [(tensor.shape, tensor.dtype) for tensor in tensors]
        # These hold no history, so the user's object may keep any of them without forming a cycle.
        kept = inputs + outputs
        for position in self.unread:
            kept[position] = self._array(torch.zeros(0), ctx)
        self._inputs, self._outputs = kept[: len(inputs)], kept[len(inputs) :]
        return attach(results, tensors, self._gradient, self.unread)

    def _array(self, tensor: Tensor, ctx: Context) -> Array:
        return wrap(tensor if tensor.is_sparse else tensor.contiguous(), ctx, self.numpy)

    def _gradient(self, backward: Backward) -> list[Tensor | None]:
        higher = torch.is_grad_enabled()
        # Copies, since the engine may hand one gradient to several operators and the user's code may write to it.
        grads = [self._array((untaped(grad) if higher else grad).clone(), self._ctx) for grad in backward.grads]
        with torch.enable_grad(), _user_scope(self._ctx, recording=higher):
            if not higher:
                return [None if x is None else x._tensor for x in self._checked_backward(grads, backward)]
            with self._on_tape(grads, backward) as obstacle:
                results = self._checked_backward(grads, backward)
                return [None if x is None else self._differentiable(x, backward, obstacle) for x in results]

    def _checked_backward(self, grads: list[Array], backward: Backward) -> Sequence[Array | None]:
        results = self.backward(grads, list(self._inputs), list(self._outputs), backward.needed)
        for position, (result, (shape, dtype)) in enumerate(zip(results, self._layouts)):
            if result is None or not backward.needed[position]:
                continue
            if result._tensor.shape != shape:
                got = tuple(result._tensor.shape)
                self.fail(f"backward gave a gradient of shape {got} for input {position}, of shape {tuple(shape)}")
            if result._tensor.dtype is not dtype:
                self.fail(f"backward gave a gradient of dtype {result._tensor.dtype} for input {position}, of {dtype}")
        return results

    # Higher derivatives: backward is recorded like any other array code.

    @contextmanager
    def _on_tape(self, grads: list[Array], backward: Backward) -> Iterator[str | None]:
        """Put all that backward can read on the tape. Yields what stands in the way of that, if anything does."""
        step = tape.Step(None, None, [])
        arrays = (*grads, *self._inputs, *self._outputs)
        pairs = [
            (a, t) for a, t in zip(arrays, (*backward.grads, *backward.inputs, *backward.outputs)) if t is not None
        ]
        before = [(array, array._taped) for array in (*arrays, *_kept_arrays(self.instance).values())]
        try:
            for array, tensor in pairs:
                tape.link(array, tensor, (step, 0))
            yield self._link_intermediates(step)
        finally:
            for array, taped in before:
                array._taped = taped

    def _link_intermediates(self, step: tape.Step) -> str | None:
        """Give the arrays that forward kept the history that they lack, from a second, recorded run of it."""
        loose = {key: array for key, array in _kept_arrays(self.instance).items() if array._taped is None}
        if not loose:
            return None
        twin = copy.copy(self.instance)
        vars(twin).update({key: copy.copy(value) for key, value in vars(twin).items() if isinstance(value, list)})
        try:
            with self._ctx.same_random_state(), scope(training=self._training):
                self.replay(twin, list(self._inputs))
        except UserCodeError as error:
            return f"its forward cannot be recorded ({error})"
        for key, again in _kept_arrays(twin).items():
            first = loose.get(key)
            if first is not None and again._taped is not None and again._taped.requires_grad:
                tape.link(first, attach([first._tensor], [again._taped], lambda b: b.grads)[0], (step, 0))
        return None

    def _differentiable(self, result: Array, backward: Backward, obstacle: str | None) -> Tensor:
        if result._taped is not None and obstacle is None:
            return result._taped
        sources = [x for x in (*backward.grads, *backward.inputs, *backward.outputs) if x is not None]
        if obstacle is None and not result._numpy().any():
            return result._tensor
        cause = obstacle or "its backward is not written in array operations"
        return attach([result._tensor], sources, lambda _: self.fail(f"it has no second derivative: {cause}"))[0]


def _user_scope(ctx: Context, recording: bool) -> scope:
    if mode.capture is mode.tracer is mode.instances is None and not mode.symbolic and current_context() is ctx:
        return scope(recording=recording)  # the same, in a third of the time
    return scope(recording=recording, capture=None, tracer=None, symbolic=False, context=ctx, instances=None)


def _kept_arrays(instance: Any) -> dict[tuple[str, int], Array]:
    """Find the arrays in an object's attributes, and in lists and tuples there."""
    return {
        (name, position): member
        for name, value in vars(instance).items()
        for position, member in enumerate(value if isinstance(value, list | tuple) else [value])
        if isinstance(member, Array)
    }
