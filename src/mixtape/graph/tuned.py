"""The predict-mode path: a graph after the passes, with the work on its weights done ahead of time."""

import threading
from collections.abc import Collection, Sequence
from functools import cached_property
from operator import is_

import torch
from torch import Tensor

from mixtape.array import is_exposed, unseen_writes
from mixtape.errors import MXNetError, UserCodeError
from mixtape.graph import passes
from mixtape.graph.codegen import Code
from mixtape.graph.ir import Graph, Node


class Tuned:
    """Runs like ``plain``, only faster. What it prepared is made anew whenever a weight's buffer or version changes."""

    def __init__(self, graph: Graph, inputs: Sequence[Node], weights: Collection[Node], plain: Code) -> None:
        self._graph, self._inputs, self._weights, self._plain = graph, inputs, weights, plain
        self._lock = threading.Lock()
        # The weights, their versions, and what was prepared from them, or None if they are unsuitable.
        self._state: tuple[list[Tensor], list[int], list[Tensor] | None] = ([], [-1], None)

    @cached_property
    def _plan(self) -> tuple[list[int], Code, Code] | None:
        split = passes.for_inference(self._graph, self._weights)
        if split is None:
            return None
        used = set(split.ahead.inputs)
        positions = [position for position, node in enumerate(self._inputs) if node in used]
        prepare = Code(split.ahead, [self._inputs[position] for position in positions])
        return positions, prepare, Code(split.rest, [*self._inputs, *split.prepared])

    @property
    def source(self) -> str:
        """The source that runs on each call."""
        return self._plan[2].source if self._plan else self._plain.source

    def _prepared(self, weights: list[Tensor], prepare: Code, device: torch.device) -> list[Tensor] | None:
        versions = [unseen_writes._version, *[weight._version for weight in weights]]
        with self._lock:
            if versions != self._state[1] or not all(map(is_, weights, self._state[0])):
                self._state = ([], [-1], None)  # frees the old values first
                suitable = all(weight.dtype is torch.float32 and not is_exposed(weight) for weight in weights)
                self._state = weights, versions, prepare(weights, device) if suitable else None
            return self._state[2]

    def __call__(self, tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
        if self._plan is not None:
            positions, prepare, run = self._plan
            try:
                prepared = self._prepared([tensors[position] for position in positions], prepare, device)
                if prepared is not None:
                    return run([*tensors, *prepared], device)
            except UserCodeError:
                raise
            except MXNetError:
                pass  # the plain code reports it in terms of the user's own graph
        return self._plain(tensors, device)
