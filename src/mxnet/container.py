"""The values that MXNet 2.0 passes to its C functions. No function here returns one, but programs test for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import overload


class ADT(Sequence[object]):
    """The ``fields``, as a sequence that cannot change, with a number as its ``tag``."""

    def __init__(self, tag: int, fields: Iterable[object]) -> None:
        self.tag, self._fields = tag, tuple(fields)

    @overload
    def __getitem__(self, index: int) -> object: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[object]: ...
    def __getitem__(self, index: int | slice) -> object:
        return self._fields[index]

    def __len__(self) -> int:
        return len(self._fields)


class Map(Mapping[object, object]):
    """The ``entries``, as a mapping that cannot change."""

    def __init__(self, entries: Mapping[object, object]) -> None:
        self._entries = dict(entries)

    def __getitem__(self, key: object) -> object:
        return self._entries[key]

    def __iter__(self) -> Iterator[object]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class String(str):
    """Text."""
