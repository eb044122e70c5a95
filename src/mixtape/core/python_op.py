"""The one mechanism behind CustomOp, ``autograd.Function`` and Caffe2's Python operators."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NoReturn, TypeVar

import torch
from torch import Tensor
from torch.utils import _pytree as pytree

from mixtape.core import small, storage, tape
from mixtape.core.array import Array, note_unseen_write, wrap
from mixtape.core.context import CPU, Context, context_of, current_context
from mixtape.core.errors import UserCodeError
from mixtape.core.gradient import Backward, Grads, attach, deliverable, link, receives, untaped
from mixtape.core.mode import mode, scope

T = TypeVar("T")
_tensor, _layout = attrgetter("_tensor"), attrgetter("shape", "dtype")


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
    """Restate an exception from the user's code, with ``description`` in front.

    The traceback still ends in the user's frame, which is where a debugger stops.
    """
    kind: type = type(error)
    inside = error.__traceback__ and error.__traceback__.tb_next
    return _error_type(kind)(f"{description} raised {kind.__name__}: {error}").with_traceback(inside)


def call_user(description: str, function: Callable[..., T], /, *args: object, **kwargs: object) -> T:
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
    def replay(self, inputs: list[Array]) -> None:
        """Run forward again, on what is by then a copy of the user's object, with no effect on anything else."""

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
        self._ctx = ctx = context_of(tensors[0]) if tensors else current_context()
        inputs, versions, numpy, reads = [], [], self.numpy, mode.reads
        layouts, needed, stypes = [], [], []
        for source in tensors:
            needed.append(is_needed := source.requires_grad)
            layouts.append(_layout(source))
            stypes.append(receives(source) if is_needed else "default")
            tensor = source.detach() if is_needed else source
            inputs.append(wrap(tensor if tensor.is_sparse else (tensor := tensor.contiguous()), ctx, numpy))
            versions.append(tensor._version)
        outputs = _as_user(ctx, False, self.forward, inputs[:], ctx)
        for array, version in zip(inputs, versions):
            if array._tensor._version != version:
                note_unseen_write(array._tensor)
        results = list(map(_tensor, outputs))
        if not results or True not in needed or torch._C._is_tracing():
            return results
        self._training, self._read_values = mode.training, mode.reads != reads
        self._layouts, self._needed, self._receives = layouts, needed, stypes
        self._output_layouts = list(map(_layout, results))
        # These hold no history, so the user's object may keep any of them without forming a cycle.
        self._inputs, self._outputs, self._sources, self._results = inputs, outputs, tensors, results
        if self.unread:
            self._forget_unread()
        return link(list(map(untaped, results)), tensors, self._gradient)

    def _forget_unread(self) -> None:
        """Free what backward does not read. Such an input still takes part in higher derivatives, by a stand-in."""
        count, empty = len(self._inputs), wrap(torch.zeros(0), self._ctx, self.numpy)
        self._inputs, self._outputs, self._sources = self._inputs[:], self._outputs[:], list(self._sources)
        for at in self.unread:
            if at >= count:
                self._outputs[at - count], self._results = empty, [*self._results]
                self._results[at - count] = _stand_in(self._results[at - count])
            else:
                self._inputs[at], source = empty, self._sources[at]
                self._sources[at] = link([_stand_in(source)], [source], lambda grads: grads)[0]

    def _gradient(self, given: Grads) -> Grads:
        higher, ctx = torch.is_grad_enabled(), self._ctx
        heads, grads = [], []
        for grad, (shape, dtype) in zip(given, self._output_layouts):
            if grad is None:
                grad = storage.zeros("default", shape, dtype, ctx.torch_device)
            # A copy, since the engine may hand one gradient to several operators and the user's code may write to it.
            if grad.is_sparse:
                own = (grad := grad.coalesce()).detach().clone()
            elif (own := small.compute("copy", grad, grad)) is None:
                own = untaped(grad).clone(memory_format=torch.contiguous_format)
            heads.append(grad)
            grads.append(wrap(own, ctx, self.numpy))
        torch._C._set_grad_enabled(True)
        try:
            if higher:
                results: list[Any] = _as_user(ctx, True, self._recorded_gradient, grads, self._on_its_tape(heads))
            else:
                results = list(_as_user(ctx, False, self._checked_backward, grads))
        finally:
            torch._C._set_grad_enabled(higher)
        for at, result in enumerate(results):
            is_given = result is not None and self._needed[at]
            results[at] = deliverable(result if higher else result._tensor, self._receives[at]) if is_given else None
        return results

    def _on_its_tape(self, heads: Grads) -> Backward:
        """Link the outputs to the inputs once more. To keep their first links here would form a cycle."""
        outputs = link(list(map(untaped, self._results)), self._sources, self._gradient)
        read: Grads = [None if at in self.unread else x for at, x in enumerate((*self._sources, *outputs))]
        return Backward(heads, read[: len(self._sources)], read[len(self._sources) :], self._needed)

    def _checked_backward(self, grads: list[Array]) -> Sequence[Array | None]:
        results = self.backward(grads, self._inputs[:], self._outputs[:], self._needed)
        for position, (result, (shape, dtype)) in enumerate(zip(results, self._layouts)):
            if result is None or not self._needed[position]:
                continue
            if result._tensor.shape != shape:
                got = tuple(result._tensor.shape)
                self.fail(f"backward gave a gradient of shape {got} for input {position}, of shape {tuple(shape)}")
            if result._tensor.dtype is not dtype:
                self.fail(f"backward gave a gradient of dtype {result._tensor.dtype} for input {position}, of {dtype}")
        return results

    # Higher derivatives: backward is recorded like any other array code.

    def _recorded_gradient(self, grads: list[Array], backward: Backward) -> list[Tensor | None]:
        with self._on_tape(grads, backward) as step:
            obstacle = self._link_intermediates(step)
            reads = mode.reads
            results = self._checked_backward(grads)
            if obstacle is None and (self._read_values or mode.reads != reads):
                obstacle = self._hidden_dependence(grads, backward, results)
            return [None if x is None else self._differentiable(x, backward, obstacle) for x in results]

    @contextmanager
    def _on_tape(self, grads: list[Array], backward: Backward) -> Iterator[tape.Step]:
        """Put what backward is given on the tape, as results of the step that this yields."""
        step = tape.Step(None, None, [])
        arrays = (*grads, *self._inputs, *self._outputs)
        before = [(array, array._taped) for array in (*arrays, *_kept_arrays(self.instance).values())]
        try:
            for array, tensor in zip(arrays, (*backward.grads, *backward.inputs, *backward.outputs)):
                if tensor is not None:
                    tape.link(array, tensor, (step, 0))
            yield step
        finally:
            for array, taped in before:
                array._taped = taped

    @contextmanager
    def _on_a_copy(self, replay: bool) -> Iterator[None]:
        """Put a copy of the user's object in its place. With ``replay``, its forward runs again, recorded."""
        original = self.instance
        self.instance = copy.copy(original)
        vars(self.instance).update(pytree.tree_map(lambda leaf: leaf, vars(original)))
        try:
            if replay:
                with self._ctx.same_random_state(), scope(training=self._training):
                    self.replay(list(self._inputs))
            yield
        finally:
            self.instance = original

    def _link_intermediates(self, step: tape.Step) -> str | None:
        """Give the arrays that forward kept the history that they lack. Returns what stands in the way of that."""
        loose = {path: array for path, array in _kept_arrays(self.instance).items() if array._taped is None}
        try:
            with self._on_a_copy(replay=bool(loose)):
                for path, again in _kept_arrays(self.instance).items():
                    if path in loose and again._carries_gradient():
                        linked = attach([loose[path]._tensor], [again._taped], lambda backward: backward.grads)
                        tape.link(loose[path], linked[0], (step, 0))
        except UserCodeError as error:
            return f"its forward cannot be recorded ({error})"
        return None

    def _hidden_dependence(self, grads: list[Array], backward: Backward, results: Sequence[Array | None]) -> str | None:
        """Find out whether values that left the tape, as through ``asnumpy``, have a smooth effect on the gradient.

        The user's code runs again and is handed those values a little larger, and then a little smaller. What only
        prints them gives the same results, and an element of a mask flips in one direction at most.
        """
        kept = _kept_arrays(self.instance)
        moved = {at: torch.tensor(True) for at, x in enumerate(results) if x is not None and backward.needed[at]}
        for direction in (1, -1):
            try:
                with scope(nudge=partial(_nudged, direction)), self._on_a_copy(replay=self._read_values):
                    for path, again in _kept_arrays(self.instance).items():
                        for output in self._outputs:  # which are on the tape, whatever they were made of
                            if kept.get(path) is output and output._taped is not None:
                                again._tensor = output._tensor
                                tape.link(again, output._taped, output._origin)
                    others = self._checked_backward(grads)
            except UserCodeError as error:
                return f"it reads values into NumPy or Python, and cannot be run again to check them ({error})"
            for at in moved:
                moved[at] = moved[at] & _differs(results[at], others[at])
            if not any(elements.any() for elements in moved.values()):
                return None
        return "its gradient depends on values that it reads into NumPy or Python, which cannot be differentiated"

    def _differentiable(self, result: Array, backward: Backward, obstacle: str | None) -> Tensor:
        if result._taped is not None and obstacle is None:
            return result._taped
        sources = [x for x in (*backward.grads, *backward.inputs, *backward.outputs) if x is not None]
        if obstacle is None and not result._numpy().any():
            return result._tensor
        cause = obstacle or "its backward is not written in array operations"
        return attach([result._tensor], sources, lambda _: self.fail(f"it has no second derivative: {cause}"))[0]


def _stand_in(like: Tensor) -> Tensor:
    return torch.zeros((), dtype=like.dtype, device=like.device).expand(like.shape).data


def _nudged(direction: int, tensor: Tensor) -> Tensor:
    """Move each value by a share of its own, or a factor that the scale does not affect would go unnoticed."""
    values = tensor.to_dense()
    shares = torch.arange(values.numel(), device=values.device).sin().add(2).reshape(values.shape)
    size = max(2**-11, 2 * torch.finfo(values.dtype).eps)
    return values + (direction * size * shares * torch.where(values == 0, 1, values.abs())).to(values.dtype)


def _differs(first: Array | None, second: Array | None) -> Tensor:
    if first is None or second is None:
        return torch.tensor(first is not second)
    return ~first._tensor.to_dense().isclose(second._tensor.to_dense(), rtol=0, atol=0, equal_nan=True).cpu()


def _as_user(ctx: Context, recording: bool, function: Callable[..., T], *arguments: object) -> T:
    """Call a function with the switches that the user's code expects: only its own context, and no trace."""
    state = mode.__dict__
    is_plain = state["capture"] is state["tracer"] is state["instances"] is None and not state["symbolic"]
    if not is_plain or (state["context"] or CPU) is not ctx:
        with scope(recording=recording, capture=None, tracer=None, symbolic=False, context=ctx, instances=None):
            return function(*arguments)
    outer = state["recording"]  # the same, in a fraction of the time
    state["recording"] = state["observed"] = recording
    try:
        return function(*arguments)
    finally:
        state["recording"] = state["observed"] = outer


def _kept_arrays(instance: object) -> dict[pytree.KeyPath, Array]:
    """Find the arrays in an object's attributes, and in the containers there."""
    return {path: leaf for path, leaf in pytree.tree_leaves_with_path(vars(instance)) if isinstance(leaf, Array)}
