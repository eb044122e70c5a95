"""Telling by name which array is which, where an iterator's order is not the module's."""

import copy
from collections.abc import Sequence
from typing import Any

from mixtape.graph.ir import Node, walk
from mxnet.io import DataDesc
from mxnet.symbol.symbol import Symbol


def _labels_of(head: Node, labels: Sequence[str]) -> list[str]:
    """Find the labels that an output is trained against or, failing that, is named after."""
    # What a head predicts may itself depend on another head's label.
    for sources in (head.inputs[1:], head.inputs):
        if found := [node.name for node in walk(sources) if node.op is None and node.name in labels]:
            return found
    return [name for name in labels if name == f"{head.name}_label"]


def in_order_of_heads(symbol: Symbol, labels: Sequence[str]) -> list[str]:
    """Sort labels as the outputs that they belong to. They stay as they are unless each has an output of its own."""
    if len(labels) < 2:
        return list(labels)
    found = [_labels_of(head, labels) for head, _ in symbol._graph.outputs]
    paired = list(dict.fromkeys(names[0] for names in found if len(names) == 1))
    return paired if len(paired) == len(labels) else list(labels)


def _descs(batch: object, source: object, field: str) -> list[DataDesc]:
    return list(getattr(batch, f"provide_{field}", None) or getattr(source, f"provide_{field}", None) or ())


def names_in(batch: object, source: object, field: str) -> list[str]:
    """Name a batch's ``data`` or ``label``, as it says itself or else as the iterator ``source`` does."""
    return [desc[0] for desc in _descs(batch, source, field)]


def arranged(batch: Any, source: object, **orders: Sequence[str]) -> Any:
    """Return a batch with its ``data`` and ``label`` in these orders. Arrays of other names keep their places."""
    if isinstance(batch, list):
        return [arranged(part, source, **orders) for part in batch]
    for field, wanted in orders.items():
        if len(wanted) < 2:
            continue
        given, arrays = names_in(batch, source, field), getattr(batch, field, None) or ()
        if given != list(wanted) and sorted(given) == sorted(wanted) and len(arrays) == len(given):
            descs, places, batch = _descs(batch, source, field), list(map(given.index, wanted)), copy.copy(batch)
            setattr(batch, field, [arrays[place] for place in places])
            setattr(batch, f"provide_{field}", [descs[place] for place in places])
    return batch
