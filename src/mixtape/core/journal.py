"""Running PyTorch's calls again, into the same buffers, once values that they started from have been corrected."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from graphlib import TopologicalSorter
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only


class Diverged(Exception):
    """A call gave Python another answer, or a result of another size, when it ran again."""


def _buffers(value: object) -> list[Tensor]:
    tensors = [x for x in tree_leaves(value) if isinstance(x, Tensor)]
    return [part for x in tensors for part in ((x._indices(), x._values()) if x.is_sparse else (x,))]


def _places(value: object) -> dict[int, torch.UntypedStorage]:
    storages = [x.untyped_storage() for x in _buffers(value)]
    return {storage.data_ptr(): storage for storage in storages if storage.nbytes()}


def _frozen(value: Any) -> Any:
    """Take handles that keep their shapes, and through which a write is no news to the backward pass."""
    return tree_map_only(Tensor, lambda x: x.data, value)


def _again(call: Callable[[], object], kept: object, inputs: Collection[int]) -> None:
    found = call()
    answers = [[x for x in tree_leaves(each) if not isinstance(x, Tensor)] for each in (kept, found)]
    pairs = list(zip(_buffers(kept), _buffers(found)))
    if answers[0] != answers[1] or any(old.shape != new.shape for old, new in pairs):
        raise Diverged
    for old, new in pairs:
        if old.untyped_storage().data_ptr() not in inputs:
            old.copy_(new)


class Journal:
    """The calls that depend on provisional values, with the order among them that their buffers impose."""

    def __init__(self) -> None:
        self._steps: list[Callable[[], object]] = []
        self._before: dict[int, set[int]] = {}
        self._writer: dict[int, int] = {}  # of each provisional buffer, by its address
        self._readers: dict[int, list[int]] = defaultdict(list)
        self._earlier: list[tuple[torch.UntypedStorage, torch.UntypedStorage]] = []

    def is_provisional(self, value: object) -> bool:
        """Tell whether a replay will write to any of these tensors."""
        return not self._writer.keys().isdisjoint(_places(value))

    def add(self, run: Callable[[], object], reads: object = (), writes: object = (), after: Iterable[int] = ()) -> int:
        """Note a step, which must hold on to the tensors that it reads and writes. Returns its number."""
        number, read, written = len(self._steps), _places(reads), _places(writes)
        self._steps.append(run)
        self._before[number] = {*after, *[self._writer[at] for at in (*read, *written) if at in self._writer]}
        for at in written:
            self._before[number].update(self._readers.pop(at, ()))
            self._writer[at] = number
        for at in read.keys() - written.keys():
            self._readers[at].append(number)
        return number

    def postpone(self, step: int, until: int) -> None:
        """Have a step wait for a later one."""
        self._before[step].add(until)

    def follow(self, function: Any, args: Sequence[object], kwargs: Mapping[str, object]) -> object:
        """Make a call of ATen, and note it if it reads a provisional value or writes over what a noted one read."""
        parameters = function._schema.arguments
        given = dict(zip([each.name for each in parameters], args)) | dict(kwargs)
        written = [given.get(each.name) for each in parameters if each.alias_info and each.alias_info.is_write]
        matters = self.is_provisional((args, kwargs)) or not self._readers.keys().isdisjoint(_places(written))
        if not matters or function.is_view or torch.Tag.inplace_view in function.tags:
            return function(*args, **kwargs)
        self._earlier += [(old, old.clone()) for at, old in _places(written).items() if at not in self._writer]
        operands, result = _frozen((args, kwargs)), function(*args, **kwargs)
        inputs = _places((args, kwargs))
        fresh = [x for x in _buffers(result) if x.untyped_storage().data_ptr() not in inputs]
        call = partial(function, *operands[0], **operands[1])
        self.add(partial(_again, call, _frozen(result), inputs), operands, (written, fresh))
        return result

    def replay(self) -> None:
        """Put back what the steps wrote over, and run them all. It raises ``graphlib.CycleError`` if no order fits."""
        order = list(TopologicalSorter(self._before).static_order())
        for storage, earlier in self._earlier:
            storage.copy_(earlier)
        with torch.no_grad():
            for number in order:
                self._steps[number]()
