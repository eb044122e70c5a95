"""One call of an executable, and its place in PyTorch's backward pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native.executable import Executable, Pattern
from mixtape.compile.backends.native.leases import Lease
from mixtape.core.context import CPU
from mixtape.core.gradient import (
    NO_BUFFERS,
    Backward,
    Buffers,
    Grads,
    Writing,
    is_transformed,
    link,
    recomputed,
    untaped,
)
from mixtape.core.mode import mode, scope
from mixtape.graph.evaluate import Runner


def pattern_of(grads: Grads) -> Pattern:
    """Tell which of some gradients have come."""
    return tuple([grad is not None for grad in grads])


def watched(results: Sequence[Tensor], seen: Callable[[Pattern], object]) -> list[Tensor]:
    """Pass results on, and report which of them a backward pass reaches."""

    def gradient(grads: Grads) -> Grads:
        seen(pattern_of(grads))
        return grads

    own = list(map(untaped, results))
    return list(link(own, results, gradient, [copy for copy, x in zip(own, results) if not x.requires_grad]))


def call(
    executable: Executable,
    tensors: Sequence[Tensor],
    made: dict[object, Any],
    python: Runner,
    missed: Callable[[Pattern], object],
) -> list[Tensor] | None:
    """Run natively, or return None with nothing changed. ``missed`` hears of backward passes that are not compiled."""
    inputs = executable.laid_out(tensors)
    for position in executable.written:
        if inputs[position] is not tensors[position]:
            return None
    generator = torch.default_generator.get_state() if executable.draws else None
    try:
        results, saved = executable.forward(inputs, made)
    except MemoryError:  # an arena has room for all of a loop's rounds, where Python takes only what it needs
        return None
    if results is None and generator is not None:
        torch.default_generator.set_state(generator)
    if results is None or not any(executable.differentiable):
        return results
    gradient = _Gradient(executable, inputs, saved, generator, python, missed, mode.training, mode.np_shape)
    return list(link(results, inputs, gradient, list(map(results.__getitem__, executable.constants))))


@dataclass(slots=True)
class _Gradient(Writing):
    """The backward pass of one call."""

    executable: Executable
    inputs: Sequence[Tensor]
    saved: Lease
    generator: Tensor | None  # its state before the call
    python: Runner
    missed: Callable[[Pattern], object]
    training: bool
    np_shape: bool

    def __call__(self, grads: Grads, buffers: Buffers = NO_BUFFERS) -> Grads:
        if not (torch.is_grad_enabled() or is_transformed()):  # the first is on for a second derivative
            if (found := self.executable.backward(self.saved, self.inputs, grads, buffers)) is not None:
                return found
            self.missed(pattern_of(grads))
            # Unlike a second forward pass, this is right even if the weights have changed since the first.
            if (found := self.executable.backward_with_zeros(self.saved, self.inputs, grads)) is not None:
                return found
        return recomputed(self._again, Backward(grads, self.inputs, (), [x.requires_grad for x in self.inputs]))

    def _again(self, *inputs: Tensor) -> list[Tensor]:
        """The same forward pass, with the same draws, on PyTorch's tape."""
        own = [x.clone() if at in self.executable.written else x for at, x in enumerate(inputs)]
        switches = scope(recording=True, training=self.training, np_shape=self.np_shape, copies=None)
        with CPU.same_random_state(), switches:
            if self.generator is not None:
                torch.default_generator.set_state(self.generator)
            return self.python(own, CPU.torch_device)
