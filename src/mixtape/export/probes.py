"""Finding which of the inputs' dimensions a size follows, by doubling each and inferring again."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Protocol, Self, TypeVar

import torch

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError
from mixtape.core.rules import is_known
from mixtape.export.translation import Unsupported
from mixtape.graph import infer
from mixtape.graph.ir import Entry, Graph

Dimension = tuple[Entry, int]


class _Size(Protocol):
    def __mul__(self, times: int, /) -> Self: ...


T = TypeVar("T", bound=_Size)


class Probes:
    """A graph with an example's shapes and types. Only the ``free`` dimensions may have other sizes."""

    def __init__(
        self, graph: Graph, shapes: Mapping[Entry, Shape], types: Mapping[Entry, torch.dtype], free: Iterable[Dimension]
    ) -> None:
        self._graph, self._shapes, self._types = graph, shapes, types
        self._dimensions = sorted(free, key=lambda each: each[1])
        self._found: dict[frozenset[Dimension], Mapping[Entry, Shape]] = {}

    def _with_doubled(self, group: frozenset[Dimension]) -> Mapping[Entry, Shape]:
        if group not in self._found:
            self._found[group] = {}
            given = {
                x: tuple(size * (1 + ((x, axis) in group)) for axis, size in enumerate(shape))
                for x, shape in self._shapes.items()
            }
            with suppress(MXNetError):
                self._found[group] = infer.infer_shapes(self._graph, given, self._types, guess=True)
        return self._found[group]

    def _doubled(self, source: Entry, axis: int) -> Mapping[Entry, Shape]:
        """Double a dimension alone, or else with others of its size, which may have to change with it."""
        equal = [(x, at) for x, at in self._dimensions if self._shapes[x][at] == self._shapes[source][axis]]
        one_of_each = dict(reversed(equal)) | {source: axis}
        groups = [(source, axis)], [each for each in equal if each[1] == axis], one_of_each.items(), equal
        return next(filter(None, (self._with_doubled(frozenset(group)) for group in groups)), {})

    def sizes(self, entry: Entry, example: Shape | None, size_of: Callable[[Entry, int], T]) -> list[int | T]:
        """Write a value's shape as multiples of the inputs' dimensions, which ``size_of`` writes."""
        if not is_known(example):
            raise Unsupported("a shape that nothing in the graph settles")
        asked, found = entry.node.attrs.get("shape", ()), list[int | T](example)
        for at, size in enumerate(example):
            for source, axis in () if len(asked) == len(example) and asked[at] > 0 else self._dimensions:
                if (doubled := self._doubled(source, axis).get(entry, example)[at]) != size:
                    times, rest = divmod(size, self._shapes[source][axis])
                    if rest or doubled != 2 * size:
                        raise Unsupported("a size that is no multiple of an input's")
                    found[at] = size_of(source, axis) * times if times > 1 else size_of(source, axis)
                    break
        return found
