"""A graph after the passes, with the work on its constants and its weights done ahead of time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from mixtape.compile.codegen import Code
from mixtape.compile.passes import Split
from mixtape.compile.versions import Versions
from mixtape.core.array import is_exposed
from mixtape.core.context import context_of
from mixtape.core.dispatch import address_of
from mixtape.core.errors import MXNetError
from mixtape.core.locks import new_lock
from mixtape.graph.ir import Node


class Runner(Protocol):
    """Runs a graph on a tensor for each of its inputs."""

    @property
    def source(self) -> str:
        """The generated code."""

    def __call__(self, tensors: Sequence[Tensor], device: torch.device, /) -> list[Tensor]: ...


class _Prepared(NamedTuple):
    versions: Versions
    device: torch.device
    values: list[Tensor] | None  # None if the weights do not suit the passes
    addresses: set[int]


class Tuned:
    """Runs like ``plainer()``, only faster. It prepares anew whenever a weight's buffer or version changes.

    If the graph is ``repeatable``, a call that fails is made again on that, for an error in the user's own terms.
    """

    def __init__(self, split: Split, inputs: Sequence[Node], plainer: Callable[[], Runner], repeatable: bool) -> None:
        used = set(split.ahead.inputs)
        self._positions = [position for position, node in enumerate(inputs) if node in used]
        self._prepare = Code(split.ahead, [inputs[at] for at in self._positions]) if split.prepared else None
        self._code = Code(split.rest, [*inputs, *split.prepared])
        self._plainer, self._repeatable = plainer, repeatable
        self._states = {position for position, node in enumerate(inputs) if node in split.rest.aux}
        self._lock = new_lock()
        self._prepared: _Prepared | None = None

    @property
    def source(self) -> str:
        """The source that runs on each call."""
        return self._code.source

    def _current(self, prepare: Code, tensors: Sequence[Tensor], device: torch.device) -> _Prepared:
        weights = [tensors[position] for position in self._positions]
        with self._lock:
            prepared = self._prepared
            if prepared is None or prepared.device != device or not prepared.versions.hold_for(weights):
                prepared = self._prepared = values = None  # frees the old values first
                versions = Versions(weights)
                if all(weight.dtype is torch.float32 and not is_exposed(weight) for weight in weights):
                    with suppress(MXNetError):
                        values = prepare(weights, device)
                addresses = {address_of(value) for value in values or () if isinstance(value, Tensor)}
                prepared = self._prepared = _Prepared(versions, device, values, addresses)
            return prepared

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        try:
            if self._prepare is None:
                return self._code(tensors, device)
            prepared = self._current(self._prepare, tensors, device)
            if prepared.values is not None:
                results = self._code([*tensors, *prepared.values], device)
                return [x.clone() if address_of(x) in prepared.addresses else x for x in results]
        except MXNetError:
            if not self._repeatable:
                raise
            # The failed call has moved the states and the generator as far as eager code would. This one must not.
            with context_of(torch.empty(0, device=device)).same_random_state():
                self._plainer()([x.clone() if at in self._states else x for at, x in enumerate(tensors)], device)
        return self._plainer()(tensors, device)
