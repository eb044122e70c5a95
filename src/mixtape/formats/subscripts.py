"""Writing ``x[key]``, which is one operator here, in the operators that MXNet has."""

from collections.abc import Sequence
from functools import partial

import torch

from mixtape.core.mode import mode
from mixtape.core.registry import find
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.subscript import INPUT, Part, subscript

_WHOLE = slice(None)


def derived(like: Node, name: str, *inputs: Entry, **attrs: object) -> Entry:
    """Make a node that does a part of another's work, and is named after it."""
    op = find(name)
    return Entry(Node(op, f"{like.name}_{name.lower()}", inputs, op.parse(attrs), like.notes))


def _range(part: Part) -> slice:
    return slice(part, part + 1 or None) if isinstance(part, int) else part if isinstance(part, slice) else _WHOLE


def spelled_out(key: Sequence[Part], ndim: int) -> list[Part]:
    """Replace an ellipsis with whole slices."""
    if ... not in key:
        return list(key)
    at = key.index(...)
    return [*key[:at], *[_WHOLE] * (ndim + 1 + key.count(None) - len(key)), *key[at + 1 :]]


def _from_front(node: Node, value: Entry, key: Sequence[Part]) -> Entry:
    ranges = [_range(part) for part in key if part is not None]
    if any(part != _WHOLE for part in ranges):
        begin, end, step = ([getattr(part, field) for part in ranges] for field in ("start", "stop", "step"))
        value = derived(node, "slice", value, begin=begin, end=end, step=step)
    for axis, part in enumerate(key):
        if part is None:
            value = derived(node, "expand_dims", value, axis=axis)
    if dropped := [axis for axis, part in enumerate(key) if isinstance(part, int)]:
        # mx.nd's leaves a vector of one element where a scalar is due.
        legacy = node.attrs.get("legacy") and not mode.np_shape
        value = derived(node, "squeeze" if legacy else "_np_squeeze", value, axis=dropped)
    return value


def _basic(node: Node, value: Entry, key: Sequence[Part]) -> Entry:
    """Apply integers, slices, None and an ellipsis. What follows the ellipsis leads once the axes are reversed."""
    at = key.index(...) if ... in key else len(key)
    value = _from_front(node, value, key[:at])
    if any(part != _WHOLE for part in key[at + 1 :]):
        turned = _from_front(node, derived(node, "_np_transpose", value), key[:at:-1])
        value = derived(node, "_np_transpose", turned)
    return value


def _masked(node: Node, data: Entry, mask: Entry, ndim: int) -> Entry:
    add = partial(derived, node)
    for _ in range(ndim - 1):
        data = add("_npx_reshape", data, newshape=(-5, -4))
    return add("_contrib_boolean_mask", data, add("_np_reshape", mask, newshape=-1))


def _gathered(node: Node, data: Entry, indices: Sequence[Entry]) -> Entry:
    """Index the first axes, by arrays that broadcast against each other."""
    add = partial(derived, node)
    indices = [add("Cast", index, dtype="int64") for index in indices]
    if len(indices) == 1:
        return add("gather_nd", data, add("expand_dims", indices[0], axis=0))
    zeros = add("zeros_like", indices[0])
    for index in indices[1:]:
        zeros = add("_npi_multiply", zeros, index)
    return add("gather_nd", data, add("_npi_stack", *[add("_npi_add", zeros, index) for index in indices]))


def _to_front(node: Node, value: Entry, start: int, count: int, ndim: int) -> Entry:
    """Move ``count`` axes from ``start`` on to the front."""
    axes = [*range(start, start + count), *range(start), *range(start + count, ndim)]
    return derived(node, "_np_transpose", value, axes=axes) if start and count else value


def lowered(
    node: Node, inputs: Sequence[Entry], ranks: Sequence[int] = (), types: Sequence[torch.dtype] = ()
) -> Entry | None:
    """Rewrite a ``_subscript`` node, if MXNet can express it. Index arrays need the inputs' ranks and types."""
    data, *indices = inputs
    key = list(node.attrs["key"])
    if not indices:
        result = _basic(node, data, spelled_out(key, ranks[0]) if ranks else key)
        return derived(node, "_copy", data) if result == data else result
    if not ranks:
        return None
    if torch.bool in types[1:]:
        leads = len(indices) == 1 and key[0] == INPUT and all(part in (_WHOLE, ...) for part in key[1:])
        return _masked(node, data, indices[0], ranks[1]) if leads and ranks[1] else None
    # NumPy moves the result of arrays and integers that stand apart to the front.
    advanced = [at for at, part in enumerate(key) if part == INPUT or isinstance(part, int)]
    if advanced[-1] - advanced[0] >= len(advanced):
        return None
    key = spelled_out(key, ranks[0])
    before = [part for part in key if not isinstance(part, int)].index(INPUT)
    kept = ranks[0] + key.count(None) - sum(isinstance(part, int) for part in key) - len(indices)
    if not kept + max(ranks[1:]):
        return None  # gather_nd would give a vector
    data = _to_front(node, _basic(node, data, key), before, len(indices), kept + len(indices))
    return _to_front(node, _gathered(node, data, indices), max(ranks[1:]), before, kept + max(ranks[1:]))


def without_basic_subscripts(graph: Graph) -> Graph:
    """Rewrite every subscript that has no index arrays, which takes no knowledge of shapes."""

    def rewrite(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is not subscript or (result := lowered(node, inputs)) is None:
            return None
        result.node.name = node.name  # outputs are known by it
        return [result]

    return graph.rewrite(rewrite)
